"""Finds each gold document's prediction, or says why that cannot be done."""

from __future__ import annotations

import os
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from ..modeling.document import Document, Head, InputError, Mention, as_document


class DocumentPair(NamedTuple):
    name: str
    gold: Document
    predicted: Document


def pair_documents(
    references: Iterable[Any], predictions: Iterable[Any], ignore_words: bool = False
) -> list[DocumentPair]:
    """Match by id, sorted by id; by order where one side has no ids at all.

    `ignore_words` compares tokens by their number, whatever they say, as the Perl scorer does.
    """
    gold, predicted = validate(references, "gold"), validate(predictions, "predicted")
    if not gold:
        raise InputError("There are no gold documents. Check the file and its format.")
    if any(all(d.id is None for d in side) for side in (gold, predicted)):
        if len(gold) != len(predicted):
            raise InputError(
                f"There are {len(gold)} gold documents and {len(predicted)} predicted ones. "
                "Give one prediction for each, or ids to find the missing ones by."
            )
        pairs = [
            (str(g.id or n), g, p) for n, (g, p) in enumerate(zip(gold, predicted, strict=True), 1)
        ]
    else:
        key, response = _by_id(gold, "gold"), _by_id(predicted, "predicted")
        _require_all(key, response, "prediction")
        _require_all(response, key, "gold document")
        pairs = [(name, key[name], response[name]) for name in sorted(key)]
    return [DocumentPair(name, g, _on_gold_text(name, g, p, ignore_words)) for name, g, p in pairs]


def validate(items: Iterable[Any], side: str) -> list[Document]:
    documents = []
    for number, item in enumerate(items, 1):
        if isinstance(item, Document):
            documents.append(item)
            continue
        is_record = isinstance(item, dict)
        where = f"{side} document {item.get('id', number) if is_record else number}"
        if isinstance(item, str) or (is_record and not item.keys() & {"clusters", "zeros"}):
            raise InputError(f'{where} has no labels. Give a record with "clusters" or "zeros".')
        documents.append(as_document(item, where))
    return documents


def _by_id(documents: list[Document], side: str) -> dict[str, Document]:
    found: dict[str, Document] = {}
    for number, document in enumerate(documents, 1):
        if document.id is None:
            raise InputError(f"{side} document {number} has no id. Give ids to all or to none.")
        if str(document.id) in found:
            raise InputError(f"{side} document {document.id} occurs twice. Make the ids unique.")
        found[str(document.id)] = document
    return found


def _require_all(wanted: dict[str, Document], present: dict[str, Document], what: str) -> None:
    if missing := [name for name in wanted if name not in present]:
        others = f" (nor for {len(missing) - 1} more)" if len(missing) > 1 else ""
        raise InputError(
            f"There is no {what} for document {missing[0]}{others}. "
            "Both sides must hold the same ids."
        )


def _common_units(
    name: str, gold: Document, predicted: Document, ignore_words: bool
) -> tuple[list[Mention], ...]:
    """Spans on each side that correspond one to one."""
    if ignore_words and gold.tokens:
        if len(gold.tokens) != len(predicted.tokens):
            raise InputError(
                f"document {name} has {len(gold.tokens)} tokens in gold and "
                f"{len(predicted.tokens)} in the prediction. Predict on the gold tokens."
            )
        return gold.tokens, predicted.tokens
    solid = ["".join(d.text.split()) for d in (gold, predicted)]
    if solid[0] != solid[1]:
        place = len(os.path.commonprefix(solid))  # noqa: RUF071 (these are not paths)
        cure = ", or pass --ignore-words" if gold.tokens and predicted.tokens else ""
        raise InputError(
            f"document {name}: the texts differ, {solid[0][place : place + 12]!r} in gold against "
            f"{solid[1][place : place + 12]!r}. Predict on the gold text, unchanged{cure}."
        )
    return tuple(
        [(i, i + 1) for i, c in enumerate(d.text) if not c.isspace()] for d in (gold, predicted)
    )


def _on_gold_text(name: str, gold: Document, predicted: Document, ignore_words: bool) -> Document:
    """Column formats lose white space, so texts may differ in that."""
    if gold.text == predicted.text:
        return predicted
    ours, theirs = _common_units(name, gold, predicted, ignore_words)
    # Which side of a blank a zero stood on is not comparable, so take the gold zero's.
    gaps = {n: unit[0] for n, unit in enumerate([*ours, (len(gold.text),)])}
    gaps |= {bisect_left(ours, (zero.offset,)): zero.offset for zero in gold.zeros}

    def move(mention: Mention) -> Mention:
        first, last = bisect_left(theirs, mention[:1]), bisect_left(theirs, mention[1:2])
        if first == last:
            return (gaps[first], gaps[first], *mention[2:])
        return (ours[first][0], ours[last - 1][1])

    zeros = [
        replace(
            zero,
            offset=move((zero.offset, zero.offset))[0],
            antecedent=zero.antecedent and move(zero.antecedent),
            deps=tuple((move(parent), relation) for parent, relation in zero.deps),
        )
        for zero in predicted.zeros
    ]
    moved = replace(
        predicted,
        text=gold.text,
        turns=gold.turns,
        clusters=[[move(mention) for mention in cluster] for cluster in predicted.clusters],
        zeros=zeros,
        labelled=gold.labelled,
        tokens=[move(token) for token in predicted.tokens],
        sentences=gold.sentences,
        heads={
            move(mention): Head(head.head and move(head.head), tuple(map(move, head.words)))
            for mention, head in predicted.heads.items()
        },
    )
    return as_document(moved, f"predicted document {name}")
