"""Cuts a document into the sentences and tokens that a column format needs."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

import regex

from ..modeling.document import Document, InputError, Labelled, Mention, is_zero
from ..modeling.text import SpanIndex, sentence_spans
from .source import Losses

_TOKEN = regex.compile(r"(?:(?![\p{Han}\p{Hiragana}\p{Katakana}])\w)+|(?!\s)\X")
_SOLID = regex.compile(r"[^\s\x1c-\x1f]+")


class Layout:
    """No token crosses the edge of a mention, a zero or a turn, and no mention a sentence."""

    def __init__(self, document: Document, losses: Losses, *, split_at_zeros: bool) -> None:
        self.document = document
        self.tokens = list(self._tokenize(split_at_zeros))
        self._starts = [start for start, _ in self.tokens]
        self._ends = [end for _, end in self.tokens]
        self._turns = SpanIndex([(turn.start, turn.end) for turn in document.turns])
        # Each overt mention's first and last token.
        self.spans: dict[Mention, tuple[int, int]] = {}
        for mention in document.cluster_numbers():
            first, last = (
                bisect_left(self._starts, mention[0]),
                bisect_right(self._ends, mention[1]) - 1,
            )
            if is_zero(mention):
                continue
            if first > last:
                losses["mentions of white space alone left out"] += 1
                continue
            losses["mentions trimmed of white space"] += mention != (
                self._starts[first],
                self._ends[last],
            )
            self.spans[mention] = (first, last)
        self.sentences = self._find_sentences()

    def word(self, token: int) -> str:
        return self.document.text[self._starts[token] : self._ends[token]]

    def speaker(self, token: int) -> str | None:
        turn = self._turns.find(self._starts[token])
        if turn is None or self._starts[token] == self.document.turns[turn].end:
            return None
        return self.document.turns[turn].speaker

    def token_at(self, offset: int) -> int:
        """The first token that starts at or after an offset."""
        return bisect_left(self._starts, offset)

    def overt_chains(self) -> list[list[tuple[int, int]]]:
        chains = ([self.spans[m] for m in c if m in self.spans] for c in self.document.clusters)
        return [chain for chain in chains if chain]

    def count_crossings(self, losses: Losses) -> None:
        """Brackets cannot tell two crossing mentions of one chain from two nested ones."""
        for chain in self.overt_chains():
            unclosed: list[tuple[int, int]] = []
            for first, last in chain:
                unclosed = [(a, b) for a, b in unclosed if b > first]
                crosses = any(a < first and b < last for a, b in unclosed)
                losses["crossing mentions of one chain that will read back nested"] += crosses
                unclosed.append((first, last))

    def _tokenize(self, split_at_zeros: bool) -> Iterator[tuple[int, int]]:
        document = self.document
        cuts = {edge for m in document.cluster_numbers() if not is_zero(m) for edge in m}
        cuts.update(edge for turn in document.turns for edge in (turn.start, turn.end))
        cuts.update(zero.offset for zero in document.zeros if split_at_zeros)
        rough = document.tokens or [match.span() for match in _TOKEN.finditer(document.text)]
        cuts.update(edge for token in rough for edge in token)
        for start, end in pairwise(sorted({0, len(document.text), *cuts})):
            yield from (match.span() for match in _SOLID.finditer(document.text, start, end))

    def _find_sentences(self) -> list[range]:
        document = self.document
        edges = [span[0] for span in document.sentences or sentence_spans(document.text)]
        edges += [edge for turn in document.turns for edge in (turn.start, turn.end)]
        inside = {t for first, last in self.spans.values() for t in range(first + 1, last + 1)}
        cuts = sorted({0, len(self.tokens), *map(self.token_at, edges)} - inside)
        return [range(start, end) for start, end in pairwise(cuts)]


def count_dropped_fields(document: Document, losses: Losses, *held: str) -> None:
    """Count what a writer leaves out. `held` names the optional fields that it keeps."""
    present = {
        "zeros": len(document.zeros),
        "turns": len(document.turns),
        "chains": len(document.clusters),
        "heads": len(document.heads),
        "genres": document.genre is not None,
        "notes of partial labelling": document.labelled != Labelled(),
        "fields of your own": len(document.extra),
    }
    if "zeros" in held:
        present["zero scores"] = sum(zero.score is not None for zero in document.zeros)
        present["chosen antecedents"] = sum(zero.antecedent is not None for zero in document.zeros)
        present["fields of your own"] += sum(len(zero.extra) for zero in document.zeros)
    for name, count in present.items():
        if name not in held:
            losses[f"{name} left out"] += count


def unwritable(document: Document, format: str, fault: str) -> InputError:
    name = repr(document.text[:20]) if document.id is None else document.id
    return InputError(
        f"document {name} has {fault}, so it could not be read back from {format}. Write jsonl."
    )
