"""A labelled row for each algorithm, with a point and an interval on it.

The forest plot and the leaderboard are made of such rows. Lengths are in inches.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sigtest.display.palette import GREY
from sigtest.plots.canvas import Canvas
from sigtest.plots.captions import only_the_best
from sigtest.plots.fonts import Font
from sigtest.plots.ticks import keep_spines, name_axis
from sigtest.plots.wrapping import MEDIUM, PAD, SMALL, line_height, text_height

_SPARE_ROWS = 0.4  # the space above the first row and below the last, together


class RowLabels(NamedTuple):
    """The names of as many algorithms as fit, wrapped or shortened. Row 0 is at the top."""

    names: list[str]
    font_size: float
    row_height: float

    @property
    def height(self) -> float:
        return self.row_height * (len(self.names) + _SPARE_ROWS)

    def apply(self, ax: Axes, font: Font, *, show_names: bool = True) -> None:
        """Set up the y axis, with a faint line along each row."""
        names = {row: name if show_names else "" for row, name in enumerate(self.names)}
        name_axis(ax.yaxis, names, font, self.font_size)
        padding = (1 + _SPARE_ROWS) / 2
        ax.set_ylim(len(self.names) - 1 + padding, -padding)
        keep_spines(ax, "bottom")
        ax.grid(axis="y", color=GREY, alpha=0.15, lw=0.5)
        ax.set_axisbelow(True)


def fit_rows(canvas: Canvas, algorithms: Sequence[Hashable], height: float) -> RowLabels:
    """Label the rows as legibly as this height allows, and drop the last ones if they must go."""
    shown = algorithms[: max(int(height / line_height(SMALL) - _SPARE_ROWS), 1)]
    max_row_height = max(height / (len(shown) + _SPARE_ROWS), line_height(SMALL))
    for size, lines in ((canvas.font_size, 2), (canvas.font_size, 1), (SMALL, 1)):
        names = canvas.fit_names(shown, 0.38 * canvas.width, size, lines)
        tallest = max(line_height(size), *(text_height(name, size) for name in names))
        if tallest <= max_row_height:
            break
    gap = 0.07 if len(shown) <= 15 else 0.015
    return RowLabels(names, size, min(tallest + gap, max_row_height))


def fit_rows_and_footer(
    canvas: Canvas,
    algorithms: Sequence[Hashable],
    caption: list[str],
    notices: list[str],
    *,
    axis_height: float,
    panel_rows: int = 1,
) -> RowLabels:
    """Set the footer, and label the rows of as many algorithms as fit above it.

    The plot is ``panel_rows`` panels high, each with an x axis that takes ``axis_height``.
    """
    shown = len(algorithms)
    while True:  # the notice of what does not fit takes room itself
        canvas.set_footer(caption, [*only_the_best(shown, len(algorithms)), *notices])
        height = (canvas.free_height - PAD) / panel_rows - axis_height
        labels = fit_rows(canvas, algorithms[:shown], height)
        if len(labels.names) == shown:
            return labels
        shown = len(labels.names)


def x_axis_height(canvas: Canvas, label_lines: int) -> float:
    """Return the height of an x axis's ticks, numbers and label, before they are drawn."""
    return 0.07 + line_height(MEDIUM) + label_lines * line_height(canvas.font_size) + 2 * PAD


def draw_intervals(
    ax: Axes, rows: pd.DataFrame, colour: str, marker: str, row_height: float
) -> None:
    """Draw each ``estimate``, and a line from ``ci_low`` to ``ci_high``, at the y of its index.

    An infinite interval runs to the edge, so the x limits must already be set.
    """
    ends = rows[["ci_low", "ci_high"]].dropna()
    low, high = np.clip(ends.to_numpy(float), *ax.get_xlim()).T
    ax.hlines(ends.index, low, high, color=colour, lw=1.2)
    ax.plot(rows["estimate"], rows.index, marker, color=colour, ms=min(4.5, 25 * row_height))
