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


@pytest.mark.parametrize(
    "sentences",
    [
        ["저는 2024. 3. 5. 서류를 제출했습니다."],
        ["He left in 1990. ", "It cost 3.5 dollars."],
        ["냈습니다.😀 ", "보셨어요?"],
        ["냈습니다.\u200b", "보셨어요?"],
        ["好。👍🏻", "走吧。"],
        ["Ctrl + [. 를 눌렀어요."],
        ["有两件事。\n", "1. 小王去医院。", "2. 小李回家。"],
        ["她是医生。", "她每天早上六点起\r\n床去医院上班。"],
        ["她每天早上六点起\n床之后先去公园跑\n步。"],
        ["你今天吃过饭了吗\n", "吃了。"],
        ["我今天晚上要加班\n", "你几点回来？"],
        ["第一章\n", "她每天早上六点起床。"],
        ["今天要买的东西有\n", "- 鸡蛋。"],
    ],
)
def test_sentences_end_where_they_are_written_to(sentences):
    text = "".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences
