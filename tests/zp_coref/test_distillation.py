import random

import pytest
import torch
import yaml

from tests.conftest import TINY_HEAD
from tests.datasets_scripts.files import write
from tests.samples import CHINESE
from zp_coref import Document, load, write_documents
from zp_coref.backends.comparing import agreement
from zp_coref.modeling.backend import Segment
from zp_coref.modeling.units import possible_units
from zp_coref.training.distillation import Teacher, is_held_out
from zp_coref.training.imitation import Imitation
from zp_coref.training.narrowing import narrowed
from zp_coref.training.recipe import Distillation, Shape

pytestmark = pytest.mark.filterwarnings("ignore::zp_coref.DataWarning")
TEXTS = ["".join(random.Random(n).choices("小王来了又走，", k=12)) for n in range(120)]


@pytest.fixture
def recipe(joint_folder, tiny_encoder, tmp_path):
    write_documents(map(Document, TEXTS), tmp_path / "raw.jsonl")
    values = {
        "encoder": {"name": tiny_encoder},
        "model": TINY_HEAD | {"head_size": 12, "max_span_width": 4},
        "distillation": {
            "teacher": str(joint_folder),
            "text": str(tmp_path / "raw.jsonl"),
            "hold_out": 0.2,
        },
        "data": {"pack_tokens": 400},
        "head_learning_rate": 0.01,
        "training": {
            "learning_rate": 1e-4,
            "num_train_epochs": 25,
            "eval_strategy": "no",
            "save_strategy": "no",
        },
    }
    return write(tmp_path, "recipe.yaml", yaml.safe_dump(values))


def test_a_student_learns_its_teacher_from_raw_text_alone(cli, recipe, joint_folder, tmp_path):
    code, out, _ = cli("train", recipe, "-o", tmp_path / "run")
    assert (code, "zp_detection_f1" in out) == (0, True)
    unseen = [text for text in TEXTS if is_held_out(text, 0.2)]
    both = (list(load(folder).pipe(unseen)) for folder in (joint_folder, tmp_path / "run"))
    assert agreement(*both)["zp_detection_f1"] > 0.75


def test_held_out_text_is_kept_apart_and_labels_are_made_once(recipe, joint_folder, tmp_path):
    teacher = Teacher(
        Distillation(teacher=str(joint_folder), text=str(tmp_path / "raw.jsonl"), hold_out=0.2)
    )
    taught, held_out = teacher.label(tmp_path / "run", {})
    assert sorted(d.text for d in taught + held_out) == sorted(TEXTS)
    assert 12 < len(held_out) < 36
    teacher.resolver = None
    assert teacher.label(tmp_path / "run", {}) == (taught, held_out)


def test_imitation_is_at_rest_when_the_student_is_its_teacher(make_joint):
    def pull(student):
        batch = student.processor([student.processor.encode(d, with_labels=True) for d in CHINESE])
        loss = Imitation(make_joint(), student, 1.0).run(student, batch, torch.no_grad)[1]
        return torch.autograd.grad(loss, student.gap_encoder.gap.weight)[0].norm()

    other = make_joint()
    torch.nn.init.normal_(other.gap_encoder.gap.weight)
    assert pull(make_joint()) < 0.1 * pull(other)


def test_a_student_that_cannot_imitate_is_told_what_to_set(cli, recipe, tmp_path):
    result = cli("train", recipe, "-o", tmp_path / "run", "--set", "model.max_span_width=9")
    assert (result.code, "imitation_weight to 0" in result.err) == (2, True)


def test_a_narrowed_student_starts_near_its_teacher(make_joint):
    teacher, documents = make_joint(), list(map(Document, TEXTS))
    student = narrowed(teacher, Shape(layers=2, hidden_size=16, ffn_size=24), documents, {})
    wanted, found = (
        torch.cat([m.predictor.backend.score_units([s])[0].tokens for s in segments(m, documents)])
        for m in (teacher, student)
    )
    assert (found - wanted).square().mean() < 0.5 * wanted.var(0).mean()


def segments(model, documents):
    examples = map(model.processor.encode, documents[:9])
    return [Segment(e.segments[0], possible_units(e.features, model.config)) for e in examples]


def test_a_narrow_student_learns_from_stored_scores_and_is_bundled_whole(
    cli, recipe, joint_folder, tmp_path
):
    values = yaml.safe_load(recipe.read_text())
    shape = {"layers": 1, "hidden_size": 16, "ffn_size": 16}
    values["distillation"] |= {"shape": shape, "store": str(tmp_path / "store")}
    values |= {"encoder": None, "model": {}, "head_learning_rate": 1e-3}
    values["training"] |= {"learning_rate": 1e-2, "num_train_epochs": 12}
    recipe.write_text(yaml.safe_dump(values))
    assert cli("train", recipe, "-o", tmp_path / "run").code == 0
    assert len(list(tmp_path.glob("store/*/*.npy"))) == len(set(TEXTS))
    assert cli("export", tmp_path / "run", tmp_path / "whole", "--compact").code == 0
    assert not (tmp_path / "whole/update.safetensors").exists()
    unseen = [text for text in TEXTS if is_held_out(text, 0.2)]
    both = (list(load(folder).pipe(unseen)) for folder in (joint_folder, tmp_path / "whole"))
    assert agreement(*both)["zp_detection_f1"] > 0.6
    result = cli("train", recipe, "-o", tmp_path / "x", "--set", "distillation.shape.layers=3")
    assert "no larger than the teacher" in result.err
