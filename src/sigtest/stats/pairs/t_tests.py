"""The t-tests that start from paired differences."""

import numpy as np
from scipy import special

from sigtest.stats.arrays import Floats, dot, quotient
from sigtest.stats.differences import Differences, TestResult, cohens_d
from sigtest.stats.estimates import corrected_estimate
from sigtest.stats.student import chance_of_equal_draws, t_and_p, two_sided_p
from sigtest.stats.tolerance import zero_if_negligible


def t_test(d: Differences, test_train_ratio: float = 0.0) -> TestResult:
    """Student's paired t, or with a ratio the corrected resampled t."""
    t, p = t_and_p(corrected_estimate(d, test_train_ratio))
    return TestResult(t, p, d.n, cohens_d(d), t)


def five_by_two_t(d: Differences, side: int = 0) -> TestResult:
    """Dietterich's (1998) test. The ten units are two folds of each repeat in turn."""
    values, variance = _five_by_two(d)
    t = quotient(values[:, 0], np.sqrt(variance / 5))
    outcome = _bounded(d, t, two_sided_p(t, 5), direction=t)
    if not side:
        return outcome
    tail = outcome.p_value / 2
    return outcome._replace(p_value=np.where(side * t > 0, tail, 1 - tail))


def five_by_two_f(d: Differences) -> TestResult:
    """Alpaydin's (1999) combined test."""
    values, variance = _five_by_two(d)
    f = quotient(dot(values, values), 2 * variance)
    return _bounded(d, f, special.fdtrc(10, 5, f), direction=d.mean)


def _five_by_two(d: Differences) -> tuple[Floats, Floats]:
    """The differences and the sum of the five repeats' variances, on a scale safe to square."""
    scale = np.abs(d.values).max(axis=-1, keepdims=True)
    gaps = zero_if_negligible(
        d.values[:, ::2] - d.values[:, 1::2], d.tolerance[:, ::2] + d.tolerance[:, 1::2]
    )
    gaps = quotient(gaps, scale)
    return quotient(d.values, scale), dot(gaps, gaps) / 2


def _bounded(d: Differences, statistic: Floats, p: Floats, direction: Floats) -> TestResult:
    """Bound p where nothing varies, and give none unless all ten folds are there."""
    bound = np.minimum(2 * chance_of_equal_draws(np.abs(d.above - d.below)), 1.0)
    p = np.where(d.n == 10, np.where(np.isinf(statistic), bound, p), np.nan)
    return TestResult(statistic, p, d.n, cohens_d(d), direction)
