"""Independent runs on one dataset, and on a fixed suite of a few."""

import numpy as np
import pandas as pd
import pingouin
import pytest
from pandas.testing import assert_frame_equal
from scipy import stats
from statsmodels.stats.oneway import anova_oneway
from statsmodels.stats.power import TTestIndPower
from statsmodels.stats.weightstats import ttost_ind

from sigtest import ResultsError
from tests.frames import allow_gaps, own_run_labels, random_results, random_runs, results_of


def groups(frame):
    return [scores.to_numpy() for _, scores in frame.groupby("algorithm")["score"]]


def suite_by_hand(frame):
    """The difference of a0 and a1, its standard error and its degrees of freedom."""
    cells = frame.groupby(["algorithm", "dataset"])["score"]
    means, variances, n = cells.mean(), cells.var() / cells.count(), cells.count()
    df = variances.sum() ** 2 / (variances**2 / (n - 1)).sum()
    m = frame["dataset"].nunique()
    return (means["a0"] - means["a1"]).mean(), np.sqrt(variances.sum()) / m, df


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
def test_welch_agrees_with_scipy(alternative):
    frame = random_runs([5, 8])
    (x, y), row = groups(frame), frame.sigtest.paired("a0", "a1", alternative=alternative).iloc[0]
    peer = stats.ttest_ind(x, y, equal_var=False, alternative=alternative)
    assert (row["test"], row["n"], row["dropped"], row["correlation"]) == ("welch", 13, 0, 0)
    assert (row["t_statistic"], row["p_value"]) == pytest.approx(tuple(peer))
    assert (row["ci_low"], row["ci_high"]) == pytest.approx(peer.confidence_interval())
    assert row["effect_size"] == pytest.approx(pingouin.compute_effsize(x, y, eftype="cohen"))
    assert (row["x_std"], row["y_mean"]) == pytest.approx((x.std(ddof=1), y.mean()))


@pytest.mark.parametrize("seed", range(3))
def test_wins_are_counted_over_pairs_of_runs(seed):
    frame = random_runs([6, 3, 9], seed=seed).assign(score=lambda f: f["score"].round())
    runs = dict(zip(["a0", "a1", "a2"], groups(frame), strict=True))
    for row in frame.sigtest.all_pairs(higher_better=False).itertuples():
        signs = np.sign(np.subtract.outer(runs[row.x], runs[row.y]))
        assert [row.wins, row.ties, row.losses] == [(signs == s).sum() for s in (-1, 0, 1)]


@pytest.mark.parametrize("datasets", [1, 3, 12])
def test_relabelling_or_reordering_runs_changes_nothing(datasets):
    frame = random_runs([4, 4, 6], datasets)
    own = frame["algorithm"] == "a1"
    relabelled = frame.assign(run=frame["run"].where(~own, (frame["run"] * 3) % 4))[::-1]
    for method in ("all_pairs", "ranking", "omnibus", "best", "coverage"):
        assert_frame_equal(
            *(getattr(f.sigtest, method)() for f in (relabelled, frame)), check_exact=True
        )


@pytest.mark.parametrize(
    ("datasets", "test", "omnibus", "about"),
    [
        (1, "welch", "welch_anova", "independent runs"),
        (2, "suite_t", "suite_anova", "about these datasets"),
        (9, "suite_t", "suite_anova", "about these datasets"),
        (10, "wilcoxon", "friedman", "about datasets like these"),
    ],
)
def test_auto_follows_the_number_of_datasets(datasets, test, omnibus, about):
    runs = random_runs([3, 4, 5], datasets).sigtest
    row = runs.paired("a0", "a1").iloc[0]
    assert (row["test"], runs.omnibus()["test"].item()) == (test, omnibus)
    assert about in row["method"]
    assert "fold" not in row["method"]


def test_the_suite_follows_its_formula_in_every_method():
    frame = own_run_labels(random_runs([4, 4], 4))
    (difference, error, df), runs = suite_by_hand(frame), frame.sigtest
    law, row = stats.t(df, difference, error), runs.all_pairs().iloc[0]
    assert (row["p_value"], row["n"]) == pytest.approx((2 * law.sf(0), 4))
    assert (row["ci_low"], row["ci_high"]) == pytest.approx(law.interval(0.95))
    assert runs.omnibus(test="suite_anova")["p_value"].item() == pytest.approx(row["p_value"])
    assert runs.equivalence(margin=1.5)["p_value"].item() == pytest.approx(law.cdf(-1.5))
    assert runs.bayes(rope=0.5)["p_y_better"].item() == pytest.approx(law.cdf(-0.5))


