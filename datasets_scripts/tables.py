"""CSV and TSV with a text column, as spreadsheets save them."""

from __future__ import annotations

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from ..modeling.document import Document, InputError
from .json_input import parse_json
from .source import MAX_RECORD_CHARACTERS, Line, Source

HEADER_WITHIN = 30
_JSON_COLUMNS = ("turns", "clusters", "zeros", "labelled", "tokens", "sentences", "heads")


def read(source: Source) -> Iterator[Document]:
    for number, cells in read_rows(source, [source.options.text_column]):
        yield from source.attempt(_parse, number, cells, source)


def read_rows(source: Source, required: list[str]) -> Iterator[tuple[int, dict[str, str] | None]]:
    """Each row under the header, by column name; None for a row that does not fit the header."""
    if not source.peek(1):
        return
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))
    numbered = source.raw_lines()
    skipped, header, delimiter = _find_header(numbered, source, required)
    spelling = {name.casefold(): name for name in ("id", "genre", *_JSON_COLUMNS, *required)}
    names = [spelling.get(cell.casefold(), cell) for cell in header]
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise source.error(skipped, f'two columns are named "{twice[0]}". Rename one.')

    for number, row in _split(numbered, delimiter, source):
        if any(cell.strip() for cell in row):
            is_header_again = [cell.strip() for cell in row] == header
            source.losses["repeated headers left out"] += is_header_again
            if not is_header_again:
                yield number, _named(names, row, required)


def _split(
    lines: Iterator[Line], delimiter: str, source: Source
) -> Iterator[tuple[int, list[str]]]:
    """Each row and its first line. After a stray quote, the lines that it took are read again."""
    waiting, taken = deque[Line](), list[Line]()

    def feed() -> Iterator[str]:
        while item := (waiting.popleft() if waiting else next(lines, None)):
            taken.append(item)
            yield item[1]

    while True:
        taken.clear()
        try:
            row = next(_rows(feed(), delimiter, strict=True), None)
        except csv.Error:
            row = None
        if not taken:
            return
        # In a TSV file a quote is often just text, so a pair of them never joins two rows.
        if row is None or (delimiter == "\t" and len(taken) > 1 and "\t" in "".join(row)):
            waiting.extendleft(reversed(taken[1:]))
            del taken[1:]
            row = taken[0][1].rstrip("\r\n").split("\t") if delimiter == "\t" else None
        try:
            for item in taken:
                source.check(*item)
            if row is None:
                cure = "Put the cell in quotes and double those inside it."
                raise source.error(taken[0][0], f"broken quoting. {cure}")
        except InputError as error:
            source.reject(error)
        else:
            yield taken[0][0], row


def misfit(source: Source, number: int) -> InputError:
    return source.error(
        number, "this row's cells do not fit the header. Put quotes around a cell with a separator."
    )


def _named(names: list[str], row: list[str], required: list[str]) -> dict[str, str] | None:
    overflows = any(cell.strip() for cell in row[len(names) :])
    if overflows or not set(required) <= set(names[: len(row)]):
        return None
    cells = enumerate(zip(names, row, strict=False), 1)
    return {name or f"column_{n}": cell for n, (name, cell) in cells if name or cell.strip()}


def _rows(lines: Iterable[str], delimiter: str, **options: Any) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t", **options)


def as_header(line: str, is_csv: bool, required: list[str]) -> tuple[list[str], str] | None:
    """A line's cells and their separator, if it names these columns."""
    wanted = {name.casefold() for name in required}
    for delimiter in ",;\t|" if is_csv else "\t,;|":
        cells = [cell.strip() for cell in next(_rows([line.rstrip("\r\n")], delimiter), [])]
        if wanted <= {cell.casefold() for cell in cells}:
            return cells, delimiter
    return None


def _find_header(
    lines: Iterator[Line], source: Source, required: list[str]
) -> tuple[int, list[str], str]:
    """The first line that names the columns: its number, its cells and their separator."""
    for number, line in islice((item for item in lines if item[1].strip()), HEADER_WITHIN):
        source.check(number, line)
        if found := as_header(line, source.suffix == ".csv", required):
            return number, *found
        if re.search(r"\w", line) and not line.startswith("sep="):
            source.losses["lines above the header left out"] += 1
    for item in lines:  # a wrong encoding is the likelier cause
        source.check(*item)
    raise InputError(
        f"{source.name}: no header in the first {HEADER_WITHIN} lines has the column "
        f"{' and '.join(required)}. Add one"
        + (
            ", or name the text's column with --text-column."
            if required == [source.options.text_column]
            else "."
        )
    )


def _parse(number: int, cells: dict[str, str] | None, source: Source) -> Document:
    if cells is None:
        raise misfit(source, number)
    column = source.options.text_column
    record: dict[str, Any] = {"text": cells[column]}
    for name, cell in cells.items():
        if name == column:
            continue
        if name in _JSON_COLUMNS and cell.strip()[:1] in ("", "[", "{"):
            record[name] = parse_json(cell, source, number) if cell.strip() else None
        elif name in ("id", "genre"):
            record[name] = cell.strip() or None
        else:
            # The user's own column, such as a count of tokens, may have a field's name.
            record[f"{name}_" if name in ("text", *_JSON_COLUMNS) else name] = cell
    return Document.from_dict(record, source.where(number))
