import json
import os
import shutil

import pytest

from tests.conftest import run_python
from tests.datasets_scripts.files import write
from tests.samples import CHINESE, KOREAN
from zp_coref import DataWarning, InputError, ModelError, load, read_documents
from zp_coref.cli import jobs


def test_a_model_that_was_used_works_in_forked_workers(joint_folder, korean_folder):
    script = f"""
import multiprocessing, pickle, torch, zp_coref
torch.set_num_threads(2)
torch.ones(999, 999) @ torch.ones(999, 999)
ways = [({str(joint_folder)!r}, "torch")]
ways += [({str(korean_folder)!r}, backend) for backend in ("torch", "onnx")]
models = [zp_coref.load(folder, backend=backend) for folder, backend in ways]
def run(_):
    texts = {[CHINESE[0].text * 40, KOREAN[0].text]}
    return [[len(d.zeros) for d in nlp.pipe(texts)] for nlp in models]
first = run(0)
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.map_async(run, [0]).get(60) == [first]
models = pickle.loads(pickle.dumps(models))
print(run(0) == first)"""
    assert run_python("-c", script) == "True\n"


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
    ],
)
def test_no_command_destroys_its_own_input(cli, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    path = write(tmp_path, arguments.split()[1], '{"text": "네"}\n')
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
