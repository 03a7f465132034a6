"""The scorers as a module for the `evaluate` library."""

from __future__ import annotations

import json
from typing import Any

import datasets
import evaluate

from .pairing import validate
from .scoring import score

_DESCRIPTION = """\
Coreference and zero-pronoun scores: MUC, B-cubed, CEAF, BLANC, LEA, the CoNLL average, mention
detection, zero detection and resolution, CorefUD's zero score, the Korean type score, and how
much of what restoring writes is right.
"""
_INPUTS = """
Args:
    predictions, references: records with "text", and "clusters" or "zeros". They are matched by
        "id", or by order where they have none.
    keep_singletons: score entities of one mention too (default False).
    keep_zeros: count zeros as members of the chains (default False).
    match: "exact" (default), "partial" or "head".
    zero_match: "linear" (default) or "dependent".
    min_score: for "restoration", leave out zeros that score less (default: none are left out).
Returns:
    A flat dict of fractions: "conll_f1", and each metric's "_precision", "_recall" and "_f1".
"""


class ZpCoref(evaluate.Metric):
    """Records travel as JSON strings: Arrow would round their offsets and blur null and absent."""

    def _info(self) -> evaluate.MetricInfo:
        record = datasets.Value("large_string")
        return evaluate.MetricInfo(
            description=_DESCRIPTION,
            citation="",
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": record, "references": record}),
        )

    def add_batch(self, *, predictions: Any = None, references: Any = None, **kwargs: Any) -> None:
        """Add lists of records."""
        predicted, gold = _serialise(predictions, "predicted"), _serialise(references, "gold")
        if len(predicted) != len(gold) or not gold:
            score(map(json.loads, gold), map(json.loads, predicted))  # its error names the document
        super().add_batch(predictions=predicted, references=gold, **kwargs)

    def add(self, *, prediction: Any = None, reference: Any = None, **kwargs: Any) -> None:
        """Add one pair of records."""
        # `evaluate.combine` passes single records under the plural names.
        predicted, gold = kwargs.get("predictions", prediction), kwargs.get("references", reference)
        self.add_batch(predictions=[predicted], references=[gold])

    def _compute(self, *, predictions: list[str], references: list[str], **settings: Any) -> Any:
        return score(map(json.loads, references), map(json.loads, predictions), **settings)


def _serialise(records: Any, side: str) -> list[str]:
    documents = validate(() if records is None else records, side)
    return [json.dumps(document.to_dict(), default=str) for document in documents]
