"""Every test and correction. A new test is one kernel and one entry here."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from sigtest.analysis.kinds import (
    CovarianceTest,
    DifferenceTest,
    DirichletTest,
    Error,
    HierarchicalTest,
    MeanTest,
    PostHocTest,
    Sharing,
    TableTest,
    Test,
)
from sigtest.analysis.records import Procedure
from sigtest.data.design import Design
from sigtest.stats import anova, bayes, posthoc, rank_omnibus, t_tests
from sigtest.stats.permutation import permutation_test
from sigtest.stats.signed_rank import sign_test, wilcoxon

_FOLDS, _ITEMS = frozenset({Design.FOLDS}), frozenset({Design.ITEMS})
_UNPAIRED = frozenset({Design.RUNS, Design.FOLDS})
_REPLICATED = frozenset(Design) - {Design.DATASETS}
_INDEPENDENT = frozenset({Design.DATASETS, Design.ITEMS})

_NADEAU, _DEMSAR, _GARCIA = "Nadeau and Bengio 2003", "Demšar 2006", "García et al. 2010"
_BENAVOLI, _GREENHOUSE = "Benavoli et al. 2017", "Greenhouse and Geisser 1959"
_BRUNNER = "Brunner et al. 1997"

MEAN_TESTS = {
    "t": MeanTest(title="paired t-test", sources=("Student 1908",), counterparts=("rm_anova",)),
    "corrected_t": MeanTest(
        title="corrected resampled t-test",
        sources=(_NADEAU,),
        designs=_FOLDS,
        error=Error.CORRECTED,
        counterparts=("corrected_anova", "correlated_t"),
    ),
    "guarded_t": MeanTest(
        title="guarded corrected t-test",
        sources=(_NADEAU,),
        designs=_FOLDS,
        error=Error.OWN,
        counterparts=("guarded_anova",),
    ),
    "welch": MeanTest(
        title="Welch t-test",
        sources=("Welch 1947",),
        designs=_UNPAIRED,
        error=Error.UNPAIRED,
        counterparts=("welch_anova",),
    ),
    "item_t": MeanTest(
        title="item-level t-test",
        sources=("Student 1908", "Bell and McCaffrey 2002"),
        designs=_ITEMS,
        error=Error.OWN,
        counterparts=("item_anova",),
    ),
    "suite_t": MeanTest(
        title="fixed-suite t-test",
        sources=("Satterthwaite 1946",),
        designs=_REPLICATED,
        error=Error.OWN,
        counterparts=("suite_anova",),
    ),
}

PAIR_TESTS: dict[str, Test] = {
    **MEAN_TESTS,
    "wilcoxon": DifferenceTest(
        title="Wilcoxon signed-rank test",
        sources=("Wilcoxon 1945", _DEMSAR),
        kernel=lambda d, context: wilcoxon(d, context.side),
        counterparts=("signed_rank",),
        on_ranks=True,
        inverts_to_median=True,
    ),
    "sign": DifferenceTest(
        title="sign test",
        sources=(_DEMSAR,),
        kernel=lambda d, context: sign_test(d, context.side),
        on_ranks=True,
    ),
    "mcnemar": DifferenceTest(
        title="exact McNemar test",
        sources=("McNemar 1947",),
        kernel=lambda d, context: sign_test(d, context.side)._replace(n=d.n),
        designs=_INDEPENDENT,
        counterparts=("cochran_q",),
        zeros_and_ones=True,
    ),
    "permutation": DifferenceTest(
        title="sign-flip permutation test",
        sources=("Fisher 1935",),
        kernel=lambda d, c: permutation_test(d, c.draws, c.seed, c.tick, c.side),
        random=True,
    ),
    "5x2cv_t": DifferenceTest(
        title="5x2cv t-test",
        sources=("Dietterich 1998",),
        kernel=lambda d, context: t_tests.five_by_two_t(d, context.side),
        designs=_FOLDS,
        five_by_two=True,
    ),
    "5x2cv_f": DifferenceTest(
        title="5x2cv F-test",
        sources=("Alpaydin 1999",),
        kernel=lambda d, _: t_tests.five_by_two_f(d),
        designs=_FOLDS,
        five_by_two=True,
        signed=False,
    ),
    "mean_ranks": PostHocTest(
        title="mean-ranks test", sources=(_DEMSAR,), locate=posthoc.mean_ranks, on_ranks=True
    ),
    "conover": PostHocTest(
        title="Conover post-hoc test",
        sources=("Conover 1999",),
        locate=posthoc.conover,
        on_ranks=True,
    ),
    "aligned_ranks": PostHocTest(
        title="aligned-ranks post-hoc test",
        sources=(_GARCIA,),
        locate=posthoc.aligned_ranks,
        on_ranks=True,
    ),
    "quade": PostHocTest(
        title="Quade post-hoc test", sources=(_GARCIA,), locate=posthoc.quade, on_ranks=True
    ),
    "nemenyi": PostHocTest(
        title="Nemenyi test",
        sources=("Nemenyi 1963", _DEMSAR),
        locate=posthoc.mean_ranks,
        on_ranks=True,
        own_adjustment=True,
        critical_difference=posthoc.critical_difference,
    ),
    "tukey": PostHocTest(
        title="blocked Tukey test",
        sources=("Tukey 1949",),
        locate=posthoc.blocked_means,
        own_adjustment=True,
    ),
}

_RM_ANOVA = TableTest(
    title="repeated-measures ANOVA",
    sources=(_GREENHOUSE,),
    kernel=lambda scores, noise, ratio, _: anova.repeated_measures(scores, noise, ratio),
)
_CORRECTED_ANOVA = replace(
    _RM_ANOVA,
    title="corrected repeated-measures ANOVA",
    sources=(_GREENHOUSE, _NADEAU),
    designs=_FOLDS,
    error=Error.CORRECTED,
)

OMNIBUS_TESTS: dict[str, Test] = {
    "anova": TableTest(
        title="one-way ANOVA",
        sources=("Fisher 1925",),
        kernel=lambda scores, noise, *_: anova.one_way(scores, noise),
        designs=frozenset(Design) - {Design.SUITE},
        sharing=Sharing.NONE,
    ),
    "rm_anova": _RM_ANOVA,
    "corrected_anova": _CORRECTED_ANOVA,
    "guarded_anova": replace(
        _CORRECTED_ANOVA, title="guarded repeated-measures ANOVA", error=Error.OWN
    ),
    "welch_anova": TableTest(
        title="Welch ANOVA",
        sources=("Welch 1951",),
        kernel=lambda scores, noise, *_: anova.welch(scores, noise),
        designs=_UNPAIRED,
        error=Error.UNPAIRED,
        sharing=Sharing.NONE,
        needs_a_pair=True,
    ),
    "cochran_q": TableTest(
        title="Cochran Q test",
        sources=("Cochran 1950",),
        kernel=lambda scores, *_: rank_omnibus.cochran_q(scores),
        designs=_INDEPENDENT,
        zeros_and_ones=True,
        needs_a_pair=True,
    ),
    "item_anova": CovarianceTest(
        title="item-level ANOVA-type test", sources=(_BRUNNER,), designs=_ITEMS, error=Error.OWN
    ),
    "suite_anova": CovarianceTest(
        title="fixed-suite ANOVA-type test",
        sources=(_BRUNNER,),
        designs=_REPLICATED,
        error=Error.OWN,
        needs_a_pair=True,
    ),
    "friedman": TableTest(
        title="Friedman test",
        sources=("Friedman 1937",),
        kernel=lambda scores, noise, _, ties: rank_omnibus.friedman(scores, noise, ties),
        on_ranks=True,
        corrects_ties=True,
    ),
    "iman_davenport": TableTest(
        title="Iman–Davenport test",
        sources=("Iman and Davenport 1980",),
        kernel=lambda scores, noise, _, ties: rank_omnibus.iman_davenport(scores, noise, ties),
        on_ranks=True,
        corrects_ties=True,
    ),
    "aligned_ranks": TableTest(
        title="Friedman aligned-ranks test",
        sources=(_GARCIA,),
        kernel=lambda scores, noise, *_: rank_omnibus.aligned_ranks(scores, noise),
        on_ranks=True,
    ),
    "quade": TableTest(
        title="Quade test",
        sources=("Quade 1979",),
        kernel=lambda scores, noise, _, ties: rank_omnibus.quade(scores, noise, ties),
        on_ranks=True,
        corrects_ties=True,
    ),
    "skillings_mack": TableTest(
        title="Skillings–Mack test",
        sources=("Skillings and Mack 1981",),
        kernel=lambda scores, noise, *_: rank_omnibus.skillings_mack(scores, noise),
        on_ranks=True,
        sharing=Sharing.PARTIAL,
    ),
}


def _bayesian(name: str, title: str) -> Test:
    return replace(MEAN_TESTS[name], title=f"Bayesian {title}", sources=(_BENAVOLI,))


BAYES_TESTS: dict[str, Test] = {
    "t": _bayesian("t", "t-test"),
    "correlated_t": _bayesian("corrected_t", "correlated t-test"),
    "guarded_t": _bayesian("guarded_t", "guarded correlated t-test"),
    **{name: _bayesian(name, MEAN_TESTS[name].title) for name in ("welch", "item_t", "suite_t")},
    "signed_rank": DirichletTest(
        title="Bayesian signed-rank test",
        sources=(_BENAVOLI,),
        chances=lambda d, rope, c: bayes.signed_rank(d, rope, c.draws, c.seed, c.tick),
        shares=lambda d, rope, draws, seed: bayes.signed_rank_draws(d, rope[0], draws, seed),
        on_ranks=True,
        random=True,
    ),
    "sign": DirichletTest(
        title="Bayesian sign test",
        sources=(_BENAVOLI,),
        chances=lambda d, rope, _: bayes.sign(d, rope),
        shares=bayes.sign_draws,
        on_ranks=True,
    ),
    "hierarchical": HierarchicalTest(
        title="Bayesian hierarchical test",
        sources=("Corani et al. 2017",),
        designs=frozenset({Design.DATASETS}),
        random=True,
    ),
}

EQUIVALENCE_TESTS: dict[str, Test] = {
    name: replace(test, title=f"two one-sided {test.title}s", sources=("Schuirmann 1987",))
    for name, test in MEAN_TESTS.items()
}

POWER_TESTS: dict[str, Test] = {**MEAN_TESTS, "wilcoxon": PAIR_TESTS["wilcoxon"]}


class Menu(NamedTuple):
    """A method's tests, and the ones that ``test="auto"`` picks."""

    tests: Mapping[str, Test]
    few_datasets: str = "t"
    many_datasets: str = "wilcoxon"
    folds: str = "corrected_t"
    floored_folds: str = "guarded_t"
    runs: str = "welch"
    items: str = "item_t"
    zeros_and_ones: str = "item_t"
    suite: str = "suite_t"

    def meaning(self, default: str) -> str:
        """What a test that was set for all methods means to this one."""
        names = [default, *(PAIR_TESTS[default].counterparts if default in PAIR_TESTS else ())]
        return next((name for name in names if name in self.tests), "auto")


