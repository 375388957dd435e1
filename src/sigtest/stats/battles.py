"""Win rates and Elo ratings, where every algorithm meets every other on each dataset.

Tables are ``(parts, algorithms, datasets)``.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import special

from sigtest.stats.arrays import Bools, Floats, dot, quotient
from sigtest.stats.means import Interval, Means
from sigtest.stats.student import normal_quantile, t_quantile

_POINTS = 400 / np.log(10)  # for one unit of log odds
_CONCEDED = 0.25  # less than a tie, so that a clean sweep still rates above one with a tie


class Doubt(NamedTuple):
    """How new runs would change each algorithm's total of wins."""

    drift: Floats  # noise takes wins from the better of a close pair, and has done so once already
    covariance: Floats


class Ratings(NamedTuple):
    strength: Floats  # in log odds, about the anchor
    response: Floats  # of each strength, to one more win for each algorithm
    conceded: Floats  # the variance that comes of conceding a part of a battle never lost
    swept: Bools  # some algorithms beat all the rest on every dataset


def doubt_of_wins(each: Means, wins: Floats, correlations: Iterable[Floats], level: float) -> Doubt:
    """From the chance that each battle would go the other way. Higher means are better."""
    parts, k, _ = wins.shape
    expected, covariance = np.zeros((parts, k)), np.zeros((parts, k, k))
    # An error from few runs is widened, so that normal tails can stand in for Student's.
    errors = each.error * t_quantile(each.df, level) / normal_quantile(level)
    for dataset, correlation in enumerate(correlations):
        mean, unit = each.mean[..., dataset], errors[..., dataset].max(axis=-1, keepdims=True)
        error = quotient(errors[..., dataset], unit)
        joint = correlation * error[:, :, None] * error[:, None]
        spread = np.sqrt(np.maximum(error[:, :, None] ** 2 + error[:, None] ** 2 - 2 * joint, 0))
        varies = spread > 1e-7  # below that it is the rounding of the line above
        lead = quotient(quotient(_gaps(mean), unit[..., None]), np.where(varies, spread, 1))
        lead = np.clip(lead, -30, 30)
        chance = np.where(varies, special.ndtr(lead), (np.sign(_gaps(wins[..., dataset])) + 1) / 2)
        density = np.exp(-(lead**2) / 2) / np.sqrt(2 * np.pi) * varies
        # A win is linear in the errors, through which battles depend on each other, plus a rest.
        slope = _laplacian(quotient(density, spread))
        covariance += slope @ joint @ slope
        covariance += _laplacian(chance * (1 - chance) * varies - density**2)
        expected += chance.sum(axis=-1) - 0.5
    unknown = np.where(np.isnan(errors).any(axis=(1, 2)), np.nan, 0.0)[:, None]
    return Doubt(expected - wins.sum(axis=-1) + unknown, covariance)


def suite_win_rate(wins: Floats, doubt: Doubt, level: float) -> Interval:
    _, k, datasets = wins.shape
    error = np.sqrt(np.diagonal(doubt.covariance, axis1=1, axis2=2).clip(0))
    total = _drifted(wins.sum(axis=-1), normal_quantile(level) * error + 0.5, doubt.drift)
    return Interval._make(np.clip(values / (datasets * (k - 1)), 0, 1) for values in total)


def fit_ratings(wins: Floats, anchor: Floats) -> Ratings:
    """Bradley and Terry's model by maximum likelihood. The ``anchor`` weighs who is at 0."""
    _, k, datasets = wins.shape
    concessions = _concessions(wins.sum(axis=-1), datasets)
    totals = wins.sum(axis=-1) + concessions.sum(axis=-1)
    # The log odds of the win rates lie inside the ratings, from where Newton's steps are safe.
    strength = special.logit(totals / (datasets * (k - 1))) * (k - 1) / k
    for _ in range(100):
        chance = special.expit(_gaps(strength))
        information = datasets * _laplacian(chance * (1 - chance)) + 1 / k
        surplus = totals - datasets * (chance.sum(axis=-1) - 0.5)
        step = np.linalg.solve(information, surplus[..., None])[..., 0]
        strength += step
        if np.abs(step).max() < 1e-9:
            break
    inverse = np.linalg.inv(information)
    response = inverse - anchor[:, None] @ inverse
    moves = response @ concessions
    strength -= dot(strength, anchor)[:, None]
    return Ratings(strength, response, dot(moves, moves), np.abs(concessions).sum((1, 2)) > 0)


