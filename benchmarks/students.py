"""Short runs of the `zh-fast` recipe in several shapes, plotted as accuracy against speed.

python benchmarks/students.py train [KEY=VALUE...]    # keeps each run under runs/students
python benchmarks/students.py plot                    # on an idle machine
"""

import json
import sys
from pathlib import Path

from corpora import read
from matplotlib.figure import Figure
from reporting import print_table
from speed import bare_encoder, piping
from timing import best_times, machine

import zp_coref
from zp_coref.training.recipe import read_recipe
from zp_coref.training.run import train

SHAPES = [(6, 256, 1024), (4, 384, 1024), (3, 512, 1024)]  # layers, hidden, feed-forward
SHORT = [
    "distillation.text=zh-scenes:train",
    "data.train=[zh-coref:train]",
    "augmentation={drop_genre: 1.0}",
    "data.validation=[zh-coref:validation, zh-wide:validation]",
    "training.max_steps=240",
    "training.warmup_steps=20",
]
MEASURES = ("conll_f1", "zp_detection_f1", "zp_resolution_f1")


def folder(shape: tuple[int, ...]) -> Path:
    return Path("runs/students", "x".join(map(str, shape)))


def train_all(*settings: str) -> None:
    for shape in (shape for shape in SHAPES if not (folder(shape) / "scores.json").exists()):
        setting = "distillation.shape={{layers: {}, hidden_size: {}, ffn_size: {}}}".format(*shape)
        recipe = read_recipe("zh-fast", [*SHORT, setting, *settings])
        scores = train(recipe, folder(shape), resume=True)
        (folder(shape) / "scores.json").write_text(json.dumps(scores))


def plot() -> None:
    texts = [document.text for document in read("zh-coref/validation.jsonl")][:20]
    models = {shape: zp_coref.load(folder(shape), device="cpu") for shape in SHAPES}
    jobs = {shape: piping(nlp, texts) for shape, nlp in models.items()}
    seconds = best_times({"bare": bare_encoder(texts)} | jobs, rounds=2)
    figure, rows = Figure(figsize=(6, 3.5), layout="constrained"), []
    axes = figure.subplots()
    for shape, nlp in models.items():
        scores = json.loads((folder(shape) / "scores.json").read_text())
        ratio, name = seconds["bare"] / seconds[shape], "{} layers of {}".format(*shape)
        axes.plot(ratio, 100 * scores["zp_resolution_f1"], "o", label=name)
        size = f"{2 * nlp.model.num_parameters() / 1e6:.0f} MB"
        rows.append([name, size, f"{ratio:.1f}×", *(f"{100 * scores[m]:.1f}" for m in MEASURES)])
    axes.set(xlabel="speed on torch, against the bare encoder", ylabel="zero resolution F1")
    axes.legend()
    figure.savefig(Path(__file__).parent.parent / "docs/images/students.png", dpi=100)
    print(machine())
    print_table(["Shape", "Stored", "Speed", "CoNLL", "Detection", "Resolution"], rows)


if __name__ == "__main__":
    {"train": train_all, "plot": plot}[sys.argv[1]](*sys.argv[2:])
