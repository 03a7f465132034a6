import json
import os
import re
import select
import shutil
import subprocess
import sys
from subprocess import PIPE

import pytest

from tests.conftest import run_python
from tests.datasets_scripts.files import write
from tests.samples import CHINESE
from zp_coref import DataWarning, InputError, ModelError, load, read_documents
from zp_coref.cli import jobs

WORKERS = """
import multiprocessing, pickle, sys
import datasets, torch, zp_coref
from zp_coref.modeling.languages import find_language

def run(nlp):
    return [len(d.zeros) for d in nlp.pipe(find_language(nlp.predictor.config.language).samples)]

def run_all(given=None):
    return [run(nlp) for nlp in given or models]

if __name__ == "__main__":
    torch.set_num_threads(2)
    torch.ones(999, 999) @ torch.ones(999, 999)
    models = [zp_coref.load(name, backend=b) for name in sys.argv[1:] for b in ("torch", "onnx")]
    first = run_all()
    assert all(map(any, first)), first
    assert run_all(pickle.loads(pickle.dumps(models))) == first
    for way, given in (("fork", None), ("spawn", models)):
        with multiprocessing.get_context(way).Pool(1) as pool:
            assert pool.apply_async(run_all, [given]).get(300) == first, way
    rows = datasets.Dataset.from_dict({"n": [0, 1]})
    rows = rows.map(lambda row: {"found": run_all()}, num_proc=2, new_fingerprint="workers")
    print(list(rows["found"]) == [first, first])
"""


@pytest.mark.parametrize(
    "names",
    [["zh-fast", "ko"], pytest.param(["zh", "ko-doc", "ja", "ja-kyoto"], marks=pytest.mark.slow)],
    ids=" ".join,
)
def test_a_model_that_was_used_works_pickled_and_in_workers(tmp_path, names):
    for chosen in [names] if "ko" in names else [[name] for name in names]:  # for memory's sake
        assert run_python(write(tmp_path, "workers.py", WORKERS), *chosen) == "True\n"


def test_a_live_pipe_is_answered_line_by_line_and_a_bad_line_loses_none_before_it():
    command = [sys.executable, *"-m zp_coref predict -m ko --backend onnx --from lines".split()]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE) as process:
        for text in ("네", "아니요"):
            process.stdin.write(f"{text}\n".encode())
            process.stdin.flush()
            assert select.select([process.stdout], [], [], 120)[0]
            assert json.loads(process.stdout.readline())["text"] == text
        out, err = process.communicate(b"a\nb\nc\n\xff\nd\n", timeout=120)
    assert [json.loads(line)["text"] for line in out.splitlines()] == ["a", "b", "c"]
    assert (process.returncode, b"line 6" in err) == (2, True)


def test_quotes_in_a_tsv_file_join_no_rows(tmp_path):
    path = write(
        tmp_path, "a.tsv", 'id\ttext\n1\t"来了\n2\t好的\n3\t走了"\n4\t"好"的\n5\t"甲\n乙"\n'
    )
    assert [d.text for d in read_documents(path)] == ['"来了', "好的", '走了"', '"好"的', "甲\n乙"]


BEGIN, END = "#begin document (d); part 000\n", "#end document\n"


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("a.csv", b'id,text\n1,a\n2,"x\n3,b\n', 3),
        ("a.csv", b'id,text\n1,a\n2,"x"y\n3,"b"\n', 3),
        ("a.csv", b"id,text\n1,a\n2,\xff\n3,b\n", 3),
        ("a.jsonl", b'[1,2]\n{"text": "a"}\n{"text": "b"}\n', 1),
        ("cut", b'xt": "x"}\n{"text": "a"}\n{"text": "b"}\n', 1),
        ("a.conll", f"{BEGIN}a -\n{END}{BEGIN}x -\n{BEGIN}b -\n{END}".encode(), 4),
    ],
)
def test_one_bad_record_is_named_and_can_be_skipped(tmp_path, name, content, line):
    path = write(tmp_path, name, content)
    with pytest.raises(InputError, match=f"line {line}:"):
        list(read_documents(path))
    with pytest.warns(DataWarning, match=f"skipped .*line {line}:"):
        assert [d.text for d in read_documents(path, on_error="skip")] == ["a", "b"]


