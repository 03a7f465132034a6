"""Markdown and tables, and the commands that restore files."""

import csv
import json

import pytest

from tests.datasets_scripts.files import write
from tests.markup_samples import knowing, srt
from zp_coref import DataWarning, InputError, load
from zp_coref.markup.formats import detect, read_prose

KO = ("--model", "ko", "--backend", "onnx")
PLAIN = "지금 나가도 되나요?"
GUIDE = """---
title: 又走了
---
# 小王

## 近况

{}来了。{}又走了。

```python
# 又走了
x = 1
```

| 事 | 注 |
|---|---|
| 又走了 | 没吃饭 |

## 别的

> - {}写了`a*b`和[书](http://a.b/_c_)
>   的序。
"""
SPEECH = "{1 小王}\n{1=他}近况\n{1=他}来了。{1=他}又走了。\n别的\n{1=他}写了a{1=他}*b和书的序。"


@pytest.fixture(scope="module")
def restored():
    text = load("ko", backend="onnx")(PLAIN).restore().text
    assert text != PLAIN
    return text


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_the_prose_of_markdown_changes(line_end):
    source, expected = (GUIDE.format(*[word] * 3).replace("\n", line_end) for word in ("", "小王"))
    assert knowing(SPEECH).restore_markup(source, "markdown").text == expected


def test_markdown_chunks_keep_blocks_whole_and_know_their_headings():
    source = GUIDE.format("", "", "")
    chunks = knowing(SPEECH).chunks(source, size=6, format="markdown")
    assert [(chunk.headings, chunk.text.strip()) for chunk in chunks[1:]] == [
        (("小王", "近况"), "# 小王\n\n## 近况\n\n来了。"),
        (("小王", "近况"), "小王又走了。"),
        (("小王", "近况"), "```python\n# 又走了\nx = 1\n```"),
        (("小王", "近况"), "| 事 | 注 |\n|---|---|\n| 又走了 | 没吃饭 |"),
        (("小王", "别的"), "## 别的\n\n> - 小王写了`a*b`和[书](http://a.b/_c_)\n>   的序。"),
    ]
    assert [source[c.start : c.end] for c in chunks] == [c.restored.source for c in chunks]
    assert len(knowing(SPEECH).chunks(source, size=999, format="markdown")) == 3


def test_subtitle_chunks_hold_whole_cues():
    source = srt("小王来了", "又走了")
    chunks = knowing("{1 小王}来了\n{1=他}又走了").chunks(source, size=50)
    assert [chunk.text.split("\n")[::2][:2] for chunk in chunks] == [
        ["1", "小王来了"],
        ["2", "小王又走了"],
    ]


@pytest.mark.parametrize(
    ("format", "template", "word"),
    [
        ("markdown", "小王来了。{}又走了。", 'A\\*"王, B'),
        ("csv", 'text\n"小王来了。{}又走了。"', 'A*""王, B'),
        ("csv", "text,n\n小王来了。{}又走了。,1", "A*”王  B"),
        ("jsonl", '{{"text": "小王来了。{}又走了。"}}', 'A*\\"王, B'),
        (
            "jsonl",
            json.dumps([{"text": "小王来了。$又走了。"}])
            .replace("{", "{{")
            .replace("}", "}}")
            .replace("$", "{}"),
            'A*\\"\\u738b, B',
        ),
    ],
)
def test_what_is_written_is_escaped_for_its_format(format, template, word):
    nlp, cast = knowing("{1 小王}来了。{1=他}又走了。"), [{"name": 'A*"王, B', "aliases": ["小王"]}]
    assert nlp.restore_markup(template.format(""), format, cast=cast).text == template.format(word)


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("r.csv", 'id,text\n1,{0}\n2,\n3,"{0}"\n'),
        ("R.CSV", "결과\r\n\r\nText;note\r\n{0};지금 나가도 되나요?\r\n"),
        ("r.tsv", 'id\ttext\n"1\t{0}\n2"\t{0}\n"3\t4"\t {0}'),
        (
            "r.jsonl",
            '{{"a": ["text"], "text" : "{0}", '
            '"b": {{"text": "지금 나가도 되나요?"}}}}\n\n{{"text": null}}\n',
        ),
        ("r.md", "## 지금 나가도 되나요?\n\n1. {0}\n\n       지금 나가도 되나요?\n"),
    ],
)
def test_the_command_restores_the_text_of_each_row(cli, tmp_path, restored, name, template):
    result = cli("restore", write(tmp_path, name, template.format(PLAIN).encode()), *KO)
    assert result == (0, template.format(restored), "")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,body\n1,좋아", "--text-column"),
        ("a.csv", "id,text\n1,좋아\n2,네, 좋아", "a.csv, line 3: this row"),
        ("a.csv", 'id,text\n1,"좋아\n2,네', "a.csv, line 2: broken quoting"),
        ("a.jsonl", '{"text": "네"}\n{"text": "좋', "a.jsonl, line 2: broken JSON"),
        ("a.jsonl", '{"text": "네"}\n{"body": "네"}', "a.jsonl, line 2: a record must"),
    ],
)
def test_a_bad_table_names_the_line_and_writes_nothing(cli, tmp_path, name, content, message):
    code, _, err = cli("restore", write(tmp_path, name, content), "-o", tmp_path / "out", *KO)
    assert (code, message in err, (tmp_path / "out").exists()) == (2, True, False)


