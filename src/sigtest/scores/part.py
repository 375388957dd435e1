"""One part of the results: its rows, what they measure, and what was done to them."""

import unicodedata
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sigtest.columns.labels import Labels
from sigtest.columns.measures import has_one_scale, limits_of
from sigtest.columns.results import Results
from sigtest.columns.rows import Rows
from sigtest.errors import ResultsError
from sigtest.limits import check_cells
from sigtest.phrases import listing, shown, suggestion
from sigtest.scores.metric import Metric
from sigtest.scores.missing import with_worst
from sigtest.scores.scales import typical_scores
from sigtest.scores.scores import Scores, align, is_not_binary
from sigtest.scores.units import UnitRows, one_row_per_unit, shared_keys
from sigtest.stats.arrays import Bools, Floats, Ints
from sigtest.stats.scales import scales_differ


class Preparation(NamedTuple):
    """What was done to a part's scores before any test."""

    kept: int | None = None  # the number of algorithms, where only some were asked for
    fallback: str | None = None
    missing: str = "auto"
    filled: int = 0  # the runs that took the fallback's score, or the worst
    across_metrics: bool = False
    normalized: str | None = None  # "relative", "minmax" or "anchors"


@dataclass(frozen=True, eq=False)
class Part:
    """The results for one metric and one value of each ``by`` column.

    ``scores`` is the table that tests work on. It is laid out when it is first used, and the
    direction is read when it is first used, because some methods need neither.
    """

    results: Results
    labels: Mapping[Hashable, Labels]  # this part's one label in the metric and ``by`` columns
    metric: Metric
    unit: str  # as in Scores
    algorithms: Ints  # their codes, in rising order; each is one row of ``scores``
    rows: Rows  # after missing runs were filled and the scores rescaled
    unfilled_rows: Rows  # before that
    fallback_rows: Rows | None  # those of the algorithm whose scores fill the gaps
    sizes: Mapping[str, float]  # n_train and n_test, where they were given as numbers
    preparation: Preparation
    imposed_direction: bool | None  # set where anchors or negation have overruled the metric

    @cached_property
    def unit_rows(self) -> UnitRows:
        return one_row_per_unit(self.rows, self.unit, self.results.precision)

    @cached_property
    def scores(self) -> Scores:
        return align(self.unit_rows, self.unit, self.algorithms, self.results.precision, self.sizes)

    @cached_property
    def relative_scores(self) -> Scores:
        """The scores divided by the typical score of their dataset."""
        return self.relative(self.scores)

    def relative(self, scores: Scores) -> Scores:
        return scores.divided_by(np.nan_to_num(self.typical_scores, nan=1.0))

    @cached_property
    def scores_and_filled(self) -> Scores:
        """The table, and below it a copy in which each failed run has taken the worst score."""
        keys = shared_keys(self.unit)
        filled = with_worst(
            self.rows, self.higher_better, keys, self.limits, shared_scale=self.shared_scale
        )
        return self.scores.followed_by(replace(self, rows=filled).scores)

    def with_failed_as(self, score: float) -> "Part":
        """This part with another score for the failed runs that have taken the worst."""
        if self.rows.failed is None:
            return self
        scores = np.where(self.rows.failed, score, self.rows.scores)
        return replace(self, rows=replace(self.rows, scores=scores))

    @property
    def worse_than_any(self) -> float:
        """A score that loses clearly to every other."""
        size = 1000 * (np.nanmax(np.abs(self.rows.scores), initial=0.0) or 1.0)
        return float(-size if self.higher_better else size)

    @cached_property
    def limits(self) -> tuple[float, float]:
        """The lowest and highest score that the measure can have."""
        if self.preparation.normalized or self.preparation.across_metrics:
            return -np.inf, np.inf
        return limits_of(self.metric.name, self.rows.scores)

    @property
    def measure(self) -> str:
        """The name of what was measured, or nothing if it has none or they are several."""
        return "" if self.preparation.across_metrics else self.metric.title

    @property
    def rescaled_direction(self) -> bool | None:
        """Whether higher is better, if the scores no longer point as their metric does."""
        return True if self.preparation.normalized == "minmax" else self.imposed_direction

    @cached_property
    def higher_better(self) -> bool:
        if self.rescaled_direction is not None:
            return self.rescaled_direction
        return self.metric.higher_better(self.rows)

    @cached_property
    def typical_scores(self) -> Floats:
        return typical_scores(self.unit_rows.rows)

    @cached_property
    def n_datasets(self) -> int:
        """How many datasets have any row, with a score or without."""
        return self.rows.numbered("dataset")[1]

    @cached_property
    def shared_scale(self) -> bool:
        """Whether the scores of different datasets can be averaged as they are."""
        if self.preparation.normalized or has_one_scale(self.metric.name) or self.n_datasets == 1:
            return True
        # Scores of 0 and 1 are accuracies, whatever they are called.
        return not (scales_differ(self.typical_scores) and is_not_binary(self.rows.scores).any())

    @cached_property
    def has_failed_runs(self) -> Bools:
        """For each algorithm, whether any of its rows has no score."""
        return self.count_rows(np.isnan(self.rows.scores)) > 0

    @property
    def filled(self) -> Ints:
        """For each algorithm, how many of its runs were given a score."""
        if self.rows.filled is None:
            return np.zeros(len(self.algorithms), dtype=np.int64)
        return self.count_rows(self.rows.filled)

    def count_rows(self, marked: Bools) -> Ints:
        """For each algorithm, how many of its rows are marked."""
        labels = self.rows.keys["algorithm"]
        return np.bincount(labels.codes[marked], minlength=labels.size)[self.algorithms]

    @cached_property
    def all_algorithms(self) -> "pd.Index[Any]":
        """The names of the algorithms of every part. An algorithm's code is its position here."""
        return self.rows.keys["algorithm"].of(slice(None))

    def code_of(self, algorithm: Hashable) -> int:
        """The code of an algorithm that the user has named."""
        return code_of(self.all_algorithms, algorithm)

    def including(self, codes: Sequence[int]) -> "Part":
        """This part, with an empty row in its table for each of these algorithms that it lacks."""
        algorithms = np.union1d(self.algorithms, codes)
        return (
            self
            if len(algorithms) == len(self.algorithms)
            else replace(self, algorithms=algorithms)
        )

    def only(self, codes: Sequence[int]) -> "Part":
        """This part, with rows in its table for these algorithms alone."""
        return replace(self, algorithms=np.unique(codes))

    @property
    def dataset_labels(self) -> Labels:
        """The label of each dataset of ``scores``. A frame with no dataset column has "all"."""
        scores = self.scores
        if "dataset" in scores.labels:
            return scores.labels["dataset"].take(scores.dataset_starts)
        first = np.zeros(1, dtype=np.int64)
        return Labels(first, pd.Index(["all"]).array, first, [])

    @property
    def label_values(self) -> dict[Hashable, Hashable]:
        return {name: labels.of(labels.codes).tolist()[0] for name, labels in self.labels.items()}

    def where(self, dataset: int | None = None) -> str:
        """Words that place a message in this part or one of its datasets: " in metric 'auc'"."""
        labels = self.label_values
        if dataset is not None and "dataset" in self.rows.keys.keys() - self.rows.splitting:
            labels["dataset"] = self.dataset_labels.of(self.dataset_labels.codes)[dataset]
        phrases = [f"{name} {shown(value)}" for name, value in labels.items()]
        return f" in {', '.join(phrases)}" if phrases else ""


