"""The upper tail of the studentized range, for many values at once.

scipy integrates for each value, which takes milliseconds, and gives the tail as ``1 - cdf``.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from scipy import special

from sigtest.stats.arrays import Floats

_WIDEST = 52.0  # the tail of a wider range is below 1e-280
_NODES = 256
_AT_ONCE = 256


def survival(q: Floats, k: int, df: float) -> Floats:
    """P(range of k standard normals / s > q), where s² is chi-squared over its df."""
    distinct, which = np.unique(q, return_inverse=True)
    if np.isinf(df):
        return _normal_tail(distinct, k)[which]
    distinct = np.minimum(distinct, 1e100)
    pieces = np.split(distinct, range(_AT_ONCE, len(distinct), _AT_ONCE))
    return np.concatenate([_studentized_tail(piece, k, df) for piece in pieces])[which]


def critical_value(level: float, k: int) -> float:
    """The range of k standard normals that is exceeded with this probability."""
    from scipy.optimize import brentq

    return float(brentq(lambda q: float(_log_tail(k)(np.array(q)) - np.log(level)), 0, _WIDEST))


@lru_cache(maxsize=64)
def _log_tail(k: int) -> Callable[[Floats], Floats]:
    """A spline through the log tail, found by the trapezoid rule over the largest value z."""
    from scipy.interpolate import make_interp_spline

    q = np.concatenate([np.arange(0, 12, 0.04), np.linspace(12, _WIDEST, 101)])[:, None]
    step = 0.08
    z = q / 2 + np.arange(-8, 8, step)
    log_below = special.log_ndtr(z)
    far_below = np.minimum(np.exp(special.log_ndtr(z - q) - log_below), 1.0)
    with np.errstate(divide="ignore"):
        any_far_below = -np.expm1((k - 1) * np.log1p(-far_below))
    density = k * np.exp((k - 1) * log_below - z**2 / 2) / np.sqrt(2 * np.pi)
    return make_interp_spline(q[:, 0], np.log((density * any_far_below).sum(axis=-1) * step), k=5)


def _normal_tail(q: Floats, k: int) -> Floats:
    tail = np.exp(_log_tail(k)(np.minimum(q, _WIDEST)))
    return np.where(q > _WIDEST, 0.0, np.minimum(tail, 1.0))


def _studentized_tail(q: Floats, k: int, df: float) -> Floats:
    """The normal tail averaged over log s, on a grid that follows the integrand's peak."""
    reach = 7 / np.sqrt(2 * df)
    low = -np.log1p(q**2 / (2 * df)) / 2 - reach - 22 / df
    high = np.minimum(min(reach, 2.2), np.log(_WIDEST / np.maximum(q, 1e-9)))
    step = np.maximum(high - low, 0.0) / (_NODES - 1)
    log_s = low[:, None] + step[:, None] * np.arange(_NODES)
    half = df / 2
    log_constant = np.log(2) + half * np.log(half) - special.gammaln(half) - half
    density = np.exp(log_constant + half * (2 * log_s - np.expm1(2 * log_s)))
    tail: Floats = (density * _normal_tail(q[:, None] * np.exp(log_s), k)).sum(axis=-1) * step
    return np.minimum(tail, 1.0)
