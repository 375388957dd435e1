"""The matrix plot: the verdict of every pair in a grid, with as much text in each cell as fits.

What a cell can hold depends on its size, so the margins are worked out before anything is drawn.
Lengths are in inches and font sizes in points.
"""

import math
import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from sigtest.analysis.findings import Experiment, Findings
from sigtest.analysis.pairs.matrix import square
from sigtest.display import prose
from sigtest.display.palette import LOOKS
from sigtest.display.values import decimals_for, enumerated, number, p_phrase, p_value, record
from sigtest.phrases import counted
from sigtest.plots import captions
from sigtest.plots.canvas import Canvas, Margins
from sigtest.plots.ticks import keep_spines, name_axis
from sigtest.plots.wrapping import LARGE, MEDIUM, PAD, SMALL, abbreviate, line_height, text_height
from sigtest.stats.arrays import Floats

_MIN_NAME_SPACING = line_height(SMALL)
_MIN_CELL_FOR_MARKER = 0.045
_MAX_CELLS_WITH_TEXT = 400
_MAX_NAMES_IN_LARGE_TEXT = 25
_MAX_GRID_HEIGHT = 11.0


class _CellTexts(NamedTuple):
    """One way to fill the cells."""

    texts: dict[tuple[int, int], str]  # by row and column
    contents: list[str]  # what they hold besides the p-value, in the caption's words

    def height(self, size: float) -> float:
        lines = max((text.count("\n") + 1 for text in self.texts.values()), default=0)
        return lines * line_height(size)


class _AxisNames(NamedTuple):
    """The names of the rows, or of the columns."""

    names: dict[int, str]  # by position; if they do not all fit, every second, third and so on
    size: float
    margin: float  # the width that they take on the left, or the height at the top
    rotation: float = 0


@dataclass(frozen=True)
class _Matrix:
    """What the plot says, whatever its size."""

    experiment: Experiment
    pairs: pd.DataFrame
    rows: list[Hashable]
    columns: list[Hashable]
    verdicts: Floats  # shape (rows, columns): 1, 0 or −1; NaN on the diagonal and if untested
    means_heading: str
    row_means: list[str]
    column_means: list[str]  # empty if every column is also a row
    unequal_counts: bool  # the means cover different units, so they may contradict the verdicts

    def caption(self, cells: _CellTexts) -> list[str]:
        """Say how to read the cells, and which test was used."""
        sentences = [
            f"Row against column ({captions.measure_name(self.experiment)}): "
            "blue ▲ significantly better, orange ▼ significantly worse, grey a tie."
        ]
        if cells.texts:
            sentences.append(f"Each cell has {enumerated([*cells.contents, 'the adjusted p'])}.")
        if self.unequal_counts:
            sentences.append(f"Means are over each one's own {prose.unit(self.experiment)}s.")
        return [*sentences, captions.describe_tests(self.pairs)]

    def notices(self, *, all_named: bool) -> list[str]:
        """Say whether names were left out, and how many cells were not tested."""
        notices = []
        if not all_named:
            notices.append("Not all names fit.")
            if self.rows == self.columns:
                notices.append("Columns are in the rows' order.")
        diagonal = len(set(self.rows) & set(self.columns))
        if untested := int(np.isnan(self.verdicts).sum()) - diagonal:
            notices.append(f"Not tested: {counted(untested, 'blank cell')}.")
        return notices

    def cell_texts(self) -> Iterator[_CellTexts]:
        """Yield the ways to fill the cells, from the most detailed to the least."""
        if self.verdicts.size > _MAX_CELLS_WITH_TEXT:
            return
        differences = self._grid_of("diff_mean")
        counts = [self._grid_of(column) for column in ("wins", "ties", "losses")]
        p_values = self._grid_of("p_adjusted")
        alpha = self.experiment.alpha
        relative = all(method.relative for method in self.pairs["method"])
        # A raw mean difference over datasets on different scales says little.
        show_difference = self.experiment.shared_scale or relative
        decimals = _decimals_for_two_digits(differences)

        full = {}
        narrow = {}
        p_only = {}
        for row, column in np.argwhere(~np.isnan(self.verdicts)).tolist():
            cell = row, column
            mark = LOOKS[int(self.verdicts[cell])].mark
            tally = record(*(count[cell] for count in counts))
            difference = _difference_text(differences[cell], decimals) if show_difference else ""
            first_line = f"{difference} {mark}".strip()
            short_p = _without_leading_zero(p_value(p_values[cell], alpha).text)
            full[cell] = f"{first_line}\n{tally}\n{p_phrase(p_values[cell], alpha)}"
            narrow[cell] = f"{mark}\n{_without_leading_zero(difference) or tally}\n{short_p}"
            p_only[cell] = f"{mark}\n{short_p}"

        contents = [f"wins/ties/losses over {prose.tallied(self.experiment)}"]
        if show_difference:
            contents.insert(0, f"the mean {'relative difference' if relative else 'difference'}")
        yield _CellTexts(full, contents)
        yield _CellTexts(narrow, contents[:1])
        yield _CellTexts(p_only, [])

    def _grid_of(self, column: str) -> Floats:
        """Arrange a column of ``pairs`` in the shape (rows, columns)."""
        order = list(dict.fromkeys([*self.rows, *self.columns]))
        cells = square(self.pairs, column, order)
        return cells[: len(self.rows), [order.index(name) for name in self.columns]]


