"""Builds a document from the tokens of a column format."""

from __future__ import annotations

from bisect import bisect_left
from typing import Any

import regex

from ..modeling.document import Document, Mention, is_zero, zero_mention

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\u3000-\u303f\uff00-\uffefー“”‘’…—]")
_EMPTY_CATEGORY = regex.compile(r"\*(?:pro|PRO|T|OP|RNR|\?)\*(?:-\d+)?")
_ESCAPES = {
    "-LAB-": "<", "-RAB-": ">", "-AMP-": "&", "-LRB-": "(", "-RRB-": ")",
    "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
}  # fmt: skip
_ESCAPE = regex.compile("|".join(_ESCAPES) + r"|^/(?=[.?-]$)")


def unescaped(word: str) -> str:
    """A treebank's word as it was written. In speech, `/.` is a full stop."""
    return _ESCAPE.sub(lambda match: _ESCAPES.get(match[0], ""), word)


class Assembly:
    """Collects text, tokens, sentences, turns, zeros and chains as a reader meets them."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self.length = 0
        self.tokens: list[Mention] = []
        self.sentences: list[Mention] = []
        self.turns: list[dict[str, Any]] = []
        self.zeros: dict[Mention, dict[str, Any]] = {}
        self.chains: dict[Any, list[Mention]] = {}

    def write(self, text: str) -> Mention:
        if text:
            self._pieces.append(text)
        self.length += len(text)
        return (self.length - len(text), self.length)

    def add_sentence(self, words: list[str], speaker: str | None = None) -> list[Mention]:
        """Join words as their script does: with blanks, except beside Chinese and Japanese."""
        spans: list[Mention] = []
        speaker = None if speaker in ("-", "") else speaker
        for word in words:
            before = self._pieces[-1][-1] if self._pieces else "\n"
            if not spans and self.turns and speaker != self.turns[-1]["speaker"]:
                self.write("\n")
            elif before != "\n" and not (_UNSPACED.match(before) or _UNSPACED.match(word)):
                self.write(" ")
            spans.append(self.write(word))
        if spans:
            self.tokens += spans
            self.close_sentence(spans[0][0], speaker)
        return spans

    def add_treebank_sentence(self, words: list[str], speaker: str | None) -> list[Mention | None]:
        """`*pro*` is a zero before the next word. Any other empty category has no place."""
        overt = [n for n, word in enumerate(words) if not _EMPTY_CATEGORY.fullmatch(word)]
        written = self.add_sentence([unescaped(words[n]) for n in overt], speaker)
        spans: dict[int, Mention] = dict(zip(overt, written, strict=True))
        for n, word in enumerate(words):
            if n not in spans and word.startswith("*pro*"):
                following = bisect_left(overt, n)
                offset = written[following][0] if following < len(overt) else self.length
                spans[n] = self.add_zero(offset, row=word)
        return [spans.get(n) for n in range(len(words))]

    def link_words(self, chain: Any, spans: list[Mention | None]) -> bool:
        """A mention is its overt words, or else its first zero. False where it has neither."""
        found = [span for span in spans if span is not None]
        overt = [span for span in found if not is_zero(span)]
        if found:
            self.link(chain, (overt[0][0], overt[-1][1]) if overt else found[0])
        return bool(found)

    def close_sentence(self, start: int, speaker: str | None = None) -> None:
        if speaker is not None:
            last = self.turns[-1] if self.turns else None
            goes_on = last and self.sentences and last["end"] == self.sentences[-1][1]
            if last and goes_on and last["speaker"] == speaker:
                last["end"] = self.length
            else:
                self.turns.append({"start": start, "end": self.length, "speaker": speaker})
        self.sentences.append((start, self.length))

    def add_zero(self, offset: int, **fields: Any) -> Mention:
        """The zero goes after any that its gap already has."""
        slot = 0
        while zero_mention(offset, slot) in self.zeros:
            slot += 1
        self.zeros[zero_mention(offset, slot)] = {"offset": offset, **fields}
        return zero_mention(offset, slot)

    def link(self, chain: Any, mention: Mention) -> None:
        self.chains.setdefault(chain, []).append(mention)

    def finish(self, where: str, **fields: Any) -> Document:
        record = {
            "text": "".join(self._pieces),
            "turns": self.turns,
            "clusters": list(self.chains.values()),
            "zeros": list(self.zeros.values()),
            "tokens": self.tokens,
            "sentences": self.sentences,
        }
        if fields.get("id") is not None:
            where = f"{where}, document {fields['id']}"
        return Document.from_dict(record | fields, where)
