"""How far rounding may have moved a score: the one tolerance behind every tie and zero."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from sigtest.stats.arrays import Floats

# 64 units in the last place of a double: room for a mean over folds, for `1 - accuracy`, and for
# a trip through a spreadsheet, which keeps 15 digits.
DOUBLE_PRECISION = 2.0**-46


def precision_of(dtype: DTypeLike) -> float:
    """The relative rounding error of scores that were stored in this type."""
    stored: np.dtype[Any] = np.dtype(dtype)
    if stored.kind != "f":
        return DOUBLE_PRECISION
    return max(float(np.finfo(stored).eps), DOUBLE_PRECISION)


def tolerance_of(scores: Floats, precision: Floats | float) -> Floats:
    """Each score's tolerance. Two scores are tied if they differ by at most the sum of theirs."""
    tolerance = np.abs(scores)
    tolerance *= precision
    return tolerance


def zero_if_negligible(values: Floats, tolerance: Floats | float) -> Floats:
    """The values, with 0 for those that are within their tolerance of 0, or missing."""
    return np.where(np.abs(values) > tolerance, values, 0.0)


def rounded(values: Floats) -> Floats:
    """Round to 12 digits, so that the last bit of a sum cannot order two tied algorithms."""
    fraction, exponent = np.frexp(values)
    near: Floats = np.ldexp(fraction.round(12), exponent)
    return near
