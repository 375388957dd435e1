"""What a batch of pairs has to go on, down to a difference, its error and its df."""

from typing import Any, NamedTuple

import numpy as np

from sigtest.analysis.kinds import Error
from sigtest.analysis.pairs import Pairs
from sigtest.data.design import Design
from sigtest.data.experiment import Experiment
from sigtest.data.folds import Splits
from sigtest.data.units import Matched, Units
from sigtest.stats import estimates
from sigtest.stats.arrays import Bools, Floats, Ints, batches, in_chunks
from sigtest.stats.differences import Differences, subtract
from sigtest.stats.estimates import Estimate, Growth
from sigtest.stats.unpaired import Sample, sample_of, unpaired_estimate


class Evidence(NamedTuple):
    pairs: Pairs
    matched: Matched
    sides: Differences | tuple[Sample, Sample]  # paired, or not
    estimate: Estimate
    ratio: Floats  # test/train: 0 where it plays no part or differs by dataset, NaN if unknown
    assumed_folds: Ints

    @property
    def differences(self) -> Differences:
        assert isinstance(self.sides, Differences)
        return self.sides


class ByDataset(NamedTuple):
    """``(pairs, datasets)`` tables, with 0 where a pair lacks a dataset."""

    estimate: Estimate
    ratio: Floats
    assumed_folds: Ints


def independent(units: Units, group: Ints, pairs: Pairs) -> Evidence:
    """Dataset means, or replicates that a named test takes for independent pairs."""
    matched = units.match(group, pairs.x, pairs.y)
    d = subtract(matched.x, matched.y, matched.x_noise + matched.y_noise)
    return Evidence(pairs, matched, d, estimates.paired_estimate(d), *_no_ratio(len(group)))


def within(experiment: Experiment, dataset: Ints, pairs: Pairs, error: Error) -> Evidence:
    """The replicates of one dataset for each pair."""
    units = experiment.replicates
    if error is Error.UNPAIRED or experiment.within is Design.RUNS:
        matched = units.match(dataset, pairs.x, pairs.y)
        x, y = sample_of(matched.x, matched.x_noise), sample_of(matched.y, matched.y_noise)
        matched = matched._replace(dropped=(x.runs.n + y.runs.n) * (x.runs.n * y.runs.n == 0))
        return Evidence(pairs, matched, (x, y), unpaired_estimate(x, y), *_no_ratio(len(dataset)))
    plain = independent(units, dataset, pairs)
    if experiment.within is Design.FOLDS:
        return _on_folds(plain, experiment.folds.of_pairs(dataset, pairs.x, pairs.y), error)
    items, estimate = experiment.items, plain.estimate
    if items.clustered:
        opens = units.each_unit(items.opens, dataset)
        estimate = estimates.clustered_estimate(plain.differences, opens)
    if experiment.runs is not None:
        runs = items.runs(dataset, pairs.x), items.runs(dataset, pairs.y)
        estimate = estimates.with_runs(estimate, *runs)
    return plain._replace(estimate=estimate)


def suite(experiment: Experiment, means: Units, pairs: Pairs) -> Evidence:
    """The mean over fixed datasets, whose error comes from within each."""
    across = independent(means, pairs.part, pairs)
    each = by_dataset(experiment, across, Error.OWN)
    scale = np.ones(1) if means.scale is None else means.each_unit(means.scale, pairs.part)
    return across._replace(
        estimate=estimates.suite_estimate(across.differences, each.estimate, scale),
        ratio=0 * each.ratio.sum(axis=-1),
        assumed_folds=each.assumed_folds.max(axis=-1),
    )


def by_dataset(experiment: Experiment, across: Evidence, error: Error) -> ByDataset:
    """The evidence within each dataset that these pairs share."""
    shared: Bools = ~np.isnan(across.matched.x + across.matched.y)
    pair, place = np.nonzero(shared)
    dataset = experiment.means.first[across.pairs.part[pair]] + place
    fields = len(Estimate._fields) - 1
    tables: Any = np.zeros((fields + len(Growth._fields) + 2, *shared.shape))
    for width, alike in batches(experiment.replicates.size[dataset]):
        for some in in_chunks(alike, width):
            own = within(experiment, dataset[some], across.pairs.take(pair[some]), error)
            columns = (*own.estimate[:fields], *own.estimate.growth, own.ratio, own.assumed_folds)
            tables[:, pair[some], place[some]] = columns
    estimate = Estimate._make([*tables[:fields], Growth(*tables[fields:-2])])
    return ByDataset(estimate, tables[-2], tables[-1].astype(np.int64))


def _on_folds(plain: Evidence, splits: Splits, error: Error) -> Evidence:
    estimate = estimates.paired_estimate(
        plain.differences, splits.ratio, guarded=error is Error.OWN
    )
    assumed = splits.folds * splits.assumed
    return plain._replace(estimate=estimate, ratio=splits.ratio, assumed_folds=assumed)


def _no_ratio(size: int) -> tuple[Floats, Ints]:
    return np.zeros(size), np.zeros(size, dtype=np.int64)
