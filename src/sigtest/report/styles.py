"""Tables as pandas Stylers, legible on light and dark pages."""

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, Any

import pandas as pd

from sigtest.analysis.findings import Findings
from sigtest.display import prose
from sigtest.display.palette import LOOKS
from sigtest.display.values import label
from sigtest.report import pair_tables
from sigtest.report.cells import Cell, Table
from sigtest.report.dataset_table import per_dataset
from sigtest.report.ranked_findings import RankedFindings

if TYPE_CHECKING:
    from pandas.io.formats.style import Styler

_RULE = "1px solid rgba(128, 128, 128, 0.6)"
_RULES = {
    "": "border-collapse: collapse; font-variant-numeric: tabular-nums",
    "caption": "caption-side: bottom; text-align: left; padding: 0.5em 0; max-width: 70em",
    "td": "white-space: pre; text-align: center; padding: 0.25em 0.6em",
    "th.col_heading": "text-align: center; padding: 0.25em 0.6em",
    "th.row_heading": "text-align: left; white-space: nowrap; padding-right: 0.8em",
    "tbody tr": "background: transparent",
}


def matrix(findings: Sequence[Findings]) -> "Styler":
    parts = list(map(RankedFindings, findings))
    used = [method for part in parts for method in list(part.pairs.methods)[:1]]
    tables = [(part, pair_tables.matrix(part)) for part in parts]
    return _styler(tables, [f"{label(method)}." for method in used])


def table(findings: Sequence[Findings]) -> "Styler":
    return _styler(
        [(part, own) for part in map(RankedFindings, findings) if (own := per_dataset(part))], []
    )


def _styler(tables: list[tuple[RankedFindings, Table]], more: list[str]) -> "Styler":
    """The parts' tables, one under another."""
    parts, texts, looks = [table for _, table in tables], [], []
    for part in parts:
        rows, first = part.rows + part.footer, part.labels
        names = [", ".join(filter(None, (c.values[0].text for c in row[:first]))) for row in rows]
        axes = _distinct(names), _distinct(part.header[first:])
        texts.append(
            pd.DataFrame([["\n".join(part.lines(c)) for c in row[first:]] for row in rows], *axes)
        )
        css = [
            [_css(c, ruled=i == len(part.rows)) for c in row[first:]] for i, row in enumerate(rows)
        ]
        looks.append(pd.DataFrame(css, *axes))
    keys = (
        _distinct([prose.title(ranked.experiment) for ranked, _ in tables])
        if len(parts) > 1
        else None
    )
    text, look = (pd.concat(frames, keys=keys, sort=False).fillna("") for frames in (texts, looks))
    caption = " ".join(dict.fromkeys([*(s for part in parts for s in part.caption), *more]))
    rules: Any = [{"selector": selector, "props": props} for selector, props in _RULES.items()]
    # Cells hold only numbers and marks, so a later .format() cannot let a name through unescaped.
    styler: Styler = (
        text.style.format(escape="html")
        .format_index(escape="html", axis=0)
        .format_index(escape="html", axis=1)
        .apply(lambda _: look, axis=None)
        .set_caption(escape(caption))
        .set_table_styles(rules)
        .set_table_attributes('class="tex2jax_ignore mathjax_ignore"')
    )
    return styler


def _css(cell: Cell, *, ruled: bool) -> str:
    rules = [] if cell.verdict is None else [f"background-color: {LOOKS[cell.verdict].wash}"]
    if cell.bold:
        rules.append("font-weight: bold")
    if ruled:
        rules.append(f"border-top: {_RULE}")
    return "; ".join(rules)


def _distinct(labels: list[str]) -> list[str]:
    """A Styler needs unique labels, so one that is taken gets a space that nobody sees."""
    taken: dict[str, None] = {}
    for text in labels:
        while text in taken:
            text += " "
        taken[text] = None
    return list(taken)
