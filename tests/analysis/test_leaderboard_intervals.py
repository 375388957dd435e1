"""A leaderboard's intervals, against textbook formulas, peers and simulation."""

import itertools

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from tests.analysis.test_leaderboard import EVERY, fitting
from tests.frames import (
    own_run_labels,
    random_items,
    random_results,
    random_runs,
    results_of,
    wide_means,
)


def ends(rows, algorithm="a0"):
    return rows.set_index("algorithm").loc[algorithm, ["ci_low", "ci_high"]].tolist()


def student(mean, variances, dfs, confidence=0.95):
    variances = np.atleast_1d(variances)
    df = variances.sum() ** 2 / (variances**2 / dfs).sum()
    return pytest.approx(stats.t.interval(confidence, df, mean, variances.sum() ** 0.5))


def own(frame):
    return frame[frame["algorithm"] == "a0"]


def test_over_datasets_the_mean_has_students_interval_at_the_level():
    frame = random_results(2, 6, 5)
    means, rows = wide_means(frame)["a0"], frame.sigtest.leaderboard(significance_level=0.1)
    assert ends(rows) == student(means.mean(), means.var() / 6, 5, 0.9)
    assert "90% t interval over datasets like these" in rows["method"][0]


@pytest.mark.parametrize(("repeats", "factor"), [(1, 1 / 10 + 1 / 9), (10, 2 / 10)])
def test_folds_share_training_data_and_repeats_do_not_buy_certainty(repeats, factor):
    frame = random_results(2, 1, 10, repeats=repeats)
    scores, rows = own(frame)["score"], frame.sigtest.leaderboard()
    assert ends(rows) == student(scores.mean(), scores.var() * factor, 10 * repeats - 1)
    assert set(rows["n"]) == {10 * repeats}


def test_a_suite_adds_the_variances_of_its_datasets():
    frame = own_run_labels(random_runs([4, 7], 9))
    runs, rows = own(frame).groupby("dataset")["score"], frame.sigtest.leaderboard()
    assert ends(rows) == student(runs.mean().mean(), runs.var() / 4 / 81, 3)
    assert "over runs, about these datasets" in rows["method"][0]


def test_ten_datasets_or_a_single_run_make_the_interval_one_over_datasets():
    lone = random_runs([4, 7], 3).query("dataset != 'd0' or run in (0, 100)")
    for frame in (random_runs([4, 7], 10), lone):
        assert "over datasets" in frame.sigtest.leaderboard()["method"][0]


@pytest.mark.parametrize("right", [0, 7, 20])
def test_right_or_wrong_items_have_wilsons_interval(right):
    rows = results_of({"a0": np.arange(20) < right, "a1": [1] * 20}, "item")
    rows = rows.astype({"score": float}).sigtest.leaderboard()
    assert ends(rows) == pytest.approx(proportion_confint(right, 20, method="wilson"))


