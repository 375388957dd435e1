"""Each algorithm's own scores, and the design's standard error for any value derived from them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sigtest.columns.rows import Rows
from sigtest.data.alignment import opens
from sigtest.data.design import PAIRED_BY, Design, counters
from sigtest.data.experiment import Experiment
from sigtest.data.reduction import averaged, reduce
from sigtest.limits import MOST_AGGREGATED, check_means
from sigtest.stats.arrays import Bools, Floats, Ints, batches, places_in, starts_of
from sigtest.stats.differences import subtract
from sigtest.stats.estimates import (
    Runs,
    clustered_estimate,
    guarded_ratio,
    paired_estimate,
    with_runs,
)
from sigtest.stats.means import Means
from sigtest.stats.noise import DOUBLE_PRECISION, noise_of


class _Units(NamedTuple):
    """A value for each fold, run or item: where runs scored an item, their mean."""

    values: Floats
    sizes: Ints  # of each cell
    opens: Bools  # the first unit of each cluster; without clusters, each unit
    runs: Runs | None  # of each cell

    def means(self) -> Floats:
        means: Floats = np.add.reduceat(self.values, starts_of(self.sizes)) / self.sizes
        return means


@dataclass(frozen=True)
class Pool:
    """Scores in the order of their keys, none missing. A *cell* is one owner's on one dataset."""

    experiment: Experiment
    rows: Rows
    sizes: Ints  # how many rows each cell has
    place: Ints  # of each cell's algorithm in the lineup
    dataset: Ints

    @property
    def scores(self) -> Floats:
        return self.rows.scores

    @cached_property
    def noise(self) -> Floats:
        return self.rows.noise_at(self.experiment.aligned.precision)

    @cached_property
    def cell(self) -> Ints:
        """Each row's."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def key(self) -> Ints:
        """A number for each row, shared by those that may be compared with it."""
        return self.rows.numbered(*PAIRED_BY[self.experiment.within])[0]

    @property
    def clustered(self) -> bool:
        return self.experiment.within is Design.ITEMS and "cluster" in self.rows.keys

    @property
    def items_by_runs(self) -> bool:
        return self.experiment.runs is not None

    @cached_property
    def ratio(self) -> Floats:
        """Each cell's test/train ratio; 0 where there are no folds."""
        experiment, ratio = self.experiment, np.zeros(len(self.sizes))
        if experiment.within is Design.FOLDS:
            algorithm = experiment.lineup.algorithm[self.place]
            for _, cells in batches(experiment.replicates.size[self.dataset]):
                own = algorithm[cells]
                ratio[cells] = experiment.folds.of_pairs(self.dataset[cells], own, own).ratio
        return ratio

    @property
    def unknown_ratio(self) -> Bools:
        return np.isnan(self.ratio) & (self.sizes > 1)

    @property
    def single_run(self) -> Bools:
        """The cells whose items one run scored, where the experiment has runs."""
        if not self.items_by_runs:
            return np.zeros(len(self.sizes), dtype=bool)
        algorithm = self.experiment.lineup.algorithm[self.place]
        return self.experiment.items.runs(self.dataset, algorithm).n < 2

    @cached_property
    def counts(self) -> Ints:
        """Each cell's folds, runs or items."""
        return self._units(self.scores).sizes

    @cached_property
    def replicated(self) -> Bools:
        """The cells that have several runs, items or clusters."""
        units = self._units(self.scores)
        return np.add.reduceat(units.opens, starts_of(units.sizes), dtype=np.int64) > 1

    def rows_of(self, cells: Ints) -> Ints:
        sizes = self.sizes[cells]
        return np.repeat(starts_of(self.sizes)[cells], sizes) + places_in(sizes)

    def take(self, cells: Ints) -> "Pool":
        rows = self.rows.take(self.rows_of(cells))
        return Pool(
            self.experiment, rows, self.sizes[cells], self.place[cells], self.dataset[cells]
        )

    def keep(self, rows: Bools) -> "Pool":
        """With only these rows, and the cells that have any of them."""
        cells, sizes = np.unique(self.cell[rows], return_counts=True)
        kept = self.rows.take(rows)
        return Pool(self.experiment, kept, sizes, self.place[cells], self.dataset[cells])

    def means(self, values: Floats) -> Floats:
        """Each cell's mean of a value for each row."""
        return self._units(values).means()

    def estimates(self, values: Floats) -> Means:
        """The same means, with the error that new folds, runs or items would show."""
        units = self._units(values)
        error, df, size = np.empty((3, len(self.sizes)))
        for cells, at in _tables(units.sizes):
            table, ratio = units.values[at], self.ratio[cells]
            own = subtract(table, np.zeros_like(table), noise_of(table, DOUBLE_PRECISION))
            if self.clustered:
                estimate = clustered_estimate(own, units.opens[at])
            else:
                estimate = paired_estimate(own, ratio, guarded=True)
            size[cells] = 1 / (1 / estimate.draws + guarded_ratio(own.n, ratio))
            if units.runs is not None:
                runs = Runs(units.runs.std[cells], units.runs.n[cells])
                estimate = with_runs(estimate, runs, Runs(0 * runs.std, runs.n))
            error[cells], df[cells] = estimate.error, estimate.df
        return Means(units.means(), error, df, size)

    def run_errors(self, values: Floats) -> tuple[Floats, Floats]:
        """The part of each error that is the cell's own runs', and its degrees of freedom."""
        runs = self._units(values).runs
        if runs is None:
            estimates = self.estimates(values)
            return estimates.error, estimates.df
        return runs.std / np.sqrt(runs.n), np.maximum(runs.n - 1.0, 1)

    def _units(self, values: Floats) -> _Units:
        rows, cell, runs = self.rows, self.cell, None
        if not len(values):
            return _Units(values, self.sizes, np.zeros(0, dtype=bool), None)
        if self.items_by_runs:
            # Each cell is its own algorithm here, since a pool may hold one several times.
            own = replace(rows.with_keys(algorithm=counters(cell)), scores=values, noise=None)
            rows, runs = reduce(own, Design.ITEMS, DOUBLE_PRECISION)
            values, cell = rows.scores, rows.keys["algorithm"].codes
        sizes = np.bincount(cell)
        if runs is not None:
            runs = Runs(runs.std[starts_of(sizes)], runs.n[starts_of(sizes)])
        if self.clustered:
            return _Units(values, sizes, opens([cell, rows.keys["cluster"].codes], len(cell)), runs)
        return _Units(values, sizes, np.ones(len(cell), dtype=bool), runs)


def pool_of(experiment: Experiment) -> Pool:
    check_means(experiment.means_count, MOST_AGGREGATED, "An aggregate")
    rows = experiment.aligned.rows
    if experiment.runs is not None:
        rows = experiment.prepared.rows.in_order()
        rows, _ = averaged(rows, "repeat", experiment.aligned.precision)
    place = experiment.places(rows)
    dataset, _ = rows.numbered("dataset")
    order = rows.order()
    order = order[~np.isnan(rows.scores[order])]
    place, dataset = place[order], dataset[order]
    starts = np.flatnonzero(np.diff(place, prepend=-1) | np.diff(dataset, prepend=-1))
    sizes = np.diff(starts, append=len(order))
    return Pool(experiment, rows.take(order), sizes, place[starts], dataset[starts])


def _tables(sizes: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Cells of one size, and the ``(cells, size)`` positions of their units."""
    starts = starts_of(sizes)
    for size, cells in batches(sizes):
        yield cells, starts[cells, None] + np.arange(size)
