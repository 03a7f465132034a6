"""Reads and writes documents in any supported format."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from ..modeling.document import Document, InputError
from . import (
    arrow,
    conll2012,
    corefud,
    corefud_writer,
    jsonl,
    jsonlines,
    knp,
    mzprt,
    nikl,
    onf,
    ontonotes,
    plain_text,
    rewrites,
    tables,
    za,
)
from .corpora import corpus_files, list_files
from .detection import detect_format, format_of_suffix
from .layout import unwritable
from .output import atomic_folder, write_text
from .source import STANDARD_INPUT, Losses, ReadOptions, Source

Expander = Callable[[Document], Iterable[Document]]
READERS: dict[str, Callable[[Source], Iterator[Document]]] = {
    "jsonl": jsonl.read,
    "jsonlines": jsonlines.read,
    "conll2012": conll2012.read,
    "corefud": corefud.read,
    "ontonotes": ontonotes.read,
    "onf": onf.read,
    "knp": knp.read,
    "nikl": nikl.read,
    "za": za.read,
    "mzprt": mzprt.read,
    "rewrites": rewrites.read,
    "csv": tables.read,
    "tsv": tables.read,
    "parquet": arrow.read,
    "text": plain_text.read,
    "lines": plain_text.read_lines,
}
_MARKUP = (".srt", ".vtt", ".ass", ".ssa", ".smi", ".sami", ".md", ".markdown")
_TEXT_WRITERS: dict[str, Callable[[Iterable[Document], Losses], Iterator[str]]] = {
    "jsonl": jsonl.write,
    "jsonlines": jsonlines.write,
    "conll2012": conll2012.write,
    "corefud": corefud_writer.write,
    "za": za.write,
}
WRITERS = (*_TEXT_WRITERS, "parquet")


def read_documents(
    path: str | Path,
    format: str | None = None,
    *,
    need_labels: bool = False,
    expand_text: Expander | None = None,
    **options: Any,
) -> Iterator[Document]:
    """Read a file, a folder, `-` or a corpus split such as `wac:test:FOLDER`, lazily.

    Takes the fields of `ReadOptions`. What the record cannot hold is reported as a `DataWarning`.
    `expand_text` turns a file that is read as plain text into its documents.
    """
    files = corpus_files(str(path)) or (
        list_files(Path(path), _MARKUP if expand_text else ())
        if Path(path).is_dir()
        else [Path(path)]
    )
    if str(path) != STANDARD_INPUT and not files[0].exists():
        raise InputError(f"There is no file {path}. Check the path.")
    return read_files(files, str(path), format, ReadOptions(**options), need_labels, expand_text)


def read_files(
    files: list[Path],
    name: str,
    format: str | None,
    options: ReadOptions,
    need_labels: bool = False,
    expand_text: Expander | None = None,
) -> Iterator[Document]:
    if format is not None and format not in READERS:
        raise InputError(f"Cannot read the format {format!r}. Choose from {', '.join(READERS)}.")
    losses = Losses()
    for file in files:
        source = Source(file, options)
        source.losses = losses
        chosen = format or detect_format(source)
        if need_labels and chosen in ("text", "lines"):
            raise InputError(
                f"{source.name} is plain text, or in no format with labels that we know. "
                "Give records, or name the format with --from."
            )
        for document in READERS[chosen](source):
            yield from expand_text(document) if expand_text and chosen == "text" else [document]
    losses.report(name)


def output_format(path: str | Path | None, format: str | None = None) -> str:
    if format is None:
        named = None if path is None else format_of_suffix(Source(path).suffix)
        format = "jsonl" if named in (None, "text") else named
    if format not in WRITERS:
        raise InputError(f"Cannot write the format {format!r}. Choose from {', '.join(WRITERS)}.")
    if format == "parquet" and path is None:
        raise InputError("Parquet is written as a folder. Name it with -o.")
    return str(format)


def write_documents(
    documents: Iterable[Document], path: str | Path | None = None, format: str | None = None
) -> None:
    """Write all or nothing, by default in the format that the file's name implies.

    Without a path, it writes to standard output. What the format cannot hold gives a `DataWarning`.
    """
    format = output_format(path, format)
    if format == "parquet" and path is not None:
        with atomic_folder(path) as folder:
            arrow.write_folder(documents, folder)
        return
    losses = Losses()
    if format in ("conll2012", "corefud", "za"):
        documents = (_without_nul(document, format) for document in documents)
    write_text(_TEXT_WRITERS[format](documents, losses), path)
    losses.report(f"writing {format}")


def _without_nul(document: Document, format: str) -> Document:
    """Only JSON can escape it."""
    labels = [*(turn.speaker for turn in document.turns), *(zero.form for zero in document.zeros)]
    others = (document.id, document.genre, document.extra.get("translation"))
    if any("\0" in str(words) for words in (document.text, *others, *labels)):
        raise unwritable(document, format, "a NUL character")
    return document
