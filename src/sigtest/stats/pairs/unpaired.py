"""Two sets of independent runs. Each row holds one pair, with NaN where a set is shorter."""

from typing import NamedTuple

import numpy as np

from sigtest.stats.arrays import Floats, Ints, quotient
from sigtest.stats.differences import mean_and_std
from sigtest.stats.estimates import (
    Assumptions,
    Estimate,
    Growth,
    RunSpread,
    equal_variance_df,
    error_of_runs,
)
from sigtest.stats.ranks import rank
from sigtest.stats.tolerance import zero_if_negligible


class RunSet(NamedTuple):
    """One side's ``(pairs, runs)`` scores, with the moments of each row."""

    scores: Floats
    tolerance: Floats
    mean: Floats
    spread: RunSpread
    largest_tolerance: Floats


def run_set(scores: Floats, tolerance: Floats) -> RunSet:
    mean, std, n = mean_and_std(scores)
    largest = np.fmax.reduce(tolerance, axis=-1, initial=0.0)
    spread = RunSpread(np.where(std <= largest, 0.0, std), n)
    return RunSet(scores, tolerance, mean, spread, largest)


def welch_estimate(x: RunSet, y: RunSet) -> Estimate:
    """The difference of the two means, with Welch's (1947) standard error and df."""
    tolerance = x.largest_tolerance + y.largest_tolerance
    raw = x.mean - y.mean
    difference = np.where(np.isnan(raw), np.nan, zero_if_negligible(raw, tolerance))
    standard_error, df = error_of_runs([x.spread, y.spread])
    growth = Growth(x.spread.n + y.spread.n, standard_error, groups=2)
    fewer_runs = np.minimum(x.spread.n, y.spread.n)
    unequal = x.spread.n != y.spread.n
    most_df = np.where(unequal, equal_variance_df([x.spread, y.spread]), np.inf)
    assumptions = Assumptions(most_df=most_df)
    return Estimate(difference, standard_error, df, fewer_runs, tolerance, growth, assumptions)


@np.errstate(divide="ignore", invalid="ignore")
def pooled_cohens_d(difference: Floats, x: RunSpread, y: RunSpread) -> Floats:
    """The difference in pooled standard deviations."""
    pooled = np.hypot(x.std * np.sqrt(x.n - 1), y.std * np.sqrt(y.n - 1)) / np.sqrt(x.n + y.n - 2)
    return quotient(difference, pooled)


def pairs_of_runs(x: RunSet, y: RunSet) -> tuple[Ints, Ints]:
    """Of all pairs of a run of x and a run of y, how many have x above y, and x below y."""
    width = x.scores.shape[-1]
    ranks = rank(np.hstack([x.scores, y.scores]), np.hstack([x.tolerance, y.tolerance]))
    # Each row's doubled ranks get a range of integers to themselves, so that one search serves all
    # rows. Missing runs go to the end of their range.
    span = 4 * width + 2
    row = np.arange(len(ranks))[:, None]
    keys = np.nan_to_num(2 * ranks, nan=span - 1).astype(np.int64) + span * row
    y_keys = np.sort(keys[:, width:]).ravel()
    ran = ~np.isnan(x.scores)
    lower = (y_keys.searchsorted(keys[:, :width], "left") - width * row) * ran
    not_higher = (y_keys.searchsorted(keys[:, :width], "right") - width * row) * ran
    return lower.sum(axis=-1), x.spread.n * y.spread.n - not_higher.sum(axis=-1)
