"""A worksheet on which numbers are numbers, text is only ever text, and every page is legible."""

import textwrap
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from sigtest.display.palette import LOOKS
from sigtest.display.values import Value
from sigtest.errors import ResultsError
from sigtest.report.content import Cell

MOST_ROWS, MOST_COLUMNS, _MOST_CHARACTERS = 1_048_576, 16_384, 32_767
# In characters: of a page on its side, and beyond which a header wraps.
PAGE, _LONG_HEADER = 125, 22
_FOOTER = "&L&A&RPage &P of &N"
_WIDEST = 160  # characters, that still print legibly on one page
_LEAST_SCALE = 70  # percent, at which 11 points print as almost 8
_TALLEST = 409  # points; Excel's limit


class Look(NamedTuple):
    """Properties of XlsxWriter's formats."""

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
    look: Look
    room: int = 60  # characters, beyond which text wraps
    marked: bool = False  # some of its numbers have a mark


TITLE = Look(bold=True, font_size=13)
HEADER = Look(bold=True, bottom=1, bg_color="#E4E7EB")
CAPTION = Look(font_color="#555555")


def check_size(name: str, rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise ResultsError(
            f"The sheet {name!r} would have {rows:,} rows and {columns:,} columns, but Excel holds "
            f"{MOST_ROWS:,} and {MOST_COLUMNS:,}. Save fewer algorithms or parts, or "
            "another format."
        )


class Sheet:
    """Written from the top down, and then finished."""

    def __init__(self, book: Any, name: str) -> None:
        self.page = book.add_worksheet(name)
        self.page.set_landscape()
        self.page.set_margins(0.5, 0.5, 0.5, 0.7)
        self.page.set_footer(_FOOTER)
        self.row = 0
        self._book = book
        self._formats: dict[tuple[Look, str], Any] = {}
        self._characters: dict[int, int] = {}
        self._paragraphs: list[tuple[int, str, Look]] = []

    def paragraph(self, text: str, look: Look = Look()) -> None:  # noqa: B008 (it is immutable)
        """Text that wraps across the page. It is written last, when the columns are known."""
        self._paragraphs.append((self.row, text, look._replace(text_wrap=True)))
        self.row += 1

    def header(self, names: list[str], columns: list[Column]) -> None:
        check_size(self.page.name, self.row + 1, len(names))
        for column, (name, (look, _, _)) in enumerate(zip(names, columns, strict=True)):
            own = HEADER._replace(align=look.align, indent=look.indent, valign="bottom")
            self._write(self.row, column, Value(name), own._replace(text_wrap=True))
            self._fit(column, min(_width(name), _LONG_HEADER) + look.indent + 1)
        self._heighten(self.row, max(_lines(name, _LONG_HEADER) for name in names))
        self.row += 1

    def cells(self, cells: list[Cell], columns: list[Column], *, ruled: bool = False) -> None:
        """Cells of one value each."""
        check_size(self.page.name, self.row + 1, len(cells))
        lines = 1
        for at, (cell, (look, room, marked)) in enumerate(zip(cells, columns, strict=True)):
            value = cell.values[0]
            if ruled or cell.bold or cell.verdict is not None:
                look = _stressed(look, cell.verdict, bold=cell.bold, ruled=ruled)
            if marked and value.number is not None:
                value = value._replace(format=_with_mark(value.format, cell.mark()))
            width = _width(value.text) + 2 * marked
            if width > room:
                look, lines = look._replace(text_wrap=True), max(lines, _lines(value.text, room))
            self._write(self.row, at, value, look)
            self._fit(at, min(width, room) + look.indent)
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
        for row, text, look in self._paragraphs:
            if across > 1:
                self.page.merge_range(row, 0, row, across - 1, "")
            self._write(row, 0, Value(text), look)
            room = int(sum(widths[:across]) * 11 / look.font_size)
            self._heighten(row, _lines(text, room) * look.font_size / 11)
        if whole:
            self.page.fit_to_pages(1, 0)
        else:
            self.page.set_print_scale(_LEAST_SCALE)
            self.page.print_across()
            if labels and sum(widths[:labels]) < PAGE / 2:
                self.page.repeat_columns(0, labels - 1)

    def print_first_columns(self) -> None:
        """Of a long list, print the columns that fit one page, and say so."""
        if (columns := self._columns_within(_WIDEST)) < len(self._characters):
            self.page.print_area(0, 0, self.row - 1, columns - 1)
            self.page.fit_to_pages(1, 0)
            self.page.set_footer(f"{_FOOTER}&CThe workbook has further columns")

    def _widths(self) -> list[float]:
        return [1.1 * self._characters.get(i, 3) + 1.5 for i in range(len(self._characters))]

    def _columns_within(self, room: float) -> int:
        return max(sum(total <= room for total in accumulate(self._widths())), 1)

    def _heighten(self, row: int, lines: float) -> None:
        """Not every program fits its rows on opening."""
        if lines > 1:
            self.page.set_row(row, min(15 * lines + 3, _TALLEST))

    def _fit(self, column: int, characters: int) -> None:
        if characters > self._characters.get(column, 0):
            self._characters[column] = characters

    def _write(self, row: int, column: int, value: Value, look: Look) -> None:
        text, style = value.text, self._formats.get((look, value.format))
        if style is None:
            properties = {name: chosen for name, chosen in look._asdict().items() if chosen}
            style = self._book.add_format(properties | {"num_format": value.format or "General"})
            self._formats[look, value.format] = style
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
        elif look.bg_color or look.top:
            self.page.write_blank(row, column, None, style)


@cache
def _stressed(look: Look, verdict: int | None, *, bold: bool, ruled: bool) -> Look:
    tint = None if verdict is None else LOOKS[verdict].tint
    return look._replace(top=int(ruled), bold=bold, bg_color=tint)


def _with_mark(number_format: str, mark: str) -> str:
    """There, a mark shows without turning the number into text. No mark takes the same room."""
    ending = f'"{mark}"' if mark else "_ _W"
    return ";".join(piece + ending for piece in number_format.split(";")).replace('""', "")


def _width(text: str) -> int:
    """In digits. A character of three bytes is mostly as wide as two."""
    return len(text) if text.isascii() else max(len(text), len(text.encode()) * 2 // 3)


@lru_cache(maxsize=1024)
def _lines(text: str, room: int) -> int:
    if _width(text) <= room:
        return 1
    return len(textwrap.wrap(text, max(room * len(text) // _width(text), 1)))
