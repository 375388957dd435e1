"""What the designs within one dataset share. A new design subclasses ``PairedUnits``."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from sigtest.designs.design import Description, Design, Procedure, ScoreTable, SharedBy
from sigtest.designs.samples import PairedSample, Pairs, Sample
from sigtest.scores.scores import Scores
from sigtest.stats.arrays import Bools, Floats, Ints, quotient
from sigtest.stats.differences import Differences, subtract
from sigtest.stats.estimates import (
    Assumptions,
    Estimate,
    Growth,
    growth_of,
    independent_estimate,
    suite_mean,
    with_capped_df,
)
from sigtest.stats.omnibus.anova_type import Covariance, paired_covariance


class WithinDataset(Design):
    """A design whose units lie within one dataset. Each call may cover several datasets at once."""

    units_phrase: ClassVar[str] = "paired scores"
    """What a dataset holds, as the refusal of a test that does not fit says it."""

    forms_suites: ClassVar[bool] = True
    """Whether ``test="auto"`` takes a few datasets of this design as a fixed suite."""

    def __init__(self, scores: Scores) -> None:
        self.scores = scores

    @staticmethod
    @abstractmethod
    def applies_to(scores: Scores) -> bool:
        """Whether this is the design of these scores."""

    @abstractmethod
    def estimate(self, d: Differences, algorithms: Sequence[Ints], dataset: Ints) -> Estimate:
        """The mean of each row of the ``(rows, units)`` differences, with its standard error.

        ``algorithms`` holds two arrays, x and y, where the rows are differences x − y. It holds one
        where they are an algorithm's own scores. ``dataset`` gives each row's dataset.
        """

    @abstractmethod
    def covariance(self, table: ScoreTable, dataset: int) -> Covariance:
        """The means of all algorithms on one dataset with their covariance, for an omnibus test."""

    @abstractmethod
    def correlations(self, dataset: int) -> Floats:
        """The ``(algorithms, algorithms)`` correlations of the means on one dataset."""

    @property
    def description(self) -> Description:
        return Description(self.scores.unit)

    @property
    def replicated(self) -> Bools:
        """``(algorithms, datasets)``: where there are enough units for a standard error."""
        return (self.scores.means.counts > 1) & (self.scores.clusters > 1)

    def run_errors(self) -> tuple[Floats, Floats] | None:
        """The standard error and df that each algorithm's own runs give its mean on each dataset.

        This part of the error is shared with no other algorithm. It is None if there are no runs.
        """
        return None

    def omnibus_ratio(self, dataset: int, n: int) -> tuple[float, Assumptions]:
        """The test/train ratio that corrects an ANOVA on n units, and what it rests on."""
        return 0.0, Assumptions()

    def with_scores(self, scores: Scores) -> Self:
        return type(self)(scores)

    def batches(self, dataset: Ints) -> Iterator[Ints]:
        return self.scores.batches(dataset)

    def own_scores(self, algorithm: Ints, dataset: Ints) -> tuple[Floats, Floats]:
        scores = self.scores
        values = scores.gather(scores.values, algorithm, dataset)
        return values, scores.gather(scores.tolerance, algorithm, dataset)

    def mean(self) -> Estimate:
        return suite_mean(self.dataset_means)

    @cached_property
    def dataset_means(self) -> Estimate:
        """Each algorithm's mean on each dataset, as ``(algorithms, datasets)`` arrays."""
        means = self.scores.means
        table = _zeros(means.values.shape, with_growth=False)
        algorithm, dataset = np.nonzero(means.counts)
        for batch in self.batches(dataset):
            at = algorithm[batch], dataset[batch]
            values, tolerance = self.own_scores(*at)
            # A mean is a difference from 0, so the formula for a difference serves for both.
            own = subtract(values, np.zeros_like(values), tolerance)
            _put(table, at, with_capped_df(self.estimate(own, [at[0]], at[1])))
        return table._replace(value=means.values)

    def dataset_differences(self, pairs: Pairs, shared: Bools) -> Estimate:
        """Each pair's difference on each dataset, as ``(pairs, datasets)`` arrays.

        They hold 0 for the datasets that are not marked as ``shared``.
        """
        table = _zeros(shared.shape, with_growth=True)
        pair, dataset = np.nonzero(shared)
        for batch in self.batches(dataset):
            at = pair[batch], dataset[batch]
            _, estimate = self.compare(Pairs(pairs.x[at[0]], pairs.y[at[0]], at[1]))
            _put(table, at, estimate)
        return table

    def table(self, dataset: int, shared_by: SharedBy) -> ScoreTable:
        scores = self.scores
        own = scores.columns_of(dataset)
        scored = scores.scored[:, own]
        algorithms = np.flatnonzero(scored.any(axis=1))
        needed = {SharedBy.ALL: max(len(algorithms), 1), SharedBy.TWO: 2, SharedBy.ANY: 1}
        counts = scored.sum(axis=0)
        kept = np.flatnonzero(counts >= needed[shared_by])
        at = algorithms[:, None], own.start + kept
        used = int(counts[kept].sum())
        return ScoreTable(scores.values[at], scores.tolerance[at], algorithms, at[1], used)

    def on_common_units(self) -> Self:
        scores = self.scores
        return self.with_scores(scores.on_units_shared_by(scores.ran.sum(axis=0)))


