"""Pairs of algorithms, and the scores on which a batch of them is compared."""

from typing import NamedTuple, TypeAlias

import numpy as np

from sigtest.stats.arrays import Floats, Ints
from sigtest.stats.differences import Differences, cohens_d, describe_sides
from sigtest.stats.pairs.unpaired import RunSet, pairs_of_runs, pooled_cohens_d

ALL_DATASETS = -1


class Pairs(NamedTuple):
    """Comparisons of x with y. Both are rows of the part's Scores."""

    x: Ints
    y: Ints
    dataset: Ints  # the one dataset on which the pair is compared, or ALL_DATASETS

    def take(self, positions: Ints) -> "Pairs":
        return Pairs(self.x[positions], self.y[positions], self.dataset[positions])


def pairs_of(x: Ints, y: Ints) -> Pairs:
    """Pairs that are to be compared on all their datasets."""
    return Pairs(x, y, np.full(len(x), ALL_DATASETS))


class PairedSample(NamedTuple):
    """The ``(pairs, units)`` scores of x and y on the same units, with NaN where one has none."""

    x: Floats
    y: Floats
    differences: Differences
    used: Ints  # how many of the two algorithms' scores went into the differences

    @property
    def n(self) -> Ints:
        """The sample size that a result row shows."""
        return self.differences.n

    @property
    def units(self) -> Ints:
        """The units that both sides have."""
        return self.differences.n

    def effect_size(self, difference: Floats) -> Floats:
        return cohens_d(self.differences)

    def describe(self, precision: float) -> dict[str, Floats | Ints]:
        """The descriptive columns of a result row. ``above`` counts the units where x is larger."""
        d = self.differences
        return {
            **describe_sides(self.x, self.y, d, precision),
            "diff_std": d.std,
            "above": d.above,
            "ties": d.n - d.above - d.below,
            "below": d.below,
        }


class UnpairedSample(NamedTuple):
    """The independent runs of x and of y. It offers what PairedSample does."""

    x_runs: RunSet
    y_runs: RunSet

    @property
    def n(self) -> Ints:
        return self.x_runs.spread.n + self.y_runs.spread.n

    @property
    def units(self) -> Ints:
        return np.minimum(self.x_runs.spread.n, self.y_runs.spread.n)

    @property
    def used(self) -> Ints:
        return np.where(self.units > 0, self.n, 0)

    def effect_size(self, difference: Floats) -> Floats:
        return pooled_cohens_d(difference, self.x_runs.spread, self.y_runs.spread)

    def describe(self, precision: float) -> dict[str, Floats | Ints]:
        """Here ``above``, ``ties`` and ``below`` count all pairs of a run of x and a run of y."""
        x, y = self.x_runs, self.y_runs
        above, below = pairs_of_runs(x, y)
        return {
            "x_mean": x.mean,
            "y_mean": y.mean,
            "x_std": x.spread.std,
            "y_std": y.spread.std,
            "correlation": np.zeros(len(above)),
            "diff_std": np.hypot(x.spread.std, y.spread.std),
            "above": above,
            "ties": x.spread.n * y.spread.n - above - below,
            "below": below,
        }


Sample: TypeAlias = PairedSample | UnpairedSample
