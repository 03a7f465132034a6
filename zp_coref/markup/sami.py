"""SAMI, the .smi files that Korean subtitles often come in."""

from __future__ import annotations

from itertools import pairwise

import regex

from ..modeling.document import InputError
from .cues import TAGS, Cue, escape_html, prose_of, read_tag
from .prose import Line, Piece, Prose, letters

OPENING = regex.compile(r"(?is)[\s\ufeff]*+(?:<!--.*?-->\s*+)?<(?:sami|sync)\b")
_COMMENT = r"<!--(?s:.*?)(?:-->|\Z)"
_SYNC = regex.compile(
    rf"(?i){_COMMENT}(*SKIP)(*FAIL)|<sync\b[^<>]{{0,99}}?start\s*=\W*(\d{{1,10}})[^<>]*+>?|</body|</sami"
)
_PARAGRAPH = regex.compile(r"(?i)<p\b[^<>]*>")
_MARKUP = regex.compile(f"{_COMMENT}|{TAGS.pattern}", regex.IGNORECASE)
_LONGEST_CUE = 10.0  # seconds. A cue has no end, and many files never clear the screen


def read(source: str) -> Prose:
    if source.strip() and not OPENING.match(source):
        raise InputError("This is not SAMI: it does not open with <SAMI>. Name its real format.")
    cues, speaker = [], ""
    for sync, following in pairwise([*_SYNC.finditer(source), None]):
        if sync is None or sync[1] is None:
            continue
        limit = following.start() if following else len(source)
        starts = [found.start() for found in _PARAGRAPH.finditer(source, sync.end(), limit)]
        voices: list[tuple[str, list[Piece]]] = []
        for start, end in pairwise([sync.end(), *starts, limit]):
            pieces = list(letters(source, start, end, _MARKUP, read_tag))
            if regex.match(r"(?i)<p\b[^<>]*\bid\s*=\W*source", source[start:end]):
                speaker = Line(pieces).text.strip().rstrip(":：")
            else:
                voices.append((speaker, pieces))
        begins = int(sync[1]) / 1000
        ends = int(following[1]) / 1000 if following and following[1] else begins
        cues.append(Cue(sync.start(), begins, min(ends, begins + _LONGEST_CUE), voices))
    return prose_of(source, cues, escape_html)
