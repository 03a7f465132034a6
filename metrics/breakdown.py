"""Looks behind the totals: by field, by role, by class, by score, and error by error."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..modeling.document import NOT_DROPPED, PERSONS, ROLES, Document, InputError
from .counts import Counts
from .pairing import DocumentPair
from .zeros import Reading, Verdict, detection, judge, resolution

_CONTEXT = 15


def group_by(pairs: Sequence[DocumentPair], field: str) -> dict[str, list[int]]:
    """The documents' numbers for each value of a field of the gold records."""
    groups = defaultdict(list)
    for number, pair in enumerate(pairs):
        value = pair.gold.genre if field == "genre" else pair.gold.extra.get(field)
        groups["(none)" if value is None else str(value)].append(number)
    if list(groups) == ["(none)"]:
        raise InputError(f'No gold document has a field "{field}". Choose one that they have.')
    return dict(sorted(groups.items()))


def all_verdicts(pairs: Sequence[DocumentPair]) -> list[Verdict]:
    return [verdict for pair in pairs for verdict in judge(pair.gold, pair.predicted)]


def by_role(pairs: Sequence[DocumentPair]) -> dict[str, dict[str, Counts]]:
    """Recall goes by the gold role, and precision by the predicted one."""
    verdicts = all_verdicts(pairs)
    linked = all_verdicts([pair for pair in pairs if pair.gold.labelled.antecedents])
    return {
        role: {"zp_detection": found, "zp_resolution": resolution(linked, role)}
        for role in ROLES
        if any(found := detection(verdicts, role))
    }


def confusion(pairs: Sequence[DocumentPair]) -> Counter[tuple[str, str]]:
    """Sentences for each (gold, predicted) class."""
    return Counter(
        (gold_class, pair.predicted.sentence_class or "unknown")
        for pair in pairs
        if pair.gold.labelled.zeros and (gold_class := pair.gold.sentence_class)
    )


def by_class(matrix: Counter[tuple[str, str]]) -> dict[str, Counts]:
    present = {name for cell in matrix for name in cell}
    return {
        name: Counts.of_hits(
            matrix[name, name],
            sum(n for (gold, _), n in matrix.items() if gold == name),
            sum(n for (_, predicted), n in matrix.items() if predicted == name),
        )
        for name in (*PERSONS, "unknown", NOT_DROPPED)
        if name in present
    }


class Coverage(NamedTuple):
    min_score: float
    zeros: int
    precision: float  # the share of those that are right as a whole
    coverage: float  # their share of all predicted zeros
    recall: float  # the share of the gold zeros that they get right


def precision_against_coverage(
    verdicts: list[Verdict], thresholds: Sequence[float]
) -> list[Coverage]:
    scored = [(v.predicted.zero.score, v.is_right) for v in verdicts if v.predicted]
    if all(score is None for score, _ in scored):
        raise InputError('No predicted zero has a "score". Use the output of `zp-coref predict`.')
    n_gold = sum(v.gold is not None for v in verdicts)
    rows = []
    for threshold in thresholds:
        kept = [is_right for score, is_right in scored if score is None or score >= threshold]
        counts = Counts.of_hits(sum(kept), n_gold, len(kept))
        rows.append(
            Coverage(threshold, len(kept), counts.precision, len(kept) / len(scored), counts.recall)
        )
    return rows


class Mistake(NamedTuple):
    document: str
    kind: str  # missed, spurious, wrong link or wrong person
    offset: int
    context: str
    gold: str | None
    predicted: str | None


def mistakes(pairs: Sequence[DocumentPair]) -> Iterator[Mistake]:
    for name, gold, predicted in pairs:
        for verdict in judge(gold, predicted):
            reading = verdict.gold or verdict.predicted
            if reading and (kind := _kind(verdict, gold)):
                offset = reading.zero.offset
                before, after = (
                    gold.text[max(offset - _CONTEXT, 0) : offset],
                    gold.text[offset:][:_CONTEXT],
                )
                answers = (_describe(r, gold) for r in (verdict.gold, verdict.predicted))
                yield Mistake(name, kind, offset, " ".join(f"{before}∅{after}".split()), *answers)


def _kind(verdict: Verdict, gold: Document) -> str | None:
    if verdict.gold is None or verdict.predicted is None:
        return "spurious" if verdict.gold is None else "missed"
    if gold.labelled.antecedents and verdict.gold.entity != verdict.predicted.entity:
        return "wrong link"
    persons = verdict.gold.zero.person, verdict.predicted.zero.person
    is_wrong = not verdict.is_resolved and all(persons) and persons[0] != persons[1]
    return "wrong person" if is_wrong else None


def _describe(reading: Reading | None, gold: Document) -> str | None:
    if reading is None:
        return None
    if reading.antecedent is None:
        return f"({reading.zero.form or reading.zero.person or 'no antecedent'})"
    return gold.text[reading.antecedent[0] : reading.antecedent[1]]
