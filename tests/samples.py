"""Small labelled texts written for the tests, and generators of random ones."""

import re

from hypothesis import strategies as st

from zp_coref import Document

_PERSONS = {
    "我": "1sg",
    "你": "2sg",
    "他": "3sg_m",
    "她": "3sg_f",
    "它": "3sg_n",
    "他们": "3pl",
    "她们": "3pl",
}
_ROLES = {"=": "subject", ">": "object", "~": "possessor"}


def marked(markup, **fields):
    """`{1 小王}` is a mention; `{1=他}`, `{1>他}` and `{1~他}` are zeros in three roles."""
    text, chains, zeros, unclosed = "", {}, [], []
    for entity, role, form, opens, closes, character in re.findall(
        r"\{(\d+)([=>~])(\w+)\}|\{(\d+) |(\})|(.)", markup, re.DOTALL
    ):
        if form:
            slot = sum(zero["offset"] == len(text) for zero in zeros)
            zeros.append(
                {"offset": len(text), "role": _ROLES[role], "form": form, "person": _PERSONS[form]}
            )
            chains.setdefault(entity, []).append([len(text), len(text), slot])
        elif opens:
            unclosed.append((opens, len(text)))
        elif closes:
            entity, start = unclosed.pop()
            chains.setdefault(entity, []).append([start, len(text)])
        text += character
    return Document.from_dict(
        {"text": text, "clusters": list(chains.values()), "zeros": zeros, **fields}
    )


def korean(markup, **fields):
    """`[제가/1sg/subject]` is a zero."""
    text, zeros = "", []
    for form, person, role, character in re.findall(
        r"\[(\w+)/(\w+)/(\w+)\]|(.)", markup, re.DOTALL
    ):
        if form:
            zeros.append({"offset": len(text), "role": role, "form": form, "person": person})
        text += character
    return Document.from_dict({"text": text, "zeros": zeros, **fields})


CHAT_TURNS = [{"start": 0, "end": 7, "speaker": "A"}, {"start": 8, "end": 15, "speaker": "B"}]
CHINESE = [
    marked("{1 小王}来了，{1=他}又走了。{1 他}没有吃饭。", id="a", genre="story"),
    marked(
        "{1 李老师}买了{2 一本书}，{1=她}很喜欢{2>它}。{2~它}封面是红的。", id="b", genre="story"
    ),
    marked(
        "{1=你}看过{2 这部电影}吗\n{3=我}看过{2>它} {2=它}很好看啊",
        id="c",
        genre="chat",
        turns=CHAT_TURNS,
    ),
    marked("{2 {1 小张}的母亲}是医生，{2=她}很忙。{1 小张}常常想{2 她}。", id="d", genre="story"),
    marked("今天下雨。", id="e", genre="news"),
]
KOREAN = [
    korean("[저는/1sg/subject]내일 학교에 갑니다.", id="k1"),
    korean("[너는/2sg/subject]밥 먹었니?", id="k2"),
    korean("[우리가/1pl/subject]도착하면 [나를/1sg/object]불러 줘.", id="k3"),
    korean("눈이 많이 내린다.", id="k4"),
    korean("나는 책을 읽는다.", id="k5"),
]

_PIECES = [
    *"小王来了，。！𠮷陳“”《》한글、 \t\n\u200b\u3000\u2028#|\\_(",
    *(
        "  ",
        "\r\n",
        "e\u0301",
        "👩‍👩‍👧",
        "❤️",
        "ＡＢ",
        "iPhone",
        "3.14",
        "[SEP]",
        "\u1112\u1161\u11ab",
    ),
]
awkward_texts = st.lists(st.sampled_from(_PIECES), max_size=30).map("".join)


@st.composite
def labelled(draw, text="甲乙丙丁，戊己庚辛。壬癸子丑"):
    """Any chains and zeros over a fixed text."""
    spans = [(s, e) for s in range(len(text) + 1) for e in range(s, min(s + 4, len(text) + 1))]
    chains = {}
    for span in draw(st.lists(st.sampled_from(spans), unique=True, max_size=14)):
        chains.setdefault(draw(st.integers(0, 3)), []).append(span)
    return Document.from_dict({"text": text, "clusters": list(chains.values())})
