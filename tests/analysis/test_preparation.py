"""The options that choose, fill and rescale scores."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from sigtest import ResultsError
from tests.frames import (
    allow_gaps,
    random_items,
    random_results,
    random_runs,
    results_of,
    wide_means,
)


@pytest.fixture
def gappy():
    """a0 is complete; the others have failed runs and absent ones."""
    frame = random_results(4, 8, 3)
    frame.loc[frame.query("algorithm != 'a0'").index[::7], "score"] = np.nan
    return frame.drop(frame.query("algorithm != 'a0'").index[1::7])


def by_fold(frame):
    return frame.pivot(index=["dataset", "fold"], columns="algorithm", values="score")


def test_algorithms_are_kept_in_the_order_given():
    frame = random_results(5, 8, 2)
    rows = frame.sigtest.all_pairs(algorithms=["a3", "a0", "a1"])
    assert rows[["x", "y"]].to_numpy().tolist() == [["a3", "a0"], ["a3", "a1"], ["a0", "a1"]]
    alone = frame[frame["algorithm"].isin(["a0", "a1", "a3"])].sigtest.all_pairs()
    assert rows["p_adjusted"].tolist() == alone["p_adjusted"][[1, 2, 0]].tolist()


def test_the_fallback_stands_in_on_the_same_key_even_if_it_is_not_kept(gappy):
    table = by_fold(gappy)
    expected = table.apply(lambda column: column.fillna(table["a0"]))
    assert_frame_equal(gappy.sigtest.pivot("fold", fallback="a0"), expected)
    others = gappy.sigtest.pivot("fold", fallback="a0", algorithms=["a1", "a2", "a3"])
    assert_frame_equal(others, expected.loc[by_fold(gappy.query("algorithm != 'a0'")).index, "a1":])
    gaps, runs = table.isna().sum(), gappy.sigtest(fallback="a0")
    assert f"{gaps.sum()} missing runs filled with the fallback a0" in runs.all_pairs()["method"][0]
    counts = runs.coverage()
    assert (
        counts["filled"].tolist() == (counts["failed"] + counts["absent"]).tolist() == gaps.tolist()
    )


@pytest.mark.parametrize(("metric", "worst"), [("accuracy", "min"), ("rmse", "max")])
def test_the_worst_score_follows_the_direction(gappy, metric, worst):
    table = by_fold(gappy)
    own = table.groupby("dataset").transform(worst).fillna(table.agg(worst))
    expected = table.fillna(own.apply(lambda column: table.assign(own=column).agg(worst, axis=1)))
    assert_frame_equal(
        gappy.assign(metric=metric).sigtest.pivot("fold", missing="worst").loc[metric], expected
    )


def test_fewer_runs_are_not_missing_runs_but_a_whole_dataset_is():
    frame = random_runs([2, 5], 3).query("algorithm != 'a1' or dataset != 'd0'")
    filled = frame.sigtest(fallback="a0")
    assert filled.coverage()["filled"].tolist() == [0, 1]
    assert filled.pivot().loc["d0", "a1"] == pytest.approx(wide_means(frame).loc["d0", "a0"])
    assert len(random_runs([2, 5], 3).sigtest.all_pairs(missing="refuse")) == 1


def test_an_absent_item_is_filled_within_its_cluster():
    frame = random_items(2, 30, clusters=5)
    last = (frame["algorithm"] == "a1") & (frame["item"] == 29)
    expected = frame.assign(
        score=frame["score"].mask(
            last, frame.query("algorithm == 'a0' and item == 29")["score"].item()
        )
    )
    assert frame[~last].sigtest.all_pairs(fallback="a0")["p_value"].item() == pytest.approx(
        expected.sigtest.all_pairs()["p_value"].item()
    )


def test_gaps_can_be_refused_or_dropped_without_a_warning(gappy):
    with pytest.raises(
        ResultsError, match=rf"{by_fold(gappy).isna().sum().sum()} runs.*algorithm='a1'.*fallback="
    ):
        gappy.sigtest.all_pairs(missing="refuse")
    assert len(gappy.sigtest.all_pairs(missing="refuse", fallback="a0")) == 6
    assert gappy.sigtest.all_pairs(missing="drop")["dropped"].all()


@pytest.mark.parametrize("higher_better", [True, False])
def test_relative_and_minmax_follow_their_definitions(higher_better):
    frame = random_results(4, 6, 3)
    table, runs = wide_means(frame), frame.sigtest(higher_better=higher_better)
    assert_frame_equal(
        runs.pivot(normalize="relative"), table.div(table.abs().mean(axis=1), axis=0)
    )
    share = table.sub(table.min(axis=1), axis=0).div(table.max(axis=1) - table.min(axis=1), axis=0)
    assert_frame_equal(runs.pivot(normalize="minmax"), share if higher_better else 1 - share)
    for normalize in ("relative", "minmax"):
        expected = runs.ranking()["mean_rank"]
        assert runs.ranking(normalize=normalize)["mean_rank"].equals(expected)


@pytest.mark.parametrize("normalize", ["relative", "minmax"])
@pytest.mark.parametrize("name", ["score", "rmse", "accuracy"])
def test_a_validated_frame_points_the_same_way_after_rescaling(name, normalize):
    frame = random_results(3, 12, 2).rename(columns={"score": name})
    for results in (frame, frame.rename(columns={name: "score"}).assign(metric=name)):
        runs = results.sigtest(normalize=normalize)
        assert (
            runs.validate().sigtest.all_pairs()["wins"].equals(results.sigtest.all_pairs()["wins"])
        )


def test_rounding_noise_follows_the_original_scores():
    frame = results_of({"a": [1000.1 + 0.2] * 8, "b": [1000.3] * 8, "c": [1000.3001] * 8})
    assert frame["score"].nunique() == 3
    assert frame.sigtest.paired("a", "b", normalize="minmax")["ties"].item() == 8
    assert (frame.query("algorithm != 'c'").sigtest.pivot(normalize="minmax") == 0.5).all(axis=None)


@pytest.mark.parametrize(("ends", "sign"), [((0, 2), 1), ((2, 0), -1)])
def test_anchors_never_turn_a_known_measure_round(ends, sign):
    frame = random_results(3, 12, 1).assign(metric="rmse")
    anchors = pd.DataFrame([ends] * 12, sorted(set(frame["dataset"])))
    rows, plain = frame.sigtest.all_pairs(normalize=anchors), frame.sigtest.all_pairs()
    assert rows["wins"].equals(plain["wins"])
    np.testing.assert_allclose(rows["diff_mean"], sign * plain["diff_mean"] / 2)
    anchors.iloc[0] = ends[::-1]
    for table, words in (
        (anchors, "worse score first"),
        (anchors[1:], "'d00'"),
        (anchors[[0]], "two columns"),
    ):
        with pytest.raises(ResultsError, match=words):
            frame.sigtest.all_pairs(normalize=table)


def test_random_and_human_scores_turn_raw_into_score(public):
    frame, anchors = public("atari100k"), public("atari100k_normalisation").set_index("dataset")
    normalised = frame.sigtest(score="raw", normalize=anchors)
    assert_frame_equal(normalised.pivot("run"), frame.sigtest.pivot("run"), atol=1e-9)
    assert normalised.ranking()["algorithm"][0] == "DIAMOND"


def test_across_metrics_each_dataset_is_turned_by_its_own():
    frame = random_results(3, 10, 2)
    loss = frame["dataset"] < "d4"
    mixed = frame.assign(
        score=frame["score"].mask(loss, 40 - 30 * frame["score"]),
        metric=np.where(loss, "rmse", "auc"),
    )
    rows, expected = (
        mixed.sigtest.all_pairs(across_metrics=True),
        frame.sigtest.all_pairs(normalize="minmax"),
    )
    assert_frame_equal(rows.drop(columns="method"), expected.drop(columns="method"))
    with pytest.raises(ResultsError, match=r"one metric for each dataset.*'auc', 'rmse'"):
        pd.concat([frame.assign(metric=m) for m in ("auc", "rmse")]).sigtest.all_pairs(
            across_metrics=True
        )


@allow_gaps
def test_all_of_the_amlb_is_ranked_in_one_call(public):
    ranking = public("amlb2019_1h").sigtest.ranking(
        across_metrics=True, fallback="constantpredictor_enc"
    )
    assert ranking["n"].tolist() == [35] * 8
    assert ranking["algorithm"][0] in ("h2oautoml", "autosklearn", "tpot", "H2OAutoML", "TPOT")
    assert "constantpredictor_enc" in ranking["algorithm"][-2:].tolist()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"algorithms": "a0"}, "list of algorithms"),
        ({"algorithms": ["a0", "A1"]}, "Did you mean 'a1'"),
        ({"fallback": "none"}, "no algorithm 'none'"),
        ({"missing": "skip"}, "auto, drop, worst, refuse"),
        ({"normalize": True}, "relative"),
        ({"across_metrics": "no"}, "True or False"),
        ({"draws": 10**10}, "10,000,000"),
    ],
)
def test_bad_values_say_what_would_do(options, words):
    with pytest.raises(ResultsError, match=words):
        random_results(3, 3, 2).sigtest.all_pairs(**options)


def test_algorithms_that_can_be_read_only_once_are_refused():
    with pytest.raises(ResultsError, match="algorithms= must be a list"):
        random_results(3, 2, 2).sigtest.all_pairs(algorithms=iter(["a0", "a1"]))


def test_runs_count_as_filled_by_the_fallback_or_else_by_the_worst():
    scores = {"ours": [np.nan, np.nan, 3, 4], "spare": [1, np.nan, 2, 2], "rival": [5, 6, 7, 9]}
    options = {"fallback": "spare", "missing": "worst", "algorithms": ["ours", "rival"]}
    runs = results_of(scores).sigtest(**options)
    assert runs.pivot()["ours"].tolist() == [1, 1, 3, 4]
    assert runs.coverage()["filled"].tolist() == [2, 0]
    assert "2 missing runs filled" in runs.all_pairs()["method"][0]


@allow_gaps
@pytest.mark.parametrize("absent", [False, True])
@pytest.mark.parametrize("filling", [{"missing": "worst"}, {"fallback": "a0"}, {}])
def test_anchors_give_what_rescaling_by_hand_gives_where_runs_are_filled(filling, absent):
    frame = random_results(3, 8, 2)
    frame.loc[(frame["algorithm"] == "a2") & (frame["dataset"] < "d4"), "score"] = np.nan
    frame = frame.dropna() if absent else frame
    anchors = pd.DataFrame({"low": -1.0, "high": 3.0}, sorted(set(frame["dataset"])))
    anchored = frame.sigtest(normalize=anchors, **filling)
    by_hand = frame.assign(score=(frame["score"] + 1) / 4).sigtest(normalize=False, **filling)
    for method in ("all_pairs", "leaderboard", "probability_of_improvement"):
        ours, expected = (getattr(runs, method)() for runs in (anchored, by_hand))
        assert_frame_equal(ours.drop(columns="method"), expected.drop(columns="method"))


def test_minmax_puts_the_worst_mean_at_exactly_zero():
    frame = random_results(2, 12, 7)
    frame["score"] += 0.5 * (frame["algorithm"] == "a1")
    runs = frame.sigtest(normalize="minmax")
    row = runs.paired("a0", "a1").iloc[0]
    assert row[["x_mean", "x_std", "correlation"]].tolist() == [0, 0, 0]
    assert (runs.table("a1")["a0", "mean"] == 0).all()
    assert runs.leaderboard()["estimate"].iloc[-1] == 0
