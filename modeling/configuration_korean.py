"""Settings of the Korean dropped-pronoun classifier."""

from __future__ import annotations

from dataclasses import field
from typing import Any

from .configuration_base import ZeroPronounConfig
from .document import NOT_DROPPED, InputError

CLASSES = (NOT_DROPPED, "1sg", "1pl", "2sg", "2pl", "3sg_m", "3sg_f", "3pl")
# In the order that zeros take before one word.
SLOTS = ("subject", "indirect_object", "object")
CASES = ("topic", "subject", "indirect_object", "object")

_N_SIZES = {"lstm": 1, "gru": 1, "gru_deep_output": 2, "stacked_gru": 2}


class KoreanPronounConfig(ZeroPronounConfig):
    """The defaults are the paper's best row. docs/training.md describes each setting."""

    model_type = "zp_coref_korean"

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

    def __post_init__(self, **kwargs: Any) -> None:
        self.id2label = dict(enumerate(CLASSES))
        self.label2id = {name: number for number, name in enumerate(CLASSES)}
        super().__post_init__(**kwargs)
        self.check_choices(encoder=tuple(_N_SIZES), pooling=("last", "max"))
        if len(self.hidden_sizes) != _N_SIZES[self.encoder] or min(self.hidden_sizes) < 1:
            raise InputError(
                f"hidden_sizes is {self.hidden_sizes}. The {self.encoder} encoder takes "
                f"{_N_SIZES[self.encoder]} positive size(s)."
            )
