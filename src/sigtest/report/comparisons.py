"""One part's rows of pairs, looked up by the places of the two algorithms."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sigtest.analysis.records import Method, Note

Columns: TypeAlias = Mapping[Hashable, NDArray[Any]]


class Pair(NamedTuple):
    """A row as seen from one of its algorithms."""

    verdict: float  # 1, 0 or −1; NaN where it was not tested
    mean: float  # of the differences
    centre: float  # what the interval is of: that mean, or the Hodges–Lehmann median
    low: float
    high: float
    record: tuple[int, int, int]  # wins, ties and losses
    p: float  # adjusted
    method: Method
    notes: tuple[object, ...]


class Comparisons:
    def __init__(self, columns: Columns, places: Mapping[Hashable, int]) -> None:
        self.columns = columns
        self.x, self.y = (np.fromiter(map(places.get, columns[side]), int) for side in "xy")
        self._rows = np.full((len(places), len(places)), -1)
        self._rows[self.x, self.y] = self._rows[self.y, self.x] = np.arange(len(self.x))

    def __len__(self) -> int:
        return len(self.x)

    @cached_property
    def tested(self) -> NDArray[np.bool_]:
        tested: NDArray[np.bool_] = ~np.isnan(self.columns["verdict"])
        return tested

    @cached_property
    def methods(self) -> dict[Method, int]:
        """Those of the tested rows, each with its number of rows, the commonest first."""
        codes, distinct = pd.factorize(self.columns["method"][self.tested])
        counts = zip(distinct, np.bincount(codes).tolist(), strict=True)
        return dict(sorted(counts, key=lambda counted: -counted[1]))

    @cached_property
    def beaten(self) -> set[int]:
        """The places of those that some rival is significantly better than."""
        verdict = self.columns["verdict"]
        return {*self.y[verdict > 0].tolist(), *self.x[verdict < 0].tolist()}

    def has_note(self, note: Note) -> bool:
        return any(note in notes for notes in set(self.columns["note"]))

    def between(self, x: int, y: int) -> Pair:
        row, columns = self._rows[x, y], self.columns
        method, sign = columns["method"][row], 1 if self.x[row] == x else -1
        verdict, mean, centre, low, high = (
            sign * columns[name].item(row)
            for name in (
                *("verdict", "diff_mean", "diff_median" if method.median else "diff_mean"),
                *("ci_low", "ci_high")[::sign],
            )
        )
        wins, ties, losses = (columns[n].item(row) for n in ("wins", "ties", "losses")[::sign])
        p, notes = columns["p_adjusted"].item(row), columns["note"][row]
        return Pair(verdict, mean, centre, low, high, (wins, ties, losses), p, method, notes)
