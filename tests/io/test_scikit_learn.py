from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn import model_selection as ms
from sklearn.datasets import make_classification
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import make_scorer, zero_one_loss
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier

import sigtest
from sigtest import ResultsError, from_cross_validate, from_cv_results
from tests.frames import allow_gaps

X, Y = make_classification(120, random_state=0)
TREE = DecisionTreeClassifier(random_state=0)


def search(grid=None, model=TREE, **options):
    return ms.GridSearchCV(model, grid or {"max_depth": [1, None]}, **options).fit(X, Y)


@pytest.mark.parametrize(
    ("cv", "n_train", "n_test"),
    [
        (ms.RepeatedStratifiedKFold(n_splits=4, n_repeats=3, random_state=0), 3, 1),
        (None, 4, 1),
        (12, 11, 1),
        (ms.ShuffleSplit(12, test_size=0.3, random_state=0), 7, 3),
        (ms.StratifiedShuffleSplit(5, random_state=0), 9, 1),
        (list(ms.TimeSeriesSplit(3).split(X)), 60, 30),
    ],
)
def test_a_search_goes_to_all_pairs_with_the_right_ratio(cv, n_train, n_test):
    fitted = search(cv=cv)
    scores = np.array([fitted.cv_results_[f"split{i}_test_score"] for i in range(fitted.n_splits_)])
    expected = sigtest.corrected_paired_t_test(*scores.T, n_train, n_test)
    row = from_cv_results(fitted).sigtest.all_pairs(test="corrected_t").iloc[0]
    assert (row["x"], row["y"]) == ("max_depth=1", "max_depth=None")
    assert row["p_value"] == pytest.approx(expected.p_value)


@pytest.mark.parametrize(
    "cv",
    [
        ms.TimeSeriesSplit(5),
        ms.ShuffleSplit(5, test_size=30, random_state=0),
        ms.GroupShuffleSplit(5, test_size=0.2, random_state=0),
    ],
)
def test_splits_of_unknown_size_are_not_taken_for_folds(cv):
    with pytest.raises(ResultsError, match="n_train="):
        from_cv_results(search().cv_results_, cv=cv).sigtest.all_pairs()


def test_the_results_and_their_csv_give_the_same_rows(tmp_path):
    grid = [
        {"clf": [TREE], "clf__max_depth": [2, None], "clf__criterion": ["gini"]},
        {"clf": [RidgeClassifier()], "clf__alpha": [0.123456789]},
    ]
    table = search(grid, Pipeline([("clf", TREE)])).cv_results_
    pd.DataFrame(table).to_csv(tmp_path / "cv.csv")
    expected = from_cv_results(table)
    assert expected["algorithm"].unique().tolist()[1:] == [
        "clf=DecisionTreeClassifier, criterion=gini, max_depth=None",
        "clf=RidgeClassifier, alpha=0.1235",
    ]
    for source in (pd.DataFrame(table), tmp_path / "cv.csv", pd.read_csv(tmp_path / "cv.csv")):
        assert_frame_equal(from_cv_results(source), expected)


def test_candidates_never_share_a_name():
    names = from_cv_results(search({"alpha": [1.00001, 1.00002, 1.00002]}, RidgeClassifier()))[
        "algorithm"
    ]
    assert names.unique().tolist() == ["alpha=1.00001", "alpha=1.00002", "alpha=1.00002 #2"]


def test_scorers_are_metrics_and_a_negated_loss_stays_higher_is_better():
    frame = from_cv_results(
        search(scoring={"acc": "accuracy", "brier": "neg_brier_score"}, refit=False)
    )
    rows = frame.sigtest.all_pairs()
    assert rows["metric"].tolist() == ["acc", "neg_brier"]
    assert rows["method"].str.endswith("higher is better").all()


@allow_gaps
@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::sklearn.exceptions.FitFailedWarning")
def test_failed_fits_are_failed_runs():
    frame = from_cv_results(search({"max_depth": [-1, 1, 2]}))
    assert frame.sigtest.coverage()["failed"].tolist() == [5, 0, 0]


def test_a_halving_search_pairs_only_within_a_round():
    grid = {"max_depth": [1, 2, 3, 4]}
    fitted = ms.HalvingGridSearchCV(TREE, grid, factor=2, min_resources=60, random_state=0).fit(
        X, Y
    )
    rows = from_cv_results(fitted).sigtest.all_pairs()
    assert rows.groupby("metric").size().to_dict() == {
        "score (round 0, 60 resources)": 6,
        "score (round 1, 120 resources)": 1,
    }


def test_cross_validate_carries_sizes_and_checks_the_splits():
    def run(model, seed):
        cv = ms.ShuffleSplit(12, test_size=40, random_state=seed)
        return ms.cross_validate(model, X, Y, cv=cv, return_indices=True)

    runs = {"tree": run(TREE, 0), "bayes": run(GaussianNB(), 0)}
    expected = sigtest.corrected_paired_t_test(*(r["test_score"] for r in runs.values()), 80, 40)
    rows = from_cross_validate(runs).sigtest.all_pairs(test="corrected_t")
    assert rows["p_value"].item() == pytest.approx(expected.p_value)
    with pytest.raises(ResultsError, match="different splits"):
        from_cross_validate(runs | {"other": run(TREE, 1)})


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: from_cv_results(ms.GridSearchCV(TREE, {})), "has been fitted"),
        (lambda: from_cv_results({"mean_test_score": [1]}), "split0_test_score"),
        (lambda: from_cv_results({"split0_test_score": [1]}, cv=5), "5 splits"),
        (lambda: from_cross_validate({"fit_time": [1], "test_score": [1]}), "by name"),
        (lambda: from_cross_validate({"a": [1, 2], "b": [1, 2, 3]}), "same cv"),
    ],
)
def test_other_objects_are_refused(call, words):
    with pytest.raises(ResultsError, match=words):
        call()


