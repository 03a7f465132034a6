"""Files that the first release wrote, with the results that it gave."""

import json

import pytest

from tests.conftest import ROOT
from zp_coref import load, read_documents, score
from zp_coref.embeddings.vectors import Vectors
from zp_coref.modeling.settings import FORMAT_VERSION

V1 = ROOT / "tests/fixtures/v1"


def assert_as_released(nlp, name):
    records = [json.loads(line) for line in (V1 / f"{name}.jsonl").read_text("utf-8").splitlines()]
    assert any(record["zeros"] for record in records)
    for record, document in zip(records, nlp.pipe(records), strict=True):
        for zero in record["zeros"]:
            zero["score"] = pytest.approx(zero["score"], abs=2e-4)
        assert document.to_dict() == record


@pytest.mark.parametrize("name", ["joint", "paper", "korean"])
def test_a_checkpoint_predicts_as_it_did_and_still_does_once_saved_again(tmp_path, name):
    assert json.loads((V1 / name / "config.json").read_text())["format_version"] == 1
    nlp = load(V1 / name)
    assert_as_released(nlp, name)
    nlp.model.save_pretrained(tmp_path)
    assert json.loads((tmp_path / "config.json").read_text())["format_version"] == FORMAT_VERSION
    assert_as_released(load(tmp_path), name)


def test_the_korean_checkpoint_predicts_the_same_in_numpy():
    assert_as_released(load(V1 / "korean", backend="onnx"), "korean")


def test_records_open_whole_and_score_as_they_did():
    gold = list(read_documents(V1 / "gold.jsonl"))
    lines = (V1 / "gold.jsonl").read_text("utf-8").splitlines()
    assert [document.to_dict() for document in gold] == list(map(json.loads, lines))
    predicted = list(read_documents(V1 / "joint.jsonl"))
    assert list(read_documents(V1 / "parquet")) == predicted
    released = json.loads((V1 / "scores.json").read_text())
    scores = score(gold[:5], predicted)
    assert {name: scores[name] for name in released} == pytest.approx(released)


def test_vectors_open_whole():
    vectors = Vectors.load(V1 / "vectors.txt")
    assert vectors.units == ["가/JKS", "학교/NNG"]
    assert vectors.values.tolist() == [[0.5, -1.25], [2, 0.125]]
