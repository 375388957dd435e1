import dataclasses
import itertools
import json
import pickle

import jsonschema
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import sigtest
from sigtest import PairedStats, SignificanceLevel

PAIR_FUNCTIONS = [
    sigtest.paired_t_test,
    sigtest.wilcoxon_signed_rank_test,
    lambda x, y, **options: sigtest.corrected_paired_t_test(x, y, 9, 1, **options),
]


def close(value):
    return pytest.approx(value, rel=1e-9, abs=0)


@pytest.mark.parametrize("seed", range(8))
def test_t_test_agrees_with_scipy_and_numpy_despite_gaps(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.normal(0.8, 0.1, (2, rng.integers(6, 80)))
    x[0] = y[1] = np.nan
    found, (a, b) = sigtest.paired_t_test(x, y), (x[2:], y[2:])
    expected = stats.ttest_rel(a, b)
    assert (found.t_statistic, found.p_value) == close((expected.statistic, expected.pvalue))
    assert (found.x_mean, found.y_mean, found.diff_mean) == close(
        (a.mean(), b.mean(), (a - b).mean())
    )
    assert [found.x_std, found.y_std, found.diff_std] == close(
        np.std([a, b, a - b], axis=1, ddof=1)
    )
    assert (found.correlation, found.n) == close((np.corrcoef(a, b)[0, 1], len(a)))


def test_corrected_test_follows_nadeau_and_bengio():
    x, y = np.random.default_rng(0).normal(size=(2, 30))
    error = np.sqrt((1 / 30 + 20 / 80) * np.var(x - y, ddof=1))
    found = sigtest.corrected_paired_t_test(x, y, n_train=80, n_test=20)
    assert found.diff_std == close(error)
    assert found.p_value == close(2 * stats.t.sf(abs(np.mean(x - y)) / error, 29))


@pytest.mark.parametrize("seed", range(25))
def test_wilcoxon_equals_full_enumeration_with_ties_and_zeros(seed):
    rng = np.random.default_rng(seed)
    hundredths = rng.integers(-4, 7, rng.integers(3, 14))
    y = rng.integers(50, 90, len(hundredths))
    d = hundredths[hundredths != 0]
    ranks = stats.rankdata(abs(d))
    sums = np.array(list(itertools.product((-1, 1), repeat=len(d)))) @ ranks
    found = sigtest.wilcoxon_signed_rank_test((y + hundredths) / 100, y / 100)
    assert found.p_value == close(np.mean(abs(sums) >= abs(np.sign(d) @ ranks)))
    assert found.t_statistic == close(np.sign(d) @ ranks / np.sqrt(ranks @ ranks))
    assert found.n == len(d)


@pytest.mark.parametrize(
    ("n", "method"), [(20, "exact"), (50, "exact"), (51, "approx"), (900, "approx")]
)
def test_wilcoxon_agrees_with_scipy_on_both_sides_of_fifty(n, method):
    d = np.random.default_rng(n).normal(0.3, size=n)
    found = sigtest.wilcoxon_signed_rank_test(np.append(d, [0, 0]), np.zeros(n + 2))
    assert found.p_value == close(stats.wilcoxon(d, method=method).pvalue)


def test_large_wilcoxon_corrects_for_ties():
    d = np.random.default_rng(0).integers(-3, 5, 200)
    expected = stats.wilcoxon(d, method="approx").pvalue
    assert sigtest.wilcoxon_signed_rank_test(0.7 + d / 100, np.full(200, 0.7)).p_value == close(
        expected
    )


def test_single_precision_scores_tie_at_their_own_precision():
    x, y = np.random.default_rng(1).integers(70, 80, (2, 12))
    expected = sigtest.wilcoxon_signed_rank_test(x, y).p_value
    assert (
        sigtest.wilcoxon_signed_rank_test(np.float32(x / 100), np.float32(y / 100)).p_value
        == expected
    )


def test_closely_packed_differences_do_not_chain_into_one_tie():
    rng = np.random.default_rng(0)
    y = np.float32(rng.uniform(0.9, 1, 20_000))
    x = np.float32(y + rng.choice([-1, 1], len(y)) * rng.uniform(1e-4, 3e-4, len(y)))
    expected = stats.wilcoxon(np.float64(x) - y).pvalue
    assert sigtest.wilcoxon_signed_rank_test(x, y).p_value == pytest.approx(expected, rel=1e-2)


@pytest.mark.parametrize("function", PAIR_FUNCTIONS)
@pytest.mark.parametrize("scale", [1e-180, 1e-9, 100, 1e180])
def test_rescaling_keeps_p_and_correlation(function, scale):
    x, y = np.random.default_rng(3).integers(60, 70, (2, 14)) / 100
    plain, scaled = function(x, y), function(x * scale, y * scale)
    assert (scaled.p_value, scaled.correlation) == close((plain.p_value, plain.correlation))
    assert scaled.x_std == close(plain.x_std * scale)


def test_error_rates_give_the_p_value_of_their_accuracies():
    x, y = np.random.default_rng(5).integers(975, 990, (2, 25)) / 1000
    test = sigtest.wilcoxon_signed_rank_test
    assert test(1 - x, 1 - y).p_value == test(x, y).p_value


def test_small_differences_between_large_scores_are_real():
    assert (
        sigtest.wilcoxon_signed_rank_test(1e12 + np.arange(1, 8), np.full(7, 1e12)).p_value == 2**-6
    )


def test_a_huge_level_score_does_not_make_small_differences_constant():
    d = np.array([0, 1, 3, -2, 5])
    found = sigtest.paired_t_test([1e12, *(1e-6 * (10 + d[1:]))], [1e12, *[1e-5] * 4])
    assert found.p_value == close(stats.ttest_1samp(d, 0).pvalue)


@pytest.mark.parametrize(("n", "verdict"), [(2, "TIE"), (3, "TIE"), (4, "WIN")])
def test_equal_differences_win_from_four(n, verdict):
    y = np.array([0.1, 0.2, 0.7, 0.4])[:n]
    found = sigtest.paired_t_test(y + 0.1, y)
    assert (found.t_statistic, found.p_value) == close((np.inf, 2 * 3.0**-n))
    assert found.significance == verdict


def test_a_constant_side_has_no_correlation():
    assert sigtest.paired_t_test([0.3, 0.1 + 0.2, 0.3], [0.1, 0.5, 0.2]).correlation == 0.0


def test_far_tails_are_not_rounded_to_zero():
    x = 1 + np.random.default_rng(0).normal(0, 0.01, 40)
    assert sigtest.paired_t_test(x, 0 * x).p_value == close(stats.ttest_1samp(x, 0).pvalue)


def test_p_at_the_level_is_not_significant():
    x, y = [2, 4, 6, 8, 10], [1, 2, 3, 4, 5]
    assert not sigtest.wilcoxon_signed_rank_test(x, y, significance_level=0.0625).is_significant()
    assert sigtest.wilcoxon_signed_rank_test(x, y, significance_level=0.0626).x_better()


@pytest.mark.parametrize("function", PAIR_FUNCTIONS)
def test_direction_only_swaps_the_verdict(function):
    x, y = np.arange(10) * 1.1 + 5, np.arange(10)
    lower = function(x, y, higher_better=False)
    assert lower == dataclasses.replace(function(x, y), significance=SignificanceLevel.LOSS)
    assert lower.y_better()


def test_series_pair_by_position_and_may_hold_pandas_gaps():
    x = pd.Series([3, 5, None, 9], index=[3, 2, 1, 0], dtype="Int64")
    found = sigtest.paired_t_test(x, pd.Series([1, 2, 3, 4]))
    assert found.p_value == close(stats.ttest_rel([3, 5, 9], [1, 2, 4]).pvalue)


@pytest.mark.parametrize("function", PAIR_FUNCTIONS)
@pytest.mark.parametrize(
    ("x", "y", "options", "words"),
    [
        ([1, 2, 3], [1, 2], {}, "same length"),
        ([1, np.nan], [1, 2], {}, "2 complete pairs"),
        ([], [], {}, "2 complete pairs"),
        ([1, np.inf], [1, 2], {}, "infinite"),
        ([[1, 2]], [[1, 2]], {}, "one-dimensional"),
        (["a", "b"], [1, 2], {}, "numbers"),
        ([1, 2], [2, 4], {"significance_level": 1}, "between 0 and 1"),
        ([1, 2], [2, 4], {"higher_better": "False"}, "True or False"),
    ],
)
def test_bad_pairs_are_refused(function, x, y, options, words):
    with pytest.raises(ValueError, match=words):
        function(x, y, **options)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: sigtest.corrected_paired_t_test([1, 2], [2, 4], 0, 1), "n_train"),
        (lambda: sigtest.one_way_anova([1, 2]), "2 groups"),
        (lambda: sigtest.one_way_anova([1], [2]), "needs two"),
        (lambda: sigtest.friedman_test({"a": [1, 2], "b": [1, 2, 3]}), "same length"),
        (lambda: sigtest.friedman_test({"a": [1, np.nan], "b": [1, 2]}), "2 datasets"),
        (lambda: sigtest.adjust_p_values([1.2]), "between 0 and 1"),
        (lambda: sigtest.adjust_p_values([0.2], "shaffer"), "holm, none"),
    ],
)
def test_other_bad_arguments_are_refused(call, words):
    with pytest.raises(ValueError, match=words):
        call()


