"""Result frames as tables with the same rows and columns, ready for a filter or a pivot table."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from sigtest.present.content import Cell, Table, cell, text_cell
from sigtest.present.palette import LOOKS
from sigtest.present.values import EMPTY, Value, label, number, p_value

_ON_THE_SCORES_SCALE = {"mean", "std", "ci_low", "ci_high"} | {
    f"{side}_{moment}" for side in ("x", "y", "diff") for moment in ("mean", "std")
}
_VERDICTS = {look.name: cell(Value(look.name), verdict=v) for v, look in LOOKS.items()}


def tidy(
    title: str, frame: pd.DataFrame, labels: int, decimals: Sequence[int | None], level: float
) -> Table:
    """The first ``labels`` columns are names, and so text. ``decimals`` holds each row's."""
    columns = [
        [text_cell(name) for name in column] if at < labels else _cells(column, decimals, level)
        for at, (_, column) in enumerate(frame.items())
    ]
    rows = [list(row) for row in zip(*columns, strict=True)]
    return Table(title, [], [label(name) for name in frame.columns], rows, labels=labels)


def _cells(column: "pd.Series[Any]", decimals: Sequence[int | None], level: float) -> list[Cell]:
    values, name = column.tolist(), column.name
    if name == "significance":
        return [_VERDICTS.get(verdict, cell(EMPTY)) for verdict in values]
    if name in ("p_value", "p_adjusted"):
        return [cell(p_value(p, level, exponent=True)) for p in values]
    if name in _ON_THE_SCORES_SCALE:
        return [cell(number(value, digits)) for value, digits in zip(values, decimals, strict=True)]
    if column.dtype.kind in "if":
        return [cell(number(value, 0 if column.dtype.kind == "i" else 3)) for value in values]
    return [cell(EMPTY) if pd.isna(value) else text_cell(value) for value in values]
