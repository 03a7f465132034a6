"""The user's cache of things that are built once: merged checkpoints and ONNX graphs."""

from __future__ import annotations

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from huggingface_hub import constants
from torch import nn

from .datasets_scripts.output import atomic_folder


def cache_folder() -> Path:
    return Path(os.environ.get("ZP_COREF_CACHE") or Path(constants.HF_ASSETS_CACHE, "zp-coref"))


def built_once(name: str, fill: Callable[[Path], object]) -> Path:
    """A folder in the cache. One process fills it, and it appears whole or not at all."""
    target = cache_folder() / name
    if target.exists():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            for abandoned in target.parent.glob(f".{target.name}.*.partial"):
                shutil.rmtree(abandoned)
            with atomic_folder(target) as folder:
                fill(folder)
    return target


def fingerprint(module: nn.Module) -> str:
    """From the start of each tensor, which training changes too. Reading all would slow loading."""
    digest = hashlib.sha256()
    for parameter in module.parameters():
        digest.update(parameter.detach().flatten()[:4096].float().cpu().numpy().tobytes())
    return digest.hexdigest()[:16]
