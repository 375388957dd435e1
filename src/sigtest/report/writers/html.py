"""One self-contained page, or the same as a fragment for a notebook."""

import re
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from sigtest.display.palette import LOOKS
from sigtest.report.cells import Table
from sigtest.report.document import TITLE, Chapter, Document
from sigtest.report.overview import MOST_PARTS

if TYPE_CHECKING:
    from jinja2 import Template


def write(document: Document) -> bytes:
    return as_html(document, whole_page=True).encode()


def as_html(document: Document, *, whole_page: bool) -> str:
    def tables_of(chapter: Chapter) -> list[Table]:
        """A chapter's tables, without a leaderboard that the overview has already shown."""
        shown = document.overview and chapter.number < MOST_PARTS
        return [table for table in chapter.tables if not (shown and table.section == "leaderboard")]

    return _template().render(
        title=TITLE,
        overview=document.overview,
        chapters=document.chapters,
        looks=LOOKS,
        svg=_svg,
        tables_of=tables_of,
        whole_page=whole_page,
    )


def _svg(chapter: Chapter) -> str:
    """The diagram as an inline SVG element, whose text the browser's own fonts will draw."""
    text = chapter.picture("svg").decode()
    opening, rest = text[text.index("<svg") :].split(">", 1)
    return re.sub(r' xmlns(:\w+)?="[^"]*"', "", opening) + ">" + rest


@cache
def _template() -> "Template":
    from jinja2 import Environment, StrictUndefined

    source = files("sigtest.report.writers").joinpath("report.html.jinja").read_text("utf-8")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(source)
