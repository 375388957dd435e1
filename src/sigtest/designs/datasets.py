"""Many datasets, each of which is one observation. The verdict is about datasets like these."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Self

import numpy as np

from sigtest.designs.design import Description, Design, ScoreTable, SharedBy
from sigtest.designs.samples import PairedSample, Pairs
from sigtest.designs.shared_runs import error_of_run_means
from sigtest.designs.within_dataset import IndependentUnits, WithinDataset
from sigtest.scores.scores import DatasetMeans, Scores
from sigtest.stats.arrays import Bools, Floats, Ints, dot, in_chunks
from sigtest.stats.differences import Differences, subtract
from sigtest.stats.estimates import Estimate, growth_of, independent_estimate, sample_mean
from sigtest.stats.p_values import significant
from sigtest.stats.pairs.signed_rank import smallest_sign_flip_p

MANY_DATASETS = 6  # with fewer, the approximations of the omnibus rank tests are poor


class AcrossDatasets(Design):
    """A design that compares the algorithms' means on each dataset."""

    def __init__(self, within: WithinDataset) -> None:
        self.within = within
        self.scores = within.scores

    @abstractmethod
    def with_added_datasets(
        self, estimate: Estimate, old: Differences, new: Differences
    ) -> Estimate:
        """The estimate once losses imputed for failed datasets have joined the differences."""

    def with_scores(self, scores: Scores) -> Self:
        return type(self)(self.within.with_scores(scores))

    def by_runs(self, pairs: Pairs, estimate: Estimate) -> Estimate | None:
        if self.scores.residuals_by_run is None:
            return None
        sides = [(self.within, pairs.x), (self.within, pairs.y)]
        shared = self.scores.ran[pairs.x] & self.scores.ran[pairs.y]
        return self._with_run_error(estimate, *error_of_run_means(sides, shared))

    def _with_run_error(self, estimate: Estimate, standard_error: Floats, df: Floats) -> Estimate:
        """The estimate with the runs' standard error, which more datasets would not shrink."""
        growth = growth_of(estimate)._replace(floor_se=standard_error)
        return estimate._replace(standard_error=standard_error, df=df, growth=growth)

    def batches(self, dataset: Ints) -> Iterator[Ints]:
        return in_chunks(np.arange(len(dataset)), self.scores.n_datasets)

    def own_scores(self, algorithm: Ints, dataset: Ints) -> tuple[Floats, Floats]:
        means = self.scores.means
        return means.values.take(algorithm, axis=0), means.tolerance.take(algorithm, axis=0)

    def paired_means(self, pairs: Pairs) -> PairedSample:
        """Each pair's means on each dataset. Paired units count only if both have them."""
        if self.scores.complete:
            x, x_tolerance = self.own_scores(pairs.x, pairs.dataset)
            y, y_tolerance = self.own_scores(pairs.y, pairs.dataset)
            used = np.full(len(x), 2 * self.scores.values.shape[1])
        else:
            x, x_tolerance, x_counts = self._means_on_shared_units(pairs.x, pairs.y)
            y, y_tolerance, y_counts = self._means_on_shared_units(pairs.y, pairs.x)
            used = ((x_counts + y_counts) * ((x_counts > 0) & (y_counts > 0))).sum(axis=-1)
        return PairedSample(x, y, subtract(x, y, x_tolerance + y_tolerance), used)

    @np.errstate(invalid="ignore")
    def _means_on_shared_units(self, own: Ints, partner: Ints) -> DatasetMeans:
        """One side's means, taken afresh on each dataset where its partner lacks some units."""
        scores = self.scores
        means = DatasetMeans._make(table.take(own, axis=0) for table in scores.means)
        pair, dataset = np.nonzero(self._lacks_some_units[partner] & (means.counts > 0))
        values, tolerance = scores.zero_filled
        for batch in scores.batches(dataset):
            at = pair[batch], dataset[batch]
            mine = own[at[0]], at[1]
            shared = scores.gather(scores.scored, partner[at[0]], at[1])
            shared &= scores.gather(scores.scored, *mine)
            weights = shared.astype(np.float64)
            means.counts[at] = counts = np.einsum("ij->i", weights)
            means.values[at] = dot(scores.gather(values, *mine), weights) / counts
            means.tolerance[at] = dot(scores.gather(tolerance, *mine), weights) / counts
        return means

    @cached_property
    def _lacks_some_units(self) -> Bools:
        """``(algorithms, datasets)``: where there are scores for only some of the paired units."""
        counts = self.scores.means.counts
        return (counts > 0) & (counts < self.scores.dataset_sizes) & self.scores.paired

    def table(self, dataset: int, shared_by: SharedBy) -> ScoreTable:
        means = self._on_units_shared_by(shared_by).means
        algorithms = np.flatnonzero(self.scores.totals)
        datasets = np.flatnonzero(means.counts.any(axis=0))
        at = algorithms[:, None], datasets
        used = int(means.counts.sum())
        return ScoreTable(means.values[at], means.tolerance[at], algorithms, datasets, used)

    def on_common_units(self) -> Self:
        return self.with_scores(self._on_units_shared_by(SharedBy.ALL))

    def _on_units_shared_by(self, shared_by: SharedBy) -> Scores:
        """A dataset's means are comparable only over the units that all who ran on it have."""
        scores = self.scores
        if shared_by is SharedBy.ANY:
            return scores
        if shared_by is SharedBy.TWO:
            return scores.on_units_shared_by(np.maximum(scores.ran.sum(axis=0), 2))
        return scores.on_units_shared_by(np.full(scores.n_datasets, scores.algorithms_scored))


class Datasets(AcrossDatasets):
    """The standard error is Student's, from how the differences vary between the datasets."""

    t_test = IndependentUnits.t_test
    omnibus_test = IndependentUnits.omnibus_test
    distribution_free_test = "wilcoxon"

    @property
    def description(self) -> Description:
        return Description(self.scores.unit, across_datasets=True)

    def compare(self, pairs: Pairs) -> tuple[PairedSample, Estimate]:
        sample = self.paired_means(pairs)
        return sample, independent_estimate(sample.differences)

    def mean(self) -> Estimate:
        return sample_mean(self.scores.means.values)

    def with_added_datasets(
        self, estimate: Estimate, old: Differences, new: Differences
    ) -> Estimate:
        return independent_estimate(new)

    def suits_distribution_free_test(self, pairs: Pairs, family_size: int, alpha: float) -> Bools:
        """Wilcoxon's test needs enough datasets for a clean sweep to survive the correction."""
        shared = count_shared(self.scores.ran, pairs)
        return significant(family_size * smallest_sign_flip_p(shared), alpha)

    def default_omnibus_test(self, dataset: int) -> str:
        many = np.count_nonzero(self.scores.ran.any(axis=0)) >= MANY_DATASETS
        return "friedman" if many else self.omnibus_test.name


def count_shared(marked: Bools, pairs: Pairs) -> Ints:
    """For each pair, the datasets that an ``(algorithms, datasets)`` array marks for both."""
    counts = np.full(len(pairs.x), marked.shape[1])
    if not marked.all():
        for chunk in in_chunks(np.arange(len(counts)), marked.shape[1]):
            counts[chunk] = (marked[pairs.x[chunk]] & marked[pairs.y[chunk]]).sum(axis=-1)
    return counts
