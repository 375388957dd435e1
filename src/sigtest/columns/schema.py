"""The pandera schema of a results frame: its checks, and their failures put into words."""

import warnings
from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
import pandera.pandas as pa
from pandera.config import ValidationDepth, config_context
from pandera.errors import SchemaErrors

from sigtest.columns.labels import (
    Labels,
    as_counter,
    complete,
    count_repeats,
    encode,
    examples_of,
    numbered,
)
from sigtest.columns.long import Long
from sigtest.columns.names import KEYS, LABELS, SIZES
from sigtest.errors import Keyword, Pieces, ResultsError
from sigtest.phrases import counted, listing, shown
from sigtest.stats.arrays import Bools, Ints, positions_by_key

# Where all is well a check returns True, since pandera is slow to go through a column of results.


def _finite(scores: "pd.Series[float]") -> Any:
    infinite = np.isinf(scores.to_numpy())
    return not infinite.any() or pd.Series(~infinite, index=scores.index)


def _positive(sizes: "pd.Series[float]") -> Any:
    wrong = (sizes.to_numpy() <= 0) | np.isinf(sizes.to_numpy())
    return not wrong.any() or pd.Series(~wrong, index=sizes.index)


def _keyed(frame: pd.DataFrame) -> bool:
    """Whether the labels give each score its own key. Being one check, it codes them once."""
    names = set(frame.columns.tolist())
    if not len(frame) or not names >= {"algorithm", "score"} or names.isdisjoint(KEYS):
        return False
    roles = [role for role in LABELS if role in names and (role != "cluster" or "item" in names)]
    labels = {role: _coded(frame[role]) for role in roles}
    keys = {role: column for role, column in labels.items() if role != "cluster"}
    scored = pd.notna(frame["score"].to_numpy())
    return not (
        (scored & ~complete(labels.values(), len(frame))).any()
        or count_repeats(keys.values(), len(frame))
        or name_typed_two_ways(labels, scored)
        or ("cluster" in labels and len(item_in_two_clusters(labels, [])))
    )


def _coded(column: "pd.Series[Any]") -> Labels:
    return as_counter(column) or encode(column)


def _numbers(check: Any, name: str, *, required: bool) -> pa.Column:
    checks = pa.Check(check, name=name, ignore_na=False)
    return pa.Column(np.float64, checks, nullable=True, coerce=True, required=required)


_KEYED = (
    "there must be rows, and a dataset, repeat, fold, run or item column; every score needs its "
    "labels, no two rows may share them all, no name may be typed in two ways, and no item may be "
    "in two clusters. frame.sigtest.validate() names the rows at fault"
)

RESULTS_SCHEMA = pa.DataFrameSchema(
    {role: pa.Column(nullable=True, required=role == "algorithm") for role in LABELS}
    | {"score": _numbers(_finite, "finite", required=True)}
    | {role: _numbers(_positive, "positive", required=False) for role in SIZES},
    checks=pa.Check(_keyed, name="keyed", error=_KEYED, ignore_na=False),
    name="results",
    description="One row a run. An empty score is a failed run.",
)


def validate(long: Long) -> tuple[Long, bool]:
    """The rows with their numbers as doubles, and whether their keys passed the schema.

    Keys that repeat in the whole frame may yet be unique within each part of a ``by``.
    """
    # The schema is given the labels' codes, as coding text is the slowest step of a call.
    codes = {role: _nullable(labels) for role, labels in long.labels.items()}
    frame = pd.DataFrame(codes | long.numbers, copy=False)
    # Otherwise an environment variable could switch off both checks and coercion in silence.
    with config_context(validation_enabled=True, validation_depth=ValidationDepth.SCHEMA_AND_DATA):
        try:
            # Older pandera trips a pandas deprecation while it collects the failures.
            with warnings.catch_warnings(action="ignore", category=FutureWarning):
                frame, passed = RESULTS_SCHEMA.validate(frame, lazy=True, inplace=True), True
        except SchemaErrors as errors:
            _refuse_numbers(long, errors.failure_cases)
            passed = False
    long = long._replace(numbers={r: frame[r].to_numpy(np.float64) for r in long.numbers})
    if not passed:
        for role, labels in long.labels.items():
            refuse_empty_labels(long, long.name_of(role), labels.codes < 0, role)
    return long, passed


