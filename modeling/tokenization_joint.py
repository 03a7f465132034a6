"""Tokens with exact offsets into the user's text, over any fast Hub tokenizer."""

from __future__ import annotations

import unicodedata
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np
import regex
from numpy.typing import NDArray

from .document import ModelError
from .edits import Edit, Restored
from .settings import JointSettings
from .text import LINE_BREAK, unbreakable_offsets

# Stand-ins for marks that some vocabularies lack, such as bert-base-chinese's.
_LOOKALIKES = {"“": '「"', "”": '」"', "‘": "『'", "’": "』'", "…": "⋯.", "—": "─-", "–": "-"}
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")


class Tokenizer(Protocol):
    """What is used of a fast tokenizer from transformers."""

    name_or_path: str
    backend_tokenizer: Any  # a tokenizers.Tokenizer
    cls_token_id: int
    sep_token_id: int
    pad_token_id: int
    unk_token_id: int
    mask_token_id: int


class Tokens(NamedTuple):
    """Each is [n_tokens]."""

    ids: NDArray[np.int64]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    is_blank: NDArray[np.bool_]
    continues: NDArray[np.bool_]  # it starts inside a grapheme, a European word or a number

    def insert(self, places: Any, *values: Any) -> Tokens:
        """With more tokens before `places`, given field by field."""
        return Tokens(*(np.insert(old, places, new) for old, new in zip(self, values, strict=True)))


class OffsetTokenizer:
    """Line breaks become [SEP], and a blank between two Chinese characters a comma."""

    def __init__(self, tokenizer: Tokenizer, config: JointSettings) -> None:
        needed = ("backend_tokenizer", "cls_token_id", "sep_token_id", "pad_token_id")
        if any(getattr(tokenizer, name, None) is None for name in needed):
            raise ModelError(
                f"{tokenizer.name_or_path} lacks offsets or [CLS], [SEP] and [PAD] tokens. "
                "Choose a BERT-style encoder with a fast tokenizer."
            )
        self.tokenizer = tokenizer
        self._fold = dict(zip(config.fold_from, config.fold_to, strict=True))
        self._stand_ins: dict[int, str] = {}
        self._breaks = regex.compile(config.piece_breaks) if config.piece_breaks else None
        self._comma_id = self._pieces("，").ids[-1]

    def __call__(self, text: str) -> Tokens:
        """Decomposed Hangul, kana and accents get the tokens of their composed forms."""
        if unicodedata.is_normalized("NFC", text):
            return self._tokens(text)
        edits = [
            Edit(*grapheme.span(), short)
            for grapheme in regex.finditer(r"\X", text)
            if len(short := unicodedata.normalize("NFC", grapheme[0])) < len(grapheme[0])
        ]
        composed = Restored(text, edits)
        tokens = self._tokens(composed.text)
        spans = map(composed.to_source, tokens.starts.tolist(), tokens.ends.tolist())
        starts, ends = np.array(list(spans), dtype=np.int64).reshape(-1, 2).T
        return tokens._replace(starts=starts, ends=ends)

    def _tokens(self, text: str) -> Tokens:
        for character in set(text):
            if ord(character) not in self._stand_ins:
                self._stand_ins[ord(character)] = self._find_stand_in(character)
        # One character for one, so that the tokenizer's offsets hold for the original.
        ids, starts, ends = self._read(text.translate(self._stand_ins)).T
        is_edge = np.ones(len(text) + 1, dtype=bool)
        is_edge[list(unbreakable_offsets(text))] = False
        edges = np.flatnonzero(is_edge)

        # Take in the accents and joiners that the tokenizer dropped.
        starts[:1] = edges[edges.searchsorted(starts[:1], "right") - 1]
        limits = np.append(starts, len(text))[1:]
        ends = np.maximum(ends, np.minimum(edges[edges.searchsorted(ends)], limits))
        continues = ~is_edge[starts]
        continues[1:] |= starts[1:] < ends[:-1]

        places = np.flatnonzero(ends[:-1] < starts[1:]) + 1
        blanks = np.array([self._blank_id(text, ends[n - 1], starts[n]) for n in places], np.int64)
        places, blanks = places[blanks >= 0], blanks[blanks >= 0]
        tokens = Tokens(ids, starts, ends, np.zeros_like(continues), continues)
        return tokens.insert(places, blanks, ends[places - 1], starts[places], True, False)

    def _read(self, text: str) -> NDArray[np.int64]:
        """[n_pieces, 3]: id, start and end, without the blanks that some pieces open with."""
        found = self._pieces(text)
        offsets = np.array(found.offsets, dtype=np.int64).reshape(-1, 2)
        pieces = np.column_stack([np.array(found.ids, dtype=np.int64), offsets])
        visible = np.flatnonzero(np.frombuffer(f"{text}.".encode("utf-32-le"), "<u4") != ord(" "))
        pieces[:, 1] = visible[visible.searchsorted(pieces[:, 1])]
        pieces = pieces[pieces[:, 1] < pieces[:, 2]]
        if self._breaks is None:
            return pieces
        breaks = {match.start() for match in self._breaks.finditer(text)}
        parts = [part for piece in pieces.tolist() for part in self._cut(text, breaks, *piece)]
        return np.array(parts, dtype=np.int64).reshape(-1, 3)

    def _cut(
        self, text: str, breaks: set[int], piece: int, start: int, end: int
    ) -> list[tuple[int, int, int]]:
        """Replace a piece that runs over a break by the longest pieces that do not."""
        if breaks.isdisjoint(range(start + 1, end)):
            return [(piece, start, end)]
        backend = self.tokenizer.backend_tokenizer
        name = backend.id_to_token(piece)
        opening, spelled = name[: start - end], name[start - end :]
        if spelled not in (text[start:end], unicodedata.normalize("NFKC", text[start:end])):
            return [(piece, start, end)]  # unknown, or spelled in bytes
        cuts = [offset for offset in range(start + 1, end) if offset in breaks]
        inner = getattr(backend.model, "continuing_subword_prefix", None) or ""
        parts = []
        for first, limit in pairwise([start, *cuts, end]):
            while first < limit:
                options = (
                    (known, first, last)
                    for last in range(limit, first, -1)
                    for mark in (opening if first == start else inner, "")
                    if (known := backend.token_to_id(mark + spelled[first - start : last - start]))
                    is not None
                )
                parts.append(next(options, (self.tokenizer.unk_token_id, first, first + 1)))
                first = parts[-1][2]
        return parts

    def _pieces(self, text: str) -> Any:
        # Set at each call, as transformers does: its own calls change them.
        backend = self.tokenizer.backend_tokenizer
        backend.no_truncation()
        backend.no_padding()
        backend.encode_special_tokens = True
        return backend.encode(text, add_special_tokens=False)

    def _find_stand_in(self, character: str) -> str:
        plain = unicodedata.normalize("NFKC", character)
        bare = unicodedata.normalize("NFD", plain.lower())[0] if character.isalpha() else ""
        options = [self._fold.get(character, character), *_LOOKALIKES.get(character, "")]
        options += [plain, plain.lower(), bare]
        if character.isalnum() and plain != character:
            options.insert(0, plain.lower())
        known = (o for o in options if len(o) == 1 and self._is_known(o))
        return " " if character.isspace() else next(known, character)

    def _is_known(self, character: str) -> bool:
        return self.tokenizer.unk_token_id not in self._pieces(character).ids

    def _blank_id(self, text: str, start: int, end: int) -> int:
        """The token for what lies between two pieces, or -1 for none."""
        between = text[start:end]
        if LINE_BREAK.search(between):
            return int(self.tokenizer.sep_token_id)
        if between.isspace() and _UNSPACED.match(text[start - 1]) and _UNSPACED.match(text[end]):
            return int(self._comma_id)
        return -1
