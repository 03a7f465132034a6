import json
import os
import pickle
import random
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch

from tests.conftest import ROOT, blocks, run_python
from tests.samples import CHINESE, KOREAN
from zp_coref import Document, InputError, ModelError, load
from zp_coref.backends import onnx_runtime
from zp_coref.backends.comparing import agreement
from zp_coref.backends.onnx_runtime import LINKS
from zp_coref.checkpoints.exporting import export_onnx

LONG = Document("".join(document.text for document in CHINESE) * 4)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ZP_COREF_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="module")
def exported(make_joint, tmp_path_factory):
    folder = tmp_path_factory.mktemp("onnx")
    model = make_joint(low_rank=2, antecedent_window=9, depth=2, zero_threshold=0.1, min_score=0)
    for name, parameter in model.named_parameters():
        if name.endswith(".up"):
            torch.nn.init.normal_(parameter, std=0.1)
    model.save_pretrained(folder / "run")
    return folder / "out", export_onnx(folder / "run", folder / "out", CHINESE)


def scores(nlp):
    documents = [CHINESE[2], Document(""), LONG, Document("好")]
    return nlp.predictor.score([nlp.predictor.processor.encode(d) for d in documents])


def assert_same_scores(fast, plain):
    for found, wanted in zip(scores(fast), scores(plain), strict=True):
        assert found.units.tolist() == wanted.units.tolist()
        for name in ("unit_scores", "role_logits", "form_logits"):
            np.testing.assert_allclose(getattr(found, name), getattr(wanted, name), atol=2e-4)
        for row in range(len(found.units)):
            first, second = (
                dict(zip(side.candidates[row], side.link_scores[row, 1:], strict=True))
                for side in (found, wanted)
            )
            assert first == pytest.approx(second, abs=2e-4)


def test_the_graphs_compute_the_whole_network_block_by_block(exported, cache, monkeypatch):
    monkeypatch.setenv("ZP_COREF_PRECISION", "fp32")
    monkeypatch.setattr(onnx_runtime, "_BLOCK", 7)
    assert_same_scores(load(exported[0], backend="onnx"), load(exported[0].with_name("run")))
    assert not cache.exists()


@pytest.mark.parametrize(
    "settings",
    [
        pytest.param(
            {
                "gap_encoder": "lstm",
                "gap_layers": 2,
                "slots_per_gap": 2,
                "score_interaction": "mean",
            },
            marks=pytest.mark.slow,
        ),
        {"gap_encoder": "endings", "slots_per_gap": 2},
        {"gap_encoder": "embedded", "representation_interaction": True, "score_interaction": "max"}
        | {"antecedent_window": None, "far_antecedents": 0, "pair_features": ["distance"]},
    ],
    ids=["lstm", "endings", "paper"],
)
def test_other_variants_get_graphs_once_and_pass_over_foreign_ones(
    make_joint, exported, tmp_path, cache, monkeypatch, settings
):
    monkeypatch.setenv("ZP_COREF_PRECISION", "fp32")
    folder = shutil.copytree(exported[0], tmp_path / "model")
    make_joint(**settings).save_pretrained(folder)
    assert_same_scores(load(folder, backend="onnx"), load(folder))
    assert len(list(cache.glob(f"*/{LINKS}"))) == 1
    monkeypatch.setattr(onnx_runtime, "build_graphs", None)
    assert load(folder, backend="onnx")(CHINESE[0]).clusters == load(folder)(CHINESE[0]).clusters


@pytest.mark.parametrize(
    ("overflows", "avx512", "wide", "precision"),
    [
        (False, True, 17, "int8"),
        (True, True, 16, "fp32"),
        (True, False, 16, "int8"),
        (True, False, 17, "fp32"),
    ],
)
def test_int8_is_chosen_only_where_the_cpu_suits_it(
    exported, monkeypatch, overflows, avx512, wide, precision
):
    monkeypatch.setattr(onnx_runtime, "_sums_overflow", lambda probe: overflows)
    monkeypatch.setattr(onnx_runtime, "_has_avx512", lambda: avx512)
    monkeypatch.setattr(onnx_runtime, "_WIDE", wide)  # the tiny encoder has 16 dimensions
    assert load(exported[0], backend="onnx").predictor.backend.precision == precision


def test_int8_is_close_and_does_not_depend_on_batch_mates(exported, monkeypatch):
    monkeypatch.setenv("ZP_COREF_PRECISION", "int8")
    nlp, rng = load(exported[0], backend="onnx"), random.Random(0)
    found, wanted = (scores(n)[0].unit_scores.max() for n in (nlp, load(exported[0])))
    assert 1e-5 < abs(found - wanted) < 0.05
    texts = ["".join(rng.choices(CHINESE[1].text, k=rng.choice([0, 9, 10, 90]))) for _ in range(24)]
    for together, text in zip(nlp.pipe(texts), texts, strict=True):
        alone = nlp(text)
        assert together.clusters == alone.clusters
        assert [z.score for z in together.zeros] == pytest.approx(
            [z.score for z in alone.zeros], abs=2e-4
        )