def draw(
    canvas: Canvas,
    findings: Findings,
    rows: Sequence[Hashable] | None,
    columns: Sequence[Hashable] | None,
) -> Axes:
    """Draw these algorithms against those. Where either is None, it is all of them, best first."""
    matrix = _matrix_of(findings, rows, columns)
    n_rows, n_columns = matrix.verdicts.shape
    grid_width = n_columns * (0.62 if n_columns <= 12 else 0.15)
    name_width = min(canvas.widest(abbreviate(matrix.rows), LARGE), 2.5)
    canvas.prefer_width(np.clip(grid_width + name_width + 0.7, 4.6, 12))

    mean_size = canvas.font_size - 1
    left = _row_names(canvas, matrix.rows, cell_height=math.inf).margin
    right = canvas.widest([*matrix.row_means, matrix.means_heading], mean_size) + 3 * PAD
    cell_width = (canvas.width - left - right) / n_columns
    column_names = _column_names(canvas, matrix.columns, cell_width)
    top = max(column_names.margin, text_height(matrix.means_heading, mean_size) + 2 * PAD)
    mean_width = canvas.widest(matrix.column_means, mean_size)
    rotate_means = mean_width + PAD > cell_width
    bottom = PAD
    if matrix.column_means:
        bottom = 2 * PAD + (mean_width if rotate_means else line_height(mean_size))
    margins = Margins(left, right, top, bottom)

    all_named = len(column_names.names) == n_columns
    cells, size, max_cell_height = _fit_cells(canvas, matrix, margins, all_named=all_named)
    row_names = _row_names(canvas, matrix.rows, max_cell_height)
    name_heights = [text_height(name, row_names.size) for name in row_names.names.values()]
    content_height = cells.height(size) + 0.1 if cells.texts else min(cell_width, 0.3)
    cell_height = min(max(content_height, _MIN_NAME_SPACING, *name_heights), max_cell_height)
    row_names = _row_names(canvas, matrix.rows, cell_height, max_margin=left)

    ax = canvas.place_axes(margins, cell_height * n_rows)
    _colour_cells(ax, matrix.verdicts, min(cell_width, cell_height), markers=not cells.texts)
    ax.xaxis.tick_top()
    for axis, side in ((ax.xaxis, column_names), (ax.yaxis, row_names)):
        name_axis(axis, side.names, canvas.font, side.size, rotation=side.rotation)
    for (row, column), text in cells.texts.items():
        canvas.write(column, row, text, size, ha="center", va="center", color="black")
    _write_means(canvas, matrix, row_names, column_names, rotate=rotate_means)
    return ax


