"""Talking to the Hugging Face libraries: less noise, and errors that say what to do."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from huggingface_hub.errors import HFValidationError, StrictDataclassError
from transformers.utils import logging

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
