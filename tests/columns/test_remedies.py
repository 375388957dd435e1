"""What a refusal offers must work, and must not pass off anything as independent evidence."""

import numpy as np
import pandas as pd
import pytest

from sigtest import ResultsError
from tests.frames import random_results


def refused(frame, **settings):
    with pytest.raises(ResultsError) as refusal:
        frame.sigtest(**settings).all_pairs()
    return refusal.value


def crossed(frame, **columns):
    """The frame once for each combination, with what a tracker would log beside it."""
    for name, labels in columns.items():
        frame = frame.merge(pd.DataFrame({name: labels}), how="cross")
    rng, rows = np.random.default_rng(0), len(frame)
    logged = pd.DataFrame(
        {
            "run_id": [f"r{i}" for i in range(rows)],
            "end_time": pd.date_range("2024", periods=rows, freq="min").astype(str),
            "f1": rng.random(rows),
            "leaves": rng.permutation(rows) // 2,
        }
    )
    return logged.join(frame.assign(score=frame["score"] + rng.normal(0, 0.01, rows)))


FOLDS = random_results(2, 1, 5).drop(columns="dataset")
DATASETS = random_results(2, 8, 1).drop(columns="fold")


@pytest.mark.parametrize(
    ("frame", "first"),
    [
        (crossed(DATASETS, depth=[1, 2, 3]), {"algorithm": ["algorithm", "depth"]}),
        (crossed(DATASETS, lr=[0.1, 0.01]), {"algorithm": ["algorithm", "lr"]}),
        (
            crossed(DATASETS, pool=["max", "sum"], norm=[True, False]),
            {"algorithm": ["algorithm", "pool", "norm"]},
        ),
        (crossed(DATASETS, **{"params.seed": [7, 11]}), {"run": "params.seed"}),
        (crossed(FOLDS, trial=[7, 11]), {"repeat": "trial"}),
        (crossed(DATASETS, iteration=[1, 2, 3]), {"fold": "iteration"}),
        (crossed(FOLDS, epoch=[1, 2, 3]), {"by": "epoch"}),
        (crossed(FOLDS, id=[0, 1, 2]), {"dataset": "id"}),
        (
            random_results(2, 6, 5).rename(columns={"dataset": "source", "fold": "k"}),
            {"dataset": "source", "fold": "k"},
        ),
        (DATASETS.rename(columns={"algorithm": "who"}), {"algorithm": "who"}),
        (random_results(2, 1, 80).rename(columns={"fold": "id"}), {"item": "id"}),
    ],
)
def test_every_remedy_works_and_the_likeliest_comes_first(frame, first):
    error = refused(frame)
    assert error.remedies[0] == first
    for remedy in error.remedies:
        assert frame.sigtest(**remedy).all_pairs()["p_value"].notna().all()
        assert not any(name in str(remedy) for name in ("run_id", "end_time", "f1", "leaves"))


@pytest.mark.parametrize("name", ["id", "file", "epoch"])
def test_tasks_files_and_epochs_are_never_offered_as_repeats(name):
    remedies = refused(crossed(FOLDS, **{name: [0, 1, 2]})).remedies
    assert remedies
    assert not any(remedy.keys() & {"repeat", "run", "fold"} for remedy in remedies)


def test_folds_are_never_offered_as_part_of_a_datasets_name():
    frame = random_results(2, 6, 5).rename(columns={"dataset": "source", "fold": "k"})
    assert {remedy.get("dataset", "source") for remedy in refused(frame).remedies} == {"source"}


def test_a_column_whose_labels_no_two_algorithms_share_is_not_offered_as_a_key():
    frame = crossed(FOLDS, trial=[0, 1])
    frame["trial"] += 2 * (frame["algorithm"] == "a1")
    assert not any("repeat" in remedy for remedy in refused(frame).remedies)


def test_a_new_by_keeps_the_old_one():
    frame = crossed(FOLDS, epoch=[1, 2], lang=["en", "fr"])
    assert refused(frame, by="lang").remedies == [{"by": ["lang", "epoch"]}]


def test_rows_that_no_label_tells_apart_are_the_ones_shown():
    frame = crossed(DATASETS, pool=["max", "sum"])
    error = refused(pd.concat([frame, frame.iloc[[9]].assign(run_id="again")], ignore_index=True))
    assert "(index 9, 32)" in str(error)
    assert not error.remedies


@pytest.mark.parametrize(
    ("failure", "where"),
    [
        ({"score": np.nan, "status": "FAILED"}, "status=FINISHED"),
        ({"score": 0.1, "status": "KILLED"}, "status=FINISHED"),
        ({"score": np.nan}, "score!="),
    ],
)
def test_a_failed_run_with_a_retry_gets_a_filter(failure, where):
    finished = FOLDS.assign(status="FINISHED")
    results = pd.concat([finished.iloc[[2]].assign(**failure), finished], ignore_index=True)
    results["run"] = range(len(results))
    error = refused(results)
    assert error.remedies == [{"where": [where]}]
    kept = eval(str(error).partition(" out with ")[2].removesuffix("."), {"results": results})
    assert kept["score"].tolist() == finished["score"].tolist()


def test_the_columns_that_could_fill_a_role_are_listed_however_late_they_come():
    metrics = {f"metrics.m{i}": DATASETS["score"] + i for i in range(20)}
    labels = {"params.model": DATASETS["algorithm"], "params.data": DATASETS["dataset"]}
    error = refused(pd.DataFrame({"run_id": range(16), **metrics, **labels}))
    assert "could be 'params.model', 'params.data'" in str(error)
    assert error.remedies[0] == {
        "algorithm": "params.model",
        "dataset": "params.data",
        "score": "metrics.m0",
    }


def test_a_folder_is_the_likeliest_algorithm_and_a_hash_is_none():
    logs = (
        random_results(2, 1, 30)
        .drop(columns="dataset")
        .set_axis(["folder", "doc_id", "acc"], axis=1)
    )
    logs.insert(0, "doc_hash", logs["doc_id"].map(hex))
    logs.insert(0, "target", (logs["doc_id"] % 3).map(hex))
    error = refused(logs)
    assert error.remedies[0] == {"algorithm": "folder"}
    assert "doc_hash" not in str(error.remedies)


def test_a_table_that_looks_wide_is_told_so_first():
    wide = random_results(3, 6, 2).pivot(index=["dataset", "fold"], columns="algorithm")["score"]
    assert refused(wide.reset_index().assign(file=[*"ab"] * 6)).remedies[0] == {"wide": True}
    numbered = wide.set_axis(["Fold 1", "Fold 2", "Fold 3"], axis=1).reset_index()
    assert refused(numbered.assign(file=[*"ab"] * 6)).remedies == [{"wide": True}]


def test_one_score_for_each_algorithm_is_told_what_is_needed():
    error = refused(pd.DataFrame({"model": ["a", "b"], "accuracy": [0.6, 0.7], "seed": 0}))
    assert all(word in str(error) for word in ("one score", "item", "fold", "run"))


def test_rows_from_files_are_given_by_their_lines():
    frame = pd.concat([FOLDS, FOLDS.iloc[[1]]])
    places = [("a.csv", line) for line in range(2, 12)] + [("b.csv", 2)]
    frame.index = pd.MultiIndex.from_tuples(places, names=["file", "line"])
    assert "(line 3 of a.csv and line 2 of b.csv)" in str(refused(frame))
