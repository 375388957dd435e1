"""One part's findings as a report reads them, with the algorithms in the order of the ranking.

Throughout the report, an algorithm is known by its position in that order, from 0.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sigtest.analysis.findings import Experiment, Findings
from sigtest.analysis.method import Method
from sigtest.analysis.result_rows import verdict_signs
from sigtest.display import prose
from sigtest.display.values import Value, decimals_for, label, number
from sigtest.notes import Note

Columns: TypeAlias = Mapping[Hashable, NDArray[Any]]


class Pair(NamedTuple):
    """The comparison of a pair, as seen from either of its algorithms."""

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
    """The rows of some pairs, looked up by the positions of their two algorithms."""

    def __init__(self, columns: Columns, positions: Mapping[Hashable, int]) -> None:
        self.columns = columns
        self.x, self.y = (np.fromiter(map(positions.get, columns[side]), int) for side in "xy")
        self._rows = np.full((len(positions), len(positions)), -1)
        self._rows[self.x, self.y] = self._rows[self.y, self.x] = np.arange(len(self.x))

    def __len__(self) -> int:
        return len(self.x)

    @cached_property
    def tested(self) -> NDArray[np.bool_]:
        tested: NDArray[np.bool_] = ~np.isnan(self.columns["verdict"])
        return tested

    @cached_property
    def methods(self) -> dict[Method, int]:
        """The methods of the tested rows, each with its number of rows, the commonest first."""
        codes, distinct = pd.factorize(self.columns["method"][self.tested])
        counts = zip(distinct, np.bincount(codes).tolist(), strict=True)
        return dict(sorted(counts, key=lambda counted: -counted[1]))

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


Row: TypeAlias = dict[Hashable, Any]

# Beyond so many algorithms, the tables that grow with their square show only the best few.
_MOST_IN_FULL = 200
_BEST_FEW = 30


@dataclass(frozen=True)
class RankedFindings:
    """What the sentences and tables of a report look up in one part's findings."""

    findings: Findings
    digits: int | None = None  # the decimals of scores, where the user has set them

    @property
    def experiment(self) -> Experiment:
        return self.findings.experiment

    def columns(self, name: str) -> Columns:
        """A frame of the findings as arrays, which are quicker to read cell by cell.

        ``verdict`` is added beside ``significance``. A frame that was not computed has no columns.
        """
        if name not in self._arrays:
            frame = getattr(self.findings, name)
            self._arrays[name] = {} if frame is None else _arrays(frame)
        return self._arrays[name]

    @cached_property
    def _arrays(self) -> dict[str, Columns]:
        return {}

    def rows(self, name: str) -> list[Row]:
        columns = self.columns(name)
        values = zip(*(column.tolist() for column in columns.values()), strict=True)
        return [dict(zip(columns, row, strict=True)) for row in values]

    @cached_property
    def ranking(self) -> list[Row]:
        return self.rows("ranking")

    @cached_property
    def positions(self) -> dict[Hashable, int]:
        return {row["algorithm"]: position for position, row in enumerate(self.ranking)}

    @cached_property
    def names(self) -> list[str]:
        return [label(algorithm) for algorithm in self.positions]

    @property
    def baseline(self) -> int | None:
        """The baseline's position, unless it has no runs in this part."""
        return self.positions.get(self.findings.baseline)

    @property
    def focus(self) -> int | None:
        return None if self.findings.focus is None else self.positions.get(self.findings.focus)

    @property
    def leader(self) -> int:
        return self.positions[self.findings.recommendation.leader]

    @cached_property
    def ruled_out(self) -> set[int]:
        """The positions of the algorithms that the tests show not to be the best."""
        return {self.positions[name] for name in self.findings.recommendation.ruled_out}

    @cached_property
    def shown(self) -> list[int]:
        """The positions of the algorithms that the large tables show."""
        if len(self.names) <= _MOST_IN_FULL:
            return list(range(len(self.names)))
        return sorted({*range(_BEST_FEW), self.baseline or 0, self.focus or 0})

    @cached_property
    def pairs(self) -> Comparisons:
        return Comparisons(self.columns("pairs"), self.positions)

    @cached_property
    def family(self) -> Comparisons:
        """The comparisons that the report is about: those with the focus, or else all."""
        if self.focus is None:
            return self.pairs
        return Comparisons(self.columns("versus"), self.positions)

    @cached_property
    def suite(self) -> Comparisons | None:
        columns = self.columns("suite")
        return Comparisons(columns, self.positions) if columns else None

    @cached_property
    def omnibus(self) -> Row | None:
        """The omnibus test, unless it has no result or would only repeat the one pair's test."""
        rows = self.rows("omnibus")
        return rows[0] if rows and rows[0]["k"] > 2 and not np.isnan(rows[0]["p_value"]) else None

    @cached_property
    def leaderboard(self) -> list[Row]:
        """The leaderboard's rows that have an estimate, best first."""
        return [row for row in self.rows("leaderboard") if not np.isnan(row["estimate"])]

    @property
    def quoted_leaderboard(self) -> list[Row]:
        """The leaderboard, unless it rests on too few of the datasets for a summary to quote."""
        return self.leaderboard if self.findings.recommendation.by_leaderboard else []

    @cached_property
    def decimals(self) -> int | None:
        if self.digits is not None:
            return self.digits
        return decimals_for(self.columns("ranking")["mean"], self.pairs.columns["diff_mean"])

    def record(self, pair: Pair) -> tuple[int, int, int]:
        """Wins, ties and losses, counted in datasets if the part has several.

        A pair that shares just one dataset was tested within it, so its row counts folds or items.
        """
        if self.experiment.datasets == 1 or pair.method.design.across_datasets:
            return pair.record
        gain = pair.mean if self.experiment.higher_better else -pair.mean
        return int(gain > 0), int(gain == 0), int(gain < 0)

    def score(self, value: float) -> Value:
        return number(value, self.decimals, may_vanish=self.digits is not None)

    def pair_notes(self) -> list[str]:
        """A sentence for each kind of note on the comparisons that the report is about."""
        pairs = self.family

        def subject(row: int) -> str:
            return f"{self.names[pairs.x[row]]} vs {self.names[pairs.y[row]]}"

        return prose.notes(pairs.columns["note"].tolist(), subject, "pair")


def _arrays(frame: pd.DataFrame) -> Columns:
    columns = {
        name: values.to_numpy(None if values.dtype in (np.float64, np.int64) else object)
        for name, values in frame.items()
    }
    if "significance" in frame:
        columns["verdict"] = verdict_signs(frame["significance"])
    return columns
