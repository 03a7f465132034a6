"""The user's cache of things that are built once: merged checkpoints and ONNX graphs."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from huggingface_hub import constants

from ..datasets_scripts.output import atomic_folder


def cache_folder() -> Path:
    return Path(os.environ.get("ZP_COREF_CACHE") or Path(constants.HF_ASSETS_CACHE, "zp-coref"))


def built_once(name: str, fill: Callable[[Path], object]) -> Path:
    """A folder in the cache. One process fills it, and it appears whole or not at all."""
    target = cache_folder() / name
    if target.exists():
        return target
    from filelock import FileLock

    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            for abandoned in target.parent.glob(f".{target.name}.*.partial"):
                shutil.rmtree(abandoned)
            with atomic_folder(target) as folder:
                fill(folder)
    return target
