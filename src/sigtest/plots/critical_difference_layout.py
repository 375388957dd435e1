"""The critical-difference diagram (Demšar 2006) as plain data, for matplotlib or LaTeX to draw.

``content_of`` finds what the diagram says, and ``lay_out`` where each line and label goes. Lengths
are in inches from the top left corner, so y grows downwards. Font sizes are in points.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from sigtest.analysis.findings import Findings
from sigtest.analysis.pairs.matrix import square
from sigtest.display.values import enumerated, label, number
from sigtest.errors import ResultsError
from sigtest.phrases import counted
from sigtest.plots import captions
from sigtest.plots.wrapping import (
    LARGE,
    MAX_CAPTION_SHARE,
    MAX_HEIGHT,
    MEDIUM,
    PAD,
    SMALL,
    TextWidth,
    abbreviate,
    fit_footer,
    fit_names,
    line_height,
    text_height,
    widest,
)
from sigtest.stats.arrays import Bools, Floats
from sigtest.stats.tied_groups import tied_groups

Point = tuple[float, float]

_AXIS_MARGIN = 0.13  # beyond each end of the rank axis, for the number there
_BAR_SPACING = 0.06
_MIN_AXIS_SHARE = 0.42  # of the width; names that would leave the axis less all go on the left


@dataclass(frozen=True)
class Content:
    """What the diagram says, with the algorithms in order of mean rank.

    A small diagram has room only for the best algorithms. ``shown`` is always their number.
    """

    names: list[str]
    ranks: list[float]
    verdicts: Floats  # shape (algorithms, algorithms): 1, 0 or −1, and NaN for an untested pair
    unranked: list[str]  # the algorithms that have no scores
    critical_difference: float | None
    method: str
    ranks_items: bool  # most items are ties, which pull every mean rank towards the middle

    def bars(self, shown: int) -> list[tuple[int, int]]:
        """Return the first and last index of each run of algorithms in which every pair ties."""
        tied = (self.verdicts[:shown, :shown] == 0) | np.eye(shown, dtype=bool)
        same_rank_as_next = np.isclose(np.diff(self.ranks[:shown]), 0, rtol=0, atol=1e-9)
        bars = set()
        for first, last in tied_groups(~tied):
            # A bar that ended at the very rank of an algorithm outside it would seem to join it.
            while first < last and first > 0 and same_rank_as_next[first - 1]:
                first += 1
            while first < last and last < len(same_rank_as_next) and same_rank_as_next[last]:
                last -= 1
            if first < last:
                bars.add((first, last))
        return sorted(bars)

    def axis_limits(self, shown: int) -> tuple[int, int]:
        """Return the axis's first and last rank. It is cut where the ranks would bunch together."""
        if shown == len(self.ranks) and not self.ranks_items:
            return 1, shown
        last = max(math.ceil(round(self.ranks[shown - 1], 9)), 2)
        first = min(math.floor(round(self.ranks[0], 9)), last - 1)
        return first, last

    def caption(self, shown: int) -> list[str]:
        """Say how to read a bar, which ties no bar can show, and which test was used."""
        tied_without_bar = self.verdicts[:shown, :shown] == 0
        for first, last in self.bars(shown):
            tied_without_bar[first : last + 1, first : last + 1] = False
        return [
            "A bar joins algorithms of which no two differ significantly.",
            *self._list_pairs(tied_without_bar, "tied with no bar", 5),
            self.method,
        ]

    def notices(self, shown: int) -> list[str]:
        """Say which algorithms were left out, and which pairs were not tested."""
        notices = [
            *captions.only_the_best(shown, len(self.names)),
            *self._list_pairs(np.isnan(self.verdicts[:shown, :shown]), "not tested", 2),
        ]
        if self.unranked:
            notices.append(f"No scores: {captions.short_list(self.unranked)}.")
        return notices

    def description(self) -> list[str]:
        """Say all that the picture shows, for a reader who cannot see it."""
        shown = len(self.names)
        ranks = (
            f"{name} {number(rank, 2).text}"
            for name, rank in zip(self.names, self.ranks, strict=True)
        )
        bars = [
            f"One bar runs from {self.names[first]} to {self.names[last]}."
            for first, last in self.bars(shown)
        ]
        return [
            f"Mean ranks: {enumerated(ranks, shown)}.",
            *(bars or ["There is no bar."]),
            *self.caption(shown),
            *self.notices(shown),
        ]

    def _list_pairs(self, chosen: Bools, description: str, limit: int) -> list[str]:
        """Count the pairs that are true in the square ``chosen``, and name the first few."""
        names = abbreviate(self.names[: len(chosen)], 32)
        pairs = [f"{names[x]} vs {names[y]}" for x, y in np.argwhere(np.triu(chosen, 1)).tolist()]
        if not pairs:
            return []
        return [f"{counted(len(pairs), 'pair')} {description}: {enumerated(pairs, limit)}."]


