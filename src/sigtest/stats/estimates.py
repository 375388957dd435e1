"""Every design reduced to a difference, its standard error and its degrees of freedom."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sigtest.stats.arrays import Bools, Floats, Ints, quotient
from sigtest.stats.differences import Differences


class Growth(NamedTuple):
    """How a standard error would change with more runs, items or folds."""

    n: Ints  # how many there are
    groups: Ints  # they grow alike in so many groups, each of which has a mean of its own
    shrinking: Floats  # the part of the error that falls with √n
    lasting: Floats  # the part that stays
    lasting_df: Floats
    floor: Floats


class Estimate(NamedTuple):
    """x − y for a batch of pairs. The error is NaN where there is too little to tell it."""

    difference: Floats
    error: Floats
    df: Floats
    noise: Floats  # how far rounding may have moved the difference
    draws: Ints  # independent observations, which bound p where there is no variance
    growth: Growth


class Runs(NamedTuple):
    """The spread of one side's independent runs."""

    std: Floats
    n: Ints


@np.errstate(divide="ignore", invalid="ignore")
def standard_error(std: Floats, n: Ints | Floats, test_train_ratio: Floats | float) -> Floats:
    """Standard error of a mean over folds that share training data (Nadeau and Bengio 2003)."""
    # The ratio term does not shrink with n: more repeats cannot buy significance.
    return std * np.sqrt(1 / n + test_train_ratio)


def variance_floor(test_train_ratio: Floats) -> Floats:
    """2/k, for k folds: errors that depend on pairs of samples can double a mean's variance."""
    return 2 * test_train_ratio / (1 + test_train_ratio)


@np.errstate(divide="ignore", invalid="ignore")
def guarded_ratio(n: Ints | int, test_train_ratio: Floats) -> Floats:
    """The ratio with which the corrected variance does not fall below its floor."""
    ratio: Floats = np.maximum(test_train_ratio, variance_floor(test_train_ratio) - 1 / n)
    return ratio


@np.errstate(divide="ignore", invalid="ignore")
def satterthwaite(errors: Floats, dfs: Floats) -> tuple[Floats, Floats]:
    """The error and degrees of freedom of a sum of independent terms, along the last axis."""
    largest = errors.max(axis=-1, keepdims=True)
    variances = quotient(errors, largest) ** 2
    total = variances.sum(axis=-1)
    df = total**2 / quotient(variances**2, dfs).sum(axis=-1)
    return largest[..., 0] * np.sqrt(total), np.where(total == 0, dfs.sum(axis=-1), df)


def sum_of_two(errors: Sequence[Floats], dfs: Sequence[Floats]) -> tuple[Floats, Floats]:
    """``satterthwaite`` for terms that are held apart."""
    return satterthwaite(np.stack(errors, axis=-1), np.stack(dfs, axis=-1))


def paired_estimate(
    d: Differences, test_train_ratio: Floats | float = 0.0, *, guarded: bool = False
) -> Estimate:
    """From independent units, or with a ratio from folds."""
    ratio = np.broadcast_to(test_train_ratio, d.n.shape)
    error = standard_error(d.std, d.n, guarded_ratio(d.n, ratio) if guarded else ratio)
    growth = Growth(
        n=d.n,
        groups=np.ones_like(d.n),
        shrinking=standard_error(d.std, d.n, 0.0),
        lasting=d.std * np.sqrt(ratio),
        lasting_df=np.full(len(d.n), np.inf),
        floor=d.std * np.sqrt(variance_floor(ratio)) * guarded,
    )
    return Estimate(d.mean, error, d.n - 1.0, d.largest_noise, d.n, growth)


def welch_estimate(difference: Floats, noise: Floats, x: Runs, y: Runs) -> Estimate:
    """From two sets of independent runs (Welch 1947)."""
    error, df = _runs_error(x, y)
    nothing = np.zeros_like(error)
    growth = Growth(x.n + y.n, np.full_like(x.n, 2), error, nothing, nothing + np.inf, nothing)
    return Estimate(difference, error, df, noise, np.minimum(x.n, y.n), growth)


