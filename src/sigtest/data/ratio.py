"""What the folds of each dataset say about how the experiment was run."""

from typing import NamedTuple

import numpy as np

from sigtest.data.alignment import Aligned
from sigtest.data.labels import combine, examples_of
from sigtest.errors import ResultsError
from sigtest.stats.arrays import Floats, Ints, quotient, starts_of

MOST_PLAIN_FOLDS = 10  # more could as well be repeats, resamples or seeds


class Design(NamedTuple):
    """For each block."""

    folds: Ints
    repeats: Ints
    ratio: Floats  # test size over training size; NaN where it cannot be known


def read_design(aligned: Aligned, n_train: float | None, n_test: float | None) -> Design:
    width = aligned.block_width
    if "repeat" not in aligned.column_keys:
        folds, repeats = width, np.ones_like(width)
        known = folds <= MOST_PLAIN_FOLDS
    else:
        (folds, _), (repeats, longest) = _distinct(aligned, "fold"), _distinct(aligned, "repeat")
        # Folds numbered straight through the repeats would pass for one long cross-validation.
        folds = np.where(folds == width, longest, folds)
        known = np.ones(len(width), dtype=bool)
    ratio = np.where(known & (folds > 1), 1 / np.maximum(folds - 1, 1), np.nan)

    train, test = _size(aligned, "n_train", n_train), _size(aligned, "n_test", n_test)
    if train is not None and test is not None:
        ratio = np.where(np.isnan(test / train), ratio, test / train)
    elif n_train is not None or n_test is not None:
        raise ResultsError("Give both n_train= and n_test=: the test needs their ratio.")
    return Design(folds, repeats, ratio)


def _distinct(aligned: Aligned, role: str) -> tuple[Ints, Ints]:
    """How many distinct folds or repeats each block has, and the most columns that one spans."""
    width = aligned.block_width
    if role not in aligned.column_keys:
        return np.ones_like(width), width
    block, labels = np.repeat(np.arange(len(width)), width), aligned.column_keys[role]
    numbers, count = combine([(block, len(width)), (labels.codes, labels.size)], len(block))
    distinct = np.bincount(block[examples_of(numbers, count)])
    return distinct, np.maximum.reduceat(np.bincount(numbers), starts_of(distinct))


def _size(aligned: Aligned, role: str, given: float | None) -> Floats | None:
    """A block's mean size, in which each fold counts once, however many algorithms ran on it."""
    if given is not None:
        return np.full(len(aligned.block_start), float(given))
    if role not in aligned.results.sizes:
        return None
    table = aligned.spread(aligned.results.sizes[role])
    stated = ~np.isnan(table)
    by_fold = quotient(table.sum(axis=0, where=stated), stated.sum(axis=0))
    total = np.add.reduceat(by_fold, aligned.block_start)
    sizes = quotient(total, np.add.reduceat(by_fold > 0, aligned.block_start, dtype=np.int64))
    return np.where(sizes > 0, sizes, np.nan)
