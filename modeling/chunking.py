"""Splits a document into chunks that can be read alone, for retrieval."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass
from typing import Any

import regex

from .document import Document, InputError
from .edits import Edit, Restored
from .restoring import RestoreOptions, Writer
from .text import sentence_spans, unbreakable_offsets

NAMING: dict[str, Any] = {"style": "sparse", "pronouns": True}  # what chunks restore
# Not inside a figure or a date, as in 3,000 and 2024. 1. 5.
_LAST_PAUSE = regex.compile(r"(?r)[，,、；;：:\s](?![\s\d])|(?<!\d)[，、；：](?=\d)")


@dataclass(frozen=True)
class Chunk:
    """`text` is the document's `text[start:end]`, with names written in."""

    start: int
    end: int
    restored: Restored  # its offsets count from `start`
    headings: tuple[str, ...] = ()  # in Markdown, those that it stands under, outermost first

    @property
    def text(self) -> str:
        return self.restored.text

    def to_source(self, start: int, end: int) -> tuple[int, int]:
        """The document's span behind `text[start:end]`."""
        first, last = self.restored.to_source(start, end)
        return (self.start + first, self.start + last)


def chunks(
    document: Document,
    size: int = 200,
    *,
    min_score: float = 0.0,
    demonstratives: bool = False,
    language: str | None = None,
    cast: Any = None,
) -> list[Chunk]:
    """Runs of whole sentences, of up to `size` characters before names are written in.

    An entity that a chunk has not named yet is named at its first zero or third-person pronoun,
    or with `demonstratives` at words such as "that film".
    """
    options = RestoreOptions(
        **NAMING, min_score=min_score, demonstratives=demonstratives, language=language, cast=cast
    )
    spans = chunk_spans(document.text, size)
    edits: list[list[Edit]] = [[] for _ in spans]
    writer = Writer(document, options, spans)
    for written in writer.write() if spans else ():
        number = writer.stretches.find(written.mention[0]) or 0
        if written.edit.end <= spans[number][1]:
            edits[number].append(written.edit.moved(-spans[number][0]))
    return [
        Chunk(start, end, Restored(document.text[start:end], own))
        for (start, end), own in zip(spans, edits, strict=True)
    ]


def chunk_spans(text: str, size: int) -> list[tuple[int, int]]:
    """They tile the text. A long sentence is cut at a pause, or else between two words."""
    if not isinstance(size, int) or size < 1:
        raise InputError(f"size is {size!r}. It must be a whole number of characters, above 0.")
    ends = [end for _, end in sentence_spans(text)]
    unbreakable = unbreakable_offsets(text)
    spans, start = [], 0
    while start < len(text):
        limit = start + size
        fitting = bisect_right(ends, limit)
        end = ends[fitting - 1] if fitting else 0
        if end <= start:
            pause = _LAST_PAUSE.search(text, start, limit)
            end = pause.end() if pause else limit
            edges = (offset for offset in range(end, start, -1) if offset not in unbreakable)
            end = next(edges, limit)
        spans.append((start, end))
        start = end
    return spans
