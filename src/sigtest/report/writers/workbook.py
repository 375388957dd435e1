"""An Excel workbook."""

import io
import struct
from typing import Any

import xlsxwriter

from sigtest.display.values import EMPTY, Value
from sigtest.report.cells import Cell, Table, cell
from sigtest.report.document import TITLE, Chapter, Document
from sigtest.report.overview import Overview
from sigtest.report.writers import sheets, tidy_sheets
from sigtest.report.writers.sheets import Column, Format, Sheet

_DPI, _ROWS_AN_INCH, _ROWS_A_PAGE = 150, 4.8, 33
_HEADLINE = Format(bold=True, font_size=16)


def write(document: Document) -> bytes:
    chapters, shows = document.chapters, document.shows
    parts = [chapter.ranked for chapter in chapters]
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        if document.overview:
            _overview(Sheet(book, "Overview"), document.overview)
        if any(c.summary or c.method or _remarks(c) for c in chapters):
            _summary(Sheet(book, "Summary"), chapters)
        if shows("ranking"):
            _tidy(book, tidy_sheets.ranking(parts))
        if shows("pairs"):
            # With two names in a row, they wrap early, to leave room on the page for the numbers.
            _tidy(book, tidy_sheets.pairs(parts), names=24)
        for section in ("matrix", "datasets", "scores"):
            _blocks(book, [(c.title, table) for c in chapters if (table := c.table(section))])
        if shows("diagram"):
            _diagrams(Sheet(book, "Diagram"), chapters)
        if shows("method"):
            _tidy(book, tidy_sheets.omnibus(parts))
            _tidy(book, tidy_sheets.coverage(parts))
        if shows("leaderboard"):
            _tidy(book, tidy_sheets.leaderboard(parts))
    return file.getvalue()


def _overview(sheet: Sheet, overview: Overview) -> None:
    sheet.page.hide_gridlines(2)
    sheet.paragraph(TITLE, _HEADLINE)
    sheet.row += 1
    sheet.paragraph("Recommendation", sheets.TITLE)
    for advice in overview.recommendations:
        sheet.paragraph(advice)
    sheet.row += 1
    for table in overview.tables:
        sheet.paragraph(table.title, sheets.TITLE)
        _table(sheet, table)
    sheet.widen()
    sheet.finish(labels=1)


def _summary(sheet: Sheet, chapters: list[Chapter]) -> None:
    sheet.page.hide_gridlines(2)
    sheet.paragraph(TITLE, _HEADLINE)
    for chapter in chapters:
        sheet.row += 1
        if chapter.title:
            sheet.paragraph(chapter.title, sheets.TITLE)
        method = [" ".join(map(str, chapter.method))] if chapter.method else []
        for heading, paragraphs in (("Summary", chapter.summary), ("Method", method)):
            if paragraphs:
                sheet.paragraph(heading, sheets.HEADER)
                for paragraph in paragraphs:
                    sheet.paragraph(paragraph)
                sheet.row += 1
        for remark in _remarks(chapter):
            sheet.paragraph(remark, sheets.CAPTION)
    sheet.widen()
    sheet.finish()


def _remarks(chapter: Chapter) -> list[str]:
    return tidy_sheets.remarks(chapter.ranked, chapter.contents.sections)


def _tidy(book: Any, table: Table, names: int = 60) -> None:
    """Write a result frame with a filter. Names wrap beyond ``names`` characters."""
    sheet = Sheet(book, table.title)
    # The indents keep a header clear of its filter's button.
    formats = [Format("right", 2) if numeric else Format("left", 1) for numeric in table.numeric()]
    columns = [
        Column(cell_format, names if i < table.labels else 70)
        for i, cell_format in enumerate(formats)
    ]
    sheets.check_size(table.title, len(table.rows) + 1, len(table.header))
    sheet.header(table.header, columns)
    for row in table.rows:
        sheet.cells(row, columns)
    sheet.page.autofilter(0, 0, len(table.rows), len(table.header) - 1)
    sheet.page.freeze_panes(1, table.labels)
    sheet.page.repeat_rows(0)
    sheet.finish()
    sheet.print_first_columns()


def _blocks(book: Any, parts: list[tuple[str, Table]]) -> None:
    """Write one sheet, with each part's table under the one before."""
    if not parts:
        return
    first, alone = parts[0][1], len(parts) == 1
    sheet = Sheet(book, first.title)
    for title, table in parts:
        if not alone:
            sheet.paragraph(title, sheets.TITLE)
        _table(sheet, table)
    # Parts order their columns differently, so one frozen header would mislabel the others.
    sheet.page.freeze_panes(int(alone), first.labels)
    if alone:
        sheet.page.repeat_rows(0)
    sheet.finish(first.labels)


def _table(sheet: Sheet, table: Table) -> None:
    for header, rows in _one_value_a_cell(table):
        columns = [
            Column(
                Format("left" if i < table.labels else "right"),
                marked=any(row[i].mark() for row in rows),
            )
            for i in range(len(header))
        ]
        sheet.header(header, columns)
        for at, row in enumerate(rows):
            sheet.cells(row, columns, ruled=bool(table.footer) and at == len(table.rows))
        sheet.row += 1
    sheet.paragraph(" ".join(table.caption), sheets.CAPTION)
    sheet.row += 1


def _one_value_a_cell(table: Table) -> list[tuple[list[str], list[list[Cell]]]]:
    """A block for each line of a stacked table; a column of its own for each sd."""
    rows, labels = table.rows + table.footer, table.labels

    def pick(c: Cell, depth: int) -> Cell:
        return c._replace(values=(c.values[depth] if depth < len(c.values) else EMPTY,))

    if table.stacked:
        # The frozen corner must be true of every block, so a block's name gets a row of its own.
        return [
            (
                table.header,
                [
                    [cell(Value(name), bold=True), *[cell(EMPTY)] * (len(table.header) - 1)],
                    *([row[0], *(pick(c, depth) for c in row[1:])] for row in rows),
                ],
            )
            for depth, name in enumerate(table.stacked)
        ]
    if not any(value.text for row in table.rows for c in row for value in c.values[1:]):
        return [(table.header, [[pick(c, 0) for c in row] for row in rows])]
    header = table.header[:labels] + [
        text for name in table.header[labels:] for text in (name, "sd")
    ]
    spread = [
        row[:labels]
        + [half for c in row[labels:] for half in (pick(c, 0), Cell(pick(c, 1).values))]
        for row in rows
    ]
    return [(header, spread)]


def _diagrams(sheet: Sheet, chapters: list[Chapter]) -> None:
    sheet.page.hide_gridlines(2)
    breaks = [0]
    for chapter in chapters:
        start = sheet.row
        sheet.paragraph(chapter.title or "Critical-difference diagram", sheets.TITLE)
        for sentence in chapter.diagram_caption:
            sheet.paragraph(sentence, sheets.CAPTION)
        if chapter.has_diagram:
            if not chapter.has_fonts:
                missing = "Boxes stand for characters that no installed font has."
                sheet.paragraph(missing, sheets.CAPTION)
            png = chapter.picture("png", _DPI)
            picture = {"image_data": io.BytesIO(png), "description": "Critical-difference diagram"}
            sheet.page.insert_image(sheet.row, 0, "diagram.png", picture)
            (height,) = struct.unpack(">I", png[20:24])
            sheet.row += int(height / _DPI * _ROWS_AN_INCH) + 1
            if sheet.row - breaks[-1] > _ROWS_A_PAGE and start:
                breaks.append(start)
        sheet.row += 1
    sheet.page.set_h_pagebreaks(breaks)
    sheet.widen()
    sheet.finish()
