"""Every test and correction by name. A new test is one kernel in ``stats`` and one entry here.

Each design brings its own t-test and omnibus test, which are entered for it below.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from sigtest.designs.choice import WITHIN_DATASET
from sigtest.designs.datasets import Datasets
from sigtest.designs.design import Design, Procedure, SharedBy
from sigtest.designs.folds import Folds, PublishedFolds
from sigtest.designs.items import Items
from sigtest.designs.runs import Runs
from sigtest.designs.suite import Suite
from sigtest.designs.within_dataset import IndependentUnits, PairedUnits, WithinDataset
from sigtest.stats.arrays import Floats, Progress
from sigtest.stats.differences import Differences, TestResult
from sigtest.stats.omnibus import anova, posthoc, rank_tests
from sigtest.stats.omnibus.anova import OmnibusResult
from sigtest.stats.pairs import bayes, t_tests
from sigtest.stats.pairs.permutation import permutation_test
from sigtest.stats.pairs.signed_rank import sign_test, wilcoxon

_PAIRED = (Datasets, PairedUnits)


class Sampling(NamedTuple):
    """The settings for a Monte Carlo sample."""

    draws: int
    seed: int
    progress: Progress


@dataclass(frozen=True, eq=False)
class Test:
    """The t-test on a design's estimate or, for all algorithms, the ANOVA on its covariance.

    Each subclass has instead a ``kernel``: a function in ``stats`` that computes the test.
    """

    procedure: Procedure
    designs: tuple[type[Design], ...] = _PAIRED  # those that it fits
    # Within one dataset, it takes this design's standard error. None stands for the true design.
    assumes: type[WithinDataset] | None = IndependentUnits
    counterparts: tuple[
        str, ...
    ] = ()  # used instead, if it is set as a default for a method without it
    on_ranks: bool = False
    random: bool = False
    zeros_and_ones: bool = False  # it takes no other scores
    five_by_two: bool = False  # it takes only five repeats of two folds
    needs_a_pair: bool = False  # an omnibus test so liberal that auto also requires a clear pair

    @property
    def name(self) -> str:
        return self.procedure.name

    @property
    def uses_design_estimate(self) -> bool:
        """Whether the test rests on the design's standard error, and not on a kernel of its own."""
        return type(self) is Test


@dataclass(frozen=True, eq=False, kw_only=True)
class DifferenceTest(Test):
    """Its kernel takes the paired differences, the side of the test, and the Sampling."""

    kernel: Callable[[Differences, int, Sampling], TestResult]
    signed: bool = True  # its statistic changes sign where x and y are swapped
    inverts_to_median: bool = False  # its own interval is that of Hodges and Lehmann


@dataclass(frozen=True, eq=False, kw_only=True)
class PostHocTest(Test):
    """Its kernel takes the scores of all algorithms and their tolerance, and locates each."""

    kernel: Callable[[Floats, Floats], posthoc.Locations]
    own_adjustment: bool = False  # it corrects for all pairs by itself
    critical_difference: Callable[[int, int, float], float] | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class DirichletTest(Test):
    """A Bayesian test. Its kernels take the paired differences and the rope."""

    probabilities: Callable[[Differences, float, Sampling], Floats]
    draws: Callable[[Differences, float, int, int], Floats]  # so many, with this seed, for a plot


@dataclass(frozen=True, eq=False, kw_only=True)
class HierarchicalTest(Test):
    """The Bayesian test that takes the differences on every fold of every dataset."""


@dataclass(frozen=True, eq=False, kw_only=True)
class TableTest(Test):
    """An omnibus test whose kernel takes the scores of all algorithms.

    After them come their tolerance, the test/train ratio, and whether to correct for ties.
    """

    kernel: Callable[[Floats, Floats, float, bool], OmnibusResult]
    shared_by: SharedBy = SharedBy.ALL
    corrects_ties: bool = False


Tests: TypeAlias = Mapping[str, Test]


def _by_name(*tests: Test) -> dict[str, Test]:
    """A later test replaces an earlier one of the same name, and keeps its place."""
    return {test.name: test for test in tests}


def _t_test_of(design: type[WithinDataset], designs: tuple[type[Design], ...] = ()) -> Test:
    return Test(design.t_test, designs or (design,), design, (design.omnibus_test.name,))


_DEMSAR, _GARCIA, _BENAVOLI = "Demšar 2006", "García et al. 2010", "Benavoli et al. 2017"

T_TESTS = _by_name(
    _t_test_of(IndependentUnits, _PAIRED),
    Test(PublishedFolds.t_test, (Folds,), PublishedFolds, ("corrected_anova", "correlated_t")),
    *map(_t_test_of, WITHIN_DATASET),
    _t_test_of(Runs, (Runs, Folds)),
    Test(Runs.capped_test, (Runs,), Runs, (Runs.omnibus_test.name,)),
    Test(Suite.t_test, (Suite, WithinDataset), None, (Suite.omnibus_test.name,)),
)

