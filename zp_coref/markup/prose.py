"""The prose inside a marked-up source: what a model reads, and the way back."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from ..modeling.document import Document, Turn
from ..modeling.edits import Edit, Restored
from ..modeling.languages import in_any_language

LINE = regex.compile(r"([^\r\n]*)(?:\r*\n|\r|\Z)")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]")


class Piece(NamedTuple):
    """`source[start:end]` reads as `text`. A fixed piece is context, and is never edited."""

    start: int
    end: int
    text: str
    is_fixed: bool = False


@dataclass
class Line:
    """One line of prose, a piece for each character."""

    pieces: list[Piece]
    speaker: str = ""

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


@dataclass
class Passage:
    """Prose that is read as one text."""

    mapping: Restored  # from the whole source to the prose
    escape: Callable[[str], str] = str
    turns: list[Turn] = field(default_factory=list)
    fixed: set[int] = field(default_factory=set)  # the prose's fixed characters

    @classmethod
    def of(
        cls, source: str, pieces: Iterable[Piece], escape: Callable[[str], str] = str
    ) -> Passage:
        edits, fixed, done, length = [], set[int](), 0, 0
        for start, end, text, is_fixed in pieces:
            if done < start:
                edits.append(Edit(done, start, ""))
            if start < done or source[start:end] != text:
                edits.append(Edit(max(start, done), max(end, done), text))
            fixed.update(range(length, length + len(text)) if is_fixed else ())
            done, length = max(end, done), length + len(text)
        # The line feed, which no model sees, keeps a zero at the very end beside its word.
        return cls(Restored(source, [*edits, Edit(done, len(source), "\n")]), escape, [], fixed)

    @classmethod
    def of_lines(cls, source: str, lines: list[Line], escape: Callable[[str], str]) -> Passage:
        pieces: list[Piece] = []
        turns = []
        for line in lines:
            pieces += [_after(pieces, "\n")] if pieces else []
            turns.append(Turn(len(pieces), len(pieces) + len(line.pieces), line.speaker))
            pieces += line.pieces
        passage = cls.of(source, pieces, escape)
        passage.turns = [turn for turn in turns if turn.speaker]
        return passage

    @property
    def document(self) -> Document:
        return Document(self.mapping.text[:-1], turns=self.turns)

    def allows(self, edit: Edit) -> bool:
        """Not in what is fixed, nor at the end of its line, and not across markup."""
        start, end = self.mapping.to_source(edit.start, edit.end)
        is_whole = end - start == edit.end - edit.start or edit.end - edit.start == 1
        is_last = self.mapping.text[edit.start] == "\n"
        is_inside = edit.start - is_last in self.fixed
        return is_whole and not is_inside

    def to_source(self, edit: Edit) -> Edit:
        return Edit(*self.mapping.to_source(edit.start, edit.end), self.escape(edit.text))


@dataclass
class Prose:
    """All that a format finds in a source."""

    tracks: list[list[Passage]]  # a track's passages are in one language
    is_bilingual: bool = False
    # Where a chunk may start, and under which headings. Prose may add further places.
    blocks: list[tuple[int, tuple[str, ...]]] = field(default_factory=list)
    times: list[tuple[int, float]] = field(default_factory=list)  # each cue's offset and start
    splits_sentences: bool = False  # whether a chunk may also start inside a block


def letters(
    source: str,
    start: int,
    end: int,
    markup: regex.Pattern[str],
    read: Callable[[regex.Match[str]], Iterable[Piece]],
) -> Iterator[Piece]:
    """A stretch's characters. `read` says what each match of `markup` stands for."""
    for match in markup.finditer(source, start, end):
        yield from literal(source, start, match.start())
        yield from read(match)
        start = match.end()
    yield from literal(source, start, end)


def literal(source: str, start: int, end: int, *, is_fixed: bool = False) -> list[Piece]:
    return [Piece(n, n + 1, source[n], is_fixed) for n in range(start, end)]


def standing_for(match: regex.Match[str], text: str) -> list[Piece]:
    return [Piece(*match.span(), character) for character in text]


def split_lines(pieces: Iterable[Piece]) -> list[list[Piece]]:
    """Without blanks at their ends, and without empty ones."""
    whole = list(pieces)
    found = regex.finditer(r"[^\s\p{Cf}](?:[^\r\n]*[^\s\p{Cf}])?", Line(whole).text)
    return [whole[match.start() : match.end()] for match in found]


def is_unfinished(line: Line) -> bool:
    """Whether nothing shows that the line's sentence or clause is over."""
    tail = Line(line.pieces[-4:]).text
    return tail[-1].isalnum() and not in_any_language("closing", "$").search(tail)


def run_on(line: Line, more: list[Piece]) -> None:
    is_unspaced = _UNSPACED.match(line.pieces[-1].text) or _UNSPACED.match(more[0].text)
    line.pieces += more if is_unspaced else [_after(line.pieces, " "), *more]


def _after(pieces: list[Piece], text: str) -> Piece:
    return Piece(pieces[-1].end, pieces[-1].end, text)
