"""Turns a model's raw confidence in a zero into its `score`."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from .document import Document


@dataclass
class Decoded:
    document: Document
    confidences: list[float]  # of each zero, before calibration


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(probability / (1 - probability))


def calibration_group(is_linked: bool) -> str:
    return "linked" if is_linked else "unlinked"


def calibrated_score(confidence: float, is_linked: bool, config: Any) -> float:
    """Platt scaling, with one curve for zeros that have an antecedent and one for the rest."""
    bias, slope = (config.calibration or {}).get(calibration_group(is_linked), (0.0, 1.0))
    return round((1 + math.tanh((bias + slope * log_odds(confidence)) / 2)) / 2, 4)
