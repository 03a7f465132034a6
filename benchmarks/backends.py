"""Every bundled model on each back end: accuracy and speed on its validation set.

python benchmarks/backends.py
"""

from corpora import as_a_user_has_them
from reporting import print_table
from timing import best_times, machine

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


def row(name: str, backend: str) -> list[str]:
    path, measures = SETS[name]
    gold, found = list(zp_coref.read_documents(path)), {}
    nlp, inputs = zp_coref.load(name, device="cpu", backend=backend), as_a_user_has_them(gold)
    nlp(inputs[0])
    seconds = best_times({name: lambda: found.update(all=list(nlp.pipe(inputs)))}, 1)[name]
    scores = zp_coref.score(gold, found["all"])
    speed = sum(len(document.text) for document in gold) / seconds
    return [
        f"`{name}`, {backend}",
        f"{speed:,.0f}",
        " / ".join(f"{100 * scores[m]:.1f}" for m in measures),
    ]


if __name__ == "__main__":
    print(machine())
    rows = (row(name, backend) for name in SETS for backend in ("torch", "onnx"))
    print_table(["Path", "Characters a second", "F1"], rows)
