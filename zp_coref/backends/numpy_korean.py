"""The Korean classifier in NumPy. It is small enough to need no graph."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from ..checkpoints.locating import reading
from ..modeling.batching import padded
from ..modeling.settings import SLOTS, KoreanSettings

Array = NDArray[Any]


class NumpyKorean:
    """Gives the outputs of `KoreanPronounModel.forward`."""

    def __init__(self, folder: Path, settings: KoreanSettings) -> None:
        self.settings = settings
        with reading(path := folder / "model.safetensors"):
            self.weights = {name: w.astype(np.float32) for name, w in load_file(path).items()}
            self([[settings.vocab_size - 1]])  # fails if a tensor is missing or of another shape

    def __call__(self, sentences: list[list[int]]) -> list[Array]:
        settings, lengths = self.settings, np.array(list(map(len, sentences)))
        states = self.weights["embeddings.weight"][padded(sentences).T]  # [length, batch, size]
        rows, steps = np.arange(len(lengths)), np.arange(len(states))[:, None]
        is_real = steps < lengths
        mirrored = (np.where(is_real, lengths - 1 - steps, steps), rows)  # padding stays last
        for number in range(2 if settings.encoder == "stacked_gru" else 1):
            inputs, states = states, self._recur(states, number, "")
            summary = states[lengths - 1, rows]
            if settings.bidirectional:
                backwards = self._recur(inputs[mirrored], number, "_reverse")[mirrored]
                states = np.concatenate([states, backwards], axis=-1)
                summary = np.concatenate([summary, backwards[0]], axis=-1)
        if settings.pooling == "max":
            summary = np.where(is_real[..., None], states, -1).max(0)
        if settings.encoder == "gru_deep_output":
            summary = self._linear(summary, "recurrent.deep_output.0.{}").clip(min=0)
        outputs = [self._linear(summary, "classifier.{}")]
        if settings.position_size:
            hidden = self._linear(states, "position_state.{}")
            hidden += self._linear(summary, "position_summary.{}")
            positions = self._linear(hidden.clip(min=0), "position_output.{}")
            outputs.append(positions.reshape(*is_real.shape, len(SLOTS), -1).swapaxes(0, 1))
        return outputs

    def _linear(self, inputs: Array, name: str) -> Array:
        weight, bias = (self.weights[name.format(part)] for part in ("weight", "bias"))
        rows = inputs.reshape(-1, inputs.shape[-1]) @ weight.T + bias
        return rows.reshape(*inputs.shape[:-1], -1)

    def _recur(self, inputs: Array, layer: int, direction: str) -> Array:
        """One layer in one direction, with the gates in torch's order."""
        ih, hh = (f"recurrent.layers.{layer}.{{}}_{part}_l0{direction}" for part in ("ih", "hh"))
        size = self.settings.hidden_sizes[layer]
        state = cell = np.zeros((inputs.shape[1], size), np.float32)
        states = []
        for given in self._linear(inputs, ih):  # [batch, n_gates * size]
            own = self._linear(state, hh)
            gates = (1 + np.tanh((given + own) / 2)) / 2
            first, second, third = (
                gates[:, :size],
                gates[:, size : 2 * size],
                np.s_[:, 2 * size : 3 * size],
            )
            if self.settings.encoder == "lstm":
                cell = second * cell + first * np.tanh(given[third] + own[third])
                state = gates[:, 3 * size :] * np.tanh(cell)
            else:
                new = np.tanh(given[third] + first * own[third])
                state = new + second * (state - new)
            states.append(state)
        return np.stack(states)
