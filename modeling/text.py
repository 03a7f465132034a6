"""Where a text may be cut: graphemes, words, sentences and quotations."""

from __future__ import annotations

from bisect import bisect_right
from itertools import pairwise

import regex

LINE_BREAK = regex.compile(r"[\n\r\v\f\x85\u2028\u2029]")

_LETTER = r"[\p{Latin}\p{Greek}\p{Cyrillic}\p{Nd}]"
# A word in a European alphabet or a number, else a grapheme of several code points.
_UNBREAKABLE = regex.compile(
    r"[\u4e00-\u9fff]+(?=[\u4e00-\u9fff])(*SKIP)(*FAIL)|"  # only for speed
    rf"(?:{_LETTER}\p{{M}}*|"
    r"(?<=\p{Nd})[.,:．](?=\p{Nd})|(?<=\p{Latin})['’](?=\p{Latin}))+|\X"
)
_SENTENCE_END = regex.compile(
    rf"(?:[。！？!?]+|\.+(?=\s))[”’」』）)》】]*\s*|{LINE_BREAK.pattern}\s*"
    r"|\.+[\"”’»)]+\s+(?=[\p{Lu}¿¡])"  # without a capital, the sentence may go on: "…." 라고
)
_QUOTATION = regex.compile(r'“[^“”\n]*”|「[^「」\n]*」|『[^『』\n]*』|"[^"\n]*"')


def unbreakable_offsets(text: str) -> set[int]:
    """Offsets inside a grapheme, a word in a European alphabet or a number."""
    return {
        offset
        for match in _UNBREAKABLE.finditer(text)
        for offset in range(match.start() + 1, match.end())
    }


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Spans that tile the text. A line break always ends a sentence."""
    cuts = sorted({0, len(text), *(match.end() for match in _SENTENCE_END.finditer(text))})
    return list(pairwise(cuts))


def quotation_spans(text: str) -> list[tuple[int, int]]:
    """The insides of quotation marks."""
    return [(match.start() + 1, match.end() - 1) for match in _QUOTATION.finditer(text)]


class SpanIndex:
    """Finds which of some sorted, disjoint spans holds an offset."""

    def __init__(self, spans: list[tuple[int, int]]) -> None:
        self.spans = spans
        self._starts = [start for start, _ in spans]

    def find(self, offset: int) -> int | None:
        """A span's end counts as inside it, unless the next span starts there."""
        number = bisect_right(self._starts, offset) - 1
        return number if number >= 0 and offset <= self.spans[number][1] else None
