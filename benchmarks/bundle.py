"""Bundle a finished run, with the stored weights' test scores in its card.

python benchmarks/bundle.py runs/zh zh zh-wide zh-coref
python benchmarks/bundle.py runs/ja ja ja-coref
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from corpora import as_a_user_has_them

import zp_coref
from zp_coref.checkpoints.exporting import export
from zp_coref.checkpoints.locating import BUNDLED
from zp_coref.datasets_scripts.corpora import data_folder
from zp_coref.modeling.model_card import model_card
from zp_coref.resolver import Resolver


def scores_on_test(nlp: Resolver, corpus: str) -> dict[str, float]:
    data = data_folder() / corpus
    path = f"wac:test:{data}" if corpus == "ja-wac" else data / "test.jsonl"
    gold = list(zp_coref.read_documents(path))
    return zp_coref.score(gold, nlp.pipe(as_a_user_has_them(gold)))


def main(run: str, name: str, *corpora: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        export(run, folder, compact=True)
        nlp = zp_coref.load(folder)
        config = nlp.model.config
        for corpus in corpora:
            scores, shown = scores_on_test(nlp, corpus), config.card["scores"]["validation"]
            config.card["scores"][f"{corpus} test"] = {key: round(scores[key], 4) for key in shown}
        settings = json.loads((folder / "config.json").read_text("utf-8")) | {"card": config.card}
        (folder / "config.json").write_text(
            json.dumps(settings, ensure_ascii=False, indent=2) + "\n", "utf-8"
        )
        (folder / "README.md").write_text(model_card(config), "utf-8")
        shutil.rmtree(BUNDLED / name, ignore_errors=True)
        shutil.copytree(folder, BUNDLED / name)
    print(json.dumps(config.card["scores"]))


if __name__ == "__main__":
    main(*sys.argv[1:])
