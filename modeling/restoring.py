"""Writes a document's zeros back into its text."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from .document import PERSONS, Document, InputError, Mention, Zero, is_zero
from .edits import Edit, Restored
from .text import SpanIndex, guess_language, sentence_spans
from .wording import Wording
from .wording_ko import KoreanWording
from .wording_zh import ChineseWording

STYLES = ("natural", "names", "sparse")
_WORDINGS: dict[str | None, type[Wording]] = {"zh": ChineseWording, "ko": KoreanWording}


def restore(
    document: Document,
    *,
    style: str = "natural",
    min_score: float = 0.0,
    pronouns: bool = False,
    skip_persons: Collection[str] = (),
    language: str | None = None,
) -> Restored:
    """Restore every zero that scores `min_score` or more, or has no score.

    `pronouns` also turns overt third-person pronouns into names. `language` defaults to a guess
    from the script.
    """
    check_options(style, min_score, skip_persons)
    wording = _WORDINGS.get(language or guess_language(document.text), Wording)(document)
    writer = _Writer(document, wording, style)
    edits: list[Edit] = []
    for mention in sorted({*writer.entities, *wording.zeros}):
        if is_zero(mention):
            zero = wording.zeros[mention]
            is_wanted = zero.person not in skip_persons
            is_wanted &= zero.score is None or zero.score >= min_score
            edit = writer.write_zero(mention, zero) if is_wanted else None
        else:
            edit = writer.pass_mention(mention, replace_pronoun=pronouns)
        # Only labels that put a zero inside a pronoun can make two edits collide.
        if edit is not None and (not edits or edits[-1].end <= edit.start):
            edits.append(edit)
    return Restored(document.text, edits)


def check_options(style: str, min_score: float | None, skip_persons: Collection[str]) -> None:
    if style not in STYLES:
        raise InputError(f"There is no style {style!r}. Choose from {', '.join(STYLES)}.")
    if min_score is not None and not 0 <= min_score <= 1:
        raise InputError(f"min_score is {min_score}. It must be from 0 to 1.")
    if not set(skip_persons) <= set(PERSONS):
        raise InputError(f"Cannot skip {skip_persons!r}. Give a list from {', '.join(PERSONS)}.")


@dataclass
class ResolvedDocument(Document):
    """A model's prediction. It knows the model's language and default `min_score`."""

    language: str | None = field(default=None, repr=False, compare=False)
    min_score: float = field(default=0.0, repr=False, compare=False)

    def restore(self, *, min_score: float | None = None, **options: Any) -> Restored:
        """Takes the options of `restore`."""
        threshold = self.min_score if min_score is None else min_score
        return restore(self, min_score=threshold, **{"language": self.language, **options})


class _Writer:
    """Goes through the mentions in order, and remembers whom each sentence has named."""

    def __init__(self, document: Document, wording: Wording, style: str) -> None:
        self.wording, self.style = wording, style
        self.entities = {m: cluster for cluster in document.clusters for m in cluster}
        self.antecedents = document.antecedents()
        self.sentences = SpanIndex(sentence_spans(document.text))
        self.named: set[tuple[int | None, Mention]] = set()

    def write_zero(self, mention: Mention, zero: Zero) -> Edit | None:
        antecedent = self.antecedents.get(mention)
        entity = self.entities.get(mention) or sorted({mention, antecedent or mention})
        if self.wording.is_redundant(zero, entity):
            return None
        if antecedent is not None and not zero.is_participant:
            is_new = self._note(entity, zero.offset)
            if self.style == "sparse" and not is_new:
                return None
            if (is_new or self.style == "names") and (
                name := self.wording.name(entity, zero.offset)
            ):
                return self.wording.insert(zero, name, is_name=True)
        pronoun = self.wording.pronoun(zero, entity)
        return self.wording.insert(zero, pronoun, is_name=False) if pronoun else None

    def pass_mention(self, mention: Mention, replace_pronoun: bool) -> Edit | None:
        entity = self.entities[mention]
        is_due = self._note(entity, mention[0]) or self.style == "names"
        if replace_pronoun and is_due and self.wording.words(mention) in self.wording.third_person:
            name = self.wording.name(entity, mention[0])
            return self.wording.replace(mention, name) if name else None
        return None

    def _note(self, entity: list[Mention], offset: int) -> bool:
        """Record that this sentence names the entity, and say whether that is news."""
        key = (self.sentences.find(offset), entity[0])
        is_new = key not in self.named
        self.named.add(key)
        return is_new
