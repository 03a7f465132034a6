from types import SimpleNamespace

import pytest

from tests.samples import marked
from zp_coref import InputError, load
from zp_coref.modeling.resolved import ResolvedDocument
from zp_coref.resolver import Resolver
from zp_coref.rewriting import last_turn_alone, recent_dialogue


def chat(*texts):
    return [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(texts)]


def spoken(messages, history=8, size=300):
    document = recent_dialogue(messages, history, size)
    return [(turn.speaker, document.text[turn.start : turn.end]) for turn in document.turns]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("{1 故宫}很大。\n{1=它}几点开门？", "故宫几点开门？"),
        ("{1 故宫}很大。\n{1~它}门票多少钱？", "故宫的门票多少钱？"),
        ("{1 这本《三体》}很好。\n{2=我}能退{1>它}吗？", "能退《三体》吗？"),
        ("{1 蓝牙耳机}到了。\n{1 这个}多少钱？{1 它}好吗？", "蓝牙耳机多少钱？它好吗？"),
        ("{1 故宫}很大。\n{1 故宫}远吗？{1=它}贵吗？", "故宫远吗？贵吗？"),
        ("{1 노트북}을 샀어요.\n{1 그거} 얼마예요?", "노트북 얼마예요?"),
        ("{1 新幹線}に乗ります。\n{1 それ}は高いですか。", "新幹線は高いですか。"),
    ],
)
def test_the_last_turn_gains_names_and_no_i_or_you(markup, expected):
    document = ResolvedDocument(**vars(marked(markup)))
    document.turns = recent_dialogue(chat(*document.text.split("\n")), 8, 300).turns
    rewritten = last_turn_alone(document)
    assert (rewritten.text, rewritten.source) == (expected, document.text.split("\n")[1])


def test_only_what_people_and_assistants_say_is_read():
    parts = [{"type": "image_url", "image_url": {"url": "x"}}, {"type": "text", "text": "看图"}]
    messages = [
        {"role": "system", "content": "规则"},
        {"role": "user", "content": parts},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        {"role": "tool", "content": "{}"},
        {"role": "user", "content": [{"type": "tool_result", "content": "{}"}]},
        SimpleNamespace(type="ai", content="是猫"),
        ("user", "多大"),
    ]
    assert spoken(messages) == [("user", "看图"), ("ai", "是猫"), ("user", "多大")]


def test_history_is_bounded_and_the_last_message_is_whole():
    messages = [None] * 600 + chat("第一句。第二句很长。", "好", "最后一句话很长很长。")
    assert [text for _, text in spoken(messages, 2, 6)] == [
        "第一句。",
        "好",
        "最后一句话很长很长。",
    ]


@pytest.mark.parametrize(
    ("messages", "options", "message"),
    [
        ("你好", {}, "must be a list"),
        ([{"role": "system", "content": "x"}], {}, "Add the query"),
        ([{"content": "x"}], {}, r"messages\[0\] has no role"),
        ([{"role": "user", "content": 5}], {}, r"messages\[0\].content"),
        (chat("好"), {"history": -1}, "history is -1"),
    ],
)
def test_bad_messages_are_named(joint_folder, messages, options, message):
    with pytest.raises(InputError, match=message):
        load(joint_folder).rewrite(messages, **options)


def test_a_chat_with_a_history_reads_only_that_far_back(make_joint):
    nlp, turns = Resolver(make_joint()), [("AB"[n % 2], "小王来了"[n:]) for n in range(4)]
    bounded = nlp.chat(history=1)
    assert [bounded.add(*turn) for turn in turns][-1] == nlp.dialogue(turns[-2:])
    assert bounded.turns == turns
