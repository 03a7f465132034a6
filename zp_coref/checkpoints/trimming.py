"""Cuts a multilingual encoder's vocabulary, which is most of its size, to a model's languages."""

from __future__ import annotations

import json
from typing import Any

import regex

from ..modeling.document import ModelError


def trimmed(tokenizer: Any, pattern: str) -> tuple[Any, list[int]]:
    """The tokenizer with the pieces that match, and the ids that they had.

    Special pieces and single characters stay too, so any text can still be spelled.
    """
    model = json.loads(tokenizer.backend_tokenizer.to_str())["model"]
    if model["type"] != "Unigram":
        raise ModelError("kept_pieces needs a SentencePiece encoder, such as XLM-R. Leave it out.")
    wanted, special = regex.compile(f"▁?(?:.?|{pattern})"), set(tokenizer.all_special_ids)
    pieces = model["vocab"]
    kept = [n for n, (piece, _) in enumerate(pieces) if n in special or wanted.fullmatch(piece)]
    return with_pieces(tokenizer, kept), kept


def with_pieces(tokenizer: Any, kept: list[int]) -> Any:
    """A SentencePiece or WordPiece tokenizer with only these ids, numbered anew."""
    model, options = json.loads(tokenizer.backend_tokenizer.to_str())["model"], {}
    if model["type"] == "Unigram":
        pieces: Any = [tuple(model["vocab"][n]) for n in kept]
    else:
        pieces = {piece: n for n, piece in enumerate(tokenizer.convert_ids_to_tokens(kept))}
        options = {"do_lower_case": tokenizer.backend_tokenizer.normalizer.lowercase}
    smaller = type(tokenizer)(vocab=pieces, model_max_length=tokenizer.model_max_length, **options)
    smaller.backend_tokenizer.normalizer = tokenizer.backend_tokenizer.normalizer
    return smaller
