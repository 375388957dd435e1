"""``matrix``: one column of all pairs as a square, each cell seen from its row's algorithm."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sigtest.analysis.pairs.comparisons import all_pairs
from sigtest.analysis.pairs.selection import every_pair
from sigtest.analysis.result_rows import (
    PAIR_COLUMNS,
    VERDICTS,
    ResultRows,
    labelled_index,
    read_each,
    verdict_signs,
)
from sigtest.errors import misfit
from sigtest.limits import check_cells
from sigtest.options import Options
from sigtest.scores.part import Part
from sigtest.stats.arrays import starts_of

_SWAPPED = {"x_mean": "y_mean", "x_std": "y_std", "wins": "losses", "ci_low": "ci_high"}
_SWAPPED |= {b: a for a, b in _SWAPPED.items()}
_NEGATED = ("diff_mean", "diff_median", "ci_low", "ci_high", "effect_size")


def matrix(parts: Sequence[Part], value: str, options: Options) -> pd.DataFrame:
    """A row for each algorithm of each part, and a column for each algorithm."""
    if value not in PAIR_COLUMNS[2:]:
        raise misfit("value", value, "is not a result column", PAIR_COLUMNS[2:])
    algorithms = parts[0].all_algorithms
    sizes = np.array([len(part.algorithms) for part in parts])
    check_cells(int(sizes.sum()) * len(algorithms), "The matrix")
    rows = all_pairs(parts, options | {"interval": "median"} if value == "diff_median" else options)
    from_x, from_y = _both_ways(rows.frame() if value in ("method", "note") else rows, value)

    selection = every_pair(parts)
    first_row = starts_of(sizes)[selection.part]
    cells = _empty((sizes.sum(), len(algorithms)), like=from_x)
    cells[first_row + np.concatenate([pairs.x for pairs in selection.pairs]), selection.y] = from_x
    cells[first_row + np.concatenate([pairs.y for pairs in selection.pairs]), selection.x] = from_y
    names = algorithms.take(np.concatenate([part.algorithms for part in parts]))
    index = labelled_index(parts, np.repeat(np.arange(len(parts)), sizes), {"x": names})
    return pd.DataFrame(cells, index, algorithms.rename("y"), dtype=cells.dtype)


def square(rows: pd.DataFrame, value: str, order: Sequence[Hashable]) -> NDArray[Any]:
    """One part's rows as a square, with the algorithms in this order.

    The value "verdict" gives 1, 0, −1 or NaN.
    """
    labels = pd.Index(list(order), dtype=rows["x"].dtype, tupleize_cols=False)
    x, y = (labels.get_indexer(pd.Index(rows[side], tupleize_cols=False)) for side in "xy")
    kept = (x >= 0) & (y >= 0)
    from_x, from_y = _both_ways(rows, value)
    cells = _empty((len(labels), len(labels)), like=from_x)
    cells[x[kept], y[kept]] = from_x[kept]
    cells[y[kept], x[kept]] = from_y[kept]
    return cells


def _empty(shape: tuple[int, int], like: NDArray[Any]) -> NDArray[Any]:
    return np.full(shape, np.nan, dtype=object if like.dtype == object else np.float64)


def _both_ways(rows: ResultRows | pd.DataFrame, value: str) -> tuple[NDArray[Any], NDArray[Any]]:
    """A column as it is seen from x, and as it would be seen from y."""
    if value == "verdict":
        signs = verdict_signs(rows["significance"])
        return signs, 0.0 - signs
    if value == "significance":
        codes = pd.Categorical(rows[value]).codes
        names = list(VERDICTS.categories)
        from_x, from_y = (np.array([*seen, np.nan], dtype=object) for seen in (names, names[::-1]))
        return from_x[codes], from_y[codes]
    own = np.asarray(rows[value])
    if value == "t_statistic":
        signed = read_each(rows["method"], lambda method: method.signed)
        return own, np.where(signed, 0.0 - own, own)
    mirrored = np.asarray(rows[_SWAPPED.get(value, value)])
    return own, 0.0 - mirrored if value in _NEGATED else mirrored
