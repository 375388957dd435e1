"""Each algorithm's difference from a baseline, with its interval and verdict."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sigtest.analysis.findings import Experiment
from sigtest.display.palette import GREY, LOOKS
from sigtest.display.values import p_phrase
from sigtest.phrases import percent
from sigtest.plots import captions
from sigtest.plots.canvas import Canvas
from sigtest.plots.intervals import best_that_fit, draw_intervals
from sigtest.plots.placing import Margins
from sigtest.plots.scales import TICKS_BELOW, Scale, title_axis, title_height
from sigtest.plots.wrapping import LARGE, MEDIUM, PAD, SMALL, abbreviate, line_height


def draw(canvas: Canvas, rows: pd.DataFrame, experiment: Experiment) -> Axes:
    """``rows`` are those of ``versus``."""
    method = captions.usual_method(rows)
    medians = np.array([each.median for each in rows["method"]])
    estimates = rows["diff_mean"].mask(medians, rows.get("diff_median"))
    rows, unlike = _in_one_unit(rows.assign(estimate=estimates, median=medians), method.relative)
    rows = rows.sort_values("estimate", ascending=not experiment.higher_better, kind="stable")
    rows, clashes = _without_clashes(rows.reset_index(drop=True).assign(place=range(len(rows))))
    notices = [*unlike, *clashes, *_means_among_medians(rows)]
    canvas.prefer_width(4.6 + min(canvas.widest(abbreviate(rows["x"]), LARGE), 2.8))

    baseline = canvas.short([rows["y"].iloc[0], *rows["x"]])[0]
    kind = "Median" if rows["median"].any() else "Mean"
    difference = "relative difference" if method.relative else "difference"
    title = f"{kind} {difference} from {baseline} in {captions.measure_with_direction(experiment)}"
    caption = [
        "▲ significantly better, ▼ significantly worse, ● a tie.",
        f"Lines are {percent(1 - experiment.alpha)} intervals, unadjusted; p-values are adjusted.",
        captions.describe_tests(rows, shows_intervals=True),
    ]
    reserved = TICKS_BELOW + 3 * line_height(canvas.size) + 3 * PAD  # the title may take 3 lines
    named = best_that_fit(
        canvas, rows["x"].tolist(), caption, notices, lambda free: free - reserved
    )
    rows = rows.iloc[: len(named.names)]

    size = MEDIUM if named.size > MEDIUM else SMALL
    texts = [
        "untested" if np.isnan(p) else p_phrase(p, experiment.alpha) for p in rows["p_adjusted"]
    ]
    left, right = max(named.margin, 0.3), canvas.widest(texts, size) + 3 * PAD
    span = canvas.width - left - right
    title = canvas.wrap(title, span + 2 * (min(left, right) - PAD), canvas.size)
    margins = Margins(left, right, PAD, TICKS_BELOW + title_height(canvas, title))
    ax = canvas.axes(margins, named.height)

    named.apply(canvas, ax)
    Scale.around(np.append(rows[["estimate", "ci_low", "ci_high"]], 0)).apply(canvas, ax, "x", span)
    title_axis(canvas, ax.xaxis, title)
    ax.axvline(0, color=GREY, lw=0.7, ls="--")
    for look in LOOKS.values():
        chosen = rows[rows["significance"] == look.name]
        draw_intervals(ax, chosen, look.colour, look.marker, named.pitch)
    beside = ax.get_yaxis_transform()
    for place, text in enumerate(texts):
        canvas.write(ax, 1 + 2 * PAD / span, place, text, size, va="center", transform=beside)
    return ax


def _means_among_medians(rows: pd.DataFrame) -> list[str]:
    means = rows["x"][~rows["median"] & rows["estimate"].notna()]
    if means.empty or not rows["median"].any():
        return []
    return [f"For {captions.short_list(means)}, the difference is the mean."]


def _in_one_unit(rows: pd.DataFrame, relative: bool) -> tuple[pd.DataFrame, list[str]]:
    """Where scales differ, a t-test takes relative scores and a rank test raw ones."""
    unlike = (
        rows["method"].map(lambda method: method.relative != relative) & rows["estimate"].notna()
    )
    if not unlike.any():
        return rows, []
    notice = (
        f"No point for {captions.short_list(rows['x'][unlike])}: the difference is in other units."
    )
    blanks = {name: rows[name].mask(unlike) for name in ("estimate", "ci_low", "ci_high")}
    return rows.assign(**blanks), [notice]


def _without_clashes(rows: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """A test with no interval of its own can be significant where the mean's interval covers 0."""
    significant = rows["significance"].isin(["WIN", "LOSS"])
    clash = significant & (rows["ci_low"] <= 0) & (rows["ci_high"] >= 0)
    if not clash.any():
        return rows, []
    names = captions.short_list(rows["x"][clash])
    notice = f"No line for {names}: the interval is not this test's own, and covers 0."
    ends = {end: rows[end].mask(clash) for end in ("ci_low", "ci_high")}
    return rows.assign(**ends), [notice]
