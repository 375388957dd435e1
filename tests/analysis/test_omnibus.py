import math

import numpy as np
import pandas as pd
import pingouin
import pytest
from scipy import stats
from statsmodels.stats.anova import AnovaRM

from sigtest import ResultsError
from sigtest.analysis.catalogue import OMNIBUS_TESTS
from sigtest.designs.folds import Folds
from tests.frames import allow_gaps, random_results, results_of, wide_means

ON_FOLDS = [name for name, test in OMNIBUS_TESTS.items() if issubclass(Folds, test.designs)]


@allow_gaps
@pytest.mark.parametrize(
    ("datasets", "gap", "test"),
    [
        (1, "fold == 0", "corrected_anova"),
        (5, "dataset == 'd0'", "rm_anova"),
        (2, "dataset == 'd0'", "skillings_mack"),
        (6, "fold == 0", "friedman"),
        (6, "dataset == 'd0'", "skillings_mack"),
    ],
)
def test_auto_always_has_an_answer(datasets, gap, test):
    frame = random_results(3, datasets, 4).query(f"not (algorithm == 'a0' and {gap})")
    row = frame.sigtest.omnibus().iloc[0]
    assert row["test"] == test
    assert 0 < row["p_value"] <= 1


@pytest.mark.parametrize(("k", "n"), [(4, 12), (7, 5)])
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_repeated_measures_agree_with_pingouin_and_statsmodels(k, n):
    frame = random_results(k, n, 1)
    row, wide = frame.sigtest.omnibus(test="rm_anova").iloc[0], wide_means(frame)
    f = AnovaRM(frame, "score", "dataset", ["algorithm"]).fit().anova_table["F Value"].item()
    df = (k - 1) * pingouin.epsilon(wide, correction="gg")
    assert (row["statistic"], row["df1"], row["df2"]) == pytest.approx((f, df, df * (n - 1)))
    assert row["p_value"] == pytest.approx(stats.f.sf(f, df, df * (n - 1)))
    assert row["effect_size"] == pytest.approx(f / (f + n - 1))


def test_corrected_anova_of_two_is_the_corrected_t_squared():
    runs = random_results(2, 1, 5, repeats=4).sigtest(test="corrected_t")
    anova, t = runs.omnibus().iloc[0], runs.all_pairs().iloc[0]
    assert (anova["statistic"], anova["p_value"]) == pytest.approx(
        (t["t_statistic"] ** 2, t["p_value"])
    )


@allow_gaps
def test_one_way_anova_keeps_unpaired_scores():
    frame = random_results(3, 10, 1, missing=0.2)
    groups = [scores for _, scores in frame.groupby("algorithm")["score"]]
    row = frame.sigtest.omnibus(test="anova").iloc[0]
    assert (row["statistic"], row["p_value"], row["dropped"]) == pytest.approx(
        (*stats.f_oneway(*groups), 0)
    )


@allow_gaps
def test_friedman_uses_the_folds_that_all_algorithms_share():
    frame = random_results(4, 12, 6, step=0.25, missing=0.05)
    shared = frame.pivot(index=["dataset", "fold"], columns="algorithm", values="score").dropna()
    means = shared.groupby("dataset").mean()
    row = frame.sigtest.omnibus(test="friedman").iloc[0]
    assert (row["statistic"], row["p_value"]) == pytest.approx(
        tuple(stats.friedmanchisquare(*means.T.values))
    )
    assert row["effect_size"] == pytest.approx(pingouin.friedman(means)["W"].item())
    assert (row["n"], row["dropped"]) == (len(means), len(frame) - shared.size)


def test_skillings_mack_is_friedman_on_complete_untied_data():
    rows = [
        random_results(5, 9, 2).sigtest.omnibus(test=t).iloc[0]
        for t in ("skillings_mack", "friedman")
    ]
    assert rows[0][["statistic", "df1", "p_value"]].tolist() == pytest.approx(
        rows[1][["statistic", "df1", "p_value"]].tolist()
    )


@allow_gaps
def test_skillings_mack_follows_its_definition_with_gaps():
    frame = random_results(5, 12, 1, missing=0.25)
    ranks = wide_means(frame).rank(axis=1)
    sizes = ranks.count(axis=1)
    sums = (
        ranks.sub((sizes + 1) / 2, axis=0).mul(np.sqrt(12 / (sizes + 1)), axis=0).sum().to_numpy()
    )
    covariance = -ranks.notna().astype(float).T.dot(ranks.notna().astype(float)).to_numpy().copy()
    covariance -= np.diag(covariance.sum(axis=1))
    expected = sums[1:] @ np.linalg.solve(covariance[1:, 1:], sums[1:])
    row = frame.sigtest.omnibus().iloc[0]
    assert (row["statistic"], row["p_value"]) == pytest.approx(
        (expected, stats.chi2.sf(expected, 4))
    )


@pytest.mark.parametrize("test", ON_FOLDS)
def test_degenerate_tables_get_honest_p_values(test):
    base = np.array([0.1, 0.7, 0.3, 0.9, 0.2, 0.6])
    same = results_of({"a": base, "b": base + 0.1 - 0.1, "c": base}, "fold").sigtest.omnibus(
        test=test
    )
    assert (same["statistic"][0], same["p_value"][0], same["significant"][0]) == (0, 1, False)
    ordered = results_of({"a": base, "b": base + 1, "c": base + 2}, "fold").sigtest.omnibus(
        test=test
    )
    assert 0 < ordered["p_value"][0] < 0.05


@pytest.mark.parametrize("test", ["iman_davenport", "quade"])
def test_perfect_agreement_gets_its_exact_chance(test):
    row = results_of({"a": [1, 2], "b": [2, 3], "c": [3, 4]}).sigtest.omnibus(test=test).iloc[0]
    assert (row["statistic"], row["p_value"]) == (np.inf, pytest.approx(1 / math.factorial(3)))


@allow_gaps
def test_too_little_data_gives_no_verdict_and_a_dead_algorithm_is_left_out_aloud():
    row = results_of({"a": [1, 2], "b": [2, np.nan]}).sigtest.omnibus().iloc[0]
    assert row["significant"] is pd.NA
    assert "too few" in row["note"]
    row = results_of({"a": [1, 2, 4], "b": [2, 4, 5], "c": [np.nan] * 3}).sigtest.omnibus().iloc[0]
    assert (row["k"], row["note"]) == (2, "algorithms with no score are left out")


def test_a_default_test_means_its_counterpart_and_a_given_one_must_fit():
    seeds = random_results(3, 1, 30)
    assert seeds.sigtest(test="t").omnibus()["test"].item() == "rm_anova"
    with pytest.raises(ResultsError, match="rm_anova"):
        seeds.sigtest.omnibus()
    with pytest.raises(ResultsError, match="friedman"):
        seeds.sigtest.omnibus(test="wilcoxon")


def test_perfect_agreement_with_ties_has_fewer_orders():
    frame = results_of({"a": [1, 2, 3], "b": [1, 2, 3], "c": [3, 4, 5]})
    assert frame.sigtest.omnibus(test="iman_davenport")["p_value"].item() == pytest.approx(1 / 9)


@allow_gaps
def test_a_dataset_with_one_algorithm_is_not_counted():
    row = results_of({"a": [1, 2, 3, 4], "b": [2, 3, 1]}).sigtest.omnibus(test="skillings_mack")
    assert (row["n"].item(), row["dropped"].item()) == (3, 1)
