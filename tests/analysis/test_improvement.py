"""The probability of improvement, and the numbers of a profile."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from statsmodels.stats.proportion import proportion_confint

from sigtest import ResultsError
from tests.analysis.test_leaderboard import each_design, runs_of
from tests.frames import profile_rows, random_items, random_results, random_runs, results_of

NUMBERS = ["probability", "ci_low", "ci_high"]
SCORES = {"a": [1, 2, 3], "b": [0, 2, 2.5]}


def shares(frame, thresholds=None, over="auto", **options):
    return profile_rows(frame.sigtest, thresholds, over, **options)


@pytest.mark.parametrize(
    ("unit", "expected", "n"),
    [("run", 5.5 / 9, 6), ("fold", 2.5 / 3, 3), ("item", 2.5 / 3, 3), ("dataset", 2.5 / 3, 3)],
)
def test_runs_meet_every_run_and_other_units_their_own(unit, expected, n):
    results = results_of(SCORES, unit).sigtest
    rows = results.probability_of_improvement("a", "b")
    assert rows.columns.tolist() == ["x", "y", *NUMBERS, "n", "method", "note"]
    assert (rows["probability"].item(), rows["n"].item()) == (pytest.approx(expected), n)
    turned = results.probability_of_improvement("a", "b", higher_better=False)
    assert turned["probability"].item() == pytest.approx(1 - expected)


def test_it_is_mann_and_whitneys_share_averaged_over_datasets():
    frame = random_runs([4, 9], 3).round({"score": 0})
    runs = frame.groupby(["algorithm", "dataset"])["score"].agg(list)
    each = [
        stats.mannwhitneyu(x, y).statistic / 36 for x, y in zip(runs["a0"], runs["a1"], strict=True)
    ]
    assert frame.sigtest.probability_of_improvement()["probability"].item() == pytest.approx(
        np.mean(each)
    )


def test_the_ends_are_brunner_and_munzels_multiple_of_errors_away():
    frame = random_runs([12, 20])
    x, y = (runs["score"] for _, runs in frame.groupby("algorithm"))
    test = stats.brunnermunzel(x, y)
    share, low, high = frame.sigtest.probability_of_improvement(significance_level=test.pvalue)[
        NUMBERS
    ].iloc[0]
    # At its own p, the test's quantile times its error is the distance from 1/2. Wilson's interval
    # rescales that error to the spread at each end.
    for end in (low, high):
        spread = np.sqrt(end * (1 - end) / (share * (1 - share)))
        assert abs(end - share) == pytest.approx(abs(share - 0.5) * spread)


def test_runs_on_one_item_meet_each_other_and_their_spread_counts():
    frame = random_items(2, 400, runs=3)
    wide = frame.pivot(index="item", columns=["algorithm", "run"], values="score")
    won = wide["a0"].to_numpy()[:, :, None] > wide["a1"].to_numpy()[:, None]
    row = frame.sigtest.probability_of_improvement().iloc[0]
    assert (row["probability"], row["n"]) == (pytest.approx(won.mean()), 400)
    errors = [stats.sem(won.mean(axis=others)) for others in ((1, 2), (0, 2), (0, 1))]
    assert row["ci_high"] - row["ci_low"] > 2 * 1.96 * np.linalg.norm(errors)


def test_copies_of_an_item_in_its_cluster_add_nothing():
    frame = random_items(2, 20)
    copies = pd.concat(
        frame.assign(cluster=frame["item"], item=frame["item"] + 20 * i) for i in range(5)
    )
    rows = [table.sigtest.probability_of_improvement()[NUMBERS] for table in (frame, copies)]
    np.testing.assert_allclose(*rows)
    np.testing.assert_allclose(*(shares(table, [0.5])["ci_low"] for table in (frame, copies)))


@each_design
def test_swapping_the_pair_mirrors_the_row(frame):
    forward = frame.sigtest.probability_of_improvement(x="a1")
    backward = frame.sample(frac=1, random_state=0).sigtest.probability_of_improvement(y="a1")
    assert forward["y"].tolist() == backward["x"].tolist() == ["a0", "a2"]
    np.testing.assert_allclose(forward[NUMBERS], 1 - backward[NUMBERS].to_numpy()[:, [0, 2, 1]])
    assert forward.eval("0 <= ci_low <= probability <= ci_high <= 1 and ci_low < ci_high").all()


def test_a_third_algorithm_and_another_part_change_nothing():
    frame = random_results(3, 6, 5, missing=0.1).query("algorithm != 'a2' or dataset > 'd1'")
    both = pd.concat([frame.assign(part=0), random_results(2, 3, 5).assign(part=1)])
    rows = both.sigtest.probability_of_improvement(by="part")
    pair = frame.query("algorithm != 'a2'").sigtest.probability_of_improvement()
    assert rows.loc[0, NUMBERS].tolist() == pytest.approx(pair.loc[0, NUMBERS].tolist())
    assert rows["n"].tolist() == [6, 4, 4, 3]
    assert "2 datasets left out" in rows["note"][1]


def test_a_failed_run_is_no_better_than_the_worst():
    frame = results_of({"a": [0.9, np.nan], "b": [0.8, 0.6], "c": [0.5, 0.4]})
    assert frame.sigtest.probability_of_improvement("a", "b")["probability"].item() == 0.5


def test_runs_that_never_overlap_still_leave_doubt():
    frame = results_of({"a": range(10, 15), "b": range(8)}, "run")
    row = frame.sigtest.probability_of_improvement().iloc[0]
    assert row[NUMBERS].tolist() == pytest.approx([1, *proportion_confint(5, 5, method="wilson")])


def test_too_little_gives_a_note():
    apart = results_of({"a": [1], "b": [2]}).assign(dataset=[0, 1]).sigtest
    assert "no dataset in common" in apart.probability_of_improvement()["note"].item()
    row = results_of(SCORES).sigtest.probability_of_improvement(over="runs").iloc[0]
    assert np.isnan(row["ci_low"])
    assert "no interval" in row["note"]


def test_a_profile_counts_runs_that_are_better_and_weighs_datasets_alike():
    frame = runs_of({"p": [0, 1, 2, 3], "q": [1, 5]})
    rows = shares(frame, [4, 1, -1])
    assert {"algorithm", "ci_low", "ci_high", "method"} < set(rows)
    assert (rows["threshold"].tolist(), rows["share"].tolist()) == ([-1, 1, 4], [1, 0.5, 0.25])
    assert shares(frame, [4, 1, -1], higher_better=False)["share"].tolist() == [0, 0.125, 0.75]
    assert shares(frame)["threshold"].tolist() == [0, 1, 2, 3, 5]


def test_a_profile_counts_the_datasets_that_it_leaves_out():
    rows = shares(results_of({"a": [1, 2, 9], "b": [1, 4]}), [3])
    assert rows["share"].tolist() == [0, 0.5]
    assert rows["note"].str.contains("1 dataset left out").all()


@each_design
def test_a_profile_falls_within_its_bands(frame):
    rows = shares(frame)
    assert rows.eval("0 <= ci_low <= share <= ci_high <= 1 and ci_low < ci_high").all()
    assert (rows.groupby("algorithm")["share"].diff().dropna() <= 1e-12).all()


def test_a_profiles_band_holds_the_true_share():
    rng, shape = np.random.default_rng(0), (400, 1, 6, 8)
    means = rng.normal(size=(6, 1))
    keys = ["trial", "algorithm", "dataset", "run"]
    frame = pd.MultiIndex.from_product(map(range, shape), names=keys).to_frame(index=False)
    rows = shares(frame.assign(score=rng.normal(means, 1, shape).ravel()), [0], by="trial")
    truth = special.ndtr(means).mean()
    assert 0.92 < ((rows["ci_low"] <= truth) & (truth <= rows["ci_high"])).mean() < 0.98


@pytest.mark.parametrize("thresholds", [[], ["high"], [np.nan]])
def test_thresholds_must_be_numbers(thresholds):
    with pytest.raises(ResultsError, match="thresholds= takes numbers"):
        shares(results_of(SCORES), thresholds)
