"""A wide table's header, which may take two rows, as with a metric over its algorithms."""

import re
from dataclasses import replace
from typing import Any

import pandas as pd

from sigtest.columns.names import plain
from sigtest.io.numbers import FAILED, NUMBER
from sigtest.io.raw_table import Column, Sheet, first_cells, is_text
from sigtest.io.wide.axes import are_measures, are_whole, role_by_name

SPREAD = r"std|sd|sem|stdev|stderr"

_NO_SCORE = {*FAILED, "", "oom", "oot", "timeout", "error", "failed", "dnf", "crashed", "inf"}


def holds_words(column: Column, skip: int = 0) -> bool:
    """Whether most of a column is words, but for those that tell how a run failed."""
    if column.dtype.kind in "fiub":
        return False
    given = [cell for cell in first_cells(column, skip) if cell.lower() not in _NO_SCORE]
    return 2 * sum(not NUMBER.fullmatch(cell) for cell in given) > len(given)


def has_two_rows(sheet: Sheet) -> bool:
    """Whether names repeat in the header, and a second row tells their columns apart."""
    names = [name for name in sheet.names if name != ""]
    return len(set(names)) < len(names) and len(with_levels(sheet).levels) > 1


def with_levels(sheet: Sheet) -> Sheet:
    """A sheet whose ``levels`` has a name for each row of the header, and ``above`` the upper."""
    if sheet.levels:
        return _merged(sheet, sheet.above, sheet.names) if len(sheet.levels) > 1 else sheet
    if not all(map(is_text, sheet.columns)) or len(sheet.cells) < 2:
        return replace(sheet, above=(), levels=[""])
    scored = [at for at, column in enumerate(sheet.columns) if not holds_words(column, skip=1)]
    first = sheet.cells.iloc[0].fillna("").tolist()
    if _is_lower_row(first, sheet.names, scored):
        upper, lower, sheet = sheet.names, first, replace(sheet, cells=sheet.cells.iloc[1:])
    elif _is_upper_row(list(sheet.above), sheet.names, scored):
        upper, lower = list(sheet.above), sheet.names
    else:
        return replace(sheet, above=(), levels=[""])

    # pandas heads the levels of the columns in the corner, and those of the index in a third row.
    third = sheet.cells.iloc[0].fillna("").tolist()
    corner = next((at for at, cell in enumerate(third) if not cell), 0)
    if corner and not any(third[corner:]):
        levels = [next(filter(None, row[:corner]), "") for row in (upper, lower)]
        sheet = replace(sheet, cells=sheet.cells.iloc[1:], levels=levels)
        return _merged(sheet, [""] * corner + upper[corner:], third[:corner] + lower[corner:])
    return _merged(replace(sheet, levels=["", ""]), upper, lower)


def _is_lower_row(row: list[str], header: list[str], scored: list[int]) -> bool:
    cells = [row[at] for at in scored if row[at]]
    words = {cell for cell in cells if not NUMBER.fullmatch(cell) and cell.lower() not in FAILED}
    grouped = len({header[at] for at in scored} - {""}) < len(scored)
    if grouped and len(cells) > 1 and are_whole(cells):
        return not row[0] or role_by_name(row[0]) is not None
    return len({word.lower() for word in words} - _NO_SCORE) > 1 and words >= set(cells)


def _is_upper_row(row: list[str], header: list[str], scored: list[int]) -> bool:
    """Headings over columns that need none, such as "Baselines", are only a title."""
    over = [row[at] for at in scored if at and row and row[at]]
    names = [header[at] for at in scored if header[at]]
    return bool(over) and (len(set(names)) < len(names) or are_measures(over))


def _merged(sheet: Sheet, upper: Any, lower: Any) -> Sheet:
    """A column with one heading has it as its name. An upper one reaches to the next."""
    names, above, reaching = [], [], ""
    for top, bottom in zip(upper, lower, strict=True):
        reaching = "" if bottom == "" else reaching if top == "" else top
        names.append(top if bottom == "" else bottom)
        above.append(reaching)
    cells = sheet.cells.set_axis(pd.Index(names, dtype=object, tupleize_cols=False), axis=1)
    return _means_alone(replace(sheet, cells=cells, above=above))


def _means_alone(sheet: Sheet) -> Sheet:
    """Where each heading stands over a mean and a spread, it names the mean."""
    lower = {at: plain(name) for at, name in enumerate(sheet.names) if sheet.above[at] != ""}
    spreads = [at for at, name in lower.items() if re.fullmatch(SPREAD, name)]
    if {name for at, name in lower.items() if at not in spreads} != {"mean"}:
        return sheet
    kept = [at for at in range(len(sheet.names)) if at not in spreads]
    names = [sheet.above[at] if at in lower else sheet.names[at] for at in kept]
    cells = sheet.cells.iloc[:, kept].set_axis(pd.Index(names, dtype=object), axis=1)
    return replace(sheet, cells=cells, above=(), levels=sheet.levels[:1])
