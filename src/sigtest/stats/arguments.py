"""Checks of the arguments that the core functions and the accessor share."""

import math
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sigtest.stats.arrays import Floats
from sigtest.stats.tolerance import precision_of


def is_number(value: object) -> bool:
    """Whether this is a finite number, and not a truth value."""
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def is_flag(value: object) -> bool:
    # The text "False" is true, and would turn every verdict round.
    return isinstance(value, bool | np.bool_)


def check_probability(name: str, value: Any) -> None:
    if not (is_number(value) and 0 < value < 1):
        raise ValueError(f"{name} must lie strictly between 0 and 1, not {value!r}.")


def check_positive(name: str, value: Any) -> None:
    if not (is_number(value) and value > 0):
        raise ValueError(f"{name} must be a positive number, not {value!r}.")


def check_flag(name: str, value: object) -> None:
    if not is_flag(value):
        raise ValueError(f"{name} must be True or False, not {value!r}.")


def as_scores(name: str, values: ArrayLike) -> tuple[Floats, float]:
    """A 1-D array-like as doubles, with the precision that it was stored in."""
    stored = np.asarray(values)
    if stored.ndim != 1:
        raise ValueError(f"{name} must be one-dimensional, but its shape is {stored.shape}.")
    if stored.dtype.kind not in "biufO":
        raise ValueError(f"{name} must hold numbers, not {stored.dtype}.")
    if stored.dtype.kind == "O":
        # pandas' missing value has no float, and this layer does not import pandas.
        stored = np.array([None if type(v).__name__ == "NAType" else v for v in stored], object)
    try:
        scores = stored.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers: {error}.") from None
    if np.ma.isMaskedArray(values):
        scores = np.where(np.ma.getmaskarray(values), np.nan, scores)
    if np.isinf(scores).any():
        raise ValueError(f"{name} holds an infinite value. Use NaN for a failed run.")
    return scores, precision_of(stored.dtype)
