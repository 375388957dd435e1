"""The tables of tests and corrections. A new test is one kernel and one entry here."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from sigtest.errors import ResultsError
from sigtest.phrases import shown
from sigtest.stats import anova, bayes, posthoc, rank_omnibus, t_tests
from sigtest.stats.anova import Omnibus
from sigtest.stats.arrays import Floats, Tick
from sigtest.stats.differences import Differences, Outcome
from sigtest.stats.permutation import permutation_test
from sigtest.stats.posthoc import Locations
from sigtest.stats.signed_rank import sign_test, wilcoxon

MANY_DATASETS = 6  # with fewer, Wilcoxon's test cannot reach p < 0.05


class Context(NamedTuple):
    """What a kernel may need besides the scores."""

    ratio: Floats  # test/train for each row; 0 where the test is not corrected
    draws: int
    seed: int
    tick: Tick
    tie_correction: bool


class Test(NamedTuple):
    """A test has one of the four kinds of kernel."""

    title: str
    source: str
    pair: Callable[[Differences, Context], Outcome] | None = None
    locate: Callable[[Floats, Floats], Locations] | None = None
    omnibus: Callable[[Floats, Floats, Context], Omnibus] | None = None
    posterior: Callable[[Differences, Floats, Context], Floats] | None = None
    corrected: bool = False  # needs one dataset and its test/train ratio
    five_by_two: bool = False
    on_ranks: bool = False
    own_adjustment: bool = False
    takes_gaps: bool = False
    corrects_ties: bool = False
    random: bool = False


_NADEAU = "Nadeau and Bengio 2003"
_GARCIA = "García et al. 2010"
_BENAVOLI = "Benavoli et al. 2017"

PAIR_TESTS = {
    "t": Test("paired t-test", "Student 1908", lambda d, _: t_tests.t_test(d)),
    "corrected_t": Test(
        "corrected resampled t-test",
        _NADEAU,
        lambda d, c: t_tests.t_test(d, c.ratio),
        corrected=True,
    ),
    "wilcoxon": Test(
        "Wilcoxon signed-rank test",
        "Wilcoxon 1945; Demšar 2006",
        lambda d, _: wilcoxon(d),
        on_ranks=True,
    ),
    "sign": Test("sign test", "Demšar 2006", lambda d, _: sign_test(d), on_ranks=True),
    "permutation": Test(
        "sign-flip permutation test",
        "Fisher 1935",
        lambda d, c: permutation_test(d, c.draws, c.seed, c.tick),
        random=True,
    ),
    "5x2cv_t": Test(
        "5x2cv t-test", "Dietterich 1998", lambda d, _: t_tests.five_by_two_t(d), five_by_two=True
    ),
    "5x2cv_f": Test(
        "5x2cv F-test", "Alpaydin 1999", lambda d, _: t_tests.five_by_two_f(d), five_by_two=True
    ),
    "mean_ranks": Test("mean-ranks test", "Demšar 2006", locate=posthoc.mean_ranks, on_ranks=True),
    "aligned_ranks": Test(
        "aligned-ranks post-hoc test", _GARCIA, locate=posthoc.aligned_ranks, on_ranks=True
    ),
    "quade": Test("Quade post-hoc test", _GARCIA, locate=posthoc.quade, on_ranks=True),
    "nemenyi": Test(
        "Nemenyi test",
        "Nemenyi 1963; Demšar 2006",
        locate=posthoc.mean_ranks,
        on_ranks=True,
        own_adjustment=True,
    ),
    "tukey": Test(
        "blocked Tukey test", "Tukey 1949", locate=posthoc.blocked_means, own_adjustment=True
    ),
}

OMNIBUS_TESTS = {
    "anova": Test(
        "one-way ANOVA", "Fisher 1925", omnibus=lambda s, n, _: anova.one_way(s, n), takes_gaps=True
    ),
    "rm_anova": Test(
        "repeated-measures ANOVA",
        "Greenhouse and Geisser 1959",
        omnibus=lambda s, n, c: anova.repeated_measures(s, n, c.ratio),
    ),
    "corrected_anova": Test(
        "corrected repeated-measures ANOVA",
        f"Greenhouse and Geisser 1959; {_NADEAU}",
        omnibus=lambda s, n, c: anova.repeated_measures(s, n, c.ratio),
        corrected=True,
    ),
    "friedman": Test(
        "Friedman test",
        "Friedman 1937",
        omnibus=lambda s, n, c: rank_omnibus.friedman(s, n, c.tie_correction),
        corrects_ties=True,
    ),
    "iman_davenport": Test(
        "Iman–Davenport test",
        "Iman and Davenport 1980",
        omnibus=lambda s, n, c: rank_omnibus.iman_davenport(s, n, c.tie_correction),
        corrects_ties=True,
    ),
    "aligned_ranks": Test(
        "Friedman aligned-ranks test",
        _GARCIA,
        omnibus=lambda s, n, _: rank_omnibus.aligned_ranks(s, n),
    ),
    "quade": Test(
        "Quade test",
        "Quade 1979",
        omnibus=lambda s, n, c: rank_omnibus.quade(s, n, c.tie_correction),
        corrects_ties=True,
    ),
    "skillings_mack": Test(
        "Skillings–Mack test",
        "Skillings and Mack 1981",
        omnibus=lambda s, n, _: rank_omnibus.skillings_mack(s, n),
        takes_gaps=True,
    ),
}

BAYES_TESTS = {
    "correlated_t": Test(
        "Bayesian correlated t-test",
        _BENAVOLI,
        posterior=lambda d, rope, c: bayes.correlated_t(d, rope, c.ratio),
        corrected=True,
    ),
    "signed_rank": Test(
        "Bayesian signed-rank test",
        _BENAVOLI,
        posterior=lambda d, rope, c: bayes.signed_rank(d, rope, c.draws, c.seed, c.tick),
        random=True,
    ),
    "sign": Test("Bayesian sign test", _BENAVOLI, posterior=lambda d, rope, _: bayes.sign(d, rope)),
    "t": Test(
        "Bayesian t-test",
        _BENAVOLI,
        posterior=lambda d, rope, c: bayes.correlated_t(d, rope, c.ratio),
    ),
}

EQUIVALENCE_TESTS = {
    "t": Test("two one-sided t-tests", "Schuirmann 1987"),
    "corrected_t": Test("two one-sided corrected t-tests", "Schuirmann 1987", corrected=True),
}

POWER_TESTS = {name: PAIR_TESTS[name] for name in ("t", "corrected_t", "wilcoxon")}

COUNTERPARTS = {
    "t": ("rm_anova",),
    "corrected_t": ("corrected_anova", "correlated_t"),
    "wilcoxon": ("signed_rank",),
}
"""What a test that was set for all methods means to a method that does not have it."""

CORRECTION_NAMES = {
    "holm": ("Holm", "Holm 1979"),
    "none": ("no", ""),
    "bonferroni": ("Bonferroni", "Dunn 1961"),
    "hochberg": ("Hochberg", "Hochberg 1988"),
    "hommel": ("Hommel", "Hommel 1988"),
    "holland": ("Holland", "Holland and Copenhaver 1987"),
    "finner": ("Finner", "Finner 1993"),
    "li": ("Li", "Li 2008"),
    "bh": ("Benjamini–Hochberg", "Benjamini and Hochberg 1995"),
    "by": ("Benjamini–Yekutieli", "Benjamini and Yekutieli 2001"),
    "shaffer": ("Shaffer", "Shaffer 1986"),
    "bergmann_hommel": ("Bergmann–Hommel", "Bergmann and Hommel 1988"),
}


def misfit(keyword: str, value: object, why: str, fitting: Iterable[str]) -> ResultsError:
    """An error about an option's value that lists the values that would do."""
    given = f'"{value}"' if isinstance(value, str) else shown(value)
    return ResultsError(f"{keyword}={given} {why}. Use one of: {', '.join(fitting)}.")
