from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.markup_samples import ass, in_every_format, knowing, sami, srt, vtt
from zp_coref import InputError, load
from zp_coref.markup.formats import READERS, detect, read_prose


def heard(source):
    return [passage.document.text for track in read_prose(source).tracks for passage in track]


def speakers(source):
    document = read_prose(source).tracks[0][0].document
    return [(turn.speaker, document.text[turn.start : turn.end]) for turn in document.turns]


@pytest.fixture(scope="module")
def ko():
    return load("ko", backend="onnx")


@pytest.fixture(scope="module")
def tiny(joint_folder):
    return load(joint_folder)


@pytest.mark.parametrize("wrap", [srt, vtt, sami])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_the_model_reads_only_speech_and_all_else_stays(wrap, line_end):
    nlp = knowing("{1 小王}来了\n{1=他}又走了\n{2=我}没看见{1>他}\n{1 他}很忙")
    cues = ("{{\\an8}}小王来了", "- <i>{0}又走了</i>\n- {1}没<b>看见{2}</b>", "{3}很忙")
    source, expected = (
        wrap(*(cue.format(*words) for cue in cues)).replace("\n", line_end)
        for words in (["", "", "", "他"], ["小王", "我", "小王", "小王"])
    )
    assert nlp.restore_markup(source, pronouns=True).text == expected


@pytest.mark.parametrize(
    "mark",
    ["– ", "—", "－", ">> ", "♪ ", "철수: ", "[철수] ", "(민수) ", "(웃음) ", "&nbsp;", "&lrm;",
     "네.<br>", "네.\\N", "- 네. - ", " \n", "네.\n\n"],
)  # fmt: skip
def test_speech_after_any_mark_is_restored(ko, mark):
    plain = "어제 서류를 냈습니다."
    restored = ko(plain).restore().text
    assert restored != plain
    assert ko.restore_markup(srt(mark + plain)).text == srt(mark + restored)


@pytest.mark.parametrize(
    ("source", "texts"),
    [
        (srt("陈静昨天下午\n做了三台手术。"), ["陈静昨天下午做了三台手术。"]),
        (srt("제가 어제 친구하고\n영화를 봤어요."), ["제가 어제 친구하고 영화를 봤어요."]),
        (srt("菜都凉了\n我去热热"), ["菜都凉了\n我去热热"]),
        (srt("- 你找谁\n- 找老周"), ["你找谁\n找老周"]),
        (srt("他昨天把", "车卖了", "我不信", "真的"), ["他昨天把车卖了\n我不信\n真的"]),
        (srt("好。", "行。", "陈静昨天下午", "做了手术。"), ["好。\n行。\n陈静昨天下午做了手术。"]),
        (srt("他昨天把", "车卖了", step=5), ["他昨天把\n车卖了"]),
        (srt("老周走了", "回来了", step=30), ["老周走了", "回来了"]),
        (srt("来了", "[门铃响]", "（笑）好（叹气）吧", "♪ 月亮走了 ♪"), ["来了\n好吧", "月亮走了"]),
        (srt("他说：走吧", "3:30到了", "a < b 了"), ["他说：走吧\n3:30到了\na < b 了"]),
        (srt("来了\nHe came.", "走了\nHe left."), ["来了\n走了", "He came.\nHe left."]),
        (srt("来了\n来たよ", "走了\n帰ったよ"), ["来了\n走了", "来たよ\n帰ったよ"]),
        ("1\n00:00:5,500 --> 00:00:7,0\n来了\n2\n00:00:08 --> 00:00:09\n走了", ["来了\n走了"]),
        ("WEBVTT\n\nNOTE 又走了\n", []),
        (
            vtt("来了") + "NOTE\n又走了\n\n开场\n00:05.000 --> 00:06.000 line:0\n<c>好</c>",
            ["来了\n好"],
        ),
        (
            ass(("", r"{\p1}m 0 0 l 9 9{\p0}来了,\N走\h了"), ("", r"{\k9}月亮")),
            ["来了,\n走 了", "月亮"],
        ),
        (sami("来了<!-- <SYNC Start=1>删了 --><br>走了"), ["来了\n走了"]),
    ],
)
def test_what_is_read_as_one_line_one_scene_and_one_track(source, texts):
    assert heard(source) == texts


@pytest.mark.parametrize(
    "source",
    [
        vtt("<v.loud 林悦>来了</v>", "<v 老周>走了"),
        srt("林悦：来了", "[老周]\n走了"),
        ass(("林悦", "来了"), ("老周", "走了")),
        sami("<P ID=Source>林悦:<P>来了", "(老周) 走了"),
    ],
)
def test_speakers_come_from_voices_names_and_labels(source):
    assert speakers(source) == [("林悦", "来了"), ("老周", "走了")]


