"""A results frame that has been checked, with its labels as codes."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from sigtest.data import schema
from sigtest.data.columns import (
    LABELS,
    find_column,
    find_roles,
    no_such_column,
    with_standard_names,
)
from sigtest.data.labels import Labels, encode
from sigtest.data.measures import deciding_name
from sigtest.data.rows import Rows
from sigtest.errors import ResultsError
from sigtest.phrases import shown
from sigtest.stats.arrays import Floats
from sigtest.stats.noise import precision_of


@dataclass(frozen=True)
class Results:
    frame: pd.DataFrame
    names: list[Hashable]
    roles: dict[str, int]  # each role's column, by position
    labels: dict[int, Labels]  # by position too
    scores: Floats
    precision: float
    sizes: dict[str, Floats]
    _rows: dict[Any, Rows] = field(default_factory=dict)

    def rows(self, by: Any = None) -> Rows:
        """The rows, split by the metric and then by these columns."""
        from sigtest.data.placing import place, splits_of

        splits = splits_of(self, by)
        if splits not in self._rows:
            self._rows[splits] = place(self, splits)
        return self._rows[splits]

    def numbers(self, name: Hashable, keyword: str) -> Floats:
        """A numeric column of the frame, which the option ``keyword`` has named."""
        if (position := find_column(self.names, name)) is None:
            raise no_such_column(self.names, name, keyword)
        return _numeric(column_at(self.frame, self.names, position)).to_numpy(np.float64)

    def measures(self, parts: "Mapping[Hashable, pd.Index[Any]]", count: int) -> list[Hashable]:
        """The name that says which way each part's scores point."""
        metrics = parts["metric"].tolist() if "metric" in parts else [None] * count
        return [deciding_name(self.score_name, metric) for metric in metrics]

    @property
    def score_name(self) -> Hashable:
        return self.names[self.roles["score"]]

    def standardised(self) -> pd.DataFrame:
        """A copy of the frame with the standard column names and numeric scores."""
        frame = with_standard_names(self.frame, self.roles)
        # Scores that are floats keep their type, which tells how precise they are.
        return frame if frame["score"].dtype.kind == "f" else frame.assign(score=self.scores)


def check_results(frame: pd.DataFrame, named: Mapping[str, Any]) -> Results:
    """Find the role columns and validate them. The frame is only read."""
    names: list[Hashable] = list(frame.columns.tolist())
    roles = find_roles(names, named)
    columns = {role: column_at(frame, names, position) for role, position in roles.items()}
    labels = {roles[role]: encode(column) for role, column in columns.items() if role in LABELS}
    gappy = {at: found.codes < 0 for at, found in labels.items() if found.codes.min(initial=0) < 0}
    prepared = {role: c if role in LABELS else _numeric(c) for role, c in columns.items()}
    prepared |= {role: columns[role].mask(gappy[at]) for role, at in roles.items() if at in gappy}
    named = {role: names[position] for role, position in roles.items()}
    numbers = schema.check(prepared, frame, named, labelled=not gappy)
    scores = numbers.pop("score")
    return Results(frame, names, roles, labels, scores, _precision(columns["score"]), numbers)


def _precision(column: "pd.Series[Any]") -> float:
    stored: Any = column.array.dtype
    if isinstance(stored, pd.CategoricalDtype):
        stored = stored.categories.dtype
    stored = getattr(stored, "numpy_dtype", getattr(stored, "subtype", stored))
    return precision_of(stored if isinstance(stored, np.dtype) else float)


def column_at(frame: pd.DataFrame, names: list[Hashable], position: int) -> "pd.Series[Any]":
    name = names[position]
    alone = isinstance(name, str) and names.count(name) == 1
    column: pd.Series[Any] = frame[name] if alone else frame.iloc[:, position]
    return column


def _numeric(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Doubles, or objects for pandera to coerce. Every kind of empty cell is NaN."""
    kind = column.dtype.kind
    if kind in "mMc":
        raise ResultsError(
            f"The column {shown(column.name)} holds {column.dtype} values. Turn them into plain "
            "numbers first, such as seconds."
        )
    if column.dtype == np.float64:
        return column
    if kind in "fiub":
        return pd.Series(column.to_numpy(np.float64, na_value=np.nan), copy=False)
    cells = column.to_numpy(dtype=object, copy=True)
    cells[column.isna().to_numpy() | (column.astype(str).str.strip() == "").to_numpy()] = np.nan
    return pd.Series(cells, dtype=object)
