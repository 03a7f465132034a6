"""Proposes dropped pronouns for a Korean sentence from its English translation."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..modeling.document import Zero
from ..modeling.grammar_ko import is_polite, pronoun_form
from ..modeling.morphemes import Morpheme


class Pronoun(NamedTuple):
    person: str
    role: str


_SUBJECTS = {"i": "1sg", "we": "1pl", "he": "3sg_m", "she": "3sg_f", "they": "3pl"}
_OBJECTS = {"me": "1sg", "us": "1pl", "him": "3sg_m", "her": "3sg_f", "them": "3pl"}
_SET_PHRASES = re.compile(
    r"\b(?:thank you|thanks|excuse me|pardon me|you're welcome|see you"
    r"|(?:i'm|i am) (?:so |very )?sorry"
    r"|nice to meet you|how are you|i (?:see|mean|know)(?=\s*[,.!])|you know(?=\s*,))"
)
_BEFORE_SUBJECT = frozenset(
    "do does did don't didn't are aren't were weren't have haven't had can can't could "
    "couldn't will won't would wouldn't should shouldn't shall may might must if when while "
    "because that and but so or what where why how who which whether think know hope sure "
    "before after unless as since than".split()
)
_AFTER_OBJECT = frozenset(
    "a an the to for with at in on about that this some up out off back again so and if".split()
)
_GIVING = frozenset(
    "tell told give gave show showed send sent lend lent bring brought ask asked teach "
    "taught recommend buy bought get to for let inform remind".split()
)
_KOREAN_PRONOUNS = {
    "1sg": ("나", "내", "저", "제", "저희", "우리"),
    "1pl": ("우리", "저희"),
    "2sg": (
        "너",
        "네",
        "니",
        "당신",
        "자네",
        "그대",
        "너희",
        "여러분",
        "님",
        "씨",
        "손님",
        "고객",
        "선생",
    ),
    "3sg_m": ("그", "그분", "걔", "쟤", "얘", "남자", "사람", "분", "애"),
    "3sg_f": ("그녀", "그분", "걔", "쟤", "얘", "여자", "사람", "분", "애"),
    "3pl": ("그", "그것", "들", "걔", "걔네"),
}
_NOMINAL = ("NP", "NNG", "NNB", "XSN")


def english_pronouns(english: str) -> list[Pronoun]:
    """Personal pronouns as subject or object, outside set phrases, in order."""
    text = _SET_PHRASES.sub(
        ",", re.sub(r"\s*['’]\s*(?=(?:s|m|re|ve|ll|d|t)\b)", "'", english.lower())
    )
    words = ["", *re.findall(r"[a-z']+|[,.!?;:\"]", text), ""]
    found = []
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        stem, contracted, _ = word.partition("'")
        object_role = "indirect_object" if before in _GIVING else "object"
        if word == "let's":
            found.append(Pronoun("1pl", "subject"))
        elif stem in _SUBJECTS:
            found.append(Pronoun(_SUBJECTS[stem], "subject"))
        elif stem == "you":
            is_subject = contracted or before in _BEFORE_SUBJECT or not before.isalpha()
            found.append(Pronoun("2sg", "subject" if is_subject else object_role))
        elif word in _OBJECTS and (word != "her" or not after.isalpha() or after in _AFTER_OBJECT):
            found.append(Pronoun(_OBJECTS[word], object_role))
    return found


def has_counterpart(pronoun: Pronoun, morphemes: Sequence[Morpheme]) -> bool:
    """Whether the Korean names that participant, by a pronoun or by a noun such as 그 사람."""
    forms = _KOREAN_PRONOUNS[pronoun.person]
    for morpheme, following in zip(morphemes, [*morphemes[1:], None], strict=False):
        tag = following.tag if following else ""
        if morpheme.form in forms and morpheme.tag in _NOMINAL and tag != "JKG":
            return True
        # Any noun can be what "he", "she" or "they" translates.
        is_subject = following is not None and (
            tag == "JKS" or (following.form in ("은", "는") and tag == "JX")
        )
        if pronoun.person[0] == "3" and (
            morpheme.tag == "NNP" or (is_subject and pronoun.role == "subject")
        ):
            return True
    return False


def propose(korean: str, english: str, morphemes: Sequence[Morpheme]) -> list[Zero]:
    """A zero for each English pronoun that has no counterpart, once for each person."""
    zeros: dict[str, Zero] = {}
    for pronoun in english_pronouns(english) if morphemes else ():
        # "Them" is more often things than people.
        if (
            pronoun.person in zeros
            or pronoun == ("3pl", "object")
            or has_counterpart(pronoun, morphemes)
        ):
            continue
        is_subject = pronoun.role == "subject"
        offset = _subject_place(morphemes) if is_subject else _object_place(morphemes)
        form = pronoun_form(
            pronoun.person, "topic" if is_subject else pronoun.role, is_polite(korean)
        )
        zeros[pronoun.person] = Zero(offset, pronoun.role, form, pronoun.person)
    return sorted(zeros.values(), key=lambda zero: (zero.offset, zero.role != "subject"))


def _subject_place(morphemes: Sequence[Morpheme]) -> int:
    """The first word that is no interjection or conjunction."""
    opening = {m.word for m in morphemes if m.tag in ("IC", "MAJ")}
    return next((m.word for m in morphemes if m.word not in opening), morphemes[0].word)


def _object_place(morphemes: Sequence[Morpheme]) -> int:
    """Before the last main verb."""
    verbs = [m.word for m in morphemes if m.tag in ("VV", "XSV")]
    return verbs[-1] if verbs else _subject_place(morphemes)
