"""What speaks for and against each zero. Calibration weighs it into a score."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from .calibration import log_odds
from .document import Zero
from .links import Links, Scores
from .processing_joint import Example, Feature

_SURE = 6.0  # log-odds beyond this tell nothing more


def _odds(probability: float) -> float:
    return min(max(log_odds(probability), -_SURE), _SURE)


class Evidence:
    """Ask about one document's zeros in text order."""

    def __init__(self, example: Example, scores: Scores, links: Links) -> None:
        self.example, self.units, self.links = example, scores.units.tolist(), links
        self._certainty: dict[int, float] = {}  # that a zero's links lead to the right overt span

    def weigh(
        self, unit: int, zero: Zero, person_shares: NDArray[np.float32]
    ) -> tuple[float, dict[str, float]]:
        """A raw confidence, and more. `person_shares` is [n_units]: of being this zero's person."""
        links, antecedent, noun = self.links, self.links.antecedents[unit], self.links.nouns[unit]
        rivals = links.by_entity(unit)
        own = rivals.pop(links.entities[unit], 0.0)
        confidence = float(person_shares[unit])
        evidence = {
            "place": _odds(links.unit_shares[unit]),
            "person": _odds(confidence),
            "link": _odds(own),
            "rival": _odds(max(rivals.values(), default=0.0)),
            "object": float(zero.role == "object"),
            "possessor": float(zero.role == "possessor"),
        }
        if antecedent >= 0:
            # A doubtful link further back counts for less: the chain may be right anyway.
            self._certainty[unit] = own * self._certainty.get(links.parents[unit], 1.0) ** 0.5
            confidence = self._certainty[unit] * links.unit_shares[antecedent] ** 0.5
            sentences = self.example.features[:, Feature.SENTENCE]
            evidence |= {
                "reach": _odds(links.reach[unit]),
                "noun": _odds(links.unit_shares[noun]),
                "agreement": float(person_shares[noun]),
                "distance": math.log1p(
                    sentences[self.units[unit][0]] - sentences[self.units[antecedent][0]]
                ),
            }
        return float(confidence * links.unit_shares[unit]), evidence
