"""The tables' runs. A finished one is kept as its predictions; a stopped one resumes."""

import argparse
import json
import shutil
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import zp_coref
from zp_coref.modeling.document import Document
from zp_coref.training.recipe import Recipe, expand, read_recipe

RECIPES = Path(__file__).parent / "recipes"


@cache
def _read(path: str, options: str) -> list[Document]:
    """Every run is scored on the same files, and some corpora are slow to read."""
    return list(zp_coref.read_documents(path, **json.loads(options)))


@dataclass(frozen=True)
class Run:
    folder: Path
    recipe: str
    overrides: tuple[str, ...]
    test: str | None  # None for a run that only informs a choice

    def settings(self) -> Recipe:
        return read_recipe(self.recipe, self.overrides)

    def gold(self, split: str) -> list[Document]:
        data = self.settings().data
        paths = [self.test] if split == "test" and self.test else data.validation
        return [d for path in paths for d in _read(expand(path), json.dumps(data.options))]

    def predictions(self, split: str, decoding: str = "") -> Path:
        return self.folder / f"{split}{decoding and '-'}{decoding}.jsonl"

    def history(self) -> list[dict[str, float]]:
        """The validation scores after each epoch."""
        lines = (self.folder / "log.jsonl").read_text("utf-8").splitlines()
        entries = [entry for entry in map(json.loads, lines) if "eval_overall_f1" in entry]
        return list({entry["step"]: entry for entry in entries}.values())

    def identity(self) -> dict[str, Any]:
        chosen = self.settings().model_dump(exclude_defaults=True, exclude={"card"})
        return chosen | {"test": self.test}

    def claim_folder(self) -> None:
        record = self.folder / "settings.json"
        if not record.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            record.write_text(json.dumps(self.identity()), "utf-8")
        elif json.loads(record.read_text("utf-8")) != self.identity():
            raise SystemExit(f"{self.folder} was run with other settings. Name another -o folder.")

    @property
    def is_finished(self) -> bool:
        return (self.folder / "log.jsonl").exists()


def execute(run: Run) -> None:
    from zp_coref.training.run import train

    model, recipe = run.folder / "model", run.settings()
    train(recipe, model, resume=True)
    nlp = zp_coref.load(model)
    for split in ("validation", "test") if run.test else ("validation",):
        gold = run.gold(split)
        for decoding in ("to_zp", "not_to_zp") if nlp.model.finds_antecedents else ("",):
            nlp.model.config.decoding = decoding
            zp_coref.write_documents(nlp.pipe(gold), run.predictions(split, decoding))
    (model / "log.jsonl").replace(run.folder / "log.jsonl")  # last: it marks the run as finished
    shutil.rmtree(model)


def finish(runs: Sequence[Run], jobs: int) -> None:
    for run in runs:
        run.claim_folder()
    waiting = [run for run in runs if not run.is_finished]
    if jobs == 1:
        list(map(execute, waiting))
        return
    with ProcessPoolExecutor(jobs, mp_context=get_context("spawn")) as pool:
        list(pool.map(execute, waiting))


def plan(base: Run, rows: dict[str, list[str]], seeds: Sequence[int]) -> dict[str, list[Run]]:
    """Each row's runs, one for each seed."""
    return {
        name: [
            replace(
                base,
                folder=base.folder / f"{name}-{seed}",
                overrides=(*base.overrides, *overrides, f"training.seed={seed}"),
            )
            for seed in seeds
        ]
        for name, overrides in rows.items()
    }


def parser(description: str | None, output: str, seeds: list[int]) -> argparse.ArgumentParser:
    found = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    found.add_argument("-o", "--output", type=Path, default=Path("runs/tables", output))
    found.add_argument("--seeds", type=int, nargs="+", default=seeds)
    found.add_argument("--jobs", type=int, default=1, help="runs at a time; a GPU takes several")
    found.add_argument("--set", action="append", default=[], help="change a key of every run")
    return found
