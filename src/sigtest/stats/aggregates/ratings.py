"""Win rates and Elo ratings, where every algorithm meets every other once on each dataset.

``wins`` has the shape ``(algorithms, datasets)``. It counts the rivals that each algorithm beats on
each dataset, with ties as halves.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import special

from sigtest.stats.aggregates.intervals import Interval
from sigtest.stats.arrays import Floats, dot, quotient
from sigtest.stats.estimates import Estimate
from sigtest.stats.student import normal_quantile, t_quantile

_POINTS = 400 / np.log(10)  # Elo points for one unit of log odds
_CONCEDED = 0.25  # of a game: less than a tie, so that a clean sweep rates above one with a tie


class WinVariation(NamedTuple):
    """How each algorithm's total of wins would vary with new runs on the same datasets."""

    bias: Floats  # noise takes wins from the better of a close pair, and has done so once already
    covariance: Floats


class Ratings(NamedTuple):
    """A fitted Bradley–Terry model."""

    strength: Floats  # in log odds, measured from the anchor
    jacobian: Floats  # the change in each strength, for one more win by each algorithm
    concession_variance: Floats  # what the conceded games of a clean sweep add to the variance
    clean_sweep: bool  # some algorithms beat all the rest on every dataset


def win_variation(
    means: Estimate, wins: Floats, correlations: Iterable[Floats], alpha: float
) -> WinVariation:
    """The variation of the wins, from the chance that each game would go the other way.

    ``means`` has the shape of ``wins``, and higher is better. ``correlations`` gives each dataset's
    ``(algorithms, algorithms)`` correlations between those means.
    """
    k = len(wins)
    expected, covariance = np.zeros(k), np.zeros((k, k))
    # A standard error from few runs is widened, so that normal tails can stand in for Student's.
    errors = means.standard_error * t_quantile(means.df, alpha) / normal_quantile(alpha)
    for dataset, correlation in enumerate(correlations):
        scale = errors[:, dataset].max()
        error = quotient(errors[:, dataset], scale)
        joint = correlation * error[:, None] * error
        difference_se = np.sqrt(np.maximum(error[:, None] ** 2 + error**2 - 2 * joint, 0))
        varies = difference_se > 1e-7  # below that it is the rounding of the line above
        differences = quotient(_all_differences(means.value[:, dataset]), scale)
        z = np.clip(quotient(differences, np.where(varies, difference_se, 1)), -30, 30)
        observed = (np.sign(_all_differences(wins[:, dataset])) + 1) / 2
        chance = np.where(varies, special.ndtr(z), observed)
        density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) * varies
        # A win is a linear term in the means, which ties the games together, plus a remainder.
        slope = _laplacian(quotient(density, difference_se))
        covariance += slope @ joint @ slope
        covariance += _laplacian(chance * (1 - chance) * varies - density**2)
        expected += chance.sum(axis=-1) - 0.5
    if np.isnan(errors).any():
        expected[:] = np.nan
    return WinVariation(expected - wins.sum(axis=-1), covariance)


def suite_win_rate(wins: Floats, variation: WinVariation, alpha: float) -> Interval:
    """The win rate on fixed datasets. Its interval has a continuity correction of half a game."""
    k, datasets = wins.shape
    standard_error = np.sqrt(np.diagonal(variation.covariance).clip(0))
    half_width = normal_quantile(alpha) * standard_error + 0.5
    total = _allowing_for_bias(wins.sum(axis=-1), half_width, variation.bias)
    return Interval._make(np.clip(values / (datasets * (k - 1)), 0, 1) for values in total)


