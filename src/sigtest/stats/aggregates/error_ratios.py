"""Skill and improvability, which take each error as a multiple of a rival's on the same dataset.

An *error* here is a loss, such as an RMSE or 1 − accuracy. Arrays have the shape
``(algorithms, datasets)``, and ``rival`` holds the row of the algorithm to compare with.
"""

from collections.abc import Iterable

import numpy as np
from scipy import special

from sigtest.stats.aggregates.intervals import Interval
from sigtest.stats.arrays import Floats, Ints, quotient
from sigtest.stats.estimates import Estimate, add_errors
from sigtest.stats.student import normal_quantile, t_quantile

_CLIP = np.log(100)


@np.errstate(divide="ignore", invalid="ignore")
def log_ratios(errors: Floats, rival: Ints) -> Floats:
    """The log of each error over its rival's: 0 where both are 0, and infinite where one is."""
    theirs = np.take_along_axis(errors, rival, axis=0)
    return np.where(errors == theirs, 0.0, np.log(errors / theirs))


def log_ratio_estimates(errors: Estimate, rival: Ints, correlations: Iterable[Floats]) -> Estimate:
    """The log ratios with their standard errors, by the delta method."""
    rows = np.arange(len(rival))
    correlation = np.stack(
        [square[rows, rival[:, dataset]] for dataset, square in enumerate(correlations)], axis=-1
    )
    own_se = quotient(errors.standard_error, errors.value)
    rival_se = np.take_along_axis(own_se, rival, axis=0)
    rival_df = np.take_along_axis(errors.df, rival, axis=0)
    standard_error = np.sqrt((own_se - rival_se) ** 2 + 2 * (1 - correlation) * own_se * rival_se)
    _, unpaired_df = add_errors((own_se, rival_se), (errors.df, rival_df))
    df = np.where(correlation == 0, unpaired_df, np.minimum(errors.df, rival_df))
    return Estimate(log_ratios(errors.value, rival), standard_error, df, errors.n)


def clipped(ratios: Floats) -> Floats:
    """Log ratios within a factor of 100, so that one dataset cannot decide a geometric mean."""
    bounded: Floats = np.clip(ratios, -_CLIP, _CLIP)
    return bounded


def skill(mean_log_ratio: Interval) -> Interval:
    """The share of the baseline's error that is saved: 1 less the geometric mean of the ratios."""
    estimate, high, low = (1 - np.exp(clipped(values)) for values in mean_log_ratio)
    return Interval(estimate, low, high)


def best_rival(errors: Floats) -> Ints:
    """For each algorithm on each dataset, the other algorithm with the lowest error."""
    first, second = np.argsort(errors, axis=0, kind="stable")[:2]
    rival: Ints = np.where(np.arange(len(errors))[:, None] == first, second, first)
    return rival


def improvability(ratios: Floats) -> Floats:
    """The share of an error that the best rival would save, from the log ratio to that rival."""
    return 1 - np.exp(-np.maximum(ratios, 0))


def suite_improvability(ratios: Estimate, alpha: float) -> Interval:
    """Improvability on fixed datasets.

    Each dataset has an interval of its own, and the distances to their ends are added in squares.
    """
    datasets = ratios.value.shape[-1]
    values = improvability(ratios.value)
    half_width = t_quantile(ratios.df, alpha) * ratios.standard_error
    down = values - improvability(ratios.value - half_width)
    up = improvability(ratios.value + half_width) - values
    # The value stops at 0, so in a close race noise can only raise it. That bias does not cancel.
    spread = half_width / normal_quantile(alpha)
    z = np.minimum(quotient(np.abs(ratios.value), spread), 30)
    excess = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) - z * special.ndtr(-z)
    bias = (spread * excess * (1 - values)).mean(axis=-1)
    estimate = values.mean(axis=-1)
    low = estimate - np.linalg.norm(down, axis=-1) / datasets - bias
    high = estimate + np.linalg.norm(up, axis=-1) / datasets
    return Interval(estimate, low.clip(0), high.clip(max=1))
