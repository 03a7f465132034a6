"""Builds an encoder's ONNX graph, with its matrix products in int8.

Each token is quantised by its own largest value. That needs no calibration text, and no token's
scale depends on another text.
"""

from __future__ import annotations

import copy
import logging
import warnings
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from .modeling.document import InputError
from .modeling.low_rank import merge_low_rank

_OPSET = 23  # the first with an Attention operator
_RUNTIME = "com.microsoft"
_CONSTANTS: dict[str, NDArray[Any]] = {
    "int8_step": np.array(1 / 127, np.float32),
    "int8_zero": np.array(128, np.uint8),
    "int8_floor": np.array(1e-12, np.float32),
    "int8_last": np.array([-1]),
}


class _Unpadded(torch.nn.Module):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, input_ids: torch.Tensor) -> Any:
        return self.encoder(input_ids=input_ids).last_hidden_state


def trace(encoder: Any) -> onnx.ModelProto:
    """The fp32 graph from `input_ids` [batch, length], without padding, to `hidden`."""
    encoder = copy.deepcopy(encoder).cpu().float()
    merge_low_rank(encoder)
    logger = logging.getLogger("torch.onnx")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                _Unpadded(encoder).eval(),
                (torch.full((2, 5), 4),),
                input_names=["input_ids"],
                output_names=["hidden"],
                dynamic_shapes=({0: "batch", 1: "length"},),
                opset_version=_OPSET,
                dynamo=True,
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        raise InputError(
            f"torch cannot export a {type(encoder).__name__} to ONNX. Use the torch backend."
        ) from error
    finally:
        logger.setLevel(level)
    assert program is not None
    return program.model_proto


def quantise(model: onnx.ModelProto) -> onnx.ModelProto:
    """Rewrite, in place, every product with a weight matrix."""
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer if len(tensor.dims) == 2}
    nodes: list[onnx.NodeProto] = []
    added: dict[str, NDArray[Any]] = dict(_CONSTANTS)
    quantised_inputs = set()
    for node in graph.node:
        node.ClearField("metadata_props")  # stack traces, with the builder's paths
        if node.op_type != "MatMul" or node.input[1] not in weights:
            nodes.append(copy.deepcopy(node))
            continue
        x, w = node.input
        if x not in quantised_inputs:  # query, key and value share theirs
            quantised_inputs.add(x)
            nodes += _quantise_rows(x)
        matrix = numpy_helper.to_array(weights[w])  # [inputs, outputs]
        added[f"{w}.step"] = np.abs(matrix).max(0).clip(min=1e-12) / 127
        added[f"{w}.int8"] = np.round(matrix / added[f"{w}.step"]).astype(np.int8)
        y = node.output[0]
        factors = [f"{x}.int8", f"{w}.int8", "int8_step", f"{w}.step", "int8_zero"]
        nodes.append(
            helper.make_node("MatMulIntegerToFloat", factors, [f"{y}.unit"], domain=_RUNTIME)
        )
        nodes.append(helper.make_node("Mul", [f"{y}.unit", f"{x}.top"], [y]))

    del graph.node[:]
    graph.node.extend(nodes)
    used = {name for node in nodes for name in node.input}
    for number in reversed(range(len(graph.initializer))):
        if graph.initializer[number].name not in used:
            del graph.initializer[number]
    graph.initializer.extend(numpy_helper.from_array(v, name) for name, v in added.items())
    model.opset_import.append(helper.make_opsetid(_RUNTIME, 1))
    return model


def _quantise_rows(x: str) -> list[onnx.NodeProto]:
    """Makes `x.int8`, and `x.top`, each token's largest magnitude."""

    def node(kind: str, inputs: str, output: str, **attributes: Any) -> onnx.NodeProto:
        names = [x + name if name[0] == "." else name for name in inputs.split()]
        return helper.make_node(kind, names, [x + output], **attributes)

    return [
        node("ReduceMax", f"{x} int8_last", ".high"),
        node("ReduceMin", f"{x} int8_last", ".low"),
        node("Neg", ".low", ".depth"),
        node("Max", ".high .depth int8_floor", ".top"),
        node("Mul", ".top int8_step", ".step"),
        node("Reshape", ".step int8_last", ".steps"),
        node("Shape", ".steps", ".n_tokens"),
        node("Expand", "int8_zero .n_tokens", ".zeros"),
        node("Flatten", x, ".rows", axis=-1),
        node("QuantizeLinear", ".rows .steps .zeros", ".rows_int8", axis=0),
        node("Shape", x, ".shape"),
        node("Reshape", ".rows_int8 .shape", ".int8"),
    ]
