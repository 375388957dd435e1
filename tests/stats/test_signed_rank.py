import itertools
import math
from collections import Counter

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar

from sigtest.stats.pairs.permutation import permutation_test
from sigtest.stats.pairs.signed_rank import sign_test, wilcoxon
from tests.stats.samples import differences, no_tick, rounded_differences

ALTERNATIVES = {0: "two-sided", 1: "greater", -1: "less"}
each_side = pytest.mark.parametrize("side", ALTERNATIVES)


def plain_wilcoxon(values, side):
    """The z and p of one pair, as the textbook has them."""
    values = values[np.abs(values) > 0]
    ranks = stats.rankdata(np.abs(values))
    observed = np.sign(values) @ ranks
    z = observed / np.sqrt(ranks @ ranks) if len(values) else 0.0
    if len(values) > 50:
        return z, stats.norm.sf(side * z) if side else 2 * stats.norm.sf(abs(z))
    ways = Counter({0: 1})
    for rank in ranks.tolist():
        ways = Counter({s + rank: c for s, c in ways.items()}) + Counter(
            {s - rank: c for s, c in ways.items()}
        )
    as_far = [
        c
        for s, c in ways.items()
        if (side * s >= side * observed if side else abs(s) >= abs(observed))
    ]
    return z, sum(as_far) / 2 ** len(values)


@each_side
@pytest.mark.parametrize(("width", "reach"), [(1, 1), (7, 2), (30, 9), (56, 30), (70, 1), (200, 4)])
def test_the_tuned_wilcoxon_equals_a_plain_one_with_ties_zeros_and_gaps(side, width, reach):
    rng = np.random.default_rng(width)
    values = rng.integers(-reach, reach + 1, (8, width)).astype(float)
    values[0], values[1], values[2] = 0, np.abs(values[1]), -np.abs(values[2])
    values[3] = (rng.permutation(width) + 1) * rng.choice([-1, 1], width) / width
    values[4:, 1:][rng.random((4, width - 1)) < 0.1] = np.nan
    outcome = wilcoxon(rounded_differences(values), side)
    z, p = np.transpose([plain_wilcoxon(row, side) for row in values])
    np.testing.assert_allclose(outcome.statistic, z, rtol=1e-12)
    np.testing.assert_allclose(outcome.p_value, p, rtol=1e-10)


@each_side
@pytest.mark.parametrize(("n", "method"), [(9, "exact"), (50, "exact"), (51, "approx")])
def test_wilcoxon_has_scipys_sides(side, n, method):
    values = np.random.default_rng(n).normal(0.4, size=n)
    expected = stats.wilcoxon(values, alternative=ALTERNATIVES[side], method=method).pvalue
    assert wilcoxon(differences(values), side).p_value[0] == pytest.approx(expected, rel=1e-10)


@each_side
def test_wilcoxon_on_many_right_or_wrong_items_equals_the_plain_one(side):
    values = np.random.default_rng(0).choice([1, -1, 0, np.nan], 3000, p=[0.3, 0.25, 0.4, 0.05])
    outcome, ranked = wilcoxon(differences(values), side), wilcoxon(differences(2 * values), side)
    np.testing.assert_allclose(np.ravel(outcome[:2]), plain_wilcoxon(values, side), rtol=1e-10)
    np.testing.assert_allclose(outcome, ranked, rtol=1e-10)


@each_side
def test_the_sign_test_is_the_binomial_test(side):
    for wins, losses in itertools.product(range(7), range(1, 7)):
        for a, b in ((wins, losses), (losses, wins)):
            d = differences([1] * a + [-1] * b + [0])
            expected = stats.binomtest(a, a + b, alternative=ALTERNATIVES[side]).pvalue
            assert sign_test(d, side).p_value[0] == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("wins", "losses"), [(35, 20), (900, 20), (3000, 1200), (50_300, 49_700), (55_000, 45_000)]
)
def test_the_sign_test_is_mcnemars_far_into_the_tail(wins, losses):
    p = sign_test(differences(np.repeat([1, -1, 0], [wins, losses, 50]))).p_value[0]
    expected = mcnemar([[25, wins], [losses, 25]], exact=True).pvalue
    assert 0 < p == pytest.approx(expected, rel=1e-8, abs=0)


@each_side
@pytest.mark.parametrize("seed", range(6))
def test_the_permutation_test_equals_enumeration(side, seed):
    values = np.random.default_rng(seed).integers(-5, 6, 9)
    values[0] -= values.sum() if seed == 0 else 0
    sums = np.array(list(itertools.product((-1, 1), repeat=9))) @ values
    as_far = side * sums >= side * values.sum() if side else abs(sums) >= abs(values.sum())
    outcome = permutation_test(rounded_differences(values), 100, 0, no_tick, side)
    assert outcome.p_value[0] == pytest.approx(as_far.mean())


@each_side
def test_drawn_permutations_of_equal_sizes_give_the_binomial(side):
    d = rounded_differences(np.repeat([1, -1], [25, 15]))
    expected = stats.binomtest(25, 40, alternative=ALTERNATIVES[side]).pvalue
    p = permutation_test(d, 40_000, 0, no_tick, side).p_value[0]
    assert p == pytest.approx(expected, abs=4 * math.sqrt(expected * (1 - expected) / 40_000))


@each_side
@pytest.mark.parametrize(
    "test", [wilcoxon, sign_test, lambda d, side: permutation_test(d, 100, 0, no_tick, side)]
)
def test_a_sweep_gives_the_smallest_p_and_no_difference_gives_one(test, side):
    outcome = test(differences([np.arange(1, 7) * (side or 1), np.zeros(6)]), side)
    expected = [1 / 64 if side else 1 / 32, 1]
    np.testing.assert_allclose([outcome.p_value, outcome.smallest_p], [expected, expected])
