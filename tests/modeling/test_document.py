import json

import pytest
from hypothesis import given

from tests.samples import korean, labelled, marked
from zp_coref import DataWarning, Document, InputError


def test_a_full_record_survives_a_round_trip():
    record = {
        "id": "d1", "text": "小王来了，又走了。", "genre": "story", "mine": {"a": [1]},
        "turns": [{"start": 0, "end": 9, "speaker": "A"}],
        "clusters": [[[0, 2], [5, 5, 1]]],
        "zeros": [
            {"offset": 5, "antecedent": None, "note": "x"},
            {"offset": 5, "role": "subject", "form": "他", "person": "3sg_m", "antecedent": [0, 2],
             "score": 0.93, "deps": [{"parent": [6, 7], "relation": "nsubj"}]},
        ],
        "labelled": {"chains": False, "zeros": True, "antecedents": True, "start": 0, "end": 8},
        "tokens": [[0, 2], [2, 3]], "sentences": [[0, 9]],
        "heads": [{"mention": [0, 2], "head": [0, 2], "words": []}],
    }  # fmt: skip
    assert Document.from_dict(record).to_dict() == record


@given(labelled())
def test_any_document_survives_json(document):
    assert Document.from_dict(json.loads(json.dumps(document.to_dict()))) == document


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"text": None}, "must be a string"),
        ({"text": "a\ud83d"}, "surrogate"),
        ({"clusters": [[[2, 9]]]}, r"\[2, 9\] ends past the text \(4 characters\)"),
        ({"clusters": [[[3, 1]]]}, "reversed"),
        ({"clusters": [[[0, 1.5]]]}, "whole numbers"),
        ({"clusters": [[[False, True]]]}, "whole numbers"),
        ({"clusters": [[0, 1]]}, "whole numbers"),
        ({"clusters": [[[0, 1, 1]]]}, "only a zero"),
        ({"clusters": [[[1, 1, 2]]]}, "before it is missing"),
        ({"zeros": [3]}, "offset"),
        ({"zeros": [{"offset": 1, "role": "agent"}]}, "one of subject"),
        ({"zeros": [{"offset": 1, "score": 93}]}, "from 0 to 1"),
        ({"zeros": [{"offset": 1, "antecedent": [0, 0]}]}, "is empty"),
        (
            {
                "turns": [
                    {"start": 0, "end": 3, "speaker": "A"},
                    {"start": 2, "end": 4, "speaker": "B"},
                ]
            },
            "overlap",
        ),
        ({"labelled": {"chain": True}}, "no key 'chain'"),
        ({"tokens": [[2, 3], [0, 1]]}, "out of order"),
    ],
)
def test_a_bad_record_is_refused_with_its_place(fields, message):
    with pytest.raises(InputError, match=f"^here: .*{message}"):
        Document.from_dict({"text": "小王来了"} | fields, "here")


def test_whole_numbers_may_be_written_with_a_point():
    record = {"id": 1.0, "text": "小王来了", "clusters": [[[0.0, 2.0]]], "labelled": {"end": 4.0}}
    assert ".0" not in json.dumps(Document.from_dict(record).to_dict())


def test_a_span_given_twice_stays_in_its_first_cluster():
    with pytest.warns(DataWarning, match=r"here: mention \[0, 1\] occurs twice"):
        document = Document.from_dict(
            {"text": "甲乙丙", "clusters": [[[1, 2], [0, 1]], [[0, 1], [2, 3]]]}, "here"
        )
    assert document.clusters == [[(0, 1), (1, 2)], [(2, 3)]]


def test_an_absent_antecedent_is_the_nearest_overt_mention_and_null_is_none():
    record = marked("{1=他}来，{1 王}和{1 他}，{1=他}走，{1=他}跑").to_dict()
    record["zeros"][2]["antecedent"] = None
    assert Document.from_dict(record).antecedents() == {(6, 6): (4, 5)}


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("비가 온다", "not_dropped"),
        ("[나를/1sg/object]봐", "1sg"),
        ("[나를/1sg/object]보면 [네가/2sg/subject]웃어", "2sg"),
    ],
)
def test_a_sentence_takes_the_class_of_its_first_dropped_subject(markup, expected):
    assert korean(markup).sentence_class == expected