PAIR_TESTS = _by_name(
    *T_TESTS.values(),
    DifferenceTest(
        Procedure("wilcoxon", "Wilcoxon signed-rank test", ("Wilcoxon 1945", _DEMSAR)),
        kernel=lambda d, side, _: wilcoxon(d, side),
        counterparts=("signed_rank",),
        on_ranks=True,
        inverts_to_median=True,
    ),
    DifferenceTest(
        Procedure("sign", "sign test", (_DEMSAR,)),
        kernel=lambda d, side, _: sign_test(d, side),
        on_ranks=True,
    ),
    DifferenceTest(
        Procedure("mcnemar", "exact McNemar test", ("McNemar 1947",)),
        kernel=lambda d, side, _: sign_test(d, side)._replace(n=d.n),
        designs=(Datasets, Items),
        counterparts=("cochran_q",),
        zeros_and_ones=True,
    ),
    DifferenceTest(
        Procedure("permutation", "sign-flip permutation test", ("Fisher 1935",)),
        kernel=lambda d, side, sampling: permutation_test(d, *sampling, side),
        random=True,
    ),
    DifferenceTest(
        Procedure("5x2cv_t", "5x2cv t-test", ("Dietterich 1998",)),
        kernel=lambda d, side, _: t_tests.five_by_two_t(d, side),
        designs=(Folds,),
        five_by_two=True,
    ),
    DifferenceTest(
        Procedure("5x2cv_f", "5x2cv F-test", ("Alpaydin 1999",)),
        kernel=lambda d, *_: t_tests.five_by_two_f(d),
        designs=(Folds,),
        five_by_two=True,
        signed=False,
    ),
    PostHocTest(
        Procedure("mean_ranks", "mean-ranks test", (_DEMSAR,)),
        kernel=posthoc.mean_ranks,
        on_ranks=True,
    ),
    PostHocTest(
        Procedure("conover", "Conover post-hoc test", ("Conover 1999",)),
        kernel=posthoc.conover,
        on_ranks=True,
    ),
    PostHocTest(
        Procedure("aligned_ranks", "aligned-ranks post-hoc test", (_GARCIA,)),
        kernel=posthoc.aligned_ranks,
        on_ranks=True,
    ),
    PostHocTest(
        Procedure("quade", "Quade post-hoc test", (_GARCIA,)), kernel=posthoc.quade, on_ranks=True
    ),
    PostHocTest(
        Procedure("nemenyi", "Nemenyi test", ("Nemenyi 1963", _DEMSAR)),
        kernel=posthoc.mean_ranks,
        on_ranks=True,
        own_adjustment=True,
        critical_difference=posthoc.critical_difference,
    ),
    PostHocTest(
        Procedure("tukey", "blocked Tukey test", ("Tukey 1949",)),
        kernel=posthoc.blocked_means,
        own_adjustment=True,
    ),
)


def _repeated_measures(design: type[WithinDataset], designs: tuple[type[Design], ...]) -> Test:
    return TableTest(
        design.omnibus_test,
        designs,
        design,
        kernel=lambda scores, tolerance, ratio, _: anova.repeated_measures(
            scores, tolerance, ratio
        ),
    )


_WITH_KERNELS = _by_name(
    TableTest(
        Procedure("anova", "one-way ANOVA", ("Fisher 1925",)),
        designs=(Datasets, WithinDataset),
        kernel=lambda scores, tolerance, *_: anova.one_way(scores, tolerance),
        shared_by=SharedBy.ANY,
    ),
    _repeated_measures(IndependentUnits, _PAIRED),
    _repeated_measures(PublishedFolds, (Folds,)),
    _repeated_measures(Folds, (Folds,)),
    TableTest(
        Runs.omnibus_test,
        designs=(Runs, Folds),
        assumes=Runs,
        kernel=lambda scores, tolerance, *_: anova.welch(scores, tolerance),
        shared_by=SharedBy.ANY,
        needs_a_pair=True,
    ),
    TableTest(
        Procedure("cochran_q", "Cochran Q test", ("Cochran 1950",)),
        designs=(Datasets, Items),
        kernel=lambda scores, *_: rank_tests.cochran_q(scores),
        zeros_and_ones=True,
        needs_a_pair=True,
    ),
)

