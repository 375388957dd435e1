"""Cross-validation and resampling, where the folds of a dataset share their training data."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sigtest.designs.design import Description, Procedure, ScoreTable
from sigtest.designs.within_dataset import PairedUnits
from sigtest.notes import Note
from sigtest.scores.scores import Scores
from sigtest.stats.arrays import Bools, Floats, Ints, quotient, starts_a_group
from sigtest.stats.differences import Differences
from sigtest.stats.estimates import (
    Assumptions,
    Estimate,
    corrected_estimate,
    guarded_ratio,
    with_variance_floor,
)
from sigtest.stats.omnibus.anova_type import Covariance, paired_covariance

MOST_PLAIN_FOLDS = 10  # with no repeat column, more than these could as well be resamples or seeds
_NADEAU, _GREENHOUSE = "Nadeau and Bengio 2003", "Greenhouse and Geisser 1959"


class Splits(NamedTuple):
    """How a cross-validation was run, as far as its labels and sizes tell."""

    folds: Ints
    repeats: Ints
    test_train_ratio: Floats  # NaN where it cannot be known
    assumed_folds: Ints  # the number of folds, where the ratio rests on their being one k-fold run


class PublishedFolds(PairedUnits):
    """The corrected standard error as Nadeau and Bengio published it."""

    t_test = Procedure("corrected_t", "corrected resampled t-test", (_NADEAU,))
    omnibus_test = Procedure(
        "corrected_anova", "corrected repeated-measures ANOVA", (_GREENHOUSE, _NADEAU)
    )
    units_phrase = "folds"
    forms_suites = False

    @staticmethod
    def applies_to(scores: Scores) -> bool:
        return scores.unit in ("fold", "repeat")

    @property
    def description(self) -> Description:
        return Description(self.scores.unit, allows_for_overlap=True)

    @property
    def dependence_note(self) -> str:
        return Note.UNCORRECTED

    def estimate(self, d: Differences, algorithms: Sequence[Ints], dataset: Ints) -> Estimate:
        splits = self.splits(np.stack(algorithms, axis=-1), dataset)
        assumptions = Assumptions(splits.test_train_ratio, splits.assumed_folds)
        return corrected_estimate(d, splits.test_train_ratio)._replace(assumptions=assumptions)

    def covariance(self, table: ScoreTable, dataset: int) -> Covariance:
        ratio, _ = self.omnibus_ratio(dataset, len(table.columns))
        return paired_covariance(table.values, table.tolerance, test_train_ratio=ratio)

    def omnibus_ratio(self, dataset: int, n: int) -> tuple[float, Assumptions]:
        splits = self.splits(np.arange(self.scores.n_algorithms)[None], np.array([dataset]))
        ratio = float(splits.test_train_ratio[0])
        return ratio, Assumptions(ratio, int(splits.assumed_folds[0]))

    def splits(self, algorithms: Ints, dataset: Ints) -> Splits:
        """Read the splits of each row of ``algorithms``, such as a pair, on its dataset.

        A fold counts if at least half of those that ran on the dataset have a row for it.
        """
        listed = self.scores.gather(self.scores.listed, algorithms, dataset[:, None])
        ran = np.maximum(listed.any(axis=2).sum(axis=1, keepdims=True), 1)
        folds, repeats = self._count_folds(2 * listed.sum(axis=1) >= ran, dataset)

        no_repeats = "repeat" not in self.scores.labels
        known = (folds > 1) & (folds <= MOST_PLAIN_FOLDS) if no_repeats else folds > 1
        from_folds = np.where(known, 1 / np.maximum(folds - 1, 1), np.nan)
        test_size = self._mean_size("n_test", algorithms, dataset)
        from_sizes = test_size / self._mean_size("n_train", algorithms, dataset)
        unsized = np.isnan(from_sizes)
        assumed_folds = folds * (unsized & known & no_repeats)
        return Splits(folds, repeats, np.where(unsized, from_folds, from_sizes), assumed_folds)

    def _count_folds(self, counted: Bools, dataset: Ints) -> tuple[Ints, Ints]:
        """The numbers of folds and of repeats among the ``(rows, units)`` columns that count."""
        scores = self.scores
        total = counted.sum(axis=-1)
        if "repeat" not in scores.labels:
            return total, np.ones_like(total)
        if "fold" not in scores.labels:
            return np.ones_like(total), total
        codes = np.where(counted, scores.gather_columns(scores.labels["fold"].codes, dataset), -1)
        distinct = (np.diff(np.sort(codes), prepend=-1) > 0).sum(axis=-1)
        starts_repeat = scores.gather_columns(self._starts_repeat, dataset)
        so_far = np.cumsum(counted, axis=-1)
        before_repeat = np.maximum.accumulate((so_far - counted) * starts_repeat, axis=-1)
        within_repeat: Ints = so_far - before_repeat
        # Folds numbered straight through the repeats would pass for one long cross-validation.
        folds = np.where(distinct == total, within_repeat.max(axis=-1), distinct)
        return folds, (counted & (within_repeat == 1)).sum(axis=-1)

    @cached_property
    def _starts_repeat(self) -> Bools:
        codes = self.scores.labels["repeat"].codes
        return starts_a_group([codes], len(codes))

    def _mean_size(self, role: str, algorithms: Ints, dataset: Ints) -> Floats | float:
        """The mean size, in which each fold counts once, however many algorithms ran on it."""
        table = self.scores.sizes.get(role, np.nan)
        if not isinstance(table, np.ndarray):
            return table
        sizes = self.scores.gather(table, algorithms, dataset[:, None])
        stated = ~np.isnan(sizes)
        by_fold = quotient(sizes.sum(axis=1, where=stated), stated.sum(axis=1))
        mean = quotient(by_fold.sum(axis=-1), (by_fold > 0).sum(axis=-1))
        return np.where(mean > 0, mean, np.nan)


class Folds(PublishedFolds):
    """The corrected standard error with a floor, so that repeats cannot shrink it too far."""

    t_test = Procedure(
        "guarded_t",
        "guarded corrected t-test",
        (_NADEAU,),
        "The guarded test is the corrected resampled t-test with a floor of 2r/(1 + r) on its "
        "variance factor 1/n + r, for n folds and a test/train ratio r",
    )
    omnibus_test = Procedure(
        "guarded_anova", "guarded repeated-measures ANOVA", (_GREENHOUSE, _NADEAU)
    )
    published = PublishedFolds

    def estimate(self, d: Differences, algorithms: Sequence[Ints], dataset: Ints) -> Estimate:
        published = super().estimate(d, algorithms, dataset)
        ratio = self._guarded_ratio(d.n, published.assumptions.test_train_ratio)
        estimate = with_variance_floor(published, d, ratio)
        if len(algorithms) == 2:
            return estimate
        # The interval of a share needs the number of independent scores that the folds are worth.
        return estimate._replace(n=1 / (1 / d.n + ratio))

    def omnibus_ratio(self, dataset: int, n: int) -> tuple[float, Assumptions]:
        published, assumptions = super().omnibus_ratio(dataset, n)
        ratio = float(self._guarded_ratio(n, published))
        return ratio, assumptions._replace(guarded=ratio > published)

    def _guarded_ratio(self, n: Ints | int, published: Floats | float) -> Floats:
        """Up to ten resamples that each test on a third of the data or more need no floor."""
        few_large_resamples = (self.scores.unit == "repeat") & (n <= 10) & (published >= 0.5)
        return np.where(few_large_resamples, published, guarded_ratio(n, published))
