"""OntoNotes 5.0 with its zeros: the `.coref` files, and what the `.onf` reader shares."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from ..modeling.document import Document, InputError, Mention
from .assembly import Assembly, unescaped
from .conll2012 import ONTONOTES_GENRES, part_id
from .source import Line, Source

_EMPTY = re.compile(r"\*(?:(?:pro|PRO|T|OP|RNR|\?)\*)?(?:-\d+)?")
_TAG_OR_WORD = re.compile(r"<COREF\b[^<>]*>|</COREF>|(?:(?!</?COREF)\S)+|\S")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')


@dataclass
class TokenMention:
    kind: str  # IDENT or APPOS
    chain: str
    sentence: int
    first: int
    last: int
    line: int
    cut_start: int = 0
    cut_end: int = 0


@dataclass
class Part:
    """Words include the empty categories, and mentions count them."""

    name: str
    number: int
    line: int
    sentences: list[list[str]] = field(default_factory=list)
    speakers: list[str | None] = field(default_factory=list)
    mentions: list[TokenMention] = field(default_factory=list)


def read(source: Source) -> Iterator[Document]:
    name, speakers = source.stem, _speakers(source)
    part: Part | None = None
    block: list[Line] = []
    for number, line in source.unchecked_lines():
        attributes, tag = dict(_ATTRIBUTE.findall(line)), line.lstrip()
        if tag.startswith("<DOC"):
            name = attributes.get("DOCNO", name).partition("@")[0]
        elif tag.startswith(("<TEXT", "</TEXT")):
            voices = [next(speakers, None) for _ in block]
            if part is not None and tag.startswith("</"):
                part.speakers = voices
                yield from source.attempt_lines(block, _parse, part, block, source)
            elif part is not None or block:
                source.reject(_unframed(part, block, source), block)
            digits = re.fullmatch("[0-9]{1,9}", attributes.get("PARTNO", ""))
            part = None if tag[1] == "/" else Part(name, int(digits[0]) if digits else 0, number)
            block = []
        elif line.strip() not in ("", "</DOC>"):
            block.append((number, line))
    if part is not None or block:
        source.reject(_unframed(part, block, source), block)


def _unframed(part: Part | None, block: list[Line], source: Source) -> InputError:
    if part is not None:
        return source.error(part.line, "this <TEXT> never ends. Add </TEXT>.")
    return source.error(block[0][0], "this line is outside <TEXT>. Is it a .coref file?")


def _speakers(source: Source) -> Iterator[str | None]:
    """A line holds the name alone, or start, stop, name, gender and competence."""
    path = source.path and source.path.with_name(f"{source.stem}.speaker")
    if path is None or not path.exists():
        return
    for _, line in Source(path, source.options).lines():
        if columns := line.split():
            yield "_".join(columns[2:-2] if len(columns) >= 5 else columns)
    raise InputError(f"{path} has fewer lines than {source.name} has sentences. Give one for each.")


def _parse(part: Part, block: list[Line], source: Source) -> Document:
    for sentence, (number, line) in enumerate(block):
        words: list[str] = []
        unclosed: list[TokenMention] = []
        for item in _TAG_OR_WORD.findall(line):
            if item.startswith("<COREF"):
                values = dict(_ATTRIBUTE.findall(item))
                cuts = [values.get(name, "0") for name in ("S_OFF", "E_OFF")]
                if "ID" not in values or not all(re.fullmatch("[0-9]{1,4}", cut) for cut in cuts):
                    raise source.error(number, f"{item} needs an ID, and whole numbers as offsets.")
                kind = values.get("TYPE", "IDENT")
                unclosed.append(
                    TokenMention(
                        kind, values["ID"], sentence, len(words), -1, number, *map(int, cuts)
                    )
                )
                part.mentions.append(unclosed[-1])
            elif item == "</COREF>":
                if not unclosed:
                    raise source.error(number, "a </COREF> closes nothing. Remove it.")
                unclosed.pop().last = len(words) - 1
            else:
                words.append(item)
        if unclosed:
            raise source.error(number, "a <COREF> is not closed within its line. Add </COREF>.")
        part.sentences.append(words)
    return build_document(part, source)


def build_document(part: Part, source: Source) -> Document:
    take_all = source.options.all_empty_categories
    mentions = [m for m in part.mentions if take_all or m.kind == "IDENT"]
    source.losses["APPOS mentions left out"] += len(part.mentions) - len(mentions)
    for mention in mentions:
        is_inside = 0 <= mention.sentence < len(part.sentences)
        if not is_inside or not 0 <= mention.first <= mention.last < len(
            part.sentences[mention.sentence]
        ):
            raise source.error(mention.line, "this mention holds no word of its section. Mend it.")
    # Of a mention that is nothing but empty categories, the first stands for the zero.
    chained = {
        (m.sentence, m.first)
        for m in mentions
        if all(map(_EMPTY.fullmatch, part.sentences[m.sentence][m.first : m.last + 1]))
    }

    assembly = Assembly()
    spans: dict[tuple[int, int], Mention] = {}
    zeros: dict[tuple[int, int], Mention] = {}
    for sentence, (words, speaker) in enumerate(zip(part.sentences, part.speakers, strict=True)):
        overt = [n for n, word in enumerate(words) if not _EMPTY.fullmatch(word)]
        written = assembly.add_sentence([unescaped(words[n]) for n in overt], speaker)
        spans.update(((sentence, n), span) for n, span in zip(overt, written, strict=True))
        for is_empty, run in groupby(range(len(words)), lambda n, s=sentence: (s, n) not in spans):  # type: ignore[misc]
            numbers = list(run) if is_empty else []
            for n in numbers:
                if words[n].startswith("*pro*") or (take_all and (sentence, n) in chained):
                    following = spans.get((sentence, numbers[-1] + 1), (assembly.length,))
                    zeros[sentence, n] = assembly.add_zero(following[0])

    for m in mentions:
        inside = [(m.sentence, n) for n in range(m.first, m.last + 1)]
        if found := [spans[place] for place in inside if place in spans]:
            assembly.link((m.kind, m.chain), (found[0][0] + m.cut_start, found[-1][1] - m.cut_end))
        elif found := [zeros[place] for place in inside if place in zeros]:
            assembly.link((m.kind, m.chain), found[0])
        else:
            source.losses["chained empty categories other than *pro* left out"] += 1
    folders = reversed(part.name.split("/")[:1] + list(source.path.parts if source.path else ()))
    genre = next((name for name in folders if name in ONTONOTES_GENRES), None)
    return assembly.finish(source.where(part.line), id=part_id(part.name, part.number), genre=genre)
