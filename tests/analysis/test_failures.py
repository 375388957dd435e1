"""A failure never helps, and it withholds the verdicts that it could undo."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.frames import allow_gaps, random_items, random_results, random_runs, results_of

pytestmark = allow_gaps
NAN = np.nan
# "oak" wins on six datasets and crashes on six.
CRASHES = results_of({"oak": [*np.linspace(0.82, 0.83, 6), *[NAN] * 6], "elm": [0.8] * 12})
# "oak" is right where it answers, which is half of the time.
SILENT = results_of({"oak": [1] * 20 + [NAN] * 20, "elm": [0, 0, 1, 1] * 10}, "item")


def with_failures(frame, seed):
    failed = np.random.default_rng(seed).random(len(frame)) < 0.15
    return frame.assign(score=frame["score"].mask(failed))


def designs(seed):
    frames = [
        random_results(3, 12, 1, seed=seed).drop(columns="fold"),
        random_results(3, 4, 5, seed=seed),
        random_runs([4, 4, 5], 3, seed=seed),
        random_items(3, 60, seed=seed),
        random_items(3, 60, binary=True, seed=seed),
        random_items(3, 30, datasets=3, runs=2, seed=seed),
    ]
    return [with_failures(frame, seed) for frame in frames]


def estimates(rows):
    return dict(zip(rows["algorithm"], rows["estimate"], strict=True))


@pytest.mark.parametrize("higher_better", [True, False])
@pytest.mark.parametrize("seed", range(8))
def test_a_failed_run_gets_no_more_than_its_algorithm_earned_or_a_rival_scored(seed, higher_better):
    frame = with_failures(random_results(3, 4, 5, seed=seed), seed)
    sign = 1 if higher_better else -1
    given = sign * frame.pivot(index=["dataset", "fold"], columns="algorithm", values="score")
    filled = sign * frame.sigtest.pivot("fold", missing="worst", higher_better=higher_better)
    filled = filled.where(given.isna().to_numpy())
    assert filled.notna().any(axis=None)
    assert not filled.gt(given.min(axis=1).to_numpy(), axis=0).any(axis=None)
    assert not (filled.to_numpy() > given.groupby("dataset").transform("min").to_numpy()).any()


@pytest.mark.parametrize("seed", range(8))
def test_counting_failures_never_turns_a_tie_into_a_win(seed):
    for frame in designs(seed):
        guarded, dropped = (frame.sigtest.all_pairs(missing=how) for how in ("auto", "drop"))
        assert not (guarded["p_adjusted"] < dropped["p_adjusted"] * (1 - 1e-9)).any()
        decided = guarded["significance"].isin(["WIN", "LOSS"])
        assert guarded["significance"][decided].equals(dropped["significance"][decided])


@pytest.mark.parametrize("seed", range(8))
def test_no_shortfall_is_negative(seed):
    for frame in designs(seed):
        assert not (frame.sigtest.best()["shortfall"] < 0).any()


def test_an_unanswered_question_is_wrong():
    assert estimates(SILENT.sigtest.leaderboard()) == {"oak": 0.5, "elm": 0.5}
    as_errors = SILENT.assign(score=1 - SILENT["score"]).sigtest(higher_better=False)
    assert estimates(as_errors.leaderboard()) == {"oak": 0.5, "elm": 0.5}


@pytest.mark.parametrize("higher_better", [True, False])
def test_a_failed_run_loses_in_every_count_of_wins(higher_better):
    frame = CRASHES.assign(score=CRASHES["score"] * (1 if higher_better else -1))
    runs = frame.sigtest(higher_better=higher_better)
    assert estimates(runs.leaderboard("win_rate")) == {"oak": 0.5, "elm": 0.5}
    assert estimates(runs.leaderboard("elo")) == pytest.approx({"oak": 1000, "elm": 1000})
    assert runs.ranking()["mean_rank"].tolist() == [1.5, 1.5]
    assert runs.probability_of_improvement("oak", "elm")["probability"].item() == 0.5


def test_an_algorithm_that_never_finished_has_earned_no_mean():
    rows = results_of({"oak": [NAN] * 3, "elm": [0.8, 0.7, 0.9]}).sigtest.leaderboard()
    assert estimates(rows) == pytest.approx({"elm": 0.8, "oak": NAN}, nan_ok=True)


@pytest.mark.parametrize("frame", [CRASHES, SILENT], ids=["datasets", "items"])
def test_failures_withhold_every_finding_in_favour_of_the_one_that_failed(frame):
    def findings(runs):
        return [
            runs.paired("oak", "elm")["significance"].item() == "WIN",
            runs.bayes("oak", "elm", rope=0.002)["decision"].item() != "undecided",
            runs.omnibus()["significant"].item(),
            not runs.best()["could_be_best"].all(),
        ]

    assert findings(frame.sigtest(missing="drop")) == [True] * 4
    assert findings(frame.sigtest) == [False] * 4


def test_the_failed_items_of_the_better_one_are_tested_as_wrong_answers():
    frame = results_of({"oak": [1] * 36 + [NAN] * 4, "elm": [0, 1] * 20}, "item")
    row = frame.sigtest.paired("oak", "elm").iloc[0]
    assert row["p_value"] == pytest.approx(stats.binomtest(18, 18).pvalue)
    assert row["p_adjusted"] == pytest.approx(stats.binomtest(18, 20).pvalue)


def test_an_algorithm_that_crashes_is_not_equivalent_to_one_that_does_not():
    close = 0.8 + np.random.default_rng(0).normal(0, 0.001, 8)
    runs = results_of({"oak": [*close, *[NAN] * 4], "elm": [0.8] * 12}).sigtest
    assert runs.equivalence(margin=0.01, missing="drop")["equivalent"].item()
    assert runs.bayes(rope=0.01, missing="drop")["decision"].item() == "equivalent"
    row = runs.equivalence(margin=0.01).iloc[0]
    assert not row["equivalent"]
    assert "once failed datasets or items count as losses" in row["note"]
    assert runs.bayes(rope=0.01)["decision"].item() == "undecided"


def test_with_failures_the_omnibus_test_is_significant_only_if_a_pair_is():
    rng = np.random.default_rng(0)
    scores = {name: rng.normal(0.8, 0.01, 20) for name in ("ash", "elm", "fir")}
    runs = results_of(scores | {"oak": [0.9] * 10 + [NAN] * 10}).sigtest
    assert runs.omnibus(missing="drop")["significant"].item()
    assert set(runs.all_pairs()["significance"]) == {"TIE"}
    assert not runs.omnibus()["significant"].item()


@pytest.mark.parametrize("names", ["abc", "bac", "cba"])
def test_leaders_that_are_exactly_level_are_all_good_enough(names):
    first = np.array([0.9, 0.7, 0.8, 0.6])
    frame = results_of(dict(zip(names, [first, first[::-1], first - 0.3], strict=True)))
    rows = frame.sigtest.best(margin=0.01).set_index("algorithm")
    assert rows.loc[list(names), "good_enough"].tolist() == [True, True, False]


def test_where_own_means_would_contradict_the_order_the_ranking_shows_what_it_goes_by():
    complete = results_of({"oak": [1, 1, 1, 0, 0, 0], "elm": [1, 1, 0, 0, 0, 0]}, "item")
    assert "mean_difference" not in complete.sigtest.ranking()
    rows = complete.query("algorithm == 'oak' or item < 3").sigtest.ranking()
    expected = {"algorithm": ["oak", "elm"], "mean": [1 / 2, 2 / 3]}
    expected["mean_difference"] = [1 / 3, -1 / 3]
    pd.testing.assert_frame_equal(rows[list(expected)], pd.DataFrame(expected), check_dtype=False)


@pytest.mark.parametrize(("scores", "top"), [([0, 100], 100), ([0.4, 0.9], 1)])
def test_a_failed_item_of_a_share_scores_nothing(scores, top):
    frame = results_of({"oak": [top] * 2 + [NAN] * 8, "elm": scores * 5}, "item")
    rows = frame.rename(columns={"score": "f1"}).sigtest.leaderboard()
    assert estimates(rows)["oak"] == pytest.approx(0.2 * top)


def test_a_ranking_by_the_mean_charges_each_algorithm_with_its_own_failures():
    rng = np.random.default_rng(5)
    scores = {
        name: 1.0 * (rng.random(200) < p) for name, p in zip("abc", (0.6, 0.75, 0.62), strict=True)
    }
    scores["a"][rng.random(200) < 0.3] = scores["c"][rng.random(200) < 0.7] = NAN
    rows = results_of(scores, "item").sigtest.ranking()
    means = np.nan_to_num([scores[name] for name in "bac"]).mean(axis=1)
    assert rows["algorithm"].tolist() == list("bac")
    assert rows["mean_difference"].tolist() == pytest.approx(1.5 * (means - means.mean()))


def test_a_reports_ranking_shows_the_differences_that_it_goes_by():
    frame = results_of({"oak": [1, 1, 1, 0, 0, 0], "elm": [1, 1, 0]}, "item")
    text = str(frame.sigtest.report(sections=["ranking"]))
    assert re.search(r"Difference.*\noak .*0\.333.*\nelm .*[-−]0\.333", text)


def test_a_score_on_another_scale_never_stands_in_for_a_failed_run():
    frame = results_of({"oak": [NAN, 200, 20_000], "elm": [1, 100, 10_000]}).assign(metric="rmse")
    assert frame.sigtest.pivot(missing="worst")["oak"].tolist() == [1, 200, 20_000]
