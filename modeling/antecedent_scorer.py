"""Coarse-to-fine antecedent scores (Eq. 2 and 3) with higher-order refinement."""

from __future__ import annotations

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, pad

from .configuration_joint import JointCorefConfig
from .layers import MASKED, Scorer, pick, weighted_sum
from .pair_features import PairFeatures, feature_sizes
from .units import Fact

# Anaphors scored at a time. It bounds memory and changes no result.
_CPU_BLOCK, _GPU_BLOCK = 128, 2048
_Blocks = list[tuple[slice, slice]]  # anaphors, and the units within their windows


class Links(NamedTuple):
    candidates: Tensor  # [n_units, max_antecedents], -1 where there is none
    scores: Tensor  # [n_units, 1 + max_antecedents], the dummy first
    vectors: Tensor  # [n_units, dim], after refinement


def expected_antecedent(links: Links) -> Tensor:
    """The antecedents' vectors weighted by Eq. 1, with a unit's own for the dummy."""
    own = torch.arange(links.vectors.shape[0], device=links.vectors.device)[:, None]
    members = torch.cat([own, links.candidates.clamp(min=0)], dim=1)
    return weighted_sum(links.vectors, members, links.scores.softmax(-1))


class AntecedentScorer(nn.Module):
    def __init__(self, config: JointCorefConfig) -> None:
        super().__init__()
        self.config = config
        size = config.unit_size or config.span_size
        self.project = nn.Linear(config.span_size, size) if config.unit_size else nn.Identity()
        self.dropout = nn.Dropout(config.dropout)
        sizes = feature_sizes(config)
        self.features = nn.ModuleDict(
            {name: nn.Embedding(n, config.feature_size) for name, n in sizes.items()}
        )
        self.coarse = nn.Linear(size, size, bias=False)
        self.coarse_distance = nn.Embedding(sizes["distance"], 1) if "distance" in sizes else None
        self.coarse_match = nn.Embedding(2, 1) if "match" in sizes else None
        parts = [size, size, size, len(sizes) * config.feature_size]
        self.fine = Scorer(parts, config.scorer_size, config.dropout)
        self.gate = nn.Linear(2 * size, size) if config.depth > 1 else None

    def forward(self, vectors: Tensor, unit_scores: Tensor, pairs: PairFeatures) -> Links:
        vectors = self.project(self.dropout(vectors))  # [n_units, dim]
        everyone = torch.arange(vectors.shape[0], device=vectors.device)[:, None]
        if not (blocks := _blocks(pairs)):
            nothing = everyone.expand(0, 1 + self.config.max_antecedents)
            return Links(nothing[:, 1:], nothing.to(unit_scores.dtype), vectors)
        candidates, coarse = self._shortlist(blocks, everyone, vectors, unit_scores, pairs)

        for level in range(self.config.depth):
            scores = coarse + self._fine_scores(blocks, everyone, candidates, vectors, pairs)
            scores = pad(scores.masked_fill(candidates < 0, MASKED), (1, 0))
            if self.gate is not None and level + 1 < self.config.depth:
                expected = expected_antecedent(Links(candidates, scores, vectors))
                share = self.gate(torch.cat([vectors, expected], dim=1)).sigmoid()
                vectors = share * expected + (1 - share) * vectors
        return Links(candidates, scores, vectors)

    def _shortlist(
        self,
        blocks: _Blocks,
        everyone: Tensor,
        vectors: Tensor,
        unit_scores: Tensor,
        pairs: PairFeatures,
    ) -> tuple[Tensor, Tensor]:
        """The best earlier units by a bilinear score: a window, and namesakes from before it."""
        queries, scale = self.coarse(vectors), vectors.shape[1] ** -0.5
        all_candidates, all_scores, count = [], [], self.config.max_antecedents
        for rows, columns in blocks:
            i, near, far = everyone[rows], everyone[columns].T, pairs.namesakes[rows]
            is_in_window = pairs[Fact.WINDOW][rows, None] <= pairs[Fact.RANK][columns]
            near = torch.where(is_in_window & (near < i), near, -1)
            j = torch.cat([near, far], dim=1)  # [n, n_columns + n_namesakes]
            near_scores = queries[rows] @ vectors[columns].T * scale
            near_scores = near_scores + unit_scores[rows, None] + unit_scores[columns]  # Eq. 2
            far_scores = (queries[rows, None] * pick(vectors, far.clamp(min=0))).sum(-1) * scale
            # A name that is alone in its segment scores low, so the surer namesake speaks for both.
            surer = pick(unit_scores, far.clamp(min=0)).maximum(unit_scores[rows, None])
            scores = torch.cat([near_scores, far_scores + 2 * surer], dim=1)
            if self.coarse_distance is not None:
                scores = scores + pick(self.coarse_distance.weight[:, 0], pairs.distance(i, j))
            if self.coarse_match is not None:
                same = pairs.same_wording(i, j).long()
                scores = scores + pick(self.coarse_match.weight[:, 0], same)

            # Distance alone would drop the namesakes.
            ranks = pad(
                scores.detach()[:, : -far.shape[1]], (0, far.shape[1] + count), value=math.inf
            )
            j, scores = pad(j, (0, count), value=-1), pad(scores, (0, count))
            best = ranks.masked_fill(j < 0, -math.inf).topk(count).indices
            all_candidates.append(j.gather(1, best))
            all_scores.append(scores.gather(1, best))
        return torch.cat(all_candidates), torch.cat(all_scores)

    def _fine_scores(
        self,
        blocks: _Blocks,
        everyone: Tensor,
        candidates: Tensor,
        vectors: Tensor,
        pairs: PairFeatures,
    ) -> Tensor:
        """FFNN_a over [h_i; h_j; h_i * h_j; psi]. Only the product is mapped pair by pair."""
        anaphor, antecedent, product, feature = self.fine.weights()
        as_anaphor, as_antecedent = linear(vectors, anaphor), linear(vectors, antecedent)
        scores = []
        for rows, _ in blocks:
            i, j = everyone[rows], candidates[rows].clamp(min=0)
            psi = torch.cat([embed(pairs(name, i, j)) for name, embed in self.features.items()], -1)
            hidden = linear(pick(vectors, i) * pick(vectors, j), product)  # [n, k, hidden]
            hidden += linear(psi, feature)
            hidden += pick(as_anaphor, i)
            hidden += pick(as_antecedent, j)
            scores.append(self.fine.finish(hidden))
        return torch.cat(scores)


def _blocks(pairs: PairFeatures) -> _Blocks:
    if torch.compiler.is_exporting():  # a graph is given one block at a time
        return [(slice(None), slice(None))]
    size = _GPU_BLOCK if pairs.width.is_cuda else _CPU_BLOCK
    firsts = enumerate(pairs[Fact.WINDOW][::size].tolist(), 1)
    return [(slice((n - 1) * size, n * size), slice(first, n * size)) for n, first in firsts]
