"""Loading through the Hugging Face libraries, with less noise and errors that say what to do."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from huggingface_hub.errors import HFValidationError, StrictDataclassError
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from .modeling.configuration_joint import JointCorefConfig
from .modeling.document import InputError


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


@contextmanager
def explaining_hub_errors(name: str) -> Iterator[None]:
    try:
        yield
    except StrictDataclassError as error:
        raise InputError(f"{name}: a setting is wrong ({' '.join(str(error).split())}).") from error
    except (OSError, HFValidationError) as error:
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise InputError(
            f"Could not load {name}: {reason}. Check the name and the files. If it is on the Hub, "
            "connect to the network once; to stay offline, copy a folder that `zp-coref export` "
            "wrote elsewhere."
        ) from error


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
        return encoder.state_dict(prefix="encoder."), AutoTokenizer.from_pretrained(name, **options)
