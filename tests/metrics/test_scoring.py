import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from scipy.stats import ttest_rel

from tests.samples import CHINESE, KOREAN, korean, labelled, marked
from zp_coref import DataWarning, Document, InputError, score
from zp_coref.metrics import assignment
from zp_coref.metrics.pairing import pair_documents
from zp_coref.metrics.scoring import count_corpus
from zp_coref.metrics.settings import Settings
from zp_coref.metrics.significance import compare, confidence_intervals
from zp_coref.modeling.document import Labelled

pytestmark = pytest.mark.filterwarnings("ignore::zp_coref.DataWarning")

all_settings = st.builds(Settings, st.booleans(), st.booleans())
corpora = st.lists(st.tuples(labelled(), labelled()), min_size=1, max_size=4)


def tally(gold, predicted, settings=None):
    return count_corpus(pair_documents(gold, predicted), settings or Settings())


def measures(scores, name):
    return scores[f"{name}_precision"], scores[f"{name}_recall"]


@given(st.lists(labelled(), min_size=1, max_size=3), all_settings)
def test_a_key_scores_one_against_itself(documents, settings):
    for name, counts in tally(documents, documents, settings).totals().items():
        # Not every zero gets written: some are redundant, and some have no name or pronoun.
        wanted = [counts.predicted, counts.gold] if name == "restoration" else [counts.gold] * 2
        assert list(counts) == pytest.approx([*wanted, wanted[0], wanted[0]]), name


@given(corpora, all_settings)
def test_swapping_sides_swaps_precision_and_recall(corpus, settings):
    first, second = zip(*corpus, strict=True)
    forward, backward = (
        tally(first, second, settings).totals(),
        tally(second, first, settings).totals(),
    )
    # These ask whether an answer is among the gold ones, which has a direction.
    for name in forward.keys() - {"zp_resolution", "corefud_zero", "restoration"}:
        assert list(forward[name]) == pytest.approx([*backward[name][2:], *backward[name][:2]]), (
            name
        )


@given(corpora, all_settings, st.randoms())
def test_order_never_matters(corpus, settings, rng):
    def shuffled(items):
        return rng.sample(list(items), len(items))

    def scrambled(records):
        return shuffled(
            [
                r
                | {
                    "clusters": shuffled([shuffled(c) for c in r["clusters"]]),
                    "zeros": shuffled(r["zeros"]),
                }
                for r in records
            ]
        )

    gold, predicted = (
        [d.to_dict() | {"id": n} for n, d in enumerate(side)] for side in zip(*corpus, strict=True)
    )
    expected = tally(gold, predicted, settings).scores()
    assert tally(scrambled(gold), scrambled(predicted), settings).scores() == pytest.approx(
        expected
    )


@pytest.mark.parametrize("largest_dense", [0, 10**6])
@pytest.mark.parametrize("seed", range(20))
def test_the_sparse_assignment_is_optimal(monkeypatch, largest_dense, seed):
    monkeypatch.setattr(assignment, "_LARGEST_DENSE_TABLE", largest_dense)
    rng = np.random.default_rng(seed)
    table = rng.integers(1, 6, (12, 9)) / 7 * (rng.random((12, 9)) < 0.25)
    chosen = assignment.best_assignment(
        {(int(r), int(c)): table[r, c] for r, c in zip(*table.nonzero(), strict=True)}
    )
    assert len({r for r, _ in chosen}) == len({c for _, c in chosen}) == len(chosen)
    assert sum(table[pair] for pair in chosen) == pytest.approx(
        table[linear_sum_assignment(table, True)].sum()
    )


@pytest.mark.parametrize(
    ("metric", "precision", "recall"),
    [
        ("mention", 5 / 6, 5 / 6),
        ("muc", 2 / 4, 2 / 4),
        ("bcub", (4 / 2 + (4 + 1) / 4) / 6, ((4 + 1) / 4 + 4 / 2) / 6),
        ("ceafm", 4 / 6, 4 / 6),
        ("ceafe", (4 / 6 + 4 / 6) / 2, (4 / 6 + 4 / 6) / 2),
        ("lea", (2 + 4 / 6) / 6, (4 / 6 + 2) / 6),
    ],
)
def test_chain_scores_by_hand(metric, precision, recall):
    """abcd ef against ab cefg."""
    gold, predicted = (
        marked("{1 a}{1 b}{1 c}{1 d}{2 e}{2 f}g"),
        marked("{1 a}{1 b}{2 c}d{2 e}{2 f}{2 g}"),
    )
    assert measures(score([gold], [predicted]), metric) == pytest.approx((precision, recall))


