"""The critical-difference diagram, drawn by matplotlib from its layout.

The x axis is in mean ranks, so that a user can add to the diagram. The y axis is in inches.
"""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from sigtest.analysis.findings import Findings
from sigtest.display.palette import BLUE, GREY
from sigtest.plots.canvas import Canvas, Margins
from sigtest.plots.critical_difference_layout import Point, lay_out


def draw(canvas: Canvas, findings: Findings) -> Axes:
    """Draw the mean ranks, with a bar over each run of algorithms that all tie."""
    diagram = lay_out(
        findings,
        canvas.font.width,
        width=canvas.given_width,
        height=canvas.free_height,
        caption=canvas.show_caption,
    )
    canvas.prefer_width(diagram.width)
    ax = canvas.place_axes(Margins(), diagram.height, stretch=False)
    text_colour = canvas.font.colour

    def rank_at(x: float) -> float:
        return 1 + (x - diagram.origin) / diagram.inches_per_rank

    def add_lines(lines: list[list[Point]], colour: str, width: float) -> None:
        segments = [np.array([(rank_at(x), y) for x, y in line]) for line in lines]
        ax.add_collection(LineCollection(segments, colors=colour, linewidths=width, ls="-"))

    def add_horizontal(ranks: list[float], y: float, **style: object) -> None:
        line = Line2D(ranks, [y] * len(ranks), linestyle="-", solid_capstyle="butt")
        ax.add_line(line).set(markeredgewidth=0.8, **style)

    ax.set(xlim=(rank_at(0), rank_at(diagram.width)), ylim=(diagram.height, 0))
    ax.set_axis_off()
    add_lines(diagram.scale, text_colour, 0.8)
    add_lines(diagram.elbows, GREY, 0.5)
    for bar in diagram.bars:
        add_horizontal(bar.ranks, bar.y, color=BLUE, lw=1.7, marker="o", ms=2.6, gid="bar")
    if diagram.ruler:
        (start, y), (end, _) = diagram.ruler
        ends = [rank_at(start), rank_at(end)]
        add_horizontal(ends, y, color=text_colour, lw=0.8, marker="|", ms=4, gid="ruler")
    for x, y, text, size, align, faint in diagram.labels:
        colour = GREY if faint else text_colour
        canvas.write(rank_at(x), y, text, size, ha=align, va="center", color=colour)
    return ax


def draw_for_report(findings: Findings, figure: Figure) -> Axes:
    """Draw on an empty figure, black on white whatever style the user has set."""
    figure.set(facecolor="white", edgecolor="white", linewidth=0, frameon=True)
    return draw(Canvas(figure, width=None, caption=True, fixed_style=True), findings)
