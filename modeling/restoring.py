"""Writes a document's zeros back into its text."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from .cast import NO_CAST, Cast, as_cast
from .document import PERSONS, ROLES, Document, InputError, Mention, Zero, is_zero
from .edits import Edit, Restored
from .language import Wording
from .languages import find_language
from .participants import with_own_persons
from .text import SpanIndex, sentence_spans

STYLES = ("natural", "names", "sparse")


@dataclass(frozen=True, kw_only=True)
class RestoreOptions:
    """What to write, and how.

    Attributes:
        style: "natural" names an entity once in a sentence and then uses its pronoun, "names"
            always names it, and "sparse" names it once and then writes nothing.
        min_score: leave out zeros that score less. Those without a score are always written.
        pronouns: also turn overt third-person pronouns into names.
        demonstratives: and so too "this one" and "that film".
        roles: write only zeros in these roles.
        skip_persons: leave out these persons, such as "2sg".
        brackets: put what is written between [ and ].
        language: whose grammar to follow. By default, it is told from the script.
        cast: people who are restored by their name and pronoun there. It changes no link.
    """

    style: str = "natural"
    min_score: float | None = None
    pronouns: bool = False
    demonstratives: bool = False
    roles: Collection[str] | None = None
    skip_persons: Collection[str] = ()
    brackets: bool = False
    language: str | None = None
    cast: Any = None

    def __post_init__(self) -> None:
        roles, persons = self.roles, self.skip_persons
        if self.style not in STYLES:
            raise InputError(f"There is no style {self.style!r}. Choose from {', '.join(STYLES)}.")
        if self.min_score is not None and not 0 <= self.min_score <= 1:
            raise InputError(f"min_score is {self.min_score}. It must be from 0 to 1.")
        if not set(roles or ()) <= set(ROLES):
            raise InputError(f"Cannot keep to {roles!r}. Give a list from {', '.join(ROLES)}.")
        if not set(persons) <= set(PERSONS):
            raise InputError(f"Cannot skip {persons!r}. Give a list from {', '.join(PERSONS)}.")

    def wants(self, zero: Zero) -> bool:
        is_sure = zero.score is None or zero.score >= (self.min_score or 0)
        is_role = self.roles is None or zero.role in self.roles
        return is_sure and is_role and zero.person not in self.skip_persons


def restore(document: Document, **options: Any) -> Restored:
    """Write a document's zeros into its text. Takes the fields of `RestoreOptions`.

    >>> record = {"text": "小王来了，又走了。", "clusters": [[[0, 2], [5, 5]]]}
    >>> restore(Document.from_dict(record), style="names").text
    '小王来了，小王又走了。'
    """
    writer = Writer(document, RestoreOptions(**options))
    return Restored(document.text, [written.edit for written in writer.write()])


def wording_for(document: Document, language: str | None, cast: Cast = NO_CAST) -> Wording:
    return find_language(language, document.text).wording(with_own_persons(document, cast=cast))


class Written(NamedTuple):
    mention: Mention
    edit: Edit
    name: str | None  # None for a pronoun


class Writer:
    """Goes through the mentions in order, and remembers whom each stretch of text has named.

    The stretches are sentences, unless `passages` are given. Each of those must be readable
    alone: it gets only names, and a pronoun in it does not count as naming its entity.
    """

    def __init__(
        self,
        document: Document,
        options: RestoreOptions,
        passages: list[tuple[int, int]] | None = None,
        allows: Callable[[Edit], bool] = lambda edit: True,
    ) -> None:
        cast, self.options, self.allows = as_cast(options.cast), options, allows
        self.wording = wording_for(document, options.language, cast)
        self.members = cast.of_chains(self.wording.document)
        self.wording.persons = {first: m.person for first, m in self.members.items() if m.person}
        self.stands_alone = passages is not None
        self.stretches = SpanIndex(passages or sentence_spans(document.text))

    def write(self) -> Iterator[Written]:
        """In text order, and never overlapping."""
        wording, done = self.wording, 0
        named: set[tuple[int | None, Mention]] = set()
        for mention in sorted({*wording.entities, *wording.zeros}):
            entity = wording.entities.get(mention, [mention])
            key = (self.stretches.find(mention[0]), entity[0])
            write = self._zero if is_zero(mention) else self._overt
            written = write(mention, entity, key not in named)
            if written is not None and not self.allows(written.edit):
                written = None
            # Only labels that put a zero inside a pronoun can make two edits collide.
            if written is not None and done <= written.edit.start:
                done = written.edit.end
                yield _bracketed(written) if self.options.brackets else written
                if mention in wording.antecedents and not wording.zeros[mention].is_participant:
                    named.add(key)
            if not is_zero(mention) and key not in named:
                is_named = not self.stands_alone or written or wording.names(mention, entity)
                named |= {key} if is_named else set()

    def name(self, entity: list[Mention], offset: int) -> str | None:
        member = self.members.get(entity[0])
        name = member.name if member else self.wording.name(entity, offset)
        is_idle = name and self.stands_alone and not member and not self.wording.stands_alone(name)
        return None if is_idle else name

    def _zero(self, mention: Mention, entity: list[Mention], is_new: bool) -> Written | None:
        wording, style = self.wording, self.options.style
        zero = wording.zeros[mention]
        is_known = mention in wording.antecedents or entity[0] in self.members
        is_linked = is_known and not zero.is_participant
        is_spare = is_linked and style == "sparse" and not is_new
        if is_spare or not self.options.wants(zero) or wording.is_redundant(zero, entity):
            return None
        pronoun = None if self.stands_alone else wording.pronoun(zero, entity)
        is_due = is_new or style == "names" or wording.withholds_pronoun(zero, entity)
        if is_linked and is_due and (name := self.name(entity, zero.offset)):
            return Written(mention, wording.insert(zero, name, is_name=True), name)
        if pronoun:
            return Written(mention, wording.insert(zero, pronoun, is_name=False), None)
        return None

    def _overt(self, mention: Mention, entity: list[Mention], is_new: bool) -> Written | None:
        wording, options = self.wording, self.options
        words = wording.words(mention)
        is_pronoun = unicodedata.normalize("NFC", words) in wording.third_person
        is_pointer = options.demonstratives and (is_pronoun or wording.points_back(mention))
        if (is_pointer or (options.pronouns and is_pronoun)) and (
            is_new or options.style == "names"
        ):
            name = self.name(entity, mention[0])
            if name and name not in words and (edit := wording.replace(mention, name)):
                return Written(mention, edit, name)
        return None


def _bracketed(written: Written) -> Written:
    edit, words = written.edit, written.edit.text.strip()
    marked = Edit(edit.start, edit.end, edit.text.replace(words, f"[{words}]", 1))
    return written._replace(edit=marked)
