"""MUC, B³ and CEAF-φ4 on the AnCora pair against scorch, and how the cost grows with size."""

import math
import random
import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

from scorch import scores as scorch
from timing import best_times, machine

from zp_coref import DataWarning, Document, read_documents, score
from zp_coref.datasets_scripts.corpora import data_folder
from zp_coref.metrics.chains import Overlaps, bcub, ceafe, muc
from zp_coref.metrics.pairing import pair_documents

Pairs = Sequence[tuple[Any, Any]]


def ours(pairs: Pairs) -> list[Any]:
    tables = (Overlaps(gold, predicted) for gold, predicted in pairs)
    return [(muc(table), bcub(table), ceafe(table)) for table in tables]


def theirs(pairs: Pairs) -> list[Any]:
    return [(scorch.muc(*p), scorch.b_cubed(*p), scorch.ceaf_e(*p)) for p in pairs]


def one_document(n_mentions: int) -> tuple[list[Document], list[Document]]:
    """Entities of four mentions, with a fifth of the mentions moved to any other entity."""
    rng = random.Random(0)
    sides = []
    for error_rate in (0, 0.2):
        clusters: dict[int, list[tuple[int, ...]]] = {}
        for n in range(n_mentions):
            entity = rng.randrange(n_mentions // 4) if rng.random() < error_rate else n // 4
            clusters.setdefault(entity, []).append((n, n + 1))
        sides.append([Document("字" * n_mentions, clusters=list(clusters.values()))])
    return sides[0], sides[1]


def main() -> None:
    warnings.simplefilter("ignore", DataWarning)
    folder = data_folder() / "scorer-cases/real-es_ancora"
    found = pair_documents(*(read_documents(folder / f"{n}.conll.gz") for n in ("key", "response")))
    # Both get the same sets of mentions, so that neither pays for reading.
    pairs = [tuple([set(c) for c in d.clusters] for d in (p.gold, p.predicted)) for p in found]
    for own, other in zip(ours(pairs), theirs(pairs), strict=True):
        assert all(math.isclose(a.f1, b[2]) for a, b in zip(own, other, strict=True))

    print(machine())
    times = best_times({"ours": partial(ours, pairs), "scorch": partial(theirs, pairs)}, 15)
    print(
        f"MUC, B³ and CEAF-φ4: ours {1000 * times['ours']:.1f} ms, scorch "
        f"{1000 * times['scorch']:.1f} ms: {times['scorch'] / times['ours']:.1f}x"
    )

    gold = [Document(p.gold.text, clusters=p.gold.clusters) for p in found]
    predicted = [Document(p.gold.text, clusters=p.predicted.clusters) for p in found]
    growth = {
        "131 to 1,310 documents": ((gold, predicted), (gold * 10, predicted * 10)),
        "5,000 to 50,000 mentions in one document": (one_document(5000), one_document(50_000)),
    }
    for name, (small, large) in growth.items():
        times = best_times({"small": partial(score, *small), "large": partial(score, *large)}, 3)
        print(
            f"Every metric, {name}: {times['small']:.3f} s to {times['large']:.3f} s: "
            f"{times['large'] / times['small']:.1f}x"
        )


if __name__ == "__main__":
    main()
