"""Korean."""

from __future__ import annotations

import unicodedata

import regex

from .document import Mention, Zero
from .edits import Edit
from .grammar_ko import case_of, is_polite, pronoun_form, with_particle
from .language import Language, Wording

_OPENING_QUOTES = regex.compile(r"[\"'“‘「『(]*")


class KoreanWording(Wording):
    def pronoun(self, zero: Zero, entity: list[Mention]) -> str | None:
        if zero.form or not zero.person:
            return zero.form
        line = self.text[zero.offset :].partition("\n")[0]
        return pronoun_form(zero.person, zero.role or "subject", is_polite(line))

    def insert(self, zero: Zero, word: str, is_name: bool) -> Edit:
        if is_name:
            word = with_particle(word, case_of(zero.form, zero.role))
        quotes = _OPENING_QUOTES.match(self.text, zero.offset)
        offset = quotes.end() if quotes else zero.offset
        nearby = self.text[max(offset - 40, 0) : offset + 40]
        if regex.search("[\u1100-\u11ff]", nearby) and not regex.search("[가-힣]", nearby):
            word = unicodedata.normalize("NFD", word)
        before, after = self.text[max(offset - 1, 0) : offset], self.text[offset : offset + 1]
        lead = " " if before.isalnum() else ""
        return Edit(offset, offset, lead + word + ("" if lead and not after.isalnum() else " "))


LANGUAGE = Language(
    "ko",
    KoreanWording,
    letters=r"\p{Hangul}",
    letter_weight=2,
    model="ko",
    example="지금 나가도 되나요?",
    samples=(
        "내일 회의에 조금 늦을 것 같아요. 혹시 자료를 먼저 보셨어요?",
        "어제 도서관에서 책을 빌렸다. 오늘은 집에서 쉬고 싶다. 비가 많이 온다.",
    ),
)
