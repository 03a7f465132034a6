"""Japanese."""

from __future__ import annotations

from bisect import bisect_left
from functools import cached_property

import regex

from .document import Mention, Zero, is_zero
from .edits import Edit
from .grammar_voices import VoicedWording
from .language import Language

_PARTICLES = {"subject": "が", "object": "を", "indirect_object": "に", "possessor": "の"}
_MENTIONS = {
    "1sg": "私 わたし わたくし あたし 僕 ぼく 俺 おれ オレ わし",
    "1pl": "私たち 私達 わたしたち 僕たち 僕ら 俺たち 俺ら 我々 私ども",
    "2sg": "あなた 君 きみ お前 おまえ あんた",
    "2pl": "あなたたち 君たち お前たち お前ら あんたたち",
    "3sg_m": "彼", "3sg_f": "彼女", "3sg_n": "それ これ あれ",
    "3pl": "彼ら 彼女ら 彼女たち それら これら",
}  # fmt: skip
_PRONOUNS = {word: person for person, words in _MENTIONS.items() for word in words.split()}
_NOUN_LETTER = r"[\p{Han}\p{Katakana}\p{Latin}\p{Nd}ー]"
_COMPOUND = regex.compile(rf"(?r)(?:{_NOUN_LETTER}+[・＝\u3000]?)*")
_NOMINAL = regex.compile(rf".*(?:{_NOUN_LETTER}|たち|[^いくさたなるうつ]\b)", regex.DOTALL)
_INDEFINITE = regex.compile(r"^(?:ある|一[人匹羽頭]の|ひとりの)(?=\p{Han}|\p{Katakana})")
_TOPIC_TAIL = regex.compile(r"[」』]?(?:\s*[（(][^（）()]*[）)])*\s*(?:とは|は|も)[、，,]?\s*")


class JapaneseWording(VoicedWording):
    pronouns = _PRONOUNS
    third_person = {word for word, person in _PRONOUNS.items() if person[0] == "3"}
    third_person |= {"あいつ", "そいつ", "こいつ"}
    no_name = regex.compile(
        r"[こそあど](?:れら?|こ|ちら|っち|の)|あそこ|もの|こと|ため|とき|ところ|自[分身ら]|本人|うち|.*の"
    )
    pointing = regex.compile(
        r"[こそあ](?:の|んな)|[こそ](?:こ|ちら)$|あそこ$|(?:彼女?ら?|自分)の|[同本当][社店校作書氏国市町駅]$"
    )
    possessed = regex.compile(r"(?:\L<words>|うち)の", words=[*_PRONOUNS])
    address = regex.compile(
        "(?:さん|さま|様|ちゃん|くん|君|先生|先輩|[部課社店会係]長|主任|監督|ママ|パパ)$"
    )
    self_reference = regex.compile(
        r"(?<![\p{Han}\p{Katakana}])(?:私たち|私ども|[僕俺](?:たち|ら)|我々|[私僕俺]|あたし|わたく?し|オレ|お前|あんた"
        r"|(?<=^|[\s\p{P}])(?:君|ぼく|おれ|わし))(?=[はがのもをにと、 \u3000])"
    )

    def bare(self, mention: Mention) -> str:
        if not self._labels_heads:
            return _INDEFINITE.sub("", self.words(mention))
        before = _COMPOUND.match(self.text, max(mention[0] - self.longest_name, 0), mention[0])
        is_noun = _NOMINAL.fullmatch(self.words(mention))  # events have chains too
        return (before[0] if before else "") + self.words(mention) if is_noun else ""

    def spell(self, zero: Zero, case: str) -> str | None:
        return zero.person and _MENTIONS[zero.person].split()[0] + _PARTICLES.get(case, "は")

    def pronoun(self, zero: Zero, entity: list[Mention]) -> str | None:
        """Without its particle. 彼 or それ in every clause is not Japanese."""
        if not zero.is_participant:
            return self.given_pronoun(zero, entity)
        plain = _MENTIONS[zero.person or ""].split()[0]
        return self.own_word(zero) or self.addressed_as(zero, entity) or plain

    def is_redundant(self, zero: Zero, entity: list[Mention]) -> bool:
        place, start = (
            bisect_left(entity, (zero.offset, zero.offset)),
            self.sentence(zero.offset)[0],
        )
        return zero.role == "subject" and any(
            m[0] >= start and not is_zero(m) and _TOPIC_TAIL.fullmatch(self.text, m[1], zero.offset)
            for m in entity[max(place - 3, 0) : place]
        )

    def insert(self, zero: Zero, word: str, is_name: bool) -> Edit:
        particle = _PARTICLES[zero.role or "subject"]
        start, end = self.sentence(zero.offset)
        if zero.form and zero.form[-1] in "はがをにの":
            particle = zero.form[-1]
        elif particle == "が" and zero.offset == start and self.text.find("は", start, end) < 0:
            particle = "は"
        return Edit(zero.offset, zero.offset, word + particle)

    def replace(self, mention: Mention, name: str) -> Edit | None:
        """それ often goes without a particle, where a name would run into the next noun."""
        runs_on = regex.match(_NOUN_LETTER, self.text, pos=mention[1])
        return Edit(mention[0], mention[1], name + "、" * bool(runs_on))

    @cached_property
    def _labels_heads(self) -> bool:
        """The Kyoto corpora give zeros no pronoun, and label only 図書館 of 県立青葉図書館."""
        return bool(self.zeros) and not any(zero.form for zero in self.document.zeros)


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
