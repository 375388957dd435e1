"""Result rows as square tables, each cell seen from its row's algorithm."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sigtest.analysis.cells import each
from sigtest.analysis.pairs import every_pair
from sigtest.analysis.rows import COLUMNS, VERDICTS, verdict_signs
from sigtest.analysis.study import Study
from sigtest.errors import misfit
from sigtest.limits import check_cells
from sigtest.stats.arrays import Ints

_SWAPPED = {"x_mean": "y_mean", "x_std": "y_std", "wins": "losses", "ci_low": "ci_high"}
_SWAPPED |= {b: a for a, b in _SWAPPED.items()}
_NEGATED = ("diff_mean", "diff_median", "ci_low", "ci_high", "effect_size")


def check_value(study: Study, value: str) -> None:
    if value not in COLUMNS[2:]:
        raise misfit("value", value, "is not a result column", COLUMNS[2:])
    lineup = study.experiment.lineup
    check_cells(len(lineup.part) * lineup.algorithms, "The matrix")


def matrix(study: Study, rows: pd.DataFrame, value: str) -> pd.DataFrame:
    """From all pairs: a row for each algorithm of each part, and a column for each algorithm."""
    pairs, lineup, algorithms = (
        every_pair(study),
        study.experiment.lineup,
        study.experiment.algorithms,
    )
    x, y = lineup.place(pairs.part, pairs.x), lineup.place(pairs.part, pairs.y)
    cells = _cells(rows, value, (len(lineup.part), len(algorithms)), (x, pairs.y), (y, pairs.x))
    index = study.index(lineup.part, {"x": algorithms.take(lineup.algorithm)})
    return pd.DataFrame(cells, index, algorithms.rename("y"), dtype=cells.dtype)


def square(rows: pd.DataFrame, value: str, order: Sequence[Hashable]) -> pd.DataFrame:
    """One part's rows, with the algorithms in this order. "verdict" gives 1, 0, −1 or NaN."""
    labels = pd.Index(list(order), dtype=rows["x"].dtype, tupleize_cols=False)
    x, y = (labels.get_indexer(pd.Index(rows[side], tupleize_cols=False)) for side in "xy")
    if not (kept := (x >= 0) & (y >= 0)).all():
        rows, x, y = rows[kept], x[kept], y[kept]
    cells = _cells(rows, value, (len(labels), len(labels)), (x, y), (y, x))
    return pd.DataFrame(cells, labels, labels, dtype=cells.dtype)


def _cells(
    rows: pd.DataFrame,
    value: str,
    shape: tuple[int, int],
    ahead: tuple[Ints, Ints],
    back: tuple[Ints, Ints],
) -> NDArray[Any]:
    from_x, from_y = _both_ways(rows, value)
    cells = np.full(shape, np.nan, dtype=object if from_x.dtype == object else np.float64)
    cells[ahead], cells[back] = from_x, from_y
    return cells


def _both_ways(rows: pd.DataFrame, value: str) -> tuple[NDArray[Any], NDArray[Any]]:
    if value == "verdict":
        return (signs := verdict_signs(rows)), 0.0 - signs
    if value == "significance":
        codes, names = rows[value].cat.codes.to_numpy(), list(VERDICTS.categories)
        from_x, from_y = (np.array([*seen, np.nan], dtype=object) for seen in (names, names[::-1]))
        return from_x[codes], from_y[codes]
    own, mirrored = rows[value].to_numpy(), rows[_SWAPPED.get(value, value)].to_numpy()
    if value == "t_statistic":
        return own, np.where(each(rows["method"], lambda method: method.signed), 0.0 - own, own)
    return own, 0.0 - mirrored if value in _NEGATED else mirrored
