import functools
import tarfile
import threading
from collections import Counter
from http.server import HTTPServer, SimpleHTTPRequestHandler

import datasets
import pytest
from huggingface_hub import DatasetCard

from tests.datasets_scripts.files import FILES, write
from zp_coref import InputError, load_corpus, read_documents
from zp_coref.datasets_scripts.arrow import features
from zp_coref.datasets_scripts.builders import BUILDERS
from zp_coref.datasets_scripts.corpora import CORPORA, INVENTED, NAMED

pytestmark = pytest.mark.filterwarnings("ignore::zp_coref.DataWarning")

ANNOTATIONS = "data/files/data/chinese/annotations/nw/xinhua/00"
LAYOUTS = {
    "ontonotes": (
        "chtb_0001.coref",
        {
            f"{ANNOTATIONS}/chtb_000{n}.coref": s
            for n, s in ((1, "train"), (0, "validation"), (9, "test"))
        },
    ),
    "conll2012": (
        "a.v4_gold_conll",
        {"development/a.v4_gold_conll": "validation", "train/a.v4_gold_conll": "train"},
    ),
    "corefud": (
        "a.conllu",
        {"es-corefud-dev.conllu": "validation", "es-corefud-train.conllu": "train"},
    ),
    "wac": ("a.knp", {"knp/a.knp": "train"}),
    "nikl": ("za2020.json", {"NXZA.json": "train"}),
    "mzprt": ("a.zh", {"Movie_valid.zh": "test"}),
    "rewrites": ("rewrites.txt", {"corpus.txt": "test"}),
    "za": ("a.za", {"test.za": "test"}),
    "jsonlines": ("a.jsonlines", {"dev.chinese.jsonlines": "validation"}),
    "records": ("a.jsonl", {"train.jsonl": "train", "validation.jsonl": "validation"}),
}


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "DOWNLOADED_DATASETS_PATH", tmp_path / "downloads")
    return functools.partial(load_corpus, cache_dir=str(tmp_path / "cache"))


def test_every_corpus_has_a_builder_and_a_test():
    assert BUILDERS.keys() == CORPORA.keys() == LAYOUTS.keys() | set(NAMED)


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_corpus_loads_as_typed_splits(load, tmp_path, name):
    sample, paths = LAYOUTS[name]
    for path in paths:
        write(tmp_path / "corpus", path, FILES[sample])
    corpus = load(name, tmp_path / "corpus")
    assert isinstance(corpus, datasets.DatasetDict)
    assert set(corpus) == set(paths.values())
    for split, rows in corpus.items():
        assert rows.features == features()
        assert list(rows["text"]) == [d.text for d in read_documents(write(tmp_path, sample))]
        assert list(rows["text"]) == [
            d.text for d in read_documents(f"{name}:{split}:{tmp_path / 'corpus'}")
        ]


@pytest.mark.parametrize("name", sorted(path.name for path in INVENTED.iterdir()))
def test_an_invented_corpus_comes_with_the_package_and_its_card_is_true(
    cli, tmp_path, monkeypatch, name
):
    monkeypatch.setenv("ZP_COREF_DATA", str(tmp_path / "absent"))
    assert cli("corpus", "export", name, tmp_path / "out").code == 0
    card = (INVENTED / name / "README.md").read_text("utf-8")
    assert card == (tmp_path / "out/README.md").read_text("utf-8")
    assert "model-written" in card
    assert f"| train | {len(list(read_documents(f'{name}:train')))} |" in card


