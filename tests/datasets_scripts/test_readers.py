import gzip
import random
import re
from dataclasses import replace

import pytest

from tests.datasets_scripts.files import FILES, write
from zp_coref import DataWarning, Document, InputError, read_documents
from zp_coref.datasets_scripts import source as source_module
from zp_coref.datasets_scripts.detection import detect_format
from zp_coref.datasets_scripts.ko_corpus import read_parallel
from zp_coref.datasets_scripts.source import Source
from zp_coref.embeddings.vectors import Vectors
from zp_coref.modeling.document import Labelled, as_document
from zp_coref.training.recipe import RECIPES, read_recipe

pytestmark = pytest.mark.filterwarnings("ignore::zp_coref.DataWarning")


@pytest.fixture
def read(tmp_path):
    return lambda name, content=None, **options: list(
        read_documents(write(tmp_path, name, content), **options)
    )


def shown(document):
    """The text with ∅ at each zero, and the chains in words."""
    text = document.text
    for zero in reversed(document.zeros):
        text = text[: zero.offset] + "∅" + text[zero.offset :]
    return text, [
        [document.text[m[0] : m[1]] or f"∅{m[0]}" for m in cluster] for cluster in document.clusters
    ]


ONTONOTES = [("小王来了。\n∅想买A&B。", [["小王", "∅6"]]), ("他爱自己∅", [["他", "自己"]])]
EXPECTED = {
    "a.jsonl": [("小王来了，∅又走了。", [["小王", "∅5"]]), ("好", [])],
    "a.jsonlines": [("小王来了\n他笑", [["小王", "他"]])],
    "a.v4_gold_conll": [("小王妈妈\n她", [["小王妈妈", "她"], ["小王"]])],
    "a.conllu": [("Ana vino del mar. ∅∅Ama", [["Ana", "∅18"], ["l mar", "∅18"]])],
    "chtb_0001.coref": [("小王来了。∅想买A&B。", [["小王", "∅5"]]), ONTONOTES[1]],
    "chtb_0001.onf": ONTONOTES,
    "a.knp": [
        ("太郎（たろう）は来た。すぐ∅∅見た∅若い学生だ", [["太郎", "たろう", "∅13", "∅15"], ["∅13"]])
    ],
    "cr.json": [("민수가 왔다.\n어제 그 책을 읽었다.", [["민수", "그"]])],
    "za2020.json": [("민수가 왔다.\n어제 그 책을 ∅∅읽었다.", [["민수", "∅16"]])],
    "za2025.json": [("민수가 왔다.\n어제 그 책을 ∅∅읽었다.", [["민수", "∅16"]])],
    "a.za": [("늦었으니 ∅가세요.", []), ("∅∅줬다.", []), ("비가 온다.", [])],
    "a.zh": [("∅看<红楼梦>\n∅书∅3本", []), ("好", [])],
    "rewrites.txt": [
        ("你看过晴天吗\n看过\n∅好听吗", [["晴天", "∅10"]]),
        ("小王呢\n走了\n他去哪了", [["小王", "他"]]),
    ],
    "a.csv": [('小王来了, "又"\n走了', []), ("好", [])],
    "a.txt": [("小王来了，\r\n又走了。", [])],
}


@pytest.mark.parametrize("name", FILES)
def test_each_format_is_detected_and_read(read, name):
    assert list(map(shown, read(name))) == EXPECTED[name]


@pytest.mark.parametrize("name", sorted(FILES.keys() - {"a.csv"}))
def test_the_content_tells_the_format_without_a_suffix(read, name):
    assert list(map(shown, read("file", FILES[name]))) == EXPECTED[name]


SAVED_AS = {
    "gzip": lambda text: gzip.compress(text.encode()),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-32": lambda text: text.encode("utf-32"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "trailing blanks": lambda text: text.replace("\n", " \n").encode(),
    "no last line end": lambda text: text.rstrip("\n").encode(),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
}


@pytest.mark.parametrize("how", SAVED_AS)
@pytest.mark.parametrize("name", sorted(FILES.keys() - {"a.txt", "a.csv"}))
def test_files_read_the_same_however_they_were_saved(read, name, how):
    assert (
        list(map(shown, read(name.upper(), SAVED_AS[how](FILES[name].lstrip("\ufeff")))))
        == EXPECTED[name]
    )


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gb18030", "小王来了"),
        ("big5", "陳老師來了"),
        ("cp949", "밥 먹었니"),
        ("utf-16-le", "ok 好"),
    ],
)
@pytest.mark.parametrize(
    ("name", "layout"), [("a.txt", "{}"), ("a.jsonl", '{{"text": "{}"}}'), ("a.csv", "text\n{}")]
)
def test_other_encodings_are_read_once_named(read, encoding, text, name, layout):
    content = layout.format(text).encode(encoding)
    with pytest.raises(InputError, match=rf"{name}, line \d: .*--encoding"):
        read(name, content)
    assert read(name, content, encoding=encoding)[0].text == text


