import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import pipeline

from tests.datasets_scripts.files import write
from tests.markup_samples import knowing, srt
from zp_coref import DataWarning, InputError, load
from zp_coref.markup.cast_files import draft_cast, read_cast
from zp_coref.modeling.cast import as_cast
from zp_coref.resolver import Resolver

CAST = [{"name": "李老师", "aliases": ["小王"], "person": "3sg_f"}, {"name": "小张"}]
WORDS = ["小王", "李老师", "小张", "他", "她", "它", "我", "来了，", "又走了。", "很忙\n"]


@pytest.fixture(scope="module", params=["to_zp", "to_entity"])
def nlp(request, make_joint):
    model = make_joint(decoding=request.param, link_threshold=0.2, top_unit_ratio=1.0)
    model.unit_scorer.span_scorer.output.bias.data -= 0.5  # so that no longer span takes a name
    return Resolver(model)


@given(st.lists(st.sampled_from(WORDS), max_size=14).map("".join))
def test_a_member_is_one_chain_that_holds_no_other_member_and_no_other_pronoun(nlp, text):
    document = nlp(text, cast=CAST)
    chains = [[text[m[0] : m[1]] for m in chain] for chain in document.clusters]
    hers = [n for n, words in enumerate(chains) if {"小王", "李老师"} & set(words)]
    assert len(hers) <= 1 >= sum("小张" in words for words in chains)
    for number in hers:
        assert {"小张", "他", "它"}.isdisjoint(chains[number])
        zeros = [
            z for m, z in document.zeros_by_mention().items() if m in document.clusters[number]
        ]
        assert all(zero.is_participant or zero.form == "她" for zero in zeros)


def test_an_alias_and_a_speakers_own_i_join_the_member(nlp):
    turns = [("小张", "李老师来了，"), ("小王", "我很忙"), ("小张", "小王又走了。")]
    document = nlp.dialogue(turns, cast=CAST)
    assert any({(0, 3), (11, 13)} <= set(chain) for chain in document.clusters)
    assert all((0, 3) in chain for chain in document.clusters if (7, 8) in chain)
    assert document.turns[1].speaker == "小王"
    chat = nlp.chat(cast=CAST)
    assert [chat.add(*turn) for turn in turns][-1].clusters == document.clusters
    resolve = pipeline("zero-pronoun-resolution", model=nlp.model, cast=CAST)
    assert resolve([document.text])[0]["clusters"] == nlp(document.text, CAST).to_dict()["clusters"]


def test_a_member_is_restored_by_name_and_pronoun_and_is_i_in_their_own_turn():
    nlp = knowing("{1 小王}来了。{1=他}坐下，{1=他}笑了。\n{1=他}很忙。")
    turns = [("A", "小王来了。坐下，笑了。"), ("李老师", "很忙。")]
    cast = [CAST[0] | {"aliases": "小王、老李"}]
    restored = nlp(text := "\n".join(line for _, line in turns), cast=cast).restore().text
    assert restored == "小王来了。李老师坐下，她笑了。\n李老师很忙。"
    assert nlp.dialogue(turns, cast=cast).restore().text.endswith("\n我很忙。")
    assert nlp.chunks(text, 5, cast=cast)[1].text.startswith("李老师坐下")


FILES = {
    "a.csv": "name,aliases,pronoun\n李老师,小王,she\n小张,,\n",
    "B.CSV": "\ufeff演员表\r\nGender; Name ;Alias\r\n女;李老师 ;小王、\r\n;;\r\n;小张\r\n",
    "c.tsv": "name\taliases\tperson\tmentions\n李老师\t小王\tShe/Her\t9\n小张\n",
    "d.yaml": "- {name: 李老师, aliases: [小王], person: 3sg_f}\n- 小张\n",
    "e.yml": "cast:\n  李老师:\n    Aliases: 小王\n    pronoun: 她\n  小张:\n",
    "f.json": json.dumps(CAST, ensure_ascii=False),
}


@pytest.mark.parametrize("name", FILES)
def test_a_cast_file_reads_as_people_type_it(tmp_path, name):
    assert read_cast(write(tmp_path, name, FILES[name].encode())) == as_cast(CAST)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.csv",
            "name,aliases\n林悦,小林\n林峰,小林\n",
            "line 3: 小林 already names 林悦.*line 2",
        ),
        ("a.csv", "name,pronoun\n林悦,你\n", "line 2: '你' is no pronoun"),
        ("a.csv", "name,aliases\n,小林\n", "line 2: a name is text"),
        ("a.csv", "name,aliases\n林悦,小林,阿悦\n", "line 2: this row"),
        ("a.csv", "林悦,小林\n", "has the column name"),
        ("a.csv", "name\n林悦\n```", "line 3: a name is text"),
        ("a.csv", "", "names nobody"),
        ("a.yaml", "- name: 林悦\n- nmae: 林峰\n", "line 2: there is no key 'nmae'"),
        ("a.yaml", "- 林悦\n\t- 林峰: [\n", "line 2: .*Mend the YAML"),
    ],
)
def test_a_bad_cast_names_the_row(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read_cast(write(tmp_path, name, content))


def test_a_cast_in_python_is_checked_too(nlp, korean_folder):
    for cast, message in (("林悦", "is a list"), (["林悦", {"aliases": ["a"]}], "cast member 2")):
        with pytest.raises(InputError, match=message):
            nlp("好", cast=cast)
    with pytest.warns(DataWarning, match="a cast changes nothing"):
        load(korean_folder)("밥 먹었니?", cast=["민수"])


def test_a_draft_lists_people_and_guesses_no_sex():
    nlp = knowing(
        "{1 林悦}见了{2 赵敏}。{1 小林}笑了，{1 她}走了。{2=他}没走。{3 书}厚，{3=它}重。"
    )
    document = nlp("林悦见了赵敏。小林笑了，她走了。没走。书厚，重。")
    assert draft_cast([document], 9) == [("林悦", "小林", "she", 3), ("赵敏", "", "", 2)]


def test_a_draft_can_be_given_back(cli, joint_folder, tmp_path):
    film = write(tmp_path, "a.srt", srt("[=林悦] 小王来了，又走了。", "老周：他没有吃饭。"))
    assert cli("cast", film, "-m", joint_folder, "-o", tmp_path / "cast.csv").code == 0
    assert "'=林悦" in (tmp_path / "cast.csv").read_text("utf-8")
    assert {"=林悦", "老周"} <= read_cast(tmp_path / "cast.csv").members.keys()
    for command in ("restore", "predict", "show"):
        assert cli(command, film, "-m", joint_folder, "--cast", tmp_path / "cast.csv")[::2] == (
            0,
            "",
        )
