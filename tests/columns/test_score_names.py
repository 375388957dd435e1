"""Which name decides the direction, and gains and losses that must not be pooled."""

import numpy as np
import pandas as pd
import pytest

from sigtest import ResultsError
from tests.frames import allow_gaps, results_of

# "high" has the higher score on every dataset.
FRAME = results_of({"high": np.arange(1, 9) * 1.1 + 1, "low": np.arange(1.0, 9)})
MIXED = FRAME.assign(metric=np.where(FRAME["dataset"] % 2, "auc", "logloss"))


def verdicts(runs, **options):
    return runs.all_pairs(**options)["significance"].tolist()


@pytest.mark.parametrize(
    ("name", "metric", "verdict"),
    [
        ("score", "logloss", "LOSS"),
        ("value", "logloss", "LOSS"),
        ("result", "auc", "WIN"),
        ("acc", "logloss", "WIN"),
        ("acc", "QXI", "WIN"),
        ("rmse", "auc", "LOSS"),
    ],
)
def test_only_a_neutral_name_defers_to_the_metric_even_after_renaming(name, metric, verdict):
    runs = FRAME.assign(metric=metric).rename(columns={"score": name}).sigtest(score=name)
    assert verdicts(runs) == verdicts(runs.validate().sigtest) == [verdict]


@pytest.mark.parametrize(("name", "columns"), [("QXI", {"metric": "auc"}), ("value", {})])
def test_an_unknown_name_is_asked_about_even_after_renaming(name, columns):
    runs = FRAME.assign(**columns).rename(columns={"score": name}).sigtest(score=name)
    for source in (runs, runs.validate().sigtest):
        with pytest.raises(ResultsError, match=f"(?s){name}.*higher_better"):
            source.all_pairs()
        assert verdicts(source, higher_better=False) == ["LOSS"]


def test_a_by_column_of_measures_sets_the_direction():
    both = pd.concat([FRAME.assign(what="auc"), FRAME.assign(what="rmse")])
    assert verdicts(both.sigtest, by="what") == ["WIN", "LOSS"]
    with pytest.raises(ResultsError, match="QXI"):
        both.replace("auc", "QXI").sigtest.all_pairs(by="what")


def test_a_dataset_named_like_a_measure_sets_no_direction():
    folds = FRAME.rename(columns={"dataset": "fold"})
    both = pd.concat([folds.assign(dataset="SQL"), folds.assign(dataset="math")])
    assert verdicts(both.sigtest, by="dataset") == ["WIN", "WIN"]


def test_a_measure_with_other_values_in_its_own_column_is_not_the_score():
    both = pd.concat([FRAME.assign(tuned="auc"), FRAME.assign(tuned="rmse")]).assign(rmse=0.25)
    assert verdicts(both.sigtest, by="tuned") == ["WIN", "WIN"]


@pytest.mark.parametrize("given", [None, True])
def test_gains_and_losses_are_never_pooled(given):
    for frame, ignored in (
        (MIXED, {"metric": None}),
        (MIXED.rename(columns={"metric": "params.metric"}), {}),
    ):
        with pytest.raises(ResultsError, match=r"(?s)'auc'.*'logloss'.*across_metrics") as refusal:
            frame.sigtest(**ignored, higher_better=given).all_pairs()
        for remedy in refusal.value.remedies:
            assert len(frame.sigtest(**remedy).all_pairs())


def test_an_ignored_metric_does_no_harm_where_all_point_up_or_the_score_names_itself():
    negated = MIXED.assign(score=MIXED["score"] - 20 * (MIXED["metric"] == "logloss"))
    assert verdicts(negated.sigtest(metric=None)) == ["WIN"]
    assert verdicts(MIXED.rename(columns={"score": "acc"}).sigtest(metric=None)) == ["WIN"]


def test_an_ignored_loss_is_asked_about_even_after_renaming():
    runs = FRAME.assign(metric="rmse").sigtest(metric=None)
    for source in (runs, runs.validate().sigtest, FRAME.assign(param_metric="rmse").sigtest):
        with pytest.raises(ResultsError, match=r"(?s)'rmse'.*higher_better"):
            source.all_pairs()
        assert verdicts(source, higher_better=False) == ["LOSS"]


