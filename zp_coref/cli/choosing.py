"""The model for each text: the one that was named, else the bundled one for its script."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..resolver import Resolver


class Models:
    def __init__(self, name: str | None, device: str | None, backend: str) -> None:
        self.name, self.device, self.backend = name, device, backend
        self._loaded: dict[str, Resolver] = {}

    def for_text(self, text: str) -> Resolver | None:
        """None for a text in no script that we know."""
        from ..modeling.text import guess_language

        if (name := self.name or guess_language(text)) is None:
            return None
        if name not in self._loaded:
            from ..loading import load

            self._loaded[name] = load(name, device=self.device, backend=self.backend)
        return self._loaded[name]
