"""A results frame that has been checked, with its labels as codes."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from sigtest.columns import schema
from sigtest.columns.keys import Split, place, refuse_pooled_runs, splits_of
from sigtest.columns.long import Long, lengthened, standardised
from sigtest.columns.names import KEYS, find_column, no_such_column
from sigtest.columns.refusals import missing_columns
from sigtest.columns.roles import find_roles
from sigtest.columns.rows import Rows
from sigtest.columns.score_names import deciding_names, refuse_pooled_directions, unused_metrics
from sigtest.columns.table import Table
from sigtest.errors import Keyword, ResultsError
from sigtest.limits import check_rows
from sigtest.phrases import listing, shown
from sigtest.stats.arrays import Floats


@dataclass(frozen=True)
class Results:
    _long: Long
    _named: Mapping[str, Any]
    _sound: bool  # no keys collide, whatever ``by`` may be
    _rows: dict[tuple[Split, ...], Rows] = field(default_factory=dict)

    @property
    def frame(self) -> pd.DataFrame:
        return self._long.table.frame

    @property
    def score_name(self) -> Hashable:
        return self._long.score_name

    @cached_property
    def precision(self) -> float:
        return max(map(self._long.table.precision, self._long.roles["score"]))

    def column_of(self, role: str) -> Hashable | None:
        """The name of the column in a role, if there is one."""
        return self._long.name_of(role) if role in self._long.roles else None

    def rows(self, by: Any = None) -> Rows:
        """The rows, split by the metric and then by these columns."""
        splits = splits_of(self._long, self._named, by)
        if splits not in self._rows:
            rows = place(self._long, self._named, splits, sound=self._sound)
            refuse_pooled_runs(self._long, self._named, splits)
            self._rows[splits] = rows
        return self._rows[splits]

    def refuse_pooled_directions(self, rows: Rows) -> None:
        refuse_pooled_directions(self._long, rows)

    def with_metric(self) -> "Results":
        """With a column of metrics in its role, where it was ignored or never needed."""
        unused = list(unused_metrics(self._long))
        if len(unused) != 1 or "metric" in self._long.labels:
            return self
        return check_results(self.frame, {**self._named, "metric": self.frame.columns[unused[0]]})

    def measures(self, parts: "Mapping[Hashable, pd.Index[Any]]", count: int) -> list[Hashable]:
        """The name that says which way each part's scores point."""
        return deciding_names(self._long, parts, count)

    def numbers(self, name: Hashable, keyword: str) -> Floats:
        """A numeric column of the frame, which the option ``keyword`` has named."""
        table = self._long.table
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
        long = self._long
        if by is not None:
            idle = long.labels.keys() - {*self.rows(by).keys, "metric"}
            long = long._replace(
                roles={role: at for role, at in long.roles.items() if role not in idle},
                labels={role: column for role, column in long.labels.items() if role not in idle},
            )
        return standardised(long, self._named)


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
    long, sound = schema.validate(lengthened(table, roles))
    return Results(long, dict(named), sound)
