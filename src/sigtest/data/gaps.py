"""Each algorithm's own rows: which runs it has, and which it lacks."""

from functools import reduce

import numpy as np
import pandas as pd

from sigtest.columns.labels import examples_of
from sigtest.data.design import PAIRED_BY, Design
from sigtest.data.experiment import Experiment
from sigtest.data.filling import Coverage, count_runs
from sigtest.stats.arrays import Bools, Floats, Ints, starts_of


def coverage(experiment: Experiment) -> tuple[Coverage, Ints]:
    """For each algorithm of the lineup, its runs as they were given, and how many were filled."""
    given, rows = experiment.prepared.given, experiment.prepared.rows
    counts, lineup = count_runs(given, PAIRED_BY[experiment.within]), experiment.lineup
    places = experiment.places(given)[examples_of(*given.numbered("algorithm"))]
    # An algorithm whose rows all lack their labels is in the lineup, with every run absent.
    whole = Coverage(*np.zeros((3, len(lineup.part)), dtype=np.int64))
    whole.absent[:] = given.numbered(*PAIRED_BY[experiment.within])[1]
    for column, values in zip(whole, counts, strict=True):
        column[places] = values
    filled = places[:0] if rows.filled is None else experiment.places(rows)[rows.filled]
    return whole, np.bincount(filled, minlength=len(lineup.part))


def has_failed_runs(experiment: Experiment) -> Bools:
    """For each algorithm of the lineup."""
    rows = experiment.prepared.rows
    places = experiment.places(rows)[np.isnan(rows.scores)]
    return np.bincount(places[places >= 0], minlength=len(experiment.lineup.part)) > 0


def lacking(experiment: Experiment, among: list[int] | None) -> Ints:
    """Those of these algorithms (None: of all) with a failed run, or none where another has one."""
    rows, aligned, lineup = experiment.prepared.rows, experiment.aligned, experiment.lineup
    failed = np.unique(rows.keys["algorithm"].codes[np.isnan(rows.scores)])
    if aligned.whole and lineup.full:
        return failed if among is None else np.intersect1d(failed, among)
    held, owner = aligned.scored, aligned.column_part
    if experiment.within is Design.RUNS:
        held, owner = experiment.means.counts > 0, experiment.dataset_part
    if among is None:
        sizes = np.bincount(owner)
        totals = np.add.reduceat(held, starts_of(sizes), axis=1, dtype=np.int64)
        short = totals[lineup.position, lineup.part] < sizes[lineup.part]
        return np.union1d(failed, lineup.algorithm[short])
    keys = np.arange(len(owner))
    own = {code: held[aligned.slot_of(owner, np.full_like(owner, code)), keys] for code in among}
    anyone = reduce(np.logical_or, own.values())
    return np.array([code for code in among if code in failed or (anyone & ~own[code]).any()], int)


def means_by_algorithm(experiment: Experiment, column: Floats) -> Floats:
    """For each algorithm of the lineup, the mean of a column of the frame over its own rows."""
    given = experiment.prepared.given.in_order()
    values = pd.Series(column[given.origin]).groupby(experiment.places(given)).mean()
    return values.reindex(range(len(experiment.lineup.part))).to_numpy()
