"""Runs every example, and every snippet of the README, the usage page and the quick starts."""

import ast
import io
import json
import re
import runpy
import shlex
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from accelerate.commands.config.config_args import load_config_from_file
from safetensors.torch import load_file

from tests.conftest import ROOT, TINY_HEAD, blocks, run_python
from tests.samples import CHINESE
from zp_coref import load, read_documents, score, write_documents
from zp_coref.modeling.document import as_document

EXAMPLES = ROOT / "examples"
TRAINING = [("fine_tune", "zh-fast", "zh"), ("fine_tune", "ko", "ko"), ("from_encoder", None, "zh")]


@pytest.fixture
def example(monkeypatch, capsys):
    def run(script, *arguments):
        monkeypatch.setattr(sys, "argv", [script, *map(str, arguments)])
        runpy.run_path(str(EXAMPLES / f"{script}.py"), run_name="__main__")
        return capsys.readouterr().out

    return run


def test_every_example_is_run_by_a_test_and_listed_in_the_manual():
    tree = ast.parse((ROOT / "tests/test_examples.py").read_text("utf-8"))
    calls = (
        n for n in ast.walk(tree) if isinstance(n, ast.Call) and ast.unparse(n.func) == "example"
    )
    run = {call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)}
    listed = re.findall(r"`(\w+)\.py`", (ROOT / "docs/usage.md").read_text("utf-8"))
    scripts = {path.stem for path in EXAMPLES.glob("*.py")}
    assert scripts == run | {script for script, *_ in TRAINING} == set(listed)


def test_subtitles_gain_a_name_and_keep_everything_else(example, tmp_path):
    example("subtitles", EXAMPLES / "sample_zh.srt", tmp_path / "out.srt")
    source, restored = (
        (f).read_text("utf-8") for f in (EXAMPLES / "sample_zh.srt", tmp_path / "out.srt")
    )
    assert "<i>老周去机场" in restored
    assert re.sub(r"[\u4e00-\u9fff]", "", source) == re.sub(r"[\u4e00-\u9fff]", "", restored)


def test_chunks_name_their_subject_and_tile_the_source(example):
    chunks = list(
        map(json.loads, example("rag_chunks", EXAMPLES / "sample_zh.txt", 20).splitlines())
    )
    assert chunks[1]["text"].startswith("陈静昨天")
    assert [c["start"] for c in chunks] == [0, *(c["end"] for c in chunks[:-1])]


def test_a_chat_is_answered_line_by_line(example, monkeypatch):
    source = (EXAMPLES / "sample_chat.txt").read_text("utf-8")
    monkeypatch.setattr(sys, "stdin", io.StringIO(source))
    out = example("support_chat")
    assert "[我]想换" in out
    assert re.sub(r"\[.*?]", "", out) == source


def test_a_dataset_gains_a_column(example, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "小王来了，又走了。", "n": 7}\n', "utf-8")
    example("map_dataset", "zh", tmp_path / "in.jsonl", tmp_path / "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_text("utf-8")) == {
        "text": "小王来了，又走了。", "n": 7, "restored": "小王来了，小王又走了。",
    }  # fmt: skip


@pytest.mark.slow
def test_ray_actors_restore_as_pipe_does(example, tmp_path, monkeypatch):
    ray = pytest.importorskip("ray", reason="pip install 'ray[data]'")
    texts = [document.text for document in CHINESE] * 200
    pq.write_table(pa.table({"n": range(len(texts)), "text": texts}), tmp_path / "in.parquet")
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    ray.init("local", num_cpus=3, include_dashboard=False, _node_ip_address="127.0.0.1")
    try:
        example("ray_corpus", "zh-fast", tmp_path / "in.parquet", tmp_path / "out", 2)
    finally:
        ray.shutdown()
    restored = pq.read_table(tmp_path / "out").sort_by("n")["restored"].to_pylist()
    assert restored == [d.restore().text for d in load("zh-fast").pipe(texts)] != texts


def test_a_model_scores_100_against_its_own_predictions(example, joint_folder, tmp_path):
    write_documents(load("zh").pipe(d.text for d in CHINESE), tmp_path / "gold.jsonl")
    own, other = example("compare_models", tmp_path / "gold.jsonl", "zh", joint_folder).splitlines()
    assert (own.count(" 100.0"), other.count(" 100.0")) == (3, 0)


