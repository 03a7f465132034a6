"""Everything that `score` can say about a corpus, as data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from . import breakdown
from .counts import Counts
from .pairing import DocumentPair
from .scoring import Tally, count_corpus
from .settings import Settings
from .significance import Comparison, compare, confidence_intervals

Intervals = dict[str, tuple[float, float]]
_FEWEST_DOCUMENTS = 5  # resampling fewer says nothing


@dataclass
class Report:
    settings: Settings
    tally: Tally
    intervals: Intervals = field(default_factory=dict)
    groups: dict[str, dict[str, list[int]]] = field(default_factory=dict)  # document numbers
    group_intervals: dict[str, dict[str, Intervals]] = field(default_factory=dict)
    roles: dict[str, dict[str, Counts]] = field(default_factory=dict)
    confusion: Counter[tuple[str, str]] = field(default_factory=Counter)
    coverage: list[breakdown.Coverage] = field(default_factory=list)
    comparison: dict[str, Comparison] = field(default_factory=dict)
    mistakes: list[breakdown.Mistake] | None = None

    def to_dict(self) -> dict[str, Any]:
        """The flat scores. Each part that was asked for adds keys of its own."""
        result: dict[str, Any] = self.tally.scores() | _bounds(self.intervals)
        for name, groups in self.groups.items():
            intervals = self.group_intervals.get(name, {})
            result[f"by_{name}"] = {
                value: self.tally.scores(rows)
                | _bounds(intervals.get(value, {}))
                | {"documents": len(rows)}
                for value, rows in groups.items()
            }
        matrix = self.confusion
        parts = {
            "by_role": {
                role: {m: _measures(c) for m, c in row.items()} for role, row in self.roles.items()
            },
            "by_class": {
                name: _measures(counts) for name, counts in breakdown.by_class(matrix).items()
            },
            "confusion": [
                {"gold": g, "predicted": p, "count": n} for (g, p), n in sorted(matrix.items())
            ],
            "by_score": [row._asdict() for row in self.coverage],
            "comparison": {name: row._asdict() for name, row in self.comparison.items()},
        }
        result |= {name: part for name, part in parts.items() if part}
        if self.mistakes is not None:
            result["errors"] = [mistake._asdict() for mistake in self.mistakes]
        return result


def _bounds(intervals: Intervals) -> dict[str, float]:
    return {
        f"{name}_{side}": bound
        for name, interval in intervals.items()
        if name.endswith("_f1") or name.startswith("restoration")
        for side, bound in zip(("low", "high"), interval, strict=True)
    }


def _measures(counts: Counts) -> dict[str, float]:
    return {
        "precision": counts.precision,
        "recall": counts.recall,
        "f1": counts.f1,
        "support": counts.gold,
    }


def build_report(
    pairs: Sequence[DocumentPair],
    settings: Settings,
    *,
    by: Sequence[str] = (),
    errors: bool = False,
    resamples: int = 1000,
    intervals: bool = True,
    other: Sequence[DocumentPair] | None = None,
) -> Report:
    tally = count_corpus(pairs, settings)
    report = Report(settings, tally)
    if intervals and resamples and len(pairs) > 1:
        report.intervals = confidence_intervals(report.tally, resamples)
    for name in by:
        if name == "role":
            report.roles = breakdown.by_role(pairs)
        elif name == "class":
            report.confusion = breakdown.confusion(pairs)
        elif name == "score":
            thresholds = [step / 10 for step in range(10)] + [0.95]
            report.coverage = breakdown.precision_against_coverage(
                breakdown.all_verdicts(pairs), thresholds
            )
        else:
            report.groups[name] = breakdown.group_by(pairs, name)
            report.group_intervals[name] = {
                value: confidence_intervals(replace(tally, table=tally.table[rows]), resamples)
                for value, rows in report.groups[name].items()
                if report.intervals and len(rows) >= _FEWEST_DOCUMENTS
            }
    if other:
        # Documents without ids keep their order, and those with ids are sorted.
        rank = {pair.name: number for number, pair in enumerate(pairs)}
        second = count_corpus(sorted(other, key=lambda pair: rank[pair.name]), settings)
        report.comparison = compare(report.tally, second, resamples)
    if errors:
        report.mistakes = list(breakdown.mistakes(pairs))
    return report
