"""From the cues of any subtitle format to speech: who says what, in which scene and language."""

from __future__ import annotations

import html
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import regex

from ..modeling.languages import find_language, in_any_language
from ..modeling.text import LEAD
from .prose import (
    Line,
    Passage,
    Piece,
    Prose,
    is_unfinished,
    literal,
    run_on,
    split_lines,
    standing_for,
)

# Silences in seconds: one that starts a new scene, and one that no sentence runs across.
SCENE_GAP, SENTENCE_GAP = 15.0, 2.0
_TRACK_SHARE = 0.2  # of the lines, for a language to be a track of its own

TAGS = regex.compile(
    r"<ruby\b[^<>]*>(?<base>(?:[^<]|<(?!/?ruby)){0,200}?)</ruby>|(?<line><br\s*/?>|\\N)"
    r"|</?[a-z\d][^<>\r\n]*>|\{\\[^{}\r\n]*\}|(?<entity>&#?\w{1,30};|&nbsp)",
    regex.IGNORECASE,
)
_IN_RUBY = regex.compile(r"(?is)<r[tp]\b.*?(?:</r[tp]>|$)|<[^<>]*>|(?<base>[^<]+)")
_BRACKETED = r"[(\[（【]\s*+(?<name>[^()\[\]（）【】]*+)[)\]）】]"
_NAME = r"(?<name>\p{Han}{1,5}|[^\W\d\p{Han}][\w .·]{0,11}?)"
_LABEL = regex.compile(rf"(?:{_BRACKETED}\s*[:：]?|{_NAME} ?[:：](?![/\d]))\s*")
_ASIDE = regex.compile(rf"{_BRACKETED}|[♪♫]")
_DASH = regex.compile(r"[-–—－]|>>")
_NEXT_SPEAKER = regex.compile(r"(?<=[\s。！？])(?:[-–－](?![-\d])|>>)")
_MUSIC = regex.compile("[♪♫]")
_LONGEST_LABEL = 12


@dataclass
class Cue:
    offset: int  # where it starts in the source
    start: float  # in seconds
    end: float
    voices: list[tuple[str, list[Piece]]]  # a speaker or "", and their characters
    is_song: bool = False


class _Said(NamedTuple):
    line: Line
    cue: Cue
    is_song: bool


def read_tag(match: regex.Match[str]) -> list[Piece]:
    """What a match of `TAGS` stands for."""
    if match["base"] is None:
        return standing_for(match, "\n" if match["line"] else html.unescape(match["entity"] or ""))
    parts = _IN_RUBY.finditer(match.string, *match.span("base"))
    base = [
        piece for part in parts if part["base"] for piece in literal(match.string, *part.span())
    ]
    if base:  # so that nothing is written under the reading
        base[0] = base[0]._replace(start=match.start())
        base[-1] = base[-1]._replace(end=match.end())
    return base


def escape_html(text: str) -> str:
    return html.escape(text, quote=False)


def seconds(time: str) -> float:
    """From such as 1:02:03,450 or 02:03.45."""
    whole, _, fraction = time.replace(",", ".").partition(".")
    parts = reversed(whole.split(":")[:3])
    return sum(int(part) * 60**power for power, part in enumerate(parts)) + float(f"0.{fraction}")


def prose_of(source: str, cues: list[Cue], escape: Callable[[str], str]) -> Prose:
    speech = [said for cue in cues for said in _speech(cue)]
    codes = [find_language(None, said.line.text).code for said in speech]
    main = find_language(None, "".join(said.line.text for said in speech)).code
    counts, tracks = Counter(codes), defaultdict(list)
    # Few lines of a Japanese file lack kana, and few of any file are all Latin.
    own = {code for code in counts if counts[code] >= _TRACK_SHARE * len(speech)}
    for said, code in zip(speech, codes, strict=True):
        tracks[code if code in own else main, said.is_song].append(said)
    return Prose(
        [[Passage.of_lines(source, s, escape) for s in _scenes(t)] for t in tracks.values()],
        is_bilingual=len({code for code, _ in tracks}) > 1,
        blocks=[(cue.offset, ()) for cue in cues],
        times=[(cue.offset, cue.start) for cue in cues],
    )


def _speech(cue: Cue) -> Iterator[_Said]:
    for voice, pieces in cue.voices:
        speaker, is_song = voice, cue.is_song
        for part in (part for line in split_lines(pieces) for part in _by_dash(line)):
            text = Line(part).text
            is_song = is_song or bool(_MUSIC.search(text))
            done = lead.end() if (lead := LEAD.match(text)) else 0
            if _DASH.search(text, 0, done):  # somebody else, of whom no more is known
                speaker = f"-{part[0].start}"
            while label := _LABEL.match(text, done):
                name = label["name"].strip()
                is_name = 0 < len(name) <= _LONGEST_LABEL and not in_any_language(
                    "no_speaker"
                ).search(name)
                if is_name:
                    speaker = name
                elif label.start("name") == done:  # "he said:" is speech
                    break
                done = label.end()
            aside = {n for match in _ASIDE.finditer(text, done) for n in range(*match.span())}
            for words in split_lines(p for n, p in enumerate(part) if n >= done and n not in aside):
                yield _Said(Line(words, speaker), cue, is_song)


def _by_dash(line: list[Piece]) -> list[list[Piece]]:
    """A line that opens with a dash may hold the answer too."""
    text = Line(line).text
    found = _NEXT_SPEAKER.finditer(text, 2) if _DASH.match(text) else ()
    cuts = [0, *(match.start() for match in found), len(line)]
    return [line[start:end] for start, end in pairwise(cuts)]


def _scenes(track: Iterable[_Said]) -> list[list[Line]]:
    speech = list(track)
    scenes = [[speech[0].line]]
    is_punctuated = sum(not said.line.text[-1].isalnum() for said in speech) >= 0.7 * len(speech)
    for before, said in pairwise(speech):
        last, silence = scenes[-1][-1], said.cue.start - before.cue.end
        runs_on = (
            is_unfinished(last) and said.line.speaker in ("", last.speaker) and not said.is_song
        )
        if runs_on and said.cue is not before.cue:
            is_plain = in_any_language("running_on", "$").search(Line(last.pieces[-4:]).text)
            runs_on = silence <= SENTENCE_GAP and (is_punctuated or bool(is_plain))
        if runs_on:
            run_on(last, said.line.pieces)
        elif said.cue is not before.cue and silence >= SCENE_GAP:
            scenes.append([said.line])
        else:
            scenes[-1].append(said.line)
    return scenes
