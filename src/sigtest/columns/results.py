"""A results frame that has been checked, with its labels as codes."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from sigtest.columns import failures, schema
from sigtest.columns.description import describe_columns, reading_in_words
from sigtest.columns.grouping import KEYED, Reading
from sigtest.columns.keys import Split, asked_by, keyed_rows, splits_of
from sigtest.columns.labels import numbered
from sigtest.columns.long import Long, standardised, to_long, with_training_share
from sigtest.columns.names import KEYS, find_column, listed, no_such_column, unused_columns
from sigtest.columns.questions import unused_columns as questions
from sigtest.columns.questions.missing_columns import missing_columns
from sigtest.columns.questions.totals import refuse_totals
from sigtest.columns.roles import find_roles
from sigtest.columns.rows import Rows
from sigtest.columns.score_names import unused_metrics
from sigtest.columns.table import Table
from sigtest.errors import Keyword, ResultsError, check_choice
from sigtest.limits import check_rows
from sigtest.phrases import listing, shown
from sigtest.stats.arrays import Floats, positions_within


@dataclass(frozen=True)
class Results:
    """A frame that has passed the schema. Its keys are checked for each value of ``by``."""

    table: Table  # as the user gave it
    named: Mapping[str, Any]  # the columns that the user has named, by role; and ``rows``
    by: tuple[int, ...]  # the ``by`` columns with which the roles were found
    long: Long
    unique_keys: bool  # no two rows share their key, whatever ``by`` may be
    precision: float  # the relative rounding error of the scores as they are stored
    _rows: dict[tuple[Split, ...], Rows] = field(default_factory=dict)
    _others: dict[tuple[int, ...], "Results"] = field(default_factory=dict)

    def column_of(self, role: str) -> Hashable | None:
        """The name of the column in a role, if there is one."""
        return self.long.name_of(role) if role in self.long.roles else None

    def for_parts(self, by: Any) -> "Results":
        """These results as they are read for ``by``, which can change what a key needs."""
        columns = by_columns(self.table, by)
        keys = {self.long.roles.get(role) for role in ("dataset", "metric")}
        if all((at,) in keys for at in set(columns) ^ set(self.by)):
            return self
        if columns not in self._others:
            self._others[columns] = check_results(self.table, self.named, by)
        return self._others[columns]

    def rows(self, by: Any = None) -> Rows:
        """The rows with their keys, in parts by the metric and then by these columns."""
        splits = splits_of(self.long, self.named, by)
        if splits not in self._rows:
            columns = tuple(source for _, source in splits if isinstance(source, int))
            reading = Reading(self.long.table, self.long.roles, columns)
            if reading.unused:
                self._refuse(reading, questions.doubts(reading))
            rows = keyed_rows(self.long, reading, splits, unique_keys=self.unique_keys)
            others = (
                questions.unshared_datasets(reading),
                questions.pooled_runs(reading, asked_by(splits)),
            )
            self._refuse(reading, chain(*others))
            self._rows[splits] = rows
        return self._rows[splits]

    def _refuse(self, reading: Reading, doubts: Iterable[questions.Doubt]) -> None:
        for doubt in doubts:
            if doubt.role not in self.named:
                raise doubt.error(reading)

    def with_metric(self) -> "Results":
        """These results with their column of metrics in its role, if it was left unused."""
        unused = list(unused_metrics(self.long))
        if len(unused) != 1 or "metric" in self.long.labels:
            return self
        names = self.table.names
        named = {**self.named, "metric": names[unused[0]]}
        return check_results(self.table, named, [names[at] for at in self.by])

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

    def in_words(self, by: Any) -> str:
        """How the table was read, in a line or two."""
        return reading_in_words(self.long.table, self.long.roles, by_columns(self.table, by))

    def standardised(self) -> pd.DataFrame:
        """A copy of the frame with the standard column names and numeric scores."""
        table, roles = self.long.table, self.long.roles
        # What the keywords have settled must not come up again under the standard names.
        reading = Reading(table, roles, self.by)
        doubts = list(questions.doubts(reading))
        # These questions could no longer be seen there, so they must be answered now.
        crossed = [doubt for doubt in doubts if doubt.role == "cluster" and "cluster" in roles]
        unshared = list(questions.unshared_datasets(reading))
        self._refuse(reading, crossed + unshared)
        settled = {doubt.column for doubt in doubts + unshared if doubt.role in self.named}
        if None in self.named.values():
            given = {role: name for role, name in _columns(self.named).items() if name is not None}
            settled |= {
                at for columns in find_roles(table, given, self.by).values() for at in columns
            }
        return standardised(self.long, self.named, settled & {*unused_columns(table.names, roles)})


def describe(table: Table, named: Mapping[str, Any], by: Any) -> pd.DataFrame:
    """How each column would be read. Nothing is validated."""
    columns = by_columns(table, by)
    return describe_columns(table, find_roles(table, _columns(named), columns), columns)


def by_columns(table: Table, by: Any) -> tuple[int, ...]:
    """The positions of the columns that ``by`` names. A role's name may stand for no column."""
    return tuple(at for name in listed(by) if (at := find_column(table.names, name)) is not None)


