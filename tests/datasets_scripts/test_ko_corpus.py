import pytest

from tests.datasets_scripts.files import write
from zp_coref import Document, read_documents
from zp_coref.datasets_scripts.ko_corpus import with_proposals

PAIRS = [
    ("네, 내일 갈게요.", "Yes, I will go tomorrow.", [(3, "1sg", "저는")]),
    ("이따가 불러 줘.", "Call me later.", [(4, "1sg", "나를")]),
    ("같이 먹자.", "Let's eat together.", [(0, "1pl", "우리는")]),
    ("어디 살아?", "Where do you live?", [(0, "2sg", "너는")]),
    ("그 사람은 의사야.", "He is a doctor.", []),
    ("나는 학생이다.", "I am a student.", []),
    ("고맙습니다.", "Thank you.", []),
    ("가방이 크다.", "Her bag is big.", []),
]


@pytest.mark.parametrize(("korean", "english", "expected"), PAIRS)
def test_proposals(korean, english, expected):
    (document,) = with_proposals([Document(korean, extra={"translation": english})])
    assert [(zero.offset, zero.person, zero.form) for zero in document.zeros] == expected


@pytest.fixture
def markup(cli, tmp_path):
    write(
        tmp_path,
        "pairs.tsv",
        "en\tko\n" + "".join(f"{english}\t{korean}\n" for korean, english, _ in PAIRS),
    )
    assert cli("corpus", "candidates", tmp_path / "pairs.tsv", "-o", tmp_path / "a.za").code == 0
    return tmp_path / "a.za"


def test_candidates_are_markup_that_passes_its_own_check(cli, markup):
    lines = markup.read_text().splitlines()
    assert len(lines) == 4
    assert (
        lines[0] == '네, <za syn="sub" per="1" num="1" position="2">저는</za> 내일 갈게요.'
        "\tYes, I will go tomorrow.\tpairs-2"
    )
    assert cli("corpus", "check", markup, "--against", markup)[:2] == (0, "")


def test_check_finds_faults_against_the_english_and_a_second_labelling(cli, markup, tmp_path):
    wrong = write(
        tmp_path, "b.za", markup.read_text().replace('per="2" num="1"', 'per="3" num="2"')
    )
    code, out, _ = cli("corpus", "check", wrong, "--against", markup)
    assert code == 1
    assert out.splitlines() == [
        "pairs-5: 3pl is marked, but the English has no such pronoun.",
        "pairs-5: 너는 is 2sg, but is marked 3pl.",
        "pairs-5: the English has a 2sg pronoun that the Korean lacks, and it is not marked.",
        "pairs-5: the labellings differ: 3pl subject at 0 against 2sg subject at 0.",
    ]


def test_build_holds_out_only_corrected_sentences(cli, markup, tmp_path):
    options = [
        "--parallel",
        tmp_path / "pairs.tsv",
        "--not-dropped",
        3,
        "--test",
        1,
        "--validation",
        1,
    ]
    assert cli("corpus", "build", markup, "-o", tmp_path / "out", *options).code == 0
    splits = {path.stem: list(read_documents(path)) for path in (tmp_path / "out").iterdir()}
    assert {name: [d.extra["labelled_by"] for d in rows] for name, rows in splits.items()} == {
        "train": ["markup"] * 2 + ["rule"] * 3, "validation": ["markup"], "test": ["markup"],
    }  # fmt: skip
    assert len({d.text for rows in splits.values() for d in rows}) == 7
    table = [line.split() for line in cli("corpus", "stats", tmp_path / "out").out.splitlines()]
    assert all(row in table for row in (["0", "3"], ["1", "4"], ["subject", "3"], ["object", "1"]))
