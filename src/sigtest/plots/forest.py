"""The forest plot: each algorithm's difference from a baseline, with its interval and verdict."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import offset_copy

from sigtest.analysis.findings import Experiment
from sigtest.display.palette import GREY, LOOKS
from sigtest.display.values import p_phrase
from sigtest.phrases import percent
from sigtest.plots import captions
from sigtest.plots.canvas import Canvas
from sigtest.plots.intervals import draw_intervals, fit_rows_and_footer, x_axis_height
from sigtest.plots.ticks import number_axis
from sigtest.plots.wrapping import LARGE, MEDIUM, SMALL, abbreviate


def draw(canvas: Canvas, rows: pd.DataFrame, experiment: Experiment) -> Axes:
    """Draw the rows of ``versus``, best first, with each adjusted p-value on the right."""
    relative = captions.usual_method(rows).relative
    is_median = np.array([method.median for method in rows["method"]])
    estimates = rows["diff_mean"].mask(is_median, rows.get("diff_median"))
    rows = rows.assign(estimate=estimates, is_median=is_median)
    rows, unit_notices = _without_other_units(rows, relative)
    rows = rows.sort_values(
        "estimate", ascending=not experiment.higher_better, kind="stable", ignore_index=True
    )
    rows, interval_notices = _without_contradicting_intervals(rows)
    notices = [*unit_notices, *interval_notices, *_notice_of_means_among_medians(rows)]
    caption = [
        "▲ significantly better, ▼ significantly worse, ● a tie.",
        f"Lines are {percent(1 - experiment.alpha)} intervals, unadjusted; p-values are adjusted.",
        captions.describe_tests(rows, shows_intervals=True),
    ]

    canvas.prefer_width(4.6 + min(canvas.widest(abbreviate(rows["x"]), LARGE), 2.8))
    baseline = canvas.short_names([rows["y"].iloc[0], *rows["x"]])[0]
    average = "Median" if rows["is_median"].any() else "Mean"
    difference = "relative difference" if relative else "difference"
    measure = captions.measure_with_direction(experiment)
    xlabel = f"{average} {difference} from {baseline} in {measure}"

    axis_height = x_axis_height(canvas, label_lines=3)
    labels = fit_rows_and_footer(
        canvas, rows["x"].tolist(), caption, notices, axis_height=axis_height
    )
    rows = rows.iloc[: len(labels.names)]

    ax = canvas.ax
    labels.apply(ax, canvas.font)
    number_axis(ax, "x", np.append(rows[["estimate", "ci_low", "ci_high"]], 0), canvas.font)
    ax.axvline(0, color=GREY, lw=0.7, ls="--")
    for look in LOOKS.values():
        with_verdict = rows[rows["significance"] == look.name]
        draw_intervals(ax, with_verdict, look.colour, look.marker, labels.row_height)

    size = MEDIUM if labels.font_size > MEDIUM else SMALL
    beside_rows = offset_copy(ax.get_yaxis_transform(), canvas.figure, x=0.08)
    p_values = []
    for row, p in enumerate(rows["p_adjusted"]):
        text = "untested" if np.isnan(p) else p_phrase(p, experiment.alpha)
        p_values.append(canvas.write(1, row, text, size, va="center", transform=beside_rows))
    return canvas.fit_axes(labels.height, xlabel=xlabel, outside=p_values)


def _without_other_units(rows: pd.DataFrame, relative: bool) -> tuple[pd.DataFrame, list[str]]:
    """Blank any raw difference among relative ones, or the reverse, and return a notice of it.

    Where the datasets' scales differ, a t-test takes relative scores and a rank test raw ones.
    """
    other_units = rows["method"].map(lambda method: method.relative != relative)
    other_units &= rows["estimate"].notna()
    if not other_units.any():
        return rows, []
    names = captions.short_list(rows["x"][other_units])
    notice = f"No point for {names}: the difference is in other units."
    blanked = {name: rows[name].mask(other_units) for name in ("estimate", "ci_low", "ci_high")}
    return rows.assign(**blanked), [notice]


def _without_contradicting_intervals(rows: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Blank any interval that covers 0 beside a significant p-value, and return a notice of it.

    That can happen under a test with no interval of its own, which borrows the mean's t interval.
    """
    significant = rows["significance"].isin(["WIN", "LOSS"])
    contradicts = significant & (rows["ci_low"] <= 0) & (rows["ci_high"] >= 0)
    if not contradicts.any():
        return rows, []
    names = captions.short_list(rows["x"][contradicts])
    notice = f"No line for {names}: the interval is not this test's own, and covers 0."
    blanked = {name: rows[name].mask(contradicts) for name in ("ci_low", "ci_high")}
    return rows.assign(**blanked), [notice]


def _notice_of_means_among_medians(rows: pd.DataFrame) -> list[str]:
    """Name the algorithms whose point is a mean, if the axis label speaks of medians."""
    names = rows["x"][~rows["is_median"] & rows["estimate"].notna()]
    if names.empty or not rows["is_median"].any():
        return []
    return [f"For {captions.short_list(names)}, the difference is the mean."]
