"""Random changes to training documents that keep their labels right."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import regex

from ..modeling.document import Document, Labelled, Mention, Zero, is_zero, zero_mention
from ..modeling.languages import known_languages
from ..modeling.text import sentence_spans, unbreakable_offsets
from .name_swapping import NameSwapper
from .recipe import Augmentation
from .splicing import excerpt, join, rewrite

_MARKS = "".join(language.clause_marks for language in known_languages().values())
_PUNCTUATION = regex.compile(rf"(?:[{_MARKS}]|(?<!\d)[,;!?])+(?<ends_line>(?=\n|$))?")
_CLAUSE_START = regex.compile(rf"(?<=^|[\n {_MARKS}])(?<!、)")  # that mark only parts a list
# Shares of the eligible marks and subjects that go, once a document is chosen.
_MARK_SHARE, _SUBJECT_SHARE = 0.85, 0.6
_MOST_PARTS, _SHORTEST_PART = 6, 45  # the second in characters
_LINE_WIDTHS = (8, 40)


class Augmenter:
    """`documents` are the training set, which lends other stories and other names."""

    def __init__(
        self, settings: Augmentation, persons: Mapping[str, str], documents: Sequence[Document]
    ) -> None:
        self.settings, self.persons = settings, persons
        self.by_genre: defaultdict[str | None, list[Document]] = defaultdict(list)
        for document in documents:
            if document.labelled == Labelled():
                self.by_genre[document.genre].append(document)
        lenders = documents if settings.swap_names else ()
        self.names = NameSwapper(settings.name_pattern, persons, lenders)

    def __call__(self, document: Document, rng: random.Random) -> Document:
        settings = self.settings

        def happens(chance: float) -> bool:
            return chance > 0 and rng.random() < chance

        if happens(settings.join_documents) and document.labelled == Labelled():
            document = join_openings(document, self.by_genre[document.genre], rng)
        if happens(settings.swap_names):
            document = self.names.swap(document, rng)
        if rng.random() < settings.drop_speakers:
            document = replace(document, turns=[])
        if rng.random() < settings.drop_genre:
            document = replace(document, genre=None)
        if rng.random() < settings.drop_pronouns:
            document = drop_subjects(document, self.persons, settings.subject_context, rng)
        if rng.random() < settings.drop_punctuation:
            document = drop_punctuation(document, rng)
        if happens(settings.wrap_lines):
            document = wrap_lines(document, rng)
        return document


def join_openings(document: Document, others: Sequence[Document], rng: random.Random) -> Document:
    """Several unrelated stories in about the document's length, so that a run costs no more."""
    n_parts = min(rng.randint(2, _MOST_PARTS), len(document.text) // _SHORTEST_PART)
    if n_parts < 2:
        return document
    parts, taken = [], set[str]()
    for source in [document, *rng.sample(others, min(n_parts - 1, len(others)))]:
        ends = [end for _, end in sentence_spans(source.text)]
        end = min(ends, key=lambda end: abs(end - len(document.text) / n_parts), default=0)
        part = excerpt(source, 0, len(source.text[:end].rstrip()))
        # One name in two parts may well be one entity, which the labels would deny.
        names = {part.text[c[0][0] : c[0][1]] for c in part.clusters if c[0][1] - c[0][0] > 1}
        if taken.isdisjoint(names) and (source is document or source.text != document.text):
            parts.append(part)
            taken |= names
    return join(parts) if len(parts) > 1 else document


def wrap_lines(document: Document, rng: random.Random) -> Document:
    """Break lines inside clauses, as subtitles and PDFs do. Such a line opens with no zero."""
    text, width = document.text, rng.randint(*_LINE_WIDTHS)
    mentions = {*document.cluster_numbers(), *document.zeros_by_mention()}
    mentions |= {zero.antecedent for zero in document.zeros if zero.antecedent}
    kept = unbreakable_offsets(text) | {i for m in mentions for i in (m[0], *range(m[0], m[1]))}
    edits, column = {}, 0
    for offset, character in enumerate(text):
        if column >= width and offset not in kept and text[offset - 1 : offset + 1].isalpha():
            edits[offset, offset + 1], column = "\n" + character, 0
        column = 0 if character == "\n" else column + 1
    return rewrite(document, edits)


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
