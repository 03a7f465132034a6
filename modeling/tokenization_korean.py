"""A tokenizer over Korean morphemes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from transformers import PreTrainedTokenizer

from .languages import copy_languages
from .morphemes import PAD, START, UNKNOWN, Vocabulary, analyse, unknown_unit

MAX_VOCABULARY = 100_000


class MorphemeTokenizer(PreTrainedTokenizer):
    """Gives [CLS] and then `form/TAG` units. An unknown one may keep its tag."""

    _auto_class = "AutoTokenizer"
    vocab_files_names = {"vocab_file": "vocab.txt"}
    model_input_names = ["input_ids", "attention_mask"]

    def __init__(
        self, vocab_file: str | None = None, units: Iterable[str] = (), **kwargs: Any
    ) -> None:
        if vocab_file is not None:
            units = Path(vocab_file).read_text("utf-8").split()
        self._ids = Vocabulary(units)
        self.units = list(self._ids)
        defaults = {
            "pad_token": PAD,
            "unk_token": UNKNOWN,
            "cls_token": START,
            "split_special_tokens": True,
        }
        super().__init__(**defaults | kwargs)

    @classmethod
    def from_counts(
        cls, counts: Counter[str], max_size: int = MAX_VOCABULARY, keep_tags: bool = False
    ) -> MorphemeTokenizer:
        """Keep the most frequent units."""
        unknowns = sorted({unknown_unit(unit) for unit in counts}) if keep_tags else []
        return cls(units=[*unknowns, *(unit for unit, _ in counts.most_common(max_size))])

    @property
    def vocab_size(self) -> int:
        return len(self.units)

    def get_vocab(self) -> dict[str, int]:
        return dict(self._ids)

    def unit_ids(self, units: Iterable[str]) -> list[int]:
        return self._ids.encode(units)

    def build_inputs_with_special_tokens(
        self, token_ids_0: list[int], token_ids_1: list[int] | None = None
    ) -> list[int]:
        return [self._ids[START], *token_ids_0, *(token_ids_1 or [])]

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> Any:
        files = super().save_pretrained(save_directory, *args, **kwargs)
        copy_languages(Path(save_directory))  # the code was copied again, without them
        return files

    def save_vocabulary(
        self, save_directory: str, filename_prefix: str | None = None
    ) -> tuple[str]:
        path = Path(
            save_directory, f"{filename_prefix}-vocab.txt" if filename_prefix else "vocab.txt"
        )
        path.write_text("\n".join(self.units) + "\n", "utf-8")
        return (str(path),)

    def _tokenize(self, text: str, **kwargs: Any) -> list[str]:
        (morphemes,) = analyse([text])
        return [morpheme.unit for morpheme in morphemes]

    def _convert_token_to_id(self, token: str) -> int:
        return self._ids[token]

    def _convert_id_to_token(self, index: int) -> str:
        return self.units[index]
