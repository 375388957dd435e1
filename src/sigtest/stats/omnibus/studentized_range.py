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
    tail = np.where(q > _WIDEST, 0.0, np.exp(_log_tail(k, df)(np.minimum(q, _WIDEST))))
    if np.isfinite(df):
        wide = np.flatnonzero((q > _WIDEST) & (q < 1e100))
        for start in range(0, len(wide), _AT_ONCE):
            some = wide[start : start + _AT_ONCE]
            tail[some] = _studentized_tail(q[some], k, df)
    return np.minimum(tail, 1.0)


def critical_value(alpha: float, k: int) -> float:
    """The range of k standard normals that is exceeded with this probability."""
    from scipy.optimize import brentq

    log_tail = _log_tail(k, np.inf)
    return float(brentq(lambda q: float(log_tail(np.array(q)) - np.log(alpha)), 0, _WIDEST))


@lru_cache(maxsize=256)
def _log_tail(k: int, df: float) -> Callable[[Floats], Floats]:
    """A spline through the log tail, so that the integrals are done once for all pairs."""
    from scipy.interpolate import make_interp_spline

    q = np.concatenate([np.arange(0, 12, 0.04), np.linspace(12, _WIDEST, 101)])
    tail = _normal_tail(q, k) if np.isinf(df) else _studentized_tail(q, k, df)
    return make_interp_spline(q, np.log(tail), k=5)


def _normal_tail(q: Floats, k: int) -> Floats:
    """The trapezoid rule over the largest value z, of the chance that another lies q below it."""
    step = 0.08
    z = q[:, None] / 2 + np.arange(-8, 8, step)
    log_below = special.log_ndtr(z)
    far_below = np.minimum(np.exp(special.log_ndtr(z - q[:, None]) - log_below), 1.0)
    with np.errstate(divide="ignore"):
        any_far_below = -np.expm1((k - 1) * np.log1p(-far_below))
    density = k * np.exp((k - 1) * log_below - z**2 / 2) / np.sqrt(2 * np.pi)
    tail: Floats = (density * any_far_below).sum(axis=-1) * step
    return tail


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
    tail: Floats = (density * survival(q[:, None] * np.exp(log_s), k, np.inf)).sum(axis=-1) * step
    return tail
