"""One part's share of the findings, with its algorithms in rank order."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from sigtest.analysis.records import Findings, Part
from sigtest.analysis.rows import verdict_signs
from sigtest.data.design import Design
from sigtest.display.values import Value, decimals_for, label, number
from sigtest.report.comparisons import Columns, Comparisons, Pair

Row: TypeAlias = dict[Hashable, Any]

# With more algorithms than the first, tables that grow with their square show only the second.
_MOST_IN_FULL, _BEST_FEW = 200, 30
_LABELLED = ("pairs", "ranking", "coverage", "versus", "suite", "omnibus", "best", "leaderboard")


class Frames:
    """The frames as arrays, since slicing a DataFrame for each of many parts is slow."""

    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self._split: dict[str, tuple[Columns, list[int]]] = {}

    def of_part(self, name: str, part: int) -> Columns:
        """Without the part's labels. Empty where the frame was not computed or has no such rows."""
        frame = getattr(self.findings, name)
        if frame is None:
            return {}
        if name not in self._split:
            parts = self.findings.parts
            own = frame.iloc[:, len(parts[0].labels) :] if name in _LABELLED else frame
            starts = np.searchsorted(frame.index, np.arange(len(parts) + 1))
            self._split[name] = _arrays(own), starts.tolist()
        columns, edges = self._split[name]
        return {key: values[edges[part] : edges[part + 1]] for key, values in columns.items()}


def _arrays(frame: pd.DataFrame) -> Columns:
    columns = {
        name: values.to_numpy()
        if values.dtype in (np.float64, np.int64)
        else values.to_numpy(object)
        for name, values in frame.items()
    }
    if "significance" in frame:
        columns["verdict"] = verdict_signs(frame)
    return columns


def rows_of(columns: Columns) -> Iterator[Row]:
    for values in zip(*(column.tolist() for column in columns.values()), strict=True):
        yield dict(zip(columns, values, strict=True))


@dataclass(frozen=True)
class Standing:
    frames: Frames
    number: int
    digits: int | None

    @property
    def findings(self) -> Findings:
        return self.frames.findings

    @property
    def part(self) -> Part:
        return self.findings.parts[self.number]

    def columns(self, name: str) -> Columns:
        return self.frames.of_part(name, self.number)

    def rows(self, name: str) -> list[Row]:
        return list(rows_of(self.columns(name)))

    @cached_property
    def ranking(self) -> list[Row]:
        return self.rows("ranking")

    @cached_property
    def places(self) -> dict[Hashable, int]:
        return {row["algorithm"]: place for place, row in enumerate(self.ranking)}

    @cached_property
    def names(self) -> list[str]:
        return [label(algorithm) for algorithm in self.places]

    @property
    def baseline(self) -> int | None:
        """Its place, unless it has no runs in this part."""
        return self.places.get(self.findings.baselines[self.number])

    @property
    def focus(self) -> int | None:
        return None if self.findings.focus is None else self.places.get(self.findings.focus)

    @cached_property
    def shown(self) -> list[int]:
        """The places of the algorithms that the large tables show."""
        if len(self.names) <= _MOST_IN_FULL:
            return list(range(len(self.names)))
        return sorted({*range(_BEST_FEW), self.baseline or 0, self.focus or 0})

    @cached_property
    def pairs(self) -> Comparisons:
        return Comparisons(self.columns("pairs"), self.places)

    @cached_property
    def family(self) -> Comparisons:
        """The comparisons that the report is about: with the focus, or else all."""
        if self.focus is None:
            return self.pairs
        return Comparisons(self.columns("versus"), self.places)

    @cached_property
    def suite(self) -> Comparisons | None:
        columns = self.columns("suite")
        return Comparisons(columns, self.places) if len(columns.get("x", ())) else None

    @cached_property
    def omnibus(self) -> Row | None:
        """With two algorithms it would only repeat the pair's test."""
        rows = self.rows("omnibus")
        return rows[0] if rows and rows[0]["k"] > 2 and not np.isnan(rows[0]["p_value"]) else None

    @cached_property
    def leaderboard(self) -> list[Row]:
        """The rows that have an estimate, best first."""
        return [row for row in self.rows("leaderboard") if not np.isnan(row["estimate"])]

    @cached_property
    def decimals(self) -> int | None:
        if self.digits is not None:
            return self.digits
        return decimals_for(self.columns("ranking")["mean"], self.pairs.columns["diff_mean"])

    def record(self, pair: Pair) -> tuple[int, int, int]:
        """In the part's units. A pair that shares one of its datasets was tested within that."""
        if self.part.datasets == 1 or pair.method.design in (Design.DATASETS, Design.SUITE):
            return pair.record
        gain = pair.mean if self.part.higher_better else -pair.mean
        return int(gain > 0), int(gain == 0), int(gain < 0)

    def score(self, value: float) -> Value:
        return number(value, self.decimals, may_vanish=self.digits is not None)


def standings(findings: Findings, digits: int | None = None) -> list[Standing]:
    frames = Frames(findings)
    return [Standing(frames, number, digits) for number in range(len(findings.parts))]