def content_of(findings: Findings) -> Content:
    """Gather the mean ranks and the verdicts that the diagram shows."""
    pairs = findings.pairs
    ranking = findings.ranking
    design = findings.experiment.design
    if pairs["significance"].isna().all():
        raise ResultsError("No pair could be tested, so there is no diagram. See all_pairs().")
    has_rank = ranking["mean_rank"].notna()
    ranked = ranking[has_rank].sort_values(
        "mean_rank", key=lambda ranks: ranks.round(9), kind="stable"
    )
    return Content(
        names=list(map(label, ranked["algorithm"])),
        ranks=ranked["mean_rank"].tolist(),
        verdicts=square(pairs, "verdict", ranked["algorithm"].tolist()),
        unranked=list(map(label, ranking["algorithm"][~has_rank])),
        critical_difference=captions.usual_method(pairs).critical_difference,
        method=captions.describe_tests(pairs),
        ranks_items=design.unit == "item" and not design.across_datasets,
    )


class Label(NamedTuple):
    """One line of text, centred vertically on ``y``."""

    x: float
    y: float
    text: str
    size: float
    align: Literal["left", "center", "right"]
    faint: bool = False


class Bar(NamedTuple):
    """A thick line that joins tied algorithms, with a dot for each."""

    ranks: list[float]  # best first
    y: float


@dataclass(frozen=True)
class Diagram:
    """Everything that is to be drawn. It is built from the top down, so ``height`` grows."""

    width: float
    height: float
    origin: float  # the x of rank 1
    inches_per_rank: float
    scale: list[list[Point]]  # the lines of the rank axis and its ticks
    elbows: list[list[Point]]  # the L-shaped line from each algorithm's rank to its name
    bars: list[Bar]
    ruler: list[Point]  # the two ends of a line as long as the critical difference, or nothing
    labels: list[Label]

    def x(self, rank: float) -> float:
        return self.origin + (rank - 1) * self.inches_per_rank


class _Arrangement(NamedTuple):
    """The names on each side of the diagram, best first, and their font size."""

    left: list[str]
    right: list[str]
    size: float


def lay_out(
    findings: Findings,
    text_width: TextWidth,
    *,
    width: float | None = None,
    height: float = MAX_HEIGHT,
    caption: bool = True,
) -> Diagram:
    """Lay out as many of the best algorithms as fit ``height``. Unset, the width suits them."""
    content = content_of(findings)
    if width is None:
        axis_length = min(max(3.2, 0.14 * len(content.names)), 7.0)
        width = axis_length + 2 * min(widest(content.names, LARGE, text_width), 3.0) + 0.5
    shown = min(len(content.names), max(int(2 * height / line_height(SMALL)), 2))
    while True:
        sentences = content.caption(shown) if caption else []
        footer, footer_size = fit_footer(
            sentences, content.notices(shown), width, MAX_CAPTION_SHARE * height, text_width
        )
        for names in _arrangements(content.names[:shown], width, text_width):
            diagram = _diagram(content, names, width, text_width)
            diagram = _with_footer(diagram, footer, footer_size)
            if diagram.height <= height:
                return diagram
        if shown == 2:
            return diagram
        shown = max(int(0.85 * shown), 2)


