"""Workbooks: finding the table among the sheets."""

import io
from collections.abc import Hashable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotLoaded

from sigtest.errors import ResultsError
from sigtest.io.sheet import (
    HEADER_WITHIN,
    Sheet,
    likeliest_header,
    long_header,
    text_sheet,
)
from sigtest.phrases import listing, shown, suggestion


def read_workbook(
    data: bytes, sheet: str | int | None, named: Mapping[str, Hashable], *, wide: bool, merges: bool
) -> Sheet:
    """``merges``: the format tells which cells are merged."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        pages = {
            name: book.get_sheet_by_name(name, load_merged_cells=merges)
            for name in _wanted(book.sheet_names, sheet)
        }
    except CalamineError as error:
        raise ResultsError(f"This is not a workbook that can be opened ({error}).") from None

    heads = {name: _rows(page, HEADER_WITHIN) for name, page in pages.items()}
    for find in (likeliest_header,) if wide else (long_header, likeliest_header):
        headers = {
            name: row for name, head in heads.items() if (row := find(head, named)) is not None
        }
        headers = {n: row for n, row in headers.items() if len(heads[n][row]) > 2} or headers
        if len(headers) > 1 and (wide or find is long_header):
            raise ResultsError(
                f"Several sheets could hold the results: {listing(headers, 12)}. "
                'Choose with sheet="…".'
            )
        for name, header in headers.items():
            return _table(pages[name], header)
    raise ResultsError(
        "The workbook is empty." if sheet is None else f"Sheet {shown(sheet)} is empty."
    )


def _wanted(names: list[str], sheet: str | int | None) -> list[str]:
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


def _rows(page: Any, most: int | None = None) -> list[list[str]]:
    """Cells as text. An error such as #DIV/0! stays a word, or it would pass for a failed run."""
    return [
        [repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in row]
        for row in page.to_python(skip_empty_area=False, nrows=most, preserve_errors=True)
    ]


def _table(page: Any, header: int) -> Sheet:
    rows = _rows(page)
    # A cell merged down over several rows belongs to each of them.
    with suppress(MergedCellsNotLoaded):
        for (top, left), (bottom, right) in page.merged_cell_ranges:
            if top > header and left == right < len(rows[0]):
                for row in rows[top + 1 : bottom + 1]:
                    row[left] = rows[top][left]
    body = rows[header + 1 :]
    columns = [pa.array([row[i] for row in body], pa.string()) for i in range(len(rows[header]))]
    return text_sheet(rows[header], columns, np.arange(len(body)) + header + 2, noun="Row")
