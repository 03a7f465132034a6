"""Maximum-weight matching on a sparse table."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

Pair = tuple[int, int]

_LARGEST_DENSE_TABLE = 250_000
# The sparse solver can cycle on rounding errors, so it gets whole numbers.
_RESOLUTION = 2.0**32


def best_assignment(weights: Mapping[Pair, float]) -> list[Pair]:
    """The (row, column) pairs of a best one-to-one matching. Weights are positive."""
    row_totals: dict[int, float] = {}
    column_totals: dict[int, float] = {}
    for (row, column), weight in weights.items():
        row_totals[row] = row_totals.get(row, 0) + weight
        column_totals[column] = column_totals.get(column, 0) + weight
    # A pair that outweighs all its rivals together is in every best matching. Most pairs do.
    sure = [
        pair
        for pair, weight in weights.items()
        if 3 * weight > row_totals[pair[0]] + column_totals[pair[1]] + 1e-9
    ]
    if len(sure) == len(weights):
        return sure
    rows, columns = {row for row, _ in sure}, {column for _, column in sure}
    rest = {p: w for p, w in weights.items() if p[0] not in rows and p[1] not in columns}
    return sure + _solve(rest) if rest else sure


def _solve(weights: dict[Pair, float]) -> list[Pair]:
    rows, columns = sorted({row for row, _ in weights}), sorted({column for _, column in weights})
    if len(rows) == 1 or len(columns) == 1:
        return [max(sorted(weights), key=weights.__getitem__)]
    row_number, column_number = ({key: n for n, key in enumerate(keys)} for keys in (rows, columns))
    r, c = [row_number[row] for row, _ in weights], [column_number[col] for _, col in weights]
    is_small = len(rows) * len(columns) <= _LARGEST_DENSE_TABLE
    solve = _solve_dense if is_small else _solve_sparse
    chosen = solve(r, c, list(weights.values()), (len(rows), len(columns)))
    pairs = ((rows[r], columns[c]) for r, c in chosen if c < len(columns))
    return [pair for pair in pairs if pair in weights]


def _solve_dense(r: list[int], c: list[int], values: list[float], shape: Pair) -> list[Pair]:
    from scipy.optimize import linear_sum_assignment  # slow to import, and often not needed

    table = np.zeros(shape)
    table[r, c] = values
    rows, columns = linear_sum_assignment(table, maximize=True)
    return list(zip(rows.tolist(), columns.tolist(), strict=True))


def _solve_sparse(r: list[int], c: list[int], values: list[float], shape: Pair) -> list[Pair]:
    from scipy.sparse import csr_array, hstack, identity
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    table = csr_array((np.round(np.array(values) * _RESOLUTION) + 1, (r, c)), shape=shape)
    # A spare column for each row lets any row stay unmatched.
    table = hstack([table, identity(shape[0])], format="csr")
    rows, columns = min_weight_full_bipartite_matching(table, maximize=True)
    return list(zip(rows.tolist(), columns.tolist(), strict=True))
