"""Which format a source is in, and its prose."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace

import regex

from ..datasets_scripts.source import Source
from ..modeling.document import DataWarning, Document, InputError
from . import ass, markdown, rows, sami, srt
from .prose import Passage, Piece, Prose

READERS: dict[str, Callable[[str, str], Prose]] = {
    "srt": lambda source, _: srt.read(source),
    "vtt": lambda source, _: srt.read(source),
    "ass": lambda source, _: ass.read(source),
    "sami": lambda source, _: sami.read(source),
    "markdown": lambda source, _: markdown.read(source),
    "csv": lambda source, column: rows.read_table(source, column, is_csv=True),
    "tsv": lambda source, column: rows.read_table(source, column, is_csv=False),
    "jsonl": rows.read_records,
    "text": lambda source, _: Prose(
        [[Passage.of(source, [Piece(0, len(source), source)])]], splits_sentences=True
    ),
}
TABLES = ("csv", "tsv", "jsonl")
SUFFIXES = {f".{name}": name for name in READERS} | {
    ".ssa": "ass", ".smi": "sami", ".md": "markdown", ".json": "jsonl", ".ndjson": "jsonl",
    ".txt": "text",
}  # fmt: skip
_OPENINGS = {
    "srt": srt.OPENING,
    "ass": ass.OPENING,
    "sami": sami.OPENING,
    "jsonl": regex.compile(r'[\s\ufeff]*+\[?\s*+\{\s*+"[^"\r\n]*"\s*:'),
}
_UNHANDLED = regex.compile(
    r"(?i)[\s\ufeff]*+(?:(?<TTML>(?:<\?xml[^>]*>\s*)?<tt[\s:>])|(?<XML><\?xml)"
    r"|(?<HTML><!doctype|<(?:html|head|body|div|p|h[1-6]|article|section|table|ul)[\s>])"
    r"|(?<RTF>\{\\rtf)|(?<LaTeX>\\documentclass)|(?<MicroDVD>\{\d+\}\{\d*\})"
    r"|(?<LRC>\[(?:\d+:\d\d[\].:]|(?:ti|ar):))|(?<SBV>\d+:\d\d:\d\d\.\d+,\d+:))"
)
_MARKDOWN = regex.compile(r"(?m)^(?:#{1,6} \S|```|\|? ?:?-{3,}:? ?\|)")


def detect(source: str, suffix: str = "", name: str = "The text") -> str:
    """By how the source opens, then by its file's suffix."""
    named = SUFFIXES.get(suffix)
    if found := next((kind for kind, start in _OPENINGS.items() if start.match(source)), None):
        return found
    if named not in (None, "text"):
        return str(named)
    if other := _UNHANDLED.match(source):
        message = (
            f"{name} looks like {other.lastgroup}, which is read as plain text, so its markup may "
            "be changed too. Convert it to Markdown or SRT first."
        )
        warnings.warn(message, DataWarning, stacklevel=3)
        return "text"
    return "markdown" if named is None and _MARKDOWN.search(source) else "text"


def read_prose(source: str, format: str | None = None, text_column: str = "text") -> Prose:
    if not isinstance(source, str):
        raise InputError(
            f"The source must be a string, not {type(source).__name__}. Decode it first."
        )
    format = SUFFIXES.get(f".{format}".lower(), format) if format else detect(source)
    if format not in READERS:
        raise InputError(f"Cannot restore the format {format!r}. Choose from {', '.join(READERS)}.")
    return READERS[format](source, text_column)


def prose_documents(whole: Document, format: str | None = None) -> Iterator[Document]:
    """A record for each passage of a file, with `source_span`. Plain text stays as it is."""
    name = str(whole.id or "The text")
    format = format or detect(whole.text, Source(name).suffix, name)
    if format in ("text", *TABLES):
        yield whole
        return
    try:
        passages = [passage for track in read_prose(whole.text, format).tracks for passage in track]
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    for number, passage in enumerate(passages or [Passage.of(whole.text, [])], 1):
        document = passage.document
        span = passage.mapping.to_source(0, len(document.text))
        document.id = f"{whole.id}#{number}" if whole.id and len(passages) > 1 else whole.id
        yield replace(document, extra={"source_span": list(span)})
