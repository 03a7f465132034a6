"""Zero detection, resolution and person for one document."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace

from ..modeling.document import NOT_DROPPED, Document, Mention, Zero
from .counts import Counts


@dataclass(frozen=True, eq=False)
class Reading:
    """A zero as one side sees it."""

    mention: Mention
    zero: Zero
    antecedent: Mention | None
    entity: Hashable  # the gold entity that this antecedent belongs to


@dataclass(frozen=True)
class Verdict:
    """A gold zero and the predicted one in its gap. Either may be missing."""

    gold: Reading | None
    predicted: Reading | None

    @property
    def is_detected(self) -> bool:
        return self.gold is not None and self.predicted is not None

    @property
    def is_resolved(self) -> bool:
        if self.gold is None or self.predicted is None or self.gold.antecedent is None:
            return False
        return self.gold.entity == self.predicted.entity

    @property
    def is_right(self) -> bool:
        """The place, and the person for "I" and "you", else the antecedent if there is one."""
        if self.gold is None or self.predicted is None:
            return False
        wanted, found = self.gold.zero, self.predicted.zero
        if wanted.person and found.person:
            is_unlinked = self.predicted.antecedent is None
            if wanted.is_participant or found.is_participant or is_unlinked:
                return wanted.person == found.person
        if self.predicted.antecedent is not None:
            return self.is_resolved
        return self.gold.antecedent is None and not (wanted.is_participant or found.is_participant)

    def with_zero(self, zero: Zero) -> Verdict:
        return replace(self, predicted=self.predicted and replace(self.predicted, zero=zero))


def judge(gold: Document, predicted: Document) -> list[Verdict]:
    """In text order. Zeros that the gold labels say nothing about are left out."""
    entities, scope = gold.cluster_numbers(), gold.labelled
    gaps: defaultdict[int, tuple[list[Reading], list[Reading]]] = defaultdict(lambda: ([], []))
    for side, document in enumerate((gold, predicted)):
        antecedents = document.antecedents()
        for mention, zero in document.zeros_by_mention().items():
            if scope.covers(mention):
                found = antecedents.get(mention)
                entity = found and entities.get(found, found)
                gaps[zero.offset][side].append(Reading(mention, zero, found, entity))
    verdicts = [verdict for offset in sorted(gaps) for verdict in _pair_up(*gaps[offset])]
    return [verdict for verdict in verdicts if verdict.gold is not None or scope.zeros]


def _pair_up(gold: list[Reading], predicted: list[Reading]) -> list[Verdict]:
    """Order within a gap does not count: those that agree best are paired first."""
    agreements: tuple[Callable[[Reading], Hashable], ...] = (
        lambda r: (r.entity, r.zero.person),
        lambda r: r.entity,
        lambda r: (r.antecedent is None, r.zero.person),
        lambda r: r.antecedent is None,
        lambda r: None,
    )
    verdicts = []
    for aspect in agreements:
        for reading in list(gold):
            if twin := next((p for p in predicted if aspect(p) == aspect(reading)), None):
                verdicts.append(Verdict(reading, twin))
                gold.remove(reading)
                predicted.remove(twin)
    return verdicts + [Verdict(g, None) for g in gold] + [Verdict(None, p) for p in predicted]


def count(
    verdicts: Iterable[Verdict],
    is_hit: Callable[[Verdict], bool],
    counts: Callable[[Reading], bool],
) -> Counts:
    """Recall over the gold readings that count, and precision over the predicted ones."""
    recall, precision = [], []
    for verdict in verdicts:
        if verdict.gold is not None and counts(verdict.gold):
            recall.append(is_hit(verdict))
        if verdict.predicted is not None and counts(verdict.predicted):
            precision.append(is_hit(verdict))
    return Counts(sum(recall), len(recall), sum(precision), len(precision))


def detection(verdicts: list[Verdict], role: str | None = None) -> Counts:
    return count(verdicts, lambda v: v.is_detected, lambda r: role in (None, r.zero.role))


def resolution(verdicts: list[Verdict], role: str | None = None) -> Counts:
    def counts(reading: Reading) -> bool:
        return reading.antecedent is not None and role in (None, reading.zero.role)

    return count(verdicts, lambda v: v.is_resolved, counts)


def anaphoric_detection(verdicts: list[Verdict]) -> Counts:
    """The paper's Table 3: places alone, of the zeros that have an antecedent."""
    return _compare(verdicts, lambda r: r.antecedent and r.zero.offset)


def place_and_person(verdicts: list[Verdict]) -> Counts:
    return _compare(verdicts, lambda r: (r.zero.offset, r.zero.person))


def _compare(verdicts: list[Verdict], aspect: Callable[[Reading], Hashable]) -> Counts:
    gold = Counter(aspect(v.gold) for v in verdicts if v.gold)
    predicted = Counter(aspect(v.predicted) for v in verdicts if v.predicted)
    del gold[None], predicted[None]
    return Counts.of_hits((gold & predicted).total(), gold.total(), predicted.total())


def sentence_type(gold: str | None, predicted: str | None) -> Counts:
    """The Korean paper's task, micro-averaged over the dropped classes."""
    is_dropped = gold != NOT_DROPPED
    return Counts.of_hits(is_dropped and gold == predicted, is_dropped, predicted != NOT_DROPPED)
