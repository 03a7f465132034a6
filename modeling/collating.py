"""Examples as the tensors that `forward` takes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from .batching import IGNORE, padded
from .processing_joint import Example, Feature, JointProcessor


class CollatingProcessor(JointProcessor):
    """An instance is also a `data_collator` for `Trainer`."""

    def __call__(self, examples: Sequence[Example]) -> dict[str, Any]:
        ids = padded([padded(example.segments, IGNORE) for example in examples], IGNORE)
        features = padded([example.features for example in examples], IGNORE)
        features[..., Feature.DOCUMENT] = np.arange(len(examples))[:, None]
        tables = {
            "input_ids": np.where(ids == IGNORE, self.tokenizer.pad_token_id, ids),
            "attention_mask": (ids != IGNORE).astype(np.int64),
            "position_features": features,
        }
        if labels := [example.labels for example in examples if example.labels is not None]:
            tables["labels"] = padded(labels, IGNORE)
        batch: dict[str, Any] = {name: torch.from_numpy(table) for name, table in tables.items()}
        if all(example.lower_states for example in examples):
            batch["lower_states"] = [s for example in examples for s in example.lower_states or []]
        return batch


def collate_sentences(features: Sequence[dict[str, Any]]) -> dict[str, torch.Tensor]:
    """A `data_collator` for `Sentence.features`."""
    ids = padded([row["input_ids"] for row in features], IGNORE)
    tables = {"input_ids": ids.clip(min=0), "attention_mask": (ids != IGNORE).astype(np.int64)}
    if "labels" in features[0]:
        tables["labels"] = np.array([row["labels"] for row in features])
        tables["position_labels"] = padded([row["position_labels"] for row in features], IGNORE)
    return {name: torch.from_numpy(table) for name, table in tables.items()}
