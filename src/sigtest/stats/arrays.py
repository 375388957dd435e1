"""Array types, and the few operations that every batched kernel needs."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]

Tick: TypeAlias = Callable[[float], object]
"""Told how many more rows' worth of Monte Carlo work is done."""

_VALUES_AT_ONCE = 64_000


def dot(a: NDArray[Any], b: NDArray[Any]) -> Floats:
    """Sum of products along the last axis."""
    total: Floats = np.einsum("...i,...i->...", a, b)
    return total


def quotient(top: NDArray[Any], bottom: NDArray[Any] | float) -> Floats:
    """``top / bottom``, but 0 wherever the top is. Other values over 0 are infinite."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(top == 0, 0.0, top / bottom)


def batches(keys: Ints) -> Iterator[tuple[int, Ints]]:
    """Each distinct key with the positions that hold it, so that like shapes run together."""
    if not len(keys):
        return
    if (keys == keys[0]).all():
        yield int(keys[0]), np.arange(len(keys))
        return
    order = np.argsort(keys, kind="stable")
    for positions in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        yield int(keys[positions[0]]), positions


def in_chunks(rows: Ints, width: int) -> Iterator[Ints]:
    """Rows of this width, as many at a time as stay in the processor's cache."""
    step = max(_VALUES_AT_ONCE // max(width, 1), 1)
    for start in range(0, len(rows), step):
        yield rows[start : start + step]


def starts_of(sizes: Ints) -> Ints:
    """Where each of some consecutive runs begins."""
    return np.cumsum(sizes) - sizes


def places_in(sizes: Ints) -> Ints:
    """0, 1, 2… within each of some consecutive runs."""
    return np.arange(sizes.sum()) - np.repeat(starts_of(sizes), sizes)
