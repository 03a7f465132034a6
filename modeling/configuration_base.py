"""What the configs of all models share."""

from __future__ import annotations

from dataclasses import field
from typing import Any

from transformers import PreTrainedConfig

from .document import InputError

FORMAT_VERSION = 1

_TYPES: dict[str, Any] = {
    "int": int, "float": int | float, "str": str, "bool": bool, "None": type(None),
    "list": list | tuple, "dict": dict, "Any": object,
}  # fmt: skip


class ZeroPronounConfig(PreTrainedConfig):
    _auto_class = "AutoConfig"

    format_version: int = FORMAT_VERSION
    language: str | None = None
    calibration: dict[str, list[float]] | None = None
    min_score: float = 0.5
    card: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self, **kwargs: Any) -> None:
        if not isinstance(self.format_version, int) or self.format_version > FORMAT_VERSION:
            raise InputError(
                f"This checkpoint has format version {self.format_version!r}, and this code reads "
                f"up to {FORMAT_VERSION}. Upgrade zp-coref."
            )
        self._check_types()
        super().__post_init__(**kwargs)

    def _check_types(self) -> None:
        classes = type(self).__mro__
        for cls in classes[: classes.index(PreTrainedConfig)]:
            for name, hint in vars(cls).get("__annotations__", {}).items():
                kinds = (
                    _TYPES.get(part.partition("[")[0], object) for part in str(hint).split(" | ")
                )
                if not isinstance(getattr(self, name), tuple(kinds)):
                    raise InputError(
                        f"The setting {name} is {getattr(self, name)!r}. It must be {hint}."
                    )

    def check_choices(self, **allowed: tuple[Any, ...]) -> None:
        for name, choices in allowed.items():
            if getattr(self, name) not in choices:
                raise InputError(f"{name} is {getattr(self, name)!r}. Choose from {choices}.")
