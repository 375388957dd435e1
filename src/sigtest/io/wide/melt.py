"""Melting a wide table, such as a paper's table of datasets by algorithms, into a long one."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sigtest.columns.measures import direction_of
from sigtest.columns.names import LABELS, listed, plain, spelling
from sigtest.columns.table import PATH_COLUMNS
from sigtest.errors import Keyword, ResultsError
from sigtest.io.limits import check_shape
from sigtest.io.numbers import parse_scores
from sigtest.io.raw_table import RawTable, as_text, display_names, has_digits, is_text
from sigtest.io.request import Request
from sigtest.io.selection import Selection
from sigtest.io.wide import axes
from sigtest.io.wide.column_roles import assign_column_roles, header_rows, refuse_non_scores
from sigtest.io.wide.header import holds_words, resolve_header
from sigtest.io.wide.row_roles import WideLayout, assign_row_role, find_layout, refuse_total_rows


def melt(
    table: RawTable, selection: Selection, request: Request, *, several_files: bool
) -> RawTable:
    """Decide what the rows and columns are, and return a table with a row for each score."""
    table = _select(resolve_header(table), selection)
    if not len(table.cells):
        return table
    if len(request.columns_for("score")) > 1:
        raise ResultsError("In a wide table, ", Keyword("score"), " names one measure.")
    layout = find_layout(table, request, [*listed(request.by), *selection.where_columns])
    table = _drop_notes(table, layout)

    default_role = _default_row_role(table, layout, request, several_files=several_files)
    layout = assign_row_role(table, layout, request, default_role)
    taken = {*layout.roles.values(), *_roles_from_paths(request), layout.unlabelled_role}
    column_labels = assign_column_roles(
        table, layout.scores, request, taken, several_files=several_files
    )
    refuse_non_scores(table, layout.scores)
    return _stack_scores(table, layout, column_labels, request)


def _select(table: RawTable, selection: Selection) -> RawTable:
    """Apply ``where`` and ``ignore`` to the cells, and keep the upper header row in step."""
    kept = selection.kept_columns(table.cells)
    row_above = [table.row_above[at] for at in kept] if table.row_above else ()
    return replace(table, cells=selection.kept_rows(table.cells).iloc[:, kept], row_above=row_above)


def _drop_notes(table: RawTable, layout: WideLayout) -> RawTable:
    """Drop footnotes, which have no scores, and rows of units, which have no labels or numbers."""
    if not layout.scores or not all(map(is_text, table.columns)):
        return table
    kept = table.cells.iloc[:, layout.scores].notna().any(axis=1).to_numpy(copy=True)
    if label_columns := [*layout.roles, *layout.other_labels]:
        unlabelled = np.flatnonzero(table.cells.iloc[:, label_columns].isna().all(axis=1))
        if len(unlabelled):
            digits = [has_digits(table.columns[at].iloc[unlabelled]) for at in layout.scores]
            kept[unlabelled] = np.any(digits, axis=0)
    if not kept.any():
        raise ResultsError("There is a header but no rows of results.")
    return table if kept.all() else replace(table, cells=table.cells.iloc[np.flatnonzero(kept)])


def _roles_from_paths(request: Request) -> set[str]:
    """The roles that the caller takes from the files' paths, as with ``algorithm="file"``."""
    return {
        role
        for role in request.named
        if any(plain(name) in PATH_COLUMNS for name in request.columns_for(role))
    }


def _default_row_role(
    table: RawTable, layout: WideLayout, request: Request, *, several_files: bool
) -> str | None:
    """The role of rows that have ordinary names, or None if no role is free for them.

    Such rows are datasets. They are algorithms if the columns are known to be something else.
    """
    lowest_header_row = header_rows(table, layout.scores)[-1]
    other_column_roles = {lowest_header_row.role, request.columns} - {None, "algorithm"}
    taken = {*layout.roles.values(), *_roles_from_paths(request), request.columns}
    if other_column_roles and "algorithm" not in taken and len(table.level_names) == 1:
        if several_files and not request.rows and "dataset" not in taken:
            raise _files_or_rows_error(table)
        return "algorithm"
    return None if "dataset" in taken else "dataset"


