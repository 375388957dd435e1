"""A column that says something about the design is never ignored, and a harmless one is."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import sigtest
from sigtest import ResultsError
from tests.frames import allow_gaps, random_items, random_results, random_runs

FOLDS = random_results(2, 1, 10).drop(columns="dataset")
ITEMS = random_items(2, 48).drop(columns="dataset")
RUNS = random_runs([12, 12]).drop(columns="dataset").assign(run=lambda f: f["run"] % 100)


def same(changed, standard):
    """Both accessors give the same rows, also after the first has been given standard names."""
    expected = standard.all_pairs()
    assert_frame_equal(changed.all_pairs(), expected)
    assert_frame_equal(changed.validate().sigtest.all_pairs(), expected)


def refusal(runs):
    with pytest.raises(ResultsError) as caught:
        runs.all_pairs()
    return caught.value


@pytest.mark.parametrize(
    "names",
    [
        {"algorithm": "params.model", "dataset": "eval_task", "fold": "test.fold"},
        {"algorithm": "MODELNAME", "dataset": "Data Set", "fold": "K-Fold"},
        {"algorithm": "config/LearnerID", "dataset": "Datasets", "fold": "outerFold"},
    ],
)
def test_a_name_that_ends_with_a_roles_name_is_a_candidate(names):
    frame = random_results(2, 7, 3)
    same(frame.rename(columns=names).sigtest, frame.sigtest)


def test_punctuation_does_not_matter_in_a_keyword():
    named = FOLDS.rename(columns={"algorithm": "Who_Ran"}).sigtest(algorithm="who ran")
    same(named, FOLDS.sigtest)


def test_the_plain_name_beats_a_longer_one():
    frame = FOLDS.rename(columns={"algorithm": "model"})
    same(frame.assign(judge_model=frame["fold"] % 2).sigtest, FOLDS.sigtest)


@pytest.mark.parametrize("frame", [FOLDS, random_results(3, 7, 4), ITEMS], ids=range(3))
def test_harmless_columns_change_nothing(frame):
    row, algorithm = np.arange(len(frame)), frame["algorithm"]
    harmless = {
        "seed": 42,
        "random_state": row,
        "data_seed": algorithm.str[1:].astype(int),
        "run": row,
        "run_id": row,
        "n_folds": 10,
        "best_epoch": row % 7,
        "min_samples_split": row % 3,
        "time_per_fold": row / 7,
        "train_score": row / 9,
        "p_value": row / 11,
        "base_model": "bert",
        "distance_metric": np.where(algorithm == "a0", "l2", None),
        "pretraining_data": np.where(algorithm == "a0", "web", None),
        "env": "conda",
        "user": algorithm,
        "status": "FINISHED",
        "state": "Ohio",
        "split": "test",
        "train_size": "full",
        "label": "baseline",
    }
    same(frame.assign(**harmless).sigtest, frame.sigtest)


@pytest.mark.parametrize("name", ["rep", "Repetition", "seed", "params.split_seed"])
def test_a_column_that_groups_the_folds_is_their_repeat(name):
    grouped = FOLDS.assign(**{name: FOLDS["fold"] // 2})
    same(grouped.sigtest, FOLDS.assign(repeat=FOLDS["fold"] // 2).sigtest)
    assert "ratio 1;" in grouped.sigtest.all_pairs()["method"].item()


@pytest.mark.parametrize(
    "sizes",
    [{"train_size": 300, "test_size": 100}, {"N Train": 3, "nTest": 1}, {"test_size": 0.25}],
)
def test_the_sizes_of_a_split_make_seeds_resamples(sizes):
    same(RUNS.assign(**sizes).sigtest, RUNS.sigtest(n_train=3, n_test=1))


def test_the_size_of_a_fixed_test_set_alone_leaves_seeds_independent():
    same(RUNS.assign(test_size=10_000).sigtest, RUNS.sigtest)


def test_a_training_size_that_varies_is_asked_about():
    curve = pd.concat(RUNS.assign(train_size=n, test_size=100) for n in (100, 400))
    assert refusal(curve.sigtest).remedies[0] == {"by": "train_size"}
    ratios = curve.sigtest.all_pairs(by="train_size")["method"].str.extract(r"ratio ([\d.]+)")
    assert ratios[0].tolist() == ["1", "0.25"]


@pytest.mark.parametrize("name", ["task", "params.env"])
def test_algorithms_that_ran_on_different_tasks_are_not_compared(name):
    frame = RUNS.assign(**{name: RUNS["algorithm"].map({"a0": "mnist", "a1": "cifar"})})
    assert refusal(frame.sigtest).remedies == [{"dataset": None}]
    same(frame.sigtest(dataset=None), RUNS.sigtest)


def test_tasks_that_group_the_items_are_datasets():
    tasks = ITEMS["item"] // 16
    same(ITEMS.assign(task=tasks).sigtest, ITEMS.assign(dataset=tasks).sigtest)


@pytest.mark.parametrize(
    ("fine", "coarse"), [("run", "seed"), ("seed", "run"), ("seed", "data_seed")]
)
def test_two_columns_that_could_be_the_run_are_asked_about(fine, coarse):
    frame = RUNS.drop(columns="run").assign(**{fine: RUNS["run"], coarse: RUNS["run"] // 4})
    remedies = refusal(frame.sigtest).remedies
    assert remedies == [{"run": fine}, {"run": coarse, "repeat": fine}]
    same(frame.sigtest(**remedies[0]), RUNS.sigtest)
    assert frame.sigtest(**remedies[1]).all_pairs()["n"].item() == 6


def test_two_columns_that_could_be_the_fold_or_the_item_are_asked_about():
    folds = FOLDS.assign(split=FOLDS["fold"] // 5)
    assert {"fold": "fold", "repeat": "split"} in refusal(folds.sigtest).remedies
    items = ITEMS.assign(question=ITEMS["item"] // 4)
    assert {"item": "item", "cluster": "question"} in refusal(items.sigtest).remedies
    assert {"item": "question", "repeat": "item"} in refusal(items.sigtest).remedies


def test_a_question_that_occurs_twice_is_no_rival_of_the_item():
    same(ITEMS.assign(question=ITEMS["item"].clip(1).map(hex)).sigtest, ITEMS.sigtest)


@pytest.mark.parametrize(
    "name", ["patient_id", "Speaker", "subject_id", "source_document", "group"]
)
def test_people_and_sources_are_clusters_from_ten_groups_and_asked_about_below(name):
    many = ITEMS.assign(**{name: ITEMS["item"] % 10})
    same(many.sigtest, ITEMS.assign(cluster=ITEMS["item"] % 10).sigtest)
    same(many.sigtest(cluster=None), ITEMS.sigtest)
    few = ITEMS.assign(**{name: ITEMS["item"] % 9})
    assert refusal(few.sigtest).remedies == [{"cluster": name}, {"cluster": None}]
    same(few.sigtest(cluster=None), ITEMS.sigtest)
    assert len(few.sigtest.all_pairs(by=name)) == 9


def test_of_nested_groupings_the_broadest_is_the_cluster_and_crossed_ones_are_asked_about():
    nested = ITEMS.assign(session=ITEMS["item"] // 2, patient=ITEMS["item"] // 4)
    same(nested.sigtest, ITEMS.assign(cluster=ITEMS["item"] // 4).sigtest)
    assert "in different ways" in str(refusal(nested.assign(session=ITEMS["item"] % 16).sigtest))


def test_a_school_subject_is_no_cluster():
    same(ITEMS.assign(subject=ITEMS["item"] % 12).sigtest, ITEMS.sigtest)


def test_a_neutral_score_beside_two_true_classes_may_be_a_prediction():
    frame = ITEMS.assign(y_true=ITEMS["item"] % 2)
    assert "prediction" in str(refusal(frame.sigtest))
    same(frame.sigtest(score="score"), ITEMS.sigtest)
    right = ITEMS.assign(score=ITEMS["score"] > 0.5)
    same(right.assign(y_true=ITEMS["item"] % 2).sigtest, right.sigtest)


@allow_gaps
@pytest.mark.parametrize(
    ("name", "word"),
    [("status", "FAILED"), ("State", "crashed"), ("job_status", "Killed"), ("state", "RUNNING")],
)
def test_a_run_that_did_not_finish_has_failed_whatever_its_score(name, word):
    frame = FOLDS.assign(**{name: np.where(FOLDS.index == 3, word, "finished")})
    same(frame.sigtest, FOLDS.assign(score=FOLDS["score"].mask(FOLDS.index == 3)).sigtest)
    same(frame.sigtest(status=None), FOLDS.sigtest)


@pytest.mark.parametrize(("good", "binary"), [("passed", False), ("success", True)])
def test_a_test_that_is_failed_keeps_its_score(good, binary):
    right = ITEMS["score"] > 0.5
    frame = ITEMS.assign(score=right * 1.0) if binary else ITEMS
    same(frame.assign(status=np.where(right, good, "failed")).sigtest, frame.sigtest)


@pytest.mark.parametrize(
    "failure", [{"score": np.nan}, {"score": 0.1, "status": "KILLED"}, {"score": np.nan, "seed": 7}]
)
def test_a_retry_replaces_the_run_that_failed(failure):
    finished = FOLDS.assign(status="FINISHED", seed=0)
    twice = [finished.iloc[[2]].assign(**failure)] * 2
    same(pd.concat([*twice, finished]).sigtest, FOLDS.sigtest)


def test_a_retry_may_have_its_own_attempt_host_and_epoch():
    finished = FOLDS.assign(attempt=1, host=FOLDS["fold"] % 2, epoch=10)
    failed = finished[finished["algorithm"] == "a0"].assign(score=np.nan)
    finished.loc[failed.index, "attempt"] = 2
    failed.loc[failed["fold"] == 0, ["host", "epoch"]] = 1, 3
    same(pd.concat([failed, finished]).sigtest, FOLDS.sigtest)


@pytest.mark.parametrize("name", ["split", "epoch", "lr"])
def test_rows_that_failed_in_another_experiment_are_no_retries(name):
    frame = pd.concat(FOLDS.assign(**{name: label}) for label in ("train", "test"))
    completed = (frame["algorithm"] == "a0") == (frame[name] == "train")
    error = refusal(frame.assign(score=frame["score"].where(completed)).sigtest)
    assert {"by": name} in error.remedies


@allow_gaps
def test_algorithms_that_completed_different_tasks_share_no_result():
    frame = pd.concat(FOLDS.assign(task=task) for task in "mc")
    completed = (frame["algorithm"] == "a0") == (frame["task"] == "m")
    rows = frame.assign(score=frame["score"].where(completed)).sigtest.all_pairs()
    assert rows["significance"].isna().all()


@pytest.mark.parametrize(
    "column",
    [
        {"monitor_metric": "val_loss"},
        {"early_stopping_metric": "logloss"},
        {"search_direction": "max"},
        {"tree_state": FOLDS["algorithm"].map({"a0": "pruned", "a1": "full"})},
        {"conda_env": FOLDS["algorithm"]},
    ],
)
def test_columns_about_the_training_or_the_software_change_nothing(column):
    same(FOLDS.assign(**column).sigtest, FOLDS.sigtest)


@pytest.mark.parametrize(
    "column",
    [
        {"xgb_eval_metric": "logloss"},
        {"loss_metric": "mse"},
        {"optuna_direction": "minimize"},
        {"minimize": True},
    ],
)
def test_a_loss_that_may_not_be_the_score_is_asked_about(column):
    assert "higher_better" in str(refusal(FOLDS.assign(**column).sigtest))
    named = FOLDS.rename(columns={"score": "accuracy"})
    assert_frame_equal(named.assign(**column).sigtest.all_pairs(), named.sigtest.all_pairs())


@pytest.mark.parametrize("goal", ["lower is better", "StudyDirection.MINIMIZE", "min"])
def test_a_column_of_directions_may_use_any_wording(goal):
    same(FOLDS.assign(direction=goal).sigtest, FOLDS.sigtest(higher_better=False))


def test_a_wide_table_may_state_its_direction_in_a_column_or_in_any_case():
    wide = pd.DataFrame({"dataset": list("wxyz"), "ridge": [5, 6, 7, 8], "boost": [4, 4.5, 6, 6]})
    renamed = wide.rename(columns={"ridge": "ridge_rmse", "boost": "boost_RMSE"})
    for table in (wide.assign(lower_is_better=True), renamed):
        ranking = sigtest.from_wide(table).sigtest.ranking()
        assert ranking["algorithm"].str[:5].tolist() == ["boost", "ridge"]


@pytest.mark.parametrize("sizes", [(1000, 0.2), (0.1, 5000)])
def test_a_count_beside_a_share_is_no_ratio(sizes):
    frame = RUNS.assign(train_size=sizes[0], test_size=sizes[1])
    assert "a count and the other a share" in str(refusal(frame.sigtest))
    same(frame.sigtest(n_train=None, n_test=None), RUNS.sigtest)


@pytest.mark.parametrize(
    ("status", "failed"),
    [
        *[(word, 1) for word in ("failed: no space left", "TIMED_OUT", "OUT_OF_MEMORY", "CRASH")],
        *[(word, 1) for word in ("incomplete", "not finished", "in_progress", "unsuccessful")],
        *[(word, 0) for word in ("no error", "finished without error", "early stopped")],
    ],
)
def test_a_status_is_read_as_a_phrase(status, failed):
    frame = FOLDS.assign(status=[status] + ["done"] * (len(FOLDS) - 1))
    assert frame.sigtest.coverage()["failed"].sum() == failed


@pytest.mark.parametrize("total", ["Mean±Std", "CV mean", "mean_cv", "StdDev", "OOF", "Max"])
def test_any_summary_among_numbered_folds_is_refused(total):
    frame = FOLDS.assign(fold=FOLDS["fold"].astype(object).replace(9, total))
    assert "looks like a total" in str(refusal(frame.sigtest))


def test_epochs_that_are_numbered_through_as_runs_are_asked_about():
    assert {"by": "epoch"} in refusal(RUNS.assign(epoch=RUNS["run"] % 4).sigtest).remedies
    stopped_early = RUNS.assign(epoch=RUNS["run"] ** 2 % 7)
    same(stopped_early.sigtest, RUNS.sigtest)


def test_a_task_of_ones_own_is_asked_about_beside_a_dataset_too():
    frame = RUNS.assign(dataset="vision", task=RUNS["algorithm"].map({"a0": "m", "a1": "c"}))
    assert refusal(frame.sigtest).remedies == [{"dataset": "dataset"}]
    same(frame.sigtest(dataset="dataset"), RUNS.sigtest)


def test_a_few_patients_above_many_videos_are_asked_about():
    frame = ITEMS.assign(patient_uid=ITEMS["item"] // 8, video=ITEMS["item"] // 2)
    assert {"cluster": "patient_uid"} in refusal(frame.sigtest).remedies


@pytest.mark.parametrize(
    "frame",
    [
        RUNS.assign(task=RUNS["algorithm"]),
        ITEMS.assign(speaker=ITEMS["item"] // 4, passage=ITEMS["item"] % 12),
    ],
)
def test_the_standard_names_hide_no_question(frame, tmp_path):
    frame.to_csv(tmp_path / "results.csv", index=False)
    with pytest.raises(ResultsError, match=r"\?"):
        sigtest.read_results(tmp_path / "results.csv").sigtest.all_pairs()


@allow_gaps
def test_a_failure_in_another_part_is_no_retry():
    parts = pd.concat([FOLDS.assign(k="x"), FOLDS.assign(k="y", score=np.nan)])
    assert parts.sigtest().coverage(by="k")["failed"].tolist() == [0, 0, 10, 10]


def test_an_auc_of_zero_on_every_fold_is_missing():
    frame = random_results(3, 1, 4).rename(columns={"score": "AUC"}).assign(Recall=0.0)
    frame.loc[frame.eval("algorithm == 'a0' or (algorithm == 'a1' and fold == 0)"), "AUC"] = 0
    assert frame.sigtest.coverage()["failed"].tolist() == [4, 0, 0, 0, 0, 0]
    assert frame.sigtest(score="AUC").coverage()["failed"].tolist() == [4, 0, 0]


def test_a_measure_that_a_dataset_lacks_altogether_has_not_failed_there():
    frame = random_results(2, 4, 3)
    first = frame["dataset"] < "d2"
    scores = frame.pop("score")
    coverage = frame.assign(acc=scores.where(first), f1=scores.mask(first)).sigtest.coverage()
    assert coverage[["present", "failed", "absent"]].to_numpy().tolist() == [[6, 0, 0]] * 4


@pytest.mark.parametrize(
    ("columns", "score"),
    [
        (["train_score", "test_score", "fit_time"], "test_score"),
        (["train_acc", "val_acc"], "val_acc"),
        (["train_loss"], "train_loss"),
        (["train_acc", "QXI"], None),
    ],
)
def test_a_training_score_is_taken_only_where_no_other_column_could_be_one(columns, score):
    frame = FOLDS.drop(columns="score").assign(**dict.fromkeys(columns, FOLDS["score"]))
    described = frame.sigtest.describe()
    assert described.query("role == 'score'")["column"].tolist() == [score] * bool(score)


@pytest.mark.parametrize("other", [[{"acc": 0.5}] * 20, np.arange(20) % 7])
def test_a_time_is_not_the_score_beside_nested_values_or_counts(other):
    frame = FOLDS.rename(columns={"score": "latency"}).assign(outcome=other)
    assert "no 'score' column" in str(refusal(frame.sigtest))


def test_a_filter_on_the_status_does_not_hide_failed_runs(tmp_path):
    frame = random_results(2, 12, 1).drop(columns="fold")
    frame["score"] += 0.2 * (frame["algorithm"] == "a1")
    crashed = frame.eval("algorithm == 'a1' and dataset >= 'd07'")
    frame.assign(Status=np.where(crashed, "FAILED", "FINISHED")).to_csv(tmp_path / "a.csv")
    for where in (None, "Status=FINISHED", "Status!=FAILED"):
        results = sigtest.read_results(tmp_path / "a.csv", where=where)
        with pytest.warns(sigtest.MissingResultsWarning):
            assert results.sigtest.paired("a1", "a0")["significance"].item() == "TIE"
    assert len(sigtest.read_results(tmp_path / "a.csv", where="Status=FINISHED", status=None)) == 19
