"""The Hodges–Lehmann estimate of a difference, and the interval that inverts Wilcoxon's test.

Both are order statistics of the Walsh averages: the means of every two differences, and each alone.
"""

import numpy as np

from sigtest.stats.arrays import Floats, Ints, in_chunks, positions_by_key
from sigtest.stats.differences import Differences
from sigtest.stats.p_values import tails_of
from sigtest.stats.pairs.signed_rank import significant_sums, wilcoxon

JUST_ABOVE_ZERO = float(np.finfo(np.float64).tiny)
"""The end of an interval that reaches 0 and leaves it out."""

_LISTED_UP_TO = 600  # units; beyond them a search is quicker than listing every average


def hodges_lehmann(d: Differences, alpha: float, side: int = 0) -> tuple[Floats, Floats, Floats]:
    """Each pair's median Walsh average and its interval, which is NaN if no shift is rejected."""
    median, low, high = np.full((3, len(d.n)), np.nan)
    values = d.values if d.present is None else np.where(d.present, d.values, np.inf)
    ordered = np.sort(values, axis=-1)
    for n, rows in positions_by_key(d.n):
        if n == 0:
            continue
        count, beyond = n * (n + 1) // 2, significant_sums(n, alpha / tails_of(side))
        ends = [beyond - 1, count - beyond] if beyond else []
        averages = _walsh_averages(ordered[rows, :n], [*_middle(count), *ends])
        median[rows] = averages[:, :2].mean(axis=-1)
        if beyond:
            low[rows] = averages[:, 2] if side >= 0 else -np.inf
            high[rows] = averages[:, 3] if side <= 0 else np.inf
    return _agreeing_at_zero(median, low, high, _shown_sign(d, alpha, side))


def walsh_median(ordered: Floats) -> float:
    """The Hodges–Lehmann estimate of one sample in rising order."""
    count = len(ordered) * (len(ordered) + 1) // 2
    return float(_walsh_averages(ordered[None], _middle(count)).mean())


def _middle(count: int) -> list[int]:
    return [(count - 1) // 2, count // 2]


def _shown_sign(d: Differences, alpha: float, side: int) -> Floats:
    """The side of 0 on which the test puts each pair, or 0 where it is not significant."""
    outcome = wilcoxon(d, side)
    return np.where(outcome.p_value < alpha, side or np.sign(outcome.direction), 0.0)


def _agreeing_at_zero(
    median: Floats, low: Floats, high: Floats, sign: Floats
) -> tuple[Floats, Floats, Floats]:
    """Order statistics know nothing of ties and dropped zeros, so the test itself decides on 0."""
    floor = np.where(sign > 0, JUST_ABOVE_ZERO, -np.inf)
    ceiling = np.where(sign < 0, -JUST_ABOVE_ZERO, np.inf)
    low = np.where(sign == 0, np.minimum(low, 0.0), low)
    high = np.where(sign == 0, np.maximum(high, 0.0), high)
    median, low, high = np.clip([median, low, high], floor, ceiling)
    return median, low, high


def _walsh_averages(ordered: Floats, positions: list[int]) -> Floats:
    """The averages at these positions in rising order, for each row of sorted differences."""
    halves, n = ordered / 2, ordered.shape[-1]
    averages = np.empty((len(halves), len(positions)))
    if n > _LISTED_UP_TO:
        for row, sample in enumerate(halves):
            sums = {position: _sum_at(sample, position) for position in set(positions)}
            averages[row] = [sums[position] for position in positions]
        return averages
    first, second = np.triu_indices(n)
    for rows in in_chunks(np.arange(len(halves)), len(first)):
        chunk = halves[rows]
        listed = chunk.take(first, axis=-1) + chunk.take(second, axis=-1)
        listed.sort(axis=-1)
        averages[rows] = listed[:, positions]
    return averages


def _sum_at(ordered: Floats, position: int) -> float:
    """One order statistic of the sums of two values, by bisection and in linear memory."""
    own = np.arange(len(ordered))
    padded = np.concatenate([[-np.inf], ordered, [np.inf]])
    low, high = 2 * ordered[0], 2 * ordered[-1]
    while low < high:
        middle = min(low / 2 + high / 2, np.nextafter(high, low))
        reach = partners_up_to(ordered, middle)
        # Each bound moves on to a sum that exists, so ties end the search early.
        if np.maximum(reach - own, 0).sum() > position:
            high = min((ordered + padded[reach]).max(), middle)
        else:
            low = max((ordered + padded[reach + 1]).min(), np.nextafter(middle, high))
    return float(high)


def partners_up_to(ordered: Floats, total: float) -> Ints:
    """For each of some sorted values, how many of them add up with it to at most ``total``."""
    return ordered.searchsorted(total - ordered, "right")
