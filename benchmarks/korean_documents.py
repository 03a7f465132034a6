"""`ko-doc` beside `ko` on single sentences, and on ECMT's chains, which people labelled.

python benchmarks/korean_documents.py
"""

from collections import defaultdict

import regex
from corpora import as_a_user_has_them, read
from reporting import print_table, tally, with_intervals

import zp_coref
from zp_coref.modeling.document import Document, is_zero

SENTENCES = ("zp_type_f1", "zp_person_f1", "restoration_precision", "restoration_recall")
CHAINS = ("conll_f1", "mention_precision", "mention_recall")
_REST_OF_WORD = regex.compile(r"\p{Hangul}*")


def widened(documents: list[Document]) -> list[Document]:
    """ECMT's mentions take in their particles, and ours do not."""
    results = []
    for document in documents:
        text, chains = document.text, defaultdict(list)
        numbers = {
            (m[0], _REST_OF_WORD.match(text, m[1]).end()): number
            for m, number in document.cluster_numbers().items()
            if not is_zero(m)
        }
        for mention in sorted(numbers):
            chains[numbers[mention]].append(mention)
        results.append(Document(text, document.id, clusters=list(chains.values())))
    return results


if __name__ == "__main__":
    models = {name: zp_coref.load(name) for name in ("ko", "ko-doc")}
    gold, rows = read("ko-pronouns/test.jsonl"), []
    for name, nlp in models.items():
        counts = tally(gold, nlp.pipe(as_a_user_has_them(gold)))
        rows.append([f"`{name}`", *with_intervals(counts, SENTENCES)])
    print_table(["Model", "Sentence type F1", "Place and person F1", "Precision", "Recall"], rows)

    gold = read("corefud/ko_ecmt-corefud-dev.conllu.gz")
    found = list(models["ko-doc"].pipe(as_a_user_has_them(gold)))
    rows = [
        ["as they are", *with_intervals(tally(gold, found), CHAINS)],
        ["with their particles", *with_intervals(tally(widened(gold), widened(found)), CHAINS)],
    ]
    header = [f"Mentions of {len(gold)} documents", "CoNLL F1", "Mention precision", "Recall"]
    print_table(header, rows)
