"""Analyses of variance, on ``(algorithms, units)`` arrays."""

from typing import NamedTuple

import numpy as np
from scipy import special

from sigtest.stats.arrays import Floats, quotient
from sigtest.stats.differences import mean_and_std
from sigtest.stats.student import chance_of_equal_draws
from sigtest.stats.tolerance import zero_if_negligible


class OmnibusResult(NamedTuple):
    """What a test of all algorithms at once finds. The defaults stand for no test."""

    statistic: float = np.nan
    df1: float = np.nan
    df2: float = np.nan  # NaN for a chi-squared statistic
    p_value: float = np.nan
    effect_size: float = np.nan


def f_test(f: float, df1: float, df2: float, effect_size: float = np.nan) -> OmnibusResult:
    return OmnibusResult(f, df1, df2, float(special.fdtrc(df1, df2, f)), effect_size)


def ratio_of(top: float, bottom: float) -> float:
    """``top / bottom``, but 0 if the top is. Any other value over 0 is infinite."""
    return float(quotient(np.asarray(top), bottom))


@np.errstate(invalid="ignore", divide="ignore")
def one_way(scores: Floats, tolerance: Floats) -> OmnibusResult:
    """The F-test of independent groups, padded with NaN. The effect size is eta squared."""
    means, std, sizes = mean_and_std(scores)
    k, total = len(sizes), sizes.sum()
    largest = np.fmax.reduce(tolerance, axis=-1)
    within = zero_if_negligible(std, largest)
    offsets = zero_if_negligible(means - means[0], largest + largest[0])
    between = offsets - offsets @ sizes / total
    scale = np.maximum(within, np.abs(between)).max()  # so that squares cannot overflow
    explained = (quotient(between, scale) ** 2 * sizes).sum()
    residual = (quotient(within, scale) ** 2 * (sizes - 1)).sum()
    f = ratio_of(explained / (k - 1), residual / (total - k))
    return f_test(f, k - 1, total - k, ratio_of(explained, explained + residual))


@np.errstate(invalid="ignore", divide="ignore")
def welch(scores: Floats, tolerance: Floats) -> OmnibusResult:
    """Independent groups with unequal variances (Welch 1951). The effect size is eta squared."""
    means, std, sizes = mean_and_std(scores)
    k, effect_size = len(sizes), one_way(scores, tolerance).effect_size
    largest = np.fmax.reduce(tolerance, axis=-1)
    offsets = zero_if_negligible(means - means[0], largest + largest[0])
    standard_errors = np.where(std <= largest, 0.0, std) / np.sqrt(sizes)
    scale = standard_errors.max()
    if scale == 0:
        p = 2 * float(chance_of_equal_draws(sizes.min())) if offsets.any() else 1.0
        f = np.inf if offsets.any() else 0.0
        return OmnibusResult(f, k - 1, sizes.sum() - k, p, effect_size)
    # Runs that do not vary get the limit of an ever larger weight.
    weights = np.maximum(standard_errors / scale, 1e-8) ** -2.0
    shares = weights / weights.sum()
    between = (offsets - offsets @ shares) / scale
    correction = ((1 - shares) ** 2 / (sizes - 1)).sum() / (k**2 - 1)
    f = float(weights @ between**2 / (k - 1) / (1 + 2 * (k - 2) * correction))
    return f_test(f, k - 1, 1 / (3 * correction), effect_size)


def effects_and_residuals(scores: Floats, tolerance: Floats) -> tuple[Floats, Floats]:
    """The algorithms' effects and the residuals of the two-way additive model.

    Both are divided by the largest difference, so that they are safe to square.
    """
    # Subtracting one algorithm from the others first removes each unit's effect exactly, however
    # much larger that is than the differences.
    allowed = tolerance + tolerance[0]
    differences = zero_if_negligible(scores - scores[0], allowed)
    allowed = np.where(differences == 0, 0.0, allowed)
    means = zero_if_negligible(differences.mean(axis=-1), allowed.mean(axis=-1))
    scale = np.abs(differences).max()
    effects = quotient(means - means.mean(), scale)
    if _is_constant(differences, allowed):
        return effects, np.zeros_like(differences)
    residuals = quotient(differences - means[:, None], scale)
    return effects, residuals - residuals.mean(axis=0)


def repeated_measures(scores: Floats, tolerance: Floats, test_train_ratio: float) -> OmnibusResult:
    """The blocked F-test, with Greenhouse–Geisser degrees of freedom and partial eta squared.

    A ratio above 0 applies Nadeau and Bengio's correction to the error term.
    """
    k, n = scores.shape
    effects, residuals = effects_and_residuals(scores, tolerance)
    explained = n * (effects**2).sum()
    residual = (residuals**2).sum()
    f = ratio_of(explained * (n - 1), residual) / (1 + n * test_train_ratio)

    products = residuals @ residuals.T if k <= n else residuals.T @ residuals
    epsilon = ratio_of(residual**2, (k - 1) * (products**2).sum()) if residual else 1.0
    df1 = (k - 1) * min(max(epsilon, 1 / (k - 1)), 1.0)
    result = f_test(f, df1, df1 * (n - 1), ratio_of(explained, explained + residual))
    # Scores that vary, with differences that do not, get the t-test's bound and not p = 0.
    if np.isinf(f) and not _is_constant(scores, tolerance):
        return result._replace(p_value=2 * float(chance_of_equal_draws(n)))
    return result


def _is_constant(values: Floats, tolerance: Floats) -> bool:
    """Whether no algorithm's values vary over the units."""
    return bool(((values - tolerance).max(axis=-1) <= (values + tolerance).min(axis=-1)).all())
