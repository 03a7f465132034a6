import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.samples import korean, labelled, marked
from zp_coref import Document, InputError, restore
from zp_coref.modeling.grammar_ko import is_polite, pronoun_form
from zp_coref.modeling.names_zh import Kind, short_name

STORY = marked("{1 小王}来了，{1=他}又走了。{1=他}没吃饭，{1=他}很饿。{1 他}累了。")


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("natural", "小王来了，他又走了。小王没吃饭，他很饿。他累了。"),
        ("names", "小王来了，小王又走了。小王没吃饭，小王很饿。他累了。"),
        ("sparse", "小王来了，又走了。小王没吃饭，很饿。他累了。"),
    ],
)
def test_styles(style, expected):
    assert restore(STORY, style=style).text == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("{1 这位作家}很有名。{1 林小梅}住在台南。{1=她}爱猫。", "林小梅爱猫。"),
        ("{1 一位老朋友}来了。{1=他}很高兴。", "来了。很高兴。"),
        ("{1 小王和小李}来了。{1=他们}很高兴。", "他们很高兴。"),
        ("{1 陳老師和學生們}來了，帶了書。{1=他们}很高興。", "他們很高興。"),
        ("{1 一个人}来了，{1 她}笑了。{1=他}走了。", "她走了。"),
        ("{1 一个人}来了，{1=她}笑了，{1=她}走了。", "来了，笑了，走了。"),
        ("{1 一些人}来了，{1=她们}走了。", "他们走了。"),
        (
            "{1 赵敏}是创始人。{1=他}曾在德国工作，{1=他}去年回国。",
            "赵敏曾在德国工作，赵敏去年回国。",
        ),
        ("{1 😀小王}去了北京。{1=他}见了朋友。", "。小王见了朋友。"),
        ("{1 ★ 小王}去了北京。{1=他}见了朋友。", "。小王见了朋友。"),
        ("{1 远航科技}去年交付新车12万辆，{1=它}同比增长四成。", "万辆，同比增长四成。"),
        ("{1 本市}产值三百亿元，{1=它}比上年下降2%。", "元，比上年下降2%。"),
        ("{1 总统顾问}来了。{1=他}没说话。", "总统顾问没说话。"),
        ("{1 老虎}来了，{1 大黄}饿了，{1 王芳}叫了。{1=它}走了。", "王芳走了。"),
        ("{1 赵海涛}是教师。{1 赵志强}是医生。{1=他}住在西安。", "赵志强住在西安。"),
        ("{1 一名男子}来了。{1=她}走了。", "他走了。"),
        ("{1 一位老太太}来了。{1=他}走了。", "她走了。"),
        ("{1 故宫}很大。{1~它}门票不贵。", "故宫的门票不贵。"),
        ("{1 故宫}很大。{1~它}里面很美。", "故宫里面很美。"),
        ("{1 林小梅}（1961年－），{1=她}是作家。", "），是作家。"),
        ("{1 这本书}{2 我}看过{1>它}。", "这本书我看过。"),
        ("{1 这本书}，{2 我}看过{1>它}。", "这本书，我看过。"),
        ("{1 小王}说：“{1=我}不去。”", "“我不去。”"),
        ("有{1 《晴天》}吗？{2=我}{1>它}听过", "我《晴天》听过"),
        ("{1 Tom}来了。{1=他}3点走。", "Tom 3点走。"),
        ("您好，{1=你}要什么？", "您要什么？"),
        ("{1 我妈}来了\n{1=她}住几天", "\n她住几天"),
    ],
)
@pytest.mark.parametrize("style", ["natural", "names"])
def test_chinese_wording(markup, expected, style):
    assert restore(marked(markup), style=style).text.endswith(expected)


@pytest.mark.parametrize(
    ("mention", "name"),
    [
        ("美国总统拜登", "拜登"),
        ("公司总裁霍莉·斯奈德", "霍莉·斯奈德"),
        ("总统办公室", "总统办公室"),
        ("总统顾问", "总统顾问"),
        ("市长秘书", "市长秘书"),
        ("他的妹妹", None),
        ("王教授", "王教授"),
        ("其父亲", "父亲"),
        ("电影《海上花》", "《海上花》"),
        ("《海上花", "《海上花》"),
        ("鸟巢（国家体育场", "鸟巢"),
        ("中华人民共和国", "中华人民共和国"),
        ("北京、上海", None),
        ("三个孩子", None),
        ("3-5只小猫", None),
        ("一封信", None),
        ("住在河对岸的那位老先生", None),
        ("《长河》这本书", "《长河》"),
        ("林秀英这个人", "林秀英"),
        ("周末那部电影", "周末那部电影"),
        ("个女人", None),
        ("个人电脑", "个人电脑"),
        ("他们", None),
        ("他们俩", None),
        ("她们两个", None),
        ("他老人家", None),
        ("这里", None),
    ],
)
def test_short_names(mention, name):
    assert (short_name(mention) or (None, None))[1] == name