def test_details_of_each_format(read):
    (conll,), (spanish,), (japanese,) = read("a.v4_gold_conll"), read("a.conllu"), read("a.knp")
    assert (conll.id, conll.genre, [turn.speaker for turn in conll.turns]) == (
        "bc/a#2",
        "bc",
        ["A", "B"],
    )
    assert not conll.labelled.zeros
    assert [(z.role, z.deps) for z in spanish.zeros] == [
        ("subject", (((18, 21), "nsubj"),)),
        ("object", (((18, 21), "obj"),)),
    ]
    assert spanish.heads[11, 16].head == (13, 16)
    assert [(z.role, z.person) for z in japanese.zeros] == [
        ("subject", None),
        ("object", "1sg"),
        ("subject", None),
    ]
    assert [(z.person, z.role) for z in read("a.za")[1].zeros] == [
        ("3sg_f", "subject"),
        ("1pl", "indirect_object"),
    ]
    assert [(z.form, z.person, z.role) for z in read("a.zh")[0].zeros] == [
        ("我", "1sg", "subject"), ("他们", "3pl", "possessor"), ("它", "3sg_n", "object"),
    ]  # fmt: skip
    assert read("rewrites.txt")[0].labelled == Labelled(chains=False, zeros=False, start=10)
    assert read("za2020.json") == read("za2025.json")
    assert [(d.id, d.extra) for d in read("a.csv")] == [("1", {"note": "x"}), ("2", {"note": ""})]


def test_ontonotes_with_speakers_equals_its_normal_form(read, tmp_path):
    write(tmp_path, "chtb_0001.speaker", "A\nB\n1.5 2.0 B female native\n")
    coref, onf = read("chtb_0001.coref"), read("chtb_0001.onf")
    assert [d.id for d in coref] == ["nw/xinhua/00/chtb_0001", "nw/xinhua/00/chtb_0001#1"]
    assert [replace(d, id=None, genre=None) for d in coref] == [replace(d, id=None) for d in onf]
    assert list(read_documents(tmp_path)) == coref


def test_ontonotes_options_and_losses(read):
    with pytest.warns(
        DataWarning, match=r"1 APPOS mentions left out; 1 chained empty categories other"
    ):
        read("chtb_0001.coref")
    assert (
        shown(read("chtb_0001.coref", all_empty_categories=True)[0])[0] == "小王来了。∅想∅买A&B。"
    )
    cut = FILES["chtb_0001.coref"].replace('TYPE="IDENT">自己', 'TYPE="IDENT" E_OFF="1">自己')
    assert shown(read("a.coref", cut)[1])[1] == [["他", "自"]]


def test_a_knp_dependency_on_a_missing_phrase_is_reported_and_the_rest_is_read(read):
    with pytest.warns(DataWarning, match="2 dependencies on missing phrases"):
        (document,) = read("a.knp", FILES["a.knp"].replace("* 1D\n+ 1D\nすぐ", "* 7D\n+ 7D\nすぐ"))
    assert [shown(document)] == EXPECTED["a.knp"]


def test_a_mention_in_parts_is_reported_and_keeps_its_words(read):
    content = (
        FILES["a.conllu"]
        .replace("(e1-person-1)\n2", "(e1[1/2]-person-1)\n2")
        .replace("2\t_\t_\t_\n\n", "2\t_\t_\tEntity=(e1[2/2]-person-1)\n\n")
    )
    with pytest.warns(DataWarning, match="1 mentions in parts"):
        (document,) = read("a.conllu", content)
    assert document.heads[0, 17].words == ((0, 3), (16, 17))


@pytest.mark.parametrize(
    "content",
    [
        "id;text\r\n1;甲, 乙\r\n2;丙\r\n",
        "sep=;\nID; Text \n1;甲, 乙\n;\n\n2;丙\n;\n",
        '导出的数据,,\n,,\nid,TEXT,\n1,"甲, 乙",\n2,丙,\n',
        "id\ttext\n1\t甲, 乙\nid\ttext\n2\t丙",
        '"text", "id"\n"甲, 乙", "1"\n"丙", "2"\n',
    ],
)
def test_tables_as_spreadsheets_save_them(read, content):
    assert [(d.id, d.text, d.extra) for d in read("a.csv", content)] == [
        ("1", "甲, 乙", {}),
        ("2", "丙", {}),
    ]


