"""Compares rows of a table, and says whether a difference is more than noise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np
from reporting import print_table
from runs import Run

from zp_coref import Document, read_documents
from zp_coref.metrics.pairing import pair_documents
from zp_coref.metrics.scoring import Tally, count_corpus
from zp_coref.metrics.settings import Settings
from zp_coref.metrics.significance import resampled_scores

_RESAMPLES = 500


@cache
def _tally(run: Run, split: str, decoding: str, keep: Callable[[Document], bool] | None) -> Tally:
    pairs = pair_documents(run.gold(split), read_documents(run.predictions(split, decoding)))
    return count_corpus([pair for pair in pairs if keep is None or keep(pair.gold)], Settings())


@dataclass
class Row:
    """One variant's runs, a seed each."""

    runs: Sequence[Run]
    decoding: str = ""
    keep: Callable[[Document], bool] | None = None  # which documents count
    _drawn: dict[str, list[dict[str, np.ndarray]]] = field(default_factory=dict)

    def tallies(self, split: str) -> list[Tally]:
        return [_tally(run, split, self.decoding, self.keep) for run in self.runs]

    def values(self, metric: str, split: str = "test") -> np.ndarray:
        return 100 * np.array([counts.scores()[metric] for counts in self.tallies(split)])

    def resampled(self, metric: str, split: str) -> np.ndarray:
        """The mean over seeds on each resample. Every row gets the same resamples."""
        if split not in self._drawn:
            self._drawn[split] = [resampled_scores(t, _RESAMPLES, 0) for t in self.tallies(split)]
        return 100 * np.mean([scores[metric] for scores in self._drawn[split]], axis=0)

    def cell(self, metric: str) -> str:
        values = self.values(metric)
        return f"{values.mean():.1f}" + (f" ± {values.std(ddof=1):.1f}" if len(values) > 1 else "")


def difference(first: Row, second: Row, metric: str, split: str) -> tuple[float, float]:
    """The first's lead, and two standard errors of it, from documents and from seeds."""
    sides = [row.values(metric, split) for row in (first, second)]
    variance = (first.resampled(metric, split) - second.resampled(metric, split)).var()
    # Two views of the same runs share their seeds' luck.
    for values in [sides[0] - sides[1]] if first.runs == second.runs else sides:
        variance += values.var(ddof=1) / len(values) if len(values) > 1 else 0
    return sides[0].mean() - sides[1].mean(), 2 * variance**0.5


def verdict(lead: float, noise: float) -> str:
    return "within the noise" if abs(lead) <= noise else "holds" if lead > 0 else "fails"


def print_claims(claims: Sequence[tuple[str, Row, Row, str]]) -> None:
    """Each claim says that its first row beats its second on a metric."""
    rows = []
    for text, first, second, metric in claims:
        found = [difference(first, second, metric, split) for split in ("validation", "test")]
        cells = [f"{lead:+.1f} ± {noise:.1f}" for lead, noise in found]
        rows.append([text, *cells, verdict(*found[1])])
    print_table(["Claim", "Validation", "Test", "Verdict"], rows)


def print_levelling(rows: dict[str, list[Run]]) -> None:
    """Whether the runs were long enough."""
    lines = []
    for name, runs in rows.items():
        curves = [[entry["eval_overall_f1"] for entry in run.history()] for run in runs]
        lines.append([name, *(f"{100 * value:.1f}" for value in np.mean(curves, axis=0))])
    print_table(["Validation F1 by epoch", *map(str, range(1, len(lines[0])))], lines)
