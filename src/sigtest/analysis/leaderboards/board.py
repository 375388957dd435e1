"""The scores that an aggregate is taken over, and what its interval is an interval over."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from sigtest.analysis.method import Method
from sigtest.designs.choice import is_suite, within_dataset
from sigtest.designs.datasets import Datasets
from sigtest.designs.design import Design, Procedure
from sigtest.designs.shared_runs import dataset_means_allowing_for_runs, mean_by_runs
from sigtest.designs.suite import Suite
from sigtest.designs.within_dataset import WithinDataset
from sigtest.errors import check_choice
from sigtest.limits import MOST_AGGREGATED, check_means
from sigtest.notes import Note
from sigtest.options import Options
from sigtest.scores.part import Part, check_total_size, count_means
from sigtest.scores.preparation import with_failures_as_worst
from sigtest.scores.scores import Scores, is_not_binary
from sigtest.stats.arrays import Bools, Floats, Ints
from sigtest.stats.estimates import Estimate
from sigtest.stats.ranks import rank
from sigtest.stats.student import wider

WILSON = Procedure("wilson", "Wilson interval", ("Wilson 1927",))
AGARWAL = ("Agarwal et al. 2021",)


@dataclass(frozen=True)
class Board:
    """One part's algorithms that have any score, on the datasets that they all have."""

    part: Part
    algorithms: Ints  # their rows in the part's table
    within: WithinDataset  # on only those algorithms and datasets
    over_runs: bool  # intervals are for new runs, folds or items, and not for new datasets
    failed: Bools  # (algorithms, datasets): every run failed, and has taken the worst score
    guarded: bool  # intervals allow for a run that is lucky on every dataset

    @property
    def scores(self) -> Scores:
        return self.within.scores

    @property
    def design(self) -> Design:
        return design_of_interval(self.within, self.over_runs, self.scores.n_datasets)

    @property
    def means(self) -> Floats:
        """``(algorithms, datasets)``."""
        return self.scores.means.values

    @property
    def gains(self) -> Floats:
        """The means, negated where lower is better. One that failed loses to all the others."""
        means = self.means
        if self.failed.any():
            means = np.where(self.failed, self.part.worse_than_any, means)
        return means if self.part.higher_better else -means

    def mean(self, alpha: float) -> Estimate:
        """Each algorithm's mean, with the error of its runs' means where that is the larger."""
        mean = self.design.mean()
        return wider(mean, mean_by_runs(self.within, mean), alpha) if self.guarded else mean

    def dataset_means(self, alpha: float) -> Estimate:
        """``(algorithms, datasets)``: the means, whose errors may be summed as if independent."""
        if not self.guarded:
            return self.within.dataset_means
        return dataset_means_allowing_for_runs(self.within, alpha)

    @cached_property
    def wins(self) -> Floats:
        """How many rivals each algorithm beats on each dataset, with ties as halves."""
        return rank(self.gains.T, self.scores.means.tolerance.T).T - 1

    @cached_property
    def zeros_and_ones(self) -> bool:
        """Whether the scores are those of items that were each right or wrong."""
        return self.scores.unit == "item" and not is_not_binary(self.scores.as_list.values).any()

    def correlations(self) -> Iterator[Floats]:
        """For each dataset, the correlations between the algorithms' means."""
        return map(self.within.correlations, range(self.scores.n_datasets))

    def of_values(self, values: Floats) -> "Board":
        """The board of another value for each score of ``scores.as_list``."""
        within = self.within.with_scores(self.scores.with_values(values))
        return replace(self, within=within)


def aggregated_parts(parts: Sequence[Part], over: str, options: Options) -> list[Part]:
    """The parts for an aggregate, in which by default a failed run takes the worst score."""
    check_choice("over", over, ("auto", "datasets", "runs"))
    check_means(count_means(parts), MOST_AGGREGATED, "An aggregate")
    return [with_failures_as_worst(part, options) for part in parts]


def boards_of(parts: Sequence[Part], over: str) -> list[Board | None]:
    """Each part's board; None for one whose algorithms have no dataset in common."""
    check_total_size(parts)
    return [_board(part, over) for part in parts]


def _board(part: Part, over: str) -> Board | None:
    scores = part.scores
    # An algorithm with no score at all is left out, and takes no dataset from the others.
    algorithms = np.flatnonzero(scores.totals)
    common = np.logical_and.reduce(scores.ran[algorithms])
    if not len(algorithms) or not common.any():
        return None
    if len(algorithms) < scores.n_algorithms:
        scores = scores.of_algorithms(algorithms)
    if not common.all():
        scores = scores.of_datasets(common)
    within = within_dataset(scores)
    # The estimates are asked for only where their answer can matter, since they take time.
    may_be_suite = over == "auto" and is_suite(within, scores.n_datasets, True)
    replicated = bool(may_be_suite and (within.dataset_means.n > 1).all())
    over_runs = is_over_runs(over, within, scores.n_datasets, replicated)
    failed = ~part.with_failed_as(np.nan).scores.ran[algorithms][:, common]
    return Board(part, algorithms, within, bool(over_runs), failed, guarded=over == "auto")


def is_over_runs(
    over: str, within: WithinDataset, datasets: Ints | int, replicated: Bools | bool
) -> Bools:
    """Whether an interval is for new runs on the same datasets, and not for new datasets."""
    if over != "auto" or not within.scores.unit:
        return np.full(np.shape(datasets), over == "runs")
    return np.equal(datasets, 1) | is_suite(within, datasets, replicated)


def design_of_interval(within: WithinDataset, over_runs: bool, datasets: int) -> Design:
    if not over_runs:
        return Datasets(within)
    return within if datasets == 1 and within.scores.unit else Suite(within)


def aggregate_method(
    part: Part, procedure: Procedure, design: Design, options: Options, **fields: Any
) -> Method:
    alpha = options["significance_level"]
    return Method(
        procedure,
        design.description,
        alpha,
        part.preparation,
        part.higher_better,
        part.measure,
        is_aggregate=True,
        **fields,
    )


def has_unknown_ratio(each: Estimate, counts: Ints) -> Bools:
    """Mark the means over several folds whose test/train ratio is unknown."""
    return np.isnan(each.assumptions.test_train_ratio) & (counts > 1)


def why_no_interval(lacking: Bools, over_runs: Any, unknown_ratio: Any) -> dict[Any, Bools]:
    """The notes of the rows that are ``lacking`` an interval, for want of a standard error."""
    of_runs = lacking & over_runs
    return {
        Note.NO_INTERVAL_ONE_DATASET: lacking & ~of_runs,
        Note.NO_INTERVAL_UNKNOWN_RATIO: of_runs & unknown_ratio,
        Note.NO_INTERVAL_ONE_SCORE: of_runs & np.logical_not(unknown_ratio),
    }