@np.errstate(divide="ignore", invalid="ignore")
def sample_elo(ratings: Ratings, wins: Floats, level: float) -> Interval:
    """The sandwich interval, in which a dataset with all its battles is one observation."""
    n = wins.shape[-1]
    influence = ratings.response @ (wins - wins.mean(axis=-1, keepdims=True))
    variance = dot(influence, influence) * n / np.float64(n - 1) + ratings.conceded
    half = t_quantile(n - 1, level) * np.sqrt(variance)
    return _in_points(_drifted(ratings.strength, half, np.zeros_like(half)))


def suite_elo(ratings: Ratings, wins: Floats, doubt: Doubt, level: float) -> Interval:
    """The doubt about the wins, carried through the fit."""
    response = ratings.response
    error = np.sqrt(dot(response @ doubt.covariance, response).clip(0))
    # Half a battle, as for the win rate. Beside a clean sweep the linear response overstates it.
    half = normal_quantile(level) * error + np.minimum(0.5 * np.ptp(response, axis=-1), 1)
    strength, *ends = _drifted(ratings.strength, half, dot(response, doubt.drift[:, None]))
    edge = _CONCEDED / (wins.shape[-1] * (wins.shape[-2] - 1))
    rate, *rate_ends = (rates.clip(edge, 1 - edge) for rates in suite_win_rate(wins, doubt, level))
    low, high = (
        strength + (end - strength) * _steepening(rate, rate_end)
        for end, rate_end in zip(ends, rate_ends, strict=True)
    )
    return _in_points(Interval(strength, low, high))


def _steepening(rate: Floats, end: Floats) -> Floats:
    """Log odds rise ever faster towards a rate of 0 or 1: by this factor, on the way to ``end``."""
    rise = special.logit(end) - special.logit(rate)
    return np.maximum(quotient(rise * rate * (1 - rate), end - rate), 1)


def _concessions(totals: Floats, datasets: int) -> Floats:
    """Wins to move, a column for each group that never lost to those below it.

    Such a group has no finite rating, so it concedes a part of one battle to the next group.
    """
    order, below = np.argsort(totals), np.arange(1, totals.shape[-1] + 1)
    closes = np.cumsum(np.sort(totals), axis=-1) == datasets * below * (below - 1) / 2
    group = np.take_along_axis(np.cumsum(closes, axis=-1) - closes, np.argsort(order), axis=-1)
    members = group[..., None] == np.arange(group.max() + 1)
    shares = quotient(members, members.sum(axis=1, keepdims=True))
    lower, upper = shares[..., :-1], shares[..., 1:]
    return np.where(upper.any(axis=1, keepdims=True), _CONCEDED * (lower - upper), 0.0)


def _drifted(estimate: Floats, half: Floats, drift: Floats) -> Interval:
    """Widened on the side that the estimate has probably drifted from."""
    low, high = estimate - half - np.maximum(drift, 0), estimate + half - np.minimum(drift, 0)
    return Interval(estimate, low, high)


def _in_points(strength: Interval) -> Interval:
    return Interval._make(1000 + _POINTS * values for values in strength)


def _gaps(values: Floats) -> Floats:
    return values[:, :, None] - values[:, None]


def _laplacian(weights: Floats) -> Floats:
    """The matrix of Σ weight · (xᵢ − xⱼ)² over the pairs."""
    degrees: Floats = np.eye(weights.shape[-1]) * weights.sum(axis=-1)[..., None]
    return degrees - weights