def code_of(algorithms: "pd.Index[Any]", algorithm: Hashable) -> int:
    """The position of an algorithm that the user has named, in whichever Unicode form."""
    known = algorithms.tolist()
    if algorithm in known:
        return known.index(algorithm)
    if isinstance(algorithm, str):
        wanted = unicodedata.normalize("NFC", algorithm)
        for code, name in enumerate(known):
            if isinstance(name, str) and unicodedata.normalize("NFC", name) == wanted:
                return code
    raise ResultsError(
        f"There is no algorithm {shown(algorithm)}.{suggestion(algorithm, known)} "
        f"The algorithms are {listing(known, 12)}."
    )


def count_cells(parts: Sequence[Part]) -> int:
    """How many cells the tables of these parts have together, counted without laying them out."""
    return sum(len(part.algorithms) * part.unit_rows.columns for part in parts)


def check_total_size(parts: Sequence[Part]) -> None:
    """Refuse parts whose tables are too large together. Each table checks its own size."""
    if len(parts) > 1:
        check_cells(count_cells(parts), f"The tables of {len(parts):,} parts")


def count_means(parts: Sequence[Part]) -> int:
    """How many means there would be if each algorithm of a part had run on all its datasets."""
    return sum(len(part.algorithms) * part.n_datasets for part in parts)