OMNIBUS_TESTS = _by_name(
    *_WITH_KERNELS.values(),
    *(
        Test(design.omnibus_test, (design,), design)
        for design in WITHIN_DATASET
        if design.omnibus_test.name not in _WITH_KERNELS
    ),
    Test(Suite.omnibus_test, (Suite, WithinDataset), None, needs_a_pair=True),
    TableTest(
        Procedure("friedman", "Friedman test", ("Friedman 1937",)),
        kernel=lambda scores, tolerance, _, ties: rank_tests.friedman(scores, tolerance, ties),
        on_ranks=True,
        corrects_ties=True,
    ),
    TableTest(
        Procedure("iman_davenport", "Iman–Davenport test", ("Iman and Davenport 1980",)),
        kernel=lambda scores, tolerance, _, ties: rank_tests.iman_davenport(
            scores, tolerance, ties
        ),
        on_ranks=True,
        corrects_ties=True,
    ),
    TableTest(
        Procedure("aligned_ranks", "Friedman aligned-ranks test", (_GARCIA,)),
        kernel=lambda scores, tolerance, *_: rank_tests.aligned_ranks(scores, tolerance),
        on_ranks=True,
    ),
    TableTest(
        Procedure("quade", "Quade test", ("Quade 1979",)),
        kernel=lambda scores, tolerance, _, ties: rank_tests.quade(scores, tolerance, ties),
        on_ranks=True,
        corrects_ties=True,
    ),
    TableTest(
        Procedure("skillings_mack", "Skillings–Mack test", ("Skillings and Mack 1981",)),
        kernel=lambda scores, tolerance, *_: rank_tests.skillings_mack(scores, tolerance),
        on_ranks=True,
        shared_by=SharedBy.TWO,
    ),
)

# The t-tests whose Bayesian form goes by another name or title.
_BAYESIAN_NAMES = {
    "t": ("t", "t-test"),
    "corrected_t": ("correlated_t", "correlated t-test"),
    "guarded_t": ("guarded_t", "guarded correlated t-test"),
}


def _bayesian(test: Test) -> Test:
    name, title = _BAYESIAN_NAMES.get(test.name, (test.name, test.procedure.title))
    return replace(test, procedure=Procedure(name, f"Bayesian {title}", (_BENAVOLI,)))


def _two_one_sided(test: Test) -> Test:
    title = f"two one-sided {test.procedure.title}s"
    return replace(test, procedure=Procedure(test.name, title, ("Schuirmann 1987",)))


BAYES_TESTS = _by_name(
    *map(_bayesian, T_TESTS.values()),
    DirichletTest(
        Procedure("signed_rank", "Bayesian signed-rank test", (_BENAVOLI,)),
        probabilities=lambda d, rope, sampling: bayes.signed_rank(d, rope, *sampling),
        draws=bayes.signed_rank_draws,
        on_ranks=True,
        random=True,
    ),
    DirichletTest(
        Procedure("sign", "Bayesian sign test", (_BENAVOLI,)),
        probabilities=lambda d, rope, _: bayes.sign(d, rope),
        draws=bayes.sign_draws,
        on_ranks=True,
    ),
    HierarchicalTest(
        Procedure("hierarchical", "Bayesian hierarchical test", ("Corani et al. 2017",)),
        designs=(Datasets,),
        random=True,
    ),
)
EQUIVALENCE_TESTS = _by_name(*map(_two_one_sided, T_TESTS.values()))
POWER_TESTS = _by_name(*T_TESTS.values(), PAIR_TESTS["wilcoxon"])
REPORT_TESTS = OMNIBUS_TESTS | PAIR_TESTS

CORRECTIONS = {
    correction.name: correction
    for correction in (
        Procedure("holm", "Holm", ("Holm 1979",)),
        Procedure("none", "no"),
        Procedure("bonferroni", "Bonferroni", ("Dunn 1961",)),
        Procedure("hochberg", "Hochberg", ("Hochberg 1988",)),
        Procedure("hommel", "Hommel", ("Hommel 1988",)),
        Procedure("holland", "Holland", ("Holland and Copenhaver 1987",)),
        Procedure("finner", "Finner", ("Finner 1993",)),
        Procedure("li", "Li", ("Li 2008",)),
        Procedure("bh", "Benjamini–Hochberg", ("Benjamini and Hochberg 1995",)),
        Procedure("by", "Benjamini–Yekutieli", ("Benjamini and Yekutieli 2001",)),
        Procedure("shaffer", "Shaffer", ("Shaffer 1986",)),
        Procedure("bergmann_hommel", "Bergmann–Hommel", ("Bergmann and Hommel 1988",)),
    )
}


def counterpart(name: str, tests: Tests) -> str:
    """What a test's name means to a method that has these tests; "auto" if it means nothing."""
    names = [name, *(PAIR_TESTS[name].counterparts if name in PAIR_TESTS else ())]
    return next((name for name in names if name in tests), "auto")
