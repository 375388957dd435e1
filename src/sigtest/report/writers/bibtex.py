"""BibTeX entries for the sources that a report's method cites. They hold no text of the user's."""

import re
import unicodedata
from importlib.resources import files

from sigtest.report.document import Document


def key(source: str) -> str:
    """'sigtest:demsar2006' for 'Demšar 2006'. The prefix keeps clear of an author's own keys."""
    author, *_, year = source.split()
    letters = re.sub("[^a-z]", "", unicodedata.normalize("NFKD", author).lower())
    return f"sigtest:{letters}{year}"


def entries() -> dict[str, str]:
    text = files("sigtest.report.writers").joinpath("references.bib").read_text("utf-8")
    return {match[1]: match[0] for match in re.finditer(r"^@\w+\{(.*?),.*?^\}", text, re.M | re.S)}


def write(document: Document) -> bytes:
    known = entries()
    return "\n".join(f"{known[key(source)]}\n" for source in document.sources).encode()
