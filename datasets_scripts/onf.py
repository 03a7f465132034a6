"""OntoNotes Normal Form, the readable rendering of the same annotation."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..modeling.document import Document
from .conll2012 import ONTONOTES_GENRES
from .ontonotes import Part, TokenMention, build_document
from .source import Source

_SECTION = re.compile(r"Coreference chains for section ([0-9]{1,9}):")
_CHAIN = re.compile(r"\s*Chain (\S+) \((\w+)\)")
_MENTION = re.compile(
    r"\s{0,17}(?:(?:HEAD|ATTRIB)\s+)?([0-9]{1,9})\.([0-9]{1,9})-([0-9]{1,9})(?:\s|$)"
)
_BLOCKS = ("Plain sentence:", "Treebanked sentence:", "Speaker information:", "Tree:", "Leaves:")


def read(source: Source) -> Iterator[Document]:
    """Each section's chains follow its sentences, and number them over the whole file."""
    part = Part(_name(source), 0, 1)
    earlier = 0  # sentences in the sections before this one
    block = ""
    chain: tuple[str, str] | None = None
    for number, line in source.lines():
        text = line.strip()
        if re.fullmatch("-{100,}", text):
            if block == "chains":
                yield from source.attempt(build_document, part, source)
                earlier += len(part.sentences)
                part = Part(part.name, part.number + 1, number)
            part.sentences.append([])
            part.speakers.append(None)
            block = ""
        elif not text or re.fullmatch("-{5,}|=+", text):
            continue
        elif not part.sentences:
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
        elif block == "chains" and (opening := _CHAIN.match(line)):
            chain = (opening[2], opening[1])
        elif block == "chains" and chain and (mention := _MENTION.match(line)):
            sentence, first, last = map(int, mention.groups())
            part.mentions.append(TokenMention(*chain, sentence - earlier, first, last, number))
    if part.sentences:
        yield from source.attempt(build_document, part, source)


def _name(source: Source) -> str:
    """As the `.coref` file has it, such as nw/xinhua/00/chtb_0001."""
    folders = source.path.parts[-4:-1] if source.path else ()
    return (
        "/".join([*folders, source.stem])
        if folders and folders[0] in ONTONOTES_GENRES
        else source.stem
    )