def _nullable(labels: Labels) -> Any:
    codes = labels.codes
    return codes if codes.min() >= 0 else np.where(codes < 0, np.nan, codes)


def refuse_empty_labels(long: Long, name: Hashable, empty: Bools, role: str = "") -> None:
    if len(rows := np.unique(long.origin[empty & ~np.isnan(long.numbers["score"])])):
        decline: Pieces = [", or do without the column with ", Keyword(role, None)]
        raise ResultsError(
            f"The column {shown(name)} is empty on {counted(len(rows), 'row')} with a score "
            f"({long.table.where(rows)}). Fill in the label, or leave out such rows with ",
            Keyword("where", f"{name}!=", "" if long.table.from_file else "dropna"),
            *(decline if role in ("repeat", "run", "cluster") else []),
            ".",
        )


def _refuse_numbers(long: Long, failures: pd.DataFrame) -> None:
    failures = failures[failures["column"].isin(list(long.numbers))]
    placed = failures.dropna(subset="index")
    problems = {
        "coerce_dtype": "not a number",
        "finite": "infinite",
        "positive": "not a positive size",
    }
    for check, problem in problems.items():
        if len(failed := placed[placed["check"].astype(str).str.startswith(check)]):
            role = failed["column"].iloc[0]
            failed = failed[failed["column"] == role].astype({"index": int}).sort_values("index")
            # Where several columns hold scores, the first at fault.
            rows = failed["index"].to_numpy()
            failed = failed[rows // len(long.table) == rows[0] // len(long.table)]
            purpose = " for a failed run" if role == "score" else ""
            raise ResultsError(
                f"The column {shown(long.name_of(role, rows[0]))} is {problem} on "
                f"{counted(len(failed), 'row')}: "
                f"{listing(dict.fromkeys(map(str, failed['failure_case'])))} "
                f"({long.table.where(long.origin[failed['index']])}). "
                f"Correct it, or leave it empty{purpose}."
            )
    if len(failures):
        name = long.name_of(failures["column"].iloc[0])
        raise ResultsError(f"The column {shown(name)} must hold plain numbers.")


class MissingColumnsError(ResultsError):
    """The table lacks a column that any test would need."""


class UnsplitError(ResultsError):
    """A refusal that ``by`` may lift, so it waits until a method is called."""


def repeated(keys: Sequence[Labels], rows: int) -> tuple[Ints, Ints]:
    """All the rows whose key is not unique, and those of them that have the first such key."""
    cells, _ = numbered(keys, rows)
    shared = np.flatnonzero(pd.Index(cells).duplicated(keep=False) & complete(keys, rows))
    return shared, shared[cells[shared] == cells[shared[:1]]]


def name_typed_two_ways(
    labels: Mapping[Any, Labels], scored: Bools
) -> tuple[Any, list[Any]] | None:
    """Find one name typed in two ways: labels that look alike and never occur on the same key.

    The result is the column and the two labels, or None.
    """
    for name, column in labels.items():
        if not column.lookalikes:
            continue
        others = [other for key, other in labels.items() if key not in (name, "cluster")]
        rest, _ = numbered(others, len(scored))
        suspects = np.flatnonzero(np.isin(column.codes, np.concatenate(column.lookalikes)))
        keys = {}
        for code, among in positions_by_key(column.codes[suspects]):
            rows = suspects[among]
            # A label's failed runs do not count, unless it has no other rows.
            keys[code] = rest[rows[scored[rows]] if scored[rows].any() else rows]
        for alike in column.lookalikes:
            for a, b in combinations([code for code in alike if code in keys], 2):
                if not np.isin(keys[a], keys[b]).any():
                    return name, column.of(np.array([a, b])).tolist()
    return None


def item_in_two_clusters(keys: Mapping[str, Labels], parts: Sequence[Labels]) -> Ints:
    """Two rows that put one item of one dataset in different clusters; none if all agree."""
    clusters = keys["cluster"]
    columns = [*parts, *(keys[role] for role in ("dataset", "item") if role in keys)]
    rows = np.flatnonzero(complete([*columns, clusters], len(clusters.codes)))
    item, count = numbered([column.take(rows) for column in columns], len(rows))
    partners = rows[examples_of(item, count)][item]
    differing = np.flatnonzero(clusters.codes[rows] != clusters.codes[partners])[:1]
    return np.concatenate([rows[differing], partners[differing]])
