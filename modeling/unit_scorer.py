"""Unit representations and scores: Eq. 3 to 5 and 8 to 10.

Spans form a band [n_positions, max_width]: entry [p, w] starts at p and has w + 1 tokens. It
holds the gaps p + 1 to p + w. No span vector exists before pruning: a scorer's first layer is
linear, so each token is mapped once and the results are added up.
"""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from .configuration_joint import JointCorefConfig
from .layers import MASKED, Scorer, ahead, behind, masked_softmax, pick, weighted_sum


class UnitScorer(nn.Module):
    def __init__(self, config: JointCorefConfig) -> None:
        super().__init__()
        self.config = config
        self.token_attention = nn.Linear(config.token_size, 1, bias=False)
        self.widths = nn.Embedding(config.max_span_width + 1, config.feature_size)  # 0 is a gap
        self.slots = None
        if config.slots_per_gap > 1:
            self.slots = nn.Embedding(config.slots_per_gap, config.token_size)

        parts = [config.span_size] * (2 if config.representation_interaction else 1)
        # No dropout on the band, where drawing the mask would cost more than the scorer.
        self.span_scorer = Scorer(parts, config.scorer_size, dropout=0)
        self.gap_scorer = Scorer(parts, config.scorer_size, config.dropout)
        if config.representation_interaction:
            self.relevance = Scorer(parts[:1], config.scorer_size, dropout=0)
            self.no_relevant_unit = nn.Embedding(1, config.span_size)

    def forward(self, tokens: Tensor, gaps: Tensor, possible: Tensor) -> Tensor:
        """Scores in the layout of `possible`, for any run of whole segments."""
        slots, width = self.config.slots_per_gap, self.config.max_span_width
        is_gap, is_span = possible.split([slots, width], dim=1)
        if self.slots is not None:
            gaps = gaps[:, None] + self.slots.weight
        gaps = gaps.reshape(-1, slots, tokens.shape[1])
        up_to = torch.ones(width, width, dtype=torch.bool, device=tokens.device).tril()
        attention = ahead(self.token_attention(tokens).squeeze(-1), width)
        pooling = masked_softmax(attention[:, None], up_to)  # [n_positions, span, token]
        band = _Band(tokens, gaps, pooling, self.widths.weight, is_span, is_gap)

        span_hidden = band.map_spans(self.span_scorer.weights()[0])
        gap_hidden = band.map_gaps(self.gap_scorer.weights()[0])
        if self.config.representation_interaction:
            span_hidden = span_hidden + self._relevant_gaps(band)
            gap_hidden = gap_hidden + self._relevant_spans(band)[:, None]
        span_scores = self.span_scorer.finish(span_hidden)  # [n_positions, max_width]
        gap_scores = self.gap_scorer.finish(gap_hidden)  # [n_positions, slots]

        if self.config.score_interaction:  # Eq. 10
            inside = self._aggregate(*band.gaps_inside(gap_scores))
            around = self._aggregate(*band.spans_around(span_scores))
            span_scores, gap_scores = span_scores - inside, gap_scores - around[:, None]
        return torch.cat([gap_scores, span_scores], dim=1)

    def represent(self, tokens: Tensor, gaps: Tensor, units: Tensor) -> Tensor:
        """[n_units, span_size]: Eq. 4 for spans and Eq. 5 for gaps."""
        start, width, slot = units.unbind(1)
        steps = torch.arange(self.config.max_span_width, device=units.device)
        members = (start[:, None] + steps).clamp(max=tokens.shape[0] - 1)  # [n_units, max_width]
        attention = pick(self.token_attention(tokens).squeeze(-1), members)
        attended = weighted_sum(tokens, members, masked_softmax(attention, steps < width[:, None]))
        last = start + (width - 1).clamp(min=0)
        as_span = torch.cat([pick(tokens, start), pick(tokens, last), attended], dim=1)
        gap = pick(gaps, start) if self.slots is None else pick(gaps, start) + self.slots(slot)
        content = torch.where(width[:, None] > 0, as_span, gap.repeat(1, 3))
        return torch.cat([content, self.widths(width)], dim=1)

    def _relevant_gaps(self, band: _Band) -> Tensor:
        """Eq. 9 for spans, already mapped by the span scorer: [n_positions, max_width, hidden]."""
        weight = self.span_scorer.weights()[1]
        alpha = self.relevance.finish(band.map_gaps(self.relevance.hidden.weight))
        alphas, relevant = band.gaps_inside(alpha)
        mapped = ahead(band.map_gaps(weight), band.width).flatten(1, 2)
        pooled = masked_softmax(alphas, relevant).to(mapped.dtype) @ mapped
        empty = linear(self.no_relevant_unit.weight, weight)
        return torch.where(relevant.any(-1, keepdim=True), pooled, empty)

    def _relevant_spans(self, band: _Band) -> Tensor:
        """Eq. 9 for gaps, already mapped by the gap scorer: [n_positions, hidden]."""
        weight = self.gap_scorer.weights()[1]
        alpha = self.relevance.finish(band.map_spans(self.relevance.hidden.weight))
        alphas, relevant = band.spans_around(alpha)
        shares = masked_softmax(alphas, relevant).unflatten(1, (band.width, band.width))
        # Regroup [gap, steps back to the start, span] by start, so that one product sums a row.
        by_start = behind(shares.flip(0)).flip(0)
        mapped = band.map_spans(weight)
        pooled = behind(by_start.to(mapped.dtype) @ mapped).sum(1)
        empty = linear(self.no_relevant_unit.weight, weight)
        return torch.where(relevant.any(-1, keepdim=True), pooled, empty)

    def _aggregate(self, scores: Tensor, relevant: Tensor) -> Tensor:
        if self.config.score_interaction == "max":
            total = torch.where(relevant, scores, MASKED).amax(-1) * relevant.any(-1)
        else:
            total = (scores * relevant).sum(-1) / relevant.sum(-1).clamp(min=1)
        return total.clamp(min=0) if self.config.clamp_interaction else total


