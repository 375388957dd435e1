"""Paired scores reduced to their differences and moments, which every pair test starts from."""

from typing import NamedTuple

import numpy as np

from sigtest.stats.arrays import Bools, Floats, Ints, dot, quotient


class Differences(NamedTuple):
    """x − y for a batch of pairs, a row each."""

    values: Floats  # 0 where a side is missing or the two scores are tied
    tolerance: Floats  # 0 wherever the value is
    largest_tolerance: Floats  # of each pair
    present: Bools | None  # the units that both sides have; None where nothing is missing
    n: Ints
    above: Ints  # how many differences are positive
    below: Ints
    mean: Floats
    std: Floats


class TestResult(NamedTuple):
    """What a test finds for each of a batch of pairs."""

    statistic: Floats
    p_value: Floats
    n: Ints
    effect_size: Floats
    direction: Floats  # positive where x is larger
    smallest_p: Floats | float = 0.0  # the smallest p-value that this many units could give


class _Spread(NamedTuple):
    mean: Floats
    std: Floats
    deviations: Floats  # each row on a scale of its own
    length: Floats  # of the deviations


@np.errstate(all="ignore")
def _spread(values: Floats, present: Bools | None, n: Ints) -> _Spread:
    """Moments of rows that hold 0 where a value is missing."""
    mean = values.sum(axis=-1) / n
    deviations = values - mean[:, None]
    if present is not None:
        deviations *= present
    length = np.sqrt(dot(deviations, deviations))
    std = length / np.sqrt(n - 1)
    # Squares of scores near 1e-180 vanish, and those near 1e180 overflow.
    extreme = (length < 1e-100) | (length > 1e100)
    if extreme.any():
        scale = np.abs(deviations[extreme]).max(axis=-1)
        deviations[extreme] = scaled = quotient(deviations[extreme], scale[:, None])
        length[extreme] = np.sqrt(dot(scaled, scaled))
        std[extreme] = scale * length[extreme] / np.sqrt(n[extreme] - 1)
    return _Spread(mean, std, deviations, length)


def subtract(x: Floats, y: Floats, tolerance: Floats) -> Differences:
    """Subtract two ``(pairs, units)`` arrays. Differences within the tolerance become 0."""
    values: Floats = x - y
    real = np.abs(values) > tolerance
    n = nonzero = np.full(len(values), values.shape[-1])
    present = None
    if not real.all():
        missing = np.isnan(values)
        if missing.any():
            present = ~missing
            n = present.sum(axis=-1)
            values[missing], tolerance = 0.0, np.where(missing, 0.0, tolerance)
        nonzero = real.sum(axis=-1)
        # Ties fall too irregularly for a branch on each to be quick. Adding 0 turns −0 into 0.
        values, tolerance = values * real + 0.0, tolerance * real
    above = (values > 0).sum(axis=-1)
    mean, std, _, _ = _spread(values, present, n)
    largest = tolerance.max(axis=-1)

    # A mean or a standard deviation that rounding alone could explain is exactly 0.
    tiny = np.flatnonzero((std <= 2 * largest) | (np.abs(mean) <= largest))
    if len(tiny):
        d, allowed = values[tiny], tolerance[tiny]
        used = True if present is None else present[tiny]
        highest_floor = (d - allowed).max(axis=-1, where=used, initial=-np.inf)
        lowest_ceiling = (d + allowed).min(axis=-1, where=used, initial=np.inf)
        std[tiny[(highest_floor <= lowest_ceiling) & (n[tiny] > 1)]] = 0.0
        mean[tiny[np.abs(d.sum(axis=-1)) <= allowed.sum(axis=-1)]] = 0.0
    return Differences(values, tolerance, largest, present, n, above, nonzero - above, mean, std)


def describe_sides(x: Floats, y: Floats, d: Differences, precision: float) -> dict[str, Floats]:
    """Each side's mean and standard deviation, and their correlation, over the complete pairs."""
    if d.present is not None:
        x, y = np.where(d.present, x, 0.0), np.where(d.present, y, 0.0)
    a, b = _spread(x, d.present, d.n), _spread(y, d.present, d.n)
    for side in (a, b):
        side.std[side.std <= precision * np.abs(side.mean)] = 0.0
    covariation = dot(a.deviations, b.deviations) * ((a.std != 0) & (b.std != 0))
    correlation = np.minimum(np.maximum(quotient(covariation, a.length * b.length), -1.0), 1.0)
    return {
        "x_mean": a.mean,
        "y_mean": b.mean,
        "x_std": a.std,
        "y_std": b.std,
        "correlation": correlation,
    }


def mean_and_std(values: Floats) -> tuple[Floats, Floats, Ints]:
    """Mean, standard deviation (ddof=1) and count of each row, leaving out NaN."""
    present = ~np.isnan(values)
    n = present.sum(axis=-1)
    if present.all():
        mean, std, _, _ = _spread(values, None, n)
    else:
        mean, std, _, _ = _spread(np.where(present, values, 0.0), present, n)
    return mean, np.where(n > 1, std, np.nan), n


def cohens_d(d: Differences) -> Floats:
    """Cohen's d_z: the mean difference in standard deviations of the differences."""
    return quotient(d.mean, d.std)
