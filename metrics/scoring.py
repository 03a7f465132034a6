"""Every metric over a corpus."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..modeling.document import DataWarning, Document, InputError, Mention, is_zero
from .alignment import Entities, Phrase, align, corefud_zero, mention_overlap, phrases
from .chains import CHAIN_METRICS, Overlaps
from .counts import Counts
from .pairing import DocumentPair, pair_documents
from .restoration import restoration
from .settings import Settings
from .zeros import (
    anaphoric_detection,
    detection,
    judge,
    place_and_person,
    resolution,
    sentence_type,
)

_ALWAYS = (
    *CHAIN_METRICS,
    "zp_detection",
    "zp_resolution",
    "zp_anaphoric_detection",
    "corefud_zero",
    "restoration",
)
_NOTHING = Counts(0, 0, 0, 0)


def score(
    references: Iterable[Any], predictions: Iterable[Any], **settings: Any
) -> dict[str, float]:
    """Score predictions against gold data: a flat dict of fractions, as docs/metrics.md lists them.

    Both sides are records or Documents, matched by id or else by order. Also takes
    `keep_singletons`, `keep_zeros`, `match`, `zero_match` and `min_score`.

    >>> gold = [{"text": "小王来了，又走了。", "clusters": [[[0, 2], [5, 5]]]}]
    >>> score(gold, gold)["restoration_f1"]
    1.0
    """
    return count_corpus(pair_documents(references, predictions), Settings(**settings)).scores()


@dataclass
class Tally:
    """Each document's counts, from which any subset or resample can be scored."""

    metrics: list[str]
    table: NDArray[np.float64]  # [n_documents, n_metrics, 4]

    def totals(self, rows: Any = slice(None)) -> dict[str, Counts]:
        return self._named(self.table[rows].sum(0))

    def scores(self, rows: Any = slice(None)) -> dict[str, float]:
        return _fractions(self.totals(rows))

    def weighted_scores(self, weights: NDArray[Any]) -> dict[str, float]:
        return _fractions(self._named(np.tensordot(weights, self.table, 1)))

    def _named(self, sums: NDArray[np.float64]) -> dict[str, Counts]:
        return {name: Counts(*row) for name, row in zip(self.metrics, sums.tolist(), strict=True)}


def count_corpus(pairs: Sequence[DocumentPair], settings: Settings) -> Tally:
    _check_heads(pairs, settings)
    rows = [_count_chains(pair, settings) | _count_zeros(pair, settings) for pair in pairs]
    metrics = list(_ALWAYS)
    if any(pair.gold.tokens for pair in pairs):
        metrics.append("mor")
    if any(zero.person for pair in pairs for zero in pair.gold.zeros):
        metrics += ["zp_person", "zp_type"]
    table = np.array([[row.get(name, _NOTHING) for name in metrics] for row in rows], dtype=float)
    if not table[..., 1].any():
        _warn(f"The gold documents hold nothing to score ({settings}), so every score is 0.")
    elif not table[..., 3].any():
        _warn(f"The predictions hold no chains and no zeros ({settings}), so every score is 0.")
    elif not table[..., 0].any():
        _warn("No predicted mention or zero equals a gold one. Check that ends are exclusive.")
    return Tally(metrics, table)


def _warn(message: str) -> None:
    warnings.warn(message, DataWarning, stacklevel=4)


def _check_heads(pairs: Sequence[DocumentPair], settings: Settings) -> None:
    for name, gold, predicted in pairs:
        needing = {
            "exact": {},
            "partial": {"gold": gold},
            "head": {"gold": gold, "predicted": predicted},
        }
        for side, document in needing[settings.match].items():
            has_spans = not all(map(is_zero, document.cluster_numbers()))
            if has_spans and not any(known.head for known in document.heads.values()):
                raise InputError(
                    f"{side} document {name} has no mention heads, which {settings.match} match "
                    "needs. Use CoNLL-U files that give them, or exact match."
                )


def _chains(
    document: Document, gold: Document, keep_zeros: bool, keep_singletons: bool
) -> list[list[Mention]]:
    clusters = (
        [m for m in cluster if (keep_zeros or not is_zero(m)) and gold.labelled.covers(m)]
        for cluster in document.clusters
    )
    return [cluster for cluster in clusters if len(cluster) > (0 if keep_singletons else 1)]


def _aligned(
    pair: DocumentPair, settings: Settings, keep_zeros: bool
) -> tuple[Entities, Entities, dict[Phrase, Phrase]]:
    gold, predicted = (
        phrases(d, _chains(d, pair.gold, keep_zeros, settings.keep_singletons), pair.gold.tokens)
        for d in (pair.gold, pair.predicted)
    )
    return gold, predicted, align(gold, predicted, settings)


def _count_chains(pair: DocumentPair, settings: Settings) -> dict[str, Counts]:
    if not pair.gold.labelled.chains:
        return {}
    # Where zeros are not all labelled, chains that hold them are not complete either.
    has_zeros = pair.gold.labelled.zeros and pair.gold.labelled.antecedents
    has_rows = settings.keep_zero_rows and any("row" in zero.extra for zero in pair.gold.zeros)
    keep_zeros = (settings.keep_zeros or has_rows) and has_zeros
    aligned = cache(partial(_aligned, pair, settings))
    sides = (pair.gold, pair.predicted)
    if (settings.match, settings.zero_match) == ("exact", "linear") and not any(
        d.heads for d in sides
    ):
        # The usual case needs no alignment: a mention is its span.
        table = Overlaps(
            *(_chains(d, pair.gold, keep_zeros, settings.keep_singletons) for d in sides)
        )
    else:
        gold, predicted, partner = aligned(keep_zeros)
        table = Overlaps(gold, [[partner.get(p, p) for p in entity] for entity in predicted])
    counts = {name: metric(table) for name, metric in CHAIN_METRICS.items()}
    if pair.gold.tokens:
        counts["mor"] = mention_overlap(*aligned(keep_zeros)[:2])
    if has_zeros and any(d.zeros for d in sides):
        counts["corefud_zero"] = corefud_zero(*aligned(True))
    return counts


def _count_zeros(pair: DocumentPair, settings: Settings) -> dict[str, Counts]:
    gold, verdicts = pair.gold, judge(pair.gold, pair.predicted)
    counts = {"zp_detection": detection(verdicts)}
    counts["restoration"] = restoration(gold, pair.predicted, verdicts, settings.min_score)
    if gold.labelled.antecedents:
        counts["zp_resolution"] = resolution(verdicts)
        counts["zp_anaphoric_detection"] = anaphoric_detection(verdicts)
    if all(zero.person for zero in gold.zeros):
        counts["zp_person"] = place_and_person(verdicts)
        if gold.labelled.zeros:
            counts["zp_type"] = sentence_type(gold.sentence_class, pair.predicted.sentence_class)
    return counts


def _fractions(totals: dict[str, Counts]) -> dict[str, float]:
    # BLANC averages over the kinds of link that the gold data has (Luo et al. 2014).
    links = [totals.pop("blanc_links"), totals.pop("blanc_non_links")]
    groups = {name: [counts] for name, counts in totals.items()}
    groups["blanc"] = [counts for counts in links if counts.gold] or [_NOTHING]
    scores = {"conll_f1": sum(totals[name].f1 for name in ("muc", "bcub", "ceafe")) / 3}
    for name, parts in groups.items():
        for measure in ("precision", "recall", "f1"):
            scores[f"{name}_{measure}"] = sum(getattr(p, measure) for p in parts) / len(parts)
    return scores
