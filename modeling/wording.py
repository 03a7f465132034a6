"""What restoring needs to know about a language."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection

from .document import Document, Mention, Zero, is_zero
from .edits import Edit
from .text import LINE_BREAK

_LONGEST_NAME = 40


class Wording:
    """Plain wording for any language with spaces. Subclasses know their grammar."""

    third_person: Collection[str] = ()

    def __init__(self, document: Document) -> None:
        self.document, self.text = document, document.text
        self.zeros = document.zeros_by_mention()

    def words(self, mention: Mention) -> str:
        return self.text[mention[0] : mention[1]]

    def name(self, entity: list[Mention], offset: int) -> str | None:
        """What to call an entity at an offset; None where a pronoun reads better."""
        return next((self.words(mention) for mention in entity if self.is_name(mention)), None)

    def is_name(self, mention: Mention) -> bool:
        """Whether a reader of this mention alone knows what is meant."""
        words = self.words(mention)
        return 0 < len(words) <= _LONGEST_NAME and not LINE_BREAK.search(words)

    def names(self, mention: Mention, entity: list[Mention]) -> bool:
        """Whether the mention is a name, or as good as any other of its entity."""
        best = None if is_zero(mention) else self.name(entity, mention[0])
        return self.is_name(mention) or (best is not None and best in self.words(mention))

    def pronoun(self, zero: Zero, entity: list[Mention]) -> str | None:
        return zero.form

    def is_redundant(self, zero: Zero, entity: list[Mention]) -> bool:
        """Whether the text reads better with nothing at this zero."""
        return False

    def insert(self, zero: Zero, word: str, is_name: bool) -> Edit:
        before, after = (
            self.text[zero.offset - 1 : zero.offset],
            self.text[zero.offset : zero.offset + 1],
        )
        if before.isalnum() and not after.isalnum():
            return Edit(zero.offset, zero.offset, " " + word)
        return Edit(zero.offset, zero.offset, word + " ")

    def replace(self, mention: Mention, name: str) -> Edit | None:
        """The edit that turns an overt pronoun into a name, if that is safe."""
        return Edit(mention[0], mention[1], name)


def most_common(words: list[str]) -> str | None:
    return Counter(words).most_common(1)[0][0] if words else None
