from dataclasses import replace

import numpy as np
import pytest
import torch
from transformers import BertConfig

from tests.modeling import literal
from tests.samples import CHINESE
from zp_coref import Document, InputError
from zp_coref.modeling import antecedent_scorer
from zp_coref.modeling.batching import IGNORE
from zp_coref.modeling.configuration_joint import PRESETS, JointCorefConfig
from zp_coref.modeling.document import Labelled, is_zero
from zp_coref.modeling.gap_encoders import GAP_ENCODERS
from zp_coref.modeling.modeling_joint import JointCorefModel
from zp_coref.modeling.pair_features import PairFeatures
from zp_coref.modeling.units import UnitTable, describe_units

AS_IN_THE_PAPER = {
    "pair_features": ["distance", "speaker", "genre"], "pronoun_weight": 0.0, "far_antecedents": 0,
    "antecedent_window": None, "segment_length": 14, "top_unit_ratio": 1.5, "detection_weight": 0.2,
}  # fmt: skip


def run(model, documents):
    return model(
        **model.processor([model.processor.encode(d, with_labels=True) for d in documents])
    )


def gradients(model, loss):
    found = torch.autograd.grad(
        loss, list(model.parameters()), allow_unused=True, materialize_grads=True
    )
    return dict(zip(dict(model.named_parameters()), found, strict=True))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"representation_interaction": True},
        {"score_interaction": "max", "clamp_interaction": True},
        {"score_interaction": "mean", "depth": 3, "gap_layers": 2},
        {
            "representation_interaction": True,
            "score_interaction": "max",
            "depth": 2,
            "head_size": None,
            "unit_size": None,
        },
        {"representation_interaction": True, "score_interaction": "mean", "slots_per_gap": 2},
        {"antecedent_window": 5, "max_antecedents": 3, "top_unit_ratio": 0.5, "min_units": 0},
        {"task": "mentions", "score_interaction": "max"},
        {"task": "zeros"},
    ],
    ids=str,
)
@pytest.mark.parametrize("document", CHINESE[1:3], ids=["story", "chat"])
def test_values_and_gradients_equal_the_literal_equations(
    make_joint, monkeypatch, settings, document
):
    monkeypatch.setattr(antecedent_scorer, "_CPU_BLOCK", 4)
    model = make_joint(**AS_IN_THE_PAPER | settings).double()
    example = model.processor.encode(document, with_labels=True)
    assert len(example.segments) == 2
    output = model(**model.processor([example]))
    kept, unit_scores, links, loss = literal.run(model, example)

    assert [tuple(unit) for unit in output.units[0].tolist()] == kept
    assert output.unit_scores[0].tolist() == pytest.approx(
        [unit_scores[u].item() for u in kept], abs=1e-5
    )
    for candidates, scores, expected in zip(
        output.candidates[0].tolist(), output.link_scores[0].tolist(), links, strict=True
    ):
        found = {j: s for j, s in zip([None, *candidates], scores, strict=True) if j != -1}
        assert found == pytest.approx({j: s.item() for j, s in expected.items()}, abs=1e-5)
    assert output.loss.item() == pytest.approx(loss.item(), rel=1e-6)
    torch.testing.assert_close(
        gradients(model, output.loss), gradients(model, loss), atol=1e-4, rtol=1e-4
    )


def test_gaps_cannot_change_token_vectors(make_joint):
    encoder = make_joint(gap_layers=2).gap_encoder
    hidden, mask = torch.randn(1, 9, 16), torch.ones(1, 9, dtype=torch.bool)
    tokens, gaps = encoder(hidden, mask, None)
    torch.nn.init.normal_(encoder.gap.weight)
    new_tokens, new_gaps = encoder(hidden, mask, None)
    assert torch.equal(tokens, new_tokens)
    assert not torch.allclose(gaps, new_gaps)


@pytest.mark.parametrize("gap_encoder", GAP_ENCODERS)
def test_padding_and_batch_mates_change_nothing(make_joint, gap_encoder):
    model = make_joint(
        gap_encoder=gap_encoder,
        segment_length=24,
        representation_interaction=True,
        score_interaction="max",
        depth=2,
    ).double()
    documents = [CHINESE[4], CHINESE[1], Document(""), CHINESE[2], CHINESE[0]]
    together = run(model, documents)
    alone = [run(model, [document]) for document in documents]
    assert together.loss.item() == pytest.approx(
        sum(o.loss.item() for o in alone) / len(alone), rel=1e-5
    )
    for row, own in enumerate(alone):
        n_units = own.units.shape[1]
        assert (together.units[row, n_units:] == IGNORE).all()
        for name in list(own)[1:]:
            torch.testing.assert_close(
                together[name][row, :n_units], own[name][0], atol=1e-5, rtol=1e-5
            )


def test_the_final_gap_and_each_gap_between_segments_is_one_unit(make_joint):
    model = make_joint(segment_length=8, max_span_width=1, min_units=100)
    example = model.processor.encode(Document("小王来了。又走了"))
    units = model(**model.processor([example])).units[0].tolist()
    assert len(example.segments) == 2
    assert [example.gap_offset(p, None) for p, width, _ in units if not width] == list(range(9))