@pytest.mark.parametrize(
    "cv",
    [
        ms.KFold(3, shuffle=True),
        ms.StratifiedKFold(3, shuffle=True, random_state=np.random.RandomState(0)),
        ms.ShuffleSplit(3),
        ms.RepeatedKFold(n_splits=3, n_repeats=1),
    ],
)
def test_a_splitter_with_no_seed_is_refused_unless_the_indices_agree(cv):
    with pytest.raises(ResultsError, match="no fixed seed"):
        from_cross_validate({"a": [1, 2, 3], "b": [2, 3, 4]}, cv=cv)
    same = ms.cross_validate(TREE, X, Y, cv=cv, return_indices=True)
    assert len(from_cross_validate({"a": same, "b": same}, cv=cv)) == 6
    assert len(from_cv_results(search(cv=cv))) == 6  # a search splits once


def test_a_count_and_a_share_are_different_candidates(tmp_path):
    table = search({"max_features": [1, 1.0]}).cv_results_
    pd.DataFrame(table).to_csv(tmp_path / "cv.csv")
    for source in (table, tmp_path / "cv.csv"):
        names = from_cv_results(source)["algorithm"].unique().tolist()
        assert names == ["max_features=1", "max_features=1.0"]


def test_optunas_candidates_are_named_by_their_trials_and_pruned_ones_have_failed():
    class OptunaSearchCV(SimpleNamespace):
        pass

    table = {"split0_test_score": [0.5, 0.6], "split1_test_score": [0.7, 0.8]}
    states = {0.25: "COMPLETE", 4.0: "PRUNED"}
    trials = [
        SimpleNamespace(params={"C": C}, state=SimpleNamespace(name=states[C])) for C in states
    ]
    fitted = OptunaSearchCV(cv_results_=table, trials_=trials, cv=2)
    assert from_cv_results(fitted)["algorithm"].unique().tolist() == ["C=0.25", "C=4"]
    assert from_cv_results(fitted).sigtest.coverage()["failed"].tolist() == [0, 2]
    assert from_cv_results(table)["algorithm"].unique().tolist() == ["candidate 0", "candidate 1"]
    with pytest.raises(ResultsError, match="no fixed seed"):
        from_cv_results(fitted, cv=ms.KFold(2, shuffle=True))


@pytest.mark.parametrize("name", ["profit", "bias", "loss", "my_metric"])
def test_a_scorer_of_ones_own_is_higher_is_better_without_asking(name):
    table = {f"split{i}_test_{name}": [-9.0 - i, -1.0 - i / 2] for i in range(5)}
    frame = from_cv_results(table | {"param_C": [1, 2]})
    assert frame.sigtest.ranking()["algorithm"].tolist() == ["C=2", "C=1"]


@pytest.mark.parametrize("turned", [False, True])
def test_a_lone_scorer_made_from_a_loss_favours_the_smaller_loss(turned):
    scorer = make_scorer(zero_one_loss, greater_is_better=not turned)
    fitted = search({"min_samples_leaf": [5, 100]}, scoring=scorer)  # 100 leaves no room to split
    assert from_cv_results(fitted).sigtest.ranking()["algorithm"][0] == "min_samples_leaf=5"


def test_a_loss_among_several_scorers_favours_the_smaller_loss_whatever_its_key():
    scoring = {"mine": make_scorer(zero_one_loss), "acc": "accuracy", "own": lambda *_: 1.0}
    fitted = search({"min_samples_leaf": [5, 100]}, scoring=scoring, refit=False)
    methods = from_cv_results(fitted).sigtest.all_pairs()["method"]
    assert methods.str.rpartition("; ")[2].tolist() == [
        "for acc, higher is better",
        "for mine, lower is better",
        "for own, higher is better",
    ]


@pytest.mark.parametrize("scoring", ["roc_auc", "neg_brier_score"])
def test_a_lone_scorers_name_is_the_metric(scoring):
    results = from_cv_results(search(scoring=scoring))
    assert f"by {scoring} (higher is better)" in " ".join(str(results.sigtest.report()).split())


def test_times_are_kept_for_choosing_the_cheapest():
    table = {f"split{i}_test_score": [0.9 + i / 1000, 0.899 + i / 999] for i in range(5)}
    table |= {"param_C": [1, 2], "mean_fit_time": [30.0, 2.0], "mean_score_time": [1.0, 3.0]}
    for cost, cheapest in (("fit_time", "C=2"), ("score_time", "C=1")):
        rows = from_cv_results(table).sigtest.best(margin=0.01, cost=cost)
        assert rows.loc[rows["recommended"], "algorithm"].item() == cheapest
    run = {"test_score": [1, 2], "fit_time": [3, 4], "score_time": [5, 6]}
    assert from_cross_validate({"a": run}).iloc[1].tolist() == ["a", 1, 2, 4, 6]
