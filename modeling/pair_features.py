"""The features psi(u_i, u_j) of Eq. 3, each a small whole number."""

from __future__ import annotations

from bisect import bisect_right

import torch
from torch import Tensor

from .configuration_joint import JointCorefConfig
from .units import Fact, UnitTable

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
    table = distances.new_tensor([bisect_right(buckets, n) for n in range(buckets[-1] + 1)])
    return table[distances.clamp(0, buckets[-1])]


class PairFeatures:
    """Describes pairs of kept units. `i` is [n, 1], and its candidates `j` are [n, k]."""

    def __init__(self, table: UnitTable) -> None:
        self.table = table
        self.facts: tuple[Tensor, ...] = table.facts.unbind(1)
        self.words, self.namesakes, self.width = table.words, table.namesakes, self[Fact.WIDTH]

    def __getitem__(self, fact: Fact) -> Tensor:
        return self.facts[fact]

    def __call__(self, name: str, i: Tensor, j: Tensor) -> Tensor:
        values: Tensor = getattr(self, name)(i, j)
        return values

    def _difference(self, fact: Fact, i: Tensor, j: Tensor) -> Tensor:
        return self[fact][i] - self[fact][j]

    def same_wording(self, i: Tensor, j: Tensor) -> Tensor:
        return (self._difference(Fact.WORDING, i, j) == 0) & (self.width[i] > 0)

    def distance(self, i: Tensor, j: Tensor) -> Tensor:
        return _bucket(self._difference(Fact.RANK, i, j), _DISTANCE_BUCKETS)

    def speaker(self, i: Tensor, j: Tensor) -> Tensor:
        """0 for unknown, 1 for the same speaker, 2 for another."""
        speakers = self[Fact.SPEAKER]
        return (1 + (speakers[i] != speakers[j]).long()) * (speakers[i] * speakers[j] > 0).long()

    def genre(self, i: Tensor, j: Tensor) -> Tensor:
        return self[Fact.GENRE][i].expand_as(j)

    def tokens(self, i: Tensor, j: Tensor) -> Tensor:
        return _bucket(self._difference(Fact.START, i, j) - self.width[j] + 1, _TOKEN_BUCKETS)

    def sentences(self, i: Tensor, j: Tensor) -> Tensor:
        return _bucket(self._difference(Fact.SENTENCE, i, j), _SENTENCE_BUCKETS)

    def lines(self, i: Tensor, j: Tensor) -> Tensor:
        return _bucket(self._difference(Fact.LINE, i, j), _SENTENCE_BUCKETS)

    def match(self, i: Tensor, j: Tensor) -> Tensor:
        """Shared tokens: none, some, half of i's, all of j's, all of i's, the same, nested."""
        may_share = (self[Fact.SIGNATURE][i] & self[Fact.SIGNATURE][j]) != 0
        rows, columns = may_share.nonzero().unbind(1)
        levels, i, j = torch.zeros_like(j), i[rows, 0], j[rows, columns]  # i, j: [n_pairs]
        own, other = self.words[i], self.words[j]
        equal = own[:, :, None] == other.masked_fill(other < 0, -2)[:, None]
        own_found, other_found = equal.any(2).sum(1), equal.any(1).sum(1)
        level = 1 + (2 * own_found >= self.width[i]).long()
        level = torch.where(other_found == self.width[j], 3, level)
        level = torch.where(own_found == self.width[i], 4, level)
        level = torch.where(self.same_wording(i, j), 5, level)
        level = torch.where(self._difference(Fact.START, i, j) < self.width[j], 6, level)
        return levels.index_put((rows, columns), level * (own_found > 0).long())
