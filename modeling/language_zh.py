"""Chinese."""

from __future__ import annotations

from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

import regex

from .document import Document, Mention, Zero, is_zero
from .edits import Edit
from .language import Language, Wording, most_common
from .names_zh import Kind, may_be_same, short_name
from .text import SpanIndex, quotation_spans

_FORMS = {
    "1sg": "我", "1pl": "我们", "2sg": "你", "2pl": "你们",
    "3sg_m": "他", "3sg_f": "她", "3sg_n": "它", "3pl": "他们",
}  # fmt: skip
_PERSONAL = frozenset(one + many for one in "他她它牠" for many in ("", "们", "們"))
_PLACE_WORD = regex.compile(
    r"[里裡裏外上下前后後左右东東西南北][面边邊头頭]|周[边邊围圍]|四周|附近|旁[边邊]|对面|對面|隔壁|[内內]部|[中][间間]"
    r"|[身手家心][上里裡裏中边邊]"
)
_CLAUSE_END = regex.compile(r"[，,。；;：:！!？?\s]")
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
_OWNER = regex.compile(r"(?<owner>[他她它牠][们們]?|自己)(?:自己)?的?(?=.)")
_NUMERAL = r"[\d〇一二两兩三四五六七八九十百千万萬亿億半]"
# A figure, and then a clause that only says how it has moved: 12万辆，同比增长四成.
_AFTER_FIGURE = regex.compile(rf"(?<={_NUMERAL}[%％]?\p{{L}}{{0,4}}[，,] ?)")
_TREND = regex.compile(
    r"(?:同比|[环環]比|[较較比][上去前同]\p{Han}{1,5}?|年均|分[别別])?"
    rf"(?:[增涨漲降跌][长長加幅低了]?|[上下][升涨漲降跌滑]|[减減]少|提[高升])[了约約近逾超过過达達]*{_NUMERAL}"
    r"|同比|[环環]比"
)
_LETTER = regex.compile(r"[\p{L}\p{N}]")
_LATIN_OR_DIGIT = regex.compile(r"[\p{Latin}\p{Nd}]")


class _Names(NamedTuple):
    """What an entity is called."""

    ranked: dict[str, list[int]]  # where each name occurs, the best name first
    proper: list[tuple[int, str]]  # each proper name, in text order


