"""The record that holds gold data and predictions in every language. Standard library only."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from importlib import import_module
from itertools import pairwise
from numbers import Integral, Real
from typing import Any, TypeVar

ROLES = ("subject", "object", "indirect_object", "possessor")
PERSONS = ("1sg", "1pl", "2sg", "2pl", "3sg_m", "3sg_f", "3sg_n", "3pl")
NOT_DROPPED = "not_dropped"

# (start, end) for a span, (p, p) for a zero, (p, p, k) for the k-th further zero in its gap.
# Plain tuple order is text order.
Mention = tuple[int, ...]
_DocumentT = TypeVar("_DocumentT", bound="Document")


class InputError(ValueError):
    """Bad input. The message names the place and the cure."""


class ModelError(InputError):
    """A model that cannot be found or loaded, as against a bad text."""


class DataWarning(UserWarning):
    """Input that was accepted under a stated rule, or that could not be used in full."""


def is_zero(mention: Mention) -> bool:
    return mention[0] == mention[1]


def zero_mention(offset: int, slot: int = 0) -> Mention:
    return (offset, offset, slot) if slot else (offset, offset)


def slot_of(mention: Mention) -> int:
    return mention[2] if len(mention) > 2 else 0


@dataclass(frozen=True)
class Turn:
    """`text[start:end]` is said by `speaker`. An empty name is an unknown speaker."""

    start: int
    end: int
    speaker: str


@dataclass(frozen=True)
class Labelled:
    """Which labels of a gold record are complete, and over which stretch of its text."""

    chains: bool = True
    zeros: bool = True
    antecedents: bool = True
    start: int = 0
    end: int | None = None

    def covers(self, mention: Mention) -> bool:
        return self.start <= mention[0] and (self.end is None or mention[1] <= self.end)


@dataclass(frozen=True)
class Head:
    """A mention's head word, and its words where they are not just the tokens of its span."""

    head: Mention | None = None
    words: tuple[Mention, ...] = ()


@dataclass(frozen=True)
class Zero:
    """A dropped pronoun, to be written before `text[offset]`.

    `form` is the pronoun that fits, `antecedent` the (start, end) of the mention that it is linked
    to, and `score` its chance of being right as a whole.

    `unresolved` stands for `"antecedent": null`. A zero with neither that nor an antecedent
    leaves the question to its cluster, as gold data does.
    """

    offset: int
    role: str | None = None
    form: str | None = None
    person: str | None = None
    antecedent: Mention | None = None
    score: float | None = None
    unresolved: bool = False
    deps: tuple[tuple[Mention, str], ...] = ()  # (parent word, relation)
    extra: dict[str, Any] = field(default_factory=dict, hash=False)

    @property
    def is_participant(self) -> bool:
        """Whether it stands for the speaker or the addressee."""
        return self.person is not None and self.person[0] != "3"

    def to_dict(self) -> dict[str, Any]:
        record: dict[str, Any] = {"offset": self.offset}
        for name in ("role", "form", "person"):
            if getattr(self, name) is not None:
                record[name] = getattr(self, name)
        if self.antecedent is not None:
            record["antecedent"] = list(self.antecedent)
        elif self.unresolved:
            record["antecedent"] = None
        if self.score is not None:
            record["score"] = self.score
        if self.deps:
            record["deps"] = [{"parent": list(p), "relation": name} for p, name in self.deps]
        return record | self.extra


