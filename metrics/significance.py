"""Confidence intervals and paired tests. The document is the unit that is resampled."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..modeling.document import InputError
from .scoring import Tally

_FOLDS = 10


class Comparison(NamedTuple):
    difference: float  # the first system's F1 less the second's
    low: float
    high: float
    bootstrap_p: float
    t_test_p: float


def _resamples(n_documents: int, count: int, seed: int) -> Iterator[NDArray[Any]]:
    """How often each document is drawn."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        yield np.bincount(rng.integers(n_documents, size=n_documents), minlength=n_documents)


def resampled_scores(tally: Tally, count: int, seed: int) -> dict[str, NDArray[np.float64]]:
    rows = [tally.weighted_scores(w) for w in _resamples(len(tally.table), count, seed)]
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def _interval(values: NDArray[np.float64]) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5]).tolist()
    return low, high


def confidence_intervals(
    tally: Tally, resamples: int = 1000, seed: int = 0
) -> dict[str, tuple[float, float]]:
    """95% percentile-bootstrap intervals for every score."""
    return {name: _interval(v) for name, v in resampled_scores(tally, resamples, seed).items()}


def compare(
    first: Tally, second: Tally, resamples: int = 1000, seed: int = 0
) -> dict[str, Comparison]:
    """Two-sided tests of each F1, for two systems on the same documents.

    The t-test pairs the systems' F1 on ten interleaved folds, since F1 is not a mean over items.
    """
    n_documents = len(first.table)
    if n_documents < 2 or resamples < 1:
        raise InputError("A significance test needs at least two documents and one resample.")
    drawn = [resampled_scores(tally, resamples, seed) for tally in (first, second)]
    n_folds = min(_FOLDS, n_documents)
    folds = [[t.scores(slice(n, None, n_folds)) for n in range(n_folds)] for t in (first, second)]
    overall = first.scores(), second.scores()
    results = {}
    for name in (name for name in overall[0] if name.endswith("_f1")):
        observed, differences = overall[0][name] - overall[1][name], drawn[0][name] - drawn[1][name]
        as_extreme = np.abs(differences - observed) >= abs(observed)
        results[name] = Comparison(
            observed,
            *_interval(differences),
            bootstrap_p=(1 + int(as_extreme.sum())) / (1 + resamples),
            t_test_p=paired_t_test(*([fold[name] for fold in side] for side in folds)),
        )
    return results


def paired_t_test(first: list[float], second: list[float]) -> float:
    from scipy.stats import ttest_rel  # slow to import

    differences = np.subtract(first, second)
    if np.ptp(differences) < 1e-12:  # no variance, so no t
        return float(abs(differences[0]) < 1e-12)
    return float(ttest_rel(first, second).pvalue)
