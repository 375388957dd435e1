"""A user's frame, read column by column and never changed."""

import re
from collections.abc import Hashable, Iterable
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from sigtest.columns.labels import Labels, encode
from sigtest.errors import ResultsError
from sigtest.phrases import listing, shown
from sigtest.stats.arrays import Floats
from sigtest.stats.tolerance import precision_of

PATH_COLUMNS = ("folder", "file", "file_name")  # the readers add these to tell files apart

_TRUTHS = {"true": "1", "false": "0"}


class Table:
    """A frame whose columns are addressed by position (``at``), since their names may repeat."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame
        self.names: list[Hashable] = list(frame.columns.tolist())
        self._labels: dict[int, Labels] = {}

    def __len__(self) -> int:
        return len(self.frame)

    def column(self, at: int) -> "pd.Series[Any]":
        name = self.names[at]
        alone = isinstance(name, str) and self.names.count(name) == 1
        column: pd.Series[Any] = self.frame[name] if alone else self.frame.iloc[:, at]
        return column

    def labels(self, at: int) -> Labels:
        if at not in self._labels:
            self._labels[at] = encode(self.column(at))
        return self._labels[at]

    def holds_labels(self, at: int) -> bool:
        try:
            return self.labels(at).size > 0
        except ResultsError:
            return False

    def first_labels(self, at: int) -> list[Any]:
        """The first labels to occur in a column: enough to tell what it holds."""
        return list(np.asarray(self.labels(at).distinct[:50], dtype=object))

    def holds_fractions(self, at: int) -> bool:
        labels = map(str, self.first_labels(at))
        return any(
            re.fullmatch(r"[+-]?\d*[.,]\d*[1-9]\d*(e.*)?|\de-\d+", label) for label in labels
        )

    def holds_numbers(self, at: int) -> bool:
        """Whether some early cell is a number, or text that starts as one."""
        cells = self.column(at).dropna().iloc[:200]
        if cells.dtype.kind in "fiubmMc":
            return len(cells) > 0 and cells.dtype.kind in "fiub"
        number = r"(?i)\s*(true|false|'?[+−-]?[.,]?\d[\d.,\s]*(e[+-]?\d+)?\s*([%±(+].*)?)\s*"
        return any(re.fullmatch(number, str(cell)) for cell in cells)

    def numeric(self, at: int) -> "np.ndarray[Any, Any]":
        """A column as doubles, or as objects for the schema to convert. Empty cells become NaN."""
        column = self.column(at)
        if column.dtype == np.float64:
            return column.to_numpy()
        if column.dtype.kind in "mMc":
            raise ResultsError(
                f"The column {shown(column.name)} holds {column.dtype} values. Turn them into "
                "plain numbers first, such as seconds."
            )
        if column.dtype.kind in "fiub":
            return column.to_numpy(np.float64, na_value=np.nan)
        cells = column.to_numpy(dtype=object, na_value=np.nan)
        return np.fromiter(map(_as_number, cells), dtype=object, count=len(cells))

    def numbers(self, at: int) -> Floats:
        """A column as doubles, with NaN for whatever is not a number."""
        return np.asarray(pd.to_numeric(self.numeric(at), errors="coerce"), dtype=np.float64)

    def precision(self, at: int) -> float:
        """The relative rounding error of the type in which a column is stored."""
        stored: Any = self.column(at).array.dtype
        if isinstance(stored, pd.CategoricalDtype):
            stored = stored.categories.dtype
        stored = getattr(stored, "numpy_dtype", getattr(stored, "subtype", stored))
        return precision_of(stored if isinstance(stored, np.dtype) else float)

    @property
    def from_file(self) -> bool:
        """Whether the index gives each row's line in a file or wide table, as the readers' does."""
        return list(self.frame.index.names) in (["file", "line"], ["file", "row"], ["row"])

    def where(self, rows: Iterable[int]) -> str:
        """Where some rows are, for a message: 'index 3, 12', or 'line 4, 13 of runs.csv'."""
        index = self.frame.index[list(islice(rows, 6))]
        if not self.from_file:
            return f"index {listing(index)}"
        if index.nlevels == 1:
            return f"row {listing(dict.fromkeys(index))}"
        lines: dict[str, list[int]] = {}
        for file, line in index:
            lines.setdefault(file, []).append(line)
        return " and ".join(
            f"{index.names[1]} {listing(dict.fromkeys(numbers))}" + (f" of {file}" if file else "")
            for file, numbers in lines.items()
        )


def _as_number(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return _TRUTHS.get(cell.strip().casefold(), cell) if cell.strip() else np.nan
