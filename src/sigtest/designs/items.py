"""The items of a test set. They may come in clusters, and may be scored by several runs."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sigtest.designs.design import Description, Procedure, ScoreTable, Summary
from sigtest.designs.samples import Pairs
from sigtest.designs.within_dataset import PairedUnits
from sigtest.notes import Note
from sigtest.scores.scores import Scores, is_not_binary
from sigtest.stats.arrays import Bools, Floats, Ints, quotient
from sigtest.stats.differences import Differences
from sigtest.stats.estimates import (
    Estimate,
    RunSpread,
    clustered_estimate,
    independent_estimate,
    with_run_variation,
)
from sigtest.stats.omnibus.anova_type import Covariance, paired_covariance


class Items(PairedUnits):
    """The standard error over items or clusters, plus the variation between training runs."""

    t_test = Procedure("item_t", "item-level t-test", ("Student 1908", "Bell and McCaffrey 2002"))
    omnibus_test = Procedure("item_anova", "item-level ANOVA-type test", ("Brunner et al. 1997",))
    units_phrase = "items"
    distribution_free_test = "mcnemar"

    @staticmethod
    def applies_to(scores: Scores) -> bool:
        return scores.unit == "item"

    @property
    def clustered(self) -> bool:
        return "cluster" in self.scores.labels

    @property
    def description(self) -> Description:
        return Description(
            self.scores.unit,
            ranked_by_mean=True,
            allows_for_clusters=self.clustered,
            allows_for_runs=self.scores.runs is not None,
        )

    @property
    def dependence_note(self) -> str | None:
        return Note.DEPENDENT_ITEMS if self.clustered or self.scores.runs is not None else None

    def estimate(self, d: Differences, algorithms: Sequence[Ints], dataset: Ints) -> Estimate:
        scores = self.scores
        if self.clustered:
            estimate = clustered_estimate(d, scores.gather_columns(scores.starts_cluster, dataset))
        else:
            estimate = independent_estimate(d)
        if scores.runs is None:
            return estimate
        sides = [self._runs_of(side, dataset) for side in algorithms]
        single = [side.n < 2 for side in sides]
        estimate = with_run_variation(estimate, sides)
        # Two single runs are compared as the two models that they are, so nothing is left out.
        assumptions = estimate.assumptions._replace(single_run=np.logical_xor.reduce(single))
        return estimate._replace(assumptions=assumptions)

    def covariance(self, table: ScoreTable, dataset: int) -> Covariance:
        starts = self.scores.starts_cluster[self.scores.columns_of(dataset)]
        cluster = np.cumsum(starts)[table.columns - self.scores.dataset_starts[dataset]]
        covariance = paired_covariance(table.values, table.tolerance, cluster)
        return covariance._replace(runs=self._runs_of(table.algorithms, dataset))

    def correlations(self, dataset: int) -> Floats:
        correlations = super().correlations(dataset)
        if self.scores.runs is not None:
            # The part of a mean's error that comes from its own runs is shared with no other mean.
            shared = self._share_from_items[:, dataset]
            correlations *= shared[:, None] * shared
            np.fill_diagonal(correlations, 1)
        return correlations

    def run_errors(self) -> tuple[Floats, Floats] | None:
        if (runs := self.scores.run_spread) is None:
            return None
        return quotient(runs.std, np.sqrt(runs.n)), np.maximum(runs.n - 1.0, 1)

    def summary(self, algorithm: Ints, dataset: Ints) -> Summary:
        """The spread of items is no error bar, so this gives that of the runs, if there are any."""
        runs = self._runs_of(algorithm, dataset)
        return (
            super().summary(algorithm, dataset)._replace(std=np.where(runs.n > 1, runs.std, np.nan))
        )

    def suits_distribution_free_test(self, pairs: Pairs, family_size: int, alpha: float) -> Bools:
        binary = self._independent_zeros_and_ones
        suits: Bools = binary[pairs.x, pairs.dataset] & binary[pairs.y, pairs.dataset]
        return suits

    def default_omnibus_test(self, dataset: int) -> str:
        binary = self._independent_zeros_and_ones[:, dataset].all()
        return "cochran_q" if binary else self.omnibus_test.name

    def _runs_of(self, algorithm: Ints, dataset: Ints | int) -> RunSpread:
        if (runs := self.scores.run_spread) is None:
            return RunSpread(np.zeros(len(algorithm)), np.ones(len(algorithm), dtype=np.int64))
        return RunSpread(runs.std[algorithm, dataset], runs.n[algorithm, dataset])

    @cached_property
    def _share_from_items(self) -> Floats:
        """``(algorithms, datasets)``: the standard error without the runs, over that with them."""
        run_errors = self.run_errors()
        assert run_errors is not None
        from_runs = quotient(run_errors[0], self.dataset_means.standard_error)
        share: Floats = np.sqrt((1 - from_runs**2).clip(0))
        return share

    @cached_property
    def _independent_zeros_and_ones(self) -> Bools:
        """``(algorithms, datasets)``: where one run scored each independent item 0 or 1."""
        scores = self.scores
        if self.clustered:
            return np.zeros((scores.n_algorithms, scores.n_datasets), dtype=bool)
        binary = ~np.logical_or.reduceat(
            is_not_binary(scores.values), scores.dataset_starts, axis=1
        )
        return binary if scores.run_spread is None else binary & (scores.run_spread.n <= 1)
