"""Changes a document's text, and keeps its labels in their places."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..modeling.document import Document, Mention, Turn
from ..modeling.edits import Edit, Restored


def rewrite(document: Document, edits: dict[tuple[int, int], str]) -> Document:
    """Replace disjoint stretches of the text, and move every offset along."""
    changed = Restored(document.text, [Edit(*span, new) for span, new in sorted(edits.items())])
    moved = changed.from_source

    def move(mention: Mention) -> Mention:
        return (moved(mention[0]), moved(mention[1]), *mention[2:])

    scope = document.labelled
    return replace(
        document,
        text=changed.text,
        turns=[Turn(moved(t.start), moved(t.end), t.speaker) for t in document.turns],
        clusters=[[move(mention) for mention in cluster] for cluster in document.clusters],
        zeros=[
            replace(z, offset=moved(z.offset), antecedent=z.antecedent and move(z.antecedent))
            for z in document.zeros
        ],
        labelled=replace(scope, start=moved(scope.start), end=scope.end and moved(scope.end)),
    )


def excerpt(document: Document, start: int, end: int) -> Document:
    """A stretch of the text, with the labels that lie inside it."""

    def holds(mention: Mention) -> bool:
        # A zero on a cut belongs to the part that follows.
        opens_inside = mention[0] < end or end == len(document.text)
        return start <= mention[0] and mention[1] <= end and opens_inside

    def move(mention: Mention) -> Mention:
        return (mention[0] - start, mention[1] - start, *mention[2:])

    def clip(offset: int) -> int:
        return min(max(offset, start), end) - start

    clusters = [[move(m) for m in cluster if holds(m)] for cluster in document.clusters]
    zeros = [
        replace(
            zero,
            offset=zero.offset - start,
            antecedent=move(zero.antecedent)
            if zero.antecedent and holds(zero.antecedent)
            else None,
        )
        for mention, zero in document.zeros_by_mention().items()
        if holds(mention)
    ]
    turns = [Turn(clip(turn.start), clip(turn.end), turn.speaker) for turn in document.turns]
    scope = document.labelled
    return replace(
        document,
        text=document.text[start:end],
        turns=[turn for turn in turns if turn.start < turn.end],
        clusters=[cluster for cluster in clusters if cluster],
        zeros=zeros,
        tokens=[],
        sentences=[],
        heads={},
        labelled=replace(scope, start=clip(scope.start), end=scope.end and clip(scope.end)),
    )


def join(parts: Sequence[Document]) -> Document:
    """Fully labelled documents, a line break apart. They share no entity and no speaker."""
    whole = Document("\n".join(part.text for part in parts), genre=parts[0].genre)
    shift = 0

    def move(mention: Mention) -> Mention:
        return (mention[0] + shift, mention[1] + shift, *mention[2:])

    for number, part in enumerate(parts):
        whole.turns += [
            Turn(t.start + shift, t.end + shift, t.speaker and f"{number} {t.speaker}")
            for t in part.turns
        ]
        whole.clusters += [[move(mention) for mention in cluster] for cluster in part.clusters]
        whole.zeros += [
            replace(z, offset=z.offset + shift, antecedent=z.antecedent and move(z.antecedent))
            for z in part.zeros
        ]
        shift += len(part.text) + 1
    return whole
