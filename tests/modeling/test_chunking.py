from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.samples import awkward_texts, labelled, marked
from zp_coref import DataWarning, Document, InputError, chunks, load
from zp_coref.modeling.text import unbreakable_offsets


def texts(markup, size, **options):
    return [chunk.text for chunk in chunks(marked(markup), size, **options)]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("{1=他}走了。{1=他}没吃饭。", "小王走了。没吃饭。"),
        ("{1 他}走了，{1=他}没吃饭。", "小王走了，没吃饭。"),
        ("{1 小王}走了，{1 他}没吃饭。", "小王走了，他没吃饭。"),
        ("{1 这个人}走了。{1=他}很饿。", "这个人走了。小王很饿。"),
        ("{2=我}见过{1>他}，{2=我}记得。", "见过小王，记得。"),
        ("{1~他}书包还在这里。", "小王的书包还在这里。"),
    ],
)
def test_an_entity_is_named_once_where_a_chunk_first_leans_on_it(markup, expected):
    assert texts("{1 小王}昨天晚上来过这里。" + markup, 11) == ["小王昨天晚上来过这里。", expected]


def test_demonstratives_become_names_on_request():
    markup = "{1 小王}昨天晚上来过这里。{1 这个人}走了。{1=他}很饿。"
    assert texts(markup, 11, demonstratives=True)[1] == "小王走了。很饿。"


def test_a_long_sentence_is_cut_before_a_figure_and_not_inside_one():
    assert texts("前年に続き、2016年も勝った。", 14) == ["前年に続き、", "2016年も勝った。"]
    assert texts("他说，花了3，000元买的。", 12) == ["他说，", "花了3，000元买的。"]


def test_words_that_only_point_back_are_no_name_for_a_chunk():
    assert texts("{1 这个人}昨天来过。{1 他}走了。", 8)[1] == "他走了。"


def test_a_doubtful_zero_leaves_the_name_to_the_next():
    document = marked("{1 小王}昨天晚上来过。{1=他}走了，{1=他}没吃饭。")
    document.zeros[0] = replace(document.zeros[0], score=0.3)
    assert chunks(document, 9, min_score=0.5)[1].text == "走了，小王没吃饭。"


def test_spans_map_back_to_the_document():
    chunk = chunks(marked("{1 小王}来过这里。{1 他}没吃饭。"), 7)[1]
    assert (chunk.text, chunk.to_source(0, 2), chunk.to_source(2, 5)) == (
        "小王没吃饭。",
        (7, 8),
        (8, 11),
    )


def test_a_long_sentence_is_cut_at_a_pause_and_never_in_a_word():
    assert texts("甲乙，丙丁戊己iPhone庚", 7) == ["甲乙，", "丙丁戊己", "iPhone庚"]


def test_a_chunk_ends_neither_after_a_list_number_nor_at_a_wrapped_line():
    assert texts("今天有两件事。\n1. 小王去医院看望朋友。", 14)[1] == "1. 小王去医院看望朋友。"
    assert (
        texts("陈静是一名外科医生。她每天早上六点起\n床去医院上班。", 20)[0]
        == "陈静是一名外科医生。"
    )


@given(awkward_texts.map(Document) | labelled(), st.integers(1, 20))
def test_chunks_tile_the_source_and_keep_to_their_size(document, size):
    found = chunks(document, size)
    assert "".join(chunk.restored.source for chunk in found) == document.text
    inside = unbreakable_offsets(document.text)
    for chunk in found:
        assert 0 < chunk.end - chunk.start <= size
        assert document.text[chunk.start : chunk.end] == chunk.restored.source
        assert chunk.end not in inside or inside >= set(range(chunk.start + 1, chunk.end))
        assert all(0 <= e.start <= e.end <= chunk.end - chunk.start for e in chunk.restored.edits)


@pytest.mark.parametrize("size", [0, -1, 2.5, "9"])
def test_a_bad_size_is_refused(size):
    with pytest.raises(InputError, match="whole number of characters"):
        chunks(Document("好"), size)


def test_a_model_without_antecedents_says_so(korean_folder):
    with pytest.warns(DataWarning, match="finds no antecedents"):
        assert [c.text for c in load(korean_folder)("밥 먹었니?").chunks()] == ["밥 먹었니?"]
