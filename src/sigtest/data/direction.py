"""Which way each part's scores point, and other options that may differ from metric to metric."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from sigtest.columns.labels import examples_of
from sigtest.columns.measures import direction_of, higher_is_better, measure_of
from sigtest.columns.results import Results
from sigtest.columns.rows import Rows
from sigtest.errors import Keyword, ResultsError
from sigtest.phrases import listing, shown
from sigtest.stats.arrays import Bools, Ints

# Columns that state the direction, and whether True in them means that higher is better.
_MARKS = dict.fromkeys(["higher_better", "higher_is_better", "greater_is_better"], True)
_MARKS |= dict.fromkeys(["lower_better", "lower_is_better"], False)


@dataclass(frozen=True)
class Measured:
    """What the scores of each part measure."""

    rows: Rows
    score_name: Hashable
    labels: "dict[Hashable, pd.Index[Any]]"
    names: list[Hashable]  # for each part, the name that decides
    marked: list[bool | None]  # the direction that the frame gives, where a name does not tell it

    @cached_property
    def part(self) -> Ints:
        """Each row's."""
        return self.rows.numbered()[0]

    def per_metric(self, keyword: str, value: Any) -> list[Any]:
        """An option that may map metrics to values, for each part; None where it is silent."""
        if not isinstance(value, Mapping):
            return [value] * len(self.names)
        metrics = self.labels["metric"].tolist() if "metric" in self.labels else self.names
        fallback = value.get(self.score_name)
        values = [
            value.get(metric, value.get(name, fallback))
            for metric, name in zip(metrics, self.names, strict=True)
        ]
        known = {*metrics, *self.names, self.score_name}
        unknown = [name for name in value if name not in known]
        if unknown and any(entry is None for entry in values):
            raise ResultsError(
                Keyword(keyword),
                f" names {listing(unknown)}, but the metrics are "
                f"{listing(dict.fromkeys(metrics), 12)}. Use those names.",
            )
        return values

    def higher_better(self, given: Any) -> Bools:
        """As ``given``, else by the measure's name. An unknown name is refused."""
        stated = self._stated(given)
        self._refuse_mixed_signs(stated)
        cases = list(zip(self.names, self._negative(), strict=True))
        unstated = (case for case, flag in zip(cases, stated, strict=True) if flag is None)
        read = {case: higher_is_better(*case) for case in dict.fromkeys(unstated)}
        flags = [
            read[case] if flag is None else flag for case, flag in zip(cases, stated, strict=True)
        ]
        return np.array(flags, dtype=bool)

    def evident(self, given: Any) -> Bools:
        """The parts whose direction is stated or named, and not merely the custom."""
        stated = self._stated(given)
        pairs = zip(stated, self.names, strict=True)
        return np.array(
            [flag is not None or direction_of(name) is not None for flag, name in pairs]
        )

    def _stated(self, given: Any) -> list[bool | None]:
        pairs = zip(self.per_metric("higher_better", given), self.marked, strict=True)
        return [marked if flag is None else flag for flag, marked in pairs]

    def _refuse_mixed_signs(self, stated: list[bool | None]) -> None:
        """A loss that only some algorithms give negated would make those the winners."""
        scores = self.rows.scores
        if not (scores < 0).any():
            return
        entry, count = self.rows.numbered("algorithm")
        below, above = (np.bincount(entry, side, count) > 0 for side in (scores < 0, scores > 0))
        examples = examples_of(entry, count)
        negated, plain = examples[below & ~above], examples[above & ~below]
        for row in negated[np.isin(self.part[negated], self.part[plain])].tolist():
            name, measure = self.names[self.part[row]], measure_of(str(self.names[self.part[row]]))
            if stated[self.part[row]] is None and measure and measure.negative == "negated":
                raise ResultsError(
                    f"{shown(name)} cannot be negative, but it is for "
                    f"{self.rows.label('algorithm', row)} and not for others. Give all the scores "
                    "one sign; or, if they are right as they stand, use ",
                    *(Keyword("higher_better", False), "."),
                )

    def _negative(self) -> list[bool]:
        scores, count = self.rows.scores, len(self.names)
        if not (below := scores < 0).any():
            return [False] * count
        any_below, any_above = (
            np.bincount(self.part, side, count) > 0 for side in (below, scores > 0)
        )
        negative: list[bool] = (any_below & ~any_above).tolist()
        return negative


def read_measures(results: Results, rows: Rows) -> Measured:
    examples = examples_of(*rows.numbered()) if rows.parts else np.zeros(1, dtype=np.int64)
    labels = rows.part_labels(examples)
    names = results.measures(labels, len(examples))
    return Measured(rows, results.score_name, labels, names, _marked(results, rows, names))


def _marked(results: Results, rows: Rows, names: list[Hashable]) -> list[bool | None]:
    """What a column like ``higher_better`` says throughout each part whose measure is unknown."""
    column = next((name for name in _MARKS if name in results.frame.columns), None)
    if column is None:
        return [None] * len(names)
    flags = pd.Series(results.numbers(column, "higher_better")[rows.origin])
    shares = flags.groupby(rows.numbered()[0]).mean()
    return [
        bool(share) == _MARKS[column] if share in (0, 1) and direction_of(name) is None else None
        for name, share in zip(names, shares, strict=True)
    ]
