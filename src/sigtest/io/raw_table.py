"""``RawTable``, which every file format is first read into, and operations on its text columns.

Cells stay text until their column's role is known, because a label such as ``NA``, ``001`` or
``1.10`` would not survive being read as a number.
"""

import re
import unicodedata
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sigtest.errors import Keyword, ResultsError
from sigtest.phrases import shown
from sigtest.stats.arrays import Bools, Ints

Column: TypeAlias = "pd.Series[Any]"

TEXT = pd.ArrowDtype(pa.large_string())
"""The dtype of cells that have not been parsed yet. An empty cell is null."""


@dataclass(frozen=True)
class RawTable:
    """A table as its file has it, before its columns are given roles and types.

    Attributes
    ----------
    cells
        The rows below the header. A column has the dtype ``TEXT``, unless the format stores types.
        The index holds each row's line number, after its file's name if it has one, so that an
        error can point to a cell. A column without a heading is named "".
    row_above
        The row above the header. It may be a title, or the upper row of a two-row header.
    level_names
        A name for each row of the header, like ``DataFrame.columns.names``. It is empty until the
        number of header rows is known.
    index_columns
        The columns that were a DataFrame's index, and so hold labels.
    semicolon_separated
        Whether semicolons separated the cells. If so, 1.234 may mean 1234.
    formula_columns
        The columns of a workbook that hold a formula.
    other_sheets
        The other sheets of the same workbook that hold a table.
    """

    cells: pd.DataFrame
    row_above: Sequence[Any] = ()
    level_names: Sequence[Any] = ()
    index_columns: Sequence[Hashable] = ()
    semicolon_separated: bool = False
    formula_columns: frozenset[Hashable] = frozenset()
    other_sheets: Sequence[str] = ()

    @cached_property
    def names(self) -> list[Any]:
        """The columns' names. They may repeat, so columns are addressed by position."""
        return self.cells.columns.tolist()

    @cached_property
    def columns(self) -> list[Column]:
        return [column for _, column in self.cells.items()]


def table_from_frame(frame: pd.DataFrame) -> RawTable:
    """Make a table of a DataFrame. Its index levels come first, except any that repeat a column."""
    if frame.columns.nlevels > 2:
        raise ResultsError("The table has more than two levels of columns. Select or join some.")
    index: list[Any] = [
        pd.Series(frame.index.get_level_values(at))
        for at, name in enumerate(frame.index.names)
        if name is None or name not in frame.columns
    ]
    cells = pd.concat([*index, frame.reset_index(drop=True)], axis=1, ignore_index=True)
    index_columns = ["" if level.name is None else level.name for level in index]
    names = [*index_columns, *frame.columns.get_level_values(-1)]
    cells.columns = pd.Index(names, dtype=object, tupleize_cols=False)
    cells.index = pd.RangeIndex(1, len(cells) + 1, name="row")
    upper_row = [""] * len(index) + frame.columns.get_level_values(0).tolist()
    return RawTable(
        cells,
        row_above=upper_row if frame.columns.nlevels > 1 else (),
        level_names=frame.columns.names,
        index_columns=index_columns,
    )


def table_from_text(
    header: Sequence[str],
    row_above: Sequence[str],
    columns: Sequence[Any],
    line_numbers: Ints,
    index_name: str,
) -> RawTable:
    """Make a table of Arrow text columns. ``index_name`` is "line" or "row", as errors say it.

    Spaces around cells are dropped, as are empty rows, and empty columns that have no heading.
    """
    names = [_clean_heading(name) for name in header]
    above = [_clean_heading(name) for name in row_above] + [""] * len(names)
    texts = [_trim(column) for column in columns]
    kept = [at for at, text in enumerate(texts) if names[at] or text.null_count < len(text)]
    cells = pd.DataFrame(
        {at: pd.arrays.ArrowExtensionArray(texts[at]) for at in kept},
        index=pd.Index(line_numbers, name=index_name),
        copy=False,
    )
    cells.columns = pd.Index([names[at] for at in kept], dtype=object)
    # If some column has no gaps then no row is empty, and the search can be skipped.
    if all(texts[at].null_count for at in kept):
        cells = cells.dropna(how="all")
    return RawTable(cells, row_above=[above[at] for at in kept])


