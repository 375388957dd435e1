"""Learners that fit every fold of a cross-validation at once.

Each maps features ``(samples, features)``, a target ``(samples,)`` and training masks
``(fits, samples)`` to predictions ``(fits, samples)``. For classes 0 and 1, the prediction is the
chance of class 1.
"""

import numpy as np
from scipy.spatial import KDTree

BINS = 16
NEIGHBOURS_SEARCHED = 48  # even on 2 folds, fewer than 5 of them train with a chance of 1e-9


def ridge(x, y, train):
    x, products, penalty = _linear_terms(x)
    train = train.astype(np.float32)
    moments = (train @ products).reshape(-1, *penalty.shape) + penalty
    return np.linalg.solve(moments, (train * y @ x)[..., None])[..., 0] @ x.T


def logistic(x, y, train):
    """Newton's method, with scikit-learn's default penalty."""
    x, products, penalty = _linear_terms(x)
    train = train.astype(np.float32)
    weights, chance = np.zeros((len(train), x.shape[1]), np.float32), np.float32(0.5)
    for _ in range(4):
        gradient = (chance - y) * train @ x + weights @ penalty
        hessian = (chance * (1 - chance) * train @ products).reshape(-1, *penalty.shape) + penalty
        weights -= np.linalg.solve(hessian, gradient[..., None])[..., 0]
        chance = (1 + np.tanh(weights @ x.T / 2)) / 2
    return chance


def _linear_terms(x):
    """The features with an intercept, their products, and a penalty that spares the intercept."""
    penalty = np.diag(np.float32([1] * x.shape[1] + [0]))
    x = np.column_stack([x, np.ones(len(x), np.float32)])
    return x, (x[:, :, None] * x[:, None]).reshape(len(x), -1), penalty


def neighbours(x, y, train, k):
    _, nearest = KDTree(x).query(x, NEIGHBOURS_SEARCHED if k > 1 else NEIGHBOURS_SEARCHED // 2)
    train = np.ascontiguousarray(train.T)
    total, taken = np.zeros(train.shape, np.float32), np.zeros(train.shape, np.uint8)
    for neighbour in nearest.T:
        votes = train[neighbour] & (taken < k)
        total += votes * y[neighbour, None]
        taken += votes
        if taken.min() == k:
            break
    return total.T / k


def tree(x, y, train, depth):
    """CART, with its thresholds at each feature's quantiles."""
    return _grow(_splits(x), y, train.astype(np.float32), depth)


def forest(x, y, train, trees=9, depth=3):
    """Each tree sees a random half of the training samples, and all features but one."""
    rng, features = np.random.default_rng(0), x.shape[1]
    splits = [_splits(np.delete(x, unseen, axis=1)) for unseen in range(features)]
    halves = rng.integers(2, size=(trees, *train.shape), dtype=bool) & train
    grown = (
        _grow(splits[number % features], y, half.astype(np.float32), depth)
        for number, half in enumerate(halves)
    )
    return sum(grown) / trees


def _splits(x):
    """Which samples each split sends left. The first sends all, for a node that cannot be split."""
    thresholds = np.sort(x, axis=0)[np.arange(1, BINS) * len(x) // BINS]
    left = (x.T[:, None] <= thresholds.T[..., None]).reshape(-1, len(x))
    return np.vstack([np.ones(len(x), bool), left]).astype(np.float32)


def _grow(splits, y, members, depth):
    # For classes 0 and 1, Gini's impurity is twice the variance, so one criterion serves both.
    n_left, sum_left = members @ splits.T, members @ (splits * y).T
    n_right, sum_right = n_left[:, :1] - n_left, sum_left[:, :1] - sum_left
    mean_left, mean_right = sum_left / np.maximum(n_left, 1), sum_right / np.maximum(n_right, 1)
    best = (n_left * n_right * (mean_left - mean_right) ** 2).argmax(axis=1)
    goes_left = splits[best]
    if depth == 1:
        fits = np.arange(len(best))
        left, right = mean_left[fits, best, None], mean_right[fits, best, None]
    else:
        on_left = members * goes_left
        left, right = (_grow(splits, y, side, depth - 1) for side in (on_left, members - on_left))
    return right + goes_left * (left - right)
