"""The config of the Korean dropped-pronoun classifier."""

from __future__ import annotations

from typing import Any

from .configuration_base import ZeroPronounConfig
from .settings import CLASSES, KoreanSettings


class KoreanPronounConfig(ZeroPronounConfig, KoreanSettings):
    model_type = "zp_coref_korean"

    language: str | None = "ko"

    def __post_init__(self, **kwargs: Any) -> None:
        self.id2label = dict(enumerate(CLASSES))
        self.label2id = {name: number for number, name in enumerate(CLASSES)}
        super().__post_init__(**kwargs)
