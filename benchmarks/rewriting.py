"""`rewrite` against people's rewrites, and against the gold chains of model-written chats.

python benchmarks/rewriting.py [people] [zh] [ko] [ja]
"""

import sys
from collections import Counter

from corpora import read
from rapidfuzz.distance import Levenshtein
from reporting import print_table, share

import zp_coref
from zp_coref.modeling.document import Document, is_zero
from zp_coref.modeling.restoring import wording_for
from zp_coref.resolver import Resolver

GENRES = ("support", "chat", "dialogue")


def messages(document: Document) -> list[tuple[str, str]]:
    return [(turn.speaker, document.text[turn.start : turn.end]) for turn in document.turns]


def against_people(nlp: Resolver) -> None:
    """A query is worse when it takes more edits to become the human rewrite."""
    distances = []
    for document in read("zh-rewrites/corpus.txt"):
        found, wanted = nlp.rewrite(messages(document)), document.extra["rewrite"]
        distances.append([Levenshtein.distance(t, wanted) for t in (found.source, found.text)])
    print_table(
        [f"{len(distances):,} queries", "Exact match", "Better", "Worse"],
        [
            ["left alone", share([(before == 0, 1) for before, _ in distances]), "", ""],
            [
                "`rewrite`",
                share([(after == 0, 1) for _, after in distances]),
                share([(after < before, 1) for before, after in distances]),
                share([(after > before, 1) for before, after in distances]),
            ],
        ],
    )


def count(nlp: Resolver, gold: Document, language: str) -> Counter[str]:
    wording, counts, said = wording_for(gold, language), Counter[str](), messages(gold)
    for number, turn in enumerate(gold.turns):
        inside = [m for m in wording.entities if turn.start <= m[0] <= m[1] <= turn.end]
        named = {}  # for each entity, where it was rightly named
        for edit in nlp.rewrite(said[: number + 1]).edits:
            start = turn.start + edit.start
            here = (m for m in inside if m[0] == start and is_zero(m) == (edit.start == edit.end))
            right = [
                entity[0]
                for entity in (wording.entities[m] for m in here)
                for m in entity
                if not is_zero(m) and (name := wording.name([m], m[0]))
                if edit.text.strip().startswith(name) and len(edit.text.strip()) - len(name) <= 2
            ]
            named |= dict.fromkeys(right, start)
            counts.update(names=1, right=bool(right))
        for mention in (m for m in inside if is_zero(m) and not wording.zeros[m].is_participant):
            entity = wording.entities[mention]
            places = [m[0] for m in entity if not is_zero(m) and wording.is_name(m)]
            if (
                places
                and places[0] < turn.start
                and not any(turn.start <= p < turn.end for p in places)
            ):
                counts.update(zeros=1, named=entity[0] in named)
    return counts


def main(*parts: str) -> None:
    nlp, found = zp_coref.load("auto", backend="onnx"), {}
    for part in parts or ("people", "zh", "ko", "ja"):
        if part == "people":
            against_people(zp_coref.load("zh", backend="onnx"))
            continue
        chats = zp_coref.read_documents(f"{part}-written:validation")
        found[part] = [count(nlp, gold, part) for gold in chats if gold.genre in GENRES]
    found["all"] = [counts for documents in found.values() for counts in documents]
    print_table(
        ["Chats", "Names written", "Right", "Zeros to name", "Named"],
        [
            [
                f"{name}, {len(own)}",
                sum(c["names"] for c in own),
                share([(c["right"], c["names"]) for c in own]),
                sum(c["zeros"] for c in own),
                share([(c["named"], c["zeros"]) for c in own]),
            ]
            for name, own in found.items()
            if own
        ],
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
