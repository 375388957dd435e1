"""A refusal gives the evidence, one question, and the keywords for each possible meaning."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from sigtest import ResultsError
from sigtest.errors import Keyword
from tests.frames import random_items, random_results

FOLDS = random_results(2, 1, 5).drop(columns="dataset")
DATASETS = random_results(2, 8, 1).drop(columns="fold")
ITEMS = random_items(2, 30).drop(columns="dataset")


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
        }
    )
    return logged.join(frame.assign(score=frame["score"] + rng.normal(0, 0.01, rows)))


def test_the_question_for_a_column_that_tells_rows_apart():
    frame = crossed(FOLDS, split_type=["leaky", "grouped"]).drop(columns="f1")
    frame = frame.rename(columns={"algorithm": "classifier", "score": "roc_auc"})
    assert str(refused(frame)).splitlines() == [
        "Each classifier has 2 rows for each fold. They differ in 'split_type' (leaky, grouped). "
        "What is it?",
        '  separate experiments, to analyse apart   by="split_type"',
        '  different datasets                       dataset="split_type"',
        '  part of what is compared                 algorithm=["classifier", "split_type"]',
        "Read so far: algorithm='classifier', fold='fold', score='roc_auc' (higher is better).",
    ]


@pytest.mark.parametrize(
    ("frame", "keywords"),
    [
        (crossed(FOLDS, k=["x", "y"]), "by dataset algorithm"),
        (crossed(FOLDS, k=[7, 11]), "by dataset algorithm repeat"),
        (crossed(FOLDS, k=["auc", "mse"]), "by dataset algorithm metric"),
        (crossed(DATASETS, k=[1, 2, 3]), "by algorithm fold run item"),
        (crossed(DATASETS, k=[0.1, 0.01]), "by algorithm"),
        (crossed(ITEMS, k=[1, 2]), "by dataset algorithm run repeat"),
    ],
)
def test_every_free_role_is_a_meaning_and_the_remedies_are_those_shown(frame, keywords):
    error = refused(frame)
    assert [name for remedy in error.remedies for name in remedy] == keywords.split()
    for remedy in error.remedies:
        assert all(str(Keyword(*keyword)) in str(error) for keyword in remedy.items())
        assert frame.sigtest(**remedy).all_pairs()["p_value"].notna().all()
    assert not any(name in str(error) for name in ("run_id", "end_time", "f1"))


@pytest.mark.parametrize("name", ["epoch", "Step", "trainer/global_step", "checkpoint"])
def test_stages_of_one_run_are_only_split_or_filtered(name):
    frame = crossed(DATASETS, **{name: [1, 2, 3]}, seed=[0, 1])
    error = refused(frame)
    assert error.remedies == [{"by": name}, {"where": [f"{name}=3"]}]
    kept = eval(str(error).splitlines()[2].partition("such as 3")[2].strip(), {"results": frame})
    assert set(kept[name]) == {3}


def test_dates_are_never_offered_as_independent():
    frame = crossed(DATASETS, day=["2024-01-01", "2024-01-02"])
    assert refused(frame).remedies == [{"by": "day"}]


def test_several_columns_are_all_shown_and_asked_about_one_at_a_time():
    frame = crossed(FOLDS, pool=["max", "sum"], lang=["en", "fr"])
    assert "'pool' (max, sum) and 'lang' (en, fr). What is 'pool'?" in str(refused(frame))
    assert refused(frame, by="pool").remedies[0] == {"by": ["pool", "lang"]}


def test_a_column_is_never_joined_to_the_dataset():
    remedies = refused(crossed(DATASETS, task=["a", "b"])).remedies
    assert not any("dataset" in remedy for remedy in remedies)


def test_rows_that_no_label_tells_apart_are_the_ones_shown():
    frame = crossed(DATASETS, pool=["max", "sum"])
    error = refused(pd.concat([frame, frame.iloc[[9]].assign(run_id="again")], ignore_index=True))
    assert "(index 9, 32)" in str(error)
    assert not error.remedies


def test_unnumbered_rows_may_be_folds_in_order_or_runs():
    numbered = FOLDS.sort_values("fold")
    bare = numbered.drop(columns="fold")
    assert refused(bare).remedies == [{"rows": "fold"}, {"rows": "run"}]
    assert_frame_equal(bare.sigtest(rows="fold").all_pairs(), numbered.sigtest.all_pairs())
    runs = numbered.rename(columns={"fold": "run"})
    assert_frame_equal(bare.sigtest(rows="run").all_pairs(), runs.sigtest.all_pairs())
    assert list(bare) == ["algorithm", "score"]


def test_folds_are_not_paired_by_order_where_one_is_lacking():
    bare = FOLDS.drop(columns="fold").iloc[1:]
    assert "one algorithm has 4 where another has 5" in str(refused(bare, rows="fold"))


def test_exact_copies_are_not_offered_as_runs():
    assert not refused(pd.concat([DATASETS, DATASETS])).remedies


def test_a_column_that_tells_only_some_rows_apart_may_not_matter():
    frame = crossed(DATASETS, gpu=["a", "b"], k=[1, 2, 3]).drop(columns="k")
    remedies = refused(frame).remedies
    assert {"ignore": "gpu"} in remedies
    assert not any("rows" in remedy for remedy in remedies)


def test_each_column_that_could_be_the_score_is_shown():
    frame = DATASETS.rename(columns={"score": "QXI"}).assign(ZZ=DATASETS["score"] * 2)
    error = refused(frame)
    assert error.remedies == [{"wide": True}, {"score": "QXI"}, {"score": "ZZ"}]
    assert "Read so far: algorithm='algorithm', dataset='dataset'." in str(error)


def test_each_column_that_could_be_the_algorithm_is_shown():
    frame = DATASETS.rename(columns={"algorithm": "who"})
    assert refused(frame).remedies == [{"algorithm": "who"}]


def test_wide_is_offered_with_the_columns_that_would_become_algorithms():
    wide = random_results(3, 6, 2).pivot(index=["dataset", "fold"], columns="algorithm")["score"]
    error = refused(wide.reset_index())
    assert "a column for each algorithm: 'a0', 'a1', 'a2'" in str(error)
    assert error.remedies == [{"wide": True}]
    numbered = wide.set_axis(["Fold 1", "Fold 2", "Fold 3"], axis=1).reset_index()
    assert refused(numbered.assign(file=[*"ab"] * 6)).remedies == [{"wide": True}]


def test_forecasts_beside_the_truth_get_no_reading_as_scores():
    forecasts = pd.DataFrame({"ds": range(6), "y": np.arange(6.0), "ets": 1.5, "naive": 9.5})
    error = refused(forecasts)
    assert "may hold predictions" in str(error)
    assert not error.remedies


def test_battles_are_named_as_such():
    battles = pd.DataFrame({"Model A": [*"xy"], "Model B": [*"yx"], "Winner": "model_a"})
    assert "does not rate battles" in str(refused(battles))


def test_one_score_for_each_algorithm_is_told_what_is_needed():
    error = refused(pd.DataFrame({"model": ["a", "b"], "accuracy": [0.6, 0.7], "seed": 0}))
    assert all(word in str(error) for word in ("one score", "item", "fold", "run"))


def test_rows_from_files_are_given_by_their_lines():
    frame = pd.concat([FOLDS, FOLDS.iloc[[1]]])
    places = [("a.csv", line) for line in range(2, 12)] + [("b.csv", 2)]
    frame.index = pd.MultiIndex.from_tuples(places, names=["file", "line"])
    assert "(line 3 of a.csv and line 2 of b.csv)" in str(refused(frame))


@pytest.mark.parametrize(
    ("frame", "role", "labels"),
    [
        (FOLDS, "fold", ["Mean", "Std"]),
        (DATASETS, "dataset", ["Average", "std"]),
        (ITEMS, "item", ["all"]),
    ],
)
def test_rows_of_totals_are_refused_with_the_filter_that_drops_them(frame, role, labels):
    totals = [frame.iloc[:2].assign(**{role: label}) for label in labels]
    results = pd.concat([frame, *totals], ignore_index=True)
    error = refused(results)
    assert f"{labels[0]!r} in the column {role!r}" in str(error)
    kept = eval(str(error).rpartition("   ")[2], {"results": results})
    assert kept["score"].tolist() == frame["score"].tolist()


def test_describe_works_on_a_table_that_would_be_refused():
    frame = pd.DataFrame(
        {"Model": [*"aabb"], "QXI": [0.5, 0.25, 0.5, None], "doc": [{"q": 1}] * 4, "lang": "en"}
    )
    assert frame.sigtest.describe().to_numpy().tolist() == [
        ["Model", "algorithm", 2, "a, b"],
        ["QXI", "ignored", 2, "0.5, 0.25"],
        ["doc", "ignored", 1, "{'q': 1}"],
        ["lang", "ignored", 1, "en"],
    ]
    told = frame.sigtest.describe(score="QXI", by="lang")
    assert told["role"].tolist() == ["algorithm", "score", "ignored", "by"]


def test_a_report_opens_with_the_reading_and_each_method_names_the_measure():
    frame = FOLDS.rename(columns={"algorithm": "model", "score": "rmse"}).assign(gpu="A100")
    opening = "Read as algorithm='model', fold='fold', score='rmse'. Ignored: 'gpu'.\n"
    assert str(frame.sigtest.report()).startswith(opening)
    runs = frame.sigtest
    for rows in (runs.all_pairs(), runs.leaderboard(), runs.best(), runs.bayes(rope=0.01)):
        assert rows["method"].str.endswith("for rmse, lower is better").all()
    assert runs.omnibus()["method"].item().endswith("for rmse")
