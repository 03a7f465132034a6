"""Resolves a source's prose, and writes what is restored into the source."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from ..modeling.chunking import NAMING, Chunk, chunk_spans
from ..modeling.edits import Edit, Restored
from ..modeling.languages import find_language
from ..modeling.resolved import ResolvedDocument
from ..modeling.restoring import RestoreOptions, Writer, Written
from ..modeling.text import sentence_spans
from .prose import Passage, Prose

if TYPE_CHECKING:
    from ..resolver import Resolver


class Insertion(NamedTuple):
    edit: Edit  # in the source
    written: Written  # in the prose
    writer: Writer


def resolve_prose(
    nlp: Resolver, prose: Prose, cast: Any = None
) -> Iterator[tuple[Passage, ResolvedDocument]]:
    """Of a bilingual source, a model reads only the lines in its own language."""
    groups: defaultdict[Resolver, list[Passage]] = defaultdict(list)
    for track in prose.tracks:
        text = "".join(passage.mapping.text for passage in track)
        if (chosen := nlp.for_text(text)) is not None:
            own = chosen.predictor.config.language
            if not (prose.is_bilingual and own) or find_language(own) is find_language(None, text):
                groups[chosen] += track
    for chosen, passages in groups.items():
        yield from zip(passages, chosen.pipe((p.document for p in passages), cast), strict=True)


def insertions(
    nlp: Resolver, prose: Prose, cuts: list[int] | None = None, cast: Any = None, **options: Any
) -> Iterator[Insertion]:
    """With `cuts`, each stretch of the source between two must be readable alone."""
    RestoreOptions(**options)
    for passage, document in resolve_prose(nlp, prose, cast):
        stretches = None if cuts is None else _stretches(passage, cuts)
        writer = Writer(
            document, RestoreOptions(**document.options(**options)), stretches, passage.allows
        )
        for written in writer.write():
            yield Insertion(passage.to_source(written.edit), written, writer)


def in_order(source: str, edits: Iterator[Edit] | list[Edit]) -> Restored:
    return Restored(source, sorted(edits, key=lambda edit: edit.start))


def source_chunks(
    nlp: Resolver, source: str, prose: Prose, size: int, **options: Any
) -> list[Chunk]:
    headings = dict([(0, ()), *prose.blocks])
    if prose.blocks and not source[: prose.blocks[0][0]].strip():
        headings[0] = headings.pop(prose.blocks[0][0])
    blocks = sorted(headings)
    places = {*blocks, len(source), *(_prose_cuts(prose, size) if prose.splits_sentences else ())}
    chunk_spans("", size)  # checks the size

    def under(offset: int) -> tuple[str, ...]:
        return headings[blocks[bisect_right(blocks, offset) - 1]]

    cuts = [0] if source else []
    for place, following in pairwise(sorted(places)):
        if place and (following - cuts[-1] > size or under(place) != under(cuts[-1])):
            cuts.append(place)
    edits: list[list[Edit]] = [[] for _ in cuts]
    for edit, *_ in insertions(nlp, prose, cuts, **NAMING | options):
        number = bisect_right(cuts, edit.start) - 1
        edits[number].append(edit.moved(-cuts[number]))
    return [
        Chunk(start, end, in_order(source[start:end], own), under(start))
        for (start, end), own in zip(pairwise([*cuts, len(source)]), edits, strict=True)
    ]


def _prose_cuts(prose: Prose, size: int) -> Iterator[int]:
    """Source offsets between sentences, and inside one that is too long, where no markup is cut."""
    for passage in (passage for track in prose.tracks for passage in track):
        mapping, text = passage.mapping, passage.mapping.text[:-1]
        for start, end in sentence_spans(text):
            for offset in (start + first for first, _ in chunk_spans(text[start:end], size)):
                is_free = offset and passage.fixed.isdisjoint((offset - 2, offset - 1, offset))
                if is_free:
                    last, first = (mapping.to_source(n, n + 1) for n in (offset - 1, offset))
                    between = mapping.source[last[1] : first[0]]
                    # A new line may be a new block, which has its own cut or none.
                    if not between.strip() and (not prose.blocks or between.count("\n") < 2):
                        yield first[0]


def _stretches(passage: Passage, cuts: list[int]) -> list[tuple[int, int]]:
    length = len(passage.mapping.text)
    first, last = passage.mapping.to_source(0, length)[0], passage.mapping.edits[-1].start
    inside = map(
        passage.mapping.from_source, cuts[bisect_left(cuts, first) : bisect_right(cuts, last)]
    )
    return list(pairwise(sorted({0, length, *inside})))
