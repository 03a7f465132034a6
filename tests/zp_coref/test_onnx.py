import json
import random
import shutil

import pytest
import torch

from tests.samples import CHINESE
from zp_coref import DataWarning, InputError, load, onnx_backend
from zp_coref.backends.comparing import agreement
from zp_coref.checkpoints.exporting import export_onnx
from zp_coref.onnx_backend import GRAPH_FILE


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ZP_COREF_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="module")
def exported(make_joint, tmp_path_factory):
    folder = tmp_path_factory.mktemp("onnx")
    model = make_joint(low_rank=2)
    for name, parameter in model.named_parameters():
        if name.endswith(".up"):
            torch.nn.init.normal_(parameter, std=0.1)
    model.save_pretrained(folder / "run")
    return folder / "out", export_onnx(folder / "run", folder / "out", CHINESE)


def test_the_graph_computes_the_encoder_with_its_low_rank_updates(exported, cache):
    fast, plain = load(exported[0], backend="onnx").model, load(exported[0].with_name("run")).model
    batch = plain.processor([plain.processor.encode(document) for document in CHINESE])
    ids, mask = batch["input_ids"][:, 0], batch["attention_mask"][:, 0]
    found, expected = (model.encode(ids, mask)[mask.bool()] for model in (fast, plain))
    assert 0.99 < torch.cosine_similarity(found, expected).min() < 1
    assert not cache.exists()


def test_export_reports_speed_agreement_and_scores(exported):
    report = exported[1]
    assert report["characters"] == sum(len(document.text) for document in CHINESE)
    assert {"speed_ratio", "torch_conll_f1", "onnx_zp_resolution_f1"} < report.keys()
    both = [list(load(exported[0], backend=b).pipe(CHINESE)) for b in ("torch", "onnx")]
    assert report["agreement_conll_f1"] == agreement(*both)["conll_f1"] > 0


def test_a_result_does_not_depend_on_its_batch_mates(exported):
    nlp, rng = load(exported[0], backend="onnx"), random.Random(0)
    texts = ["".join(rng.choices(CHINESE[1].text, k=rng.choice([0, 9, 10, 90]))) for _ in range(24)]
    for together, text in zip(nlp.pipe(texts), texts, strict=True):
        alone = nlp(text)
        assert together.clusters == alone.clusters
        assert [z.score for z in together.zeros] == pytest.approx(
            [z.score for z in alone.zeros], abs=2e-4
        )


def test_a_graph_of_other_weights_is_passed_over_and_one_is_built_once(
    exported, joint_folder, tmp_path, cache, monkeypatch
):
    folder = shutil.copytree(joint_folder, tmp_path / "model")
    shutil.copy(exported[0] / GRAPH_FILE, folder)
    first = load(folder, backend="onnx")(CHINESE[0])
    assert len(list(cache.glob(f"*/{GRAPH_FILE}"))) == 1
    monkeypatch.setattr(onnx_backend, "write_graph", None)
    assert load(joint_folder, backend="onnx")(CHINESE[0]) == first


def test_saving_a_model_that_runs_in_onnx_keeps_its_encoder(exported, tmp_path):
    load(exported[0], backend="onnx").model.save_pretrained(tmp_path / "again")
    assert load(tmp_path / "again")(CHINESE[0]) == load(exported[0])(CHINESE[0])


def test_mistakes_name_their_cure(cli, exported, korean_folder, tmp_path, monkeypatch):
    folder = shutil.copytree(exported[0], tmp_path / "model")
    (folder / GRAPH_FILE).write_bytes(b"half a file")
    with pytest.raises(InputError, match="Delete it"):
        load(folder, backend="onnx")
    with pytest.raises(InputError, match="runs on the CPU"):
        load(folder, backend="onnx", device="cuda")
    with pytest.warns(DataWarning, match="runs in torch"):
        assert load(korean_folder, backend="onnx").backend == "torch"
    assert "without --onnx" in cli("export", korean_folder, tmp_path / "out", "--onnx").err
    monkeypatch.setattr(onnx_backend, "find_spec", lambda name: None)
    assert "`onnx` extra" in cli("export", folder, tmp_path / "out", "--onnx").err
    assert not (tmp_path / "out").exists()


def test_the_command_measures_on_a_sample_and_predicts(cli, joint_folder, tmp_path):
    assert (
        json.loads(cli("export", joint_folder, tmp_path / "out", "--onnx").out)["characters"] > 200
    )
    out = cli("predict", "-m", tmp_path / "out", "--backend", "onnx", "--text", CHINESE[0].text).out
    assert json.loads(out) == load(tmp_path / "out", backend="onnx")(CHINESE[0].text).to_dict()
