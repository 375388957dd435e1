"""How many datasets a pair, or a whole part, has to go on, and what else they are like."""

from typing import NamedTuple

import numpy as np

from sigtest.data.design import Design
from sigtest.data.experiment import Experiment
from sigtest.data.scales import SHARED_WITHIN
from sigtest.stats.arrays import Bools, Ints, batches, in_chunks


class Shapes(NamedTuple):
    lone: Ints  # the dataset, where all the scores are on one; else −1
    datasets: Ints  # that both of a pair have; for a part, that any algorithm has
    replicated: Bools  # each of those has a standard error of its own

    def take(self, rows: Ints) -> "Shapes":
        return Shapes(self.lone[rows], self.datasets[rows], self.replicated[rows])


class Extents(NamedTuple):
    """For each part. Ranges are the fewest and most that an algorithm has on a dataset."""

    replicates: Ints
    runs: Ints
    items: Ints
    clusters: Ints


def extents(experiment: Experiment) -> Extents:
    means, owner = experiment.means, experiment.dataset_part

    def ranges(counts: Ints) -> Ints:
        known = np.where(counts > 0, counts, np.nan)
        ends = [end.reduceat(end.reduce(known), means.first) for end in (np.fmin, np.fmax)]
        both: Ints = np.nan_to_num(np.stack(ends, axis=-1)).astype(np.int64)
        return both

    replicates, nothing = ranges(means.counts), np.zeros(experiment.parts, dtype=np.int64)
    runs = replicates * (experiment.within is Design.RUNS)
    if experiment.within is not Design.ITEMS:
        return Extents(replicates, runs, nothing, nothing)
    if experiment.runs is not None:
        runs = ranges(experiment.aligned.by_dataset(experiment.runs.n))
    clusters = experiment.items.clusters * experiment.items.clustered
    totals = (np.bincount(owner, counts).astype(np.int64) for counts in (means.width, clusters))
    return Extents(replicates, runs, *totals)


def shapes_of_parts(experiment: Experiment) -> Shapes:
    owner, parts = experiment.dataset_part, experiment.parts
    if len(owner) == parts:
        return Shapes(np.arange(parts), np.ones(parts, dtype=np.int64), np.ones(parts, dtype=bool))
    means = experiment.means
    alive = (means.counts > 0).any(axis=0)
    datasets, lone = np.bincount(owner[alive], minlength=parts), means.first.copy()
    lone[owner[alive]] = np.flatnonzero(alive)
    single = ((means.counts > 0) & ~_replicated(experiment)).any(axis=0)
    return Shapes(np.where(datasets > 1, -1, lone), datasets, np.bincount(owner, single) == 0)


def shapes_of_pairs(experiment: Experiment, part: Ints, x: Ints, y: Ints) -> Shapes:
    """From the pair's own rows, so that a third algorithm cannot change its test."""
    shapes = shapes_of_parts(experiment).take(part)
    several = np.flatnonzero(shapes.lone < 0)
    if not len(several):
        return shapes
    means, replicated = experiment.means, _replicated(experiment)
    ran = means.counts > 0
    if experiment.lineup.full and (experiment.whole or replicated[:-1].all()):
        return shapes
    for size, alike in batches(means.size[part[several]]):
        for rows in in_chunks(several[alike], size):
            group = part[rows]
            sides = means.slots(group, x[rows]), means.slots(group, y[rows])
            a, b = (means.gather(ran, group, slots) for slots in sides)
            a_enough, b_enough = (means.gather(replicated, group, slots) for slots in sides)
            either, both = a | b, a & b
            alone = either.sum(axis=-1) == 1
            shapes.lone[rows] = np.where(alone, means.first[group] + either.argmax(axis=-1), -1)
            shapes.datasets[rows] = both.sum(axis=-1)
            shapes.replicated[rows] = ~(both & ~(a_enough & b_enough)).any(axis=-1)
    return shapes


def scales_differ(experiment: Experiment, part: Ints, x: Ints, y: Ints) -> Bools:
    """Whether the datasets that each pair shares lie on different scales."""
    differ: Bools = ~experiment.shared_scale[part]
    means, doubtful = experiment.means, np.flatnonzero(differ)
    for size, alike in batches(means.size[part[doubtful]]):
        for rows in in_chunks(doubtful[alike], size):
            group = part[rows]
            a, b = (means.gather(means.counts, group, means.slots(group, s[rows])) for s in (x, y))
            typical = np.where(
                (a > 0) & (b > 0), means.each_unit(experiment.typical, group), np.nan
            )
            differ[rows] = np.fmax.reduce(typical, -1) > SHARED_WITHIN * np.fmin.reduce(typical, -1)
    return differ


def _replicated(experiment: Experiment) -> Bools:
    enough = experiment.means.counts > 1
    if experiment.within is Design.ITEMS:
        enough &= experiment.items.clusters > 1
    return enough
