"""Splits a document into chunks that can be read alone, for retrieval."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass

import regex

from .document import Document, InputError, Mention, is_zero
from .edits import Edit, Restored
from .restoring import check_options, wording_for
from .text import sentence_spans, unbreakable_offsets
from .wording import Wording

_LAST_PAUSE = regex.compile(r"(?r)[，,、；;：:\s](?![\s\d])")


@dataclass(frozen=True)
class Chunk:
    """`text` is the document's `text[start:end]`, with names written in."""

    start: int
    end: int
    restored: Restored  # its offsets count from `start`

    @property
    def text(self) -> str:
        return self.restored.text

    def to_source(self, start: int, end: int) -> tuple[int, int]:
        """The document's span behind `text[start:end]`."""
        first, last = self.restored.to_source(start, end)
        return (self.start + first, self.start + last)


def chunks(
    document: Document, size: int = 200, *, min_score: float = 0.0, language: str | None = None
) -> list[Chunk]:
    """Runs of whole sentences, of up to `size` characters before names are written in.

    An entity that a chunk has not named yet is named at its first zero or third-person pronoun.
    """
    check_options(min_score=min_score)
    if not isinstance(size, int) or size < 1:
        raise InputError(f"size is {size!r}. It must be a whole number of characters, above 0.")
    spans = _spans(document.text, size)
    starts = [start for start, _ in spans]
    wording = wording_for(document, language)
    entities = {mention: cluster for cluster in document.clusters for mention in cluster}
    for mention, antecedent in document.antecedents().items():
        entities.setdefault(mention, entities.setdefault(antecedent, [antecedent]))

    edits: list[list[Edit]] = [[] for _ in spans]
    named: set[tuple[int, Mention]] = set()
    for mention in sorted(entities) if spans else ():
        number, entity = bisect_right(starts, mention[0]) - 1, entities[mention]
        if (number, entity[0]) in named:
            continue
        start, end = spans[number]
        edit = _naming_edit(wording, mention, entity, min_score)
        done = start + (edits[number][-1].end if edits[number] else 0)
        if edit is not None and done <= edit.start and edit.end <= end:
            edits[number].append(Edit(edit.start - start, edit.end - start, edit.text))
        elif not wording.names(mention, entity):
            continue
        named.add((number, entity[0]))
    return [
        Chunk(start, end, Restored(document.text[start:end], own))
        for (start, end), own in zip(spans, edits, strict=True)
    ]


def _naming_edit(
    wording: Wording, mention: Mention, entity: list[Mention], min_score: float
) -> Edit | None:
    if not is_zero(mention):
        is_pronoun = wording.words(mention) in wording.third_person
        name = wording.name(entity, mention[0]) if is_pronoun else None
        return wording.replace(mention, name) if name else None
    zero = wording.zeros[mention]
    is_doubtful = zero.score is not None and zero.score < min_score
    if is_doubtful or zero.is_participant or wording.is_redundant(zero, entity):
        return None
    name = wording.name(entity, zero.offset)
    return wording.insert(zero, name, is_name=True) if name else None


def _spans(text: str, size: int) -> list[tuple[int, int]]:
    """They tile the text. A long sentence is cut at a pause, or else between two words."""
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
