"""Our own format: one record a line."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator

from ..modeling.document import Document
from .json_input import read_objects
from .source import Losses, Source


def read(source: Source) -> Iterator[Document]:
    return read_objects(source, Document.from_dict)


def write(documents: Iterable[Document], losses: Losses) -> Iterator[str]:
    return (dump(document.to_dict()) for document in documents)


def dump(record: object) -> str:
    line = json.dumps(record, ensure_ascii=False)
    # Other programs take these for line ends.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line.encode("utf-8", "backslashreplace").decode() + "\n"
