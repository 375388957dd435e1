"""What one part's scores measure: which way is better, and the options that are set by metric."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sigtest.columns.directions import direction_columns, says_higher
from sigtest.columns.measures import (
    direction_of,
    direction_question,
    higher_is_better,
    is_neutral,
    measure_of,
)
from sigtest.columns.results import Results
from sigtest.columns.rows import Rows
from sigtest.columns.score_names import deciding_names
from sigtest.errors import Answer, Keyword, ResultsError
from sigtest.options import Amount
from sigtest.phrases import listing, shown
from sigtest.stats.arguments import is_number
from sigtest.stats.arrays import Floats, Ints

# An unbiased estimate of a distance can fall below 0 now and then: up to this share of the time.
_NOW_AND_THEN = 0.25


@dataclass(frozen=True)
class Metric:
    """An option that maps metrics to values may use the label, the name or the score's column."""

    name: Hashable  # the name that tells the direction
    label: Hashable  # in the metric column; the name, where there is no such column
    score_column: Hashable
    direction_column: Hashable | None  # a column such as higher_is_better
    column_says: frozenset[bool]  # what that column says on this part's rows: is higher better?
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
    def title(self) -> str:
        """The measure's name, or nothing if it is as neutral as "score"."""
        name = str(self.name).encode(errors="backslashreplace").decode().strip()
        return "" if is_neutral(name) else name

    @property
    def direction_is_evident(self) -> bool:
        """Whether the direction is stated or named, and is not just the custom for a "score"."""
        given = self.pick("higher_better", self.higher_better_option)
        return (
            given is not None or len(self.column_says) == 1 or direction_of(self.name) is not None
        )

    def higher_better(self, rows: Rows) -> bool:
        """The direction as the option, a column or the name says. Contradictions are refused."""
        several = len(self.all_names) > 1
        given = self.pick("higher_better", self.higher_better_option)
        if given is not None:
            if several and not isinstance(self.higher_better_option, Mapping):
                self._refuse_turning(rows, bool(given))
            return bool(given)
        if len(self.column_says) > 1:
            raise ResultsError(
                f"The column {shown(self.direction_column)} says that higher scores are better on "
                "some rows and lower scores on others, so they cannot be pooled as they stand. Add "
                "a 'metric' column that names each row's measure. The measures are then analysed "
                "apart, or together with ",
                Keyword("across_metrics", True),
                ".",
            )
        if contradiction := self._impossible_signs(rows) or self._contradicting_column(rows):
            raise direction_question(self.name, contradiction, several)
        if self.column_says:
            return any(self.column_says)
        return higher_is_better(self.name, _all_negative(rows.scores), several)

    def _named_direction(self, rows: Rows) -> bool | None:
        """Whether higher is better by the name and the scores' sign; None if they do not say."""
        measure, negative = measure_of(str(self.name)), _all_negative(rows.scores)
        if measure is None or (negative and measure.negative == "unclear"):
            return None
        return measure.points_up(negative)

    def _refuse_turning(self, rows: Rows, given: bool) -> None:
        """One direction for several metrics is usually meant for the unknown ones among them."""
        if self._named_direction(rows) is (not given):
            unknown = {name: given for name in self.all_names if direction_of(name) is None}
            meaning = f"only {listing(unknown)}" if unknown else "none: each follows its name"
            every = dict.fromkeys(self.all_names, given)
            raise ResultsError.asking(
                f"One direction is given for several metrics, but {'lower' if given else 'higher'} "
                f"{shown(self.name)} is better. Which metrics is it meant for?",
                [
                    Answer(meaning, {"higher_better": unknown or None}),
                    Answer(f"all, also {shown(self.name)}", {"higher_better": every}),
                ],
            )

    def _contradicting_column(self, rows: Rows) -> str:
        if not self.column_says or (named := self._named_direction(rows)) in (
            None,
            *self.column_says,
        ):
            return ""
        return (
            f"By its name, {'higher' if named else 'lower'} {shown(self.name)} is better, but the "
            f"column {shown(self.direction_column)} says the opposite."
        )

    def _impossible_signs(self, rows: Rows) -> str:
        """Say so if a loss is negative here and positive there, or a negated loss is positive."""
        measure = measure_of(str(self.name))
        if measure is None or not (measure.negated or measure.negative == "negated"):
            return ""
        losses = -rows.scores if measure.negated else rows.scores
        if not (losses < 0).any() or (_all_negative(losses) and not measure.negated):
            return ""
        algorithm = rows.keys["algorithm"]
        below, above = (np.bincount(algorithm.codes, side) > 0 for side in (losses < 0, losses > 0))
        seldom = (losses < 0).mean() < _NOW_AND_THEN and not measure.negated
        if seldom and not (below & ~above).any():
            return ""
        culprits = np.flatnonzero(below & ~above if (below & ~above).any() else below)
        return (
            f"{shown(self.name)} cannot be {'positive' if measure.negated else 'negative'}, but it "
            f"is for {listing(algorithm.of(culprits))}."
        )


def _all_negative(scores: Floats) -> bool:
    return bool((scores < 0).any() and not (scores > 0).any())


def read_metrics(
    results: Results, rows: Rows, parts: Sequence[Ints | slice], higher_better: Any
) -> list[Metric]:
    """The metric of each part. A part is given as the positions of its rows."""
    first_rows = np.array([0 if isinstance(at, slice) else at[0] for at in parts])
    part_labels = rows.part_labels(first_rows)
    names = deciding_names(results.long, part_labels, len(parts))
    labels = part_labels["metric"].tolist() if "metric" in part_labels else names
    all_labels, all_names = list(dict.fromkeys(labels)), list(dict.fromkeys(names))
    table = results.long.table
    columns = direction_columns(table)
    said = [says_higher(table, at)[rows.origin] for at in columns]
    return [
        Metric(
            name=name,
            label=label,
            score_column=results.long.score_name,
            direction_column=table.names[columns[0]] if columns else None,
            column_says=frozenset(
                higher for higher in (True, False) for own in said if (own[at] == higher).any()
            ),
            higher_better_option=higher_better,
            all_labels=all_labels,
            all_names=all_names,
        )
        for name, label, at in zip(names, labels, parts, strict=True)
    ]
