import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tests.modeling import literal
from tests.samples import awkward_texts
from zp_coref import Document
from zp_coref.modeling.batching import IGNORE
from zp_coref.modeling.processing_joint import Feature
from zp_coref.modeling.pruning import prune
from zp_coref.modeling.units import possible_units


@pytest.fixture(scope="module")
def model(make_joint):
    return make_joint(slots_per_gap=2, segment_length=14, min_units=0)


@given(
    st.lists(awkward_texts, min_size=1, max_size=4),
    st.sampled_from([0.1, 0.5, 1.0, 9.0]),
    st.sampled_from([1, 1000]),  # few different scores, or many
    st.integers(0, 99),
)
def test_pruning_keeps_what_taking_units_one_by_one_keeps(model, texts, ratio, spread, seed):
    config = model.config
    config.top_unit_ratio = ratio
    examples = [model.processor.encode(Document(text)) for text in texts]
    features = model.processor(examples)["position_features"]
    features = features[features[..., Feature.TOKEN_ID] != IGNORE].numpy()
    possible = possible_units(features, config)
    scores = (spread * torch.randn(possible.shape, generator=torch.manual_seed(seed))).round()
    scores = scores.numpy()

    expected, first = [], 0
    for example in examples:
        own = {
            (first + start, width, slot): scores[first + start, width + 1 if width else slot]
            for start, width, slot in literal.all_units(example.features.tolist(), config)
        }
        n_tokens = len(example.features) - len(example.segments)
        expected += literal.prune(own, int(ratio * n_tokens))
        first += len(example.features)
    assert list(map(tuple, prune(scores, possible, features, config).tolist())) == expected
