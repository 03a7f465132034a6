"""Runs a recipe from its data to a calibrated checkpoint."""

from __future__ import annotations

import random
import shutil
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from transformers import PrinterCallback, ProgressCallback, TrainingArguments, set_seed

from ..checkpoints.compact import read_compact
from ..checkpoints.hub import load_model, quietly
from ..checkpoints.locating import UPDATE_FILE, complete, explaining_hub_errors, locate
from ..datasets_scripts.formats import read_documents
from ..datasets_scripts.source import ReadOptions
from ..metrics.scoring import score
from ..modeling.document import Document, InputError, Labelled
from ..modeling.modeling_joint import JointCorefModel
from ..modeling.settings import DECODING_SETTINGS
from ..resolver import Resolver
from . import joint, korean
from .calibrating import as_users_give, calibrate
from .distillation import Teacher
from .narrowing import narrowed
from .parts import ComputeMetrics
from .progress import ReportProgress
from .recipe import Recipe, check_keys, expand
from .trainer import OneGpuArguments, TwoRateTrainer

# Settings that change no trained weight's shape or meaning: after training, and with `start_from`.
_FOR_PREDICTION = DECODING_SETTINGS | {"max_antecedents", "far_antecedents"}
_ADJUSTABLE = _FOR_PREDICTION | {
    "frozen_layers", "low_rank", "detection_weight", "pronoun_weight", "keep_gold_units",
    "position_weight", "mention_pronouns", "language", "script", "no_gaps",
}  # fmt: skip


def train(recipe: Recipe, output: Path, *, resume: bool = False) -> dict[str, float]:
    """Train, and leave the best model in `output`. Returns its validation scores."""
    checkpoint = _last_checkpoint(output) if resume else None
    if not resume and (any(output.glob("checkpoint-*")) or (output / "config.json").exists()):
        raise InputError(f"{output} holds an earlier run. Pass --resume, or name another folder.")
    check_keys("data.options", recipe.data.options, ReadOptions)
    training, validation = _read(recipe, recipe.data.train), _read(recipe, recipe.data.validation)
    training = [d for d in training for _ in range(recipe.data.repeat_genres.get(d.genre or "", 1))]
    fitting, sources, teacher = _read(recipe, recipe.data.calibration), recipe.data.train, None
    if recipe.distillation:
        teacher, sources = Teacher(recipe.distillation), sources + recipe.distillation.text
        taught, held_out = teacher.label(output, recipe.data.options, training)
        training, validation = training + taught, validation or held_out
    if not any(document.clusters or document.zeros for document in training):
        raise InputError(f"{', '.join(sources)}: there are no chains or zeros to learn from.")

    model = _continued(expand(recipe.start_from), recipe) if recipe.start_from else None
    is_joint = recipe.family == "joint" if model is None else isinstance(model, JointCorefModel)
    family: Any = joint if is_joint else korean
    args = _arguments(family.TRAINING_DEFAULTS, recipe, output, has_validation=bool(validation))
    set_seed(args.seed)
    if model is None and teacher and (shape := teacher.settings.shape):
        _check_adjustments(recipe, teacher.resolver.model.config, "distillation.shape", "dropout")
        model = narrowed(teacher.resolver.model, shape, training, recipe.model)
    model = model or family.build_model(recipe, training)
    model.config.card = model.config.card | recipe.card
    _check_prediction(recipe.prediction, model.config)
    # A model that learns to do without genre and speakers is chosen without them too.
    shown = as_users_give(validation) if is_joint and recipe.augmentation.drop_genre else validation
    trainer = TwoRateTrainer(
        recipe.head_learning_rate,
        imitation=teacher.imitation(model, args.device) if teacher else None,
        model=model,
        args=args,
        compute_metrics=ComputeMetrics(model, shown) if shown else None,
        callbacks=[ReportProgress()],
        **family.trainer_inputs(model, recipe, training, shown, args),
    )
    for stock in (PrinterCallback, ProgressCallback):  # they write to standard output
        trainer.remove_callback(stock)
    with quietly():
        trainer.train(resume_from_checkpoint=checkpoint)
        model.config.update(recipe.prediction)
        if validation:
            calibrate(model.eval(), fitting or validation, validation, recipe.target_precision)
        scores = _final_scores(model, validation) if validation else {}
        trainer.save_model(str(output))
    if trainer.is_world_process_zero():
        (output / "training_args.bin").unlink(missing_ok=True)  # a pickle, and not the model's
        shutil.rmtree(output / "cache", ignore_errors=True)
    return scores if trainer.is_world_process_zero() else {}