def test_offsets_in_a_record_are_said_to_go_stale():
    with pytest.warns(DataWarning, match="before restoring"):
        prose = read_prose('{"text": "来了", "turns": [{"start": 0, "end": 2, "speaker": "A"}]}')
    assert prose.tracks[0][0].document.turns[0].speaker == "A"


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("<!DOCTYPE html><p>来了", "HTML"),
        ('<?xml version="1.0"?>\n<tt xmlns="">', "TTML"),
        ("[00:01.20]来了", "LRC"),
    ],
)
def test_markup_that_is_not_handled_gets_a_warning(source, kind):
    with pytest.warns(DataWarning, match=f"looks like {kind}"):
        assert detect(source) == "text"


def test_several_inputs_go_to_a_folder_with_one_report(cli, tmp_path, restored):
    write(tmp_path / "in", "a.srt", srt("네.", f"=1+1. {PLAIN}", step=65))
    write(tmp_path / "in", "deep/b.md", f"네.\n\n{PLAIN}")
    flags = ("-o", f"{tmp_path}/out/", "--report", tmp_path / "r.csv", *KO)
    assert cli("restore", tmp_path / "in", *flags) == (0, "", "")
    assert (tmp_path / "out/deep/b.md").read_text() == f"네.\n\n{restored}"
    assert (tmp_path / "out/a.srt").read_text() == srt("네.", f"=1+1. {restored}", step=65)
    first, second = csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines())
    assert [first[key] for key in ("line", "time", "before", "inserted", "after", "person")] == [
        "7", "00:01:05.000", "'=1+1. ", restored.split()[0], PLAIN, "1sg",
    ]  # fmt: skip
    assert 0.5 < float(first["score"]) <= 1
    assert (second["file"].endswith("b.md"), second["line"], second["time"]) == (True, "3", "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("restore x/a.txt y/a.txt -o out/", "would both be"),
        ("restore x/a.txt -o x", "would replace"),
        ("restore x/a.txt --report x/a.txt", "would replace"),
        ("cast x/a.txt -o x/a.txt", "would replace"),
        ("restore --text 네 -o x", "has no name"),
    ],
)
def test_no_output_replaces_an_input_or_another(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    for folder in "xy":
        write(tmp_path / folder, "a.txt", PLAIN)
    assert message in cli(*arguments.split(), *KO).err
    assert (tmp_path / "x/a.txt").read_text() == PLAIN


def test_predict_and_show_read_the_prose(cli, tmp_path):
    path = write(tmp_path, "a.srt", source := srt(f"철수: <i>{PLAIN}</i>", "네.", step=60))
    first, second = map(json.loads, cli("predict", path, *KO).out.splitlines())
    assert (first["text"], first["turns"][0]["speaker"], first["zeros"][0]["offset"]) == (
        PLAIN,
        "철수",
        0,
    )
    assert (source[slice(*first["source_span"])], second["id"]) == (PLAIN, f"{path}#2")
    out = cli("show", tmp_path, *KO).out
    assert ("나가도" in out, "-->" in out) == (True, False)


def test_a_source_must_be_text(joint_folder):
    with pytest.raises(InputError, match="Decode it"):
        load(joint_folder).restore_markup(b"a")