@dataclass
class Document:
    """A text with its entities and zeros. Offsets index `text`, end exclusive.

    Attributes:
        turns: who speaks where.
        clusters: each entity's mentions as (start, end), in order. A zero is (p, p).
        zeros: every dropped pronoun, linked or not.
        labelled: for gold data, which labels are complete.
        extra: the record's other fields, which are kept as they are.

    >>> record = {"text": "小王来了，又走了。", "clusters": [[[0, 2], [5, 5]]]}
    >>> Document.from_dict(record).antecedents()
    {(5, 5): (0, 2)}
    """

    text: str
    id: str | int | None = None
    turns: list[Turn] = field(default_factory=list)
    clusters: list[list[Mention]] = field(default_factory=list)
    zeros: list[Zero] = field(default_factory=list)
    genre: str | None = None
    labelled: Labelled = Labelled()
    tokens: list[Mention] = field(default_factory=list)
    sentences: list[Mention] = field(default_factory=list)
    heads: dict[Mention, Head] = field(default_factory=dict)
    extra: dict[str, Any] = field(default_factory=dict)

    def _repr_html_(self) -> str | None:
        try:
            view = import_module("..view.page", __package__)
        except ImportError:  # a checkpoint's own copy of this file has no view beside it
            return None
        return str(view.to_html(self, whole_page=False))

    @classmethod
    def from_dict(
        cls: type[_DocumentT], record: Mapping[str, Any], where: str = "record"
    ) -> _DocumentT:
        """Validate a record. `where` opens every error and warning."""
        try:
            return cls(**_parse_record(record, where))
        except InputError as error:
            raise InputError(f"{where}: {error}") from None

    @classmethod
    def from_dialogue(cls: type[_DocumentT], dialogue: Iterable[Sequence[str]]) -> _DocumentT:
        """Join (speaker, utterance) pairs into one text, a turn to a line."""
        utterances, turns, start = [], [], 0
        for number, pair in enumerate(dialogue, 1):
            if not _is_list(pair) or len(pair) != 2 or not isinstance(pair[1], str):
                raise InputError(f"turn {number}: {_show(pair)} is not a (speaker, text) pair.")
            turns.append({"start": start, "end": start + len(pair[1]), "speaker": pair[0]})
            utterances.append(pair[1])
            start += len(pair[1]) + 1
        return cls.from_dict({"text": "\n".join(utterances), "turns": turns}, "dialogue")

    def to_dict(self) -> dict[str, Any]:
        """The record, ready for JSON."""
        record: dict[str, Any] = {} if self.id is None else {"id": self.id}
        record["text"] = self.text
        if self.genre is not None:
            record["genre"] = self.genre
        if self.turns:
            record["turns"] = [asdict(turn) for turn in self.turns]
        record["clusters"] = [[list(mention) for mention in cluster] for cluster in self.clusters]
        record["zeros"] = [zero.to_dict() for zero in self.zeros]
        if vars(self.labelled) != vars(Labelled()):  # the class may be another copy of this code's
            record["labelled"] = asdict(self.labelled)
        for name, spans in (("tokens", self.tokens), ("sentences", self.sentences)):
            if spans:
                record[name] = [list(span) for span in spans]
        if self.heads:
            record["heads"] = [
                {
                    "mention": list(m),
                    "head": h.head and list(h.head),
                    "words": list(map(list, h.words)),
                }
                for m, h in self.heads.items()
            ]
        return record | self.extra

    def without_labels(self) -> Document:
        return replace(self, clusters=[], zeros=[], heads={}, labelled=Labelled())

    def zeros_by_mention(self) -> dict[Mention, Zero]:
        """Each zero under the name that `clusters` knows it by."""
        return _name_zeros(self.zeros)

    def cluster_numbers(self) -> dict[Mention, int]:
        return {m: number for number, cluster in enumerate(self.clusters) for m in cluster}

    def antecedents(self) -> dict[Mention, Mention]:
        """Each resolved zero's antecedent: as stated, else its cluster's last overt mention."""
        nearest = {}
        for cluster in self.clusters:
            latest = None
            for mention in cluster:
                if not is_zero(mention):
                    latest = mention
                elif latest is not None:
                    nearest[mention] = latest
        resolved = {}
        for mention, zero in self.zeros_by_mention().items():
            antecedent = zero.antecedent or (None if zero.unresolved else nearest.get(mention))
            if antecedent is not None:
                resolved[mention] = antecedent
        return resolved

    @property
    def sentence_class(self) -> str | None:
        """The Korean paper's class; None where the deciding zero has no person."""
        if not self.zeros:
            return NOT_DROPPED
        return next((z for z in self.zeros if z.role == "subject"), self.zeros[0]).person


def as_document(item: Any, where: str = "input") -> Document:
    """Accept a text, a record or a Document."""
    if isinstance(item, str):
        item = {"text": item}
    elif hasattr(item, "zeros_by_mention"):  # isinstance fails between copies of remote code
        item = item.to_dict()
    return Document.from_dict(item, where)


def _name_zeros(zeros: Iterable[Zero]) -> dict[Mention, Zero]:
    named = {}
    taken: dict[int, int] = {}
    for zero in zeros:
        slot = taken[zero.offset] = taken.get(zero.offset, -1) + 1
        named[zero_mention(zero.offset, slot)] = zero
    return named


