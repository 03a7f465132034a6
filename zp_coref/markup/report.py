"""Tables for a person to review: of insertions, and of a draft cast."""

from __future__ import annotations

import csv
import io
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

import regex

from .prose import LINE, Prose
from .writing import Insertion

HEADER = "file line time before inserted after referent person role score".split()
_CONTEXT = 30  # characters on each side
FORMULA = regex.compile(r"\s*[=+\-@＝＋－＠]")


def report_rows(
    name: str, source: str, prose: Prose, found: Iterable[Insertion]
) -> Iterator[list[object]]:
    line_starts = [line.start() for line in LINE.finditer(source)]
    for edit, written, writer in sorted(found, key=lambda insertion: insertion.edit.start):
        wording, (start, end) = writer.wording, (written.edit.start, written.edit.end)
        zero, entity = wording.zeros.get(written.mention), wording.entities.get(written.mention)
        referent = written.name or (entity and writer.name(entity, start))
        cue = bisect_right(prose.times, edit.start, key=lambda time: time[0])
        yield [
            name,
            bisect_right(line_starts, edit.start, hi=len(line_starts) - 1),
            _clock(prose.times[cue - 1][1]) if cue else "",
            wording.text[max(start - _CONTEXT, 0) : start].replace("\n", " / "),
            written.edit.text.strip(),
            wording.text[end : end + _CONTEXT].replace("\n", " / "),
            referent or "",
            *((zero.person, zero.role, zero.score) if zero else (None, "pronoun", None)),
        ]


def as_table(rows: Iterable[Sequence[object]], *, tabs: bool = False) -> str:
    """No cell can run as a formula in a spreadsheet."""
    table = io.StringIO()
    csv.writer(table, delimiter="\t" if tabs else ",", lineterminator="\n").writerows(
        ["'" + c if isinstance(c, str) and FORMULA.match(c) else c for c in row] for row in rows
    )
    return table.getvalue()


def _clock(seconds: float) -> str:
    minutes, rest = divmod(seconds, 60)
    return f"{int(minutes // 60):02}:{int(minutes % 60):02}:{rest:06.3f}"
