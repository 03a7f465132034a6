"""`ja-kyoto` on WAC's official test split, beside a baseline that links zeros to the last topic.

python benchmarks/kyoto.py [MODEL]
"""

import sys
from dataclasses import replace

import regex
from corpora import as_a_user_has_them
from reporting import between, print_table, tally, with_intervals

import zp_coref
from zp_coref.datasets_scripts.corpora import data_folder
from zp_coref.metrics.significance import compare
from zp_coref.modeling.document import Document, Mention, is_zero

# は or とは, perhaps after a closing quote or a reading in brackets; not には or では.
_TOPIC_MARKER = regex.compile(
    r"[」』]?(?:\s*[（(](?:[^（）()]|[（(][^（）()]*[）)])*[）)])*\s*と?は"
)
_RESOLUTION = ["zp_resolution_precision", "zp_resolution_recall", "zp_resolution_f1"]


def topics(gold: Document, predicted: Document) -> list[Mention]:
    """The baseline is given the gold spans, and the gold words where no span ends in a marker."""
    spans = {m[1]: m for m in gold.tokens} | {
        m[1]: m for side in (predicted, gold) for m in side.cluster_numbers() if not is_zero(m)
    }
    return sorted(
        span
        for end, span in spans.items()
        if _TOPIC_MARKER.match(gold.text, end)
        and regex.match(r"[^\p{Hiragana}\p{P}]", gold.text[end - 1])
    )


def nearest_topic(gold: Document, predicted: Document, *, only_linked: bool) -> Document:
    """`only_linked` spares the zeros that the model takes to refer outside the text."""
    found, zeros = topics(gold, predicted), []
    for zero in predicted.zeros:
        topic = next((span for span in reversed(found) if span[1] <= zero.offset), None)
        topic = None if only_linked and zero.antecedent is None else topic
        zeros.append(replace(zero, antecedent=topic, unresolved=topic is None))
    return Document(predicted.text, predicted.id, zeros=zeros)


def main(name: str = "ja-kyoto") -> None:
    gold = list(zp_coref.read_documents(f"wac:test:{data_folder()}/ja-wac"))
    predicted = list(zp_coref.load(name).pipe(as_a_user_has_them(gold)))
    own = tally(gold, predicted)
    metrics = {"Overt CoNLL": "conll_f1", "Mentions": "mention_f1", "Zeros": "zp_detection_f1"}
    print_table(["F1", *metrics], [[name, *with_intervals(own, list(metrics.values()))]])

    rows = [[name, *with_intervals(own, _RESOLUTION), ""]]
    for title, only_linked in (
        ("nearest topic", False),
        ("the same, where `ja-kyoto` links", True),
    ):
        pairs = zip(gold, predicted, strict=True)
        other = tally(gold, [nearest_topic(g, p, only_linked=only_linked) for g, p in pairs])
        lead = compare(own, other)["zp_resolution_f1"]
        rows.append([title, *with_intervals(other, _RESOLUTION), between(*lead[:3])])
    print_table(["Zero resolution", "Precision", "Recall", "F1", "The model's lead"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
