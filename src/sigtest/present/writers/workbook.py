"""An Excel workbook."""

import io
import struct
import textwrap
from typing import Any

import pandas as pd
import xlsxwriter

from sigtest.present import tables
from sigtest.present.content import Cell, Table, cell
from sigtest.present.document import TITLE, Chapter, Document
from sigtest.present.tidy import tidy
from sigtest.present.values import EMPTY, Value
from sigtest.present.writers import sheets
from sigtest.present.writers.sheets import Sheet

_DPI, _ROWS_AN_INCH = 150, 4.8
_SUMMARY_WIDTH = 120


def write(document: Document) -> bytes:
    findings, chapters = document.findings, document.chapters
    sections, level = findings.sections, findings.options.significance_level
    sheets.check_size("Pairs", len(findings.pairs) + 1, findings.pairs.shape[1])
    sheets.check_size("Scores", sum(len(section.scores) + 1 for section in sections), 1)
    keys = len(sections[0].standing.part.labels)
    decimals = [tables.score_decimals(section.standing) for section in sections]
    entries = [
        d for d, section in zip(decimals, sections, strict=True) for _ in section.standing.codes
    ]

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        _summary(Sheet(book, "Summary"), chapters)
        ranking = pd.concat([section.standing.ranking for section in sections])
        _tidy(book, tidy("Ranking", ranking, keys + 1, entries, level))
        rows = [decimals[part] for part in findings.pairs_part.tolist()]
        _tidy(book, tidy("Pairs", findings.pairs, keys + 2, rows, level))
        _blocks(book, [(c.title, c.matrix) for c in chapters])
        _blocks(book, [(c.title, c.per_dataset) for c in chapters if c.per_dataset])
        _blocks(book, [(c.title, c.scores) for c in chapters])
        _diagrams(Sheet(book, "Diagram"), chapters)
        omnibus = pd.DataFrame([section.omnibus for section in sections])
        _tidy(book, tidy("Omnibus", omnibus, keys, decimals, level))
        coverage = pd.concat([section.coverage for section in sections])
        _tidy(book, tidy("Coverage", coverage, keys + 1, entries, level))
    return file.getvalue()


def _summary(sheet: Sheet, chapters: list[Chapter]) -> None:
    sheet.page.set_column(0, 0, _SUMMARY_WIDTH)
    sheet.page.hide_gridlines(2)
    sheet.line(TITLE, bold=True, font_size=16)
    for chapter in chapters:
        sheet.row += 1
        if chapter.title:
            sheet.line(chapter.title, **sheets.TITLE)
        for heading, paragraphs in (("Summary", chapter.summary), ("Method", [chapter.methods])):
            sheet.line(heading, **sheets.HEADER)
            for paragraph in paragraphs:
                sheet.paragraph(paragraph, _SUMMARY_WIDTH)
            sheet.row += 1


def _tidy(book: Any, table: Table) -> None:
    sheet = Sheet(book, table.title)
    # The indents keep a header clear of its filter's button.
    looks: list[dict[str, Any]] = [
        {"align": "right", "indent": 2} if numeric else {"align": "left", "indent": 1}
        for numeric in table.numeric()
    ]
    sheet.header(table.header, looks)
    for row in table.rows:
        sheet.cells(row, looks)
    sheet.page.autofilter(0, 0, len(table.rows), len(table.header) - 1)
    sheet.page.freeze_panes(1, table.labels)
    sheet.fit_columns()


def _blocks(book: Any, parts: list[tuple[str, Table]]) -> None:
    """Each part's table under the last, with its caption below it."""
    if not parts:
        return
    sheet, alone = Sheet(book, parts[0][1].title), len(parts) == 1
    for title, table in parts:
        if not alone:
            sheet.line(title, **sheets.TITLE)
        for header, rows in _one_value_a_cell(table):
            looks = [{"align": "left" if i < table.labels else "right"} for i in range(len(header))]
            sheet.header(header, looks)
            for at, row in enumerate(rows):
                sheet.cells(row, looks, ruled=bool(table.footer) and at == len(table.rows))
            sheet.row += 1
        for line in textwrap.wrap(" ".join(table.caption), _SUMMARY_WIDTH):
            sheet.line(line, **sheets.CAPTION)
        sheet.row += 1
    # Parts order their columns differently, so one frozen header would mislabel the others.
    sheet.page.freeze_panes(int(alone), parts[0][1].labels)
    sheet.fit_columns()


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
                    [cell(Value(name), bold=True)],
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
    for chapter in chapters:
        sheet.line(chapter.title or "Critical-difference diagram", **sheets.TITLE)
        if chapter.no_diagram:
            sheet.line(chapter.no_diagram)
        else:
            png, complete = chapter.png(_DPI)
            if not complete:
                sheet.line(
                    "Boxes stand for characters that no installed font has.", **sheets.CAPTION
                )
            picture = {"image_data": io.BytesIO(png), "description": "Critical-difference diagram"}
            sheet.page.insert_image(sheet.row, 0, "diagram.png", picture)
            (height,) = struct.unpack(">I", png[20:24])
            sheet.row += int(height / _DPI * _ROWS_AN_INCH) + 1
        sheet.row += 1
