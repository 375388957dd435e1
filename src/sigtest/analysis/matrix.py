"""Result rows as square tables."""

from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis.catalogue import misfit
from sigtest.analysis.comparisons import Comparisons
from sigtest.analysis.rows import COLUMNS, as_verdicts
from sigtest.analysis.study import Study
from sigtest.analysis.tables import check_cells, row_index

_SWAPPED = {"x_mean": "y_mean", "x_std": "y_std", "wins": "losses", "ci_low": "ci_high"}
_SWAPPED |= {b: a for a, b in _SWAPPED.items()}
_NEGATED = ("diff_mean", "ci_low", "ci_high", "effect_size", "t_statistic")


def seen_from_y(found: Comparisons, name: str) -> Any:
    """A column as it would be with x and y swapped."""
    if name == "significance":
        return as_verdicts(-found.verdict, found.tested)
    values = found.columns[_SWAPPED.get(name, name)]
    unsigned = name == "t_statistic" and found.plan.names == ["5x2cv_f"]
    return 0.0 - values if name in _NEGATED and not unsigned else values


def check_value(study: Study, value: str) -> None:
    if value not in COLUMNS[2:]:
        raise misfit("value", value, "is not a result column", COLUMNS[2:])
    check_cells(len(study.aligned.entry_part), len(study.aligned.algorithms))


def matrix(found: Comparisons, value: str) -> pd.DataFrame:
    """A row for each algorithm of each part, and a column for each algorithm."""
    study, pairs = found.plan.study, found.pairs
    aligned, first = study.aligned, study.aligned.first_entry[pairs.part]
    values = np.asarray(found.columns[value])
    kind = object if values.dtype == object else np.float64
    cells = np.full((len(aligned.entry_part), len(aligned.algorithms)), np.nan, dtype=kind)
    cells[first + pairs.x_slot, pairs.y] = values
    cells[first + pairs.y_slot, pairs.x] = np.asarray(seen_from_y(found, value))
    index = row_index(study, aligned.entry_part, x=aligned.algorithms.take(aligned.entry_algorithm))
    return pd.DataFrame(cells, index, aligned.algorithms.rename("y"), dtype=kind)