class ChineseWording(Wording):
    third_person = _PERSONAL | {"其"}

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._turns = SpanIndex([(turn.start, turn.end) for turn in document.turns])
        self._quotations = SpanIndex(quotation_spans(self.text))
        # By an entity's first mention and size: long chains are asked about many times.
        self._names: dict[tuple[Mention, int], _Names] = {}
        self._pronouns: dict[Mention, tuple[str | None, bool]] = {}

    def name(self, entity: list[Mention], offset: int) -> str | None:
        ranked, proper = self._names_of(entity)
        if proper:
            # Where a chain has fused two people, the one named last is the likelier.
            first, last = proper[0][1], proper[max(bisect_left(proper, (offset,)) - 1, 0)][1]
            return first if may_be_same(first, last) else last
        for name, starts in ranked.items():
            # 我妈 is somebody else in another mouth.
            start = starts[max(bisect_left(starts, offset) - 1, 0)]
            if name[0] not in "我你妳您咱" or self._is_same_voice(start, offset):
                return name
        return None

    def is_name(self, mention: Mention) -> bool:
        found = short_name(self.words(mention))
        return found is not None and found[0] != Kind.DESCRIPTION

    def stands_alone(self, name: str) -> bool:
        return name[0] not in "这這那该該此"

    def points_back(self, mention: Mention) -> bool:
        return not self.stands_alone(self.words(mention))

    def pronoun(self, zero: Zero, entity: list[Mention]) -> str | None:
        form = zero.form or _FORMS.get(zero.person or "")
        if not zero.is_participant:
            if entity[0] not in self._pronouns:
                self._pronouns[entity[0]] = self._entity_pronoun(entity)
            own, is_given = self._pronouns[entity[0]]
            form = own or form
            if not is_given:  # 他们 states no sex
                form = None if form in _GENDERED else form and form.replace("她", "他")
        elif form == "你" and self._voice(zero.offset) in self._polite_voices:
            form = "您"
        return form and (form.replace("们", "們") if self._is_traditional else form)

    def withholds_pronoun(self, zero: Zero, entity: list[Mention]) -> bool:
        return self.pronoun(zero, entity) is None

    def is_redundant(self, zero: Zero, entity: list[Mention]) -> bool:
        if _AFTER_FIGURE.match(self.text, zero.offset) and _TREND.match(self.text, zero.offset):
            return True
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

    def _names_of(self, entity: list[Mention]) -> _Names:
        key = (entity[0], len(entity))
        if key not in self._names:
            self._names[key] = _Names({}, [])  # ends the search, where two entities own each other
            found = [(name[0], m[0], name[1]) for m in entity if (name := self._short_name(m))]
            names = _Names({}, [(start, name) for kind, start, name in found if kind == Kind.NAME])
            for _, start, words in sorted(found):
                names.ranked.setdefault(words, []).append(start)
            self._names[key] = names
        return self._names[key]

    def _short_name(self, mention: Mention) -> tuple[Kind, str] | None:
        """他的妹妹 serves as a name only once 他 has one."""
        words = self.words(mention)
        if not (owned := _OWNER.match(words)):
            return short_name(words)
        owner = self.entities.get((mention[0], mention[0] + owned.end("owner")))
        thing = short_name(words[owned.end() :])
        if not owner or not thing or _OWNER.match(self.words(owner[0])) or mention in owner:
            return None
        name = self.name(owner, mention[0])
        return (Kind.DESCRIPTION, f"{name}的{thing[1]}") if name else None

    def _entity_pronoun(self, entity: list[Mention]) -> tuple[str | None, bool]:
        """The entity's pronoun, and whether the text gives it or it is only a guess."""
        if entity[0] in self.persons:
            return _FORMS[self.persons[entity[0]]], True
        words = [self.words(m) for m in entity]
        if overt := [word for word in words if word in _PERSONAL]:
            return most_common(overt), True
        zeros = [self.zeros[m] for m in entity if is_zero(m)]
        guess = most_common([z.form for z in zeros if z.form and not z.is_participant])
        stated = [form for form, nouns in _GENDERED.items() for word in words if nouns.search(word)]
        return (most_common(stated), True) if stated and guess in _GENDERED else (guess, False)

    def _clause_start(self, offset: int) -> int:
        return self._clause_starts[bisect_left(self._clause_starts, offset + 1) - 1]

    @cached_property
    def _clause_starts(self) -> list[int]:
        return [0, *(mark.end() for mark in _CLAUSE_END.finditer(self.text))]

    def _is_bare_topic(self, mention: Mention, offset: int) -> bool:
        """Whether the mention opens a clause, and only brackets and a comma follow to `offset`."""
        follows = mention[1] <= offset and _TOPIC_TAIL.fullmatch(self.text, mention[1], offset)
        return bool(follows) and not _LETTER.search(
            self.text, self._clause_start(mention[0]), mention[0]
        )

    def _voice(self, offset: int) -> tuple[str | None, int | None]:
        turn = self._turns.find(offset)
        speaker = None if turn is None else self.document.turns[turn].speaker
        return speaker, self._quotations.find(offset)

    def _is_same_voice(self, first: int, second: int) -> bool:
        # Without turns, each line may have its own speaker.
        is_known = self.document.turns or self.text.find("\n", *sorted((first, second))) < 0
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


LANGUAGE = Language(
    "zh",
    ChineseWording,
    letters=r"\p{Han}",
    model="zh",
    example="小王来了，又走了。",
    samples=(
        "林秀英今年六十二岁，退休前在县图书馆工作。她每天早上去河边散步，回来以后就坐在窗前写信。"
        "儿子在上海开了一家小公司，平时很忙，一年只回来两次。上个月他寄来一台电脑，还在电话里教她怎么用。",
        "青石桥位于镇子的东头，建于清代，全长四十米。桥面用整块的石板铺成，两边各有十二根柱子。"
        "它在去年的洪水中受损，今年春天修好以后，重新向游客开放。",
        "陈经理昨天见了两位客户，谈了整整一个下午。客户对价格不太满意，说回去以后再考虑。"
        "陈经理连夜改了方案，今天一早就发给了他们。",
    ),
    clause_marks="，。；！？、",
    closing="[了吗嗎吧呢啊呀啦嘛哦喔哈呗唄么麼没沒]",
    running_on="[把被跟]|因[为為]|所以|但是|可是|如果|而且",
    no_speaker="[说說道问問答喊叫是了想]$|^[我你他她]|[笑哭叹嘆咳声聲音响響铃鈴]|注意|沉默|停[顿頓]|鼓掌",
    persons={form: person for person, form in _FORMS.items() if person[0] == "3"}
    | {"她们": "3pl", "男": "3sg_m", "女": "3sg_f"},
    # Traditional script has more pronouns than simplified, and OpenCC leaves them.
    variants=(("妳", "你"), ("牠", "它"), ("祂", "他")),
)
