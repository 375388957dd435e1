"""Markdown, with GitHub's tables."""

import base64
import re

from sigtest.report.cells import Cell, Table
from sigtest.report.document import TITLE, Chapter, Document

_DPI = 110
# "<" opens nothing before a digit or a space, which keeps p-values legible in the source. The
# colon and the dot are those that would make a name a link.
_MARKUP = re.compile(r"[\\`*_\[\]>|#$&~^@]|<(?![\d ])|:(?=//)|(?<=\w)\.(?=[^\W\d]{2})|(?<=www)\.")


def write(document: Document) -> bytes:
    blocks = [f"# {TITLE}"] if document.shows("summary") else []
    for chapter in document.chapters:
        blocks += _chapter(chapter)
    return ("\n\n".join(blocks) + "\n").encode()


def _chapter(chapter: Chapter) -> list[str]:
    heading, blocks = ("###", [f"## {_escape(chapter.title)}"]) if chapter.title else ("##", [])
    for title, sentences in (("Summary", chapter.summary), ("Method", chapter.method)):
        if sentences:
            blocks += [f"{heading} {title}", _paragraph(" ".join(map(str, sentences)))]
    if chapter.has_diagram or chapter.diagram_caption:
        blocks.append(f"{heading} Diagram")
    if chapter.has_diagram:
        png = base64.b64encode(chapter.picture("png", _DPI)).decode()
        blocks.append(f"![{_escape(_in_words(chapter))}](data:image/png;base64,{png})")
    if chapter.diagram_caption:
        blocks.append(_paragraph(" ".join(chapter.diagram_caption)))
    for table in chapter.tables:
        caption = _paragraph(" ".join(table.caption))
        blocks += [f"{heading} {_escape(table.title)}", caption, _table(table)]
    return blocks


def _in_words(chapter: Chapter) -> str:
    """The picture's alternative text, for sites such as github.com that drop embedded ones."""
    from sigtest.plots.critical_difference_layout import content_of

    content = content_of(chapter.ranked.findings)
    return " ".join(["Critical-difference diagram.", *content.description()])


def _escape(text: str) -> str:
    # GitHub finds e-mail addresses after it has read the escapes, so only an element parts one.
    return re.sub(r"(?<=\w)(?=\\@[\w\\-]+\.[^\W\d])", "<!-- -->", _MARKUP.sub(r"\\\g<0>", text))


def _paragraph(text: str) -> str:
    """A name that opens a paragraph must not open a list."""
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", _escape(text).lstrip())


def _table(table: Table) -> str:
    def text(cell: Cell) -> str:
        joined = "; ".join(table.lines(cell))
        if cell.values[0].number is None:
            joined = _escape(joined)
        return f"**{joined}**" if cell.bold else joined

    rule = [":--" if i < table.labels else "--:" for i in range(len(table.header))]
    rows = [list(map(_escape, table.header)), rule]
    rows += [list(map(text, row)) for row in table.rows + table.footer]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
