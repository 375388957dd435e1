"""Skill and improvability: each error as a multiple of a rival's on the same dataset.

Tables are ``(parts, algorithms, datasets)``, and ``rival`` holds a place among the algorithms.
"""

from collections.abc import Iterable

import numpy as np
from scipy import special

from sigtest.stats.arrays import Floats, Ints, quotient
from sigtest.stats.estimates import sum_of_two
from sigtest.stats.means import Interval, Means
from sigtest.stats.student import normal_quantile, t_quantile

_CLIP = np.log(100)


@np.errstate(divide="ignore", invalid="ignore")
def log_ratios(errors: Floats, rival: Ints) -> Floats:
    """0 where both errors are 0, and infinite where one is."""
    theirs = np.take_along_axis(errors, rival, axis=1)
    return np.where(errors == theirs, 0.0, np.log(errors / theirs))


def log_ratio_means(each: Means, rival: Ints, correlations: Iterable[Floats]) -> Means:
    """The log ratios with their own errors, by the delta method."""
    correlation = np.stack(
        [
            np.take_along_axis(square, rival[..., dataset, None], axis=-1)[..., 0]
            for dataset, square in enumerate(correlations)
        ],
        axis=-1,
    )
    own = quotient(each.error, each.mean)
    theirs, their_df = (np.take_along_axis(values, rival, axis=1) for values in (own, each.df))
    error = np.sqrt((own - theirs) ** 2 + 2 * (1 - correlation) * own * theirs)
    _, apart = sum_of_two((own, theirs), (each.df, their_df))
    df = np.where(correlation == 0, apart, np.minimum(each.df, their_df))
    return Means(log_ratios(each.mean, rival), error, df, each.size)


def clipped(ratios: Floats) -> Floats:
    """Log ratios within a factor of 100, so that one dataset cannot decide a geometric mean."""
    bounded: Floats = np.clip(ratios, -_CLIP, _CLIP)
    return bounded


def skill(mean_log_ratio: Interval) -> Interval:
    estimate, high, low = (1 - np.exp(clipped(values)) for values in mean_log_ratio)
    return Interval(estimate, low, high)


def best_rival(errors: Floats) -> Ints:
    """For each algorithm, the other one with the lowest error."""
    order = np.argsort(errors, axis=1, kind="stable")
    leads = np.arange(errors.shape[1])[:, None] == order[:, :1]
    return np.where(leads, order[:, 1:2], order[:, :1])


def improvability(ratios: Floats) -> Floats:
    """The share of an error that the best rival would save, from the log ratio to that rival."""
    return 1 - np.exp(-np.maximum(ratios, 0))


def suite_improvability(ratios: Means, level: float) -> Interval:
    """Each dataset's own interval, with the distances to its ends added in squares."""
    n, values = ratios.mean.shape[-1], improvability(ratios.mean)
    reach = t_quantile(ratios.df, level) * ratios.error
    down = values - improvability(ratios.mean - reach)
    up = improvability(ratios.mean + reach) - values
    # In a close race noise can only add to the value, which stops at 0, and that adds up.
    spread = reach / normal_quantile(level)
    lead = np.minimum(quotient(np.abs(ratios.mean), spread), 30)
    excess = np.exp(-(lead**2) / 2) / np.sqrt(2 * np.pi) - lead * special.ndtr(-lead)
    drift = (spread * excess * (1 - values)).mean(axis=-1)
    estimate = values.mean(axis=-1)
    low = estimate - np.linalg.norm(down, axis=-1) / n - drift
    return Interval(estimate, low.clip(0), (estimate + np.linalg.norm(up, axis=-1) / n).clip(max=1))
