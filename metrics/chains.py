"""Chain metrics for one document. All are functions of one sparse table of overlaps."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from .assignment import best_assignment
from .counts import Counts

Clusters = Sequence[Sequence[Hashable]]


class Overlaps:
    """How many mentions each gold entity shares with each predicted one."""

    def __init__(self, gold: Clusters, predicted: Clusters) -> None:
        self.gold = [len(cluster) for cluster in gold]
        self.predicted = [len(cluster) for cluster in predicted]
        owner = {mention: p for p, cluster in enumerate(predicted) for mention in cluster}
        self.shared = Counter(
            [(g, owner[m]) for g, cluster in enumerate(gold) for m in cluster if m in owner]
        )


def _pairs(size: int) -> int:
    return size * (size - 1) // 2


def _all_pairs(sizes: Iterable[int]) -> int:
    return sum(map(_pairs, sizes))


def mention(table: Overlaps) -> Counts:
    return Counts.of_hits(table.shared.total(), sum(table.gold), sum(table.predicted))


def muc(table: Overlaps) -> Counts:
    """Vilain et al. (1995)."""
    return Counts.of_hits(
        table.shared.total() - len(table.shared),
        sum(table.gold) - len(table.gold),
        sum(table.predicted) - len(table.predicted),
    )


def bcub(table: Overlaps) -> Counts:
    """B-cubed, Bagga and Baldwin (1998)."""
    recall = sum(n * n / table.gold[g] for (g, _), n in table.shared.items())
    precision = sum(n * n / table.predicted[p] for (_, p), n in table.shared.items())
    return Counts(recall, sum(table.gold), precision, sum(table.predicted))


def ceafe(table: Overlaps) -> Counts:
    """Entity-based CEAF with the similarity phi-4, Luo (2005)."""
    similarity = {
        (g, p): 2 * n / (table.gold[g] + table.predicted[p]) for (g, p), n in table.shared.items()
    }
    total = sum(similarity[pair] for pair in best_assignment(similarity))
    return Counts(total, len(table.gold), total, len(table.predicted))


def ceafm(table: Overlaps) -> Counts:
    """Mention-based CEAF, Luo (2005)."""
    total = sum(table.shared[pair] for pair in best_assignment(table.shared))
    return Counts.of_hits(total, sum(table.gold), sum(table.predicted))


def lea(table: Overlaps) -> Counts:
    """Moosavi and Strube (2016). A singleton has one link, to itself."""

    def resolved(size: int, other_size: int, shared: int) -> float:
        return size * _pairs(shared) / _pairs(size) if size > 1 else float(other_size == 1)

    sizes = [(table.gold[g], table.predicted[p], n) for (g, p), n in table.shared.items()]
    recall = sum(resolved(g, p, n) for g, p, n in sizes)
    precision = sum(resolved(p, g, n) for g, p, n in sizes)
    return Counts(recall, sum(table.gold), precision, sum(table.predicted))


def blanc_links(table: Overlaps) -> Counts:
    """BLANC's coreference links, Luo et al. (2014)."""
    sides = (table.shared.values(), table.gold, table.predicted)
    return Counts.of_hits(*map(_all_pairs, sides))


def blanc_non_links(table: Overlaps) -> Counts:
    """BLANC's non-coreference links, counted without listing them."""
    in_gold: defaultdict[int, int] = defaultdict(int)
    in_predicted: defaultdict[int, int] = defaultdict(int)
    for (g, p), n in table.shared.items():
        in_gold[g] += n
        in_predicted[p] += n
    linked = _all_pairs(in_gold.values()) + _all_pairs(in_predicted.values())
    linked -= _all_pairs(table.shared.values())
    return Counts.of_hits(
        _pairs(table.shared.total()) - linked,
        _pairs(sum(table.gold)) - _all_pairs(table.gold),
        _pairs(sum(table.predicted)) - _all_pairs(table.predicted),
    )


CHAIN_METRICS: dict[str, Callable[[Overlaps], Counts]] = {
    metric.__name__: metric
    for metric in (muc, bcub, ceafe, ceafm, lea, blanc_links, blanc_non_links, mention)
}