@np.errstate(divide="ignore", invalid="ignore")
def cluster_df(shares: Floats, owner: Ints, count: int) -> Floats:
    """Bell and McCaffrey's (2002) degrees of freedom, from each cluster's share of the items."""
    leverage = shares**2 / (1 - shares)
    squares, total, own = (np.bincount(owner, v, count) for v in (shares**2, leverage, leverage**2))
    return 1 / (squares + total**2 - own)


@np.errstate(divide="ignore", invalid="ignore")
def clustered_estimate(d: Differences, opens: Bools) -> Estimate:
    """From items, where ``opens`` marks the first of each cluster."""
    count, width = d.values.shape
    starts = np.flatnonzero(opens)
    present = np.ones(opens.shape, dtype=bool) if d.present is None else d.present
    sizes = np.add.reduceat(present.ravel(), starts, dtype=np.int64)
    sums = np.add.reduceat(d.values.ravel(), starts)
    pair, sums, sizes = starts[sizes > 0] // width, sums[sizes > 0], sizes[sizes > 0]
    shares, gaps = sizes / d.n[pair], sums / sizes - d.mean[pair]
    gaps = np.where(np.abs(gaps) > d.largest_noise[pair], gaps / d.std[pair], 0.0)
    variance = np.bincount(pair, (shares * gaps) ** 2 / (1 - shares), count)
    clusters = np.bincount(pair, minlength=count)
    error = np.where(clusters > 1, np.where(d.std == 0, 0.0, d.std * np.sqrt(variance)), np.nan)
    plain = paired_estimate(d)
    return plain._replace(
        error=error,
        df=cluster_df(shares, pair, count),
        draws=clusters,
        growth=plain.growth._replace(shrinking=error),
    )


def with_runs(items: Estimate, x: Runs, y: Runs) -> Estimate:
    """A training run moves all its items at once, so no number of items averages it away."""
    lasting, lasting_df = _runs_error(
        *(Runs(np.where(side.n > 1, side.std, 0.0), np.maximum(side.n, 2)) for side in (x, y))
    )
    error, df = sum_of_two((items.error, lasting), (items.df, lasting_df))
    growth = items.growth._replace(lasting=lasting, lasting_df=lasting_df)
    return items._replace(error=error, df=np.where(lasting == 0, items.df, df), growth=growth)


@np.errstate(divide="ignore", invalid="ignore")
def suite_estimate(means: Differences, each: Estimate, scale: Floats) -> Estimate:
    """The mean over a few fixed datasets.

    ``each`` holds ``(pairs, datasets)`` tables, with 0 where a pair lacks a dataset, and each
    dataset's scores are divided by its ``scale``.
    """
    weight, growth = 1 / (scale * means.n[:, None]), each.growth
    error, df = satterthwaite(each.error * weight, each.df)
    # Where a dataset's floor binds, more repeats do not lower its error.
    floored = growth.floor > np.hypot(growth.shrinking, growth.lasting)
    shrinking, _ = satterthwaite(np.where(floored, 0.0, growth.shrinking) * weight, each.df)
    lasting, lasting_df = satterthwaite(
        np.where(floored, growth.floor, growth.lasting) * weight, growth.lasting_df
    )
    floor, _ = satterthwaite(growth.floor * weight, each.df)
    total = Growth(
        growth.n.sum(axis=-1), growth.groups.sum(axis=-1), shrinking, lasting, lasting_df, floor
    )
    error = np.where(means.n > 1, error, np.nan)
    return Estimate(means.mean, error, df, means.largest_noise, each.draws.sum(axis=-1), total)


def _runs_error(x: Runs, y: Runs) -> tuple[Floats, Floats]:
    errors = [standard_error(side.std, side.n, 0.0) for side in (x, y)]
    return sum_of_two(errors, (x.n - 1.0, y.n - 1.0))
