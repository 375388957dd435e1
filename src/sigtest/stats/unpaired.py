"""Two sets of independent runs, a pair to a row, with NaN where a set is shorter."""

from typing import NamedTuple

import numpy as np

from sigtest.stats.arrays import Floats, Ints, quotient
from sigtest.stats.differences import mean_and_std
from sigtest.stats.estimates import Estimate, Runs, welch_estimate
from sigtest.stats.noise import denoised
from sigtest.stats.ranks import rank


class Sample(NamedTuple):
    scores: Floats
    noise: Floats
    mean: Floats
    runs: Runs
    largest_noise: Floats


def sample_of(scores: Floats, noise: Floats) -> Sample:
    mean, std, n = mean_and_std(scores)
    largest = np.fmax.reduce(noise, axis=-1, initial=0.0)
    return Sample(scores, noise, mean, Runs(np.where(std <= largest, 0.0, std), n), largest)


def unpaired_estimate(x: Sample, y: Sample) -> Estimate:
    noise, gap = x.largest_noise + y.largest_noise, x.mean - y.mean
    difference = np.where(np.isnan(gap), np.nan, denoised(gap, noise))
    return welch_estimate(difference, noise, x.runs, y.runs)


@np.errstate(divide="ignore", invalid="ignore")
def pooled_cohens_d(difference: Floats, x: Runs, y: Runs) -> Floats:
    """The difference in pooled standard deviations."""
    pooled = np.hypot(x.std * np.sqrt(x.n - 1), y.std * np.sqrt(y.n - 1)) / np.sqrt(x.n + y.n - 2)
    return quotient(difference, pooled)


def pairs_of_runs(x: Sample, y: Sample) -> tuple[Ints, Ints]:
    """In how many pairs of runs x is above y, and below it."""
    width = x.scores.shape[-1]
    ranks = rank(np.hstack([x.scores, y.scores]), np.hstack([x.noise, y.noise]))
    # Whole keys, with a stretch for each row, let one search serve all rows. Gaps go last.
    stretch = 4 * width + 2
    starts = stretch * np.arange(len(ranks))[:, None]
    keys = np.nan_to_num(2 * ranks, nan=stretch - 1).astype(np.int64) + starts
    theirs, before = np.sort(keys[:, width:]).ravel(), width * np.arange(len(ranks))[:, None]
    ran = ~np.isnan(x.scores)
    beaten = (theirs.searchsorted(keys[:, :width], "left") - before) * ran
    not_above = (theirs.searchsorted(keys[:, :width], "right") - before) * ran
    return beaten.sum(axis=-1), x.runs.n * y.runs.n - not_above.sum(axis=-1)
