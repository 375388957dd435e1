"""The critical-difference diagram, drawn from its layout. The x axis is in mean ranks."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from sigtest.analysis.findings import Findings
from sigtest.display.palette import BLUE, GREY
from sigtest.plots.canvas import Canvas
from sigtest.plots.critical_difference_layout import Point, lay_out
from sigtest.plots.placing import Margins
from sigtest.stats.arrays import Floats


def draw(
    findings: Findings,
    target: Figure,
    *,
    width: float | None = None,
    caption: bool = True,
) -> Axes:
    """For a report: on an empty figure, and alike whatever style the user has set."""
    target.set(facecolor="white", edgecolor="white", linewidth=0, frameon=True)
    return draw_on(Canvas(target, width, caption, fixed_style=True), findings)


def draw_on(canvas: Canvas, findings: Findings) -> Axes:
    font = canvas.font
    diagram = lay_out(
        findings,
        font.width,
        width=canvas.given_width,
        height=canvas.free_height,
        caption=canvas.caption,
    )
    canvas.prefer_width(diagram.width)
    ax = canvas.axes(Margins(), diagram.height, stretch=False)

    def rank(x: float) -> float:
        return 1 + (x - diagram.origin) / diagram.inches_per_rank

    def in_ranks(line: list[Point]) -> Floats:
        return np.array([(rank(x), y) for x, y in line])

    def line(x: list[float], y: float, **look: object) -> None:
        plain = {"ls": "-", "solid_capstyle": "butt", "markeredgewidth": 0.8}
        ax.add_line(Line2D(x, [y] * len(x))).set(**plain, **look)

    ax.set(xlim=(rank(0), rank(diagram.width)), ylim=(diagram.height, 0))
    ax.set_axis_off()
    for lines, colour, weight in ((diagram.scale, font.colour, 0.8), (diagram.elbows, GREY, 0.5)):
        segments = list(map(in_ranks, lines))
        ax.add_collection(LineCollection(segments, colors=colour, linewidths=weight, ls="-"))
    for bar in diagram.bars:
        line(bar.ranks, bar.y, color=BLUE, lw=1.7, marker="o", ms=2.6, gid="bar")
    if diagram.ruler:
        ends, y = [rank(x) for x, _ in diagram.ruler], diagram.ruler[0][1]
        line(ends, y, color=font.colour, lw=0.8, marker="|", ms=4, gid="ruler")
    for x, y, text, size, align, faint in diagram.labels:
        colour = GREY if faint else font.colour
        canvas.write(ax, rank(x), y, text, size, ha=align, va="center", color=colour)
    return ax
