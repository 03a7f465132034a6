"""Training through `Trainer`: from a YAML recipe, or with your own."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .building import freeze, new_model
    from .parts import ComputeMetrics, make_collator, make_dataset

__all__ = ["ComputeMetrics", "freeze", "make_collator", "make_dataset", "new_model"]


def __getattr__(name: str) -> Any:
    """Imported on first use, since they need torch."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(
        import_module(".building" if name in ("freeze", "new_model") else ".parts", __name__), name
    )
