"""What a stock `Trainer` needs for either kind of model: a dataset, a collator and metrics."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from transformers import EvalPrediction

from ..metrics.scoring import score
from ..modeling.decoding import decode_batch
from ..modeling.document import Document, InputError, as_document
from ..modeling.modeling_joint import JointCorefModel
from ..modeling.processing_korean import collate_sentences, decode_document, split_sentences
from .dataset import encode_for_training


def _documents(records: Iterable[Any]) -> list[Document]:
    return [as_document(record, f"record {number}") for number, record in enumerate(records, 1)]


def make_dataset(model: Any, records: Iterable[Any], max_segments: int | None = None) -> list[Any]:
    """Records as a `train_dataset` or `eval_dataset`.

    `max_segments` splits long documents to bound memory in training. Leave it out for evaluation.
    """
    documents = _documents(records)
    if isinstance(model, JointCorefModel):
        return encode_for_training(documents, model.processor, max_segments)
    return [
        s.features(model.tokenizer) for sentences in split_sentences(documents) for s in sentences
    ]


def make_collator(model: Any) -> Any:
    return model.processor if isinstance(model, JointCorefModel) else collate_sentences


class ComputeMetrics:
    """`compute_metrics` for a `Trainer` whose `eval_dataset` was made from these records.

    It gives every score of `zp_coref.score`, and `overall_f1` to choose checkpoints by.
    """

    def __init__(self, model: Any, records: Iterable[Any]) -> None:
        self.config, self.documents = model.config, _documents(records)
        # Both sides are in the same order, and ids from several files may clash.
        for document in self.documents:
            document.id = None
        self._is_joint = isinstance(model, JointCorefModel)
        self._inputs: Sequence[Any]
        if self._is_joint:
            self._inputs = [model.processor.encode(document) for document in self.documents]
            tasks = {"mentions": ["conll_f1"], "zeros": ["zp_resolution_f1"]}
            self._goals = tasks.get(self.config.task, ["conll_f1", "zp_resolution_f1"])
            if not any(d.labelled.chains or d.labelled.antecedents for d in self.documents):
                self._goals = ["zp_detection_f1"]
        else:
            self._inputs = split_sentences(self.documents)
            sentences = [sentence for group in self._inputs for sentence in group]
            self._classes = [s.features(model.tokenizer)["labels"] for s in sentences]
            self._goals = ["zp_type_f1"] + ["zp_person_f1"] * bool(self.config.position_size)

    def __call__(self, prediction: EvalPrediction) -> dict[str, float]:
        outputs = prediction.predictions
        predicted = self._decode(outputs if isinstance(outputs, tuple) else (outputs,))
        if not self._is_joint and prediction.label_ids[0].tolist() != self._classes:
            raise InputError(
                "The evaluation set is not in the order of these records. "
                'train_sampling_strategy="group_by_length" shuffles it: leave that out.'
            )
        scores = score(self.documents, predicted)
        return scores | {
            "overall_f1": sum(scores.get(g, 0.0) for g in self._goals) / len(self._goals)
        }

    def _decode(self, outputs: tuple[Any, ...]) -> list[Document]:
        expected = len(self._inputs) if self._is_joint else sum(map(len, self._inputs))
        if len(outputs[0]) != expected:
            raise InputError(
                f"The evaluation set has {len(outputs[0])} items, and these records make "
                f"{expected}. Give make_dataset and ComputeMetrics the same records, without "
                "max_segments."
            )
        if self._is_joint:
            return [
                decoded.document for decoded in decode_batch(self._inputs, outputs, self.config)
            ]
        rows = zip(*outputs, strict=True)
        return [
            decode_document(
                document, sentences, [next(rows) for _ in sentences], self.config
            ).document
            for document, sentences in zip(self.documents, self._inputs, strict=True)
        ]
