"""KNP, the format of Kyoto University's Japanese corpora. Needs rhoknp."""

from __future__ import annotations

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from logging.handlers import BufferingHandler
from typing import Any

from ..modeling.document import Document, InputError, Mention
from .assembly import Assembly
from .source import Line, Source

# In the order that zeros take in one gap.
_CASES = {"ガ２": "subject", "ガ": "subject", "ニ": "indirect_object", "ヲ": "object"}
_OUTSIDE_PERSONS = {"著者": "1sg", "読者": "2sg"}
_PREDICATES = ("動詞", "形容詞", "判定詞")
_FUNCTION_WORDS = ("助詞", "助動詞", "判定詞")
_NUMBERS = "(?:-[0-9]{1,3}){1,2}"
_SENTENCE_ID = re.compile(r"# S-ID:(\S+)")

_Key = tuple[str, int]  # a base phrase: its sentence's id, and its number there


def read(source: Source) -> Iterator[Document]:
    name, sentences = "", list[list[Line]]()
    for block in chain(_blocks(source), [[]]):
        # A sentence without its id stays with the document before it, and spoils that.
        header = _SENTENCE_ID.match(block[0][1]) if block else None
        own = _document_id(header[1], source.stem) if header else name
        if sentences and (own != name or not block):
            lines = [line for sentence in sentences for line in sentence]
            yield from source.attempt_lines(lines, _Reader(source).parse, name, sentences)
            sentences = []
        name = own
        sentences.append(block)


def _blocks(source: Source) -> Iterator[list[Line]]:
    block: list[Line] = []
    for number, line in source.unchecked_lines():
        if block and _SENTENCE_ID.match(line):
            yield block
            block = []
        if line.strip():
            block.append((number, line.rstrip(" \t")))
        if line.rstrip() == "EOS":
            yield block
            block = []
    if block:
        yield block


def _document_id(sentence: str, stem: str) -> str:
    """A sentence's id adds one or two numbers. Some documents' own ids end in one too."""
    if re.fullmatch(re.escape(stem) + _NUMBERS, sentence):
        return stem
    dated = re.fullmatch(r"([0-9]{8}-[0-9]{8}-[0-9])" + _NUMBERS, sentence)  # as in J-CRe3
    return dated[1] if dated else re.sub(_NUMBERS + "$", "", sentence)


