"""The runner behind the papers' tables, on tiny models."""

import importlib
import json
from dataclasses import replace

import numpy as np
import pytest
import yaml

from tests.conftest import ROOT, TINY_HEAD
from tests.samples import CHINESE, KOREAN, korean
from zp_coref import write_documents
from zp_coref.embeddings.vectors import Vectors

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


@pytest.mark.parametrize("stop", ["training.run._final_scores", "write_documents"])
def test_a_stopped_run_resumes(module, recipe, gold_files, tmp_path, monkeypatch, stop):
    runs = module("runs")
    whole, stopped = (
        runs.Run(tmp_path / name, recipe, (), str(gold_files["zh"])) for name in ("whole", "cut")
    )
    runs.finish([whole], jobs=1)
    with monkeypatch.context() as patch:
        patch.setattr(f"zp_coref.{stop}", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            runs.finish([stopped], jobs=1)
    assert not stopped.is_finished

    monkeypatch.setattr("transformers.Trainer.training_step", pytest.fail)
    runs.finish([stopped], jobs=1)
    assert len(stopped.history()) == 1
    assert len({run.predictions("test", "to_zp").read_bytes() for run in (whole, stopped)}) == 1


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

    first_four = replace(bad, keep=lambda document: document.id < 4)
    assert first_four.values("zp_detection_f1").tolist() == [100, 100, 100]


@pytest.mark.slow
def test_the_korean_tables_run_from_raw_text(module, tmp_path, monkeypatch, capsys):
    tables = module("korean_tables")
    busy = korean("[저는/1sg/subject]밥을 먹고 책을 읽고 잤습니다.")
    assert [tables.count_verbs(document.text) for document in (KOREAN[0], busy)] == [1, 3]
    documents = [replace(document, id=n) for n, document in enumerate([*KOREAN, busy] * 5)]
    for name in ("ko-raw", "ko-pronouns"):
        (tmp_path / name).mkdir()
    (tmp_path / "ko-raw/text.txt").write_text("\n".join(d.text for d in documents), "utf-8")
    for split in ("train", "validation", "test"):
        write_documents(documents, tmp_path / f"ko-pronouns/{split}.jsonl")
    monkeypatch.setenv("ZP_COREF_DATA", str(tmp_path))
    large = tables.planned(tables.arguments(["--large"]))
    assert large["random"][0].settings().model["hidden_sizes"] == [800, 100]
    tiny = {key: (name, [4] * len(sizes), []) for key, (name, sizes, _) in tables.ENCODERS.items()}
    monkeypatch.setattr(tables, "ENCODERS", tiny)
    words = ["-o", str(tmp_path / "out"), "--seeds", "1", "--set", "training.num_train_epochs=1"]
    tables.main(tables.arguments(words))
    report = capsys.readouterr().out
    assert all(part in report for part in ("| Encoder |", "| Claim |", "t-test", "neighbours"))
    sizes = [json.loads(p.read_text())["model"] for p in tmp_path.glob("out/*/settings.json")]
    assert [s["hidden_sizes"] for s in sizes if s["encoder"] == "stacked_gru"] == [[4, 4]] * 4


def test_neighbours_are_alike_when_vectors_follow_the_part_of_speech(module):
    units = ["집/NNG", "책/NNG", "가/VV", "오/VV", "./SF"]
    apart = np.array([[1, 0], [9, 1], [0, 1], [1, 9], [1, 0.01]], dtype=np.float32)
    like_neighbours = module("korean_tables").like_neighbours
    assert like_neighbours(Vectors(units, apart), k=1).tolist() == [100] * 4
    assert like_neighbours(Vectors(units, apart[[0, 2, 1, 3, 4]]), k=1).tolist() == [0] * 4
