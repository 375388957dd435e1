"""Labels and other columns from text, and the refusal of rows that are not runs."""

import re
from collections.abc import Hashable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sigtest.errors import ResultsError
from sigtest.io.numbers import as_text, read_numbers
from sigtest.io.sheet import Sheet
from sigtest.io.totals import IS_TOTAL, first_total


def read_labels(sheet: Sheet, position: int, role: str) -> "pd.Series[Any]":
    """Labels as typed, with NaN for an empty one. Folds and repeats sort as numbers."""
    cells = sheet.columns[position]
    typed = isinstance(cells, pd.Series)
    try:
        distinct = cells.unique().tolist() if typed else pc.unique(cells).to_pylist()
    except TypeError:
        row = [isinstance(cell, Hashable) for cell in cells].index(False)
        raise sheet.refusal(row, position, "is not a label. Write it as text.") from None
    if len(distinct) > 1 and role != "metric" and (total := first_total(distinct, role)):
        raise sheet.refusal(as_text(cells).to_pylist().index(total.strip()), position, IS_TOTAL)
    if typed:
        return pd.Series(cells)
    if "" in distinct:
        distinct.remove("")
        cells = pc.if_else(pc.equal(cells, ""), None, cells)
    if role not in ("fold", "repeat"):
        return _series(cells)

    whole = [re.fullmatch(r"(-?\d{1,15})([.,]0+)?", label) for label in distinct]
    numbers = [int(match[1]) for match in whole if match]
    padded = any(re.match(r"0\d", label) for label in distinct)
    if len(numbers) == len(distinct) and (not padded or len(set(numbers)) < len(numbers)):
        if distinct != list(map(str, numbers)):
            cells = pa.array(numbers).take(pc.index_in(cells, pa.array(distinct, pa.string())))
        found = _series(pc.cast(cells, pa.int64()))
        return found.astype("Int64") if cells.null_count else found
    return _series(cells).astype(
        pd.CategoricalDtype(sorted(distinct, key=_by_number), ordered=True)
    )


def _by_number(label: str) -> list[str | int]:
    return [int(s) if i % 2 else s for i, s in enumerate(re.split(r"(\d{1,18})", label))]


def read_other(sheet: Sheet, position: int, decimal: str | None) -> "pd.Series[Any]":
    """A column with no role: numbers where it holds them, unless that would respell a label."""
    cells = sheet.columns[position]
    if isinstance(cells, pd.Series):
        return cells
    sample = cells[:1000].to_pylist()
    respelled = r"^(0\d+|\d{16,})$"
    distinct = set(sample)
    colliding = len({cell.rstrip("0") if "." in cell else cell for cell in distinct}) < len(
        distinct
    )
    if colliding or 2 * len(distinct) <= len(sample):
        respelled += r"|\.\d*[1-9]0+$|%$"
    numeric = not any(re.search(r"[^\W\d_]{4}", cell) for cell in sample)
    if numeric and not pc.any(pc.match_substring_regex(cells, respelled)).as_py():
        with suppress(pa.ArrowInvalid):
            return _series(pc.cast(cells, pa.int64()))
        with suppress(ResultsError):
            values = read_numbers(sheet, [position], decimal)
            if not np.isnan(values).all():
                return _editable(values)
    return _series(pc.if_else(pc.equal(cells, ""), None, cells))


def read_scores(sheet: Sheet, position: int, decimal: str | None) -> "pd.Series[Any]":
    cells = sheet.columns[position]
    if isinstance(cells, pd.Series) and cells.dtype.kind in "fiub":
        return cells
    return _editable(read_numbers(sheet, [position], decimal))


def _series(cells: Any) -> "pd.Series[Any]":
    if pa.types.is_string(cells.type):
        text: pd.Series[Any] = cells.to_pandas()
        return text
    return _editable(np.asarray(cells))


def _editable(values: Any) -> "pd.Series[Any]":
    """Numbers may come as a read-only view of Arrow's memory."""
    series: pd.Series[Any] = pd.Series(values, copy=not values.flags.writeable)
    return series
