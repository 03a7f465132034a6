"""Korean."""

from __future__ import annotations

import unicodedata

import regex

from .document import Mention, Zero
from .edits import Edit
from .grammar_ko import MENTIONS, case_of, is_polite, pronoun_form, with_particle
from .language import Language, Wording

_OPENING_QUOTES = regex.compile(r"[\"'“‘「『(]*")


class KoreanWording(Wording):
    def pronoun(self, zero: Zero, entity: list[Mention]) -> str | None:
        if zero.form or not zero.person:
            return zero.form
        line = self.text[zero.offset :].partition("\n")[0]
        return pronoun_form(zero.person, zero.role or "subject", is_polite(line))

    def spell(self, zero: Zero, case: str) -> str | None:
        line = self.text[zero.offset :].partition("\n")[0]
        return zero.person and pronoun_form(zero.person, case, is_polite(line))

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
    pronouns={word: person for person, words in MENTIONS.items() for word in words.split()},
    topic_particle="[은는]",
    closing="[요다까죠니냐자래네지야어아해줘봐게군]",
    running_on="[을를의]|에게|한테|에서|하고|처럼|보다",
    no_speaker="웃음|한숨|소리|음악|박수|기침|울음|효과음|[며다]$",
    persons={
        "그": "3sg_m",
        "그녀": "3sg_f",
        "그것": "3sg_n",
        "그들": "3pl",
        "남": "3sg_m",
        "여": "3sg_f",
    },
    samples=(
        "내일 회의에 조금 늦을 것 같아요. 혹시 자료를 먼저 보셨어요?",
        "어제 도서관에서 책을 빌렸다. 오늘은 집에서 쉬고 싶다. 비가 많이 온다.",
    ),
)
