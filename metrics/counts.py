"""Numerators and denominators, which are summed over a corpus before any division."""

from __future__ import annotations

from typing import NamedTuple


class Counts(NamedTuple):
    recall_hits: float
    gold: float
    precision_hits: float
    predicted: float

    @classmethod
    def of_hits(cls, hits: int, gold: int, predicted: int) -> Counts:
        return cls(hits, gold, hits, predicted)

    @property
    def recall(self) -> float:
        return self.recall_hits / self.gold if self.gold else 0.0

    @property
    def precision(self) -> float:
        return self.precision_hits / self.predicted if self.predicted else 0.0

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0
