"""`ko-doc` beside `ko` on single sentences, and on ECMT's chains, which people labelled.

python benchmarks/korean_documents.py
"""

from corpora import as_a_user_has_them, read
from reporting import print_table, tally, with_intervals

import zp_coref

SENTENCES = ("zp_type_f1", "zp_person_f1", "restoration_precision", "restoration_recall")
CHAINS = ("conll_f1", "mention_precision", "mention_recall")

if __name__ == "__main__":
    models = {name: zp_coref.load(name) for name in ("ko", "ko-doc")}
    gold, rows = read("ko-pronouns/test.jsonl"), []
    for name, nlp in models.items():
        counts = tally(gold, nlp.pipe(as_a_user_has_them(gold)))
        rows.append([f"`{name}`", *with_intervals(counts, SENTENCES)])
    print_table(["Model", "Sentence type F1", "Place and person F1", "Precision", "Recall"], rows)

    gold = read("corefud/ko_ecmt-corefud-dev.conllu.gz")
    found = list(models["ko-doc"].pipe(as_a_user_has_them(gold)))
    rows = [[m, *with_intervals(tally(gold, found, match=m), CHAINS)] for m in ("exact", "partial")]
    print_table([f"{len(gold)} documents", "CoNLL F1", "Mention precision", "Mention recall"], rows)
