import itertools

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import sigtest
from tests.frames import allow_gaps, random_results, results_of, wide_means


@allow_gaps
@pytest.mark.parametrize("value", list(sigtest.PAIRS_SCHEMA.columns)[2:-2])
def test_each_cell_of_the_matrix_is_seen_from_its_row(value):
    frame = random_results(3, 30, 2, missing=0.1)
    matrix = frame.sigtest.matrix(value, correction="none")
    assert pd.isna(np.diag(matrix)).all()
    for x, y in itertools.permutations(matrix.index, 2):
        assert matrix.loc[x, y] == pytest.approx(frame.sigtest.paired(x, y)[value].item())


def test_matrices_of_parts_are_stacked():
    frame = random_results(3, 2, 5)
    stacked = frame.sigtest.matrix(by="dataset")
    assert stacked.index.names == ["dataset", "x"]
    assert_frame_equal(stacked.loc["d1"], frame.query("dataset == 'd1'").sigtest.matrix())
    with pytest.raises(sigtest.ResultsError, match="p_adjusted"):
        frame.sigtest.matrix("p")


@pytest.mark.parametrize("higher_better", [True, False])
def test_mean_rank_is_the_usual_one_on_complete_data(higher_better):
    frame = random_results(6, 15, 1, step=2**-5)
    wide = wide_means(frame)
    found = frame.sigtest.ranking(higher_better=higher_better).set_index("algorithm")
    expected = wide.rank(axis=1, ascending=not higher_better).mean()
    assert found["mean_rank"].is_monotonic_increasing
    for name, values in {"mean_rank": expected, "mean": wide.mean(), "std": wide.std()}.items():
        assert found[name].to_dict() == pytest.approx(values.to_dict())


@allow_gaps
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("test", ["auto", "nemenyi", "t"])
def test_letters_are_the_longest_runs_in_which_no_pair_differs(seed, test):
    frame = random_results(9, 40, 2, seed=seed, missing=0.05)
    ranking = frame.sigtest.ranking(test=test)
    order = ranking["algorithm"].tolist()
    verdicts = frame.sigtest.matrix("significance", test=test).loc[order, order]
    differ = verdicts.isin(["WIN", "LOSS"]).to_numpy()
    clean = [
        set(range(i, j)) for i in range(9) for j in range(i + 1, 10) if not differ[i:j, i:j].any()
    ]
    longest = [run for run in clean if not any(run < other for other in clean)]
    letters = [
        ",".join("abcdefghi"[g] for g, run in enumerate(longest) if i in run) for i in range(9)
    ]
    assert ranking["groups"].tolist() == letters
    for name, verdict in (("wins", "WIN"), ("ties", "TIE"), ("losses", "LOSS")):
        assert ranking[name].tolist() == (verdicts == verdict).sum(axis=1).tolist()
    assert ranking["rank_best"].equals(1 + ranking["losses"])
    assert ranking["rank_worst"].equals(9 - ranking["wins"])


def test_letters_go_on_after_z():
    frame = results_of({i: np.arange(30) + 100.0 * i for i in range(28)})
    assert frame.sigtest.ranking()["groups"].tolist()[24:] == ["y", "z", "aa", "ab"]


@allow_gaps
def test_ranks_with_gaps_and_an_algorithm_that_never_ran():
    nan = np.nan
    frame = results_of(
        {"a": [3, 3, 1, 1], "b": [2, 2, 2, 2], "c": [1, 9, nan, nan], "d": [nan] * 4, "e": [0] * 4}
    )
    ranking = frame.sigtest.ranking().set_index("algorithm")
    # c loses to everyone on the two datasets where it failed.
    assert ranking["mean_rank"].to_dict() == pytest.approx(
        {"a": 1.75, "b": 1.75, "c": 3, "e": 3.5, "d": nan}, nan_ok=True
    )
    assert ranking.index.tolist() == ["a", "b", "c", "e", "d"]
    assert ranking.loc["d", "groups"] == ""


@allow_gaps
def test_table_holds_each_algorithms_own_moments_and_the_verdicts_of_versus():
    frame = random_results(4, 6, 10, missing=0.1).query("algorithm != 'a0' or dataset != 'd2'")
    table = frame.sigtest.table("a1")
    for name in ("mean", "std"):
        expected = frame.pivot_table("score", "dataset", "algorithm", aggfunc=name)
        assert_frame_equal(table.xs(name, axis=1, level=1), expected)
    rows = frame.sigtest.versus("a1", by="dataset")
    assert {"WIN", "TIE"} <= set(rows["significance"])
    for row in rows.itertuples():
        assert table.loc[row.dataset, (row.x, "significance")] == row.significance
    assert table["a1", "significance"].isna().all()


def test_pivots_equal_pandas_and_coverage_tells_failed_from_absent():
    frame = random_results(3, 4, 3).sort_values(["algorithm", "dataset", "fold"]).iloc[2:].copy()
    frame.iloc[-1, -1] = np.nan
    assert_frame_equal(frame.sigtest.pivot(), wide_means(frame))
    assert_frame_equal(
        frame.sigtest.pivot("fold"),
        frame.pivot(index=["dataset", "fold"], columns="algorithm", values="score"),
    )
    assert frame.sigtest.coverage().to_numpy().tolist() == [
        ["a0", 10, 0, 2],
        ["a1", 12, 0, 0],
        ["a2", 11, 1, 0],
    ]
