"""What the rest of the code may ask of a language. Each `language_*.py` answers for one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from .document import Document, Mention, Zero, is_zero
from .edits import Edit
from .text import LINE_BREAK

TOPIC = "topic"  # the case of a subject that the sentence is about
_LONGEST_NAME = 40


class Wording:
    """Plain wording for any language with spaces. Subclasses know their grammar."""

    third_person: Collection[str] = ()

    def __init__(self, document: Document) -> None:
        self.document, self.text = document, document.text
        self.zeros = document.zeros_by_mention()
        self.entities = {mention: chain for chain in document.clusters for mention in chain}
        self.persons: dict[Mention, str] = {}  # what a cast says, by an entity's first mention
        self.antecedents = document.antecedents()
        for zero, antecedent in self.antecedents.items():  # a link may be all that a record gives
            self.entities.setdefault(zero, self.entities.setdefault(antecedent, [antecedent]))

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
        if is_zero(mention) or self.is_name(mention):
            return not is_zero(mention)
        best = self.name(entity, mention[0])
        own = (self.words(mention), self.name([mention], mention[0]) or "")
        return best is not None and any(best in words for words in own)

    def stands_alone(self, name: str) -> bool:
        """Whether a name still says who is meant once the text before it is cut off."""
        return True

    def points_back(self, mention: Mention) -> bool:
        """Whether the mention is a demonstrative, such as "this one" or "that film"."""
        return False

    def pronoun(self, zero: Zero, entity: list[Mention]) -> str | None:
        return zero.form

    def spell(self, zero: Zero, case: str) -> str | None:
        """The `form` of a zero, from its person and its case: a role, or "topic"."""
        return None

    def withholds_pronoun(self, zero: Zero, entity: list[Mention]) -> bool:
        """Whether a pronoun would say more than the text does, so that the name must stand in."""
        return False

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


@dataclass(frozen=True)
class Language:
    """Everything that one language needs. The defaults suit any language with spaces."""

    code: str | None = None
    wording: type[Wording] = Wording
    # A text is in the language whose letters weigh most in it. Korean and Japanese also use
    # Chinese characters, so their own letters weigh more.
    letters: str = "(?!)"
    letter_weight: float = 1.0
    model: str | None = None  # the bundled one that `auto` picks
    offline_model: str | None = None  # and where that one's encoder cannot be downloaded
    example: str = "Your text."  # for model cards
    samples: tuple[str, ...] = ()  # to compare back ends on
    clause_marks: str = ""  # beside , ; ! and ?
    closing: str = "(?!)"  # words that end an utterance, so a line that ends in one is whole
    running_on: str = "(?!)"  # words that cannot end one
    no_speaker: str = "(?!)"  # found in what looks like a speaker's label, and is a sound or speech
    persons: Mapping[str, str] = field(default_factory=dict)  # how a cast may give a pronoun
    pronouns: Mapping[str, str] = field(default_factory=dict)  # their persons, as mentions
    topic_particle: str = "(?!)"
    variants: tuple[tuple[str, str], ...] = ()  # letters to read as others, when folding scripts


def most_common(words: list[str]) -> str | None:
    return Counter(words).most_common(1)[0][0] if words else None
