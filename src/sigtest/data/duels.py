"""Pairs of algorithms on each dataset that both have: the share of its battles that x wins."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sigtest.data.design import Design
from sigtest.data.pool import Pool
from sigtest.stats.arrays import Bools, Floats, Ints, places_in, starts_of
from sigtest.stats.estimates import sum_of_two
from sigtest.stats.means import Means
from sigtest.stats.placements import Ladder, ladder

_ROWS_AT_ONCE = 500_000


class Duels(NamedTuple):
    """A value for each dataset of each pair, in the order of the pairs."""

    pair: Ints
    shares: Means
    units: Ints  # the runs of both, or the folds or items that they share
    replicated: Bools
    unknown_ratio: Bools
    single_run: Bools


class _Side(NamedTuple):
    pool: Pool  # the scores that meet any of the rival's
    shares: Floats  # of the rival's scores on its key, that each is better than
    met: Ints  # which of the cells that were asked for are in that pool


def duels(pool: Pool, x: Ints, y: Ints) -> Iterator[Duels]:
    """``x`` and ``y`` are places in the lineup. Runs meet every run; folds and items, their own."""
    experiment = pool.experiment
    if not len(pool.sizes):
        return
    upward = experiment.higher_better[experiment.dataset_part[pool.dataset]][pool.cell]
    gains = np.where(upward, pool.scores, -pool.scores)
    rungs = ladder(gains, pool.noise, pool.key, pool.place[pool.cell])
    datasets = np.bincount(pool.place, minlength=len(experiment.lineup.part))
    first_cell, width = starts_of(datasets), len(experiment.dataset_part)
    keys = np.append(pool.place * width + pool.dataset, np.iinfo(np.int64).max)
    present = np.flatnonzero((x >= 0) & (y >= 0))
    step = max(_ROWS_AT_ONCE // int(np.bincount(pool.place, pool.sizes).max()), 1)
    for start in range(0, len(present), step):
        some = present[start : start + step]
        pair = np.repeat(some, datasets[x[some]])
        own = first_cell[x[pair]] + places_in(datasets[x[some]])
        wanted = y[pair] * width + pool.dataset[own]
        rival = keys.searchsorted(wanted)
        both = keys[rival] == wanted
        first = _side(pool, rungs, own[both], rival[both])
        if len(first.met):
            yield _duels(pool, rungs, pair[both][first.met], first, own[both], rival[both])


def _side(pool: Pool, rungs: Ladder, own: Ints, rival: Ints) -> _Side:
    taken = pool.take(own)
    shares = rungs.placements(pool.rows_of(own), pool.place[rival][taken.cell])
    met = ~np.isnan(shares)
    if met.all():
        return _Side(taken, shares, np.arange(len(own)))
    return _Side(taken.keep(met), shares[met], np.unique(taken.cell[met]))


def _duels(pool: Pool, rungs: Ladder, pair: Ints, x: _Side, own: Ints, rival: Ints) -> Duels:
    shares = x.pool.estimates(x.shares)
    duels = Duels(
        pair, shares, x.pool.counts, x.pool.replicated, x.pool.unknown_ratio, x.pool.single_run
    )
    unpaired = pool.experiment.within is Design.RUNS
    if not (unpaired or pool.items_by_runs):
        return duels
    # The rival's runs are a second sample, with an error of their own.
    y = _side(pool, rungs, rival, own)
    rival_error, rival_df = y.pool.run_errors(y.shares)
    error, df = sum_of_two((shares.error, rival_error), (shares.df, rival_df))
    duels = duels._replace(
        shares=Means(shares.mean, error, df, np.minimum(shares.size, y.pool.counts)),
        replicated=duels.replicated & y.pool.replicated,
        single_run=duels.single_run | y.pool.single_run,
    )
    return duels._replace(units=duels.units + y.pool.counts) if unpaired else duels
