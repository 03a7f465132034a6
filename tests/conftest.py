import io
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from tests.samples import CHINESE, KOREAN
from zp_coref import write_documents
from zp_coref.cli import main
from zp_coref.datasets_scripts.corpora import data_folder

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    folder = (ROOT / data_folder()).resolve()
    if not folder.is_dir():
        pytest.skip("the corpora are not here: set ZP_COREF_DATA to their folder")
    return folder


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    characters = sorted({c for document in CHINESE for c in document.text if not c.isspace()})
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *characters,
        *"[]「」abi3.",
        "##b",
        "##phone",
    ]
    folder = tmp_path_factory.mktemp("encoder")
    BertTokenizer(
        vocab={word: n for n, word in enumerate(words)}, do_lower_case=False
    ).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(words),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=64,
        initializer_range=0.3,
        hidden_dropout_prob=0,
        attention_probs_dropout_prob=0,
    )
    BertModel(config).save_pretrained(folder)
    return str(folder)


TINY_HEAD = {
    "head_size": 16, "gap_heads": 2, "gap_ffn_size": 16, "scorer_size": 24, "unit_size": 16,
    "feature_size": 4, "max_span_width": 5, "max_antecedents": 8, "min_units": 10, "dropout": 0.0,
    "language": "zh", "script": r"\p{Han}",
}  # fmt: skip


@pytest.fixture(scope="session")
def make_joint(tiny_encoder):
    """Random models that are eager to find and link units, so that every path is taken."""
    import torch

    from zp_coref.training import new_model

    def centre(layer, inputs, scores):
        layer.bias.data += 0.2 - scores.median().item()

    def make(**settings):
        torch.manual_seed(1)
        model = new_model(tiny_encoder, CHINESE, **TINY_HEAD | settings)
        hooks = [
            scorer.output.register_forward_hook(centre)
            for scorer in (model.unit_scorer.span_scorer, model.unit_scorer.gap_scorer)
        ]
        model.eval().decode(CHINESE[:1])
        for hook in hooks:
            hook.remove()
        return model

    return make


@pytest.fixture(scope="session")
def make_korean():
    import torch

    from zp_coref.training.korean import build_model
    from zp_coref.training.recipe import Recipe

    def make(**settings):
        torch.manual_seed(1)
        sizes = {
            "embedding_size": 8,
            "hidden_sizes": [12, 10],
            "position_size": 8,
            "drop_threshold": 0.0,
        }
        return build_model(Recipe(model=sizes | settings, data={"train": "-"}), KOREAN).eval()

    return make


@pytest.fixture(scope="session")
def joint_folder(make_joint, tmp_path_factory):
    make_joint().save_pretrained(folder := tmp_path_factory.mktemp("joint"))
    return folder


@pytest.fixture(scope="session")
def korean_folder(make_korean, tmp_path_factory):
    make_korean().save_pretrained(folder := tmp_path_factory.mktemp("korean"))
    return folder


@pytest.fixture(scope="session")
def gold_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gold")
    write_documents(CHINESE, folder / "zh.jsonl")
    write_documents(KOREAN, folder / "ko.jsonl")
    return {"zh": folder / "zh.jsonl", "ko": folder / "ko.jsonl"}


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsysbinary, monkeypatch):
    """Runs the command in this process."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        capsysbinary.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsysbinary.readouterr()
        return Result(stop.value.code, out.decode(), err.decode())

    return run


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def run_python(*arguments, cwd=ROOT, python=sys.executable, **environment):
    """Runs a fresh interpreter, and returns what it printed."""
    done = subprocess.run(
        [python, *map(str, arguments)],
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=600,
        env=os.environ | {name: str(value) for name, value in environment.items()},
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout
