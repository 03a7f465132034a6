"""Fits a model's scores to validation data, and chooses its default `min_score`."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import minimize

from ..metrics.zeros import judge
from ..modeling.calibration import calibrated_score, calibration_group, log_odds
from ..modeling.document import DataWarning, Document
from ..resolver import batches

TARGET_PRECISION = 0.85
_FEWEST_ZEROS = 20

Sample = tuple[float, bool, bool]  # confidence, is linked, is right


def calibrate(model: Any, fitting: Sequence[Document], validation: Sequence[Document]) -> None:
    """Set `calibration` from the first documents, and `min_score` from the second."""
    config, samples = model.config, _samples(model, fitting)
    if len(samples) < _FEWEST_ZEROS:
        message = (
            f"The model found only {len(samples)} zeros in the validation data, too "
            "few to calibrate its scores by."
        )
        warnings.warn(message, DataWarning, stacklevel=2)
        return
    groups = {
        linked: [(c, right) for c, other, right in samples if other == linked]
        for linked in (True, False)
    }
    config.calibration = {
        calibration_group(linked): fit_platt(g) for linked, g in groups.items() if g
    }
    samples = samples if validation is fitting else _samples(model, validation)
    config.min_score = lowest_threshold(
        [(calibrated_score(c, linked, config), right) for c, linked, right in samples]
    )


def _samples(model: Any, documents: Sequence[Document]) -> list[Sample]:
    samples = []
    for batch in batches(documents):
        # Users give no genre.
        for gold, decoded in zip(
            batch, model.decode([replace(d, genre=None) for d in batch]), strict=True
        ):
            confidence = dict(
                zip(map(id, decoded.document.zeros), decoded.confidences, strict=True)
            )
            for verdict in judge(gold, decoded.document):
                if found := verdict.predicted:
                    is_linked = found.antecedent is not None
                    if gold.labelled.antecedents or not is_linked:
                        samples.append((confidence[id(found.zero)], is_linked, verdict.is_right))
    return samples


def fit_platt(samples: Sequence[tuple[float, bool]]) -> list[float]:
    """Bias and slope of a logistic curve, pulled gently towards no change."""
    odds = np.array([log_odds(confidence) for confidence, _ in samples])
    signs = np.array([1.0 if is_right else -1.0 for _, is_right in samples])

    def loss(weights: Any) -> float:
        prior = 0.5 * (weights[0] ** 2 + (weights[1] - 1) ** 2)
        return float(np.logaddexp(0, -signs * (weights[0] + weights[1] * odds)).sum() + prior)

    return [
        round(float(w), 4)
        for w in minimize(loss, [0.0, 1.0], bounds=[(None, None), (0.01, None)]).x
    ]


def lowest_threshold(samples: Sequence[tuple[float, bool]]) -> float:
    """The lowest hundredth whose zeros reach the target precision, else the most precise."""
    precisions = {}
    for threshold in (step / 100 for step in range(101)):
        if kept := [is_right for score, is_right in samples if score >= threshold]:
            precisions[threshold] = min(sum(kept) / len(kept), TARGET_PRECISION)
    return max(precisions, key=precisions.__getitem__, default=0.5)
