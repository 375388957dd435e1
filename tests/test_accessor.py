import inspect
import pydoc
import subprocess
import sys

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import sigtest
from tests.frames import random_results


def test_the_configuring_call_names_columns_and_sets_defaults():
    frame = random_results(3, 4, 5)
    runs = frame.rename(columns={"algorithm": "Model", "dataset": "task"}).sigtest(
        algorithm="model", dataset="task", by="dataset"
    )
    assert_frame_equal(runs.all_pairs(), frame.sigtest.all_pairs(by="dataset"))
    assert_frame_equal(runs.all_pairs(by=None), frame.sigtest.all_pairs())
    assert_frame_equal(
        runs(correction="bh").ranking(), frame.sigtest.ranking(by="dataset", correction="bh")
    )


def test_the_bare_accessor_sees_changes_and_a_configured_one_does_not():
    frame = random_results(2, 6, 2)
    bare, configured, before = frame.sigtest, frame.sigtest(), frame.sigtest.all_pairs()
    frame.loc[frame["algorithm"] == "a0", "score"] += 1
    assert bare.all_pairs()["diff_mean"][0] == pytest.approx(before["diff_mean"][0] + 1)
    assert_frame_equal(configured.all_pairs(), before)


def test_configuring_checks_at_once():
    frame = random_results(2, 6, 2)
    for runs, settings in (
        (frame, {"score": "rmse"}),
        (frame, {"test": "z"}),
        (pd.concat([frame] * 2), {}),
    ):
        with pytest.raises(sigtest.ResultsError):
            runs.sigtest(**settings)


def test_mistaken_calls_say_what_was_meant():
    runs = random_results(2, 6, 2).sigtest
    with pytest.raises(TypeError, match="Did you mean 'correction'"):
        runs.all_pairs(corection="bh")
    with pytest.raises(TypeError, match=r"results\.sigtest\(score="):
        runs.all_pairs(score="rmse")
    with pytest.raises(TypeError, match="rope"):
        runs.bayes("a0", "a1")
    with pytest.raises(sigtest.ResultsError, match="two different"):
        runs.paired("a0", "a0")


def test_completion_and_help_work_even_on_a_frame_of_something_else():
    frame = pd.DataFrame({"price": [1]})
    assert "sigtest" in dir(frame)
    assert {"paired", "plot", "style", "report"} <= set(dir(frame.sigtest))
    assert inspect.signature(frame.sigtest.paired).parameters["correction"].default == "holm"
    page = pydoc.render_doc(frame.sigtest, renderer=pydoc.plaintext)
    assert "significance_level : float" in page
    assert "**options" not in page


def test_importing_and_testing_load_no_heavy_library():
    code = "import sys, sigtest; sigtest.load_example().sigtest.all_pairs(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    heavy = {
        "matplotlib",
        "xlsxwriter",
        "jinja2",
        "scipy.stats",
        "sklearn",
        "chardet",
        "tqdm",
        "python_calamine",
    }
    assert "sigtest" in loaded
    assert not loaded & heavy


def test_results_are_the_users_to_edit(tmp_path):
    random_results(3, 6, 2).to_csv(tmp_path / "runs.csv")
    frame = sigtest.read_results(tmp_path / "runs.csv")
    runs = frame.sigtest()
    for make in (
        runs.all_pairs,
        runs.ranking,
        runs.validate,
        runs.pivot,
        runs.matrix,
        runs.coverage,
    ):
        before, edited = make().copy(), make()
        for column in range(edited.shape[1]):
            edited.iloc[0, column] = edited.iloc[-1, column]
        edited.columns.name = "mine"
        assert_frame_equal(make(), before)
    frame.loc[0, ["score", "fold"]] = 2
    assert frame["score"].max() == 2
