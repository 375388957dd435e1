"""How often each leaderboard interval holds the truth, beside the percentile bootstrap's.

    SIGTEST_DATA=… python -m tests.benchmarks.coverage [--publish]

A public table is the population, and experiments are drawn from it with replacement. sigtest
analyses them through the accessor. The truth and the bootstrap use the plain definitions here.
"""

import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import sigtest  # noqa: F401
from sigtest.stats.aggregates.ratings import fit_ratings
from tests.benchmarks.timing import publish, table
from tests.frames import profile_rows

TRIALS, BOOTSTRAP_TRIALS, RESAMPLES = 2000, 400, 500
OF_SCORES = ["mean", "median", "iqm", "optimality_gap", "mean_rank", "win_rate", "elo"]
OF_ERRORS = ["skill", "improvability"]


class Atari:
    """Three agents with 100 runs on each of 26 games. New runs are drawn on fixed games."""

    over, replicate, thresholds = "runs", "run", (0.1, 0.25, 0.5)

    def __init__(self, folder):
        frame = pd.read_csv(folder / "atari100k.csv.gz")
        runs = frame.pivot(index=["algorithm", "dataset"], columns="run", values="score").dropna()
        self.scores = runs.to_numpy().reshape(3, 26, 100)

    def error(self, scores):
        return np.exp(-scores)

    def improvement(self, x, y):
        return (np.sign(x[..., None] - y[..., None, :]).mean(axis=(-3, -2, -1)) + 1) / 2

    def experiments(self, rng, trials, games, runs):
        # A few suites share the trials, because the truth of each takes a while.
        suites = np.stack([self.scores[:, rng.permutation(26)[:games]] for _ in range(100)])
        suite = np.arange(trials) % len(suites)
        picks = rng.integers(100, size=(trials, 3, games, runs))
        truths = {name: values[suite] for name, values in plain(self, suites).items()}
        return np.take_along_axis(suites[suite], picks, axis=-1), truths

    def resample(self, rng, scores):
        picks = rng.integers(scores.shape[-1], size=(RESAMPLES, *scores.shape))
        return np.take_along_axis(scores[None], picks, axis=-1)


class Bakeoff:
    """Every fifth of 40 classifiers, with four resamples of 112 datasets. Datasets are drawn."""

    over, replicate, thresholds = "datasets", "fold", (0.7, 0.85, 0.95)

    def __init__(self, folder):
        frame = pd.read_csv(folder / "tsc_bakeoff.csv.gz")
        folds = frame.pivot(index=["algorithm", "fold"], columns="dataset", values="score")
        scores = folds.dropna(axis=1).to_numpy().reshape(40, 30, 112)
        # On a grid of 2⁻²⁰ every sum is exact, so a tie is one for both sides.
        self.scores = np.round(scores[::5, :4].transpose(0, 2, 1) * 2**20) / 2**20

    def error(self, scores):
        return 1 - scores

    def improvement(self, x, y):
        return (np.sign(x - y).mean(axis=(-2, -1)) + 1) / 2

    def experiments(self, rng, trials, datasets):
        picks = rng.integers(112, size=(trials, datasets))
        truths = plain(self, self.scores[None])
        truths = {name: values.repeat(trials, axis=0) for name, values in truths.items()}
        return self.scores[:, picks].swapaxes(0, 1), truths

    def resample(self, rng, scores):
        picks = rng.integers(scores.shape[1], size=(RESAMPLES, scores.shape[1]))
        return scores[:, picks].swapaxes(0, 1)