@pytest.mark.parametrize("noun", ["周末", "老虎", "小说", "高速路", "老板", "小区"])
def test_a_noun_that_opens_like_a_name_is_a_noun(noun):
    assert short_name(noun) == (Kind.NOUN, noun)


@pytest.mark.parametrize(
    ("owner", "expected"), [("{1 李明}", "李明的妹妹买了风筝。"), ("{1 一个人}", "她买了风筝。")]
)
def test_a_name_holds_no_unresolved_pronoun(owner, expected):
    document = marked(owner + "和{2 {1 他}的妹妹}去了公园。{2 她}买了风筝。")
    assert restore(document, pronouns=True).text.partition("。")[2] == expected


@pytest.mark.parametrize(("speakers", "word"), [(["陈浩", "林悦"], "我"), (["林悦", "陈浩"], "你")])
def test_a_zero_for_a_named_party_to_the_talk_is_i_or_you(speakers, word):
    document = marked("{1 林悦}还没走？\n还没呢，{1=她}不太饿。")
    document.turns = Document.from_dialogue(zip(speakers, document.text.split(), strict=True)).turns
    assert restore(document).text.endswith(f"还没呢，{word}不太饿。")


def test_overt_pronouns_are_replaced_once_each_even_when_nested():
    document = marked(
        "{1 小王}来了。{2 {1 他}的母亲}也来了，{2=她}很高兴。{1 其}父没来，{1 自己}来了。"
    )
    assert (
        restore(document, pronouns=True).text
        == "小王来了。小王的母亲也来了，她很高兴。小王之父没来，自己来了。"
    )


def test_min_score_and_skipped_persons_leave_zeros_out():
    zeros = [
        replace(zero, score=score) for zero, score in zip(STORY.zeros, (0.9, 0.2, 0.6), strict=True)
    ]
    assert (
        restore(replace(STORY, zeros=zeros), min_score=0.6).text
        == "小王来了，他又走了。没吃饭，小王很饿。他累了。"
    )
    assert restore(STORY, skip_persons=["3sg_m"]).edits == []


