"""Reading a wide table's header, which may take two rows, as with metrics over algorithms."""

import re
from dataclasses import replace
from typing import Any

import pandas as pd

from sigtest.columns.names import plain
from sigtest.io.numbers import MISSING_WORDS, NUMBER
from sigtest.io.raw_table import Column, RawTable, first_cells, is_text
from sigtest.io.wide.axes import are_measures, are_whole_numbers, role_by_name

SPREAD_NAMES = r"std|sd|sem|stdev|stderr"

_FAILURES = {
    *MISSING_WORDS,
    "",
    "oom",
    "oot",
    "timeout",
    "error",
    "failed",
    "dnf",
    "crashed",
    "inf",
}


def holds_words(column: Column, skip: int = 0) -> bool:
    """Whether a column holds more words than numbers, below its first ``skip`` rows.

    Words for a failed run, such as "OOM", are not counted, since they stand in for scores.
    """
    if column.dtype.kind in "fiub":
        return False
    cells = [cell for cell in first_cells(column, skip) if cell.lower() not in _FAILURES]
    return 2 * sum(not NUMBER.fullmatch(cell) for cell in cells) > len(cells)


def has_two_header_rows(table: RawTable) -> bool:
    """Whether names repeat in the header, and a second row tells their columns apart."""
    names = [name for name in table.names if name != ""]
    return len(set(names)) < len(names) and len(resolve_header(table).level_names) > 1


def resolve_header(table: RawTable) -> RawTable:
    """Decide whether the header has one row or two.

    The result has a name in ``level_names`` for each header row. If there are two, ``row_above``
    is the upper one, and the columns' names are the lower.
    """
    if len(table.level_names) == 1:
        return table
    if len(table.level_names) > 1:
        return _set_two_rows(table, table.row_above, table.names)
    if not all(map(is_text, table.columns)) or len(table.cells) < 2:
        return replace(table, row_above=(), level_names=[""])

    # In a file, the other header row may lie below or above the one that was taken for the header.
    numeric = [at for at, column in enumerate(table.columns) if not holds_words(column, skip=1)]
    row_below = table.cells.iloc[0].fillna("").tolist()
    if _is_lower_header_row(row_below, table.names, numeric):
        upper = table.names
        lower = row_below
        table = replace(table, cells=table.cells.iloc[1:])
    elif _is_upper_header_row(list(table.row_above), table.names, numeric):
        upper = list(table.row_above)
        lower = table.names
    else:
        return replace(table, row_above=(), level_names=[""])

    # pandas writes the names of the column levels above the index, and those of the index itself
    # in a third row, which is otherwise empty.
    third = table.cells.iloc[0].fillna("").tolist()
    n_index = next((at for at, cell in enumerate(third) if not cell), 0)
    if n_index and not any(third[n_index:]):
        level_names = [next(filter(None, row[:n_index]), "") for row in (upper, lower)]
        table = replace(table, cells=table.cells.iloc[1:], level_names=level_names)
        upper = [""] * n_index + upper[n_index:]
        lower = third[:n_index] + lower[n_index:]
        return _set_two_rows(table, upper, lower)
    return _set_two_rows(replace(table, level_names=["", ""]), upper, lower)


def _is_lower_header_row(row: list[str], header: list[str], numeric: list[int]) -> bool:
    """Whether the row below the header has headings, and not scores, in the numeric columns."""
    cells = [row[at] for at in numeric if row[at]]
    headings_are_shared = len({header[at] for at in numeric} - {""}) < len(numeric)
    if headings_are_shared and len(cells) > 1 and are_whole_numbers(cells):
        # These may number the folds of each algorithm, unless the row has a label of its own.
        return not row[0] or role_by_name(row[0]) is not None
    if any(NUMBER.fullmatch(cell) or cell.lower() in MISSING_WORDS for cell in cells):
        return False
    return len({cell.lower() for cell in cells} - _FAILURES) > 1


def _is_upper_header_row(row: list[str], header: list[str], numeric: list[int]) -> bool:
    """Whether the row above the header names measures, or tells repeated names apart.

    Any other row, such as "Baselines" over a group of algorithms, is only a title.
    """
    headings = [row[at] for at in numeric if at and row and row[at]]
    names = [header[at] for at in numeric if header[at]]
    return bool(headings) and (len(set(names)) < len(names) or are_measures(headings))


def _set_two_rows(table: RawTable, upper: Any, lower: Any) -> RawTable:
    """Give the table a header of two rows.

    An upper heading is carried over the empty cells to its right, as if they were merged. A column
    that has only an upper heading takes that as its name.
    """
    names = []
    row_above = []
    carried = ""
    for top, bottom in zip(upper, lower, strict=True):
        if bottom == "":
            carried = ""
        elif top != "":
            carried = top
        names.append(top if bottom == "" else bottom)
        row_above.append(carried)
    cells = table.cells.set_axis(pd.Index(names, dtype=object, tupleize_cols=False), axis=1)
    return _keep_only_means(replace(table, cells=cells, row_above=row_above))


def _keep_only_means(table: RawTable) -> RawTable:
    """If the lower row is "mean" and "std", keep the means, and name them by the upper row."""
    lower = {at: plain(name) for at, name in enumerate(table.names) if table.row_above[at] != ""}
    spreads = [at for at, name in lower.items() if re.fullmatch(SPREAD_NAMES, name)]
    if {name for at, name in lower.items() if at not in spreads} != {"mean"}:
        return table
    kept = [at for at in range(len(table.names)) if at not in spreads]
    names = [table.row_above[at] if at in lower else table.names[at] for at in kept]
    cells = table.cells.iloc[:, kept].set_axis(pd.Index(names, dtype=object), axis=1)
    return replace(table, cells=cells, row_above=(), level_names=table.level_names[:1])
