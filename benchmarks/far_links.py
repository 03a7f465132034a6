"""Whether an entity is still one chain when it returns thousands of characters later."""

from itertools import accumulate

from corpora import read

import zp_coref
from zp_coref.modeling.document import Document, Mention, is_zero
from zp_coref.modeling.names_zh import short_name
from zp_coref.modeling.text import sentence_spans
from zp_coref.resolver import Resolver


def middle(text: str) -> int:
    return min((end for _, end in sentence_spans(text)), key=lambda end: abs(2 * end - len(text)))


def returning(document: Document, cut: int) -> list[list[Mention]]:
    """The mentions of each gold entity that is called by the same noun or name on both sides."""
    found = []
    for cluster in document.clusters:
        words = {m: document.text[m[0] : m[1]] for m in cluster if not is_zero(m)}
        before = {word for m, word in words.items() if m[1] <= cut and short_name(word)}
        if any(m[0] >= cut and word in before for m, word in words.items()):
            found.append(list(words))
    return found


def is_joined(predicted: Document, before: list[Mention], after: list[Mention]) -> bool:
    numbers = predicted.cluster_numbers()
    return any(numbers.get(a, -1) == numbers.get(b) for a in before for b in after)


def far_links(nlp: Resolver, gold: list[Document]) -> str:
    """Reads each document alone, and then all first halves followed by all second halves."""
    cuts = [middle(document.text) for document in gold]
    halves = [d.text[:cut] + "\n" for d, cut in zip(gold, cuts, strict=True)]
    halves += [d.text[cut:] + "\n" for d, cut in zip(gold, cuts, strict=True)]
    starts = list(accumulate(map(len, halves), initial=0))
    long = nlp("".join(halves))
    total = near = far = 0
    for n, alone in enumerate(nlp.pipe(document.text for document in gold)):
        for mentions in returning(gold[n], cuts[n]):
            before = [m for m in mentions if m[1] <= cuts[n]]
            after = [m for m in mentions if m[0] >= cuts[n]]
            shift = starts[len(gold) + n] - cuts[n]
            total += 1
            near += is_joined(alone, before, after)
            far += is_joined(
                long,
                [(start + starts[n], end + starts[n]) for start, end in before],
                [(start + shift, end + shift) for start, end in after],
            )
    return (
        f"Of {total} entities named in both halves of a document, {near} are one chain when it is "
        f"read whole, and {far} when the halves lie about {starts[len(gold)]:,} characters apart."
    )


def main() -> None:
    gold = read("zh-coref/test.jsonl")
    for name in ("zh", "zh-fast"):
        print(f"\n{name}: {far_links(zp_coref.load(name), gold)}")
