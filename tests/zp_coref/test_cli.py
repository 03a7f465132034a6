import json
import re
import subprocess
import sys
import time

import pytest

from tests.conftest import ROOT
from tests.datasets_scripts.files import FILES, write
from tests.samples import CHINESE, KOREAN, marked
from zp_coref import load, read_documents, score, write_documents


def records(out):
    return [json.loads(line) for line in out.splitlines()]


def table(out):
    return [re.split(r"\s{2,}", line) for line in out.splitlines()]


@pytest.mark.parametrize(
    "text", ["小王来了，\r\n\r\n又走了。\r\n", "小王来了\r又走了", "\n \n", ""]
)
def test_restore_keeps_lines_and_line_ends(cli, joint_folder, text):
    code, out, err = cli("restore", "--model", joint_folder, "--min-score", 0, stdin=text.encode())
    assert (code, err) == (0, "")
    assert re.findall(r"[\r\n]", out) == re.findall(r"[\r\n]", text)
    assert out == load(joint_folder)(text).restore(min_score=0).text


def test_restore_keeps_files_apart_and_needs_no_model_for_english(cli, tmp_path):
    assert (
        cli("restore", write(tmp_path, "a.txt", "One."), write(tmp_path, "b.txt", "Two.\n")).out
        == "One.\nTwo.\n"
    )


def test_restore_says_that_korean_has_no_antecedents(cli, korean_folder):
    assert (
        "finds no antecedents"
        in cli("restore", "--model", korean_folder, "--pronouns", "--text", "가자").err
    )


def test_predict_keeps_the_users_fields_and_replaces_the_labels(cli, joint_folder):
    line = json.dumps(CHINESE[2].to_dict() | {"mine": {"a": 1}, "labelled": {"chains": False}})
    (record,) = records(cli("predict", "--model", joint_folder, stdin=line.encode()).out)
    assert (record["id"], record["mine"], len(record["turns"])) == ("c", {"a": 1}, 2)
    assert "labelled" not in record
    assert record["zeros"]
    assert all(
        zero.keys() == {"offset", "role", "form", "person", "antecedent", "score"}
        for zero in record["zeros"]
    )


def test_a_bad_record_stops_the_job_and_leaves_the_output_unless_skipped(
    cli, joint_folder, tmp_path
):
    source = write(tmp_path, "in.jsonl", '{"text": "好"}\n{"text": 5}\n{"text": "走"}\n')
    output = write(tmp_path, "out.jsonl", "old")
    code, _, err = cli("predict", source, "--model", joint_folder, "-o", output)
    assert (code, output.read_text()) == (2, "old")
    assert [path.name for path in tmp_path.glob(".*")] == [".out.jsonl.unfinished"]  # to resume
    assert "in.jsonl, line 2" in err
    code, _, err = cli(
        "predict", source, "--model", joint_folder, "-o", output, "--on-error", "skip"
    )
    assert (code, [record["text"] for record in records(output.read_text())]) == (0, ["好", "走"])
    assert err.startswith("warning: skipped")


def test_a_killed_predict_resumes_to_the_same_file(cli, joint_folder, tmp_path, monkeypatch):
    from zp_coref.resolver import Resolver

    lines = (json.dumps({"id": n, "text": CHINESE[n % 5].text}) + "\n" for n in range(1500))
    arguments = ["predict", write(tmp_path, "in.jsonl", "".join(lines)), "--model", joint_folder]
    output = tmp_path / "out.jsonl"
    with subprocess.Popen(
        [sys.executable, "-m", "zp_coref", *arguments, "-o", output], cwd=ROOT
    ) as process:
        while len(list(tmp_path.glob(".*/[0-9]*.jsonl"))) < 2 and process.poll() is None:
            time.sleep(0.005)
        process.kill()
    assert not output.exists()
    finished = sum(len(path.read_text().splitlines()) for path in tmp_path.glob(".*/[0-9]*.jsonl"))
    expected = cli(*arguments).out

    done, resolve = [], Resolver.resolve
    monkeypatch.setattr(
        Resolver,
        "resolve",
        lambda nlp, batch, *rest: done.extend(batch) or resolve(nlp, batch, *rest),
    )
    assert cli(*arguments, "-o", output).code == 0
    assert output.read_text() == expected
    assert [document.id for document in done] == list(range(finished, 1500))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.jsonl"]


@pytest.fixture
def predicted(tmp_path):
    wrong = marked("{1 李老师}买了{2 一本书}，{2=它}很喜欢。{2~它}封面是{1=她}红的。", id="b")
    documents = [wrong, CHINESE[0], *CHINESE[2:]]
    rows = [d.to_dict() for d in documents]
    for row in rows:
        for zero in row["zeros"]:
            zero["score"] = 0.35 if row["id"] == "b" else 0.92
    return write(tmp_path, "predicted.jsonl", "".join(json.dumps(row) + "\n" for row in rows))


