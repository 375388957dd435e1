"""Plain text that fits a terminal."""

import re
from unicodedata import combining, east_asian_width

from sigtest.present import tables
from sigtest.present.content import Table, fit_columns
from sigtest.present.document import Chapter, Document

_MARKS = {1: "W", -1: "L"}
_MOST_LINES = 100  # of one table; a longer one would scroll the verdict away
_MOST_CELLS = 2000


def as_text(document: Document, width: int) -> str:
    return "\n\n".join(block for c in document.chapters for block in _chapter(c, width))


def _chapter(chapter: Chapter, width: int) -> list[str]:
    blocks = [_heading(chapter.title, "=", width)] if chapter.title else []
    summary = "\n".join(line for sentence in chapter.summary for line in _wrap(sentence, width))
    blocks.append(f"{_heading('Summary', '-', width)}\n{summary}")
    blocks.append("\n".join([_heading("Method", "-", width), *_wrap(chapter.methods, width)]))

    section = chapter.section
    wanted = {"ranking": chapter.ranking, "pairs": chapter.pairs}
    grid = (
        tables.verdict_grid(section.standing)
        if len(section.standing.codes) <= _MOST_LINES
        else None
    )
    scores = (chapter.per_dataset or chapter.scores) if section.scores.size <= _MOST_CELLS else None
    left_out = []
    for name, table in {**wanted, "matrix": grid, "scores": scores}.items():
        lines = _table(table, width) if table and table.rows else []
        if table is None or len(lines) > _MOST_LINES:
            left_out.append(name)
        elif lines:
            caption = " ".join(table.caption).replace("▲", "W").replace("▼", "L")
            caption = caption.replace("in bold", "starred")
            blocks.append(
                "\n".join([_heading(table.title, "-", width), *lines, *_wrap(caption, width)])
            )
    if left_out:
        blocks.append(
            "\n".join(
                _wrap(f"Too long to print, but in a saved report: {', '.join(left_out)}.", width)
            )
        )
    return blocks


def _heading(title: str, rule: str, width: int) -> str:
    return "\n".join([*_wrap(title, width), rule * min(_width(title), width)])


def _table(table: Table, width: int) -> list[str]:
    rows = table.rows + table.footer
    texts = [table.header] + [
        ["*" * c.bold + table.lines(c, _MARKS)[0] for c in row] for row in rows
    ]
    numeric = table.numeric()
    for i in range(len(numeric)):
        if any(row[i].mark() for row in rows):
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
