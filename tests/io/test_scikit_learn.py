import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn import model_selection as ms
from sklearn.datasets import make_classification
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.linear_model import RidgeClassifier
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
    row = from_cv_results(fitted).sigtest.all_pairs().iloc[0]
    assert (row["x"], row["y"]) == ("max_depth=1", "max_depth=None")
    assert row["p_value"] == pytest.approx(expected.p_value)


@pytest.mark.parametrize(
    "cv", [ms.TimeSeriesSplit(3), ms.ShuffleSplit(5, test_size=30, random_state=0)]
)
def test_splits_of_unknown_size_are_not_taken_for_folds(cv):
    with pytest.raises(ResultsError, match="ratio is unknown"):
        from_cv_results(search(cv=cv)).sigtest.all_pairs()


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
    assert from_cross_validate(runs).sigtest.all_pairs()["p_value"].item() == pytest.approx(
        expected.p_value
    )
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
