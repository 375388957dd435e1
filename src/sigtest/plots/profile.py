"""Performance profiles (Agarwal et al. 2021): the share of scores beyond each threshold."""

from itertools import cycle
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from sigtest.analysis.findings import Experiment
from sigtest.display.palette import BLUE, GREY, VERMILION
from sigtest.plots import captions
from sigtest.plots.canvas import Canvas
from sigtest.plots.placing import Margins
from sigtest.plots.scales import (
    TICKS,
    TICKS_BELOW,
    Scale,
    keep_spines,
    title_axis,
    title_height,
)
from sigtest.plots.wrapping import MEDIUM, PAD, fit_names
from sigtest.stats.arrays import Floats

# Okabe and Ito's palette, less its yellow. Dashes tell the curves apart in print as well.
_COLOURS = (BLUE, VERMILION, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", GREY, "#882255")
_DASHES = ("-", "--", "-.", ":")
_SHARES = Scale(-0.02, 1.02)


def draw(canvas: Canvas, rows: pd.DataFrame, experiment: Experiment, *, given: bool) -> Axes:
    """The thresholds were ``given``, or are the scores' percentiles."""
    curves = [curve for _, curve in rows.groupby("algorithm", sort=False, observed=True)]
    curves.sort(key=lambda curve: -curve["share"].mean())
    named, others = curves[: len(_COLOURS)], curves[len(_COLOURS) :]
    # Between two thresholds, the share is that of the more lenient.
    steps: Literal["pre", "post"] = "post" if experiment.higher_better else "pre"
    lines = [
        Line2D(curve["threshold"], curve["share"], color=colour, ls=dashes, lw=1.1)
        for curve, colour, dashes in zip(named, _COLOURS, cycle(_DASHES), strict=False)
    ]
    canvas.prefer_width(5.2)
    names = [curve["algorithm"].iloc[0] for curve in named]
    room = canvas.width / 2 - 0.35
    canvas.set_key(lines, fit_names(names, room, MEDIUM, canvas.font.width))

    caption = captions.describe_intervals(rows, "Each band is a pointwise")
    if experiment.datasets > 1:
        caption.append("Each dataset that every algorithm was run on weighs the same.")
    notices = [f"The other {len(others):,} of {len(curves):,} are thin lines."] if others else []
    canvas.set_footer(caption, notices)

    ax = _axes(canvas, _scale(np.unique(rows["threshold"]), experiment, given=given), experiment)
    for curve, line in zip(named, lines, strict=True):
        band = curve["threshold"], curve["ci_low"], curve["ci_high"]
        ax.fill_between(
            *band, step=steps, color=line.get_color(), alpha=min(0.18, 0.7 / len(named)), lw=0
        )
        ax.add_line(line).set(drawstyle=f"steps-{steps}")
    for curve in others:
        ax.step(
            curve["threshold"], curve["share"], where=steps, color=GREY, alpha=0.3, lw=0.4, zorder=0
        )
    return ax


def _scale(thresholds: Floats, experiment: Experiment, *, given: bool) -> Scale:
    if given:
        return Scale.around(thresholds)
    # The lowest and the highest score may lie so far out as to flatten all the rest.
    inner = thresholds[1:-1] if len(thresholds) > 50 else thresholds
    return Scale.around(inner, logarithmic=not experiment.shared_scale)


def _axes(canvas: Canvas, thresholds: Scale, experiment: Experiment) -> Axes:
    across = f"Threshold of {captions.measure_with_direction(experiment)}"
    unit, beyond = (
        experiment.design.unit or "dataset",
        "above" if experiment.higher_better else "below",
    )
    right = thresholds.label_width(canvas, canvas.width) / 2 + PAD
    across = canvas.wrap(across, canvas.width - 1.0, canvas.size, 2)
    below = TICKS_BELOW + title_height(canvas, across)
    height = min(max(0.45 * canvas.width, 1.7), canvas.free_height - below - 0.08)
    up = canvas.wrap(f"Share of {unit}s {beyond} it", height + 0.1, canvas.size)
    left = title_height(canvas, up) + _SHARES.label_width(canvas, height) + TICKS
    ax = canvas.axes(Margins(left, right, 0.08, below), height)
    thresholds.apply(canvas, ax, "x", canvas.width - left - right)
    _SHARES.apply(canvas, ax, "y", height)
    title_axis(canvas, ax.xaxis, across)
    title_axis(canvas, ax.yaxis, up)
    keep_spines(ax, "left", "bottom")
    return ax
