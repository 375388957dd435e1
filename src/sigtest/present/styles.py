"""Tables as pandas Stylers, legible on light and dark pages."""

from html import escape
from typing import TYPE_CHECKING, Any

import pandas as pd

from sigtest.analysis.dataset_tables import DatasetTable
from sigtest.analysis.standings import Standing
from sigtest.present import prose, tables
from sigtest.present.content import Cell, Table
from sigtest.present.palette import LOOKS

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


def matrix(standings: list[Standing]) -> "Styler":
    methods = [f"{standing.method}." for standing in standings if standing.method]
    return _styler(standings, [tables.matrix(standing) for standing in standings], methods)


def table(found: list[DatasetTable]) -> "Styler":
    return _styler(
        [part.standing for part in found], [tables.per_dataset(part) for part in found], []
    )


def _styler(standings: list[Standing], parts: list[Table], more: list[str]) -> "Styler":
    """The parts' tables, one under another."""
    texts, looks = [], []
    for part in parts:
        rows = part.rows + part.footer
        axes = _distinct([row[0].values[0].text for row in rows]), _distinct(part.header[1:])
        texts.append(
            pd.DataFrame([["\n".join(part.lines(c)) for c in row[1:]] for row in rows], *axes)
        )
        css = [[_css(c, ruled=i == len(part.rows)) for c in row[1:]] for i, row in enumerate(rows)]
        looks.append(pd.DataFrame(css, *axes))
    keys = (
        _distinct([prose.title(standing.part) for standing in standings])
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
    return "; ".join(rules + ["font-weight: bold"] * cell.bold + [f"border-top: {_RULE}"] * ruled)


def _distinct(labels: list[str]) -> list[str]:
    """A Styler needs unique labels, so one that is taken gets a space that nobody sees."""
    taken: dict[str, None] = {}
    for label in labels:
        while label in taken:
            label += " "
        taken[label] = None
    return list(taken)
