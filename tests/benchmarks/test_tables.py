"""The runner behind the papers' tables, on tiny models."""

import importlib
from dataclasses import replace

import pytest
import yaml

from tests.conftest import ROOT, TINY_HEAD
from tests.samples import CHINESE
from zp_coref import write_documents

pytestmark = pytest.mark.filterwarnings("ignore::zp_coref.DataWarning")


@pytest.fixture
def module(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module


@pytest.fixture
def recipe(tiny_encoder, gold_files, tmp_path):
    settings = {
        "encoder": {"name": tiny_encoder},
        "model": TINY_HEAD,
        "data": dict.fromkeys(("train", "validation"), str(gold_files["zh"])),
        "training": {"num_train_epochs": 1},
    }
    (tmp_path / "tiny.yaml").write_text(yaml.safe_dump(settings))
    return str(tmp_path / "tiny.yaml")


def test_every_row_runs_once_and_other_settings_are_refused(
    module, recipe, gold_files, tmp_path, monkeypatch, capsys
):
    tables = module("joint_tables")
    monkeypatch.setitem(tables.CORPORA, "wac", (recipe, str(gold_files["zh"])))
    words = ["wac", "-o", str(tmp_path), "--seeds", "1"]
    tables.main(tables.arguments(words))
    report = capsys.readouterr().out
    assert all(f"| Table {n}:" in report for n in range(1, 6))
    assert len(list(tmp_path.glob("wac/*/log.jsonl"))) == len(tables.ROWS)

    monkeypatch.setattr(module("runs"), "execute", pytest.fail)
    tables.main(tables.arguments(words))
    assert capsys.readouterr().out == report
    with pytest.raises(SystemExit, match="other settings"):
        tables.main(tables.arguments([*words, "--set", "model.dropout=0.1"]))


def test_a_verdict_weighs_the_lead_against_the_spread_of_seeds(module, recipe, tmp_path, capsys):
    gold = [replace(CHINESE[0], id=n) for n in range(20)]
    write_documents(gold, path := tmp_path / "gold.jsonl")

    def row(name, *right):
        """A seed for each count of documents that it gets right."""
        runs = []
        for seed, count in enumerate(right):
            (folder := tmp_path / f"{name}{seed}").mkdir()
            runs.append(module("runs").Run(folder, recipe, (f"data.validation={path}",), str(path)))
            predicted = gold[:count] + [document.without_labels() for document in gold[count:]]
            for split in ("validation", "test"):
                write_documents(predicted, runs[-1].predictions(split))
        return module("claims").Row(runs)

    good, bad, unsteady = row("good", 20, 20, 20), row("bad", 4, 5, 6), row("unsteady", 20, 20, 2)
    pairs = [(good, bad), (bad, good), (good, unsteady)]
    module("claims").print_claims([("claim", *pair, "zp_detection_f1") for pair in pairs])
    verdicts = [line.split("|")[-2].strip() for line in capsys.readouterr().out.splitlines()[3:]]
    assert verdicts == ["holds", "fails", "within the noise"]
