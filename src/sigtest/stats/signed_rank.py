"""Wilcoxon's signed-rank test and the sign test."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import special

from sigtest.stats.arrays import Bools, Floats, Ints, dot, quotient
from sigtest.stats.differences import Differences, Outcome, cohens_d
from sigtest.stats.ranks import midranks, sorted_ranks

EXACT_UP_TO = 50
_PATTERNS_AT_ONCE = 64


def smallest_sign_flip_p(n: Ints) -> Floats:
    """The two-sided p-value of n differences that all point one way."""
    p: Floats = np.minimum(np.exp2(1.0 - n), 1.0)
    return p


def sign_test(d: Differences) -> Outcome:
    """The exact binomial test of wins against losses, with ties dropped."""
    n, fewer = d.above + d.below, np.minimum(d.above, d.below)
    tail = special.betainc(np.maximum(n - fewer, 1), fewer + 1, 0.5)
    z = quotient(d.above - d.below, np.sqrt(n))
    p = np.where(n - 2 * fewer <= 1, 1.0, 2 * tail)
    return Outcome(z, p, n, cohens_d(d), z, smallest_sign_flip_p(n))


def wilcoxon(d: Differences) -> Outcome:
    """Zeros dropped, mid-ranks; exact up to 50 differences, then the tie-corrected normal."""
    n = d.above + d.below
    total = n * (n + 1.0) / 2
    squares = total * (2 * n + 1) / 3
    sizes, negative_at = _sorted_sizes(d.values)
    width = sizes.shape[-1]
    negative = (dot(negative_at, np.arange(1, width + 1)) - (width - n) * d.below).astype(
        np.float64
    )
    close = sizes[:, 1:] - sizes[:, :-1] <= 2 * d.largest_noise[:, None]
    suspect = close if n.min() == width else close & (sizes[:, :-1] > 0)
    tied = np.flatnonzero(suspect.any(axis=-1))
    if len(tied):
        ranks, negative_at = _tied_ranks(d, tied, sizes[tied], negative_at[tied], close[tied])
        ranks -= (width - n[tied])[:, None]
        np.maximum(ranks, 0.0, out=ranks)
        negative[tied] = dot(ranks, negative_at)
        squares[tied] = dot(ranks, ranks)

    signed = total - 2 * negative
    z = quotient(signed, np.sqrt(squares))
    p = 2 * special.ndtr(-np.abs(z))
    exact = n <= EXACT_UP_TO
    if exact.any():
        # Mid-ranks are halves, so twice a rank sum is a whole number.
        smaller = (total - np.abs(signed)).astype(np.int64)
        p[exact] = 2 * _untied_tails()[n[exact], smaller[exact] // 2]
        if len(tied) and (small := exact[tied]).any():
            doubled = (2 * ranks[small, -EXACT_UP_TO:]).astype(np.int64)
            p[tied[small]] = 2 * _tied_tails(doubled, smaller[tied[small]])
    return Outcome(z, np.minimum(p, 1.0), n, quotient(signed, total), z, smallest_sign_flip_p(n))


def _sorted_sizes(values: Floats) -> tuple[Floats, Ints]:
    """Each row's absolute values in rising order, and 1 for those that were negative."""
    # Rotating the sign into the lowest bit lets one integer sort order the sizes and carry the
    # signs along, at a fraction of the cost of argsort.
    bits = values.view(np.uint64)
    keys = bits << np.uint64(1)
    keys |= bits >> np.uint64(63)
    keys.sort(axis=-1)
    sizes = (keys >> np.uint64(1)).view(np.float64)
    keys &= np.uint64(1)
    return sizes, keys.view(np.int64)


def _tied_ranks(
    d: Differences, rows: Ints, sizes: Floats, negative_at: Ints, close: Bools
) -> tuple[Floats, Ints]:
    """Mid-ranks in rising order, with their signs, for rows that have close sizes."""
    ranks = midranks(np.hstack([np.ones((len(rows), 1), dtype=bool), ~close]))
    # The sort has lost each value's own noise, which matters only where the gaps could exceed it.
    noise = d.noise[rows]
    least = (noise + (noise == 0) * d.largest_noise[rows, None]).min(axis=-1)
    doubt = np.flatnonzero(dot(sizes[:, 1:] - sizes[:, :-1], close) > 2 * least)
    if len(doubt):
        values = d.values[rows[doubt]]
        order, ranks[doubt] = sorted_ranks(np.abs(values), noise[doubt])
        negative_at[doubt] = (values < 0).ravel().take(order)
    return ranks, negative_at


def _lower_tails(ranks: Ints, up_to: int) -> Floats:
    """P(rank sum ≤ 0, 1, … up_to) under random signs, for each row of whole ranks (0: no unit)."""
    pad = int(ranks.max())
    counts = np.zeros((len(ranks), pad + up_to + 1))
    counts[:, pad:] = 1.0
    shifted, rows = sliding_window_view(counts, up_to + 1, axis=-1), np.arange(len(ranks))
    for offset in (pad - ranks).T:
        counts[:, pad:] += shifted[rows, offset]
    tails: Floats = counts[:, pad:] / 2.0 ** ranks.shape[-1]
    return tails


@cache
def _untied_tails() -> Floats:
    ranks = np.tril(np.tile(np.arange(1, EXACT_UP_TO + 1), (EXACT_UP_TO + 1, 1)), -1)
    return _lower_tails(ranks, EXACT_UP_TO * (EXACT_UP_TO + 1) // 4)


def _tied_tails(ranks: Ints, sums: Ints) -> Floats:
    """Each row's lower tail at its own sum. Rows with one pattern of ties share the work."""
    patterns = (np.diff(ranks, prepend=0) > 0) @ (1 << np.arange(ranks.shape[-1], dtype=np.int64))
    _, examples, which = np.unique(patterns, return_index=True, return_inverse=True)
    tails = np.empty(len(ranks))
    for start in range(0, len(examples), _PATTERNS_AT_ONCE):
        rows = np.flatnonzero((which >= start) & (which < start + _PATTERNS_AT_ONCE))
        table = _lower_tails(ranks[examples[start : start + _PATTERNS_AT_ONCE]], sums[rows].max())
        tails[rows] = table[which[rows] - start, sums[rows]]
    return tails
