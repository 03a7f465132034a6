"""Runs part of a Hub encoder, so that the output of its frozen layers can be cached."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from .document import InputError

_LENGTH_STEP = 16


def find_layers(encoder: Any) -> tuple[str, nn.ModuleList]:
    """The encoder's stack of Transformer layers, and its name."""
    for name, module in encoder.named_modules():
        if isinstance(module, nn.ModuleList) and len(module) == encoder.config.num_hidden_layers:
            return name, module
    raise InputError(
        f"{type(encoder).__name__} has no plain stack of layers to freeze or adapt. "
        "Set frozen_layers and low_rank to 0."
    )


class _Tap(nn.Module):
    """Stands in for layers: hands on the given states, or keeps those that reach it."""

    def __init__(self, states: Tensor | None = None) -> None:
        super().__init__()
        self.states = states

    def forward(self, hidden_states: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        if self.states is None:
            self.states = hidden_states
        return self.states


@contextmanager
def _using(encoder: Any, replacement: Iterable[nn.Module]) -> Iterator[None]:
    name, layers = find_layers(encoder)
    encoder.set_submodule(name, nn.ModuleList(replacement))
    try:
        yield
    finally:
        encoder.set_submodule(name, layers)


def _padding(encoder: Any, length: int) -> int:
    """A CPU compiles its bf16 kernels anew for each shape, so training keeps to a few lengths."""
    if not torch.is_autocast_enabled("cpu"):
        return 0
    room = encoder.config.max_position_embeddings - 2 - length  # RoBERTa counts from 2
    return -length % _LENGTH_STEP if room >= _LENGTH_STEP else 0


def run_lower(encoder: Any, n_lower: int, input_ids: Tensor, mask: Tensor) -> Tensor:
    tap, length = _Tap(), mask.shape[1]
    extra = (0, _padding(encoder, length))
    with _using(encoder, [*find_layers(encoder)[1][:n_lower], tap]):
        encoder(input_ids=pad(input_ids, extra), attention_mask=pad(mask, extra))
    assert tap.states is not None
    return tap.states[:, :length]


def run_upper(
    encoder: Any, n_lower: int, input_ids: Tensor, mask: Tensor, states: Tensor
) -> Tensor:
    length = mask.shape[1]
    extra = (0, _padding(encoder, length))
    with _using(encoder, [_Tap(pad(states, (0, 0, *extra))), *find_layers(encoder)[1][n_lower:]]):
        output = encoder(input_ids=pad(input_ids, extra), attention_mask=pad(mask, extra))
    hidden: Tensor = output.last_hidden_state[:, :length]
    return hidden
