"""The joint paper's Tables 1 to 5, and a verdict on each of its claims.

python benchmarks/joint_tables.py wac
python benchmarks/joint_tables.py zh-coref --seeds 1
ONTONOTES=/path/to/release python benchmarks/joint_tables.py ontonotes
"""

from argparse import Namespace

from claims import Row, print_claims, print_levelling
from reporting import print_table
from runs import RECIPES, Run, finish, parser, plan

CORPORA = {
    "wac": (RECIPES / "wac.yaml", "wac:test:$ZP_COREF_DATA/ja-wac"),
    "zh-coref": (RECIPES / "zh-coref.yaml", "$ZP_COREF_DATA/zh-coref/test.jsonl"),
    "ontonotes": ("ontonotes", "ontonotes:test:$ONTONOTES"),
}
_PLAIN = ["model.representation_interaction=false", "model.score_interaction=null"]
_IUR, _CLAMP = "model.representation_interaction=true", "model.clamp_interaction=true"
ROWS = {
    "joint": [],
    "mentions": ["model.task=mentions"],
    "zeros": ["model.task=zeros"],
    "iur": [_IUR],
    "ius_max": [_IUR, "model.score_interaction=max"],
    "ius_mean": [_IUR, "model.score_interaction=mean"],
    # The authors' program clamps Eq. 10, and their paper does not.
    "clamped_max": [_IUR, "model.score_interaction=max", _CLAMP],
    "clamped_mean": [_IUR, "model.score_interaction=mean", _CLAMP],
    "ffnn": ["model.gap_encoder=ffnn"],
    "lstm": ["model.gap_encoder=lstm"],
    "self_attention": ["model.gap_encoder=self_attention"],
    "embedded": ["model.gap_encoder=embedded"],
}
INTERACTIONS = {
    "joint": "joint",
    "iur": "+ IUR",
    "ius_max": "+ IUS(max)",
    "ius_mean": "+ IUS(mean)",
    "clamped_max": "+ IUS(max), clamped",
    "clamped_mean": "+ IUS(mean), clamped",
}
ENCODERS = {
    "embedded": "gaps embedded",
    "ffnn": "FFNN + tanh",
    "lstm": "LSTM",
    "self_attention": "self-attention",
    "joint": "gap-masked self-attention",
}
CONLL, ZEROS = "conll_f1", "zp_resolution_f1"


def planned(options: Namespace) -> dict[str, list[Run]]:
    recipe, test = CORPORA[options.corpus]
    shared = (f"data.cache_dir={options.output / 'cache'}", *options.set, *_PLAIN)
    base = Run(options.output / options.corpus, str(recipe), shared, test)
    rows = plan(base, ROWS, options.seeds)
    # It doubles the tokens and shares nothing in the cache.
    rows["embedded"] = rows["embedded"][: options.corpus != "zh-coref"]
    return {name: runs for name, runs in rows.items() if runs}


def print_tables(rows: dict[str, Row], to_zp: dict[str, Row]) -> None:
    def table(title: str, names: dict[str, str], columns: dict[str, str]) -> None:
        cells = [
            [n, *map(rows[key].cell, columns.values())] for key, n in names.items() if key in rows
        ]
        print_table([title, *columns], cells)

    chains = {"MUC": "muc_f1", "B³": "bcub_f1", "CEAF-e": "ceafe_f1", "CoNLL": CONLL}
    table("Table 1: overt mentions", {"mentions": "mentions only"} | INTERACTIONS, chains)
    zeros = {"P": "zp_resolution_precision", "R": "zp_resolution_recall", "F1": ZEROS}
    table("Table 2: zero resolution", {"zeros": "zeros only"} | INTERACTIONS, zeros)
    found = {"Mention F1": "mention_f1", "Zero F1": "zp_anaphoric_detection_f1"}
    table("Table 3: detection", INTERACTIONS, found)
    table("Table 4: gap encoders", ENCODERS, {"CoNLL": CONLL, "Zero resolution": ZEROS})
    print_table(
        ["Table 5: decoding", "To ZP: CoNLL", "zeros", "Not to ZP: CoNLL", "zeros"],
        [
            [name, *(side[key].cell(metric) for side in (to_zp, rows) for metric in (CONLL, ZEROS))]
            for key, name in INTERACTIONS.items()
        ],
    )


def paper_claims(rows: dict[str, Row], to_zp: dict[str, Row]) -> list[tuple[str, Row, Row, str]]:
    linking = {"CoNLL": CONLL, "zeros": ZEROS}
    detection = {"mentions": "mention_f1", "zeros": "zp_anaphoric_detection_f1"}
    claims = [
        ("joint beats mentions only", "joint", "mentions", {"CoNLL": CONLL}),
        ("joint beats zeros only", "joint", "zeros", {"zeros": ZEROS}),
        ("IUR helps", "iur", "joint", linking),
    ]
    for kind, note in (("ius", ""), ("clamped", ", clamped")):
        claims += [
            (f"IUS(max) adds to IUR{note}", f"{kind}_max", "iur", linking),
            (f"IUS(mean) adds to IUR{note}", f"{kind}_mean", "iur", linking),
            (f"max beats mean{note}", f"{kind}_max", f"{kind}_mean", linking),
            (f"IUR with IUS(max) helps detection{note}", f"{kind}_max", "joint", detection),
        ]
    others = [key for key in ENCODERS if key in rows and key != "joint"]
    claims += [(f"gap-masked beats {ENCODERS[key]}", "joint", key, linking) for key in others]
    claims.append(("Not to ZP beats To ZP", "joint", "to_zp", linking))
    sides = rows | {"to_zp": to_zp["joint"]}
    return [
        (f"{text}: {name}", sides[first], sides[second], metric)
        for text, first, second, metrics in claims
        for name, metric in metrics.items()
    ]


def arguments(words: list[str] | None = None) -> Namespace:
    found = parser(__doc__, "joint", [1, 2, 3])
    found.add_argument("corpus", choices=CORPORA)
    return found.parse_args(words)


def main(options: Namespace) -> None:
    runs = planned(options)
    finish([run for row in runs.values() for run in row], options.jobs)
    # As in the paper, Tables 1 to 4 decode with Not to ZP.
    rows, to_zp = (
        {name: Row(row, decoding) for name, row in runs.items()}
        for decoding in ("not_to_zp", "to_zp")
    )
    print_tables(rows, to_zp)
    print_claims(paper_claims(rows, to_zp))
    print_levelling(runs)


if __name__ == "__main__":
    main(arguments())
