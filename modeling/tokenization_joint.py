"""Tokens with exact offsets into the user's text, over any fast Hub tokenizer."""

from __future__ import annotations

import unicodedata
from typing import Any, NamedTuple

import regex

from .configuration_joint import JointCorefConfig
from .document import InputError
from .text import LINE_BREAK, unbreakable_offsets

# Stand-ins for marks that some vocabularies lack, such as bert-base-chinese's.
_LOOKALIKES = {"“": '「"', "”": '」"', "‘": "『'", "’": "』'", "…": "⋯.", "—": "─-", "–": "-"}
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")


class Token(NamedTuple):
    id: int
    start: int
    end: int
    is_blank: bool
    continues: bool  # it starts inside a grapheme, a Latin word or a number


class OffsetTokenizer:
    """Line breaks become [SEP], and a blank between two Chinese characters a comma."""

    def __init__(self, tokenizer: Any, config: JointCorefConfig) -> None:
        needed = ("cls_token_id", "sep_token_id", "pad_token_id")
        if not tokenizer.is_fast or any(getattr(tokenizer, name) is None for name in needed):
            raise InputError(
                f"{tokenizer.name_or_path} lacks offsets or [CLS], [SEP] and [PAD] tokens. "
                "Choose a BERT-style encoder with a fast tokenizer."
            )
        self.tokenizer = tokenizer
        self._fold = dict(zip(config.fold_from, config.fold_to, strict=True))
        self._stand_ins: dict[str, str] = {}
        self._comma_id = self._pieces("，")["input_ids"][-1]

    def __call__(self, text: str) -> list[Token]:
        # One character for one, so that the tokenizer's offsets hold for the original.
        readable = "".join(self._stand_ins.get(c) or self._find_stand_in(c) for c in text)
        pieces = self._pieces(readable)
        unbreakable = unbreakable_offsets(text)
        tokens: list[Token] = []
        for piece, (start, end) in zip(pieces["input_ids"], pieces["offset_mapping"], strict=True):
            start = end - len(readable[start:end].lstrip())
            if start == end:
                continue
            if tokens:
                tokens[-1] = before = _close_grapheme(tokens[-1], start, unbreakable)
                if (blank := self._blank_id(text, before.end, start)) is not None:
                    tokens.append(Token(blank, before.end, start, True, False))
            continues = bool(tokens) and (start in unbreakable or start < tokens[-1].end)
            while not continues and start in unbreakable:
                start -= 1
            tokens.append(Token(piece, start, end, False, continues))
        if tokens:
            tokens[-1] = _close_grapheme(tokens[-1], len(text), unbreakable)
        return tokens

    def _pieces(self, text: str) -> Any:
        return self.tokenizer(
            text,
            add_special_tokens=False,
            split_special_tokens=True,
            return_offsets_mapping=True,
            verbose=False,
        )

    def _find_stand_in(self, character: str) -> str:
        plain = unicodedata.normalize("NFKC", character)
        bare = unicodedata.normalize("NFD", plain.lower())[0] if character.isalpha() else ""
        options = [self._fold.get(character, character), *_LOOKALIKES.get(character, "")]
        options += [plain, plain.lower(), bare]
        if character.isalnum() and plain != character:
            options.insert(0, plain.lower())
        known = (o for o in options if len(o) == 1 and self._is_known(o))
        self._stand_ins[character] = " " if character.isspace() else next(known, character)
        return self._stand_ins[character]

    def _is_known(self, character: str) -> bool:
        return self.tokenizer.unk_token_id not in self._pieces(character)["input_ids"]

    def _blank_id(self, text: str, start: int, end: int) -> int | None:
        if start >= end:
            return None
        between = text[start:end]
        if LINE_BREAK.search(between):
            return int(self.tokenizer.sep_token_id)
        if between.isspace() and _UNSPACED.match(text[start - 1]) and _UNSPACED.match(text[end]):
            return int(self._comma_id)
        return None


def _close_grapheme(token: Token, limit: int, unbreakable: set[int]) -> Token:
    """Take in the accents and joiners that the tokenizer dropped."""
    end = token.end
    while end < limit and end in unbreakable:
        end += 1
    return token if end == token.end else token._replace(end=end)
