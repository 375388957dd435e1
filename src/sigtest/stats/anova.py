"""Analyses of variance, on ``(parts, algorithms, units)`` arrays."""

from typing import NamedTuple

import numpy as np
from scipy import special

from sigtest.stats.arrays import Bools, Floats, Ints, dot, quotient
from sigtest.stats.differences import mean_and_std
from sigtest.stats.noise import denoised
from sigtest.stats.student import chance_of_equal_draws


class Omnibus(NamedTuple):
    """What a test of all algorithms at once finds, for each part."""

    statistic: Floats
    df1: Floats | float
    df2: Floats | float  # NaN for a chi-squared statistic
    p_value: Floats
    effect_size: Floats | float


@np.errstate(invalid="ignore", divide="ignore")
def one_way(scores: Floats, noise: Floats) -> Omnibus:
    """Independent groups, with NaN where one is shorter. The effect size is eta squared."""
    k, (means, std, sizes) = scores.shape[1], _groups(scores)
    slack, total = np.fmax.reduce(noise, axis=-1), sizes.sum(axis=-1)
    within = denoised(std, slack)
    offsets = denoised(means - means[:, :1], slack + slack[:, :1])
    between = offsets - (dot(offsets, sizes) / total)[:, None]
    scale = np.maximum(within, np.abs(between)).max(axis=1, keepdims=True)
    explained = dot(quotient(between, scale) ** 2, sizes)
    error = dot(quotient(within, scale) ** 2, sizes - 1)
    f = quotient(explained / (k - 1), error / (total - k))
    p = special.fdtrc(k - 1, total - k, f)
    return Omnibus(f, k - 1, total - k, p, quotient(explained, explained + error))


@np.errstate(invalid="ignore", divide="ignore")
def welch(scores: Floats, noise: Floats) -> Omnibus:
    """Independent groups with unequal variances (Welch 1951). The effect size is eta squared."""
    k, (means, std, sizes) = scores.shape[1], _groups(scores)
    slack = np.fmax.reduce(noise, axis=-1)
    offsets = denoised(means - means[:, :1], slack + slack[:, :1])
    errors = np.where(std <= slack, 0.0, std) / np.sqrt(sizes)
    scale = errors.max(axis=1, keepdims=True)
    # Runs that do not vary get the limit of an ever larger weight.
    weights = np.maximum(errors / scale, 1e-8) ** -2.0
    shares = weights / weights.sum(axis=1, keepdims=True)
    between = (offsets - dot(offsets, shares)[:, None]) / scale
    doubt = ((1 - shares) ** 2 / (sizes - 1)).sum(axis=1) / (k**2 - 1)
    f = dot(weights, between**2) / (k - 1) / (1 + 2 * (k - 2) * doubt)
    df2 = 1 / (3 * doubt)
    p = special.fdtrc(k - 1, df2, f)
    constant, differ = scale[:, 0] == 0, (offsets != 0).any(axis=1)
    bound = np.where(differ, 2 * chance_of_equal_draws(sizes.min(axis=1)), 1.0)
    return Omnibus(
        np.where(constant, np.where(differ, np.inf, 0.0), f),
        k - 1,
        np.where(constant, sizes.sum(axis=1) - k, df2),
        np.where(constant, bound, p),
        one_way(scores, noise).effect_size,
    )


def effects_and_residuals(scores: Floats, noise: Floats) -> tuple[Floats, Floats]:
    """The additive model's effects of algorithms and its residuals, on a scale safe to square."""
    # Taking one algorithm from the others first removes the datasets' levels exactly, however far
    # they lie above the differences.
    slack = noise + noise[:, :1]
    gaps = denoised(scores - scores[:, :1], slack)
    slack = np.where(gaps == 0, 0.0, slack)
    additive = _constant(gaps, slack)
    means = denoised(gaps.mean(axis=-1), slack.mean(axis=-1))
    scale = np.abs(gaps).max(axis=(1, 2))[:, None]
    residuals = quotient(gaps - means[..., None], scale[..., None])
    residuals -= residuals.mean(axis=1, keepdims=True)
    residuals[additive] = 0.0
    return quotient(means - means.mean(axis=1, keepdims=True), scale), residuals


def repeated_measures(scores: Floats, noise: Floats, test_train_ratio: Floats) -> Omnibus:
    """Blocked F with Greenhouse–Geisser degrees of freedom, and partial eta squared.

    A ratio above 0 applies Nadeau and Bengio's correction to the error term.
    """
    _, k, n = scores.shape
    effects, residuals = effects_and_residuals(scores, noise)
    explained, error = n * dot(effects, effects), dot(residuals, residuals).sum(axis=-1)
    f = quotient(explained * (n - 1), error) / (1 + n * test_train_ratio)

    short = residuals if k <= n else residuals.transpose(0, 2, 1)
    products = short @ short.transpose(0, 2, 1)
    epsilon = quotient(error**2, (k - 1) * dot(products, products).sum(axis=-1))
    df1 = (k - 1) * np.where(error == 0, 1.0, np.clip(epsilon, 1 / (k - 1), 1.0))
    p = special.fdtrc(df1, df1 * (n - 1), f)
    # Scores that vary, with differences that do not, get the t-test's bound and not p = 0.
    p = np.where(np.isinf(f) & ~_constant(scores, noise), 2 * chance_of_equal_draws(n), p)
    return Omnibus(f, df1, df1 * (n - 1), p, quotient(explained, explained + error))


def _groups(scores: Floats) -> tuple[Floats, Floats, Ints]:
    parts, k, width = scores.shape
    means, std, sizes = mean_and_std(scores.reshape(-1, width))
    return means.reshape(parts, k), std.reshape(parts, k), sizes.reshape(parts, k)


def _constant(values: Floats, noise: Floats) -> Bools:
    """Whether no algorithm of a part varies over the units."""
    level = (values - noise).max(axis=-1) <= (values + noise).min(axis=-1)
    return np.asarray(level.all(axis=-1))