def _show(value: Any) -> str:
    shown = repr(value)
    return shown if len(shown) <= 60 else shown[:57] + "..."


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple)


def _is_integer(value: Any) -> bool:
    if isinstance(value, float):  # pandas and spreadsheets write 2 as 2.0
        return value.is_integer()
    return type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))


def _list(value: Any, name: str) -> Sequence[Any]:
    if value is None:
        return []
    if not _is_list(value):
        raise InputError(f"{name} must be a list, not {_show(value)}.")
    return value


def _object(value: Any, name: str, *required: str) -> Mapping[str, Any]:
    if not isinstance(value, Mapping) or any(key not in value for key in required):
        keys = " with " + ", ".join(f'"{key}"' for key in required) if required else ""
        raise InputError(f"{name} must be an object{keys}, not {_show(value)}.")
    return value


def _optional_text(value: Any, name: str, choices: Sequence[str] = ()) -> str | None:
    if value is not None and (not isinstance(value, str) or (choices and value not in choices)):
        allowed = "one of " + ", ".join(choices) if choices else "a string"
        raise InputError(f"{name} must be {allowed}, not {_show(value)}.")
    return value


def _parse_span(value: Any, length: int, name: str) -> Mention:
    if not _is_list(value) or len(value) not in (2, 3) or not all(map(_is_integer, value)):
        raise InputError(f"{name} {_show(value)} must be [start, end], in whole numbers.")
    start, end, *rest = map(int, value)
    if not 0 <= start <= end:
        raise InputError(f"{name} {list(value)} is negative or reversed. Write [start, end].")
    if end > length:
        raise InputError(
            f"{name} {list(value)} ends past the text ({length} characters). "
            "Offsets count characters, not bytes."
        )
    if not rest or rest == [0]:
        return (start, end)
    if start != end or rest[0] < 0:
        raise InputError(f"{name} {list(value)}: only a zero takes a third number, as [p, p, 1].")
    return (start, end, rest[0])


def _parse_turns(value: Any, length: int) -> list[Turn]:
    turns = []
    for item in _list(value, '"turns"'):
        turn = _object(item, "a turn", "start", "end", "speaker")
        start, end = _parse_span([turn["start"], turn["end"]], length, "turn")
        speaker = turn["speaker"]
        if not (isinstance(speaker, str) or _is_integer(speaker)):
            raise InputError(f"the speaker of turn [{start}, {end}] must be a string.")
        turns.append(Turn(start, end, str(speaker)))
    turns.sort(key=lambda turn: (turn.start, turn.end))
    for before, after in pairwise(turns):
        if after.start < before.end:
            raise InputError(
                f"turns [{before.start}, {before.end}] and [{after.start}, {after.end}] overlap. "
                "Give each stretch of text one speaker."
            )
    return turns


def _parse_zero(value: Any, length: int) -> Zero:
    item = _object(value, "a zero", "offset")
    offset = _parse_span([item["offset"]] * 2, length, "zero")[0]
    antecedent, score = item.get("antecedent"), item.get("score")
    if antecedent is not None:
        antecedent = _parse_span(antecedent, length, "antecedent")
        if is_zero(antecedent):
            raise InputError(f"the antecedent of zero {offset} is empty. Give a span, or null.")
    if score is not None and not (isinstance(score, Real) and 0 <= float(score) <= 1):
        raise InputError(f"the score of zero {offset} must be from 0 to 1, not {_show(score)}.")
    known = ("offset", "role", "form", "person", "antecedent", "score", "deps")
    deps = [
        _object(d, "a dependency", "parent", "relation") for d in _list(item.get("deps"), '"deps"')
    ]
    return Zero(
        offset,
        role=_optional_text(item.get("role"), f"the role of zero {offset}", ROLES),
        form=_optional_text(item.get("form"), f"the form of zero {offset}"),
        person=_optional_text(item.get("person"), f"the person of zero {offset}", PERSONS),
        antecedent=antecedent,
        score=None if score is None else float(score),
        unresolved="antecedent" in item and antecedent is None,
        deps=tuple((_parse_span(d["parent"], length, "parent"), str(d["relation"])) for d in deps),
        extra={key: item[key] for key in item if key not in known},
    )


