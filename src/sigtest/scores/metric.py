"""What one part's scores measure: which way is better, and the options that are set by metric."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from sigtest.columns.measures import direction_of, higher_is_better, measure_of
from sigtest.columns.results import Results
from sigtest.columns.rows import Rows
from sigtest.columns.score_names import deciding_names
from sigtest.errors import Keyword, ResultsError
from sigtest.options import Amount
from sigtest.phrases import listing, shown
from sigtest.stats.arguments import is_number
from sigtest.stats.arrays import Ints

# Columns that state the direction, and whether True in them means that higher is better.
_DIRECTION_COLUMNS = {
    **dict.fromkeys(["higher_better", "higher_is_better", "greater_is_better"], True),
    **dict.fromkeys(["lower_better", "lower_is_better"], False),
}


@dataclass(frozen=True)
class Metric:
    """An option that maps metrics to values may use the label, the name or the score's column."""

    name: Hashable  # the name that tells the direction
    label: Hashable  # in the metric column; the name, where there is no such column
    score_column: Hashable
    direction_column: str | None  # a column such as higher_is_better
    share_higher: float  # the share of rows that it calls gains; NaN for a known measure
    higher_better_option: Any
    all_labels: Sequence[Hashable]  # of every part, so that a mistyped one can be told
    all_names: Sequence[Hashable]

    def pick(self, keyword: str, option: Any) -> Any:
        """This metric's value of an option that may be a mapping; None if that does not say."""
        if not isinstance(option, Mapping):
            return option
        value = option.get(self.label, option.get(self.name, option.get(self.score_column)))
        if value is None:
            known = {*self.all_labels, *self.all_names, self.score_column}
            if unknown := [name for name in option if name not in known]:
                raise ResultsError(
                    Keyword(keyword),
                    f" names {listing(unknown)}, but the metrics are "
                    f"{listing(self.all_labels, 12)}. Use those names.",
                )
        return value

    def amount(self, keyword: str, option: Amount, *, zero_allowed: bool = False) -> float:
        """This metric's rope, margin or difference."""
        amount = self.pick(keyword, option)
        if not is_number(amount) or amount < 0 or (amount == 0 and not zero_allowed):
            where = f" for {shown(self.name)}" if isinstance(option, Mapping) else ""
            raise ResultsError(
                Keyword(keyword),
                f" must be a number {'from' if zero_allowed else 'above'} 0 in the scores' "
                f"own units, such as 0.01, not {shown(amount)}{where}.",
            )
        return float(amount)

    @property
    def stated_direction(self) -> bool | None:
        """Whether higher is better, as the option says or else the direction column, if either."""
        given = self.pick("higher_better", self.higher_better_option)
        if given is not None:
            return bool(given)
        return bool(self.share_higher) if self.share_higher in (0, 1) else None

    @property
    def direction_is_evident(self) -> bool:
        """Whether the direction is stated or named, and is not just the custom for a "score"."""
        return self.stated_direction is not None or direction_of(self.name) is not None

    def higher_better(self, rows: Rows) -> bool:
        """The direction as stated, or else as the name says. An unknown name is refused."""
        if (stated := self.stated_direction) is not None:
            return stated
        if 0 < self.share_higher < 1:
            raise ResultsError(
                f"The column {shown(self.direction_column)} says that higher scores are better on "
                "some rows and lower scores on others, so they cannot be pooled as they stand. Add "
                "a 'metric' column that names each row's measure. The measures are then analysed "
                "apart, or together with ",
                Keyword("across_metrics", True),
                ".",
            )
        any_negative = bool((rows.scores < 0).any())
        if any_negative:
            self._refuse_mixed_signs(rows)
        return higher_is_better(self.name, any_negative and not (rows.scores > 0).any())

    def _refuse_mixed_signs(self, rows: Rows) -> None:
        """A loss that only some algorithms give negated would make those the winners."""
        measure = measure_of(str(self.name))
        if measure is None or measure.negative != "negated":
            return
        algorithm = rows.keys["algorithm"].codes
        below = np.bincount(algorithm, rows.scores < 0) > 0
        above = np.bincount(algorithm, rows.scores > 0) > 0
        negated = np.flatnonzero(below & ~above)
        if len(negated) and (above & ~below).any():
            culprit = rows.keys["algorithm"].of(negated)[0]
            raise ResultsError(
                f"{shown(self.name)} cannot be negative, but it is for {shown(culprit)} and not "
                "for others. Give all the scores one sign; or, if they are right as they stand, "
                "use ",
                Keyword("higher_better", False),
                ".",
            )


def read_metrics(
    results: Results, rows: Rows, parts: Sequence[Ints | slice], higher_better: Any
) -> list[Metric]:
    """The metric of each part. A part is given as the positions of its rows."""
    first_rows = np.array([0 if isinstance(at, slice) else at[0] for at in parts])
    part_labels = rows.part_labels(first_rows)
    names = deciding_names(results.long, part_labels, len(parts))
    labels = part_labels["metric"].tolist() if "metric" in part_labels else names
    all_labels, all_names = list(dict.fromkeys(labels)), list(dict.fromkeys(names))
    column = next((name for name in _DIRECTION_COLUMNS if name in results.long.table.names), None)
    flags = None if column is None else results.numbers(column, "higher_better")[rows.origin]

    metrics = []
    for name, label, at in zip(names, labels, parts, strict=True):
        share_higher = np.nan
        if column is not None and flags is not None and direction_of(name) is None:
            share = pd.Series(flags[at]).mean()
            share_higher = share if _DIRECTION_COLUMNS[column] else 1 - share
        metric = Metric(
            name=name,
            label=label,
            score_column=results.long.score_name,
            direction_column=column,
            share_higher=share_higher,
            higher_better_option=higher_better,
            all_labels=all_labels,
            all_names=all_names,
        )
        metrics.append(metric)
    return metrics
