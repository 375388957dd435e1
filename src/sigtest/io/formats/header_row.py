"""Finding the header among the first rows of a text file or sheet, below any titles."""

from collections.abc import Sequence

from sigtest.columns.names import role_of, spelling
from sigtest.io.cv_results import is_cv_results
from sigtest.io.formats.weka import is_weka
from sigtest.io.numbers import NUMBER
from sigtest.io.request import Request
from sigtest.options import ROLES

HEADER_SEARCH_ROWS = 200

Rows = Sequence[Sequence[str]]


def find_header_by_names(rows: Rows, request: Request) -> int | None:
    """The position of the first row that names the columns of a long table, or None.

    Such a row holds no number. It names a score and two more roles, or it has the columns of
    Weka's or scikit-learn's results.
    """
    if request.has_wide_keyword:
        return None
    named = {spelling(name): role for role in request.named for name in request.columns_for(role)}
    for at, row in enumerate(rows):
        if any(NUMBER.fullmatch(cell.strip()) for cell in row):
            continue
        roles = {named.get(spelling(cell)) or role_of(cell) for cell in row if len(cell) < 100}
        if (len(roles & {*ROLES}) > 2 and "score" in roles) or is_weka(row) or is_cv_results(row):
            return at
    return None


def find_header_by_width(rows: Rows, request: Request) -> int | None:
    """The position of the first row that is about as wide as the table, or None.

    Titles fill fewer cells. The header may fill one fewer than the rows below it, since a wide
    table's top left cell is often empty.
    """
    filled_by_row = [[at for at, cell in enumerate(row) if cell.strip()] for row in rows]
    widths = sorted(len(filled) for filled in filled_by_row if filled)
    if not widths:
        return None
    median_width = widths[len(widths) // 2]
    least_width = max(median_width - 1, min(median_width, 2))
    last_column = min(filled[-1] for filled in filled_by_row if len(filled) == median_width)
    dataset_names = set(map(spelling, request.columns_for("dataset") or ["dataset"]))
    for at, (row, filled) in enumerate(zip(rows, filled_by_row, strict=True)):
        # R writes no cell at all above its row names, so its header ends one column early.
        below = rows[at + 1] if at + 1 < len(rows) else []
        from_r = len(below) == len(row) + 1 and any(map(NUMBER.fullmatch, below[1:]))
        if len(filled) >= least_width and (filled[-1] >= last_column or from_r):
            return at
        if len(filled) > 2 and not dataset_names.isdisjoint(map(spelling, row)):
            return at
    return None
