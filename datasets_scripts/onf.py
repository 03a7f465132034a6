"""OntoNotes Normal Form, the readable rendering of the same annotation."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..modeling.document import Document
from .conll2012 import ONTONOTES_GENRES
from .ontonotes import Part, TokenMention, build_document
from .source import Line, Source

_RULE = re.compile("-{100,}")
_SECTION = re.compile(r"Coreference chains for section ([0-9]{1,9}):")
_CHAIN = re.compile(r"\s{0,17}Chain (\S+) \((\w+)\)")
_MENTION = re.compile(
    r"\s{0,17}(?:(?:HEAD|ATTRIB)\s+)?([0-9]{1,9})\.([0-9]{1,9})-([0-9]{1,9})(?:\s|$)"
)
_BLOCKS = ("Plain sentence:", "Treebanked sentence:", "Speaker information:", "Tree:", "Leaves:")


def read(source: Source) -> Iterator[Document]:
    """Each section's chains follow its sentences, and number them over the whole file."""
    earlier = 0  # sentences in the sections before this one
    for number, block in enumerate(_sections(source)):
        part = Part(_name(source), number, block[0][0])
        yield from source.attempt_lines(block, _parse, part, block, earlier, source)
        earlier += sum(bool(_RULE.fullmatch(line.strip())) for _, line in block)


def _sections(source: Source) -> Iterator[list[Line]]:
    block, has_chains = list[Line](), False
    for number, line in source.unchecked_lines():
        if has_chains and _RULE.fullmatch(line.strip()):
            yield block
            block, has_chains = [], False
        has_chains |= bool(_SECTION.fullmatch(line.strip()))
        block += [(number, line)] * bool(line.strip())
    if block:
        yield block


def _parse(part: Part, lines: list[Line], earlier: int, source: Source) -> Document:
    block = ""
    chain: tuple[str, str] | None = None
    for number, line in lines:
        text = line.strip()
        if _RULE.fullmatch(text):
            part.sentences.append([])
            part.speakers.append(None)
            block = ""
        elif re.fullmatch("-{5,}|=+", text):
            continue
        elif not part.sentences or (text == _BLOCKS[0] and block):
            raise source.error(number, "expected the line of hyphens that opens a sentence.")
        elif section := _SECTION.fullmatch(text):
            if block == "chains":
                raise source.error(
                    number, "this section follows no sentences of its own. Use the .coref file."
                )
            block, chain, part.number = "chains", None, int(section[1])
        elif line.rstrip() in _BLOCKS:
            block = text
        elif block == "Treebanked sentence:":
            part.sentences[-1] += text.split()
        elif block == "Speaker information:" and text.startswith("name:"):
            part.speakers[-1] = text.removeprefix("name:").strip()
        elif opening := _CHAIN.match(line):
            if block != "chains":
                raise source.error(number, "expected 'Coreference chains for section' above.")
            chain = (opening[2], opening[1])
        elif block == "chains" and chain and (mention := _MENTION.match(line)):
            sentence, first, last = map(int, mention.groups())
            part.mentions.append(TokenMention(*chain, sentence - earlier, first, last, number))
    return build_document(part, source)


def _name(source: Source) -> str:
    """As the `.coref` file has it, such as nw/xinhua/00/chtb_0001."""
    folders = source.path.parts[-4:-1] if source.path else ()
    return (
        "/".join([*folders, source.stem])
        if folders and folders[0] in ONTONOTES_GENRES
        else source.stem
    )