def test_a_suite_with_a_single_run_on_one_dataset_is_tested_across():
    frame = random_runs([3, 3, 3], 4).query("algorithm != 'a2' or dataset != 'd0' or run == 200")
    assert frame.sigtest.all_pairs()["test"].tolist() == ["suite_t", "t", "t"]
    with pytest.raises(ResultsError, match="single run on some dataset"):
        frame.sigtest.paired("a0", "a2", test="suite_t")


def test_a_suite_is_ranked_by_its_mean_and_says_when_most_datasets_go_against_it():
    frame = own_run_labels(random_runs([5, 5], 4))
    lead = np.where(frame["dataset"] == "d0", 30, -3) * (frame["algorithm"] == "a0")
    runs = frame.assign(score=frame["score"] + lead).sigtest
    row = runs.all_pairs().iloc[0]
    assert (row["significance"], row["wins"], row["losses"]) == ("WIN", 1, 3)
    assert row["note"] == "most datasets go against the mean"
    assert runs.ranking()["algorithm"].tolist() == ["a0", "a1"]
    assert runs.ranking(higher_better=False)["algorithm"].tolist() == ["a1", "a0"]


def test_a_suite_of_folds_sums_each_datasets_guarded_error():
    frame = random_results(2, 3, 5, repeats=4)
    each = frame.sigtest.all_pairs(by="dataset")
    row = frame.sigtest.all_pairs(test="suite_t").iloc[0]
    error = np.sqrt((each["diff_std"] ** 2).sum()) / 3
    assert set(each["test"]) == {"guarded_t"}
    assert row["t_statistic"] == pytest.approx(each["diff_mean"].mean() / error)
    assert frame.sigtest.omnibus(test="suite_anova")["p_value"].item() == pytest.approx(
        row["p_value"]
    )


def test_welchs_anova_agrees_with_statsmodels():
    frame = random_runs([4, 7, 5, 9])
    row, peer = frame.sigtest.omnibus(test="welch_anova").iloc[0], anova_oneway(groups(frame))
    found = row[["statistic", "df1", "df2", "p_value"]].tolist()
    assert found == pytest.approx([peer.statistic, *peer.df, peer.pvalue])


def test_the_anova_type_statistic_of_independent_groups_is_brunners():
    frame = random_runs([4, 7, 5, 9])
    n, means, variances = (
        np.array([f(g) for g in groups(frame)]) for f in (len, np.mean, stats.tvar)
    )
    centring, v = np.eye(4) - 1 / 4, variances / n
    spread = centring @ np.diag(v)
    f = means @ centring @ means / np.trace(spread)
    df = np.trace(spread) ** 2 / np.trace(spread @ spread), v.sum() ** 2 / (v**2 / (n - 1)).sum()
    row = frame.sigtest.omnibus(test="suite_anova").iloc[0]
    assert row[["statistic", "df1", "df2"]].tolist() == pytest.approx([f, *df])


def test_equivalence_and_power_agree_with_statsmodels():
    frame = random_runs([6, 4])
    peer = ttost_ind(*groups(frame), -2, 2, usevar="unequal")[0]
    assert frame.sigtest.equivalence(margin=2)["p_value"].item() == pytest.approx(peer)
    x = np.array([0.0, 1, 3, 4, 7])
    row = results_of({"a": x, "b": 1 - x}, "run").sigtest.power("a", "b", 2).iloc[0]
    each = TTestIndPower().solve_power(2 / x.std(ddof=1), power=0.8, alpha=0.05)
    assert (row["n"], row["n_needed"]) == (10, 2 * np.ceil(each))
    reached = TTestIndPower().power(row["detectable"] / x.std(ddof=1), 5, 0.05)
    assert reached == pytest.approx(0.8, abs=1e-5)


