"""The config of the joint zero-pronoun and coreference model."""

from __future__ import annotations

from typing import Any

import regex
from transformers import AutoConfig

from .configuration_base import ZeroPronounConfig
from .document import ModelError
from .settings import JointSettings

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


class JointCorefConfig(ZeroPronounConfig, JointSettings):
    """`JointSettings`, and the encoder's own config."""

    model_type = "zp_coref_joint"
    sub_configs = {"encoder_config": AutoConfig}

    encoder_config: Any = None

    def __post_init__(self, **kwargs: Any) -> None:
        if self.encoder_config is None:
            self.encoder_config = AutoConfig.for_model("bert")
        elif isinstance(self.encoder_config, dict):
            self.encoder_config = AutoConfig.for_model(**self.encoder_config)
        super().__post_init__(**kwargs)
        for name in ("script", "piece_breaks", "no_gaps", "kept_pieces"):
            try:
                regex.compile(getattr(self, name) or "")
            except regex.error as error:
                raise ModelError(f"{name} must be a regular expression ({error}).") from None
        if self.token_size % self.gap_heads:
            raise ModelError(f"gap_heads ({self.gap_heads}) must divide {self.token_size}.")
        if not 0 <= self.frozen_layers <= self.encoder_config.num_hidden_layers:
            raise ModelError(
                f"frozen_layers is {self.frozen_layers}. It must be from 0 to the encoder's "
                f"{self.encoder_config.num_hidden_layers} layers."
            )

    @property
    def token_size(self) -> int:
        """Size of a token or gap vector in the head."""
        return int(self.head_size or self.encoder_config.hidden_size)

    @property
    def span_size(self) -> int:
        """Size of the unit representation of Eq. 4 and 5."""
        return 3 * self.token_size + self.feature_size
