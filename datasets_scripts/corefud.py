"""Reads CorefUD: CoNLL-U with `Entity` brackets in MISC, and zeros as empty nodes."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..modeling.document import PERSONS, Document, Mention, zero_mention
from .assembly import Assembly
from .conllu_text import Row, Sentence, TextLayout, parse_sentences, unescape
from .source import Line, Source

RELATIONS = {
    "subject": "nsubj",
    "object": "obj",
    "indirect_object": "iobj",
    "possessor": "nmod:poss",
}

_BRACKET = re.compile(r"\((?P<fields>[^()]+)(?P<closes>\))?|(?P<ends>[^()]+)\)")
_PART = re.compile(r"(.*)\[(\d{1,6})/(\d{1,6})\]")


@dataclass
class _Phrase:
    entity: str
    head: str
    line: int
    nodes: list[int] = field(default_factory=list)


def read(source: Source) -> Iterator[Document]:
    fields = ["eid", "etype", "head", "other"]
    block: list[Line] = []
    has_words = False
    for number, line in source.unchecked_lines():
        # Only a document's head declares the fields, so that shows one whose `newdoc` is damaged.
        opening = re.match(r"#\s*(?:(newdoc)|global\.Entity)\b", line)
        if opening and (has_words or (opening[1] and any("newdoc" in old for _, old in block))):
            yield from source.attempt_lines(block, _parse, block, fields, source)
            block, has_words = [], False
        if declared := re.match(r"#\s*global\.Entity\s*=\s*(\S+)", line):
            fields = declared[1].split("-")
        has_words |= bool(line.strip()) and not line.startswith("#")
        block.append((number, line))
    if any(line.strip() for _, line in block):
        yield from source.attempt_lines(block, _parse, block, fields, source)


def _parse(block: list[Line], fields: list[str], source: Source) -> Document:
    assembly = Assembly()
    sentences = list(parse_sentences(block, source))
    if not sentences:
        raise source.error(block[0][0], "this document has no sentence. Remove it.")
    layout = TextLayout(assembly, source)
    for sentence in sentences:
        layout.add(sentence)
    layout.finish()
    comments = sentences[0].comments
    if not assembly.length:
        assembly.write(unescape(comments.get("blank_text", "")))

    nodes = [row for sentence in sentences for row in sentence.rows if row.span]
    taken: Counter[Mention] = Counter()
    for row in (row for row in nodes if row.is_empty):
        taken[row.span] += 1
        row.span = zero_mention(row.span[0], taken[row.span] - 1)
    phrases = _read_brackets(nodes, fields, source)

    # An empty node is a zero if it is a pronoun or heads a mention, not if it is an elided verb.
    head_nodes = [_head_node(phrase, nodes, source) for phrase in phrases]
    mentioned = {
        nodes[p.nodes[0] if h is None else h].line for p, h in zip(phrases, head_nodes, strict=True)
    }
    zeros = {}
    for sentence in sentences:
        for row in (row for row in sentence.rows if row.is_empty):
            if row.line in mentioned or row.upos == "PRON":
                zeros[row.span] = assembly.add_zero(
                    row.span[0], **_zero_fields(row, sentence, source)
                )
            else:
                source.losses["empty nodes left out that are neither pronouns nor mentions"] += 1

    heads: dict[Mention, dict[str, Any]] = {}
    for phrase, head in zip(phrases, head_nodes, strict=True):
        words = [nodes[n].span for n in phrase.nodes]
        overt = [word for word in words if word[0] < word[1]]
        head_word = None if head is None else nodes[head].span
        mention = (overt[0][0], overt[-1][1]) if overt else zeros[head_word or words[0]]
        is_whole = all(
            nodes[n].is_empty or n in phrase.nodes for n in range(phrase.nodes[0], phrase.nodes[-1])
        )
        source.losses[
            "mentions in parts, each given one span from first word to last"
        ] += not is_whole
        is_plain = words == [mention] or (is_whole and words == overt)
        assembly.link(phrase.entity, mention)
        if not is_plain or (overt and head_word):
            heads.setdefault(
                mention, {"mention": mention, "head": head_word, "words": [] if is_plain else words}
            )
    for name in ("Bridge", "SplitAnte"):
        source.losses[f"{name} links left out"] += sum(name in row.misc for row in nodes)
    return assembly.finish(
        source.where(block[0][0]),
        id=comments.get("newdoc id"),
        genre=comments.get("genre"),
        heads=list(heads.values()),
    )


def _read_brackets(nodes: list[Row], fields: list[str], source: Source) -> list[_Phrase]:
    """Every mention, in the order of its opening bracket."""
    phrases: list[_Phrase] = []
    unclosed: defaultdict[str, list[tuple[_Phrase, int]]] = defaultdict(list)
    unfinished: defaultdict[str, list[_Phrase]] = defaultdict(list)  # waiting for further parts
    for index, row in enumerate(nodes):
        cell = row.misc.get("Entity", "")
        if _BRACKET.sub("", cell):
            raise source.error(row.line, f"Entity={cell} is not a run of (e1, e1) and (e1).")
        for bracket in _BRACKET.finditer(cell):
            name = bracket["ends"]
            if name is None:
                values = dict(zip(fields, bracket["fields"].split("-"), strict=False))
                name = values.get("eid") or values.get("GRP") or values[fields[0]]
                part = _PART.fullmatch(name)
                entity = part[1] if part else name
                if part and int(part[2]) > 1:
                    if not unfinished[entity]:
                        raise source.error(row.line, f"{name} has no first part. Add it.")
                    phrase = unfinished[entity].pop()
                else:
                    phrases.append(phrase := _Phrase(entity, values.get("head", ""), row.line))
                if part and int(part[2]) < int(part[3]):
                    unfinished[entity].append(phrase)
                unclosed[name].append((phrase, index))
            if bracket["ends"] or bracket["closes"]:
                if not unclosed[name]:
                    raise source.error(row.line, f"'{name})' closes nothing. Add its '({name}'.")
                phrase, first = unclosed[name].pop()
                phrase.nodes = sorted({*phrase.nodes, *range(first, index + 1)})
    for name, opened in unclosed.items():
        if opened:
            raise source.error(opened[0][0].line, f"'({name}' is never closed. Add its '{name})'.")
    return phrases


def _head_node(phrase: _Phrase, nodes: list[Row], source: Source) -> int | None:
    if not phrase.head:
        return None
    if not re.fullmatch("[0-9]{1,6}", phrase.head) or not 1 <= int(phrase.head) <= len(
        phrase.nodes
    ):
        raise source.error(
            phrase.line,
            f"the head of {phrase.entity} is {phrase.head!r}. Give a word number from 1 to "
            f"{len(phrase.nodes)}.",
        )
    return phrase.nodes[int(phrase.head) - 1]


def _zero_fields(row: Row, sentence: Sentence, source: Source) -> dict[str, Any]:
    spans = {other.id: other.span for other in sentence.rows if other.span}
    words = [span for name, span in spans.items() if name.isdecimal()]
    spans["0"] = (words[0][0], words[-1][1])  # the root is the sentence
    deps = []
    for item in row.deps.split("|") if row.deps != "_" else ():
        parent, _, relation = item.partition(":")
        if parent not in spans:
            raise source.error(
                row.line, f"DEPS names {parent!r}, which is no word of the sentence."
            )
        deps.append({"parent": spans[parent], "relation": relation})
    roles = (
        role
        for dep in deps
        for role, relation in RELATIONS.items()
        if f"{dep['relation']}:".startswith(f"{relation}:")
    )
    person = row.misc.get("ZeroPerson")
    return {
        "role": next(roles, None),
        "form": None if row.form == "_" or row.form[0] in "#*" else row.form,
        "person": person if person in PERSONS else None,
        "deps": deps,
    }