def test_runs_beside_folds_or_sizes_are_paired_repeats():
    frame = random_results(2, 1, 5, repeats=3)
    assert_frame_equal(
        frame.rename(columns={"repeat": "run"}).sigtest.all_pairs(), frame.sigtest.all_pairs()
    )
    frame, sizes = (
        random_results(2, 1, 1, repeats=8).drop(columns="fold"),
        {"n_train": 4, "n_test": 1},
    )
    as_runs = frame.rename(columns={"repeat": "run"})
    assert_frame_equal(as_runs.sigtest.all_pairs(**sizes), frame.sigtest.all_pairs(**sizes))
    assert_frame_equal(
        as_runs.assign(**sizes).sigtest.all_pairs(), frame.sigtest.all_pairs(**sizes)
    )


def test_a_constant_run_does_not_declare_one_long_cross_validation():
    with pytest.raises(ResultsError, match="ratio is unknown"):
        random_results(2, 1, 100).assign(seed=7).sigtest(run="seed").all_pairs()


def test_episodes_of_one_run_are_averaged():
    frame = random_runs([3, 4])
    episodes = pd.concat([frame.assign(repeat=i, score=frame["score"] + i - 1) for i in range(3)])
    assert_frame_equal(episodes.sigtest(run="run").all_pairs(), frame.sigtest.all_pairs())


def test_runs_that_do_not_vary_get_a_bound_and_no_interval():
    rows = results_of(
        {"a": [0.3] * 4, "b": [0.1 + 0.2] * 5, "c": [0.5] * 4}, "run"
    ).sigtest.all_pairs()
    assert rows["p_value"].tolist() == pytest.approx([1, 2 / 81, 2 / 81])
    assert np.isnan(rows["ci_low"][1])


@allow_gaps
def test_too_few_runs_never_read_as_a_tie():
    frame = random_runs([4, 4, 1])
    assert frame.sigtest.all_pairs()["significance"].isna().tolist() == [False, True, True]
    with pytest.raises(ResultsError, match="4 and 1 run, but it takes at least 2"):
        frame.sigtest.paired("a0", "a2")
    for method in ("all_pairs", "omnibus", "ranking", "best", "report"):
        with pytest.raises(ResultsError, match="at least 2 runs"):
            getattr(random_runs([1, 1]).sigtest(run="run"), method)()


def test_a_paired_test_on_runs_is_refused_with_the_way_to_pair_them():
    with pytest.raises(ResultsError, match=r"independent.*repeat=.*welch"):
        random_runs([4, 4]).sigtest.all_pairs(test="t")


def test_every_run_keeps_its_own_label_in_the_pivot():
    frame = random_runs([2, 3])
    expected = frame.pivot(index=["dataset", "run"], columns="algorithm", values="score")
    assert_frame_equal(frame.sigtest.pivot("run"), expected)
    assert frame.sigtest.coverage()[["present", "absent"]].to_numpy().tolist() == [[2, 0], [3, 0]]


@pytest.mark.parametrize(("method", "options"), [("all_pairs", {}), ("bayes", {"rope": 0.1})])
def test_every_test_that_a_refusal_offers_works(method, options):
    call = getattr(random_runs([3, 4, 3], datasets=3).sigtest, method)
    with pytest.raises(ResultsError, match=r"Use one of.*suite_t") as refusal:
        call(test="welch", **options)
    for test in str(refusal.value).split("Use one of: ")[1].rstrip(".").split(", "):
        assert len(call(test=test, draws=100, **options)) == 3


def test_runs_of_a_repeated_cross_validation_are_further_repeats():
    frame = random_results(2, 1, 5, repeats=6)
    nested = frame.assign(run=frame["repeat"] // 2, repeat=frame["repeat"] % 2)
    assert_frame_equal(nested.sigtest.all_pairs(), frame.sigtest.all_pairs())


@pytest.mark.parametrize(
    ("settings", "offered", "mended"),
    [
        ({"repeat": "seed"}, 'run="seed"', {"run": "seed"}),
        ({"n_train": 4, "n_test": 1}, "n_train=None and n_test=None", {}),
    ],
)
def test_seeds_that_were_taken_for_pairs_are_offered_a_keyword_that_works(
    settings, offered, mended
):
    frame = random_runs([4, 4]).rename(columns={"run": "seed"})
    with pytest.raises(ResultsError, match=offered):
        frame.sigtest(**settings).all_pairs()
    assert frame.sigtest(**mended).all_pairs()["test"].item() == "welch"


def test_a_suite_of_folds_with_no_known_ratio_gets_no_omnibus_verdict():
    with pytest.raises(ResultsError, match="ratio is unknown"):
        random_results(3, 3, 30).sigtest.omnibus(test="suite_anova")
