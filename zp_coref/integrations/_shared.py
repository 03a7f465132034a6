"""What the adapters have in common."""

from __future__ import annotations

from functools import cache
from typing import Any

from ..loading import load
from ..resolver import Resolver

_loaded = cache(load)


def resolver(model: Any) -> Resolver:
    """Adapters that name one model share it."""
    return model if isinstance(model, Resolver) else _loaded(model)
