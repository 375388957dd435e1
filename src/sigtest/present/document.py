"""A report's content, which each format writes in its own way. Tables are built on demand."""

import io
import re
import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sigtest.analysis.findings import Findings, Section
from sigtest.present import prose, tables
from sigtest.present.content import Table
from sigtest.present.methods import methods
from sigtest.present.summary import summary

TITLE = "Comparison of algorithms"
_MOST_PAIRS_LISTED = 45
_MOST_DRAWN = 120


@dataclass(frozen=True)
class Chapter:
    """One part of the results."""

    section: Section
    title: str
    summary: list[str]
    methods: str

    @cached_property
    def ranking(self) -> Table:
        return tables.ranking(self.section.standing)

    @cached_property
    def pairs(self) -> Table:
        """All of them where they are few, else those with the baseline: the matrix has the rest."""
        standing, baseline = self.section.standing, self.section.baseline
        names = standing.algorithms
        if len(names) * (len(names) - 1) // 2 <= _MOST_PAIRS_LISTED:
            return tables.pairs(standing)
        return tables.pairs(standing, names.index(baseline) if baseline in names else 0)

    @cached_property
    def matrix(self) -> Table:
        return tables.matrix(self.section.standing)

    @cached_property
    def per_dataset(self) -> Table | None:
        return None if self.section.table is None else tables.per_dataset(self.section.table)

    @cached_property
    def scores(self) -> Table:
        return tables.scores(self.section.scores, self.section.standing.part)

    @property
    def tables(self) -> list[Table]:
        """Those of a page. The per-dataset table holds the pivoted scores too."""
        found = [self.ranking, self.pairs, self.matrix, self.per_dataset or self.scores]
        return [table for table in found if table.rows]

    @property
    def no_diagram(self) -> str | None:
        """Why there is no diagram, where there is none."""
        if len(self.section.standing.codes) > _MOST_DRAWN:
            return f"There is no diagram, as over {_MOST_DRAWN} algorithms would not be legible."
        return (
            None if self.section.standing.tested else "There is no diagram, as no pair was tested."
        )

    def png(self, dpi: int) -> tuple[bytes, bool]:
        """The picture, and whether the machine's fonts had every character in it."""
        from sigtest.present.plots.canvas import Lettering

        return self._diagram("png", dpi=dpi), Lettering(self.section.standing.algorithms).complete

    def svg(self) -> str:
        """An element for a page, whose text stays text, for the browser's fonts to draw."""
        bare = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        text = self._diagram("svg", metadata=bare).decode()
        opening, rest = text[text.index("<svg") :].split(">", 1)
        return re.sub(r' xmlns(:\w+)?="[^"]*"', "", opening) + ">" + rest

    def _diagram(self, kind: str, **options: Any) -> bytes:
        from matplotlib import style
        from matplotlib.figure import Figure

        from sigtest.present.plots.critical_difference import draw

        file = io.BytesIO()
        settings = {"svg.fonttype": "none", "svg.hashsalt": self.title}
        with style.context(["default", settings]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from")
            figure = Figure()
            draw(self.section.standing, figure)
            figure.savefig(file, format=kind, **options)
        return file.getvalue()


@dataclass(frozen=True)
class Document:
    findings: Findings

    @cached_property
    def chapters(self) -> list[Chapter]:
        options = self.findings.options
        return [
            Chapter(s, prose.title(s.standing.part), summary(s), methods(s, options))
            for s in self.findings.sections
        ]
