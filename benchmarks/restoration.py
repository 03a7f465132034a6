"""A model's restored text by genre and by person, and how well its scores are calibrated.

python benchmarks/restoration.py MODEL
"""

import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np
from corpora import as_a_user_has_them
from reporting import print_table, share, tally, with_intervals

import zp_coref
from zp_coref.metrics.restoration import judge_written
from zp_coref.metrics.zeros import judge
from zp_coref.modeling.document import Document
from zp_coref.modeling.restoring import RestoreOptions

SETS = {
    "zh": ("zh-wide:test", "zh-coref:test", "zh-written:validation"),
    "ko": ("ko-coref:test", "ko-written:validation"),
    "ja": ("ja-coref:test", "ja-written:validation"),
}
PERSONS = {"I": "1sg", "we": "1pl", "you": "2", "third persons": "3"}
RESTORATION = ("restoration_precision", "restoration_recall")
BANDS = ((0.0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.01))
Pairs = list[tuple[Document, Document]]  # gold, prediction


def scores(pairs: Pairs, names: tuple[str, ...], **settings: float) -> list[str]:
    return with_intervals(tally(*zip(*pairs, strict=True), **settings), names)


def restoration_row(name: str, pairs: Pairs) -> list[object]:
    counts = tally(*zip(*pairs, strict=True)).totals()["restoration"]
    return [name, int(counts.gold), int(counts.predicted), *scores(pairs, RESTORATION)]


def person_row(name: str, pairs: Pairs) -> list[object]:
    """Precision goes by the predicted person, and recall by the gold one."""
    precision, recall, code = [], [], PERSONS[name]
    for gold, found in pairs:
        verdicts = judge(gold, found)
        judged = judge_written(gold, found, verdicts, RestoreOptions(**found.options()))
        for side, rows in (("predicted", precision), ("gold", recall)):
            own = [v for v in verdicts if getattr(v, side)]
            own = [v for v in own if (getattr(v, side).zero.person or "3").startswith(code)]
            results = [judged.get(v.predicted and v.predicted.mention) for v in own]
            rows.append((results.count(True), len(own) - results.count(None) * (side != "gold")))
    counts = (sum(n for _, n in rows) for rows in (recall, precision))
    return [name, *counts, share(precision), share(recall)]


def calibration_row(name: str, pairs: Pairs) -> list[object]:
    """In each band of scores: the share of insertions that are right, and their number."""
    rows = []
    for gold, found in pairs:
        judged = judge_written(
            gold, found, judge(gold, found), RestoreOptions(language=found.language)
        )
        zeros = found.zeros_by_mention()
        rows += [(zeros[mention].score, is_right) for mention, is_right in judged.items()]
    score, right = np.array(rows).T
    bands = [right[(low <= score) & (score < high)] for low, high in BANDS]
    cells = [f"{100 * band.mean():.0f} of {len(band)}" if len(band) else "" for band in bands]
    return [name, *cells, f"{100 * (score.mean() - right.mean()):+.0f}"]


def main(model: str) -> None:
    nlp, sets = zp_coref.load(model), {}
    for name in SETS[nlp.model.config.language]:
        gold = [replace(document, id=None) for document in zp_coref.read_documents(name)]
        sets[name] = list(zip(gold, nlp.pipe(as_a_user_has_them(gold)), strict=True))
    print(f"min_score {nlp.model.config.min_score}")

    rows, genres = [], defaultdict(list)
    for name, pairs in sets.items():
        rows.append(restoration_row(f"**{name}**", pairs))
        for genre in sorted({gold.genre for gold, _ in pairs}):
            own = [pair for pair in pairs if pair[0].genre == genre]
            rows.append(restoration_row(genre, own))
            genres[genre] += own
        rows += [person_row(person, pairs) for person in PERSONS]
    print_table(["Text", "Zeros", "Written", "Precision", "Recall"], rows)

    thresholds = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9)
    print_table(
        ["`min_score`", *map(str, thresholds)],
        [
            [
                name,
                *(
                    " / ".join(s[:4] for s in scores(pairs, RESTORATION, min_score=t))
                    for t in thresholds
                ),
            ]
            for name, pairs in sets.items()
        ],
    )
    everything = [pair for pairs in sets.values() for pair in pairs]
    print_table(
        [
            "Genre",
            "Score under 0.5",
            "0.5 to 0.7",
            "0.7 to 0.9",
            "from 0.9",
            "Mean score less precision",
        ],
        [calibration_row(*item) for item in [("all", everything), *sorted(genres.items())]],
    )
    names = ("conll_f1", "zp_detection_f1", "zp_resolution_f1")
    print_table(
        ["F1", "Overt CoNLL", "Zero detection", "Zero resolution"],
        [[name, *scores(pairs, names)] for name, pairs in sets.items()],
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