@pytest.mark.parametrize(
    ("metric", "precision", "recall"),
    [
        ("mention", 4 / 5, 1),
        ("muc", 2 / 4, 1),
        ("bcub", (4 + 4) / 5 / 5, 1),
        ("ceafm", 2 / 5, 2 / 4),
        ("ceafe", 4 / 7, 4 / 7 / 2),
        ("lea", 2 / 10, 1),
        ("blanc", (2 / 10 + 0) / 2, (1 + 0) / 2),
    ],
)
def test_two_chains_fused_by_hand(metric, precision, recall):
    gold, predicted = marked("{1 a}{1 b}{2 c}{2 d}e"), marked("{1 a}{1 b}{1 c}{1 d}{1 e}")
    assert measures(score([gold], [predicted]), metric) == pytest.approx((precision, recall))


def test_corefuds_zero_score_accepts_a_link_to_an_earlier_zero():
    gold = marked("{1 王}{2 李}来，{1=他}走，{1=他}跑")
    predicted = marked("{1 王}{2 李}来，{2=他}走，{2=他}跑")
    scores = score([gold], [predicted], keep_zeros=True)
    assert (scores["corefud_zero_recall"], scores["zp_resolution_recall"]) == (1 / 2, 0)


@pytest.mark.parametrize(
    ("predicted", "precision", "recall"),
    [
        ("{1 小王}见{2 小李}。{1=他}走了。{3=我}没去。", 1, 1),
        ("{1 小王}见{2 小李}。{2=他}走了。{3=我}没去。", 1 / 2, 1 / 2),  # another name
        ("{1 小王}见{2 小李}。{1=他}走了。{3=你}没去。", 1 / 2, 1 / 2),  # another person
        ("{1 小王}见{2 小李}。{1=他}走了。{1=他}没去。", 1 / 2, 1 / 2),  # a name for "I"
        ("{1 小王}见{2 小李}。走{1>他}了。{3=我}没去。", 1 / 2, 1 / 2),  # another place
        ("{1 小王}见{2 小李}。{4=他}走了。{3=我}没去。", 1, 1 / 2),  # found, and not written
    ],
)
def test_restoration_judges_what_is_written(predicted, precision, recall):
    gold = marked("{1 小王}见{2 小李}。{1=他}走了。{3=我}没去。")
    assert measures(score([gold], [marked(predicted)]), "restoration") == (precision, recall)


def test_a_right_antecedent_in_a_fused_chain_restores_the_wrong_name():
    gold = marked("{1 小王}来了。{2 小李}到了，{2 他}笑了。{2=他}走了。")
    predicted = marked("{1 小王}来了。小李到了，{1 他}笑了。{1=他}走了。")
    scores = score([gold], [predicted])
    assert (scores["zp_resolution_f1"], scores["restoration_f1"]) == (1, 0)


def test_zero_scores_by_hand():
    gold = marked("{3=我}看{1 王}和{2 李}，{1 他}来，{1=他}走，{2=他}跑，{2=他}停，飞")
    zeros = [(0, None), (8, [1, 2]), (10, [1, 2]), (12, None), (14, [3, 4])]
    predicted = {"text": gold.text, "zeros": [{"offset": o, "antecedent": a} for o, a in zeros]}
    scores = score([gold], [predicted])
    assert measures(scores, "zp_detection") == (4 / 5, 1)
    assert measures(scores, "zp_anaphoric_detection") == (2 / 3, 2 / 3)
    assert measures(scores, "zp_resolution") == (1 / 3, 1 / 3)


def test_the_order_of_zeros_in_one_gap_does_not_count():
    gold, predicted = marked("{1 王}{2 书}，{1=他}{2>它}读"), marked("{1 王}{2 书}，{2>它}读")
    assert measures(score([gold], [predicted]), "zp_resolution") == (1, 1 / 2)


def test_zeros_and_singletons_are_in_the_chains_only_on_request():
    gold, predicted = (
        marked("{1 王}来，{1=他}走，{2 李}到，{2 他}笑"),
        marked("{1 王}来，走，{2 李}到，{2 他}笑"),
    )
    assert score([gold], [predicted])["mention_recall"] == 1
    assert score([gold], [predicted], keep_zeros=True)["mention_recall"] == 2 / 4
    assert (
        score([gold], [predicted], keep_zeros=True, keep_singletons=True)["mention_recall"] == 3 / 4
    )


def test_counts_are_summed_over_the_corpus():
    gold = [marked("{1 甲}{1 乙}{1 丙}{1 丁}"), marked("{1 甲}{1 乙}")]
    assert score(gold, [gold[0], marked("甲乙")])["muc_recall"] == 3 / 4


