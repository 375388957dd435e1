"""Labels that collide: repeated keys, one name typed in two ways, an item in two clusters."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from sigtest.columns.labels import Labels, complete, examples_of, numbered
from sigtest.errors import ResultsError
from sigtest.stats.arrays import Bools, Ints, positions_by_key


class RepeatedKeysError(ResultsError):
    """Some rows have the same labels as others."""


class UnsplitError(RepeatedKeysError):
    """Another column tells the rows apart, so ``by`` may yet mend it."""


def repeated(keys: Sequence[Labels], rows: int) -> tuple[Ints, Ints]:
    """The rows that share their key, and those of them that share the first one's."""
    cells, _ = numbered(keys, rows)
    shared = np.flatnonzero(pd.Index(cells).duplicated(keep=False) & complete(keys, rows))
    return shared, shared[cells[shared] == cells[shared[:1]]]


def mistyped(labels: Mapping[Any, Labels], scored: Bools) -> tuple[Any, list[Any]] | None:
    """A column, and two of its labels that look alike and fill each other's gaps."""
    for name, column in labels.items():
        if not column.lookalikes:
            continue
        others = [other for key, other in labels.items() if key not in (name, "cluster")]
        rest, _ = numbered(others, len(scored))
        suspects = np.flatnonzero(np.isin(column.codes, np.concatenate(column.lookalikes)))
        keys = {}
        for code, among in positions_by_key(column.codes[suspects]):
            rows = suspects[among]
            # A failed run is a gap too, unless the label has nothing else.
            keys[code] = rest[rows[scored[rows]] if scored[rows].any() else rows]
        for alike in column.lookalikes:
            for a, b in combinations([code for code in alike if code in keys], 2):
                if not np.isin(keys[a], keys[b]).any():
                    return name, column.of(np.array([a, b])).tolist()
    return None


def straddling(keys: Mapping[str, Labels], parts: Sequence[Labels]) -> Ints:
    """Two rows that put one item of one dataset in different clusters; none if all agree."""
    clusters = keys["cluster"]
    columns = [*parts, *(keys[role] for role in ("dataset", "item") if role in keys)]
    rows = np.flatnonzero(complete([*columns, clusters], len(clusters.codes)))
    item, count = numbered([column.take(rows) for column in columns], len(rows))
    partners = rows[examples_of(item, count)][item]
    differing = np.flatnonzero(clusters.codes[rows] != clusters.codes[partners])[:1]
    return np.concatenate([rows[differing], partners[differing]])
