"""CoNLL-U sentences: their rows, and the text that the rows spell."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..modeling.document import Mention
from .assembly import Assembly
from .source import Line, Source

_ID = re.compile(r"[0-9]{1,6}(?:[-.][0-9]{1,6})?")
_ESCAPES = {"s": " ", "t": "\t", "r": "\r", "n": "\n", "p": "|", "\\": "\\"}


@dataclass
class Row:
    line: int
    id: str
    form: str
    upos: str
    deps: str
    misc: dict[str, str]
    span: Mention = ()  # set once the text is laid out

    @property
    def is_empty(self) -> bool:
        return "." in self.id


@dataclass
class Sentence:
    comments: dict[str, str] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)


def escape(text: str) -> str:
    """White space and bars as MISC values write them."""
    codes = {character: "\\" + code for code, character in _ESCAPES.items()}
    return re.sub(r"[\s|\\]", lambda m: codes.get(m[0], f"\\u{ord(m[0]):04X}"), text)


def unescape(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        return chr(int(match[2], 16)) if match[2] else _ESCAPES.get(match[1], match[0])

    return re.sub(r"\\(u([0-9A-F]{4})|.)", character, text)


def parse_sentences(block: list[Line], source: Source) -> Iterator[Sentence]:
    sentence = Sentence()
    for number, line in block:
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            sentence.comments[key.strip()] = value.strip()
        elif line.strip():
            columns = line.rstrip().split("\t")
            if len(columns) != 10 or not _ID.fullmatch(columns[0]) or not columns[1]:
                raise source.error(
                    number, "expected a word number, a form and 8 more columns, between tabs."
                )
            misc = dict(item.partition("=")[::2] for item in columns[9].split("|"))
            sentence.rows.append(Row(number, columns[0], columns[1], columns[3], columns[8], misc))
        elif sentence.rows:
            yield sentence
            sentence = Sentence()
    if sentence.rows or sentence.comments:
        yield sentence


class TextLayout:
    """Writes sentences into an assembly, and gives every word and empty node its span."""

    def __init__(self, assembly: Assembly, source: Source) -> None:
        self.assembly, self.source = assembly, source
        self._blank = ""  # what goes before the next token
        self._is_explicit = False

    def add(self, sentence: Sentence) -> None:
        assembly = self.assembly
        opens_paragraph = any(key.startswith("newpar") for key in sentence.comments)
        if opens_paragraph and assembly.length and not self._is_explicit:
            self._blank = "\n"
        words = [row for row in sentence.rows if row.id.isdecimal()]
        for count, row in enumerate(words, 1):
            if int(row.id) != count:
                raise self.source.error(
                    row.line, f"expected word {count}. A blank line ends a sentence."
                )
        ranges = {int(r.id.split("-")[0]): r for r in sentence.rows if "-" in r.id}
        done = 0
        while done < len(words):
            token = ranges.get(done + 1, words[done])
            last = int(token.id.split("-")[-1])
            if not done < last <= len(words):
                raise self.source.error(
                    token.line, f"the words {token.id} are not in the sentence."
                )
            self._add_token(token, words[done:last])
            done = last
        if words:
            speaker = sentence.comments.get("speaker")
            assembly.close_sentence(words[0].span[0], speaker and unescape(speaker))
        self._place_empty_nodes(sentence.rows, words)

    def finish(self) -> None:
        self.assembly.write(self._blank if self._is_explicit else "")

    def _add_token(self, token: Row, words: list[Row]) -> None:
        self.assembly.write(self._blank + unescape(token.misc.get("SpacesBefore", "")))
        surface = token.form
        if len(surface) < len(words):
            self.source.losses["multi-word tokens spelled out, being too short to share"] += 1
            surface = "".join(word.form for word in words)
        # Each word takes its own length of the surface form, as far as there is room.
        for count, word in enumerate(words, 1):
            size = min(len(word.form), len(surface) - (len(words) - count))
            word.span = self.assembly.write(surface if count == len(words) else surface[:size])
            self.assembly.tokens.append(word.span)
            surface = surface[size:]
        self._is_explicit = "SpacesAfter" in token.misc
        default = "" if token.misc.get("SpaceAfter") == "No" else " "
        self._blank = unescape(token.misc.get("SpacesAfter", default))

    def _place_empty_nodes(self, rows: list[Row], words: list[Row]) -> None:
        """An empty node stands before the next word, or else at the sentence's end."""
        for row in (row for row in rows if row.is_empty):
            after = int(row.id.split(".")[0])
            if after > len(words) or not words:
                raise self.source.error(row.line, f"the empty node {row.id} follows no word.")
            follows = after == len(words) or (after > 0 and row.misc.get("Attach") == "Left")
            offset = words[after - 1].span[1] if follows else words[after].span[0]
            row.span = (offset, offset)
