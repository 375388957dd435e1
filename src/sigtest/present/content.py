"""Tables with no format: what every writer and style is given."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sigtest.present.palette import LOOKS
from sigtest.present.values import Value, label

MARKS = {verdict: look.mark for verdict, look in LOOKS.items()}


class Cell(NamedTuple):
    values: tuple[Value, ...]
    verdict: int | None = None
    bold: bool = False

    def mark(self, marks: Mapping[int, str] = MARKS) -> str:
        """What follows a number that carries a verdict. A verdict in words needs no mark."""
        numeric = self.values[0].number is not None
        return f" {marks[self.verdict]}" if self.verdict and numeric else ""


@dataclass(frozen=True)
class Table:
    title: str
    caption: list[str]  # sentences
    header: list[str]
    rows: list[list[Cell]]
    footer: list[list[Cell]] = field(default_factory=list)
    labels: int = 1  # leading columns that name the row
    stacked: tuple[str, ...] = ()  # the name of each line of a cell; else values are mean and sd

    def numeric(self) -> list[bool]:
        """Which columns hold numbers."""
        columns = range(len(self.header))
        return [any(row[i].values[0].number is not None for row in self.rows) for i in columns]

    def lines(self, cell: Cell, marks: Mapping[int, str] = MARKS) -> list[str]:
        texts = [value.text for value in cell.values if value.text] or [""]
        lines = texts if self.stacked else [" ± ".join(texts)]
        return [lines[0] + cell.mark(marks), *lines[1:]]


def text_cell(name: object) -> Cell:
    return Cell((Value(label(name)),))


def cell(*values: Value, verdict: float = math.nan, bold: bool = False) -> Cell:
    return Cell(values, None if math.isnan(verdict) else int(verdict), bold)


def fit_columns(widths: Sequence[float], labels: int, room: int, gap: float) -> list[list[int]]:
    """Split a table's columns into sets that fit the room. Each repeats the label columns."""
    kept, used = list(range(labels)), sum(widths[:labels]) + gap * (labels - 1)
    sets, left = [list(kept)], room - used
    for column in range(labels, len(widths)):
        if widths[column] + gap > left and len(sets[-1]) > labels:
            sets.append(list(kept))
            left = room - used
        sets[-1].append(column)
        left -= widths[column] + gap
    return sets
