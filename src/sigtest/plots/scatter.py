"""Two algorithms' scores: one against the other where they are paired, and else a row for each."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from sigtest.analysis.findings import Experiment
from sigtest.display import prose
from sigtest.display.palette import GREY, LOOKS
from sigtest.display.values import p_phrase
from sigtest.phrases import counted
from sigtest.plots import captions
from sigtest.plots.canvas import Canvas, verdict_handles
from sigtest.plots.intervals import fit_rows
from sigtest.plots.ticks import keep_spines, name_axis, number_axis
from sigtest.plots.wrapping import MEDIUM

_MAX_VECTOR_POINTS = 2_000  # more are drawn as an image, to keep a PDF or SVG small
_MIN_SQUARE_HEIGHT = 2.0  # inches, with its labels; the caption and the legend give way to it


def draw(canvas: Canvas, points: pd.DataFrame, row: pd.DataFrame, experiment: Experiment) -> Axes:
    """Draw the scores, under the verdict of ``row``, which is the result of ``paired``.

    ``points`` has the columns x, y and sign, which is that of x − y. Where runs are not paired,
    each of its rows has only one of the two scores.
    """
    canvas.prefer_width(4.4)
    x, y = canvas.short_names(row.iloc[0][["x", "y"]])
    title = _verdict_sentence(row, x, y, experiment.alpha)
    caption = [captions.describe_tests(row)]
    if not experiment.design.paired:
        canvas.set_footer(["A point is a run, and a line their mean.", *caption], [])
        _draw_independent_runs(canvas, points, [x, y])
        return canvas.fit_axes(1.1, xlabel=captions.measure_with_direction(experiment), title=title)

    unit = prose.unit(experiment)
    direction = 1 if experiment.higher_better else -1
    points = points.assign(outcome=direction * points["sign"])
    if canvas.free_height > _MIN_SQUARE_HEIGHT + 0.5:
        labels = [
            f"{words} on {counted(int((points['outcome'] == outcome).sum()), unit)}"
            for outcome, words in {1: f"{x} better", 0: "level", -1: f"{y} better"}.items()
        ]
        canvas.set_legend(verdict_handles(), labels)

    binary = unit == "item" and points[["x", "y"]].isin([0, 1]).all(axis=None)
    if not binary and points.duplicated(["x", "y"]).any():
        caption = ["A larger point stands for several.", *caption]
    canvas.set_footer(caption, [], min_plot_height=_MIN_SQUARE_HEIGHT)

    ax = canvas.ax
    if binary:
        name_axis(ax.xaxis, {0: "0", 1: "1"}, canvas.font, MEDIUM)
        name_axis(ax.yaxis, {0: "0", 1: "1"}, canvas.font, MEDIUM)
        ax.set(xlim=(-0.5, 1.5), ylim=(-0.5, 1.5))
        keep_spines(ax)
    else:
        scores = points[["x", "y"]].to_numpy()
        for name in ("x", "y"):
            number_axis(ax, name, scores, canvas.font, log=not experiment.shared_scale)
        keep_spines(ax, "left", "bottom")
    measure = captions.measure_name(experiment)
    canvas.fit_axes(
        2.2 if binary else 4.0,
        xlabel=f"{x}: {measure}",
        ylabel=f"{y}: {measure}",
        title=title,
        square=True,
    )

    # The data come last, as the size of their markers and text depends on that of the square.
    side = ax.bbox.width / ax.figure.dpi
    if binary:
        _draw_counts(canvas, points, direction, side)
    else:
        _draw_pairs(ax, points, side)
    return ax


def _verdict_sentence(row: pd.DataFrame, x: str, y: str, alpha: float) -> str:
    verdict, p = row.iloc[0][["significance", "p_adjusted"]]
    if pd.isna(verdict):
        return "Too little data for a verdict."
    better = {"WIN": x, "LOSS": y}.get(verdict)
    finding = "No significant difference" if better is None else f"{better} is significantly better"
    return f"{finding}, {p_phrase(p, alpha)}."


def _draw_pairs(ax: Axes, points: pd.DataFrame, side: float) -> None:
    """Draw a marker for each distinct pair of scores, and the diagonal where they are equal."""
    distinct = points.value_counts(["outcome", "x", "y"], sort=False).reset_index()
    area = float(np.clip(1_200 * side / max(len(distinct), 1), 2, 7 * side))
    if len(distinct):
        # Areas follow the counts, so all must shrink if the largest would hide its neighbours.
        area = min(area, 100 * side / distinct["count"].max())
    for outcome, look in LOOKS.items():
        chosen = distinct[distinct["outcome"] == outcome]
        areas = np.maximum(area * chosen["count"], 2)
        dots = ax.scatter(chosen["x"], chosen["y"], s=areas, marker=look.marker, color=look.colour)
        dots.set(alpha=0.75, linewidths=0, rasterized=len(distinct) > _MAX_VECTOR_POINTS)
    ax.plot(ax.get_xlim(), ax.get_ylim(), color=GREY, lw=0.7, ls="--", zorder=0)


def _draw_counts(canvas: Canvas, points: pd.DataFrame, direction: int, side: float) -> None:
    """Draw the two-by-two table of items that are scored 0 or 1."""
    tints = ListedColormap([LOOKS[outcome].tint for outcome in (-1, 0, 1)])
    outcomes = [[0, direction], [-direction, 0]]
    canvas.ax.pcolormesh([0, 1], [0, 1], outcomes, cmap=tints, vmin=-1, vmax=1, ec="white")
    size = canvas.font_size if side > 1.2 else canvas.font_size - 1
    for x, y in np.ndindex(2, 2):
        count = ((points["x"] == x) & (points["y"] == y)).sum()
        text = f"{LOOKS[direction * (x - y)].mark}\n{count:,}".strip()
        canvas.write(x, y, text, size, ha="center", va="center", color="black")


def _draw_independent_runs(canvas: Canvas, points: pd.DataFrame, names: list[str]) -> None:
    """Draw each algorithm's runs along a row, with a line at their mean."""
    ax = canvas.ax
    runs = [np.sort(points[column].dropna().to_numpy()) for column in ("x", "y")]
    fit_rows(canvas, names, canvas.free_height / 3).apply(ax, canvas.font)
    number_axis(ax, "x", np.concatenate(runs), canvas.font)
    for row, scores in enumerate(runs):
        # Steps of the golden ratio spread neighbours evenly, so equal scores stay visible.
        jitter = (np.arange(len(scores)) * 0.618 + 0.5) % 1 - 0.5
        ax.scatter(scores, row + 0.5 * jitter, s=14, color=GREY, alpha=0.6, linewidths=0)
        if len(scores):
            ax.vlines(scores.mean(), row - 0.38, row + 0.38, color=canvas.font.colour, lw=1.2)
