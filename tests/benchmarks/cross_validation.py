"""Real cross-validation of four algorithms, on a fresh sample in each trial."""

import zlib
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from scipy import stats
from sklearn.datasets import load_digits
from statsmodels.datasets import fair, randhie

from tests.benchmarks import learners

REPEATS = {2: 5, 3: 5, 5: 10, 10: 10}  # for each number of folds; shorter plans take the first few
MIXED = "four learners"
LEARNERS = {
    "logistic": learners.logistic,
    "ridge": learners.ridge,
    "1-NN": partial(learners.neighbours, k=1),
    "5-NN": partial(learners.neighbours, k=5),
    "depth-2 tree": partial(learners.tree, depth=2),
    "forest": learners.forest,
}


def gaussian_classes(rng, samples, separation):
    y = rng.random(samples) < 0.5
    return rng.normal(size=(4, samples, 3)) + separation * y[:, None], y


def noisy_views(rng, samples):
    y = rng.normal(size=samples)
    return rng.normal(size=(4, samples, 3)) + 0.6 * y[:, None], y


@cache
def real_dataset(name):
    if name == "digits":
        pixels, digit = load_digits(return_X_y=True)
        x, y = pixels[:, [20, 21, 26, 28, 42, 43]], digit >= 5
    elif name == "fair":
        table = fair.load_pandas()
        x, y = table.exog.iloc[:, :6], table.endog > 0
    else:
        table = randhie.load_pandas()
        x, y = table.exog[["lncoins", "lpi", "fmde", "physlm", "disea"]], np.log1p(table.endog)
    return stats.zscore(np.asarray(x, float)), np.asarray(y)


def subsample(rng, samples, name):
    # With replacement, so that the dataset is the population and the samples are independent.
    x, y = real_dataset(name)
    rows = rng.integers(len(y), size=samples)
    return [x[rows]] * 4, y[rows]


class Problem(NamedTuple):
    draw: Callable  # four sets of features, and the target
    classes: bool
    learners: list[str]


PROBLEMS = {
    "classes": Problem(
        partial(gaussian_classes, separation=0.7),
        True,
        ["logistic", "1-NN", "5-NN", "depth-2 tree", "forest", MIXED],
    ),
    "no signal": Problem(
        partial(gaussian_classes, separation=0), True, ["logistic", "1-NN", "depth-2 tree"]
    ),
    "regression": Problem(noisy_views, False, ["ridge", "5-NN", "depth-2 tree", MIXED]),
    "digits": Problem(partial(subsample, name="digits"), True, [MIXED]),
    "fair": Problem(partial(subsample, name="fair"), True, [MIXED]),
    "randhie": Problem(partial(subsample, name="randhie"), False, [MIXED]),
}


def cross_validate(problem, learner, samples, trials, rng, repeats=REPEATS):
    """Scores ``(algorithms, trials, fits)``: accuracy, or the negated squared error.

    One learner runs on four sets of features that are drawn alike, or four learners on one set.
    """
    draw, classes, _ = PROBLEMS[problem]
    names = [learner] * 4
    if learner == MIXED:
        names = ["5-NN", "depth-2 tree", "1-NN", "logistic" if classes else "ridge"]
    scores = []
    for _ in range(trials):
        features, y = draw(rng, samples)
        if learner == MIXED:
            features = [features[0]] * 4
        y = y.astype(np.float32)
        test = np.vstack([_test_masks(rng, samples, *plan) for plan in repeats.items()])
        train, weights, sizes = ~test, test.astype(np.float32), test.sum(axis=1)
        for name, x in zip(names, features, strict=True):
            predicted = LEARNERS[name](x.astype(np.float32), y, train)
            gains = (predicted > 0.5) == (y == 1) if classes else -((predicted - y) ** 2)
            scores.append((gains * weights).sum(axis=1) / sizes)
    return np.reshape(scores, (trials, 4, -1)).swapaxes(0, 1)


def _test_masks(rng, samples, folds, repeats):
    fold_of = rng.permuted(np.tile(np.arange(samples) % folds, (repeats, 1)), axis=1)
    return (fold_of[:, None] == np.arange(folds)[:, None]).reshape(-1, samples)


def by_folds(scores, repeats=REPEATS):
    """For each number of folds, its scores as ``(algorithms, trials, repeats, folds)``."""
    ends = np.cumsum([folds * count for folds, count in repeats.items()])
    return {
        folds: block.reshape(*scores.shape[:2], -1, folds)
        for folds, block in zip(repeats, np.split(scores, ends[:-1], axis=-1), strict=True)
    }


def generator(seed, *cell):
    """A stream of the cell's own, so that any one can be rerun alone."""
    return np.random.default_rng([seed, zlib.crc32(repr(cell).encode())])


def cached_scores(problem, learner, samples, trials, seed, folder=None):
    path = folder and folder / f"{problem}, {learner}, {samples}, {trials}, {seed}.npy"
    if path and path.exists():
        return np.load(path)
    rng = generator(seed, problem, learner, samples)
    scores = cross_validate(problem, learner, samples, trials, rng)
    if path:
        folder.mkdir(parents=True, exist_ok=True)
        np.save(path, scores)
    return scores
