"""The Korean paper's Table 4, four kinds of morpheme vectors, and a verdict on each claim.

python benchmarks/korean_tables.py
"""

import subprocess
import sys
from argparse import Namespace
from functools import cache
from pathlib import Path

import numpy as np
from claims import Row, print_claims, print_levelling, verdict
from reporting import print_table
from runs import RECIPES, Run, finish, parser, plan

from zp_coref import Document
from zp_coref.datasets_scripts.corpora import data_folder
from zp_coref.embeddings.vectors import Vectors
from zp_coref.metrics.significance import paired_t_test
from zp_coref.modeling.morphemes import analyse

# A name, the paper's best sizes with a first layer of 400, and its best sizes of all.
ENCODERS = {
    "lstm": ("LSTM", [400], [1600]),
    "gru": ("GRU", [400], [800]),
    "gru_deep_output": ("GRU with deep output", [400, 400], [800, 400]),
    "stacked_gru": ("stacked GRU", [400, 200], [800, 100]),
}
VECTORS = {"random": "random", "cbow": "CBOW", "skipgram": "skip-gram", "stacked_gru": "N-gram"}
F1, _FOLDS = "zp_type_f1", 10
_METHODS = ("ngram", "cbow", "skipgram")


def make_vectors(folder: Path) -> None:
    def run(target: Path, *words: object) -> None:
        if not target.exists():
            command = [sys.executable, "-m", "zp_coref", "embeddings", *map(str, words)]
            subprocess.run([*command, "-o", str(target)], check=True)

    folder.mkdir(parents=True, exist_ok=True)
    morphemes = folder / "morphemes.txt"
    run(morphemes, "analyse", data_folder() / "ko-raw")
    for name in _METHODS:
        run(
            folder / f"{name}.vec", "train", morphemes, "--analysed", "--epochs=2", "--method", name
        )


def planned(options: Namespace) -> dict[str, list[Run]]:
    def vectors(name: str) -> str:
        return f"vocabulary.vectors={options.output / name}.vec"

    shapes = {
        name: [f"model.encoder={name}", f"model.hidden_sizes={large if options.large else small}"]
        for name, (_, small, large) in ENCODERS.items()
    }
    rows = {name: [*shape, vectors("ngram")] for name, shape in shapes.items()}
    rows |= {name: [*shapes["stacked_gru"], vectors(name)] for name in _METHODS[1:]}
    rows["random"] = shapes["stacked_gru"]
    test = "$ZP_COREF_DATA/ko-pronouns/test.jsonl"
    base = Run(options.output, str(RECIPES / "ko-pronouns.yaml"), tuple(options.set), test)
    return plan(base, rows, options.seeds)


def fold_scores(row: Row) -> list[float]:
    """F1 on interleaved tenths of the test set, averaged over seeds."""
    folds = [slice(first, None, _FOLDS) for first in range(_FOLDS)]
    return [float(np.mean([t.scores(fold)[F1] for t in row.tallies("test")])) for fold in folds]


@cache
def count_verbs(text: str) -> int:
    (morphemes,) = analyse([text])
    tags = (morpheme.unit.rpartition("/")[2] for morpheme in morphemes)
    return sum(tag.startswith(("VV", "VA", "XSV", "XSA")) for tag in tags)


def has_many_verbs(document: Document) -> bool:
    return count_verbs(document.text) >= 3


def like_neighbours(vectors: Vectors, count: int = 1500, k: int = 10) -> np.ndarray:
    """Figure 3 as a number: the share of each morpheme's k nearest with its part of speech."""
    tags = np.array([unit.rpartition("/")[2][:1] for unit in vectors.units])
    chosen = np.flatnonzero(np.isin(tags, list("NVJE")))[:count]
    tags, values = tags[chosen], vectors.values[chosen]
    values = values / np.linalg.norm(values, axis=1, keepdims=True)
    nearest = np.argsort(-values @ values.T, axis=1)[:, 1 : k + 1]  # [count, k]
    return 100 * (tags[nearest] == tags[:, None]).mean(1)


def print_neighbours(folder: Path) -> None:
    shares = {name: like_neighbours(Vectors.load(folder / f"{name}.vec")) for name in _METHODS}
    rows = [["N-gram", f"{shares['ngram'].mean():.1f}", "", ""]]
    for name in _METHODS[1:]:
        leads = shares["ngram"] - shares[name]
        lead, noise = leads.mean(), 2 * leads.std(ddof=1) / len(leads) ** 0.5
        cells = [f"{shares[name].mean():.1f}", f"{lead:+.1f} ± {noise:.1f}", verdict(lead, noise)]
        rows.append([VECTORS[name], *cells])
    print_table(["Vectors", "Like neighbours", "Lead of N-gram", "Verdict"], rows)


def arguments(words: list[str] | None = None) -> Namespace:
    found = parser(__doc__, "korean", [1, 2, 3])
    found.add_argument("--large", action="store_true", help="each at its best size in the paper")
    return found.parse_args(words)


def main(options: Namespace) -> None:
    make_vectors(options.output)
    runs = planned(options)
    finish([run for row in runs.values() for run in row], options.jobs)
    rows = {name: Row(row) for name, row in runs.items()}
    metrics = ["zp_type_precision", "zp_type_recall", F1]
    encoders = {key: name for key, (name, *_) in ENCODERS.items()}
    for title, names in (("Encoder", encoders), ("Vectors, on the stacked GRU", VECTORS)):
        cells = [[name, *map(rows[key].cell, metrics)] for key, name in names.items()]
        print_table([title, "P", "R", "F1"], cells)
    rows["few_verbs"] = Row(runs["stacked_gru"], keep=lambda d: not has_many_verbs(d))
    rows["many_verbs"] = Row(runs["stacked_gru"], keep=has_many_verbs)
    claims = [
        ("GRU beats LSTM", "gru", "lstm"),
        ("deep output helps the GRU", "gru_deep_output", "gru"),
        ("stacked GRU beats LSTM", "stacked_gru", "lstm"),
        ("stacked GRU beats GRU", "stacked_gru", "gru"),
        ("stacked GRU beats deep output", "stacked_gru", "gru_deep_output"),
        ("N-gram vectors beat CBOW", "stacked_gru", "cbow"),
        ("N-gram vectors beat skip-gram", "stacked_gru", "skipgram"),
        ("N-gram vectors beat random ones", "stacked_gru", "random"),
        ("sentences with three or more verbs are harder", "few_verbs", "many_verbs"),
    ]
    print_claims([(text, rows[first], rows[second], F1) for text, first, second in claims])
    p = paired_t_test(fold_scores(rows["stacked_gru"]), fold_scores(rows["lstm"]))
    print(f"\nPaired t-test, stacked GRU against LSTM, over {_FOLDS} folds: p = {p:.3f}")
    print_neighbours(options.output)
    print_levelling(runs)


if __name__ == "__main__":
    main(arguments())
