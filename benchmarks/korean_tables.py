"""The Korean paper's Table 4, four kinds of morpheme vectors, and a verdict on each claim.

python benchmarks/korean_tables.py
"""

import subprocess
import sys
from argparse import Namespace
from pathlib import Path

import numpy as np
from claims import Row, print_claims, print_levelling
from reporting import print_table
from runs import RECIPES, Run, finish, parser, plan

from zp_coref.datasets_scripts.corpora import data_folder
from zp_coref.metrics.significance import paired_t_test

# Each at its best size in the paper.
ENCODERS = {
    "lstm": ("LSTM, 1,600", [1600]),
    "gru": ("GRU, 800", [800]),
    "gru_deep_output": ("GRU with deep output, 800 and 400", [800, 400]),
    "stacked_gru": ("stacked GRU, 800 and 100", [800, 100]),
}
VECTORS = {"random": "random", "cbow": "CBOW", "skipgram": "skip-gram", "stacked_gru": "N-gram"}
F1, _FOLDS = "zp_type_f1", 10


def make_vectors(folder: Path) -> None:
    def run(target: Path, *words: object) -> None:
        if not target.exists():
            command = [sys.executable, "-m", "zp_coref", "embeddings", *map(str, words)]
            subprocess.run([*command, "-o", str(target)], check=True)

    folder.mkdir(parents=True, exist_ok=True)
    morphemes = folder / "morphemes.txt"
    run(morphemes, "analyse", data_folder() / "ko-raw")
    for name in ("ngram", "cbow", "skipgram"):
        run(
            folder / f"{name}.vec", "train", morphemes, "--analysed", "--epochs=2", "--method", name
        )


def planned(options: Namespace) -> dict[str, list[Run]]:
    def vectors(name: str) -> str:
        return f"vocabulary.vectors={options.output / name}.vec"

    rows = {
        name: [f"model.encoder={name}", f"model.hidden_sizes={sizes}", vectors("ngram")]
        for name, (_, sizes) in ENCODERS.items()
    }
    rows |= {"random": [], "cbow": [vectors("cbow")], "skipgram": [vectors("skipgram")]}
    test = "$ZP_COREF_DATA/ko-pronouns/test.jsonl"
    base = Run(options.output, str(RECIPES / "ko-pronouns.yaml"), tuple(options.set), test)
    return plan(base, rows, options.seeds)


def fold_scores(row: Row) -> list[float]:
    """F1 on interleaved tenths of the test set, averaged over seeds."""
    folds = [slice(first, None, _FOLDS) for first in range(_FOLDS)]
    return [float(np.mean([t.scores(fold)[F1] for t in row.tallies("test")])) for fold in folds]


def arguments(words: list[str] | None = None) -> Namespace:
    return parser(__doc__, "korean", [1, 2, 3]).parse_args(words)


def main(options: Namespace) -> None:
    make_vectors(options.output)
    runs = planned(options)
    finish([run for row in runs.values() for run in row], options.jobs)
    rows = {name: Row(row) for name, row in runs.items()}
    metrics = ["zp_type_precision", "zp_type_recall", F1]
    encoders = {key: name for key, (name, _) in ENCODERS.items()}
    for title, names in (("Encoder", encoders), ("Vectors, on the stacked GRU", VECTORS)):
        cells = [[name, *map(rows[key].cell, metrics)] for key, name in names.items()]
        print_table([title, "P", "R", "F1"], cells)
    claims = [
        ("GRU beats LSTM", "gru", "lstm"),
        ("deep output helps the GRU", "gru_deep_output", "gru"),
        ("stacked GRU beats LSTM", "stacked_gru", "lstm"),
        ("stacked GRU beats GRU", "stacked_gru", "gru"),
        ("stacked GRU beats deep output", "stacked_gru", "gru_deep_output"),
        ("N-gram vectors beat CBOW", "stacked_gru", "cbow"),
        ("N-gram vectors beat skip-gram", "stacked_gru", "skipgram"),
        ("N-gram vectors beat random ones", "stacked_gru", "random"),
    ]
    print_claims([(text, rows[first], rows[second], F1) for text, first, second in claims])
    p = paired_t_test(fold_scores(rows["stacked_gru"]), fold_scores(rows["lstm"]))
    print(f"\nPaired t-test, stacked GRU against LSTM, over {_FOLDS} folds: p = {p:.3f}")
    print_levelling(runs)


if __name__ == "__main__":
    main(arguments())
