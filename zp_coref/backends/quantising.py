"""Turns an ONNX graph's matrix products to int8.

Each token is quantised by its own largest value. That needs no calibration text, and no token's
scale depends on another text.
"""

from __future__ import annotations

import copy
from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

_RUNTIME = "com.microsoft"
_CONSTANTS: dict[str, NDArray[Any]] = {
    "int8_step": np.array(1 / 127, np.float32),
    "int8_zero": np.array(128, np.uint8),
    "int8_floor": np.array(1e-12, np.float32),
    "int8_last": np.array([-1]),
}


def quantise(model: onnx.ModelProto, wants: Callable[[onnx.NodeProto], bool]) -> onnx.ModelProto:
    """Rewrite, in place, each wanted product with a weight matrix."""
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer if len(tensor.dims) == 2}
    nodes: list[onnx.NodeProto] = []
    added: dict[str, NDArray[Any]] = dict(_CONSTANTS)
    quantised_inputs = set()
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in weights or not wants(node):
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
