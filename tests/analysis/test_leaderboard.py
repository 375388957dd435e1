"""What each aggregate is, which way it points, and which scores it takes."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sigtest import ResultsError
from tests.frames import random_items, random_results, random_runs, results_of

EVERY = ["mean", "median", "iqm", "optimality_gap", "mean_rank", "win_rate", "elo", "skill"]
EVERY += ["improvability"]
NUMBERS = ["estimate", "ci_low", "ci_high"]
ERRORS = {"a": [1, 2, 4, 0], "b": [2, 2, 1, 0], "c": [4, 8, 400, 1]}


def fitting(frame):
    """The aggregates that a frame can have: those on ranks need several datasets."""
    on_ranks = [] if frame["dataset"].nunique() > 1 else ["mean_rank", "win_rate", "elo"]
    return [name for name in EVERY if name not in on_ranks]


def losses(scores):
    return results_of(scores).rename(columns={"score": "error"}).sigtest(score="error")


def estimates(rows):
    return dict(zip(rows["algorithm"], rows["estimate"], strict=True))


def runs_of(scores):
    rows = [("a", name, *run) for name, runs in scores.items() for run in enumerate(runs)]
    return pd.DataFrame(rows, columns=["algorithm", "dataset", "run", "score"])


def accuracies(frame):
    return frame.assign(score=stats.norm.cdf(stats.zscore(frame["score"])))


DESIGNS = {
    "one score": random_results(3, 12, 1).drop(columns="fold"),
    "folds": random_results(3, 1, 5, repeats=2),
    "folds of datasets": random_results(3, 4, 5),
    "runs": random_runs([5, 6, 8]),
    "suite of runs": random_runs([5, 6, 8], 4),
    "items": random_items(3, 40),
    "suite of clusters and runs": random_items(3, 40, datasets=3, clusters=8, runs=3),
}
each_design = pytest.mark.parametrize(
    "frame", [*map(accuracies, DESIGNS.values())], ids=list(DESIGNS)
)


@pytest.mark.parametrize(
    ("aggregate", "expected"),
    [
        ("mean", {"b": 1.25, "a": 1.75, "c": 103.25}),
        ("median", {"a": 1.5, "b": 1.5, "c": 6}),
        ("iqm", {"a": 1.5, "b": 1.5, "c": 6}),
        ("mean_rank", {"a": 1.5, "b": 1.5, "c": 3}),
        ("win_rate", {"a": 0.75, "b": 0.75, "c": 0}),
        # Against b: a's ratios are 1/2, 1, 4 and 0/0; c's are 2, 4, and twice the limit of 100.
        ("skill", {"b": 0, "a": 1 - 2**0.25, "c": 1 - 80_000**0.25}),
        ("improvability", {"b": 0.5 / 4, "a": 0.75 / 4, "c": (0.75 + 0.75 + 0.9975 + 1) / 4}),
    ],
)
def test_a_small_table_of_losses_worked_by_hand(aggregate, expected):
    rows = losses(ERRORS).leaderboard(aggregate, baseline="b")
    assert rows["algorithm"].tolist() == list(expected)
    assert estimates(rows) == pytest.approx(expected)
    assert rows.columns.tolist() == [
        *("algorithm", "aggregate", *NUMBERS, "n", "filled", "method", "note")
    ]


def test_the_iqm_pools_runs_and_drops_a_whole_number_at_each_end():
    frame = runs_of({"p": [0, 1, 2, 3, 100], "q": [4, 5, 6, 20, -1e15]})
    assert frame.sigtest.leaderboard("iqm")["estimate"].item() == pytest.approx(3.5, rel=1e-12)


def test_a_dataset_with_more_runs_weighs_no_more():
    few = {"p": [0.1, 0.5, 0.9, 3.0], "q": [0.2, 0.3, 1.4, 2.0]}
    many = runs_of({**few, "p": few["p"] * 3}).sigtest.leaderboard(
        ["iqm", "optimality_gap", "mean"]
    )
    assert many["estimate"].tolist() == pytest.approx([(0.3 + 0.5 + 0.9 + 1.4) / 4, 3 / 8, 8.4 / 8])


def test_odds_of_ten_are_400_points_and_ties_are_halves():
    frame = results_of({"a": [1] * 9 + [0, 0], "b": [0] * 11})
    assert estimates(frame.sigtest.leaderboard("elo")) == pytest.approx({"a": 1200, "b": 800})
    rows = frame.sigtest.leaderboard("elo", baseline="b")
    assert estimates(rows) == pytest.approx({"a": 1400, "b": 1000})
    assert rows.loc[1, NUMBERS].tolist() == [1000] * 3
    assert "against b" in rows["method"][0]


def test_an_unbeaten_algorithm_has_a_finite_rating_above_one_that_tied_once():
    swept, tied = (results_of({"a": [1] * 9 + [last], "b": [0] * 10}) for last in (1, 0))
    best = swept.sigtest.leaderboard("elo", baseline="b").iloc[0]
    assert tied.sigtest.leaderboard("elo", baseline="b")["estimate"][0] < best["estimate"]
    assert 1000 < best["ci_low"] < best["estimate"] < best["ci_high"] < 3000
    assert "never lost" in best["note"]


def test_an_algorithm_that_always_loses_leaves_the_gaps_of_the_others():
    frame = random_results(4, 60, 1).drop(columns="fold")
    hopeless = frame[frame["algorithm"] == "a0"].assign(algorithm="z", score=0.0)
    before, after = (
        estimates(table.sigtest.leaderboard("elo", baseline="a0"))
        for table in (frame, pd.concat([frame, hopeless]))
    )
    assert after.pop("z") < 300
    assert after == pytest.approx(before, abs=1)


def test_means_that_differ_by_rounding_are_tied():
    frame = results_of({"a": [0.1 + 0.2, 0.5], "b": [0.3, 0.4]})
    assert estimates(frame.sigtest.leaderboard("win_rate")) == {"a": 0.75, "b": 0.25}


def test_auto_takes_the_win_rate_where_scales_differ():
    frame = results_of({"a": [1, 2, 900], "b": [2, 3, 800]})
    parts = pd.concat([frame.assign(size="mixed"), frame[frame["dataset"] < 2].assign(size="same")])
    rows = parts.sigtest.leaderboard(by="size")
    assert rows["aggregate"].tolist() == ["win_rate"] * 2 + ["mean"] * 2
    assert rows["estimate"].tolist() == pytest.approx([2 / 3, 1 / 3, 2.5, 1.5])
    assert "scales differ" in frame.sigtest.leaderboard("mean")["note"][0]
    assert set(frame.sigtest.leaderboard(normalize="minmax")["aggregate"]) == {"mean"}


@each_design
def test_every_aggregate_has_an_interval_around_it(frame):
    rows = frame.sigtest.leaderboard(fitting(frame), baseline="a0")
    assert rows["aggregate"].tolist() == np.repeat(fitting(frame), 3).tolist()
    rows = rows[~rows["note"].str.contains("baseline|do not vary")]
    assert len(rows) >= 3 * len(fitting(frame)) - 3
    assert rows.eval("ci_low <= estimate <= ci_high and ci_low < ci_high").all()


@each_design
def test_a_loss_mirrors_its_gain(frame):
    names = [name for name in fitting(frame) if name != "optimality_gap"]
    gains = frame.sigtest.leaderboard(names, baseline="a0")
    errors = frame.assign(error=1 - frame["score"]).drop(columns="score").sigtest(score="error")
    rows = errors.leaderboard(names, baseline="a0")
    assert rows["algorithm"].tolist() == gains["algorithm"].tolist()
    expected = gains[NUMBERS].to_numpy(copy=True)
    expected[:9] = 1 - expected[:9, [0, 2, 1]]
    np.testing.assert_allclose(rows[NUMBERS], expected, atol=1e-6)
    assert rows["method"].str.endswith("lower is better").all()


@each_design
def test_no_number_depends_on_the_order_of_rows_or_on_names(frame):
    names = {"a0": "a0", "a1": "z", "a2": "A"}
    shuffled = frame.sample(frac=1, random_state=1).replace({"algorithm": names})
    first = frame.sigtest.leaderboard(fitting(frame), baseline="a0").replace({"algorithm": names})
    second = shuffled.sigtest.leaderboard(fitting(frame), baseline="a0")
    first, second = (rows.sort_values(["aggregate", "algorithm"]) for rows in (first, second))
    np.testing.assert_allclose(first[NUMBERS], second[NUMBERS], rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("over", ["datasets", "runs"])
def test_each_part_is_as_if_alone(over):
    shapes = [(3, 4), (2, 6), (3, 4), (4, 2)]
    parts = [random_results(k, m, 5, seed=i).assign(part=i) for i, (k, m) in enumerate(shapes)]
    rows = pd.concat(parts).sigtest.leaderboard(EVERY, over, "a1", by="part")
    alone = pd.concat(part.sigtest.leaderboard(EVERY, over, "a1", by="part") for part in parts)
    pd.testing.assert_frame_equal(rows, alone.reset_index(drop=True))


def test_percentages_have_the_skill_of_their_shares():
    frame = results_of({"a": [90, 80], "b": [80, 60]}).rename(columns={"score": "accuracy"})
    rows = frame.sigtest(score="accuracy").leaderboard("skill", baseline="b")
    assert estimates(rows) == pytest.approx({"a": 0.5, "b": 0})
    assert "100 − score" in rows["method"][0]


def test_a_failed_run_takes_the_worst_score_and_an_absent_dataset_is_left_out():
    frame = results_of({"a": [0.9, np.nan, 0.1], "b": [0.8, 0.6, 0.9], "c": [0.5, 0.4]})
    rows = frame.sigtest.leaderboard()
    assert estimates(rows) == pytest.approx({"b": 0.7, "a": (0.9 + 0.1) / 2, "c": 0.45})
    assert (rows["filled"].tolist(), set(rows["n"])) == ([0, 1, 0], {2})
    assert rows["note"].str.contains("1 dataset left out").all()
    assert "1 missing run filled with the worst" in rows["method"][0]
    assert estimates(frame.sigtest.leaderboard(missing="drop")) == {"a": 0.9, "b": 0.8, "c": 0.5}
    assert estimates(frame.sigtest.leaderboard(missing="worst"))["c"] == pytest.approx(1 / 3)
    assert estimates(frame.sigtest.leaderboard(fallback="b"))["a"] == pytest.approx(1.6 / 3)
    assert estimates(frame.sigtest.leaderboard(higher_better=False))["a"] == pytest.approx(0.9)
    with pytest.raises(ResultsError, match="allows none"):
        frame.sigtest.leaderboard(missing="refuse")


def test_an_algorithm_with_no_score_takes_no_dataset_from_the_others():
    frame = results_of({"a": [np.nan] * 2, "b": [0.8, 0.6], "c": [0.5, 0.4]})
    rows = frame.sigtest.leaderboard("elo", baseline="c", missing="drop")
    assert rows["algorithm"].tolist() == ["b", "c", "a"]
    assert (rows["estimate"][1], rows["n"].tolist()) == (1000, [2, 2, 0])
    assert rows["note"][2] == "it has no score"
    with pytest.raises(ResultsError, match='baseline="a" has no score'):
        frame.sigtest.leaderboard("elo", baseline="a", missing="drop")


@pytest.mark.parametrize(
    ("frame", "note"),
    [
        (results_of({"a": [1, 200]}), "no other algorithm"),
        (results_of({"a": [1], "b": [2]}).assign(dataset=[0, 1]), "no dataset in common"),
        (random_items(2, 4, runs=2, clusters=2).assign(score=np.nan), "no score"),
        (
            random_items(2, 4, datasets=2, runs=2).query("algorithm.str[1] == dataset.str[1]"),
            "in common",
        ),
    ],
)
def test_auto_answers_with_a_note_where_there_is_nothing_to_rank(frame, note):
    rows = frame.sigtest.leaderboard()
    assert rows["estimate"].isna().all()
    assert rows["note"].str.contains(note).all()


@pytest.mark.parametrize(
    ("results", "arguments", "words"),
    [
        (losses(ERRORS), ["trimmed"], "unknown. Use one of: auto, mean, median"),
        (losses(ERRORS), [[]], "unknown"),
        (losses(ERRORS), ["mean", "folds"], "Use one of: auto, datasets, runs"),
        (losses(ERRORS), ["elo", "auto", "d"], "no algorithm 'd'"),
        (losses(ERRORS), ["skill"], "baseline=: 'a', 'b', 'c'"),
        (losses(ERRORS), ["optimality_gap"], "lower is better"),
        (losses({"a": [1, -2], "b": [1, 2]}), ["skill", "auto", "b"], "negative, such as -2"),
        (losses(ERRORS)(normalize="minmax"), ["improvability"], "rescaling"),
        (results_of(ERRORS).sigtest, ["improvability"], "gains from 0 to 400"),
        (results_of({"a": [0.5, 80, 90], "b": [70, 60, 75]}).sigtest, ["optimality_gap"], "72.5"),
        (results_of({"a": [0, 1], "b": [1, 1]}, "item").sigtest, ["iqm"], "scored 0 or 1"),
        (results_of({name: [1, 2] for name in range(3201)}).sigtest, ["elo"], "limit of 3,200"),
    ],
)
def test_what_does_not_fit_is_refused_with_the_reason(results, arguments, words):
    with pytest.raises(ResultsError, match=words):
        results.leaderboard(*arguments)
