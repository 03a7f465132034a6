"""Scores with their uncertainty, as Markdown tables."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from zp_coref.metrics.pairing import pair_documents
from zp_coref.metrics.scoring import Tally, count_corpus
from zp_coref.metrics.settings import Settings
from zp_coref.metrics.significance import confidence_intervals


def tally(gold: Iterable[Any], predicted: Iterable[Any], **settings: Any) -> Tally:
    return count_corpus(pair_documents(gold, predicted), Settings(**settings))


def with_intervals(counts: Tally, names: Sequence[str]) -> list[str]:
    """Each score and its 95% bootstrap interval over documents."""
    scores, intervals = counts.scores(), confidence_intervals(counts)
    return [between(scores[name], *intervals[name]) for name in names]


def share(counts: Sequence[Sequence[float]]) -> str:
    """Hits over cases, with a 95% bootstrap interval over the rows."""
    table = np.array(counts)
    drawn = np.random.default_rng(0).integers(len(table), size=(1000, len(table)))
    hits, cases = table[drawn].sum(1).T
    low, high = np.percentile(hits / np.maximum(cases, 1), [2.5, 97.5])
    return between(table[:, 0].sum() / max(table[:, 1].sum(), 1), low, high)


def between(value: float, low: float, high: float) -> str:
    return f"{100 * value:.1f} ({100 * low:.1f} to {100 * high:.1f})"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
