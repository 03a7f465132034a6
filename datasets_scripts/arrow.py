"""The record as typed `datasets` features, and as a Parquet folder."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from typing import Any

from ..modeling.document import Document, InputError
from .source import Source

_ROWS_PER_GROUP = 1000
_CARD = """\
---
configs:
- config_name: default
  data_files:
  - split: train
    path: train.parquet
---

# Zero-pronoun and coreference records

{count} documents, written by zp-coref. Open them with `datasets.load_dataset(folder)`.

Offsets index `text`, end exclusive. A zero is the empty span `[p, p]` in `clusters`, and is
described in `zeros`. `extra` holds any other fields as JSON. The source's licence still applies.
"""


def features() -> Any:
    from datasets import Features, List, Value

    text, number, flag = Value("string"), Value("int64"), Value("bool")
    span, scope = List(number), {"chains": flag, "zeros": flag, "antecedents": flag}
    zero = {
        "offset": number, "role": text, "form": text, "person": text, "antecedent": span,
        "score": Value("float64"), "deps": List({"parent": span, "relation": text}), "extra": text,
    }  # fmt: skip
    return Features({
        "id": text,
        "text": text,
        "genre": text,
        "turns": List({"start": number, "end": number, "speaker": text}),
        "clusters": List(List(span)),
        "zeros": List(zero),
        "labelled": scope | {"start": number, "end": number},
        "tokens": List(span),
        "sentences": List(span),
        "heads": List({"mention": span, "head": span, "words": List(span)}),
        "extra": text,
    })  # fmt: skip


def to_row(document: Document) -> dict[str, Any]:
    """A row is a valid record. Arrow has no absent keys, so every antecedent is spelled out."""
    antecedents = document.antecedents()
    zeros: list[dict[str, Any]] = [
        {"role": None, "form": None, "person": None, "antecedent": None, "score": None, "deps": []}
        | replace(zero, antecedent=antecedents.get(mention), extra={}).to_dict()
        | {"extra": _pack(zero.extra)}
        for mention, zero in document.zeros_by_mention().items()
    ]
    empty: dict[str, Any] = {"genre": None, "turns": [], "tokens": [], "sentences": [], "heads": []}
    return (
        empty
        | replace(document, extra={}).to_dict()
        | {
            "id": None if document.id is None else str(document.id),
            "zeros": zeros,
            "labelled": asdict(document.labelled),
            "extra": _pack(document.extra),
        }
    )


def from_row(row: dict[str, Any], where: str = "row") -> Document:
    record = _unpack(row)
    if isinstance(record.get("zeros"), list):
        record["zeros"] = [_unpack(z) if isinstance(z, dict) else z for z in record["zeros"]]
    return Document.from_dict(record, where)


def _pack(extra: dict[str, Any]) -> str | None:
    return json.dumps(extra, ensure_ascii=False) if extra else None


def _unpack(row: dict[str, Any]) -> dict[str, Any]:
    try:
        extra = dict(json.loads(row.get("extra") or "{}"))
    except (TypeError, ValueError):  # somebody else's column of that name
        return dict(row)
    return extra | {key: value for key, value in row.items() if key != "extra"}


def read(source: Source) -> Iterator[Document]:
    import pyarrow
    import pyarrow.parquet

    try:
        batches = pyarrow.parquet.ParquetFile(source.name).iter_batches(_ROWS_PER_GROUP)
        for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
            yield from source.attempt(from_row, row, f"{source.name}, row {number}")
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{source.name} is not a readable Parquet file ({error}).") from None


def write_folder(documents: Iterable[Document], folder: Path) -> None:
    count = write_file(documents, folder / "train.parquet")
    (folder / "README.md").write_text(_CARD.format(count=count), "utf-8")


def write_file(documents: Iterable[Document], path: Path) -> int:
    """Returns the number of rows."""
    import pyarrow
    import pyarrow.parquet

    schema, rows, count = features().arrow_schema, map(to_row, documents), 0
    with pyarrow.parquet.ParquetWriter(path, schema) as writer:
        while group := list(islice(rows, _ROWS_PER_GROUP)):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))
            count += len(group)
    return count