@allow_gaps
def test_a_score_that_copies_a_gain_here_and_a_loss_there_is_refused():
    copies = {name: MIXED["score"].where(MIXED["metric"] == name) for name in ("auc", "logloss")}
    frame = FRAME.assign(**copies).rename(columns={"score": "result"})
    with pytest.raises(ResultsError, match=r"(?s)copies.*'auc'.*'logloss'") as refusal:
        frame.sigtest(score="result", higher_better=True).all_pairs()
    rows = frame.sigtest(**refusal.value.remedies[0]).all_pairs(test="t")
    assert rows["significance"].tolist() == ["WIN", "LOSS"]
    assert verdicts(MIXED.assign(**copies).sigtest, test="t") == ["WIN", "LOSS"]


def test_a_score_beside_its_own_complement_is_no_mixture():
    shares = FRAME.assign(score=FRAME["score"] / 10)
    assert verdicts(shares.assign(acc=shares["score"], error=1 - shares["score"]).sigtest) == [
        "WIN"
    ]


def split_by(column, labels):
    return pd.concat([FRAME.assign(**{column: label}) for label in labels]).sigtest(by=column)


@pytest.mark.parametrize(
    ("column", "labels"),
    [
        ("penalty", ["l1", "l2"]),
        ("param_criterion", ["squared_error", "absolute_error"]),
        ("region", ["R1", "R2"]),
        ("level", ["L2", "L3"]),
        ("topic", ["SQL", "math"]),
    ],
)
def test_a_label_that_is_only_named_like_a_measure_sets_no_direction(column, labels):
    assert verdicts(split_by(column, labels)) == ["WIN", "WIN"]


@pytest.mark.parametrize(
    ("column", "labels"),
    [("loss", ["mse", "mae"]), ("category", ["memory", "SQL"]), ("kind", ["L1", "L2"])],
)
def test_labels_that_may_be_settings_or_losses_are_asked_about(column, labels):
    with pytest.raises(ResultsError, match=f"(?s){column}.*higher_better"):
        split_by(column, labels).all_pairs()
    assert verdicts(split_by(column, labels), higher_better=True) == ["WIN", "WIN"]


@pytest.mark.parametrize(
    "columns", [{"config.scoring": "rmse"}, {"tuning_metric": "rmse"}, {"rmse": FRAME["score"]}]
)
def test_any_unused_sign_of_a_loss_is_asked_about(columns):
    with pytest.raises(ResultsError, match=r"(?s)'rmse'.*higher_better"):
        FRAME.assign(**columns).sigtest.all_pairs()


def test_a_copy_of_a_negated_loss_or_a_loss_beside_the_score_raises_no_doubt():
    assert verdicts(FRAME.assign(rmse=FRAME["score"] + 1).sigtest) == ["WIN"]
    negated = FRAME["score"] - 20
    assert verdicts(FRAME.assign(score=negated, rmse=negated).sigtest) == ["WIN"]


@pytest.mark.parametrize("options", [{"algorithms": ["high", "low"]}, {"normalize": "minmax"}])
def test_prepared_scores_keep_their_directions_after_renaming(options):
    checked = split_by("what", ["auc", "rmse"]).validate(**options)
    assert verdicts(checked.sigtest, by="what") == ["WIN", "LOSS"]
    named = FRAME.assign(metric="auc").rename(columns={"score": "rmse"}).sigtest(score="rmse")
    assert verdicts(named.validate(**options).sigtest) == ["LOSS"]


def test_prepared_scores_keep_their_doubt_after_renaming():
    checked = FRAME.assign(param_metric="rmse").sigtest.validate(algorithms=["high", "low"])
    with pytest.raises(ResultsError, match="higher_better"):
        checked.sigtest.all_pairs()


@pytest.mark.parametrize(("name", "ignored"), [("metric", {"metric": None}), ("scoring", {})])
def test_across_metrics_alone_mends_a_mixture(name, ignored):
    frame = MIXED.rename(columns={"metric": name})
    for rows in (
        frame.sigtest(**ignored).all_pairs(across_metrics=True),
        frame.sigtest(**ignored, across_metrics=True).all_pairs(),
    ):
        assert rows[["wins", "losses"]].iloc[0].tolist() == [4, 4]


