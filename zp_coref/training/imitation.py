"""Pulls a student's vectors and scores towards its teacher's."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad

from ..modeling.antecedent_scorer import Links
from ..modeling.backend import Backend, LinkScores, ScoredSegment, Segment
from ..modeling.batching import IGNORE
from ..modeling.document import ROLES
from ..modeling.layers import as_array
from ..modeling.modeling_joint import JointCorefModel
from ..modeling.processing_joint import Feature
from ..modeling.units import UnitTable, possible_units, score_columns


@dataclass
class StoringBackend:
    """A back end that keeps each segment's vectors and unit scores on disk."""

    backend: Backend
    folder: Path

    def score_units(self, segments: Sequence[Segment]) -> list[ScoredSegment]:
        found = self.backend.score_units(segments)
        for segment, scored in zip(segments, found, strict=True):
            table = np.hstack([as_array(torch.as_tensor(part)) for part in scored])
            np.save(partial := self.folder / f"{os.getpid()}.npy", table.astype(np.float16))
            partial.replace(self._path(segment.ids))
        return found

    def score_links(
        self, segments: Sequence[ScoredSegment], units: UnitTable, unit_scores: NDArray[np.float32]
    ) -> LinkScores:
        return self.backend.score_links(segments, units, unit_scores)

    def recall(self, ids: list[int]) -> Tensor | None:
        """[n_positions, 2 * dim + slots + max_width]"""
        path = self._path(ids)
        return torch.from_numpy(np.load(path)).float() if path.exists() else None

    def _path(self, ids: list[int]) -> Path:
        return self.folder / f"{hashlib.sha256(str(ids).encode()).hexdigest()[:32]}.npy"


class Imitation:
    """With a `store`, the teacher's encoder never runs, and what is not there is not imitated."""

    def __init__(
        self,
        teacher: JointCorefModel,
        student: JointCorefModel,
        weight: float,
        store: StoringBackend | None = None,
        *,
        shares_head: bool = False,
    ) -> None:
        self.teacher, self.student, self.weight, self.store = teacher, student, weight, store
        self.shares_head = shares_head
        known, own = teacher.tokenizer.get_vocab(), student.tokenizer.get_vocab()
        self._ids = torch.tensor([known[piece] for piece in sorted(own, key=own.__getitem__)])

    def run(
        self, model: Any, batch: dict[str, Any], autocast: Callable[[], AbstractContextManager[Any]]
    ) -> tuple[Any, Tensor]:
        """The outputs of `model`, the student as `Trainer` wraps it, and the loss to add."""
        with (
            _recording(self.student.unit_tap) as units,
            _recording(self.student.antecedent_scorer) as linking,
            _recording(self.student.pronoun_scorer) as pronouns,
        ):
            outputs = model(**batch)
        with torch.no_grad(), autocast():
            *wanted, counts = self._targets(batch)
        if not counts.any():
            return outputs, outputs.loss.new_zeros(())

        tokens, gaps, scores, possible = (table.float() for table in units[0][0])
        missed = _missed if self.shares_head else _unexplained
        loss = missed(tokens[counts], wanted[0][counts]) + missed(gaps[counts], wanted[1][counts])
        shares = wanted[2][:, : scores.shape[1]].sigmoid()
        weights = possible * counts[:, None]
        loss = loss + binary_cross_entropy_with_logits(scores, shares, weights, reduction="sum")
        if self.shares_head:
            *_, pairs, links = linking[0]
            with torch.no_grad(), autocast():
                unit_scores = wanted[2][score_columns(pairs.table.units, self._slots)]
                taught = self.teacher.score_links(wanted[0], wanted[1], unit_scores, pairs.table)
            weights = unit_scores.sigmoid() * counts[pairs.table.units[:, 0]]
            loss = loss + weights @ _choice_losses(links, pronouns[0][-1], *taught)
        return outputs, self.weight * loss / len(batch["input_ids"])

    @property
    def _slots(self) -> int:
        return self.teacher.config.slots_per_gap

    def _targets(self, batch: dict[str, Any]) -> list[Tensor]:
        """For each position: the token's and the gap's vector, unit scores, and whether known."""
        features, mask = batch["position_features"], batch["attention_mask"]
        features = features[features[..., Feature.TOKEN_ID] != IGNORE]
        ids, config = self._ids.to(mask.device)[batch["input_ids"]], self.teacher.config
        if self.store is None:
            reach = features.new_tensor(possible_units(as_array(features), config)).bool()
            found = self.teacher.score_units(ids, mask, reach)
            return [*(table.float() for table in found), reach.new_ones(len(reach))]
        sizes = [config.token_size, config.token_size, self._slots + config.max_span_width, 1]
        rows = []
        for segments, seen in zip(ids, mask.bool(), strict=True):
            real = [s[m].tolist() for s, m in zip(segments, seen, strict=True) if m.any()]
            found = [table for s in real if (table := self.store.recall(s)) is not None]
            if len(found) == len(real):
                rows.append(pad(torch.cat(found), (0, 1), value=1))
            else:
                rows.append(torch.zeros(sum(len(s) - 1 for s in real), sum(sizes)))
        *tables, is_known = torch.cat(rows).to(mask.device).split(sizes, dim=1)
        return [*tables, is_known[:, 0].bool()]


def _choice_losses(links: Links, logits: Tensor, taught: Links, *pronouns: Tensor) -> Tensor:
    """[n_units]: the cross-entropy with the teacher's shares of antecedents, roles and forms."""
    shares, own = taught.scores.softmax(1), links.candidates[:, :, None]
    is_same = (own == taught.candidates[:, None]) & (own >= 0)  # [n_units, own, teacher's]
    shares = torch.cat([shares[:, :1], (is_same * shares[:, None, 1:]).sum(2)], dim=1)
    wanted = (shares, *(table.softmax(1) for table in pronouns))
    found = (links.scores, logits[:, : len(ROLES)], logits[:, len(ROLES) :])
    losses = [cross_entropy(f, w, reduction="none") for f, w in zip(found, wanted, strict=True)]
    return torch.stack(losses).sum(0)


@contextmanager
def _recording(module: nn.Module) -> Iterator[list[Sequence[Any]]]:
    """Each call's arguments and result."""
    calls: list[Sequence[Any]] = []
    with module.register_forward_hook(lambda _, inputs, result: calls.append((*inputs, result))):
        yield calls


def _missed(vectors: Tensor, targets: Tensor) -> Tensor:
    """Squared errors as a share of the targets' spread, summed over positions."""
    spread = (targets - targets.mean(0)).square().mean().clamp(min=1e-2)
    return (vectors - targets).square().mean(1).sum() / spread


def _unexplained(vectors: Tensor, targets: Tensor) -> Tensor:
    """What the best linear map from `vectors` misses of `targets`, so their sizes may differ."""
    vectors, targets = vectors - vectors.mean(0), targets - targets.mean(0)
    with torch.no_grad():
        gram = (vectors.T @ vectors).double()
        gram.diagonal().add_(1e-3 * gram.diagonal().mean() + 1e-6)
        mapping = torch.linalg.solve(gram, (vectors.T @ targets).double()).float()
    return _missed(vectors @ mapping, targets)
