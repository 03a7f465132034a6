"""Traces the joint model into ONNX graphs."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx.parser import parse_model
from torch import Tensor

from ..checkpoints.hub import load_model
from ..modeling.backend import LinkScores, ScoredSegment
from ..modeling.document import ModelError
from ..modeling.units import Fact, UnitTable
from .quantising import quantise

_OPSET = 23  # the first with an Attention operator
_PROBE = (
    '<ir_version: 8, opset_import: ["" : 13]>'
    "probe (uint8[4, 64] a, int8[64, 4] b) => (int32[4, 4] c) {c = MatMulInteger(a, b)}"
)


class _Part(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model


class _Units(_Part):
    """For segments of one length, without padding."""

    def forward(self, input_ids: Tensor, possible: Tensor) -> tuple[Tensor, ...]:
        hidden = self.model.encoder(input_ids=input_ids).last_hidden_state
        mask = torch.ones_like(input_ids, dtype=torch.bool)
        tokens, gaps = self.model.gap_encoder(hidden, mask, input_ids)
        scores = self.model.unit_scorer(*(part.flatten(0, 1) for part in (tokens, gaps, possible)))
        return tokens, gaps, scores.view_as(possible)


class _Links(_Part):
    def forward(self, tokens: Tensor, gaps: Tensor, scores: Tensor, *table: Tensor) -> Any:
        links, roles, forms = self.model.score_links(tokens, gaps, scores, UnitTable(*table))
        return links.candidates, links.scores, roles, forms


class _Lstm(_Part):
    """A bidirectional LSTM as ONNX's operator. torch's own export would fix the length."""

    def forward(self, states: Tensor) -> tuple[Tensor]:
        size, (length, batch, _) = self.model.hidden_size, states.shape
        weights = [  # ONNX orders the gates differently
            w.unflatten(0, (4, size))[[0, 3, 1, 2]].flatten(0, 1) for w in self.model.parameters()
        ]
        for first in range(0, len(weights), 8):
            w, r, *biases = (torch.stack(weights[first + n : first + 8 : 4]) for n in range(4))
            states = torch.onnx.ops.symbolic(
                "LSTM",
                (states, w, r, torch.cat(biases, dim=1)),
                {"hidden_size": size, "direction": "bidirectional"},
                dtype=states.dtype,
                shape=(length, 2, batch, size),
            )
            states = states.transpose(1, 2).flatten(2)
        return (states,)


def make_graphs(folder: Path) -> Iterator[onnx.ModelProto]:
    """For units in fp32 and in int8, for links, and to probe the CPU. Save each as it comes."""
    model = load_model(folder).requires_grad_(False)
    model.merge_low_rank()
    if model.config.gap_encoder == "lstm":
        model.gap_encoder.lstm = _Lstm(model.gap_encoder.lstm)
    config, n_positions, n_units = model.config, 7, 5  # any sizes above 1 will do
    length = 2 * n_positions + 1 if config.gap_encoder == "embedded" else n_positions + 1
    columns = config.slots_per_gap + config.max_span_width
    inputs = {
        "input_ids": torch.full((2, length), 4),
        "possible": torch.ones(2, n_positions, columns, dtype=torch.bool),
    }
    yield (units := _trace(_Units(model), inputs, ScoredSegment._fields, n_free=2))
    yield quantise(units, lambda node: node.doc_string == "encoder")

    widths = (3, len(Fact), config.max_span_width, config.far_antecedents + 1)
    inputs = {name: torch.zeros(n_positions, config.token_size) for name in ("tokens", "gaps")}
    inputs["unit_scores"] = torch.zeros(n_units)
    for name, width in zip(UnitTable._fields, widths, strict=True):
        inputs[name] = torch.zeros(n_units, width, dtype=torch.long)
    yield _trace(_Links(model), inputs, LinkScores._fields, n_free=1)
    yield parse_model(_PROBE)


def _trace(
    part: _Part, inputs: dict[str, Tensor], outputs: Sequence[str], n_free: int
) -> onnx.ModelProto:
    """The first `n_free` axes of every input may have any size."""
    arguments, shapes = tuple(inputs.values()), torch.export.ShapesCollection()
    for argument in arguments:
        shapes[argument] = dict.fromkeys(range(n_free), torch.export.Dim.DYNAMIC)
    level = logging.root.manager.disable
    logging.disable(logging.WARNING)  # torch and onnxscript report much that is no fault
    try:
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                part.eval(),
                arguments,
                input_names=list(inputs),
                output_names=list(outputs),
                dynamic_shapes=shapes.dynamic_shapes(part, arguments),
                opset_version=_OPSET,
                dynamo=True,
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        raise ModelError(
            f"torch cannot export this model over a {type(part.model.encoder).__name__} to ONNX. "
            "Use the torch backend."
        ) from error
    finally:
        logging.disable(level)
    assert program is not None
    graph = program.model_proto
    for node in graph.graph.node:
        if any("/model.encoder: " in note.value for note in node.metadata_props):
            node.doc_string = "encoder"
        node.ClearField("metadata_props")  # stack traces, with the builder's paths
    return graph
