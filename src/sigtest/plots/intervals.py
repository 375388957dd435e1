"""What the forest plot and the leaderboard share: a named row for each algorithm."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sigtest.display.palette import GREY
from sigtest.plots.canvas import Canvas
from sigtest.plots.captions import only_the_best
from sigtest.plots.scales import keep_spines, name_axis
from sigtest.plots.wrapping import SMALL, fit_names, line_height, text_height


class NamedRows(NamedTuple):
    names: list[str]  # of the first algorithms, as many as fit
    size: float
    pitch: float
    margin: float  # that the names take

    @property
    def height(self) -> float:
        return self.pitch * (len(self.names) + 0.4)

    def apply(self, canvas: Canvas, ax: Axes, *, named: bool = True) -> None:
        names = {float(at): name if named else "" for at, name in enumerate(self.names)}
        name_axis(canvas, ax.yaxis, names, self.size)
        ax.set_ylim(len(self.names) - 0.3, -0.7)
        keep_spines(ax, "bottom")
        ax.grid(axis="y", color=GREY, alpha=0.15, lw=0.5)
        ax.set_axisbelow(True)


def named_rows(canvas: Canvas, algorithms: Sequence[Hashable], height: float) -> NamedRows:
    """As large as this height allows; at the smallest size, only the first so many."""
    shown = algorithms[: max(int(height / line_height(SMALL) - 0.4), 1)]
    room = max(height / (len(shown) + 0.4), line_height(SMALL))
    for size, lines in ((canvas.size, 2), (canvas.size, 1), (SMALL, 1)):
        names = fit_names(shown, 0.38 * canvas.width, size, canvas.font.width, lines)
        tallest = max(line_height(size), *(text_height(name, size) for name in names))
        if tallest <= room:
            break
    pitch = min(tallest + (0.07 if len(shown) <= 15 else 0.015), room)
    return NamedRows(names, size, pitch, canvas.widest(names, size) + 0.09)


def best_that_fit(
    canvas: Canvas,
    algorithms: Sequence[Hashable],
    caption: list[str],
    notices: list[str],
    height_of: Callable[[float], float],
) -> NamedRows:
    """Sets the footer too. ``height_of`` gives the rows' height from what that leaves free."""
    shown = len(algorithms)
    while True:  # the notice of what does not fit takes room itself
        canvas.set_footer(caption, [*only_the_best(shown, len(algorithms)), *notices])
        named = named_rows(canvas, algorithms[:shown], height_of(canvas.free_height))
        if len(named.names) == shown:
            return named
        shown = len(named.names)


def draw_intervals(ax: Axes, rows: pd.DataFrame, colour: str, marker: str, pitch: float) -> None:
    """``rows`` has place, estimate, ci_low and ci_high. An endless interval runs to the edge."""
    low, high = (np.clip(rows[end], *ax.get_xlim()) for end in ("ci_low", "ci_high"))
    known = low.notna() & high.notna()
    ax.hlines(rows["place"][known], low[known], high[known], color=colour, lw=1.2)
    ax.plot(rows["estimate"], rows["place"], marker, color=colour, ms=min(4.5, 25 * pitch))
