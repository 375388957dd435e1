"""The median of dataset means and the interquartile mean of runs."""

from typing import NamedTuple

import numpy as np
from scipy import special

from sigtest.stats.arrays import Bools, Floats, Ints, starts_of
from sigtest.stats.means import Interval, Means, sample_mean
from sigtest.stats.student import t_quantile


class Trimmed(NamedTuple):
    mean: Floats  # of each owner
    share: Floats  # of each owner's weight, that is kept
    winsorised: Floats  # each score, moved in to the nearest that is kept
    kept: Bools


def trim_quartiles(scores: Floats, owner: Ints, cell_size: Ints) -> Trimmed:
    """Drop each owner's outer quarters. A score weighs one over the size of its cell."""
    order = np.lexsort((scores, owner))
    ordered, owners, sizes = scores[order], owner[order], cell_size[order]
    counts = np.bincount(owner)
    starts = starts_of(counts)
    even = np.minimum.reduceat(sizes, starts) == np.maximum.reduceat(sizes, starts)
    cut = np.where(even, counts // 4 / counts, 0.25)

    weights = 1 / sizes
    weights /= np.bincount(owners, weights)[owners]
    ends = np.cumsum(weights)
    ends -= (ends - weights)[starts][owners]
    inner = np.minimum(ends, 1 - cut[owners]) - np.maximum(ends - weights, cut[owners])
    # The running sum is rounded, and a sliver of an outlier would still move the mean.
    inner[inner < weights * 1e-6] = 0
    inner = np.where(inner > weights * (1 - 1e-6), weights, inner)

    lowest = np.minimum.reduceat(np.where(inner > 0, ordered, np.inf), starts)
    highest = np.maximum.reduceat(np.where(inner > 0, ordered, -np.inf), starts)
    mean = np.bincount(owners, inner * ordered) / np.bincount(owners, inner)
    winsorised = np.clip(scores, lowest[owner], highest[owner])
    return Trimmed(np.clip(mean, lowest, highest), 1 - 2 * cut, winsorised, winsorised == scores)


def trimmed_df(df: Floats, kept: Floats) -> Floats:
    """Only the share that is kept tells of the spread (Tukey and McLaughlin 1963)."""
    return np.minimum(df, np.maximum((df + 1) * kept - 1, 1))


def sample_median(values: Floats, level: float) -> Interval:
    """Of independent values: the sign test's interval, along the last axis.

    Its ends lie between order statistics, as in Hettmansperger and Sheather (1986).
    """
    ordered, n = np.sort(values, axis=-1), values.shape[-1]
    median = np.median(ordered, axis=-1)
    misses = 2 * special.bdtr(np.arange(n), n, 0.5)  # of the interval less 0, 1… at each end
    depth = int(np.count_nonzero(misses <= level))
    if depth == 0:
        # Even the whole range misses too often, so it is widened by normal theory.
        sample = sample_mean(values)
        half = t_quantile(n - 1, level) * sample.error * np.sqrt(np.pi / 2 if n > 2 else 1)
        low, high = median - half, median + half
        return Interval(
            median, np.minimum(low, ordered[..., 0]), np.maximum(high, ordered[..., -1])
        )
    spare = (level - misses[depth - 1]) / (misses[depth] - misses[depth - 1])
    inward = (n - depth) * spare / (depth + (n - 2 * depth) * spare)
    low, high = (
        side[..., depth - 1] + inward * (side[..., depth] - side[..., depth - 1])
        for side in (ordered, ordered[..., ::-1])
    )
    return Interval(median, np.minimum(low, median), np.maximum(high, median))


def suite_median(each: Means, level: float) -> Interval:
    """Of fixed datasets: the median with every mean moved down, and with every mean moved up."""
    median = np.median(each.mean, axis=-1)
    half = t_quantile(each.df, level) * each.error
    # Where several datasets could be the middle one their errors partly cancel: the variance of
    # the middle one among many close values falls about as the root of their number. Few
    # runs often hide a long tail, so then one of them is not counted.
    near = np.count_nonzero(np.abs(each.mean - median[..., None]) <= half, axis=-1, keepdims=True)
    half /= np.maximum(near - 10 / np.maximum(each.df, 10), 1) ** 0.25
    return Interval(median, np.median(each.mean - half, axis=-1), np.median(each.mean + half, -1))
