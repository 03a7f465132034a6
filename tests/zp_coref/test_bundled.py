"""The trained models, on their own predictions."""

import json

import pytest

from tests.datasets_scripts.files import write
from zp_coref import load
from zp_coref.checkpoints.locating import BUNDLED, bundled_names
from zp_coref.modeling.settings import FORMAT_VERSION


def test_a_name_goes_before_each_dropped_subject(cli):
    text = "小王昨天去了北京，见了一位老朋友，今天早上才回来。"
    assert cli("restore", "--style", "names", "--text", text) == (
        0, "小王昨天去了北京，小王见了一位老朋友，小王今天早上才回来。\n", "",
    )  # fmt: skip


def test_a_sentence_with_nothing_to_link_is_unchanged():
    document = load("zh")("今天下雨。")
    assert (document.zeros, document.clusters, document.restore().text) == ([], [], "今天下雨。")


def test_traditional_script_is_read_and_written():
    nlp = load("zh")
    assert (
        nlp("陳老師來了，帶了三本書。").antecedents()
        == nlp("陈老师来了，带了三本书。").antecedents()
        == {(6, 6): (0, 3)}
    )
    assert nlp("學生們來了，帶了三本書。").restore().text == "學生們來了，他們帶了三本書。"
    assert nlp("妳看過牠嗎\n看過").zeros == nlp("你看过它吗\n看过").zeros != []


@pytest.fixture(scope="module")
def auto():
    return load("auto")


@pytest.fixture(scope="module")
def zh(auto):
    return auto.for_text("中文")


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("赵海涛是一名教师，住在北京。\n赵志强是一名医生，住在西安。", "医生，[赵志强]住在西安。"),
        ("王芳对李明说：“我明天去上海，下周才回来。”他点了点头。", "”[李明]点了点头。"),
        ("李明和他的妹妹去了公园。她买了一个风筝。", "。[李明的妹妹]买了一个风筝。"),
        ("😀小王昨天去了北京，见了一位老朋友。", "，[小王]见了一位老朋友。"),
        ("林悦，还没走？\n吃饭了吗？", "\n[你]吃饭了吗？"),
        ("老周今天怎么没来？\n请假了。\n我回来了。\n爸睡了吗？\n早睡了。", "\n[爸]早睡了。"),
        ("赵敏是公司创始人。曾在德国工作十年，2014年回国。", "，[赵敏]2014年回国。"),
        ("远航科技去年交付新车12万辆，同比增长四成。", "万辆，同比增长四成。"),
    ],
)
def test_chinese_referents(zh, text, ending):
    assert zh(text).restore(pronouns=True, brackets=True).text.endswith(ending)


def test_ten_look_alike_people_stay_ten(zh):
    names = "赵海涛 赵志强 赵海燕 李建国 李建华 王秀英 王秀兰 张伟 张伟民 刘洋".split()
    jobs = "教师 医生 律师 工人 司机 护士 会计 记者 厨师 画家".split()
    document = zh("\n".join(f"{n}是一名{j}，住在北京。" for n, j in zip(names, jobs, strict=True)))
    assert [edit.text for edit in document.restore().edits] == names


def test_a_speaker_who_was_called_by_name_is_i(zh):
    document = zh.dialogue([("陈浩", "林悦，吃饭了吗？"), ("林悦", "还没呢，不太饿。")])
    assert document.restore().text.endswith("，我不太饿。")


def test_a_dropped_i_joins_its_speakers_chain():
    document = load("zh").dialogue([("A", "你去过杭州吗？"), ("B", "去过，很喜欢那里。")])
    assert (document.zeros[0].offset, document.zeros[0].person) == (8, "1sg")
    assert any({(0, 1), (8, 8)} <= set(cluster) for cluster in document.clusters)


@pytest.mark.parametrize("name", ["zh", "zh-fast"])
def test_a_name_that_returns_many_windows_later_joins_its_chain(name):
    between = "".join(f"第{n}天下了雨，路上没有人，店里也很安静。" for n in range(80))
    text = f"林秀英是医生，她住在河边。\n{between}\n林秀英终于回来了。"
    last = text.rindex("林秀英")
    assert any({(0, 3), (last, last + 3)} <= set(chain) for chain in load(name)(text).clusters)


