"""Rank tests of all algorithms at once, on ``(parts, algorithms, units)`` arrays."""

import numpy as np
from scipy import special

from sigtest.stats.anova import Omnibus
from sigtest.stats.arrays import Floats, dot, quotient
from sigtest.stats.ranks import rank


def ranks_within_units(scores: Floats, noise: Floats) -> Floats:
    """Each algorithm's rank on each unit, 1 for the lowest score."""
    return rank(scores.transpose(0, 2, 1), noise.transpose(0, 2, 1)).transpose(0, 2, 1)


def ranks_after_aligning(scores: Floats, noise: Floats) -> Floats:
    """Ranks over the whole table, once each unit's mean is taken off (Hodges and Lehmann 1962)."""
    slack = noise + noise.mean(axis=1, keepdims=True)
    aligned = scores - scores.mean(axis=1, keepdims=True)
    level = np.abs(aligned) <= slack
    aligned[level] = slack[level] = 0.0
    flat = (len(scores), -1)
    return rank(aligned.reshape(flat), slack.reshape(flat)).reshape(scores.shape)


def quade_scores(scores: Floats, noise: Floats) -> Floats:
    """Centred ranks, each weighted by the rank of its unit's range (Quade 1979)."""
    spans, slack = np.ptp(scores, axis=1), 2 * noise.max(axis=1)
    level = spans <= slack
    spans[level] = slack[level] = 0.0
    centred = ranks_within_units(scores, noise) - (scores.shape[1] + 1) / 2
    weighted: Floats = centred * rank(spans, slack)[:, None, :]
    return weighted


def friedman(scores: Floats, noise: Floats, tie_correction: bool = True) -> Omnibus:
    """Friedman's chi-squared. The effect size is Kendall's W."""
    return _chi_squared_on_ranks(*_centred_ranks(scores, noise, tie_correction))


def cochran_q(scores: Floats) -> Omnibus:
    """Friedman's test on scores of 0 and 1, which need no ranking (Cochran 1950)."""
    centred = scores - scores.mean(axis=1, keepdims=True)
    return _chi_squared_on_ranks(centred, _squares(centred))


def iman_davenport(scores: Floats, noise: Floats, tie_correction: bool = True) -> Omnibus:
    """Friedman's statistic as an F (Iman and Davenport 1980). The effect size is Kendall's W."""
    return _f_on_ranks(*_centred_ranks(scores, noise, tie_correction))


def quade(scores: Floats, noise: Floats, tie_correction: bool = True) -> Omnibus:
    """Quade's F. The effect size is the weighted analogue of Kendall's W."""
    _, k, n = scores.shape
    weighted = quade_scores(scores, noise)
    untied = n * (n + 1) * (2 * n + 1) * k * (k**2 - 1) / 72
    return _f_on_ranks(weighted, _squares(weighted) if tie_correction else untied)


def aligned_ranks(scores: Floats, noise: Floats) -> Omnibus:
    """The Friedman aligned-ranks chi-squared, as García et al. (2010) give it."""
    _, k, n = scores.shape
    centred = ranks_after_aligning(scores, noise) - (k * n + 1) / 2
    spread = k * n * ((k * n) ** 2 - 1) / 12 - _squared_sums(centred.transpose(0, 2, 1)) / k
    return _chi_squared_on_ranks(centred, spread)


def skillings_mack(scores: Floats, noise: Floats) -> Omnibus:
    """Friedman's test for tables with gaps, which are NaN (Skillings and Mack 1981)."""
    present = (~np.isnan(scores)).astype(np.float64)
    entrants = present.sum(axis=1, keepdims=True)
    centred = np.nan_to_num(ranks_within_units(scores, noise) - (entrants + 1) / 2)
    sums = dot(centred, np.sqrt(12 / (entrants + 1)))
    meetings = present @ present.transpose(0, 2, 1)
    covariance = np.eye(scores.shape[1]) * meetings.sum(axis=-1, keepdims=True) - meetings
    variances, axes = np.linalg.eigh(covariance)
    # Each set of algorithms that never meets the others takes one degree of freedom away.
    free = variances > 1e-11 * variances[:, -1:]
    along = dot(axes.transpose(0, 2, 1), sums[:, None, :]) * free
    return _chi_squared(quotient(along**2, variances).sum(axis=-1), free.sum(axis=-1), np.nan)


def _centred_ranks(scores: Floats, noise: Floats, ties: bool) -> tuple[Floats, Floats | float]:
    """With their sum of squares: their own, or that of ranks without ``ties``."""
    _, k, n = scores.shape
    centred = ranks_within_units(scores, noise) - (k + 1) / 2
    return centred, _squares(centred) if ties else n * k * (k**2 - 1) / 12


def _squares(centred: Floats) -> Floats:
    total: Floats = dot(centred, centred).sum(axis=-1)
    return total


def _squared_sums(centred: Floats) -> Floats:
    sums = centred.sum(axis=-1)
    return dot(sums, sums)


def _chi_squared(statistic: Floats, df: Floats | int, effect_size: Floats | float) -> Omnibus:
    return Omnibus(statistic, df, np.nan, special.chdtrc(df, statistic), effect_size)


def _chi_squared_on_ranks(centred: Floats, total: Floats | float) -> Omnibus:
    _, k, n = centred.shape
    statistic = quotient((k - 1) * _squared_sums(centred), total)
    return _chi_squared(statistic, k - 1, statistic / (n * (k - 1)))


def _f_on_ranks(centred: Floats, total: Floats | float) -> Omnibus:
    _, k, n = centred.shape
    explained = _squared_sums(centred) / n
    f = quotient((n - 1) * explained, np.maximum(total - explained, 0.0))
    p = special.fdtrc(k - 1, (k - 1) * (n - 1), f)
    for part in np.flatnonzero(np.isinf(f)):
        # Perfect agreement: the exact chance that every other unit repeats the first one's order.
        _, ties = np.unique(centred[part, :, 0], return_counts=True)
        log_orders = special.gammaln(k + 1) - special.gammaln(ties + 1).sum()
        p[part] = np.exp((1 - n) * log_orders)
    return Omnibus(f, k - 1, (k - 1) * (n - 1), p, quotient(explained, total))