def test_type_scores_are_micro_averaged_over_the_dropped_classes():
    answers = [KOREAN[0], korean("[나는/1sg/subject]밥 먹었니?"), Document(KOREAN[2].text)]
    answers += [
        korean("[나는/1sg/subject]눈이 많이 내린다."),
        korean("나는 [그가/3sg_m/subject]책을 읽는다."),
    ]
    scores = score(KOREAN, [replace(answer, id=None) for answer in answers])
    assert measures(scores, "zp_type") == (1 / 4, 1 / 3)
    assert measures(scores, "zp_person") == (1 / 4, 1 / 4)


def test_partial_labels_are_scored_only_where_they_are_complete():
    gold, predicted = marked("{1 王}来，{1=他}走，跑"), marked("{1 王}来，{1=他}走，{1=他}跑")
    assert score([gold], [predicted])["zp_detection_precision"] == 1 / 2
    for labels in (Labelled(zeros=False), Labelled(end=4)):
        assert score([replace(gold, labelled=labels)], [predicted])["zp_detection_f1"] == 1


def test_texts_may_differ_in_white_space():
    gold, predicted = (
        marked("{1 小王}来了\n{1=他}见{1 自己}"),
        marked(" {1 小王} 来 了{1=他} 见 {1 自己}"),
    )
    scores = score([gold], [predicted])
    assert scores["conll_f1"] == scores["zp_resolution_f1"] == 1


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        (CHINESE[1:], "no prediction for document a"),
        ([*CHINESE, KOREAN[0]], "no gold document for document k1"),
        ([*CHINESE, CHINESE[0]], "predicted document a occurs twice"),
        (
            [replace(CHINESE[0], text="小李" + CHINESE[0].text[2:]), *CHINESE[1:]],
            "document a: the texts differ",
        ),
        ([replace(d, id=None) for d in CHINESE[1:]], "5 gold documents and 4 predicted"),
        ([{"id": "a", "text": "x", "clusters": [[[0, 1.5]]]}], "predicted document a: mention"),
        ([{"id": "a", "text": "x", "chains": []}], "document a has no labels"),
        (["小王来了"], "document 1 has no labels"),
    ],
)
def test_mismatched_input_is_an_error_that_names_the_document(predictions, message):
    with pytest.raises(InputError, match=message):
        score(CHINESE, predictions)


def test_head_match_without_heads_is_an_error():
    with pytest.raises(InputError, match="document a has no mention heads"):
        score(CHINESE, CHINESE, match="head")


@pytest.mark.parametrize(
    ("gold", "predicted", "message"),
    [
        ("{1 甲}{2 乙}丙", "{1 甲}{2 乙}丙", "nothing to score"),
        ("{1 甲}{1 乙}丙", "甲乙丙", "hold no chains"),
        ("{1 甲}{1 乙}丙", "{1 甲{1 乙丙}}", "exclusive"),
    ],
)
def test_a_zero_score_is_never_silent(gold, predicted, message):
    with pytest.warns(DataWarning, match=message):
        assert score([marked(gold)], [marked(predicted)])["conll_f1"] == 0


def system(n_documents, accuracy, seed):
    rng = random.Random(seed)
    right, wrong = marked("{1 甲}{1 乙}丙"), marked("{1 甲}乙{1 丙}")
    return tally(
        [right] * n_documents,
        [right if rng.random() < accuracy else wrong for _ in range(n_documents)],
    )


def test_intervals_have_the_width_that_theory_gives():
    found = system(400, 0.7, 0)
    mean = found.scores()["muc_f1"]
    margin = 1.96 * (mean * (1 - mean) / 400) ** 0.5
    assert confidence_intervals(found)["muc_f1"] == pytest.approx(
        (mean - margin, mean + margin), abs=0.006
    )


def test_paired_tests_tell_a_real_difference_from_noise():
    good, twin, bad = system(300, 0.8, 1), system(300, 0.8, 2), system(300, 0.55, 3)
    real, noise, same = (compare(good, other, 500)["muc_f1"] for other in (bad, twin, good))
    assert (
        max(real.bootstrap_p, real.t_test_p) < 0.01 < 0.05 < min(noise.bootstrap_p, noise.t_test_p)
    )
    assert noise.low < 0 < real.low < real.difference < real.high
    assert same == (0, 0, 0, 1, 1)
    folds = ([side.scores(slice(n, None, 10))["muc_f1"] for n in range(10)] for side in (good, bad))
    assert real.t_test_p == ttest_rel(*folds).pvalue
