import pytest

from zp_coref import InputError, load
from zp_coref.resolver import Resolver

TURNS = [
    ("A", "你看过这部电影吗"),
    ("B", "看过 很好看啊"),
    ("A", ""),
    ("B", "小王来了，\n又走了。"),
] * 4


def test_each_turn_gives_the_whole_dialogues_result_and_encodes_only_its_end(make_joint):
    nlp = Resolver(make_joint(segment_length=24))
    chat, lengths = nlp.chat(), []
    for number, turn in enumerate(TURNS, 1):
        lengths.clear()
        with nlp.model.encoder.register_forward_hook(
            lambda m, i, out: lengths.append(out[0].shape[1])
        ):
            found = chat.add(*turn)
        expected = nlp.dialogue(TURNS[:number])
        assert (found.clusters, found.antecedents()) == (expected.clusters, expected.antecedents())
        assert sum(lengths) <= 24 + len(turn[1])
    assert found.zeros
    assert len(found.text) > 4 * 24


def test_the_last_turn_is_restored_from_earlier_ones():
    chat = load("zh").chat()
    with pytest.raises(InputError, match="no turn yet"):
        chat.restore_last()
    chat.add("A", "小王昨天去了北京。")
    with pytest.raises(InputError, match="turn 2"):
        chat.add("B", None)
    chat.add("A", "今天早上才回来。")
    assert (chat.restore_last(), len(chat.turns)) == ("小王今天早上才回来。", 2)


def test_a_korean_model_chats_too(korean_folder):
    nlp, turns = load(korean_folder), [("A", "밥 먹었니?"), ("B", "내일 학교에 갑니다.")]
    chat = nlp.chat()
    assert [chat.add(*turn) for turn in turns][-1] == nlp.dialogue(turns)
