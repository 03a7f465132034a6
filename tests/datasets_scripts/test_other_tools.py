"""Files as other projects write and read them."""

import io
import json
import sys
import venv

import conllu
import pytest

from tests.conftest import run_python
from tests.datasets_scripts.files import FILES, write
from tests.samples import CHINESE, marked
from zp_coref import DataWarning, Document, InputError, read_documents, write_documents

pytestmark = pytest.mark.filterwarnings("ignore::zp_coref.DataWarning")
NAMED = [*CHINESE, marked("{1 他}来了。{1=他}走了。", id="nw/xinhua/00/chtb_0001#2")]


@pytest.fixture
def read(tmp_path):
    return lambda name, content: list(read_documents(write(tmp_path, name, content)))


@pytest.fixture
def ours(tmp_path):
    write_documents(NAMED, path := tmp_path / "ours.conllu")
    return path


def test_the_conllu_library_reads_one_tree_for_each_sentence(ours):
    for sentence in conllu.parse(ours.read_text("utf-8")):
        assert [word["head"] for word in sentence].count(0) == 1
        assert "/" not in sentence.metadata["sent_id"]
    assert [d.id for d in read_documents(ours)] == [d.id for d in NAMED]


def test_udapi_reads_our_chains_and_the_ud_validator_passes_them(ours, tmp_path):
    """Both are under the GPL, so they get an environment of their own."""
    venv.create(tmp_path / "env", symlinks=True)
    python = tmp_path / "env/bin/python"
    run_python("-m", "pip", "--python", python, "install", "--no-compile", "udapi", "udtools")
    script = f"""
import udapi
document = udapi.Document({str(ours)!r})
print(sorted(len(entity.mentions) for entity in document.coref_entities))"""
    sizes = sorted(len(cluster) for document in NAMED for cluster in document.clusters)
    assert run_python("-c", script, python=python) == f"{sizes}\n"
    run_python("-m", "udtools.cli", "--lang", "ud", "--level", "2", ours, python=python)


@pytest.mark.parametrize(
    ("pieces", "more"),
    [
        (["[CLS]", "Mar", "##ia", "sang", "[SEP]"], {}),
        (["<s>", "▁Mar", "ia", "▁sang", "</s>"], {}),
        (["[CLS]", "Mar", "##ia", "sang", "[SEP]"], {"subtoken_map": [0, 0, 0, 1, 1]}),
    ],
)
def test_jsonlines_made_for_bert_give_words_and_speakers(read, pieces, more):
    speakers = [["[SPL]", "A", "A", "B", "[SPL]"]]
    item = {"doc_key": "x", "sentences": [pieces], "speakers": speakers, "clusters": [[[1, 2]]]}
    (document,) = read("a.jsonlines", json.dumps(item | more))
    assert (document.text, document.clusters) == ("Maria\nsang", [[(0, 5)]])
    assert [turn.speaker for turn in document.turns] == ["A", "B"]


def test_treebank_conventions_in_conll_2012(read):
    rows = [("王", "(1)"), ("-LRB-", "-"), ("*pro*", "(1)"), ("来", "-"), ("/.", "-")]
    lines = [f"d 0 {n} {word} X * - - - - * {chain}" for n, (word, chain) in enumerate(rows)]
    (document,) = read("a.conll", "\n".join(["#begin document (d)", *lines, "#end document"]))
    assert (document.text, document.turns) == ("王(来.", [])
    assert document.clusters == [[(0, 1), (2, 2)]]


def test_a_file_of_parse_trees_is_refused(read):
    with pytest.raises(InputError, match=r"Give its \.coref"):
        read("chtb_0001.parse", "(TOP (IP (NP (NN 雨))))\n")


def test_the_fallback_ontonotes_split_tests_on_the_papers_shows(tmp_path):
    for name in ("bc/cctv/00/cctv_0007", "bc/cnn/00/cnn_0004", "bc/cctv/00/cctv_0001"):
        content = FILES["chtb_0001.coref"].replace("nw/xinhua/00/chtb_0001", name)
        write(tmp_path, f"chinese/annotations/{name}.coref", content)
    found = {d.id[-4:] for d in read_documents(f"ontonotes:test:{tmp_path}") if "#" not in d.id}
    assert found == {"0007", "0004"}


def test_knp_keeps_dated_ids_and_counts_unknown_tags_in_one_warning(read, caplog):
    content = FILES["a.knp"].replace("doc", "20220302-56130207-1").replace('"ヲ"', '"未知"')
    with pytest.warns(DataWarning, match="tags that rhoknp does not know") as reports:
        assert [d.id for d in read("b.knp", content)] == ["20220302-56130207-1"]
    assert (len(reports), caplog.records) == (1, [])


def test_a_nikl_antecedent_outside_the_text_keeps_its_form(read):
    assert read("za2020.json", None)[0].zeros[1].extra["exophor"] == "무언가"


def test_a_column_with_a_fields_name_stays_the_users_own(read):
    (document,) = read("a.csv", "text,tokens,turns\n好,12,3\n")
    assert document.extra == {"tokens_": "12", "turns_": "3"}


@pytest.mark.parametrize(
    ("name", "text"), [("a.za", "<za x>가</za>"), ("a.conll", "a\0b"), ("a.conllu", "a\0b")]
)
def test_what_could_not_be_read_back_is_refused_on_writing(tmp_path, name, text):
    with pytest.raises(InputError, match="Write jsonl"):
        write_documents([Document(text)], tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_cut_first_line_on_standard_input_is_named(monkeypatch):
    stream = io.BufferedReader(io.BytesIO(b'xt": "x"}\n{"text": "a"}\n'))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    with pytest.raises(InputError, match="standard input, line 1: broken JSON"):
        list(read_documents("-"))
