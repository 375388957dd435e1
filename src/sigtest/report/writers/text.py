"""Plain text that fits a terminal."""

import re
from dataclasses import replace
from unicodedata import combining, east_asian_width

from sigtest.notes import Note
from sigtest.report.cells import IN_BOLD, Table, fit_columns
from sigtest.report.dataset_table import lacking_ratio
from sigtest.report.document import Chapter, Document
from sigtest.report.pair_tables import verdict_grid
from sigtest.report.ranked_findings import RankedFindings

_MARKS = {1: "W", -1: "L"}
# A printed report stops at these sizes, or its summary would scroll far off the screen.
_MOST_LINES, _MOST_CELLS, _MOST_PARTS = 100, 2000, 60
# Advice is for whoever runs the analysis, so no saved report has it.
_GIVE_RATIO = (
    "For the verdicts that lack a test/train ratio, give the sizes of one round with n_train and "
    "n_test (--n-train, --n-test), or name the column of repeats or of independent runs."
)


def as_text(document: Document, reading: str, width: int) -> str:
    """``reading`` says how the table was read, so that a mistake there is seen first."""
    chapters = document.chapters
    blocks = ["\n".join(_wrap(reading, width))]
    blocks += [block for chapter in chapters[:_MOST_PARTS] for block in _chapter(chapter, width)]
    if len(chapters) > _MOST_PARTS:
        rest = (
            f"These are the first {_MOST_PARTS} of {len(chapters):,} parts. A saved report has all."
        )
        blocks.append("\n".join(_wrap(rest, width)))
    return "\n\n".join(blocks)


def _chapter(chapter: Chapter, width: int) -> list[str]:
    def block(title: str, table: list[str], paragraphs: list[str]) -> str:
        text = [line for paragraph in paragraphs for line in _wrap(paragraph, width)]
        return "\n".join([_heading(title, "-", width), *table, *text])

    blocks = [_heading(chapter.title, "=", width)] if chapter.title else []
    if chapter.summary:
        blocks.append(block("Summary", [], chapter.summary))
    if chapter.method:
        blocks.append(block("Method", [], [" ".join(map(str, chapter.method))]))
    if chapter.contents.sections & {"summary", "datasets"} and _lacks_ratio(chapter.ranked):
        blocks.append("\n".join(_wrap(_GIVE_RATIO, width)))
    left_out = []
    for section in chapter.table_sections:
        experiment, wanted = chapter.ranked.experiment, chapter.contents.chosen
        if section == "datasets" and experiment.datasets > _MOST_LINES and not wanted:
            left_out.append(section)
            continue
        table = verdict_grid(chapter.ranked) if section == "matrix" else chapter.table(section)
        if table is None:
            continue
        if section in ("leaderboard", "ranking") and len(table.rows) > _MOST_LINES:
            cut = f"These are the first {_MOST_LINES // 2} of {len(table.rows):,}."
            table = replace(
                table, rows=table.rows[: _MOST_LINES // 2], caption=[cut, *table.caption]
            )
        wanted = wanted or section in ("leaderboard", "ranking")
        small = len(table.rows) * len(table.header) <= _MOST_CELLS
        lines = _table(table, width) if wanted or small else []
        if wanted or 0 < len(lines) <= _MOST_LINES:
            caption = " ".join(table.caption).replace("▲", "W").replace("▼", "L")
            blocks.append(block(table.title, lines, [caption.replace(IN_BOLD, "the best starred")]))
        else:
            left_out.append(section)
    if left_out:
        too_long = f"Too long to print, but in a saved report: {', '.join(left_out)}."
        blocks.append("\n".join(_wrap(too_long, width)))
    if chapter.has_diagram and not blocks:
        blocks.append("The diagram is in a saved report.")
    return blocks


def _lacks_ratio(ranked: RankedFindings) -> bool:
    return ranked.pairs.has_note(Note.UNKNOWN_RATIO) or lacking_ratio(ranked) > 0


def _heading(title: str, rule: str, width: int) -> str:
    return "\n".join([*_wrap(title, width), rule * min(_width(title), width)])


def _table(table: Table, width: int) -> list[str]:
    rows = table.rows + table.footer
    texts = [table.header] + [
        [("*" if c.bold else "") + table.lines(c, _MARKS)[0] for c in row] for row in rows
    ]
    numeric = table.numeric()
    for i, marked in enumerate(table.marked()):
        if marked:
            for line, row in zip(texts[1:], rows, strict=True):
                line[i] += "" if row[i].mark() else "  "
    widest = width // (table.labels + 1) - 2
    cells = [[_wrap(text, widest) for text in row] for row in texts]
    widths = [max(_width(line) for row in cells for line in row[i]) for i in range(len(numeric))]
    gap = 2 if max(widths[table.labels :], default=0) > 2 else 1

    lines = []
    for columns in fit_columns(widths, table.labels, width, gap):
        for wrapped in cells:
            for depth in range(max(len(wrapped[i]) for i in columns)):
                pieces = []
                for i in columns:
                    text = wrapped[i][depth] if depth < len(wrapped[i]) else ""
                    padding = " " * (widths[i] - _width(text))
                    pieces.append(padding + text if numeric[i] else text + padding)
                lines.append((" " * gap).join(pieces).rstrip())
        lines.append("")
    return lines


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def _wrap(text: str, width: int) -> list[str]:
    """Like textwrap, but by the room that characters take: a Chinese one takes two columns."""
    if _width(text) <= width:
        return [text]
    lines = [""]
    for word in re.findall(rf" *[^ ]{{1,{width if text.isascii() else width // 2}}}", text):
        if _width(lines[-1] + word) <= width:
            lines[-1] += word
        else:
            lines.append(word.lstrip())
    return [line for line in lines if line]
