"""Each part's algorithms on the datasets that they all have, with like parts taken together."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sigtest.data.correlations import correlations
from sigtest.data.design import LARGEST_SUITE, Design
from sigtest.data.items import graded
from sigtest.data.pool import Pool
from sigtest.stats.arrays import Bools, Floats, Ints, starts_of
from sigtest.stats.means import Means, sample_mean, suite_mean
from sigtest.stats.ranks import rank

_BATTLES_AT_ONCE = 1_000_000


class Kind(NamedTuple):
    """What the parts of one board have in common."""

    algorithms: int
    datasets: int
    over_runs: bool
    higher_better: bool
    measure: Hashable
    shared_scale: bool
    right_or_wrong: bool  # items, each scored 0 or 1
    ceiling: float  # the first of 1, 100 and infinity that no score is above
    baseline: int  # its place among the algorithms; −1 for none


@dataclass(frozen=True)
class Board:
    """Its tables are ``(parts, algorithms, datasets)``, and its pool's cells lie in that order."""

    kind: Kind
    parts: Ints
    pool: Pool

    def table(self, cells: Floats) -> Floats:
        return cells.reshape(len(self.parts), self.kind.algorithms, self.kind.datasets)

    @cached_property
    def places(self) -> Ints:
        """Of its algorithms in the lineup, part by part."""
        return self.pool.place[:: self.kind.datasets]

    @cached_property
    def means(self) -> Floats:
        return self.table(self.pool.means(self.pool.scores))

    @cached_property
    def noise(self) -> Floats:
        return self.table(self.pool.means(self.pool.noise))

    @cached_property
    def estimates(self) -> Means:
        return self.estimates_of(self.pool.scores)

    @property
    def gains(self) -> Floats:
        """The means, turned so that higher is better."""
        return self.means if self.kind.higher_better else -self.means

    @cached_property
    def wins(self) -> Floats:
        """How many rivals each algorithm beats on each dataset, with ties as halves."""
        return rank(self.gains.swapaxes(1, 2), self.noise.swapaxes(1, 2)).swapaxes(1, 2) - 1

    @property
    def units(self) -> Ints:
        """Each algorithm's datasets; or, where there is one, its folds, runs or items."""
        if self.kind.datasets > 1:
            return np.full(len(self.places), self.kind.datasets)
        return self.pool.counts

    @property
    def unknown_ratio(self) -> Bools:
        """For each algorithm, whether its part has folds whose test/train ratio is unknown."""
        if not self.kind.over_runs:
            return np.zeros(len(self.places), dtype=bool)
        in_part = self.pool.unknown_ratio.reshape(len(self.parts), -1).any(axis=1)
        return np.repeat(in_part, self.kind.algorithms)

    @property
    def single_run(self) -> Bools:
        """For each algorithm, whether the runs that scored its items were too few to differ."""
        return np.bincount(self.pool.place, self.pool.single_run)[self.places] > 0

    def estimates_of(self, values: Floats) -> Means:
        return Means._make(map(self.table, self.pool.estimates(values)))

    def overall(self, values: Floats) -> Means:
        """The mean over datasets of a value for each row, with the error that was asked for."""
        if self.kind.over_runs:
            return suite_mean(self.estimates_of(values))
        return sample_mean(self.table(self.pool.means(values)))

    def correlations(self) -> Iterator[Floats]:
        cells = np.arange(len(self.pool.sizes)).reshape(self.means.shape)
        return correlations(self.pool, cells, self.estimates.error)


class Boards(NamedTuple):
    boards: list[Board]
    scored: Bools  # the algorithms of the lineup that have any score
    left_out: Ints  # of each part's datasets
    lacking: Ints  # for each algorithm of the lineup, the folds or items of those that it lacks


def is_over_runs(over: str, within: Design, datasets: Ints, replicated: Bools) -> Bools:
    """Whether an interval is for new runs on the same datasets, and not for new datasets."""
    if over != "auto" or within is Design.DATASETS:
        return np.full(len(datasets), over == "runs")
    suite = replicated & (datasets <= LARGEST_SUITE) & (within is not Design.FOLDS)
    over_runs: Bools = (datasets == 1) | suite
    return over_runs


def find_boards(pool: Pool, over: str, baseline: int | None = None) -> Boards:
    """An algorithm with no score at all is on no board, and takes no dataset from the others."""
    experiment = pool.experiment
    lineup, parts, owner = experiment.lineup, experiment.parts, experiment.dataset_part
    scored = np.unique(pool.place)
    algorithms = np.bincount(lineup.part[scored], minlength=parts)
    ran = np.bincount(pool.dataset, minlength=len(owner))
    complete = (ran == algorithms[owner]) & (ran > 0)
    datasets = np.bincount(owner[complete], minlength=parts)
    if not complete.all():
        pool = pool.take(np.flatnonzero(complete[pool.dataset]))
    part = owner[pool.dataset]

    replicated = np.bincount(part[~pool.replicated], minlength=parts) == 0
    binary = np.bincount(part[pool.cell[graded(pool.scores)]], minlength=parts) == 0
    ceiling = np.ones(parts)
    for passed, following in ((1, 100), (100, np.inf)):
        ceiling[part[pool.cell[pool.scores - pool.noise > passed]]] = following
    position = np.full(parts, -1)
    named = np.flatnonzero(lineup.algorithm[scored] == baseline)
    holders = lineup.part[scored[named]]
    position[holders] = named - starts_of(algorithms)[holders]
    kinds = zip(
        algorithms.tolist(),
        datasets.tolist(),
        is_over_runs(over, experiment.within, datasets, replicated).tolist(),
        experiment.higher_better.tolist(),
        experiment.measured.names,
        experiment.shared_scale.tolist(),
        (binary & (experiment.within is Design.ITEMS)).tolist(),
        ceiling.tolist(),
        position.tolist(),
        strict=True,
    )
    alike = defaultdict(list)
    for number, kind in enumerate(map(Kind._make, kinds)):
        if kind.datasets:
            alike[kind].append(number)
    boards = list(_in_batches(pool, alike, starts_of(algorithms * datasets)))
    return Boards(
        boards,
        np.isin(np.arange(len(lineup.part)), scored),
        np.bincount(owner) - datasets,
        _lacking(pool),
    )


def _in_batches(pool: Pool, alike: dict[Kind, list[int]], first_cell: Ints) -> Iterator[Board]:
    for kind, numbers in alike.items():
        step = max(_BATTLES_AT_ONCE // kind.algorithms**2, 1)
        for start in range(0, len(numbers), step):
            parts = np.array(numbers[start : start + step])
            cells = (first_cell[parts, None] + np.arange(kind.algorithms * kind.datasets)).ravel()
            yield Board(kind, parts, pool if len(cells) == len(pool.sizes) else pool.take(cells))


def _lacking(pool: Pool) -> Ints:
    experiment = pool.experiment
    lacking = np.zeros(len(experiment.lineup.part), dtype=np.int64)
    if experiment.within in (Design.FOLDS, Design.ITEMS):
        np.add.at(lacking, pool.place, experiment.replicates.size[pool.dataset] - pool.counts)
    return lacking
