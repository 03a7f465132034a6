import pytest

from tests.samples import marked
from zp_coref import InputError
from zp_coref.markup.subtitles import is_subtitles, restore_subtitles
from zp_coref.modeling.resolved import ResolvedDocument

SPEECH = marked("{1 小王}来了\n{1=他}又走了\n{2=我}没看见{1>他}\n{1 他}很忙")
SRT = """1
00:00:01,000 --> 00:00:02,500
{{\\an8}}小王来了

2
00:00:03,000 --> 00:00:04,000
- <i>{}又走了</i>
- {}没<b>看见{}</b>

3
00:00:05,000 --> 00:00:06,000
{}很忙"""
VTT = "WEBVTT\n\nNOTE 第一集\n\n" + SRT.replace(",", ".").replace("00:00:", "00:") + "\n"


def resolve(text):
    assert text == SPEECH.text
    return ResolvedDocument(**vars(SPEECH))


@pytest.mark.parametrize("template", [SRT, VTT], ids=["srt", "vtt"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_model_reads_only_speech_and_all_else_stays(template, line_end):
    source, expected = (
        template.format(*words).replace("\n", line_end)
        for words in (["", "", "", "他"], ["小王", "我", "小王", "小王"])
    )
    assert restore_subtitles(resolve, source, pronouns=True).text == expected


def test_other_text_is_not_taken_for_subtitles():
    assert not is_subtitles("字幕的时间写成这样：\n00:00:01,000 --> 00:00:02,500\n")
    with pytest.raises(InputError, match="not SRT or WebVTT"):
        restore_subtitles(resolve, "小王来了")


def test_the_command_uses_earlier_cues_as_context(cli):
    cues = (
        "1\r\n00:00:01,000 --> 00:00:02,000\r\n小王昨天去了北京，\r\n\r\n2\r\n00:00:03,000 --> "
        "00:00:04,000\r\n{}今天早上才回来。\r\n"
    )
    assert cli(
        "restore", "--brackets", "--role", "subject", stdin=cues.format("").encode()
    ).out == cues.format("[小王]")
