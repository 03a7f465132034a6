"""Small building blocks of the joint model's head."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor, nn
from torch.compiler import is_exporting

# Finite, so that a softmax over nothing but masked entries has no NaN in value or gradient.
MASKED = -1e4


class Scorer(nn.Module):
    """A feed-forward network whose first layer can be applied to its input part by part."""

    def __init__(self, parts: list[int], hidden_size: int, dropout: float, n_outputs: int = 1):
        super().__init__()
        self.parts = parts
        self.hidden = nn.Linear(sum(parts), hidden_size)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(hidden_size, n_outputs)

    def weights(self) -> tuple[Tensor, ...]:
        """The first layer's matrix for each part of the input."""
        return self.hidden.weight.split(self.parts, dim=1)

    def finish(self, mapped: Tensor) -> Tensor:
        """Scores from the sum of the mapped parts, which is overwritten: it can be large."""
        scores: Tensor = self.output(self.dropout(mapped.add_(self.hidden.bias).relu_()))
        scores = scores.squeeze(-1) if self.output.out_features == 1 else scores
        # Scores are summed and ranked, which half precision is too coarse for.
        return scores.to(torch.promote_types(scores.dtype, torch.float32))

    def forward(self, inputs: Tensor) -> Tensor:
        return self.finish(nn.functional.linear(inputs, self.hidden.weight))


def ahead(values: Tensor, width: int, fill: float = 0) -> Tensor:
    """[n, ...] -> [n, width, ...], where entry [i, k] is values[i + k]."""
    padded = torch.cat([values, values.new_full((width - 1, *values.shape[1:]), fill)])
    if is_exporting():  # ONNX has no views
        return pick(padded, torch.arange(values.shape[0])[:, None] + torch.arange(width))
    return padded.unfold(0, width, 1).movedim(-1, 1)


def behind(band: Tensor, fill: float = 0) -> Tensor:
    """[n, width, ...] -> the same shape, where entry [i, k] is band[i - k, k]."""
    n, width = band.shape[:2]
    padded = torch.cat([band.new_full((width - 1, *band.shape[1:]), fill), band])
    steps = torch.arange(width, device=band.device)
    return padded[torch.arange(n, device=band.device)[:, None] + (width - 1) - steps, steps]


def pick(values: Tensor, indices: Tensor) -> Tensor:
    """values[indices], with a backward pass that is quick and repeatable on a CPU."""
    return values.index_select(0, indices.flatten()).unflatten(0, indices.shape)


def weighted_sum(values: Tensor, members: Tensor, weights: Tensor) -> Tensor:
    """(values[members] * weights[..., None]).sum(1), without the large table in between."""
    if is_exporting():  # ONNX would loop over the rows
        return (weights[:, None] @ pick(values, members))[:, 0]
    dtype = torch.promote_types(values.dtype, torch.float32)  # CUDA has no gradient in bf16
    return nn.functional.embedding_bag(
        members, values.to(dtype), per_sample_weights=weights.to(dtype), mode="sum"
    ).to(values.dtype)


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """Softmax over the last axis; all zeros where the mask leaves nothing."""
    return torch.where(mask, scores, MASKED).softmax(-1) * mask


def as_array(values: Tensor) -> Any:
    """NumPy has no bfloat16."""
    return (values.float() if values.is_floating_point() else values).detach().cpu().numpy()
