"""Corrections that use the logic of all pairs: if a = b and b = c, then a = c.

Each gives, for one family in rising order of p, the most hypotheses that can still be true at
each step. ``x`` and ``y`` number the two algorithms of each hypothesis from 0, and ``step`` counts
those with a smaller p. Equal p-values share a step, so their order cannot matter.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from sigtest.stats.arrays import Floats, Ints, positions_by_key, positions_within
from sigtest.stats.corrections import step_down

BERGMANN_HOMMEL_UP_TO = 11  # 678,570 partitions; twelve algorithms have over four million
_ROUNDING = 1e-9  # relative; p-values this close are taken to be equal


def _shaffer(x: Ints, y: Ints, step: Ints, k: int) -> Ints:
    """Shaffer's (1986) static procedure."""
    possible = _possible_true_counts(k)
    allowed = possible[np.searchsorted(possible, k * (k - 1) // 2 - step, side="right") - 1]
    # Where some pairs went untested, Holm's count can be the smaller.
    return np.minimum(allowed, len(x) - step)


@lru_cache(maxsize=16)
def _possible_true_counts(k: int) -> Ints:
    """How many pairs can be equal among k algorithms. Each set is kept as an integer's bits."""
    sets = [1]
    for size in range(1, k + 1):
        counts = 0
        for equal in range(1, size + 1):
            counts |= sets[size - equal] << (equal * (equal - 1) // 2)
        sets.append(counts)
    return np.flatnonzero([bit == "1" for bit in reversed(f"{sets[k]:b}")])


def _bergmann_hommel(x: Ints, y: Ints, step: Ints, k: int) -> Ints:
    """Bergmann and Hommel (1988): the largest exhaustive set in which each p is the smallest."""
    classes = _partitions(k)
    true = classes[x] == classes[y]
    sizes = true.sum(axis=0, dtype=np.uint8)
    largest = np.zeros(len(x), dtype=np.int64)
    for _, tied in positions_by_key(step):
        largest[tied] = [(sizes * true[hypothesis]).max() for hypothesis in tied]
        sizes *= ~true[tied].any(axis=0)
    return largest


@lru_cache(maxsize=4)
def _partitions(k: int) -> Ints:
    """Every way to sort k algorithms into classes of equals, a column each."""
    classes = np.zeros((1, 1), dtype=np.int8)
    for _ in range(k - 1):
        choices = classes.max(axis=0).astype(np.int64) + 2
        classes = np.vstack(
            [classes.repeat(choices, axis=1), positions_within(choices).astype(np.int8)]
        )
    return classes


PAIR_CORRECTIONS: dict[str, Callable[[Ints, Ints, Ints, int], Ints]] = {
    "shaffer": _shaffer,
    "bergmann_hommel": _bergmann_hommel,
}


def adjust_all_pairs(p: Floats, x: Ints, y: Ints, method: str) -> Floats:
    """Adjust one family of all pairs, whose algorithms are x and y. A NaN is not in the family."""
    adjusted = np.full(len(p), np.nan)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    if len(order):
        algorithms, codes = np.unique(np.concatenate([x[order], y[order]]), return_inverse=True)
        rising, (x, y) = p[order], codes.reshape(2, -1)
        step = rising.searchsorted(rising * (1 - _ROUNDING))
        own = np.minimum(rising * PAIR_CORRECTIONS[method](x, y, step, len(algorithms)), 1.0)
        adjusted[order] = np.maximum(own, np.append(0.0, step_down(own))[step])
    return adjusted
