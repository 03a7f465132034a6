"""Korean."""

from __future__ import annotations

import unicodedata

import regex

from .document import Mention, Zero
from .edits import Edit
from .grammar_ko import (
    FOLLOWING_PARTICLE,
    MENTIONS,
    case_of,
    fitted,
    inflected,
    is_polite,
    pronoun_form,
    with_particle,
)
from .grammar_voices import VoicedWording
from .language import Language

_PRONOUNS = {word: person for person, words in MENTIONS.items() for word in words.split()}
_OPENING_QUOTES = regex.compile(r"[\"'“‘「『(]*")
# A pronoun that has swallowed its particle.
_CONTRACTED = {"건": "topic", "게": "subject", "걸": "object"}
_OWN_PARTICLE = regex.compile(r"(?<=\w\w)(?:[가는은를을]|에게|께서)$")
_INDEFINITE = regex.compile(r"^(?:한|어떤|어느) (?=\w)")
_PROPOSAL = regex.compile(r"(?:자|자고|시다)\W*$")
# One clause that ends in "they say that ...".
_HEARSAY = regex.compile(r"^[^,]*(?:대|이래|[다라](?:더라|던데))요?\W*$")
_STEMS = {"내": "나", "난": "나", "제": "저", "넌": "너", "네": "너", "니": "너", "우린": "우리"}
_LONGEST_ENDING = 60  # of a sentence, in characters: all that its speech level depends on


class KoreanWording(VoicedWording):
    pronouns = _PRONOUNS
    third_person = {word for word, person in _PRONOUNS.items() if person[0] == "3"}
    third_person |= {"걔", "얘", "쟤", "그분", "이분", "그이", "그놈"}
    no_name = regex.compile(r"자[기신]들?|본인|[여거저]기|[이그저]|둘|남|것|거|.* [것거]")
    pointing = regex.compile(
        r"(?:[이그저]|[이그저]런|해당|같은|그(?:녀|들)?의|자[기신]의?) "
        r"|[이그저][곳쪽](?!\w)|[거여]기$"
    )
    possessed = regex.compile(r"(?:[내제네니]|우리|저희|너희|[나저너]의|당신의?) ")
    address = regex.compile(
        r"(?:님|씨|선배|엄마|아빠|[어할]머니|아버지|오빠|언니|누나|형|아저씨|아주머니|이모|삼촌)$"
    )
    self_reference = regex.compile(
        r"(?<!\w)(?:[나저너](?=[는도를]\b|한테|에게)|[내제네니](?=가\b)|[난넌]\b|우리|저희|자네|당신)"
    )

    def bare(self, mention: Mention) -> str:
        """Some corpora label a mention with its particle."""
        words = _INDEFINITE.sub("", _composed(self.words(mention)))
        if (particle := _OWN_PARTICLE.search(words)) and not self._goes_on(mention):
            stem = words[: particle.start()]
            return stem if fitted(stem, particle[0]) == words else words
        return words

    def level(self, offset: int) -> bool:
        return is_polite(self._ending(offset))

    def spell(self, zero: Zero, case: str) -> str | None:
        return zero.person and pronoun_form(zero.person, case or "subject", self.level(zero.offset))

    def pronoun(self, zero: Zero, entity: list[Mention]) -> str | None:
        case = case_of(zero.form, zero.role)
        form = zero.form or self.spell(zero, case)
        if not zero.is_participant:
            if word := self.given_pronoun(zero, entity):
                return with_particle(word, case)
            # A label may say "she" of somebody whom the text never mentions. A model only guesses.
            return form if zero.score is None and not self.name(entity, zero.offset) else None
        if zero.person == "1pl" and zero.role == "subject" and self._is_proposal(zero.offset):
            return "우리"
        if own := self.own_word(zero):
            return inflected(_STEMS.get(own, own), case)
        if _composed(form or "").startswith("당신") and (name := self.addressed_as(zero, entity)):
            return with_particle(name, case)
        return form

    def is_redundant(self, zero: Zero, entity: list[Mention]) -> bool:
        """What is passed on from others is seldom about oneself, so a guessed "I" is left out."""
        is_guess = zero.score is not None and (zero.person, zero.role) == ("1sg", "subject")
        return is_guess and bool(_HEARSAY.match(self._ending(zero.offset)))

    def insert(self, zero: Zero, word: str, is_name: bool) -> Edit:
        if is_name:
            word = with_particle(word, case_of(zero.form, zero.role))
        quotes = _OPENING_QUOTES.match(self.text, zero.offset)
        offset = quotes.end() if quotes else zero.offset
        before, after = self.text[max(offset - 1, 0) : offset], self.text[offset : offset + 1]
        lead = " " if before.isalnum() else ""
        word = lead + word + ("" if lead and not after.isalnum() else " ")
        return Edit(offset, offset, self._as_around(offset, word))

    def replace(self, mention: Mention, name: str) -> Edit | None:
        """The particle after the pronoun changes with the name's last sound."""
        start, end = mention
        words = _composed(self.words(mention))
        rest = regex.match(r"\p{Hangul}{0,12}", self.text, pos=end)
        tail = rest[0] if rest else ""
        if words in self.third_person and words[-1] in _CONTRACTED:
            name = with_particle(name, _CONTRACTED[words[-1]])
        elif words == "그" and not tail:  # "that", before a noun
            return None
        elif particle := FOLLOWING_PARTICLE.match(_composed(tail)):
            name = fitted(name, particle[0])
            end += len(particle[0] if tail == _composed(tail) else _decomposed(particle[0]))
        elif (bare := self.bare(mention)) != words and words.startswith(bare):
            name = fitted(name, words[len(bare) :])
        return Edit(start, end, self._as_around(start, name))

    def _goes_on(self, mention: Mention) -> bool:
        return self.text[mention[1] : mention[1] + 1].isalnum()

    def _ending(self, offset: int) -> str:
        end = self.sentence(offset)[1]
        return _composed(self.text[max(offset, end - _LONGEST_ENDING) : end])

    def _is_proposal(self, offset: int) -> bool:
        """Such a sentence takes a bare 우리."""
        return bool(_PROPOSAL.search(self._ending(offset)))

    def _as_around(self, offset: int, word: str) -> str:
        nearby = self.text[max(offset - 40, 0) : offset + 40]
        is_apart = regex.search("[\u1100-\u11ff]", nearby) and not regex.search("[가-힣]", nearby)
        return _decomposed(word) if is_apart else word


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", text)


LANGUAGE = Language(
    "ko",
    KoreanWording,
    letters=r"\p{Hangul}",
    letter_weight=2,
    model="ko-doc",
    offline_model="ko",
    example="내일 학교에 가도 되나요?",
    pronouns=_PRONOUNS,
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
