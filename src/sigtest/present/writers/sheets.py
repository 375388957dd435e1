"""A worksheet on which numbers are numbers and text is only ever text."""

import textwrap
from typing import Any

from sigtest.errors import ResultsError
from sigtest.present.content import Cell
from sigtest.present.palette import LOOKS
from sigtest.present.values import Value

MOST_ROWS, MOST_COLUMNS, _MOST_CHARACTERS = 1_048_576, 16_384, 32_767
_WIDEST = 130

HEADER = {"bold": True, "bottom": 1, "bg_color": "#E4E7EB"}
TITLE = {"bold": True, "font_size": 13}
CAPTION = {"font_color": "#555555"}


def check_size(name: str, rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise ResultsError(
            f"The sheet {name!r} would have {rows:,} rows and {columns:,} columns, but Excel holds "
            f"{MOST_ROWS:,} and {MOST_COLUMNS:,}. Save fewer algorithms or parts, or "
            "another format."
        )


class Sheet:
    """Written from the top down."""

    def __init__(self, book: Any, name: str) -> None:
        self.page = book.add_worksheet(name)
        self.page.set_landscape()
        self.page.fit_to_pages(1, 0)
        self.row = 0
        self._book = book
        self._formats: dict[tuple[Any, ...], Any] = {}
        self._widths: dict[int, int] = {}

    def line(self, text: str, **look: Any) -> None:
        """A line of text that does not widen its column."""
        self._write(0, Value(text), look)
        self.row += 1

    def paragraph(self, text: str, width: int) -> None:
        """Wrapped text, in a row of its own height, as not every program fits rows on opening."""
        lines = len(textwrap.wrap(text, width))
        self.page.set_row(self.row, min(15 * lines + 3, 409))
        self.line(text, text_wrap=True, valign="top")

    def header(self, names: list[str], looks: list[dict[str, Any]]) -> None:
        for column, (name, look) in enumerate(zip(names, looks, strict=True)):
            self._write(column, Value(name), HEADER | look)
            self._fit(column, name, look)
        self.row += 1

    def cells(self, cells: list[Cell], looks: list[dict[str, Any]], *, ruled: bool = False) -> None:
        """Cells of one value each."""
        for column, cell in enumerate(cells):
            [value], own = cell.values, looks[column] | {"top": int(ruled)}
            if cell.verdict is not None:
                own["bg_color"] = LOOKS[cell.verdict].tint
            if cell.bold:
                own["bold"] = True
            if mark := cell.mark():
                # In the number format, the mark shows without turning the number into text.
                marked = ";".join(f'{piece}"{mark}"' for piece in value.format.split(";"))
                value = value._replace(format=marked.replace('""', ""))
            self._write(column, value, own)
            self._fit(column, value.text + mark, own)
        self.row += 1

    def fit_columns(self) -> None:
        for column, width in self._widths.items():
            self.page.set_column(column, column, min(width * 1.1 + 1.5, _WIDEST))

    def _fit(self, column: int, text: str, look: dict[str, Any]) -> None:
        width = len(text) if text.isascii() else len(text.encode()) * 2 // 3 + 2
        width = max(width, len(text)) + 3 * ("indent" in look)
        self._widths[column] = max(self._widths.get(column, 4), width)

    def _write(self, column: int, value: Value, look: dict[str, Any]) -> None:
        check_size(self.page.name, self.row + 1, column + 1)
        key = (value.format, *look.items())
        if key not in self._formats:
            self._formats[key] = self._book.add_format(
                look | {"num_format": value.format or "General"}
            )
        at, text, style = (self.row, column), value.text, self._formats[key]
        if value.number is not None:
            self.page.write_number(*at, value.number, style)
        elif len(text) > _MOST_CHARACTERS:
            raise ResultsError(
                f"The text {text[:40]!r}… is longer than the {_MOST_CHARACTERS:,} characters of an "
                "Excel cell. Shorten the label, or save another format."
            )
        elif text.startswith("<r>") and text.endswith("</r>"):
            # write_string would take this for its own markup and leave it unescaped.
            self.page.write_rich_string(*at, text[0], text[1], text[2:], style)
        elif text:
            self.page.write_string(*at, text, style)
        elif "bg_color" in look or look.get("top"):
            self.page.write_blank(*at, None, style)
