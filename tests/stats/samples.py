"""Differences for the kernels' tests."""

import numpy as np

from sigtest.stats.differences import subtract


def differences(values):
    """Exact differences, a row a pair. NaN is missing."""
    values = np.atleast_2d(np.asarray(values, dtype=float))
    return subtract(values, np.zeros_like(values), np.zeros_like(values))


def rounded_differences(hundredths, seed=0):
    """The same whole hundredths, as they come out of subtracting scores near 0.7."""
    hundredths = np.atleast_2d(hundredths)
    base = np.random.default_rng(seed).integers(50, 90, hundredths.shape)
    x, y = (base + hundredths) / 100, base / 100
    return subtract(x, y, (np.abs(x) + np.abs(y)) * 2.0**-46)


def no_tick(_):
    pass
