"""The joint model in ONNX Runtime: one graph scores units, and another their links."""

from __future__ import annotations

import hashlib
import json
import os
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, fields
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..checkpoints.caching import built_once
from ..checkpoints.locating import fingerprint, read_config, reading
from ..modeling.backend import LinkScores, ScoredSegment, Segment
from ..modeling.document import InputError, ModelError
from ..modeling.settings import DECODING_SETTINGS, JointSettings, ModelSettings
from ..modeling.units import Fact, UnitTable

UNITS = {"fp32": "units.onnx", "int8": "units.int8.onnx"}
LINKS, PROBE, SOURCE = "links.onnx", "probe.onnx", "graphs.json"
_GRAPH_VERSION = 2
_WIDE = 768
# Tokens, and units, in one call. They bound memory and change no result.
_TOKENS, _BLOCK = 1024, 256


class OnnxBackend:
    """Uses the folder's graphs if they were made from its weights, else ones from the cache."""

    def __init__(self, folder: Path, settings: JointSettings) -> None:
        _require("onnxruntime")
        self.settings, source = settings, _source(folder)
        graphs = folder
        if not (folder / SOURCE).exists() or source not in (folder / SOURCE).read_text("utf-8"):
            graphs = built_once(f"onnx-{source}", lambda target: build_graphs(folder, target))
        overflows = _sums_overflow(graphs / PROBE)
        # Summed safely, int8 beats only 256-bit floats, and only in a wide encoder.
        is_wide = read_config(folder)["encoder_config"].get("hidden_size", 0) >= _WIDE
        faster = "int8" if not overflows or (is_wide and not _has_avx512()) else "fp32"
        self.precision = os.environ.get("ZP_COREF_PRECISION") or faster
        if self.precision not in UNITS:
            raise InputError(f"ZP_COREF_PRECISION is {self.precision!r}. Choose fp32 or int8.")
        self._units = _session(graphs / UNITS[self.precision], wide_sums=overflows)
        self._links = _session(graphs / LINKS)

    def score_units(self, segments: Sequence[Segment]) -> list[ScoredSegment]:
        """Only segments of one length share a call: padding would change how sums are rounded."""
        by_length, scored = defaultdict[int, list[int]](list), dict[int, ScoredSegment]()
        for number, segment in enumerate(segments):
            by_length[len(segment.ids)].append(number)
        for length, numbers in by_length.items():
            size = max(_TOKENS // length, 1)
            for group in (numbers[n : n + size] for n in range(0, len(numbers), size)):
                inputs = {
                    "input_ids": np.array([segments[n].ids for n in group], np.int64),
                    "possible": np.stack([segments[n].possible for n in group]),
                }
                found = map(ScoredSegment, *self._units.run(None, inputs))
                scored.update(zip(group, found, strict=True))
        return [scored[number] for number in range(len(segments))]

    def score_links(
        self, segments: Sequence[ScoredSegment], units: UnitTable, unit_scores: NDArray[np.float32]
    ) -> LinkScores:
        tokens = np.concatenate([segment.tokens for segment in segments])
        gaps = np.concatenate([segment.gaps for segment in segments])
        blocks, start = [], 0
        while start < len(unit_scores):
            # No fewer units than lie in the window, which is scored again with them.
            end = min(
                start + max(_BLOCK, start - units.facts[start, Fact.WINDOW]), len(unit_scores)
            )
            needed = self._needed(units, np.arange(start, end))
            positions, part = _excerpt(units, needed)
            inputs = {"tokens": tokens[positions], "gaps": gaps[positions]} | part._asdict()
            outputs = self._links.run(None, inputs | {"unit_scores": unit_scores[needed]})
            candidates, *rest = (table[start - end :] for table in outputs)
            blocks.append([np.where(candidates < 0, -1, needed[candidates]), *rest])
            start = end
        if not blocks:
            candidates, *rest = (
                np.zeros((0, o.shape[1]), np.float32) for o in self._links.get_outputs()
            )
            blocks.append([candidates.astype(np.int64), *rest])
        return LinkScores(*map(np.concatenate, zip(*blocks, strict=True)))

    def _needed(self, units: UnitTable, rows: NDArray[np.int64]) -> NDArray[np.int64]:
        """The rows, and every earlier unit that their scores depend on."""
        for _ in range(self.settings.depth):
            windows = (
                np.arange(first, row + 1)
                for first, row in zip(units.facts[rows, Fact.WINDOW], rows, strict=True)
            )
            rows = np.unique(np.concatenate([*windows, units.namesakes[rows].ravel()]))
            rows = rows[rows >= 0]
        return rows


def _excerpt(table: UnitTable, rows: NDArray[np.int64]) -> tuple[NDArray[np.int64], UnitTable]:
    """The positions that some units cover, and their table counted within both."""
    units, facts, words, namesakes = (column[rows] for column in table)
    start, width, _ = units.T
    steps = np.minimum(np.arange(words.shape[1]), np.maximum(width - 1, 0)[:, None])
    positions = np.unique(start[:, None] + steps)
    units[:, 0] = positions.searchsorted(start)
    namesakes = np.where(np.isin(namesakes, rows), rows.searchsorted(namesakes), -1)
    return positions, UnitTable(units, facts, words, namesakes)


def build_graphs(folder: Path, target: Path) -> None:
    """Write the graphs of the checkpoint in `folder`."""
    _require("onnxruntime", "onnx", "onnxscript")
    if find_spec("torch") is None:
        raise ModelError(
            f"{folder} has no graphs of its weights, and building them needs torch. Run "
            "`zp-coref export MODEL DIR --onnx` where that is installed, and copy the folder."
        )
    if sys.stderr.isatty():
        print("Building the ONNX graphs, once.", file=sys.stderr)
    from .onnx_graphs import make_graphs

    for name, graph in zip((*UNITS.values(), LINKS, PROBE), make_graphs(folder), strict=True):
        (target / name).write_bytes(graph.SerializeToString())
    (target / SOURCE).write_text(json.dumps({"source": _source(folder)}) + "\n", "utf-8")


def _source(folder: Path) -> str:
    """Names the weights, and the settings that a graph holds."""
    unused = DECODING_SETTINGS | {field.name for field in fields(ModelSettings)}
    settings = asdict(JointSettings.from_config(read_config(folder)))
    text = repr([value for name, value in settings.items() if name not in unused])
    digest = hashlib.sha256((fingerprint(folder) + text).encode()).hexdigest()
    return f"{_GRAPH_VERSION}-{digest[:16]}"


def _session(graph: Path, *, wide_sums: bool = False) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options, torch = onnxruntime.SessionOptions(), sys.modules.get("torch")
    threads = str(torch.get_num_threads() if torch else os.environ.get("OMP_NUM_THREADS"))
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    options.log_severity_level = 4  # errors are raised as well
    options.add_session_config_entry("session.force_spinning_stop", "1")  # NumPy runs next
    options.add_session_config_entry("session.x64quantprecision", str(int(wide_sums)))
    with reading(graph):
        return onnxruntime.InferenceSession(
            graph,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # slower than its two parts
        )


def _sums_overflow(probe: Path) -> bool:
    """x86 processors without VNNI add int8 products in 16 bits, unless told otherwise."""
    factors = {"a": np.full((4, 64), 255, np.uint8), "b": np.full((64, 4), 127, np.int8)}
    return bool((_session(probe).run(None, factors)[0] != 64 * 255 * 127).any())


def _has_avx512() -> bool:
    simd = np.show_config(mode="dicts")["SIMD Extensions"]
    return not {"AVX512F", "X86_V4"}.isdisjoint([*simd["baseline"], *simd.get("found", [])])


def _require(*packages: str) -> None:
    if missing := [name for name in packages if find_spec(name) is None]:
        raise ModelError(f"The onnx backend needs {missing[0]}. Install zp-coref's `onnx` extra.")