def test_a_namesake_from_before_the_window_is_a_candidate(make_joint):
    model = make_joint(max_span_width=1, min_units=100, antecedent_window=2, task="mentions")
    output = run(model, [Document("王来了又走没有吃饭王")])
    assert set(output.candidates[0, -1].tolist()) == {-1, 0, 7, 8}


def test_the_match_feature_grades_shared_tokens(make_joint):
    model = make_joint()
    example = model.processor.encode(Document("小王 小王老师 王 小张 好 小王 王老 小来了"))
    units = [(0, 2), (3, 4), (3, 2), (8, 1), (10, 2), (13, 1), (15, 2), (21, 0), (21, 3)]
    table = describe_units(np.array([[*unit, 0] for unit in units]), example.features, model.config)
    pairs = PairFeatures(UnitTable(*map(torch.tensor, table)))
    i, j = torch.arange(1, 9)[:, None], torch.tensor([[0], [1], [0], [0], [0], [0], [0], [0]])
    assert pairs.match(i, j).flatten().tolist() == [3, 6, 4, 2, 0, 5, 0, 1]


def test_baselines_predict_only_their_own_task(make_joint):
    mentions = [d.document for d in make_joint(task="mentions").decode(CHINESE)]
    assert any(d.clusters for d in mentions)
    assert not any(d.zeros for d in mentions)
    zeros = [d.document for d in make_joint(task="zeros").decode(CHINESE)]
    assert any(d.antecedents() for d in zeros)
    assert all(sum(not is_zero(m) for m in cluster) <= 1 for d in zeros for cluster in d.clusters)


def test_gold_units_survive_pruning_in_training_only(make_joint):
    model = make_joint(min_units=3, top_unit_ratio=0.01)
    gold = model.processor.encode(CHINESE[0], with_labels=True).labels[:, :3].tolist()
    assert run(model.train(), CHINESE[:1]).units[0].tolist() == gold
    assert run(model.eval(), CHINESE[:1]).units[0].tolist() != gold


def test_partial_labels_teach_nothing_about_what_they_leave_out(make_joint):
    model = make_joint()
    full = run(model, CHINESE[:1]).loss
    assert run(model, [replace(CHINESE[0], labelled=Labelled(zeros=False))]).loss < full
    assert run(model, [replace(CHINESE[0], labelled=Labelled(end=5))]).loss < full
    nothing = Document(CHINESE[0].text, labelled=Labelled(False, False, False))
    assert run(model, [nothing]).loss == 0
    only_zeros = replace(
        CHINESE[0], clusters=[], labelled=Labelled(chains=False, antecedents=False)
    )
    model.config.pronoun_weight = 0
    found = gradients(model, run(model, [only_zeros]).loss)
    assert found["unit_scorer.gap_scorer.output.bias"].any()
    assert not any(
        g.any() for name, g in found.items() if "span_scorer" in name or "antecedent" in name
    )


def test_merging_low_rank_updates_keeps_the_outputs(make_joint):
    model = make_joint(frozen_layers=1, low_rank=2)
    before = run(model, CHINESE).loss.item()
    for name, parameter in model.named_parameters():
        if name.endswith(".up"):
            assert ".layer.1." in name
            torch.nn.init.normal_(parameter, std=0.3)
    updated = run(model, CHINESE).loss.item()
    model.merge_low_rank()
    assert updated != pytest.approx(before)
    assert run(model, CHINESE).loss.item() == pytest.approx(updated, rel=1e-4)
    assert not any(name.endswith(".up") for name in model.state_dict())


def test_mixed_precision_gives_a_close_loss_and_finite_gradients(make_joint):
    model = make_joint(
        representation_interaction=True, score_interaction="mean", depth=2, low_rank=2
    ).requires_grad_()
    with torch.autocast("cpu", torch.bfloat16):
        loss = run(model, CHINESE).loss
    assert loss.item() == pytest.approx(run(model, CHINESE).loss.item(), rel=0.1)
    assert all(g.isfinite().all() for g in gradients(model, loss).values())


def test_the_paper_preset_builds_the_authors_network():
    with torch.device("meta"):
        model = JointCorefModel(JointCorefConfig(encoder_config=BertConfig(), **PRESETS["paper"]))
    shapes = {name: tuple(weight.shape) for name, weight in model.named_parameters()}
    span = 3 * 768 + 20  # Eq. 4
    assert shapes["unit_scorer.span_scorer.hidden.weight"] == (3000, 2 * span)  # Eq. 9
    assert shapes["antecedent_scorer.fine.hidden.weight"] == (3000, 3 * span + 3 * 20)
    assert shapes["antecedent_scorer.gate.weight"] == (span, 2 * span)
    assert shapes["gap_encoder.layers.0.feed_forward.0.weight"] == (3072, 768)
    assert model.gap_encoder.layers[0].n_heads == 8


@pytest.mark.parametrize(
    "settings", [{"gap_encoder": "cnn"}, {"depth": 0}, {"gap_heads": 7}, {"frozen_layers": 13}]
)
def test_a_bad_setting_is_named(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        JointCorefConfig(**settings)
