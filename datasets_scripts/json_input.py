"""JSON input, whether it holds one value a line or is one indented value."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any

from pydantic_core import from_json

from ..modeling.document import Document, InputError
from .source import Source

Parser = Callable[[Any, str], Document]


def parse_json(text: str, source: Source, line: int = 1) -> Any:
    """Unlike `json`, this parser bounds the nesting."""
    try:
        return from_json(text)
    except ValueError as error:
        problem, row, column = re.split(" at line | column ", str(error))
        raise source.error(
            line + int(row) - 1,
            f"broken JSON at column {column} ({problem}). Mend it: JSON Lines holds one object a "
            "line.",
        ) from None


def _is_one_value(source: Source) -> bool:
    """A damaged first line may look like the start of one. Then the next lines tell."""
    first = "".join(source.peek(1))
    if not (first.startswith("[") or first == "{"):
        return False
    second, third = [*source.peek(3), "", ""][1:3]
    return second[:1] + second[-1:] != "{}" or third[:1] not in ("", "{")


def read_objects(source: Source, parse: Parser) -> Iterator[Document]:
    """One document for each line, or for each item of a file that is a single JSON value."""
    if _is_one_value(source):
        value = parse_json(source.text(), source)
        for number, item in enumerate(value if isinstance(value, list) else [value], 1):
            yield from source.attempt(parse, item, f"{source.name}, item {number}")
        return

    def parse_line(number: int, line: str) -> Document:
        # Files that were joined keep their byte-order marks.
        return parse(
            parse_json(line.strip().lstrip("\ufeff"), source, number), source.where(number)
        )

    yield from source.each_line(parse_line)


def field(item: Any, key: str, kind: Any, where: str, default: Any = None) -> Any:
    """A value of the expected type. With a default, the key may be missing or null."""
    if not isinstance(item, dict):
        raise InputError(f'{where}: expected an object with "{key}". Check the format.')
    value = default if item.get(key) is None else item[key]
    if not isinstance(value, kind):
        raise InputError(f'{where}: "{key}" is missing or has the wrong type. Check the format.')
    return value
