"""Seeded results frames for tests and benchmarks."""

import numpy as np
import pandas as pd
import pytest

from sigtest.analysis.leaderboards.profile import profile

allow_gaps = pytest.mark.filterwarnings("ignore::sigtest.MissingResultsWarning")


def random_results(algorithms, datasets, folds, *, repeats=None, seed=0, step=None, missing=0.0):
    """Shuffled rows with text labels. Later algorithms are a little better."""
    rng = np.random.default_rng(seed)
    keys = {
        "algorithm": [f"a{i:0{len(str(algorithms - 1))}}" for i in range(algorithms)],
        "dataset": [f"d{i:0{len(str(datasets - 1))}}" for i in range(datasets)],
        **({"repeat": range(repeats)} if repeats else {}),
        "fold": range(folds),
    }
    frame = pd.MultiIndex.from_product(keys.values(), names=list(keys)).to_frame(index=False)
    means = np.linspace(0, 0.04, algorithms)[:, None] + rng.uniform(0.6, 0.85, datasets)
    means = means + rng.normal(0, 0.02, (algorithms, datasets))
    scores = np.repeat(means.ravel(), folds * (repeats or 1)) + rng.normal(0, 0.03, len(frame))
    frame["score"] = scores if step is None else np.round(scores / step) * step
    return frame.sample(frac=1 - missing, random_state=seed).reset_index(drop=True)


def results_of(scores, unit="dataset"):
    """A long frame from each algorithm's scores on units 0, 1, 2…"""
    rows = [(name, i, score) for name, values in scores.items() for i, score in enumerate(values)]
    return pd.DataFrame(rows, columns=["algorithm", unit, "score"])


def shared_means(frame, x, y):
    """Two algorithms' dataset means over the folds that both have, by pandas alone."""
    keys = [key for key in ("dataset", "repeat", "fold") if key in frame]
    both = frame.pivot(index=keys, columns="algorithm", values="score")[[x, y]].dropna()
    means = both.groupby("dataset").mean()
    return means[x].to_numpy(), means[y].to_numpy()


def wide_means(frame):
    return frame.pivot_table("score", "dataset", "algorithm")


def row_of(rows, x, y):
    """The one row of a pair, whichever way round it stands."""
    found = rows[rows["x"].isin([x, y]) & rows["y"].isin([x, y])]
    assert len(found) == 1
    return found.iloc[0]


def random_runs(counts, datasets=1, *, seed=0):
    """Independent runs, of which each algorithm has its own number, labels and spread."""
    rng = np.random.default_rng(seed)
    rows = [
        (f"a{i}", f"d{j}", 100 * i + run, 70 + 3 * j + 0.8 * i + rng.normal(0, 0.5 + 0.4 * i))
        for i, count in enumerate(counts)
        for j in range(datasets)
        for run in range(count)
    ]
    frame = pd.DataFrame(rows, columns=["algorithm", "dataset", "run", "score"])
    return frame.sample(frac=1, random_state=seed).reset_index(drop=True)


def random_items(algorithms, items, *, datasets=1, clusters=None, runs=None, binary=False, seed=0):
    """Scores of items, which their clusters and runs move together. Later algorithms are better."""
    rng = np.random.default_rng(seed)
    shape = algorithms, datasets, runs or 1, items
    cluster = rng.integers(0, clusters or 1, items) ** 2 // (clusters or 1)
    scores = rng.normal(0, 0.2, (1, datasets, 1, items)) + rng.normal(0, 0.1, shape)
    scores += (
        rng.normal(0, 0.03, (*shape[:3], 1))
        + np.linspace(0.5, 0.6, algorithms)[:, None, None, None]
    )
    scores += rng.normal(0, 0.05, (algorithms, datasets, 1, clusters or 1))[..., cluster]
    names = ["algorithm", "dataset", "run", "item"]
    labels = [[f"a{i}" for i in range(algorithms)], [f"d{j}" for j in range(datasets)]]
    frame = pd.MultiIndex.from_product([*labels, *map(range, shape[2:])], names=names).to_frame(
        index=False
    )
    frame["score"] = (scores.ravel() > 0.5) * 1.0 if binary else scores.ravel()
    if clusters:
        frame["cluster"] = cluster[frame["item"]]
    frame = frame if runs else frame.drop(columns="run")
    return frame.sample(frac=1, random_state=seed).reset_index(drop=True)


def profile_rows(runs, thresholds=None, over="auto", **options):
    """The numbers behind ``plot.profile``, for every part of an accessor's results."""
    parts, options = runs._prepare(options)
    frames = [profile(part, options, thresholds, over).frame() for part in parts]
    return pd.concat(frames, ignore_index=True)


def equal_variance_df(x, y):
    """Welch's degrees of freedom for two samples, if their variances were equal."""
    n, m = len(x), len(y)
    return (1 / n + 1 / m) ** 2 / (1 / (n**2 * (n - 1)) + 1 / (m**2 * (m - 1)))


def own_run_labels(frame):
    """The same scores, with run labels that no two datasets share."""
    return frame.assign(run=frame["dataset"].astype(str) + "/" + frame["run"].astype(str))
