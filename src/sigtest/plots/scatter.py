"""Two algorithms' scores: against each other where they are paired, and else side by side."""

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
from sigtest.plots.canvas import Canvas, mark
from sigtest.plots.intervals import named_rows
from sigtest.plots.placing import Margins
from sigtest.plots.scales import (
    TICKS,
    TICKS_BELOW,
    Scale,
    keep_spines,
    name_axis,
    title_axis,
    title_height,
)
from sigtest.plots.wrapping import MEDIUM, PAD, fit_names

_MOST_VECTOR_POINTS = 2_000
_LEAST_SQUARE = 2.0  # inches, with its titles; the caption and the key give way to it


def draw(canvas: Canvas, points: pd.DataFrame, row: pd.DataFrame, experiment: Experiment) -> Axes:
    """``points`` has x, y and the sign of x − y. Where runs are not paired, each has one score."""
    canvas.prefer_width(4.4)
    x, y = canvas.short(row.iloc[0][["x", "y"]])
    finding = _finding(row, x, y, experiment.alpha)
    caption = [captions.describe_tests(row)]
    if not experiment.design.paired:
        canvas.set_footer(["A point is a run, and a line their mean.", *caption], [])
        return _side_by_side(canvas, points, [x, y], finding, experiment)

    points = points.assign(outcome=points["sign"] * (1 if experiment.higher_better else -1))
    counts = [int((points["outcome"] == sign).sum()) for sign in LOOKS]
    outcomes = zip((f"{x} better", "level", f"{y} better"), counts, strict=True)
    texts = [
        f"{outcome} on {counted(count, prose.unit(experiment))}" for outcome, count in outcomes
    ]
    if canvas.free_height > _LEAST_SQUARE + 0.5:
        canvas.set_key([mark(sign) for sign in LOOKS], texts)
    titles = [*(f"{name}: {captions.measure_name(experiment)}" for name in (x, y)), finding]
    if prose.unit(experiment) == "item" and points[["x", "y"]].isin([0, 1]).all(axis=None):
        canvas.set_footer(caption, [], leave=_LEAST_SQUARE)
        return _two_by_two(canvas, points, titles, experiment.higher_better)
    if points.duplicated(["x", "y"]).any():
        caption = ["A larger point stands for several.", *caption]
    canvas.set_footer(caption, [], leave=_LEAST_SQUARE)
    return _against_each_other(canvas, points, titles, logarithmic=not experiment.shared_scale)


def _finding(row: pd.DataFrame, x: str, y: str, level: float) -> str:
    verdict, p = row.iloc[0][["significance", "p_adjusted"]]
    if pd.isna(verdict):
        return "Too little data for a verdict."
    better = {"WIN": x, "LOSS": y}.get(verdict)
    finding = "No significant difference" if better is None else f"{better} is significantly better"
    return f"{finding}, {p_phrase(p, level)}."


def _square_axes(
    canvas: Canvas, titles: list[str], ticks: float, most: float
) -> tuple[Axes, float]:
    """Axes with equal sides, and their length. ``titles`` are those of x, y and the whole."""
    side, left, right = most, ticks + TICKS, max(ticks / 2 + PAD, 0.1)
    for _ in range(3):  # shorter axes may need more lines for their titles
        span = min(canvas.width - left - right, most)
        across, up = fit_names(titles[:2], side + PAD, canvas.size, canvas.font.width, 2)
        heading = canvas.wrap(titles[2], span + 0.1, canvas.size)
        left, above = title_height(canvas, up) + ticks + TICKS, title_height(canvas, heading) + PAD
        below = title_height(canvas, across) + TICKS_BELOW
        side = min(canvas.width - left - right, canvas.free_height - above - below, side)
    spare = (canvas.width - left - right - side) / 2
    ax = canvas.axes(Margins(left + spare, right + spare, above, below), side, stretch=False)
    title_axis(canvas, ax.xaxis, across)
    title_axis(canvas, ax.yaxis, up)
    _head(canvas, ax, heading)
    return ax, side


def _head(canvas: Canvas, ax: Axes, text: str) -> None:
    ax.set_title(text, loc="center", pad=5, **canvas.font.style(text, canvas.size))


