"""Runs every example, and every snippet of the README and the usage page."""

import re
import runpy
import shlex
import subprocess
import sys

import pytest
from accelerate.commands.config.config_args import load_config_from_file

from tests.conftest import ROOT
from zp_coref import load

EXAMPLES = ROOT / "examples"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def test_every_example_has_a_test():
    assert {path.name for path in EXAMPLES.glob("*.py")} == {"fine_tune.py", "from_encoder.py"}


@pytest.mark.parametrize(
    ("script", "model", "language"),
    [("fine_tune", "zh", "zh"), ("fine_tune", "ko", "ko"), ("from_encoder", None, "zh")],
)
def test_training_examples(
    script, model, language, gold_files, tiny_encoder, tmp_path, monkeypatch, capsys
):
    gold = str(gold_files[language])
    monkeypatch.setattr(sys, "argv", [script, model or tiny_encoder, gold, gold, str(tmp_path)])
    runpy.run_path(str(EXAMPLES / f"{script}.py"), run_name="__main__")
    assert 0 <= float(capsys.readouterr().out.split("Validation F1:")[1]) <= 1
    tuned = load(tmp_path).model
    assert tuned.config.language == language
    if model:
        before = load(model).model.state_dict()
        assert any(not weight.equal(before[name]) for name, weight in tuned.state_dict().items())


@pytest.mark.parametrize(("name", "machines"), [("several_gpus", 1), ("several_machines", 2)])
def test_accelerate_reads_the_example_configs(name, machines):
    assert load_config_from_file(str(EXAMPLES / f"accelerate/{name}.yaml")).num_machines == machines


@pytest.mark.parametrize("page", ["README.md", "docs/usage.md", "metrics/README.md"])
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
