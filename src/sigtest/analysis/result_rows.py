"""The rows that an analysis gives, and their way into the frame that the user gets."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pandera.pandas as pa
from numpy.typing import NDArray

from sigtest.columns.labels import combine, examples_of
from sigtest.errors import Keyword, ResultsError
from sigtest.scores.part import Part
from sigtest.stats.arrays import Bools, Floats, Ints

Columns: TypeAlias = dict[str, Any]
"""Arrays of one length, by name."""

Objects: TypeAlias = NDArray[np.object_]

VERDICTS = pd.CategoricalDtype(["LOSS", "TIE", "WIN"], ordered=True)


def _number(*checks: pa.Check) -> pa.Column:
    return pa.Column(np.float64, list(checks), nullable=True)


def _count() -> pa.Column:
    return pa.Column(np.int64, pa.Check.ge(0))


PAIRS_SCHEMA = pa.DataFrameSchema(
    {
        "x": pa.Column(),
        "y": pa.Column(),
        "significance": pa.Column(checks=pa.Check.isin(list(VERDICTS.categories)), nullable=True),
        **{name: _number() for name in ("diff_mean", "ci_low", "ci_high")},
        **{name: _number(pa.Check.in_range(0, 1)) for name in ("p_value", "p_adjusted")},
        **{name: _count() for name in ("n", "wins", "ties", "losses")},
        **{name: _number() for name in ("effect_size", "x_mean", "y_mean")},
        **{name: _number(pa.Check.ge(0)) for name in ("x_std", "y_std", "diff_std")},
        "t_statistic": _number(),
        "correlation": _number(pa.Check.in_range(-1, 1)),
        "dropped": _count(),
        "test": pa.Column(),
        "method": pa.Column(),
        "note": pa.Column(nullable=True),
    },
    name="pairs",
    description="One row a comparison of x with y, after any metric and by columns.",
)

PAIR_COLUMNS = list(PAIRS_SCHEMA.columns)
PAIR_COLUMNS.insert(PAIR_COLUMNS.index("ci_low"), "diff_median")  # only with interval="median"


@dataclass(frozen=True)
class ResultRows:
    """The rows of all the parts, in the order of the parts.

    The cells of ``method`` are Method records, and those of ``note`` are tuples of notes.
    """

    parts: Sequence[Part]
    part: Ints  # each row's position among the parts
    columns: Columns

    def __getitem__(self, name: str) -> Any:
        return self.columns[name]

    def frame(self) -> pd.DataFrame:
        """The frame that the user gets: the parts' labels first, and methods and notes in words."""
        labels = part_labels(self.parts, self.part, beside=self.columns)
        return _frame({**labels, **self.columns, **in_words(self.columns)})

    def by_part(self) -> list[pd.DataFrame]:
        """A frame for each part, without its labels. Methods and notes are still records."""
        frame = _frame(self.columns)
        return [frame.iloc[rows] for rows in slices_of(self.part, len(self.parts))]


def in_words(columns: Columns | pd.DataFrame) -> dict[str, Objects]:
    """The ``method`` and ``note`` columns, as far as there are any, with text for their records."""
    worded = {}
    for name, words in (("method", str), ("note", _note_words)):
        if name in columns:
            codes, distinct = pd.factorize(np.asarray(columns[name]))
            worded[name] = objects([*map(words, distinct), ""])[codes]
    return worded


def _note_words(notes: tuple[object, ...]) -> str:
    return "; ".join(map(str, notes))


def _frame(columns: Mapping[Any, Any]) -> pd.DataFrame:
    # Text stays in object columns, so that the frames of different calls concatenate and compare.
    arrays = (
        pd.Index(values, dtype=object, copy=False, tupleize_cols=False)
        if isinstance(values, np.ndarray) and values.dtype == object
        else values
        for values in columns.values()
    )
    frame = pd.DataFrame(dict(enumerate(arrays)), copy=False)
    frame.columns = pd.Index(list(columns), tupleize_cols=False)
    return frame


