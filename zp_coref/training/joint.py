"""Sets up a recipe's run for the joint model."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from transformers import AutoTokenizer, TrainingArguments

from ..checkpoints.locating import explaining_hub_errors
from ..modeling.configuration_joint import JointCorefConfig
from ..modeling.document import Document, InputError
from ..modeling.languages import find_language
from ..modeling.low_rank import LowRankLinear
from ..modeling.modeling_joint import JointCorefModel
from ..modeling.processing_joint import Example
from .building import freeze, new_model, standardise, traditional_folding
from .cache import LowerLayerCache
from .dataset import PackedExamples, encode_for_training
from .recipe import Recipe, check_keys, expand

TRAINING_DEFAULTS = {"per_device_train_batch_size": 1, "per_device_eval_batch_size": 8}


def build_model(recipe: Recipe, documents: list[Document]) -> JointCorefModel:
    check_keys("model", recipe.model, JointCorefConfig)
    if recipe.encoder is None:
        raise InputError("The recipe names no model. Add `encoder: {name: ...}` or `start_from`.")
    encoder, settings = recipe.encoder, dict(recipe.model)
    name = expand(encoder.name)
    with explaining_hub_errors(name):
        if encoder.fold_traditional:
            tokenizer = AutoTokenizer.from_pretrained(name, revision=encoder.revision)
            language = find_language(settings.get("language"))
            settings |= traditional_folding(tokenizer.get_vocab(), language)
        model = new_model(
            name,
            documents,
            preset=recipe.preset,
            revision=encoder.revision,
            encoder_settings=encoder.config
            | ({"num_hidden_layers": encoder.layers} if encoder.layers else {}),
            **settings,
        )
    if encoder.standardise:
        standardise(model, documents)
    return model


def trainer_inputs(
    model: JointCorefModel,
    recipe: Recipe,
    train: list[Document],
    validation: list[Document],
    args: TrainingArguments,
) -> dict[str, Any]:
    freeze(model)
    if is_cpu_bf16 := args.bf16 and args.device.type == "cpu":
        _suit_cpu_bf16(model)
    processor, cache = model.processor, None
    if recipe.data.cache and model.config.frozen_layers:
        folder = (
            expand(recipe.data.cache_dir) if recipe.data.cache_dir else f"{args.output_dir}/cache"
        )
        cache = LowerLayerCache(model, Path(folder), bf16=args.bf16, is_cpu_bf16=is_cpu_bf16)

    def collate(packs: list[list[Example]]) -> dict[str, Any]:
        examples = [example for pack in packs for example in pack]
        # A pack of short documents weighs as much as one long document.
        return processor(examples) | {"loss_scale": len(examples) / len(packs)}

    held_out = [processor.encode(document, with_labels=True) for document in validation]
    return {
        "data_collator": collate,
        "train_dataset": PackedExamples(
            encode_for_training(train, processor, recipe.data.max_segments),
            processor,
            pack_tokens=recipe.data.pack_tokens,
            cache=cache,
            augmentation=recipe.augmentation,
            seed=args.seed,
        ),
        "eval_dataset": PackedExamples(held_out, processor, cache=cache) if held_out else None,
    }


def _suit_cpu_bf16(model: JointCorefModel) -> None:
    """There, plain attention trains twice as fast as the fused kind, and casts are dear."""
    model.encoder.set_attn_implementation("eager")
    for module in model.encoder.modules():
        if isinstance(module, LowRankLinear):
            module.cast_weight = module.weight.detach().bfloat16()
