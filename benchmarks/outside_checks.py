"""`zh` on labels that people made, and that it never learned from or was tuned on.

python benchmarks/outside_checks.py [MODEL] [--misses 50]
"""

import argparse
import random
from collections.abc import Callable, Sequence

from corpora import as_a_user_has_them
from reporting import print_table, share

import zp_coref
from zp_coref.datasets_scripts.corpora import data_folder
from zp_coref.metrics.zeros import Verdict, judge
from zp_coref.modeling.document import Document, is_zero
from zp_coref.modeling.text import SpanIndex, sentence_spans

Judged = tuple[Document, Document, list[Verdict]]  # gold, prediction, verdicts


def by_sentence(judged: Sequence[Judged]) -> list[list[Verdict]]:
    """Some domains have too few documents to resample."""
    groups = []
    for gold, _, verdicts in judged:
        sentences = SpanIndex(sentence_spans(gold.text))
        own: list[list[Verdict]] = [[] for _ in sentences.spans]
        for verdict in verdicts:
            own[sentences.find((verdict.gold or verdict.predicted).zero.offset)].append(verdict)
        groups += own
    return groups


def has_person(verdict: Verdict) -> bool:
    return verdict.is_detected and verdict.gold.zero.person == verdict.predicted.zero.person


def mzprt_row(name: str, judged: Sequence[Judged]) -> list[object]:
    groups = by_sentence(judged)

    def among(cases: Callable[[Verdict], object], is_hit: Callable[[Verdict], bool]) -> str:
        chosen = [[v for v in group if cases(v)] for group in groups]
        return share([(sum(map(is_hit, group)), len(group)) for group in chosen])

    def is_found(verdict: Verdict) -> bool:
        return verdict.is_detected

    return [
        name,
        sum(len(gold.zeros) for gold, *_ in judged),
        among(lambda v: v.gold, is_found),
        among(lambda v: v.gold and v.gold.zero.role == "subject", is_found),
        among(lambda v: v.predicted, is_found),
        among(is_found, has_person),
    ]


def has_antecedent(gold: Document, predicted: Document, verdict: Verdict) -> bool:
    """A rewrite gives words and no place, so any mention of the chain may have them."""
    if not verdict.is_detected or verdict.predicted.antecedent is None:
        return False
    chain = next(c for c in predicted.clusters if verdict.predicted.antecedent in c)
    wanted = gold.text[slice(*verdict.gold.antecedent)]
    return any(gold.text[slice(*m)] == wanted for m in chain if not is_zero(m))


def print_misses(judged: Sequence[Judged], is_hit: Callable[..., bool], count: int) -> None:
    misses = [(g, p, v) for g, p, verdicts in judged for v in verdicts if v.gold]
    misses = [miss for miss in misses if not is_hit(*miss)]
    for gold, predicted, verdict in random.Random(0).sample(misses, count):
        zero, text = verdict.gold.zero, gold.text
        wanted = zero.form or text[slice(*zero.antecedent)]
        nearby = [
            (z.offset - zero.offset, z.form, z.antecedent and text[slice(*z.antecedent)])
            for z in predicted.zeros
            if abs(z.offset - zero.offset) < 5
        ]
        before, after = text[: zero.offset][-40:], text[zero.offset :][:12]
        print(repr(f"{before}[{wanted}]{after}"), zero.role, nearby)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="zh")
    parser.add_argument("--misses", type=int, default=0, help="print this many, drawn at random")
    options = parser.parse_args()
    nlp = zp_coref.load(options.model)

    def judged(corpus: str) -> list[Judged]:
        gold = list(zp_coref.read_documents(f"{corpus}:test:{data_folder()}/zh-{corpus}"))
        predicted = nlp.pipe(as_a_user_has_them(gold))
        return [(g, p, judge(g, p)) for g, p in zip(gold, predicted, strict=True)]

    mzprt = judged("mzprt")
    domains = sorted({gold.genre for gold, *_ in mzprt})
    rows = [mzprt_row(name, [j for j in mzprt if j[0].genre == name]) for name in domains]
    header = ["mZPRT", "Zeros", "Recall", "of subjects", "Precision", "Pronoun accuracy"]
    print_table(header, [*rows, mzprt_row("all", mzprt)])

    rewrites = judged("rewrites")
    gaps = [(sum(v.is_detected for v in vs), len(vs)) for *_, vs in rewrites]
    links = [(sum(has_antecedent(g, p, v) for v in vs), len(vs)) for g, p, vs in rewrites]
    row = [f"{len(rewrites):,} dialogues", sum(n for _, n in gaps), share(gaps), share(links)]
    print_table(["Rewrites", "Insertions", "Gap recall", "Gap and antecedent recall"], [row])

    print_misses(mzprt, lambda g, p, verdict: has_person(verdict), options.misses // 2)
    print_misses(rewrites, has_antecedent, options.misses - options.misses // 2)


if __name__ == "__main__":
    main()
