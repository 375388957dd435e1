"""Mid-ranks in which values that differ only by rounding noise are tied."""

import numpy as np

from sigtest.stats.arrays import Floats, Ints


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
    edges = np.flatnonzero(opens)
    sizes = np.diff(edges)

    # Closely packed values form chains whose ends plainly differ. There only equal values tie.
    long = np.flatnonzero(sizes > 2)
    first, last = edges[long], edges[long + 1] - 1
    chains = long[ordered[last] - ordered[first] > slack[last] + slack[first]]
    if len(chains):
        chained = np.zeros(len(sizes), dtype=bool)
        chained[chains] = True
        opens[1:-1] |= np.repeat(chained, sizes)[1:] & (gaps > 0)
        edges = np.flatnonzero(opens)
        sizes = np.diff(edges)

    ranks = np.repeat((edges[:-1] + edges[1:] + 1) / 2, sizes).reshape(-1, width)
    ranks -= row_starts
    return order.reshape(values.shape), ranks.reshape(values.shape)


def rank(values: Floats, noise: Floats) -> Floats:
    """Mid-ranks along the last axis, 1 for the smallest. NaN stays NaN."""
    order, ordered = sorted_ranks(values, noise)
    ranks = np.empty(values.size)
    ranks[order] = ordered
    return np.where(np.isnan(values), np.nan, ranks.reshape(values.shape))
