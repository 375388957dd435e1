"""Columns of labels as integer codes, and keys made of several columns."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sigtest.errors import ResultsError
from sigtest.phrases import shown
from sigtest.stats.arrays import Ints

_FEW = 500  # labels that sort faster than Arrow can be called


class Labels(NamedTuple):
    """Each row's place among a column's distinct labels in order (−1 where it is empty)."""

    codes: Ints
    distinct: Any  # an array of the column's own type
    order: Ints
    lookalikes: list[list[int]]  # sets of labels that may be one name typed in several ways

    @property
    def size(self) -> int:
        return len(self.order)

    def of(self, codes: Ints | slice) -> "pd.Index[Any]":
        """The labels that have these codes."""
        labels = self.distinct.take(self.order[codes])
        index: pd.Index[Any] = pd.Index(labels, dtype=labels.dtype, tupleize_cols=False, copy=False)
        return index


def encode(column: "pd.Series[Any]") -> Labels:
    """Labels go in category order, else sorted. Text that is only spaces counts as empty."""
    try:
        plain = isinstance(column.dtype, np.dtype) and column.dtype.kind not in "mM"
        found: Any = pd.factorize(column.to_numpy()) if plain else column.array.factorize()
    except TypeError as error:
        raise ResultsError(
            f"The column {shown(column.name)} holds values that cannot be labels ({error}). "
            "Turn them into text or tuples."
        ) from None
    codes, distinct = found
    order, lookalikes = _order(distinct), []
    if distinct.dtype.kind in "OU":
        labels = np.asarray(distinct, dtype=object).tolist()
        spellings = _spellings(labels)
        if len(set(spellings)) < len(spellings) or "" in spellings:
            order = np.array([i for i in order if str(labels[i]).strip()], dtype=np.intp)
            alike = defaultdict(list)
            for code, i in enumerate(order):
                alike[spellings[i]].append(code)
            lookalikes = [same for same in alike.values() if len(same) > 1]
    places = np.full(len(distinct) + 1, -1, dtype=np.int32)
    places[order] = np.arange(len(order))
    return Labels(places.take(codes), distinct, order, lookalikes)


def _order(distinct: Any) -> Ints:
    if isinstance(distinct.dtype, pd.StringDtype) and len(distinct) < _FEW:
        distinct = np.asarray(distinct, dtype=object)
    # Sets compare without an error, but not in any one order.
    if not (distinct.dtype == object and any(isinstance(v, frozenset) for v in distinct[:1])):
        with suppress(TypeError):
            return np.asarray(distinct.argsort())
    keys = [(0, v, "") if isinstance(v, Real) else (1, 0, repr(v)) for v in distinct]
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), dtype=np.intp)


def _spellings(labels: list[Any]) -> list[str]:
    """Each label without its case, spacing, Unicode form and closing full stop."""
    # As one text, a benchmark's 100,000 item names take a few passes and not a loop of them.
    text = "\0".join([str(label).replace("\0", "") for label in labels]) + "\0"
    plain = "".join(unicodedata.normalize("NFKC", text).casefold().split())
    return plain.replace(".\0", "\0").split("\0")[: len(labels)]


def combine(keys: Sequence[tuple[Ints, int]], rows: int) -> tuple[Ints, int]:
    """Number the distinct combinations of some ``(codes, size)`` columns, in sorted order."""
    key: Ints = np.zeros(rows, dtype=np.int64)
    space = 1
    for codes, size in keys:
        if space * size >= 2**62:
            key, space = _renumber(key, space)
        if space > 1:
            key *= size
        key += codes
        space *= size
    return _renumber(key, space)


def _renumber(key: Ints, space: int) -> tuple[Ints, int]:
    if space > 2 * len(key):
        codes, distinct = pd.factorize(key, sort=True)
        return codes, len(distinct)
    seen = np.zeros(space, dtype=bool)
    seen[key] = True
    count = int(np.count_nonzero(seen))
    return (key if count == space else (np.cumsum(seen) - 1).take(key)), count


def examples_of(numbers: Ints, count: int) -> Ints:
    """One row for each number that ``combine`` gave."""
    rows = np.empty(count, dtype=np.int64)
    rows[numbers] = np.arange(len(numbers))
    return rows
