"""The `zero-pronoun-resolution` pipeline."""

from __future__ import annotations

from dataclasses import fields
from itertools import islice
from typing import Any

from transformers import Pipeline

from .cast import as_cast
from .document import as_document
from .restoring import RestoreOptions

TASK = "zero-pronoun-resolution"


class ZeroPronounPipeline(Pipeline):
    """Texts or records in; records out, each with its `restored` text.

    Takes `batch_size`, and the fields of `RestoreOptions`.
    """

    _load_tokenizer = False  # the model brings its own
    _load_processor = _load_image_processor = _load_feature_extractor = False

    def __call__(self, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        if isinstance(inputs, list | tuple) and not inputs:  # the base class looks at the first
            return []
        return super().__call__(
            list(inputs) if isinstance(inputs, tuple) else inputs, *args, **kwargs
        )

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], ...]:
        known = [option.name for option in fields(RestoreOptions)]
        if unknown := set(options) - set(known):
            raise TypeError(f"{TASK} has no option {unknown.pop()!r}. It takes {', '.join(known)}.")
        cast = {"cast": as_cast(options.pop("cast"))} if "cast" in options else {}
        return {}, cast, options

    def preprocess(self, input_: Any, **_: Any) -> Any:
        return [as_document(input_)]

    def forward(self, model_inputs: Any, **options: Any) -> Any:
        return self._forward(model_inputs, **options)

    def _forward(self, input_tensors: Any, **options: Any) -> Any:
        return self.model.predictor.resolve(input_tensors, **options)

    def postprocess(self, model_outputs: Any, **options: Any) -> Any:
        (document,) = model_outputs
        return document.to_dict() | {"restored": document.restore(**options).text}

    def get_iterator(
        self,
        inputs: Any,
        num_workers: int,
        batch_size: int,
        preprocess_params: Any,
        forward_params: Any,
        postprocess_params: Any,
    ) -> Any:
        """Batches whole documents: the stock collator knows only flat tensors."""
        documents = map(as_document, inputs)
        while batch := list(islice(documents, batch_size)):
            for document in self.forward(batch, **forward_params):
                yield self.postprocess([document], **postprocess_params)
