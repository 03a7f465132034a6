"""A restored text: edits over an untouched source, and the way back to it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property

from .document import InputError


@dataclass(frozen=True)
class Edit:
    """`source[start:end]` becomes `text`. For a zero, `start == end`."""

    start: int
    end: int
    text: str

    def moved(self, shift: int) -> Edit:
        return Edit(self.start + shift, self.end + shift, self.text)


@dataclass(frozen=True)
class Restored:
    """`text` is `source` with `edits` made. It also maps offsets between the two."""

    source: str
    edits: list[Edit]  # in text order, never overlapping

    def __str__(self) -> str:
        return self.text

    @cached_property
    def text(self) -> str:
        pieces, done = [], 0
        for edit in self.edits:
            pieces += [self.source[done : edit.start], edit.text]
            done = edit.end
        return "".join(pieces) + self.source[done:]

    @cached_property
    def _edit_starts(self) -> list[int]:
        starts, shift = [], 0
        for edit in self.edits:
            starts.append(edit.start + shift)
            shift += len(edit.text) - (edit.end - edit.start)
        return starts

    def to_source(self, start: int, end: int) -> tuple[int, int]:
        """The source span behind `text[start:end]`. Inserted text maps to its empty gap."""
        if not 0 <= start <= end <= len(self.text):
            raise InputError(
                f"[{start}, {end}] is not a span of the restored text ({len(self.text)} "
                "characters)."
            )
        first = self._origin(start)[0]
        return (first, self._origin(end - 1)[1] if start < end else first)

    def from_source(self, offset: int) -> int:
        """Where a source offset lies in `text`: before an edit that starts there, else after it."""
        number = bisect_left(self.edits, offset, key=lambda edit: edit.start) - 1
        if number < 0:
            return offset
        edit = self.edits[number]
        return self._edit_starts[number] + len(edit.text) + max(offset - edit.end, 0)

    def excerpt(self, start: int, end: int) -> Restored:
        """`source[start:end]` with its own edits, those in the gaps at both ends included."""
        edits = [e.moved(-start) for e in self.edits if start <= e.start and e.end <= end]
        return Restored(self.source[start:end], edits)

    def _origin(self, index: int) -> tuple[int, int]:
        """The source span behind one character."""
        number = bisect_right(self._edit_starts, index) - 1
        if number >= 0:
            edit = self.edits[number]
            beyond = index - self._edit_starts[number] - len(edit.text)
            if beyond < 0:
                return (edit.start, edit.end)
            index = edit.end + beyond
        return (index, index + 1)
