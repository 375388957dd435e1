"""The sign-flip permutation test of the mean difference."""

import numpy as np

from sigtest.stats.arrays import Floats, Ints, Progress, positions_by_key
from sigtest.stats.differences import Differences, TestResult
from sigtest.stats.p_values import tails_of
from sigtest.stats.pairs.signed_rank import smallest_sign_flip_p
from sigtest.stats.pairs.t_tests import t_test

EXACT_UP_TO = 20
_TILE_UNITS, _TILE_DRAWS = 128, 2048


def permutation_test(
    d: Differences, draws: int, seed: int, progress: Progress, side: int = 0
) -> TestResult:
    """Exact up to 20 non-zero differences, else Monte Carlo. The statistic shown is t."""
    nonzero = d.above + d.below
    # A flip leaves the mean at least as far in one direction exactly where the flipped differences
    # do not add up in that direction. So sums of subsets decide.
    direction = side or np.where(d.mean[:, None] < 0, -1, 1)
    turned = direction * d.values - d.tolerance
    packed = np.take_along_axis(turned, np.argsort(d.values == 0, kind="stable"), axis=-1)
    p, smallest = np.ones(len(packed)), smallest_sign_flip_p(nonzero, side)

    exact = np.flatnonzero(nonzero <= EXACT_UP_TO)
    for size, rows in positions_by_key(nonzero[exact]):
        p[exact[rows]] = tails_of(side) * _count_all(packed[exact[rows], :size]) / 2.0**size
    progress(len(exact))
    sampled = np.flatnonzero(nonzero > EXACT_UP_TO)
    if len(sampled):
        extreme = _count_drawn(packed[sampled, : nonzero.max()], draws, seed, progress, side)
        # The observed signs count as a draw, so p is never 0.
        p[sampled], smallest[sampled] = (extreme + 1) / (draws + 1), 1 / (draws + 1)
    if not side:
        p = np.where(d.mean == 0, 1.0, np.minimum(p, 1.0))
    return t_test(d)._replace(p_value=p, smallest_p=smallest)


def _count_all(values: Floats) -> Ints:
    """How many subsets of each row sum to 0 or less, from the subset sums of its two halves."""
    half = values.shape[-1] // 2
    left, right = _subset_sums(values[:, :half]), _subset_sums(values[:, half:])
    return np.array(
        [a.searchsorted(-b[::-1], "right").sum() for a, b in zip(left, right, strict=True)]
    )


def _subset_sums(values: Floats) -> Floats:
    sums = np.zeros((len(values), 1))
    for column in values.T:
        sums = np.hstack([sums, sums + column[:, None]])
    return np.sort(sums)


def _count_drawn(values: Floats, draws: int, seed: int, progress: Progress, side: int) -> Ints:
    """How many random subsets of each row, or for two sides their complements, sum to 0 or less."""
    totals = values.sum(axis=-1, keepdims=True)
    extreme = np.zeros(len(values), dtype=np.int64)
    for start in range(0, draws, _TILE_DRAWS):
        # A unit's flips depend on its position alone, so other pairs cannot change a pair's p.
        rng = np.random.default_rng([seed, start])
        size = min(_TILE_DRAWS, draws - start)
        sums = np.zeros((len(values), size))
        for first in range(0, values.shape[-1], _TILE_UNITS):
            tile = values[:, first : first + _TILE_UNITS]
            random_bytes = np.frombuffer(rng.bytes(tile.shape[-1] * _TILE_DRAWS // 8), np.uint8)
            flips = np.unpackbits(random_bytes).reshape(-1, _TILE_DRAWS)[:, :size]
            sums += tile @ flips.astype(np.float64)
        as_far = sums <= 0 if side else (sums <= 0) | (sums >= totals)
        extreme += as_far.sum(axis=-1)
        progress(len(values) * size / draws)
    return extreme
