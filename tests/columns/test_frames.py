import os
import subprocess
import sys
import tracemalloc
from unittest import mock

import numpy as np
import pandas as pd
import pandera.errors
import pytest
from pandas.testing import assert_frame_equal

import sigtest
from sigtest import ResultsError
from sigtest.columns.labels import encode
from tests.frames import allow_gaps, random_results


@pytest.fixture
def frame():
    return random_results(3, 7, 2).sort_values(["algorithm", "dataset", "fold"], ignore_index=True)


def with_cell(frame, column, value, row=3):
    changed = frame.astype({column: object})
    changed.at[row, column] = value
    return changed


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda f: f.drop(columns="score"), "no 'score' column"),
        (lambda f: f.drop(columns=["dataset", "fold"]), "no 'dataset' or 'fold'"),
        (lambda f: f.set_index("algorithm"), "reset_index"),
        (lambda f: f.pivot_table("score", "dataset", "algorithm"), "from_wide"),
        (lambda f: pd.DataFrame(), "no 'algorithm'"),
        (lambda f: f.iloc[:0], "no rows"),
        (lambda f: f.assign(Score=1), "2 columns could be 'score'"),
        (lambda f: with_cell(f, "algorithm", None), r"'algorithm' is empty on 1 row.*index 3"),
        (lambda f: with_cell(f, "dataset", "  "), "'dataset' is empty"),
        (lambda f: with_cell(f, "dataset", ["d0"]), "cannot be labels"),
        (lambda f: with_cell(f, "score", "oom"), r"not a number.*'oom'.*index 3"),
        (lambda f: with_cell(f, "score", np.inf), r"infinite.*index 3"),
        (
            lambda f: f.assign(score=np.inf).set_axis(["row"] * 42),
            "infinite on 42 rows.*index 'row'",
        ),
        (lambda f: f.assign(score=-np.inf).set_index(["fold", "dataset"], drop=False), "infinite"),
        (lambda f: f.assign(score=pd.Timedelta(1)), "plain numbers"),
        (lambda f: f.assign(n_train=0, n_test=1), "positive size"),
        (
            lambda f: pd.concat([f, f.iloc[[3]]]),
            "algorithm='a0', dataset='d1', fold=1.*never averaged",
        ),
        (
            lambda f: pd.concat([f.assign(t=range(42), rs=0), f.assign(t=range(50, 92), rs=1)]),
            "differ in 'rs'",
        ),
        (lambda f: with_cell(f, "dataset", "D1."), "'D1.' and 'd1'"),
        (lambda f: with_cell(f, "fold", "1"), "typed two ways"),
        (lambda f: with_cell(f, "algorithm", "caf\udce9"), "never decoded"),
        (
            lambda f: sigtest.from_wide(
                pd.DataFrame({"a": [1, None], "b": [None, 2]}, ["Iris", "iris"])
            ),
            "typed two ways",
        ),
        (lambda f: f[f["algorithm"] == "a0"], "nothing to compare"),
    ],
)
def test_refusals_name_their_cause(frame, spoil, words):
    spoiled = spoil(frame)
    before = spoiled.copy()
    with pytest.raises(ResultsError, match=words):
        spoiled.sigtest.all_pairs()
    assert_frame_equal(spoiled, before)


def test_names_that_look_alike_but_meet_on_a_key_are_different(frame):
    assert len(frame.replace("a1", "A0").sigtest.all_pairs()) == 3


@pytest.mark.parametrize(
    "labels",
    [
        pd.array([10, 2, 1], dtype="Int8"),
        pd.array(["c", "b", "a"], dtype="string[pyarrow]"),
        pd.Categorical(["x", "y", "z"], categories=["z", "unused", "y", "x"]),
        pd.Series([("b", 2), ("b", 1), ("a", 9)]).array,
        pd.Series(["text", 2.5, 1], dtype=object).array,
        pd.to_datetime(["2022", "2021", "2020"]).array,
        pd.Series([0.3, 0.2, 0.1]).array,
    ],
    ids=lambda labels: str(labels.dtype),
)
def test_labels_come_back_as_they_went_in_and_in_order(frame, labels):
    relabelled = frame.assign(algorithm=labels.take(np.repeat([2, 1, 0], 14)))
    rows = relabelled.sigtest.all_pairs()
    assert rows["x"].dtype == relabelled["algorithm"].dtype
    assert rows["x"].tolist() == [labels[2], labels[2], labels[1]]
    assert rows["p_value"].equals(frame.sigtest.all_pairs()["p_value"])
    assert relabelled.sigtest.paired(labels[2], labels[1])["p_value"][0] == rows["p_value"][0]
    assert str(labels[0]) in str(relabelled.sigtest.report(labels[1]))
    assert relabelled.sigtest.table(labels[0]).shape == (7, 9)
    assert relabelled.sigtest.matrix().shape == (3, 3)


