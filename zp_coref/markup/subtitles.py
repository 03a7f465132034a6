"""SubRip and WebVTT files: the model reads what is said, and not the numbers, times and tags."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from ..modeling.document import InputError
from ..modeling.edits import Edit, Restored
from ..modeling.resolved import ResolvedDocument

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
    speech, edits = _speech(text), []
    for edit in resolve(speech.text.removesuffix("\n")).restore(**options).edits:
        start, end = speech.to_source(edit.start, edit.end)
        if end - start == edit.end - edit.start:  # else it would replace a tag as well
            edits.append(Edit(start, end, edit.text))
    return Restored(text, edits)


def _speech(text: str) -> Restored:
    """The file with everything else taken out, and a line feed after each line of speech."""
    cuts, done, joint, in_cue = [], 0, "", False
    for line in _LINE.finditer(text):
        if _TIMING.match(line[1]) or not line[1].strip():
            in_cue = bool(line[1].strip())
        elif in_cue:
            edges = [0, *(edge for tag in _TAGS.finditer(line[1]) for edge in tag.span())]
            for start, end in zip(edges[::2], [*edges[1::2], len(line[1])], strict=True):
                if start < end:
                    cuts.append(Edit(done, line.start() + start, joint))
                    done, joint = line.start() + end, ""
            joint = "\n" if cuts else ""
    return Restored(text, [*cuts, Edit(done, len(text), joint)])
