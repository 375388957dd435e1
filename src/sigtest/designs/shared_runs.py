"""One trained model that is scored on many datasets, so that a lucky run is lucky on all of them.

More datasets do not average that luck away. Only the variation between the runs' means shows it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sigtest.designs.within_dataset import WithinDataset
from sigtest.stats.arrays import Bools, Floats, Ints, in_chunks, quotient
from sigtest.stats.estimates import (
    Estimate,
    RunSpread,
    add_errors,
    equal_variance_df,
    satterthwaite,
    suite_mean,
)
from sigtest.stats.run_effect import (
    RunResiduals,
    effective_runs,
    run_effect_p,
    spread_of_run_means,
)
from sigtest.stats.student import t_quantile

Side = tuple[WithinDataset, Ints]
"""A design, and an algorithm of it for each row."""


class _RunMeans(NamedTuple):
    """What one side's runs say of the error of its mean over the datasets, in each row."""

    standard_error: Floats
    df: Floats
    runs: RunSpread  # of the runs' means; ``n`` is below 2 where no labels recur


def error_of_run_means(sides: Sequence[Side], shared: Bools) -> tuple[Floats, Floats]:
    """Welch's standard error and df, on each run's mean over the ``(rows, datasets)`` marked.

    It is that of a difference for two sides, and of a mean for one. It is NaN for the rows in which
    nothing suggests that a run's luck is shared between datasets.
    """
    standard_error, df = np.full((2, len(shared)), np.nan)
    tables = [within.scores.residuals_by_run for within, _ in sides]
    residuals = [table for table in tables if table is not None]
    if len(residuals) < len(sides):
        return standard_error, df
    for rows in in_chunks(np.arange(len(shared)), sum(own.values[0].size for own in residuals)):
        own, each = [], []
        for table, (within, algorithms) in zip(residuals, sides, strict=True):
            own.append(table.take(algorithms[rows]))
            each.append(_run_means(own[-1], within, algorithms[rows], shared[rows]))
        found = _error_of_difference(*each) if len(each) == 2 else each[0][:2]
        suspected = run_effect_p(own, shared[rows]) <= _pooling_level(each)
        standard_error[rows], df[rows] = np.where(suspected, found, np.nan)
    return standard_error, df


def _error_of_difference(x: _RunMeans, y: _RunMeans) -> tuple[Floats, Floats]:
    """Welch's error, with the cap for few runs. A single run varies as its rival's runs do."""
    standard_error, df = add_errors((x.standard_error, y.standard_error), (x.df, y.df))
    both = (x.runs.n > 1) & (y.runs.n > 1)
    df = np.where(both, np.minimum(df, equal_variance_df([x.runs, y.runs])), df)
    for own, rival in ((x, y), (y, x)):
        single = (own.runs.n < 2) & (own.standard_error == 0)
        standard_error = np.where(single, np.hypot(standard_error, rival.runs.std), standard_error)
    return standard_error, df


def _pooling_level(sides: Sequence[_RunMeans]) -> Floats:
    """The p-value above which the run effect is taken for 0: 1/(runs − 1), and at least 0.25.

    0.25 is the customary level. With under five runs the F-test misses too many effects at it,
    and misses them just when the runs' means agree by chance.
    """
    runs = np.array([side.runs.n for side in sides])
    mean_df = quotient(np.maximum(runs - 1, 0).sum(axis=0), (runs > 1).sum(axis=0))
    level: Floats = np.maximum(0.25, 1 / np.maximum(mean_df, 1))
    return level


@np.errstate(divide="ignore", invalid="ignore")
def _run_means(
    residuals: RunResiduals, within: WithinDataset, algorithms: Ints, shared: Bools
) -> _RunMeans:
    """An algorithm whose run labels differ between datasets has independent runs on each."""
    runs = spread_of_run_means(residuals, shared)
    each = within.run_errors()
    assert each is not None
    errors, dfs = (np.where(shared, np.nan_to_num(table[algorithms]), 0.0) for table in each)
    error, df = satterthwaite(quotient(errors, shared.sum(axis=-1, keepdims=True)), dfs)
    return _RunMeans(
        np.where(runs.n > 1, runs.std / np.sqrt(effective_runs(residuals, shared)), error),
        np.where(runs.n > 1, runs.n - 1.0, np.maximum(df, 1)),
        runs,
    )


def mean_by_runs(within: WithinDataset, mean: Estimate) -> Estimate:
    """Each algorithm's mean, with the standard error that its runs' means give, if any."""
    side = within, np.arange(within.scores.n_algorithms)
    standard_error, df = error_of_run_means([side], within.scores.ran)
    return mean._replace(standard_error=standard_error, df=df)


def dataset_means_allowing_for_runs(within: WithinDataset, alpha: float) -> Estimate:
    """Each mean on each dataset, with errors so enlarged that their sum allows for shared luck."""
    each = within.dataset_means
    if within.scores.residuals_by_run is None:
        return each
    independent = suite_mean(each)
    by_runs = mean_by_runs(within, independent)
    widths = [t_quantile(own.df, alpha) * own.standard_error for own in (by_runs, independent)]
    factor = np.fmax(quotient(*widths), 1)
    return each._replace(standard_error=each.standard_error * factor[:, None])