@allow_gaps
@pytest.mark.parametrize("empty", [None, pd.NA, "", " "])
def test_every_kind_of_empty_score_is_a_failed_run(frame, empty):
    assert_frame_equal(
        with_cell(frame, "score", empty).sigtest.all_pairs(), frame.drop(3).sigtest.all_pairs()
    )


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float32[pyarrow]", "Sparse[float32]"])
def test_single_precision_ties_survive_the_frame_and_validation(dtype):
    frame = random_results(3, 14, 1, step=0.02)
    single = frame.astype({"score": dtype})
    for runs in (single, single.sigtest.validate()):
        assert runs.sigtest.all_pairs()["p_value"].equals(frame.sigtest.all_pairs()["p_value"])


def test_a_failure_with_no_metric_does_not_make_its_algorithm_vanish(frame):
    frame = frame.assign(metric="auc")
    frame.loc[frame["algorithm"] == "a2", ["score", "metric"]] = None
    rerun = frame.iloc[[0]].assign(score=np.nan, metric=pd.Series(dtype=frame["metric"].dtype))
    with pytest.warns(sigtest.MissingResultsWarning, match="'a2'"):
        rows = pd.concat([frame, rerun]).sigtest.all_pairs()
    assert rows["significance"].isna().tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("rows", "label"), [("algorithm == 'a2'", "fold"), ("dataset == 'd2'", "metric")]
)
def test_failures_with_empty_labels_are_still_counted(frame, rows, label):
    frame = frame.assign(metric="auc").astype({"fold": float})
    failed = frame.eval(rows)
    frame.loc[failed, ["score", label]] = None
    assert frame.sigtest.coverage()[["failed", "absent"]].sum().sum() == failed.sum()
    with pytest.warns(sigtest.MissingResultsWarning):
        frame.sigtest.all_pairs()


def test_labels_with_no_natural_order_still_get_one(frame):
    frame["algorithm"] = [frozenset([name]) for name in frame["algorithm"]]
    assert_frame_equal(frame[::-1].sigtest.all_pairs(), frame.sigtest.all_pairs())


@allow_gaps
def test_a_dataset_on_which_everything_failed_is_as_good_as_absent():
    frame = random_results(2, 3, 5)
    for kept in ("d0", "d1", "d2"):
        failed = frame.assign(score=frame["score"].where(frame["dataset"] == kept))
        assert_frame_equal(failed.sigtest.all_pairs(), failed.dropna().sigtest.all_pairs())


@pytest.mark.parametrize(
    ("change", "options", "ratio"),
    [
        (lambda f: f, {}, "0.25"),
        (lambda f: f.assign(fold=f["repeat"] * 5 + f["fold"]), {}, "0.25"),
        (lambda f: f.assign(n_train=70 + f["fold"] * 5, n_test=30 - f["fold"] * 2.5), {}, "0.3125"),
        (lambda f: f.assign(n_train=70, n_test=35), {"n_train": 3, "n_test": 1}, "0.3333"),
        (lambda f: f.assign(n_train=np.nan, n_test=np.nan), {}, "0.25"),
        (lambda f: f.assign(train=70, test=35), {"n_train": "train", "n_test": "test"}, "0.5"),
    ],
)
def test_the_ratio_comes_from_options_then_sizes_then_folds(change, options, ratio):
    runs = change(random_results(2, 1, 5, repeats=3)).sigtest(**options)
    assert f"ratio {ratio};" in runs.all_pairs()["method"].item()


@pytest.mark.parametrize("frame", [random_results(2, 1, 11), random_results(2, 1, 1, repeats=5)])
def test_an_unknown_ratio_is_refused_with_three_remedies(frame):
    with pytest.raises(ResultsError, match=r'repeat=.*n_train= and n_test=.*test="t"'):
        frame.sigtest.all_pairs()
    assert frame.sigtest.all_pairs(test="t")["p_value"].notna().all()


