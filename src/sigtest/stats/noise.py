"""How far rounding may have moved a score: the one tolerance behind every tie and zero."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from sigtest.stats.arrays import Floats

# 64 units in the last place of a double: room for a mean over folds, for `1 - accuracy`, and for
# a trip through a spreadsheet, which keeps 15 digits.
DOUBLE_PRECISION = 2.0**-46


def precision_of(dtype: DTypeLike) -> float:
    """The relative rounding noise of scores that were stored in this type."""
    stored: np.dtype[Any] = np.dtype(dtype)
    if stored.kind != "f":
        return DOUBLE_PRECISION
    return max(float(np.finfo(stored).eps), DOUBLE_PRECISION)


def noise_of(scores: Floats, precision: Floats | float) -> Floats:
    """Each score's own noise. Two values are level when they differ by at most both of theirs."""
    noise = np.abs(scores)
    noise *= precision
    return noise


def denoised(values: Floats, noise: Floats) -> Floats:
    """The values, with 0 for those that are only noise and those that are missing."""
    return np.where(np.abs(values) > noise, values, 0.0)


def rounded(values: Floats) -> Floats:
    """To 12 digits, so that the order of level algorithms does not hang on a sum's last bit."""
    fraction, exponent = np.frexp(values)
    near: Floats = np.ldexp(fraction.round(12), exponent)
    return near
