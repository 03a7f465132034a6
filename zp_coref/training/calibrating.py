"""Fits a model's scores to validation data, and chooses its default `min_score`."""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

from ..metrics.restoration import judge_written
from ..metrics.zeros import judge
from ..modeling.calibration import Decoded, calibration_group, log_odds
from ..modeling.document import DataWarning, Document
from ..modeling.restoring import RestoreOptions
from ..modeling.settings import ModelSettings
from ..resolver import batches

TARGET_PRECISION = 0.85
_FEWEST_ZEROS = 20
_EVIDENCE_PULL = 10.0  # towards no weight. With few zeros, the confidence alone decides


class Sample(NamedTuple):
    group: str
    confidence: float
    evidence: dict[str, float]
    score: float
    is_written: bool
    is_right: bool


def as_users_give(documents: Sequence[Document]) -> list[Document]:
    """Without a genre, and each document that has speakers once more without them."""
    plain = [replace(document, id=None, genre=None) for document in documents]
    return plain + [replace(document, turns=[]) for document in plain if document.turns]


def calibrate(
    model: Any,
    fitting: Sequence[Document],
    validation: Sequence[Document],
    precision: float = TARGET_PRECISION,
) -> None:
    """Fit the scores to the first documents. `min_score` gives `precision` on the second."""

    def predict(documents: Sequence[Document]) -> list[tuple[Document, Decoded]]:
        gold = as_users_give(documents)
        return list(zip(gold, (d for b in batches(gold) for d in model.decode(b)), strict=True))

    predictions = predict(fitting)
    if fit_scores(model.config, predictions):
        predictions = predictions if validation is fitting else predict(validation)
        written = [s for s in samples(model.config, predictions) if s.is_written]
        model.config.min_score = lowest_threshold(
            [(s.score, s.is_right) for s in written], precision
        )


def fit_scores(settings: ModelSettings, predictions: Sequence[tuple[Document, Decoded]]) -> bool:
    """Set `calibration` and `evidence_weights`, if there are enough zeros."""
    groups = defaultdict(list)
    for sample in samples(settings, predictions):
        groups[sample.group].append(sample)
    if (count := sum(map(len, groups.values()))) < _FEWEST_ZEROS:
        message = (
            f"The model found only {count} zeros in the validation data, too few to calibrate "
            "its scores by."
        )
        warnings.warn(message, DataWarning, stacklevel=3)
        return False
    settings.calibration, settings.evidence_weights = {}, {}
    for name, group in sorted(groups.items()):
        settings.calibration[name], settings.evidence_weights[name] = fit_curve(group)
    return True


def samples(
    settings: ModelSettings, predictions: Sequence[tuple[Document, Decoded]]
) -> Iterator[Sample]:
    """Each predicted zero that the labels can judge. One that is written is judged as written."""
    options = RestoreOptions(language=settings.language)
    for gold, decoded in predictions:
        document = decoded.scored(settings).document
        numbers = {mention: number for number, mention in enumerate(document.zeros_by_mention())}
        verdicts = judge(gold, document)
        written = judge_written(gold, document, verdicts, options)
        for verdict in verdicts:
            found = verdict.predicted
            if found is None:
                continue
            group, number = calibration_group(found.zero), numbers[found.mention]
            if gold.labelled.antecedents or group != "linked":
                yield Sample(
                    group,
                    decoded.confidences[number],
                    decoded.evidence_for(number),
                    found.zero.score or 0.0,
                    found.mention in written,
                    written.get(found.mention, verdict.is_right),
                )


def fit_curve(group: Sequence[Sample]) -> tuple[list[float], dict[str, float]]:
    """A logistic curve's bias and slope, pulled gently towards no change, and further weights."""
    names = sorted({name for sample in group for name in sample.evidence})
    table = np.array(
        [[1, log_odds(s.confidence), *(s.evidence.get(n, 0.0) for n in names)] for s in group]
    )
    table *= np.array([1.0 if sample.is_right else -1.0 for sample in group])[:, None]
    start = np.array([0.0, 1.0] + [0.0] * len(names))
    pull = np.array([1.0, 1.0] + [_EVIDENCE_PULL] * len(names))

    def loss(weights: Any) -> float:
        return float(np.logaddexp(0, -table @ weights).sum() + pull @ (weights - start) ** 2 / 2)

    bounds = [(None, None), (0.01, None)] + [(None, None)] * len(names)
    bias, slope, *rest = (round(float(w), 4) for w in minimize(loss, start, bounds=bounds).x)
    return [bias, slope], dict(zip(names, rest, strict=True))


def lowest_threshold(
    scored: Sequence[tuple[float, bool]], precision: float = TARGET_PRECISION
) -> float:
    """The lowest hundredth whose zeros reach the precision, else the most precise."""
    precisions = {}
    for threshold in (step / 100 for step in range(101)):
        if kept := [is_right for score, is_right in scored if score >= threshold]:
            precisions[threshold] = min(sum(kept) / len(kept), precision)
    return max(precisions, key=precisions.__getitem__, default=0.5)
