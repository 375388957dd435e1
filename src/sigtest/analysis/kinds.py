"""The kinds of test. Each kind says what its kernel takes."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from sigtest.analysis.records import Procedure
from sigtest.data.design import Design
from sigtest.stats.anova import Omnibus
from sigtest.stats.arrays import Floats, Tick
from sigtest.stats.differences import Differences, Outcome
from sigtest.stats.posthoc import Locations

PAIRED = frozenset({Design.DATASETS, Design.FOLDS, Design.ITEMS})


class Error(Enum):
    """Where a test's standard error comes from."""

    PLAIN = auto()  # the paired units, taken for independent
    CORRECTED = auto()  # folds, with the published correction
    OWN = auto()  # the design's own: guarded folds, or items with their clusters and runs
    UNPAIRED = auto()  # each side's scores by themselves


class Sharing(Enum):
    """Which scores a test of all algorithms takes."""

    COMPLETE = auto()  # the units that every algorithm has
    PARTIAL = auto()  # those that at least two have
    NONE = auto()  # all of each algorithm's own


class Context(NamedTuple):
    """What a kernel may need besides the scores."""

    side: int  # 0, or the sign that a one-sided claim gives to x − y
    draws: int
    seed: int
    tick: Tick


@dataclass(frozen=True, kw_only=True)
class Test:
    title: str
    sources: tuple[str, ...]
    designs: frozenset[Design] = PAIRED
    error: Error = Error.PLAIN
    counterparts: tuple[str, ...] = ()  # what it means, as a default, to methods that lack it
    on_ranks: bool = False
    random: bool = False
    zeros_and_ones: bool = False  # it takes no other scores
    five_by_two: bool = False
    needs_a_pair: bool = False  # an omnibus test that can be too eager, so auto bounds its p

    def named(self, name: str) -> Procedure:
        return Procedure(name, self.title, self.sources)


@dataclass(frozen=True, kw_only=True)
class MeanTest(Test):
    """Takes the difference, its standard error and its degrees of freedom."""


@dataclass(frozen=True, kw_only=True)
class DifferenceTest(Test):
    """Takes the paired differences."""

    kernel: Callable[[Differences, Context], Outcome]
    signed: bool = True
    inverts_to_median: bool = False  # its own interval is that of Hodges and Lehmann


@dataclass(frozen=True, kw_only=True)
class PostHocTest(Test):
    """Takes the table of all algorithms, and places each."""

    locate: Callable[[Floats, Floats], Locations]
    own_adjustment: bool = False
    critical_difference: Callable[[int, int, float], float] | None = None


@dataclass(frozen=True, kw_only=True)
class DirichletTest(Test):
    """Takes the paired differences and the rope."""

    chances: Callable[[Differences, Floats, Context], Floats]
    shares: Callable[[Differences, Floats, int, int], Floats]  # so many draws, with this seed


@dataclass(frozen=True, kw_only=True)
class HierarchicalTest(Test):
    """Takes the differences on every fold of every dataset."""


@dataclass(frozen=True, kw_only=True)
class TableTest(Test):
    """Takes the table of all algorithms, its noise, its ratio, and whether to correct for ties."""

    kernel: Callable[[Floats, Floats, Floats, bool], Omnibus]
    sharing: Sharing = Sharing.COMPLETE
    corrects_ties: bool = False


@dataclass(frozen=True, kw_only=True)
class CovarianceTest(Test):
    """Takes each dataset's replicates."""
