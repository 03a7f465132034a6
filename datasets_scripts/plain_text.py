"""Text without labels."""

from __future__ import annotations

from collections.abc import Iterator

from ..modeling.document import Document
from .source import Source


def read(source: Source) -> Iterator[Document]:
    """The whole file is one document."""
    return source.attempt(lambda: Document(source.text(), id=source.name if source.path else None))


def read_lines(source: Source) -> Iterator[Document]:
    """Each line is a document, and its number the id."""
    return source.each_line(lambda n, line: Document(line, id=f"{source.stem}-{n}"), blank=True)
