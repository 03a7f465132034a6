"""Loads a model by bundled name, folder or Hub id, without running any code from it."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import Any

import torch
from transformers import PreTrainedConfig

from .compact import UPDATE_FILE, expanded_folder, read_compact
from .hub import explaining_hub_errors, quietly
from .modeling.auto import MODEL_CLASSES
from .modeling.document import DataWarning, InputError
from .modeling.modeling_joint import JointCorefModel
from .onnx_backend import with_onnx
from .resolver import Resolver

BUNDLED = Path(__file__).parent / "bundled"
BACKENDS = ("torch", "onnx")


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob("*/config.json"))


def load(model: str | Path, *, device: Any = None, backend: str = "torch") -> Resolver:
    """Load a bundled model, a folder or a Hub id.

    With torch, `device` defaults to a GPU where there is one. The onnx backend runs on the CPU.
    """
    if backend not in BACKENDS:
        raise InputError(f"There is no backend {backend!r}. Choose from {', '.join(BACKENDS)}.")
    if backend == "onnx":
        return _load_onnx(model, device)
    try:
        device = torch.device(
            ("cuda" if torch.cuda.is_available() else "cpu") if device is None else device
        )
        torch.empty(0, device=device)
    except (RuntimeError, AssertionError, ImportError):
        raise InputError(f"The device {device!s} is not available here. Try cpu or cuda.") from None
    return Resolver(load_model(model).to(device))


def _load_onnx(name: str | Path, device: Any) -> Resolver:
    if device is not None and not str(device).startswith("cpu"):
        raise InputError(f"The onnx backend runs on the CPU. For {device!s}, use torch.")
    model = load_model(name)
    if not isinstance(model, JointCorefModel):
        message = f"{name} has no Transformer encoder for ONNX to speed up, so it runs in torch."
        warnings.warn(message, DataWarning, stacklevel=3)
        return Resolver(model)
    return Resolver(with_onnx(model, Path(model.name_or_path)), "onnx")


def load_model(name: str | Path, *, keep_updates: bool = False) -> Any:
    """With `keep_updates`, a compact model's low-rank updates stay apart from its encoder."""
    source = _locate(name)
    if Path(source, UPDATE_FILE).exists():
        if keep_updates:
            with quietly():
                return read_compact(Path(source)).eval()
        source = str(expanded_folder(Path(source)))
    with explaining_hub_errors(source), quietly():
        settings, _ = PreTrainedConfig.get_config_dict(source)
        if settings.get("model_type") not in MODEL_CLASSES:
            raise InputError(
                f"{name} is not a zp-coref model (its type is {settings.get('model_type')!r}). "
                "Train one with `zp-coref train`, or choose a bundled one."
            )
        return MODEL_CLASSES[settings["model_type"]].from_pretrained(source, dtype=torch.float32)


def _locate(name: str | Path) -> str:
    if name in bundled_names():
        return str(BUNDLED / name)
    path = Path(name).expanduser()
    if (path / "config.json").is_file():
        return str(path)
    if path.is_dir():
        raise InputError(f"{name} holds no config.json. Name a checkpoint's own folder.")
    if (
        isinstance(name, str)
        and name.count("/") == 1
        and name[0].isalnum()
        and not path.parent.is_dir()
    ):
        return name
    raise InputError(
        f"There is no model {name}. Choose {', '.join(bundled_names())}, a checkpoint's folder, "
        "or a Hub id such as owner/name."
    )
