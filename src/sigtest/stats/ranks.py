"""Mid-ranks in which values that differ only by rounding are tied."""

import numpy as np

from sigtest.stats.arrays import Bools, Floats, Ints


def sorted_ranks(values: Floats, tolerance: Floats) -> tuple[Ints, Floats]:
    """The flat positions that sort each row, and the mid-ranks in that order. NaN ranks last."""
    width = values.shape[-1]
    row_starts = np.arange(0, values.size, width)[:, None]
    order = (np.argsort(values.reshape(-1, width), axis=-1) + row_starts).ravel()
    ordered, allowed = values.ravel().take(order), tolerance.ravel().take(order)
    gaps = ordered[1:] - ordered[:-1]
    starts_tie = np.ones(values.size + 1, dtype=bool)
    starts_tie[1:-1] = ~(gaps <= allowed[1:] + allowed[:-1])
    starts_tie[::width] = True
    if not starts_tie.all():
        starts_tie[1:-1] |= _in_chains(np.flatnonzero(starts_tie), ordered, allowed)[1:] & (
            gaps > 0
        )
    return order.reshape(values.shape), midranks(starts_tie[:-1].reshape(values.shape))


def _in_chains(edges: Ints, ordered: Floats, allowed: Floats) -> Bools:
    """Mark chains of close values whose two ends plainly differ. In those only equal values tie."""
    first, last = edges[:-1], edges[1:] - 1
    return np.repeat(
        ordered[last] - ordered[first] > allowed[last] + allowed[first], np.diff(edges)
    )


def midranks(starts_tie: Bools) -> Floats:
    """The ranks of sorted rows, in which ``starts_tie`` marks the start of each run of ties."""
    width = starts_tie.shape[-1]
    ranks = np.tile(np.arange(1.0, width + 1), starts_tie.size // width)
    if not starts_tie.all():
        edges = np.append(np.flatnonzero(starts_tie), starts_tie.size)
        sizes = np.diff(edges)
        ranks = np.repeat(ranks[edges[:-1]] + (sizes - 1) / 2, sizes)
    return ranks.reshape(starts_tie.shape)


def rank(values: Floats, tolerance: Floats) -> Floats:
    """Mid-ranks along the last axis, 1 for the smallest. NaN stays NaN."""
    order, ordered = sorted_ranks(values, tolerance)
    ranks = np.empty(values.size)
    ranks[order] = ordered
    return np.where(np.isnan(values), np.nan, ranks.reshape(values.shape))
