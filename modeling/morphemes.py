"""Korean morphemes from Kiwi, as the `form/TAG` units of Jung and Lee (2018)."""

from __future__ import annotations

import os
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, count, pairwise, tee
from typing import Any, NamedTuple

import regex

from .document import InputError
from .text import sentence_spans

PAD, UNKNOWN, START = "[PAD]", "[UNK]", "[CLS]"

# Kiwi slows down sharply on long stretches. A zero stands only at the start of a word, so the
# rest of a word that is longer than this is not analysed.
_LONGEST_SENTENCE = 300
_WORD = regex.compile(r"[^\s\x1c-\x1f]+")
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Cc}\ufe0f]")
_OUTSIDE_BMP = regex.compile("[\U00010000-\U0010ffff]")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


class Morpheme(NamedTuple):
    form: str
    tag: str
    word: int  # where its space-separated word starts in the text

    @property
    def unit(self) -> str:
        """With the paper's normalisation: digits become 0, and letters lower case."""
        return f"{regex.sub('[0-9]', '0', self.form.lower()).replace(' ', '_')}/{self.tag}"


def unknown_unit(unit: str) -> str:
    return f"{UNKNOWN}/{unit.rpartition('/')[2]}"


class Vocabulary(dict[str, int]):
    """Each unit's id. An unknown one keeps its tag, if there is an entry for that."""

    def __init__(self, units: Iterable[str] = ()) -> None:
        super().__init__(zip(dict.fromkeys([PAD, UNKNOWN, START, *units]), count()))

    def __missing__(self, unit: str) -> int:
        return self.get(unknown_unit(unit), self[UNKNOWN])

    def encode(self, units: Iterable[str]) -> list[int]:
        return [self[unit] for unit in (START, *units)]


def kiwi() -> Any:
    return _kiwi(os.getpid())


@cache
def _kiwi(process: int) -> Any:
    """A forked process has lost its parent's threads, so it needs its own."""
    try:
        from kiwipiepy import Kiwi
    except ImportError:
        raise InputError("Korean needs Kiwi. Run: pip install kiwipiepy") from None
    return Kiwi(load_multi_dict=False, load_typo_dict=False)


def analyse(sentences: Iterable[str]) -> Iterator[list[Morpheme]]:
    """Lazily, in order, on all cores. NFD and NFC text give the same forms."""
    first, second = tee(map(_words, sentences))
    analyses = kiwi().tokenize(" ".join(word for _, word in words) for words in first)
    for words, tokens in zip(second, analyses, strict=True):
        ends = list(accumulate(len(word) + 1 for _, word in words))
        yield [
            # VV-I and VV-R only tell irregular from regular verbs.
            Morpheme(t.form, t.tag.partition("-")[0], words[bisect_right(ends, t.start)][0])
            for t in tokens
        ]


def _words(sentence: str) -> list[tuple[int, str]]:
    words = []
    for match in _WORD.finditer(sentence):
        word = unicodedata.normalize("NFC", _INVISIBLE.sub("", match[0])).translate(_FULL_WIDTH)
        if word:
            words.append((match.start(), _OUTSIDE_BMP.sub("♥", word)[:_LONGEST_SENTENCE]))
    return words


def korean_sentences(text: str) -> list[tuple[int, int]]:
    """Spans that tile the text. An overlong sentence is cut between words."""
    cuts = []
    for start, end in sentence_spans(text):
        cuts.append(start)
        length = 0
        for offset, word in _words(text[start:end]):
            if length and length + len(word) > _LONGEST_SENTENCE:
                cuts.append(start + offset)
                length = 0
            length += len(word) + 1
    return list(pairwise([*cuts, len(text)]))
