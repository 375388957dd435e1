"""Does 5% mean 5%? Run ``python -m tests.benchmarks.calibration [--publish]``."""

import argparse
import itertools
import warnings
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from matplotlib.figure import Figure
from scipy import stats
from threadpoolctl import threadpool_limits

import sigtest
from sigtest.present.palette import BLUE, GREY, VERMILION
from tests.benchmarks.experiments import BETTER, LEARNERS, many_datasets, one_dataset, rates
from tests.benchmarks.timing import DOCS, machine, publish, table

DESIGNS = [(1, 5), (1, 10), (5, 2), (10, 10)]
KINDS, DATASETS = ["normal", "skewed", "tied", "missing"], [3, 5, 6, 10, 30]

# For n scores from k folds: the variance of the mean in units of s², and the degrees of freedom.
REMEDIES = {
    "published": lambda n, k: (1 / n + 1 / (k - 1), n - 1),
    "k − 1 df": lambda n, k: (1 / n + 1 / (k - 1), k - 1),
    "1/k for 1/n": lambda n, k: (1 / k + 1 / (k - 1), n - 1),
    "both": lambda n, k: (1 / k + 1 / (k - 1), k - 1),
    "ratio doubled": lambda n, k: (1 / n + 2 / (k - 1), n - 1),
}


def prepare_worker():
    threadpool_limits(1)
    warnings.simplefilter("ignore", sigtest.MissingResultsWarning)


def fold_cell(learner, design, trials, seed):
    frame = one_dataset(learner, *design, trials, seed)
    effects = [frame.sigtest.paired(x, 1, by="trial")["effect_size"] for x in (0, BETTER)]
    remedies = []
    for remedy in REMEDIES.values():
        variance, df = remedy(design[0] * design[1], design[1])
        critical = stats.t.isf(0.025, df) * np.sqrt(variance)
        remedies.append(
            f"{(effects[0].abs() > critical).mean():.1%} / {(effects[1] > critical).mean():.0%}"
        )
    return rates(frame), remedies


def dataset_cell(kind, datasets, trials, seed):
    return rates(many_datasets(kind, datasets, trials, seed))


def rate_table(labels, cells, found, columns):
    rows = [
        [*cell, *(f"{row[c]:.1%}" for c in columns)] for cell, row in zip(cells, found, strict=True)
    ]
    return table([*labels, *columns.values()], rows)


def plot(panels):
    figure = Figure(figsize=(10, 5), layout="constrained")
    for ax, (title, (cells, found)) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        for name, key, marker, colour in (
            ("sigtest's default", "default", "o", BLUE),
            ("t-test on folds", "t on folds", "x", VERMILION),
        ):
            ax.plot(
                [100 * row[key] for row in found],
                range(len(found)),
                marker,
                color=colour,
                label=name,
            )
        ax.axvline(5, color=GREY, ls="--", lw=1)
        ax.set_yticks(range(len(cells)), [f"{a}, {b}" for a, b in cells])
        ax.set(title=title, xlabel="False positives (%) at a level of 5%", xlim=(0, 80))
        ax.invert_yaxis()
        ax.grid(axis="y", alpha=0.2)
    figure.legend(
        *ax.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False
    )
    figure.savefig(DOCS / "calibration.png", dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    parser.add_argument("--publish", action="store_true", help="rewrite docs/calibration.md")
    arguments = parser.parse_args()
    on_folds, across = (
        list(itertools.product(LEARNERS, DESIGNS)),
        list(itertools.product(KINDS, DATASETS)),
    )
    with ProcessPoolExecutor(initializer=prepare_worker) as pool:
        jobs = [(fold_cell, cell) for cell in on_folds] + [(dataset_cell, cell) for cell in across]
        pending = [
            pool.submit(job, *cell, arguments.trials, seed) for seed, (job, cell) in enumerate(jobs)
        ]
        done = [future.result() for future in pending]
    (folds, remedies), datasets = zip(*done[: len(on_folds)], strict=True), done[len(on_folds) :]

    cells = [(learner, f"{r}×{k}") for learner, (r, k) in on_folds]
    ours = {"default": "Default", "family": "Family", "omnibus": "Omnibus"}
    plain = {"t on folds": "Plain t", "Wilcoxon on folds": "Wilcoxon on folds"}
    pooled = {
        "plain t": "t on means",
        "t on folds": "t, pooled folds",
        "Wilcoxon on folds": "Wilcoxon, pooled folds",
    }
    power = {"power": "Power"}
    parts = {
        "machine": f"{arguments.trials:,} trials a cell. {machine('scikit-learn')}",
        "folds": rate_table(["Learner", "Folds"], cells, folds, ours | plain | power),
        "datasets": rate_table(
            ["Differences", "Datasets"], across, datasets, ours | pooled | power
        ),
        "remedies": table(
            ["Learner", "Folds", *REMEDIES],
            [[*c, *r] for c, r in zip(cells, remedies, strict=True)],
        ),
    }
    print(*parts.values(), sep="\n\n")
    if arguments.publish:
        for name, text in parts.items():
            publish("calibration.md", name, text)
        plot({"Folds of one dataset": (cells, folds), "Several datasets": (across, datasets)})


if __name__ == "__main__":
    main()
