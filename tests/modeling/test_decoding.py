import math

import pytest
import torch

from tests.samples import marked
from zp_coref import Document
from zp_coref.modeling.decoding import decode_batch
from zp_coref.modeling.participants import join_participants


def decode(model, units, links, forms=None):
    """`units` maps (position, width) to a score, and `links` pairs of unit numbers to theirs."""
    n = len(units)
    candidates = [[j if (i, j) in links else -1 for j in range(n)] for i in range(n)]
    scores = [[0.0, *(links.get((i, j), -1e4) for j in range(n))] for i in range(n)]
    tables = [
        [[*u, 0] for u in units],
        list(units.values()),
        candidates,
        scores,
        [[9.0, 0, 0, 0]] * n,
    ]
    tables.append(
        [[9.0 * (form == own) for form, _ in model.config.forms] for own in forms or "他" * n]
    )
    example = model.processor.encode(Document("小王来了，小张走了，又来了，他好。"))
    return decode_batch([example], [torch.tensor([table]) for table in tables], model.config)[
        0
    ].document


UNITS = {(0, 2): 5.0, (5, 2): 5.0, (10, 0): 5.0, (14, 1): 5.0}
LINKS = {(2, 0): 3.0, (3, 2): 6.0, (3, 1): 3.0}


def test_to_zp_lets_a_unit_link_to_a_zero(make_joint):
    document = decode(make_joint(decoding="to_zp"), UNITS, LINKS)
    assert document.clusters == [[(0, 2), (10, 10), (14, 15)]]


def test_not_to_zp_takes_the_best_overt_candidate(make_joint):
    document = decode(make_joint(decoding="not_to_zp"), UNITS, LINKS)
    assert document.clusters == [[(0, 2), (10, 10)], [(5, 7), (14, 15)]]


def test_an_antecedent_is_the_first_overt_span_along_the_links(make_joint):
    units = {(0, 2): 5.0, (5, 0): 5.0, (10, 0): 5.0}
    zeros = decode(make_joint(), units, {(1, 0): 2.0, (2, 1): 9.0}).zeros
    assert [(z.offset, z.antecedent, z.form, z.role) for z in zeros] == [
        (5, (0, 2), "他", "subject"),
        (10, (0, 2), "他", "subject"),
    ]


def test_a_doubtful_link_further_back_lowers_the_score(make_joint):
    model, units = make_joint(), {(0, 2): 20.0, (5, 0): 20.0, (10, 0): 20.0}
    doubtful, certain = (
        decode(model, units, {(1, 0): first, (2, 1): 20.0}).zeros[1].score
        for first in (math.log(0.64 / 0.36), 20.0)
    )
    assert (doubtful, certain) == pytest.approx((0.8, 1), abs=1e-3)


@pytest.mark.parametrize(("weight", "antecedent"), [(0, (5, 7)), (1, (0, 2))])
def test_he_prefers_a_mention_that_goes_by_he(make_joint, weight, antecedent):
    units, links = {(0, 2): 5.0, (5, 2): 5.0, (14, 1): 5.0}, {(2, 0): 5.0, (2, 1): 6.0}
    document = decode(make_joint(agreement_weight=weight), units, links, "他她她")
    assert document.clusters == [[antecedent, (14, 15)]]


@pytest.mark.parametrize(
    ("threshold", "clusters"),
    [(0.6, [[(0, 2), (10, 10), (14, 15)]]), (0.7, [[(0, 2), (10, 10)]])],
)
def test_a_pronoun_is_linked_only_when_sure_of_its_way_to_a_noun(make_joint, threshold, clusters):
    links = {(2, 0): math.log(4), (3, 2): math.log(4)}  # 0.8 each
    assert decode(make_joint(link_threshold=threshold), UNITS, links).clusters == clusters


def test_a_doubtful_link_between_names_is_not_made(make_joint):
    found = [decode(make_joint(link_threshold=t), UNITS, {(1, 0): 0.3}).clusters for t in (0, 0.6)]
    assert found == [[[(0, 2), (5, 7)]], []]


def test_evidence_is_weighed_into_the_score(make_joint):
    curve = {"calibration": {"linked": [0.0, 0.0]}, "evidence_weights": {"linked": {"rival": -1.0}}}
    links = {(2, 0): 20 + math.log(3), (2, 1): 20.0}  # the rival has a quarter
    (zero,) = decode(make_joint(**curve), UNITS, links).zeros
    assert zero.score == pytest.approx(0.75, abs=1e-3)


@pytest.mark.parametrize(("keep", "expected"), [(False, []), (True, [10])])
def test_a_doubtful_gap_with_a_link_is_a_zero_only_as_in_the_paper(make_joint, keep, expected):
    document = decode(
        make_joint(keep_linked_zeros=keep), {(0, 2): 5.0, (10, 0): -1.0}, {(1, 0): 2.0}
    )
    assert [zero.offset for zero in document.zeros] == expected


def test_a_zero_without_an_antecedent_is_still_emitted(make_joint):
    document = decode(make_joint(), {(0, 0): 5.0}, {})
    assert document.clusters == []
    assert document.to_dict()["zeros"][0]["antecedent"] is None


def joined(markup, speakers):
    document = marked(markup)
    document.turns = Document.from_dialogue(
        zip(speakers, document.text.split("\n"), strict=True)
    ).turns
    return sorted(join_participants(document, {"我": "1sg", "你": "2sg"}))


def test_zeros_join_the_chain_of_their_speaker_or_addressee():
    clusters = joined("{1=你}去吗\n{2=我}去\n{3=我}也去\n{4 我}知道", "ABAB")
    assert clusters == [[(0, 0), (3, 3), (8, 9)], [(5, 5)]]


def test_the_addressee_among_three_speakers_is_unknown():
    assert joined("{1=你}去吗\n{2=我}去\n{3=我}不去", "ABC") == [[(0, 0)], [(3, 3)], [(5, 5)]]


def test_a_quoted_i_is_not_the_speaker():
    assert joined("{1=我}听到“{2=我}不去”", "A") == [[(0, 0)], [(3, 3)]]


@pytest.mark.parametrize(
    ("words", "speakers", "is_linked"),
    [("小王", "AB", True), ("他", "AA", False), ("我", "AA", True), ("我", "AB", False)],
)
def test_a_pronoun_is_not_linked_by_its_wording_alone(make_joint, words, speakers, is_linked):
    model, size = make_joint(antecedent_window=1), len(words)
    document = Document.from_dialogue(zip(speakers, [f"{words}来了", f"{words}走了"], strict=True))
    tables = [
        [[0, size, 0], [size, 1, 0], [size + 3, size, 0]],
        [5.0] * 3,
        [[-1], [-1], [0]],
        [[0.0, -1e4], [0.0, -1e4], [0.0, 5.0]],
        [[0.0] * 4] * 3,
        [[0.0] * len(model.config.forms)] * 3,
    ]
    example = model.processor.encode(document)
    (found,) = decode_batch([example], [torch.tensor([table]) for table in tables], model.config)
    assert found.document.clusters == [[(0, size), (size + 3, 2 * size + 3)]] * is_linked
