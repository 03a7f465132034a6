import copy

import pytest
import torch

import zp_coref
from tests.conftest import TINY_HEAD
from tests.samples import CHINESE
from zp_coref.modeling.configuration_korean import KoreanPronounConfig
from zp_coref.modeling.modeling_korean import KoreanPronounModel
from zp_coref.training.recipe import Recipe
from zp_coref.training.run import train

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")

VARIANTS = [
    {},
    {"representation_interaction": True, "score_interaction": "max", "depth": 2},
    {"score_interaction": "mean", "slots_per_gap": 2, "gap_encoder": "ffnn"},
    {"gap_encoder": "lstm", "low_rank": 2},
    {"gap_encoder": "self_attention", "task": "zeros"},
    {"gap_encoder": "embedded", "task": "mentions"},
]


def loss_and_gradient(model, batch, device, precision=None):
    model = copy.deepcopy(model).to(device).train()
    with torch.autocast(device, precision, enabled=precision is not None):
        loss = model(**{name: value.to(device) for name, value in batch.items()}).loss
    loss.backward()
    gradients = [p.grad.flatten() for p in model.parameters() if p.grad is not None]
    return loss.item(), torch.cat(gradients).cpu()


def assert_like_the_cpu(model, batch, precision):
    loss, gradient = loss_and_gradient(model, batch, "cpu")
    other_loss, other = loss_and_gradient(model, batch, "cuda", precision)
    assert other_loss == pytest.approx(loss, rel=0.05 if precision else 1e-3)
    assert torch.cosine_similarity(gradient, other, dim=0) > (0.95 if precision else 0.999)


@pytest.mark.parametrize("precision", [None, torch.bfloat16, torch.float16])
@pytest.mark.parametrize("settings", VARIANTS, ids=str)
def test_the_joint_model_has_the_cpus_loss_and_gradient(make_joint, settings, precision):
    model = make_joint(**settings)
    batch = model.processor([model.processor.encode(d, with_labels=True) for d in CHINESE])
    assert_like_the_cpu(model, batch, precision)


@pytest.mark.parametrize("precision", [None, torch.bfloat16, torch.float16])
@pytest.mark.parametrize("pooling", ["last", "max"])
def test_the_korean_model_has_the_cpus_loss_and_gradient(pooling, precision):
    torch.manual_seed(0)
    sizes = {"vocab_size": 20, "hidden_sizes": [8, 8], "embedding_dropout": 0, "hidden_dropout": 0}
    model = KoreanPronounModel(KoreanPronounConfig(pooling=pooling, **sizes))
    batch = {"input_ids": torch.tensor([[2, 5, 7], [2, 9, 0]]), "labels": torch.tensor([1, 0])}
    assert_like_the_cpu(model, batch, precision)


def test_a_gpu_is_the_default_and_predicts_as_the_cpu_does(joint_folder):
    gpu, cpu = zp_coref.load(joint_folder), zp_coref.load(joint_folder, device="cpu")
    assert gpu.model.device.type == "cuda"
    assert [d.clusters for d in gpu.pipe(CHINESE)] == [d.clusters for d in cpu.pipe(CHINESE)]


@pytest.mark.parametrize("precision", ["bf16", "fp16"])
def test_a_cached_run_learns_in_mixed_precision(tiny_encoder, gold_files, tmp_path, precision):
    recipe = Recipe(
        encoder={"name": tiny_encoder},
        model=TINY_HEAD | {"frozen_layers": 1, "low_rank": 4},
        data={"train": str(gold_files["zh"]), "validation": str(gold_files["zh"])},
        head_learning_rate=1e-2,
        training={precision: True, "max_steps": 200, "learning_rate": 1e-2, "eval_strategy": "no"},
    )
    assert train(recipe, tmp_path / "run")["zp_detection_f1"] > 0.8