@contextmanager
def _counting_complaints(source: Source) -> Iterator[None]:
    """rhoknp logs a line for each tag that it does not know."""
    logger, handler = logging.getLogger("rhoknp"), BufferingHandler(sys.maxsize)
    logger.addHandler(handler)
    propagates, logger.propagate = logger.propagate, False
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.propagate = propagates
        source.losses["tags that rhoknp does not know"] += len(handler.buffer)


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source, self.assembly = source, Assembly()
        self.phrases: dict[_Key, Any] = {}
        self.spans: dict[int, Mention] = {}  # by the id() of a morpheme
        self.entities: dict[Any, Any] = {}  # a union-find forest

    def parse(self, name: str, blocks: list[list[Line]]) -> Document:
        pieces: list[tuple[str, Any]] = []
        for block in blocks:
            sentence, header = self._sentence(block), block[0][1]
            name_here = header.split()[1].removeprefix("S-ID:")
            self.phrases.update(((name_here, p.index), p) for p in sentence.base_phrases)
            own = [(morpheme.text, morpheme) for morpheme in sentence.morphemes]
            if cut := re.search(r"括弧始:(\S+) 括弧終:(\S+) 括弧位置:([0-9]{1,6})", header):
                _insert(pieces, int(cut[3]), [(cut[1], None), *own, (cut[2], None)])
            else:
                self._write(pieces)
                pieces = own
        self._write(pieces)
        self._link()
        return self.assembly.finish(self.source.where(blocks[0][0][0]), id=name)

    def _sentence(self, block: list[Line]) -> Any:
        try:
            from rhoknp import Sentence
        except ImportError:
            raise InputError(
                "Reading KNP needs rhoknp. Install zp-coref's `japanese` extra."
            ) from None
        if not _SENTENCE_ID.match(block[0][1]):
            raise self.source.error(block[0][0], "expected '# S-ID:', which opens a sentence.")
        if block[-1][1].rstrip() != "EOS":
            raise self.source.error(block[0][0], "this sentence never ends. Add EOS.")
        try:
            with _counting_complaints(self.source):
                text = "".join(f"{line}\n" for _, line in block)
                sentence = Sentence.from_knp(text, post_init=False)
        except Exception as error:  # rhoknp has no error type of its own
            reason = " ".join(str(error).split())
            raise self.source.error(
                block[0][0], f"this sentence is not valid KNP ({reason})."
            ) from None
        if not all(phrase.morphemes for phrase in sentence.base_phrases):
            raise self.source.error(
                block[0][0], "a phrase of this sentence has no words. Remove it."
            )
        # A few real sentences have these, so parents are looked up by number, never followed.
        self.source.losses["dependencies on missing phrases left out"] += sum(
            (unit.parent_index or 0) >= len(units)
            for units in (sentence.phrases, sentence.base_phrases)
            for unit in units
        )
        return sentence

    def _write(self, pieces: list[tuple[str, Any]]) -> None:
        start = self.assembly.length
        for text, morpheme in pieces:
            self.assembly.tokens.append(self.assembly.write(text))
            if morpheme is not None:
                self.spans[id(morpheme)] = self.assembly.tokens[-1]
        if pieces:
            self.assembly.close_sentence(start)

    def _link(self) -> None:
        members: set[_Key] = set()
        slots: list[tuple[int, int, str, Any]] = []
        for key, phrase in self.phrases.items():
            for tag in phrase.rel_tags:
                if tag.type == "=" and (target := self._target(tag)):
                    self.entities[self._entity(key)] = self._entity(target)
                    members.update({key, target} & self.phrases.keys())
            slots += self._zero_slots(phrase)
        links = []
        for offset, _, case, target in sorted(slots, key=lambda slot: slot[:2]):
            outside = {} if target in self.phrases else {"exophor": target, "antecedent": None}
            person = _OUTSIDE_PERSONS.get(target)
            zero = self.assembly.add_zero(offset, role=_CASES[case], person=person, **outside)
            if target in self.phrases:
                members.add(target)
            if target in self.phrases or person:
                links.append((zero, target))
        for mention, key in sorted(
            links + [(self._mention(k), k) for k in members], key=lambda x: x[0]
        ):
            self.assembly.link(self._entity(key), mention)

    def _target(self, tag: Any) -> Any:
        """A base phrase, or the writer or reader. Unspecified people are not one entity."""
        if tag.sid is None:
            return tag.target if tag.target in _OUTSIDE_PERSONS else None
        key = (tag.sid, tag.base_phrase_index)
        self.source.losses["relations to missing phrases left out"] += key not in self.phrases
        return key if key in self.phrases else None

    def _entity(self, key: Any) -> Any:
        while self.entities.setdefault(key, key) != key:
            key = self.entities[key]
        return key

    def _zero_slots(self, phrase: Any) -> Iterator[tuple[int, int, str, Any]]:
        if not any(morpheme.pos in _PREDICATES for morpheme in phrase.morphemes):
            return
        neighbours = [
            other
            for other in phrase.sentence.base_phrases
            if other.index == phrase.parent_index or other.parent_index == phrase.index
        ]
        for rank, case in enumerate(_CASES):
            tags = [tag for tag in phrase.rel_tags if tag.type == case and tag.target != "なし"]
            targets = [tag.target if tag.sid is None else self._target(tag) for tag in tags]
            targets = sorted(filter(None, targets), key=lambda target: target not in self.phrases)
            is_overt = any(
                self.phrases[t] is n for t in targets if t in self.phrases for n in neighbours
            )
            if targets and not is_overt:
                self.source.losses["further arguments of one zero left out"] += len(targets) - 1
                yield self._zero_offset(phrase), rank, case, targets[0]

    def _zero_offset(self, phrase: Any) -> int:
        """The start of the predicate's bunsetsu, or of its modifiers where it is a noun."""
        group = [phrase.phrase]
        if not any(morpheme.pos in ("動詞", "形容詞") for morpheme in phrase.morphemes):
            group += filter(_modifies_noun, _children(phrase.phrase))
            for member in group:  # grows as it goes; a cycle cannot add anything twice
                if member is not phrase.phrase:
                    group += [c for c in _children(member) if all(c is not old for old in group)]
        return min(self.spans[id(member.morphemes[0])][0] for member in group)

    def _mention(self, key: _Key) -> Mention:
        """A base phrase without its particles, copula and punctuation."""
        every = self.phrases[key].morphemes
        content = [
            m
            for m in every
            if m.pos not in _FUNCTION_WORDS
            and (m.pos != "特殊" or (m.subpos == "記号" and m.text != "・"))
        ] or every
        ending = next(
            (m for m in every[every.index(content[0]) :] if m.pos in _FUNCTION_WORDS), None
        )
        content = [m for m in content if ending is None or m.index < ending.index] or content
        return (self.spans[id(content[0])][0], self.spans[id(content[-1])][1])


def _children(bunsetsu: Any) -> list[Any]:
    siblings = bunsetsu.sentence.phrases
    return [other for other in siblings if other.parent_index == bunsetsu.index and other.morphemes]


def _modifies_noun(bunsetsu: Any) -> bool:
    last = next((m for m in reversed(bunsetsu.morphemes) if m.pos != "特殊"), None)
    if last is None or last.pos == "助詞":
        return last is not None and last.text in ("の", "や")
    is_attributive = (
        last.conjform in ("基本形", "タ形") or "連体" in last.conjform or "列基本" in last.conjform
    )
    return bool(is_attributive or last.pos in ("連体詞", "指示詞"))


def _insert(pieces: list[tuple[str, Any]], offset: int, bracket: list[tuple[str, Any]]) -> None:
    """Put bracketed text back at the first morpheme edge from `offset` on."""
    index = length = 0
    while index < len(pieces) and length < offset:
        length += len(pieces[index][0])
        index += 1
    pieces[index:index] = bracket
