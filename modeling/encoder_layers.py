"""Runs part of a Hub encoder, so that the output of its frozen layers can be cached."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from torch import Tensor, nn

from .document import InputError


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


def run_lower(encoder: Any, n_lower: int, input_ids: Tensor, mask: Tensor) -> Tensor:
    tap = _Tap()
    with _using(encoder, [*find_layers(encoder)[1][:n_lower], tap]):
        encoder(input_ids=input_ids, attention_mask=mask)
    assert tap.states is not None
    return tap.states


def run_upper(
    encoder: Any, n_lower: int, input_ids: Tensor, mask: Tensor, states: Tensor
) -> Tensor:
    with _using(encoder, [_Tap(states), *find_layers(encoder)[1][n_lower:]]):
        hidden: Tensor = encoder(input_ids=input_ids, attention_mask=mask).last_hidden_state
    return hidden
