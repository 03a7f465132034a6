"""SubRip and WebVTT files: the model reads what is said, and not the numbers, times and tags."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from .modeling.document import InputError
from .modeling.edits import Edit, Restored
from .modeling.resolved import ResolvedDocument

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_TIMING = re.compile(r"\s*(?:\d+:)?\d\d:\d\d[,.]\d+\s*-->\s*\d")
_TAG = r"(?:</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\})"
_TAGS = re.compile(rf"^(?:{_TAG}|[-\s])+|{_TAG}")  # a dash at the start marks a speaker


def is_subtitles(text: str) -> bool:
    """Whether it opens as such a file does: with a header, or with a cue."""
    opening = re.match(r"\W*(?:WEBVTT|(?:\d+\s+)?[\d:,.]+\s*-->)", text)
    return bool(opening) and any(_TIMING.match(line[1]) for line in _LINE.finditer(text))


def restore_subtitles(
    resolve: Callable[[str], ResolvedDocument], text: str, **options: Any
) -> Restored:
    """Edits over the whole file. All cues are read as one text, a line to a line."""
    if text.strip() and not is_subtitles(text):
        raise InputError(
            "This is not SRT or WebVTT: it opens with no cue. Resolve it as plain text."
        )
    pieces = _spoken(text)
    starts = list(accumulate((len(words) for _, words in pieces), initial=0))
    edits = []
    for edit in resolve("".join(words for _, words in pieces)).restore(**options).edits:
        number = min(bisect_right(starts, edit.start), len(pieces)) - 1
        if edit.end <= starts[number + 1]:  # else it would replace a tag as well
            shift = pieces[number][0] - starts[number]
            edits.append(Edit(edit.start + shift, edit.end + shift, edit.text))
    return Restored(text, edits)


def _spoken(text: str) -> list[tuple[int, str]]:
    """Each stretch of speech with its offset. A line's last stretch ends in a line feed."""
    pieces, in_cue = [], False
    for line in _LINE.finditer(text):
        if _TIMING.match(line[1]) or not line[1].strip():
            in_cue = bool(line[1].strip())
        elif in_cue:
            cuts = [0, *(edge for tag in _TAGS.finditer(line[1]) for edge in tag.span()), None]
            found = [
                (line.start() + (start or 0), line[1][start:end])
                for start, end in zip(cuts[::2], cuts[1::2], strict=True)
                if line[1][start:end]
            ]
            if found:
                pieces += [*found[:-1], (found[-1][0], found[-1][1] + "\n")]
    if pieces:
        pieces[-1] = (pieces[-1][0], pieces[-1][1][:-1])
    return pieces
