"""The critical-difference diagram (Demšar 2006) as plain data, for matplotlib or LaTeX to draw.

Lengths are inches from the top left corner, so y grows downwards. Sizes are points.
"""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from sigtest.analysis.findings import Findings
from sigtest.display.values import number
from sigtest.plots.diagram_content import Content, content_of
from sigtest.plots.fitting import (
    CAPTION_SHARE,
    LARGE,
    MEDIUM,
    PAD,
    SMALL,
    TALLEST,
    Measure,
    fit_names,
    footer,
    line_height,
    text_height,
    widest,
)

Point = tuple[float, float]

_EDGE = 0.13  # beyond the scale, for the numbers at its ends
_BAR = 0.06
_LEAST_SCALE = 0.42  # of the width; names that would leave less go on one side


class Words(NamedTuple):
    """One line of text, centred on ``y``."""

    x: float
    y: float
    text: str
    size: float
    align: Literal["left", "center", "right"]
    faint: bool = False


class Bar(NamedTuple):
    ranks: list[float]  # of the algorithms that it joins, best first; each gets a dot
    y: float


@dataclass(frozen=True)
class Diagram:
    width: float
    height: float
    origin: float  # the x of rank 1
    per_rank: float
    scale: list[list[Point]]  # lines: the axis and its ticks
    elbows: list[list[Point]]  # thin lines, from each rank to its name
    bars: list[Bar]
    ruler: list[Point]  # the two ends of the critical difference, or nothing
    words: list[Words]

    def x(self, rank: float) -> float:
        return self.origin + (rank - 1) * self.per_rank


class _Names(NamedTuple):
    left: list[str]
    right: list[str]
    size: float


def lay_out(
    findings: Findings,
    measure: Measure,
    *,
    width: float | None = None,
    height: float = TALLEST,
    caption: bool = True,
) -> Diagram:
    """No higher than ``height``: if need be, only the best ranked are drawn, and it says so."""
    content = content_of(findings)
    if width is None:
        span = min(max(3.2, 0.14 * len(content.names)), 7.0)
        width = span + 2 * min(widest(content.names, LARGE, measure), 3.0) + 0.5
    shown = min(len(content.names), max(int(2 * height / line_height(SMALL)), 2))
    while True:
        for names in _arrangements(content.names[:shown], width, measure):
            diagram = _diagram(content, names, width, measure)
            sentences = content.caption(shown) if caption else []
            text, size = footer(
                sentences, content.notices(shown), width, CAPTION_SHARE * height, measure
            )
            diagram = _with_footer(diagram, text, size)
            if diagram.height <= height:
                return diagram
        if shown == 2:
            return diagram
        shown = max(int(0.85 * shown), 2)


def _arrangements(names: list[str], width: float, measure: Measure) -> list[_Names]:
    """Ways to set the names, the most legible first and the lowest last."""
    half = (len(names) + 1) // 2
    room = (1 - _LEAST_SCALE) * width - 2 * PAD

    def both_sides(size: float) -> list[_Names]:
        sides = names[:half], names[half:]
        needed = sum(widest(side, size, measure) + _arm(len(names), measure) for side in sides)
        return [_Names(*sides, size)] if needed <= room else []

    def one_side(size: float, lines: int) -> _Names:
        inches = room - _arm(len(names), measure)
        return _Names(fit_names(names, inches, size, measure, lines), [], size)

    roomy = [*both_sides(LARGE), *both_sides(MEDIUM), one_side(MEDIUM, 3)]
    return [*roomy, one_side(SMALL, 1), *both_sides(SMALL)]


def _arm(worst_rank: float, measure: Measure) -> float:
    """From a name to the nearest upright line, with the mean rank written along it."""
    return measure(f"{worst_rank:.2f}", SMALL) + 2 * PAD


def _diagram(content: Content, names: _Names, width: float, measure: Measure) -> Diagram:
    ranks = content.ranks[: len(names.left) + len(names.right)]
    (first, last), arm = content.ends(len(ranks)), _arm(ranks[-1], measure)
    left = PAD + widest(names.left, names.size, measure)
    right = width - PAD - widest(names.right, names.size, measure)
    # The scale may run on above the names, as long as the elbows fall between them.
    floors = [(float(first), _EDGE), (ranks[0], left + arm)]
    ceilings = [(float(last), width - _EDGE)]
    if names.right:
        ceilings.append((ranks[-1], right - arm))
    origin, per_rank = _longest_scale(floors, ceilings)
    blank = Diagram(width, 0, origin, per_rank, [], [], [], [], [])

    diagram = _with_scale(
        _with_ruler(blank, first, content.critical_difference), first, last, measure
    )
    axis = diagram.height
    diagram = _with_bars(diagram, [ranks[a : b + 1] for a, b in content.bars(len(ranks))])
    top, split = diagram.height, len(names.left)
    diagram = _with_names(diagram, names.left, ranks[:split], names.size, left, axis, top)
    worst_first = names.right[::-1], ranks[split:][::-1]
    return _with_names(diagram, *worst_first, names.size, right, axis, top)


