"""SubRip and WebVTT."""

from __future__ import annotations

import html
from itertools import pairwise

import regex

from ..modeling.document import InputError
from .cues import TAGS, Cue, escape_html, prose_of, read_tag, seconds
from .prose import LINE, Prose, letters

_TIME = r"(\d{1,4}(?::\d{1,3}){1,3}(?:[,.]\d{1,6})?)"
_TIMING = regex.compile(rf"[\s\ufeff]*{_TIME}\s*-+>\s*{_TIME}")
OPENING = regex.compile(rf"\W*+(?:WEBVTT|(?:\d+\s+)?{_TIME}\s*-+>)")
_OTHER_BLOCK = regex.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = regex.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")


def read(source: str) -> Prose:
    if source.strip() and not OPENING.match(source):
        raise InputError(
            "This is not SRT or WebVTT: it opens with no cue. Resolve it as plain text."
        )
    is_vtt = bool(regex.match(r"\W*+WEBVTT", source))
    lines = list(LINE.finditer(source))
    timings = {n: found for n, line in enumerate(lines) if (found := _TIMING.match(line[1]))}
    firsts = [
        n - (n > 0 and n - 1 not in timings and _is_number(lines, n - 1, is_vtt)) for n in timings
    ]
    cues = []
    for (n, timing), (first, limit) in zip(
        timings.items(), pairwise([*firsts, len(lines)]), strict=True
    ):
        body = range(n + 1, limit)
        notes = (
            k for k in body if is_vtt and not lines[k - 1][1] and _OTHER_BLOCK.match(lines[k][1])
        )
        start, end = lines[n].end(), lines[next(notes, limit) - 1].end()
        voices = list(_VOICE.finditer(source, start, end))
        edges = pairwise([start, *(voice.start() for voice in voices), end])
        names = ["", *(html.unescape(voice[1]).strip() for voice in voices)]
        said = [list(letters(source, *edge, TAGS, read_tag)) for edge in edges]
        times = map(seconds, timing.groups())
        cues.append(
            Cue(lines[first].start(), next(times), next(times), list(zip(names, said, strict=True)))
        )
    # SubRip has no escapes of its own, but some files use HTML's.
    uses_entities = is_vtt or regex.search("&(?:amp|lt|gt);", source)
    return prose_of(source, cues, escape_html if uses_entities else _defuse)


def _is_number(lines: list[regex.Match[str]], n: int, is_vtt: bool) -> bool:
    """Whether the line above a timing is the cue's number or, in WebVTT, its name."""
    return lines[n][1].strip("\ufeff \t").isdecimal() or (
        is_vtt and n > 0 and not lines[n - 1][1].strip()
    )


def _defuse(text: str) -> str:
    return text.translate(str.maketrans("<>{}", "＜＞｛｝"))
