"""The features psi(u_i, u_j) of Eq. 3, each a small whole number."""

from __future__ import annotations

import torch
from torch import Tensor

from .configuration_joint import JointCorefConfig
from .processing_joint import Feature

_SIGNATURE_BITS = 61
_DISTANCE_BUCKETS = [1, 2, 3, 4, 5, 8, 16, 32, 64]
_TOKEN_BUCKETS = [1, 2, 3, 5, 8, 12, 17, 24, 34, 48, 68, 96, 136, 192]
_SENTENCE_BUCKETS = [1, 2, 3, 4, 5, 8]


def feature_sizes(config: JointCorefConfig) -> dict[str, int]:
    """How many values each chosen feature takes."""
    sizes = {
        "distance": len(_DISTANCE_BUCKETS) + 1,
        "speaker": 3,
        "genre": len(config.genres) + 1,
        "tokens": len(_TOKEN_BUCKETS) + 1,
        "sentences": len(_SENTENCE_BUCKETS) + 1,
        "lines": len(_SENTENCE_BUCKETS) + 1,
        "match": 7,
    }
    return {name: sizes[name] for name in config.pair_features}


def _bucket(distances: Tensor, buckets: list[int]) -> Tensor:
    return torch.bucketize(distances.contiguous(), distances.new_tensor(buckets), right=True)


class PairFeatures:
    """Describes pairs of kept units. `i` is [n, 1], and its candidates `j` are [n, k]."""

    def __init__(self, units: Tensor, features: Tensor, max_width: int) -> None:
        self.start, self.width, _ = units.unbind(1)
        self.facts = features[self.start]  # [n_units, n_features]
        self.document = self.facts[:, Feature.DOCUMENT].contiguous()
        steps = torch.arange(max_width, device=units.device)
        members = (self.start[:, None] + steps).clamp(max=len(features) - 1)
        ids = features[:, Feature.TOKEN_ID][members]
        self.words = torch.where(steps < self.width[:, None], ids, -1)  # [n_units, max_width]
        # A bit for each token, so that most pairs are seen at once to share none.
        bits = torch.arange(_SIGNATURE_BITS + 1, device=units.device)
        has_bit = units.new_zeros(len(units), len(bits))
        has_bit.scatter_(
            1, torch.where(self.words < 0, _SIGNATURE_BITS, self.words % _SIGNATURE_BITS), 1
        )
        self.signature = (has_bit << bits)[:, :-1].sum(1)
        # Spans of one document with the same tokens share a number.
        keyed = torch.cat([self.document[:, None], self.words], dim=1)
        self.wording = keyed.unique(dim=0, return_inverse=True)[1]

    def __call__(self, name: str, i: Tensor, j: Tensor) -> Tensor:
        values: Tensor = getattr(self, name)(i, j)
        return values

    def same_wording(self, i: Tensor, j: Tensor) -> Tensor:
        return (self.wording[i] == self.wording[j]) & (self.width[i] > 0)

    def earlier_with_same_wording(self, i: Tensor, before: Tensor, count: int) -> Tensor:
        """[n, count]: the last spans before `before` that read like span i, or -1."""
        n_units = len(self.wording)
        keys = (self.wording * n_units + torch.arange(n_units, device=i.device)).sort().values
        ranks = torch.searchsorted(keys, self.wording[i] * n_units + before.clamp(min=0))
        ranks = ranks - torch.arange(1, count + 1, device=i.device)
        j = keys[ranks.clamp(min=0)] % n_units
        return torch.where((ranks >= 0) & self.same_wording(i, j), j, -1)

    def distance(self, i: Tensor, j: Tensor) -> Tensor:
        return _bucket(i - j, _DISTANCE_BUCKETS)

    def speaker(self, i: Tensor, j: Tensor) -> Tensor:
        """0 for unknown, 1 for the same speaker, 2 for another."""
        speakers = self.facts[:, Feature.SPEAKER]
        return (1 + (speakers[i] != speakers[j])) * (speakers[i] * speakers[j] > 0)

    def genre(self, i: Tensor, j: Tensor) -> Tensor:
        return self.facts[:, Feature.GENRE][i].expand_as(j)

    def tokens(self, i: Tensor, j: Tensor) -> Tensor:
        return _bucket(self.start[i] - self.start[j] - self.width[j] + 1, _TOKEN_BUCKETS)

    def sentences(self, i: Tensor, j: Tensor) -> Tensor:
        sentences = self.facts[:, Feature.SENTENCE]
        return _bucket(sentences[i] - sentences[j], _SENTENCE_BUCKETS)

    def lines(self, i: Tensor, j: Tensor) -> Tensor:
        lines = self.facts[:, Feature.LINE]
        return _bucket(lines[i] - lines[j], _SENTENCE_BUCKETS)

    def match(self, i: Tensor, j: Tensor) -> Tensor:
        """Shared tokens: none, some, half of i's, all of j's, all of i's, the same, nested."""
        levels = torch.zeros_like(j)
        may_share = (self.signature[i] & self.signature[j]) != 0
        i, j = i.expand_as(j)[may_share], j[may_share]  # both [n_pairs]
        own, other = self.words[i], self.words[j]
        equal = own[:, :, None] == other.masked_fill(other < 0, -2)[:, None]
        own_found, other_found = equal.any(2).sum(1), equal.any(1).sum(1)
        level = 1 + (2 * own_found >= self.width[i])
        level = torch.where(other_found == self.width[j], 3, level)
        level = torch.where(own_found == self.width[i], 4, level)
        level = torch.where(self.same_wording(i, j), 5, level)
        level = torch.where(self.start[i] < self.start[j] + self.width[j], 6, level)
        levels[may_share] = level * (own_found > 0)
        return levels
