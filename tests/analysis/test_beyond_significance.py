"""Bayesian tests, equivalence and power."""

import baycomp
import numpy as np
import pingouin
import pytest
from scipy import stats
from statsmodels.stats.power import TTestPower
from statsmodels.stats.weightstats import ttost_paired

from sigtest import ResultsError
from sigtest.stats.differences import subtract
from sigtest.stats.pairs.signed_rank import wilcoxon
from sigtest.stats.pairs.t_tests import t_test
from tests.frames import allow_gaps, random_results, results_of

CHANCES = ["p_x_better", "p_equivalent", "p_y_better"]


def sides(frame):
    ordered = frame.sort_values([c for c in ("dataset", "repeat", "fold") if c in frame])
    return [scores.to_numpy() for _, scores in ordered.groupby("algorithm")["score"]]


def test_correlated_t_agrees_with_baycomp():
    frame = random_results(2, 1, 10, repeats=3, seed=2)
    row = frame.sigtest.bayes("a0", "a1", rope=0.02, test="correlated_t").iloc[0]
    assert row[CHANCES].tolist() == pytest.approx(
        baycomp.two_on_single(*sides(frame), rope=0.02, runs=3)
    )


@pytest.mark.parametrize(
    ("test", "peer"), [("signed_rank", baycomp.SignedRankTest), ("sign", baycomp.SignTest)]
)
@pytest.mark.parametrize(
    ("n", "step", "rope"), [(4, 1, 1.7), (20, 0.01, 2.33), (20, 1, 2), (60, 3, 3)]
)
def test_tests_across_datasets_agree_with_baycomp(test, peer, n, step, rope):
    d = np.round(np.random.default_rng(n).normal(1.6, 4, n) / step) * step
    frame = results_of({"a": 0.7 + d / 100, "b": np.full(n, 0.7)})
    row = frame.sigtest.bayes("a", "b", rope=rope / 100, test=test).iloc[0]
    expected = peer.probs(d, 0 * d, rope, nsamples=12_000, random_state=0)
    assert row[CHANCES].tolist() == pytest.approx(expected, abs=0.018)


def test_with_no_rope_only_the_two_sides_remain():
    frame = random_results(2, 8, 1, seed=3, step=2**-5)
    left, right = baycomp.SignedRankTest.probs(*sides(frame), 0, nsamples=12_000, random_state=0)
    assert frame.sigtest.bayes(rope=0)[CHANCES].iloc[0].tolist() == pytest.approx(
        [left, 0, right], abs=0.018
    )


@allow_gaps
@pytest.mark.parametrize("test", ["signed_rank", "sign", "t"])
def test_posteriors_mirror_and_do_not_depend_on_the_other_pairs(test):
    runs = random_results(3, 14, 1, missing=0.1).sigtest(test=test, draws=2000)
    ahead = runs.bayes(rope=0.02).iloc[0]
    assert ahead[CHANCES].tolist() == runs.bayes("a0", "a1", rope=0.02).iloc[0][CHANCES].tolist()
    for mirrored in (runs.bayes("a1", "a0", rope=0.02), runs.bayes(rope=0.02, higher_better=False)):
        assert mirrored.iloc[0][CHANCES[::-1]].tolist() == pytest.approx(ahead[CHANCES].tolist())
    assert ahead[CHANCES].sum() == pytest.approx(1)


@pytest.mark.parametrize("unit", ["fold", "dataset"])
@pytest.mark.parametrize(
    ("n", "lead", "rope", "decision"),
    [
        (10, 0, 0.01, "equivalent"),
        (10, 0.1, 0.01, "x_better"),
        (10, -0.1, 0.01, "y_better"),
        (10, 0, 0, "undecided"),
    ],
)
def test_decisions_without_variance(unit, n, lead, rope, decision):
    base = np.linspace(0.1, 0.8, n)
    row = results_of({"a": base + lead, "b": base}, unit).sigtest.bayes(rope=rope).iloc[0]
    assert (row["decision"], row[CHANCES].sum()) == (decision, pytest.approx(1))


def test_two_equal_differences_decide_nothing():
    frame = results_of({"a": [0.6, 0.7], "b": [0.5, 0.6]}, "fold")
    assert frame.sigtest.bayes(rope=0.01)["decision"].item() == "undecided"
    assert not frame.sigtest.equivalence(margin=0.5)["equivalent"].item()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda s: s.bayes(rope=-1), "rope="),
        (lambda s: s.bayes("a0", rope=1), "both x and y"),
        (lambda s: s.bayes(rope=1, test="correlated_t"), 'by="dataset"'),
        (lambda s: s.equivalence(margin=0), "margin="),
        (lambda s: s.equivalence(margin=1, correction="shaffer"), "holm"),
        (lambda s: s.power("a0", "a1", power=80), "power="),
        (lambda s: s.power("a0", "a1", test="sign"), "wilcoxon"),
    ],
)
def test_bad_amounts_and_tests_are_refused(call, words):
    with pytest.raises(ResultsError, match=words):
        call(random_results(3, 4, 2).sigtest)


