"""Wide tables, as papers print them: a row for each dataset and a column for each algorithm."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sigtest.columns.measures import direction_of
from sigtest.columns.names import LABELS, listed, plain
from sigtest.errors import Keyword, ResultsError
from sigtest.io.joining import PATH_COLUMNS
from sigtest.io.labels import read_scores
from sigtest.io.limits import check_shape
from sigtest.io.long_table import counted_off, has_digits
from sigtest.io.raw_table import Sheet, as_text, column_names, is_text
from sigtest.io.request import Request
from sigtest.io.selection import Selection
from sigtest.io.wide import axes
from sigtest.io.wide.column_roles import check_scores, column_levels, place_columns
from sigtest.io.wide.header import holds_words, with_levels
from sigtest.io.wide.row_roles import Labelled, check_labels, place_rows, split_columns


def melted(sheet: Sheet, selection: Selection, request: Request, *, several: bool) -> Sheet:
    """A row for each cell. Labels take their role's name, unless the request has named them."""
    sheet = _selected(with_levels(sheet), selection)
    if not len(sheet.cells):
        return sheet
    if len(request.names("score")) > 1:
        raise ResultsError("In a wide table, ", Keyword("score"), " names one measure.")
    labelled = split_columns(sheet, request, [*listed(request.by), *selection.columns])
    sheet = _without_notes(sheet, labelled)
    from_paths = {
        role for role in request.named if {*map(plain, request.names(role))} & {*PATH_COLUMNS}
    }

    # Plain names are datasets along the side and algorithms along the top, unless the other says.
    said = {level.role for level in column_levels(sheet, labelled.scores)[-1:]} | {request.columns}
    taken = {*labelled.roles.values(), *from_paths, request.columns}
    sideways = said - {None, "algorithm"} and "algorithm" not in taken and len(sheet.levels) == 1
    names_role = "algorithm" if sideways else "dataset" if "dataset" not in taken else None
    if sideways and several and not request.rows and "dataset" not in taken:
        raise _files_or_rows(sheet)
    labelled = place_rows(sheet, labelled, request, names_role)
    taken = {*labelled.roles.values(), *from_paths, labelled.unnumbered}
    across = place_columns(sheet, labelled.scores, request, taken, several=several)
    check_scores(sheet, labelled.scores)
    return _long(sheet, labelled, across, request)


def _selected(sheet: Sheet, selection: Selection) -> Sheet:
    kept = selection.kept_columns(sheet.cells)
    above = [sheet.above[at] for at in kept] if sheet.above else ()
    return replace(sheet, cells=selection.kept_rows(sheet.cells).iloc[:, kept], above=above)


def _without_notes(sheet: Sheet, labelled: Labelled) -> Sheet:
    """A footnote has no scores, and a row of units has neither labels nor numbers."""
    if not labelled.scores or not all(map(is_text, sheet.columns)):
        return sheet
    kept = sheet.cells.iloc[:, labelled.scores].notna().any(axis=1).to_numpy(copy=True)
    if labels := [*labelled.roles, *labelled.others]:
        bare = np.flatnonzero(sheet.cells.iloc[:, labels].isna().all(axis=1))
        if len(bare):
            digits = [has_digits(sheet.columns[at].iloc[bare]) for at in labelled.scores]
            kept[bare] = np.any(digits, axis=0)
    if not kept.any():
        raise ResultsError("There is a header but no rows of results.")
    return sheet if kept.all() else replace(sheet, cells=sheet.cells.iloc[np.flatnonzero(kept)])


def _files_or_rows(sheet: Sheet) -> ResultsError:
    remedies = [{"rows": "dataset", "algorithm": "file"}, {"rows": "algorithm", "dataset": "file"}]
    labels = as_text(sheet.columns[0]).dropna().tolist()
    return axes.unknown_axis("rows", labels, remedies, "and the files may be the algorithms")


def _long(
    sheet: Sheet, labelled: Labelled, across: dict[str, list[Any]], request: Request
) -> Sheet:
    columns, names, height = sheet.columns, column_names(sheet.cells), len(sheet.cells)
    check_shape(height * len(labelled.scores), len(columns) - len(labelled.scores) + 2)
    scores = read_scores([columns[at] for at in labelled.scores], sheet, request.decimal)
    scored = scores.notna().to_numpy().reshape(-1, height).any(axis=0)

    side: dict[Any, Any] = {}
    for at, role in labelled.roles.items():
        if role in LABELS:
            check_labels(pd.Series(columns[at], name=names[at]), role, scored)
        side[names[at] if plain(names[at]) in request.asked else role] = columns[at].array
    if labelled.unnumbered:
        keys = [columns[at] for at, role in labelled.roles.items() if role in LABELS]
        side[labelled.unnumbered] = counted_off(keys, height)
    for at in labelled.others:
        name = plain(names[at])
        counter = axes.names_a_counter(sheet.names[at]) and not holds_words(columns[at])
        if name in request.asked or not (counter or name in (*side, *across, *request.named)):
            side[names[at]] = columns[at].array

    rows = np.tile(np.arange(height), len(labelled.scores))
    long = {name: labels.take(rows) for name, labels in side.items()}
    long |= {role: _labels(labels, sheet).repeat(height) for role, labels in across.items()}
    long[next(iter(request.names("score")), "score")] = scores.array
    corner = sheet.names[0]
    if 0 in labelled.roles and direction_of(corner) is not None and not request.names("score"):
        long.setdefault("metric", corner)
    return Sheet(pd.DataFrame(long, index=sheet.cells.index[rows]), semicolons=sheet.semicolons)


def _labels(headings: list[Any], sheet: Sheet) -> Any:
    """A file's headings are text like its cells, and a frame's keep their type."""
    labels = pd.Series(pd.Index(headings, tupleize_cols=False))
    return (as_text(labels) if all(map(is_text, sheet.columns)) else labels).array
