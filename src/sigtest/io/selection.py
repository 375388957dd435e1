"""``where=`` and ``ignore=``, which choose the rows and columns to keep."""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sigtest.columns.names import (
    columns_called,
    find_column,
    listed,
    no_such_column,
    role_of,
    spelling,
)
from sigtest.columns.status import is_unfinished, tests_pass_or_fail
from sigtest.errors import Keyword, ResultsError
from sigtest.io.raw_table import as_text, clean_text, display_names
from sigtest.io.request import Request
from sigtest.phrases import listing, suggestion


class _Condition(NamedTuple):
    """``column=value`` if ``equal``, and otherwise ``column!=value``."""

    column: Hashable
    equal: bool
    value: str


class Selection:
    """A filter that is applied to each file in turn.

    A column or value need only occur in one of the files. So the filter remembers what it has
    seen, and ``check_all_were_found`` reports misspellings at the end.
    """

    def __init__(self, request: Request) -> None:
        self._conditions = _parse_conditions(request.where)
        self._ignored = listed(request.ignore)
        self._named = request.named
        # These dicts serve as sets that keep their order, for the error messages.
        self._seen_columns: dict[Hashable, None] = {}
        self._seen_values: defaultdict[Hashable, dict[str, None]] = defaultdict(dict)

    @property
    def where_columns(self) -> list[Hashable]:
        """The columns that ``where`` names."""
        return [condition.column for condition in self._conditions]

    def kept_columns(self, cells: pd.DataFrame) -> list[int]:
        """The positions of the columns that are not ignored."""
        names = display_names(cells)
        self._seen_columns |= dict.fromkeys(names)
        ignored = {at for name in self._ignored for at in columns_called(names, name)}
        return [at for at in range(len(names)) if at not in ignored]

    def kept_rows(self, cells: pd.DataFrame) -> pd.DataFrame:
        """The rows that meet the conditions. Those on a column that ``cells`` lacks are skipped."""
        names = display_names(cells)
        self._seen_columns |= dict.fromkeys(names)
        kept = np.ones(len(cells), dtype=bool)
        for column in dict.fromkeys(self.where_columns):
            if (at := find_column(names, column)) is not None:
                labels = as_text(cells.iloc[:, at]).fillna("")
                distinct = labels.unique().tolist()
                self._seen_values[column] |= dict.fromkeys(distinct)
                passing = self._passing_labels(column, distinct)
                if self._is_status(names[at]) and not tests_pass_or_fail(distinct):
                    # Without their rows, nothing would show that an algorithm's runs had failed.
                    passing += filter(is_unfinished, distinct)
                kept &= labels.isin(passing).to_numpy(bool)
        return cells if kept.all() else cells[kept]

    def _is_status(self, name: Hashable) -> bool:
        if "status" in self._named:
            return spelling(name) in map(spelling, listed(self._named["status"]))
        return role_of(name) == "status"

    def _passing_labels(self, column: Hashable, labels: list[str]) -> list[str]:
        """The labels that meet any of a column's ``=`` conditions, and all of its ``!=`` ones."""
        conditions = [each for each in self._conditions if each.column == column]
        wanted = {_comparable_value(each.value) for each in conditions if each.equal}
        excluded = {_comparable_value(each.value) for each in conditions if not each.equal}
        passing = (wanted or set(map(_comparable_value, labels))) - excluded
        return [label for label in labels if _comparable_value(label) in passing]

    def check_all_were_found(self) -> None:
        """Refuse a column or value that was in none of the files."""
        for name in self._ignored:
            if not columns_called(list(self._seen_columns), name):
                raise no_such_column(list(self._seen_columns), name, "ignore")
        for column, equal, value in self._conditions:
            if column not in self._seen_values:
                raise no_such_column(list(self._seen_columns), column, "where")
            values = self._seen_values[column]
            if _comparable_value(value) not in map(_comparable_value, values):
                raise ResultsError(
                    Keyword("where", f"{column}{'=' if equal else '!='}{value}"),
                    f" names a value that no row has.{suggestion(value, values)} "
                    f"The column holds {listing(values, 12)}.",
                )


def _parse_conditions(where: Any) -> list[_Condition]:
    """``where`` is a mapping of columns to values, a text such as "fold!=Mean", or a list."""
    if isinstance(where, Mapping):
        pairs = [(column, value) for column, values in where.items() for value in listed(values)]
        return [_Condition(column, True, str(value)) for column, value in pairs]
    conditions = []
    for text in listed(where):
        if not (match := re.fullmatch(r"(.+?)(!=|==?)(.*)", str(text), re.S)):
            raise ResultsError(Keyword("where", text), " must be COLUMN=VALUE or COLUMN!=VALUE.")
        column, operator, value = match.groups()
        conditions.append(_Condition(clean_text(column), operator != "!=", value))
    return conditions


def _comparable_value(text: str) -> str:
    """One spelling for each value, since programs write 1 as 1.0, and True as true or TRUE."""
    text = re.sub(r"^(-?\d+)\.0$", r"\1", clean_text(text))
    return text.lower() if text.lower() in ("true", "false") else text
