"""Dialogue rewrites: two turns of context, an utterance, and the utterance made self-contained."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial

from ..modeling.document import Document, Labelled, Mention, Zero, as_document, zero_mention
from .source import Source

_PRONOUN = re.compile("[他她它][们們]?|[这這那][个個里裡儿兒些]?")


def read(source: Source) -> Iterator[Document]:
    return source.each_line(partial(_parse, source=source))


def _parse(number: int, line: str, source: Source) -> Document:
    columns = [column.strip() for column in line.split("\t\t")]
    if len(columns) != 4:
        raise source.error(
            number, "expected three turns and a rewrite, with two tabs between each."
        )
    dialogue = Document.from_dialogue(zip("ABA", columns[:3], strict=True))
    utterance, rewrite = columns[2:]
    start = dialogue.turns[-1].start
    chains: dict[Mention, list[Mention]] = {}
    zeros = []
    matcher = SequenceMatcher(None, utterance, rewrite, autojunk=False)
    for change, first, last, new_first, new_last in matcher.get_opcodes():
        added = rewrite[new_first:new_last].strip().removesuffix("的")
        found = dialogue.text.rfind(added, 0, start) if added else -1
        antecedent = (found, found + len(added))
        if change == "insert" and found >= 0:
            zeros.append(Zero(start + first, antecedent=antecedent))
            chains.setdefault(antecedent, [antecedent]).append(zero_mention(start + first))
        elif change == "replace" and found >= 0 and _PRONOUN.fullmatch(utterance[first:last]):
            chains.setdefault(antecedent, [antecedent]).append((start + first, start + last))
        elif change != "equal":
            source.losses["changes left out that are neither a zero nor a pronoun"] += 1
    document = replace(
        dialogue,
        id=f"{source.stem}-{number}",
        clusters=list(chains.values()),
        zeros=zeros,
        labelled=Labelled(chains=False, zeros=False, start=start),
        extra={"rewrite": rewrite},
    )
    return as_document(document, source.where(number))
