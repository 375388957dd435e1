"""The ANOVA-type statistic (Brunner et al. 1997), on the covariance that each design implies.

With two algorithms it is the square of that design's t.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sigtest.stats.arrays import Floats, Ints, quotient
from sigtest.stats.differences import mean_and_std
from sigtest.stats.estimates import RunSpread, cluster_df
from sigtest.stats.omnibus.anova import OmnibusResult, f_test, ratio_of
from sigtest.stats.student import chance_of_equal_draws
from sigtest.stats.tolerance import zero_if_negligible


class Covariance(NamedTuple):
    """The algorithms' means on one dataset, and the covariance of those means.

    The covariance is ``influence @ influence.T``, plus ``std² / n`` of the runs on the diagonal.
    """

    means: Floats  # measured from the first algorithm's
    influence: Floats  # (algorithms, units): how each unit or cluster moves each mean
    df: float  # of the influence
    n: int  # independent observations
    runs: RunSpread | None = None  # each algorithm's own runs, which move no other's mean


@np.errstate(divide="ignore", invalid="ignore")  # a lone cluster, which is never tested
def paired_covariance(
    scores: Floats, tolerance: Floats, cluster: Ints | None = None, test_train_ratio: float = 0.0
) -> Covariance:
    """The covariance of means over ``(algorithms, units)`` scores with no gaps.

    ``cluster`` numbers each unit's cluster, in rising order. Without it the units are independent.
    A ratio above 0 applies Nadeau and Bengio's correction.
    """
    n = scores.shape[1]
    allowed = tolerance + tolerance[0]
    differences = zero_if_negligible(scores - scores[0], allowed)
    means = zero_if_negligible(differences.mean(axis=1), allowed.mean(axis=1))

    starts = np.arange(n) if cluster is None else np.flatnonzero(np.diff(cluster, prepend=-1))
    sizes = np.diff(starts, append=n)
    shares = sizes / n
    by_cluster = np.add.reduceat(differences, starts, axis=1) / sizes
    deviations = zero_if_negligible(by_cluster - means[:, None], allowed.max(axis=1, keepdims=True))
    influence = deviations * shares * np.sqrt((1 + n * test_train_ratio) / (1 - shares))
    df = cluster_df(shares, np.zeros_like(sizes), 1)[0]
    return Covariance(means, influence, float(df), len(sizes))


def unpaired_covariance(scores: Floats, tolerance: Floats) -> Covariance:
    """The covariance of means over each algorithm's own runs, which are padded with NaN."""
    means, std, n = mean_and_std(scores)
    largest = np.fmax.reduce(tolerance, axis=1)
    differences = zero_if_negligible(means - means[0], largest + largest[0])
    runs = RunSpread(zero_if_negligible(std, largest), n)
    return Covariance(differences, np.zeros((len(n), 0)), 1.0, int(n.min()), runs)


@np.errstate(divide="ignore", invalid="ignore")
def anova_type(datasets: Sequence[Covariance]) -> OmnibusResult:
    """Test whether the algorithms' means over these fixed datasets differ."""
    k = len(datasets[0].means)
    centring = np.eye(k) - 1 / k
    effects = centring @ np.sum([dataset.means for dataset in datasets], axis=0)
    runs = [dataset.runs or RunSpread(np.zeros(k), np.ones(k, np.int64)) for dataset in datasets]
    run_errors = np.array([std / np.sqrt(n) for std, n in runs])
    influences = [np.abs(dataset.influence).max(initial=0) for dataset in datasets]
    scale = max(run_errors.max(), *influences) or 1.0  # so that squares cannot overflow

    run_variances = (run_errors / scale) ** 2
    covariance = (centring * run_variances.sum(axis=0)) @ centring
    # Half the variance of the covariance's trace, from which the denominator has its df.
    run_dfs = np.array([n - 1 for _, n in runs])
    trace_variance = quotient((run_variances * (k - 1) / k) ** 2, run_dfs).sum()
    for dataset in datasets:
        influence = centring @ (dataset.influence / scale)
        shared = influence @ influence.T
        covariance += shared
        trace_variance += (shared**2).sum() / dataset.df

    trace = np.trace(covariance, dtype=np.float64)
    f = ratio_of(((effects / scale) ** 2).sum(), trace)
    if trace == 0:
        n = sum(dataset.n for dataset in datasets)
        p = 2 * float(chance_of_equal_draws(n)) if f else 1.0
        return OmnibusResult(f, k - 1, (k - 1) * (n - 1), p)
    return f_test(f, trace**2 / (covariance**2).sum(), trace**2 / trace_variance)
