"""What the configs of all models share."""

from __future__ import annotations

from typing import Any

from transformers import PreTrainedConfig

from .settings import FORMAT_VERSION as FORMAT_VERSION
from .settings import ModelSettings


class ZeroPronounConfig(PreTrainedConfig, ModelSettings):
    _auto_class = "AutoConfig"

    def __post_init__(self, **kwargs: Any) -> None:
        self.check()
        super().__post_init__(**kwargs)
