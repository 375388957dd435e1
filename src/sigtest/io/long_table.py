"""Long tables, which have a row for each score: tidying them, and giving each column its type."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from sigtest.columns.names import LABELS, Roles, find_column, listed
from sigtest.columns.roles import find_roles
from sigtest.columns.table import Table
from sigtest.errors import Keyword, ResultsError
from sigtest.io.joining import concatenate
from sigtest.io.labels import parse_labels
from sigtest.io.numbers import parse_extra_column, parse_scores
from sigtest.io.raw_table import (
    Column,
    RawTable,
    cell_error,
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
        if at not in role_at:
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
    frame = pd.DataFrame(columns, index=cells.index).set_axis(cells.columns, axis=1)
    _check_scores_have_labels(frame, roles)
    if request.rows == "run" and "run" not in roles:
        return _add_run_numbers(frame, roles, listed(request.by))
    return frame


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
                    raise ResultsError(
                        f"{_file_name(table)} has no column {shown(name)}, "
                        "but another file has. Add it, or leave that file out.",
                    )


def _check_scores_have_labels(frame: pd.DataFrame, roles: Roles) -> None:
    """Refuse a row that has a score but lacks its algorithm, its fold or another label."""
    for role, positions in roles.items():
        if role in LABELS and len(positions) == 1 and frame.iloc[:, positions[0]].hasnans:
            labels = frame.iloc[:, positions[0]]
            scores = frame.iloc[:, list(roles.get("score", ()))]
            unlabelled = labels.isna().to_numpy() & scores.notna().any(axis=1).to_numpy()
            if unlabelled.any():
                raise cell_error(
                    labels,
                    int(unlabelled.argmax()),
                    "is empty on a row with a score. Fill it in, or leave out such rows with ",
                    Keyword("where", f"{labels.name}!="),
                    ".",
                )


def may_be_unnumbered_runs(frame: pd.DataFrame, named: Mapping[str, Any]) -> bool:
    """Whether most rows share their labels with another row, without all being exact copies."""
    roles = find_roles(Table(frame), named)
    if "run" in roles or not {"algorithm", "score"} <= roles.keys():
        return False
    keys = _label_positions(roles)
    same_labels = frame.iloc[:, keys].duplicated(keep=False)
    same_score_too = frame.iloc[:, [*keys, *roles["score"]]].duplicated(keep=False)
    return bool(same_labels.mean() > 0.5 and not same_score_too.all())


def _label_positions(roles: Roles) -> list[int]:
    return [at for role, positions in roles.items() if role in LABELS for at in positions]


def _add_run_numbers(frame: pd.DataFrame, roles: Roles, by: list[Hashable]) -> pd.DataFrame:
    """Add a column ``run`` that numbers the rows which share their labels and ``by`` columns."""
    keys = _label_positions(roles)
    keys += [at for name in by if (at := find_column(frame.columns.tolist(), name)) is not None]
    return frame.assign(run=number_within_groups([frame.iloc[:, at] for at in keys], len(frame)))


def number_within_groups(keys: Sequence[Column], n_rows: int) -> Any:
    """Number the rows from 1 within each group of equal keys. With no keys, all are one group."""
    codes = [pd.factorize(key)[0] for key in keys] or [np.zeros(n_rows, np.int64)]
    return pd.Series(np.zeros(n_rows)).groupby(codes).cumcount().to_numpy() + 1
