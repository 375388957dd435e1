"""Memory follows the rows, and what is past a limit is refused before it is laid out."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sigtest import ResultsError
from tests.frames import allow_gaps, random_results


@allow_gaps
def test_one_pair_of_a_sparse_table_takes_memory_for_its_rows_alone():
    rng, rows = np.random.default_rng(0), np.arange(60_000)
    frame = pd.DataFrame({"algorithm": rows // 20, "dataset": rows, "score": rng.random(60_000)})
    frame.loc[20:39, "dataset"] -= 20
    tracemalloc.start()
    try:
        row = frame.sigtest.paired(0, 1).iloc[0]
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()
    expected = stats.wilcoxon(frame["score"][:20], frame["score"][20:40].to_numpy()).pvalue
    assert (row["n"], row["p_value"]) == (20, pytest.approx(expected))
    with pytest.raises(ResultsError, match="over the limit"):
        frame.sigtest.versus(0)


@pytest.mark.parametrize(
    ("limit", "most", "call"),
    [
        ("limits.MOST_CELLS", 120, lambda runs: runs.all_pairs()),
        ("analysis.leaderboards.board.MOST_AGGREGATED", 40, lambda runs: runs.leaderboard()),
        ("analysis.findings.MOST_REPORTED", 40, lambda runs: runs.report()),
        ("limits.MOST_COMPARISONS", 12, lambda runs: runs.best()),
    ],
)
def test_each_limit_admits_its_own_size_and_no_more(monkeypatch, limit, most, call):
    frame = random_results(4, 10, 3)
    monkeypatch.setattr(f"sigtest.{limit}", most)
    call(frame.sigtest)
    monkeypatch.setattr(f"sigtest.{limit}", most - 1)
    with pytest.raises(ResultsError, match=f"(limit of|at most) {most - 1}"):
        call(frame.sigtest)
