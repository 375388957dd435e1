"""A worksheet on which numbers are numbers, text is only ever text, and every page is legible."""

import textwrap
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from sigtest.display.palette import LOOKS
from sigtest.display.values import Value
from sigtest.errors import ResultsError
from sigtest.report.cells import Cell

MOST_ROWS, MOST_COLUMNS, _MOST_CHARACTERS = 1_048_576, 16_384, 32_767
PAGE = 125  # the characters across a page in landscape
_LONG_HEADER = 22  # a header wraps beyond so many characters
_FOOTER = "&L&A&RPage &P of &N"
_WIDEST = 160  # the most characters that still print legibly across one page
_LEAST_SCALE = 70  # percent, at which 11 points print as almost 8
_TALLEST = 409  # points; Excel's limit


class Format(NamedTuple):
    """How a cell looks. The fields are properties of XlsxWriter's formats."""

    align: str = "left"
    indent: int = 0
    bold: bool = False
    font_size: int = 11
    font_color: str | None = None
    bg_color: str | None = None
    top: int = 0
    bottom: int = 0
    text_wrap: bool = False
    valign: str = "top"


class Column(NamedTuple):
    cell_format: Format
    room: int = 60  # characters, beyond which text wraps
    marked: bool = False  # some of its numbers have a mark


TITLE = Format(bold=True, font_size=13)
HEADER = Format(bold=True, bottom=1, bg_color="#E4E7EB")
CAPTION = Format(font_color="#555555")


