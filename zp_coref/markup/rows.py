"""CSV, TSV and JSON Lines, where one field of each row is a text of its own."""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

import regex

from ..datasets_scripts.tables import HEADER_WITHIN, as_header
from ..modeling.document import DataWarning, Document, InputError
from .prose import LINE, Passage, Piece, Prose, letters, standing_for

_QUOTE = regex.compile('""')
_JSON_TOKEN = regex.compile(r'("(?:[^"\\]++|\\.)*+")(\s*:\s*)?|[\[\]{}]')
_JSON_ESCAPE = regex.compile(r"(?i)\\ud[89ab]..\\ud[c-f]..|\\u....|\\.")
_BETWEEN = regex.compile(r"[\s\ufeff,\[\]]*")


def read_table(source: str, column: str, *, is_csv: bool) -> Prose:
    if not source.strip():
        return Prose([])
    for line in islice((line for line in LINE.finditer(source) if line[1].strip()), HEADER_WITHIN):
        if len(line[1]) < 100_000 and (
            found := as_header(line[1].lstrip("\ufeff"), is_csv, [column])
        ):
            break
    else:
        raise InputError(
            f"no header in the first {HEADER_WITHIN} lines has the column {column}. Add one, or "
            "name the text's column with --text-column."
        )
    names, delimiter = [name.casefold() for name in found[0]], found[1]
    if names.count(column.casefold()) > 1:
        raise InputError(
            f'{_place(source, line.start())}: two columns are named "{column}". Rename one.'
        )
    wanted, tracks = names.index(column.casefold()), []
    plain = str.maketrans({delimiter: " ", '"': "”"})
    for row in _rows(source, line.end(), delimiter):
        if any(cell[0].strip() for cell in row[len(names) :]):
            raise InputError(
                f"{_place(source, row[0].start())}: this row's cells do not fit the header. Put "
                "quotes around a cell with a separator."
            )
        for cell in row[wanted : wanted + 1]:
            if cell["plain"]:
                piece = Piece(*cell.span("plain"), cell["plain"])
                tracks.append([Passage.of(source, [piece], lambda text: text.translate(plain))])
            elif cell["quoted"]:
                pieces = letters(
                    source, *cell.span("quoted"), _QUOTE, lambda m: standing_for(m, '"')
                )
                tracks.append([Passage.of(source, pieces, lambda text: text.replace('"', '""'))])
    return Prose(tracks)


def _rows(source: str, start: int, delimiter: str) -> Iterator[list[regex.Match[str]]]:
    # A quote in a TSV file is often just text, so a pair of them there never joins two rows.
    kinds = (r'[^"\t]', r'[^"\r\n]') if delimiter == "\t" else ('[^"]',)
    stop = regex.escape(delimiter) + r"\r\n"
    quoted = "|".join(rf'(?:{kind}++|"")*+' for kind in kinds)
    cell = regex.compile(rf' *+(?:"(?<quoted>{quoted})" *(?![^{stop}])|(?<plain>[^{stop}]*))')
    row = []
    while start < len(source):
        found = cell.match(source, start)
        assert found is not None
        if (found["plain"] or "").startswith('"') and delimiter != "\t":
            raise InputError(
                f"{_place(source, start)}: broken quoting. Put the cell in quotes and double those "
                "inside it."
            )
        row.append(found)
        start = found.end() + 1
        if source[found.end() : start] != delimiter or start == len(source):
            yield row
            row = []


def read_records(source: str, column: str) -> Prose:
    """One object a line, or one array of them."""
    tracks, n_stale = [], 0
    for number, (start, end, record) in enumerate(_records(source), 1):
        text = record.get(column, 0) if isinstance(record, dict) else 0
        if not isinstance(text, str | None):
            raise InputError(
                f'{_place(source, start)}: a record must be an object whose "{column}" is a '
                "string. Name another field with --text-column."
            )
        if text:
            span = _field(source, start, end, column)
            pieces = letters(
                source, *span, _JSON_ESCAPE, lambda m: standing_for(m, json.loads(f'"{m[0]}"'))
            )
            passage = Passage.of(source, pieces, partial(_escape, source[slice(*span)].isascii()))
            given = {"text": text, "turns": record.get("turns")}
            passage.turns = Document.from_dict(given, f"record {number}").turns
            tracks.append([passage])
            n_stale += any(record.get(name) for name in ("turns", "clusters", "zeros", "tokens"))
    if n_stale:
        message = f"{n_stale} records hold offsets, which stay those of the text before restoring."
        warnings.warn(message, DataWarning, stacklevel=2)
    return Prose(tracks)


def _records(source: str) -> Iterator[tuple[int, int, Any]]:
    decoder, end = json.JSONDecoder(), 0
    while (between := _BETWEEN.match(source, end)) and (start := between.end()) < len(source):
        try:
            record, end = decoder.raw_decode(source, start)
        except (ValueError, RecursionError) as error:
            problem = getattr(error, "msg", "too deep or too long")
            raise InputError(
                f"{_place(source, start)}: broken JSON ({problem}). Mend it."
            ) from None
        yield start, end, record


def _field(source: str, start: int, end: int, name: str) -> tuple[int, int]:
    """The inside of an object's string. Where a key comes twice, the last counts."""
    depth, key, span = 0, None, (start, start)
    for token in _JSON_TOKEN.finditer(source, start, end):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth == 1 and token[2]:
            key = json.loads(token[1])
        elif depth == 1 and token[1] and key == name:
            span = (token.start() + 1, token.end() - 1)
    return span


def _escape(as_ascii: bool, text: str) -> str:
    return json.dumps(text, ensure_ascii=as_ascii)[1:-1]


def _place(source: str, offset: int) -> str:
    return f"line {len(LINE.findall(source[:offset] + '.')) - 1}"