def _last_checkpoint(output: Path) -> str | None:
    """The state file is written last, so a checkpoint without a whole one was cut short."""
    whole = []
    for state in output.glob("checkpoint-*/trainer_state.json"):
        if state.read_bytes().rstrip().endswith(b"\n}"):
            whole.append(state.parent)
    return str(max(whole, key=lambda path: int(path.name.rpartition("-")[2]))) if whole else None


def _read(recipe: Recipe, paths: list[str]) -> list[Document]:
    documents = []
    for path in paths:
        found = list(read_documents(expand(path), need_labels=True, **recipe.data.options))
        if not found:
            raise InputError(f"{path} holds no documents. Fill it, or take it out of the recipe.")
        if path in recipe.data.sample:
            found = random.Random(0).sample(found, min(recipe.data.sample[path], len(found)))
        if path in recipe.data.zeros_only:
            found = [replace(d, labelled=Labelled(chains=False, antecedents=False)) for d in found]
        documents += found
    return documents


def _continued(name: str, recipe: Recipe) -> Any:
    """Low-rank updates of the shape that the recipe asks for go on learning. Others are merged."""
    folder = locate(name)
    is_apart = "low_rank" in recipe.model and (folder / UPDATE_FILE).exists()
    model: Any = read_compact(folder).eval() if is_apart else load_model(complete(folder))
    model.inherited = (name, model.config.card)
    model.note_training()
    _check_adjustments(recipe, model.config, "start_from")
    starts_anew = isinstance(model, JointCorefModel) and (
        recipe.model.get("low_rank", 0) != model.config.low_rank
        or recipe.model.get("frozen_layers") not in (None, model.config.frozen_layers)
    )
    if starts_anew:
        model.merge_low_rank()
    model.config.update(recipe.model)
    if starts_anew:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(recipe.training.get("seed", 0))
            model.add_low_rank(model.config.low_rank)
    return model


def _check_adjustments(recipe: Recipe, config: Any, key: str, *further: str) -> None:
    check_keys("model", recipe.model, config)
    fixed = sorted(set(recipe.model) - _ADJUSTABLE - {*further})
    if fixed := fixed + ["encoder"] * bool(recipe.encoder):
        raise InputError(f"A run with {key} cannot change {fixed[0]}. Take it out of the recipe.")
    _check_values(recipe.model, config)


def _check_prediction(settings: dict[str, Any], config: Any) -> None:
    """Before training, so that a slip costs no run."""
    check_keys("prediction", settings, config)
    if fixed := sorted(set(settings) - _FOR_PREDICTION):
        raise InputError(f"{fixed[0]} cannot change after training. Move it to `model`.")
    _check_values(settings, config)


def _check_values(settings: dict[str, Any], config: Any) -> None:
    """A config checks its values when it is built, and not on `update`."""
    with explaining_hub_errors("the recipe"):
        type(config).from_dict(config.to_dict() | settings)


def _arguments(
    defaults: dict[str, Any], recipe: Recipe, output: Path, has_validation: bool
) -> TrainingArguments:
    check_keys("training", recipe.training, TrainingArguments)
    when = recipe.training.get("eval_strategy", "epoch")
    settings = {
        "report_to": "none",
        "eval_strategy": when if has_validation else "no",
        "save_strategy": "epoch" if when == "no" else when,
        "save_total_limit": 2,
        "load_best_model_at_end": has_validation and when != "no",
        "metric_for_best_model": "overall_f1" if has_validation else None,
        "logging_steps": 50,
        "use_cpu": not torch.cuda.is_available(),
        "ddp_find_unused_parameters": True,  # a batch may have no units to link
        "remove_unused_columns": False,
    }
    try:
        args = OneGpuArguments(
            **settings | defaults | recipe.training | {"output_dir": str(output)}
        )
    except (TypeError, ValueError) as error:
        raise InputError(f"The recipe's training section: {str(error).splitlines()[0]}") from error
    if args.world_size == 1 and args.n_gpu and torch.cuda.device_count() > 1:
        message = (
            "Training on one GPU. To use all, start this with `accelerate launch -m zp_coref`."
        )
        warnings.warn(message, stacklevel=3)
    return args


def _final_scores(model: Any, validation: list[Document]) -> dict[str, float]:
    plain = [replace(document, id=None, genre=None) for document in validation]
    scores = score(plain, list(Resolver(model).pipe(plain)))
    shown = (
        "restoration_precision restoration_recall conll_f1 zp_detection_f1 zp_resolution_f1".split()
    )
    if not isinstance(model, JointCorefModel):
        shown = ["zp_type_f1", "zp_person_f1"]
    model.config.card["scores"] = {
        "validation": {n: round(scores[n], 4) for n in shown if n in scores}
    }
    return scores
