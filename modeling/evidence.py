"""What speaks for and against each zero. Calibration weighs it into a score."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from .calibration import log_odds
from .document import Zero
from .links import Links, Scores
from .processing_joint import Example, Feature
from .settings import JointSettings

_SURE = 6.0  # log-odds beyond this tell nothing more


def _odds(probability: float) -> float:
    return min(max(log_odds(probability), -_SURE), _SURE)


class Evidence:
    """Ask about one document's zeros in text order."""

    def __init__(
        self, example: Example, scores: Scores, links: Links, settings: JointSettings
    ) -> None:
        self.example, self.units, self.links = example, scores.units.tolist(), links
        self._certainty: dict[int, float] = {}  # that a zero's links lead to the right overt span
        # A pronoun or a zero is only as sure as its way back to a noun, whose words get written.
        self.nouns = list(range(len(self.units)))
        self.reach = [1.0] * len(self.units)
        persons, text = settings.persons, example.document.text
        for unit, parent in enumerate(links.parents):
            start, width, _ = self.units[unit]
            if parent >= 0 and (
                not width or text[slice(*example.span_offsets(start, width))] in persons
            ):
                self.nouns[unit] = self.nouns[parent]
                self.reach[unit] = sum(
                    share * self.reach[other]
                    for other, share in links.options(unit)
                    if links.entities[other] == links.entities[unit]
                )

    def weigh(
        self, unit: int, zero: Zero, person_shares: NDArray[np.float32]
    ) -> tuple[float, dict[str, float]]:
        """A raw confidence, and more. `person_shares` is [n_units]: of being this zero's person."""
        links, antecedent, noun = self.links, self.links.antecedents[unit], self.nouns[unit]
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
                "reach": _odds(self.reach[unit]),
                "noun": _odds(links.unit_shares[noun]),
                "agreement": float(person_shares[noun]),
                "distance": math.log1p(
                    sentences[self.units[unit][0]] - sentences[self.units[antecedent][0]]
                ),
            }
        return float(confidence * links.unit_shares[unit]), evidence
