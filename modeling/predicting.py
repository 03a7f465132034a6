"""From documents to predictions, over any back end."""

from __future__ import annotations

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .backend import Backend, ScoredSegment, Segment
from .batching import group_by_length
from .calibration import Decoded
from .cast import NO_CAST, Cast
from .casting import named_spans
from .decoding import decode
from .document import DataWarning, Document
from .links import Scores
from .processing_joint import Example, Feature, JointProcessor
from .processing_korean import decode_document, split_sentences
from .pruning import prune
from .resolved import ResolvedDocument
from .settings import JointSettings, KoreanSettings
from .units import describe_units, possible_units, score_columns

# What one call leaves for the next, so that a text which grows is not read again from its start.
Memory = dict[Hashable, ScoredSegment]

# Positions that are linked in one go, and morphemes in one call. They bound memory.
_JOINT_BATCH, _KOREAN_BATCH = 16384, 4096
_SURE_SPAN = 2.0  # the least unit score of a name from the cast


class Predictor(ABC):
    config: Any
    finds_antecedents = True

    @abstractmethod
    def decode(
        self, documents: Sequence[Document], memory: Memory | None = None, cast: Cast = NO_CAST
    ) -> list[Decoded]:
        """Each document with predicted clusters and zeros in place of its own."""

    def resolve(
        self, documents: Sequence[Document], memory: Memory | None = None, cast: Cast = NO_CAST
    ) -> list[ResolvedDocument]:
        defaults = {
            "language": self.config.language,
            "min_score": self.config.min_score,
            "has_antecedents": self.finds_antecedents,
            "cast": cast,
        }
        if cast and not self.finds_antecedents:
            warnings.warn(
                "This model finds no antecedents, so a cast changes nothing.",
                DataWarning,
                stacklevel=2,
            )
        found = self.decode(list(map(cast.with_named_speakers, documents)), memory, cast)
        return [
            ResolvedDocument(**vars(replace(decoded.document, turns=document.turns)) | defaults)
            for document, decoded in zip(documents, found, strict=True)
        ]


@dataclass
class JointPredictor(Predictor):
    config: JointSettings
    processor: JointProcessor
    backend: Backend

    def decode(
        self, documents: Sequence[Document], memory: Memory | None = None, cast: Cast = NO_CAST
    ) -> list[Decoded]:
        examples = [self.processor.encode(document) for document in documents]
        decoded = {}
        for group in group_by_length([len(e.features) for e in examples], _JOINT_BATCH, 0.7):
            for n, scores in zip(
                group, self.score([examples[n] for n in group], memory, cast), strict=True
            ):
                decoded[n] = decode(examples[n], scores, self.config, cast)
        return [decoded[n] for n in range(len(examples))]

    def score(
        self, examples: Sequence[Example], memory: Memory | None = None, cast: Cast = NO_CAST
    ) -> list[Scores]:
        """The positions of all examples lie end to end here, and are parted again at the end."""
        sizes = [len(example.features) for example in examples]
        features = np.concatenate([example.features for example in examples])
        features[:, Feature.DOCUMENT] = np.repeat(np.arange(len(sizes)), sizes)
        possible = possible_units(features, self.config)
        is_last = np.diff(features[:, [Feature.DOCUMENT, Feature.SEGMENT]], axis=0).any(1)
        ids = (segment for example in examples for segment in example.segments)
        segments = list(map(Segment, ids, np.split(possible, 1 + np.flatnonzero(is_last))))

        scored = self._score_units(segments, memory)
        scores = np.concatenate([segment.scores for segment in scored])
        firsts, ranking = np.cumsum([0, *sizes]), scores.copy() if cast else scores
        for example, (a, b) in zip(examples if cast else (), pairwise(firsts), strict=False):
            slots = self.config.slots_per_gap
            for row, column in list(named_spans(example, cast, scores[a:b], possible[a:b], slots)):
                scores[a + row, column] = max(scores[a + row, column], _SURE_SPAN)
                ranking[a + row, column] += 1e3
        units = prune(ranking, possible, features, self.config)
        unit_scores = scores[score_columns(units, self.config.slots_per_gap)]
        table = describe_units(units, features, self.config)
        candidates, *links = self.backend.score_links(scored, table, unit_scores)

        return [
            Scores(
                units[a:b] - [first, 0, 0],
                unit_scores[a:b],
                (candidates[a:b] - a).clip(min=-1),
                *(part[a:b] for part in links),
            )
            for first, (a, b) in zip(
                firsts, pairwise(units[:, 0].searchsorted(firsts)), strict=False
            )
        ]

    def _score_units(self, segments: list[Segment], memory: Memory | None) -> list[ScoredSegment]:
        if memory is None:
            return self.backend.score_units(segments)
        keys = [(id(self.config), *segment.ids, segment.possible.tobytes()) for segment in segments]
        for unused in memory.keys() - set(keys):
            del memory[unused]
        if new := {key: s for key, s in zip(keys, segments, strict=True) if key not in memory}:
            memory.update(zip(new, self.backend.score_units(list(new.values())), strict=True))
        return [memory[key] for key in keys]


@dataclass
class KoreanPredictor(Predictor):
    config: KoreanSettings
    unit_ids: Callable[[list[str]], list[int]]
    network: Callable[[list[list[int]]], Sequence[NDArray[np.float32]]]  # the model's outputs
    finds_antecedents = False

    def decode(
        self, documents: Sequence[Document], memory: Memory | None = None, cast: Cast = NO_CAST
    ) -> list[Decoded]:
        split = split_sentences(documents)
        ids = [self.unit_ids(sentence.units) for sentences in split for sentence in sentences]
        rows: dict[int, Any] = {}
        for group in group_by_length(list(map(len, ids)), _KOREAN_BATCH, max_padding=0.5):
            tables = self.network([ids[n] for n in group])
            rows.update(zip(group, zip(*tables, strict=True), strict=True))
        in_order = (rows[n] for n in range(len(ids)))
        return [
            decode_document(document, sentences, [next(in_order) for _ in sentences], self.config)
            for document, sentences in zip(documents, split, strict=True)
        ]
