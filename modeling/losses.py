"""The training loss: Eq. 11 to 13, plus each zero's role and pronoun."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from .antecedent_scorer import Links
from .batching import IGNORE
from .configuration_joint import JointCorefConfig
from .layers import MASKED
from .processing_joint import Feature, Label
from .units import score_columns


class Gold:
    """A batch's labels, laid out like its unit scores."""

    def __init__(self, labels: Tensor, features: Tensor, config: JointCorefConfig) -> None:
        self.config, self.features = config, features
        is_real = labels[..., Label.START] != IGNORE  # [n_documents, n_gold]
        documents = features[:, Feature.DOCUMENT].contiguous()
        rows = labels[is_real]  # [n_rows, len(Label)]
        rows[:, Label.START] += torch.searchsorted(documents, is_real.nonzero()[:, 0].contiguous())
        self._rows = torch.cat([rows, rows.new_full((1, len(Label)), IGNORE)])
        shape = (len(features), config.slots_per_gap + config.max_span_width)
        self._row_of = rows.new_full(shape, -1)
        places = score_columns(rows[:, :3], config.slots_per_gap)
        self._row_of[places] = torch.arange(len(rows), device=rows.device)
        self.is_unit = self._row_of >= 0

    def _label(self, units: Tensor, column: Label) -> Tensor:
        return self._rows[self._row_of[score_columns(units, self.config.slots_per_gap)], column]

    def detection_loss(self, scores: Tensor, possible: Tensor) -> Tensor:
        """Eq. 12. Where labels are incomplete, only the units that they name count."""
        columns = [Feature.ZEROS_LABELLED] * self.config.slots_per_gap
        columns += [Feature.CHAINS_LABELLED] * self.config.max_span_width
        counts = possible & (self.features[:, columns].bool() | self.is_unit)
        return binary_cross_entropy_with_logits(
            scores, self.is_unit.to(scores.dtype), counts.to(scores.dtype), reduction="sum"
        )

    def clustering_loss(self, units: Tensor, links: Links) -> Tensor:
        """Eq. 13."""
        cluster = self._label(units, Label.CLUSTER)
        is_right = (cluster[links.candidates] == cluster[:, None]) & (links.candidates >= 0)
        is_right &= cluster[:, None] != IGNORE
        is_right = torch.cat([~is_right.any(1, keepdim=True), is_right], dim=1)
        losses = links.scores.logsumexp(1) - links.scores.where(is_right, MASKED).logsumexp(1)

        facts = self.features[units[:, 0]].bool()
        is_known = facts[:, Feature.ZEROS_LABELLED] | (self._label(units, Label.START) != IGNORE)
        gaps_count = facts[:, Feature.ANTECEDENTS_LABELLED] & is_known
        spans_count = facts[:, Feature.CHAINS_LABELLED] & (self.config.task != "zeros")
        return (losses * torch.where(units[:, 1] > 0, spans_count, gaps_count)).sum()

    def pronoun_loss(self, units: Tensor, role_logits: Tensor, form_logits: Tensor) -> Tensor:
        roles = cross_entropy(role_logits, self._label(units, Label.ROLE), reduction="sum")
        return roles + cross_entropy(form_logits, self._label(units, Label.FORM), reduction="sum")
