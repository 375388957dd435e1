"""Columns of records, in which rows that are alike share one."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sigtest.columns.labels import combine, examples_of
from sigtest.stats.arrays import Bools, Ints


def shared(values: Any, codes: Ints) -> "pd.Index[Any]":
    # As objects, frames of different calls concatenate and compare.
    cells = np.fromiter(values, dtype=object).take(codes)
    column: pd.Index[Any] = pd.Index(cells, dtype=object, copy=False, tupleize_cols=False)
    return column


def records(build: Callable[..., object], **facts: NDArray[Any]) -> "pd.Index[Any]":
    """``build(**facts)`` for each row, called once for each distinct set of facts."""
    size = len(next(iter(facts.values())))
    varying = (values for values in facts.values() if (values != values[0]).any())
    factors = (pd.factorize(values, use_na_sentinel=False) for values in varying)
    codes, count = combine([(codes, len(distinct)) for codes, distinct in factors], size)
    examples = examples_of(codes, count)
    cases = zip(*(values[examples].tolist() for values in facts.values()), strict=True)
    return shared((build(**dict(zip(facts, case, strict=True))) for case in cases), codes)


def notes(size: int, conditions: Mapping[Any, Bools]) -> "pd.Index[Any]":
    """For each row, a tuple of the notes whose condition holds."""
    raised = [(note, holds) for note, holds in conditions.items() if holds.any()]
    codes, count = combine([(holds.astype(np.int64), 2) for _, holds in raised], size)
    examples = examples_of(codes, count)
    return shared((tuple(note for note, holds in raised if holds[row]) for row in examples), codes)


def each(column: "pd.Series[Any]", read: Callable[[Any], Hashable]) -> NDArray[Any]:
    """``read(record)`` for each row of a column of records or notes."""
    codes, distinct = pd.factorize(column.to_numpy())
    return np.array([read(record) for record in distinct])[codes]
