"""What the user knows of a text's people: their names, aliases and pronouns."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import regex

from .document import Document, InputError, Mention
from .languages import known_languages
from .text import SpanIndex, quotation_spans

KEYS = {"name": "name", "alias": "aliases", "aliases": "aliases"}
KEYS |= dict.fromkeys(("person", "pronoun", "pronouns", "gender", "sex"), "person")
_PERSONS = {
    word: person
    for person, words in {
        "3sg_m": "he him m male man", "3sg_f": "she her f female woman",
        "3sg_n": "it", "3pl": "they them",
    }.items()
    for word in (person, *words.split())
}  # fmt: skip
_SEPARATOR = regex.compile(r"[,;|/，；、\r\n]")
_LONGEST_NAME = 100


@dataclass(frozen=True)
class Member:
    name: str
    aliases: tuple[str, ...] = ()
    person: str | None = None


class Cast:
    """Members by each name that they go by. `rows` are (where, entry) pairs."""

    def __init__(self, rows: Iterable[tuple[str, Any]] = ()) -> None:
        self.members: dict[str, Member] = {}
        places: dict[str, str] = {}
        for where, entry in rows:
            member = _parse_member(entry, where)
            words = (member.name, *member.aliases)
            for word in {unicodedata.normalize(form, w) for w in words for form in ("NFC", "NFD")}:
                if word in places:
                    raise InputError(
                        f"{where}: {word} already names {self.members[word].name} "
                        f"({places[word]}). Give a name or alias to one member only."
                    )
                self.members[word], places[word] = member, where
        self.pattern = regex.compile(
            r"\L<words>" if places else "(?!)", words=[*places], ignore_unused=True
        )

    def __bool__(self) -> bool:
        return bool(self.members)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cast) and self.members == other.members

    def name_of(self, words: str) -> str:
        """A member's name for an alias. Any other words stay."""
        return self.members[words].name if words in self.members else words

    def with_named_speakers(self, document: Document) -> Document:
        turns = [replace(turn, speaker=self.name_of(turn.speaker)) for turn in document.turns]
        return replace(document, turns=turns)

    def speaking(self, document: Document, offsets: Iterable[int]) -> list[Member | None]:
        """The member who says "I" at each offset. In a quotation, that is somebody else."""
        turns = SpanIndex([(turn.start, turn.end) for turn in document.turns])
        quotations = SpanIndex(quotation_spans(document.text))
        return [
            None
            if (turn := turns.find(offset)) is None or quotations.find(offset) is not None
            else self.members.get(document.turns[turn].speaker)
            for offset in offsets
        ]

    def of_chains(self, document: Document) -> dict[Mention, Member]:
        """The member of each chain that names one or speaks as one, by its first mention."""
        own = [m for m, zero in document.zeros_by_mention().items() if zero.person == "1sg"]
        speakers = dict(zip(own, self.speaking(document, (m[0] for m in own)), strict=True))
        found = {}
        for chain in document.clusters if self else ():
            named = [self.members.get(document.text[m[0] : m[1]]) for m in chain]
            if member := next(filter(None, [*named, *map(speakers.get, chain)]), None):
                found[chain[0]] = member
        return found


NO_CAST = Cast()


def as_cast(cast: Any) -> Cast:
    """Accept None, or a list of names or of mappings with `name`, `aliases` and `person`."""
    if cast is None or hasattr(cast, "of_chains"):  # isinstance fails between copies of remote code
        return cast or NO_CAST
    if isinstance(cast, str | Mapping) or not isinstance(cast, Iterable):
        raise InputError('A cast is a list, like [{"name": "林悦", "aliases": ["小林"]}].')
    return Cast((f"cast member {number}", entry) for number, entry in enumerate(cast, 1))


def _parse_member(entry: Any, where: str) -> Member:
    given: dict[str, Any] = {}
    for key, value in (entry if isinstance(entry, Mapping) else {"name": entry}).items():
        if (name := KEYS.get(str(key).strip().casefold())) is None:
            raise InputError(f"{where}: there is no key {key!r}. Use name, aliases and person.")
        given[name] = given.get(name) or value
    aliases = given.get("aliases") or []
    aliases = aliases if isinstance(aliases, list | tuple) else _SEPARATOR.split(str(aliases))
    words = [_word(given.get("name"), where), *(_word(a, where) for a in aliases if str(a).strip())]
    return Member(words[0], tuple(words[1:]), _person(given.get("person"), where))


def _word(value: Any, where: str) -> str:
    word = " ".join(value.split()) if isinstance(value, str) else ""
    if len(word) > _LONGEST_NAME or not regex.search(r"\w", word):
        raise InputError(
            f"{where}: a name is text of up to {_LONGEST_NAME} characters, not {value!r:.40}."
        )
    return word


def _person(value: Any, where: str) -> str | None:
    word = unicodedata.normalize("NFKC", str(value or "")).partition("/")[0].strip().casefold()
    persons = _PERSONS | {
        w: p for lang in known_languages().values() for w, p in lang.persons.items()
    }
    if word and word not in persons:
        raise InputError(
            f"{where}: {value!r:.40} is no pronoun. Write he, she, it or they, or nothing."
        )
    return persons.get(word)
