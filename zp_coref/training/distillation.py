"""A student learns from a teacher: from its labels on raw text, and from its vectors and scores."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from ..datasets_scripts.formats import read_documents, write_documents
from ..loading import load
from ..modeling.batching import IGNORE
from ..modeling.document import Document, InputError
from ..modeling.modeling_joint import JointCorefModel
from ..modeling.processing_joint import Feature
from ..modeling.units import possible_units
from .recipe import Distillation, expand

LABELS_FILE = "teacher-labels.jsonl"


def is_held_out(text: str, share: float) -> bool:
    """It depends on the text alone, so copies of one text fall on the same side."""
    return zlib.crc32(text.encode()) < share * 2**32


class Teacher:
    def __init__(self, settings: Distillation) -> None:
        self.settings = settings
        self.resolver = load(expand(settings.teacher), backend=settings.backend)

    def label(self, output: Path, options: dict[str, Any]) -> tuple[list[Document], list[Document]]:
        """The text to learn from and the text held out, with the teacher's labels."""
        path = output / "cache" / LABELS_FILE
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):  # one process labels, and a resumed run none
            if not path.exists():
                texts = [
                    d for p in self.settings.text for d in read_documents(expand(p), **options)
                ]
                write_documents(self.resolver.pipe(texts), path)
        sides: tuple[list[Document], list[Document]] = ([], [])
        for document in read_documents(path, "jsonl"):
            sides[is_held_out(document.text, self.settings.hold_out)].append(document)
        return sides

    def imitation(self, student: Any, device: torch.device) -> Imitation | None:
        if not self.settings.imitation_weight:
            return None
        teacher = self.resolver.model
        if not all(isinstance(m, JointCorefModel) for m in (teacher, student)) or not (
            teacher.tokenizer.get_vocab() == student.tokenizer.get_vocab()
            and teacher.config.slots_per_gap == student.config.slots_per_gap
            and teacher.config.max_span_width >= student.config.max_span_width
            and "embedded" not in (teacher.config.gap_encoder, student.config.gap_encoder)
        ):
            raise InputError(
                "Imitation needs two joint models with the same tokenizer and slots_per_gap, no "
                "embedded gaps, and no wider spans in the student. To learn from the teacher's "
                "labels alone, set distillation.imitation_weight to 0."
            )
        return Imitation(teacher.to(device), student, self.settings.imitation_weight)


class Imitation:
    """Pulls a student's token vectors, gap vectors and unit scores towards its teacher's."""

    def __init__(self, teacher: JointCorefModel, student: JointCorefModel, weight: float) -> None:
        self.teacher, self.student, self.weight = teacher, student, weight

    def run(
        self, model: Any, batch: dict[str, Any], autocast: Callable[[], AbstractContextManager[Any]]
    ) -> tuple[Any, Tensor]:
        """The outputs of `model`, the student as `Trainer` wraps it, and the loss to add."""
        features = batch["position_features"]
        features = features[features[..., Feature.TOKEN_ID] != IGNORE]
        with _recording(self.student.unit_scorer) as own:
            outputs = model(**batch)
        with _recording(self.teacher.unit_scorer) as wanted, torch.no_grad(), autocast():
            reach = features.new_tensor(
                possible_units(features.cpu().numpy(), self.teacher.config)
            ).bool()
            self.teacher.score_units(batch["input_ids"], batch["attention_mask"], reach)

        tokens, gaps, possible, scores = _joined(own)
        target_tokens, target_gaps, _, target_scores = _joined(wanted)
        loss = _unexplained(tokens, target_tokens) + _unexplained(gaps, target_gaps)
        shares = target_scores[:, : scores.shape[1]].sigmoid()
        loss = loss + binary_cross_entropy_with_logits(scores, shares, possible, reduction="sum")
        return outputs, self.weight * loss / len(batch["input_ids"])


@contextmanager
def _recording(module: nn.Module) -> Iterator[list[Sequence[Tensor]]]:
    """Each call's arguments and result."""
    calls: list[Sequence[Tensor]] = []
    with module.register_forward_hook(lambda _, inputs, result: calls.append((*inputs, result))):
        yield calls


def _joined(calls: list[Sequence[Tensor]]) -> list[Tensor]:
    return [torch.cat(parts).float() for parts in zip(*calls, strict=True)]


def _unexplained(vectors: Tensor, targets: Tensor) -> Tensor:
    """What the best linear map from `vectors` misses of `targets`, so their sizes may differ."""
    vectors, targets = vectors - vectors.mean(0), targets - targets.mean(0)
    with torch.no_grad():
        gram = (vectors.T @ vectors).double()
        gram.diagonal().add_(1e-3 * gram.diagonal().mean() + 1e-6)
        mapping = torch.linalg.solve(gram, (vectors.T @ targets).double()).float()
    errors: Tensor = (vectors @ mapping - targets).square().mean(1)  # [n_positions]
    return errors.sum() / targets.square().mean().clamp(min=1e-6)
