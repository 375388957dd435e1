"""Mid-ranks in which values that differ only by rounding noise are tied."""

import numpy as np

from sigtest.stats.arrays import Bools, Floats, Ints


def sorted_ranks(values: Floats, noise: Floats) -> tuple[Ints, Floats]:
    """The flat positions that sort each row, and the mid-ranks in that order. NaN ranks last."""
    width = values.shape[-1]
    row_starts = np.arange(0, values.size, width)[:, None]
    order = (np.argsort(values.reshape(-1, width), axis=-1) + row_starts).ravel()
    ordered, slack = values.ravel().take(order), noise.ravel().take(order)
    gaps = ordered[1:] - ordered[:-1]
    opens = np.ones(values.size + 1, dtype=bool)
    opens[1:-1] = ~(gaps <= slack[1:] + slack[:-1])
    opens[::width] = True
    if not opens.all():
        opens[1:-1] |= _in_chains(np.flatnonzero(opens), ordered, slack)[1:] & (gaps > 0)
    return order.reshape(values.shape), midranks(opens[:-1].reshape(values.shape))


def _in_chains(edges: Ints, ordered: Floats, slack: Floats) -> Bools:
    """Closely packed values form runs whose ends plainly differ. There only equal values tie."""
    first, last = edges[:-1], edges[1:] - 1
    return np.repeat(ordered[last] - ordered[first] > slack[last] + slack[first], np.diff(edges))


def midranks(opens: Bools) -> Floats:
    """The ranks of sorted rows, in which ``opens`` marks the start of each run of ties."""
    width = opens.shape[-1]
    ranks = np.tile(np.arange(1.0, width + 1), opens.size // width)
    if not opens.all():
        edges = np.append(np.flatnonzero(opens), opens.size)
        sizes = np.diff(edges)
        ranks = np.repeat(ranks[edges[:-1]] + (sizes - 1) / 2, sizes)
    return ranks.reshape(opens.shape)


def rank(values: Floats, noise: Floats) -> Floats:
    """Mid-ranks along the last axis, 1 for the smallest. NaN stays NaN."""
    order, ordered = sorted_ranks(values, noise)
    ranks = np.empty(values.size)
    ranks[order] = ordered
    return np.where(np.isnan(values), np.nan, ranks.reshape(values.shape))
