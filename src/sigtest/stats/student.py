"""What Student's distribution says of an estimate: test, interval, equivalence and posterior.

``side`` is 0 for a two-sided claim, 1 for "x − y is greater than 0" and −1 for "less".
"""

import numpy as np
from scipy import special

from sigtest.stats.arrays import Floats, Ints, quotient
from sigtest.stats.estimates import Estimate
from sigtest.stats.noise import denoised


def chance_of_equal_draws(n: Ints | int) -> Floats:
    """The largest chance that n draws of a symmetric, single-peaked law are equal and above 0.

    It stands in for a one-sided tail where there is no variance to estimate one from.
    """
    chance: Floats = np.power(3.0, -np.asarray(n))
    return chance


def t_and_p(estimate: Estimate, side: int = 0) -> tuple[Floats, Floats]:
    t = quotient(estimate.difference, estimate.error)
    if not side:
        return t, 2 * _upper_tail(np.abs(t), estimate)
    identical = (t == 0) & (estimate.error == 0)
    return t, np.where(identical, 1.0, _upper_tail(side * t, estimate))


def two_sided_p(t: Floats, df: Floats) -> Floats:
    p: Floats = 2 * special.stdtr(df, -np.abs(t))
    return p


def half_width(difference: Floats, error: Floats, df: Floats, tail: Floats | float) -> Floats:
    """Half the interval that leaves ``tail`` on each side; NaN for a constant difference."""
    if np.ndim(tail):
        quantiles = -special.stdtrit(df, tail)
    else:
        # The quantile is slow, and most batches hold few distinct cases.
        cases = np.unique(df)
        quantiles = -special.stdtrit(cases, tail)[cases.searchsorted(df)]
    return np.where((error == 0) & (difference != 0), np.nan, quantiles * error)


def interval(estimate: Estimate, level: float, side: int = 0) -> tuple[Floats, Floats]:
    """The differences that the test at this level does not reject."""
    centre = estimate.difference
    reach = half_width(centre, estimate.error, estimate.df, level if side else level / 2)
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
    toward = special.stdtr(df, quotient(size - rope, error))
    within = special.stdtr(df, quotient(rope - size, error)) - against
    chances = np.stack([against, within, toward], axis=-1)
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
