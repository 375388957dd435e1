"""A Bayesian test's posterior: the density of the mean difference, or draws in a triangle."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sigtest.analysis.findings import Experiment
from sigtest.analysis.pairs.bayes import OUTCOMES, Posterior
from sigtest.display.palette import GREY, LOOKS
from sigtest.display.values import p_value
from sigtest.plots import captions
from sigtest.plots.canvas import Canvas, Margins, verdict_handles
from sigtest.plots.ticks import keep_spines, name_axis, number_axis
from sigtest.plots.wrapping import MEDIUM, PAD, text_height

_TRIANGLE_HEIGHT = np.sqrt(3) / 2
_CORNERS = np.array([[0.0, 0.0], [0.5, _TRIANGLE_HEIGHT], [1.0, 0.0]])  # in the order of OUTCOMES


def draw(canvas: Canvas, posterior: Posterior, experiment: Experiment) -> Axes:
    """Draw the posterior of one pair, with the probability of each outcome."""
    [rows] = posterior.rows.by_part()
    row = rows.iloc[0]
    canvas.prefer_width(4.6)
    x, y = canvas.short_names(row[["x", "y"]])
    outcomes = [f"{x} better", "equivalent", f"{y} better"]
    probabilities = [_probability_text(row[f"p_{outcome}"]) for outcome in OUTCOMES]
    if posterior.shares is not None:
        how_to_read = "Each point is a draw of the three outcomes' chances on another dataset."
        canvas.set_footer([captions.describe_tests(rows), how_to_read], [])
        return _draw_triangle(canvas, posterior.shares, outcomes, probabilities)

    rope = captions.usual_method(rows).rope
    assert posterior.curve is not None
    assert rope is not None
    labels = [f"P({name}) {text}" for name, text in zip(outcomes, probabilities, strict=True)]
    canvas.set_legend(verdict_handles(), labels)
    canvas.set_footer([captions.describe_tests(rows), "Dashed lines bound the rope."], [])
    _draw_density(canvas, posterior.curve, rope, experiment.higher_better)
    xlabel = f"Mean {captions.measure_name(experiment)} of {x} minus that of {y}"
    return canvas.fit_axes(0.42 * canvas.width, xlabel=xlabel)


def _probability_text(probability: float) -> str:
    if probability > 0.999:
        return "> 0.999"
    if probability < 0.001:
        return "< 0.001"
    return f"= {p_value(probability).text}"


def _draw_density(canvas: Canvas, curve: pd.DataFrame, rope: float, higher_better: bool) -> None:
    """Draw the density, coloured by outcome: below the rope, within it and above it."""
    ax = canvas.ax
    difference = curve["difference"].to_numpy()
    density = curve["density"].to_numpy()
    peak = density.max()
    direction = 1 if higher_better else -1
    regions = {
        direction: difference >= rope,
        0: np.abs(difference) <= rope,
        -direction: difference <= -rope,
    }
    for verdict, within in regions.items():
        look = LOOKS[verdict]
        if within.sum() > 1:
            ax.fill_between(
                difference[within], density[within], color=look.colour, alpha=0.35, lw=0
            )
        # The legend's marker goes in each region that can be seen, so colour is not needed.
        if within.any() and density[within].max() > 0.05 * peak:
            centre = np.average(difference[within], weights=density[within])
            ax.plot(centre, 0.04 * peak, look.marker, color=look.colour, ms=4)
    if len(difference) > 1:
        ax.plot(difference, density, color=GREY, lw=1)
    else:  # with no variance, all the probability is at one point
        ax.vlines(difference, 0, peak, color=GREY, lw=2)
    ax.vlines([-rope, rope], 0, 1.05 * peak, color=GREY, lw=0.7, ls="--")
    ax.set_ylim(0, 1.05 * peak)
    number_axis(ax, "x", np.append(difference, [-rope, rope]), canvas.font)
    name_axis(ax.yaxis, {}, canvas.font, MEDIUM)
    keep_spines(ax, "bottom")


def _draw_triangle(
    canvas: Canvas, draws: pd.DataFrame, outcomes: list[str], probabilities: list[str]
) -> Axes:
    """Draw a ternary plot. ``draws`` has shape (draws, 3), and each row sums to 1."""
    size = canvas.font_size
    names = canvas.fit_names(outcomes, canvas.width / 2 - 3 * PAD, size, lines=2)
    labels = [f"{name}\nP {text}" for name, text in zip(names, probabilities, strict=True)]
    left_label, top_label, right_label = labels
    top = text_height(top_label, size) + 2 * PAD
    bottom = max(text_height(left_label, size), text_height(right_label, size)) + 2 * PAD
    side = min(0.8 * canvas.width, 3.8, (canvas.free_height - top - bottom) / _TRIANGLE_HEIGHT)
    margin = (canvas.width - side) / 2
    margins = Margins(margin, margin, top, bottom)
    ax = canvas.place_axes(margins, side * _TRIANGLE_HEIGHT, stretch=False)

    points = draws.to_numpy() @ _CORNERS
    likeliest = draws.to_numpy().argmax(axis=1)
    for corner, look in enumerate(LOOKS.values()):
        x, y = points[likeliest == corner].T
        dots = ax.scatter(x, y, s=3, color=look.colour, alpha=0.25, linewidths=0)
        dots.set(rasterized=True, clip_on=False)
    ax.plot(*_CORNERS[[0, 1, 2, 0]].T, color=GREY, lw=0.8, clip_on=False)
    for midpoint in (_CORNERS + np.roll(_CORNERS, 1, axis=0)) / 2:
        ax.plot(*np.array([_CORNERS.mean(axis=0), midpoint]).T, color=GREY, lw=0.6, ls="--")

    # One unit of the data is ``side`` inches.
    canvas.write(0.5, _TRIANGLE_HEIGHT + PAD / side, top_label, size, ha="center", va="bottom")
    for direction, label in ((-1, left_label), (1, right_label)):
        # The label is centred on its corner, as far as its own half of the plot allows.
        half_label = canvas.widest([label], size) / 2 + PAD
        from_centre = min(max(side / 2, half_label), canvas.width / 2 - half_label)
        position = 0.5 + direction * from_centre / side
        canvas.write(position, -PAD / side, label, size, ha="center", va="top")
    ax.set(xlim=(0, 1), ylim=(0, _TRIANGLE_HEIGHT))
    ax.set_axis_off()
    return ax
