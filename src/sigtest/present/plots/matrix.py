"""The verdict of every pair as a grid."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from sigtest.analysis.standings import Standing
from sigtest.present import tables
from sigtest.present.palette import LOOKS
from sigtest.present.plots.canvas import LINE, SMALL, Lettering, Target, axes_for
from sigtest.present.values import label

_NUMBERS_UP_TO = 12  # algorithms
_KEY = (
    "Row against column: ▲ significantly better, ▼ significantly worse, grey a tie, white untested."
)


def draw(standing: Standing, target: Target) -> Axes:
    names, verdict = [label(name) for name in standing.algorithms], standing.square.verdict
    k, letters = len(names), Lettering(names)
    numbers = {}
    if k <= _NUMBERS_UP_TO:
        table = tables.matrix(standing)
        numbers = {
            (x, y): table.lines(table.rows[x][y + 1]) for x, y in np.argwhere(~np.isnan(verdict))
        }
    widest = letters.width([line for lines in numbers.values() for line in lines], SMALL)
    across, down = (max(widest + 0.14, 2.8 / k), 0.5) if numbers else (0.17, 0.17)
    size = 9 if numbers else SMALL
    margin = letters.width(names, size)
    upright = margin < across - 0.08
    key = _KEY + " Each cell has the mean difference, wins/ties/losses and the adjusted p." * bool(
        numbers
    )
    notes = letters.wrap(f"{key} {standing.method}.", across * k)
    height = down * k + (0.15 if upright else margin) + LINE * len(notes) + 0.3
    ax = axes_for(target, across * k + margin + 0.25, height)

    tints = ListedColormap([LOOKS[v].tint for v in (-1, 0, 1)])
    ax.imshow(verdict, cmap=tints, vmin=-1, vmax=1, aspect="auto", interpolation="nearest")
    for (x, y), lines in numbers.items():
        ax.text(y, x, "\n".join(lines), **letters(SMALL, ha="center", va="center", color="black"))
    for sign in () if numbers else (1, -1):
        rows, columns = np.nonzero(verdict == sign)
        ax.scatter(
            columns, rows, s=14, marker=LOOKS[sign].marker, color=LOOKS[sign].colour, linewidths=0
        )
    ax.xaxis.tick_top()
    ax.set_xticks(range(k), names, **letters(size, rotation=0 if upright else 90))
    ax.set_yticks(range(k), names, **letters(size))
    edges = np.arange(k + 1) - 0.5
    ax.hlines(edges, edges[0], edges[-1], color="white", lw=1)
    ax.vlines(edges, edges[0], edges[-1], color="white", lw=1)
    ax.set(xlim=edges[[0, -1]], ylim=edges[[-1, 0]], frame_on=False)
    ax.grid(False)
    ax.tick_params(length=0)
    ax.set_xlabel("\n".join(notes), loc="left", **letters(SMALL, multialignment="left"))
    return ax
