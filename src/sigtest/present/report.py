"""The report that users print, show and save."""

import os
import shutil
from importlib import import_module
from pathlib import Path

from sigtest.analysis.findings import Findings
from sigtest.io.paths import expanded
from sigtest.present.saving import FORMATS, check_destination, write_whole

_NARROWEST, _WIDEST = 60, 120


class Report:
    """A results section: summary, methods paragraph, ranking, diagram, pairs, matrix and scores.

    Made by ``results.sigtest.report()``. It shows itself with ``print`` and in a notebook.
    """

    def __init__(self, findings: Findings) -> None:
        self._document = Document(findings)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the report, and return its path. A failure leaves an existing file as it was.

        Parameters
        ----------
        path : str or path
            The suffix picks the format: .xlsx, .html, .tex or .md.

        Examples
        --------
        >>> import sigtest
        >>> sigtest.load_example().sigtest.report().save("report.md").name
        'report.md'
        """
        file = expanded(path)
        check_destination(file)
        writer = import_module(f"sigtest.present.writers.{FORMATS[file.suffix.lower()]}")
        write_whole(file, writer.write(self._document))
        return file

    def __repr__(self) -> str:
        width = min(max(shutil.get_terminal_size().columns, _NARROWEST), _WIDEST)
        return text.as_text(self._document, width)

    def _repr_html_(self) -> str:
        return html.as_html(self._document, whole_page=False)