def _against_each_other(
    canvas: Canvas, points: pd.DataFrame, titles: list[str], *, logarithmic: bool
) -> Axes:
    scale = Scale.around(points[["x", "y"]].to_numpy(), logarithmic=logarithmic)
    ticks = max(scale.label_width(canvas, side) for side in (0.5, 1.0, canvas.width))
    ax, side = _square_axes(canvas, titles, ticks, 4.0)
    for axis in ("x", "y"):
        scale.apply(canvas, ax, axis, side)

    places = points.value_counts(["outcome", "x", "y"], sort=False).reset_index()
    area = float(np.clip(1_200 * side / max(len(places), 1), 2, 7 * side))
    # Areas follow the counts, unless the largest would then hide its neighbours.
    unit = min(area, 100 * side / places["count"].max()) if len(places) else area
    for sign, look in LOOKS.items():
        some = places[places["outcome"] == sign]
        areas = np.maximum(unit * some["count"], 2)
        dots = ax.scatter(some["x"], some["y"], s=areas, marker=look.marker, color=look.colour)
        dots.set(alpha=0.75, linewidths=0, rasterized=len(places) > _MOST_VECTOR_POINTS)
    ends = scale.low, scale.high
    ax.plot(ends, ends, color=GREY, lw=0.7, ls="--", zorder=0)
    keep_spines(ax, "left", "bottom")
    return ax


def _two_by_two(
    canvas: Canvas, points: pd.DataFrame, titles: list[str], higher_better: bool
) -> Axes:
    """Items scored 0 or 1 fall on four points, so these are counted."""
    ax, side = _square_axes(canvas, titles, canvas.widest("01", MEDIUM), 2.2)
    up = 1 if higher_better else -1
    tints = ListedColormap([LOOKS[sign].tint for sign in (-1, 0, 1)])
    ax.pcolormesh([0, 1], [0, 1], [[0, up], [-up, 0]], cmap=tints, vmin=-1, vmax=1, ec="white")
    size = canvas.size if side > 1.2 else canvas.size - 1
    for x, y in np.ndindex(2, 2):
        count = ((points["x"] == x) & (points["y"] == y)).sum()
        text = f"{LOOKS[up * (x - y)].mark}\n{count:,}".strip()
        canvas.write(ax, x, y, text, size, ha="center", va="center", color="black")
    for axis in (ax.xaxis, ax.yaxis):
        name_axis(canvas, axis, {0.0: "0", 1.0: "1"}, MEDIUM)
    keep_spines(ax)
    return ax


def _side_by_side(
    canvas: Canvas, points: pd.DataFrame, names: list[str], finding: str, experiment: Experiment
) -> Axes:
    runs = [np.sort(points[side].dropna().to_numpy()) for side in ("x", "y")]
    scale = Scale.around(np.concatenate(runs))
    named = named_rows(canvas, names, canvas.free_height / 3)
    left, right = max(named.margin, 0.3), scale.label_width(canvas, canvas.width) / 2 + PAD
    span = canvas.width - left - right
    title, heading = (
        canvas.wrap(text, span, canvas.size)
        for text in (captions.measure_with_direction(experiment), finding)
    )
    above, below = title_height(canvas, heading) + PAD, TICKS_BELOW + title_height(canvas, title)
    height = min(1.1, canvas.free_height - above - below)
    ax = canvas.axes(Margins(left, right, above, below), height)
    _head(canvas, ax, heading)

    named.apply(canvas, ax)
    scale.apply(canvas, ax, "x", span)
    title_axis(canvas, ax.xaxis, title)
    for place, scores in enumerate(runs):
        # Neighbours take different heights, so that equal scores do not hide each other.
        heights = place + 0.5 * ((np.arange(len(scores)) * 0.618 + 0.5) % 1 - 0.5)
        ax.scatter(scores, heights, s=14, color=GREY, alpha=0.6, linewidths=0)
        if len(scores):
            ax.vlines(scores.mean(), place - 0.38, place + 0.38, color=canvas.font.colour, lw=1.2)
    return ax