def test_score_json_is_the_flat_dict_of_the_library(cli, gold_files, predicted):
    scores = json.loads(cli("score", gold_files["zh"], predicted, "--json").out)
    assert scores == score(CHINESE, read_documents(predicted))
    names = (
        "muc",
        "bcub",
        "ceafe",
        "ceafm",
        "lea",
        "blanc",
        "mention",
        "zp_detection",
        "zp_resolution",
        "zp_type",
    )
    assert {f"{n}_{m}" for n in names for m in ("precision", "recall", "f1")} | {
        "conll_f1"
    } <= scores.keys()


def test_score_prints_settings_breakdowns_and_errors(cli, gold_files, predicted):
    by = [f"--by={name}" for name in ("genre", "role", "score")]
    code, out, _ = cli(
        "score", gold_files["zh"], predicted, *by, "--errors", "--compare", gold_files["zh"]
    )
    rows = table(out)
    assert code == 0
    assert out.startswith("5 documents; exact match, singletons dropped, zeros out of the chains")
    assert any(
        row[:4] == ["Zero detection", "88.89", "88.89", "88.89"] and " to " in row[4]
        for row in rows
    )
    assert ["chat", "1", "-", "100.00", "100.00", "100.00", "100.00"] in rows
    assert ["object", "Zero detection", "100.00", "50.00", "66.67", "2"] in rows
    assert ["0.00", "9", "77.78", "100.00", "77.78"] in rows
    assert ["0.40", "6", "100.00", "66.67", "66.67"] in rows
    assert any(row[:2] == ["Zero detection", "-11.11"] for row in rows)
    assert [[*row[1:3], *row[4:]] for row in rows if row[0] == "b"] == [
        ["wrong link", "9", "李老师", "一本书"],
        ["missed", "12", "一本书", "-"],
        ["spurious", "16", "-", "李老师"],
    ]
    assert "一本书，∅很喜欢" in out


def test_score_gives_restoration_by_genre_at_a_min_score(cli, gold_files, predicted):
    def rows(*flags):
        out = cli(
            "score", gold_files["zh"], predicted, "--by", "genre", "--resamples", 0, *flags
        ).out
        return table(out.partition("Restoration")[2])[1:4]

    assert rows() == [
        ["all", "77.78", "77.78", "77.78", "9", "9"],
        ["chat", "100.00", "100.00", "100.00", "4", "4"],
        ["news", "0.00", "0.00", "0.00", "0", "0"],
    ]
    assert rows("--min-score", 0.5)[0] == ["all", "100.00", "66.67", "80.00", "6", "9"]


def test_score_gives_per_class_figures_and_a_confusion_matrix(cli, gold_files, tmp_path):
    write_documents([KOREAN[0].without_labels(), *KOREAN[1:]], tmp_path / "a.za")
    found = json.loads(
        cli("score", gold_files["ko"], tmp_path / "a.za", "--json", "--by", "class").out
    )
    assert found["by_class"]["not_dropped"] == {
        "precision": 2 / 3,
        "recall": 1,
        "f1": 0.8,
        "support": 2,
    }
    assert {"gold": "1sg", "predicted": "not_dropped", "count": 1} in found["confusion"]


def test_evaluate_equals_predict_and_score_without_the_genre(
    cli, gold_files, joint_folder, tmp_path
):
    nlp = load(joint_folder)
    expected = score(
        CHINESE,
        [nlp({"id": d.id, "text": d.text, "turns": d.to_dict().get("turns")}) for d in CHINESE],
    )
    assert (
        json.loads(cli("evaluate", gold_files["zh"], "--model", joint_folder, "--json").out)
        == expected
    )


def test_convert_goes_by_suffix_and_reports_losses(cli, gold_files, tmp_path):
    assert cli("convert", gold_files["zh"], "-o", tmp_path / "a.conll") == (
        0, "", "warning: writing conll2012: 9 zeros left out; 5 genres left out.\n",
    )  # fmt: skip
    assert (
        json.loads(cli("score", gold_files["zh"], tmp_path / "a.conll", "--json").out)["conll_f1"]
        == 1
    )
    assert [
        r["text"]
        for r in records(cli("convert", "--from", "lines", stdin="甲\r\n\r\n乙".encode()).out)
    ] == ["甲", "", "乙"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("restore absent.txt", "There is no file absent.txt"),
        ("restore --text 好 a.txt", "one or the other"),
        ("restore --text 好 --min-score 60", "from 0 to 1"),
        ("restore --text 好 --model zj", "There is no model zj"),
        ("restore --text 好 --model zh --device gpu", "device gpu is not available"),
        ("restore a.txt --encoding chinese-ish", "There is no encoding"),
        ("restore a.txt --encoding ascii", "a.txt, line 1"),
        ("score a.txt a.jsonl", "a.txt is plain text"),
        ("score a.conllu a.za", "no prediction for document d"),
        ("score a.conllu a.conllu --by colour", 'field "colour"'),
        ("convert a.jsonl --to xml", "Cannot write"),
        ("convert a.jsonl --from xml", "Cannot read"),
        ("convert a.jsonl -o absent/b.jsonl", "does not exist"),
        ("train absent.yaml", "There is no recipe"),
        ("corpus candidates a.csv", "column ko and en"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    for name in FILES:
        write(tmp_path, name)
    code, out, err = cli(*arguments.split())
    assert (code, out, len(err.splitlines())) == (2, "", 1)
    assert message in err
