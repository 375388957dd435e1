"""A table as LaTeX floats that stay within their column.

What to show is chosen here, from estimated widths. Only TeX knows the paper's font and column, so
it scales down a table that is still too wide.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from sigtest.report.cells import MARKS, Cell, Table, fit_columns
from sigtest.report.writers.tex_text import (
    as_float,
    ems,
    escape,
    paragraph,
    pieces,
    with_minus_signs,
)

FITTING = r"""% Sets a table at #1 points, and scales it down if it would leave its column.
\ifdefined\sigtestbox\else\newsavebox{\sigtestbox}\fi
\providecommand{\sigtestfit}[2]{%
  \sbox{\sigtestbox}{\fontsize{#1}{\numexpr#1+1\relax}\selectfont\setlength{\tabcolsep}{.4em}#2}%
  \ifdim\wd\sigtestbox>\linewidth\csname box_resize_to_wd:Nn\endcsname\sigtestbox{\linewidth}\fi
  \usebox{\sigtestbox}}"""

_LEAST, _SMALL, _LARGE = 6, 7, 9  # font sizes, in points
# The width in points of the narrowest column and page among the usual two-column styles.
_ROOM = {"column": 219, "page": 450}
_HEIGHT = 515  # the points that a float may take with its caption, apart from its rules
_GAP = 0.8  # ems between columns. A mark hangs in this gap, so that the digits stay in line
_LONG, _MEDIUM, _SHORT = 19, 12, 7  # widths in ems at which names may be wrapped
_BOLD = 0.16  # the share by which bold text is wider
_NO_MARKS = dict.fromkeys(MARKS, "")


class _Layout(NamedTuple):
    table: Table
    header: list[list[str]]  # each column's lines
    rows: list[list[list[str]]]  # each cell's lines, the footer's too
    widths: list[float]

    def fits(self, width: str, size: int) -> bool:
        return (sum(self.widths) + _GAP * len(self.widths)) * size <= _ROOM[width]


def floats(table: Table, name: str, label: str, width: str | None) -> list[str]:
    """One float if the table can be made to fit; else continued ones under the same number."""
    width = width or ("column" if _lay_out(table, 0, _LONG).fits("column", _SMALL) else "page")
    layout = _choose(table, width)
    table = layout.table
    caption = " ".join([f"{name}.", *table.caption])
    height = max(_HEIGHT - 12 * math.ceil(10 * ems(caption) / _ROOM[width]), _HEIGHT / 3)
    whole = layout.fits(width, _LEAST)
    room = math.inf if whole else _ROOM[width] / _SMALL - _GAP
    tabulars = [
        _tabular(layout, columns, rows)
        for columns in fit_columns(layout.widths, table.labels, room, _GAP)
        for rows in _pages(layout, columns, height)
    ]
    tallest = max(lines for _, lines in tabulars)
    larger = (s for s in range(_LARGE, _SMALL, -1) if tallest * (s + 1) <= height)
    size = next((s for s in larger if layout.fits(width, s)), _SMALL)
    title = paragraph(name)
    first = rf"\caption[{{{title}}}]{{{paragraph(caption)}}}\label{{{label}}}"
    later = rf"\addtocounter{{table}}{{-1}}\caption[]{{{title}, continued.}}"
    fitted = rf"\smallskip\centering\sigtestfit{{{size}}}{{%"
    return [
        as_float("table", width, [later if at else first, fitted, f"{tabular}}}"])
        for at, (tabular, _) in enumerate(tabulars)
    ]


def _choose(table: Table, width: str) -> _Layout:
    """The first layout that fits; or, if none does, a plain one to cut."""
    for layout, size in _layouts(table):
        if layout.fits(width, size):
            return layout
    while table.less_detailed:
        table = table.less_detailed()
    return _lay_out(table, _SHORT, _MEDIUM if width == "page" else _SHORT)


def _layouts(table: Table) -> Iterator[tuple[_Layout, int]]:
    """Ever narrower layouts: names wrap, detail goes, type shrinks, and columns get numbers."""
    while True:
        for headers in (_LONG, _SHORT, 0):
            yield _lay_out(table, headers, _LONG), _SMALL
        # A few long names are no reason to show less of every row.
        if sum(ems(row[0].values[0].text) > _MEDIUM for row in table.rows) <= len(table.rows) / 10:
            yield _lay_out(table, 0, _MEDIUM), _SMALL
        if table.less_detailed is None:
            break
        table = table.less_detailed()
    for own in [table, _numbered(table)] if table.names_across else [table]:
        for names in (_MEDIUM, _SHORT):
            yield _lay_out(own, 0, names, tight=True), _LEAST


def _numbered(table: Table) -> Table:
    names = {f"({n})": name for n, name in enumerate(table.header[table.labels :], 1)}
    key = f"Columns: {', '.join(f'{number} {name}' for number, name in names.items())}."
    header = [*table.header[: table.labels], *names]
    return replace(table, header=header, caption=[*table.caption, key])


def _lay_out(table: Table, headers: float, names: float, *, tight: bool = False) -> _Layout:
    """Wrap the headers and the rows' names at so many ems. ``tight`` wraps the footer too."""
    longest = 12 if tight else 20  # the most letters that stay on one line without a break

    def lines(cell: Cell, room: float) -> list[str]:
        if cell.values[0].number is None:
            return _wrap(cell.values[0].text, room, longest)
        return [_signed(line).rstrip() for line in table.lines(cell, _NO_MARKS)]

    header, columns, widths = [], [], []
    for i, name in enumerate(table.header):
        room = names if i < table.labels else _LONG
        column = [lines(row[i], room) for row in table.rows]
        body = max(map(_width, column, (row[i] for row in table.rows)))
        room = body if tight and i >= table.labels else room
        foot = [lines(row[i], room) for row in table.footer]
        header.append(_wrap(name, max(body, headers), longest))
        widths.append(max(body, *(ems(line) for text in [header[-1], *foot] for line in text)))
        columns.append(column + foot)
    return _Layout(table, header, [list(row) for row in zip(*columns, strict=True)], widths)


def _width(lines: list[str], cell: Cell) -> float:
    return max(map(ems, lines)) + (_BOLD * ems(cell.values[0].text) if cell.bold else 0)


def _signed(text: str) -> str:
    return re.sub(r"(?<=\de)-", "−", with_minus_signs(text)).replace(" ± ", "±")


def _wrap(text: str, room: float, longest: int) -> list[str]:
    if ems(text) <= room:
        return [text]
    lines: list[str] = []
    for piece in pieces(text, longest):
        if lines and ems((lines[-1] + piece).rstrip()) <= room:
            lines[-1] += piece
        else:
            lines.append(piece)
    # A name as long as a paragraph would push its row off the page.
    return [line.strip() for line in (lines if len(lines) <= 12 else [*lines[:11], "…"])] or [""]


def _pages(layout: _Layout, columns: list[int], points: float) -> list[range]:
    """Split the rows into pages of about equal height."""
    heights = [_height(layout, row, columns) for row in range(len(layout.rows))]
    room = points / (_SMALL + 1) - max(len(layout.header[i]) for i in columns)
    foot = sum(heights[len(layout.table.rows) :])
    share = sum(heights) / math.ceil(sum(heights) / room)
    starts, used = [0], 0.0
    for row, height in enumerate(heights[: len(layout.table.rows)]):
        needed = height + (foot if row == len(layout.table.rows) - 1 else 0)
        if used and (used >= share or used + needed > room):
            starts.append(row)
            used = 0.0
        used += height
    return [range(*ends) for ends in zip(starts, [*starts[1:], len(heights)], strict=True)]


def _height(layout: _Layout, row: int, columns: list[int]) -> float:
    return max(len(layout.rows[row][i]) for i in columns) + (0.5 if layout.table.stacked else 0)


def _tabular(layout: _Layout, columns: list[int], rows: range) -> tuple[str, float]:
    """The LaTeX of one tabular, and its height in lines."""
    table = layout.table
    kinds = ["l" if i < table.labels else "r" for i in columns]
    end = rf"@{{\hspace{{{_GAP}em}}}}" if table.marked()[columns[-1]] else "@{}"
    depth = max(len(layout.header[i]) for i in columns)
    header = [[""] * (depth - len(layout.header[i])) + layout.header[i] for i in columns]
    lines = [rf"\begin{{tabular}}{{@{{}}{''.join(kinds)}{end}}}", r"\toprule"]
    lines += [*_lines([list(map(escape, name)) for name in header]), r"\midrule"]
    cells = table.rows + table.footer
    for row in rows:
        if row > rows[0] and (row == len(table.rows) or table.stacked):
            lines.append(r"\addlinespace" if table.stacked else r"\midrule")
        lines += _lines(
            [_cell(cells[row][i], layout.rows[row][i], i < table.labels) for i in columns]
        )
    height = depth + sum(_height(layout, row, columns) for row in rows)
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"]), height


def _lines(cells: list[list[str]]) -> list[str]:
    return [" & ".join(line) + r" \\" for line in zip_longest(*cells, fillvalue="")]


def _cell(cell: Cell, lines: list[str], is_name: bool) -> list[str]:
    if cell.values[0].number is None:
        texts = [escape(line if is_name else _signed(line)) for line in lines]
        return [rf"\textbf{{{text}}}" for text in texts] if cell.bold else texts
    mean, plus_minus, sd = lines[0].partition("±")
    first = rf"\textbf{{{escape(mean)}}}" if cell.bold else escape(mean)
    first += escape(plus_minus + sd)
    if mark := cell.mark().strip():
        first += rf"\rlap{{{escape(mark)}}}"
    return [first, *map(escape, lines[1:])]
