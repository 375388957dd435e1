"""A table as LaTeX floats that stay within their column.

The content is chosen here, to fit at 7 points. TeX then picks the size, as only it knows the font.
"""

import math
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from sigtest.present.content import MARKS, Cell, Table, fit_columns
from sigtest.present.writers.tex_text import ems, escape, paragraph, pieces, with_minus_signs

FITTING = r"""% Sets a table at the largest size, from #1 points down, that fits its column.
\providecommand{\sigtestfit}[2]{%
  \sbox0{\fontsize{#1}{\numexpr#1+1\relax}\selectfont
    \tabcolsep=\ifnum#1>6 .3em\else.15em\fi\relax#2}%
  \ifnum\ifdim\wd0>\linewidth#1\else0\fi>5
    \expandafter\sigtestfit\expandafter{\the\numexpr#1-1}{#2}%
  \else\makebox[\linewidth]{\usebox0}\fi}"""

_SMALL, _LARGE = 7, 9  # points
# In ems at the small size: the narrowest column and page of the usual two-column styles.
_ROOM = {"column": 219 / _SMALL, "page": 450 / _SMALL}
_GAP, _MARK, _BOLD = 0.6, 0.6, 1.16
_HEIGHT = 420  # points, which leaves a page room for the caption
_LONG, _SHORT = 19, 7  # ems, beyond which a name wraps
_NO_MARKS = dict.fromkeys(MARKS, "")


class _Layout(NamedTuple):
    table: Table
    header: list[list[str]]  # each column's lines
    rows: list[list[list[str]]]  # each cell's lines, the footer's too
    widths: list[float]

    def fits(self, width: str) -> bool:
        return sum(self.widths) + _GAP * (len(self.widths) - 1) <= _ROOM[width]


def floats(table: Table, name: str, label: str, width: str | None) -> list[str]:
    """One float if the table can be made to fit; else continued ones under the same number."""
    width = width or ("column" if _lay_out(table, 0, _LONG).fits("column") else "page")
    for layout in _layouts(table):
        if layout.fits(width):
            break
    table, environment = layout.table, "table*" if width == "page" else "table"
    tabulars = [
        _tabular(layout, columns, rows)
        for columns in fit_columns(layout.widths, table.labels, _ROOM[width], _GAP)
        for rows in _pages(layout, columns)
    ]
    tallest = max(lines for _, lines in tabulars)
    size = _SMALL if len(tabulars) > 1 else max(min(int(_HEIGHT / tallest) - 1, _LARGE), _SMALL)
    title = paragraph(name)
    first = rf"\caption[{{{title}}}]{{{paragraph(' '.join([f'{name}.', *table.caption]))}}}"
    later = rf"\addtocounter{{table}}{{-1}}\caption[]{{{title}, continued.}}"
    return [
        "\n".join(
            [
                rf"\begin{{{environment}}}[{'tp' if width == 'page' else 'htbp'}]",
                later if at else rf"{first}\label{{{label}}}",
                rf"\smallskip\centering\sigtestfit{{{size}}}{{%",
                f"{tabular}}}",
                rf"\end{{{environment}}}",
            ]
        )
        for at, (tabular, _) in enumerate(tabulars)
    ]


def _layouts(table: Table) -> Iterator[_Layout]:
    """Ever narrower: headers wrap, then detail goes, and last the rows' names wrap."""
    while True:
        for headers in (_LONG, _SHORT, 0):
            yield _lay_out(table, headers, _LONG)
        if table.briefer is None:
            break
        table = table.briefer()
    for names in (1.5 * _SHORT, _SHORT):
        yield _lay_out(table, 0, names)


def _lay_out(table: Table, header_room: float, name_room: float) -> _Layout:
    cells = table.rows + table.footer
    rows = [
        [
            _wrap(cell.values[0].text, name_room if i < table.labels else _LONG)
            if cell.values[0].number is None
            else [_signed(line).rstrip() for line in table.lines(cell, _NO_MARKS)]
            for i, cell in enumerate(row)
        ]
        for row in cells
    ]
    header, widths = [], []
    for i, (name, marked) in enumerate(zip(table.header, table.marked(), strict=True)):
        body = max(_width(lines[i], row[i]) for lines, row in zip(rows, cells, strict=True))
        header.append(_wrap(name, max(body, header_room)))
        widths.append(max(body, *map(ems, header[-1])) + (_MARK if marked else 0))
    return _Layout(table, header, rows, widths)


def _width(lines: list[str], cell: Cell) -> float:
    return max(map(ems, lines)) + ((_BOLD - 1) * ems(cell.values[0].text) if cell.bold else 0)


def _signed(text: str) -> str:
    return re.sub(r"(?<=\de)-", "−", with_minus_signs(text)).replace(" ± ", "±")


def _wrap(text: str, room: float) -> list[str]:
    if ems(text) <= room:
        return [text]
    lines: list[str] = []
    for piece in pieces(text):
        if lines and ems((lines[-1] + piece).rstrip()) <= room:
            lines[-1] += piece
        else:
            lines.append(piece)
    # A name as long as a paragraph would push its row off the page.
    return [line.strip() for line in (lines if len(lines) <= 12 else [*lines[:11], "…"])] or [""]


def _pages(layout: _Layout, columns: list[int]) -> list[range]:
    """Sets of rows of about equal height."""
    heights = [_height(layout, row, columns) for row in range(len(layout.rows))]
    room = _HEIGHT / (_SMALL + 1) - max(len(layout.header[i]) for i in columns)
    share = sum(heights) / math.ceil(sum(heights) / room)
    starts, used = [0], 0.0
    for row, height in enumerate(heights[: len(layout.table.rows)]):
        if used >= share * len(starts):
            starts.append(row)
        used += height
    return [range(*ends) for ends in zip(starts, [*starts[1:], len(heights)], strict=True)]


def _height(layout: _Layout, row: int, columns: list[int]) -> float:
    return max(len(layout.rows[row][i]) for i in columns) + (0.5 if layout.table.stacked else 0)


def _tabular(layout: _Layout, columns: list[int], rows: range) -> tuple[str, float]:
    """The source, and its height in lines."""
    table, marked = layout.table, layout.table.marked()
    # A mark hangs into the space after its column, so that the digits stay in line.
    kinds = [
        "l"
        if i < table.labels
        else rf"r@{{\hspace{{{_MARK}em}}\hspace{{2\tabcolsep}}}}"
        if marked[i]
        else "r"
        for i in columns
    ]
    end = "" if marked[columns[-1]] else "@{}"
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
