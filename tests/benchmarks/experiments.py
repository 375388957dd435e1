"""Simulated experiments in which the truth is known, as long frames with a ``trial`` column.

Algorithms 0 to 3 are equal in expectation, and algorithm 4 is better. Where one of the four is
unlike the rest, in its skew, variance, number of runs or failures, it is algorithm 0.
"""

import numpy as np
import pandas as pd

EQUAL, BETTER = [0, 1, 2, 3], 4
IS_BETTER = np.arange(5) == BETTER


def as_frame(scores, keys):
    labels = np.indices(scores.shape).reshape(scores.ndim, -1)
    columns = dict(zip(["algorithm", "trial", *keys], labels, strict=True))
    return pd.DataFrame({**columns, "score": scores.ravel()})


def folds(scores, *, equalize, lead=3):
    """From cross-validated scores ``(4, trials, repeats, folds)``, which may be ``equalize``d.

    The better one is algorithm 0 plus ``lead`` true standard errors of its difference from 1.
    """
    if equalize:
        means = scores.mean(axis=(1, 2, 3), keepdims=True)
        scores = scores - means + means.mean()
    lead *= (scores[0] - scores[1]).mean(axis=(1, 2)).std()
    return as_frame(np.concatenate([scores, scores[:1] + lead]), ["repeat", "fold"])


def datasets(kind, count, trials, rng):
    """Accuracy on 5 folds, plus a true offset on each dataset whose mean is 0."""
    shape, tested = (5, trials, count), 4 if kind == "tied" else 20
    accuracy = np.where(IS_BETTER, 0.8, 0.7)[:, None, None, None]
    scores = rng.binomial(tested, accuracy, (*shape, 5)) / tested
    if kind == "skewed":
        scores[0] += 0.1 * (1 - rng.exponential(size=(trials, count, 1)))
    elif kind == "related":
        scores += rng.normal(0, 0.08, (2, trials, count, 1))[[0, 1, 0, 1, 0]]
    elif kind != "tied":
        scores += rng.normal(0, 0.04, (*shape, 1))
    if kind == "scales":
        scores *= 10 ** rng.uniform(-1, 5, (trials, count, 1))
    if kind == "missing":
        scores[rng.random(scores.shape) < 0.1] = np.nan
        scores[rng.random(shape) < 0.1] = np.nan
    if kind == "failures":
        scores[0, scores[0].mean(axis=-1) < 0.65] = np.nan
    return as_frame(scores, ["dataset", "fold"])


def real_runs(pool, games, counts, trials, rng):
    """Disjoint runs of one agent on some games, from a pool ``(agents, games, runs)``.

    Algorithm 0 has the first of the two counts. The better one gains a standard deviation.
    """
    agents = rng.integers(len(pool), size=(trials, 1))
    played = rng.random((trials, pool.shape[1])).argsort()[:, :games]
    runs = rng.permuted(pool[agents, played], axis=-1)
    scores = np.stack(np.split(runs[..., : 5 * max(counts)], 5, axis=-1))
    scores[BETTER] += runs.std(axis=-1, keepdims=True)
    return _runs_frame(scores, counts)


def normal_runs(spread, games, counts, trials, rng):
    """Algorithm 0's runs have ``spread`` times the others' standard deviation."""
    scores = rng.normal(size=(5, trials, games, max(counts)))
    scores[0] *= spread
    scores[BETTER] += 1
    return _runs_frame(100 + scores, counts)


def _runs_frame(scores, counts):
    frame = as_frame(scores, ["dataset", "run"])
    return frame[frame["run"] < np.where(frame["algorithm"] == 0, *counts)]


def _answers(advantage, rng, ease=0.3):
    """0/1 scores ``(5, …, items)``, where the same items are hard for all."""
    difficulty = rng.normal(size=advantage.shape[1:])
    noise = rng.standard_normal(advantage.shape, np.float32)
    lead = 0.3 * IS_BETTER.reshape(-1, *[1] * difficulty.ndim)
    return (ease + lead + advantage + noise > difficulty).astype(float)


def items(kind, count, trials, rng):
    """One 0/1 score an item."""
    benchmarks = 3 if kind == "3 benchmarks" else 1
    advantage = np.zeros((5, trials, benchmarks, count))
    if kind == "related":
        advantage += rng.normal(0, 3, (2, *advantage.shape[1:]))[[0, 1, 0, 1, 0]]
    return as_frame(_answers(advantage, rng, 2.3 if kind == "easy" else 0.3), ["dataset", "item"])


def items_with_failures(count, trials, rng):
    """Algorithm 0 gives no answer to a third of the items that it would get wrong."""
    frame = items("plain", count, trials, rng)
    silent = (frame["algorithm"] == 0) & (frame["score"] == 0) & (rng.random(len(frame)) < 1 / 3)
    return frame.assign(score=frame["score"].mask(silent))


def clustered_items(sizes, count, trials, rng):
    """Each trial draws ``count`` of the sizes. Each algorithm has its strong and weak clusters."""
    drawn = np.concatenate([rng.choice(sizes, count, replace=False) for _ in range(trials)])
    owner = np.repeat(np.arange(len(drawn)), drawn)
    scores = _answers(rng.normal(0, 0.2, (5, len(drawn)))[:, owner], rng)
    trial, cluster = np.divmod(owner, count)
    keys = {
        "trial": trial,
        "cluster": cluster,
        "item": np.arange(len(owner)) - np.searchsorted(trial, trial),
    }
    return pd.DataFrame(
        {
            "algorithm": np.repeat(np.arange(5), len(owner)),
            **{name: np.tile(labels, 5) for name, labels in keys.items()},
            "score": scores.ravel(),
        }
    )


def items_by_runs(spread, runs, trials, rng, count=100):
    """Each algorithm has its strong and weak items, and its runs differ in skill by ``spread``."""
    advantage = rng.normal(0, 0.5, (5, trials, 1, count)) - rng.normal(size=(trials, 1, count))
    skill = rng.normal(0, spread, (5, trials, runs, 1)) + 0.3 * IS_BETTER[:, None, None, None]
    right = 0.3 + advantage + skill + rng.normal(size=(5, trials, runs, count)) > 0
    return as_frame(right.astype(float), ["run", "item"])


def models_on_benchmarks(correlation, benchmarks, runs, trials, rng, items=None):
    """Each trained model is scored on every benchmark, where its luck has this correlation.

    The fifth leads by 0.8 standard deviations of the runs, or by three tenths on ``items``.
    """
    luck = np.sqrt(correlation) * rng.normal(size=(5, trials, 1, runs))
    luck = luck + np.sqrt(1 - correlation) * rng.normal(size=(5, trials, benchmarks, runs))
    if items is None:
        return as_frame(100 + luck + 0.8 * IS_BETTER[:, None, None, None], ["dataset", "run"])
    skill = 0.3 * (luck + IS_BETTER[:, None, None, None])[..., None]
    difficulty = rng.normal(size=(trials, benchmarks, 1, items))
    right = 0.3 + skill + rng.normal(size=(*luck.shape, items)) > difficulty
    return as_frame(right.astype(float), ["dataset", "run", "item"])


def uneven_models(benchmarks, counts, trials, rng):
    """The same at a correlation of 0.5, where algorithm 0 has the first of the two counts."""
    frame = models_on_benchmarks(0.5, benchmarks, max(counts), trials, rng)
    return frame[frame["run"] < np.where(frame["algorithm"] == 0, *counts)]
