"""How a faster way of running a model differs from the plain one, on the user's own text."""

from __future__ import annotations

import time
import warnings
from collections.abc import Sequence
from dataclasses import replace

from ..metrics.scoring import score
from ..modeling.document import DataWarning, Document
from ..resolver import Resolver

MEASURES = ("conll_f1", "zp_detection_f1", "zp_resolution_f1")


def agreement(first: Sequence[Document], second: Sequence[Document]) -> dict[str, float]:
    """The second's F1 with the first taken as gold, on each measure that either gives rise to."""
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        scores, own = score(first, second), score(first, first)
    return {name: scores[name] for name in MEASURES if own[name]}


def compare_backends(
    plain: Resolver, fast: Resolver, documents: Sequence[Document]
) -> dict[str, float]:
    """Speed and agreement; where the documents have labels, each side's scores too."""
    documents = [replace(document, id=None) for document in documents]
    report, results, seconds = {}, [], []
    for nlp in (plain, fast):
        nlp(documents[0])  # the first call pays for start-up
        start = time.perf_counter()
        results.append(list(nlp.pipe(documents)))
        seconds.append(time.perf_counter() - start)
    report["characters"] = float(sum(len(document.text) for document in documents))
    report["speed_ratio"] = seconds[0] / seconds[1]
    report |= {f"agreement_{name}": value for name, value in agreement(*results).items()}
    if any(document.clusters or document.zeros for document in documents):
        for side, predicted in zip(("torch", "onnx"), results, strict=True):
            scores = score(documents, predicted)
            report |= {f"{side}_{name}": scores[name] for name in MEASURES}
    return report
