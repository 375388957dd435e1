"""What the folds of a dataset say about how the cross-validation was run."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sigtest.data.alignment import opens
from sigtest.data.units import Units
from sigtest.stats.arrays import Bools, Floats, Ints, quotient

MOST_PLAIN_FOLDS = 10  # more could as well be repeats, resamples or seeds


class Splits(NamedTuple):
    folds: Ints
    repeats: Ints
    ratio: Floats  # test size over training size; NaN where it cannot be known
    assumed: Bools  # bare folds were taken for one k-fold run


@dataclass(frozen=True)
class Folds:
    """Each method takes datasets that have the same number of replicates."""

    replicates: Units
    given: dict[str, float]  # the sizes that are options

    @cached_property
    def _sizes(self) -> dict[str, Floats]:
        aligned = self.replicates.aligned
        return {role: aligned.spread(values) for role, values in aligned.rows.sizes.items()}

    def of_pairs(self, dataset: Ints, x: Ints, y: Ints) -> Splits:
        """From the folds that either of a pair has a row for."""
        units = self.replicates
        slots = np.stack([units.slots(dataset, x), units.slots(dataset, y)], axis=-1)
        return self._read(dataset, slots)

    def of_all(self, dataset: Ints) -> Splits:
        """From the folds that at least half of the algorithms have a row for."""
        slots = np.arange(self.replicates.aligned.shape[0] - 1)
        return self._read(dataset, np.tile(slots, (len(dataset), 1)))

    def _read(self, dataset: Ints, slots: Ints) -> Splits:
        units = self.replicates
        listed = units.gather(units.aligned.listed, dataset[:, None], slots)
        held = 2 * listed.sum(axis=1) >= np.maximum(listed.any(axis=2).sum(axis=1), 1)[:, None]
        folds, repeats = self._count(dataset, held)
        bare = "repeat" not in units.aligned.column_keys
        known = (folds > 1) & ((folds <= MOST_PLAIN_FOLDS) | (not bare))
        by_folds = np.where(known, 1 / np.maximum(folds - 1, 1), np.nan)
        by_sizes = self._size("n_test", dataset, slots) / self._size("n_train", dataset, slots)
        unsized = np.isnan(by_sizes)
        return Splits(folds, repeats, np.where(unsized, by_folds, by_sizes), unsized & known & bare)

    def _count(self, dataset: Ints, held: Bools) -> tuple[Ints, Ints]:
        units, splits = self.replicates, held.sum(axis=-1)
        keys = units.aligned.column_keys
        if "repeat" not in keys:
            return splits, np.ones_like(splits)
        if "fold" not in keys:
            return np.ones_like(splits), splits
        labels = np.sort(np.where(held, units.each_unit(keys["fold"].codes, dataset), -1))
        folds = (np.diff(labels, prepend=-1) > 0).sum(axis=-1)
        opening = units.each_unit(self._opens_repeat, dataset)
        so_far = np.cumsum(held, axis=-1)
        in_repeat: Ints = so_far - np.maximum.accumulate((so_far - held) * opening, axis=-1)
        # Folds numbered straight through the repeats would pass for one long cross-validation.
        folds = np.where(folds == splits, in_repeat.max(axis=-1), folds)
        return folds, (held & (in_repeat == 1)).sum(axis=-1)

    @cached_property
    def _opens_repeat(self) -> Bools:
        codes = self.replicates.aligned.column_keys["repeat"].codes
        return opens([codes], len(codes))

    def _size(self, role: str, dataset: Ints, slots: Ints) -> Floats:
        """The mean size, in which each fold counts once, however many algorithms ran on it."""
        if role in self.given or role not in self._sizes:
            return np.full(len(dataset), self.given.get(role, np.nan), dtype=np.float64)
        sizes = self.replicates.gather(self._sizes[role], dataset[:, None], slots)
        stated = ~np.isnan(sizes)
        by_fold = quotient(sizes.sum(axis=1, where=stated), stated.sum(axis=1))
        mean = quotient(by_fold.sum(axis=-1), (by_fold > 0).sum(axis=-1))
        return np.where(mean > 0, mean, np.nan)
