"""Rank tests of all algorithms at once, on ``(algorithms, units)`` arrays."""

import numpy as np
from scipy import special

from sigtest.stats.arrays import Floats, dot, quotient
from sigtest.stats.omnibus.anova import OmnibusResult, f_test, ratio_of
from sigtest.stats.ranks import rank


def ranks_within_units(scores: Floats, tolerance: Floats) -> Floats:
    """Each algorithm's rank on each unit, 1 for the lowest score."""
    return rank(scores.T, tolerance.T).T


def ranks_after_aligning(scores: Floats, tolerance: Floats) -> Floats:
    """Ranks over the whole table, once each unit's mean is taken off (Hodges and Lehmann 1962)."""
    allowed = tolerance + tolerance.mean(axis=0)
    aligned = scores - scores.mean(axis=0)
    at_the_mean = np.abs(aligned) <= allowed
    aligned[at_the_mean] = allowed[at_the_mean] = 0.0
    return rank(aligned.ravel(), allowed.ravel()).reshape(scores.shape)


def quade_scores(scores: Floats, tolerance: Floats) -> Floats:
    """Centred ranks, each weighted by the rank of its unit's range (Quade 1979)."""
    ranges = np.ptp(scores, axis=0)
    allowed = 2 * tolerance.max(axis=0)
    all_tied = ranges <= allowed
    ranges[all_tied] = allowed[all_tied] = 0.0
    centred = ranks_within_units(scores, tolerance) - (len(scores) + 1) / 2
    return centred * rank(ranges, allowed)


def friedman(scores: Floats, tolerance: Floats, tie_correction: bool = True) -> OmnibusResult:
    """Friedman's chi-squared. The effect size is Kendall's W."""
    return _chi_squared_on_ranks(*_centred_ranks(scores, tolerance, tie_correction))


def cochran_q(scores: Floats) -> OmnibusResult:
    """Friedman's test on scores of 0 and 1, which need no ranking (Cochran 1950)."""
    centred = scores - scores.mean(axis=0)
    return _chi_squared_on_ranks(centred, _sum_of_squares(centred))


def iman_davenport(scores: Floats, tolerance: Floats, tie_correction: bool = True) -> OmnibusResult:
    """Friedman's statistic as an F (Iman and Davenport 1980). The effect size is Kendall's W."""
    return _f_on_ranks(*_centred_ranks(scores, tolerance, tie_correction))


def quade(scores: Floats, tolerance: Floats, tie_correction: bool = True) -> OmnibusResult:
    """Quade's F. The effect size is the weighted analogue of Kendall's W."""
    k, n = scores.shape
    weighted = quade_scores(scores, tolerance)
    untied = n * (n + 1) * (2 * n + 1) * k * (k**2 - 1) / 72
    return _f_on_ranks(weighted, _sum_of_squares(weighted) if tie_correction else untied)


def aligned_ranks(scores: Floats, tolerance: Floats) -> OmnibusResult:
    """The Friedman aligned-ranks chi-squared, as García et al. (2010) give it."""
    k, n = scores.shape
    centred = ranks_after_aligning(scores, tolerance) - (k * n + 1) / 2
    within_units = k * n * ((k * n) ** 2 - 1) / 12 - _sum_of_squares(centred.sum(axis=0)) / k
    return _chi_squared_on_ranks(centred, within_units)


def skillings_mack(scores: Floats, tolerance: Floats) -> OmnibusResult:
    """Friedman's test for tables with gaps, which are NaN (Skillings and Mack 1981)."""
    present = (~np.isnan(scores)).astype(np.float64)
    ranked = present.sum(axis=0)
    centred = np.nan_to_num(ranks_within_units(scores, tolerance) - (ranked + 1) / 2)
    sums = dot(centred, np.sqrt(12 / (ranked + 1)))
    shared_units = present @ present.T
    covariance = np.diag(shared_units.sum(axis=-1)) - shared_units
    variances, axes = np.linalg.eigh(covariance)
    # Each set of algorithms that shares no unit with the others takes a degree of freedom away.
    free = variances > 1e-11 * variances[-1]
    statistic = quotient((sums @ axes * free) ** 2, variances).sum()
    return _chi_squared(float(statistic), int(free.sum()), np.nan)


def _centred_ranks(scores: Floats, tolerance: Floats, tie_correction: bool) -> tuple[Floats, float]:
    """The centred ranks and their sum of squares: as it is, or as it would be with no ties."""
    k, n = scores.shape
    centred = ranks_within_units(scores, tolerance) - (k + 1) / 2
    return centred, _sum_of_squares(centred) if tie_correction else n * k * (k**2 - 1) / 12


def _sum_of_squares(values: Floats) -> float:
    return float(np.sum(dot(values, values)))


def _chi_squared(statistic: float, df: int, effect_size: float) -> OmnibusResult:
    return OmnibusResult(statistic, df, np.nan, float(special.chdtrc(df, statistic)), effect_size)


def _chi_squared_on_ranks(centred: Floats, total: float) -> OmnibusResult:
    k, n = centred.shape
    statistic = ratio_of((k - 1) * _sum_of_squares(centred.sum(axis=1)), total)
    return _chi_squared(statistic, k - 1, statistic / (n * (k - 1)))


def _f_on_ranks(centred: Floats, total: float) -> OmnibusResult:
    k, n = centred.shape
    explained = _sum_of_squares(centred.sum(axis=1)) / n
    f = ratio_of((n - 1) * explained, max(total - explained, 0.0))
    result = f_test(f, k - 1, (k - 1) * (n - 1), ratio_of(explained, total))
    if not np.isinf(f):
        return result
    # Perfect agreement: the exact chance that every other unit repeats the first one's order.
    _, ties = np.unique(centred[:, 0], return_counts=True)
    log_orders = special.gammaln(k + 1) - special.gammaln(ties + 1).sum()
    return result._replace(p_value=float(np.exp((1 - n) * log_orders)))
