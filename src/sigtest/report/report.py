"""The report that users print, show and save."""

import os
import shutil
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Literal

from sigtest.analysis.findings import Findings
from sigtest.display.saving import FORMATS, check_destination, write_whole
from sigtest.paths import expanded
from sigtest.report.document import Document
from sigtest.report.sections import Contents
from sigtest.report.writers import html, latex, markdown, text

_NARROWEST, _WIDEST = 60, 120


class Report:
    """A results section: summary, method, leaderboard, ranking, diagram, pairs and scores.

    Made by ``results.sigtest.report()``. It shows itself with ``print`` and in a notebook.
    """

    def __init__(self, findings: Sequence[Findings], contents: Contents, reading: str) -> None:
        self._findings = findings
        self._contents = contents
        self._reading = reading  # which column has which role

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        label: str | None = None,
        width: Literal["column", "page"] | None = None,
    ) -> Path:
        """Write the report, and return its path. A failure leaves an existing file as it was.

        Parameters
        ----------
        path : str or path
            The suffix picks the format: .xlsx, .html, .tex, .md, or .bib for the methods cited.
        label, width
            For .tex, as in ``to_latex``.

        Examples
        --------
        >>> import sigtest
        >>> sigtest.load_example().sigtest.report().save("report.md").name
        'report.md'
        """
        file = expanded(path)
        check_destination(file)
        writer = import_module(f"sigtest.report.writers.{FORMATS[file.suffix.lower()]}")
        settings = {"label": label, "width": width} if writer is latex else {}
        write_whole(file, writer.write(self._document(), **settings))
        return file

    def to_latex(
        self, *, label: str | None = None, width: Literal["column", "page"] | None = None
    ) -> str:
        r"""LaTeX for ``\input``, which needs only the booktabs package.

        Parameters
        ----------
        label : str, optional
            That of the main table, "tab:sigtest" by default. Other floats add their section to it.
        width : "column" or "page", optional
            Of a two-column paper. Unset, a float takes a column if it fits one whole.

        Examples
        --------
        >>> import sigtest
        >>> table = sigtest.load_example().sigtest.report(sections=["datasets"])
        >>> r"\label{tab:main}" in table.to_latex(label="tab:main", width="page")
        True
        """
        return latex.write(self._document(), label, width).decode()

    def to_markdown(self) -> str:
        """Markdown with GitHub's tables, and the diagram as an embedded picture.

        Examples
        --------
        >>> import sigtest
        >>> sigtest.load_example().sigtest.report(sections=["ranking"]).to_markdown().count("|")
        63
        """
        return markdown.write(self._document()).decode()

    def to_html(self) -> str:
        """One whole page, with no scripts and no outside requests.

        Examples
        --------
        >>> import sigtest
        >>> sigtest.load_example().sigtest.report().to_html().startswith("<!DOCTYPE html>")
        True
        """
        return html.as_html(self._document(), whole_page=True)

    def brief(self) -> str:
        """The summary and the ranking as text, as far as the report has them.

        Examples
        --------
        >>> import sigtest
        >>> "Method" in sigtest.load_example().sigtest.report().brief()
        False
        """
        sections = self._contents.sections & {"summary", "ranking"}
        return self._as_text(Document(self._findings, self._contents._replace(sections=sections)))

    def __repr__(self) -> str:
        return self._as_text(self._document())

    def _repr_html_(self) -> str:
        return html.as_html(self._document(), whole_page=False)

    def _document(self) -> Document:
        return Document(self._findings, self._contents)

    def _as_text(self, document: Document) -> str:
        width = min(max(shutil.get_terminal_size().columns, _NARROWEST), _WIDEST)
        return text.as_text(document, self._reading, width)
