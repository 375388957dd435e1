"""A results frame that has been checked, with its labels as codes."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from sigtest.columns import schema
from sigtest.columns.keys import Split, keyed_rows, refuse_pooled_runs, splits_of
from sigtest.columns.long import Long, standardised, to_long
from sigtest.columns.names import KEYS, find_column, no_such_column
from sigtest.columns.refusals import missing_columns
from sigtest.columns.roles import find_roles
from sigtest.columns.rows import Rows
from sigtest.columns.score_names import unused_metrics
from sigtest.columns.table import Table
from sigtest.errors import Keyword, ResultsError
from sigtest.limits import check_rows
from sigtest.phrases import listing, shown
from sigtest.stats.arrays import Floats


@dataclass(frozen=True)
class Results:
    """A frame that has passed the schema. Its keys are checked for each value of ``by``."""

    long: Long
    named: Mapping[str, Any]  # the columns that the user has named, by role
    unique_keys: bool  # no two rows share their key, whatever ``by`` may be
    precision: float  # the relative rounding error of the scores as they are stored
    _rows: dict[tuple[Split, ...], Rows] = field(default_factory=dict)

    def column_of(self, role: str) -> Hashable | None:
        """The name of the column in a role, if there is one."""
        return self.long.name_of(role) if role in self.long.roles else None

    def rows(self, by: Any = None) -> Rows:
        """The rows with their keys, in parts by the metric and then by these columns."""
        splits = splits_of(self.long, self.named, by)
        if splits not in self._rows:
            rows = keyed_rows(self.long, self.named, splits, unique_keys=self.unique_keys)
            if "run" in self.long.roles and "run" not in self.named:
                refuse_pooled_runs(self.long, splits)
            self._rows[splits] = rows
        return self._rows[splits]

    def with_metric(self) -> "Results":
        """These results with their column of metrics in its role, if it was left unused."""
        unused = list(unused_metrics(self.long))
        if len(unused) != 1 or "metric" in self.long.labels:
            return self
        table = self.long.table
        return check_results(table.frame, {**self.named, "metric": table.names[unused[0]]})

    def numbers(self, name: Hashable, keyword: str) -> Floats:
        """A numeric column of the frame, which the option ``keyword`` has named."""
        table = self.long.table
        if (at := find_column(table.names, name)) is None:
            raise no_such_column(table.names, name, keyword)
        numbers = table.numbers(at)
        cells = table.numeric(at)
        if len(rows := np.flatnonzero(np.isnan(numbers) & pd.notna(cells))):
            raise ResultsError(
                Keyword(keyword),
                f" needs numbers, but the column {shown(name)} holds "
                f"{listing(dict.fromkeys(map(str, cells[rows])))} ({table.where(rows)}).",
            )
        return numbers

    def standardised(self, by: Any = None) -> pd.DataFrame:
        """A copy of the frame with the standard column names and numeric scores."""
        long = self.long
        if by is not None:
            needless = long.labels.keys() - {*self.rows(by).keys, "metric"}
            long = long._replace(
                roles={role: at for role, at in long.roles.items() if role not in needless},
                labels={
                    role: column for role, column in long.labels.items() if role not in needless
                },
            )
        return standardised(long, self.named)


def check_results(frame: pd.DataFrame, named: Mapping[str, Any]) -> Results:
    """Find the role columns and validate them. The frame is only read."""
    table = Table(frame)
    if table.names and not len(table):
        raise ResultsError(
            "The results are empty: they have no rows. Check any filter that made them."
        )
    check_rows(len(table))
    roles = find_roles(table, named)
    if "cluster" in roles and "item" not in roles:
        raise ResultsError(
            Keyword("cluster"),
            " groups items, but the results have none. Name the column of questions or examples "
            "with ",
            Keyword("item"),
            ". To group datasets, average them first.",
        )
    if not roles.keys() >= {"algorithm", "score"} or roles.keys().isdisjoint(KEYS):
        raise missing_columns(table, named, roles)
    check_rows(len(table) * len(roles["score"]))
    long, unique_keys = schema.validate(to_long(table, roles))
    return Results(long, dict(named), unique_keys, max(map(table.precision, roles["score"])))