def _longest_scale(floors: list[Point], ceilings: list[Point]) -> tuple[float, float]:
    """The origin and inches per rank, given the least and the most x of some ranks."""
    per_rank = min((high - low) / (b - a) for a, low in floors for b, high in ceilings if b > a)
    least = max(low - (rank - 1) * per_rank for rank, low in floors)
    most = min(high - (rank - 1) * per_rank for rank, high in ceilings)
    return (least + most) / 2, per_rank


def _with_ruler(diagram: Diagram, first: int, length: float | None) -> Diagram:
    """With very few datasets the ruler would not fit, and only its value is given."""
    if length is None:
        return diagram
    ends = [(diagram.x(rank), 0.21) for rank in (first, first + length)]
    value = Words(diagram.x(first), 0.1, f"CD = {length:.2f}", MEDIUM, "left")
    fits = ends[1][0] <= diagram.width - PAD
    return replace(diagram, height=0.23, ruler=ends if fits else [], words=[value])


def _with_scale(diagram: Diagram, first: int, last: int, measure: Measure) -> Diagram:
    apart = (measure(str(last), MEDIUM) + 2 * PAD) / diagram.per_rank
    step = next((step for step in (1, 2, 5, 10, 20, 50, 100, 200, 500) if step >= apart), last)
    marked = [first, *(rank for rank in range(step, last + 1, step) if rank - first >= apart)]
    y = diagram.height + 0.37
    ticks = [
        [(diagram.x(rank), y), (diagram.x(rank), y - (0.06 if rank in marked else 0.03))]
        for rank in (range(first, last + 1) if diagram.per_rank > 0.03 else marked)
    ]
    title = "Mean rank (1 is best)"
    reach = measure(title, MEDIUM) / 2 + PAD
    middle = float(np.clip(diagram.x((first + last) / 2), reach, diagram.width - reach))
    words = [Words(diagram.x(rank), y - 0.13, str(rank), MEDIUM, "center") for rank in marked]
    words.append(Words(middle, y - 0.27, title, MEDIUM, "center"))
    scale = [[(diagram.x(first), y), (diagram.x(last), y)], *ticks]
    return replace(diagram, height=y, scale=scale, words=diagram.words + words)


def _with_bars(diagram: Diagram, runs: list[list[float]]) -> Diagram:
    """Each at the first level where it touches no other."""
    ends: dict[int, float] = {}
    bars = []
    for ranks in runs:
        free = (level for level, end in ends.items() if end + 0.1 < diagram.x(ranks[0]))
        level = next(free, len(ends))
        ends[level] = diagram.x(ranks[-1])
        bars.append(Bar(ranks, diagram.height + 0.09 + _BAR * level))
    return replace(diagram, height=diagram.height + 0.11 + _BAR * len(ends), bars=bars)


def _with_names(
    diagram: Diagram,
    names: list[str],
    ranks: list[float],
    size: float,
    edge: float,
    axis: float,
    top: float,
) -> Diagram:
    """One side's names from ``top`` down, which end or begin at ``edge``."""
    elbows, words = list(diagram.elbows), list(diagram.words)
    for name, rank in zip(names, ranks, strict=True):
        gap = 0.05 if "\n" in name else 0.015
        x, row = diagram.x(rank), max(text_height(name, size), line_height(size)) + gap
        y, on_left = top + row / 2, edge < x
        end = edge + PAD if on_left else edge - PAD
        elbows.append([(x, axis), (x, y), (end, y)])
        words += _lines(name, edge, top + gap / 2, size, "right" if on_left else "left")
        value = number(rank, 2).text
        words.append(Words(end, y - 0.05, value, SMALL, "left" if on_left else "right", True))
        top += row
    return replace(diagram, height=max(diagram.height, top + PAD), elbows=elbows, words=words)


def _with_footer(diagram: Diagram, text: str, size: float) -> Diagram:
    if not text:
        return diagram
    words = diagram.words + _lines(text, PAD, diagram.height + PAD, size, "left")
    return replace(diagram, height=diagram.height + text_height(text, size) + 2 * PAD, words=words)


def _lines(
    text: str, x: float, top: float, size: float, align: Literal["left", "right"]
) -> list[Words]:
    return [
        Words(x, top + (row + 0.5) * line_height(size), line, size, align)
        for row, line in enumerate(text.splitlines())
    ]
