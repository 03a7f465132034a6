"""mZPRT: Chinese text with the pronouns that an English translation needs, tagged in place."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from ..modeling.document import Document, Labelled
from .assembly import Assembly
from .source import Line, Source

# A pronoun in brackets is a tag even where its suffix is mistyped; anything else there is a title.
TAG = re.compile(r"<([我你您他她它][们們]?|这)(自己)?(的)?>(?:_*(UN|P[a-z]?|[SOR]))?")
_ROLES = {"S": "subject", "O": "object", "P": "possessor"}
_PERSONS = {
    "我": "1",
    "你": "2",
    "您": "2",
    "他": "3sg_m",
    "她": "3sg_f",
    "它": "3sg_n",
    "这": "3sg_n",
}


def read(source: Source) -> Iterator[Document]:
    runs = groupby(source.unchecked_lines(), key=lambda line: line[1].strip().lower() == "[doc]")
    blocks = ([line for line in run if line[1].strip()] for is_mark, run in runs if not is_mark)
    for count, block in enumerate(filter(None, blocks), 1):
        yield from source.attempt_lines(block, _parse, block, f"{source.stem}-{count}", source)


def _parse(block: list[Line], name: str, source: Source) -> Document:
    assembly = Assembly()
    marked, done = "\n".join(line.strip() for _, line in block), 0
    for tag in TAG.finditer(marked):
        assembly.write(marked[done : tag.start()])
        done = tag.end()
        pronoun, _, possessive, kind = tag.groups()
        person = _PERSONS[pronoun[0]]
        if len(pronoun) > 1 or len(person) == 1:
            person = person[0] + ("pl" if len(pronoun) > 1 else "sg")
        role = "possessor" if possessive else _ROLES.get((kind or " ")[0])
        assembly.add_zero(
            assembly.length, role=role, form=pronoun.replace("們", "们"), person=person
        )
    assembly.write(marked[done:])
    labelled = vars(Labelled(chains=False, antecedents=False))
    return assembly.finish(source.where(block[0][0]), id=name, genre=source.stem, labelled=labelled)