class PairedUnits(WithinDataset):
    """A design in which every algorithm is scored on the same units.

    A subclass names its two tests, and defines ``applies_to``, ``estimate`` and ``covariance``.
    """

    @property
    def dependence_note(self) -> str | None:
        return f"this test takes the {self.scores.unit}s for independent, which they may not be"

    def compare(self, pairs: Pairs) -> tuple[Sample, Estimate]:
        x, x_tolerance = self.own_scores(pairs.x, pairs.dataset)
        y, y_tolerance = self.own_scores(pairs.y, pairs.dataset)
        differences = subtract(x, y, x_tolerance + y_tolerance)
        estimate = self.estimate(differences, [pairs.x, pairs.y], pairs.dataset)
        return PairedSample(x, y, differences, 2 * differences.n), estimate

    def correlations(self, dataset: int) -> Floats:
        """Means over the same units are correlated, since each unit or cluster moves them all."""
        columns = self.scores.columns_of(dataset)
        values, scored = self.scores.values[:, columns], self.scores.scored[:, columns]
        starts = np.flatnonzero(self.scores.starts_cluster[columns])
        deviations = np.where(scored, values - self.scores.means.values[:, [dataset]], 0.0)
        shares = np.add.reduceat(scored / scored.sum(axis=1, keepdims=True), starts, axis=1)
        influence = np.add.reduceat(deviations, starts, axis=1) / np.sqrt((1 - shares).clip(1e-9))
        influence = quotient(influence, np.hypot.reduce(np.abs(influence), axis=1, keepdims=True))
        correlations: Floats = (influence @ influence.T).clip(-1, 1)
        np.fill_diagonal(correlations, 1)
        return correlations


class IndependentUnits(PairedUnits):
    """Paired units that are independent of each other, which is what textbook tests assume.

    It is also the design within a dataset that has only one score, where nothing can be estimated.
    """

    t_test = Procedure("t", "paired t-test", ("Student 1908",))
    omnibus_test = Procedure(
        "rm_anova", "repeated-measures ANOVA", ("Greenhouse and Geisser 1959",)
    )

    units_phrase = "one score for each dataset"
    forms_suites = False

    @staticmethod
    def applies_to(scores: Scores) -> bool:
        return not scores.unit

    @property
    def dependence_note(self) -> None:
        return None

    def estimate(self, d: Differences, algorithms: Sequence[Ints], dataset: Ints) -> Estimate:
        return independent_estimate(d)

    def covariance(self, table: ScoreTable, dataset: int) -> Covariance:
        return paired_covariance(table.values, table.tolerance)


def _zeros(shape: tuple[int, ...], *, with_growth: bool) -> Estimate:
    """An Estimate whose every field is an array of zeros, to be filled batch by batch."""
    numbers: Any = np.zeros((5, *shape))
    growth = Growth._make(np.zeros((len(Growth._fields), *shape))) if with_growth else None
    assumptions = Assumptions._make(np.full(shape, default) for default in Assumptions())
    return Estimate._make([*numbers, growth, assumptions])


def _put(table: Estimate, at: tuple[Ints, Ints], batch: Estimate) -> None:
    targets: list[Any] = [*table[:5], *table.assumptions]
    sources = [*batch[:5], *batch.assumptions]
    if table.growth is not None:
        targets += table.growth
        sources += growth_of(batch)
    for target, source in zip(targets, sources, strict=True):
        target[at] = source
