import numpy as np
import pytest
from scipy import stats
from sklearn.datasets import load_wine
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.model_selection import GridSearchCV

import sigtest
from sigtest import ResultsError
from tests.frames import allow_gaps, random_items, random_results, random_runs, results_of

DESIGNS = {
    "folds": random_results(4, 1, 5, repeats=4),
    "few datasets": random_results(4, 5, 2),
    "many datasets": random_results(4, 20, 2),
    "runs": random_runs([3, 5, 4, 6]),
    "suite": random_runs([3, 5, 4, 6], 3),
    "right or wrong": random_items(4, 200, binary=True),
    "clusters": random_items(4, 80, clusters=12),
}
each_design = pytest.mark.parametrize("frame", DESIGNS.values(), ids=DESIGNS)


@each_design
@pytest.mark.parametrize("higher_better", [True, False])
def test_p_is_k_minus_one_times_the_smallest_one_sided_p_of_a_rival(frame, higher_better):
    runs = frame.sigtest(higher_better=higher_better)
    rows = runs.best()
    assert rows["mean"].tolist() == sorted(rows["mean"], reverse=higher_better)
    assert rows["recommended"].tolist() == [True, False, False, False]
    assert rows["good_enough"].isna().all()
    for row in rows.itertuples():
        rivals = runs.versus(row.algorithm, alternative="greater" if higher_better else "less")
        assert row.p_value == pytest.approx(min(3 * rivals["p_value"].min(), 1))
        assert row.could_be_best == (row.p_value >= 0.05)
        assert row.shortfall == pytest.approx(abs(rows["mean"][0] - row.mean))


@each_design
def test_the_bound_is_the_one_sided_interval_at_a_share_of_the_level(frame):
    rows = frame.sigtest.best(margin=1)
    test = "t" if frame is DESIGNS["many datasets"] else "auto"
    for row in rows[1:].itertuples():
        options = {"alternative": "less", "significance_level": 0.05 / 3, "test": test}
        pair = frame.sigtest.paired(rows["algorithm"][0], row.algorithm, **options)
        assert row.shortfall_high == pytest.approx(pair["ci_high"].item())
        assert row.good_enough == (row.shortfall_high < 1)


def test_the_cheapest_that_is_shown_to_be_good_enough_is_recommended():
    base, wobble = np.linspace(0.8, 0.9, 10), np.tile([0.001, -0.001], 5)
    scores = {
        "top": base,
        "near": base - 0.003 + wobble,
        "noisy": base - 0.003 + 50 * wobble,
        "poor": base - 0.1 + wobble,
    }
    frame, costs = results_of(scores, "fold"), {"top": 9, "near": 3, "noisy": 2, "poor": 1}
    frame["seconds"] = frame["algorithm"].map(costs)
    for cost in (costs, "seconds"):
        for margin, chosen in ((0.001, "top"), (0.01, "near"), (0.2, "poor")):
            rows = frame.sigtest.best(margin, cost).set_index("algorithm")
            assert rows.index[rows["recommended"]].tolist() == [chosen]
            assert rows["cost"].to_dict() == costs
    bound = 0.003 + stats.t.isf(0.05 / 3, 9) * wobble.std(ddof=1) * np.sqrt(1 / 10 + 1 / 9)
    assert rows.loc["near", "shortfall_high"] == pytest.approx(bound)


def test_a_candidate_with_the_leaders_very_scores_is_good_enough():
    base = np.linspace(0.8, 0.9, 5)
    rows = results_of({"big": base, "small": base}, "fold").sigtest.best(
        0.01, {"big": 2, "small": 1}
    )
    assert rows.query("recommended")["algorithm"].item() == "small"


@allow_gaps
def test_an_algorithm_that_fails_or_was_hardly_run_is_not_recommended():
    base, nan = np.linspace(0.5, 0.9, 12), np.nan
    scores = {
        "steady": base,
        "flaky": np.where(base < 0.75, nan, base + 0.01 + base / 1000),
        "once": [nan] * 11 + [1.0],
        "dead": [nan] * 12,
    }
    rows = results_of(scores).sigtest.best(0.5, dict.fromkeys(scores, 1) | {"steady": 5})
    assert rows.query("recommended")["algorithm"].item() == "steady"
    assert rows["good_enough"].sum() == 1
    rows = rows.set_index("algorithm")
    assert rows["could_be_best"].isna().to_dict() == {name: name == "once" for name in scores}
    assert not rows.loc["dead", "could_be_best"]


def test_a_grid_search_gives_its_cheapest_good_model():
    grid = {"n_estimators": [1, 20, 100]}
    search = GridSearchCV(ExtraTreesClassifier(random_state=0), grid).fit(
        *load_wine(return_X_y=True)
    )
    rows = sigtest.from_cv_results(search).sigtest.best(margin=0.1, cost="fit_time")
    assert rows.query("recommended")["algorithm"].item() == "n_estimators=20"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"cost": {"a0": 1}}, "needs margin="),
        ({"margin": 1, "cost": {"a0": 1}}, "no number for 'a1'"),
        ({"margin": 1, "cost": "time"}, "no column 'time'"),
        ({"margin": -1}, "margin="),
        ({"test": "nemenyi"}, "one-sided"),
    ],
)
def test_bad_arguments_are_refused(options, words):
    with pytest.raises(ResultsError, match=words):
        random_results(2, 4, 2).sigtest.best(**options)
