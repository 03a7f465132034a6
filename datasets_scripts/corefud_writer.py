"""Writes CorefUD, with enough in MISC to read back the same text and zeros."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from urllib.parse import quote

from ..modeling.document import Document, Head, Mention, Zero, is_zero
from .conllu_text import escape
from .corefud import RELATIONS
from .layout import Layout, count_dropped_fields
from .source import Losses

_NO_ID = re.compile(r"[\s/%]")  # udapi reads a zone after a slash


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    n_entities = 0  # the scorer wants entity ids that are unique in the file
    for count, document in enumerate(documents, 1):
        count_dropped_fields(document, losses, "chains", "turns", "zeros", "heads", "genres")
        name = " ".join(str(count if document.id is None else document.id).split())
        yield "".join(_DocumentWriter(document, n_entities, losses).lines(name))
        n_entities += len(document.clusters)


class _DocumentWriter:
    def __init__(self, document: Document, first_entity: int, losses: Losses) -> None:
        self.document, self.losses = document, losses
        self.layout = layout = Layout(document, losses, split_at_zeros=True)
        layout.count_crossings(losses)
        self.zeros = document.zeros_by_mention()
        # Each sentence's words and zeros in order, with their CoNLL-U ids.
        self.sentences: list[dict[Mention, str]] = []
        self._attached_left: set[Mention] = set()
        before, after = self._place_zeros()
        for tokens in layout.sentences:
            ids: dict[Mention, str] = {}
            for count, token in enumerate(tokens):
                gap = (after[token - 1] if count else []) + before[token]
                ids |= {zero: f"{count}.{n}" for n, zero in enumerate(gap, 1)}
                ids[layout.tokens[token]] = str(count + 1)
            ids |= {zero: f"{len(tokens)}.{n}" for n, zero in enumerate(after[tokens[-1]], 1)}
            self.sentences.append(ids)
        self.brackets = self._brackets(first_entity)

    def lines(self, name: str) -> Iterator[str]:
        document, layout = self.document, self.layout
        yield f"# newdoc id = {name}\n# global.Entity = eid-etype-head-other\n"
        if document.genre:
            yield f"# genre = {' '.join(document.genre.split())}\n"
        if not self.sentences:
            yield f"# blank_text = {escape(document.text)}\n\n"
        for number, (tokens, ids) in enumerate(
            zip(layout.sentences, self.sentences, strict=True), 1
        ):
            text = document.text[layout.tokens[tokens[0]][0] : layout.tokens[tokens[-1]][1]]
            yield f"# sent_id = {_NO_ID.sub(lambda found: quote(found[0], ''), name)}-{number}\n"
            if (speaker := layout.speaker(tokens[0])) is not None:
                yield f"# speaker = {escape(speaker)}\n"
            yield f"# text = {' '.join(text.split())}\n"
            for node, node_id in ids.items():
                columns, misc = (self._zero_row if is_zero(node) else self._word_row)(node, ids)
                misc = [f"Entity={self.brackets[node]}", *misc] if node in self.brackets else misc
                yield "\t".join([node_id, *columns, "|".join(misc) or "_"]) + "\n"
            yield "\n"

    def _place_zeros(self) -> tuple[defaultdict[int, list[Mention]], ...]:
        tokens = self.layout.tokens
        before: defaultdict[int, list[Mention]] = defaultdict(list)
        after: defaultdict[int, list[Mention]] = defaultdict(list)
        for zero in self.zeros:
            following = self.layout.token_at(zero[0])
            opens = following < len(tokens) and tokens[following][0] == zero[0]
            closes = following > 0 and tokens[following - 1][1] == zero[0]
            self.losses["zeros moved out of white space, or left out"] += not (opens or closes)
            if opens or (following < len(tokens) and not closes):
                before[following].append(zero)
            elif tokens:
                after[following - 1].append(zero)
                self._attached_left.add(zero)
        return before, after

    def _word_row(self, word: Mention, ids: dict[Mention, str]) -> tuple[list[str], list[str]]:
        text, tokens = self.document.text, self.layout.tokens
        following = self.layout.token_at(word[1])
        is_last = following == len(tokens)
        blank = text[word[1] : None if is_last else tokens[following][0]]
        misc = [f"SpacesBefore={escape(text[: word[0]])}"] if word == tokens[0] and word[0] else []
        if not blank:
            misc.append("SpaceAfter=No")
        elif blank != " " or is_last:
            misc.append(f"SpacesAfter={escape(blank)}")
        tree = ("0", "root") if ids[word] == "1" else ("1", "dep")  # CoNLL-U wants one root
        return [text[word[0] : word[1]], "_", "X", "_", "_", *tree, ":".join(tree)], misc

    def _zero_row(self, node: Mention, ids: dict[Mention, str]) -> tuple[list[str], list[str]]:
        zero = self.zeros[node]
        deps = [f"{ids.get(parent, '0')}:{relation}" for parent, relation in zero.deps]
        misc = ["Attach=Left"] * (node in self._attached_left)
        misc += [f"ZeroPerson={zero.person}"] * bool(zero.person)
        form = " ".join((zero.form or "").split()) or "_"
        return [form, "_", "PRON", *"____", "|".join(deps) or _stand_in_deps(zero, node, ids)], misc

    def _brackets(self, first_entity: int) -> dict[Mention, str]:
        nodes = [node for ids in self.sentences for node in ids]
        number_of = {node: number for number, node in enumerate(nodes)}
        marks: defaultdict[int, list[tuple[int, int, str]]] = defaultdict(list)
        for entity, cluster in enumerate(self.document.clusters, first_entity + 1):
            for mention in cluster:
                known = self.document.heads.get(mention, Head())
                members = [number_of[w] for w in known.words if w in number_of]
                if not members and mention in self.layout.spans:
                    first, last = (
                        number_of[self.layout.tokens[t]] for t in self.layout.spans[mention]
                    )
                    members = list(range(first, last + 1))
                elif not members and is_zero(mention) and mention in number_of:
                    members = [number_of[mention]]
                head = number_of.get(known.head or (), -1)
                fields = f"--{members.index(head) + 1}" if head in members else ""
                runs = [
                    [n for _, n in run]
                    for _, run in groupby(enumerate(members), lambda x: x[1] - x[0])
                ]
                for count, run in enumerate(runs, 1):
                    name = f"e{entity}[{count}/{len(runs)}]" if len(runs) > 1 else f"e{entity}"
                    # On one word, inner mentions close first, and then outer ones open first.
                    if len(run) == 1:
                        marks[run[0]].append((2, 0, f"({name}{fields})"))
                    else:
                        marks[run[0]].append((1, -len(run), f"({name}{fields}"))
                        marks[run[-1]].append((0, len(run), f"{name})"))
        return {nodes[n]: "".join(mark for *_, mark in sorted(found)) for n, found in marks.items()}


def _stand_in_deps(zero: Zero, node: Mention, ids: dict[Mention, str]) -> str:
    """The official scorer needs a parent. The word before the zero keeps its place comparable.

    At a sentence's start it is the first word, since only a root may hang from 0.
    """
    return f"{max(int(ids[node].partition('.')[0]), 1)}:{RELATIONS.get(zero.role or '', 'dep')}"
