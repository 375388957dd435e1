"""Whether a run that is lucky on one dataset is lucky on the others too.

A residual is a run's score on a dataset, less the mean of its algorithm's runs there.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from sigtest.stats.arrays import Bools, Floats, Ints, quotient
from sigtest.stats.differences import mean_and_std
from sigtest.stats.estimates import RunSpread


class RunResiduals(NamedTuple):
    """Arrays of shape ``(rows, datasets, runs)``, or ``(rows, datasets)`` for the last two."""

    values: Floats  # 0 where there is none
    counted: Floats  # 1 where there is one. A run that is alone on a dataset has none
    weights: Floats  # each run's share in its dataset's mean
    root_sum_of_squares: Floats
    df: Floats

    @classmethod
    def of(cls, residuals: Floats) -> "RunResiduals":
        """From a ``(rows, datasets, runs)`` array, which holds NaN where a run has no score."""
        present = ~np.isnan(residuals)
        runs = present.sum(axis=-1, keepdims=True)
        values = np.where(present & (runs > 1), residuals, 0.0)
        return cls(
            values=values,
            counted=1.0 * (present & (runs > 1)),
            weights=quotient(1.0 * present, runs),
            root_sum_of_squares=np.hypot.reduce(values, axis=-1),
            df=np.maximum(runs[..., 0] - 1.0, 0),
        )

    def take(self, rows: Ints) -> "RunResiduals":
        return RunResiduals._make(field[rows] for field in self)


def _summed(table: Floats, factors: Floats | Bools) -> Floats:
    """``(rows, runs)``: the sum over datasets, weighted by ``(rows, datasets)`` factors."""
    sums: Floats = (factors[:, None, :].astype(np.float64) @ table)[:, 0]
    return sums


@np.errstate(divide="ignore", invalid="ignore")
def run_effect_p(sides: Sequence[RunResiduals], shared: Bools) -> Floats:
    """The p-value of the run effect's F, on residuals standardised within each shared dataset.

    The sides are pooled. It is NaN where there are too few runs or datasets for a test.
    """
    df_within = np.sum([side.df for side in sides], axis=0)
    std = np.hypot.reduce([side.root_sum_of_squares for side in sides]) / np.sqrt(df_within)
    varies = shared & (std > 0)
    sums = [_summed(side.values, np.where(varies, 1 / std, 0.0)) for side in sides]
    counts = [_summed(side.counted, varies) for side in sides]

    between = quotient(np.hstack(sums) ** 2, np.hstack(counts)).sum(axis=-1)
    df_between = sum(np.maximum(np.count_nonzero(own, axis=-1) - 1, 0) for own in counts)
    # The squares of a dataset's standardised residuals add up to its degrees of freedom.
    total = np.sum(df_within * varies, axis=-1)
    rest = np.maximum(total - between, 0) / (total - df_between)
    p: Floats = special.fdtrc(df_between, total - df_between, between / df_between / rest)
    return p


@np.errstate(divide="ignore", invalid="ignore")
def spread_of_run_means(side: RunResiduals, shared: Bools) -> RunSpread:
    """How each row's runs vary in their mean over the shared datasets."""
    _, std, n = mean_and_std(_summed(side.values, shared) / _summed(side.counted, shared))
    return RunSpread(std, n)


@np.errstate(divide="ignore", invalid="ignore")
def effective_runs(side: RunResiduals, shared: Bools) -> Floats:
    """How many runs the mean over datasets is worth, where some runs count for more datasets."""
    weights = _summed(side.weights, shared)
    effective: Floats = weights.sum(axis=-1) ** 2 / (weights**2).sum(axis=-1)
    return effective
