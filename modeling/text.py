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
_ORNAMENT = r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Cf}\ufe0f]"
_LIST_NUMBER = r"\d{1,3}[.)]\s"
_DATE = r"(?<!\d)\d{2,4}\. ?\d\d?\.(?: ?\d\d?\.)?"
_SENTENCE_END = regex.compile(
    # The dots of a date, and of a number in a list, end nothing.
    rf"(?:{_DATE}|(?<=^|[\n\r.。！？!?:：])[ \t]*\d{{1,3}}\.)(?= )(*SKIP)(*FAIL)"
    rf"|(?:[。！？!?]+|(?<![.\[(])\.++(?=\s|{_ORNAMENT}))[”’」』）)》】]*{_ORNAMENT}*\s*"
    rf"|{LINE_BREAK.pattern}\s*"
    # Without a capital, the sentence may go on: "…." 라고
    r"|(?<!\.)\.++[\"”’»)]+\s+(?=[\p{Lu}¿¡])"
)
# What may stand before a sentence and is no part of it: a dash, a bullet, a list's number.
LEAD = regex.compile(rf"(?:[ \t\u3000]*(?:[-–—－>•♪♫]+(?!\d)|[*·] |{_LIST_NUMBER}))+\s*")
_LINE = regex.compile(r"([^\r\n]*)(\r\n|\r|\n|\Z)")
# Subtitles and chat keep their question marks, so only a full stop shows that a text is prose.
_FULL_STOP = regex.compile(r"。|(?<!\.)\.(?![\d.])")
_NARROWEST_WRAP, _PAGE_WIDTH = 12, 40  # in columns
_QUOTATION = regex.compile(r'“[^“”\n]*”|「[^「」\n]*」|『[^『』\n]*』|"[^"\n]*"')


def unbreakable_offsets(text: str) -> set[int]:
    """Offsets inside a grapheme, a word in a European alphabet or a number."""
    return {
        offset
        for match in _UNBREAKABLE.finditer(text)
        for offset in range(match.start() + 1, match.end())
    }


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Spans that tile the text. A line break ends a sentence, unless the line was only wrapped."""
    wraps = set(wrapped_breaks(text))
    ends = (match.end() for match in _SENTENCE_END.finditer(text) if match.span() not in wraps)
    return list(pairwise(sorted({0, len(text), *ends})))


def wrapped_breaks(text: str) -> list[tuple[int, int]]:
    """Line breaks inside a clause: after a full line without a mark, before the sentence's end."""
    from .languages import in_any_language  # their files import this one

    found, is_open, closing = [], False, in_any_language("closing", "$")
    for line, below in reversed(list(pairwise(_LINE.finditer(text)))):
        words, more = line[1], below[1]
        width = _columns(words)
        is_open = (
            words[-1:].isalnum()
            and (more[:1].isalnum() and not LEAD.match(more))
            and width >= max(0.85 * _columns(more), _NARROWEST_WRAP)
            and ((is_open and width <= 1.15 * _columns(more)) or bool(_FULL_STOP.search(more)))
            and (width >= _PAGE_WIDTH or not closing.search(words[-4:]))
        )
        found += [line.span(2)] * is_open
    return found[::-1]


def closed_gaps(text: str) -> list[tuple[int, int]]:
    """Where no zero stands, both ends included: at a wrap, and before or in a line's lead."""
    leads = (LEAD.match(text, line.start(), line.end(1)) for line in _LINE.finditer(text))
    return sorted([*wrapped_breaks(text), *((m.start(), m.end() - 1) for m in leads if m)])


def _columns(line: str) -> int:
    return 2 * len(line) - len(line.encode("ascii", "ignore"))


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
