"""A Bayesian test's posterior: a density of the mean difference, or a triangle of draws."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sigtest.analysis.findings import Experiment
from sigtest.analysis.pairs.bayes import OUTCOMES, Posterior
from sigtest.display.palette import GREY, LOOKS
from sigtest.display.values import p_value
from sigtest.plots import captions
from sigtest.plots.canvas import Canvas, mark
from sigtest.plots.placing import Margins
from sigtest.plots.scales import (
    TICKS_BELOW,
    Scale,
    keep_spines,
    name_axis,
    title_axis,
    title_height,
)
from sigtest.plots.wrapping import MEDIUM, PAD, fit_names, text_height

_CORNERS = np.array([[0.0, 0.0], [0.5, np.sqrt(3) / 2], [1.0, 0.0]])


def draw(canvas: Canvas, posterior: Posterior, experiment: Experiment) -> Axes:
    [rows] = posterior.rows.by_part()
    row, method = rows.iloc[0], captions.usual_method(rows)
    canvas.prefer_width(4.6)
    x, y = canvas.short(row[["x", "y"]])
    outcomes = [f"{x} better", "equivalent", f"{y} better"]
    chances = [_chance(row[f"p_{outcome}"]) for outcome in OUTCOMES]
    if posterior.shares is not None:
        reading = "Each point is a draw of the three outcomes' chances on another dataset."
        canvas.set_footer([captions.describe_tests(rows), reading], [])
        return _triangle(canvas, posterior.shares, outcomes, chances)
    assert posterior.curve is not None
    assert method.rope is not None
    canvas.set_key(
        [mark(sign) for sign in LOOKS],
        [f"P({name}) {chance}" for name, chance in zip(outcomes, chances, strict=True)],
    )
    canvas.set_footer([captions.describe_tests(rows), "Dashed lines bound the rope."], [])
    title = f"Mean {captions.measure_name(experiment)} of {x} minus that of {y}"
    return _density(canvas, posterior.curve, method.rope, experiment.higher_better, title)


def _chance(p: float) -> str:
    return "> 0.999" if p > 0.999 else "< 0.001" if p < 0.001 else f"= {p_value(p).text}"


def _density(
    canvas: Canvas, curve: pd.DataFrame, rope: float, higher_better: bool, title: str
) -> Axes:
    at, density = curve["difference"].to_numpy(), curve["density"].to_numpy()
    scale = Scale.around([at.min(), at.max(), -rope, rope])
    side = scale.label_width(canvas, canvas.width - 0.5) / 2 + PAD
    title = canvas.wrap(title, canvas.width - 2 * PAD, canvas.size)
    below = TICKS_BELOW + title_height(canvas, title)
    height = min(0.42 * canvas.width, canvas.free_height - below - PAD)
    ax = canvas.axes(Margins(side, side, PAD, below), height)

    up, top = 1 if higher_better else -1, density.max()
    for sign, within in {up: at >= rope, 0: np.abs(at) <= rope, -up: at <= -rope}.items():
        look = LOOKS[sign]
        if within.sum() > 1:
            ax.fill_between(at[within], density[within], color=look.colour, alpha=0.35, lw=0)
        if within.any() and density[within].max() > 0.05 * top:
            middle = np.average(at[within], weights=density[within])
            ax.plot(middle, 0.04 * top, look.marker, color=look.colour, ms=4)
    if len(at) > 1:
        ax.plot(at, density, color=GREY, lw=1)
    else:
        ax.vlines(at, 0, top, color=GREY, lw=2)
    ax.vlines([-rope, rope], 0, 1.05 * top, color=GREY, lw=0.7, ls="--")
    ax.set_ylim(0, 1.05 * top)
    scale.apply(canvas, ax, "x", canvas.width - 2 * side)
    name_axis(canvas, ax.yaxis, {}, MEDIUM)
    title_axis(canvas, ax.xaxis, title)
    keep_spines(ax, "bottom")
    return ax


def _triangle(
    canvas: Canvas, shares: pd.DataFrame, outcomes: list[str], chances: list[str]
) -> Axes:
    size, half = canvas.size, canvas.width / 2 - 3 * PAD
    names = fit_names(outcomes, half, size, canvas.font.width, 2)
    texts = [f"{name}\nP {chance}" for name, chance in zip(names, chances, strict=True)]
    left, above, right = (text_height(text, size) + 2 * PAD for text in texts)
    below, rise = max(left, right), _CORNERS[1, 1]
    side = min(0.8 * canvas.width, 3.8, (canvas.free_height - above - below) / rise)
    beside = (canvas.width - side) / 2
    ax = canvas.axes(Margins(beside, beside, above, below), side * rise, stretch=False)

    points, largest = shares.to_numpy() @ _CORNERS, shares.to_numpy().argmax(axis=1)
    for corner, look in enumerate(LOOKS.values()):
        across, up = points[largest == corner].T
        dots = ax.scatter(across, up, s=3, color=look.colour, alpha=0.25, linewidths=0)
        dots.set(rasterized=True, clip_on=False)
    ax.plot(*_CORNERS[[0, 1, 2, 0]].T, color=GREY, lw=0.8, clip_on=False)
    for middle in (_CORNERS + np.roll(_CORNERS, 1, axis=0)) / 2:
        ax.plot(*np.array([_CORNERS.mean(axis=0), middle]).T, color=GREY, lw=0.6, ls="--")
    for (across, up), text in zip(_CORNERS, texts, strict=True):
        # Centred on its corner, but within its own half of the room.
        reach = (canvas.widest([text], size) / 2 + PAD) / side
        outermost = 0.5 + beside / side - reach
        x = 0.5 + np.sign(across - 0.5) * min(max(0.5, reach), outermost)
        y, edge = (up + PAD / side, "bottom") if up else (-PAD / side, "top")
        canvas.write(ax, x, y, text, size, ha="center", va=edge)
    ax.set(xlim=(0, 1), ylim=(0, rise))
    ax.set_axis_off()
    return ax
