"""Parsing columns of labels."""

import re
from collections.abc import Hashable
from unicodedata import is_normalized

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sigtest.io.raw_table import (
    Column,
    as_text,
    cell_error,
    is_text,
    matches,
    to_arrow,
    with_values,
)

_NUMBERED_ROLES = ("fold", "repeat", "run", "item")


def parse_labels(column: Column, role: str) -> Column:
    """Give a column of labels its final dtype.

    Labels stay as they were typed, but in one Unicode form. Folds, repeats, runs and items become
    integers where they all are. Otherwise folds, repeats and runs become an ordered categorical,
    in which "fold9" comes before "fold10".
    """
    try:
        distinct = pd.Series(column.unique()).dropna().tolist()
    except TypeError:
        row = [isinstance(cell, Hashable) for cell in column].index(False)
        raise cell_error(column, row, "is not a label. Write it as text.") from None
    if not all(is_normalized("NFC", label) for label in distinct if isinstance(label, str)):
        return parse_labels(as_text(column.astype(object)), role)
    if not is_text(column):
        return column
    if role in _NUMBERED_ROLES and (integers := _as_integers(column, distinct)) is not None:
        return integers
    labels = with_values(column, to_arrow(column).to_pandas())
    if role in _NUMBERED_ROLES and role != "item":
        categories = sorted(distinct, key=_natural_sort_key)
        return labels.astype(pd.CategoricalDtype(categories, ordered=True))
    return labels


def _as_integers(column: Column, distinct: list[str]) -> "Column | None":
    """The labels as integers, or None if they should stay text."""
    texts = pa.array(distinct, pa.large_string())
    if not matches(texts, r"^-?\d{1,15}([.,]0+)?$").all():
        return None
    numbers = pc.cast(pc.replace_substring_regex(texts, r"[.,]0+$", ""), pa.int64())
    # Padded labels such as 09 stay as typed, unless 9 is there too and must be the same label.
    if matches(texts, r"^0\d").any() and len(pc.unique(numbers)) == len(numbers):
        return None
    values = numbers.take(pc.index_in(to_arrow(column), texts))
    if values.null_count:
        return with_values(column, pd.array(values.to_pylist(), "Int64"))
    return with_values(column, np.array(values))


def _natural_sort_key(label: str) -> list[str | int]:
    parts = re.split(r"(\d{1,18})", label)  # every second part is digits
    return [int(part) if at % 2 else part for at, part in enumerate(parts)]
