"""Decides which predicted mention stands for which gold one, as the CorefUD scorer does."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass

from ..modeling.document import Document, Head, Mention, is_zero
from .assignment import best_assignment
from .counts import Counts
from .settings import Settings


@dataclass(frozen=True, eq=False)
class Phrase:
    """A mention as a set of words, which need not be adjacent."""

    mention: Mention
    words: frozenset[Mention]
    head: Mention
    deps: frozenset[tuple[Mention, str]]

    @property
    def is_zero(self) -> bool:
        return is_zero(self.head)


Entities = list[list[Phrase]]


def phrases(document: Document, clusters: list[list[Mention]], tokens: list[Mention]) -> Entities:
    zeros = document.zeros_by_mention()

    def phrase(mention: Mention) -> Phrase:
        known = document.heads.get(mention, Head())
        words = known.words or _words(mention, tokens)
        head = known.head or words[0]
        zero = zeros.get(mention) or zeros.get(head)
        return Phrase(mention, frozenset(words), head, frozenset(zero.deps if zero else ()))

    return [sorted(map(phrase, cluster), key=_text_order) for cluster in clusters]


def _text_order(phrase: Phrase) -> tuple[Mention, Mention, int]:
    return min(phrase.words), max(phrase.words), len(phrase.words)


def _words(mention: Mention, tokens: list[Mention]) -> tuple[Mention, ...]:
    """The tokens of a span. One that cuts through a token keeps the cut, and so is not exact."""
    start, end = mention[:2]
    if start == end:
        return (mention,)
    near = tokens[max(bisect_left(tokens, (start,)) - 1, 0) : bisect_left(tokens, (end,))]
    words = tuple((max(s, start), min(e, end)) for s, e in near if e > start)
    return words or (mention,)


def align(gold: Entities, predicted: Entities, settings: Settings) -> dict[Phrase, Phrase]:
    """Predicted to gold: zeros by their dependencies, then equal mentions, then the rest."""
    key, response = (
        sorted((p for e in side for p in e), key=_text_order) for side in (gold, predicted)
    )
    aligned: dict[Phrase, Phrase] = {}

    def run(
        marks: Callable[[Phrase], Iterable[Hashable]], weight: Callable[[Phrase, Phrase], float]
    ) -> None:
        taken = set(aligned.values())
        free = [k for k in key if k not in taken], [r for r in response if r not in aligned]
        aligned.update((r, k) for k, r in _assign(*free, marks, weight))

    if settings.zero_match == "dependent":
        run(lambda p: {parent for parent, _ in p.deps} if p.is_zero else (), _dependency_weight)
    by_head = settings.match == "head"
    run(lambda p: [(p.words, p.head if by_head else None)], lambda k, r: 1.0)
    if by_head:
        run(lambda p: [p.head], _share_covered)
    elif settings.match == "partial":
        run(lambda p: p.words, _partial_weight)
    return aligned


def mention_overlap(gold: Entities, predicted: Entities) -> Counts:
    """CorefUD's MOR: the words shared under the best pairing of mentions, whatever their entity."""
    key, response = ([p for entity in side for p in entity] for side in (gold, predicted))
    pairs = _assign(key, response, lambda p: p.words, lambda k, r: len(k.words & r.words))
    sizes = (sum(len(p.words) for p in side) for side in (key, response))
    return Counts.of_hits(sum(len(k.words & r.words) for k, r in pairs), *sizes)


def _assign(
    key: list[Phrase],
    response: list[Phrase],
    marks: Callable[[Phrase], Iterable[Hashable]],
    weight: Callable[[Phrase, Phrase], float],
) -> Iterator[tuple[Phrase, Phrase]]:
    """The best one-to-one pairs. Only phrases that share a mark are weighed."""
    marked = defaultdict(list)
    for column, phrase in enumerate(response):
        for mark in marks(phrase):
            marked[mark].append(column)
    near = Counter(
        (row, c) for row, k in enumerate(key) for m in marks(k) for c in marked.get(m, ())
    )
    weights = {(r, c): w for r, c in near if (w := weight(key[r], response[c])) > 0}
    return ((key[row], response[column]) for row, column in best_assignment(weights))


def _dependency_weight(key: Phrase, response: Phrase) -> float:
    def f1(first: frozenset[Hashable], second: frozenset[Hashable]) -> float:
        return 2 * len(first & second) / (len(first) + len(second))

    parents = (frozenset(parent for parent, _ in phrase.deps) for phrase in (key, response))
    return 10 * f1(key.deps, response.deps) + f1(*parents)


def _share_covered(key: Phrase, response: Phrase) -> float:
    return len(key.words & response.words) / len(key.words)


def _partial_weight(key: Phrase, response: Phrase) -> float:
    is_part = key.head in response.words and response.words <= key.words
    return _share_covered(key, response) if is_part else 0.0


def corefud_zero(gold: Entities, predicted: Entities, aligned: dict[Phrase, Phrase]) -> Counts:
    """CorefUD's zero score: is each anaphoric zero in an entity with some earlier gold mention?"""
    place = {p: (n, rank) for n, entity in enumerate(predicted) for rank, p in enumerate(entity)}
    # Here alone, the official scorer prefers a zero in the same place to one aligned by its parent.
    in_place = {phrase.words: phrase for phrase in place if phrase.is_zero}
    counterpart = {k: r for r, k in aligned.items()}
    counterpart |= {
        k: in_place[k.words] for e in gold for k in e if k.is_zero and k.words in in_place
    }
    hits, n_gold, answers = 0, 0, set()
    for entity in gold:
        earlier: set[int] = set()
        for position, phrase in enumerate(entity):
            number, rank = place[counterpart[phrase]] if phrase in counterpart else (-1, 0)
            if phrase.is_zero and position > 0:
                n_gold += 1
                if rank > 0:
                    answers.add(counterpart[phrase])
                    hits += number in earlier
            earlier.add(number)
    answers.update(phrase for entity in predicted for phrase in entity[1:] if phrase.is_zero)
    return Counts.of_hits(hits, n_gold, len(answers))
