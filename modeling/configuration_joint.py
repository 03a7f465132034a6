"""Settings of the joint zero-pronoun and coreference model."""

from __future__ import annotations

from dataclasses import field
from typing import Any

import regex
from transformers import AutoConfig

from .configuration_base import ZeroPronounConfig
from .document import InputError

PAIR_FEATURES = ("distance", "speaker", "genre", "tokens", "sentences", "lines", "match")

_CHOICES: dict[str, tuple[str | None, ...]] = {
    "task": ("joint", "mentions", "zeros"),
    "gap_encoder": ("gap_masked", "embedded", "ffnn", "lstm", "self_attention"),
    "score_interaction": (None, "max", "mean"),
    "decoding": ("to_zp", "not_to_zp"),
}
_POSITIVE = (
    "gap_layers", "gap_heads", "gap_ffn_size", "scorer_size", "feature_size", "max_span_width",
    "slots_per_gap", "top_unit_ratio", "max_antecedents", "depth", "head_size", "unit_size",
    "antecedent_window",
)  # fmt: skip

PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "paper": {
        "segment_length": 128,
        "head_size": None,
        "gap_heads": 8,
        "gap_ffn_size": 3072,
        "scorer_size": 3000,
        "unit_size": None,
        "dropout": 0.3,
        "representation_interaction": True,
        "score_interaction": "max",
        "top_unit_ratio": 0.5,
        "min_units": 0,
        "max_antecedents": 50,
        "antecedent_window": None,
        "far_antecedents": 0,
        "depth": 2,
        "pair_features": ["distance", "speaker", "genre"],
        "detection_weight": 0.2,
        "pronoun_weight": 0.0,
        "keep_gold_units": False,
        "decoding": "not_to_zp",
        "keep_linked_zeros": True,
    },
}


class JointCorefConfig(ZeroPronounConfig):
    """The joint model's settings. docs/training.md describes each one."""

    model_type = "zp_coref_joint"
    sub_configs = {"encoder_config": AutoConfig}

    encoder_config: Any = None
    encoder_name: str | None = None
    encoder_revision: str | None = None
    frozen_layers: int = 0
    low_rank: int = 0

    script: str | None = None
    fold_from: str = ""
    fold_to: str = ""
    piece_breaks: str | None = None
    segment_length: int = 512
    genres: list[str] = field(default_factory=list)
    forms: list[list[str]] = field(default_factory=list)  # [form, person] pairs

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

    def __post_init__(self, **kwargs: Any) -> None:
        if self.encoder_config is None:
            self.encoder_config = AutoConfig.for_model("bert")
        elif isinstance(self.encoder_config, dict):
            self.encoder_config = AutoConfig.for_model(**self.encoder_config)
        super().__post_init__(**kwargs)
        self._check()

    def _check(self) -> None:
        self.check_choices(**_CHOICES)
        for name in _POSITIVE:
            if getattr(self, name) is not None and getattr(self, name) <= 0:
                raise InputError(f"{name} is {getattr(self, name)}. It must be above 0.")
        if not self.pair_features or set(self.pair_features) - set(PAIR_FEATURES):
            raise InputError(f"pair_features is {self.pair_features}. Choose from {PAIR_FEATURES}.")
        for name in ("script", "piece_breaks"):
            try:
                regex.compile(getattr(self, name) or "")
            except regex.error as error:
                raise InputError(f"{name} must be a regular expression ({error}).") from None
        if self.token_size % self.gap_heads:
            raise InputError(f"gap_heads ({self.gap_heads}) must divide {self.token_size}.")
        if not 0 <= self.frozen_layers <= self.encoder_config.num_hidden_layers:
            raise InputError(
                f"frozen_layers is {self.frozen_layers}. It must be from 0 to the encoder's "
                f"{self.encoder_config.num_hidden_layers} layers."
            )
        if self.segment_tokens < 1:
            raise InputError(f"segment_length {self.segment_length} holds no text. Raise it.")

    @property
    def persons(self) -> dict[str, str]:
        """The person of each pronoun."""
        return {pair[0]: pair[1] for pair in self.forms}

    @property
    def token_size(self) -> int:
        """Size of a token or gap vector in the head."""
        return int(self.head_size or self.encoder_config.hidden_size)

    @property
    def span_size(self) -> int:
        """Size of the unit representation of Eq. 4 and 5."""
        return 3 * self.token_size + self.feature_size

    @property
    def segment_tokens(self) -> int:
        """Text tokens that fit a segment, beside [CLS], [SEP] and any embedded gaps."""
        room = self.segment_length - 2
        return (room - 1) // 2 if self.gap_encoder == "embedded" else room
