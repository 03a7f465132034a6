"""Runs a joint model's encoder in ONNX Runtime, in int8. The head stays in torch."""

from __future__ import annotations

import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .caching import built_once, fingerprint
from .modeling.document import InputError
from .modeling.modeling_joint import JointCorefModel

GRAPH_FILE = "encoder.int8.onnx"
_GRAPH_VERSION = 1
_PROVIDERS = ["CPUExecutionProvider"]


class OnnxEncoder:
    """Only segments of one length share a call: padding would change how sums are rounded."""

    def __init__(self, graph: Path | bytes) -> None:
        _require("onnxruntime", "onnx")
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        options.log_severity_level = 4  # errors are raised as well
        options.add_session_config_entry("session.force_spinning_stop", "1")  # the head runs next
        if _sums_overflow():  # the cure halves the speed, so only where it is needed
            options.add_session_config_entry("session.x64quantprecision", "1")
        try:
            self.session = onnxruntime.InferenceSession(
                graph,
                options,
                _PROVIDERS,
                disabled_optimizers=["SkipLayerNormFusion"],  # slower than its two parts
            )
        except Exception as error:  # its errors share no base class
            name = graph if isinstance(graph, Path) else "The graph"
            raise InputError(
                f"{name} is damaged, or too new for this onnxruntime ({str(error)[:120]}). Delete "
                "it, and it will be built again."
            ) from error
        self.source = self.session.get_modelmeta().custom_metadata_map.get("source")

    def __call__(self, input_ids: Tensor, mask: Tensor) -> Tensor:
        lengths, hidden = mask.sum(1), None
        for length in lengths.unique().tolist():
            rows = lengths == length
            (states,) = self.session.run(None, {"input_ids": input_ids[rows, :length].numpy()})
            if rows.all() and length == mask.shape[1]:
                return torch.from_numpy(states)
            if hidden is None:
                hidden = torch.zeros(*mask.shape, states.shape[-1])
            hidden[rows, :length] = torch.from_numpy(states)
        assert hidden is not None
        return hidden


def with_onnx(model: JointCorefModel, folder: Path | None = None) -> JointCorefModel:
    """Use the folder's graph if it was made from these weights, else one from the cache."""
    if folder is not None and (folder / GRAPH_FILE).exists():
        encoder = OnnxEncoder(folder / GRAPH_FILE)
        if encoder.source == _source(model):
            return model.encoding_with(encoder)
    cached = built_once(f"onnx-{_source(model)}", lambda target: write_graph(model, target))
    return model.encoding_with(OnnxEncoder(cached / GRAPH_FILE))


def write_graph(model: JointCorefModel, folder: Path) -> None:
    _require("onnxruntime", "onnx", "onnxscript")
    from .onnx_graph import quantise, trace

    if sys.stderr.isatty():
        print("Building the ONNX graph, once.", file=sys.stderr)
    graph = quantise(trace(model.encoder))
    graph.metadata_props.add(key="source", value=_source(model))
    (folder / GRAPH_FILE).write_bytes(graph.SerializeToString())


@cache
def _sums_overflow() -> bool:
    """x86 processors without VNNI add int8 products in 16 bits."""
    import onnxruntime
    from onnx.parser import parse_model

    probe = parse_model(
        '<ir_version: 8, opset_import: ["" : 13]>'
        "probe (uint8[4, 64] a, int8[64, 4] b) => (int32[4, 4] c) {c = MatMulInteger(a, b)}"
    )
    session = onnxruntime.InferenceSession(probe.SerializeToString(), None, _PROVIDERS)
    factors = {"a": np.full((4, 64), 255, np.uint8), "b": np.full((64, 4), 127, np.int8)}
    return bool((session.run(None, factors)[0] != 64 * 255 * 127).any())


def _source(model: Any) -> str:
    return f"{_GRAPH_VERSION}-{fingerprint(model.encoder)}"


def _require(*packages: str) -> None:
    if missing := [name for name in packages if find_spec(name) is None]:
        raise InputError(f"The onnx backend needs {missing[0]}. Install zp-coref's `onnx` extra.")
