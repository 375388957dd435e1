"""What ties a dataset's items together: their clusters, and the runs that scored them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sigtest.data.alignment import opens
from sigtest.data.units import Units
from sigtest.stats.arrays import Bools, Floats, Ints
from sigtest.stats.estimates import Runs


def graded(scores: Floats) -> Bools:
    """The scores that are neither 0, 1 nor missing."""
    other: Bools = (scores != 0) & (scores != 1) & ~np.isnan(scores)
    return other


@dataclass(frozen=True)
class Items:
    replicates: Units
    row_runs: Runs | None

    @property
    def clustered(self) -> bool:
        return "cluster" in self.replicates.aligned.column_keys

    @property
    def independent(self) -> bool:
        return not self.clustered and self.row_runs is None

    @cached_property
    def opens(self) -> Bools:
        """The first item of each cluster. Without clusters, each item is one."""
        aligned = self.replicates.aligned
        if not self.clustered:
            return np.ones(aligned.shape[1], dtype=bool)
        keys = [self.replicates.group, aligned.column_keys["cluster"].codes]
        return opens(keys, aligned.shape[1])

    @cached_property
    def clusters(self) -> Ints:
        """How many each dataset has."""
        return np.add.reduceat(self.opens, self.replicates.first, dtype=np.int64)

    @cached_property
    def _runs(self) -> Runs | None:
        by_dataset = self.replicates.aligned.by_dataset
        return None if self.row_runs is None else Runs(*map(by_dataset, self.row_runs))

    def runs(self, dataset: Ints, algorithm: Ints) -> Runs:
        """The spread of each algorithm's run means."""
        if self._runs is None:
            return Runs(np.zeros(len(algorithm)), np.ones(len(algorithm), dtype=np.int64))
        at = self.replicates.slots(dataset, algorithm), dataset
        return Runs(self._runs.std[at], self._runs.n[at])

    @cached_property
    def _binary(self) -> Bools:
        units = self.replicates
        return ~np.logical_or.reduceat(graded(units.values), units.first, axis=1)

    def right_or_wrong(self, dataset: Ints, algorithm: Ints) -> Bools:
        """Whether an algorithm has one score of 0 or 1 for each of some independent items."""
        binary = self._binary[self.replicates.slots(dataset, algorithm), dataset]
        return binary & (self.runs(dataset, algorithm).n <= 1) & (not self.clustered)
