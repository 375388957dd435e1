"""Long tables, which have a row for each score: tidying them, and giving each column its type."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from sigtest.columns.measures import direction_of
from sigtest.columns.names import LABELS, Roles, find_column
from sigtest.columns.roles import find_roles
from sigtest.columns.table import Table
from sigtest.errors import Answer, ResultsError
from sigtest.io.joining import concatenate
from sigtest.io.labels import parse_labels
from sigtest.io.numbers import parse_extra_column, parse_scores
from sigtest.io.raw_table import (
    Column,
    RawTable,
    display_names,
    has_digits,
    is_text,
    matches,
    to_arrow,
)
from sigtest.io.request import Request
from sigtest.phrases import shown


def drop_notes_and_index(table: RawTable) -> RawTable:
    """Drop footnotes, a saved row index and empty unnamed columns, and name the other columns."""
    cells = _drop_notes(table)
    first_named = next((at for at, name in enumerate(table.names) if name != ""), 0)

    def holds_results(at: int) -> bool:
        if at < first_named:
            # An unnamed column at the left is a saved index, unless it holds more than digits.
            return bool(matches(to_arrow(cells.iloc[:100, at]), r"\D").any())
        return table.names[at] != "" or bool(cells.iloc[:, at].notna().any())

    kept = [at for at in range(len(table.names)) if holds_results(at)]
    named = cells.set_axis(pd.Index(display_names(cells), dtype=object), axis=1)
    return replace(table, cells=named.iloc[:, kept])


def _drop_notes(table: RawTable) -> pd.DataFrame:
    """The table's cells without the rows whose only content is one cell of words."""
    columns = table.columns
    if len(columns) <= 2 or not all(map(is_text, columns)):
        return table.cells
    if not any(column.hasnans for column in columns):
        return table.cells
    cells_per_row = np.sum([column.notna() for column in columns], axis=0)
    rows = np.flatnonzero(cells_per_row == 1)
    words = [matches(to_arrow(column.iloc[rows]), r"[^\d\s.,%+-]") for column in columns]
    notes = rows[np.any(words, axis=0)]
    if not len(notes):
        return table.cells
    return table.cells.iloc[np.delete(np.arange(len(table.cells)), notes)]


def join_and_parse(
    tables: Sequence[RawTable], named: Mapping[str, Any], request: Request
) -> pd.DataFrame:
    """Stack the files' long tables, and parse each column as its role requires.

    ``named`` maps roles to the columns named for them. The result keeps the files' own column
    names, and has each row's file and line as its index.
    """
    cells = concatenate([table.cells for table in tables])
    roles = find_roles(Table(cells), named)
    _check_files_share_columns(tables, cells.columns.tolist(), roles)
    cells = _drop_unit_rows(cells, roles)
    role_at = {at: role for role, positions in roles.items() for at in positions}
    file_rows = _rows_of_each_file(tables, cells)
    any_semicolons = any(table.semicolon_separated for table in tables)

    def parse(at: int, column: Column) -> Column:
        if role_at.get(at) in (None, "status"):
            return parse_extra_column(column, request.decimal, semicolon_separated=any_semicolons)
        if role_at[at] in LABELS:
            return parse_labels(column, role_at[at])
        # Each file may have its own decimal mark.
        parts = [
            parse_scores([column.iloc[rows]], table, request.decimal)
            for table, rows in zip(tables, file_rows, strict=True)
        ]
        return pd.concat(parts)

    columns = {at: parse(at, column).array for at, (_, column) in enumerate(cells.items())}
    return pd.DataFrame(columns, index=cells.index).set_axis(cells.columns, axis=1)


def _drop_unit_rows(cells: pd.DataFrame, roles: Roles) -> pd.DataFrame:
    """Drop rows with neither an algorithm nor a score, such as "(%)" under the header."""
    algorithms = cells.iloc[:, list(roles.get("algorithm", ()))]
    if algorithms.empty or "score" not in roles or not algorithms.iloc[:, 0].hasnans:
        return cells
    has_score = np.any([has_digits(cells.iloc[:, at]) for at in roles["score"]], axis=0)
    has_algorithm = algorithms.notna().any(axis=1).to_numpy()
    return cells.iloc[np.flatnonzero(has_score | has_algorithm)]


def _rows_of_each_file(tables: Sequence[RawTable], cells: pd.DataFrame) -> list[slice]:
    """For each table, the positions of its rows in the stacked ``cells``."""
    if len(tables) == 1:
        return [slice(None)]
    counts = cells.index.get_level_values(0).value_counts()
    bounds = np.cumsum([0, *(counts.get(_file_name(table), 0) for table in tables)])
    return [slice(start, stop) for start, stop in pairwise(bounds)]


def _file_name(table: RawTable) -> str:
    return str(table.cells.index[0][0])


def _check_files_share_columns(
    tables: Sequence[RawTable], names: Sequence[Hashable], roles: Roles
) -> None:
    """Refuse a file that lacks a column of labels or scores which another file has."""
    for role, positions in roles.items():
        if role in (*LABELS, "score") and len(positions) == 1:
            name = names[positions[0]]
            for table in tables:
                if find_column(table.names, name) is None:
                    raise _lacking_column_error(table, name, role)


def _lacking_column_error(table: RawTable, name: Hashable, role: str) -> ResultsError:
    cause = f"{_file_name(table)} has no column {shown(name)}, but another file has."
    measures = [other for other in table.names if direction_of(other) is not None]
    if role != "score" or not measures:
        return ResultsError(f"{cause} Add it, or leave that file out.")
    answers = [Answer(shown(other), {"score": [name, other]}) for other in measures[:6]]
    return ResultsError.asking(f"{cause} Which column holds this file's scores?", answers)
