"""The HTML view: one self-contained page, or a fragment for a notebook."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..modeling.document import Document, as_document
from ..modeling.languages import find_language
from ..modeling.restoring import RestoreOptions, restore
from .layout import panels, with_gold

_GRID = [step / 20 for step in range(21)]


class _Part(NamedTuple):
    """A piece of the restored text."""

    kind: str  # text, speaker or insertion
    text: str
    stops: str = ""  # for each stop of the slider, 1 if the insertion is there


def to_html(
    documents: Any,
    gold: Any = None,
    *,
    style: str = "natural",
    min_score: float | None = None,
    whole_page: bool = True,
) -> str:
    """Draw a document or several, each beside its gold document if those are given too.

    The page is self-contained. Without `whole_page`, the result is a fragment to embed.
    """
    RestoreOptions(style=style, min_score=min_score)
    pairs = with_gold(_listed(documents), None if gold is None else _listed(gold))
    views = [_view(document, reference, style, min_score) for document, reference in pairs]
    template = _environment().get_template("page.html" if whole_page else "documents.html")
    # A browser would read a carriage return as a line feed anyway.
    return template.render(views=views).replace("\r\n", "\n").replace("\r", "\n")


@cache
def _environment() -> Environment:
    loader = PackageLoader("zp_coref.view", "templates")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined)


def _listed(documents: Any) -> list[Document]:
    is_one = isinstance(documents, str | dict) or not isinstance(documents, Iterable)
    items = [documents] if is_one else documents
    return [item if isinstance(item, Document) else as_document(item) for item in items]


def _view(
    document: Document, gold: Document | None, style: str, min_score: float | None
) -> dict[str, Any]:
    threshold = getattr(document, "min_score", 0.0) if min_score is None else min_score
    language = getattr(document, "language", None) or find_language(None, document.text).code
    has_scores = any(zero.score is not None for zero in document.zeros)
    stops = sorted({*_GRID, threshold}) if has_scores else [threshold]
    return {
        "id": document.id,
        "language": language or "",
        "panels": panels(document, gold),
        "stops": stops,
        "stop": stops.index(threshold),
        "restored": _restored(
            document, stops, style=style, language=language, cast=getattr(document, "cast", None)
        ),
    }


def _restored(document: Document, stops: list[float], **options: Any) -> list[_Part]:
    """Every stop's text at once. Which zero gets the name depends on which others are kept."""
    present: defaultdict[tuple[int, int, str], set[int]] = defaultdict(set)
    for stop, threshold in enumerate(stops):
        seen: Counter[int] = Counter()
        for edit in restore(document, min_score=threshold, **options).edits:
            present[edit.start, seen[edit.start], edit.text].add(stop)
            seen[edit.start] += 1
    marks = [(t.start, -1, _Part("speaker", t.speaker)) for t in document.turns if t.speaker]
    for (offset, rank, text), found in present.items():
        flags = "".join("01"[stop in found] for stop in range(len(stops)))
        marks.append((offset, rank, _Part("insertion", text, flags)))
    parts, done = [], 0
    for offset, _, part in sorted(marks):
        parts += [_Part("text", document.text[done:offset]), part]
        done = offset
    return [*parts, _Part("text", document.text[done:])]
