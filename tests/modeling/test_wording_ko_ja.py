"""Korean and Japanese wording, on gold labels."""

import re

import pytest

from zp_coref import Document, chunks, restore
from zp_coref.modeling.grammar_ko import fitted


def labelled(markup, *speakers):
    """`{1 민수}` is a mention. `{1:3sg_m:그는}` is a dropped subject, unless a role follows."""
    text, chains, zeros = "", {}, []
    for entity, mention, zero, character in re.findall(r"\{(\d)(?: (.*?)|:(.*?))\}|(.|\n)", markup):
        if entity:
            chains.setdefault(entity, []).append([len(text), len(text) + len(mention)])
        if zero:
            person, form, role = f"{zero}:subject".split(":")[:3]
            zeros.append(
                {"offset": len(text), "role": role, "form": form or None, "person": person}
            )
        text += mention + character
    document = Document.from_dict({"text": text, "clusters": [*chains.values()], "zeros": zeros})
    if speakers:
        document.turns = Document.from_dialogue(zip(speakers, text.split("\n"), strict=True)).turns
    return document


def written(markup, *speakers, **options):
    return [edit.text.strip() for edit in restore(labelled(markup, *speakers), **options).edits]


@pytest.mark.parametrize(
    "expected",
    "민수+는 지은+은 서울+로 부산+으로 G20+은 F4+는 LG+가 IBM+이 Apple+을 《토지》+는".split(),
)
def test_a_korean_particle_suits_the_last_sound(expected):
    word, particle = expected.split("+")
    pairs = [("는", "은"), ("로", "으로"), ("가", "이"), ("를", "을")]
    shapes = next(pair for pair in pairs if particle in pair)
    assert {fitted(word, shape) for shape in shapes} == {word + particle}


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("{1 민수가} 왔다. {1:3sg_m:그가}앉았다.", ["민수가"]),
        ("{1 그}는 왔다. {1 김민수}는 의사다. {1:3sg_m:그는}바쁘다.", ["김민수는"]),
        ("{1 한강 작가}가 누구예요?\n{1:3sg_f:그녀는}언제 받았어요?", ["한강 작가는"]),
        ("{1 한 소년}이 왔다. {1:3sg_m:그는}울었다.", ["소년은"]),
        ("{1 이 책}은 좋다. 나도 {1:3sg_n:그것을:object}읽었다.", ["이 책을"]),
        ("{1:1sg:}갈게. 선생님도 오세요.", ["내가"]),
        ("{1:1pl:우리가}내일 가자.", ["우리"]),
        ("{1 저희}는 왔어요. {1:1pl:우리는}배고파요.", ["저희는"]),
        ("{1 팀장님}, {1:2sg:당신은}식사하셨어요?", ["팀장님은"]),
        ("{1 내 동생}이 왔어.\n{1:3sg_m:그는}몇 살이야?", ["그는"]),
        ("{1 山田さん}が来た。{1:3sg_m:彼は}疲れていた。", ["山田さんは"]),
        ("{1 新しい本}を買った。昨日{1:3sg_n:それを:object}読んだ。", ["新しい本を"]),
        ("{1 俺}は行くよ。{1:1sg:私は}すぐ戻る。", ["俺は"]),
        ("{1 僕}は行くよ。\n{2:1sg:私は}すぐ戻ります。", ["私は"]),
        ("{1 田中さん}、{1:2sg:あなたは}もう食べましたか。", ["田中さんは"]),
        ("{1:2sg:あなたは}もう食べましたか。", ["あなたは"]),
    ],
)
@pytest.mark.parametrize("style", ["natural", "names", "sparse"])
def test_what_a_zero_becomes(markup, expected, style):
    assert written(markup, style=style) == expected


def test_each_speaker_keeps_their_own_word():
    markup = "{1 俺}は行く。\n{2 僕}も行く。\n{1:1sg:私は}待つよ。\n{2:1sg:私が}払うよ。"
    assert written(markup, *"ABAB") == ["俺は", "僕が"]


@pytest.mark.parametrize(
    ("markup", "ending"),
    [
        ("{1 지은}이 왔다. {1 그녀}는 웃었다.", "지은은 웃었다."),
        ("{1 민수}가 왔다. 나는 {1 그}와 걸었다.", "민수와 걸었다."),
        ("{1 김철}이 왔다. 나는 {1 그}를 보았다.", "김철을 보았다."),
        ("{1 노트북}을 샀어. {1 그게} 비싸.", "노트북이 비싸."),
        ("{1 佐藤}が来た。{1 彼}は笑った。", "。佐藤は笑った。"),
    ],
)
def test_overt_pronouns_become_names_in_text_and_in_chunks(markup, ending):
    document = labelled(markup)
    assert restore(document, pronouns=True).text.endswith(ending)
    assert ending.lstrip("。") in "".join(c.text for c in chunks(document, len(document.text) - 2))


@pytest.mark.parametrize(
    ("text", "is_written"),
    [
        ("내일 온대요.", False),
        ("많이 아프다더라", False),
        ("집에 갈래.", True),
        ("가는데, 비 온대.", True),
    ],
)
def test_a_guessed_i_is_no_subject_of_hearsay(text, is_written):
    zero = {"offset": 0, "role": "subject", "person": "1sg", "score": 0.9}
    assert bool(restore(Document.from_dict({"text": text, "zeros": [zero]})).edits) == is_written
