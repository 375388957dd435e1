"""Whether a run that is lucky on one dataset is lucky on the others too.

Each side is a ``(rows, datasets, runs)`` array of residuals: a run's score on a dataset, less the
mean of its algorithm's runs there. It holds NaN where there is no such score.
"""

from collections.abc import Sequence

import numpy as np
from scipy import special

from sigtest.stats.arrays import Floats
from sigtest.stats.differences import mean_and_std
from sigtest.stats.estimates import RunSpread


@np.errstate(divide="ignore", invalid="ignore")
def run_effect_p(sides: Sequence[Floats]) -> Floats:
    """The p-value of the run effect's F, on residuals standardised within each dataset.

    The sides are pooled. It is NaN where there are too few runs or datasets for a test.
    """
    residuals = np.concatenate(sides, axis=-1)
    residuals = residuals / np.fmax.reduce(np.abs(residuals), axis=-1, keepdims=True)
    # A dataset on which nothing varies has become NaN, and so plays no part.
    present = ~np.isnan(residuals)
    of_side = np.split(present, np.cumsum([side.shape[-1] for side in sides])[:-1], axis=-1)
    df_within = sum(np.maximum(side.sum(axis=-1) - 1, 0) for side in of_side)
    variance = np.nansum(residuals**2, axis=-1) / df_within
    z = residuals / np.sqrt(variance)[..., None]

    between = np.nansum(np.nansum(z, axis=1) ** 2 / present.sum(axis=1), axis=-1)
    df_between = sum(np.maximum(side.any(axis=1).sum(axis=-1) - 1, 0) for side in of_side)
    rest = np.maximum(np.nansum(z**2, axis=(1, 2)) - between, 0)
    df_rest = np.sum(df_within, axis=-1) - df_between
    p: Floats = special.fdtrc(df_between, df_rest, (between / df_between) / (rest / df_rest))
    return p


@np.errstate(invalid="ignore")
def spread_of_run_means(side: Floats) -> RunSpread:
    """How each row's runs vary in their mean over the datasets."""
    _, std, n = mean_and_std(np.nansum(side, axis=1) / (~np.isnan(side)).sum(axis=1))
    return RunSpread(std, n)


def without_lone_runs(side: Floats) -> Floats:
    """A run that is alone on a dataset is its own mean there, which shows nothing of its luck."""
    return np.where((~np.isnan(side)).sum(axis=-1, keepdims=True) > 1, side, np.nan)


@np.errstate(divide="ignore", invalid="ignore")
def effective_runs(side: Floats) -> Floats:
    """How many runs the mean over datasets is worth, where some runs count for more datasets."""
    present = ~np.isnan(side)
    weights = np.nansum(present / present.sum(axis=-1, keepdims=True), axis=1)
    effective: Floats = weights.sum(axis=-1) ** 2 / (weights**2).sum(axis=-1)
    return effective
