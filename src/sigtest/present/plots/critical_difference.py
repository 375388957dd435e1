"""The critical-difference diagram (Demšar 2006), with its bars taken from the pairwise verdicts."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from sigtest.analysis.standings import Standing
from sigtest.errors import ResultsError
from sigtest.phrases import counted
from sigtest.present.palette import BLUE, GREY
from sigtest.present.plots.canvas import LINE, SMALL, Lettering, Target, axes_for
from sigtest.present.values import enumerated, label, number
from sigtest.stats.arrays import Floats

# In inches. The vertical axis is in inches too, downwards from the rank scale.
_ROW, _BAR, _ARM, _MARGIN = 0.19, 0.085, 0.42, 0.12


def draw(standing: Standing, target: Target) -> Axes:
    if not standing.tested:
        raise ResultsError("No pair could be tested, so there is no diagram. See all_pairs().")
    ranks = standing.ranking["mean_rank"].dropna().to_numpy()
    k, names = len(ranks), [label(name) for name in standing.algorithms]
    letters, half = Lettering(names), (k + 1) // 2
    left, right = (
        letters.width(side) + _ARM + 2 * _MARGIN for side in (names[:half], names[half:k])
    )
    span = min(max(3.2, 0.14 * k), 7.0)
    if isinstance(target, Axes):
        span = max(target.bbox.width / target.figure.dpi - left - right, 1.0)
    per_inch, width = (k - 1) / span, left + span + right

    bars = bars_of(standing.groups, ranks)
    levels = _levels([(ranks[a], ranks[b]) for a, b in bars], gap=0.12 * per_inch)
    first_row = 0.26 + _BAR * (max(levels, default=0) + 1)
    notes = [
        line
        for note in _notes(standing, names, bars)
        for line in letters.wrap(note, width - 3 * _MARGIN)
    ]
    top = -0.5 if standing.critical_difference is None else -0.8
    foot = first_row + _ROW * half
    bottom = foot + LINE * len(notes) + _MARGIN

    ax = axes_for(target, width, bottom - top, bare=True)
    ax.set(xlim=(1 - left * per_inch, k + right * per_inch), ylim=(bottom, top))
    ax.set_axis_off()
    _scale(ax, k, span, letters)
    elbows = []
    for place, rank in enumerate(ranks):
        side, row = (-1, place) if place < half else (1, k - 1 - place)
        end, y = (1 if side < 0 else k) + side * _ARM * per_inch, first_row + _ROW * row
        elbows.append([(rank, 0), (rank, y), (end, y)])
        outward, inward = ("right", "left")[::-side]
        ax.text(end + side * 0.06 * per_inch, y, names[place], **letters(ha=outward, va="center"))
        ax.text(
            end, y - 0.008, number(rank, 2).text, **letters(6.5, ha=inward, va="bottom", color=GREY)
        )
    ax.add_collection(LineCollection(elbows, colors=GREY, linewidths=0.6))
    for (a, b), level in zip(bars, levels, strict=True):
        heights = np.full(b - a + 1, 0.14 + _BAR * level)
        ax.plot(
            ranks[a : b + 1],
            heights,
            "-o",
            color=BLUE,
            lw=2.4,
            ms=3.6,
            gid="bar",
            solid_capstyle="butt",
        )
    if standing.critical_difference is not None:
        _ruler(ax, standing.critical_difference, k + (right - _MARGIN) * per_inch, letters)
    ax.text(1 - (left - _MARGIN) * per_inch, foot, "\n".join(notes), **letters(SMALL, va="top"))
    return ax


def bars_of(groups: list[tuple[int, int]], ranks: Floats) -> list[tuple[int, int]]:
    """The lettered runs, less any end that would also touch an outsider of the same mean rank."""
    same = np.isclose(ranks[1:], ranks[:-1], rtol=0, atol=1e-9)
    bars = set()
    for first, last in groups:
        while first < last and first > 0 and same[first - 1]:
            first += 1
        while first < last and last < len(same) and same[last]:
            last -= 1
        if first < last:
            bars.add((first, last))
    return sorted(bars)


def _levels(spans: list[tuple[float, float]], gap: float) -> list[int]:
    """A height for each bar, so that none touches another."""
    ends: dict[int, float] = {}
    levels = []
    for start, stop in spans:
        levels.append(next((level for level, end in ends.items() if end + gap < start), len(ends)))
        ends[levels[-1]] = stop
    return levels


def _notes(standing: Standing, names: list[str], bars: list[tuple[int, int]]) -> list[str]:
    verdict = standing.square.verdict
    covered = np.zeros(verdict.shape, dtype=bool)
    for first, last in bars:
        covered[first : last + 1, first : last + 1] = True
    notes = [f"{standing.method}.", "A bar joins algorithms of which no two differ significantly."]
    for holds, what in (
        ((verdict == 0) & ~covered, "tied with no bar"),
        (np.isnan(verdict), "not tested"),
    ):
        if pairs := [
            f"{names[x]} vs {names[y]}" for x, y in np.argwhere(np.triu(holds, 1)).tolist()
        ]:
            notes.append(f"{counted(len(pairs), 'pair')} {what}: {enumerated(pairs, 5)}.")
    return notes


def _scale(ax: Axes, k: int, span: float, letters: Lettering) -> None:
    step = next(s for s in (1, 2, 5, 10, 20, 50, 100, 200, 500, k) if s * span / (k - 1) > 0.26)
    marked = [1, *(tick for tick in range(step, k + 1, step) if tick - 1 >= math.ceil(0.6 * step))]
    ticks = [[(tick, 0), (tick, -0.07 if tick in marked else -0.035)] for tick in range(1, k + 1)]
    colour = ax.xaxis.label.get_color()
    ax.add_collection(LineCollection([[(1, 0), (k, 0)], *ticks], colors=colour, linewidths=0.9))
    for tick in marked:
        ax.text(tick, -0.1, str(tick), **letters(8, ha="center", va="bottom"))
    ax.text((1 + k) / 2, -0.27, "Mean rank (1 is best)", **letters(8, ha="center", va="bottom"))


def _ruler(ax: Axes, length: float, edge: float, letters: Lettering) -> None:
    """With very few datasets the ruler would not fit, and only its value is given."""
    if 1 + length <= edge:
        ax.plot(
            [1, 1 + length], [-0.52] * 2, "-|", color=ax.xaxis.label.get_color(), lw=1, gid="ruler"
        )
    ax.text(1, -0.58, f"CD = {length:.2f}", **letters(8, va="bottom"))
