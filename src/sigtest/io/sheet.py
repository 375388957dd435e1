"""Cells under a header, as every kind of file gives them, and how to find that header."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sigtest.data.columns import KEYS, plain
from sigtest.errors import ResultsError
from sigtest.phrases import shown
from sigtest.stats.arrays import Ints

HEADER_WITHIN = 200  # rows

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Sheet:
    """Columns are Arrow text, with "" for an empty cell, or Series where the file has types."""

    names: list[Any]
    columns: list[Any]
    lines: Ints  # where each row stands in the file, from 1
    separator: str = ""
    noun: str = "Line"

    def refusal(self, row: int, column: int, problem: str) -> ResultsError:
        cells = self.columns[column]
        cell = cells.iloc[row] if isinstance(cells, pd.Series) else cells[row].as_py()
        where = f"{self.noun} {self.lines[row]}, column {shown(self.names[column])}"
        empty = pd.api.types.is_scalar(cell) and (pd.isna(cell) or cell == "")
        return ResultsError(f"{where}: {'the cell' if empty else shown(cell)} {problem}")


def text_sheet(
    header: Sequence[str], columns: list[Any], lines: Ints, separator: str = "", noun: str = "Line"
) -> Sheet:
    """A sheet without the spaces around cells, the empty rows and the empty, nameless columns."""
    columns = list(map(_trimmed, columns))
    used = np.zeros(len(lines), dtype=bool)
    for column in columns:
        if not used.all():
            used |= np.asarray(pc.not_equal(column, ""))
    names = [
        re.sub(r"^Unnamed: \d+$", "", re.sub(r"\s*[\r\n]+\s*", " ", name.strip()))
        for name in header
    ]
    kept = [
        i for i, name in enumerate(names) if name or pc.any(pc.not_equal(columns[i], "")).as_py()
    ]
    columns = [columns[i] if used.all() else columns[i].filter(pa.array(used)) for i in kept]
    return Sheet(
        [names[i] for i in kept], columns, lines if used.all() else lines[used], separator, noun
    )


def _trimmed(cells: Any) -> Any:
    """Trimming copies a column, so it is skipped where every byte is visible ASCII."""
    buffers = [piece.buffers()[2] for piece in getattr(cells, "chunks", [cells])]
    visible = all(np.frombuffer(b or b"", np.int8).min(initial=127) > ord(" ") for b in buffers)
    return cells if visible else pc.utf8_trim_whitespace(cells)


def is_weka(names: Sequence[Hashable]) -> bool:
    return {"key_dataset", "key_scheme"} <= set(map(plain, names))


def is_search(names: Sequence[Hashable]) -> bool:
    return any(plain(name).startswith("split0_test_") for name in names)


def long_header(rows: Rows, named: Mapping[str, Hashable]) -> int | None:
    """The first row that names the required columns."""
    wanted = {role: plain(named.get(role, role)) for role in ("algorithm", "score", *KEYS)}
    for number, row in enumerate(rows):
        cells = set(map(plain, row))
        found = {role for role, name in wanted.items() if name in cells}
        if (len(found) > 2 and {"algorithm", "score"} <= found) or is_weka(row) or is_search(row):
            return number
    return None


def likeliest_header(rows: Rows, named: Mapping[str, Hashable]) -> int | None:
    """The first row about as full as the table, whose corner may be empty. Titles are shorter."""
    filled = [[i for i, cell in enumerate(row) if cell.strip()] for row in rows]
    counts = sorted(len(cells) for cells in filled if cells)
    if not counts:
        return None
    usual, corner = counts[len(counts) // 2], plain(named.get("dataset", "dataset"))
    end = min(cells[-1] for cells in filled if len(cells) == usual)
    for number, cells in enumerate(filled):
        full = len(cells) >= max(usual - 1, min(usual, 2)) and cells[-1] >= end
        if full or (len(cells) > 2 and corner in map(plain, rows[number])):
            return number
    return None
