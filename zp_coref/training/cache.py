"""Keeps the output of the frozen lower layers on disk, so that each is computed once."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from ..modeling.encoder_layers import find_layers, run_lower
from ..modeling.modeling_joint import JointCorefModel


class LowerLayerCache:
    """Files are named by the frozen weights and the tokens, so they cannot go stale."""

    def __init__(self, model: JointCorefModel, folder: Path) -> None:
        self.encoder, self.n_frozen = model.encoder, model.config.frozen_layers
        upper = {id(p) for p in find_layers(self.encoder)[1][self.n_frozen :].parameters()}
        digest = hashlib.sha256()
        for parameter in self.encoder.parameters():
            if id(parameter) not in upper:
                digest.update(parameter.detach().float().cpu().numpy().tobytes())
        self.folder = folder / digest.hexdigest()[:16]
        self.folder.mkdir(parents=True, exist_ok=True)

    def states(self, segment: list[int], *, keep: bool) -> Tensor:
        """[length, hidden], in fp16. Segments that will not come again need not be kept."""
        path = self.folder / f"{hashlib.sha256(str(segment).encode()).hexdigest()[:32]}.safetensors"
        if path.exists():
            return load_file(path)["states"]
        states = self._compute(segment)
        if keep:
            partial = path.with_suffix(f".{os.getpid()}.partial")
            save_file({"states": states}, partial)
            partial.replace(path)
        return states

    @torch.no_grad()
    def _compute(self, segment: list[int]) -> Tensor:
        ids = torch.tensor([segment], device=self.encoder.device)
        was_training = self.encoder.training
        self.encoder.eval()
        states = run_lower(self.encoder, self.n_frozen, ids, torch.ones_like(ids))
        self.encoder.train(was_training)
        return states[0].half().cpu()
