"""Pair tests that draw on all algorithms, from ``(algorithms, units)`` arrays with no gaps."""

from typing import NamedTuple

import numpy as np
from scipy import special

from sigtest.stats.arrays import Floats, quotient
from sigtest.stats.omnibus import studentized_range
from sigtest.stats.omnibus.anova import effects_and_residuals
from sigtest.stats.omnibus.rank_tests import quade_scores, ranks_after_aligning, ranks_within_units
from sigtest.stats.p_values import tails_of, toward
from sigtest.stats.student import chance_of_equal_draws


class Locations(NamedTuple):
    """Each algorithm's mean or mean rank, and the standard error of the gap between any two."""

    centres: Floats
    standard_error: float
    df: float = np.inf


def mean_ranks(scores: Floats, tolerance: Floats) -> Locations:
    """Friedman's mean ranks (Demšar 2006)."""
    k, n = scores.shape
    return Locations(ranks_within_units(scores, tolerance).mean(axis=-1), _mean_rank_error(k, n))


def conover(scores: Floats, tolerance: Floats) -> Locations:
    """Friedman's mean ranks, with the error left in the ranks' two-way layout (Conover 1999)."""
    ranks = ranks_within_units(scores, tolerance)
    centres = ranks.mean(axis=-1)
    return _blocked(centres, ranks - centres[..., None])


def aligned_ranks(scores: Floats, tolerance: Floats) -> Locations:
    """Mean aligned ranks (García et al. 2010)."""
    k, n = scores.shape
    centres = ranks_after_aligning(scores, tolerance).mean(axis=-1)
    return Locations(centres, np.sqrt(k * (k * n + 1) / 6))


def quade(scores: Floats, tolerance: Floats) -> Locations:
    """Quade's weighted mean ranks (García et al. 2010)."""
    k, n = scores.shape
    centres = quade_scores(scores, tolerance).sum(axis=-1) / (n * (n + 1) / 2)
    # The published variance has k − 1 where the exact one has 2: too small for two algorithms.
    variance = k * (k + 1) * (2 * n + 1) * max(k - 1, 2) / (18 * n * (n + 1))
    return Locations(centres, np.sqrt(variance))


def blocked_means(scores: Floats, tolerance: Floats) -> Locations:
    """Means with the pooled error of the two-way layout, for Tukey's test."""
    return _blocked(*effects_and_residuals(scores, tolerance))


def _blocked(centres: Floats, residuals: Floats) -> Locations:
    k, n = residuals.shape
    df = (k - 1) * (n - 1)
    return Locations(centres, np.sqrt(2 * (residuals**2).sum() / (df * n)), df)


def contrast(
    gap: Floats, standard_error: float, df: float, n: int, side: int = 0
) -> tuple[Floats, Floats]:
    """The z or t of gaps between locations, and its unadjusted p-value."""
    statistic = quotient(gap, standard_error)
    size = toward(statistic, side)
    tail = special.ndtr(-size) if np.isinf(df) else special.stdtr(df, -size)
    return statistic, tails_of(side) * np.where(size == np.inf, chance_of_equal_draws(n), tail)


def range_adjusted(statistic: Floats, p: Floats, k: int, df: float) -> Floats:
    """Nemenyi's and Tukey's p-values: the chance of so wide a range among k equal algorithms."""
    tail = studentized_range.survival(np.sqrt(2) * np.abs(statistic), k, df)
    # The true value lies between these bounds, and takes the upper one where there is no variance.
    bonferroni = np.minimum(p * k * (k - 1) / 2, 1.0)
    return np.where(np.isinf(statistic), bonferroni, np.clip(tail, p, bonferroni))


def critical_difference(k: int, n: int, alpha: float) -> float:
    """The gap in mean rank beyond which Nemenyi's test is significant."""
    return float(studentized_range.critical_value(alpha, k) / np.sqrt(2) * _mean_rank_error(k, n))


def _mean_rank_error(k: int, n: int) -> float:
    return float(np.sqrt(k * (k + 1) / (6 * n)))