def test_a_batch_that_a_power_cut_emptied_is_done_again(cli, korean_folder, tmp_path, monkeypatch):
    source = write(
        tmp_path, "a.jsonl", "".join(json.dumps({"id": n, "text": "네"}) + "\n" for n in range(300))
    )
    arguments = ("predict", source, "-m", korean_folder, "-o", tmp_path / "out.jsonl")
    with monkeypatch.context() as patch:
        patch.setattr(jobs.shutil, "rmtree", lambda journal: None)
        cli(*arguments)
    min(tmp_path.glob(".*/*.jsonl")).write_bytes(b"")
    assert cli(*arguments).code == 0
    assert [d.id for d in read_documents(tmp_path / "out.jsonl")] == list(range(300))


@pytest.mark.parametrize(
    "arguments",
    [
        "show s.jsonl --html s.jsonl",
        "predict s.txt -m ko -o ./s.txt",
        "convert s.jsonl -o s.jsonl --on-error skip",
        "convert s.jsonl -o s.jsonl --to conll2012",
        "cast s.txt -o s.txt",
        "restore s.txt --report s.txt",
        "embeddings analyse s.txt -o s.txt",
        "corpus candidates s.tsv -o s.tsv",
    ],
)
def test_no_command_destroys_its_own_input(cli, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    path = write(tmp_path, re.search(r"s\.\w+", arguments)[0], '{"text": "네"}\n')
    assert "would replace" in cli(*arguments.split()).err
    assert path.read_text() == '{"text": "네"}\n'


@pytest.mark.parametrize(
    ("name", "opening"), [("a.jsonl.xz", b"\xfd7z"), ("a.jsonl.GZ", b"\x1f\x8b")]
)
def test_output_is_compressed_as_its_name_says(cli, gold_files, tmp_path, name, opening):
    cli("convert", gold_files["zh"], "-o", tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(opening)
    assert list(read_documents(tmp_path / name)) == CHINESE
    assert (
        list(read_documents(shutil.copy(gold_files["zh"], tmp_path / "plain.jsonl.gz"))) == CHINESE
    )


def test_a_vocabulary_that_is_cut_short_is_refused(korean_folder, tmp_path):
    path = shutil.copytree(korean_folder, tmp_path / "model") / "vocab.txt"
    path.write_text("\n".join(path.read_text("utf-8").split()[:-2]), "utf-8")
    with pytest.raises(ModelError, match="do not fit"):
        load(path.parent)


def test_saved_weights_are_as_readable_as_their_config(joint_folder):
    assert (
        len({os.stat(joint_folder / n).st_mode for n in ("config.json", "model.safetensors")}) == 1
    )


def test_a_tokenizer_that_is_cut_short_is_refused(joint_folder, tmp_path):
    path = shutil.copytree(joint_folder, tmp_path / "model") / "tokenizer.json"
    tokenizer = json.loads(path.read_text("utf-8"))
    tokenizer["model"]["vocab"] = dict(list(tokenizer["model"]["vocab"].items())[:20])
    path.write_text(json.dumps(tokenizer))
    with pytest.raises(ModelError, match="do not fit"):
        load(path.parent)


@pytest.mark.parametrize("family", ["joint", "korean"])
def test_a_model_takes_its_tokenizers_own_batch(request, family):
    model = load(request.getfixturevalue(f"{family}_folder")).model
    outputs = model(**model.tokenizer(["小王来了。", "네"], padding=True, return_tensors="pt"))
    assert len(outputs[0]) == 2


def test_training_in_one_process_keeps_to_one_gpu(tmp_path, monkeypatch):
    from zp_coref.training.trainer import OneGpuArguments

    arguments = OneGpuArguments(tmp_path, use_cpu=True)
    monkeypatch.setattr(arguments, "_n_gpu", 2)
    assert (arguments.n_gpu, arguments.train_batch_size) == (1, 8)