@pytest.mark.parametrize("margin", [0.01, 0.05, 0.2])
def test_equivalence_agrees_with_statsmodels_and_pingouin(margin):
    frame = random_results(2, 15, 1)
    row, (x, y) = frame.sigtest.equivalence(margin=margin).iloc[0], sides(frame)
    assert row["p_value"] == pytest.approx(ttost_paired(x, y, -margin, margin)[0])
    assert row["p_value"] == pytest.approx(pingouin.tost(x, y, margin, paired=True)["pval"].item())
    assert (row["ci_low"], row["ci_high"]) == pytest.approx(
        stats.ttest_rel(x, y).confidence_interval(0.9)
    )
    assert row["equivalent"] == (-margin < row["ci_low"] and row["ci_high"] < margin)


def test_equivalence_is_corrected_on_folds_and_says_why_it_fails():
    frame = random_results(2, 1, 10)
    d = np.subtract(*sides(frame))
    t = (0.05 - abs(d.mean())) / (d.std(ddof=1) * np.sqrt(1 / 10 + 1 / 9))
    assert frame.sigtest.equivalence(margin=0.05)["p_value"].item() == pytest.approx(
        stats.t.sf(t, 9)
    )
    rows = results_of({"a": [1, 2, 3], "b": [2, 1, 3.1], "c": [11, 12.1, 13]}).sigtest.equivalence(
        margin=0.5
    )
    assert rows["note"][:2].tolist() == [
        "too little data to tell",
        "the interval lies beyond the margin",
    ]


def test_each_metric_can_have_its_own_margin():
    frame = random_results(2, 20, 1).assign(
        metric=lambda f: np.where(f["dataset"] < "d10", "acc", "auc")
    )
    assert frame.sigtest.equivalence(margin={"acc": 1, "auc": 1e-6})["equivalent"].tolist() == [
        True,
        False,
    ]


def test_power_agrees_with_statsmodels():
    frame = random_results(2, 12, 1)
    std = np.subtract(*sides(frame)).std(ddof=1)
    row = frame.sigtest.power("a0", "a1", 0.02, 0.9, test="t").iloc[0]
    assert TTestPower().power(row["detectable"] / std, 12, 0.05) == pytest.approx(0.9, abs=1e-5)
    before, reached = (TTestPower().power(0.02 / std, row["n_needed"] + i, 0.05) for i in (-1, 0))
    assert before < 0.9 <= reached


@pytest.mark.parametrize(("test", "kernel"), [("t", t_test), ("wilcoxon", wilcoxon)])
@pytest.mark.parametrize("effect", [0.4, 0.8, 1.2, 1.5, 3])
def test_the_needed_units_reach_their_power_in_simulation(test, kernel, effect):
    frame = random_results(2, 12, 1)
    std = np.subtract(*sides(frame)).std(ddof=1)
    n = int(frame.sigtest.power("a0", "a1", effect * std, test=test)["n_needed"].item())
    d = np.random.default_rng(0).normal(effect, 1, (4000, n))
    assert np.mean(kernel(subtract(d, 0 * d, 0 * d)).p_value < 0.05) > 0.79


def test_repeats_cannot_buy_every_difference():
    runs = random_results(2, 1, 10).sigtest
    row = runs.power("a0", "a1", 0.001).iloc[0]
    assert row["n_needed"] == np.inf
    assert "no number of repeats" in row["note"]
    assert runs.power("a0", "a1", row["detectable"] * 1.0001)["n_needed"].item() == 10


def test_decisions_follow_the_level_and_the_correction():
    runs = random_results(2, 1, 10).sigtest
    chance = runs.bayes(rope=0)[CHANCES].max(axis=None)
    decisions = [
        runs.bayes(rope=0, significance_level=(1 - chance) * f)["decision"].item()
        for f in (0.9, 1.1)
    ]
    assert [decision == "undecided" for decision in decisions] == [True, False]
    runs = random_results(4, 9, 1).sigtest
    level = runs.equivalence(margin=0.05)["p_value"].min() * 1.5
    assert not runs.equivalence(margin=0.05, significance_level=level)["equivalent"].any()
    assert runs.equivalence(margin=0.05, significance_level=level, correction="none")[
        "equivalent"
    ].any()
