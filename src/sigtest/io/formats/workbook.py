"""Workbooks: finding the table among the sheets."""

import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from sigtest.errors import Keyword, ResultsError
from sigtest.io.formats.header_row import HEADER_WITHIN, likeliest_header, long_header
from sigtest.io.limits import MOST_SHEET_CELLS, check_size
from sigtest.io.raw_table import Sheet, text_sheet
from sigtest.io.request import Request
from sigtest.io.xlsx import formula_columns
from sigtest.phrases import listing, shown, suggestion


def read_workbook(data: bytes, suffix: str, request: Request) -> Sheet:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = _chosen(book.sheet_names, request.sheet)
        formulas = formula_columns(data, names)
        heads = {name: _head(_page(book, name, suffix)) for name in names}
        name, header, others = _choose_table(heads, request)
        page = _page(book, name, suffix)
    except CalamineError as error:
        raise ResultsError(f"This is not a workbook that can be opened ({error}).") from None
    table = _table(page, header, [] if suffix == ".ods" else page.merged_cell_ranges)
    headings = heads[name][header]
    computed = [headings[at].strip() for at in formulas.get(name, ()) if at < len(headings)]
    return replace(table, formulas=frozenset(computed), other_sheets=others)


def _page(book: CalamineWorkbook, name: str, suffix: str) -> Any:
    page = book.get_sheet_by_name(name, load_merged_cells=suffix != ".ods")
    last_row, last_column = page.end or (0, 0)
    check_size((last_row + 1) * (last_column + 1), MOST_SHEET_CELLS, f"cells in {shown(name)}")
    return page


def _chosen(names: list[str], sheet: str | int | None) -> list[str]:
    if sheet is None:
        return names
    if isinstance(sheet, str) and sheet in names:
        return [sheet]
    if str(sheet).isdecimal() and int(sheet) < len(names):
        return [names[int(sheet)]]
    raise ResultsError(
        f"There is no sheet {shown(sheet)}.{suggestion(sheet, names)} "
        f"The sheets are {listing(names, 12)}."
    )


def _choose_table(
    heads: dict[str, list[list[str]]], request: Request
) -> tuple[str, int, list[str]]:
    """The one sheet of results, its header's row, and the other sheets that hold a table."""
    long = {name: long_header(head, request) for name, head in heads.items()}
    headers = {
        name: row
        for name, head in heads.items()
        if (row := likeliest_header(head, request) if long[name] is None else long[name])
        is not None
    }
    if not headers:
        raise ResultsError(f"There is nothing in {listing(heads, 12)}: each sheet is empty.")
    tables = [name for name, row in headers.items() if sum(map(bool, heads[name][row])) > 1]
    broad = [name for name in tables if len(heads[name][headers[name]]) > 2]
    likely = [name for name in headers if long[name] is not None] or broad or tables
    if len(likely) > 1:
        raise ResultsError(
            f"Several sheets could hold the results: {listing(likely, 12)}. Choose one, as with ",
            Keyword("sheet", likely[0]),
            ".",
            remedies=[{"sheet": name} for name in likely],
        )
    name = likely[0] if likely else next(iter(headers))
    return name, headers[name], [other for other in tables if other != name]


def _rows(page: Any) -> Iterator[list[str]]:
    """Each row from the first, as text from column A. An empty row has no cells."""
    if page.start is None:
        return
    margin = [""] * page.start[1]
    # An error such as #DIV/0! stays a word, or it would pass for a failed run.
    for row in page.iter_rows(preserve_errors=True):
        yield [] if row.count("") == len(row) else margin + list(map(_text, row))


def _text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _head(page: Any) -> list[list[str]]:
    return list(islice(_rows(page), HEADER_WITHIN))


def _table(page: Any, header: int, merges: list[tuple[tuple[int, int], tuple[int, int]]]) -> Sheet:
    rows = {number: row for number, row in enumerate(_rows(page)) if row}
    # A cell merged down over several rows belongs to each of them.
    for (top, left), (bottom, right) in merges:
        if top > header and top in rows and left == right < len(rows[top]):
            for number in range(top + 1, bottom + 1):
                if number in rows:
                    rows[number][left] = rows[top][left]
    body = {number: row for number, row in rows.items() if number > header}
    columns = [
        pa.array([row[at] for row in body.values()], pa.string()) for at in range(len(rows[header]))
    ]
    lines = np.fromiter(body, np.int64) + 1
    return text_sheet(rows[header], rows.get(header - 1, []), columns, lines, "row")