PAIRS = Menu(PAIR_TESTS, zeros_and_ones="mcnemar")
BAYES = Menu(BAYES_TESTS, "signed_rank", "signed_rank", "correlated_t")
EQUIVALENCE = Menu(EQUIVALENCE_TESTS, many_datasets="t")
POWER = Menu(POWER_TESTS)
OMNIBUS = Menu(
    OMNIBUS_TESTS,
    few_datasets="rm_anova",
    many_datasets="friedman",
    folds="corrected_anova",
    floored_folds="guarded_anova",
    runs="welch_anova",
    items="item_anova",
    zeros_and_ones="cochran_q",
    suite="suite_anova",
)
REPORT = Menu(OMNIBUS_TESTS | PAIR_TESTS)

CORRECTIONS = {
    name: Procedure(name, title, tuple(sources))
    for name, title, *sources in [
        ("holm", "Holm", "Holm 1979"),
        ("none", "no"),
        ("bonferroni", "Bonferroni", "Dunn 1961"),
        ("hochberg", "Hochberg", "Hochberg 1988"),
        ("hommel", "Hommel", "Hommel 1988"),
        ("holland", "Holland", "Holland and Copenhaver 1987"),
        ("finner", "Finner", "Finner 1993"),
        ("li", "Li", "Li 2008"),
        ("bh", "Benjamini–Hochberg", "Benjamini and Hochberg 1995"),
        ("by", "Benjamini–Yekutieli", "Benjamini and Yekutieli 2001"),
        ("shaffer", "Shaffer", "Shaffer 1986"),
        ("bergmann_hommel", "Bergmann–Hommel", "Bergmann and Hommel 1988"),
    ]
}
