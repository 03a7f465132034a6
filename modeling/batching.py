"""Groups sequences of similar length, so that little of a batch is padding."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Pads labels and outputs. It is what `Trainer` pads with, and what torch's losses skip.
IGNORE = -100


def group_by_length(
    lengths: Sequence[int], budget: int, max_padding: float = 0.15
) -> list[list[int]]:
    """Indices in groups, longest first, each within `budget` tokens once padded."""
    groups: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        if groups:
            longest = lengths[groups[-1][0]]
            fits = (len(groups[-1]) + 1) * longest <= budget
            # A few tokens of padding cost less than another call.
            if fits and longest - lengths[index] <= max(max_padding * longest, 8):
                groups[-1].append(index)
                continue
        groups.append([index])
    return groups


def padded(rows: Sequence[ArrayLike], fill: int = 0) -> NDArray[Any]:
    """Stack tables of whole numbers, each filled up at its ends to the largest size."""
    tables = [np.asarray(row, np.int64) for row in rows]
    stack = np.full((len(tables), *np.max([table.shape for table in tables], axis=0)), fill)
    for row, table in zip(stack, tables, strict=True):
        row[tuple(map(slice, table.shape))] = table
    return stack
