"""A cast as a constraint on one document's units and links."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .cast import Cast, Member
from .processing_joint import Example
from .units import score_columns


def named_spans(
    example: Example,
    cast: Cast,
    scores: NDArray[np.float32],
    possible: NDArray[np.bool_],
    slots: int,
) -> Iterator[tuple[int, int]]:
    """The row and column of each member's name in the document's table of unit scores."""
    firsts = {offset: position for position, offset in enumerate(example.starts)}
    lasts = {offset: position for position, offset in reversed(list(enumerate(example.ends)))}

    def score(start: int, width: int) -> float:
        row, column = score_columns(np.array([start, width, 0]), slots)
        is_span = row >= 0 and 0 < width <= scores.shape[1] - slots and possible[row, column]
        return float(scores[row, column]) if is_span else -np.inf

    for match in cast.pattern.finditer(example.document.text):
        start = firsts.get(match.start(), -1)
        width = lasts.get(match.end(), -2) - start + 1
        own = score(start, width)
        # 张伟 in 张伟民 is somebody else.
        if own > -np.inf and max(score(start, width + 1), score(start - 1, width + 1)) <= max(
            own, 0
        ):
            yield start, slots + width - 1


class Roll:
    """Who each entity is, as links are made in text order."""

    def __init__(self, members: dict[int, Member], pronouns: dict[int, str]) -> None:
        self.members = members  # of the units that are one by their words or by who speaks
        self.pronouns = {unit: person for unit, person in pronouns.items() if person[:1] == "3"}
        self.latest: dict[Member, int] = {}
        self.entities: dict[int, Member] = {}
        self._persons: defaultdict[int, set[str]] = defaultdict(set)  # of an entity's pronouns

    def allows(self, unit: int, entity: int) -> bool:
        own, other = self.members.get(unit), self.entities.get(entity)
        if own is not None:
            return other is None and (not own.person or self._persons[entity] <= {own.person})
        return (
            other is None
            or not other.person
            or self.pronouns.get(unit, other.person) == other.person
        )

    def add(self, unit: int, entity: int) -> None:
        if unit in self.members:
            self.latest[self.members[unit]], self.entities[entity] = unit, self.members[unit]
        if unit in self.pronouns:
            self._persons[entity].add(self.pronouns[unit])
