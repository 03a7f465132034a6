"""How many chunks of the zh test set refer to an entity without naming it, judged by gold chains.

python benchmarks/chunks.py [MODEL]
"""

import sys
from collections import Counter

from corpora import as_a_user_has_them, read
from reporting import print_table, share

import zp_coref
from zp_coref.modeling.chunking import Chunk
from zp_coref.modeling.document import Document, Mention, is_zero
from zp_coref.modeling.restoring import wording_for


def count(gold: Document, chunks: list[Chunk]) -> Counter[str]:
    wording, counts = wording_for(gold, "zh"), Counter[str]()
    entity_of = gold.cluster_numbers()

    def needs_name(mention: Mention) -> bool:
        if is_zero(mention):
            return not wording.zeros[mention].is_participant
        return wording.words(mention) in wording.third_person

    def is_called(entity: list[Mention], inserted: str) -> bool:
        """The inserted words are one of the entity's mentions, or its short form."""
        names = [m for m in entity if not is_zero(m) and wording.is_name(m)]
        forms = {form for m in names for form in (wording.words(m), wording.name([m], m[0]))}
        return bool({inserted, inserted.removesuffix("的")} & forms)

    for chunk in chunks:
        named = set()
        for edit in chunk.restored.edits:
            number = entity_of.get((chunk.start + edit.start, chunk.start + edit.end))
            is_right = number is not None and is_called(gold.clusters[number], edit.text)
            named |= {number} if is_right else set()
            counts.update(names=1, wrong=not is_right, misplaced=number is None)
        dangling = set()
        for number, entity in enumerate(gold.clusters):
            inside = [m for m in entity if chunk.start <= m[0] < chunk.end]
            has_name = any(not is_zero(m) and wording.names(m, entity) for m in inside)
            # An entity that the document never names cannot be named by anyone.
            if any(map(needs_name, inside)) and not has_name and wording.name(entity, chunk.start):
                dangling.add(number)
        counts.update(chunks=1, before=bool(dangling), after=bool(dangling - named))
    return counts


def main(name: str = "zh") -> None:
    gold = read("zh-coref/test.jsonl")
    predicted = list(zp_coref.load(name).pipe(as_a_user_has_them(gold)))
    rows = []
    for size, options in (
        (50, {}),
        (100, {}),
        (200, {}),
        (100, {"min_score": 0.8}),
        (100, {"min_score": 0.0}),
        (100, {"demonstratives": True}),
    ):
        pairs = zip(gold, predicted, strict=True)
        counts = [count(g, p.chunks(size, **options)) for g, p in pairs]
        n = sum(counts, Counter())
        rows.append(
            [
                size,
                "".join(f"`{key}={value}`" for key, value in options.items()),
                n["chunks"],
                f"{100 * n['before'] / n['chunks']:.1f}",
                share([(c["after"], c["chunks"]) for c in counts]),
                n["names"],
                share([(c["wrong"], c["names"]) for c in counts]),
                f"{100 * n['misplaced'] / n['names']:.1f}",
            ]
        )
    header = ["Size", "Option", "Chunks", "Unnamed: before", "after", "Names inserted"]
    print_table([*header, "Wrong", "at no gold mention"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