def _files_or_rows_error(table: RawTable) -> ResultsError:
    """An error that asks whether the files or the rows are the algorithms."""
    remedies = [{"rows": "dataset", "algorithm": "file"}, {"rows": "algorithm", "dataset": "file"}]
    labels = as_text(table.columns[0]).dropna().tolist()
    return axes.unknown_axis_error("rows", labels, remedies, "and the files may be the algorithms")


def _stack_scores(
    table: RawTable, layout: WideLayout, column_labels: dict[str, list[Any]], request: Request
) -> RawTable:
    """Stack the columns of scores, and put the labels of its row and column beside each score."""
    n_rows = len(table.cells)
    n_label_columns = len(table.columns) - len(layout.scores)
    check_shape(n_rows * len(layout.scores), n_label_columns + 2)  # the header's label and a score
    scores = parse_scores([table.columns[at] for at in layout.scores], table, request.decimal)

    has_score = scores.notna().to_numpy().reshape(-1, n_rows).any(axis=0)
    for at, role in layout.roles.items():
        if role in LABELS:
            refuse_total_rows(table, at, role, has_score)

    source_rows = np.tile(np.arange(n_rows), len(layout.scores))
    row_labels = _row_labels(table, layout, column_labels, request)
    long = {name: labels.take(source_rows) for name, labels in row_labels.items()}
    for role, headings in column_labels.items():
        long[role] = _headings_as_array(headings, table).repeat(n_rows)
    score_names = request.columns_for("score")
    long[score_names[0] if score_names else "score"] = scores.array
    # Papers often name the measure in the top left cell, above the rows' labels.
    top_left = table.names[0]
    if 0 in layout.roles and direction_of(top_left) is not None and not score_names:
        long.setdefault("metric", top_left)
    # The columns' names are evidence too, as loss_ridge and loss_boost are.
    named = None if score_names else axes.measures_in_names(table.cells.columns[layout.scores])
    if named and len(set(named.measures)) == 1:
        long.setdefault("metric", named.measures[0])
    cells = pd.DataFrame(long, index=table.cells.index[source_rows])
    return RawTable(cells, semicolon_separated=table.semicolon_separated)


def _row_labels(
    table: RawTable, layout: WideLayout, column_labels: dict[str, list[Any]], request: Request
) -> dict[Any, Any]:
    """The label columns to keep, each of shape (rows,), under their names in the long table.

    A column with a role is renamed to that role, unless the caller refers to it by its own name.
    """
    columns = table.columns
    names = display_names(table.cells)
    labels: dict[Any, Any] = {}
    for at, role in layout.roles.items():
        labels[names[at] if spelling(names[at]) in request.named_columns else role] = columns[
            at
        ].array
    if layout.unlabelled_role:
        keys = [pd.factorize(columns[at])[0] for at, role in layout.roles.items() if role in LABELS]
        rows = pd.Series(np.zeros(len(table.cells), dtype=np.int64))
        labels[layout.unlabelled_role] = rows.groupby(keys or rows).cumcount().to_numpy() + 1
    for at in layout.other_labels:
        name = plain(names[at])
        is_counter = axes.is_counter_name(table.names[at]) and not holds_words(columns[at])
        name_is_taken = name in (*labels, *column_labels, *request.named)
        if spelling(name) in request.named_columns or not (is_counter or name_is_taken):
            labels[names[at]] = columns[at].array
    return labels


def _headings_as_array(headings: list[Any], table: RawTable) -> Any:
    """A file's headings become text like its cells, and a DataFrame's keep their type."""
    labels = pd.Series(pd.Index(headings, tupleize_cols=False))
    return (as_text(labels) if all(map(is_text, table.columns)) else labels).array
