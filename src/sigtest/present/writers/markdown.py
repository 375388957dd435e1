"""Markdown, with GitHub's tables."""

import re

from sigtest.present.content import Cell, Table
from sigtest.present.document import TITLE, Document


def write(document: Document) -> bytes:
    blocks = [f"# {TITLE}"]
    for chapter in document.chapters:
        heading = "###" if chapter.title else "##"
        if chapter.title:
            blocks.append(f"## {_escape(chapter.title)}")
        blocks += [f"{heading} Summary", _paragraph(" ".join(chapter.summary))]
        blocks += [f"{heading} Method", _paragraph(chapter.methods)]
        for table in chapter.tables:
            blocks += [
                f"{heading} {_escape(table.title)}",
                _paragraph(" ".join(table.caption)),
                _table(table),
            ]
    return ("\n\n".join(blocks) + "\n").encode()


def _escape(text: str) -> str:
    # "<" opens nothing before a digit or a space, which keeps p-values legible in the source.
    return re.sub(r"[\\`*_\[\]>|#$&~^]|<(?![\d ])", r"\\\g<0>", text)


def _paragraph(text: str) -> str:
    """A name that opens a paragraph must not open a list."""
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", _escape(text).lstrip())


def _table(table: Table) -> str:
    def text(cell: Cell) -> str:
        joined = _escape("; ".join(table.lines(cell)))
        return f"**{joined}**" if cell.bold else joined

    rule = [":--" if i < table.labels else "--:" for i in range(len(table.header))]
    rows = [list(map(_escape, table.header)), rule]
    rows += [list(map(text, row)) for row in table.rows + table.footer]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
