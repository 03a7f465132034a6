"""Cuts a document into the pieces that both views draw."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from ..metrics.pairing import pair_documents
from ..metrics.zeros import judge
from ..modeling.document import Document, Mention, Zero, is_zero


@dataclass(frozen=True)
class Chip:
    zero: Zero
    chain: int | None
    antecedent: str | None
    verdict: str | None  # right, wrong or missed, where there is gold to judge by

    @property
    def label(self) -> str:
        """As in restoring, a speaker or an addressee goes by a pronoun."""
        words = [self.antecedent, self.zero.form, self.zero.person]
        return next(filter(None, words[1:] if self.zero.is_participant else words), "?")


@dataclass
class Piece:
    """Text within which no mention starts or ends, and what stands just before it."""

    text: str
    speaker: str | None = None
    chips: list[Chip] = field(default_factory=list)
    opens: list[int] = field(default_factory=list)  # chains, the outermost mention's first
    chains: list[int] = field(default_factory=list)  # of all that cover it, in that order
    closes: list[int] = field(default_factory=list)  # the innermost first


@dataclass(frozen=True)
class Panel:
    title: str
    pieces: list[Piece]

    @property
    def chips(self) -> list[Chip]:
        return [chip for piece in self.pieces for chip in piece.chips]


def with_gold(
    documents: list[Document], gold: list[Document] | None
) -> list[tuple[Document, Document | None]]:
    """Paired as in scoring, but in the documents' own order."""
    if gold is None:
        return [(document, None) for document in documents]
    order = {document.id: number for number, document in enumerate(documents)}
    pairs = sorted(pair_documents(gold, documents), key=lambda pair: order[pair.predicted.id])
    return [(pair.predicted, pair.gold) for pair in pairs]


def panels(document: Document, gold: Document | None = None) -> list[Panel]:
    if gold is None:
        return [Panel("", _pieces(document, _numbers(document), {}))]
    verdicts = {}  # by the id() of a zero: two in one gap may be equal
    missed = {}
    for verdict in judge(gold, document):
        if verdict.predicted:
            verdicts[id(verdict.predicted.zero)] = "right" if verdict.is_right else "wrong"
        elif verdict.gold:
            missed[id(verdict.gold.zero)] = "missed"
    numbers = _numbers(gold)
    return [
        Panel("Gold", _pieces(gold, numbers, missed)),
        Panel("Prediction", _pieces(document, _numbers(document, numbers), verdicts)),
    ]


def _numbers(document: Document, like: dict[Mention, int] | None = None) -> dict[Mention, int]:
    """Each mention's chain, from 1. A chain takes the number of the first it meets in `like`."""
    like = like or {}
    numbers: dict[Mention, int] = {}
    taken, last = set(), max(like.values(), default=0)
    for cluster in sorted(document.clusters):
        number = next((like[m] for m in cluster if m in like and like[m] not in taken), None)
        if number is None:
            number = last = last + 1
        taken.add(number)
        numbers |= dict.fromkeys(cluster, number)
    return numbers


def _pieces(
    document: Document, numbers: dict[Mention, int], verdicts: dict[int, str]
) -> list[Piece]:
    text, antecedents = document.text, document.antecedents()
    chips, opening = defaultdict(list), defaultdict(list)
    for mention, zero in document.zeros_by_mention().items():
        span = antecedents.get(mention)
        chain = numbers.get(mention) or numbers.get(span or ())
        words = text[span[0] : span[1]] if span else None
        chips[zero.offset].append(Chip(zero, chain, words, verdicts.get(id(zero))))
    spans = sorted((m for m in numbers if not is_zero(m)), key=lambda m: (m[0], -m[1]))
    for span in spans:
        opening[span[0]].append(span)
    speakers = {turn.start: turn.speaker for turn in document.turns}

    cuts = sorted({0, len(text), *chips, *speakers, *(edge for span in spans for edge in span)})
    pieces: list[Piece] = []
    covering: list[Mention] = []
    for start, end in pairwise([*cuts, len(text)]):
        covering = [span for span in covering if span[1] > start] + opening[start]
        piece = Piece(text[start:end], speakers.get(start), chips[start])
        piece.opens = [numbers[span] for span in opening[start]]
        piece.chains = [numbers[span] for span in covering]
        piece.closes = [numbers[span] for span in reversed(covering) if span[1] == end]
        pieces.append(piece)
    return pieces
