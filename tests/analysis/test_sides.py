import numpy as np
import pytest
import scikit_posthocs
from scipy import stats

import sigtest
from tests.frames import random_results, results_of, shared_means, wide_means

RESULTS = random_results(3, 11, 1)
each_side = pytest.mark.parametrize("alternative", ["greater", "less"])

SCIPY = {
    "t": lambda d, **side: stats.ttest_1samp(d, 0, **side),
    "wilcoxon": stats.wilcoxon,
    "sign": lambda d, **side: stats.binomtest(int((d > 0).sum()), len(d), **side),
    "permutation": lambda d, **side: stats.permutation_test(
        [d], np.mean, permutation_type="samples", **side
    ),
}


@each_side
@pytest.mark.parametrize("higher_better", [True, False])
@pytest.mark.parametrize("test", SCIPY)
def test_the_side_is_that_of_x_minus_y_as_in_scipy(test, alternative, higher_better):
    options = {"test": test, "alternative": alternative, "higher_better": higher_better}
    rows = RESULTS.sigtest.versus("a1", **options)
    assert len(rows) == 2
    for row in rows.itertuples():
        gaps = np.subtract(*shared_means(RESULTS, row.x, row.y))
        expected = SCIPY[test](gaps, alternative=alternative).pvalue
        assert row.p_value == pytest.approx(expected)
        assert RESULTS.sigtest.paired(row.x, row.y, **options)["p_value"].item() == row.p_value


@pytest.mark.parametrize("test", [*SCIPY, "conover", "mean_ranks"])
@pytest.mark.parametrize(
    ("alternative", "higher_better", "verdict"),
    [("greater", True, "WIN"), ("greater", False, "LOSS"), ("less", True, "TIE")],
)
def test_only_the_claimed_side_can_be_significant(test, alternative, higher_better, verdict):
    row = RESULTS.sigtest.paired(
        "a2", "a0", test=test, alternative=alternative, higher_better=higher_better
    )
    assert row["significance"].item() == verdict


def test_five_datasets_are_enough_for_one_side():
    frame = results_of({"oak": [2, 3, 5, 9, 10], "elm": [1] * 5})
    row = frame.sigtest.paired("oak", "elm", test="wilcoxon", alternative="greater").iloc[0]
    assert (row["p_value"], row["significance"], row["note"]) == (1 / 32, "WIN", "")


@each_side
def test_mcnemars_test_takes_a_side(alternative):
    counts = [35, 20, 45]
    frame = results_of(
        {"a": np.repeat([1, 0, 1], counts), "b": np.repeat([0, 1, 1], counts)}, "item"
    )
    expected = stats.binomtest(35, 55, alternative=alternative).pvalue
    row = frame.sigtest.paired("a", "b", alternative=alternative).iloc[0]
    assert (row["test"], row["p_value"]) == ("mcnemar", pytest.approx(expected))


def test_conovers_sides_share_the_p_value_of_scikit_posthocs():
    expected = scikit_posthocs.posthoc_conover_friedman(wide_means(RESULTS)).loc["a2", "a0"]
    p = [
        RESULTS.sigtest.paired("a2", "a0", test="conover", alternative=side)["p_value"].item()
        for side in ("two-sided", "greater", "less")
    ]
    assert p == pytest.approx([expected, expected / 2, 1 - expected / 2])


@pytest.mark.parametrize("test", ["nemenyi", "tukey"])
def test_a_range_has_no_side(test):
    with pytest.raises(sigtest.ResultsError, match="no one-sided form"):
        RESULTS.sigtest.paired("a2", "a0", test=test, alternative="greater")


@pytest.mark.parametrize(("x", "y"), [("a0", "a1"), ("a1", "a0")])
@each_side
def test_one_side_of_the_five_by_two_test_is_a_tail_of_dietterichs_t(x, y, alternative):
    frame = random_results(2, 1, 2, repeats=5)
    table = frame.pivot(index=["repeat", "fold"], columns="algorithm", values="score")
    gaps = (table[x] - table[y]).unstack()
    t = gaps.loc[0, 0] / gaps.var(axis=1).mean() ** 0.5
    row = frame.sigtest.paired(x, y, test="5x2cv_t", alternative=alternative).iloc[0]
    tail = stats.t.sf if alternative == "greater" else stats.t.cdf
    assert row["p_value"] == pytest.approx(tail(t, 5))


@each_side
def test_a_one_sided_interval_spends_the_whole_level_on_one_end(alternative):
    row = RESULTS.sigtest.paired("a2", "a0", test="t", alternative=alternative).iloc[0]
    peer = stats.ttest_rel(*shared_means(RESULTS, "a2", "a0"), alternative=alternative)
    assert [row["ci_low"], row["ci_high"]] == pytest.approx(list(peer.confidence_interval()))