def _matrix_of(
    findings: Findings, rows: Sequence[Hashable] | None, columns: Sequence[Hashable] | None
) -> _Matrix:
    experiment = findings.experiment
    ranking = findings.ranking
    order = ranking["algorithm"].tolist()
    row_indices = [order.index(name) for name in rows or order]
    column_indices = [order.index(name) for name in columns or order]
    columns_are_rows = set(column_indices) <= set(row_indices)
    counts = ranking["n"].iloc[row_indices + column_indices]

    # A raw average over datasets on different scales says little.
    values = ranking["mean" if experiment.shared_scale else "mean_rank"].to_numpy()
    decimals = decimals_for(values) if experiment.shared_scale else 2
    means = [_number_text(value, decimals) for value in values]
    return _Matrix(
        experiment=experiment,
        pairs=findings.pairs,
        rows=[order[index] for index in row_indices],
        columns=[order[index] for index in column_indices],
        verdicts=square(findings.pairs, "verdict", order)[np.ix_(row_indices, column_indices)],
        means_heading="Mean" if experiment.shared_scale else "Mean\nrank",
        row_means=[means[index] for index in row_indices],
        column_means=[] if columns_are_rows else [means[index] for index in column_indices],
        unequal_counts=(
            experiment.shared_scale and experiment.design.paired and counts.nunique() > 1
        ),
    )


def _fit_cells(
    canvas: Canvas, matrix: _Matrix, margins: Margins, *, all_named: bool
) -> tuple[_CellTexts, float, float]:
    """Choose the most detailed texts that fit the cells, and set the footer that explains them.

    Returns the texts, their font size, and the greatest height that a cell can have.
    """
    cell_width = (canvas.width - margins.left - margins.right) / len(matrix.columns)

    def max_cell_height() -> float:
        grid_height = min(canvas.free_height - margins.top - margins.bottom, _MAX_GRID_HEIGHT)
        return grid_height / len(matrix.rows)

    for cells in matrix.cell_texts():
        canvas.set_footer(matrix.caption(cells), matrix.notices(all_named=all_named))
        for size in (MEDIUM, SMALL):
            fits_height = cells.height(size) + 0.01 <= max_cell_height()
            if fits_height and canvas.widest(cells.texts.values(), size) + 0.02 <= cell_width:
                return cells, size, max_cell_height()

    empty = _CellTexts({}, [])
    canvas.set_footer(matrix.caption(empty), matrix.notices(all_named=all_named))
    if max_cell_height() >= _MIN_NAME_SPACING:
        return empty, SMALL, max_cell_height()
    canvas.set_footer(matrix.caption(empty), matrix.notices(all_named=False))
    # The longer footer may have lost its caption and freed room, but its notice must stay true.
    return empty, SMALL, min(max_cell_height(), 0.99 * _MIN_NAME_SPACING)


def _row_names(
    canvas: Canvas, algorithms: list[Hashable], cell_height: float, max_margin: float = math.inf
) -> _AxisNames:
    """Fit the names to the left of rows of this height."""
    size = _name_size(canvas, len(algorithms), cell_height)
    two_lines = len(algorithms) <= _MAX_NAMES_IN_LARGE_TEXT and cell_height >= 2 * line_height(size)
    chosen = _thinned(algorithms, cell_height)
    width = min(0.28 * canvas.width, max_margin - 2 * PAD + 1e-9)
    names = canvas.fit_names(chosen.values(), width, size, 2 if two_lines else 1)
    margin = canvas.widest(names, size) + 2 * PAD
    return _AxisNames(dict(zip(chosen, names, strict=True)), size, margin)


def _column_names(canvas: Canvas, algorithms: list[Hashable], cell_width: float) -> _AxisNames:
    """Fit the names above columns of this width: horizontal if all fit, and else rotated."""
    chosen = _thinned(algorithms, cell_width)
    names = abbreviate(chosen.values(), 99)
    for size in (canvas.font_size, canvas.font_size - 1):
        if canvas.widest(names, size) + PAD <= cell_width:
            margin = line_height(size) + 2 * PAD
            return _AxisNames(dict(zip(chosen, names, strict=True)), size, margin)
    size = _name_size(canvas, len(algorithms), cell_width)
    lines = 2 if cell_width >= 2 * line_height(size) else 1
    length = min(max(0.28 * canvas.width, 1.5), 0.22 * canvas.free_height)
    names = canvas.fit_names(chosen.values(), length, size, lines)
    margin = canvas.widest(names, size) + 2 * PAD
    return _AxisNames(dict(zip(chosen, names, strict=True)), size, margin, rotation=90)