@pytest.mark.parametrize("seed", range(5))
def test_anova_and_friedman_agree_with_scipy(seed):
    rng = np.random.default_rng(seed)
    groups = [rng.normal(i / 3, size=rng.integers(2, 20)) for i in range(4)]
    assert sigtest.one_way_anova(*groups)[:2] == close(tuple(stats.f_oneway(*groups)))
    table = rng.integers(0, 4, (4, 15))
    found = sigtest.friedman_test(dict(enumerate(table / 10)))
    assert found[:2] == close(tuple(stats.friedmanchisquare(*table)))


def test_one_single_precision_group_does_not_coarsen_the_others():
    a = np.array([0.5, 0.6, 0.7, 0.8])
    groups = {"a": a, "b": a + 1e-9 * np.array([1, 1, 1, -1]), "c": np.float32(a - 0.2)}
    assert sigtest.friedman_test(groups)[:2] == close(
        tuple(stats.friedmanchisquare(*groups.values()))
    )


def test_anova_without_variance():
    assert sigtest.one_way_anova([0.1] * 3, [0.2] * 7) == (np.inf, 0.0, True)
    assert sigtest.one_way_anova([0.3] * 3, [0.1 + 0.2] * 7) == (0.0, 1.0, False)


def test_stats_are_plain_frozen_values_that_fit_their_schema():
    found = sigtest.paired_t_test([1, 2, 4], [0, 0, 1])
    assert [type(value) for value in vars(found).values()] == [float] * 9 + [SignificanceLevel, int]
    assert "significance=SignificanceLevel.TIE, n=3" in repr(found)
    assert pickle.loads(pickle.dumps(found)) == found
    with pytest.raises(dataclasses.FrozenInstanceError):
        found.n = 4
    record, schema = (
        json.loads(json.dumps(dataclasses.asdict(found))),
        PairedStats.get_parameter_schema(),
    )
    jsonschema.validate(record, schema)
    jsonschema.validate("WIN", SignificanceLevel.get_parameter_schema())
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(record | {"significance": "DRAW"}, schema)


def test_verdicts_are_their_names_and_have_numbers():
    assert {level: level.value for level in SignificanceLevel} == {"TIE": 0, "WIN": 1, "LOSS": -1}
    assert SignificanceLevel(-1) is SignificanceLevel("LOSS") is SignificanceLevel.LOSS


def test_masked_and_absent_scores_are_dropped_with_their_partners():
    x, y = [3.0, 5.0, 99.0, 8.0, 4.0], [2.0, 3.0, 0.0, 7.5, 1.0]
    expected = stats.ttest_rel(np.delete(x, 2), np.delete(y, 2)).pvalue
    for gappy in (np.ma.masked_equal(x, 99), [3.0, 5.0, pd.NA, 8.0, 4.0]):
        assert sigtest.paired_t_test(gappy, y).p_value == close(expected)
