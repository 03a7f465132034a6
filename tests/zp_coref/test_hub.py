import base64
import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import torch
from huggingface_hub import ModelCard, constants
from safetensors.torch import load_file, save_file
from transformers import pipeline

from tests.conftest import run_python
from tests.samples import CHINESE, KOREAN
from zp_coref import InputError, ModelError, load
from zp_coref.checkpoints.locating import UPDATE_FILE
from zp_coref.modeling.document import ROLES

TEXTS = {"joint": CHINESE[0].text, "korean": KOREAN[0].text}

WITHOUT_OUR_PACKAGE = """
import json, sys
sys.modules["zp_coref"] = None
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer, pipeline
results = []
for source, text in json.loads(sys.argv[1]):
    model = AutoModel.from_pretrained(source, trust_remote_code=True)
    assert type(model).__module__.startswith("transformers_modules")
    assert len(AutoTokenizer.from_pretrained(source, trust_remote_code=True)(text).input_ids) > 4
    resolve = pipeline("zero-pronoun-resolution", model=source, trust_remote_code=True)
    results.append(resolve(text, min_score=0))
    assert resolve(text, min_score=1, cast=["小王"])["restored"] == text
    if "korean" in source:
        AutoModelForSequenceClassification.from_pretrained(source, trust_remote_code=True)
        classify = pipeline("text-classification", model=source, trust_remote_code=True)
        assert classify(text)[0]["label"] in model.config.label2id
print(json.dumps(results))
"""


@pytest.fixture
def folders(joint_folder, korean_folder):
    return {"joint": joint_folder, "korean": korean_folder}


def put_in_cache(folder, cache, repo_id):
    repo = cache / f"models--{repo_id.replace('/', '--')}"
    shutil.copytree(folder, repo / "snapshots" / ("a" * 40))
    (repo / "refs").mkdir()
    (repo / "refs/main").write_text("a" * 40)


def test_checkpoints_load_offline_without_our_package_by_path_and_by_repo_id(folders, tmp_path):
    jobs, expected = [], []
    for family, folder in folders.items():
        put_in_cache(folder, tmp_path / "hub", f"someone/{family}")
        document = load(folder)(TEXTS[family])
        assert document.restore(min_score=0).edits
        jobs += [(f"someone/{family}", TEXTS[family]), (str(folder), TEXTS[family])]
        expected += [document.to_dict() | {"restored": document.restore(min_score=0).text}] * 2
    environment = {
        "HF_HUB_CACHE": tmp_path / "hub",
        "HF_MODULES_CACHE": tmp_path / "modules",
        "HF_HUB_OFFLINE": 1,
    }
    out = run_python("-c", WITHOUT_OUR_PACKAGE, json.dumps(jobs), cwd=tmp_path, **environment)
    for found, wanted in zip(json.loads(out), expected, strict=True):
        assert found == wanted


@pytest.mark.parametrize("family", TEXTS)
def test_load_runs_no_code_from_the_checkpoint(folders, tmp_path, monkeypatch, family):
    folder = shutil.copytree(folders[family], tmp_path / "copy")
    for path in folder.glob("*.py"):
        path.write_text("raise SystemExit('the checkpoint ran')")
    put_in_cache(folder, tmp_path / "hub", "someone/model")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    expected = load(folders[family])(TEXTS[family])
    assert load(folder)(TEXTS[family]) == load("someone/model")(TEXTS[family]) == expected
    assert load("someone/model", revision="a" * 40)(TEXTS[family]) == expected
    with pytest.raises(ModelError, match="Could not load someone/model"):
        load("someone/model", revision="absent")


