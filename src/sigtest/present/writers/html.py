"""One self-contained page, or the same as a fragment for a notebook."""

from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from sigtest.present.document import TITLE, Document
from sigtest.present.palette import LOOKS

if TYPE_CHECKING:
    from jinja2 import Template


def write(document: Document) -> bytes:
    return as_html(document, whole_page=True).encode()


def as_html(document: Document, *, whole_page: bool) -> str:
    return _template().render(
        title=TITLE, chapters=document.chapters, looks=LOOKS, whole_page=whole_page
    )


@cache
def _template() -> "Template":
    from jinja2 import Environment, StrictUndefined

    source = files("sigtest.present.writers").joinpath("report.html.jinja").read_text("utf-8")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(source)
