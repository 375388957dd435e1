"""Leaderboards of public tables, against rliable, fev, bencheval and statsmodels."""

import numpy as np
import pytest

import sigtest
from tests.frames import profile_rows

RLIABLE = ["mean", "median", "iqm", "optimality_gap"]
NAIVE = "Seasonal Naive"


def by_name(rows):
    rows = rows.assign(width=rows["ci_high"] - rows["ci_low"])
    return rows.set_index(["aggregate", "algorithm"])


@pytest.fixture(scope="module")
def atari(public):
    return public("atari100k").sigtest()


def test_atari_aggregates_are_rliables(atari, reference):
    rows = by_name(atari.leaderboard(RLIABLE))
    for aggregate, name, value in reference("atari100k", f"({'|'.join(RLIABLE)}) (.+)", 24):
        assert rows.loc[(aggregate, name), "estimate"] == value


def test_atari_intervals_are_rliables_with_many_runs_and_wider_with_few(atari, reference):
    rows = by_name(atari.leaderboard(RLIABLE, over="runs"))
    for aggregate, name, width in reference("atari100k", r"interval width of (\w+) (.+)", 24):
        ours = rows.loc[(aggregate, name), "width"]
        if aggregate == "median":  # where the bootstrap is too narrow even with many runs
            assert 1 < ours / width.expected < 2.2
        elif name in ("DIAMOND", "IRIS", "SimPLe"):
            assert 1.1 < ours / width.expected < 1.5
        else:
            assert ours == width


def test_atari_probabilities_of_improvement_are_rliables(atari, reference):
    rows = atari.probability_of_improvement().set_index(["x", "y"])
    for x, y, value in reference("atari100k", r"probability_of_improvement (.+) \| (.+)", 15):
        if (x, y) in [("DrQ(eps)", "SPR"), ("IRIS", "SPR")]:
            # rliable ranks returns such as 394 and 394.00000000000006 apart, which here are tied.
            value = pytest.approx(value.expected, abs=4e-5)
        assert rows.loc[(x, y), "probability"] == value


def test_atari_profiles_are_rliables(atari, reference):
    rows = profile_rows(atari, [0, 0.25, 0.5, 1, 2]).set_index(["threshold", "algorithm"])
    for threshold, name, value in reference("atari100k", r"profile\(tau=(.+?)\) (.+)", 30):
        assert rows.loc[(float(threshold), name), "share"] == value


def test_normalize_turns_raw_atari_returns_into_the_scores(atari, public):
    raw = public("atari100k").drop(columns="score").sigtest(score="raw", higher_better=True)
    anchors = public("atari100k_normalisation").set_index("dataset")
    ours, theirs = raw.leaderboard(RLIABLE, normalize=anchors), atari.leaderboard(RLIABLE)
    assert ours["algorithm"].tolist() == theirs["algorithm"].tolist()
    numbers = ["estimate", "ci_low", "ci_high"]
    np.testing.assert_allclose(ours[numbers], theirs[numbers], rtol=1e-6)
    with pytest.raises(sigtest.ResultsError, match=r"1 is the target.*normalize="):
        raw.leaderboard("optimality_gap")


def test_fev_bench_is_fevs_and_benchevals(public, reference):
    fev = public("fev_bench").sigtest(score="SQL", higher_better=False, fallback=NAIVE)
    names = ["win_rate", "skill", "elo", "improvability"]
    rows = by_name(fev.leaderboard(names, baseline=NAIVE))
    for aggregate, name, value in reference("fev_bench", r"SQL (\w+) (.+)", 120):
        assert rows.loc[(aggregate, name), "estimate"] == value
    for name, width in reference("fev_bench", "interval width of SQL skill (.+)", 30):
        assert rows.loc[("skill", name), "width"] == width
    assert rows.loc["skill", "filled"].sum() == 15


def test_mmlu_pro_intervals_are_wilsons(public, reference):
    rows = public("mmlu_pro_items").sigtest.leaderboard().set_index("algorithm")
    for end, name, value in reference("mmlu_pro_items", "wilson (low|high) (.+)", 24):
        assert rows.loc[name, f"ci_{end}"] == value
    assert rows["note"].str.contains("lacks").sum() == 3


def test_the_bakeoff_keeps_the_datasets_that_all_have(public):
    rows = public("tsc_bakeoff").sigtest.leaderboard()
    assert (rows["algorithm"][0], set(rows["n"])) == ("HC2", {112})
    assert rows["note"].str.contains("30 datasets left out").all()
