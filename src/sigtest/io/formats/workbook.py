"""Reading Excel and OpenDocument workbooks: choosing the sheet, and finding its table."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from sigtest.errors import Answer, ResultsError
from sigtest.io.formats.header_row import (
    HEADER_SEARCH_ROWS,
    find_header_by_names,
    find_header_by_width,
)
from sigtest.io.limits import MOST_BYTES, MOST_SHEET_CELLS, check_size
from sigtest.io.raw_table import RawTable, table_from_text
from sigtest.io.request import Request
from sigtest.phrases import listing, shown, suggestion

# A cell in a sheet's XML that is not empty: its column's letters, its row, and any formula's tag.
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\b[^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>\s*(<(?:\w+:)?f\b)?')

_CellRange = tuple[tuple[int, int], tuple[int, int]]  # (top, left), (bottom, right)


def read_workbook(data: bytes, suffix: str, request: Request) -> RawTable:
    """Read the sheet that the caller has named, or else the only one that holds results."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = _candidate_sheets(book.sheet_names, request.sheet)
        formulas = _scan_xlsx(data, names)
        heads = {name: _head(_load_sheet(book, name, suffix)) for name in names}
        name, header_row, other_sheets = _choose_sheet(heads, request)
        sheet = _load_sheet(book, name, suffix)
    except CalamineError as error:
        raise ResultsError(f"This is not a workbook that can be opened ({error}).") from None
    table = _read_sheet(sheet, header_row, [] if suffix == ".ods" else sheet.merged_cell_ranges)
    header = heads[name][header_row]
    with_formulas = [header[at].strip() for at in formulas.get(name, ()) if at < len(header)]
    return replace(table, formula_columns=frozenset(with_formulas), other_sheets=other_sheets)


def _load_sheet(book: CalamineWorkbook, name: str, suffix: str) -> Any:
    sheet = book.get_sheet_by_name(name, load_merged_cells=suffix != ".ods")
    last_row, last_column = sheet.end or (0, 0)
    check_size((last_row + 1) * (last_column + 1), MOST_SHEET_CELLS, f"cells in {shown(name)}")
    return sheet


def _candidate_sheets(names: list[str], sheet: str | int | None) -> list[str]:
    """The sheet that the caller has chosen by name or position, or else all of them."""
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


def _choose_sheet(
    heads: dict[str, list[list[str]]], request: Request
) -> tuple[str, int, list[str]]:
    """Return the sheet of results, its header's position, and the other sheets that hold a table.

    ``heads`` has the first rows of each sheet. A sheet whose header names the columns of a long
    table is preferred, then a table of three or more columns, then any table.
    """
    header_rows = {}
    long_tables = []
    for name, head in heads.items():
        if (row := find_header_by_names(head, request)) is not None:
            header_rows[name] = row
            long_tables.append(name)
        elif (row := find_header_by_width(head, request)) is not None:
            header_rows[name] = row
    if not header_rows:
        raise ResultsError(f"There is nothing in {listing(heads, 12)}: each sheet is empty.")
    headers = {name: heads[name][row] for name, row in header_rows.items()}
    tables = [name for name, header in headers.items() if sum(map(bool, header)) > 1]
    larger_tables = [name for name in tables if len(headers[name]) > 2]
    likely = long_tables or larger_tables or tables
    if len(likely) > 1:
        raise ResultsError.asking(
            "Several sheets could hold the results. Which does?",
            [Answer(shown(name), {"sheet": name}) for name in likely[:12]],
        )
    chosen = likely[0] if likely else next(iter(header_rows))
    return chosen, header_rows[chosen], [name for name in tables if name != chosen]


def _text_rows(sheet: Any) -> Iterator[list[str]]:
    """Yield each row as text, starting from cell A1. An empty row is an empty list."""
    if sheet.start is None:
        return
    left_margin = [""] * sheet.start[1]
    # An error such as #DIV/0! is kept as text. As an empty cell it would pass for a failed run.
    for row in sheet.iter_rows(preserve_errors=True):
        yield [] if row.count("") == len(row) else left_margin + list(map(_cell_text, row))


def _cell_text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _head(sheet: Any) -> list[list[str]]:
    return list(islice(_text_rows(sheet), HEADER_SEARCH_ROWS))


def _read_sheet(sheet: Any, header_row: int, merged_ranges: list[_CellRange]) -> RawTable:
    rows = {number: row for number, row in enumerate(_text_rows(sheet)) if row}
    # A cell merged down over several rows belongs to each of them.
    for (top, left), (bottom, right) in merged_ranges:
        if top > header_row and top in rows and left == right < len(rows[top]):
            for number in range(top + 1, bottom + 1):
                if number in rows:
                    rows[number][left] = rows[top][left]
    header = rows[header_row]
    body = {number: row for number, row in rows.items() if number > header_row}
    columns = [
        pa.array([row[at] for row in body.values()], pa.string()) for at in range(len(header))
    ]
    row_numbers = np.fromiter(body, np.int64) + 1
    return table_from_text(header, rows.get(header_row - 1, []), columns, row_numbers, "row")


def _scan_xlsx(data: bytes, sheets: list[str]) -> dict[str, set[int]]:
    """Find each sheet's columns with formulas, and refuse a sheet that is too large to load.

    calamine gives neither the formulas nor a sheet's size before loading it, so this reads the XML
    inside an .xlsx. For the other formats the result is empty.
    """
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(file.file_size for file in archive.filelist), MOST_BYTES, "bytes unpacked")
        paths = _sheet_paths(archive) if "xl/workbook.xml" in archive.namelist() else {}
        return {
            name: _scan_sheet_xml(name, archive.read(paths[name]))
            for name in sheets
            if name in paths
        }


def _sheet_paths(archive: zipfile.ZipFile) -> dict[str, str]:
    """Map each sheet's name to the path of its XML in the archive."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    return {
        sheet.attrib["name"]: "xl/" + re.sub(r"^/?xl/", "", targets[link])
        for sheet in sheets
        for key, link in sheet.items()
        if key.endswith("}id")
    }


def _scan_sheet_xml(name: str, xml: bytes) -> set[int]:
    """Check one sheet's size, and return the positions of its columns that hold a formula."""
    columns = set()
    formula_columns = set()
    last_row = b"0"
    for cell in _FILLED_CELL.finditer(xml):
        column, last_row, formula = cell.groups()
        columns.add(column)
        if formula:
            formula_columns.add(column)
    last_column = max(columns, key=_column_position, default=b"A")
    if int(last_row) * (_column_position(last_column) + 1) > MOST_SHEET_CELLS:
        raise ResultsError(
            f"The sheet {shown(name)} reaches row {int(last_row):,} and column "
            f"{last_column.decode()}, and so spans more than the limit of {MOST_SHEET_CELLS:,} "
            "cells. Delete any stray cell there."
        )
    return set(map(_column_position, formula_columns))


def _column_position(letters: bytes) -> int:
    """Convert a column's letters to its position: A is 0, and AA is 26."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number - 1
