"""Low-rank updates to linear layers. They live here so that a checkpoint needs no other package."""

from __future__ import annotations

import torch
from torch import Tensor, nn

_SCALE = 2.0


class LowRankLinear(nn.Linear):
    """A linear layer plus `up @ down`. Its own weight and bias keep their names."""

    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__(base.in_features, base.out_features, bias=False, device="meta")
        self.weight, self.bias = base.weight, base.bias
        down = base.weight.new_empty(rank, base.in_features).normal_(std=base.in_features**-0.5)
        self.down = nn.Parameter(down)
        self.up = nn.Parameter(base.weight.new_zeros(base.out_features, rank))
        self.cast_weight: Tensor | None = None  # a frozen weight, as mixed precision needs it

    def forward(self, input: Tensor) -> Tensor:
        rows = input.flatten(0, -2)
        is_cast = self.cast_weight is not None and torch.is_autocast_enabled(rows.device.type)
        weight = self.cast_weight if is_cast else self.weight
        output = nn.functional.linear(rows, weight, self.bias)  # type: ignore[arg-type]
        reduced = nn.functional.linear(rows, self.down)
        output.addmm_(reduced, self.up.T.to(reduced.dtype), alpha=_SCALE)
        return output.unflatten(0, input.shape[:-1])


def add_low_rank(module: nn.Module, rank: int) -> None:
    for name, child in list(module.named_modules()):
        if isinstance(child, nn.Linear):
            module.set_submodule(name, LowRankLinear(child, rank))


@torch.no_grad()
def merge_low_rank(module: nn.Module) -> None:
    for name, child in list(module.named_modules()):
        if isinstance(child, LowRankLinear):
            merged = nn.Linear(child.in_features, child.out_features, bias=False, device="meta")
            child.weight.addmm_(child.up, child.down, alpha=_SCALE)
            merged.weight, merged.bias = child.weight, child.bias
            module.set_submodule(name, merged)
