"""Restoring in Chinese."""

from __future__ import annotations

from bisect import bisect_left
from functools import cached_property

import regex

from .document import Document, Mention, Zero, is_zero
from .edits import Edit
from .names_zh import Kind, short_name
from .text import SpanIndex, quotation_spans
from .wording import Wording, most_common

_FORMS = {
    "1sg": "我", "1pl": "我们", "2sg": "你", "2pl": "你们",
    "3sg_m": "他", "3sg_f": "她", "3sg_n": "它", "3pl": "他们",
}  # fmt: skip
_PERSONAL = frozenset(one + many for one in "他她它牠" for many in ("", "们", "們"))
_PLACE_WORD = regex.compile(
    r"[里裡裏外上下前后後左右东東西南北][面边邊头頭]|周[边邊围圍]|四周|附近|旁[边邊]|对面|對面|隔壁|[内內]部|[中][间間]"
    r"|[身手家心][上里裡裏中边邊]"
)
_CLAUSE_OPENING = regex.compile(r"(?r)[，,。；;：:！!？?\s]")
_TOPIC_TAIL = regex.compile(
    r"(?:\s*[（(][^（）()]*(?:[（(][^（）()]*[）)][^（）()]*)*[）)])*[ \t]*[，,：:]?[ \t]*"
)
_SHORT_KINSHIP = regex.compile(r"[父母妻夫子女兄弟姐妹](?![亲親母子儿兒妹弟姐人女])")
# Nouns that state a sex, which the model's guess must not overrule.
_GENDERED = {
    "他": regex.compile(
        r"(?:男[子人孩生士性友]|先生|父|父[亲親]|爸|[爷爺哥弟叔舅]|[儿兒]子|丈夫|老公|王子)$"
    ),
    "她": regex.compile(
        r"(?:女[子人孩生士性友儿兒王]?|小姐|母[亲親]|[妈媽姐妹婆姨]|奶奶|妻子?|夫人|太太|姑娘|公主)$"
    ),
}
_LATIN_OR_DIGIT = regex.compile(r"[\p{Latin}\p{Nd}]")


class ChineseWording(Wording):
    third_person = _PERSONAL | {"其"}

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._turns = SpanIndex([(turn.start, turn.end) for turn in document.turns])
        self._quotations = SpanIndex(quotation_spans(self.text))
        # By an entity's first mention: long chains are asked about many times.
        self._names: dict[Mention, list[tuple[str, int]]] = {}
        self._pronouns: dict[Mention, str | None] = {}

    def name(self, entity: list[Mention], offset: int) -> str | None:
        if entity[0] not in self._names:
            found = [(n, m[0]) for m in entity if (n := short_name(self.words(m)))]
            found.sort(key=lambda item: item[0][0])
            self._names[entity[0]] = [(name, start) for (_, name), start in found]
        for name, start in self._names[entity[0]]:
            # 我妈 is somebody else in another mouth.
            if name[0] not in "我你妳您咱" or self._is_same_voice(start, offset):
                return name
        return None

    def is_name(self, mention: Mention) -> bool:
        found = short_name(self.words(mention))
        return found is not None and found[0] != Kind.DESCRIPTION

    def pronoun(self, zero: Zero, entity: list[Mention]) -> str | None:
        form = zero.form or _FORMS.get(zero.person or "")
        if not zero.is_participant:
            if entity[0] not in self._pronouns:
                self._pronouns[entity[0]] = self._entity_pronoun(entity)
            form = self._pronouns[entity[0]] or form
        elif form == "你" and self._voice(zero.offset) in self._polite_voices:
            form = "您"
        return form and (form.replace("们", "們") if self._is_traditional else form)

    def is_redundant(self, zero: Zero, entity: list[Mention]) -> bool:
        place = bisect_left(entity, (zero.offset, zero.offset))
        last = next(
            (m for m in reversed(entity[max(place - 3, 0) : place]) if not is_zero(m)), None
        )
        if last is None:
            return False
        if zero.role != "object":
            return not zero.is_participant and self._is_bare_topic(last, zero.offset)
        clause = self._clause_start(zero.offset)
        return last[0] >= clause or self._is_bare_topic(last, clause)

    def insert(self, zero: Zero, word: str, is_name: bool) -> Edit:
        if zero.role == "possessor" and not _PLACE_WORD.match(self.text, zero.offset):
            word += "的"
        return self._spaced(zero.offset, zero.offset, word)

    def replace(self, mention: Mention, name: str) -> Edit | None:
        start, end = mention
        if self.words(mention) == "其":
            # 其 is "his" or "him", and only its neighbours tell which.
            if start == self._clause_start(start) or mention[0] in self._starts_of_longer_mentions:
                name += "之" if _SHORT_KINSHIP.match(self.text, end) else "的"
            elif self.text[start - 1] not in "将將把使令让讓称稱":
                return None
        return self._spaced(start, end, name)

    def _spaced(self, start: int, end: int, word: str) -> Edit:
        """Keep a Latin name from running into a Latin word or a number."""
        if start and _LATIN_OR_DIGIT.match(word[0]) and _LATIN_OR_DIGIT.match(self.text, start - 1):
            word = " " + word
        if _LATIN_OR_DIGIT.match(word[-1]) and _LATIN_OR_DIGIT.match(self.text, end):
            word += " "
        return Edit(start, end, word)

    def _entity_pronoun(self, entity: list[Mention]) -> str | None:
        words = [self.words(m) for m in entity]
        if overt := [word for word in words if word in _PERSONAL]:
            return most_common(overt)
        zeros = [self.zeros[m] for m in entity if is_zero(m)]
        guess = most_common([z.form for z in zeros if z.form and not z.is_participant])
        stated = [form for form, nouns in _GENDERED.items() for word in words if nouns.search(word)]
        return most_common(stated) if stated and guess in _GENDERED else guess

    def _clause_start(self, offset: int) -> int:
        mark = _CLAUSE_OPENING.search(self.text, 0, offset)
        return mark.end() if mark else 0

    def _is_bare_topic(self, mention: Mention, offset: int) -> bool:
        """Whether the mention opens a clause, and only brackets and a comma follow to `offset`."""
        follows = mention[1] <= offset and _TOPIC_TAIL.fullmatch(self.text, mention[1], offset)
        opening = self.text[self._clause_start(mention[0]) : mention[0]]
        return bool(follows) and not any(map(str.isalnum, opening))

    def _voice(self, offset: int) -> tuple[str | None, int | None]:
        turn = self._turns.find(offset)
        speaker = None if turn is None else self.document.turns[turn].speaker
        return speaker, self._quotations.find(offset)

    def _is_same_voice(self, first: int, second: int) -> bool:
        # Without turns, each line may have its own speaker.
        is_known = (
            self.document.turns or "\n" not in self.text[min(first, second) : max(first, second)]
        )
        return bool(is_known) and self._voice(first) == self._voice(second)

    @cached_property
    def _polite_voices(self) -> set[tuple[str | None, int | None]]:
        polite, plain = (
            {self._voice(match.start()) for match in regex.finditer(you, self.text)}
            for you in ("您", "你")
        )
        return polite - plain

    @cached_property
    def _starts_of_longer_mentions(self) -> set[int]:
        return {m[0] for m in self.document.cluster_numbers() if m[1] - m[0] > 1}

    @cached_property
    def _is_traditional(self) -> bool:
        """Each script has a national encoding that lacks the other's own characters."""
        han = "".join(regex.findall(r"\p{Han}", self.text))
        return len(han.encode("big5", "ignore")) > len(han.encode("gb2312", "ignore"))
