"""What every design provides. Tests, intervals, power and leaderboards are built on this alone."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

import numpy as np

from sigtest.designs.samples import Pairs, Sample
from sigtest.scores.scores import Scores
from sigtest.stats.arrays import Bools, Floats, Ints
from sigtest.stats.differences import mean_and_std
from sigtest.stats.estimates import Estimate

if TYPE_CHECKING:
    from sigtest.designs.within_dataset import WithinDataset


@dataclass(frozen=True)
class Procedure:
    """A test, a correction, an aggregate or an interval, as a reader knows it."""

    name: str  # as the value of an option
    title: str  # within a sentence
    sources: tuple[str, ...] = ()  # such as "Nadeau and Bengio 2003"
    definition: str = ""  # a sentence for a report's methods, if no source spells the test out


class Description(NamedTuple):
    """The facts of a design from which results and reports word their sentences."""

    unit: str  # what each dataset holds several of; "" for one score
    across_datasets: bool = False  # the estimate is an average over datasets
    fixed_datasets: bool = False  # and the verdict is about these datasets, not others like them
    paired: bool = True
    ranked_by_mean: bool = False  # its verdicts are about means, which mean ranks can go against
    allows_for_overlap: bool = False  # of the folds' training sets
    allows_for_clusters: bool = False
    allows_for_runs: bool = False  # that scored the items

    @property
    def sampled_datasets(self) -> bool:
        """Whether each dataset is one observation, and a verdict is about others like them."""
        return self.across_datasets and not self.fixed_datasets


class SharedBy(Enum):
    """Which units a test of all algorithms uses: those that are scored by so many algorithms."""

    ALL = auto()
    TWO = auto()
    ANY = auto()


class ScoreTable(NamedTuple):
    """The ``(algorithms, units)`` scores that a test of all algorithms takes."""

    values: Floats
    tolerance: Floats
    algorithms: Ints  # their rows in the Scores; those with no score at all are left out
    columns: Ints  # their columns in the Scores, or across datasets the datasets
    used: int  # how many of the Scores' values went into it


class Summary(NamedTuple):
    """Algorithms' own means and standard deviations, as a table of results shows them."""

    mean: Floats
    std: Floats
    n: Ints
    tolerance: Floats  # of the mean


class Design(ABC):
    """How the scores of one part were obtained, and so how far their means can be trusted.

    Algorithms are rows of ``scores``. Designs across datasets ignore every ``dataset`` argument.
    """

    t_test: ClassVar[Procedure]
    """The t-test on this design's standard error. It is the usual choice of ``test="auto"``."""

    omnibus_test: ClassVar[Procedure]
    """The test of all algorithms that is that t-test where there are two."""

    distribution_free_test: ClassVar[str | None] = None
    """The name of a test that ``test="auto"`` prefers for the pairs that suit it."""

    published: ClassVar["type[WithinDataset] | None"] = None
    """The same design without its variance floor. Rows name its tests where no floor binds."""

    capped_test: ClassVar[Procedure | None] = None
    """The name of the t-test in the rows whose degrees of freedom were capped, if it has one."""

    scores: Scores

    @property
    @abstractmethod
    def description(self) -> Description: ...

    @abstractmethod
    def with_scores(self, scores: Scores) -> Self:
        """The same design on other scores of the same experiment."""

    @abstractmethod
    def batches(self, dataset: Ints) -> Iterator[Ints]:
        """Split some pairs into batches that ``compare`` can take, given each pair's dataset."""

    @abstractmethod
    def compare(self, pairs: Pairs) -> tuple[Sample, Estimate]:
        """The scores of a batch of pairs, and each pair's difference with its standard error."""

    @abstractmethod
    def mean(self) -> Estimate:
        """Each algorithm's mean over all the datasets, with its standard error."""

    @abstractmethod
    def table(self, dataset: int, shared_by: SharedBy) -> ScoreTable:
        """The scores of all algorithms on the units that this design counts."""

    @abstractmethod
    def on_common_units(self) -> Self:
        """The same design, on only the units that every algorithm has a score for."""

    @abstractmethod
    def own_scores(self, algorithm: Ints, dataset: Ints) -> tuple[Floats, Floats]:
        """A batch of algorithms' ``(algorithms, units)`` scores, and their tolerance."""

    def summary(self, algorithm: Ints, dataset: Ints) -> Summary:
        """Each algorithm's mean and spread, over its own units."""
        mean, std, tolerance = np.empty((3, len(algorithm)))
        n = np.empty(len(algorithm), dtype=np.int64)
        for batch in self.batches(dataset):
            values, tolerances = self.own_scores(algorithm[batch], dataset[batch])
            mean[batch], std[batch], n[batch] = mean_and_std(values)
            tolerance[batch], _, _ = mean_and_std(tolerances)
        mean[np.abs(mean) <= tolerance] = 0.0
        std[std <= tolerance] = 0.0
        return Summary(mean, std, n, tolerance)

    def by_runs(self, pairs: Pairs, estimate: Estimate) -> Estimate | None:
        """The estimate from ``compare``, with the error of each run's mean over the datasets.

        Its standard error is NaN unless a run's luck may be shared between the datasets.
        """
        return None

    def suits_distribution_free_test(self, pairs: Pairs, family_size: int, alpha: float) -> Bools:
        """The pairs for which that test is the better choice, in a family of this size."""
        return np.zeros(len(pairs.x), dtype=bool)

    def default_omnibus_test(self, dataset: int) -> str:
        """The name of the test of all algorithms that ``test="auto"`` picks."""
        return self.omnibus_test.name

    @property
    def dependence_note(self) -> str | None:
        """The note on a named test that takes the units for independent; None if they are."""
        return None
