"""Columns that state which way is better, such as ``higher_is_better`` or ``direction``."""

import numpy as np

from sigtest.columns.names import role_of, spelling
from sigtest.columns.table import Table
from sigtest.errors import ResultsError
from sigtest.phrases import shown
from sigtest.stats.arrays import Floats

# The readers add this column, empty, to a wide table whose direction must be asked for.
UNSTATED = "higher_better"

_YES_OR_NO = dict.fromkeys(["true", "yes", "y", "1", "1.0"], 1.0) | dict.fromkeys(
    ["false", "no", "n", "0", "0.0"], 0.0
)
_GOALS = dict.fromkeys(["max", "maximize", "maximise", "higher"], 1.0) | dict.fromkeys(
    ["min", "minimize", "minimise", "lower"], 0.0
)


def direction_columns(table: Table) -> list[int]:
    def states_goal(at: int) -> bool:
        named = spelling(table.names[at]).endswith("direction") and table.holds_labels(at)
        return named and all(str(label).casefold() in _GOALS for label in table.first_labels(at))

    return [
        at
        for at, name in enumerate(table.names)
        if role_of(name) in ("higher_better", "lower_better") or states_goal(at)
    ]


def says_higher(table: Table, at: int) -> Floats:
    """For each row, 1 if this column says that higher is better, 0 if lower, and NaN if empty."""
    name, labels = table.names[at], table.labels(at)
    words = _GOALS if role_of(name) is None else _YES_OR_NO
    texts = [str(label).strip().casefold() for label in labels.of(slice(None))]
    if unknown := [text for text in texts if text not in words]:
        raise ResultsError(
            f"The column {shown(name)} must hold True or False, not {shown(unknown[0])}."
        )
    said: Floats = np.array([*map(words.get, texts), np.nan])[labels.codes]
    return 1 - said if role_of(name) == "lower_better" else said
