"""What a stock `Trainer` needs for either kind of model: a dataset, a collator and metrics."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from transformers import EvalPrediction

from ..metrics.scoring import score
from ..modeling.collating import collate_sentences
from ..modeling.decoding import decode_batch
from ..modeling.document import Document, InputError, as_document
from ..modeling.modeling_joint import JointCorefModel
from ..modeling.processing_korean import decode_document, split_sentences
from .dataset import encode_for_training


def _documents(records: Iterable[Any]) -> list[Document]:
    return [as_document(record, f"record {number}") for number, record in enumerate(records, 1)]


def make_dataset(model: Any, records: Iterable[Any], max_segments: int | None = None) -> list[Any]:
    """Records as a `train_dataset` or `eval_dataset`.

    `max_segments` splits long documents to bound memory in training. Leave it out for evaluation.
    """
    documents = _documents(records)
    if isinstance(model, JointCorefModel):
        return encode_for_training(documents, model.processor, max_segments)
    return [
        s.features(model.tokenizer) for sentences in split_sentences(documents) for s in sentences
    ]


def make_collator(model: Any) -> Any:
    return model.processor if isinstance(model, JointCorefModel) else collate_sentences


class ComputeMetrics:
    """`compute_metrics` for a `Trainer` whose `eval_dataset` was made from these records.

    It gives every score of `zp_coref.score`, and `overall_f1` to choose checkpoints by.
    """

    def __init__(self, model: Any, records: Iterable[Any]) -> None:
        self.documents = _documents(records)
        # Both sides are in the same order, and ids from several files may clash.
        for document in self.documents:
            document.id = None
        family = _JointOutputs if isinstance(model, JointCorefModel) else _KoreanOutputs
        self._outputs = family(model, self.documents)

    def __call__(self, prediction: EvalPrediction) -> dict[str, float]:
        outputs = prediction.predictions
        tables = outputs if isinstance(outputs, tuple) else (outputs,)
        if len(tables[0]) != self._outputs.n_items:
            raise InputError(
                f"The evaluation set has {len(tables[0])} items, and these records make "
                f"{self._outputs.n_items}. Give make_dataset and ComputeMetrics the same records, "
                "without max_segments."
            )
        scores = score(self.documents, self._outputs.decode(tables, prediction.label_ids))
        goals = self._outputs.goals
        return scores | {"overall_f1": sum(scores.get(goal, 0.0) for goal in goals) / len(goals)}


class _JointOutputs:
    """An item is a document."""

    def __init__(self, model: Any, documents: list[Document]) -> None:
        self.config, self.n_items = model.config, len(documents)
        self.examples = [model.processor.encode(document) for document in documents]
        tasks = {"mentions": ["conll_f1"], "zeros": ["zp_resolution_f1"]}
        self.goals = tasks.get(self.config.task, ["conll_f1", "zp_resolution_f1"])
        if not any(d.labelled.chains or d.labelled.antecedents for d in documents):
            self.goals = ["zp_detection_f1"]

    def decode(self, tables: Sequence[Any], labels: Any) -> list[Document]:
        return [decoded.document for decoded in decode_batch(self.examples, tables, self.config)]


class _KoreanOutputs:
    """An item is a sentence."""

    def __init__(self, model: Any, documents: list[Document]) -> None:
        self.config, self.documents = model.config, documents
        self.groups = split_sentences(documents)
        self.classes = [s.features(model.tokenizer)["labels"] for g in self.groups for s in g]
        self.n_items = len(self.classes)
        self.goals = ["zp_type_f1"] + ["zp_person_f1"] * bool(self.config.position_size)

    def decode(self, tables: Sequence[Any], labels: Any) -> list[Document]:
        if labels[0].tolist() != self.classes:
            raise InputError(
                "The evaluation set is not in the order of these records. "
                'train_sampling_strategy="group_by_length" shuffles it: leave that out.'
            )
        rows = zip(*tables, strict=True)
        return [
            decode_document(document, group, [next(rows) for _ in group], self.config).document
            for document, group in zip(self.documents, self.groups, strict=True)
        ]
