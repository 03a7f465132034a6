"""Random changes to training documents that keep their labels right."""

from __future__ import annotations

import random
from collections.abc import Mapping
from dataclasses import replace

import regex

from ..modeling.document import Document, Mention, Turn, Zero, is_zero, zero_mention
from .recipe import Augmentation

_PUNCTUATION = regex.compile(r"(?:[，。；！？、]|(?<!\d)[,;!?])+(?<ends_line>(?=\n|$))?")
_CLAUSE_START = regex.compile(r"(?<=^|[\n，。；！？ ])")
# Shares of the eligible marks and subjects that go, once a document is chosen.
_MARK_SHARE, _SUBJECT_SHARE = 0.85, 0.6


def augment(
    document: Document, settings: Augmentation, persons: Mapping[str, str], rng: random.Random
) -> Document:
    if rng.random() < settings.drop_speakers:
        document = replace(document, turns=[])
    if rng.random() < settings.drop_genre:
        document = replace(document, genre=None)
    if rng.random() < settings.drop_pronouns:
        document = drop_subjects(document, persons, settings.subject_context, rng)
    if rng.random() < settings.drop_punctuation:
        document = drop_punctuation(document, rng)
    return document


def drop_punctuation(document: Document, rng: random.Random) -> Document:
    """Write the text as people chat: a blank or nothing in place of most marks."""
    labelled = {i for m in document.cluster_numbers() for i in range(m[0], m[1])}
    zeros = {zero.offset for zero in document.zeros}
    stand_in = rng.choice(["", " "])
    edits = {}
    for match in _PUNCTUATION.finditer(document.text):
        start, end = match.span()
        new = stand_in if match["ends_line"] is None else ""
        merges_zeros = not new and len(zeros.intersection(range(start, end + 1))) > 1
        is_free = not merges_zeros and labelled.isdisjoint(range(start, end))
        if is_free and rng.random() < _MARK_SHARE:
            edits[start, end] = new
    return rewrite(document, edits)


def drop_subjects(
    document: Document, persons: Mapping[str, str], context: str, rng: random.Random
) -> Document:
    """Make pseudo zeros of pronouns that open a clause and are followed by `context`."""
    text, mentions = document.text, document.cluster_numbers()
    dropped: dict[Mention, Zero] = {}
    for cluster in document.clusters:
        for mention in cluster:
            start, end = mention[:2]
            person = persons.get(text[start:end])
            if not person or not _CLAUSE_START.match(text, start):
                continue
            is_recoverable = person[0] != "3" or not all(
                map(is_zero, cluster[: cluster.index(mention)])
            )
            touches = any(m != mention and m[0] <= end and start <= m[1] for m in mentions)
            is_subject = regex.match(context, text, pos=end) and not touches
            if is_recoverable and is_subject and rng.random() < _SUBJECT_SHARE:
                dropped[mention] = Zero(start, "subject", text[start:end], person)
    with_zeros = replace(
        document,
        clusters=[
            [zero_mention(m[0]) if m in dropped else m for m in c] for c in document.clusters
        ],
        zeros=sorted([*document.zeros, *dropped.values()], key=lambda zero: zero.offset),
    )
    return rewrite(with_zeros, {(m[0], m[1]): "" for m in dropped})


def rewrite(document: Document, edits: dict[tuple[int, int], str]) -> Document:
    """Replace disjoint stretches of the text, and move every offset along."""
    pieces = list(document.text)
    for (start, end), new in edits.items():
        pieces[start:end] = [new] + [""] * (end - start - 1)
    moved = [0]
    for piece in pieces:
        moved.append(moved[-1] + len(piece))

    def move(mention: Mention) -> Mention:
        return (moved[mention[0]], moved[mention[1]], *mention[2:])

    scope = document.labelled
    return replace(
        document,
        text="".join(pieces),
        turns=[Turn(moved[t.start], moved[t.end], t.speaker) for t in document.turns],
        clusters=[[move(mention) for mention in cluster] for cluster in document.clusters],
        zeros=[
            replace(z, offset=moved[z.offset], antecedent=z.antecedent and move(z.antecedent))
            for z in document.zeros
        ],
        labelled=replace(scope, start=moved[scope.start], end=scope.end and moved[scope.end]),
    )