@pytest.mark.parametrize("name", ["nmse_db", "NMSE (dB)", "MSE (log10)"])
def test_a_logarithm_below_zero_is_not_taken_for_negated(name):
    frame = FRAME.rename(columns={"score": name})
    assert verdicts(frame.sigtest) == ["LOSS"]
    with pytest.raises(ResultsError, match="higher_better"):
        frame.assign(**{name: frame[name] - 20}).sigtest.all_pairs()


@pytest.mark.parametrize("name", ["samples_per_success", "best_acc_epoch", "solved_step"])
def test_what_it_took_to_reach_a_gain_is_no_gain(name):
    with pytest.raises(ResultsError, match="higher_better"):
        FRAME.assign(metric=name).sigtest.all_pairs()


def test_a_loss_that_only_one_algorithm_negates_is_refused():
    signs = np.where(FRAME["algorithm"] == "high", -1, 1)
    frame = FRAME.assign(score=signs * FRAME["score"], metric="mse")
    with pytest.raises(ResultsError, match="cannot be negative, but it is for 'high'"):
        frame.sigtest.all_pairs()
    assert verdicts(frame.sigtest, higher_better=False) == ["WIN"]
    assert verdicts(frame.assign(metric="nll").sigtest) == ["WIN"]


@pytest.mark.parametrize(
    "mark",
    [
        {"higher_is_better": False},
        {"Lower Is Better": True},
        {"greaterIsBetter": "no"},
        {"direction": "minimize"},
    ],
)
def test_a_column_may_state_the_direction(mark):
    assert verdicts(FRAME.assign(**mark).sigtest) == ["LOSS"]


def test_a_time_is_not_the_score_beside_an_unknown_measure():
    frame = FRAME.rename(columns={"score": "fit_time"})
    assert verdicts(frame.assign(cores=4).sigtest) == ["LOSS"]
    with pytest.raises(ResultsError, match=r"(?s)no 'score' column.*QXI"):
        frame.assign(QXI=FRAME["score"] / 7).sigtest.all_pairs()


def test_a_measure_per_class_keeps_its_direction():
    assert verdicts(FRAME.assign(metric="per_class_accuracy").sigtest) == ["WIN"]
    assert verdicts(FRAME.assign(metric="per_token_loss").sigtest) == ["LOSS"]


@pytest.mark.parametrize("name", ["leaderboard_metric", "MetricName", "measure"])
def test_a_column_of_measures_is_the_metric_although_no_key_needs_it(name):
    assert verdicts(MIXED.rename(columns={"metric": name}).sigtest) == ["WIN", "LOSS"]
    assert verdicts(FRAME.assign(**{name: "MAE"}).sigtest) == ["LOSS"]


@pytest.mark.parametrize(
    "frame",
    [
        FRAME.assign(metric="neg_mean_squared_error"),
        FRAME.assign(metric="rmse", higher_is_better=True),
        FRAME.assign(metric="accuracy", LowerIsBetter=1),
        FRAME.assign(metric="percent_error", score=FRAME["score"] - 5),
    ],
)
def test_evidence_that_contradicts_itself_is_asked_about(frame):
    with pytest.raises(ResultsError) as refusal:
        frame.sigtest.all_pairs()
    answers = [verdicts(frame.sigtest, **remedy) for remedy in refusal.value.remedies]
    assert answers == [["WIN"], ["LOSS"]]


def test_a_column_agrees_with_a_loss_that_was_negated():
    negated = FRAME.assign(score=FRAME["score"] - 20, metric="mse", higher_is_better=True)
    assert verdicts(negated.sigtest) == ["WIN"]


def test_one_direction_may_not_turn_a_known_measure_among_several():
    both = pd.concat([FRAME.assign(metric="MASE"), FRAME.assign(metric="QXI")]).sigtest
    with pytest.raises(ResultsError, match="lower 'MASE' is better") as refusal:
        both.all_pairs(higher_better=True)
    answers = [verdicts(both, **remedy) for remedy in refusal.value.remedies]
    assert answers == [["LOSS", "WIN"], ["WIN", "WIN"]]
    assert verdicts(both, higher_better=False) == ["LOSS", "LOSS"]
    assert verdicts(FRAME.assign(metric="MASE").sigtest, higher_better=True) == ["WIN"]
