"""The median of dataset means and the interquartile mean of runs."""

from typing import NamedTuple

import numpy as np
from scipy import special

from sigtest.stats.aggregates.intervals import Interval
from sigtest.stats.arrays import Bools, Floats, Ints, starts_of
from sigtest.stats.estimates import Estimate, sample_mean
from sigtest.stats.student import t_quantile


class Trimmed(NamedTuple):
    """Each algorithm's scores without their lowest and highest quarter."""

    mean: Floats  # of each algorithm
    share: Floats  # how much of each algorithm's weight is kept
    winsorised: Floats  # each score, moved in to the nearest that is kept
    kept: Bools  # for each score


def trim_quartiles(scores: Floats, algorithm: Ints, dataset_size: Ints) -> Trimmed:
    """Trim each algorithm's scores. The arguments have a value for each score.

    ``dataset_size`` counts that algorithm's scores on that dataset. A score is weighted by its
    inverse, so that every dataset weighs the same.
    """
    order = np.lexsort((scores, algorithm))
    ordered, algorithms, sizes = scores[order], algorithm[order], dataset_size[order]
    counts = np.bincount(algorithm)
    starts = starts_of(counts)
    # With equal weights, whole scores are cut, as scipy's trim_mean cuts them.
    even = np.minimum.reduceat(sizes, starts) == np.maximum.reduceat(sizes, starts)
    cut = np.where(even, counts // 4 / counts, 0.25)

    weights = 1 / sizes
    weights /= np.bincount(algorithms, weights)[algorithms]
    ends = np.cumsum(weights)
    ends -= (ends - weights)[starts][algorithms]
    inner = np.minimum(ends, 1 - cut[algorithms]) - np.maximum(ends - weights, cut[algorithms])
    # The running sum is rounded, and a sliver of an outlier would still move the mean.
    inner[inner < weights * 1e-6] = 0
    inner = np.where(inner > weights * (1 - 1e-6), weights, inner)

    lowest = np.minimum.reduceat(np.where(inner > 0, ordered, np.inf), starts)
    highest = np.maximum.reduceat(np.where(inner > 0, ordered, -np.inf), starts)
    mean = np.bincount(algorithms, inner * ordered) / np.bincount(algorithms, inner)
    winsorised = np.clip(scores, lowest[algorithm], highest[algorithm])
    return Trimmed(np.clip(mean, lowest, highest), 1 - 2 * cut, winsorised, winsorised == scores)


def trimmed_df(df: Floats, kept: Floats) -> Floats:
    """The df of a trimmed mean, which count only the share kept (Tukey and McLaughlin 1963)."""
    return np.minimum(df, np.maximum((df + 1) * kept - 1, 1))


def sample_median(values: Floats, alpha: float) -> Interval:
    """The median of independent values along the last axis, with the sign test's interval.

    Its ends lie between order statistics, as in Hettmansperger and Sheather (1986).
    """
    ordered, n = np.sort(values, axis=-1), values.shape[-1]
    median = np.median(ordered, axis=-1)
    # The chance that an interval misses the median, if it leaves out 0, 1, 2… values at each end.
    misses = 2 * special.bdtr(np.arange(n), n, 0.5)
    depth = int(np.count_nonzero(misses <= alpha))
    if depth == 0:
        # Even the whole range misses too often, so it is widened by normal theory.
        sample = sample_mean(values)
        half_width = (
            t_quantile(n - 1, alpha) * sample.standard_error * np.sqrt(np.pi / 2 if n > 2 else 1)
        )
        low, high = median - half_width, median + half_width
        return Interval(
            median, np.minimum(low, ordered[..., 0]), np.maximum(high, ordered[..., -1])
        )
    spare = (alpha - misses[depth - 1]) / (misses[depth] - misses[depth - 1])
    inward = (n - depth) * spare / (depth + (n - 2 * depth) * spare)
    low, high = (
        side[..., depth - 1] + inward * (side[..., depth] - side[..., depth - 1])
        for side in (ordered, ordered[..., ::-1])
    )
    return Interval(median, np.minimum(low, median), np.maximum(high, median))


def suite_median(each: Estimate, alpha: float) -> Interval:
    """The median of the means on fixed datasets, from ``(algorithms, datasets)`` estimates.

    The ends of its interval are the medians with every mean moved down, and with every mean up.
    """
    median = np.median(each.value, axis=-1)
    half_width = t_quantile(each.df, alpha) * each.standard_error
    # Where several datasets could be the middle one their errors partly cancel: the variance of
    # the middle one among many close values falls about as the root of their number. Few
    # runs often hide a long tail, so then one of them is not counted.
    near = np.count_nonzero(
        np.abs(each.value - median[..., None]) <= half_width, axis=-1, keepdims=True
    )
    half_width /= np.maximum(near - 10 / np.maximum(each.df, 10), 1) ** 0.25
    return Interval(
        median, np.median(each.value - half_width, axis=-1), np.median(each.value + half_width, -1)
    )
