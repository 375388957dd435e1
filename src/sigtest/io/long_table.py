"""Sheets with a row for each run, as one frame with a type for each column."""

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
from sigtest.io.joining import joined
from sigtest.io.labels import read_labels, read_other, read_scores
from sigtest.io.raw_table import Column, Sheet, arrow, column_names, is_text, matches, refusal
from sigtest.io.request import Request
from sigtest.phrases import shown
from sigtest.stats.arrays import Bools


def only_runs(sheet: Sheet) -> Sheet:
    """Without a saved index, and without lines of one piece of text, such as a footnote."""
    cells, columns = sheet.cells, sheet.columns
    if len(columns) > 2 and all(map(is_text, columns)) and any(c.hasnans for c in columns):
        lone = np.flatnonzero(np.sum([column.notna() for column in columns], axis=0) == 1)
        worded = np.any(
            [matches(arrow(column.iloc[lone]), r"[^\d\s.,%+-]") for column in columns], axis=0
        )
        if worded.any():
            cells = cells.iloc[np.delete(np.arange(len(cells)), lone[worded])]
    first = next((at for at, name in enumerate(sheet.names) if name != ""), 0)

    def holds_results(at: int) -> bool:
        """A nameless column before the others counts the rows, unless it holds words."""
        if at < first:
            return bool(matches(arrow(cells.iloc[:100, at]), r"\D").any())
        return sheet.names[at] != "" or bool(cells.iloc[:, at].notna().any())

    kept = list(filter(holds_results, range(len(columns))))
    named = cells.set_axis(pd.Index(column_names(cells), dtype=object), axis=1)
    return replace(sheet, cells=named.iloc[:, kept])


def typed_frame(
    sheets: Sequence[Sheet], named: Mapping[str, Any], request: Request
) -> pd.DataFrame:
    """The joined sheets, under their own column names and with their lines as the index."""
    cells = joined([sheet.cells for sheet in sheets])
    roles = find_roles(Table(cells), named)
    _check_each_has_the_labels(sheets, cells.columns.tolist(), roles)
    cells = _without_units(cells, roles)
    role_at = {at: role for role, positions in roles.items() for at in positions}
    by_file = _rows_of_each(sheets, cells)
    semicolons = any(sheet.semicolons for sheet in sheets)

    def read(at: int, column: Column) -> Column:
        if at not in role_at:
            return read_other(column, request.decimal, semicolons=semicolons)
        if role_at[at] in LABELS:
            return read_labels(column, role_at[at])
        # Each file has its own way of writing numbers.
        parts = [
            read_scores([column.iloc[rows]], sheet, request.decimal) for sheet, rows in by_file
        ]
        return pd.concat(parts)

    columns = {at: read(at, column).array for at, (_, column) in enumerate(cells.items())}
    frame = pd.DataFrame(columns, index=cells.index).set_axis(cells.columns, axis=1)
    _check_scores_have_labels(frame, roles)
    if request.rows == "run" and "run" not in roles:
        return _with_runs_numbered(frame, roles, listed(request.by))
    return frame


def _without_units(cells: pd.DataFrame, roles: Roles) -> pd.DataFrame:
    """A row with neither an algorithm nor a number for a score, such as one of units, is no run."""
    names = cells.iloc[:, list(roles.get("algorithm", ()))]
    if names.empty or "score" not in roles or not names.iloc[:, 0].hasnans:
        return cells
    scored = np.any([has_digits(cells.iloc[:, at]) for at in roles["score"]], axis=0)
    return cells.iloc[np.flatnonzero(scored | names.notna().any(axis=1).to_numpy())]


def has_digits(column: Column) -> Bools:
    return matches(arrow(column), r"(?i)\d|true|false")


def _rows_of_each(sheets: Sequence[Sheet], cells: pd.DataFrame) -> list[tuple[Sheet, slice]]:
    if len(sheets) == 1:
        return [(sheets[0], slice(None))]
    counts = cells.index.get_level_values(0).value_counts()
    ends = np.cumsum([0, *(counts.get(_file_of(sheet), 0) for sheet in sheets)])
    return [(sheet, slice(*rows)) for sheet, rows in zip(sheets, pairwise(ends), strict=True)]


def _file_of(sheet: Sheet) -> str:
    return str(sheet.cells.index[0][0])


def _check_each_has_the_labels(
    sheets: Sequence[Sheet], names: Sequence[Hashable], roles: Roles
) -> None:
    for role, positions in roles.items():
        if role in (*LABELS, "score") and len(positions) == 1:
            name = names[positions[0]]
            for sheet in sheets:
                if find_column(sheet.names, name) is None:
                    raise ResultsError(
                        f"{_file_of(sheet)} has no column {shown(name)}, "
                        "but another file has. Add it, or leave that file out.",
                    )


def _check_scores_have_labels(frame: pd.DataFrame, roles: Roles) -> None:
    for role, positions in roles.items():
        if role in LABELS and len(positions) == 1 and frame.iloc[:, positions[0]].hasnans:
            labels, scores = (
                frame.iloc[:, positions[0]],
                frame.iloc[:, list(roles.get("score", ()))],
            )
            if (empty := labels.isna().to_numpy() & scores.notna().any(axis=1).to_numpy()).any():
                raise refusal(
                    labels,
                    int(empty.argmax()),
                    "is empty on a row with a score. Fill it in, or leave out such rows with ",
                    *(Keyword("where", f"{labels.name}!="), "."),
                )


def may_be_runs(frame: pd.DataFrame, named: Mapping[str, Any]) -> bool:
    """Whether most keys have several scores, and these are not mere copies of each other."""
    roles = find_roles(Table(frame), named)
    if "run" in roles or not {"algorithm", "score"} <= roles.keys():
        return False
    repeated, copied = (
        frame.iloc[:, positions].duplicated(keep=False)
        for positions in (_keys(roles), [*_keys(roles), *roles["score"]])
    )
    return bool(repeated.mean() > 0.5 and not copied.all())


def _keys(roles: Roles) -> list[int]:
    return [at for role, positions in roles.items() if role in LABELS for at in positions]


def _with_runs_numbered(frame: pd.DataFrame, roles: Roles, by: list[Hashable]) -> pd.DataFrame:
    keys = _keys(roles)
    keys += [at for name in by if (at := find_column(frame.columns.tolist(), name)) is not None]
    return frame.assign(run=counted_off([frame.iloc[:, at] for at in keys], len(frame)))


def counted_off(keys: Sequence[Column], rows: int) -> Any:
    """Each row's place among those with the same keys, from 1."""
    codes = [pd.factorize(key)[0] for key in keys] or [np.zeros(rows, np.int64)]
    return pd.Series(np.zeros(rows)).groupby(codes).cumcount().to_numpy() + 1