def stack(parts: Sequence[Part], each: Sequence[Columns]) -> ResultRows:
    """Put each part's columns under those of the last. An ``algorithm`` column holds codes."""
    sizes = [len(next(iter(columns.values()))) for columns in each]
    stacked: Columns = {name: np.concatenate([own[name] for own in each]) for name in each[0]}
    for name in stacked.keys() & {"algorithm", "x", "y"}:
        stacked[name] = parts[0].all_algorithms.take(stacked[name])
    return ResultRows(parts, np.repeat(np.arange(len(parts)), sizes), stacked)


def slices_of(part: Ints, parts: int) -> list[slice]:
    """The rows of each part, given each row's part in rising order."""
    edges = part.searchsorted(np.arange(parts + 1)).tolist()
    return [slice(start, stop) for start, stop in pairwise(edges)]


def part_labels(
    parts: Sequence[Part], part: Ints, beside: Iterable[Hashable] = ()
) -> "dict[Any, pd.Index[Any]]":
    """The metric and ``by`` columns of some rows. They must not be named like those ``beside``."""
    columns = {}
    for name, labels in parts[0].labels.items():
        if name in beside:
            raise ResultsError(
                Keyword("by", name), " has the name of a column of the result. Rename that column."
            )
        codes = np.concatenate([each.labels[name].codes for each in parts])
        columns[name] = labels.of(codes[part])
    return columns


def labelled_index(
    parts: Sequence[Part], part: Ints, inner: "Mapping[str, pd.Index[Any]]"
) -> "pd.Index[Any]":
    """An index whose levels are the parts' labels, and then the inner ones."""
    levels = {**part_labels(parts, part, beside=inner), **inner}
    if len(levels) > 1:
        return pd.MultiIndex.from_arrays(list(levels.values()), names=list(levels))
    [(name, labels)] = levels.items()
    return labels.rename(name)


def objects(values: Iterable[object]) -> Objects:
    """An array with a cell for each value, even where the values are tuples."""
    return np.fromiter(values, dtype=object)


def for_each_row(build: Callable[..., object], **facts: NDArray[Any]) -> Objects:
    """``build(**facts)`` for each row. Rows with the same facts share one call and one result."""
    size = len(next(iter(facts.values())))
    varying = [values for values in facts.values() if (values != values[0]).any()]
    factors = [pd.factorize(values, use_na_sentinel=False) for values in varying]
    case, cases = combine([(codes, len(distinct)) for codes, distinct in factors], size)
    examples = examples_of(case, cases)
    rows = zip(*(values[examples].tolist() for values in facts.values()), strict=True)
    return objects(build(**dict(zip(facts, row, strict=True))) for row in rows)[case]


def notes_where(size: int, conditions: Mapping[Any, Bools | bool]) -> Objects:
    """For each row, a tuple of the notes whose condition holds there."""
    raised = {note: holds for note, holds in conditions.items() if np.any(holds)}
    bits = np.zeros(size, dtype=np.int64)
    for bit, holds in enumerate(raised.values()):
        bits |= np.left_shift(holds, bit, dtype=np.int64)
    distinct, case = np.unique(bits, return_inverse=True) if raised else (bits[:1], bits)
    notes = (
        tuple(note for bit, note in enumerate(raised) if pattern >> bit & 1)
        for pattern in distinct.tolist()
    )
    return objects(notes)[case]


def read_each(column: Any, read: Callable[[Any], Hashable], dtype: Any = None) -> NDArray[Any]:
    """``read(cell)`` for each row of a column of methods or notes."""
    codes, distinct = pd.factorize(np.asarray(column))
    return np.array([read(cell) for cell in distinct], dtype)[codes]


def as_verdicts(signs: Floats) -> pd.Categorical:
    """The ``significance`` column, from 1, 0, −1 and NaN."""
    codes = np.nan_to_num(signs + 1, nan=-1).astype(np.int8)
    return pd.Categorical.from_codes(codes, dtype=VERDICTS, validate=False)


def verdict_signs(significance: Any) -> Floats:
    """1 for a WIN, 0 for a TIE, −1 for a LOSS, and NaN for no verdict."""
    codes = pd.Categorical(significance).codes
    return np.where(codes < 0, np.nan, codes - 1.0)
