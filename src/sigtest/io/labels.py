"""Labels, scores and other columns from their text."""

import re
from collections.abc import Hashable, Sequence
from contextlib import suppress
from typing import Any
from unicodedata import is_normalized

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sigtest.errors import ResultsError
from sigtest.io.numbers import FAILED, NUMBER, read_numbers
from sigtest.io.raw_table import Column, Sheet, arrow, as_text, is_text, matches, refusal
from sigtest.io.totals import total_rows, totals

_NUMBERED = ("fold", "repeat", "run", "item")


def read_labels(column: Column, role: str) -> Column:
    """Labels as typed, in one Unicode form. Folds and the like sort as numbers."""
    try:
        distinct = pd.Series(column.unique()).dropna().tolist()
    except TypeError:
        row = [isinstance(cell, Hashable) for cell in column].index(False)
        raise refusal(column, row, "is not a label. Write it as text.") from None
    if len(distinct) > 1 and role not in ("metric", "cluster") and (bad := totals(distinct, role)):
        raise total_rows(column, bad)
    if not all(is_normalized("NFC", label) for label in distinct if isinstance(label, str)):
        return read_labels(as_text(column.astype(object)), role)
    if not is_text(column):
        return column
    if role in _NUMBERED and (numbers := _whole_numbers(column, distinct)) is not None:
        return numbers
    labels = _like(column, arrow(column).to_pandas())
    if role in _NUMBERED and role != "item":
        return labels.astype(pd.CategoricalDtype(sorted(distinct, key=_by_number), ordered=True))
    return labels


def _whole_numbers(column: Column, distinct: list[str]) -> "Column | None":
    """Padded labels such as 09 stay as typed, unless 9 is there too."""
    texts = pa.array(distinct, pa.large_string())
    if not matches(texts, r"^-?\d{1,15}([.,]0+)?$").all():
        return None
    numbers = pc.cast(pc.replace_substring_regex(texts, r"[.,]0+$", ""), pa.int64())
    if matches(texts, r"^0\d").any() and len(pc.unique(numbers)) == len(numbers):
        return None
    values = numbers.take(pc.index_in(arrow(column), texts))
    return _like(
        column, pd.array(values.to_pylist(), "Int64") if values.null_count else np.array(values)
    )


def _by_number(label: str) -> list[str | int]:
    return [int(s) if i % 2 else s for i, s in enumerate(re.split(r"(\d{1,18})", label))]


def read_other(column: Column, decimal: str | None, *, semicolons: bool) -> Column:
    """A column with no role: numbers where it holds them, unless that would respell a label."""
    if not is_text(column):
        return column
    cells = arrow(column)
    sample = cells[:1000].drop_null().to_pylist()
    distinct = set(sample)
    unpadded = {cell.rstrip("0") if "." in cell else cell for cell in distinct}
    respelled = r"^(0\d+|\d{16,})$"
    if len(unpadded) < len(distinct) or 2 * len(distinct) <= len(sample):
        respelled += r"|\.\d*[1-9]0+$|%$|\("
    numeric = all(NUMBER.fullmatch(cell) or cell.lower() in FAILED for cell in distinct)
    numeric = numeric and not any(cell.lower() in ("true", "false", "none") for cell in distinct)
    if numeric and not matches(cells, respelled).any():
        with suppress(pa.ArrowInvalid):
            pc.cast(cells[:100], pa.int64())  # Arrow is slow to fail on a whole column
            return _like(column, np.array(pc.cast(cells, pa.int64())))
        with suppress(ResultsError):
            values = read_numbers([column], decimal, semicolons=semicolons)
            if not np.isnan(values).all():
                return _like(column, values)
    return _like(column, cells.to_pandas())


def read_scores(columns: Sequence[Column], sheet: Sheet, decimal: str | None) -> Column:
    """Some of a sheet's columns, end to end. Numbers that have a type keep it."""
    kinds = {column.dtype.kind for column in columns}
    if kinds <= set("fiu") or kinds == {"b"}:
        return pd.concat(columns, ignore_index=True)
    scores = read_numbers(columns, decimal, semicolons=sheet.semicolons)
    for column, values in zip(columns, np.split(scores, len(columns)), strict=True):
        if column.name in sheet.formulas and not np.nan_to_num(values).any():
            raise refusal(
                column,
                0,
                "is in a column of formulas that were never calculated, so all are stored as 0 or "
                "empty. Open the workbook in a spreadsheet, recalculate it and save it.",
            )
    return pd.Series(scores, copy=False)


def _like(column: Column, values: Any) -> Column:
    array = values.array if isinstance(values, pd.Series) else values
    return pd.Series(array, index=column.index, name=column.name, copy=False)
