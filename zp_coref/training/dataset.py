"""Training documents as a dataset: split to size, packed, and augmented anew in each epoch."""

from __future__ import annotations

import random
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from torch.utils.data import Dataset

from ..modeling.batching import group_by_length
from ..modeling.document import DataWarning, Document
from ..modeling.processing_joint import Example, Feature, JointProcessor
from .augmentation import Augmenter
from .cache import LowerLayerCache
from .recipe import Augmentation
from .splicing import excerpt


class PackedExamples(Dataset[list[Example]]):
    """An item is one long document, or several short ones of up to `pack_tokens` in all."""

    def __init__(
        self,
        examples: Sequence[Example],
        processor: JointProcessor,
        *,
        pack_tokens: int = 0,
        cache: LowerLayerCache | None = None,
        augmentation: Augmentation | None = None,
        seed: int = 0,
    ) -> None:
        self.examples, self.processor = examples, processor
        self.cache, self.seed = cache, seed
        self.augment = None
        if augmentation is not None:
            documents = [example.document for example in examples]
            self.augment = Augmenter(augmentation, processor.config.persons, documents)
        self.packs = [[number] for number in range(len(examples))]
        if pack_tokens:
            self.packs = group_by_length([len(e.features) for e in examples], pack_tokens)
        self.epoch = 0

    def __len__(self) -> int:
        return len(self.packs)

    def __getitem__(self, index: int) -> list[Example]:
        return [self._example(number) for number in self.packs[index]]

    def _example(self, number: int) -> Example:
        example = original = self.examples[number]
        if self.augment is not None:
            # Seeded by place, not by order of use, so that a resumed run sees the same data.
            rng = random.Random(f"{self.seed} {self.epoch} {number}")
            config = self.processor.config
            document = self.augment(original.document, rng)
            limit = None
            if rng.random() < self.augment.settings.short_segments:
                limit = rng.randint(config.segment_tokens // 6, config.segment_tokens // 2)
            if limit or document != original.document:
                example = self.processor.encode(document, with_labels=True, segment_tokens=limit)
        if self.cache is None:
            return example
        states = [self.cache.states(s, keep=s in original.segments) for s in example.segments]
        return replace(example, lower_states=states)


def encode_for_training(
    documents: Sequence[Document], processor: JointProcessor, max_segments: int | None
) -> list[Example]:
    """Encode with labels, splitting long documents. Whatever that loses is reported."""
    examples, n_split, links_cut = [], 0, 0
    for document in documents:
        whole = processor.encode(document, with_labels=True)
        if max_segments is None or len(whole.segments) <= max_segments:
            examples.append(whole)
            continue
        parts = list(_split(whole, max_segments))
        examples += [processor.encode(part, with_labels=True) for part in parts]
        n_split += 1
        links_cut += _count_links(document) - sum(map(_count_links, parts))
    if n_split:
        _warn(
            f"{n_split} documents are longer than {max_segments} segments and were split, "
            f"which cuts {links_cut} links. Raise data.max_segments to keep them."
        )
    total = sum(len({*d.cluster_numbers(), *d.zeros_by_mention()}) for d in documents)
    reached = sum(len(example.labels) for example in examples if example.labels is not None)
    if reached < total:
        _warn(
            f"{total - reached} of {total} gold mentions and zeros ({1 - reached / total:.1%}) are "
            "out of the model's reach: wider than max_span_width, beyond slots_per_gap, across a "
            "segment or a line, inside a token, or in a sentence of another script."
        )
    return examples


def _warn(message: str) -> None:
    warnings.warn(message, DataWarning, stacklevel=3)


def _count_links(document: Document) -> int:
    return sum(len(cluster) - 1 for cluster in document.clusters)


def _split(example: Example, max_segments: int) -> Iterator[Document]:
    numbers = range(max_segments, len(example.segments), max_segments)
    firsts = np.searchsorted(example.features[:, Feature.SEGMENT], numbers)
    cuts = [example.starts[position] for position in firsts]
    for start, end in zip([0, *cuts], [*cuts, len(example.document.text)], strict=True):
        yield excerpt(example.document, start, end)
