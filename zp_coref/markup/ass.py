"""SubStation Alpha: ASS and SSA."""

from __future__ import annotations

import regex

from ..modeling.document import InputError
from .cues import Cue, prose_of, seconds
from .prose import LINE, Piece, Prose, letters, standing_for

OPENING = regex.compile(
    r"(?i)[\s\ufeff]*+(?:;[^\r\n]*+\s++)*+\[(?:Script Info|Events|V4\+? Styles)\]"
)
_FIELDS = "layer start end style name marginl marginr marginv effect text".split()
_EVENT = regex.compile(r"(?i)\s*(format|dialogue)\s*:")
_TIME = regex.compile(r"\s*\d{1,4}(?::\d{1,3}){1,3}(?:\.\d{1,6})?\s*")
# After \p1, what looks like text is a drawing.
_MARKUP = regex.compile(r"\{[^{}]*\\p[1-9][^{}]*\}[^{]*|\{[^{}]*\}|\\(?<code>[Nnh{}])")
_CODES = {"N": "\n", "n": "\n", "h": " ", "{": "{", "}": "}"}
_KARAOKE = regex.compile(r"\\[kK][fo]?\d")


def read(source: str) -> Prose:
    if source.strip() and not OPENING.match(source):
        raise InputError("This is not ASS or SSA: it has no [Script Info]. Name its real format.")
    fields, cues = _FIELDS, []
    for number, line in enumerate(LINE.finditer(source), 1):
        if not (event := _EVENT.match(line[1])):
            continue
        if event[1].lower() == "format":
            names = [name.strip().lower() for name in line[1][event.end() :].split(",")]
            fields = names if names[-1] == "text" else fields  # styles have a format too
            continue
        values = dict(zip(fields, line[1][event.end() :].split(",", len(fields) - 1), strict=False))
        if "text" not in values or not all(
            _TIME.fullmatch(values.get(k, "")) for k in ("start", "end")
        ):
            raise InputError(f"line {number}: this event does not fit {','.join(fields)}. Mend it.")
        said = letters(source, line.end(1) - len(values["text"]), line.end(1), _MARKUP, _read_code)
        voices = [(values.get("name", values.get("actor", "")).strip(), list(said))]
        start, end = (seconds(values[key].strip()) for key in ("start", "end"))
        cues.append(Cue(line.start(), start, end, voices, bool(_KARAOKE.search(values["text"]))))
    if (
        len(cues) > 2 and len({cue.voices[0][0] for cue in cues}) == 1
    ):  # an editor's filler, like NTP
        for cue in cues:
            cue.voices = [("", cue.voices[0][1])]
    return prose_of(source, cues, lambda text: text.translate(str.maketrans("{}\\", "｛｝＼")))


def _read_code(match: regex.Match[str]) -> list[Piece]:
    return standing_for(match, _CODES.get(match["code"], ""))