def test_the_public_schema_passes_sound_frames_unchanged(frame):
    items = frame.rename(columns={"dataset": "item", "fold": "run"}).assign(cluster="c")
    for sound in (frame, items, frame.assign(cluster=None)):
        assert_frame_equal(sigtest.RESULTS_SCHEMA.validate(sound), sound)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda f: with_cell(f, "score", np.inf),
        lambda f: with_cell(f, "score", "oom"),
        lambda f: with_cell(f, "fold", None),
        lambda f: with_cell(f, "dataset", " "),
        lambda f: with_cell(f, "dataset", "D1"),
        lambda f: pd.concat([f, f.iloc[[3]]]),
        lambda f: f.iloc[:0],
        lambda f: f[["score"]],
        lambda f: f.drop(columns=["dataset", "fold"]),
        lambda f: f.rename(columns={"fold": "item"}).assign(cluster=f["algorithm"]),
    ],
)
def test_the_public_schema_refuses_what_the_accessor_refuses(frame, spoil):
    with pytest.raises(ResultsError):
        spoil(frame).sigtest.validate()
    with pytest.raises((pandera.errors.SchemaError, pandera.errors.SchemaErrors)):
        sigtest.RESULTS_SCHEMA.validate(spoil(frame))


def test_the_schema_runs_on_every_bare_call_and_once_for_a_configured_object(frame):
    schema = type(sigtest.RESULTS_SCHEMA)
    with mock.patch.object(schema, "validate", autospec=True, side_effect=schema.validate) as spy:
        frame.sigtest.all_pairs()
        frame.sigtest.ranking()
        runs = frame.sigtest()
        runs.all_pairs()
        runs.all_pairs(by="dataset")
    assert sum(call.args[0] is sigtest.RESULTS_SCHEMA for call in spy.call_args_list) == 3


@pytest.mark.parametrize("labels", [[3, 0, 7], [-1, 5, 2], [10**12, 4, 0]])
def test_whole_numbers_are_coded_in_order_however_far_apart(labels):
    column = pd.Series(labels * 3)
    coded = encode(column)
    assert coded.of(slice(None)).tolist() == sorted(labels)
    assert coded.of(coded.codes).tolist() == column.tolist()


def test_other_columns_cannot_trip_pandera(frame):
    assert_frame_equal(
        frame.assign(dask=1, junk=[[]] * 42).sigtest.all_pairs(), frame.sigtest.all_pairs()
    )


def test_the_environment_cannot_switch_validation_off():
    code = "import sigtest; sigtest.load_example().assign(score=float('inf')).sigtest.all_pairs()"
    off = {"PANDERA_VALIDATION_ENABLED": "False", "PANDERA_VALIDATION_DEPTH": "SCHEMA_ONLY"}
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | off, capture_output=True, text=True
    )
    assert "ResultsError: The column 'score' is infinite" in done.stderr


@pytest.mark.parametrize(
    ("datasets", "words"), [(np.arange(20_000), "over the limit"), (0, "5,000,000")]
)
def test_input_past_a_limit_is_refused_before_it_is_allocated(datasets, words):
    frame = pd.DataFrame({"algorithm": np.arange(20_000), "dataset": datasets, "score": 0.5})
    tracemalloc.start()
    try:
        with pytest.raises(ResultsError, match=words):
            frame.sigtest.all_pairs()
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()


def test_parts_with_different_algorithms_do_not_count_against_the_limit():
    rows = np.arange(60_000)
    frame = pd.DataFrame(
        {"algorithm": rows // 2, "dataset": rows // 4, "fold": rows % 2, "score": rows**0.5}
    )
    assert len(frame.sigtest.all_pairs(by="dataset")) == 15_000


def test_a_third_algorithms_gaps_do_not_move_the_ratio():
    frame = random_results(3, 1, 5).assign(
        n_train=lambda f: 70 + 5 * f["fold"], n_test=lambda f: 30 - 5 * f["fold"]
    )
    holed = frame.query("algorithm != 'a2' or fold > 1")
    assert_frame_equal(holed.sigtest.paired("a0", "a1"), frame.sigtest.paired("a0", "a1"))
