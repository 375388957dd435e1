"""``where=`` and ``ignore=``: the rows and columns to keep."""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sigtest.columns.names import find_column, listed, no_such_column
from sigtest.errors import Keyword, ResultsError
from sigtest.io.raw_table import as_text, canonical, column_names
from sigtest.phrases import listing, suggestion


class _Condition(NamedTuple):
    column: Hashable
    equal: bool
    value: str


class Selection:
    """It is applied to each table in turn, and then says whether a name was in none of them."""

    def __init__(self, where: Any, ignore: Any) -> None:
        self._conditions = _conditions(where)
        self._ignored = listed(ignore)
        self._columns: dict[Hashable, None] = {}  # all that have been seen
        self._values: defaultdict[Hashable, dict[str, None]] = defaultdict(dict)

    @property
    def columns(self) -> list[Hashable]:
        return [condition.column for condition in self._conditions]

    def kept_columns(self, cells: pd.DataFrame) -> list[int]:
        names = column_names(cells)
        self._columns |= dict.fromkeys(names)
        ignored = set(map(_comparable, self._ignored))
        return [at for at, name in enumerate(names) if _comparable(name) not in ignored]

    def kept_rows(self, cells: pd.DataFrame) -> pd.DataFrame:
        """Those that meet the conditions on the columns that this table has."""
        names = column_names(cells)
        self._columns |= dict.fromkeys(names)
        kept = np.ones(len(cells), dtype=bool)
        for column in dict.fromkeys(self.columns):
            if (at := find_column(names, column)) is not None:
                labels = as_text(cells.iloc[:, at]).fillna("")
                distinct = labels.unique().tolist()
                self._values[column] |= dict.fromkeys(distinct)
                kept &= labels.isin(self._passing(column, distinct)).to_numpy(bool)
        return cells if kept.all() else cells[kept]

    def _passing(self, column: Hashable, labels: list[str]) -> list[str]:
        own = [condition for condition in self._conditions if condition.column == column]
        wanted = {_value(condition.value) for condition in own if condition.equal}
        barred = {_value(condition.value) for condition in own if not condition.equal}
        passing = (wanted or set(map(_value, labels))) - barred
        return [label for label in labels if _value(label) in passing]

    def check_all_were_found(self) -> None:
        for name in self._ignored:
            if _comparable(name) not in map(_comparable, self._columns):
                raise no_such_column(list(self._columns), name, "ignore")
        for column, equal, value in self._conditions:
            if column not in self._values:
                raise no_such_column(list(self._columns), column, "where")
            values = self._values[column]
            if _value(value) not in map(_value, values):
                raise ResultsError(
                    Keyword("where", f"{column}{'=' if equal else '!='}{value}"),
                    f" names a value that no row has.{suggestion(value, values)} "
                    f"The column holds {listing(values, 12)}.",
                )


def _conditions(where: Any) -> list[_Condition]:
    if isinstance(where, Mapping):
        pairs = [(column, value) for column, values in where.items() for value in listed(values)]
        return [_Condition(column, True, str(value)) for column, value in pairs]
    conditions = []
    for text in listed(where):
        if not (match := re.fullmatch(r"(.+?)(!=|==?)(.*)", str(text), re.S)):
            raise ResultsError(Keyword("where", text), " must be COLUMN=VALUE or COLUMN!=VALUE.")
        conditions.append(_Condition(canonical(match[1]), match[2] != "!=", match[3]))
    return conditions


def _comparable(name: Hashable) -> str:
    return canonical(str(name)).casefold()


def _value(text: str) -> str:
    """Programs write 1 as 1.0, and True as true or TRUE."""
    text = re.sub(r"^(-?\d+)\.0$", r"\1", canonical(text))
    return text.lower() if text.lower() in ("true", "false") else text
