"""A joint model stored as its difference from a public encoder, which is how ours are bundled."""

from __future__ import annotations

import copy
import shutil
import sys
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from ..modeling.configuration_joint import JointCorefConfig
from ..modeling.document import ModelError
from ..modeling.model_card import model_card
from ..modeling.modeling_joint import JointCorefModel
from .hub import pretrained_parts, quietly
from .locating import UPDATE_FILE, explaining_hub_errors


def save_compact(model: Any, folder: Path) -> None:
    """Write the weights in fp16, without code, and without what a public encoder already has."""
    config = copy.deepcopy(model.config)
    weights, name = model.state_dict(), "model.safetensors"
    if not isinstance(config, JointCorefConfig):
        model.tokenizer.save_vocabulary(folder)
    elif config.encoder_name is None:  # a narrowed student
        model.tokenizer.save_pretrained(folder)
    else:
        public, _ = pretrained_parts(config)
        weights = {
            k: v for k, v in weights.items() if k not in public or not v.cpu().equal(public[k])
        }
        name = UPDATE_FILE
    save_file(
        {k: v.half().contiguous() for k, v in weights.items()}, folder / name, {"format": "pt"}
    )
    config.auto_map, config.custom_pipelines, config.dtype = {}, {}, "float32"
    config.to_json_file(folder / "config.json")
    shutil.copymode(folder / "config.json", folder / name)  # it is written for the owner alone
    (folder / "README.md").write_text(model_card(config), "utf-8")


def expand(compact: Path, target: Path) -> None:
    """Write it as an ordinary checkpoint."""
    with quietly():
        model = read_compact(compact)
        model.merge_low_rank()
        model.save_pretrained(target)


def read_compact(compact: Path) -> JointCorefModel:
    """The public encoder with the stored weights laid over it, updates unmerged."""
    with explaining_hub_errors(str(compact)):
        config = JointCorefConfig.from_pretrained(compact)
    if sys.stderr.isatty():
        print(
            f"First use of {compact.name}: fetching {config.encoder_name}, once.", file=sys.stderr
        )
    public, tokenizer = pretrained_parts(config)
    with torch.random.fork_rng(devices=[]):
        model = JointCorefModel(config)
    own = model.state_dict()
    try:
        model.load_state_dict(
            {k: v for k, v in public.items() if k in own} | load_file(compact / UPDATE_FILE)
        )
    except (SafetensorError, RuntimeError) as error:
        raise ModelError(
            f"{compact / UPDATE_FILE} is damaged or does not fit its config. Copy or install it "
            "again."
        ) from error
    model.tokenizer = tokenizer
    return model
