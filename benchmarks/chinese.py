"""A Chinese model's restored text by genre, and how well its scores are calibrated.

python benchmarks/chinese.py [MODEL]
"""

import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np
from corpora import as_a_user_has_them
from reporting import print_table, tally, with_intervals

import zp_coref
from zp_coref.metrics.restoration import judge_written
from zp_coref.metrics.zeros import judge
from zp_coref.modeling.document import Document
from zp_coref.modeling.restoring import RestoreOptions

SETS = ("zh-wide:test", "zh-coref:test", "zh-written:validation")
RESTORATION = ("restoration_precision", "restoration_recall")
BANDS = ((0.0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.01))
Pairs = list[tuple[Document, Document]]  # gold, prediction


def scores(pairs: Pairs, names: tuple[str, ...], **settings: float) -> list[str]:
    return with_intervals(tally(*zip(*pairs, strict=True), **settings), names)


def restoration_row(name: str, pairs: Pairs) -> list[object]:
    counts = tally(*zip(*pairs, strict=True)).totals()["restoration"]
    return [name, int(counts.gold), int(counts.predicted), *scores(pairs, RESTORATION)]


def calibration_row(name: str, pairs: Pairs) -> list[object]:
    """In each band of scores: the share of insertions that are right, and their number."""
    rows = []
    for gold, found in pairs:
        judged = judge_written(gold, found, judge(gold, found), RestoreOptions(language="zh"))
        zeros = found.zeros_by_mention()
        rows += [(zeros[mention].score, is_right) for mention, is_right in judged.items()]
    score, right = np.array(rows).T
    bands = [right[(low <= score) & (score < high)] for low, high in BANDS]
    cells = [f"{100 * band.mean():.0f} of {len(band)}" if len(band) else "" for band in bands]
    return [name, *cells, f"{100 * (score.mean() - right.mean()):+.0f}"]


def main(model: str = "zh") -> None:
    nlp, sets = zp_coref.load(model), {}
    for name in SETS:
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
