"""Which units a text can have, and the facts about kept units that linking them needs."""

from __future__ import annotations

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from .processing_joint import Feature
from .settings import JointSettings

_SIGNATURE_BITS = 61


def possible_units(features: NDArray[np.int64], settings: JointSettings) -> NDArray[np.bool_]:
    """[n_positions, slots + max_width]: each position's gap slots, then the spans it starts."""
    places = features[:, [Feature.SEGMENT, Feature.LINE, Feature.DOCUMENT]]
    stretch = 1 + np.diff(places, axis=0, prepend=places[:1]).any(1).cumsum()
    ends = np.pad(stretch * features[:, Feature.CAN_END], (0, settings.max_span_width - 1))
    spans = sliding_window_view(ends, settings.max_span_width) == stretch[:, None]
    spans &= features[:, None, Feature.CAN_START] > 0
    gaps = (features[:, None, Feature.IS_GAP] > 0) & (settings.task != "mentions")
    return np.concatenate([gaps.repeat(settings.slots_per_gap, 1), spans], axis=1)


def score_columns(units: Any, slots: int) -> tuple[Any, Any]:
    """Where units lie in such a table. Takes an array or a tensor."""
    start, width, slot = units.T
    return start, (width > 0) * (slots + width - 1) + slot


class Fact(IntEnum):
    """Columns of `UnitTable.facts`."""

    START = 0
    WIDTH = 1
    RANK = 2  # among all kept units
    WINDOW = 3  # the rank of its first candidate
    WORDING = 4  # spans of one document with the same tokens share a number
    SIGNATURE = 5  # a bit for each token, so that most pairs are seen at once to share none
    SPEAKER = 6
    GENRE = 7
    SENTENCE = 8
    LINE = 9


class UnitTable(NamedTuple):
    """The kept units of a batch, in text order, as arrays or as tensors."""

    units: Any  # [n_units, 3]: first position, width, slot
    facts: Any  # [n_units, len(Fact)]
    words: Any  # [n_units, max_width]: token ids, then -1
    namesakes: Any  # [n_units, n]: the last spans before its window that read like it, or -1


def describe_units(
    units: NDArray[np.int64], features: NDArray[np.int64], settings: JointSettings
) -> UnitTable:
    start, width, _ = units.T
    n_units, own, steps = len(units), features[start], np.arange(settings.max_span_width)
    ids = features[:, Feature.TOKEN_ID].take(start[:, None] + steps, mode="clip")
    words = np.where(steps < width[:, None], ids, -1)
    signature = np.bitwise_or.reduce((words >= 0) * (1 << words % _SIGNATURE_BITS), axis=1)
    document, rank = own[:, Feature.DOCUMENT], np.arange(n_units)
    keyed = np.column_stack([document, words])
    wording = np.unique(
        keyed.view(f"V{keyed.itemsize * keyed.shape[1]}")[:, 0], return_inverse=True
    )[1]
    window = np.maximum(
        document.searchsorted(document), rank - (settings.antecedent_window or n_units)
    )

    # ONNX cannot take a table without columns, so there is one more, which stays empty.
    back, keys = np.arange(1, settings.far_antecedents + 2), np.sort(wording * n_units + rank)
    places = keys.searchsorted(wording * n_units + window)[:, None] - back
    found = keys[places.clip(min=0)] % max(n_units, 1)
    is_namesake = (places >= 0) & (wording[found] == wording[:, None]) & (width[:, None] > 0)
    namesakes = np.where(is_namesake & (back <= settings.far_antecedents), found, -1)

    copied = own[:, [Feature.SPEAKER, Feature.GENRE, Feature.SENTENCE, Feature.LINE]]
    facts = np.column_stack([start, width, rank, window, wording, signature, copied])
    return UnitTable(units, facts, words, namesakes)
