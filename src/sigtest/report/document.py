"""A report's content, which each format writes in its own way. All of it is built on demand."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sigtest.analysis.findings import Findings
from sigtest.display import prose
from sigtest.report import dataset_table, pair_tables, rank_tables
from sigtest.report.cells import Sentence, Table
from sigtest.report.method_paragraph import methods
from sigtest.report.overview import Overview, overview
from sigtest.report.ranked_findings import RankedFindings
from sigtest.report.sections import Contents
from sigtest.report.summary import summary

TITLE = "Comparison of algorithms"
_TABLES = ("leaderboard", "ranking", "pairs", "matrix", "datasets", "scores")
_MOST_DRAWN = 120  # algorithms
# Drawing is slow, so beyond so many parts only the first few get a diagram.
_MOST_DIAGRAMS, _FIRST_FEW = 24, 3


@dataclass(frozen=True)
class Chapter:
    """The sections of the report for one part. A section that was not chosen is empty."""

    ranked: RankedFindings
    contents: Contents
    number: int  # among the chapters, from 0
    chapters: int  # in the whole report

    @property
    def title(self) -> str:
        return prose.title(self.ranked.experiment)

    @cached_property
    def summary(self) -> list[str]:
        return summary(self.ranked) if "summary" in self.contents.sections else []

    @cached_property
    def method(self) -> list[Sentence]:
        return methods(self.ranked) if "method" in self.contents.sections else []

    def table(self, section: str) -> Table | None:
        ranked, sections = self.ranked, self.contents.sections
        if section not in sections:
            return None
        if section == "datasets" and ranked.experiment.datasets == 1 and not self.contents.chosen:
            return None  # its one row would repeat the ranking
        if section == "pairs":
            return pair_tables.pairs(ranked, with_notes="summary" not in sections)
        return {
            "leaderboard": rank_tables.leaderboard,
            "ranking": rank_tables.ranking,
            "matrix": pair_tables.matrix,
            "datasets": dataset_table.per_dataset,
            "scores": dataset_table.scores,
        }[section](ranked)

    @property
    def table_sections(self) -> list[str]:
        """The sections that are tables. Scores are left out if the per-dataset table has them."""
        repeated = not self.contents.chosen and self.ranked.experiment.datasets > 1
        sections = self.contents.sections - ({"scores"} if repeated else set())
        return [section for section in _TABLES if section in sections]

    @cached_property
    def tables(self) -> list[Table]:
        return [table for section in self.table_sections if (table := self.table(section))]

    @property
    def has_diagram(self) -> bool:
        return "diagram" in self.contents.sections and not self._why_no_diagram()

    @property
    def diagram_caption(self) -> list[str]:
        """What the picture does not say itself, or why there is none."""
        if "diagram" not in self.contents.sections:
            return []
        if reason := self._why_no_diagram():
            return [f"There is no diagram, as {reason}."]
        return pair_tables.of_all_pairs(self.ranked)

    def _why_no_diagram(self) -> str:
        ranked = self.ranked
        if self.chapters > _MOST_DIAGRAMS and self.number >= _FIRST_FEW:
            return f"only the first {_FIRST_FEW} of so many parts have one"
        if len(ranked.names) > _MOST_DRAWN:
            return f"over {_MOST_DRAWN} algorithms would not be legible"
        return "" if ranked.pairs.methods else "no pair was tested"

    @property
    def has_fonts(self) -> bool:
        """Whether this machine can draw every character of the names."""
        from sigtest.plots.fonts import Font

        return Font(fixed_style=True).can_draw(self.ranked.names)

    def picture(self, kind: str, dpi: int = 72) -> bytes:
        from matplotlib.figure import Figure

        from sigtest.plots.critical_difference import draw_for_report
        from sigtest.plots.saving import render

        figure = Figure()
        draw_for_report(self.ranked.findings, figure)
        if self.has_fonts:  # so the warning filters, which all threads share, stay untouched
            return render(figure, kind, dpi)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from")
            return render(figure, kind, dpi)


@dataclass(frozen=True)
class Document:
    findings: Sequence[Findings]  # of each part
    contents: Contents

    def shows(self, section: str) -> bool:
        return section in self.contents.sections

    @cached_property
    def chapters(self) -> list[Chapter]:
        return [
            Chapter(
                RankedFindings(own, self.contents.digits), self.contents, number, len(self.findings)
            )
            for number, own in enumerate(self.findings)
        ]

    @cached_property
    def overview(self) -> Overview | None:
        if not self.shows("summary"):
            return None
        return overview([chapter.ranked for chapter in self.chapters])

    @property
    def sources(self) -> list[str]:
        """The sources that the methods paragraph cites, whether or not it is shown."""
        sentences = (sentence for c in self.chapters for sentence in methods(c.ranked))
        return sorted({source for sentence in sentences for source in sentence.sources})
