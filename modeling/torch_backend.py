"""The joint model in torch, as a back end."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from .backend import LinkScores, ScoredSegment, Segment
from .batching import padded
from .layers import as_array
from .units import UnitTable


@dataclass
class TorchBackend:
    model: Any  # a JointCorefModel, which imports this file

    @torch.inference_mode()
    def score_units(self, segments: Sequence[Segment]) -> list[ScoredSegment]:
        tables = (
            padded([segment.ids for segment in segments], self.model.tokenizer.pad_token_id),
            padded([[1] * len(segment.ids) for segment in segments]),
            np.concatenate([segment.possible for segment in segments]),
        )
        tokens, gaps, scores = self.model.score_units(*map(self._tensor, tables))
        sizes = [len(segment.possible) for segment in segments]
        parts = map(as_array, scores.cpu().split(sizes))
        return list(map(ScoredSegment, tokens.split(sizes), gaps.split(sizes), parts))

    @torch.inference_mode()
    def score_links(
        self, segments: Sequence[ScoredSegment], units: UnitTable, unit_scores: NDArray[np.float32]
    ) -> LinkScores:
        links, roles, forms = self.model.score_links(
            torch.cat([segment.tokens for segment in segments]),
            torch.cat([segment.gaps for segment in segments]),
            self._tensor(unit_scores),
            UnitTable(*map(self._tensor, units)),
        )
        return LinkScores(*map(as_array, (links.candidates, links.scores, roles, forms)))

    def _tensor(self, table: NDArray[Any]) -> torch.Tensor:
        return torch.as_tensor(table, device=self.model.device)
