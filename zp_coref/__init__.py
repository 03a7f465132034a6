"""Finds the pronouns that Chinese, Korean and Japanese leave out, and writes them back."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .modeling.document import DataWarning, Document, InputError, Turn, Zero

if TYPE_CHECKING:
    from .datasets_scripts.builders import load_corpus
    from .datasets_scripts.formats import read_documents, write_documents
    from .loading import load
    from .metric_module import load_metric
    from .metrics.scoring import score
    from .modeling.chunking import chunks
    from .modeling.restoring import restore
    from .view.page import to_html

__version__ = "0.1.0"
__all__ = [
    "DataWarning",
    "Document",
    "InputError",
    "Turn",
    "Zero",
    "chunks",
    "load",
    "load_corpus",
    "load_metric",
    "read_documents",
    "restore",
    "score",
    "to_html",
    "write_documents",
]

# Imported on first use: torch, datasets and evaluate take seconds.
_HOMES = {
    "chunks": ".modeling.chunking",
    "load": ".loading",
    "load_corpus": ".datasets_scripts.builders",
    "load_metric": ".metric_module",
    "read_documents": ".datasets_scripts.formats",
    "restore": ".modeling.restoring",
    "score": ".metrics.scoring",
    "to_html": ".view.page",
    "write_documents": ".datasets_scripts.formats",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


Document.html_view = lambda document: str(__getattr__("to_html")(document, whole_page=False))