def _thinned(algorithms: list[Hashable], cell_size: float) -> dict[int, Hashable]:
    """Choose by position every algorithm, or every second or third if the names would overlap."""
    step = max(math.ceil(_MIN_NAME_SPACING / max(cell_size, 1e-4) - 1e-9), 1)
    return {index: algorithms[index] for index in range(0, len(algorithms), step)}


def _name_size(canvas: Canvas, count: int, cell_size: float) -> float:
    roomy = count <= _MAX_NAMES_IN_LARGE_TEXT and cell_size >= line_height(canvas.font_size)
    return canvas.font_size if roomy else SMALL


def _colour_cells(ax: Axes, verdicts: Floats, cell_size: float, *, markers: bool) -> None:
    """Tint each cell by its verdict. Cells too small even for a marker get the full colour."""
    n_rows, n_columns = verdicts.shape
    tiny = cell_size < _MIN_CELL_FOR_MARKER
    colours = [LOOKS[sign].colour if tiny and sign else LOOKS[sign].tint for sign in (-1, 0, 1)]
    ax.imshow(
        verdicts,
        cmap=ListedColormap(colours),
        vmin=-1,
        vmax=1,
        aspect="auto",
        origin="upper",
        interpolation="nearest",
    )
    if not tiny:
        gap = min(8 * cell_size, 1)
        ax.hlines(np.arange(1, n_rows) - 0.5, -0.5, n_columns - 0.5, color="white", lw=gap)
        ax.vlines(np.arange(1, n_columns) - 0.5, -0.5, n_rows - 0.5, color="white", lw=gap)
    if markers and not tiny:
        area = min(45 * cell_size, 5) ** 2
        for sign in (1, -1):
            rows, columns = np.nonzero(verdicts == sign)
            look = LOOKS[sign]
            ax.scatter(columns, rows, s=area, marker=look.marker, color=look.colour, linewidths=0)
    ax.set(xlim=(-0.5, n_columns - 0.5), ylim=(n_rows - 0.5, -0.5), facecolor="none")
    keep_spines(ax)


def _write_means(
    canvas: Canvas, matrix: _Matrix, rows: _AxisNames, columns: _AxisNames, *, rotate: bool
) -> None:
    """Write the mean of each named row to its right, and of each named column below it."""
    size = min(canvas.font_size - 1, rows.size)
    right = len(matrix.columns) - 0.5
    bottom = len(matrix.rows) - 0.5

    def write(text: str, xy: tuple[float, float], offset: tuple[int, int], **style: object) -> None:
        keywords = canvas.font.style(text, size, annotation_clip=False, **style)
        canvas.ax.annotate(text, xy, offset, textcoords="offset points", **keywords)

    write(matrix.means_heading, (right, -0.5), (4, 3), va="bottom")
    for row in rows.names:
        write(matrix.row_means[row], (right, row), (4, 0), va="center")
    if matrix.column_means:
        rotation = 90 if rotate else 0
        for column in columns.names:
            text = matrix.column_means[column]
            write(text, (column, bottom), (0, -3), ha="center", va="top", rotation=rotation)


def _number_text(value: float, decimals: int | None, *, signed: bool = False) -> str:
    """Format a number with a true minus sign."""
    return number(value, decimals, signed=signed).text.replace("-", "−")


def _difference_text(difference: float, decimals: int | None) -> str:
    """Format a difference. A tiny one is shown as 0, since an exponent would widen every cell."""
    rounded = difference if decimals is None else round(difference, decimals)
    return _number_text(rounded, decimals, signed=True)


def _without_leading_zero(text: str) -> str:
    """Turn <0.001 into <.001."""
    return re.sub(r"(?<!\d)0\.", ".", text)


def _decimals_for_two_digits(differences: Floats) -> int | None:
    """Return the decimals that show two digits of a typical difference, or None for exponents."""
    decimals = decimals_for(differences.ravel())
    return None if decimals is None else max(decimals - 2, 0)
