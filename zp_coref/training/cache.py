"""Keeps the output of the frozen lower layers on disk, so that each is computed once."""

from __future__ import annotations

import copy
import hashlib
import os
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from ..modeling.encoder_layers import find_layers, run_lower
from ..modeling.modeling_joint import JointCorefModel


class LowerLayerCache:
    """Files are named by the frozen weights, precision and tokens, so they cannot go stale."""

    def __init__(
        self, model: JointCorefModel, folder: Path, *, bf16: bool = False, is_cpu_bf16: bool = False
    ) -> None:
        self.n_frozen, self.bf16, self._lower = model.config.frozen_layers, bf16, model.encoder
        if is_cpu_bf16:  # or each call would cast every weight
            self._lower = copy.deepcopy(model.encoder)
            for module in self._lower.modules():
                if isinstance(module, torch.nn.Linear):
                    module.bfloat16()
        upper = {id(p) for p in find_layers(model.encoder)[1][self.n_frozen :].parameters()}
        digest = hashlib.sha256(b"bf16" if bf16 else b"")
        for parameter in model.encoder.parameters():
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
        ids = torch.tensor([segment], device=self._lower.device)
        was_training = self._lower.training
        self._lower.eval()
        with torch.autocast(ids.device.type, torch.bfloat16, enabled=self.bf16):
            states = run_lower(self._lower, self.n_frozen, ids, torch.ones_like(ids))
        self._lower.train(was_training)
        return states[0].half().cpu()
