"""The t family: Student's test, its corrections for cross-validation, and equivalence."""

import numpy as np
from scipy import special

from sigtest.stats.arrays import Floats, Ints, dot, quotient
from sigtest.stats.differences import Differences, Outcome, cohens_d
from sigtest.stats.noise import denoised


@np.errstate(divide="ignore", invalid="ignore")
def standard_error(std: Floats, n: Ints | Floats, test_train_ratio: Floats | float) -> Floats:
    """Standard error of a mean over folds that share training data (Nadeau and Bengio 2003)."""
    # The ratio term does not shrink with n: more repeats cannot buy significance.
    return std * np.sqrt(1 / n + test_train_ratio)


def chance_of_equal_draws(n: Ints | int) -> Floats:
    """The largest chance that n draws of a symmetric, single-peaked law are equal and above 0.

    It stands in for a one-sided tail where there is no variance to estimate one from.
    """
    chance: Floats = np.power(3.0, -np.asarray(n))
    return chance


def t_test(d: Differences, test_train_ratio: Floats | float = 0.0) -> Outcome:
    """Student's paired t, or with a ratio the corrected resampled t."""
    t = quotient(d.mean, standard_error(d.std, d.n, test_train_ratio))
    tail = np.where(np.isinf(t), chance_of_equal_draws(d.n), special.stdtr(d.n - 1, -np.abs(t)))
    return Outcome(t, 2 * tail, d.n, cohens_d(d), t)


def half_width(mean: Floats, error: Floats, n: Ints, tail: float) -> Floats:
    """Half the t interval that leaves ``tail`` on each side; NaN for a constant difference."""
    # The quantile is slow, and a batch holds few distinct sizes.
    sizes = np.flatnonzero(np.bincount(n))
    quantiles = -special.stdtrit(sizes - 1, tail)[np.searchsorted(sizes, n)]
    return np.where((error == 0) & (mean != 0), np.nan, quantiles * error)


def two_one_sided_tests(d: Differences, margin: Floats, test_train_ratio: Floats) -> Floats:
    """The p-value against a difference of ``margin`` or more, either way (Schuirmann 1987)."""
    room = denoised(margin - np.abs(d.mean), d.largest_noise)
    t = quotient(room, standard_error(d.std, d.n, test_train_ratio))
    return np.where(t == np.inf, chance_of_equal_draws(d.n), special.stdtr(d.n - 1, -t))


def five_by_two_t(d: Differences) -> Outcome:
    """Dietterich's (1998) test. The ten units are two folds of each repeat in turn."""
    values, variance = _five_by_two(d)
    t = quotient(values[:, 0], np.sqrt(variance / 5))
    return _bounded(d, t, 2 * special.stdtr(5, -np.abs(t)), direction=t)


def five_by_two_f(d: Differences) -> Outcome:
    """Alpaydin's (1999) combined test."""
    values, variance = _five_by_two(d)
    f = quotient(dot(values, values), 2 * variance)
    return _bounded(d, f, special.fdtrc(10, 5, f), direction=d.mean)


def _five_by_two(d: Differences) -> tuple[Floats, Floats]:
    """The differences and the sum of the five repeats' variances, on a scale safe to square."""
    scale = np.abs(d.values).max(axis=-1, keepdims=True)
    gaps = denoised(d.values[:, ::2] - d.values[:, 1::2], d.noise[:, ::2] + d.noise[:, 1::2])
    gaps = quotient(gaps, scale)
    return quotient(d.values, scale), dot(gaps, gaps) / 2


def _bounded(d: Differences, statistic: Floats, p: Floats, direction: Floats) -> Outcome:
    bound = np.minimum(2 * chance_of_equal_draws(np.abs(d.above - d.below)), 1.0)
    p = np.where(d.n == 10, np.where(np.isinf(statistic), bound, p), np.nan)
    return Outcome(statistic, p, d.n, cohens_d(d), direction)
