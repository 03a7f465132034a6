"""Inputs that break other coreference tools, for each bundled model and for random weights."""

import json
import random
import unicodedata
from itertools import count, islice

import pytest
from hypothesis import given, settings

from tests.datasets_scripts.files import write
from tests.samples import CHINESE, KOREAN, awkward_texts
from zp_coref import InputError, load
from zp_coref.checkpoints.locating import bundled_names
from zp_coref.modeling.document import as_document
from zp_coref.modeling.text import unbreakable_offsets

TEXTS = [
    "",
    " \n",
    "好",
    "走吧",
    "네",
    "小王来了，看了一眼就",
    "어제 친구를 만나서",
    "小李  买了👩‍👩‍👧蛋糕，\u200b很开心。",
    "𠮷田来了，坐下了。",
    "ＴＯＭ来了，\t买了iPhone15，\r\n花了3.5万。",
    "👩‍👩‍👧 내일\t가도\u200b 돼요?\r\n",
    "小王写了[SEP]和[UNK]，又写了<s>。",
    "[PAD] [CLS] 내일 갈게요.",
    "내일학교에가도되나요",
    "ﾀﾞｲｽｹは医者て\u3099、京都で生まれた。",
    "\0\x1c\ufffd",
    "<script>alert(1)</script>来了，写了{{x}}。",
]


NAMES = [pytest.param(n, marks=[pytest.mark.slow] * (n == "ja-kyoto")) for n in bundled_names()]


@pytest.fixture(scope="module", params=[*NAMES, "joint_folder", "korean_folder"])
def name(request):
    return request.getfixturevalue(request.param) if "folder" in request.param else request.param


@pytest.fixture(scope="module")
def nlp(name):
    return load(name)


def check(document, text):
    """A valid record over the user's own string, with no edit inside a grapheme or a word."""
    record = json.loads(json.dumps(document.to_dict()))
    assert as_document(record).to_dict() == record
    assert document.text == text
    assert all(len(cluster) > 1 for cluster in document.clusters)
    restored = document.restore(min_score=0, pronouns=True)
    assert unbreakable_offsets(text).isdisjoint(
        edge for edit in restored.edits for edge in (edit.start, edit.end)
    )
    assert restored.text.count("\n") == text.count("\n")


def outline(document):
    return document.clusters, [(z.offset, z.role, z.form, z.antecedent) for z in document.zeros]


def test_odd_texts_give_the_same_valid_records_alone_batched_and_shuffled(nlp):
    texts = TEXTS + [d.text for d in CHINESE + KOREAN]
    alone = {text: nlp(text) for text in texts}
    random.Random(0).shuffle(texts)
    for text, document in zip(texts, nlp.pipe(texts), strict=True):
        check(document, text)
        assert outline(document) == outline(alone[text])
        assert [z.score for z in document.zeros] == pytest.approx(
            [z.score for z in alone[text].zeros], abs=2e-4
        )


def test_odd_texts_on_the_command_line(cli, name, nlp, tmp_path):
    source = write(
        tmp_path, "a.jsonl", "".join(json.dumps({"text": text}) + "\n" for text in TEXTS)
    )
    out = cli("predict", source, "--model", name).out
    assert [outline(as_document(json.loads(line))) for line in out.splitlines()] == [
        outline(d) for d in nlp.pipe(TEXTS)
    ]
    text = "\r\n".join(TEXTS[:-2])
    assert cli("restore", "--model", name, stdin=text.encode("utf-16")) == (
        0,
        nlp(text).restore().text,
        "",
    )
    for file, n_records in (("empty.txt", 1), ("empty.jsonl", 0)):
        assert (
            len(cli("predict", write(tmp_path, file, ""), "--model", name).out.splitlines())
            == n_records
        )


@settings(max_examples=25)
@given(text=awkward_texts)
def test_any_text_gives_a_valid_record(nlp, text):
    check(nlp(text), text)


def test_nothing_in_gives_nothing_out(nlp):
    assert list(nlp.pipe([])) == []
    for document in (nlp(""), nlp(" \n"), nlp.dialogue([])):
        assert outline(document) == ([], [])


def test_english_is_left_alone(nlp):
    text = "Tom came in, sat down and left.\nHe said nothing."
    assert nlp(text).restore(min_score=0).text == text


@pytest.mark.parametrize(
    "speakers", [["John", "我", ""], [f"s{n}" for n in range(40)]], ids=["odd", "forty"]
)
def test_speakers_are_never_part_of_the_text(nlp, speakers):
    lines = ["去过吗" if nlp.model.finds_antecedents else "가 봤어요?"] * len(speakers)
    document = nlp.dialogue(zip(speakers, lines, strict=True))
    check(document, "\n".join(lines))
    assert [turn.speaker for turn in document.turns] == speakers


def test_5000_characters_without_punctuation_are_handled_whole(nlp):
    clauses = {"ko": "어제 학교에 갔어요 ", "ja": "山田は画家である 京都で生まれた "}
    clause = clauses.get(nlp.model.config.language, "小王来了 看了电影 又走了 ")
    text = clause * (5000 // len(clause) + 1)
    document = nlp(text)
    check(document, text)
    assert document.zeros[-1].offset > 4500


def test_one_letter_5000_times(nlp):
    check(nlp("ㅋ" * 5000), "ㅋ" * 5000)


@pytest.mark.parametrize(
    ("folder", "sentence"),
    [("joint_folder", CHINESE[0].text), ("korean_folder", KOREAN[2].text + " ")],
)
def test_200000_characters_are_handled_whole(request, folder, sentence):
    text = sentence * (200_000 // len(sentence) + 1)
    document = load(request.getfixturevalue(folder))(text)
    check(document, text)
    assert document.zeros[-1].offset > 199_000


def test_pipe_is_lazy_and_names_a_bad_input(joint_folder):
    nlp = load(joint_folder)
    assert [d.id for d in islice(nlp.pipe({"id": n, "text": "好"} for n in count()), 3)] == [
        0,
        1,
        2,
    ]
    with pytest.raises(InputError, match="input 2: a record must be"):
        list(nlp.pipe(["好", None]))
    with pytest.raises(InputError, match="pipe"):
        nlp(["好"])


@pytest.mark.parametrize(
    ("model", "text"),
    [
        ("ko", "네, 알겠어요. 내일 학교에 가도 되나요?"),
        ("ko-doc", "네, 알겠어요. 내일 학교에 가도 되나요?"),
        ("ko-doc", "한강 작가가 누구예요?\n언제 노벨상을 받았어요?"),
        ("ja", "ゴッホはオランダの画家である。パリで学んだ。"),
    ],
)
def test_decomposed_text_gets_the_same_prediction(model, text):
    nlp = load(model)
    composed, decomposed = nlp(text), nlp(unicodedata.normalize("NFD", text))
    assert composed.zeros
    assert [(z.person, z.score) for z in decomposed.zeros] == [
        (z.person, z.score) for z in composed.zeros
    ]
    assert decomposed.restore().text == unicodedata.normalize("NFD", composed.restore().text)
