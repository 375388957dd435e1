"""Each algorithm's own mean and spread, in the units of its part's design."""

import numpy as np

from sigtest.analysis.engine import units_for
from sigtest.analysis.kinds import Test
from sigtest.data.design import Design
from sigtest.data.experiment import Experiment
from sigtest.data.shapes import shapes_of_parts
from sigtest.data.units import Summary
from sigtest.stats.arrays import Bools, batches


def own_scores(
    experiment: Experiment, test: Test | None = None, relative: Bools | None = None
) -> Summary:
    """For each algorithm of the lineup: over its datasets, or the replicates of a lone one.

    Items have no standard deviation that could serve as an error bar, so theirs is that of the
    runs, if there are several. ``relative`` is for each part.
    """
    lineup = experiment.lineup
    lone = shapes_of_parts(experiment).lone[lineup.part]
    mean, std, noise = np.full((3, len(lone)), np.nan)
    n = np.zeros(len(lone), dtype=np.int64)
    rescaled = False if relative is None else relative[lineup.part]
    for kind, rows in batches((lone < 0) * (1 + rescaled)):
        units = units_for(experiment, test, across=kind > 0, relative=kind > 1)
        group, algorithm = (lineup.part if kind else lone)[rows], lineup.algorithm[rows]
        mean[rows], std[rows], n[rows], noise[rows] = units.summary(group, algorithm)
        if not kind and experiment.within is Design.ITEMS:
            runs = experiment.items.runs(group, algorithm)
            std[rows] = np.where(runs.n > 1, runs.std, np.nan)
    return Summary(mean, std, n, noise)
