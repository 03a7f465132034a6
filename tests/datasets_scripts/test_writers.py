from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.samples import CHINESE, KOREAN, awkward_texts, labelled
from zp_coref import DataWarning, Document, InputError, read_documents, score, write_documents
from zp_coref.modeling.document import is_zero

pytestmark = pytest.mark.filterwarnings("ignore::zp_coref.DataWarning")


@pytest.fixture(scope="module")
def through(tmp_path_factory):
    def convert(documents, name):
        path = tmp_path_factory.mktemp("out") / name
        write_documents(documents, path)
        return list(read_documents(path))

    return convert


def content(document):
    zeros = [(z.offset, z.role, z.form, z.person) for z in document.zeros]
    return document.text, sorted(document.clusters), zeros


def has_crossing_mentions(document):
    return any(
        a[0] < b[0] < a[1] < b[1] for cluster in document.clusters for a in cluster for b in cluster
    )


def test_corefud_keeps_text_chains_zeros_and_speakers(through):
    back = through(CHINESE, "a.conllu.gz")
    assert list(map(content, back)) == list(map(content, CHINESE))
    assert [(d.id, d.genre, d.turns) for d in back] == [(d.id, d.genre, d.turns) for d in CHINESE]


@given(text=awkward_texts, name=st.sampled_from(["a.conllu", "a.jsonl"]))
def test_any_text_comes_back_exactly(through, text, name):
    assert [d.text for d in through([Document(text), Document(text)], name)] == [text, text]


@given(document=labelled().filter(lambda document: not has_crossing_mentions(document)))
def test_any_chains_come_back(through, document):
    assert content(through([document], "a.conllu")[0]) == content(document)
    overt = sorted(
        o for cluster in document.clusters if (o := [m for m in cluster if not is_zero(m)])
    )
    for name in ("a.conll", "a.jsonlines"):
        assert sorted(through([document], name)[0].clusters) == overt


@pytest.mark.parametrize("name", ["a.conll", "a.conllu"])
def test_crossing_mentions_of_one_chain_are_reported(through, name):
    with pytest.warns(DataWarning, match="1 crossing mentions"):
        through([Document("甲乙丙丁", clusters=[[(0, 3), (1, 4)]])], name)


@pytest.mark.parametrize("name", ["a.conll", "a.jsonlines"])
def test_what_a_format_cannot_hold_is_counted(through, name):
    with pytest.warns(DataWarning, match="9 zeros left out; 5 genres left out"):
        through(CHINESE, name)


def test_za_markup_round_trip(through, tmp_path):
    documents = [replace(d, extra={"translation": "English"}) for d in KOREAN]
    assert [(content(d), d.id, d.extra) for d in through(documents, "a.za")] == [
        (content(d), d.id, d.extra) for d in documents
    ]
    write_documents(KOREAN[2:3], tmp_path / "a.za")
    assert (
        '도착하면 <za syn="obj" per="1" num="1" position="3">나를</za> 불러'
        in (tmp_path / "a.za").read_text()
    )


def test_parquet_opens_with_plain_load_dataset(tmp_path):
    from datasets import load_dataset

    documents = [replace(d, extra={"mine": [n]}) for n, d in enumerate(CHINESE)]
    write_documents(documents, tmp_path / "out", "parquet")
    rows = load_dataset(str(tmp_path / "out"), cache_dir=str(tmp_path / "cache"))["train"]
    assert score(documents, rows)["zp_resolution_f1"] == 1
    assert [(content(d), d.extra) for d in read_documents(tmp_path / "out")] == [
        (content(d), d.extra) for d in documents
    ]


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
def test_a_failed_write_leaves_everything_as_it_was(tmp_path, name):
    def failing():
        yield CHINESE[0]
        raise InputError("stop")

    (tmp_path / "a.jsonl").write_text("old")
    with pytest.raises(InputError, match="stop"):
        write_documents(failing(), tmp_path / name)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.jsonl": "old"}


@pytest.mark.parametrize("path", ["corefud/es_ancora-corefud-dev.conllu.gz", "zh-coref/test.jsonl"])
def test_real_corpora_round_trip(data, through, path):
    gold = list(read_documents(data / path))
    back = through(gold, "a.conllu")
    assert list(map(content, back)) == list(map(content, gold))
    assert [d.heads.keys() <= b.heads.keys() for d, b in zip(gold, back, strict=True)] == [
        True
    ] * len(gold)

    damaged = [
        replace(d, clusters=[cluster[: 1 + len(cluster) // 2] for cluster in d.clusters])
        for d in gold
    ]
    before, after = (
        score(gold, damaged),
        score(through(gold, "a.conll"), through(damaged, "a.conll")),
    )
    assert 0 < before["conll_f1"] < 1
    for name in ("muc", "bcub", "ceafe", "lea", "blanc"):
        assert after[f"{name}_f1"] == pytest.approx(before[f"{name}_f1"])