def check_size(name: str, rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise ResultsError(
            f"The sheet {name!r} would have {rows:,} rows and {columns:,} columns, but Excel holds "
            f"{MOST_ROWS:,} and {MOST_COLUMNS:,}. Save fewer algorithms or parts, or "
            "another format."
        )


class Sheet:
    """A worksheet that is written from the top down. Call ``finish`` at the end."""

    def __init__(self, book: Any, name: str) -> None:
        self.page = book.add_worksheet(name)
        self.page.set_landscape()
        self.page.set_margins(0.5, 0.5, 0.5, 0.7)
        self.page.set_footer(_FOOTER)
        self.row = 0
        self._book = book
        self._formats: dict[tuple[Format, str], Any] = {}
        self._characters: dict[int, int] = {}
        self._paragraphs: list[tuple[int, str, Format]] = []

    def paragraph(self, text: str, cell_format: Format = Format()) -> None:  # noqa: B008 (it is immutable)
        """Text that wraps across the page. It is written last, when the columns are known."""
        self._paragraphs.append((self.row, text, cell_format._replace(text_wrap=True)))
        self.row += 1

    def header(self, names: list[str], columns: list[Column]) -> None:
        check_size(self.page.name, self.row + 1, len(names))
        for column, (name, (cell_format, _, _)) in enumerate(zip(names, columns, strict=True)):
            own = HEADER._replace(
                align=cell_format.align, indent=cell_format.indent, valign="bottom"
            )
            self._write(self.row, column, Value(name), own._replace(text_wrap=True))
            self._fit(column, min(_width(name), _LONG_HEADER) + cell_format.indent + 1)
        self._heighten(self.row, max(_lines(name, _LONG_HEADER) for name in names))
        self.row += 1

    def cells(self, cells: list[Cell], columns: list[Column], *, ruled: bool = False) -> None:
        """Write a row of cells that hold one value each."""
        check_size(self.page.name, self.row + 1, len(cells))
        lines = 1
        for at, (cell, (cell_format, room, marked)) in enumerate(zip(cells, columns, strict=True)):
            value = cell.values[0]
            if ruled or cell.bold or cell.verdict is not None:
                cell_format = _stressed(cell_format, cell.verdict, bold=cell.bold, ruled=ruled)
            if marked and value.number is not None:
                value = value._replace(format=_with_mark(value.format, cell.mark()))
            width = _width(value.text) + 2 * marked
            if width > room:
                cell_format, lines = (
                    cell_format._replace(text_wrap=True),
                    max(lines, _lines(value.text, room)),
                )
            self._write(self.row, at, value, cell_format)
            self._fit(at, min(width, room) + cell_format.indent)
        self._heighten(self.row, lines)
        self.row += 1

    def widen(self) -> None:
        """Add columns that let paragraphs span the page. LibreOffice cannot shrink just one."""
        if (spare := PAGE - sum(self._widths())) > 8:
            for _ in range(2):
                self._characters[len(self._characters)] = int(spare / 2.2) - 1

    def finish(self, labels: int = 0) -> None:
        """Size the columns and the pages. Further pages repeat the ``labels`` first columns."""
        widths = self._widths()
        for column, width in enumerate(widths):
            self.page.set_column(column, column, width)
        whole = sum(widths) <= _WIDEST
        across = len(widths) if whole else self._columns_within(PAGE)
        for row, text, cell_format in self._paragraphs:
            if across > 1:
                self.page.merge_range(row, 0, row, across - 1, "")
            self._write(row, 0, Value(text), cell_format)
            room = int(sum(widths[:across]) * 11 / cell_format.font_size)
            self._heighten(row, _lines(text, room) * cell_format.font_size / 11)
        if whole:
            self.page.fit_to_pages(1, 0)
        else:
            self.page.set_print_scale(_LEAST_SCALE)
            self.page.print_across()
            if labels and sum(widths[:labels]) < PAGE / 2:
                self.page.repeat_columns(0, labels - 1)

    def print_first_columns(self) -> None:
        """Print only the columns that fit across one page, and say so in the footer."""
        if (columns := self._columns_within(_WIDEST)) < len(self._characters):
            self.page.print_area(0, 0, self.row - 1, columns - 1)
            self.page.fit_to_pages(1, 0)
            self.page.set_footer(f"{_FOOTER}&CThe workbook has further columns")

    def _widths(self) -> list[float]:
        return [1.1 * self._characters.get(i, 3) + 1.5 for i in range(len(self._characters))]

    def _columns_within(self, room: float) -> int:
        return max(sum(total <= room for total in accumulate(self._widths())), 1)

    def _heighten(self, row: int, lines: float) -> None:
        """Set a row's height, since not every program fits its rows when it opens a file."""
        if lines > 1:
            self.page.set_row(row, min(15 * lines + 3, _TALLEST))

    def _fit(self, column: int, characters: int) -> None:
        if characters > self._characters.get(column, 0):
            self._characters[column] = characters

    def _write(self, row: int, column: int, value: Value, cell_format: Format) -> None:
        text, style = value.text, self._formats.get((cell_format, value.format))
        if style is None:
            properties = {name: chosen for name, chosen in cell_format._asdict().items() if chosen}
            style = self._book.add_format(properties | {"num_format": value.format or "General"})
            self._formats[cell_format, value.format] = style
        if value.number is not None:
            self.page.write_number(row, column, value.number, style)
        elif len(text) > _MOST_CHARACTERS:
            raise ResultsError(
                f"The text {text[:40]!r}… is longer than the {_MOST_CHARACTERS:,} characters of an "
                "Excel cell. Shorten the label, or save another format."
            )
        elif text.startswith("<r>") and text.endswith("</r>"):
            # write_string would take this for its own markup and leave it unescaped.
            self.page.write_rich_string(row, column, text[0], text[1], text[2:], style)
        elif text:
            self.page.write_string(row, column, text, style)
        elif cell_format.bg_color or cell_format.top:
            self.page.write_blank(row, column, None, style)


@cache
def _stressed(cell_format: Format, verdict: int | None, *, bold: bool, ruled: bool) -> Format:
    tint = None if verdict is None else LOOKS[verdict].tint
    return cell_format._replace(top=int(ruled), bold=bold, bg_color=tint)


def _with_mark(number_format: str, mark: str) -> str:
    """Put a mark, or a blank as wide, into a number format, so that the cell stays a number."""
    ending = f'"{mark}"' if mark else "_ _W"
    return ";".join(piece + ending for piece in number_format.split(";")).replace('""', "")


def _width(text: str) -> int:
    """The width of text in digits. A character of three bytes is mostly as wide as two."""
    return len(text) if text.isascii() else max(len(text), len(text.encode()) * 2 // 3)


@lru_cache(maxsize=1024)
def _lines(text: str, room: int) -> int:
    if _width(text) <= room:
        return 1
    return len(textwrap.wrap(text, max(room * len(text) // _width(text), 1)))
