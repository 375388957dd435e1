"""Simulated experiments, with real cross-validation, in which the truth is known.

Each algorithm is one learner on its own three features of the same samples. The features of
algorithms 0 to 3 are drawn alike, so those four are truly equal. Algorithm 4 has better ones.
"""

import numpy as np
import pandas as pd
import sklearn
from sklearn.tree import DecisionTreeClassifier

from sigtest import SigtestAccessor

EQUAL, BETTER = [0, 1, 2, 3], 4
SEPARATION = np.array([0.7, 0.7, 0.7, 0.7, 1.2])  # between the classes, on each feature

# A learner maps features (runs, samples, 3), classes (runs, samples) and a mask of training
# samples to a prediction for every sample.


def nearest_centroid(x, y, train):
    distances = []
    for members in (train & ~y, train & y):
        centre = np.einsum("rs,rsf->rf", members, x) / np.maximum(members.sum(1, keepdims=True), 1)
        distances.append(((x - centre[:, None]) ** 2).sum(-1))
    return distances[1] < distances[0]


def logistic_regression(x, y, train):
    """Newton's method, with scikit-learn's default penalty."""
    x = np.concatenate([x, np.ones_like(x[..., :1])], axis=-1)
    weights, penalty = np.zeros((len(x), 4, 1)), np.diag([1.0, 1, 1, 0])
    for _ in range(5):
        p = 1 / (1 + np.exp(-(x @ weights)[..., 0]))
        gradient = x.transpose(0, 2, 1) @ ((p - y) * train)[..., None] + penalty @ weights
        hessian = x.transpose(0, 2, 1) @ (x * (p * (1 - p) * train)[..., None]) + penalty
        weights -= np.linalg.solve(hessian, gradient)
    return (x @ weights)[..., 0] > 0


def one_nearest_neighbour(x, y, train):
    lengths = np.where(train, (x**2).sum(-1), np.inf)
    nearest = (lengths[:, None] - 2 * x @ x.transpose(0, 2, 1)).argmin(-1)
    return np.take_along_axis(y, nearest, axis=1)


def tree(x, y, train):
    model = DecisionTreeClassifier(random_state=np.random.RandomState(0))
    with sklearn.config_context(skip_parameter_validation=True):
        return np.array(
            [
                model.fit(a[used], b[used], check_input=False).predict(a, check_input=False)
                for a, b, used in zip(x.astype(np.float32), y, train, strict=True)
            ]
        )


LEARNERS = {
    "nearest centroid": nearest_centroid,
    "logistic regression": logistic_regression,
    "1-NN": one_nearest_neighbour,
    "tree": tree,
}


def accuracies(learner, problems, repeats, folds, rng, samples=100):
    """``(algorithms, problems, repeats, folds)`` scores. Each problem is a fresh sample."""
    y = rng.random((problems, samples)) < 0.5
    x = rng.normal(size=(5, problems, samples, 3)) + (SEPARATION[:, None, None] * y)[..., None]
    scores = np.empty((5, problems, repeats, folds))
    for repeat in range(repeats):
        fold_of = rng.permuted(np.tile(np.arange(samples) % folds, (problems, 1)), axis=1)
        for algorithm, fold in np.ndindex(5, folds):
            test = fold_of == fold
            right = learner(x[algorithm], y, ~test) == y
            scores[algorithm, :, repeat, fold] = (right & test).sum(1) / test.sum(1)
    return scores


def as_frame(scores, keys):
    index = pd.MultiIndex.from_product(map(range, scores.shape), names=["algorithm", *keys])
    return pd.Series(scores.ravel(), index, name="score").reset_index()


def one_dataset(learner, repeats, folds, trials, seed):
    scores = accuracies(LEARNERS[learner], trials, repeats, folds, np.random.default_rng(seed))
    return as_frame(scores, ["trial", "repeat", "fold"])


def many_datasets(kind, datasets, trials, seed):
    """10-fold nearest centroid, plus a true offset on each dataset whose mean is 0."""
    rng, samples = np.random.default_rng(seed), 20 if kind == "tied" else 100
    scores = accuracies(nearest_centroid, trials * datasets, 1, 10, rng, samples)
    scores = scores.reshape(5, trials, datasets, 10)
    if kind == "skewed":
        scores[0] += 0.1 * (1 - rng.exponential(size=(trials, datasets, 1)))
    elif kind != "tied":
        scores += rng.normal(0, 0.04, (5, trials, datasets, 1))
    if kind == "missing":
        scores[rng.random(scores.shape) < 0.1] = np.nan
        scores[rng.random(scores.shape[:3]) < 0.1] = np.nan
    return as_frame(scores, ["trial", "dataset", "fold"])


def rates(frame):
    """How often each analysis finds a difference. All but the powers are false positives."""
    equal = frame[frame["algorithm"].isin(EQUAL)]
    runs = SigtestAccessor(equal)(by="trial")
    folds = equal.assign(fold=equal.groupby(["algorithm", "trial"]).cumcount())
    pooled = folds.sigtest(by="trial", dataset=None, repeat=None)

    def found(rows):
        return rows["significance"].isin(["WIN", "LOSS"])

    family = runs.all_pairs()
    return {
        "default": found(runs.paired(0, 1)).mean(),
        "family": found(family).groupby(family["trial"]).any().mean(),
        "omnibus": runs.omnibus()["significant"].fillna(False).mean(),
        "plain t": found(runs.paired(0, 1, test="t")).mean(),
        "t on folds": found(pooled.paired(0, 1, test="t")).mean(),
        "Wilcoxon on folds": found(pooled.paired(0, 1, test="wilcoxon")).mean(),
        "power": (frame.sigtest.paired(BETTER, 1, by="trial")["significance"] == "WIN").mean(),
    }
