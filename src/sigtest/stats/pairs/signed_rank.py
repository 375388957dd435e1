"""Wilcoxon's signed-rank test and the sign test."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import special

from sigtest.stats.arrays import Bools, Floats, Ints, dot, quotient
from sigtest.stats.differences import Differences, TestResult, cohens_d
from sigtest.stats.p_values import tails_of, toward
from sigtest.stats.ranks import midranks, sorted_ranks

EXACT_UP_TO = 50
_PATTERNS_AT_ONCE = 64
_WORTH_A_LOOK = 500  # differences, from which it pays to check for 0/1 scores before sorting


def smallest_sign_flip_p(n: Ints, side: int = 0) -> Floats:
    """The p-value of n differences that all point the way that is tested."""
    p: Floats = np.minimum(tails_of(side) * np.exp2(-1.0 * n), 1.0)
    return p


def sign_test(d: Differences, side: int = 0) -> TestResult:
    """The exact binomial test of wins against losses, ties dropped. On 0/1 scores, McNemar's."""
    n, lead = d.above + d.below, (d.above - d.below).astype(np.float64)
    against = (n - toward(lead, side)) / 2
    tail = np.where(against < n, special.betainc(np.maximum(n - against, 1), against + 1, 0.5), 1)
    # The two tails of an even split meet, and rounding must not leave their sum short of 1.
    p = tail if side else np.where(np.abs(lead) <= 1, 1.0, 2 * tail)
    z = quotient(lead, np.sqrt(n))
    return TestResult(z, p, n, cohens_d(d), z, smallest_sign_flip_p(n, side))


def wilcoxon(d: Differences, side: int = 0) -> TestResult:
    """Zeros dropped, mid-ranks; exact up to 50 differences, then the tie-corrected normal."""
    n = d.above + d.below
    if n.min() > _WORTH_A_LOOK and np.count_nonzero(np.abs(d.values) == 1) == n.sum():
        return _wilcoxon_of_signs(d, side)
    total = n * (n + 1.0) / 2
    squares = total * (2 * n + 1) / 3
    sizes, negative_at = _sorted_sizes(d.values)
    width = sizes.shape[-1]
    negative = (dot(negative_at, np.arange(1, width + 1)) - (width - n) * d.below).astype(
        np.float64
    )
    close = sizes[:, 1:] - sizes[:, :-1] <= 2 * d.largest_tolerance[:, None]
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
    tail = special.ndtr(-toward(z, side))
    exact = n <= EXACT_UP_TO
    if exact.any():
        # Mid-ranks are halves, so twice a rank sum is a whole number.
        against = (total - toward(signed, side)).astype(np.int64)
        tail[exact] = _untied_tails()[n[exact], against[exact] // 2]
        if len(tied) and (small := exact[tied]).any():
            doubled = (2 * ranks[small, -EXACT_UP_TO:]).astype(np.int64)
            tail[tied[small]] = _tied_tails(doubled, against[tied[small]])
    p = np.minimum(tails_of(side) * tail, 1.0)
    return TestResult(z, p, n, quotient(signed, total), z, smallest_sign_flip_p(n, side))


def _wilcoxon_of_signs(d: Differences, side: int) -> TestResult:
    """Differences of one size share one rank, which cancels."""
    n, lead = d.above + d.below, d.above - d.below
    z = lead / np.sqrt(n)
    p = tails_of(side) * special.ndtr(-toward(z, side))
    return TestResult(z, p, n, lead / n, z, smallest_sign_flip_p(n, side))


def significant_sums(n: int, tail: float) -> int:
    """How many of the rank sums 0, 1, 2… of n untied differences have a lower tail below this."""
    if n <= EXACT_UP_TO:
        return int(_untied_tails()[n].searchsorted(tail))
    total = n * (n + 1) / 2
    critical = total / 2 + special.ndtri(tail) * np.sqrt(total * (2 * n + 1) / 12)
    return int(np.clip(np.ceil(critical), 0, total))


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
    # The sort has lost each value's own tolerance, which matters only if the gaps could exceed it.
    tolerance = d.tolerance[rows]
    least = (tolerance + (tolerance == 0) * d.largest_tolerance[rows, None]).min(axis=-1)
    unsure = np.flatnonzero(dot(sizes[:, 1:] - sizes[:, :-1], close) > 2 * least)
    if len(unsure):
        values = d.values[rows[unsure]]
        order, ranks[unsure] = sorted_ranks(np.abs(values), tolerance[unsure])
        negative_at[unsure] = (values < 0).ravel().take(order)
    return ranks, negative_at


def _lower_tails(ranks: Ints, up_to: int) -> Floats:
    """P(rank sum ≤ 0, 1, … up_to) under random signs, for each row of whole ranks (0: no unit)."""
    pad = int(ranks.max())
    counts = np.zeros((len(ranks), pad + up_to + 1))
    counts[:, pad] = 1.0
    shifted, rows = sliding_window_view(counts, up_to + 1, axis=-1), np.arange(len(ranks))
    reaches = np.minimum(ranks.cumsum(axis=-1).max(axis=0), up_to) + 1
    for offset, reach in zip((pad - ranks).T, reaches.tolist(), strict=True):
        counts[:, pad : pad + reach] += shifted[rows, offset, :reach]
    tails: Floats = counts[:, pad:].cumsum(axis=-1) / 2.0 ** ranks.shape[-1]
    return tails


@cache
def _untied_tails() -> Floats:
    ranks = np.tril(np.tile(np.arange(1, EXACT_UP_TO + 1), (EXACT_UP_TO + 1, 1)), -1)
    return _lower_tails(ranks, EXACT_UP_TO * (EXACT_UP_TO + 1) // 2)


def _tied_tails(ranks: Ints, sums: Ints) -> Floats:
    """Each row's lower tail at its own sum. Rows with one pattern of ties share the work."""
    patterns = (np.diff(ranks, prepend=0) > 0) @ (1 << np.arange(ranks.shape[-1], dtype=np.int64))
    _, examples, which = np.unique(patterns, return_index=True, return_inverse=True)
    # A table is as wide as its largest sum, so patterns with like sums go together.
    by_sum = np.argsort(sums[examples])
    examples, which = examples[by_sum], np.argsort(by_sum)[which]
    tails = np.empty(len(ranks))
    for start in range(0, len(examples), _PATTERNS_AT_ONCE):
        rows = np.flatnonzero((which >= start) & (which < start + _PATTERNS_AT_ONCE))
        table = _lower_tails(ranks[examples[start : start + _PATTERNS_AT_ONCE]], sums[rows].max())
        tails[rows] = table[which[rows] - start, sums[rows]]
    return tails
