"""The verdict of every pair as a grid, with as much in each cell as fits."""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from sigtest.analysis.findings import Findings
from sigtest.display.palette import LOOKS
from sigtest.plots.canvas import Canvas
from sigtest.plots.matrix_content import Cells, Grid, grid_of
from sigtest.plots.placing import Margins
from sigtest.plots.scales import keep_spines, name_axis
from sigtest.plots.wrapping import (
    LARGE,
    MEDIUM,
    PAD,
    SMALL,
    abbreviate,
    fit_names,
    line_height,
    text_height,
)

_LINE = line_height(SMALL)
_SMALLEST_MARKED = 0.045
_TALLEST_GRID = 11.0


class _Side(NamedTuple):
    """The names along one side."""

    names: dict[float, str]  # by place; where all do not fit, every so many
    size: float
    depth: float  # of the margin that they take
    turned: bool = False


def draw(
    canvas: Canvas,
    findings: Findings,
    rows: Sequence[Hashable] | None,
    columns: Sequence[Hashable] | None,
) -> Axes:
    grid = grid_of(findings, rows, columns)
    down, across = grid.verdicts.shape
    roomy = across * (0.62 if across <= 12 else 0.15)
    canvas.prefer_width(
        np.clip(roomy + min(canvas.widest(abbreviate(grid.rows), LARGE), 2.5) + 0.7, 4.6, 12)
    )

    left = _row_names(canvas, grid.rows, math.inf).depth
    right = canvas.widest([*grid.row_means, grid.mean_title], canvas.size - 1) + 3 * PAD
    cell_width = (canvas.width - left - right) / across
    top = _column_names(canvas, grid.columns, cell_width)
    above = max(top.depth, text_height(grid.mean_title, canvas.size - 1) + 2 * PAD)
    margins = Margins(left, right, above, _depth_of_column_means(canvas, grid, cell_width))

    cells, size, room = _fullest_cells(canvas, grid, margins, named=len(top.names) == across)
    natural = _row_names(canvas, grid.rows, room)
    tallest = max(_LINE, *(text_height(name, natural.size) for name in natural.names.values()))
    cell_height = min(
        max(
            cells.lines * line_height(size) + 0.1 if cells.texts else min(cell_width, 0.3), tallest
        ),
        room,
    )
    side = _row_names(canvas, grid.rows, cell_height, left)

    ax = canvas.axes(margins, cell_height * down)
    _paint(ax, grid, min(cell_width, cell_height), marked=not cells.texts)
    ax.xaxis.tick_top()
    name_axis(canvas, ax.xaxis, top.names, top.size, rotation=90 if top.turned else 0)
    name_axis(canvas, ax.yaxis, side.names, side.size)
    for (row, column), text in cells.texts.items():
        canvas.write(ax, column, row, text, size, ha="center", va="center", color="black")
    _write_means(canvas, ax, grid, side, top, cell_width)
    return ax


def _fullest_cells(
    canvas: Canvas, grid: Grid, margins: Margins, *, named: bool
) -> tuple[Cells, float, float]:
    """The cells, their text's size and the most height of a row. Sets the footer to match."""
    down, across = len(grid.rows), len(grid.columns)
    width = (canvas.width - margins.left - margins.right) / across

    def room_with(cells: Cells, *, named: bool) -> float:
        canvas.set_footer(grid.caption(cells), grid.notices(named=named))
        return min(canvas.free_height - margins.top - margins.bottom, _TALLEST_GRID) / down

    for cells in grid.ways_to_fill():
        room = room_with(cells, named=named)
        for size in (MEDIUM, SMALL):
            low_enough = cells.lines * line_height(size) + 0.01 <= room
            if low_enough and canvas.widest(cells.texts.values(), size) + 0.02 <= width:
                return cells, size, room
    bare = Cells({}, [])
    room = room_with(bare, named=named)
    return bare, SMALL, room if room >= _LINE else min(room_with(bare, named=False), _LINE * 0.99)


def _every(algorithms: list[Hashable], pitch: float) -> dict[float, Hashable]:
    step = max(math.ceil(_LINE / max(pitch, 1e-4) - 1e-9), 1)
    return {float(at): algorithms[at] for at in range(0, len(algorithms), step)}


def _name_size(canvas: Canvas, count: int, pitch: float) -> float:
    return canvas.size if count <= 25 and pitch >= line_height(canvas.size) else SMALL


