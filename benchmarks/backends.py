"""Every bundled model on each back end: accuracy on its validation set.

python benchmarks/backends.py [MODEL...]
"""

import sys

from corpora import as_a_user_has_them
from reporting import print_table

import zp_coref
from zp_coref.datasets_scripts.corpora import data_folder

CHAINS = ("conll_f1", "zp_detection_f1", "zp_resolution_f1")
SETS = {
    "zh": ("zh-coref:validation", CHAINS),
    "zh-fast": ("zh-coref:validation", CHAINS),
    "ko-doc": ("ko-coref:validation", CHAINS),
    "ja": ("ja-coref:validation", CHAINS),
    "ja-kyoto": (f"wac:validation:{data_folder()}/ja-wac", CHAINS),
    "ko": (f"{data_folder()}/ko-pronouns/validation.jsonl", ("zp_type_f1", "zp_person_f1")),
}


def scores(name: str, backend: str) -> str:
    path, measures = SETS[name]
    gold, nlp = list(zp_coref.read_documents(path)), zp_coref.load(name, backend=backend)
    found = zp_coref.score(gold, nlp.pipe(as_a_user_has_them(gold)))
    return " / ".join(f"{100 * found[m]:.1f}" for m in measures)


if __name__ == "__main__":
    rows = ([f"`{n}`", scores(n, "torch"), scores(n, "onnx")] for n in sys.argv[1:] or SETS)
    print_table(["F1", "torch", "onnx"], rows)
