"""The guards for few runs that agree by chance, and for one model scored on many benchmarks."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.benchmarks import experiments
from tests.frames import (
    allow_gaps,
    equal_variance_df,
    own_run_labels,
    random_items,
    random_runs,
    results_of,
)

LUCKY = "lucky on one dataset"


def benchmarks(correlation, count, runs, seed, lead=0.0):
    rng = np.random.default_rng(seed)
    frame = experiments.models_on_benchmarks(correlation, count, runs, 1, rng)
    frame = frame[frame["algorithm"] < 2].drop(columns="trial")
    return frame.assign(score=frame["score"] + lead * (frame["algorithm"] == 0))


def run_means(frame):
    return frame.pivot_table("score", "run", "algorithm").to_numpy().T


def run_effect_p(frame):
    """The F-test of the runs, by a two-way ANOVA of scores standardised within each dataset."""
    residuals = frame["score"] - frame.groupby(["algorithm", "dataset"])["score"].transform("mean")
    table = frame.assign(z=residuals / residuals.groupby(frame["dataset"]).transform("std"))
    by_run = table.groupby(["algorithm", "run"])["z"].transform("mean")
    df_runs = 2 * (frame["run"].nunique() - 1)
    df_rest = df_runs * (frame["dataset"].nunique() - 1)
    f = ((by_run**2).sum() / df_runs) / (((table["z"] - by_run) ** 2).sum() / df_rest)
    return stats.f.sf(f, df_runs, df_rest)


def test_two_runs_that_agree_do_not_borrow_the_others_degrees_of_freedom():
    x, y = [0.8192, 0.8205], np.random.default_rng(0).normal(0.808, 0.01, 10)
    runs, welch = (
        results_of({"x": x, "y": y}, "run").sigtest,
        stats.ttest_ind(x, y, equal_var=False),
    )
    error = (np.mean(x) - y.mean()) / welch.statistic
    law = stats.t(equal_variance_df(x, y), np.mean(x) - y.mean(), error)
    row = runs.paired("x", "y").iloc[0]
    assert (row["test"], row["significance"]) == ("guarded_welch", "TIE")
    assert row["p_value"] == pytest.approx(2 * law.cdf(0))
    assert (row["ci_low"], row["ci_high"]) == pytest.approx(law.interval(0.95))
    assert f"published test is significant (p = {welch.pvalue:.3g})" in row["note"]
    assert runs.paired("x", "y", test="welch")["p_value"].item() == pytest.approx(welch.pvalue)
    assert runs.equivalence(margin=0.02)["p_value"].item() == pytest.approx(law.sf(0.02))
    assert runs.bayes(rope=0.005)["p_x_better"].item() == pytest.approx(law.sf(0.005))
    assert runs.best(significance_level=0.9 * law.cdf(0))["could_be_best"].all()


def test_the_cap_never_binds_with_equal_counts():
    for seed in range(20):
        assert set(random_runs([3, 3, 3], seed=seed).sigtest.all_pairs()["test"]) == {"welch"}


@pytest.mark.parametrize(("count", "test"), [(4, "suite_t"), (12, "wilcoxon")])
@pytest.mark.parametrize(("runs", "level"), [(2, 1), (3, 0.5), (5, 0.25), (8, 0.25)])
def test_where_runs_may_have_an_effect_the_verdict_must_hold_on_their_means(
    count, test, runs, level
):
    for seed in range(8):
        frame = benchmarks(0.05, count, runs, seed, lead=2)
        named = frame.sigtest.all_pairs(test=test)["p_value"].item()
        welch = stats.ttest_ind(*run_means(frame), equal_var=False).pvalue
        guarded = run_effect_p(frame) <= level
        row = frame.sigtest.all_pairs().iloc[0]
        assert row["p_value"] == pytest.approx(max(named, welch) if guarded else named)
        assert LUCKY in row["note"] or row["p_value"] == pytest.approx(named)


def test_runs_with_their_own_labels_on_each_dataset_pay_nothing():
    frame = benchmarks(0.8, 4, 5, 0)
    named = frame.sigtest.all_pairs(test="suite_t")["p_value"].item()
    assert own_run_labels(frame).sigtest.all_pairs()["p_value"].item() == pytest.approx(named)


def test_every_method_allows_for_a_run_that_is_lucky_everywhere():
    frame = benchmarks(0.95, 8, 5, 1)
    error = np.hypot(*stats.sem(run_means(frame), axis=1))
    gap = np.subtract(*run_means(frame).mean(axis=1))
    frame["score"] += (frame["algorithm"] == 0) * (1.4 * error - gap)
    shared, apart = frame.sigtest, own_run_labels(frame).sigtest
    welch = stats.ttest_ind(*run_means(frame), equal_var=False)
    row = shared.all_pairs().iloc[0]
    assert (row["ci_low"], row["ci_high"]) == pytest.approx(welch.confidence_interval())

    def findings(runs):
        return [
            runs.all_pairs()["significance"].item() == "WIN",
            runs.omnibus()["significant"].item(),
            not runs.best()["could_be_best"].all(),
            runs.bayes(rope=0.01)["decision"].item() != "undecided",
            runs.equivalence(margin=2.8 * error)["equivalent"].item(),
            runs.probability_of_improvement()["ci_low"].item() > 0.5,
        ]

    assert (findings(shared), findings(apart)) == ([False] * 6, [True] * 6)
    assert "each run's mean over the datasets" in str(shared.report())


def test_a_leaderboard_takes_the_interval_of_the_runs_means_unless_over_is_named():
    frame = benchmarks(0.9, 6, 5, 1)
    means = run_means(frame)[0]
    automatic, named, independent = (
        runs.leaderboard(over=over).set_index("algorithm").loc[0]
        for runs, over in [
            (frame.sigtest, "auto"),
            (frame.sigtest, "runs"),
            (own_run_labels(frame).sigtest, "auto"),
        ]
    )
    expected = stats.t.interval(0.95, 4, means.mean(), stats.sem(means))
    assert (automatic["ci_low"], automatic["ci_high"]) == pytest.approx(expected)
    assert named["ci_low"] == pytest.approx(independent["ci_low"])
    assert "also rests on each run's mean" in automatic["note"]
    assert "only the automatic interval" in named["note"]
    assert independent["note"] == ""


@pytest.mark.parametrize("seed", range(15))
def test_a_guard_never_turns_a_tie_into_a_win(seed):
    rng = np.random.default_rng(seed)
    counts = rng.integers(2, 9, 3)
    frames = [
        random_runs(counts, seed=seed),
        random_runs(counts, 4, seed=seed),
        random_runs(counts, 12, seed=seed),
        random_items(3, 30, runs=2, seed=seed),
        random_items(3, 30, datasets=3, runs=3, seed=seed),
    ]
    for frame in frames:
        guarded = frame.sigtest.all_pairs()
        test = guarded["test"].replace("guarded_welch", "welch")[0]
        named = frame.sigtest.all_pairs(test=test)
        assert (guarded["p_adjusted"] >= named["p_adjusted"] * (1 - 1e-9)).all()
        decided = guarded["significance"] != "TIE"
        pd.testing.assert_series_equal(*(r["significance"][decided] for r in (guarded, named)))


@allow_gaps
@pytest.mark.parametrize(
    "kept",
    [
        "run < 5 and (dataset < 6 or run == 0)",
        "run < 5 and (algorithm == 1 or run == 0)",
        "algorithm == 1 or run < 2",
        "chance < 0.4",
    ],
)
def test_shared_runs_hold_the_level_in_uneven_layouts(kept):
    rng = np.random.default_rng(0)
    frame = experiments.models_on_benchmarks(0.8, 12, 10, 300, rng).query("algorithm < 2")
    runs = frame.assign(chance=rng.random(len(frame))).query(kept).sigtest(by="trial")
    guarded, named = (runs.all_pairs(test=test)["significance"] for test in ("auto", "wilcoxon"))
    assert (guarded != "TIE").mean() < 0.08
    assert (named != "TIE").mean() > 0.3


def test_power_knows_that_more_benchmarks_do_not_average_a_lucky_run_away():
    frame = benchmarks(0.9, 12, 5, 1)
    error = np.hypot(*stats.sem(run_means(frame), axis=1))
    row = frame.sigtest.power(0, 1, difference=error).iloc[0]
    assert row["detectable"] > 2.8 * error
    assert row["n_needed"] == np.inf


def test_each_dataset_of_a_suite_takes_the_cap():
    x, y = [0.8192, 0.8205], np.random.default_rng(0).normal(0.808, 0.01, 10)
    one = results_of({"x": x, "y": y}, "run")
    runs = own_run_labels(pd.concat(one.assign(dataset=name) for name in "abc")).sigtest
    t = np.sqrt(3) * stats.ttest_ind(x, y, equal_var=False).statistic
    row = runs.paired("x", "y").iloc[0]
    assert row["p_value"] == pytest.approx(2 * stats.t.sf(t, 3 * equal_variance_df(x, y)))
    assert "degrees of freedom capped" in row["method"]


def test_the_luck_of_runs_adds_to_the_error_of_a_suites_items():
    frame = experiments.models_on_benchmarks(1, 6, 6, 1, np.random.default_rng(0), items=30)
    frame = frame[frame["algorithm"] < 2].drop(columns="trial")
    items = frame.pivot_table("score", ["dataset", "item"], "algorithm").diff(axis=1)[1]
    variance = (items.groupby("dataset").sem() ** 2).sum() / 36
    variance += (stats.sem(run_means(frame), axis=1) ** 2).sum()
    row = frame.sigtest.all_pairs().iloc[0]
    assert LUCKY in row["note"]
    assert row["t_statistic"] == pytest.approx(row["diff_mean"] / np.sqrt(variance))


def test_the_intervals_of_medians_and_trimmed_means_widen_too():
    def widths(frame):
        few = frame[frame["dataset"] < 6].sigtest
        rows = [frame.sigtest.all_pairs(interval="median"), few.leaderboard(["median", "iqm"])]
        low = np.concatenate([own["ci_low"] for own in rows])
        return low, np.concatenate([own["ci_high"] for own in rows])

    frame = benchmarks(0.9, 12, 5, 1)
    (low, high), (independent_low, independent_high) = widths(frame), widths(own_run_labels(frame))
    assert (low < independent_low).all()
    assert (high > independent_high).all()


def test_with_shared_runs_the_omnibus_test_is_significant_only_if_a_pair_is():
    frame = experiments.models_on_benchmarks(0.9, 12, 5, 1, np.random.default_rng(0))
    runs = frame[frame["algorithm"] < 4].drop(columns="trial").sigtest
    assert set(runs.all_pairs()["significance"]) == {"TIE"}
    assert runs.omnibus(test="friedman")["significant"].item()
    assert not runs.omnibus()["significant"].item()