@pytest.mark.filterwarnings("ignore::zp_coref.DataWarning")
def test_a_new_language_goes_from_corefud_to_corefud(example, tiny_encoder, tmp_path):
    record = {"text": "Ana vino. Luego se fue.", "clusters": [[[0, 3], [16, 16]]]}
    write_documents(
        [as_document(record | {"id": f"d{n}"}) for n in range(10)], tmp_path / "es.conllu"
    )
    settings = [f"model.{key}={TINY_HEAD[key]}" for key in TINY_HEAD if key.endswith("_size")]
    settings += [f"encoder.name={tiny_encoder}", "encoder.revision=null", "encoder.layers=2"]
    settings += ["model.frozen_layers=1", "head_learning_rate=1e-2"]
    out = example("new_language", tmp_path / "es.conllu", tmp_path / "run", *settings)
    assert "zp_resolution_f1: 100.0" in out
    assert [d.id for d in read_documents(tmp_path / "run/predicted.conllu")] == ["d0", "d1"]


def test_the_space_serves_from_its_own_copy_of_the_package(tmp_path):
    if not (ROOT / ".venv/.installed").exists():
        pytest.skip("`make install` has not been run")
    subprocess.run(["make", "--silent", "space", f"SPACE={tmp_path}"], cwd=ROOT, check=True)
    script = """
import os, app, gradio_client
assert app.zp_coref.__file__.startswith(os.getcwd())
url = app.app.launch(prevent_thread_lock=True, quiet=True)[1]
client = gradio_client.Client(url, verbose=False)
print(*client.predict("<b>小王来了，又走了。", "zh", "names", api_name="/resolve"))"""
    out = run_python("-c", script, cwd=tmp_path, HF_HUB_DISABLE_TELEMETRY=1)
    assert out.startswith("<b>小王来了，小王又走了。 <iframe")
    assert out.count("<b>") == 1
    assert "transformers" in (tmp_path / "requirements.txt").read_text()


@pytest.mark.parametrize(("script", "model", "language"), TRAINING)
def test_training_examples(script, model, language, example, gold_files, tiny_encoder, tmp_path):
    gold = gold_files[language]
    out = example(script, model or tiny_encoder, gold, gold, tmp_path)
    tuned, documents = load(tmp_path).model, list(read_documents(gold))
    scores = score(documents, [decoded.document for decoded in tuned.decode(documents)])
    goals = ("conll_f1", "zp_resolution_f1") if language == "zh" else ("zp_type_f1", "zp_person_f1")
    assert float(out.split("Validation F1:")[1]) == pytest.approx(sum(map(scores.get, goals)) / 2)
    assert tuned.config.language == language
    if model:
        assert scores[goals[0]] > 0.5
        base = load(model).model
        card, before = (tmp_path / "README.md").read_text("utf-8"), base.state_dict()
        assert f"fine-tuned from {base.config.card['title']}" in card
        assert f"# {base.config.card['title']}" not in card
        assert " test |" not in card
    else:
        before = {
            f"encoder.{n}": w for n, w in load_file(f"{tiny_encoder}/model.safetensors").items()
        }
    assert any(not w.equal(before[n]) for n, w in tuned.state_dict().items() if n in before)


@pytest.mark.parametrize(("name", "machines"), [("several_gpus", 1), ("several_machines", 2)])
def test_accelerate_reads_the_example_configs(name, machines):
    assert load_config_from_file(str(EXAMPLES / f"accelerate/{name}.yaml")).num_machines == machines


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/usage.md",
        "docs/files.md",
        "docs/quick-start.zh.md",
        "docs/search.md",
        "docs/quick-start.ko.md",
        "docs/quick-start.ja.md",
        "metrics/README.md",
    ],
)
def test_snippets_run_and_print_what_they_say(page, cli, tmp_path, monkeypatch, capsysbinary):
    (tmp_path / "zp_coref").symlink_to(ROOT / "zp_coref")  # as in the checkout
    monkeypatch.chdir(tmp_path)
    for block in blocks(page, "console"):
        for command, expected in re.findall(r"\$ (?:\.venv/bin/)?zp-coref (.*)\n([^$]*)", block):
            assert cli(*shlex.split(command))[:2] == (0, expected)
    scope = {}
    assert blocks(page, "python")
    for block in blocks(page, "python"):
        capsysbinary.readouterr()
        exec(block, scope)
        assert capsysbinary.readouterr().out.decode().splitlines() == re.findall(
            r"^# (.*)", block, re.MULTILINE
        )


def test_make_demo_restores_the_samples():
    if not (ROOT / ".venv/.installed").exists():
        pytest.skip("`make install` has not been run")
    out = subprocess.run(
        ["make", "--silent", "demo"], cwd=ROOT, capture_output=True, text=True, check=True
    ).stdout
    source = "".join((EXAMPLES / f"sample_{language}.txt").read_text() for language in ("zh", "ko"))
    assert len(out.splitlines()) == len(source.splitlines())
    assert all(name in out for name in ("陈静昨天做了", "저는 내일"))
