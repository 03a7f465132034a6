"""Turns a model's evidence for a zero into its `score`."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

from .document import Document, Zero
from .settings import ModelSettings


@dataclass
class Decoded:
    """A prediction, and for each of its zeros what the score rests on."""

    document: Document
    confidences: list[float]
    evidence: list[dict[str, float]] = field(default_factory=list)  # the Korean model has none

    def evidence_for(self, number: int) -> dict[str, float]:
        return self.evidence[number] if self.evidence else {}

    def scored(self, settings: ModelSettings) -> Decoded:
        """With each zero's `score` from a logistic curve, one for each group of zeros."""
        curves, zeros = settings.calibration or {}, []
        for number, zero in enumerate(self.document.zeros):
            group = calibration_group(zero, has_participants="participant" in curves)
            bias, slope = curves.get(group, (0.0, 1.0))
            weights, evidence = settings.evidence_weights.get(group, {}), self.evidence_for(number)
            odds = bias + slope * log_odds(self.confidences[number])
            odds += sum(weight * evidence.get(name, 0.0) for name, weight in weights.items())
            zeros.append(replace(zero, score=round((1 + math.tanh(odds / 2)) / 2, 4)))
        return replace(self, document=replace(self.document, zeros=zeros))


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(probability / (1 - probability))


def calibration_group(zero: Zero, has_participants: bool = True) -> str:
    if has_participants and zero.is_participant:
        return "participant"
    return "unlinked" if zero.antecedent is None else "linked"
