"""Loading through torch and transformers, with less noise and errors that say what to do."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from ..modeling.auto import MODEL_CLASSES
from ..modeling.configuration_joint import JointCorefConfig
from ..modeling.document import InputError
from .locating import explaining_hub_errors, read_config
from .trimming import trimmed


@contextmanager
def quietly() -> Iterator[None]:
    """Hide the bars and reports of loading weights. Downloads still show their progress."""
    level = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(
        lambda make, args, kwargs: make(*args, **kwargs | {"disable": True})
    )
    try:
        yield
    finally:
        logging.set_tqdm_hook(hook)
        logging.set_verbosity(level)


def load_model(folder: Path) -> Any:
    """An ordinary checkpoint as a torch model, by the installed classes."""
    model_class = MODEL_CLASSES[read_config(folder)["model_type"]]
    with explaining_hub_errors(str(folder)), quietly():
        return model_class.from_pretrained(str(folder), dtype=torch.float32)


def find_device(device: Any) -> torch.device:
    try:
        found = torch.device(
            ("cuda" if torch.cuda.is_available() else "cpu") if device is None else device
        )
        torch.empty(0, device=found)
    except (RuntimeError, AssertionError, ImportError):
        raise InputError(f"The device {device!s} is not available here. Try cpu or cuda.") from None
    return found


def pretrained_parts(config: JointCorefConfig) -> tuple[dict[str, torch.Tensor], Any]:
    """The public encoder's weights, named as in the joint model, and its tokenizer."""
    name, options = (
        str(config.encoder_name),
        {"revision": config.encoder_revision, "trust_remote_code": False},
    )
    with explaining_hub_errors(name), quietly():
        encoder = AutoModel.from_pretrained(
            name, dtype=torch.float32, use_safetensors=True, **options
        )
        tokenizer = AutoTokenizer.from_pretrained(name, **options)
    if config.kept_pieces:
        tokenizer, kept = trimmed(tokenizer, config.kept_pieces)
        embeddings = encoder.get_input_embeddings()
        embeddings.weight = torch.nn.Parameter(embeddings.weight[kept])
    return encoder.state_dict(prefix="encoder."), tokenizer
