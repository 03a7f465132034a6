"""The counts of the CoNLL Perl scorer and of the CorefUD scorer, on their own test files."""

import json
import re
from dataclasses import replace

import pytest

from zp_coref import read_documents
from zp_coref.metrics.pairing import pair_documents
from zp_coref.metrics.scoring import count_corpus
from zp_coref.metrics.settings import PRESETS, Settings

pytestmark = pytest.mark.filterwarnings("ignore::zp_coref.DataWarning")

NAMES = {
    "mentions": "mention", "zero": "corefud_zero", "coref_links": "blanc_links",
    "blanc_coref_links": "blanc_links",
    "noncoref_links": "blanc_non_links", "blanc_noncoref_links": "blanc_non_links",
}  # fmt: skip
# One span in two entities: the official scorers disagree, and we follow the Perl one.
DISPUTED = ("TC-A-8", "TC-A-9")


@pytest.fixture
def cases(data):
    return data / "scorer-cases"


def pairs(folder, key, response):
    return pair_documents(
        read_documents(folder / key), read_documents(folder / response), ignore_words=True
    )


def assert_counts(tally, expected, label):
    totals = tally.totals()
    for name, counts in expected.items():
        wanted = [
            counts[part] for part in ("recall_num", "recall_den", "precision_num", "precision_den")
        ]
        assert list(totals[NAMES.get(name, name)]) == pytest.approx(wanted), (label, name)


def test_perl_cases(cases):
    expected = json.loads((cases / "expected.json").read_text())["cases"]
    assert len(expected) == 113
    for name, case in expected.items():
        tally = count_corpus(pairs(cases, case["key"], case["response"]), PRESETS["conll"])
        blanc = case["metrics"].pop("blanc")
        overall = blanc.pop("overall")
        assert_counts(tally, case["metrics"] | blanc, name)
        found = [tally.scores()[f"blanc_{measure}"] for measure in ("recall", "precision")]
        assert found == pytest.approx([overall["recall_num"], overall["precision_num"]]), name


def test_corefud_cases_in_all_their_settings(cases):
    expected = json.loads((cases / "expected-corefud.json").read_text())["cases"]
    assert len(expected) == 100
    for name, case in expected.items():
        found = pairs(cases, case["key"], case["response"])
        by_setting = (expected["corefud/exact-match/TC-A-7"] if name.endswith(DISPUTED) else case)[
            "settings"
        ]
        for label, counts in by_setting.items():
            if "error" in counts:  # no DEPS, where the official scorer crashes: we align by place
                counts = by_setting[label.replace("dependent", "linear")]
            match, singletons, zeros = re.findall(r"=(\w+)", label)
            tally = count_corpus(found, Settings(singletons == "keep", True, match, zeros))
            assert_counts(tally, {k: v for k, v in counts.items() if k != "blanc"}, (name, label))


def test_ancora_against_the_perl_scorer(cases):
    folder = cases / "real-es_ancora"
    totals = count_corpus(
        pairs(folder, "key.conll.gz", "response.conll.gz"), PRESETS["conll"]
    ).totals()
    printed = re.findall(
        r"Recall: \((\S+) / (\S+)\).*?\((\S+) / (\S+)\)", (folder / "perl-all.txt").read_text()
    )
    names = [n for chain in ("muc", "bcub", "ceafm", "ceafe") for n in ("mention", chain)]
    for name, counts in zip(
        [*names, "mention", "blanc_links", "blanc_non_links"], printed[:-1], strict=True
    ):
        assert list(totals[name]) == pytest.approx(list(map(float, counts)))


@pytest.mark.parametrize(
    ("report", "changes", "n_metrics"),
    [
        ("corefud-default.txt", {}, 8),
        ("corefud-exact-singletons.txt", {"match": "exact", "keep_singletons": True}, 3),
    ],
)
def test_ancora_against_the_corefud_scorer(data, report, changes, n_metrics):
    found = pairs(
        data,
        "corefud/es_ancora-corefud-dev.conllu.gz",
        "scorer-cases/real-es_ancora/response.conllu.gz",
    )
    scores = count_corpus(found, replace(PRESETS["corefud"], **changes)).scores()
    text = (data / "scorer-cases/real-es_ancora" / report).read_text()
    printed = re.findall(r"(\w+)\s+Recall: (\S+)  Precision: (\S+)  F1: (\S+)", text)
    assert len(printed) == n_metrics
    for name, *values in printed:
        assert [
            f"{100 * scores[f'{NAMES.get(name, name)}_{m}']:.2f}"
            for m in ("recall", "precision", "f1")
        ] == values
    assert f"CoNLL score: {100 * scores['conll_f1']:.2f}" in text
