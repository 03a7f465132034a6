import pytest

from zp_coref.modeling.text import sentence_spans, unbreakable_offsets


@pytest.mark.parametrize("word", ["mañana", "пришёл", "ήρθε", "3.5"])
def test_no_unit_may_cut_a_word(word):
    assert unbreakable_offsets(f"{word} 来了") == set(range(1, len(word)))


@pytest.mark.parametrize(
    "sentences",
    [
        ['Dijo: "Vengo." ', "Luego se fue."],
        ["«Vengo.» ", "¿Y tú?"],
        ['"갈게요." 라고 했다.'],
        ["他说：“走。”", "就走了。"],
    ],
)
def test_a_closing_quote_ends_a_sentence_only_where_another_starts(sentences):
    text = "".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences
