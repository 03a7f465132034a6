"""Japanese."""

from __future__ import annotations

from functools import cached_property

import regex

from .document import Mention, Zero, is_zero
from .edits import Edit
from .language import Language, Wording
from .text import LINE_BREAK, SpanIndex, sentence_spans

_PARTICLES = {"subject": "が", "object": "を", "indirect_object": "に", "possessor": "の"}
_FORMS = {"1sg": "私", "1pl": "私たち", "2sg": "あなた", "2pl": "あなたたち"}
_MENTIONS = {
    "1sg": "私 わたし わたくし あたし 僕 ぼく 俺 おれ オレ わし",
    "1pl": "私たち 私達 わたしたち 僕たち 僕ら 俺たち 俺ら 我々 私ども",
    "2sg": "あなた 君 きみ お前 おまえ あんた", "2pl": "あなたたち 君たち お前たち お前ら あんたたち",
    "3sg_m": "彼", "3sg_f": "彼女", "3sg_n": "それ これ あれ",
    "3pl": "彼ら 彼女ら 彼女たち それら これら",
}  # fmt: skip
_PRONOUNS = {word: person for person, words in _MENTIONS.items() for word in words.split()}
_THIRD_PERSON = frozenset(("彼", "彼女", "彼ら", "彼女ら", "彼女たち", "これ", "それ"))
_NOUN_LETTER = r"[\p{Han}\p{Katakana}\p{Latin}\p{Nd}ー]"
# Corpora label only a compound's last part: 図書館 of 県立青葉図書館.
_COMPOUND = regex.compile(rf"(?r)(?:{_NOUN_LETTER}+[・＝\u3000]?)*")
_NOMINAL = regex.compile(rf".*(?:{_NOUN_LETTER}|たち|[^いくさたなるうつ]\b)", regex.DOTALL)
_NO_NAME = regex.compile(
    r"[こそあど](?:れら?|こ|ちら|の)|もの|こと|ため|とき|ところ|自[分身ら]|私たち?|私"
)
_TOPIC_TAIL = regex.compile(r"[」』]?(?:\s*[（(][^（）()]*[）)])*\s*(?:とは|は|も)[、，,]?\s*")
_LONGEST_NAME = 30


class JapaneseWording(Wording):
    third_person = _THIRD_PERSON

    def name(self, entity: list[Mention], offset: int) -> str | None:
        names = (self._compound(mention) for mention in entity if self.is_name(mention))
        return next((name for name in names if len(name) <= _LONGEST_NAME), None)

    def is_name(self, mention: Mention) -> bool:
        """Not a pronoun, a formal noun, or a verb: events have chains too."""
        words = self.words(mention)
        is_empty = words in _THIRD_PERSON or _NO_NAME.fullmatch(words) or LINE_BREAK.search(words)
        return not is_empty and bool(_NOMINAL.fullmatch(words))

    def pronoun(self, zero: Zero, entity: list[Mention]) -> str | None:
        """Third persons get none: 彼 or それ in every clause is not Japanese."""
        return zero.form or _FORMS.get(zero.person or "")

    def spell(self, zero: Zero, case: str) -> str | None:
        return zero.person and _MENTIONS[zero.person].split()[0] + _PARTICLES.get(case, "は")

    def is_redundant(self, zero: Zero, entity: list[Mention]) -> bool:
        overt = (m for m in reversed(entity) if m[1] <= zero.offset and not is_zero(m))
        start = self._sentence(zero.offset)[0]
        return zero.role == "subject" and any(
            m[0] >= start and _TOPIC_TAIL.fullmatch(self.text, m[1], zero.offset) for m in overt
        )

    def insert(self, zero: Zero, word: str, is_name: bool) -> Edit:
        particle = _PARTICLES[zero.role or "subject"]
        start, end = self._sentence(zero.offset)
        if particle == "が" and zero.offset == start and "は" not in self.text[start:end]:
            particle = "は"
        return Edit(zero.offset, zero.offset, word + particle)

    def _compound(self, mention: Mention) -> str:
        before = _COMPOUND.match(self.text, max(mention[0] - _LONGEST_NAME, 0), mention[0])
        return (before[0] if before else "") + self.words(mention)

    def _sentence(self, offset: int) -> tuple[int, int]:
        return self._sentences.spans[self._sentences.find(offset) or 0]

    @cached_property
    def _sentences(self) -> SpanIndex:
        return SpanIndex(sentence_spans(self.text) or [(0, 0)])


LANGUAGE = Language(
    "ja",
    JapaneseWording,
    letters=r"[\p{Hiragana}\p{Katakana}]",
    letter_weight=4,
    model="ja",
    example="山田春子は画家である。京都で生まれた。",
    samples=(
        "青葉図書館は、町の東にある公立の図書館である。1962年に開館し、1998年に現在の場所へ移転した。"
        "郷土資料を多く所蔵しており、毎年秋には展示会を開いている。",
        "山田春子は、日本の画家である。京都で生まれ、若いころに東京へ移った。"
        "風景画を得意とし、晩年は故郷の川を描き続けた。",
    ),
    pronouns=_PRONOUNS,
    topic_particle="は",
    closing="[よねかわぞさ]|[でま]す|[でま]した|ません|ない|だ",
    running_on="[をはへ]",
    no_speaker="[笑泣音声咳]|ため息|拍手",
    persons={"彼": "3sg_m", "彼女": "3sg_f", "それ": "3sg_n", "彼ら": "3pl"},
    clause_marks="，。；！？、",
)
