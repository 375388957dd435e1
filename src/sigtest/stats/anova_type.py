"""The ANOVA-type statistic (Brunner et al. 1997), on the covariance that each design implies.

With two algorithms it is the square of that design's t.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from sigtest.stats.anova import Omnibus
from sigtest.stats.arrays import Floats, Ints, quotient
from sigtest.stats.differences import mean_and_std
from sigtest.stats.estimates import Runs, cluster_df
from sigtest.stats.noise import denoised
from sigtest.stats.student import chance_of_equal_draws


class Moments(NamedTuple):
    """The algorithms' means on one dataset, up to a common level, and how they vary."""

    means: Floats
    loadings: Floats  # algorithms × units: times its transpose, the covariance that they share
    df: float
    runs: Runs  # what each algorithm's runs add by themselves
    draws: int


@np.errstate(divide="ignore", invalid="ignore")  # a lone cluster, which is never tested
def paired_moments(
    scores: Floats, noise: Floats, clusters: Ints, test_train_ratio: float, runs: Runs
) -> Moments:
    """From ``algorithms × units`` scores. Independent units are each their own cluster."""
    n, slack = scores.shape[1], noise + noise[:1]
    gaps = denoised(scores - scores[:1], slack)
    starts = np.flatnonzero(np.diff(clusters, prepend=-1))
    sizes, means = np.diff(starts, append=n), denoised(gaps.mean(axis=1), slack.mean(axis=1))
    shares = sizes / n
    by_cluster = np.add.reduceat(gaps, starts, axis=1) / sizes
    offsets = denoised(by_cluster - means[:, None], slack.max(axis=1, keepdims=True))
    loadings = offsets * shares * np.sqrt((1 + n * test_train_ratio) / (1 - shares))
    df = cluster_df(shares, np.zeros_like(sizes), 1)[0]
    return Moments(means, loadings, float(df), runs, len(sizes))


def independent_moments(scores: Floats, noise: Floats) -> Moments:
    """From each algorithm's own runs, with NaN where it has fewer."""
    means, std, n = mean_and_std(scores)
    slack = np.fmax.reduce(noise, axis=1)
    gaps = denoised(means - means[0], slack + slack[0])
    return Moments(gaps, np.zeros((len(n), 0)), 1.0, Runs(denoised(std, slack), n), int(n.min()))


@np.errstate(divide="ignore", invalid="ignore")
def anova_type(datasets: Sequence[Moments]) -> Omnibus:
    """Whether the algorithms' means over these fixed datasets differ."""
    k = len(datasets[0].means)
    centring = np.eye(k) - 1 / k
    effects = centring @ np.sum([dataset.means for dataset in datasets], axis=0)
    own = np.array([dataset.runs.std / np.sqrt(dataset.runs.n) for dataset in datasets])
    sizes = [own.max(), *(np.abs(dataset.loadings).max(initial=0) for dataset in datasets)]
    scale = max(sizes) or 1.0
    own = (own / scale) ** 2
    covariance = (centring * own.sum(axis=0)) @ centring
    own_df = np.array([dataset.runs.n - 1 for dataset in datasets])
    doubt = quotient((own * (k - 1) / k) ** 2, own_df).sum()
    for dataset in datasets:
        loadings = centring @ (dataset.loadings / scale)
        shared = loadings @ loadings.T
        covariance += shared
        doubt += (shared**2).sum() / dataset.df
    trace = np.trace(covariance, dtype=np.float64)
    f = quotient(((effects / scale) ** 2).sum(keepdims=True), trace)
    if trace == 0:
        draws = sum(dataset.draws for dataset in datasets)
        p = np.where(f == 0, 1.0, 2 * chance_of_equal_draws(draws))
        return Omnibus(f, k - 1, (k - 1) * (draws - 1), p, np.nan)
    df1, df2 = trace**2 / (covariance**2).sum(), trace**2 / doubt
    return Omnibus(f, df1, df2, special.fdtrc(df1, df2, f), np.nan)