def test_dashes_part_speakers_and_a_sound_or_a_filler_names_none():
    (first, _), (second, _) = speakers(srt("- 来了吗 - 来了"))
    assert first != second
    assert speakers(srt("(웃음) 네.")) == speakers(ass(*[("NTP", "来了")] * 3)) == []


@pytest.mark.parametrize(
    ("markup", "cue", "word"),
    [
        ("{1 小王}来了。{1=他}又走了。", "<ruby>小王<rt>wang</rt></ruby>来了。{}又走了。", "小王"),
        (
            "{1 小王}来了。{1=他}又走了。",
            "小王来了。{}<ruby>又<rp>(</rp><rt>you</rt></ruby>走了。",
            "小王",
        ),
        ("{1 A&B公司}成立了。{1=它}开了分店", "A&amp;B公司成立了。{}开了分店", "A&amp;B公司"),
    ],
)
@pytest.mark.parametrize("wrap", [srt, vtt, sami])
def test_ruby_and_entities_are_read_and_written_whole(markup, cue, word, wrap):
    assert knowing(markup).restore_markup(wrap(cue.format(""))).text == wrap(cue.format(word))


def test_each_language_of_a_bilingual_file_goes_to_its_own_model(ko, tiny):
    source = srt("小王来了，又走了。\n어제 서류를 냈습니다.")
    for nlp, line in ((ko, "어제"), (tiny, "小王")):
        edits = nlp.restore_markup(source, min_score=0).edits
        assert edits
        assert {source.rfind("\n", 0, edit.start) + 1 for edit in edits} == {source.index(line)}


@pytest.mark.parametrize(
    ("source", "format", "message"),
    [
        ("小王来了", "srt", "not SRT or WebVTT"),
        ("小王来了", "ass", "not ASS"),
        ("小王来了", "sami", "not SAMI"),
        ("小王来了", "docx", "Choose from srt"),
        ("[Events]\nDialogue: 0,来了", None, "line 2: this event"),
    ],
)
def test_a_file_in_another_format_is_refused(tiny, source, format, message):
    with pytest.raises(InputError, match=message):
        tiny.restore_markup(source, format)


def test_text_about_subtitles_is_plain_text():
    assert detect("字幕的时间写成这样：\n00:00:01,000 --> 00:00:02,500\n") == "text"


utterances = st.text("小王来了又走他没有吃饭，", min_size=1, max_size=9).map(lambda s: f"好{s}。")
speech = st.lists(st.tuples(st.sampled_from(["老周", "Tom"]), utterances), min_size=1, max_size=2)
speech |= st.lists(st.tuples(st.just(""), utterances), min_size=1, max_size=5)


@given(speech, st.sampled_from(["\n", "\r\n"]))
def test_the_same_speech_gets_the_same_insertions_and_nothing_else_changes(tiny, turns, line_end):
    options = {"min_score": 0, "style": "names"}
    expected = tiny.dialogue(turns).restore(**options)
    for format, source in in_every_format(turns).items():
        source = source.replace("\n", line_end) if format not in ("text", "csv", "tsv") else source
        restored = tiny.restore_markup(source, format, **options)
        assert [edit.text for edit in restored.edits] == [edit.text for edit in expected.edits], (
            format
        )
        text = restored.text
        for edit in restored.edits:
            assert text.startswith(edit.text, edit.start)
            text = text[: edit.start] + text[edit.start + len(edit.text) :]
        assert text == source
        (passage,), *_ = read_prose(restored.text, format).tracks
        assert passage.document.text.replace("\n", "") == expected.text.replace("\n", ""), format


SHARDS = '<>{}[]()*`\\&;:,"\n\r\t #|-来了'
SHARDS = [
    *SHARDS,
    "<ruby>",
    "</ruby>",
    "<rt>",
    "&amp;",
    "&#1;",
    "-->",
    "\\N",
    "\\u",
    "<v a>",
    "\0",
    "\u2028",
]


@pytest.mark.parametrize("format", READERS)
@given(st.lists(st.tuples(st.floats(0, 1), st.sampled_from(SHARDS), st.integers(0, 3)), max_size=8))
def test_a_damaged_file_gives_ordered_edits_and_whole_chunks_or_our_error(tiny, format, changes):
    source = in_every_format([("", "小王来了，又走了。"), ("", "他没有吃饭。")])[format]
    for share, shard, size in changes:
        place = int(len(source) * share**0.4)
        source = source[:place] + shard + source[place + size :]
    try:
        edits = tiny.restore_markup(source, format, min_score=0, pronouns=True).edits
        chunks = tiny.chunks(source, 9, format, min_score=0)
    except InputError:
        return
    assert all(a.start <= a.end <= b.start for a, b in pairwise(edits))
    assert "".join(chunk.restored.source for chunk in chunks) == source
