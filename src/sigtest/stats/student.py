"""What Student's distribution says of an estimate: test, interval, equivalence and posterior."""

import numpy as np
from scipy import special

from sigtest.stats.arrays import Floats, Ints, quotient
from sigtest.stats.estimates import Estimate
from sigtest.stats.noise import denoised
from sigtest.stats.sides import tails_of, toward


def chance_of_equal_draws(n: Ints | int) -> Floats:
    """The largest chance that n draws of a symmetric, single-peaked law are equal and above 0.

    It stands in for a one-sided tail where there is no variance to estimate one from.
    """
    chance: Floats = np.power(3.0, -np.asarray(n))
    return chance


def t_and_p(estimate: Estimate, side: int = 0) -> tuple[Floats, Floats]:
    t = quotient(estimate.difference, estimate.error)
    p = tails_of(side) * _upper_tail(toward(t, side), estimate)
    return t, np.where((t == 0) & (estimate.error == 0), 1.0, p)


def two_sided_p(t: Floats, df: Floats | float) -> Floats:
    p: Floats = 2 * special.stdtr(df, -np.abs(t))
    return p


def t_quantile(df: Floats | float, level: Floats | float) -> Floats:
    """The multiple of an error that leaves ``level`` in the two tails."""
    if np.ndim(level):
        return np.asarray(-special.stdtrit(df, level / 2))
    # The quantile is slow, and most batches hold few distinct cases.
    cases = np.unique(df)
    return np.asarray(-special.stdtrit(cases, level / 2)[cases.searchsorted(df)])


def normal_quantile(level: float) -> float:
    return -float(special.ndtri(level / 2))


def half_width(difference: Floats, error: Floats, df: Floats, tail: Floats | float) -> Floats:
    """Half the interval that leaves ``tail`` on each side; NaN for a constant difference."""
    return np.where((error == 0) & (difference != 0), np.nan, t_quantile(df, 2 * tail) * error)


def interval(estimate: Estimate, level: float, side: int = 0) -> tuple[Floats, Floats]:
    """The differences that the test at this level does not reject."""
    centre = estimate.difference
    reach = half_width(centre, estimate.error, estimate.df, level / tails_of(side))
    endless = np.where(np.isnan(reach), np.nan, np.inf)
    return centre - (endless if side < 0 else reach), centre + (endless if side > 0 else reach)


def two_one_sided_tests(estimate: Estimate, margin: Floats) -> Floats:
    """The p-value against a difference of ``margin`` or more, either way (Schuirmann 1987)."""
    room = denoised(margin - np.abs(estimate.difference), estimate.noise)
    return _upper_tail(quotient(room, estimate.error), estimate)


def posterior(estimate: Estimate, rope: Floats) -> Floats:
    """``(pairs, 3)`` chances that x − y lies below, within and above the region."""
    error, df = estimate.error, estimate.df
    # Mirrored so that the mean is not below 0: then no small probability is a difference from 1.
    size = np.abs(estimate.difference)
    against = special.stdtr(df, quotient(-rope - size, error))
    along = special.stdtr(df, quotient(size - rope, error))
    within = special.stdtr(df, quotient(rope - size, error)) - against
    chances = np.stack([against, within, along], axis=-1)
    constant = (error == 0) & ((size > 0) | (rope > 0))
    doubt = chance_of_equal_draws(estimate.draws[constant])[:, None]
    holds = np.eye(3)[np.where(size - estimate.noise > rope, 2, 1)[constant]]
    chances[constant] = holds * (1 - 3 * doubt) + doubt
    return np.where(estimate.difference[:, None] < 0, chances[:, ::-1], chances)


def density(mean: float, error: float, df: float, at: Floats) -> Floats:
    """The posterior density of the mean difference."""
    kernel = (1 + ((at - mean) / error) ** 2 / df) ** (-(df + 1) / 2)
    height: Floats = kernel / (np.sqrt(df) * special.beta(0.5, df / 2) * error)
    return height


def _upper_tail(t: Floats, estimate: Estimate) -> Floats:
    tail = special.stdtr(estimate.df, -t)
    return np.where(t == np.inf, chance_of_equal_draws(estimate.draws), tail)
