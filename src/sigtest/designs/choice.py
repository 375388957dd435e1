"""Which design a part, or a pair of its algorithms, has."""

from typing import NamedTuple

import numpy as np

from sigtest.designs.datasets import Datasets, count_shared
from sigtest.designs.design import Design
from sigtest.designs.folds import Folds
from sigtest.designs.items import Items
from sigtest.designs.runs import Runs
from sigtest.designs.samples import ALL_DATASETS, Pairs
from sigtest.designs.suite import Suite
from sigtest.designs.within_dataset import IndependentUnits, WithinDataset
from sigtest.scores.scores import Scores
from sigtest.stats.arrays import Bools, Ints

WITHIN_DATASET: list[type[WithinDataset]] = [Folds, Runs, Items]
"""The designs within a dataset. The first that applies is taken. A new design is added here."""

LARGEST_SUITE = 9  # more datasets than this are treated as a random sample of datasets


class DatasetsUsed(NamedTuple):
    """The datasets on which each of some comparisons rests."""

    sole_dataset: Ints  # the one dataset that holds all its scores, or ALL_DATASETS
    number: Ints  # how many datasets it can use
    replicated: Bools  # each of those has a standard error of its own, so they could be a suite

    @property
    def testable(self) -> Bools:
        return self.number >= np.where(self.sole_dataset == ALL_DATASETS, 2, 1)

    def repeated(self, times: int) -> "DatasetsUsed":
        return DatasetsUsed._make(field.repeat(times) for field in self)


def within_dataset(scores: Scores) -> WithinDataset:
    """The design within each dataset of these scores."""
    designs = (design for design in WITHIN_DATASET if design.applies_to(scores))
    return next(designs, IndependentUnits)(scores)


def is_suite(within: WithinDataset, datasets: Ints | int, replicated: Bools | bool) -> Bools:
    """Whether so many datasets are, by default, a fixed suite and not a sample of datasets."""
    suite: Bools = np.less_equal(datasets, LARGEST_SUITE) & replicated & within.forms_suites
    return suite


def datasets_of_part(within: WithinDataset) -> DatasetsUsed:
    """The datasets on which any algorithm has a score, as one comparison."""
    if within.scores.n_datasets == 1:
        return DatasetsUsed(np.array([0]), np.array([1]), np.array([True]))
    ran = within.scores.ran
    used = ran.any(axis=0)
    sole_dataset = used.argmax() if used.sum() < 2 else ALL_DATASETS
    replicated = within.forms_suites and not (ran & ~within.replicated).any()
    return DatasetsUsed(np.array([sole_dataset]), np.array([used.sum()]), np.array([replicated]))


def datasets_of_pairs(within: WithinDataset, pairs: Pairs) -> DatasetsUsed:
    """Each pair's own datasets, so that a third algorithm cannot change the pair's design."""
    if (pairs.dataset != ALL_DATASETS).any():
        one = np.ones_like(pairs.dataset)
        return DatasetsUsed(pairs.dataset, one, one > 0)
    part = datasets_of_part(within)
    if part.sole_dataset[0] != ALL_DATASETS or within.scores.complete:
        return part.repeated(len(pairs.x))
    ran = within.scores.ran
    shared = count_shared(ran, pairs)
    own = ran.sum(axis=1)
    one_between_them = own[pairs.x] + own[pairs.y] - shared == 1
    first = ran.argmax(axis=1)  # 0 for an algorithm with no score
    sole_dataset = np.where(
        one_between_them, np.maximum(first[pairs.x], first[pairs.y]), ALL_DATASETS
    )
    replicated = count_shared(within.replicated, pairs) if within.forms_suites else 0
    return DatasetsUsed(sole_dataset, shared, shared == replicated)


def choose_designs(
    within: WithinDataset, datasets: DatasetsUsed, as_suite: bool | None = None
) -> list[tuple[Design, Ints]]:
    """The designs of some comparisons, each with the positions of those that have it.

    A named test says by ``as_suite`` whether several datasets are a suite. Else their number does.
    """
    if not within.scores.unit:
        return [(Datasets(within), np.arange(len(datasets.sole_dataset)))]
    several = datasets.sole_dataset == ALL_DATASETS
    if not several.any():
        return [(within, np.arange(len(several)))]
    suite = is_suite(within, datasets.number, datasets.replicated) if as_suite is None else as_suite
    designs: list[tuple[Design, Ints]] = [
        (within, np.flatnonzero(~several)),
        (Suite(within), np.flatnonzero(several & suite)),
        (Datasets(within), np.flatnonzero(several & np.logical_not(suite))),
    ]
    return sorted((chosen for chosen in designs if len(chosen[1])), key=lambda chosen: chosen[1][0])


def design_of_part(scores: Scores, as_suite: bool | None = None) -> tuple[Design, DatasetsUsed]:
    """The design of a comparison of all the algorithms, and its datasets."""
    within = within_dataset(scores)
    datasets = datasets_of_part(within)
    [(design, _)] = choose_designs(within, datasets, as_suite)
    return design, datasets