@pytest.mark.parametrize("options", [{"style": "loud"}, {"min_score": 60}, {"skip_persons": "2sg"}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        restore(STORY, **options)


def test_to_source_maps_inserted_text_to_its_gap():
    restored = restore(STORY, style="names")
    assert restored.text[5:8] == "小王又"
    assert [restored.to_source(*span) for span in [(0, 2), (5, 7), (5, 8), (7, 9)]] == [
        (0, 2),
        (5, 5),
        (5, 6),
        (5, 7),
    ]


@given(labelled(text="小王他，她走了。其父它来"), st.sampled_from(["natural", "names", "sparse"]))
def test_edits_never_overlap_and_every_other_character_maps_back(document, style):
    restored = restore(document, style=style, pronouns=True)
    assert all(a.end <= b.start for a, b in zip(restored.edits, restored.edits[1:], strict=False))
    origins = {restored.to_source(i, i + 1): c for i, c in enumerate(restored.text)}
    for index, character in enumerate(document.text):
        if not any(edit.start <= index < edit.end for edit in restored.edits):
            assert origins[index, index + 1] == character
            assert restored.text[restored.from_source(index + 1) - 1] == character


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("[제가/1sg/subject]지금 갈까요?", "제가 지금 갈까요?"),
        ("[내가/1sg/subject][너를/2sg/object]도와줄게.", "내가 너를 도와줄게."),
        ('그가 [나는/1sg/subject]"배고파"라고 했다.', '그가 "나는 배고파"라고 했다.'),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_korean_wording(markup, expected, form):
    composed = korean(markup)
    zeros = [
        replace(z, offset=len(unicodedata.normalize(form, composed.text[: z.offset])))
        for z in composed.zeros
    ]
    document = Document(unicodedata.normalize(form, composed.text), zeros=zeros)
    assert restore(document).text == unicodedata.normalize(form, expected)


@pytest.mark.parametrize(
    ("name", "form", "expected"),
    [
        ("민수", "그에게", "민수에게"),
        ("민수", "그는", "민수는"),
        ("지은", "그는", "지은은"),
        ("지은", "그가", "지은이"),
        ("지은", None, "지은을"),
    ],
)
def test_a_korean_name_takes_the_particle_of_the_form_not_of_the_role(name, form, expected):
    zero = {"offset": 8, "role": "object", "form": form, "antecedent": [0, 2]}
    document = Document.from_dict({"text": f"{name}도 왔다. 물었다.", "zeros": [zero]})
    assert restore(document, style="names").text.endswith(f" {expected} 물었다.")


@pytest.mark.parametrize(
    ("sentence", "forms"),
    [
        ("지금 가도 돼요?", ("제가", "당신은")),
        ("다녀오겠습니다, 선생님.", ("제가", "당신은")),
        ("언제 합니까", ("제가", "당신은")),
        ("늦었으니까", ("내가", "너는")),
        ("그건 아니다.", ("내가", "너는")),
        ("도움이 필요", ("내가", "너는")),
    ],
)
def test_korean_forms_follow_the_speech_level(sentence, forms):
    polite = is_polite(sentence)
    assert (pronoun_form("1sg", "subject", polite), pronoun_form("2sg", "topic", polite)) == forms


def test_brackets_mark_the_words_and_leave_their_blanks_outside():
    document = marked("{1 小王}来了。{1 他}坐下，{1~他}书掉了。")
    assert (
        restore(document, pronouns=True, brackets=True).text
        == "小王来了。[小王]坐下，[他的]书掉了。"
    )
    assert restore(korean("[제가/1sg/subject]갑니다."), brackets=True).text == "[제가] 갑니다."


def test_a_role_that_is_left_out_does_not_use_up_the_name():
    document = marked("{1 故宫}很大。{1~它}门票不贵，{1=它}很美，{2=我}去过{1>它}。")
    assert restore(document, roles=["subject"]).text == "故宫很大。门票不贵，故宫很美，我去过。"
    assert restore(document, roles=[]).edits == []
    with pytest.raises(InputError, match="Give a list from subject"):
        restore(document, roles="subject")


def japanese(markup, *roles):
    """Zeros have no pronoun, as in the corpus."""
    document = marked(markup)
    zeros = zip(document.zeros, roles, strict=True)
    return replace(document, zeros=[replace(z, role=r, form=None, person=None) for z, r in zeros])


@pytest.mark.parametrize(
    ("markup", "roles", "expected"),
    [
        ("青葉{1 図書館}は古い。春に{1=它}移転した。", ["subject"], "春に青葉図書館が移転した。"),
        (
            "青葉{1 図書館}は古い。{1=它}町の施設である。",
            ["subject"],
            "青葉図書館は町の施設である。",
        ),
        ("{1 山田}は画家だ。{1=它}描いた絵は多い。", ["subject"], "山田が描いた絵は多い。"),
        ("この{1 橋}は長い。町が{1=它}直した。", ["object"], "町が橋を直した。"),
        ("この{1 寺}は古い。客が{1=它}来る。", ["indirect_object"], "客が寺に来る。"),
        ("{1 これ}は{1 りんご}だ。母が{1=它}買った。", ["object"], "母がりんごを買った。"),
        ("{1 山田}と{2 橋}。{1=它}{2=它}見た。", ["subject", "object"], "山田は橋を見た。"),
        ("人が{1 走る}。皆が{1=它}好む。", ["object"], "皆が好む。"),
        ("雨だ。道を{1=它}歩く。", ["subject"], "道を歩く。"),
    ],
)
def test_japanese_names_take_their_particle(markup, roles, expected):
    assert restore(japanese(markup, *roles), language="ja").text.partition("。")[2] == expected


def test_japanese_does_not_repeat_a_topic_or_invent_a_pronoun():
    document = japanese(
        "{1 山田}（やまだ）は、{1=它}画家で、京都に{1=它}住む。", "subject", "subject"
    )
    assert restore(document).edits == []
    assert restore(document, style="names").text == "山田（やまだ）は、画家で、京都に山田が住む。"
