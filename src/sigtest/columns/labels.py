"""Columns of labels as integer codes, and keys made of several columns."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sigtest.errors import ResultsError
from sigtest.phrases import shown
from sigtest.stats.arrays import Bools, Ints

_FEW = 500  # so few labels are sorted by Python in less time than a call to Arrow takes


class Labels(NamedTuple):
    """A column of labels as integer codes, much like a pandas Categorical."""

    codes: Ints  # for each row, its label's position in sorted order; −1 where it is empty
    distinct: Any  # the distinct labels, unsorted, in an array of the column's own type
    order: Ints  # for each code, its label's position in ``distinct``
    lookalikes: list[list[int]]  # sets of labels that may be one name typed in several ways

    @property
    def size(self) -> int:
        return len(self.order)

    def of(self, codes: Ints | slice) -> "pd.Index[Any]":
        """The labels that have these codes."""
        labels = self.distinct.take(self.order[codes])
        index: pd.Index[Any] = pd.Index(labels, dtype=labels.dtype, tupleize_cols=False, copy=False)
        return index

    def take(self, rows: Ints | Bools | slice) -> "Labels":
        return Labels(self.codes[rows], self.distinct, self.order, self.lookalikes)


def encode(column: "pd.Series[Any]") -> Labels:
    """Code a column, in the order of its categories or else sorted. Blank text counts as empty."""
    if counter := as_counter(column):
        return _without_unused(counter)
    codes, distinct = _factorized(column)
    order, lookalikes = _order(distinct), []
    same: Ints = np.arange(len(distinct))
    if distinct.dtype.kind in "OU":
        labels = np.asarray(distinct, dtype=object).tolist()
        spellings = _spellings(labels)
        if len(set(spellings)) < len(spellings) or "" in spellings:
            same = _same_text(labels)
            order = np.array([i for i in order if same[i] == i and str(labels[i]).strip()], np.intp)
            alike = defaultdict(list)
            for code, i in enumerate(order):
                alike[spellings[i]].append(code)
            lookalikes = [group for group in alike.values() if len(group) > 1]
    new_code = np.full(len(distinct), -1, dtype=np.int32)
    new_code[order] = np.arange(len(order))
    new_code = np.append(new_code[same], np.int32(-1))  # the last is for empty cells, coded −1
    return Labels(new_code.take(codes), distinct, order, lookalikes)


def as_counter(column: "pd.Series[Any]") -> Labels | None:
    """Take small whole numbers, such as folds, as their own codes. Some codes may be unused."""
    if not isinstance(column.dtype, np.dtype) or column.dtype.kind != "i" or not len(column):
        return None
    numbers = column.to_numpy()
    if numbers.min() < 0 or (top := int(numbers.max())) >= 2 * len(numbers):
        return None
    every = np.arange(top + 1)
    codes = numbers if numbers.itemsize >= 4 else numbers.astype(np.int32)
    return Labels(codes, every.astype(numbers.dtype), every, [])


def _without_unused(counter: Labels) -> Labels:
    seen = _seen(counter.codes, counter.size)
    # The codes are a copy either way, since the column is the user's.
    codes = counter.codes.copy() if seen.all() else (np.cumsum(seen) - 1).take(counter.codes)
    return Labels(codes, counter.distinct[seen], np.arange(seen.sum()), [])


def _factorized(column: "pd.Series[Any]") -> tuple[Ints, Any]:
    plain = isinstance(column.dtype, np.dtype) and column.dtype.kind not in "mM"
    try:
        codes, distinct = pd.factorize(column.to_numpy()) if plain else column.array.factorize()
        if distinct.dtype.kind == "O" and getattr(distinct.dtype, "storage", "python") == "python":
            "".join(map(str, distinct)).encode()
    except TypeError as error:
        raise ResultsError(
            f"The column {shown(column.name)} holds values that cannot be labels ({error}). "
            "Turn them into text or tuples."
        ) from None
    except UnicodeEncodeError as error:
        near = error.object[max(error.start - 12, 0) : error.end]
        raise ResultsError(
            f"The column {shown(column.name)} holds bytes that were never decoded, at "
            f"{shown(near)}. Read the labels with their own encoding, or rename them."
        ) from None
    return codes, distinct


def _same_text(labels: list[Any]) -> Ints:
    """For each label, the position of the one that stands for all Unicode forms of its text."""
    forms = [unicodedata.normalize("NFC", v) if isinstance(v, str) else v for v in labels]
    chosen = {form: i for i, form in enumerate(forms)}
    chosen |= {form: i for i, form in enumerate(forms) if form == labels[i]}
    return np.array([chosen[form] for form in forms], dtype=np.intp)


def _order(distinct: Any) -> Ints:
    """The positions that sort the labels, even if they are of mixed types."""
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
    # Joined into one text, a benchmark's 100,000 item names are converted much faster.
    text = "\0".join([str(label).replace("\0", "") for label in labels]) + "\0"
    plain = "".join(unicodedata.normalize("NFKC", text).casefold().split())
    return plain.replace(".\0", "\0").split("\0")[: len(labels)]


def combine(keys: Sequence[tuple[Ints, int]], rows: int) -> tuple[Ints, int]:
    """Number the distinct combinations of some ``(codes, size)`` columns, in sorted order."""
    return _renumber(*_joined(keys, rows))


def count_combinations(keys: Sequence[tuple[Ints, int]], rows: int) -> int:
    key, space = _joined(keys, rows)
    return len(pd.unique(key)) if space > 4 * rows else int(np.count_nonzero(_seen(key, space)))


def _joined(keys: Sequence[tuple[Ints, int]], rows: int) -> tuple[Ints, int]:
    """One integer for each row, whose digits are the codes, and the number of possible values."""
    key: Ints = np.zeros(rows, dtype=np.int64)
    space = 1
    for codes, size in keys:
        if space * size >= 2**62:
            key, space = _renumber(key, space)
        if space > 1:
            key *= size
        key += codes
        space *= size
    return key, space


def _seen(key: Ints, space: int) -> Bools:
    seen = np.zeros(space, dtype=bool)
    seen[key] = True
    return seen


def _renumber(key: Ints, space: int) -> tuple[Ints, int]:
    """Number the values that occur from 0, in rising order, and count them."""
    if space > 2 * len(key):
        codes, distinct = pd.factorize(key, sort=True)
        return codes, len(distinct)
    seen = _seen(key, space)
    count = int(np.count_nonzero(seen))
    return (key if count == space else (np.cumsum(seen) - 1).take(key)), count


def examples_of(numbers: Ints, count: int) -> Ints:
    """For each number that ``combine`` gave, the position of one row that has it."""
    rows = np.empty(count, dtype=np.int64)
    rows[numbers] = np.arange(len(numbers))
    return rows


def complete(columns: Iterable[Labels], rows: int) -> Bools:
    """The rows that have a label in each of these columns."""
    labelled = np.ones(rows, dtype=bool)
    for column in columns:
        labelled &= column.codes >= 0
    return labelled


def numbered(columns: Iterable[Labels], rows: int) -> tuple[Ints, int]:
    """Number the distinct combinations of these columns. An empty cell counts as a label."""
    return combine([(column.codes + 1, column.size + 1) for column in columns], rows)


def merged(columns: Iterable[Labels], rows: int) -> Labels:
    """Several columns as one, whose labels are numbers and never empty."""
    codes, count = numbered(columns, rows)
    return Labels(codes, np.arange(count), np.arange(count), [])


def count_distinct(columns: Iterable[Labels], rows: int) -> int:
    """Count the distinct combinations of these columns. An empty cell counts as a label."""
    return count_combinations([(column.codes + 1, column.size + 1) for column in columns], rows)


def count_repeats(columns: Collection[Labels], rows: int) -> int:
    """How many rows have the labels of an earlier row. Those that lack a label do not count."""
    keys = [(column.codes, column.size) for column in columns]
    if any(codes.min(initial=0) < 0 for codes, _ in keys):
        labelled = complete(columns, rows)
        keys, rows = [(codes[labelled], size) for codes, size in keys], int(labelled.sum())
    return rows - count_combinations(keys, rows) if rows else 0
