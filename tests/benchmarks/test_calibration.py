"""A quick, seeded part of the calibration. A rate of 5% has a standard error of 1.1 points here."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

from tests.benchmarks.experiments import LEARNERS, many_datasets, one_dataset, rates
from tests.frames import allow_gaps

TRIALS, MOST = 400, 0.085


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("nearest centroid", NearestCentroid()),
        ("logistic regression", LogisticRegression(tol=1e-8)),
        ("1-NN", KNeighborsClassifier(1)),
    ],
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_batched_learners_predict_as_scikit_learn_does(name, model):
    rng = np.random.default_rng(0)
    y, train = rng.random((2, 1, 100)) < [[[0.5]], [[0.8]]]
    x = rng.normal(size=(1, 100, 3)) + y[..., None]
    expected = model.fit(x[train], y[train]).predict(x[0])
    assert LEARNERS[name](x, y, train)[0].tolist() == expected.tolist()


def test_on_repeated_folds_the_default_holds_its_level_where_plain_tests_do_not():
    found = rates(one_dataset("nearest centroid", 10, 10, TRIALS, seed=0))
    assert max(found["default"], found["family"], found["omnibus"]) < MOST
    assert min(found["plain t"], found["Wilcoxon on folds"]) > 0.4
    assert found["power"] > 0.3


@allow_gaps
@pytest.mark.parametrize(("kind", "datasets"), [("normal", 4), ("tied", 12), ("missing", 12)])
def test_across_datasets_the_default_holds_its_level(kind, datasets):
    found = rates(many_datasets(kind, datasets, TRIALS, seed=0))
    assert max(found["default"], found["family"], found["omnibus"]) < MOST
    assert found["power"] > 0.3