def test_a_named_corpus_is_exported_with_the_licences_of_its_own_sources(
    cli, load, tmp_path, monkeypatch
):
    monkeypatch.setenv("ZP_COREF_DATA", str(tmp_path))
    for split, source in (("train", "pdis"), ("test", "udhk")):
        write(
            tmp_path / "zh-wide", f"{split}.jsonl", f'{{"text": "{split}", "source": "{source}"}}'
        )
    assert cli("corpus", "export", "zh-wide", tmp_path / "out").code == 0
    rows = datasets.load_dataset(str(tmp_path / "out"), cache_dir=str(tmp_path / "cache"))
    assert rows["test"].to_list() == load("zh-wide")["test"].to_list()
    assert {split: list(rows[split]["text"]) for split in rows} == {
        "train": ["train"],
        "test": ["test"],
    }
    card = DatasetCard.load(tmp_path / "out/README.md")
    assert (card.data.license, "CC0" in card.text, "Unlicense" in card.text) == (
        "cc-by-sa-4.0",
        True,
        False,
    )

    write(tmp_path / "zh-wide", "train.jsonl", '{"text": "a", "source": "elsewhere"}')
    assert "licence is not recorded" in cli("corpus", "export", "zh-wide", tmp_path / "other").err
    assert not (tmp_path / "other").exists()


def test_official_id_lists_decide_the_ontonotes_split(load, tmp_path):
    write(tmp_path / "corpus", f"{ANNOTATIONS}/chtb_0001.coref", FILES["chtb_0001.coref"])
    write(tmp_path / "corpus", "test.id", f"{ANNOTATIONS}/chtb_0001\n")
    assert list(load("ontonotes", tmp_path / "corpus")) == ["test"]


def test_the_cache_notices_an_edited_file(load, tmp_path):
    for text in ("甲", "乙"):
        write(tmp_path / "corpus", "train.jsonl", f'{{"text": "{text}"}}')
        assert load("records", tmp_path / "corpus")["train"][0]["text"] == text
    write(tmp_path / "corpus", "train.jsonl", '{"text": 1}')
    with pytest.raises(InputError, match=r"train\.jsonl, line 1"):
        load("records", tmp_path / "corpus")


@pytest.mark.parametrize(
    ("name", "source"), [("ontonotes", "LDC2013T19"), ("nikl", "National Institute")]
)
def test_a_missing_licensed_corpus_says_where_to_get_it(load, tmp_path, name, source):
    for folder in (None, tmp_path / "absent", tmp_path):
        with pytest.raises(InputError, match=source):
            load(name, folder)


def test_wac_downloads_when_no_folder_is_given(load, tmp_path, monkeypatch):
    write(tmp_path / "Corpus-commit", "knp/doc/doc.knp", FILES["a.knp"])
    write(tmp_path / "Corpus-commit", "id/dev.id", "doc\n")
    with tarfile.open(tmp_path / "wac.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "Corpus-commit", "Corpus-commit")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            monkeypatch.setenv(
                "ZP_COREF_WAC_URL", f"http://127.0.0.1:{server.server_port}/wac.tar.gz"
            )
            assert list(load("wac")["validation"]["id"]) == ["doc"]
            monkeypatch.setenv(
                "ZP_COREF_WAC_URL", f"http://127.0.0.1:{server.server_port}/gone.tar.gz"
            )
            with pytest.raises(InputError, match="Could not fetch"):
                load("wac")
        finally:
            server.shutdown()


@pytest.mark.slow
def test_real_wac_counts(load, data):
    splits = {
        name: list(read_documents(f"wac:{name}:{data / 'ja-wac'}"))
        for name in ("train", "dev", "test")
    }
    assert [len(documents) for documents in splits.values()] == [3679, 100, 200]
    test = splits["test"]
    assert Counter("exophor" in zero.extra for d in test for zero in d.zeros) == {
        False: 316,
        True: 281,
    }


@pytest.mark.parametrize(
    ("name", "counts"), [("es_ancora", (131, 7161, 780)), ("ko_ecmt", (133, 11103, 0))]
)
def test_real_corefud_counts(data, name, counts):
    documents = list(read_documents(data / f"corefud/{name}-corefud-dev.conllu.gz"))
    assert (
        len(documents),
        sum(len(d.cluster_numbers()) for d in documents),
        sum(len(d.zeros) for d in documents),
    ) == counts


def test_real_evaluation_sets_are_read_whole(data):
    assert len(list(read_documents(f"rewrites:test:{data / 'zh-rewrites'}"))) == 2000
    documents = list(read_documents(f"mzprt:test:{data / 'zh-mzprt'}"))
    assert len({d.genre for d in documents}) == 4
    assert not any(">_" in d.text for d in documents)