def _arrangements(names: list[str], width: float, text_width: TextWidth) -> list[_Arrangement]:
    """List the arrangements that fit the width, from the most legible to the most compact."""
    half = (len(names) + 1) // 2
    room = (1 - _MIN_AXIS_SHARE) * width - 2 * PAD
    rank_width = _rank_label_width(len(names), text_width)

    def both_sides(size: float) -> list[_Arrangement]:
        left = names[:half]
        right = names[half:]
        needed = sum(widest(side, size, text_width) + rank_width for side in (left, right))
        return [_Arrangement(left, right, size)] if needed <= room else []

    def left_side(size: float, lines: int) -> _Arrangement:
        return _Arrangement(fit_names(names, room - rank_width, size, text_width, lines), [], size)

    return [
        *both_sides(LARGE),
        *both_sides(MEDIUM),
        left_side(MEDIUM, lines=3),
        left_side(SMALL, lines=1),
        *both_sides(SMALL),
    ]


def _rank_label_width(worst_rank: float, text_width: TextWidth) -> float:
    """Return the room for a mean rank, which is written on the elbow beside each name."""
    return text_width(f"{worst_rank:.2f}", SMALL) + 2 * PAD


def _diagram(content: Content, names: _Arrangement, width: float, text_width: TextWidth) -> Diagram:
    """Lay out the ruler, the axis, the bars and the names, each below the one before."""
    ranks = content.ranks[: len(names.left) + len(names.right)]
    first, last = content.axis_limits(len(ranks))
    rank_width = _rank_label_width(ranks[-1], text_width)
    left_edge = PAD + widest(names.left, names.size, text_width)
    right_edge = width - PAD - widest(names.right, names.size, text_width)

    # The axis may run on above the names, as long as the elbows come down between them.
    lower_bounds = [(float(first), _AXIS_MARGIN), (ranks[0], left_edge + rank_width)]
    upper_bounds = [(float(last), width - _AXIS_MARGIN)]
    if names.right:
        upper_bounds.append((ranks[-1], right_edge - rank_width))
    origin, inches_per_rank = _longest_axis(lower_bounds, upper_bounds)

    diagram = Diagram(width, 0, origin, inches_per_rank, [], [], [], [], [])
    diagram = _with_ruler(diagram, first, content.critical_difference)
    diagram = _with_axis(diagram, first, last, text_width)
    axis_y = diagram.height
    groups = [ranks[start : end + 1] for start, end in content.bars(len(ranks))]
    diagram = _with_bars(diagram, groups)

    top = diagram.height
    left = list(zip(names.left, ranks[: len(names.left)], strict=True))
    right = list(zip(names.right, ranks[len(names.left) :], strict=True))
    diagram = _with_names(diagram, left, names.size, left_edge, axis_y, top)
    # On the right the worst comes first, so that no elbows cross.
    return _with_names(diagram, right[::-1], names.size, right_edge, axis_y, top)


def _longest_axis(
    lower_bounds: list[tuple[float, float]], upper_bounds: list[tuple[float, float]]
) -> tuple[float, float]:
    """Return the x of rank 1 and the inches per rank. Each bound is a rank and a limit on its x."""
    inches_per_rank = min(
        (max_x - min_x) / (right_rank - left_rank)
        for left_rank, min_x in lower_bounds
        for right_rank, max_x in upper_bounds
        if right_rank > left_rank
    )
    min_origin = max(x - (rank - 1) * inches_per_rank for rank, x in lower_bounds)
    max_origin = min(x - (rank - 1) * inches_per_rank for rank, x in upper_bounds)
    return (min_origin + max_origin) / 2, inches_per_rank


def _with_ruler(diagram: Diagram, first: int, critical_difference: float | None) -> Diagram:
    """Add the critical difference. With very few datasets only its value fits, and no line."""
    if critical_difference is None:
        return diagram
    start = diagram.x(first)
    end = diagram.x(first + critical_difference)
    ruler = [(start, 0.21), (end, 0.21)] if end <= diagram.width - PAD else []
    value = Label(start, 0.1, f"CD = {critical_difference:.2f}", MEDIUM, "left")
    return replace(diagram, height=0.23, ruler=ruler, labels=[value])


