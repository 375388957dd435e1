"""Columns that state which way is better, such as ``higher_is_better`` or ``direction``."""

import numpy as np

from sigtest.columns.names import role_of, spelling, words_of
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
_DIRECTIONS = ("direction", "metricdirection", "scoredirection")


def direction_columns(table: Table) -> list[int]:
    return [
        at
        for at, name in enumerate(table.names)
        if role_of(name) in ("higher_better", "lower_better")
        or (spelling(name) in _DIRECTIONS and None not in _goals(table, at))
    ]


def hints_at_a_loss(table: Table, at: int) -> bool:
    """Whether a column such as ``search_direction`` minimises something, which may be the score."""
    name = spelling(table.names[at])
    if name in ("minimize", "minimise") and table.holds_labels(at):
        return any(map(_yes_or_no, table.first_labels(at)))
    return name.endswith("direction") and name not in _DIRECTIONS and 0 in _goals(table, at)


def _goals(table: Table, at: int) -> set[float | None]:
    return set(map(_goal, table.first_labels(at))) if table.holds_labels(at) else {None}


def _goal(label: object) -> float | None:
    """1 for a label such as StudyDirection.MAXIMIZE, and 0 for one such as "lower is better"."""
    return next((_GOALS[word] for word in words_of(str(label)) if word in _GOALS), None)


def _yes_or_no(label: object) -> float | None:
    return _YES_OR_NO.get(str(label).strip().casefold())


def says_higher(table: Table, at: int) -> Floats:
    """For each row, 1 if this column says that higher is better, 0 if lower, and NaN if empty."""
    name, labels = table.names[at], table.labels(at)
    read = _goal if role_of(name) is None else _yes_or_no
    texts = list(map(str, labels.of(slice(None))))
    if unknown := [text for text in texts if read(text) is None]:
        raise ResultsError(
            f"The column {shown(name)} must hold True or False, not {shown(unknown[0])}."
        )
    said: Floats = np.array([*map(read, texts), np.nan])[labels.codes]
    return 1 - said if role_of(name) == "lower_better" else said
