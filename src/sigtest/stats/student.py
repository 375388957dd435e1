"""What Student's distribution says of an estimate: test, interval, equivalence and posterior."""

import numpy as np
from scipy import special

from sigtest.stats.arrays import Floats, Ints, quotient
from sigtest.stats.estimates import Estimate, Growth, growth_of
from sigtest.stats.p_values import tails_of, toward
from sigtest.stats.tolerance import zero_if_negligible


def chance_of_equal_draws(n: Ints | int) -> Floats:
    """The largest chance that n draws of a symmetric, unimodal distribution are equal and above 0.

    It stands in for a one-sided p-value where the differences have no variance.
    """
    chance: Floats = np.power(3.0, -np.asarray(n))
    return chance


def t_and_p(estimate: Estimate, side: int = 0) -> tuple[Floats, Floats]:
    t = quotient(estimate.value, estimate.standard_error)
    p = tails_of(side) * _upper_tail(toward(t, side), estimate)
    return t, np.where((t == 0) & (estimate.standard_error == 0), 1.0, p)


def two_sided_p(t: Floats, df: Floats | Ints | float) -> Floats:
    p: Floats = 2 * special.stdtr(df, -np.abs(t))
    return p


def t_quantile(df: Floats | float, alpha: float) -> Floats:
    """The multiple of a standard error that leaves ``alpha`` in the two tails together."""
    # The quantile is slow to compute, and most batches hold few distinct degrees of freedom.
    distinct = np.unique(df)
    return np.asarray(-special.stdtrit(distinct, alpha / 2)[distinct.searchsorted(df)])


def normal_quantile(alpha: float) -> float:
    return -float(special.ndtri(alpha / 2))


def half_width(value: Floats, standard_error: Floats, df: Floats, tail: float) -> Floats:
    """Half the interval that leaves ``tail`` on each side. A constant difference has none: NaN."""
    constant = (standard_error == 0) & (value != 0)
    return np.where(constant, np.nan, t_quantile(df, 2 * tail) * standard_error)


def interval(estimate: Estimate, alpha: float, side: int = 0) -> tuple[Floats, Floats]:
    """The ends of the range of differences that the t-test does not reject."""
    centre = estimate.value
    half = half_width(centre, estimate.standard_error, estimate.df, alpha / tails_of(side))
    unbounded = np.where(np.isnan(half), np.nan, np.inf) if side else half
    return centre - (unbounded if side < 0 else half), centre + (unbounded if side > 0 else half)


def wider(estimate: Estimate, by_runs: Estimate, alpha: float) -> Estimate:
    """In each row, the estimate whose interval is the wider. ``by_runs`` may be NaN."""
    first, second = (t_quantile(own.df, alpha) * own.standard_error for own in (estimate, by_runs))
    if not (taken := second > first).any():
        return estimate
    growths = zip(growth_of(by_runs), growth_of(estimate), strict=True)
    return estimate._replace(
        standard_error=np.where(taken, by_runs.standard_error, estimate.standard_error),
        df=np.where(taken, by_runs.df, estimate.df),
        growth=Growth._make(np.where(taken, *fields) for fields in growths),
        assumptions=estimate.assumptions._replace(shared_runs=taken),
    )


def two_one_sided_tests(estimate: Estimate, margin: float) -> Floats:
    """The p-value against a difference of ``margin`` or more, either way (Schuirmann 1987)."""
    room = zero_if_negligible(margin - np.abs(estimate.value), estimate.tolerance)
    return _upper_tail(quotient(room, estimate.standard_error), estimate)


def posterior(estimate: Estimate, rope: float) -> Floats:
    """The ``(pairs, 3)`` probabilities that x − y lies below −rope, within it, and above it."""
    standard_error, df = estimate.standard_error, estimate.df
    # With the mean made positive, no small probability has to be found as a difference from 1.
    size = np.abs(estimate.value)
    against = special.stdtr(df, quotient(-rope - size, standard_error))
    along = special.stdtr(df, quotient(size - rope, standard_error))
    within = special.stdtr(df, quotient(rope - size, standard_error)) - against
    probabilities = np.stack([against, within, along], axis=-1)

    constant = (standard_error == 0) & ((size > 0) | (rope > 0))
    by_chance = chance_of_equal_draws(estimate.n[constant])[:, None]
    observed = np.eye(3)[np.where(size - estimate.tolerance > rope, 2, 1)[constant]]
    probabilities[constant] = observed * (1 - 3 * by_chance) + by_chance
    return np.where(estimate.value[:, None] < 0, probabilities[:, ::-1], probabilities)


def density(mean: float, standard_error: float, df: float, at: Floats) -> Floats:
    """The posterior density of the mean difference."""
    kernel = (1 + ((at - mean) / standard_error) ** 2 / df) ** (-(df + 1) / 2)
    height: Floats = kernel / (np.sqrt(df) * special.beta(0.5, df / 2) * standard_error)
    return height


def _upper_tail(t: Floats, estimate: Estimate) -> Floats:
    tail = special.stdtr(estimate.df, -t)
    return np.where(t == np.inf, chance_of_equal_draws(estimate.n), tail)