def test_equal_clusters_count_as_one_item_each_and_runs_add_their_own_variance():
    frame = random_items(2, 40, runs=3).assign(cluster=lambda rows: rows["item"] // 5)
    clusters, runs = (own(frame).groupby(key)["score"].mean() for key in ("cluster", "run"))
    variances = np.array([clusters.var() / 8, runs.var() / 3])
    df = min(variances.sum() ** 2 / (variances**2 / [7, 2]).sum(), 4 / (1 / 7 + 1 / 2))
    expected = student(runs.mean(), variances.sum(), df)
    rows = frame.sigtest.leaderboard()
    assert ends(rows) == expected
    assert "items in clusters and independent runs" in rows["method"][0]


def test_the_iqm_of_one_sample_has_tukey_and_mclaughlins_interval():
    scores = np.random.default_rng(0).lognormal(size=14)
    expected = stats.mstats.trimmed_mean_ci(scores, (3.5 / 14, 3.5 / 14))
    # scipy divides by the nominal share that is kept, 1/2, where 8 of the 14 are.
    half = np.ptp(expected) / 2 * 0.5 / (8 / 14)
    for unit in ("dataset", "run"):
        rows = results_of({"a0": scores, "a1": scores}, unit).sigtest.leaderboard("iqm")
        assert ends(rows) == pytest.approx([expected.mean() - half, expected.mean() + half])


def test_the_median_has_the_sign_tests_interval():
    scores = np.random.default_rng(0).lognormal(size=15)
    results, ordered = results_of({"a0": scores, "a1": scores}).sigtest, np.sort(scores)
    exact = 2 * stats.binom.cdf(3, 15, 0.5)
    assert ends(results.leaderboard("median", significance_level=exact)) == pytest.approx(
        ordered[[3, -4]]
    )
    low, high = ends(results.leaderboard("median"))
    assert ordered[3] < low < ordered[4]
    assert ordered[-5] < high < ordered[-4]


def test_elo_is_a_logistic_regression_with_errors_clustered_by_dataset():
    frame = random_results(4, 30, 1).drop(columns="fold")
    means, pairs = wide_means(frame).to_numpy(), list(itertools.combinations(range(4), 2))
    won = np.concatenate([means[:, i] > means[:, j] for i, j in pairs]) * 1.0
    players = np.repeat([np.eye(4)[i] - np.eye(4)[j] for i, j in pairs], 30, axis=0)[:, 1:]
    clusters = {"groups": np.tile(np.arange(30), 6), "use_correction": False}
    fit = sm.Logit(won, players).fit(disp=0, cov_type="cluster", cov_kwds=clusters)
    rows, points = frame.sigtest.leaderboard("elo", baseline="a0"), 400 / np.log(10)
    for name, strength, error in zip(["a1", "a2", "a3"], fit.params, fit.bse, strict=True):
        expected = student(1000 + points * strength, (points * error) ** 2 * 30 / 29, 29)
        assert ends(rows, name) == expected


def test_elo_keeps_a_long_strict_order():
    frame = results_of({name: [name, name] for name in range(300)})
    rows = frame.sigtest.leaderboard("elo")
    assert rows["algorithm"].tolist() == list(range(300))[::-1]
    assert (np.diff(rows["estimate"]) < -100).all()
    assert rows["estimate"].mean() == pytest.approx(1000)


def test_a_clean_sweep_has_wilsons_interval():
    rows = results_of({"a0": [2] * 12, "a1": [1] * 12}).sigtest.leaderboard("win_rate")
    assert ends(rows) == pytest.approx(proportion_confint(12, 12, method="wilson"))


def test_what_paired_folds_share_does_not_blur_a_comparison():
    rng = np.random.default_rng(0)
    hard = rng.uniform(0.1, 0.5, 10)
    errors = {name: hard * rng.normal(1 + 0.05 * i, 0.005, 10) for i, name in enumerate("abcd")}
    paired, apart = (
        pd.concat(results_of(errors, unit).assign(dataset=name) for name in "xy").sigtest(
            higher_better=False
        )
        for unit in ("fold", "run")
    )
    low, high = ends(paired.leaderboard("mean_rank", "runs"), "b")
    assert 1.5 <= low < 2 < high <= 2.5
    assert np.ptp(ends(apart.leaderboard("mean_rank", "runs"), "b")) > 2.5
    assert ends(paired.leaderboard("skill", "runs", "b"), "a")[0] > 0.03
    assert ends(apart.leaderboard("skill", baseline="b"), "a")[0] < 0
    assert ends(paired.leaderboard("improvability", "runs"), "b")[0] > 0.03


@pytest.mark.parametrize(
    ("frame", "over", "note"),
    [
        (random_results(3, 5, 1).drop(columns="fold"), "runs", "a single score"),
        (random_results(3, 1, 5), "datasets", "one dataset"),
        (random_results(3, 1, 1).drop(columns="fold"), "auto", "one dataset"),
        (random_results(3, 1, 30), "auto", "ratio is unknown"),
        (
            random_results(3, 1, 30).rename(columns={"fold": "item"}).assign(cluster=0),
            "auto",
            "cluster",
        ),
    ],
)
def test_nothing_to_resample_gives_no_interval_and_a_note(frame, over, note):
    rows = frame.sigtest.leaderboard(fitting(frame), over, "a0")
    assert rows["estimate"].notna().all()
    assert rows[["ci_low", "ci_high"]].isna().all(axis=None)
    assert rows.query("algorithm != 'a0'")["note"].str.contains(f"no interval.*{note}").all()


@pytest.mark.parametrize("unit", ["dataset", "fold", "run", "item"])
def test_constant_scores_give_no_interval_of_zero_width(unit):
    rows = results_of({"a": [0.1] * 7, "b": [0.7] * 7}, unit).sigtest.leaderboard(EVERY[:4])
    assert rows["ci_low"].isna().all()
    assert rows["note"].str.contains("do not vary").all()


@pytest.mark.parametrize("unit", ["run", "item"])
def test_intervals_over_runs_hold_a_known_truth(unit):
    rng, shape = np.random.default_rng(0), (300, 4, 5, 8)
    truth = rng.normal(0.4, 0.02, shape[1:3])
    noise = rng.normal(0, 0.03, shape)
    if unit == "item":
        noise += rng.normal(0, 0.05, (300, 1, 5, 8))
    keys = ["trial", "algorithm", "dataset", unit]
    frame = pd.MultiIndex.from_product(map(range, shape), names=keys).to_frame(index=False)
    names = ["mean", "median", "win_rate", "elo", "skill", "improvability"]
    options = {"baseline": 0, "higher_better": False}
    frame["score"] = (truth[..., None] + noise).ravel()
    rows = frame.sigtest.leaderboard(names, by="trial", **options)
    true = results_of(dict(enumerate(truth))).sigtest.leaderboard(names, **options)
    rows = rows.merge(true[["algorithm", "aggregate", "estimate"]], on=["algorithm", "aggregate"])
    held = rows.query("algorithm > 0").eval("held = ci_low <= estimate_y <= ci_high")
    assert held.groupby("aggregate")["held"].mean().between(0.91, 0.999).all()
