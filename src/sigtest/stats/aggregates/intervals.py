"""Confidence intervals for a mean, and for a share between 0 and 1."""

from typing import NamedTuple

import numpy as np

from sigtest.stats.arrays import Floats, quotient
from sigtest.stats.estimates import Estimate, suite_mean
from sigtest.stats.student import normal_quantile, t_quantile
from sigtest.stats.tolerance import DOUBLE_PRECISION


class Interval(NamedTuple):
    """Estimates with the ends of their intervals, which are NaN where they cannot be known."""

    estimate: Floats
    low: Floats
    high: Floats


def t_interval(mean: Estimate, alpha: float) -> Interval:
    half_width = t_quantile(mean.df, alpha) * mean.standard_error
    return Interval(mean.value, mean.value - half_width, mean.value + half_width)


@np.errstate(divide="ignore", invalid="ignore")
def share_interval(share: Estimate, alpha: float, step: float = 1.0) -> Interval:
    """Wilson's interval for a mean of values from 0 to 1, at the n that its error implies.

    Values that happen to be equal get the standard error that they would have if one of them
    differed by ``step``.
    """
    binomial_variance = share.value * (1 - share.value)
    standard_error = np.where(share.standard_error == 0, step / share.n, share.standard_error)
    inside = binomial_variance > DOUBLE_PRECISION
    n = np.where(inside | np.isnan(standard_error), binomial_variance / standard_error**2, share.n)
    quantile = np.where(inside, t_quantile(share.df, alpha), normal_quantile(alpha))
    return _wilson(share.value, quantile, n)


@np.errstate(divide="ignore", invalid="ignore")
def binomial_interval(each: Estimate, alpha: float) -> Interval:
    """The interval for independent 0/1 items on fixed datasets. On one dataset it is Wilson's.

    ``each`` holds ``(algorithms, datasets)`` arrays.
    """
    total = suite_mean(each)
    variance = (each.value * (1 - each.value) / each.n).sum(axis=-1) / each.value.shape[-1] ** 2
    n = np.where(variance > 0, quotient(total.value * (1 - total.value), variance), total.n)
    return _wilson(total.value, normal_quantile(alpha), n)


def _wilson(share: Floats, quantile: Floats | float, n: Floats) -> Interval:
    """The score interval of Wilson (1927)."""
    weight = quantile**2 / n
    centre = share + weight / 2
    half_width = np.sqrt(weight * (share * (1 - share) + weight / 4))
    low = (centre - half_width) / (1 + weight)
    high = (centre + half_width) / (1 + weight)
    return Interval(share, np.clip(low, 0, share), np.clip(high, share, 1))