def _parse_clusters(value: Any, length: int, where: str) -> list[list[Mention]]:
    clusters = []
    seen: set[Mention] = set()
    for item in _list(value, '"clusters"'):
        cluster = []
        for span in _list(item, "a cluster"):
            mention = _parse_span(span, length, "mention")
            if mention in seen:
                message = f"{where}: mention {list(mention)} occurs twice. The first is kept."
                warnings.warn(message, DataWarning, stacklevel=2)
                continue
            seen.add(mention)
            cluster.append(mention)
        if cluster:
            clusters.append(sorted(cluster))
    return clusters


def _add_chained_zeros(zeros: list[Zero], clusters: list[list[Mention]]) -> list[Zero]:
    """A zero that only a cluster names is still a zero."""
    named = _name_zeros(zeros)
    for mention in sorted(m for cluster in clusters for m in cluster if is_zero(m)):
        slot = slot_of(mention)
        if slot and zero_mention(mention[0], slot - 1) not in named:
            raise InputError(
                f"mention {list(mention)} is zero number {slot + 1} in its gap, but the one "
                'before it is missing. List them all in "zeros".'
            )
        named.setdefault(mention, Zero(mention[0]))
    return [named[mention] for mention in sorted(named)]


def _parse_sequence(value: Any, length: int, name: str) -> list[Mention]:
    spans = [_parse_span(span, length, name) for span in _list(value, f'"{name}s"')]
    for before, span in zip([(0, 0), *spans], spans, strict=False):
        if span[0] < before[1] or is_zero(span):
            raise InputError(f"{name} {list(span)} is empty or out of order. Sort the {name}s.")
    return spans


def _parse_heads(value: Any, length: int) -> dict[Mention, Head]:
    heads = {}
    for entry in _list(value, '"heads"'):
        item = _object(entry, "a head", "mention")
        head = None if item.get("head") is None else _parse_span(item["head"], length, "head")
        words = tuple(_parse_span(w, length, "word") for w in _list(item.get("words"), '"words"'))
        heads[_parse_span(item["mention"], length, "mention")] = Head(head, words)
    return heads


def _parse_labelled(value: Any, length: int) -> Labelled:
    if value is None:
        return Labelled()
    given = {key: item for key, item in _object(value, '"labelled"').items() if item is not None}
    names = [f.name for f in fields(Labelled)]
    for key, item in given.items():
        if key not in names:
            raise InputError(f'"labelled" has no key {_show(key)}. Use {", ".join(names)}.')
        if key not in ("start", "end") and not isinstance(item, bool):
            raise InputError(f'"labelled.{key}" must be true or false, not {_show(item)}.')
    _parse_span([given.get("start", 0), given.get("end", length)], length, "labelled stretch")
    given.update((key, int(given[key])) for key in ("start", "end") if key in given)
    return Labelled(**given)


def _parse_record(record: Any, where: str) -> dict[str, Any]:
    text = _object(record, "a record", "text")["text"]
    if not isinstance(text, str):
        raise InputError(f'"text" must be a string, not {_show(text)}.')
    if broken := re.search("[\ud800-\udfff]", text):
        raise InputError(
            f"character {broken.start()} is half of a surrogate pair. "
            "Decode the text with its real encoding, and do not cut it inside an emoji."
        )
    identifier = record.get("id")
    if not (identifier is None or isinstance(identifier, str) or _is_integer(identifier)):
        raise InputError(f'"id" must be a string or a whole number, not {_show(identifier)}.')
    length = len(text)
    clusters = _parse_clusters(record.get("clusters"), length, where)
    zeros = [_parse_zero(item, length) for item in _list(record.get("zeros"), '"zeros"')]
    parsed = {
        "text": text,
        "id": identifier if identifier is None or isinstance(identifier, str) else int(identifier),
        "turns": _parse_turns(record.get("turns"), length),
        "clusters": clusters,
        "zeros": _add_chained_zeros(zeros, clusters),
        "genre": _optional_text(record.get("genre"), '"genre"'),
        "labelled": _parse_labelled(record.get("labelled"), length),
        "tokens": _parse_sequence(record.get("tokens"), length, "token"),
        "sentences": _parse_sequence(record.get("sentences"), length, "sentence"),
        "heads": _parse_heads(record.get("heads"), length),
    }
    return parsed | {"extra": {key: record[key] for key in record if key not in parsed}}