def _with_axis(diagram: Diagram, first: int, last: int, text_width: TextWidth) -> Diagram:
    """Add the axis from rank ``first`` to ``last``, with its title and as many numbers as fit."""
    min_step = (text_width(str(last), MEDIUM) + 2 * PAD) / diagram.inches_per_rank
    step = next((step for step in (1, 2, 5, 10, 20, 50, 100, 200, 500) if step >= min_step), last)
    numbered = [first, *(rank for rank in range(step, last + 1, step) if rank - first >= min_step)]
    ticked = range(first, last + 1) if diagram.inches_per_rank > 0.03 else numbered

    y = diagram.height + 0.37
    lines = [[(diagram.x(first), y), (diagram.x(last), y)]]
    for rank in ticked:
        length = 0.06 if rank in numbered else 0.03
        lines.append([(diagram.x(rank), y), (diagram.x(rank), y - length)])

    labels = [Label(diagram.x(rank), y - 0.13, str(rank), MEDIUM, "center") for rank in numbered]
    title = "Mean rank (1 is best)"
    half_title = text_width(title, MEDIUM) / 2 + PAD
    middle = float(np.clip(diagram.x((first + last) / 2), half_title, diagram.width - half_title))
    labels.append(Label(middle, y - 0.27, title, MEDIUM, "center"))
    return replace(diagram, height=y, scale=lines, labels=diagram.labels + labels)


def _with_bars(diagram: Diagram, groups: list[list[float]]) -> Diagram:
    """Add a bar for each group of ranks, in the highest row where it touches no other."""
    row_ends: dict[int, float] = {}
    bars = []
    for ranks in groups:
        free_rows = (row for row, end in row_ends.items() if end + 0.1 < diagram.x(ranks[0]))
        row = next(free_rows, len(row_ends))
        row_ends[row] = diagram.x(ranks[-1])
        bars.append(Bar(ranks, diagram.height + 0.09 + _BAR_SPACING * row))
    return replace(diagram, height=diagram.height + 0.11 + _BAR_SPACING * len(row_ends), bars=bars)


def _with_names(
    diagram: Diagram,
    names_and_ranks: list[tuple[str, float]],
    size: float,
    edge: float,
    axis_y: float,
    top: float,
) -> Diagram:
    """Add one side's names and elbows from ``top`` down. The names are aligned at x = ``edge``."""
    elbows = list(diagram.elbows)
    labels = list(diagram.labels)
    for name, rank in names_and_ranks:
        gap = 0.05 if "\n" in name else 0.015
        row_height = max(text_height(name, size), line_height(size)) + gap
        x = diagram.x(rank)
        y = top + row_height / 2
        on_left = edge < x
        end = edge + PAD if on_left else edge - PAD
        elbows.append([(x, axis_y), (x, y), (end, y)])
        labels += _label_lines(name, edge, top + gap / 2, size, "right" if on_left else "left")
        value = number(rank, 2).text
        labels.append(Label(end, y - 0.05, value, SMALL, "left" if on_left else "right", True))
        top += row_height
    return replace(diagram, height=max(diagram.height, top + PAD), elbows=elbows, labels=labels)


def _with_footer(diagram: Diagram, text: str, size: float) -> Diagram:
    if not text:
        return diagram
    labels = diagram.labels + _label_lines(text, PAD, diagram.height + PAD, size, "left")
    height = diagram.height + text_height(text, size) + 2 * PAD
    return replace(diagram, height=height, labels=labels)


def _label_lines(
    text: str, x: float, top: float, size: float, align: Literal["left", "right"]
) -> list[Label]:
    """Make a label of each line of the text, from ``top`` down."""
    return [
        Label(x, top + (row + 0.5) * line_height(size), line, size, align)
        for row, line in enumerate(text.splitlines())
    ]
