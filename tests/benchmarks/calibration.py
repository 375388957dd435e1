"""Does 5% mean 5%? Run ``python -m tests.benchmarks.calibration``, with SIGTEST_DATA set."""

import argparse
import os
import re
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits
from tqdm import tqdm

import sigtest
from sigtest.present.palette import BLUE, GREY, VERMILION
from tests.benchmarks.cells import dataset_cells, fold_cells, item_cells, run_cells
from tests.benchmarks.rates import ERRORS
from tests.benchmarks.timing import DOCS, machine, publish, table

LEVEL = 0.05


def measure(cells, trials, seed):
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", sigtest.MissingResultsWarning)
        return pd.DataFrame(
            {"design": cell.design, "setting": cell.setting, "size": cell.size}
            | cell.measure(trials, seed)
            for cell in tqdm(cells, disable=None)
        )


def limit(trials):
    """The level, plus two standard errors of the simulation."""
    return LEVEL + 2 * np.sqrt(LEVEL * (1 - LEVEL) / trials)


def summary(rows, by, columns, trials):
    """For each group of cells, its worst rate of each error, and the range of its power."""

    def entry(rates):
        if rates.isna().all():
            return ""
        if rates.name.endswith("power"):
            return "–".join(dict.fromkeys(f"{100 * r:.0f}" for r in (rates.min(), rates.max())))
        worst = f"{100 * rates.max():.1f}"
        return f"**{worst}**" if rates.name in ERRORS and rates.max() > limit(trials) else worst

    lines = [
        [label, *(entry(group[column]) for column in columns)]
        for label, group in rows.groupby(by, sort=False)
    ]
    return table([name.capitalize() for name in (by, *columns)], lines)


def plot(rows, trials):
    figure = Figure(figsize=(10, 5.5), layout="constrained")
    designs = rows.groupby("design", sort=False)
    jitter = np.random.default_rng(0)
    for ax, (design, cells) in zip(figure.subplots(2, 2).flat, designs, strict=True):
        for place, error in enumerate(ERRORS):
            series = [(error, "test=\"auto\"", BLUE), (f"published {error}", "published", VERMILION)]
            for column, label, colour in series:
                heights = place + jitter.uniform(-0.3, 0.3, len(cells))
                ax.plot(100 * cells[column], heights, ".", color=colour, alpha=0.5, label=label)
        ax.axvspan(100 * LEVEL, 100 * limit(trials), color=GREY, alpha=0.25, lw=0)
        ax.set(title=design, xlim=(0, 20))
    figure.savefig(DOCS / "calibration.png", dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the cross-validated scores")
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument("--only", default="", help="a pattern for 'design: setting: size'")
    scope.add_argument("--publish", action="store_true", help="rewrite docs/calibration.md")
    arguments = parser.parse_args()
    data = Path(os.environ["SIGTEST_DATA"])
    cells = [*fold_cells(arguments.cache), *dataset_cells(), *run_cells(data), *item_cells(data)]
    chosen = [cell for cell in cells if re.search(arguments.only, cell.name)]
    rows = measure(chosen, arguments.trials, arguments.seed)
    print(rows.to_csv(index=False, float_format="%.4f"), end="")


if __name__ == "__main__":
    main()
