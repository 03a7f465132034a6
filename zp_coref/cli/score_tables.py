"""Prints a scoring report as plain tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len

from ..metrics.breakdown import by_class
from ..metrics.counts import Counts
from ..metrics.report import Report

_TITLES = {
    "muc": "MUC", "bcub": "B-cubed", "ceafe": "CEAF-e", "conll": "CoNLL average", "ceafm": "CEAF-m",
    "blanc": "BLANC", "lea": "LEA", "mention": "Mention detection", "mor": "Mention overlap",
    "zp_detection": "Zero detection", "zp_anaphoric_detection": "Anaphoric zero detection",
    "zp_resolution": "Zero resolution", "corefud_zero": "CorefUD zero score",
    "zp_person": "Zero place and person", "zp_type": "Sentence type", "restoration": "Restoration",
}  # fmt: skip
_HEADLINES = ("conll", "zp_detection", "zp_resolution", "zp_person", "zp_type")
_MEASURES = ["Precision", "Recall", "F1"]


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], n_left: int = 1) -> None:
    table = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    for row in table:
        blanks = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = (cell + blanks[n] if n < n_left else blanks[n] + cell for n, cell in enumerate(row))
        print("  ".join(cells).rstrip())


def _section(header: Sequence[str], rows: Iterable[Sequence[object]], n_left: int = 1) -> None:
    if rows := list(rows):
        print()
        print_table(header, rows, n_left)


def _percent(value: float | None) -> str:
    return "" if value is None else f"{100 * value:.2f}"


def _cells(counts: Counts) -> list[str]:
    return [*map(_percent, (counts.precision, counts.recall, counts.f1)), f"{counts.gold:.0f}"]


def _measured(totals: dict[str, Counts]) -> list[str]:
    """The metrics that either side has anything for. The rest would show a misleading 0."""
    basis = {"conll": "mention", "blanc": "mention"}
    return [name for name in _TITLES if any(totals.get(basis.get(name, name), ()))]


def _restoration_rows(report: Report) -> Iterator[list[str]]:
    """Of all documents, and of each group."""
    parts = [("all", list(range(len(report.tally.table))), report.intervals)]
    for field, groups in report.groups.items():
        intervals = report.group_intervals.get(field, {})
        parts += [(value, rows, intervals.get(value, {})) for value, rows in groups.items()]
    for title, rows, bounds in parts:
        counts, cells = report.tally.totals(rows)["restoration"], []
        for measure in map(str.lower, _MEASURES):
            interval = " to ".join(map(_percent, bounds.get(f"restoration_{measure}", ())))
            cells.append(_percent(getattr(counts, measure)) + f" ({interval})" * bool(interval))
        yield [title, *cells, f"{counts.predicted:.0f}", f"{counts.gold:.0f}"]


def print_report(report: Report) -> None:
    tally = report.tally
    scores, names = tally.scores(), _measured(tally.totals())
    count = len(tally.table)
    print(f"{count} document{'s' * (count != 1)}; {report.settings}")
    rows = []
    for name in (name for name in names if name != "restoration"):
        values = [_percent(scores.get(f"{name}_{measure.lower()}")) for measure in _MEASURES]
        interval = " to ".join(map(_percent, report.intervals.get(f"{name}_f1", ())))
        rows.append([_TITLES[name], *values, interval])
    _section(["Metric", *_MEASURES, "95% interval" if report.intervals else ""], rows)

    if "restoration" in names:
        _section(["Restoration", *_MEASURES, "Written", "Zeros"], _restoration_rows(report))

    shown = [name for name in _HEADLINES if name in names]
    for field, groups in report.groups.items():
        rows = []
        for value, numbers in groups.items():
            part, measured = tally.scores(numbers), _measured(tally.totals(numbers))
            rows.append(
                [
                    value,
                    str(len(numbers)),
                    *(_percent(part[f"{n}_f1"]) if n in measured else "-" for n in shown),
                ]
            )
        _section([f"F1 by {field}", "Documents", *(_TITLES[name] for name in shown)], rows)
    _section(
        ["Role", "Metric", *_MEASURES, "Support"],
        (
            [role, _TITLES[name], *_cells(c)]
            for role, row in report.roles.items()
            for name, c in row.items()
            if any(c)
        ),
        n_left=2,
    )
    classes = by_class(report.confusion)
    _section(["Class", *_MEASURES, "Support"], ([name, *_cells(c)] for name, c in classes.items()))
    _section(
        ["Gold \\ predicted", *classes],
        ([g, *(report.confusion[g, p] for p in classes)] for g in classes),
    )
    _section(
        ["Score from", "Zeros", "Precision", "Coverage", "Recall"],
        ([f"{row.min_score:.2f}", row.zeros, *map(_percent, row[2:])] for row in report.coverage),
    )
    tests = [(name, report.comparison[f"{name}_f1"]) for name in names if report.comparison]
    _section(
        ["PRED less OTHER", "F1", "95% interval", "Bootstrap p", "t-test p"],
        (
            [
                _TITLES[name],
                f"{100 * t.difference:+.2f}",
                f"{_percent(t.low)} to {_percent(t.high)}",
                f"{t.bootstrap_p:.4f}",
                f"{t.t_test_p:.4f}",
            ]
            for name, t in tests
        ),
    )
    _section(
        ["Document", "Error", "Offset", "Context", "Gold", "Predicted"],
        (["-" if cell is None else cell for cell in mistake] for mistake in report.mistakes or []),
        n_left=6,
    )
