"""Means of one algorithm's scores, and their intervals."""

from typing import NamedTuple

import numpy as np

from sigtest.stats.arrays import Floats, Ints, quotient
from sigtest.stats.estimates import satterthwaite
from sigtest.stats.noise import DOUBLE_PRECISION, denoised
from sigtest.stats.student import normal_quantile, t_quantile


class Means(NamedTuple):
    """The error is NaN where there is too little to tell it."""

    mean: Floats
    error: Floats
    df: Floats
    size: Floats  # as many independent observations would tell as much


class Interval(NamedTuple):
    """The ends are NaN where there is too little to tell them."""

    estimate: Floats
    low: Floats
    high: Floats


@np.errstate(divide="ignore", invalid="ignore")
def sample_mean(values: Floats) -> Means:
    """Of independent values, along the last axis."""
    n, mean = values.shape[-1], values.mean(axis=-1)
    gaps = denoised(values - mean[..., None], np.abs(values) * DOUBLE_PRECISION)
    error = np.hypot.reduce(np.abs(gaps), axis=-1) / np.sqrt(n * (n - 1))
    return Means(mean, error, np.full_like(mean, n - 1), np.full_like(mean, n))


@np.errstate(invalid="ignore")
def group_means(group: Ints, count: int, values: Floats) -> Floats:
    """The mean of each numbered group, leaving out NaN; NaN for one with no value."""
    known = ~np.isnan(values)
    return np.bincount(group[known], values[known], count) / np.bincount(group[known], None, count)


def suite_mean(each: Means) -> Means:
    """Of fixed datasets, along the last axis, each with an error of its own."""
    n = each.mean.shape[-1]
    error, df = satterthwaite(each.error / n, each.df)
    return Means(each.mean.mean(axis=-1), error, df, n**2 / (1 / each.size).sum(axis=-1))


def t_interval(means: Means, level: float) -> Interval:
    half = t_quantile(means.df, level) * means.error
    return Interval(means.mean, means.mean - half, means.mean + half)


@np.errstate(divide="ignore", invalid="ignore")
def share_interval(shares: Means, level: float, step: float = 1.0) -> Interval:
    """For a mean of values from 0 to 1: Wilson's, at the size that its error implies.

    Values that happen to agree are given the error that they would have if one were a ``step`` off.
    """
    spread = shares.mean * (1 - shares.mean)
    error = np.where(shares.error == 0, step / shares.size, shares.error)
    inside = spread > DOUBLE_PRECISION
    size = np.where(inside | np.isnan(error), spread / error**2, shares.size)
    quantile = np.where(inside, t_quantile(shares.df, level), normal_quantile(level))
    return _wilson(shares.mean, quantile**2 / size)


@np.errstate(divide="ignore", invalid="ignore")
def binomial_interval(each: Means, level: float) -> Interval:
    """For independent 0/1 items of fixed datasets, along the last axis. On one it is Wilson's."""
    total, n = suite_mean(each), each.mean.shape[-1]
    variance = (each.mean * (1 - each.mean) / each.size).sum(axis=-1) / n**2
    size = np.where(variance > 0, quotient(total.mean * (1 - total.mean), variance), total.size)
    return _wilson(total.mean, normal_quantile(level) ** 2 / size)


def _wilson(share: Floats, pull: Floats) -> Interval:
    """Wilson (1927), where ``pull`` is the squared quantile over the size."""
    centre = share + pull / 2
    half = np.sqrt(pull * (share * (1 - share) + pull / 4))
    low, high = (centre - half) / (1 + pull), (centre + half) / (1 + pull)
    return Interval(share, np.clip(low, 0, share), np.clip(high, share, 1))
