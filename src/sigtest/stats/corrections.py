"""Corrections for multiple tests that need only the p-values.

Each takes ``(families, m)`` p-values in rising order and adjusts them in that order.
"""

from collections import deque
from collections.abc import Callable
from typing import Literal

import numpy as np

from sigtest.stats.arrays import Floats, Ints, positions_by_key, starts_of


def step_down(p: Floats) -> Floats:
    """No hypothesis is rejected before those with smaller p-values."""
    return np.minimum(np.maximum.accumulate(p, axis=-1), 1.0)


def _remaining(p: Floats) -> Ints:
    return np.arange(p.shape[-1], 0, -1)


@np.errstate(divide="ignore")
def _sidak(p: Floats, tests: Ints | Floats) -> Floats:
    adjusted: Floats = -np.expm1(tests * np.log1p(-p))
    return adjusted


def _hochberg(p: Floats) -> Floats:
    return np.minimum.accumulate((p * _remaining(p))[:, ::-1], axis=-1)[:, ::-1]


def _li(p: Floats) -> Floats:
    return np.divide(p, p + (1 - p[:, -1:]), out=np.zeros_like(p), where=p > 0)


def _false_discovery(p: Floats, method: Literal["bh", "by"]) -> Floats:
    from scipy.stats import false_discovery_control

    return np.reshape(false_discovery_control(p, axis=-1, method=method), p.shape)


def _hommel(p: Floats) -> Floats:
    """max over j of min(j·p, Simes' p-value of the j largest), in time m log m."""
    m = len(p)
    slopes = np.array(_least_slopes(p.tolist()))
    simes = np.append(slopes * np.arange(1, m + 1), 0.0)
    # j·p rises with j and Simes' value falls, so the maximum is where they cross.
    crossing = np.searchsorted(-slopes, -p, side="right")
    adjusted: Floats = np.maximum(crossing * p, simes[crossing])
    return adjusted


def _least_slopes(p: list[float]) -> list[float]:
    """For each j, the least p/rank among the j largest: a tangent to their lower convex hull."""
    hull: deque[int] = deque()
    slopes = []
    for new in reversed(range(len(p))):
        while len(hull) > 1 and (
            (p[hull[0]] - p[new]) / (hull[0] - new) >= (p[hull[1]] - p[new]) / (hull[1] - new)
        ):
            hull.popleft()
        hull.appendleft(new)
        while len(hull) > 1 and (
            p[hull[-2]] / (hull[-2] - new + 1) <= p[hull[-1]] / (hull[-1] - new + 1)
        ):
            hull.pop()
        slopes.append(p[hull[-1]] / (hull[-1] - new + 1))
    return slopes


CORRECTIONS: dict[str, Callable[[Floats], Floats]] = {
    "holm": lambda p: step_down(p * _remaining(p)),
    "none": lambda p: p,
    "bonferroni": lambda p: np.minimum(p * p.shape[-1], 1.0),
    "hochberg": _hochberg,
    "hommel": lambda p: np.array([_hommel(family) for family in p]),
    "holland": lambda p: step_down(_sidak(p, _remaining(p))),
    "finner": lambda p: step_down(_sidak(p, p.shape[-1] / _remaining(p)[::-1])),
    "li": _li,
    "bh": lambda p: _false_discovery(p, "bh"),
    "by": lambda p: _false_discovery(p, "by"),
}


def adjust(p: Floats, family: Ints, method: str) -> Floats:
    """Adjust p-values within families, numbered in rising order. A NaN is in no family."""
    adjusted = np.full(len(p), np.nan)
    tested = np.flatnonzero(~np.isnan(p))
    sizes = np.bincount(family[tested])
    starts = starts_of(sizes)
    for size, families in positions_by_key(sizes):
        if size:
            first = starts[families, None]
            rows = tested[first + np.argsort(p[tested[first + np.arange(size)]], axis=-1)]
            adjusted[rows] = CORRECTIONS[method](p[rows])
    return adjusted
