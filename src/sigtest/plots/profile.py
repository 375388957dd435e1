"""Performance profiles (Agarwal et al. 2021): the share of scores better than each threshold."""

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
from sigtest.plots.ticks import keep_spines, number_axis
from sigtest.plots.wrapping import MEDIUM

# Okabe and Ito's palette, without its yellow. Dashes tell the curves apart in print as well.
_COLOURS = (BLUE, VERMILION, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", GREY, "#882255")
_DASHES = ("-", "--", "-.", ":")


def draw(
    canvas: Canvas, rows: pd.DataFrame, experiment: Experiment, *, thresholds_given: bool
) -> Axes:
    """Draw a curve for each algorithm. The highest get a colour, a band and a legend entry."""
    curves = [curve for _, curve in rows.groupby("algorithm", sort=False, observed=True)]
    curves.sort(key=lambda curve: -curve["share"].mean())
    highest = curves[: len(_COLOURS)]
    others = curves[len(_COLOURS) :]

    canvas.prefer_width(5.2)
    ax = canvas.ax
    # Between two thresholds, the share is that of the more lenient.
    step: Literal["pre", "post"] = "post" if experiment.higher_better else "pre"
    band_alpha = min(0.18, 0.7 / len(highest))
    lines: list[Line2D] = []
    for curve, colour, dashes in zip(highest, _COLOURS, cycle(_DASHES), strict=False):
        x = curve["threshold"]
        ax.fill_between(
            x, curve["ci_low"], curve["ci_high"], step=step, color=colour, alpha=band_alpha, lw=0
        )
        lines += ax.step(x, curve["share"], where=step, color=colour, ls=dashes, lw=1.1)
    for curve in others:
        x = curve["threshold"]
        ax.step(x, curve["share"], where=step, color=GREY, alpha=0.3, lw=0.4, zorder=0)

    thresholds = np.unique(rows["threshold"])
    if not thresholds_given and len(thresholds) > 50:
        # The lowest and the highest score may lie so far out as to flatten all the rest.
        thresholds = thresholds[1:-1]
    log = not thresholds_given and not experiment.shared_scale
    number_axis(ax, "x", thresholds, canvas.font, log=log)
    number_axis(ax, "y", [0, 1], canvas.font)
    ax.set_ylim(-0.02, 1.02)
    keep_spines(ax, "left", "bottom")

    # The names are cut so that the legend has at least two columns.
    names = [curve["algorithm"].iloc[0] for curve in highest]
    canvas.set_legend(lines, canvas.fit_names(names, canvas.width / 2 - 0.35, MEDIUM))
    caption = captions.describe_intervals(rows, "Each band is a pointwise")
    if experiment.datasets > 1:
        caption.append("Each dataset that every algorithm was run on weighs the same.")
    notices = [f"The other {len(others):,} of {len(curves):,} are thin lines."] if others else []
    canvas.set_footer(caption, notices)

    unit = experiment.design.unit or "dataset"
    better = "above" if experiment.higher_better else "below"
    return canvas.fit_axes(
        max(0.45 * canvas.width, 1.7),
        xlabel=f"Threshold of {captions.measure_with_direction(experiment)}",
        ylabel=f"Share of {unit}s {better} it",
    )
