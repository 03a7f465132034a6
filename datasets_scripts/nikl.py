"""The National Institute of Korean Language's coreference and zero-anaphora JSON."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..modeling.document import Document, InputError, Labelled, Mention
from .assembly import Assembly
from .json_input import field, parse_json
from .source import Source

_ROLES = {"subject": "subject", "object": "object"}


def read(source: Source) -> Iterator[Document]:
    documents = field(parse_json(source.text(), source), "document", list, source.name)
    for number, item in enumerate(documents, 1):
        yield from source.attempt(_Reader(source, f"{source.name}, item {number}").parse, item)


class _Reader:
    """A zero has no position in these files. It is put before its predicate's word."""

    def __init__(self, source: Source, where: str) -> None:
        self.source, self.where = source, where
        self.assembly = Assembly()
        self.sentences: dict[str, tuple[int, str]] = {}  # start and text

    def parse(self, item: Any) -> Document:
        sentences = field(item, "sentence", list, self.where)
        for sentence in sentences:
            text = field(sentence, "form", str, self.where)
            self.assembly.write("\n" if self.assembly.length else "")
            start, _ = self.assembly.write(text)
            self.sentences[str(field(sentence, "id", str | int, self.where))] = (start, text)
            if text:
                speaker = sentence.get("speaker_id")
                self.assembly.close_sentence(start, None if speaker is None else str(speaker))
        for number, chain in enumerate(self._list(item, "CR")):
            for mention in self._list(chain, "mention"):
                if span := self._span(mention):
                    self.assembly.link(number, span)
                self.source.losses["mentions without a place left out"] += span is None
        for entry in self._list(item, "ZA"):
            for antecedent in self._list(entry, "antecedent"):
                self._add_zero(entry, None, antecedent, [antecedent])
        for sentence in sentences:
            for entry in self._list(sentence, "ZA"):
                for ellipsis in self._list(entry, "ellipsis"):
                    found = field(ellipsis, "antecedent", list | dict | str, self.where, default=[])
                    restored = field(ellipsis, "restored", dict, self.where, default={})
                    antecedents = found if isinstance(found, list) else [found] * bool(found)
                    self._add_zero(entry, sentence["id"], restored, antecedents)
        has_zeros = "ZA" in item or any("ZA" in sentence for sentence in sentences)
        labelled = Labelled(chains="CR" in item, zeros=has_zeros, antecedents=has_zeros)
        return self.assembly.finish(self.where, id=item.get("id"), labelled=vars(labelled))

    def _list(self, item: Any, key: str) -> Any:
        return field(item, key, list, self.where, default=[])

    def _span(self, item: Any, sentence: Any = None) -> Mention | None:
        name = str(field(item, "sentence_id", str | int, self.where, default=sentence or "-1"))
        begin, end = item.get("begin"), item.get("end")
        if name in ("-1", "") or begin in (None, -1) or end in (None, -1):
            return None
        if name not in self.sentences:
            raise InputError(f"{self.where}: there is no sentence {name}. Mend the sentence_id.")
        start, text = self.sentences[name]
        if not (type(begin) is type(end) is int and 0 <= begin < end <= len(text)):
            raise InputError(
                f"{self.where}: [{begin!r}, {end!r}] is no span of sentence {name} ({len(text)} "
                "characters). Offsets are whole numbers, counted in the sentence's form."
            )
        return (start + begin, start + end)

    def _add_zero(self, entry: Any, sentence: Any, restored: Any, antecedents: list[Any]) -> None:
        described = field(entry, "predicate", dict, self.where)
        predicate = self._span(described, sentence)
        spans = [span for item in antecedents if (span := self._span(item))]
        if predicate is None:
            self.source.losses["zeros left out whose predicate has no place"] += 1
            return
        start, text = self.sentences[str(described.get("sentence_id") or sentence)]
        offset = start + len(re.sub(r"\S+$", "", text[: predicate[0] - start]))
        role = _ROLES.get(str(field(restored, "type", str, self.where, default="")))
        forms = [item["form"] for item in (*antecedents, restored) if item.get("form")]
        outside = {"exophor": forms[0]} if forms and not spans else {}
        zero = self.assembly.add_zero(
            offset, role=role, antecedent=spans[0] if spans else None, **outside
        )
        self.source.losses["further antecedents of one zero left out"] += len(spans[1:])
        if spans:
            chains = self.assembly.chains
            chain = next((name for name in chains if spans[0] in chains[name]), spans[0])
            chains.setdefault(chain, [spans[0]]).append(zero)
