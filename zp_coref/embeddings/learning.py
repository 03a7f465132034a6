"""Morpheme vectors: the Korean paper's word2vec(N-gram), with CBOW and skip-gram beside it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from ..datasets_scripts.source import Source
from ..modeling.document import InputError
from .vectors import Vectors

METHODS = ("ngram", "cbow", "skipgram")

_EDGE, _UNKNOWN, _RESERVED = 0, 1, 2
_BUFFER = 1_000_000  # morphemes held, and shuffled, at a time
_BATCH = 2048
_SHARED_NEGATIVES = 64


@dataclass(frozen=True)
class Word2VecSettings:
    method: str = "ngram"
    size: int = 50
    window: int = 2
    epochs: int = 3
    max_vocabulary: int = 100_000
    min_count: int = 3
    negatives: int = 5
    subsample: float = 1e-3
    learning_rate: float = 0.1
    seed: int = 0


class Word2Vec(nn.Module):
    """Predicts a morpheme from its neighbours, against negative samples."""

    def __init__(self, n_units: int, settings: Word2VecSettings) -> None:
        super().__init__()
        self.settings = settings
        n_joined = 2 * settings.window if settings.method == "ngram" else 1
        self.inputs = nn.Embedding(n_units, settings.size, sparse=True)
        self.outputs = nn.Embedding(n_units, n_joined * settings.size, sparse=True)
        nn.init.uniform_(self.inputs.weight, -0.5 / settings.size, 0.5 / settings.size)
        nn.init.zeros_(self.outputs.weight)

    def project(self, contexts: Tensor) -> Tensor:
        """[batch, 2 * window] -> [batch, n_predictions, dim]. Only N-gram keeps the order."""
        vectors: Tensor = self.inputs(contexts)
        if self.settings.method == "ngram":
            return vectors.flatten(1)[:, None]
        return vectors.sum(1, keepdim=True) if self.settings.method == "cbow" else vectors

    def forward(self, contexts: Tensor, targets: Tensor, negatives: Tensor) -> Tensor:
        hidden = self.project(contexts)
        right = (hidden * self.outputs(targets)[:, None]).sum(-1)
        # The batch shares its negatives, which turns many look-ups into one product.
        wrong = hidden @ self.outputs(negatives).T
        return -(logsigmoid(right) + self.settings.negatives * logsigmoid(-wrong).mean(-1)).sum()


def train_vectors(
    corpus: Path,
    settings: Word2VecSettings,
    report: Callable[[float], None] = lambda share_done: None,
) -> Vectors:
    """`corpus` holds a sentence of blank-separated units on each line, and is streamed."""
    if settings.method not in METHODS:
        raise InputError(
            f"There is no method {settings.method!r}. Choose from {', '.join(METHODS)}."
        )
    counts = Counter(unit for sentence in _sentences(corpus) for unit in sentence)
    kept = [
        (u, n) for u, n in counts.most_common(settings.max_vocabulary) if n >= settings.min_count
    ]
    if len(kept) < 2:
        raise InputError(
            f"Too few morphemes occur {settings.min_count} times. Give more text, or lower "
            "--min-count."
        )
    index = {unit: number for number, (unit, _) in enumerate(kept, _RESERVED)}
    frequency = torch.tensor([0] * _RESERVED + [n for _, n in kept]) / counts.total()
    ratio = settings.subsample / frequency
    keep_share = torch.where(frequency > 0, ratio.sqrt() + ratio, 0)
    noise = (frequency**0.75).cumsum(0)

    torch.manual_seed(settings.seed)
    model = Word2Vec(len(frequency), settings)
    optimizer = torch.optim.Adagrad(
        model.parameters(), settings.learning_rate, initial_accumulator_value=1e-3
    )
    steps = torch.tensor([s for s in range(-settings.window, settings.window + 1) if s])
    done = 0.0
    for _ in range(settings.epochs):
        for ids in _buffers(_sentences(corpus), index, settings.window):
            # Frequent morphemes are skipped as targets only, so that neighbours stay in place.
            places = (torch.rand(len(ids)) < keep_share[ids]).nonzero()[:, 0]
            share = int((ids != _EDGE).sum()) / (counts.total() * settings.epochs)
            for batch in places[torch.randperm(len(places))].split(_BATCH):
                negatives = torch.searchsorted(noise, torch.rand(_SHARED_NEGATIVES) * noise[-1])
                optimizer.zero_grad()
                model(ids[batch[:, None] + steps], ids[batch], negatives).backward()
                with torch.sparse.check_sparse_tensor_invariants(False):
                    optimizer.step()
                done += share * len(batch) / max(len(places), 1)
                report(done)
    return Vectors(list(index), model.inputs.weight.detach().numpy()[_RESERVED:])


def _sentences(corpus: Path) -> Iterator[list[str]]:
    return (line.split() for _, line in Source(corpus).lines())


def _buffers(
    sentences: Iterable[list[str]], index: dict[str, int], window: int
) -> Iterator[Tensor]:
    edge = [_EDGE] * window
    ids = list(edge)
    for sentence in sentences:
        ids += [index.get(unit, _UNKNOWN) for unit in sentence] + edge
        if len(ids) >= _BUFFER:
            yield torch.from_numpy(np.array(ids))
            ids = list(edge)
    yield torch.from_numpy(np.array(ids))
