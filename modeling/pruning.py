"""Keeps each document's best units that neither cross nor exclude one another."""

from __future__ import annotations

import math

import torch
from torch import Tensor

from .configuration_joint import JointCorefConfig
from .processing_joint import Feature, Unit


def prune(scores: Tensor, possible: Tensor, features: Tensor, config: JointCorefConfig) -> Tensor:
    """[n_units, 3], in text order, from scores of shape [n_positions, slots + max_width]."""
    scores = scores.detach().masked_fill(~possible, -math.inf).cpu()
    sizes = features[:, Feature.DOCUMENT].bincount().tolist()
    segments = features[:, Feature.SEGMENT].tolist()
    units, first = [], 0
    for size in sizes:
        n_tokens = size - (segments[first + size - 1] + 1)
        limit = max(int(config.top_unit_ratio * n_tokens), config.min_units)
        kept = _select(scores[first : first + size], limit, config.slots_per_gap)
        units += [(first + start, width, slot) for start, width, slot in sorted(kept)]
        first += size
    return torch.tensor(units, dtype=torch.long, device=possible.device).reshape(-1, 3)


def _select(scores: Tensor, limit: int, slots: int) -> list[Unit]:
    n_positions, n_columns = scores.shape
    ranking = scores.flatten().argsort(descending=True, stable=True)
    # For each gap: how far the kept spans that start or end there reach, and if one holds it.
    latest_end = [0] * (n_positions + 1)
    earliest_start = [n_positions] * (n_positions + 1)
    is_held = [False] * n_positions
    kept: list[Unit] = []
    for index in ranking[: int((scores > -math.inf).sum())].numpy():
        if len(kept) == limit:
            break
        start, column = divmod(int(index), n_columns)
        if column < slots:
            if not is_held[start]:
                latest_end[start] = n_positions + 1  # so every span around this gap crosses it
                kept.append((start, 0, column))
            continue
        width = column - slots + 1
        end = start + width
        inside = slice(start + 1, end)
        if width > 1 and (max(latest_end[inside]) > end or min(earliest_start[inside]) < start):
            continue
        latest_end[start] = max(latest_end[start], end)
        earliest_start[end] = min(earliest_start[end], start)
        is_held[inside] = [True] * (width - 1)
        kept.append((start, width, 0))
    return kept


def score_columns(units: Tensor, slots: int) -> tuple[Tensor, Tensor]:
    """Where units lie in a table of shape [n_positions, slots + max_width]."""
    start, width, slot = units.unbind(1)
    return start, torch.where(width > 0, slots + width - 1, slot)
