"""Each model's settings, as plain data. docs/training.md describes them.

The transformers configs inherit their fields, so a back end without transformers reads the same.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, Self

from .document import NOT_DROPPED, ModelError

# 2 adds the fields that default to what 1 did, so an older config needs no change.
FORMAT_VERSION = 2

_TYPES: dict[str, Any] = {
    "int": int, "float": int | float, "str": str, "bool": bool, "None": type(None),
    "list": list | tuple, "dict": dict, "Any": object,
}  # fmt: skip

PAIR_FEATURES = ("distance", "speaker", "genre", "tokens", "sentences", "lines", "match")
# These act outside the network.
DECODING_SETTINGS = frozenset(
    "segment_length top_unit_ratio min_units antecedent_window decoding zero_threshold "
    "keep_linked_zeros agreement_weight link_threshold drop_threshold".split()
)
_CHOICES: dict[str, tuple[str | None, ...]] = {
    "task": ("joint", "mentions", "zeros"),
    "gap_encoder": ("gap_masked", "embedded", "ffnn", "lstm", "self_attention", "endings"),
    "score_interaction": (None, "max", "mean"),
    "decoding": ("to_zp", "not_to_zp", "to_entity"),
}
_POSITIVE = (
    "gap_layers", "gap_heads", "gap_ffn_size", "scorer_size", "feature_size", "max_span_width",
    "slots_per_gap", "top_unit_ratio", "max_antecedents", "depth", "head_size", "unit_size",
    "antecedent_window",
)  # fmt: skip

CLASSES = (NOT_DROPPED, "1sg", "1pl", "2sg", "2pl", "3sg_m", "3sg_f", "3pl")
# In the order that zeros take before one word.
SLOTS = ("subject", "indirect_object", "object")
CASES = ("topic", "subject", "indirect_object", "object")
_folding = cache(str.maketrans)
_N_SIZES = {"lstm": 1, "gru": 1, "gru_deep_output": 2, "stacked_gru": 2}


def check_vocabulary(source: object, size: int, rows: int, *, has_spare_rows: bool) -> None:
    """Some encoders have more rows in their embedding than their tokenizer needs."""
    if not (0.9 * rows if has_spare_rows else rows) <= size <= rows:
        raise ModelError(
            f"{source}: the tokenizer's files do not fit the config ({size:,} entries for "
            f"{rows:,} embeddings). Copy or download the checkpoint again."
        )


@dataclass(kw_only=True, repr=False, eq=False)
class ModelSettings:
    """What all models have."""

    format_version: int = FORMAT_VERSION
    language: str | None = None
    calibration: dict[str, list[float]] | None = None
    evidence_weights: dict[str, dict[str, float]] = field(default_factory=dict)
    min_score: float = 0.5
    card: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:
        """From the contents of a config.json."""
        settings = cls(**{f.name: config[f.name] for f in fields(cls) if f.name in config})
        settings.check()
        return settings

    def check(self) -> None:
        if not isinstance(self.format_version, int) or self.format_version > FORMAT_VERSION:
            raise ModelError(
                f"This checkpoint has format version {self.format_version!r}, and this code reads "
                f"up to {FORMAT_VERSION}. Upgrade zp-coref."
            )
        self.format_version = FORMAT_VERSION
        for cls in (c for c in type(self).__mro__ if c.__module__ == __name__):
            for name, hint in vars(cls).get("__annotations__", {}).items():
                kinds = (_TYPES.get(part.partition("[")[0], object) for part in hint.split(" | "))
                if not isinstance(value := getattr(self, name), tuple(kinds)):
                    raise ModelError(f"The setting {name} is {value!r}. It must be {hint}.")

    def check_choices(self, **allowed: tuple[Any, ...]) -> None:
        for name, choices in allowed.items():
            if getattr(self, name) not in choices:
                raise ModelError(f"{name} is {getattr(self, name)!r}. Choose from {choices}.")


@dataclass(kw_only=True, repr=False, eq=False)
class JointSettings(ModelSettings):
    """The joint model's."""

    encoder_name: str | None = None
    encoder_revision: str | None = None
    kept_pieces: str | None = None
    frozen_layers: int = 0
    low_rank: int = 0

    script: str | None = None
    fold_from: str = ""
    fold_to: str = ""
    piece_breaks: str | None = None
    no_gaps: str | None = None
    segment_length: int = 512
    genres: list[str] = field(default_factory=list)
    forms: list[list[str]] = field(default_factory=list)  # [form, person] pairs
    spell_forms: bool = False  # `forms` then holds [case, person] pairs
    pronouns: dict[str, str] = field(default_factory=dict)  # their persons, with `spell_forms`
    ending_ids: list[int] = field(default_factory=list)  # the tokens that end a sentence

    task: str = "joint"
    gap_encoder: str = "gap_masked"
    head_size: int | None = 256
    gap_layers: int = 1
    gap_heads: int = 4
    gap_ffn_size: int = 512
    scorer_size: int = 256
    unit_size: int | None = 256
    feature_size: int = 20
    dropout: float = 0.2

    max_span_width: int = 20
    slots_per_gap: int = 1
    representation_interaction: bool = False
    score_interaction: str | None = None
    clamp_interaction: bool = False

    top_unit_ratio: float = 0.25
    min_units: int = 20
    max_antecedents: int = 30
    antecedent_window: int | None = 128
    far_antecedents: int = 2
    depth: int = 1
    pair_features: list[str] = field(default_factory=lambda: list(PAIR_FEATURES))

    detection_weight: float = 1.0
    pronoun_weight: float = 0.5
    mention_pronouns: bool = False
    keep_gold_units: bool = True

    decoding: str = "to_zp"
    zero_threshold: float = 0.5
    keep_linked_zeros: bool = False
    agreement_weight: float = 0.0
    link_threshold: float = 0.0

    def check(self) -> None:
        super().check()
        self.check_choices(**_CHOICES)
        for name in _POSITIVE:
            if getattr(self, name) is not None and getattr(self, name) <= 0:
                raise ModelError(f"{name} is {getattr(self, name)}. It must be above 0.")
        if not self.pair_features or set(self.pair_features) - set(PAIR_FEATURES):
            raise ModelError(f"pair_features is {self.pair_features}. Choose from {PAIR_FEATURES}.")
        if self.segment_tokens < 1:
            raise ModelError(f"segment_length {self.segment_length} holds no text. Raise it.")

    @property
    def persons(self) -> dict[str, str]:
        """The person of each pronoun."""
        return self.pronouns if self.spell_forms else {pair[0]: pair[1] for pair in self.forms}

    @property
    def forms_by_person(self) -> dict[str, str]:
        return {person: form for form, person in reversed(self.forms)}

    @property
    def folding(self) -> dict[int, int]:
        return _folding(self.fold_from, self.fold_to)

    @property
    def segment_tokens(self) -> int:
        """Text tokens that fit a segment, beside [CLS], [SEP] and any embedded gaps."""
        room = self.segment_length - 2
        return (room - 1) // 2 if self.gap_encoder == "embedded" else room


@dataclass(kw_only=True, repr=False, eq=False)
class KoreanSettings(ModelSettings):
    """The Korean classifier's. The defaults are the paper's best row."""

    language: str | None = "ko"
    vocab_size: int = 100_003
    embedding_size: int = 50
    encoder: str = "stacked_gru"
    hidden_sizes: list[int] = field(default_factory=lambda: [800, 100])
    embedding_dropout: float = 0.2
    hidden_dropout: float = 0.5

    bidirectional: bool = False
    pooling: str = "last"
    position_size: int = 0
    position_weight: float = 1.0
    drop_threshold: float | None = None

    def check(self) -> None:
        super().check()
        self.check_choices(encoder=tuple(_N_SIZES), pooling=("last", "max"))
        if len(self.hidden_sizes) != _N_SIZES[self.encoder] or min(self.hidden_sizes) < 1:
            raise ModelError(
                f"hidden_sizes is {self.hidden_sizes}. The {self.encoder} encoder takes "
                f"{_N_SIZES[self.encoder]} positive size(s)."
            )