def test_the_text_column_can_be_named(read):
    assert read("a.tsv", "编号\t内容\n1\t好\n", text_column="内容")[0].to_dict() == {
        "text": "好",
        "clusters": [],
        "zeros": [],
        "编号": "1",
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n' * 899 + '{"text": \n', "line 900: broken JSON"),
        (
            "a.jsonl",
            '{"text": "a", "clusters": [[[0, 4]]]}',
            r"line 1: mention \[0, 4\] ends past the text",
        ),
        (
            "a.jsonl",
            '{"text": "a", "x": ' + "[" * 100_000,
            "line 1: broken JSON.*recursion limit",
        ),
        ("a.jsonl", "小王来了", "line 1: broken JSON"),
        (
            "a.json",
            '[{"text": "a"},\n {"txt": "b"}]',
            'item 2: a record must be an object with "text"',
        ),
        ("a.csv", "id,body\n1,a\n", "--text-column"),
        ("a.csv", "id,text\n1,a\n2,b,c\n", "line 3: this row's cells do not fit"),
        ("a.csv", 'id,text\n1,"a\n2,b\n', "line 2: broken quoting"),
        (
            "a.conll",
            FILES["a.v4_gold_conll"].replace(" 1)", " -"),
            "line 2: '\\(1' is never closed",
        ),
        (
            "a.conll",
            FILES["a.v4_gold_conll"].replace("#end document", ""),
            "line 1: this document never ends",
        ),
        ("a.conllu", FILES["a.conllu"].replace("\t", " "), "line 4: expected a word number"),
        ("a.za", FILES["a.za"].replace("“2” >", "“1” >"), "line 1: position"),
        (
            "a.jsonl.gz",
            gzip.compress(FILES["a.jsonl"].encode(), mtime=0)[:-9],
            "Check the path and the file",
        ),
        ("a.parquet", "text", "not a readable Parquet file"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_error_names_the_file_and_the_place(read, name, content, message):
    with pytest.raises(InputError, match=f"{re.escape(name)}.*{message}"):
        read(name, content)


def test_an_oversized_record_is_refused(read, monkeypatch):
    monkeypatch.setattr(source_module, "MAX_RECORD_CHARACTERS", 10)
    for content in ("长" * 11, "短\n" * 6):
        with pytest.raises(InputError, match="over 10 characters"):
            read("a.txt", content)


def test_bad_records_can_be_skipped_with_a_report(read):
    content = b'{"text": "a"}\n{"text": 5}\n{"text": "\xff"}\nbroken\n{"text": "b"}\n'
    with pytest.warns(DataWarning) as reports:
        assert [d.text for d in read("a.jsonl", content, on_error="skip")] == ["a", "b"]
    assert [re.search(r"line \d", str(report.message))[0] for report in reports] == [
        "line 2",
        "line 3",
        "line 4",
    ]


def test_empty_files(read):
    assert [read(name, "") for name in ("a.jsonl", "a.csv", "a.conllu", "a.conll")] == [[]] * 4
    assert read("a.json", "[]") == []
    assert [d.text for d in read("a.txt", "")] == [""]


def test_a_folder_is_read_in_order_and_unknown_files_are_reported(tmp_path):
    for name in ("b/2.txt", "1.txt", "README.txt", "photo.png", ".hidden.txt"):
        write(tmp_path, name, name)
    with pytest.warns(DataWarning, match="1 files of unknown kinds"):
        assert [d.text for d in read_documents(tmp_path)] == ["1.txt", "b/2.txt"]


JUNK = [
    *'\t\n ()[]{}"<>|-.:=#*_0,',
    "-1",
    "99",
    "9" * 5000,
    "null",
    "[]",
    "{}",
    "true",
    "1.5",
    "²",
    "\n\n",
    "\\ud800",
    "EOS\n",
]


def mutated(text, rng):
    pieces = re.findall(r'"[^"\n]*"|\w+|.', text, re.DOTALL)
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(pieces) + 1)
        end = start + rng.choice([0, 1, 1, 1, 2, 12, 80])
        pieces[start:end] = rng.choice(
            [[], [rng.choice(JUNK)], [rng.choice(pieces or JUNK)], pieces[start:end] * 2]
        )
    return "".join(pieces)


@pytest.mark.parametrize("name", FILES)
def test_fuzzed_files_end_in_valid_records_or_in_our_error(read, tmp_path, name):
    rng, outcomes = random.Random(name), set()
    format = detect_format(Source(write(tmp_path, name)))
    for _ in range(400):
        try:
            documents = read(name, mutated(FILES[name], rng), format=rng.choice([format, None]))
        except InputError as error:
            outcomes.add(name in str(error))
        else:
            assert all(isinstance(d, Document) and as_document(d) == d for d in documents)
    assert False not in outcomes


@pytest.mark.parametrize(
    ("parse", "content"),
    [
        (read_recipe, (RECIPES / "ontonotes.yaml").read_text()),
        (Vectors.load, "2 2\n가/JKS 0.5 1\n책/NNG 2 -1e-3\n"),
        (lambda path: list(read_parallel(path)), 'ko\ten\n가자.\t"Let us go."\n와.\tCome.\n'),
    ],
    ids=["recipe", "vectors", "parallel"],
)
def test_other_fuzzed_files_are_read_or_end_in_our_error(tmp_path, parse, content):
    rng, refusals = random.Random(0), []
    for _ in range(200):
        try:
            parse(write(tmp_path, "sample", mutated(content, rng)))
        except InputError as error:
            refusals.append(str(error))
    assert 0 < len(refusals) < 200
    assert all("sample" in message for message in refusals)
