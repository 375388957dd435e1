"""Cells, tables and sentences in no particular format. Every writer starts from these."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sigtest.display.palette import LOOKS
from sigtest.display.values import Value, label

IN_BOLD = "the best in bold"  # in a caption; plain text has stars instead
MARKS = {verdict: look.mark for verdict, look in LOOKS.items()}


class Sentence(NamedTuple):
    """A sentence that may end in a citation, so its text has no full stop."""

    text: str
    sources: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.text} ({'; '.join(self.sources)})." if self.sources else f"{self.text}."


class Cell(NamedTuple):
    """One or more values, such as a mean and its sd, and the verdict that colours them."""

    values: tuple[Value, ...]
    verdict: int | None = None
    bold: bool = False
    badge: str = ""  # a mark that is not a verdict, such as the star of a recommendation

    def mark(self, marks: Mapping[int, str] = MARKS) -> str:
        """The mark that follows the number, such as ▲. A verdict in words needs none."""
        mark = marks[self.verdict] if self.verdict else self.badge
        return f" {mark}" if mark and self.values[0].number is not None else ""


@dataclass(frozen=True)
class Table:
    section: str
    title: str
    caption: list[str]  # sentences
    header: list[str]
    rows: list[list[Cell]]
    footer: list[list[Cell]] = field(default_factory=list)
    labels: int = 1  # how many of the first columns name the row
    stacked: tuple[str, ...] = ()  # names for a cell's values, if each has a line of its own
    names_across: bool = False  # the other columns are headed by the algorithms' names
    less_detailed: "Callable[[], Table] | None" = None  # makes a version for a narrow page

    def numeric(self) -> list[bool]:
        """Which columns hold numbers."""
        columns = range(len(self.header))
        return [any(row[i].values[0].number is not None for row in self.rows) for i in columns]

    def marked(self) -> list[bool]:
        """Which columns hold a number with a mark."""
        return [any(row[i].mark() for row in self.rows) for i in range(len(self.header))]

    def lines(self, cell: Cell, marks: Mapping[int, str] = MARKS) -> list[str]:
        texts = [value.text for value in cell.values if value.text] or [""]
        lines = texts if self.stacked else [" ± ".join(texts)]
        return [lines[0] + cell.mark(marks), *lines[1:]]


def text_cell(name: object) -> Cell:
    return Cell((Value(label(name)),))


def cell(*values: Value, verdict: float = math.nan, bold: bool = False) -> Cell:
    return Cell(values, None if math.isnan(verdict) else int(verdict), bold)


def verdict_cell(verdict: float) -> Cell:
    name = "untested" if math.isnan(verdict) else LOOKS[int(verdict)].name
    return cell(Value(name), verdict=verdict)


def header_and_rows(columns: Mapping[str, list[Cell]]) -> tuple[list[str], list[list[Cell]]]:
    """A table's header and rows, from its columns."""
    return list(columns), [list(row) for row in zip(*columns.values(), strict=True)]


def fit_columns(widths: Sequence[float], labels: int, room: float, gap: float) -> list[list[int]]:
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
