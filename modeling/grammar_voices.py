"""What Korean and Japanese wording share: who is speaking, and what an entity is best called."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property

import regex

from .document import Document, Mention, Zero, is_zero
from .language import Wording, most_common
from .text import LINE_BREAK, SpanIndex, quotation_spans, sentence_spans

_TITLE_MARKS = ("《》", "〈〉", "『』", "「」")
_PAIRS = ("()", "（）", "“”", "‘’", *_TITLE_MARKS)
_ASIDE = regex.compile(r" ?[(（][^()（）]*[)）]")
_ORNAMENTS = regex.compile(r"^[^\p{L}\p{N}\p{Ps}\p{Pi}]+|[\s\p{So}\p{Cf},、，。]+$")


class VoicedWording(Wording):
    """For languages that repeat a name rather than say "he", and whose "I" shows the speaker."""

    pronouns: Mapping[str, str]
    no_name: regex.Pattern[str]  # a whole mention that names nothing
    pointing: regex.Pattern[str]  # the opening of "that man" and "his mother"
    possessed: regex.Pattern[str]  # of "my mother", who is somebody else in another mouth
    address: regex.Pattern[str]  # the end of a name or title that one calls a person by
    self_reference: regex.Pattern[str]  # "I", "we" and "you" in running text
    longest_name = 30

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._turns = SpanIndex([(turn.start, turn.end) for turn in document.turns])
        self._quotations = SpanIndex(quotation_spans(self.text))
        self._sentences = SpanIndex(sentence_spans(self.text) or [(0, 0)])
        self._lines = [found.start() for found in LINE_BREAK.finditer(self.text)]
        # By an entity's first mention and size: long chains are asked about many times.
        self._called: dict[tuple[Mention, int], dict[Hashable, list[tuple[int, str]]]] = {}

    def bare(self, mention: Mention) -> str:
        """The mention's words, composed, and without grammar that clings to them."""
        return self.words(mention)

    def is_name(self, mention: Mention) -> bool:
        return (name := self._short_name(mention)) is not None and self.stands_alone(name)

    def stands_alone(self, name: str) -> bool:
        return not self.pointing.match(name)

    def points_back(self, mention: Mention) -> bool:
        return bool(self.pointing.match(self.bare(mention)))

    def name(self, entity: list[Mention], offset: int) -> str | None:
        called = self._names_of(entity)
        if names := called.get("name"):
            first, last = names[0][1], _last_before(names, offset)
            return first if last in first else last
        others = called.get(("possessed", self.voice(offset))) or called.get("pointing")
        return _last_before(others, offset) if others else None

    def given_pronoun(self, zero: Zero, entity: list[Mention]) -> str | None:
        """The "he" or "she" of a person whom the text never names. Any other would be a guess."""
        called = self._names_of(entity)
        if self.name(entity, zero.offset) or "personal" not in called:
            return None
        return _last_before(called["personal"], zero.offset)

    def own_word(self, zero: Zero) -> str | None:
        """What this speaker says elsewhere for "I", "we" or "you"."""
        return self._own_words.get((self.voice(zero.offset), self.level(zero.offset), zero.person))

    def addressed_as(self, zero: Zero, entity: list[Mention]) -> str | None:
        """The name or title that "you" has been called by. Known speakers each have their own."""
        speaker = self.voice(zero.offset) if self.document.turns else None
        names = self._names_of(entity).get(("address", speaker))
        return _last_before(names, zero.offset) if names and zero.person == "2sg" else None

    def level(self, offset: int) -> Hashable:
        """The speech level, where a speaker's words change with it."""
        return None

    def voice(self, offset: int) -> Hashable:
        """Without speakers, each line may have its own."""
        turn = self._turns.find(offset)
        speaker = "" if turn is None else self.document.turns[turn].speaker
        return speaker or bisect_left(self._lines, offset), self._quotations.find(offset)

    def sentence(self, offset: int) -> tuple[int, int]:
        """A quotation's end is that of its last sentence."""
        start, end = self._sentences.spans[self._sentences.find(offset) or 0]
        quoted = self._quotations.find(offset)
        return start, end if quoted is None else min(end, self._quotations.spans[quoted][1])

    @cached_property
    def _own_words(self) -> dict[Hashable, str | None]:
        said = defaultdict(list)
        for found in self.self_reference.finditer(self.text):
            key = (self.voice(found.start()), self.level(found.start()), self.pronouns[found[0]])
            said[key].append(found[0])
        return {key: most_common(words) for key, words in said.items()}

    def _names_of(self, entity: list[Mention]) -> dict[Hashable, list[tuple[int, str]]]:
        key = (entity[0], len(entity))
        if key not in self._called:
            self._called[key] = {}
            for mention in (m for m in entity if not is_zero(m)):
                for kind, name in self._uses(mention):
                    self._called[key].setdefault(kind, []).append((mention[0], name))
        return self._called[key]

    def _uses(self, mention: Mention) -> Iterator[tuple[Hashable, str]]:
        words, voice = self.bare(mention), self.voice(mention[0])
        if words in self.third_person and self.pronouns.get(words, "3sg_n") != "3sg_n":
            yield "personal", words
        if (name := self._short_name(mention)) is None:
            return
        if self.possessed.match(name):
            yield ("possessed", voice), name
        elif not self.stands_alone(name):
            yield "pointing", name
        else:
            yield "name", name
            if self.address.search(name):
                yield ("address", voice if self.document.turns else None), name

    def _short_name(self, mention: Mention) -> str | None:
        name = _ORNAMENTS.sub("", _ASIDE.sub("", self.bare(mention)))
        is_whole = all(name.count(a) == name.count(b) for a, b in map(tuple, _PAIRS))
        is_empty = (
            name in self.pronouns or name in self.third_person or self.no_name.fullmatch(name)
        )
        if is_empty or not is_whole or not 0 < len(name) <= self.longest_name:
            return None
        around = (
            self.text[max(mention[0] - 1, 0) : mention[0]] + self.text[mention[1] : mention[1] + 1]
        )
        name = name.join(around) if around in _TITLE_MARKS else name
        return None if LINE_BREAK.search(name) else name


def _last_before(names: list[tuple[int, str]], offset: int) -> str:
    return names[max(bisect_left(names, (offset,)) - 1, 0)][1]
