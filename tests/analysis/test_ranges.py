"""What follows from a measure's fixed range, and from rescaling one that has none."""

import numpy as np
import pandas as pd
import pytest

from sigtest import ResultsError
from tests.frames import own_run_labels, random_runs, results_of

RANGES = [
    ("accuracy", 0, 1),
    ("accuracy", 0, 100),
    ("error_rate", 0, 1),
    ("spearman", -1, 1),
    ("r2", -np.inf, 1),
    ("rmse", 0, np.inf),
    ("neg_mean_squared_error", -np.inf, 0),
]


@pytest.mark.parametrize(("metric", "lowest", "highest"), RANGES)
@pytest.mark.parametrize("unit", ["dataset", "fold", "run", "item"])
def test_no_interval_leaves_its_measures_range(metric, lowest, highest, unit):
    rng, reached = np.random.default_rng(0), False
    low = lowest if np.isfinite(lowest) else highest - 1
    high = highest if np.isfinite(highest) else lowest + 1
    for _ in range(6):
        scores = low + (high - low) * rng.beta(0.4, 0.4, (2, 3))
        runs = results_of(dict(enumerate(scores)), unit).assign(metric=metric).sigtest
        ends = runs.leaderboard(["mean", "median", "iqm"])[["ci_low", "ci_high"]]
        assert not ((ends < lowest) | (ends > highest)).any(axis=None)
        reached |= ends.isin([lowest, highest]).any(axis=None)
        differences = runs.all_pairs()[["ci_low", "ci_high"]]
        assert not (differences.abs() > highest - lowest).any(axis=None)
    assert reached


def test_an_unknown_measure_has_no_range():
    rows = results_of({"a": [0.99, 0.998, 0.975], "b": [0.5] * 3}, "run").sigtest.leaderboard()
    assert rows["ci_high"][0] > 1


def near_zero_on_one(metric):
    """Oak leads by 0.05 on three datasets, and trails by 0.014 on a fourth."""
    means = {"oak": [0.75, 0.75, 0.75, -0.004], "elm": [0.7, 0.7, 0.7, 0.01]}
    frame = results_of(means).merge(pd.DataFrame({"run": range(5)}), how="cross")
    noise = np.random.default_rng(0).normal(0, 0.002, len(frame))
    return own_run_labels(frame.assign(score=frame["score"] + noise, metric=metric)).sigtest


@pytest.mark.parametrize("metric", ["r2", "explained_variance", "pearson"])
def test_measures_with_a_fixed_top_share_one_scale(metric):
    row = near_zero_on_one(metric).paired("oak", "elm").iloc[0]
    assert row["significance"] == "WIN"
    assert row["diff_mean"] == pytest.approx((3 * 0.05 - 0.014) / 4, abs=0.002)


def test_no_verdict_rests_on_automatic_rescaling_against_most_datasets():
    runs = near_zero_on_one("reward")
    row = runs.paired("oak", "elm").iloc[0]
    assert (row["significance"], row["wins"], row["losses"]) == ("TIE", 3, 1)
    assert "no verdict rests on it" in row["note"]
    assert runs.best()["could_be_best"].all()
    assert not runs.omnibus()["significant"].item()
    assert runs.paired("oak", "elm", normalize="relative")["significance"].item() == "LOSS"


@pytest.mark.parametrize("aggregate", ["elo", "win_rate", "mean_rank"])
def test_counts_of_wins_are_refused_on_one_dataset(aggregate):
    with pytest.raises(ResultsError, match="one dataset"):
        random_runs([3, 3]).sigtest.leaderboard(aggregate)


@pytest.mark.parametrize("keyword", ["draws", "seed"])
def test_a_leaderboard_draws_nothing_at_random(keyword):
    with pytest.raises(TypeError, match=keyword):
        random_runs([3, 3]).sigtest.leaderboard(**{keyword: 1})