class _Band:
    """All units of a run of segments, without their vectors."""

    def __init__(
        self,
        tokens: Tensor,  # [n_positions, dim]
        gaps: Tensor,  # [n_positions, slots, dim]
        pooling: Tensor,  # [n_positions, max_width, max_width]
        widths: Tensor,  # [1 + max_width, feature_size]
        is_span: Tensor,
        is_gap: Tensor,
    ) -> None:
        self.tokens, self.gaps, self.pooling, self.widths = tokens, gaps, pooling, widths
        self.is_span, self.is_gap = is_span, is_gap
        self.width = is_span.shape[1]
        self._parts = [tokens.shape[1]] * 3 + [widths.shape[1]]
        steps = torch.arange(self.width, device=tokens.device)
        self._holds = (steps >= 1) & (steps <= steps[:, None])  # [span, gap after its start]

    def map_spans(self, weight: Tensor) -> Tensor:
        """weight @ h for every span: [n_positions, max_width, hidden]."""
        first, last, attended, width = weight.split(self._parts, dim=1)
        mapped = self.pooling @ ahead(linear(self.tokens, attended), self.width)
        mapped += linear(self.tokens, first)[:, None]
        mapped += ahead(linear(self.tokens, last), self.width)
        mapped += linear(self.widths[1:], width)
        return mapped

    def map_gaps(self, weight: Tensor) -> Tensor:
        """weight @ h for every gap: [n_positions, slots, hidden]."""
        first, last, attended, width = weight.split(self._parts, dim=1)
        return linear(self.gaps, first + last + attended) + linear(self.widths[0], width)

    def gaps_inside(self, values: Tensor) -> tuple[Tensor, Tensor]:
        """Eq. 8: the gaps' values near each span, and which of them it holds."""
        relevant = ahead(self.is_gap, self.width)[:, None] & self._holds[..., None]
        # [n_positions, 1, max_width * slots], [n_positions, max_width, max_width * slots]
        return ahead(values, self.width).flatten(1)[:, None], relevant.flatten(2)

    def spans_around(self, values: Tensor) -> tuple[Tensor, Tensor]:
        """Eq. 8: the spans' values near each gap, and which of them hold it."""
        relevant = behind(self.is_span[:, None] & self._holds.T)
        near = behind(values[:, None].expand(-1, self.width, -1))
        return near.flatten(1), relevant.flatten(1)  # both [n_positions, max_width * max_width]
