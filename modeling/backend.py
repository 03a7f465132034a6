"""What the core asks of a back end: scores for units, and then for links between those it keeps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from .units import UnitTable


class Segment(NamedTuple):
    ids: list[int]  # with [CLS] and [SEP]
    possible: NDArray[np.bool_]  # [n_positions, slots + max_width]


class ScoredSegment(NamedTuple):
    tokens: Any  # [n_positions, dim], in the back end's own kind of array
    gaps: Any
    scores: NDArray[np.float32]  # laid out like `possible`


class LinkScores(NamedTuple):
    candidates: NDArray[np.int64]  # [n_units, max_antecedents], -1 for none
    scores: NDArray[np.float32]  # [n_units, 1 + max_antecedents], the dummy first
    role_logits: NDArray[np.float32]  # [n_units, n_roles]
    form_logits: NDArray[np.float32]  # [n_units, n_forms]


class Backend(Protocol):
    def score_units(self, segments: Sequence[Segment]) -> list[ScoredSegment]:
        """One result for each segment, which does not depend on the others."""

    def score_links(
        self, segments: Sequence[ScoredSegment], units: UnitTable, unit_scores: NDArray[np.float32]
    ) -> LinkScores:
        """The positions of `units` run on through the segments."""