@np.errstate(divide="ignore", invalid="ignore")
def plain(population, scores):
    """Every quantity of ``(trials, algorithms, datasets, runs)``. The first is the baseline."""
    trials, k, *_ = scores.shape
    means, errors = scores.mean(axis=-1), population.error(scores).mean(axis=-1)
    pooled = scores.reshape(trials, k, -1)
    wins = (np.sign(means[:, :, None] - means[:, None]).sum(axis=2) + k - 1) / 2
    ratios = np.where(errors == errors[:, :1], 1, errors / errors[:, :1]).clip(0.01, 100)
    saved = np.where(errors == 0, 0, 1 - errors.min(axis=1, keepdims=True) / errors)
    strength = np.array([fit_ratings(own, np.full(k, 1 / k)).strength for own in wins])
    improvements = [population.improvement(scores[:, 0], scores[:, y]) for y in range(1, k)]
    shares = [(pooled > threshold).mean(axis=-1) for threshold in population.thresholds]
    return {
        "mean": means.mean(axis=-1),
        "median": np.median(means, axis=-1),
        "iqm": stats.trim_mean(pooled, 0.25, axis=-1),
        "optimality_gap": 1 - pooled.clip(max=1).mean(axis=-1),
        "mean_rank": k - wins.mean(axis=-1),
        "win_rate": wins.mean(axis=-1) / (k - 1),
        "elo": 1000 + 400 * strength / np.log(10),
        "skill": 1 - np.exp(np.log(ratios[:, 1:]).mean(axis=-1)),
        "improvability": saved.mean(axis=-1),
        "probability_of_improvement": np.stack(improvements, axis=-1),
        "profile": np.stack(shares, axis=-1).reshape(trials, -1),
    }


def ours(population, scores):
    """The two ends of sigtest's intervals, in the order of ``plain``."""
    keys = ["trial", "algorithm", "dataset", population.replicate]
    frame = pd.MultiIndex.from_product(map(range, scores.shape), names=keys).to_frame(index=False)
    gains = frame.assign(score=scores.ravel()).sigtest(by="trial")
    losses = frame.assign(error=population.error(scores).ravel()).sigtest(by="trial")
    over = population.over
    boards = [gains.leaderboard(OF_SCORES, over), losses.leaderboard(OF_ERRORS, over, baseline=0)]
    rows = dict(list(pd.concat(boards).sort_values(keys[:2]).groupby("aggregate")))
    rows["skill"] = rows["skill"].query("algorithm > 0")
    pairs = gains.probability_of_improvement(0, over=over)
    rows["probability_of_improvement"] = pairs.sort_values(["trial", "y"])
    shares = profile_rows(gains, population.thresholds, over)
    rows["profile"] = shares.sort_values([*keys[:2], "threshold"])
    return {
        name: frame[["ci_low", "ci_high"]].to_numpy().T.reshape(2, len(scores), -1)
        for name, frame in rows.items()
    }


def bootstrap(population, scores, rng):
    ends = {}
    for trial in scores:
        for name, values in plain(population, population.resample(rng, trial)).items():
            ends.setdefault(name, []).append(np.quantile(values, [0.025, 0.975], axis=0))
    return {name: np.stack(each, axis=1) for name, each in ends.items()}


def covered(ends, truth):
    """In percent. A missing interval is a miss."""
    low, high = ends
    truth = truth[: len(low)]
    return 100 * np.mean((low - 1e-9 <= truth) & (truth <= high + 1e-9))


def column(population, *sizes):
    rng = np.random.default_rng(sizes)
    scores, truths = population.experiments(rng, TRIALS, *sizes)
    closed, resampled = (
        ours(population, scores),
        bootstrap(population, scores[:BOOTSTRAP_TRIALS], rng),
    )
    cells = {}
    for name, truth in truths.items():
        percent = round(covered(closed[name], truth))
        shown = percent if 93 <= percent <= 97 else f"**{percent}**"
        cells[f"`{name}`"] = f"{shown} ({covered(resampled[name], truth):.0f})"
    return cells


def main():
    folder = Path(os.environ["SIGTEST_DATA"])
    atari, bakeoff = Atari(folder), Bakeoff(folder)
    runs = {f"{m} games × {n}": column(atari, m, n) for m in (5, 26) for n in (3, 5, 10)}
    datasets = {f"{m} datasets": column(bakeoff, m) for m in (5, 10, 26, 50)}
    text = "\n\n".join(
        table([f"Over {over}", *columns], pd.DataFrame(columns).reset_index().to_numpy())
        for over, columns in (("runs", runs), ("datasets", datasets))
    )
    print(text)
    if "--publish" in sys.argv:
        publish("leaderboards.md", "coverage", text)


if __name__ == "__main__":
    main()
