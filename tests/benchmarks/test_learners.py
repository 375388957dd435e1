"""The calibration's batched learners, beside scikit-learn's."""

import numpy as np
import pytest
from sklearn.ensemble import BaggingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from tests.benchmarks import cross_validation
from tests.benchmarks.cross_validation import LEARNERS, by_folds, cached_scores, cross_validate

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def sample(samples=400):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(samples, 3)).astype(np.float32)
    y = x.sum(axis=1) + rng.normal(0, 2, samples).astype(np.float32)
    return x, y, rng.random((3, samples)) < [[0.5], [0.8], [0.9]]


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("logistic", LogisticRegression(tol=1e-8)),
        ("ridge", Ridge()),
        ("1-NN", KNeighborsClassifier(1)),
        ("5-NN", KNeighborsClassifier(5)),
        ("5-NN", KNeighborsRegressor(5)),
        ("depth-2 tree", DecisionTreeClassifier(max_depth=2, random_state=0)),
        ("depth-2 tree", DecisionTreeRegressor(max_depth=2, random_state=0)),
    ],
)
def test_a_batched_learner_predicts_as_scikit_learn_does(name, model):
    x, y, train = sample()
    if hasattr(model, "max_depth"):
        x = x.round().clip(-1, 1)  # so that the quantiles offer every split
    classes = hasattr(model, "predict_proba")
    if classes:
        y = (y > 0).astype(np.float32)
    for used, predicted in zip(train, LEARNERS[name](x, y, train), strict=True):
        model.fit(x[used], y[used])
        expected = model.predict_proba(x)[:, 1] if classes else model.predict(x)
        assert predicted == pytest.approx(expected, abs=1e-3)


def test_the_forest_follows_scikit_learns_bagged_trees():
    x, y, train = sample(2000)
    model = BaggingRegressor(
        DecisionTreeRegressor(max_depth=3), 60, max_samples=0.5, max_features=2, random_state=0
    )
    expected = model.fit(x[train[1]], y[train[1]]).predict(x)
    predicted = LEARNERS["forest"](x, y, train)[1]
    assert np.corrcoef(predicted, expected)[0, 1] > 0.97
    assert predicted.std() == pytest.approx(expected.std(), rel=0.1)


def test_a_trials_scores_are_those_of_cross_val_score():
    plan, rng = {2: 1, 5: 1}, np.random.default_rng(0)
    scores = by_folds(cross_validate("regression", "ridge", 100, 1, rng, plan), plan)
    rng = np.random.default_rng(0)
    features, y = cross_validation.noisy_views(rng, 100)
    for folds in plan:
        splits = PredefinedSplit(rng.permutation(np.arange(100) % folds))
        expected = cross_val_score(
            Ridge(), features[3], y, cv=splits, scoring="neg_mean_squared_error"
        )
        assert scores[folds][3, 0, 0] == pytest.approx(expected, rel=1e-4)


def test_the_cache_returns_what_a_fresh_run_gives(tmp_path):
    for seed in (0, 1, 0):
        cell = ("regression", "ridge", 100, 2, seed)
        assert np.array_equal(cached_scores(*cell, tmp_path), cached_scores(*cell))
    assert len(list(tmp_path.iterdir())) == 2