def test_export_reports_speed_agreement_and_scores(exported):
    report = exported[1]
    assert report["characters"] == sum(len(document.text) for document in CHINESE)
    assert {"speed_ratio", "torch_conll_f1", "onnx_zp_resolution_f1"} < report.keys()
    both = [list(load(exported[0], backend=b).pipe(CHINESE)) for b in ("torch", "onnx")]
    assert report["agreement_conll_f1"] == agreement(*both)["conll_f1"] > 0


@pytest.mark.parametrize(
    "settings",
    [
        {"bidirectional": True, "pooling": "max"},
        {"bidirectional": True, "encoder": "lstm", "hidden_sizes": [6]},
        {"encoder": "gru_deep_output", "position_size": 0},
    ],
    ids=str,
)
def test_the_korean_model_needs_no_graph(make_korean, tmp_path, settings):
    make_korean(**settings).save_pretrained(tmp_path)
    fast, plain = (load(tmp_path, backend=b).predictor.network for b in ("onnx", "torch"))
    sentences = [[2, 5, 7, 4], [2], [2, 9]]
    for found, wanted in zip(fast(sentences), plain(sentences), strict=True):
        for row, ids in enumerate(sentences):
            real = np.s_[row, : len(ids)] if found.ndim > 2 else row
            np.testing.assert_allclose(found[real], wanted[real], atol=1e-5)


def test_torch_is_imported_only_once_the_model_is_asked_for(exported, korean_folder):
    script = f"""
import sys, zp_coref
for folder, text in {[(str(exported[0]), CHINESE[0].text), (str(korean_folder), KOREAN[0].text)]}:
    nlp = zp_coref.load(folder, backend="onnx")
    assert nlp(text).zeros == nlp.chat().add("", text).zeros
print(sorted({{"torch", "transformers"}} & sys.modules.keys()), type(nlp.model).__name__)"""
    assert run_python("-c", script) == "[] KoreanPronounModel\n"


def test_the_resolver_pickles_and_its_model_can_be_saved_and_set(exported, tmp_path):
    nlp = load(exported[0], backend="onnx")
    assert pickle.loads(pickle.dumps(nlp))(CHINESE[0]) == nlp(CHINESE[0])
    nlp.model.save_pretrained(tmp_path / "again")
    assert load(tmp_path / "again")(CHINESE[0]) == load(exported[0])(CHINESE[0])
    nlp.model.config.zero_threshold = 1.0
    assert not nlp(CHINESE[0]).zeros


@pytest.mark.parametrize("name", [LINKS, "tokenizer.json", "model.safetensors", "vocab.txt"])
def test_a_file_that_is_cut_short_is_named(exported, korean_folder, tmp_path, name):
    folder = shutil.copytree(korean_folder if "vocab" in name else exported[0], tmp_path / "model")
    (folder / name).write_bytes((folder / name).read_bytes()[:18])
    with pytest.raises(ModelError, match=name):
        load(folder, backend="onnx")


def test_mistakes_name_their_cure(cli, exported, joint_folder, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="runs on the CPU"):
        load(exported[0], backend="onnx", device="cuda")
    monkeypatch.setattr(onnx_runtime, "find_spec", lambda name: name != "torch" or None)
    with pytest.raises(ModelError, match="export MODEL DIR --onnx"):
        load(joint_folder, backend="onnx")
    monkeypatch.setattr(onnx_runtime, "find_spec", lambda name: None)
    assert "`onnx` extra" in cli("export", joint_folder, tmp_path / "out", "--onnx").err
    assert not (tmp_path / "out").exists()


def test_the_commands_measure_on_a_sample_and_predict(cli, exported, korean_folder, tmp_path):
    report = json.loads(cli("export", korean_folder, tmp_path / "out", "--onnx").out)
    assert report["agreement_zp_detection_f1"] == 1
    out = cli("predict", "-m", exported[0], "--backend", "onnx", "--text", CHINESE[0].text).out
    assert json.loads(out) == load(exported[0], backend="onnx")(CHINESE[0].text).to_dict()


def test_the_manuals_slim_install_runs_an_exported_model(exported, tmp_path):
    (block,) = (b for b in blocks("docs/models.md", "sh") if "--no-deps" in b)
    for name in ("setup.py", "pyproject.toml", "README.md", "requirements-onnx.txt"):
        shutil.copy(ROOT / name, tmp_path)
    for name in ("zp_coref", "modeling", "metrics", "datasets_scripts"):
        shutil.copytree(ROOT / name, tmp_path / name, symlinks=True)
    shutil.copytree(exported[0], tmp_path / "my-zh")
    script = block.replace("python3", sys.executable)
    environment = os.environ | {"PIP_NO_COMPILE": "1"}
    done = subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]
    restored = load(exported[0], backend="onnx")("小王来了，又走了。").restore().text
    assert done.stdout.splitlines()[-1] == restored != "小王来了，又走了。"
    files = [path for path in (tmp_path / "slim").rglob("*") if not path.is_symlink()]
    assert {"torch", "transformers"}.isdisjoint(p.name for p in tmp_path.glob("slim/lib/*/*/*"))
    assert sum(path.stat().st_size for path in files) < 350e6
