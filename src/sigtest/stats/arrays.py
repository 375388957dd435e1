"""Array types, and the few operations that every batched kernel needs."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]

Progress: TypeAlias = Callable[[float], object]
"""Called with the number of pairs, or the fraction of one, whose sampling has just finished."""

_VALUES_AT_ONCE = 64_000


def dot(a: NDArray[Any], b: NDArray[Any]) -> Floats:
    """Sum of products along the last axis."""
    total: Floats = np.einsum("...i,...i->...", a, b)
    return total


def quotient(top: NDArray[Any], bottom: NDArray[Any] | float) -> Floats:
    """``top / bottom``, but 0 wherever the top is. Other values over 0 are infinite."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(top == 0, 0.0, top / bottom)


def positions_by_key(keys: Ints) -> Iterator[tuple[int, Ints]]:
    """Each distinct key with the positions that hold it, in rising order of the keys."""
    if not len(keys):
        return
    if (keys == keys[0]).all():
        yield int(keys[0]), np.arange(len(keys))
        return
    order = np.argsort(keys, kind="stable")
    for positions in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        yield int(keys[positions[0]]), positions


def in_chunks(rows: Ints, width: int) -> Iterator[Ints]:
    """Split some row numbers into chunks whose rows, each ``width`` long, fit in the cache."""
    step = max(_VALUES_AT_ONCE // max(width, 1), 1)
    for start in range(0, len(rows), step):
        yield rows[start : start + step]


def starts_of(sizes: Ints) -> Ints:
    """Where each of some consecutive groups of these sizes begins: 0, 2, 5 for 2, 3, 1."""
    return np.cumsum(sizes) - sizes


def positions_within(sizes: Ints) -> Ints:
    """Each element's position within its group: 0, 1, 0, 1, 2 for groups of sizes 2 and 3."""
    return np.arange(sizes.sum()) - np.repeat(starts_of(sizes), sizes)


def starts_a_group(keys: Sequence[Ints], size: int) -> Bools:
    """Mark the first of ``size`` elements, and each one at which any of the sorted keys changes."""
    changes = np.zeros(size, dtype=bool)
    changes[:1] = True
    for codes in keys:
        changes[1:] |= codes[1:] != codes[:-1]
    return changes


@np.errstate(invalid="ignore")
def group_means(group: Ints, count: int, values: Floats) -> Floats:
    """The mean of each of ``count`` numbered groups, leaving out NaN. An empty group gives NaN."""
    known = ~np.isnan(values)
    return np.bincount(group[known], values[known], count) / np.bincount(group[known], None, count)