@pytest.mark.slow
def test_the_first_releases_japanese_model_stays_as_ja_kyoto(cli):
    text = "白川橋は、岐阜県にある吊り橋である。1926年に完成した。"
    assert (
        cli("restore", "-m", "ja-kyoto", "--min-score", "0", "--text", text).out
        == "白川橋は、岐阜県にある吊り橋である。1926年に白川橋が完成した。\n"
    )


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("한강 작가가 누구예요?\n언제 노벨상을 받았어요?", ["한강 작가는"]),
        ("변호사 되고 싶대.", []),
        ("김민수는 부산에서 태어났다. 서울로 이사했다. 그는 교사다.", ["김민수는", "김민수는"]),
        ("白川橋は、岐阜県にある吊り橋である。1926年に完成した。", ["白川橋は"]),
        (
            "もうご飯食べた？\nまだ食べてない。\n田中さんは来た？\nさっき帰ったよ。",
            ["あなたは", "私は", "田中さんは"],
        ),
        ("雨が降っています。", []),
    ],
)
def test_korean_and_japanese_referents(auto, text, written):
    assert [edit.text.strip() for edit in auto(text).restore(pronouns=True).edits] == written


@pytest.mark.parametrize("model", ["ko", "ko-doc"])
def test_korean_gets_a_polite_subject_where_one_is_missing(cli, model):
    text = "내일 학교에 가도 되나요?"
    assert cli("restore", "-m", model, "--text", text).out in (f"제가 {text}\n", f"저는 {text}\n")
    assert cli("restore", "-m", model, "--text", text, "--skip-person", "1sg").out == f"{text}\n"
    assert cli("restore", "-m", model, "--text", "비가 옵니다.").out == "비가 옵니다.\n"


@pytest.mark.parametrize(
    ("template", "n_zeros"),
    [
        ("저는 2024. 3. 5. 서류를 제출했습니다.", 0),
        ("{}어제 서류를 냈습니다.😀 {}혹시 자료를 먼저 보셨어요?", 2),
        ("{}어제 서류를 냈습니다.\u200b{}혹시 자료를 먼저 보셨어요?", 2),
        ("비가 옵니다. --{}어제 서류를 냈습니다.", 1),
        ("1. {}어제 서류를 냈습니다.", 1),
    ],
)
def test_korean_zeros_open_sentences_as_they_are_written(template, n_zeros):
    restored = load("ko", backend="onnx")(template.replace("{}", "")).restore()
    assert restored.text == template.format(*(edit.text for edit in restored.edits))
    assert len(restored.edits) == n_zeros


def test_nothing_korean_is_written_before_a_particle():
    text = "Ctrl + [. 를 눌렀어요."
    assert text.index("를") not in {z.offset for z in load("ko", backend="onnx")(text).zeros}


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gb18030", "小王来了，又走了。"),
        ("big5", "陳老師來了，帶了三本書。"),
        ("cp949", "내일 학교에 가도 되나요?"),
    ],
)
def test_legacy_encodings_give_the_result_of_utf8_once_named(cli, tmp_path, encoding, text):
    path = write(tmp_path, "a.txt", text.encode(encoding))
    assert "--encoding" in cli("restore", path).err
    assert (
        text
        != cli("restore", path, "--encoding", encoding).out
        == cli("restore", stdin=text.encode()).out
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "corpus"),
    [
        *[("zh", "zh-wide"), ("zh-fast", "zh-coref"), ("ko", "ko-pronouns")],
        *[("ko-doc", "ko-coref"), ("ja", "ja-coref"), ("ja-kyoto", "ja-wac")],
    ],
)
def test_the_card_states_the_scores_that_the_model_gets(cli, data, name, corpus):
    card = json.loads((BUNDLED / name / "config.json").read_text())["card"]
    stated = card["scores"][f"{corpus} test"]
    gold = f"wac:test:{data / corpus}" if name == "ja-kyoto" else data / corpus / "test.jsonl"
    found = json.loads(cli("evaluate", gold, "--model", name, "--json").out)
    assert {key: found[key] for key in stated} == pytest.approx(stated, abs=0.005)


def test_bundled_models_are_small_and_versioned():
    assert sum(path.stat().st_size for path in BUNDLED.rglob("*.safetensors")) < 80e6
    assert (BUNDLED / "zh/update.safetensors").stat().st_size < 12e6
    for name in bundled_names():
        assert (
            json.loads((BUNDLED / name / "config.json").read_text())["format_version"]
            <= FORMAT_VERSION
        )
        assert "Not recorded" not in (BUNDLED / name / "README.md").read_text()
