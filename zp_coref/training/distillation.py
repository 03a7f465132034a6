"""A teacher, which labels raw text for a student and may lend it its vectors and scores."""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock

from ..checkpoints.locating import fingerprint
from ..datasets_scripts.formats import read_documents, write_documents
from ..loading import load
from ..modeling.document import Document, InputError
from ..modeling.modeling_joint import JointCorefModel
from ..modeling.predicting import JointPredictor
from ..resolver import batches
from .imitation import Imitation, StoringBackend
from .recipe import Distillation, expand


def is_held_out(text: str, share: float) -> bool:
    """It depends on the text alone, so copies of one text fall on the same side."""
    return zlib.crc32(text.encode()) < share * 2**32


class Teacher:
    def __init__(self, settings: Distillation) -> None:
        self.settings = settings
        self.resolver = load(expand(settings.teacher), backend=settings.backend)
        self._name = fingerprint(self.resolver.folder_for("") or Path())
        self._store: StoringBackend | None = None

    def label(
        self, output: Path, options: dict[str, Any], labelled: Sequence[Document] = ()
    ) -> tuple[list[Document], list[Document]]:
        """The text to learn from and the text held out, with the teacher's labels."""
        settings = self.settings
        texts = [d for path in settings.text for d in read_documents(expand(path), **options)]
        folder = Path(expand(settings.store) if settings.store else output / "cache", self._name)
        folder.mkdir(parents=True, exist_ok=True)
        if settings.store and isinstance(self.resolver.predictor, JointPredictor):
            self._store = StoringBackend(self.resolver.predictor.backend, folder)
            self._read(list({document.text: document for document in labelled}.values()), folder)
        sides: tuple[list[Document], list[Document]] = ([], [])
        for document in self._read(texts, folder):
            sides[is_held_out(document.text, settings.hold_out)].append(document)
        return sides

    def _read(self, documents: list[Document], folder: Path) -> list[Document]:
        """Each batch's labels are kept. One process makes them, and a resumed run none."""
        found: list[Document] = []
        for batch in batches(documents):
            name = hashlib.sha256(repr([(d.text, d.turns) for d in batch]).encode()).hexdigest()
            path = folder / f"{name[:32]}.jsonl"
            with FileLock(path.with_suffix(".lock")):
                if not path.exists():
                    predictor: Any = self.resolver.predictor
                    storing = self._store and replace(predictor, backend=self._store)
                    write_documents((storing or predictor).resolve(batch), path)
            found += read_documents(path, "jsonl")
        return found

    def imitation(self, student: Any, device: torch.device) -> Imitation | None:
        settings = self.settings
        if not settings.imitation_weight:
            return None
        teacher = self.resolver.model
        if not all(isinstance(m, JointCorefModel) for m in (teacher, student)) or not (
            teacher.tokenizer.get_vocab().keys() >= student.tokenizer.get_vocab().keys()
            and teacher.config.slots_per_gap == student.config.slots_per_gap
            and teacher.config.max_span_width >= student.config.max_span_width
            and "embedded" not in (teacher.config.gap_encoder, student.config.gap_encoder)
        ):
            raise InputError(
                "Imitation needs two joint models with the same tokenizer and slots_per_gap, no "
                "embedded gaps, and no wider spans in the student. To learn from the teacher's "
                "labels alone, set distillation.imitation_weight to 0."
            )
        weight, shares_head = settings.imitation_weight, settings.shape is not None
        return Imitation(teacher.to(device), student, weight, self._store, shares_head=shares_head)