def _clean_heading(name: str) -> str:
    one_line = re.sub(r"\s*[\r\n]+\s*", " ", clean_text(name))
    # pandas reads a missing heading as "Unnamed: 0", and then saves it under that name.
    return re.sub(r"^Unnamed: \d+(_level_\d+|\.\d+)?$", "", one_line)


def _trim(cells: Any) -> Any:
    """Strip the spaces around each cell of an Arrow column, and make empty cells null."""
    # Trimming copies the column, so it is skipped where every byte is visible ASCII.
    buffers = [chunk.buffers()[2] or b"" for chunk in getattr(cells, "chunks", [cells])]
    if any(np.frombuffer(buffer, np.int8).min(initial=127) <= ord(" ") for buffer in buffers):
        cells = pc.utf8_trim_whitespace(cells)
    cells = cells.cast(pa.large_string())
    empty = pc.equal(pc.binary_length(cells), 0)
    return pc.if_else(empty, None, cells) if pc.any(empty).as_py() else cells


def clean_text(text: str) -> str:
    """Strip text and put it in Unicode form NFC, with escapes for what is not valid Unicode."""
    return unicodedata.normalize("NFC", text.encode(errors="backslashreplace").decode()).strip()


def display_names(cells: pd.DataFrame) -> list[Hashable]:
    """The columns' names as the user sees them: a third column with no heading is "column 3"."""
    return [f"column {at}" if name == "" else name for at, name in enumerate(cells.columns, 1)]


def is_text(column: Column) -> bool:
    return bool(column.dtype == TEXT)


def as_text(column: Column) -> Column:
    """Convert a column of any dtype to ``TEXT``."""
    if is_text(column):
        return column
    cells = [
        None if empty else clean_text(str(cell)) or None
        for cell, empty in zip(column.tolist(), column.isna().tolist(), strict=True)
    ]
    return pd.Series(cells, index=column.index, name=column.name, dtype=TEXT)


def to_arrow(column: Column) -> Any:
    """Convert a column to a ``pyarrow.ChunkedArray`` of text."""
    return pa.table([as_text(column).array], ["text"])[0]


def with_values(column: Column, values: Any) -> Column:
    """A column with the index and name of ``column``, holding ``values`` by position."""
    array = values.array if isinstance(values, pd.Series) else values
    return pd.Series(array, index=column.index, name=column.name, copy=False)


def first_cells(column: Column, skip: int = 0) -> list[str]:
    """The non-empty cells in the first 200 rows, as text: enough to tell what a column holds."""
    cells = np.asarray(column.array[skip:200], dtype=object)
    return [str(cell).strip() for cell in cells[~pd.isna(cells)]]


def matches(cells: Any, pattern: str) -> Bools:
    """Whether each cell of an Arrow column contains a regular expression. Nulls do not."""
    return np.asarray(pc.match_substring_regex(cells, pattern).fill_null(False))


def has_digits(column: Column) -> Bools:
    """Whether each cell could be a score, because it contains a digit, "true" or "false"."""
    return matches(to_arrow(column), r"(?i)\d|true|false")


def cell_error(
    column: Column, row: int, *problem: str | Keyword, remedies: Sequence[Mapping[str, object]] = ()
) -> ResultsError:
    """An error that gives a cell's file, line, column and value, followed by ``problem``."""
    index = column.index
    file = f"{index.get_level_values(0)[row]}: " if index.nlevels > 1 else ""
    line = f"{str(index.names[-1]).capitalize()} {index.get_level_values(-1)[row]}"
    value = "the cell" if column.isna().iloc[row] else shown(column.iloc[row])
    opening = f"{file}{line}, column {shown(column.name)}: {value} "
    return ResultsError(opening, *problem, remedies=remedies)
