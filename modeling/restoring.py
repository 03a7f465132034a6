"""Writes a document's zeros back into its text."""

from __future__ import annotations

from collections.abc import Collection

from .document import PERSONS, ROLES, Document, InputError, Mention, Zero, is_zero
from .edits import Edit, Restored
from .text import SpanIndex, guess_language, sentence_spans
from .wording import Wording
from .wording_ja import JapaneseWording
from .wording_ko import KoreanWording
from .wording_zh import ChineseWording

STYLES = ("natural", "names", "sparse")
_WORDINGS: dict[str | None, type[Wording]] = {
    "zh": ChineseWording,
    "ko": KoreanWording,
    "ja": JapaneseWording,
}


def restore(
    document: Document,
    *,
    style: str = "natural",
    min_score: float = 0.0,
    pronouns: bool = False,
    roles: Collection[str] | None = None,
    skip_persons: Collection[str] = (),
    brackets: bool = False,
    language: str | None = None,
) -> Restored:
    """Restore every zero that scores `min_score` or more, or has no score.

    `pronouns` also turns overt third-person pronouns into names. `roles` keeps to zeros in those
    roles, and `brackets` marks what is written in. `language` defaults to a guess from the script.
    """
    check_options(style=style, min_score=min_score, roles=roles, skip_persons=skip_persons)
    wording = wording_for(document, language)
    writer = _Writer(document, wording, style)
    edits: list[Edit] = []
    for mention in sorted({*writer.entities, *wording.zeros}):
        if is_zero(mention):
            zero = wording.zeros[mention]
            is_wanted = zero.person not in skip_persons and (roles is None or zero.role in roles)
            is_wanted &= zero.score is None or zero.score >= min_score
            edit = writer.write_zero(mention, zero) if is_wanted else None
        else:
            edit = writer.pass_mention(mention, replace_pronoun=pronouns)
        # Only labels that put a zero inside a pronoun can make two edits collide.
        if edit is not None and (not edits or edits[-1].end <= edit.start):
            edits.append(_bracketed(edit) if brackets else edit)
    return Restored(document.text, edits)


def wording_for(document: Document, language: str | None) -> Wording:
    return _WORDINGS.get(language or guess_language(document.text), Wording)(document)


def check_options(
    *,
    style: str = "natural",
    min_score: float | None = None,
    roles: Collection[str] | None = None,
    skip_persons: Collection[str] = (),
) -> None:
    if style not in STYLES:
        raise InputError(f"There is no style {style!r}. Choose from {', '.join(STYLES)}.")
    if min_score is not None and not 0 <= min_score <= 1:
        raise InputError(f"min_score is {min_score}. It must be from 0 to 1.")
    if not set(roles or ()) <= set(ROLES):
        raise InputError(f"Cannot keep to {roles!r}. Give a list from {', '.join(ROLES)}.")
    if not set(skip_persons) <= set(PERSONS):
        raise InputError(f"Cannot skip {skip_persons!r}. Give a list from {', '.join(PERSONS)}.")


def _bracketed(edit: Edit) -> Edit:
    words = edit.text.strip()
    return Edit(edit.start, edit.end, edit.text.replace(words, f"[{words}]", 1))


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