def _columns(named: Mapping[str, Any]) -> dict[str, Any]:
    return {role: name for role, name in named.items() if role != "rows"}


def check_results(table: Table, named: Mapping[str, Any], by: Any = None) -> Results:
    """Find the role columns and validate them. The frame is only read."""
    if table.names and not len(table):
        raise ResultsError(
            "The results are empty: they have no rows. Check any filter that made them."
        )
    check_rows(len(table))
    columns = by_columns(table, by)
    reading = Reading(table, find_roles(table, _columns(named), columns), columns)
    if "cluster" in reading.roles and "item" not in reading.roles:
        raise ResultsError(
            Keyword("cluster"),
            " groups items, but the results have none. Name the column of questions or examples "
            "with ",
            Keyword("item"),
            ". To group datasets, average them first.",
        )
    if not reading.roles.keys() >= {"algorithm", "score"}:
        raise missing_columns(reading)
    check_rows(len(table) * len(reading.roles["score"]))
    refuse_totals(table, reading.roles)
    if named.get("rows") not in (None, *reading.roles):
        reading = _with_numbered_rows(reading, named["rows"])

    long, unique_keys = schema.validate(to_long(reading.table, reading.roles))
    long = failures.without_unmeasured(with_training_share(long, named))
    long = failures.without_uncomputed_auc(long, columns)
    keys_repeat = not unique_keys and bool(long.labels.keys() & set(KEYS))
    may_hold_retries = keys_repeat and np.isnan(long.numbers["score"]).any()
    if may_hold_retries and not any(map(reading.rules_out_retries, reading.unused)):
        long = failures.without_retried_runs(long, columns)
    precision = max(map(table.precision, reading.roles["score"]))
    return Results(table, dict(named), columns, long, unique_keys, precision)


def _with_numbered_rows(reading: Reading, role: str) -> Reading:
    """Add a column of folds or runs, which numbers the rows of each key from 1."""
    check_choice("rows", role, ("fold", "run"))
    table = reading.table
    key, _ = numbered(reading.labels(KEYED), len(table))
    counts = np.bincount(key)
    if role == "fold":
        _refuse_unequal_counts(reading, counts[key])
    numbers = np.empty(len(table), dtype=np.int64)
    numbers[np.argsort(key, kind="stable")] = positions_within(counts) + 1
    frame = table.frame.copy(deep=False)
    frame.insert(len(table.names), role, numbers, allow_duplicates=True)
    return replace(reading, table=Table(frame)).with_role(role, len(table.names))


def _refuse_unequal_counts(reading: Reading, counts: Any) -> None:
    """Folds can be paired by their order only if no algorithm lacks one."""
    scope, _ = numbered(reading.labels(KEYED[1:]), len(reading.table))
    most = pd.Series(counts).groupby(scope).transform("max").to_numpy()
    if len(short := np.flatnonzero(counts < most)):
        raise ResultsError(
            Keyword("rows", "fold"),
            f" pairs rows by their order, but one algorithm has {counts[short[0]]} where another "
            f"has {most[short[0]]} ({reading.table.where(short)}). Give a failed fold a row with "
            "no score, or number the folds in a 'fold' column.",
        )
