"""Teach the joint model a new language from a CorefUD file alone, and score it.

python examples/new_language.py es_ancora-corefud-dev.conllu.gz runs/es [KEY=VALUE...]
"""

import sys
from pathlib import Path

import zp_coref
from zp_coref.training.recipe import read_recipe
from zp_coref.training.run import train

corpus, folder, overrides = sys.argv[1], Path(sys.argv[2]), sys.argv[3:]
folder.mkdir(parents=True, exist_ok=True)

# Of every ten documents, two are for testing and one for validation.
order = ["test", "test", "validation", *["train"] * 7]
documents = list(zp_coref.read_documents(corpus))
splits = {name: [d for n, d in enumerate(documents) if order[n % 10] == name] for name in order}
for name, part in splits.items():
    zp_coref.write_documents(part, folder / f"{name}.conllu")

paths = [f"data.{name}={folder / name}.conllu" for name in ("train", "validation")]
recipe = read_recipe(Path(__file__).with_name("new_language.yaml"), paths + overrides)
train(recipe, folder / "model", resume=True)

nlp = zp_coref.load(folder / "model")
zp_coref.write_documents(nlp.pipe(splits["test"]), folder / "predicted.conllu")
scores = zp_coref.score(splits["test"], zp_coref.read_documents(folder / "predicted.conllu"))
for name in ("conll_f1", "zp_detection_f1", "zp_resolution_f1"):
    print(f"{name}: {100 * scores[name]:.1f}")
