"""Does 5% mean 5%? Run ``python -m tests.benchmarks.calibration``, with SIGTEST_DATA set."""

import argparse
import os
import re
import warnings
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits
from tqdm import tqdm

import sigtest
from sigtest.display.palette import BLUE, GREY, VERMILION
from tests.benchmarks.cells import dataset_cells, fold_cells, item_cells, run_cells
from tests.benchmarks.rates import ERRORS
from tests.benchmarks.timing import DOCS, machine, publish, table

LEVEL = 0.05
GUARDED = {
    **{
        f"{runs} runs against 10": ("runs", "normal, deviations 1:1", f"{runs} v 10")
        for runs in (2, 3, 5)
    },
    **{f"Items by {runs} seeds": ("items", "× seeds, unlike", str(runs)) for runs in (2, 3)},
    **{
        f"{runs} models on {count} benchmarks, correlation {correlation}": (
            "runs",
            f"one model on {count} benchmarks, correlation {correlation}",
            f"{runs} v {runs}",
        )
        for count, correlation, runs in product((4, 12), (0, 0.5), (2, 3, 5))
    },
    **{
        f"{runs} independent runs on 26 Atari games": (
            "runs",
            "Atari, 26 of the games",
            f"{runs} v {runs}",
        )
        for runs in (2, 3)
    },
    "One fails where it would do badly, 30 datasets": ("datasets", "failures", "30"),
    "All fail at random, 10 datasets": ("datasets", "missing", "10"),
    "One gives no answer where it would be wrong, 100 items": ("items", "failures", "100"),
}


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


def entry(rates, trials):
    """The range of a group's power, or its worst rate of an error, in per cent."""
    if rates.isna().all():
        return ""
    if rates.name.endswith("power"):
        return "–".join(dict.fromkeys(f"{100 * rate:.0f}" for rate in (rates.min(), rates.max())))
    worst = f"{100 * rates.max():.1f}"
    return f"**{worst}**" if rates.name in ERRORS and rates.max() > limit(trials) else worst


def by_setting(rows, label, trials):
    columns = [name for name in (*ERRORS, "usual", "power") if rows[name].notna().any()]
    lines = [
        [setting, *(entry(cells[name], trials) for name in columns)]
        for setting, cells in rows.groupby("setting", sort=False)
    ]
    return table([label, *map(str.capitalize, columns)], lines)


def by_plan(rows, trials):
    """The default beside the published test. Power is the mean over a plan's cells."""
    lines = []
    for plan, cells in rows.groupby("size", sort=False):
        errors = (
            [entry(cells[name], trials) for name in (error, f"published {error}")]
            for error in ERRORS
        )
        powers = (
            [f"{100 * cells[name].mean():.0f}" for name in (power, f"published {power}")]
            for power in ("power", "close power")
        )
        lines.append([plan, *map(" / ".join, (*errors, *powers)), entry(cells["usual"], trials)])
    header = [
        "Repeats × folds",
        *map(str.capitalize, ERRORS),
        "Power, 3 SE",
        "Power, 2 SE",
        "Usual",
    ]
    return table(header, lines)


def by_guard(rows):
    """Single cells with and without the guards."""
    cells = rows.set_index(["design", "setting", "size"])
    lines = []
    for label, cell in GUARDED.items():
        rates = (
            100 * cells.loc[cell, ["pair", "unguarded pair", "guarded power", "unguarded power"]]
        )
        lines.append(
            [label, "{:.1f} / {:.1f}".format(*rates[:2]), "{:.0f} / {:.0f}".format(*rates[2:])]
        )
    return table(["Experiment", "Pair", "Power"], lines)


def plot(rows, trials):
    figure = Figure(figsize=(10, 6), layout="constrained")
    axes, jitter = figure.subplots(2, 2, sharex=True, sharey=True), np.random.default_rng(0)
    for ax, (design, cells) in zip(axes.flat, rows.groupby("design", sort=False), strict=True):
        for prefix, shift, label, marker, colour in (
            ("", -0.19 if design == "folds" else 0, "default", "o", BLUE),
            ("published ", 0.19, "published test on folds", "x", VERMILION),
        ):
            rates = 100 * cells[[prefix + error for error in ERRORS]].to_numpy()
            heights = np.arange(len(ERRORS)) + shift + jitter.uniform(-0.14, 0.14, rates.shape)
            ax.scatter(rates, heights, 10, colour, marker=marker, alpha=0.6, lw=0.7, label=label)
        noise = "5%, and the simulation's error"
        ax.axvspan(100 * LEVEL, 100 * limit(trials), color=GREY, alpha=0.3, lw=0, label=noise)
        ax.set_yticks(range(len(ERRORS)), map(str.capitalize, ERRORS))
        ax.set(title=f"{design.capitalize()}: {len(cells)} cells", ylim=(len(ERRORS) - 0.5, -0.5))
    for ax in axes[-1]:
        ax.set(xlabel="Errors (%) at a level of 5%", xlim=(0, None), xticks=range(0, 21, 5))
    legend = axes[0, 0].get_legend_handles_labels()
    figure.legend(*legend, loc="outside lower center", ncols=3, frameon=False, markerscale=2)
    figure.savefig(DOCS / "calibration.png", dpi=110)


def write_page(rows, trials):
    designs = dict(list(rows.groupby("design")))
    parts = {
        "machine": f"{len(rows)} cells of {trials:,} trials. {machine('scikit-learn')}",
        "folds": by_plan(designs["folds"], trials),
        "datasets": by_setting(designs["datasets"], "Differences", trials),
        "runs": by_setting(designs["runs"], "Runs", trials),
        "items": by_setting(designs["items"], "Items", trials),
        "guards": by_guard(rows),
    }
    for name, text in parts.items():
        publish("calibration.md", name, text)
    plot(rows, trials)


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
    if arguments.publish:
        write_page(rows, arguments.trials)


if __name__ == "__main__":
    main()
