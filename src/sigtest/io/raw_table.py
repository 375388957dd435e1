"""Cells under a header, as every kind of file gives them."""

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
"""Cells as they were typed, with null for an empty one."""


@dataclass(frozen=True)
class Sheet:
    """The last level of the index is each row's line, and the one before it, if any, its file."""

    cells: pd.DataFrame  # TEXT, but for the columns whose type the file stores
    above: Sequence[Any] = ()  # the row over the header, which may be a part of it
    levels: Sequence[Any] = ()  # the name of each row of the header, where their number is known
    indexed: Sequence[Hashable] = ()  # the columns that were a frame's index, and so hold labels
    semicolons: bool = False  # they separate the cells, so 1.234 may be over a thousand
    formulas: frozenset[Hashable] = frozenset()  # the columns that hold any
    other_sheets: Sequence[str] = ()  # of the same workbook, with tables of their own

    @cached_property
    def names(self) -> list[Any]:
        return self.cells.columns.tolist()

    @cached_property
    def columns(self) -> list[Column]:
        return [column for _, column in self.cells.items()]


def text_sheet(
    header: Sequence[str], above: Sequence[str], columns: Sequence[Any], lines: Ints, noun: str
) -> Sheet:
    """Arrow columns, less the spaces around cells, the empty rows and empty, nameless columns."""
    names = [_heading(name) for name in header]
    over = [_heading(name) for name in above] + [""] * len(names)
    texts = [_trimmed(column) for column in columns]
    kept = [at for at, text in enumerate(texts) if names[at] or text.null_count < len(text)]
    cells = pd.DataFrame(
        {at: pd.arrays.ArrowExtensionArray(texts[at]) for at in kept},
        index=pd.Index(lines, name=noun),
        copy=False,
    )
    cells.columns = pd.Index([names[at] for at in kept], dtype=object)
    if all(texts[at].null_count for at in kept):
        cells = cells.dropna(how="all")
    return Sheet(cells, [over[at] for at in kept])


def _heading(name: str) -> str:
    one_line = re.sub(r"\s*[\r\n]+\s*", " ", canonical(name))
    # pandas calls a nameless column so, and saves that name the next time.
    return re.sub(r"^Unnamed: \d+(_level_\d+|\.\d+)?$", "", one_line)


def _trimmed(cells: Any) -> Any:
    """Trimming copies a column, so it is skipped where every byte is visible ASCII."""
    buffers = [chunk.buffers()[2] or b"" for chunk in getattr(cells, "chunks", [cells])]
    if any(np.frombuffer(buffer, np.int8).min(initial=127) <= ord(" ") for buffer in buffers):
        cells = pc.utf8_trim_whitespace(cells)
    cells = cells.cast(pa.large_string())
    empty = pc.equal(pc.binary_length(cells), 0)
    return pc.if_else(empty, None, cells) if pc.any(empty).as_py() else cells


def canonical(name: str) -> str:
    """A name in one Unicode form, with no spaces around it and any lone surrogate spelled out."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode()).strip()


def column_names(cells: pd.DataFrame) -> list[Hashable]:
    """A nameless column is called by its place."""
    return [f"column {at}" if name == "" else name for at, name in enumerate(cells.columns, 1)]


def is_text(column: Column) -> bool:
    return bool(column.dtype == TEXT)


def as_text(column: Column) -> Column:
    if is_text(column):
        return column
    cells = [
        None if empty else canonical(str(cell)) or None
        for cell, empty in zip(column.tolist(), column.isna().tolist(), strict=True)
    ]
    return pd.Series(cells, index=column.index, name=column.name, dtype=TEXT)


def arrow(column: Column) -> Any:
    """A column as chunks of Arrow text."""
    return pa.table([as_text(column).array], ["text"])[0]


def first_cells(column: Column, skip: int = 0) -> list[str]:
    """The text of those among the first 200 that are not empty: enough to tell a column's kind."""
    cells = np.asarray(column.array[skip:200], dtype=object)
    return [str(cell).strip() for cell in cells[~pd.isna(cells)]]


def matches(cells: Any, pattern: str) -> Bools:
    """Where Arrow text holds a pattern."""
    return np.asarray(pc.match_substring_regex(cells, pattern).fill_null(False))


def refusal(
    column: Column, row: int, *problem: str | Keyword, remedies: Sequence[Mapping[str, object]] = ()
) -> ResultsError:
    """An error about one cell, which says where it is."""
    index, cell = column.index, column.iloc[row]
    file = f"{index.get_level_values(0)[row]}: " if index.nlevels > 1 else ""
    line = f"{str(index.names[-1]).capitalize()} {index.get_level_values(-1)[row]}"
    what = "the cell" if column.isna().iloc[row] else shown(cell)
    where = f"{file}{line}, column {shown(column.name)}: {what} "
    return ResultsError(where, *problem, remedies=remedies)
