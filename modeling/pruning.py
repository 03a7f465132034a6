"""Keeps each document's best units that neither cross nor exclude one another."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .processing_joint import Feature
from .settings import JointSettings

# Candidates looked at for each unit to keep. More are taken if need be, so it changes no result.
_SURPLUS = 3


def prune(
    scores: NDArray[np.float32],
    possible: NDArray[np.bool_],
    features: NDArray[np.int64],
    config: JointSettings,
) -> NDArray[np.int64]:
    """[n_units, 3], in text order, from scores of shape [n_positions, slots + max_width]."""
    table = np.where(possible, scores, -np.inf)
    documents, segments = features[:, [Feature.DOCUMENT, Feature.SEGMENT]].T
    sizes = np.bincount(documents)
    n_tokens = sizes - (segments[sizes.cumsum() - 1] + 1)
    limits = np.maximum((config.top_unit_ratio * n_tokens).astype(np.int64), config.min_units)
    parts = np.split(table, sizes.cumsum()[:-1])
    n_possible = np.bincount(documents, (table > -np.inf).sum(1))

    counts = _SURPLUS * limits
    while True:
        floors = np.array([_nth_best(part, n) for part, n in zip(parts, counts, strict=True)])
        start, column = np.nonzero((table >= floors[documents, None]) & (table > -np.inf))
        width, owner = np.maximum(column - config.slots_per_gap + 1, 0), documents[start]
        best_first = np.lexsort((-table[start, column], owner))
        kept = best_first[_survivors(start, width, best_first.argsort())[best_first]]
        is_short = (np.bincount(owner[kept], minlength=len(sizes)) < limits) & (counts < n_possible)
        if not is_short.any():
            break
        counts = np.where(is_short, 2 * counts, counts)

    owner = owner[kept]
    kept = np.sort(kept[np.arange(len(kept)) - owner.searchsorted(owner) < limits[owner]])
    units = np.column_stack([start, width, np.where(width > 0, 0, column)])
    return units[kept]


def _nth_best(scores: NDArray[np.float32], n: int) -> float:
    return float(np.partition(scores, -n, axis=None)[-n]) if 0 < n < scores.size else -np.inf


def _survivors(
    start: NDArray[np.int64], width: NDArray[np.int64], rank: NDArray[np.int64]
) -> NDArray[np.bool_]:
    """Which units, sorted by start, stay if each in order of rank removes its rivals."""
    end = start + width
    first_inside = start.searchsorted(start, "right")
    n_inside = np.maximum(start.searchsorted(end) - first_inside, 0)
    outer = np.repeat(np.arange(len(start)), n_inside)
    inner = np.arange(len(outer)) + np.repeat(first_inside - n_inside.cumsum() + n_inside, n_inside)
    # A unit that starts inside a span is its rival if it is a gap, or ends beyond that span.
    pairs = np.stack([outer, inner])[:, (width[inner] == 0) | (end[inner] > end[outer])]
    better, worse = np.where(rank[pairs[0]] < rank[pairs[1]], pairs, pairs[::-1])

    stays = np.ones(len(start), dtype=bool)
    while len(better):  # each round settles every unit that has no better rival left
        is_contested = np.zeros_like(stays)
        is_contested[worse] = True
        stays[worse[~is_contested[better]]] = False
        is_open = stays[better] & stays[worse]
        better, worse = better[is_open], worse[is_open]
    return stays
