"""The calibration's cells: an experiment, its size, and what is measured beside the default."""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

import pandas as pd

from tests.benchmarks import experiments
from tests.benchmarks.cross_validation import MIXED, PROBLEMS, by_folds, cached_scores, generator
from tests.benchmarks.rates import (
    power,
    published_rates,
    rates,
    unguarded_rates,
    usual_clustered,
    usual_t,
)

PLANS = [(1, 2), (5, 2), (1, 3), (5, 3), (1, 5), (2, 5), (10, 5), (1, 10), (3, 10), (10, 10)]
KINDS = ["normal", "tied", "scales", "related", "missing", "failures", "skewed"]
BATCH = 200  # trials of items at a time, to bound the memory


class Cell(NamedTuple):
    design: str
    setting: str
    size: str
    measure: Callable  # of the number of trials and the seed, giving rates by name

    @property
    def name(self):
        return f"{self.design}: {self.setting}: {self.size}"


def fold_cells(cache):
    scores_of = lru_cache(1)(partial(cached_scores, folder=cache))

    def measure(problem, learner, samples, repeats, folds, trials, seed):
        scores = by_folds(scores_of(problem, learner, samples, trials, seed))[folds]
        experiment = partial(experiments.folds, scores[:, :, :repeats], equalize=learner == MIXED)
        frame, close = experiment(), experiment(lead=2)
        return {
            **rates(frame),
            **published_rates(frame),
            "close power": power(close),
            "published close power": power(close, "corrected_t"),
            "usual": usual_t(frame, ["repeat", "fold"]),
        }

    for name, problem in PROBLEMS.items():
        for learner, samples, plan in product(problem.learners, (100, 500), PLANS):
            setting, size = f"{name}, {learner}, {samples}", "{}×{}".format(*plan)
            yield Cell("folds", setting, size, partial(measure, name, learner, samples, *plan))


def _cell(design, setting, size, draw, *, usual=None, batch=None, unguarded=None, **tests):
    """``unguarded`` has the options under which the same test goes without the default's guards."""

    def of_frame(frame):
        found = rates(frame, **tests) | ({"usual": usual(frame)} if usual else {})
        return found | (unguarded_rates(frame, **unguarded) if unguarded else {})

    def measure(trials, seed):
        rng, step = generator(seed, design, setting, size), batch or trials
        sizes = [min(step, trials - done) for done in range(0, trials, step)]
        frames = (draw(count, rng) for count in sizes)
        batches = pd.DataFrame(map(of_frame, frames))
        return (batches.mul(sizes, axis=0).sum() / trials).to_dict()

    return Cell(design, setting, str(size), measure)


def dataset_cells():
    pooled = partial(usual_t, unit=["dataset", "fold"])
    for kind, count in product(KINDS, (2, 3, 5, 6, 9, 10, 30)):
        draw = partial(experiments.datasets, kind, count)
        unguarded = {"missing": "drop"} if kind in ("missing", "failures") else None
        yield _cell("datasets", kind, count, draw, usual=pooled, unguarded=unguarded)


def atari_runs(data):
    """``(agents, games, runs)`` scores of the agents that have 100 runs."""
    runs = pd.read_csv(data / "atari100k.csv.gz")
    table = runs.pivot(index=["algorithm", "dataset"], columns="run", values="score").dropna()
    return table.to_numpy().reshape(-1, runs["dataset"].nunique(), table.shape[1])


def run_cells(data):
    pool = atari_runs(data)
    equal_counts = [(2, 2), (3, 3), (5, 5), (10, 10)]
    unequal_counts = [(2, 10), (3, 10), (5, 10), (10, 3)]

    def cell(setting, counts, experiment, **options):
        size = "{} v {}".format(*counts)
        return _cell("runs", setting, size, partial(experiment, counts), **options)

    def unguarded(games):
        return {"test": "welch" if games == 1 else "suite_t" if games < 10 else "wilcoxon"}

    for games, counts in product((1, 2, 5, 9, 26), equal_counts):
        setting = f"Atari, {games} of the games"
        experiment = partial(experiments.real_runs, pool, games)
        yield cell(setting, counts, experiment, unguarded=unguarded(games))
    for counts in equal_counts:
        suite = partial(experiments.real_runs, pool, 26)
        yield cell("Atari, 26 as a suite", counts, suite, test="suite_t", omnibus="suite_anova")
    for games, counts in product((1, 5), unequal_counts):
        setting = f"Atari, {games} of the games, unequal counts"
        experiment = partial(experiments.real_runs, pool, games)
        yield cell(setting, counts, experiment, unguarded=unguarded(games))
    for (spread, games), counts in product([(1, 1), (4, 1), (4, 5)], equal_counts + unequal_counts):
        setting = f"normal, deviations {spread}:1" + (f", {games} datasets" if games > 1 else "")
        experiment = partial(experiments.normal_runs, spread, games)
        yield cell(setting, counts, experiment, unguarded=unguarded(games))
    for games, correlation, runs in product((4, 12), (0, 0.2, 0.5, 0.8), (2, 3, 5, 10)):
        setting = f"one model on {games} benchmarks, correlation {correlation}"
        draw = partial(experiments.models_on_benchmarks, correlation, games, runs)
        yield _cell("runs", setting, f"{runs} v {runs}", draw, unguarded=unguarded(games))
    for games, fewer in product((4, 12), (1, 2, 3)):
        setting = f"one model on {games} benchmarks, unequal counts"
        yield cell(setting, (fewer, 10), partial(experiments.uneven_models, games))


def item_cells(data):
    answers = pd.read_csv(data / "mmlu_pro_items.csv.gz")
    sizes = answers.groupby("source")["item"].nunique().to_numpy()
    for kind, count in product(("plain", "easy", "related", "3 benchmarks"), (20, 100, 500)):
        yield _cell("items", kind, count, partial(experiments.items, kind, count), batch=BATCH)
    for count in (8, 20, 91):
        draw = partial(experiments.clustered_items, sizes, count)
        yield _cell("items", f"{count} clusters", count, draw, usual=usual_clustered, batch=BATCH)
    averaged = partial(usual_t, unit=["item"])
    for (setting, spread), runs in product({"alike": 0, "unlike": 0.3}.items(), (2, 3, 5, 10)):
        draw = partial(experiments.items_by_runs, spread, runs)
        yield _cell(
            "items", f"× seeds, {setting}", runs, draw, usual=averaged, unguarded={"test": "item_t"}
        )
    for correlation, runs in product((0, 0.8), (2, 5)):
        draw = partial(experiments.models_on_benchmarks, correlation, 4, runs, items=50)
        setting = f"× seeds on 4 benchmarks, correlation {correlation}"
        yield _cell("items", setting, runs, draw, batch=BATCH, unguarded={"test": "suite_t"})
    for count in (20, 100, 500):
        draw = partial(experiments.items_with_failures, count)
        yield _cell("items", "failures", count, draw, unguarded={"missing": "drop"})