def fit_ratings(wins: Floats, anchor: Floats) -> Ratings:
    """Fit Bradley and Terry's model by maximum likelihood.

    ``anchor`` holds weights that sum to 1. The mean of the strengths under those weights is 0.
    """
    k, datasets = wins.shape
    concessions = _concessions(wins.sum(axis=-1), datasets)
    totals = wins.sum(axis=-1) + concessions.sum(axis=-1)
    # The log odds of the win rates lie inside the ratings, from where Newton's steps are safe.
    strength = special.logit(totals / (datasets * (k - 1))) * (k - 1) / k
    for _ in range(100):
        chance = special.expit(_all_differences(strength))
        information = datasets * _laplacian(chance * (1 - chance)) + 1 / k
        surplus = totals - datasets * (chance.sum(axis=-1) - 0.5)
        step = np.linalg.solve(information, surplus)
        strength += step
        if np.abs(step).max() < 1e-9:
            break
    inverse = np.linalg.inv(information)
    jacobian = inverse - anchor @ inverse
    moves = jacobian @ concessions
    return Ratings(
        strength - strength @ anchor, jacobian, dot(moves, moves), bool(concessions.any())
    )


@np.errstate(divide="ignore", invalid="ignore")
def sample_elo(ratings: Ratings, wins: Floats, alpha: float) -> Interval:
    """Elo with the sandwich interval, in which a dataset with all its games is one observation."""
    n = wins.shape[-1]
    influence = ratings.jacobian @ (wins - wins.mean(axis=-1, keepdims=True))
    variance = dot(influence, influence) * n / np.float64(n - 1) + ratings.concession_variance
    half_width = t_quantile(n - 1, alpha) * np.sqrt(variance)
    strength = ratings.strength
    return _in_points(Interval(strength, strength - half_width, strength + half_width))


def suite_elo(ratings: Ratings, wins: Floats, variation: WinVariation, alpha: float) -> Interval:
    """Elo on fixed datasets, with the variation of the wins carried through the fit."""
    k, datasets = wins.shape
    jacobian = ratings.jacobian
    standard_error = np.sqrt(dot(jacobian @ variation.covariance, jacobian).clip(0))
    # Half a game, as for the win rate. Beside a clean sweep the linear term overstates it.
    continuity = np.minimum(0.5 * np.ptp(jacobian, axis=-1), 1)
    half_width = normal_quantile(alpha) * standard_error + continuity
    strength, *ends = _allowing_for_bias(ratings.strength, half_width, jacobian @ variation.bias)
    edge = _CONCEDED / (datasets * (k - 1))
    rate, *rate_ends = np.clip(suite_win_rate(wins, variation, alpha), edge, 1 - edge)
    low, high = (
        strength + (end - strength) * _steepening(rate, rate_end)
        for end, rate_end in zip(ends, rate_ends, strict=True)
    )
    return _in_points(Interval(strength, low, high))


def _steepening(rate: Floats, end: Floats) -> Floats:
    """How much faster the log odds rise between ``rate`` and ``end`` than their tangent does."""
    rise = special.logit(end) - special.logit(rate)
    return np.maximum(quotient(rise * rate * (1 - rate), end - rate), 1)


def _concessions(totals: Floats, datasets: int) -> Floats:
    """The wins to add and take away, a column for each group that never lost to those below it.

    Such a group has no finite rating, so it concedes a part of one game to the next group down.
    """
    order = np.argsort(totals)
    count = np.arange(1, len(totals) + 1)
    # The lowest few won nothing from the rest if their wins are just the games among themselves.
    ends_group = np.cumsum(totals[order]) == datasets * count * (count - 1) / 2
    group = (np.cumsum(ends_group) - ends_group)[np.argsort(order)]
    members = group[:, None] == np.arange(group.max() + 1)
    shares: Floats = members / members.sum(axis=0)
    return _CONCEDED * (shares[:, :-1] - shares[:, 1:])


def _allowing_for_bias(estimate: Floats, half_width: Floats, bias: Floats) -> Interval:
    """An interval that is wider on the side where the bias suggests that the truth lies."""
    low = estimate - half_width - np.maximum(bias, 0)
    high = estimate + half_width - np.minimum(bias, 0)
    return Interval(estimate, low, high)


def _in_points(strength: Interval) -> Interval:
    return Interval._make(1000 + _POINTS * values for values in strength)


def _all_differences(values: Floats) -> Floats:
    return values[:, None] - values


def _laplacian(weights: Floats) -> Floats:
    """The matrix of the quadratic form Σ weight · (xᵢ − xⱼ)² over the pairs."""
    degrees: Floats = np.diag(weights.sum(axis=-1))
    return degrees - weights