def test_pipeline_options_take_effect(joint_folder):
    nlp = load(joint_folder)
    # Styles differ only for third persons.
    he = len(ROLES) + nlp.model.config.forms.index(["他", "3sg_m"])
    nlp.model.pronoun_scorer.output.bias.data[he] = 50
    resolve = pipeline("zero-pronoun-resolution", model=nlp.model, style="names", min_score=0)
    texts = [d.text for d in CHINESE]
    outputs = []
    for options in (
        {},
        {"style": "sparse"},
        {"min_score": 1},
        {"skip_persons": ["3sg_m"]},
    ):
        found = [row["restored"] for row in resolve(texts, batch_size=2, **options)]
        assert found == [
            nlp(t).restore(**{"style": "names", "min_score": 0} | options).text for t in texts
        ]
        outputs.append(found)
    assert outputs[0] not in outputs[1:]
    assert resolve({"text": "好", "id": 7})["id"] == 7
    assert resolve([]) == []
    with pytest.raises(TypeError, match="stile"):
        resolve("好", stile="names")


def test_export_writes_a_complete_folder_with_a_card(cli, make_joint, tmp_path):
    card = {
        "license": "cc-by-sa-4.0",
        "data": ["Stories."],
        "limits": ["Tiny."],
        "scores": {"test": {"conll_f1": 0.5}},
    }
    make_joint(low_rank=2, card=card).save_pretrained(tmp_path / "trained")
    assert cli("export", tmp_path / "trained", tmp_path / "out").code == 0
    assert {"config.json", "model.safetensors", "tokenizer.json", "pipeline.py"} <= {
        p.name for p in (tmp_path / "out").iterdir()
    }
    assert not any(name.endswith(".up") for name in load_file(tmp_path / "out/model.safetensors"))
    written = ModelCard.load(tmp_path / "out/README.md")
    assert (written.data.license, written.data.language) == ("cc-by-sa-4.0", "zh")
    assert all(
        part in written.text
        for part in ("| test | `conll_f1` | 50.0 |", "- Stories.", "- Tiny.", "pipeline(")
    )
    assert "already exists" in cli("export", tmp_path / "trained", tmp_path / "out").err


def edit_config(folder, **changes):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | changes))


def drop_a_tensor(folder):
    save_file(
        dict(list(load_file(folder / "model.safetensors").items())[1:]),
        folder / "other.safetensors",
    )
    (folder / "other.safetensors").replace(folder / "model.safetensors")


DAMAGE = {
    "format version 3.*Upgrade": lambda folder: edit_config(folder, format_version=3),
    "not a zp-coref model": lambda folder: edit_config(folder, model_type="bert"),
    "do not fit": lambda folder: edit_config(folder, embedding_size=6, scorer_size=6),
    "min_score is 'high'": lambda folder: edit_config(folder, min_score="high"),
    "1 tensors are missing": drop_a_tensor,
    "damaged": lambda folder: (folder / "model.safetensors").write_bytes(b"\x10" + bytes(50)),
    "Could not load.*safetensors": lambda folder: (folder / "model.safetensors").unlink(),
    "Could not load.*JSON": lambda folder: (folder / "config.json").write_text("{"),
    "tokenizer": lambda folder: [
        path.unlink() for path in folder.iterdir() if path.name in ("vocab.txt", "tokenizer.json")
    ],
}


@pytest.mark.parametrize("message", DAMAGE)
@pytest.mark.parametrize("family", TEXTS)
def test_a_newer_or_damaged_checkpoint_is_an_error(folders, tmp_path, family, message):
    DAMAGE[message](shutil.copytree(folders[family], tmp_path / "copy"))
    with pytest.raises(ModelError, match=message):
        load(tmp_path / "copy")