def _row_names(
    canvas: Canvas, algorithms: list[Hashable], pitch: float, margin: float = math.inf
) -> _Side:
    size = _name_size(canvas, len(algorithms), pitch)
    lines = 2 if len(algorithms) <= 25 and pitch >= 2 * line_height(size) else 1
    chosen, inches = _every(algorithms, pitch), min(0.28 * canvas.width, margin - 2 * PAD + 1e-9)
    names = fit_names(chosen.values(), inches, size, canvas.font.width, lines)
    return _Side(dict(zip(chosen, names, strict=True)), size, canvas.widest(names, size) + 2 * PAD)


def _column_names(canvas: Canvas, algorithms: list[Hashable], pitch: float) -> _Side:
    chosen = _every(algorithms, pitch)
    for size in (canvas.size, canvas.size - 1):
        if canvas.widest(abbreviate(chosen.values(), 99), size) + PAD <= pitch:
            names = dict(zip(chosen, abbreviate(chosen.values(), 99), strict=True))
            return _Side(names, size, line_height(size) + 2 * PAD)
    size = _name_size(canvas, len(algorithms), pitch)
    lines = 2 if pitch >= 2 * line_height(size) else 1
    inches = min(max(0.28 * canvas.width, 1.5), 0.22 * canvas.free_height)
    turned = fit_names(chosen.values(), inches, size, canvas.font.width, lines)
    depth = canvas.widest(turned, size) + 2 * PAD
    return _Side(dict(zip(chosen, turned, strict=True)), size, depth, turned=True)


def _depth_of_column_means(canvas: Canvas, grid: Grid, pitch: float) -> float:
    if not grid.column_means:
        return PAD
    widest = canvas.widest(grid.column_means, canvas.size - 1)
    return 2 * PAD + (widest if widest + PAD > pitch else line_height(canvas.size - 1))


def _paint(ax: Axes, grid: Grid, cell: float, *, marked: bool) -> None:
    """Tints beneath text or marks, and full colours where the cells are too small for either."""
    down, across = grid.verdicts.shape
    tiny = cell < _SMALLEST_MARKED
    colours = [LOOKS[sign].colour if tiny and sign else LOOKS[sign].tint for sign in (-1, 0, 1)]
    tints = ListedColormap(colours)
    ax.imshow(
        grid.verdicts,
        cmap=tints,
        vmin=-1,
        vmax=1,
        aspect="auto",
        origin="upper",
        interpolation="nearest",
    )
    if not tiny:
        ax.hlines(np.arange(1, down) - 0.5, -0.5, across - 0.5, color="white", lw=min(8 * cell, 1))
        ax.vlines(np.arange(1, across) - 0.5, -0.5, down - 0.5, color="white", lw=min(8 * cell, 1))
    for sign in (1, -1) if marked and not tiny else ():
        rows, columns = np.nonzero(grid.verdicts == sign)
        look, area = LOOKS[sign], min(45 * cell, 5) ** 2
        ax.scatter(columns, rows, s=area, marker=look.marker, color=look.colour, linewidths=0)
    ax.set(xlim=(-0.5, across - 0.5), ylim=(down - 0.5, -0.5), facecolor="none")
    keep_spines(ax)


def _write_means(
    canvas: Canvas, ax: Axes, grid: Grid, side: _Side, top: _Side, cell_width: float
) -> None:
    """To the right of the rows; and below the columns, unless the rows have them all."""
    size, (down, across) = min(canvas.size - 1, side.size), grid.verdicts.shape

    def write(text: str, at: tuple[float, float], offset: tuple[int, int], **place: object) -> None:
        look = canvas.font.style(text, size, **place)
        ax.annotate(text, at, offset, textcoords="offset points", annotation_clip=False, **look)

    write(grid.mean_title, (across - 0.5, -0.5), (4, 3), va="bottom")
    for row in side.names:
        write(grid.row_means[int(row)], (across - 0.5, row), (4, 0), va="center")
    turn = 90 if canvas.widest(grid.column_means, canvas.size - 1) + PAD > cell_width else 0
    for column in top.names if grid.column_means else ():
        text = grid.column_means[int(column)]
        write(text, (column, down - 0.5), (0, -3), ha="center", va="top", rotation=turn)
