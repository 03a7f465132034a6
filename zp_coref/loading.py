"""Loads a model by bundled name, folder or Hub id, without running any code from it."""

from __future__ import annotations

import os
import threading
import warnings
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from .backends.opening import open_predictor
from .checkpoints.locating import complete, locate
from .modeling.cast import NO_CAST, Cast
from .modeling.document import DataWarning, Document, InputError, ModelError
from .modeling.languages import find_language
from .modeling.predicting import Memory, Predictor
from .modeling.resolved import ResolvedDocument
from .resolver import Resolver

BACKENDS = ("torch", "onnx")
_LOADING = threading.Lock()  # a server's threads may all need one model at once


def load(
    model: str | Path, *, device: Any = None, backend: str = "torch", revision: str | None = None
) -> Resolver:
    """Load a model, ready for texts.

    Args:
        model: a bundled name such as "zh", a checkpoint's folder, a Hub id, or "auto", which picks
            a bundled model for each text by its script.
        device: for torch, such as "cpu" or "cuda:1". A GPU by default, where there is one.
        backend: "torch", or "onnx", which runs on the CPU and starts without torch.
        revision: a branch, tag or commit of a Hub repository.

    Raises:
        ModelError: the model is missing, damaged or too new.

    >>> load("zh")("小王来了，又走了。").restore().text
    '小王来了，小王又走了。'
    """
    if backend not in BACKENDS:
        raise InputError(f"There is no backend {backend!r}. Choose from {', '.join(BACKENDS)}.")
    if backend == "onnx" and not str(device or "cpu").startswith("cpu"):
        raise InputError(f"The onnx backend runs on the CPU. For {device!s}, use torch.")
    if model == "auto" and not Path("auto/config.json").exists():
        return AutoResolver(device=device, backend=backend, revision=revision)
    folder = locate(model, revision, with_graphs=backend == "onnx")
    if backend == "onnx":
        return OnnxResolver(complete(folder))
    if find_spec("torch") is None:
        raise ModelError("torch is not installed. Install it, or choose the onnx backend.")
    from .checkpoints.hub import find_device, load_model

    device = find_device(device)
    network = load_model(complete(folder))
    network.inherited = (str(model), network.inherited[1])  # not the cache's folder
    return Resolver(network.to(device))


class OnnxResolver(Resolver):
    """Runs a saved model without torch, which is imported only if `model` is asked for."""

    def __init__(self, folder: Path) -> None:
        self.backend, self.folder = "onnx", folder
        # By process: a forked one has lost its parent's threads, and could not even close theirs.
        self._predictors = {os.getpid(): open_predictor(folder)}

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxResolver, (self.folder,)

    @property
    def predictor(self) -> Predictor:
        if os.getpid() not in self._predictors:
            self._predictors[os.getpid()] = open_predictor(self.folder)
        return self._predictors[os.getpid()]

    @cached_property
    def model(self) -> Any:
        from .checkpoints.hub import load_model

        model = load_model(self.folder)
        self.predictor.config = model.config  # so that a changed min_score or decoding counts
        return model

    def folder_for(self, text: str) -> Path | None:
        return self.folder


class AutoResolver(Resolver):
    """Gives each text to the bundled model for its script, which is loaded on first need."""

    def __init__(self, **options: Any) -> None:
        self.backend, self._options = options["backend"], options
        self._loaded: dict[str, Resolver] = {}

    @property
    def model(self) -> Any:
        raise ModelError("auto stands for several models. Name one, such as zh.")

    def for_text(self, text: str) -> Resolver | None:
        language = find_language(None, text)
        if (name := language.model) and name not in self._loaded:
            with _LOADING:
                if name not in self._loaded:
                    self._loaded[name] = self._load(name, language.offline_model)
        return self._loaded.get(name or "")

    def _load(self, name: str, stand_in: str | None) -> Resolver:
        try:
            return load(name, **self._options)
        except ModelError as error:
            if stand_in is None:
                raise
            message = f"Using {stand_in}, which finds no antecedents, in place of {name}. {error}"
            warnings.warn(message, DataWarning, stacklevel=3)
            return load(stand_in, **self._options)

    def folder_for(self, text: str) -> Path | None:
        chosen = self.for_text(text)
        return chosen.folder_for(text) if chosen else None

    def resolve(
        self, documents: Sequence[Document], memory: Memory | None = None, cast: Cast = NO_CAST
    ) -> list[ResolvedDocument]:
        groups = defaultdict(list)
        for number, document in enumerate(documents):
            groups[self.for_text(document.text)].append(number)
        results = {n: ResolvedDocument(**vars(documents[n].without_labels())) for n in groups[None]}
        for nlp, numbers in groups.items():
            if nlp is not None:
                found = nlp.resolve([documents[n] for n in numbers], memory, cast)
                results.update(zip(numbers, found, strict=True))
        return [results[n] for n in range(len(documents))]