class StandInHub(BaseHTTPRequestHandler):
    """As much of the Hub's upload protocol as small files need."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        url = f"http://127.0.0.1:{self.server.server_port}/someone/model"
        reply = {"url": url, "commitUrl": f"{url}/commit/{'a' * 40}", "commitOid": "a" * 40}
        if "/preupload/" in self.path:
            files = json.loads(body)["files"]
            reply = {
                "files": [
                    {"path": f["path"], "uploadMode": "regular", "shouldIgnore": False}
                    for f in files
                ]
            }
        elif "/commit/" in self.path:
            for item in map(json.loads, body.splitlines()):
                if item["key"] == "file":
                    (self.server.folder / item["value"]["path"]).write_bytes(
                        base64.b64decode(item["value"]["content"])
                    )
        self.answer(200, reply)

    def do_GET(self):
        self.answer(404, {}, **{"X-Error-Code": "EntryNotFound"})

    do_HEAD = do_GET

    def answer(self, status, reply, **headers):
        content = json.dumps(reply).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(content))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content if self.command != "HEAD" else b"")

    def log_message(self, *args):
        pass


@pytest.fixture
def uploaded(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandInHub) as server:
        server.folder = tmp_path / "uploaded"
        server.folder.mkdir()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        endpoint = f"http://127.0.0.1:{server.server_port}"
        environment = {
            "HF_ENDPOINT": endpoint,
            "HF_TOKEN": "stand-in",
            "HF_HUB_DISABLE_XET": 1,
            "HF_HOME": tmp_path / "home",
        }
        yield server.folder, lambda code: run_python("-c", code, **environment)
        server.shutdown()


@pytest.mark.parametrize(
    ("family", "code"),
    [
        ("joint", "import zp_coref; zp_coref.load({folder!r}).model.push_to_hub('someone/model')"),
        (
            "korean",
            "from zp_coref.cli import main; main(['export', {folder!r}, {out!r}, '--push', "
            "'someone/model'])",
        ),
    ],
    ids=["push_to_hub", "export"],
)
def test_pushing_uploads_the_whole_checkpoint(folders, uploaded, tmp_path, family, code):
    received, run = uploaded
    run(code.format(folder=str(folders[family]), out=str(tmp_path / "out")))
    assert {p.name for p in received.iterdir()} == {p.name for p in folders[family].iterdir()}
    assert (received / "README.md").read_text() == (folders[family] / "README.md").read_text()
    assert load(received)(TEXTS[family]) == load(folders[family])(TEXTS[family])


@pytest.fixture
def compact_folder(cli, make_joint, tiny_encoder, tmp_path, monkeypatch):
    model = make_joint(frozen_layers=1, low_rank=2)
    for parameter in (p for p in model.parameters() if p.requires_grad):
        parameter.data = (parameter + 0.1 * torch.randn_like(parameter)).half().float().detach()
    model.config.encoder_name = str(shutil.copytree(tiny_encoder, tmp_path / "encoder"))
    model.save_pretrained(tmp_path / "trained")
    assert cli("export", tmp_path / "trained", tmp_path / "compact", "--compact").code == 0
    monkeypatch.setenv("ZP_COREF_CACHE", str(tmp_path / "cache"))
    return tmp_path / "compact"


def test_a_compact_model_needs_its_encoder_once(compact_folder, tmp_path):
    assert not any("layer.0" in name for name in load_file(compact_folder / UPDATE_FILE))
    first = load(compact_folder)(TEXTS["joint"])
    assert first.clusters == load(tmp_path / "trained")(TEXTS["joint"]).clusters != []
    shutil.rmtree(tmp_path / "encoder")
    assert load(compact_folder)(TEXTS["joint"]) == first


def test_first_use_offline_says_what_to_do(compact_folder, monkeypatch):
    edit_config(compact_folder, encoder_name="someone/not-in-the-cache")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match=r"someone/not-in-the-cache.*connect to the network once"):
        load(compact_folder)


def test_first_use_survives_a_kill_and_two_starts_at_once(compact_folder, tmp_path):
    start = (
        "import zp_coref; "
        f"print(zp_coref.load({str(compact_folder)!r})({TEXTS['joint']!r}).to_dict())"
    )
    die_while_saving = (
        "import os, transformers; "
        "transformers.PreTrainedModel.save_pretrained = lambda *a, **k: os._exit(0)\n"
    )
    assert run_python("-c", die_while_saving + start) == ""
    assert [path.suffix for path in (tmp_path / "cache").iterdir() if path.is_dir()] == [".partial"]
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: run_python("-c", start), range(2))
    assert first == second == f"{load(compact_folder)(TEXTS['joint']).to_dict()}\n"
    assert [path.suffix for path in (tmp_path / "cache").iterdir() if path.is_dir()] == [""]
