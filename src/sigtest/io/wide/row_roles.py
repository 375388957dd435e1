"""Telling a wide table's columns of labels from its scores, and deciding what its rows are."""

import re
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sigtest.columns.names import LABELS, candidacy, find_column, listed, plain, role_of
from sigtest.columns.questions.totals import find_totals, total_rows_error
from sigtest.columns.table import Table
from sigtest.errors import Answer, ResultsError
from sigtest.io.numbers import NUMBER
from sigtest.io.raw_table import Column, RawTable, as_text, display_names, first_cells
from sigtest.io.request import Request
from sigtest.io.wide import axes
from sigtest.io.wide.header import holds_words
from sigtest.options import ROLES
from sigtest.phrases import shown
from sigtest.stats.arrays import Floats

_ROW_ROLES = ("fold", "run", "item", "dataset")


class WideLayout(NamedTuple):
    """What each column of a wide table holds. Columns are given by their positions."""

    roles: dict[int, str]  # the columns of labels that have a role
    other_labels: list[int]  # the columns of labels that have none
    scores: list[int]
    unlabelled_role: str | None = None  # a role that the rows have, though no column labels it

    def with_role(self, at: int, role: str) -> "WideLayout":
        """This layout with a role given to one column of labels."""
        other_labels = [other for other in self.other_labels if other != at]
        return self._replace(roles=self.roles | {at: role}, other_labels=other_labels)


def find_layout(table: RawTable, request: Request, known_labels: Sequence[Hashable]) -> WideLayout:
    """Sort the columns into labels and scores, and give roles to the labels that show theirs.

    ``known_labels`` are the columns that ``by`` or ``where`` names, which cannot be scores.
    """
    names = table.names
    roles = {
        at: role
        for role in request.named
        for name in request.columns_for(role)
        if role != "score" and (at := find_column(names, name)) is not None
    }
    known_positions = {find_column(names, name) for name in known_labels}
    reserved = _reserved_roles(request)
    other_labels: list[int] = []
    scores: list[int] = []
    for at, column in enumerate(table.columns):
        if at in roles:
            continue
        before_scores = not scores
        known = at in known_positions or (before_scores and names[at] in table.index_columns)
        if not known and not _holds_labels(column, before_scores=before_scores):
            scores.append(at)
        elif (role := _evident_role(column)) and role not in {*roles.values(), *reserved}:
            roles[at] = role
        else:
            other_labels.append(at)
    if any(plain(names[at]) == "score" for at in scores) and len(table.level_names) == 1:
        raise ResultsError("This table has a 'score' column, so it is long already, not wide.")

    # If nothing names the rows, a first column of numbers may be their labels, and not scores.
    rows_are_named = bool(roles) or any(holds_words(table.columns[at]) for at in other_labels)
    if not rows_are_named and scores[:1] == [0]:
        neighbours = [table.columns[at] for at in scores[1:4]]
        if is_row_counter(table.columns[0], neighbours):
            other_labels.append(scores.pop(0))
        elif request.rows and not request.columns:
            _refuse_possible_ids(table.columns[0], neighbours, request.rows)
    return WideLayout(roles, other_labels, scores)


def _reserved_roles(request: Request) -> set[str]:
    """The roles that the caller has given elsewhere or switched off, so no column may claim."""
    named = {role for role in request.named if role not in map(plain, request.columns_for(role))}
    return named | {request.columns or ""}


def _distinct(column: Column) -> list[Any]:
    return list(as_text(column).dropna().unique())


def _holds_labels(column: Column, *, before_scores: bool) -> bool:
    """Whether a column holds labels. ``before_scores`` says that no scores lie to its left."""
    name = plain(column.name)
    if (name in ROLES and name != "score") or role_of(name) in ("higher_better", "lower_better"):
        return True
    role = axes.role_by_name(column.name)
    # With numbers in it, a column such as new_model or multi_task holds an algorithm's scores.
    if candidacy(column.name).longer and (role == "algorithm" or not before_scores):
        role = None
    if (before_scores and axes.is_counter_name(name)) or role:
        return holds_words(column) or axes.are_whole_numbers(_distinct(column))
    if not holds_words(column):
        return False
    # Among the scores, a column of words with any number in it is an algorithm that often failed.
    return before_scores or not any(map(NUMBER.fullmatch, _distinct(column)))


def _evident_role(column: Column) -> str | None:
    """The role that a column of labels shows. Labels such as "Fold 1" outweigh its name."""
    role = axes.role_by_name(column.name)
    if role == "cluster" and plain(column.name) != role:
        return None  # once the table is long, it is seen whether this column groups any items
    numbering = None if role in ("algorithm", "metric") else axes.find_numbering(_distinct(column))
    if (
        numbering
        and numbering.role
        and numbering.has_one_stem
        and (role, numbering.role) != ("dataset", "item")  # a dataset may be called "Subject 1"
    ):
        return numbering.role
    # A seed that never changes says nothing of what the rows are.
    return None if role == "run" and not _varies(column) else role


def assign_row_role(
    table: RawTable, layout: WideLayout, request: Request, default_role: str | None
) -> WideLayout:
    """Complete the layout so that its roles tell the rows apart, or ask what the rows are.

    ``default_role`` is the role of rows that have ordinary names, such as "iris" and "wine". It is
    None if that role is taken.
    """
    keys = [at for at, role in layout.roles.items() if role in LABELS]
    repeated = np.ones(len(table.cells), dtype=bool)
    if keys:
        repeated = table.cells.iloc[:, keys].astype(str).duplicated(keep=False).to_numpy()
    candidate = _best_label_column(table, layout, request)
    candidate_has_words = candidate is not None and holds_words(table.columns[candidate])

    if request.rows in layout.roles.values():
        return layout
    if request.rows:
        # If one column tells the rows apart, rows= overrides the role that its heading suggests.
        one_unique_key = len(keys) == 1 and not repeated.any()
        if one_unique_key and layout.roles[keys[0]] not in ("algorithm", "metric", *request.named):
            return layout.with_role(keys[0], request.rows)
        if candidate is not None and (candidate_has_words or not keys):
            return layout.with_role(candidate, request.rows)
        return layout._replace(unlabelled_role=request.rows)

    # A few repeated keys that no other column explains are a mistake in the table. Validation
    # refuses them later, and gives their lines.
    if not repeated.all() and not (candidate_has_words and default_role and repeated.any()):
        return layout
    labels = [] if candidate is None else _distinct(table.columns[candidate])
    if candidate is not None and default_role and _are_names(table.columns[candidate], labels):
        if axes.are_measures(labels):
            raise axes.measures_on_axis_error("rows", labels, default_role)
        return layout.with_role(candidate, default_role)
    if candidate_has_words and not default_role:
        return layout  # validation will refuse the repeated keys, and suggest this column
    raise _unknown_rows_error(layout, labels, default_role)


def _best_label_column(table: RawTable, layout: WideLayout, request: Request) -> int | None:
    """Of the label columns with no role, the one with most distinct values. Words beat numbers."""
    by_positions = {find_column(table.names, name) for name in listed(request.by)}
    columns = table.columns
    free = [at for at in layout.other_labels if at not in by_positions and _varies(columns[at])]
    with_words = [at for at in free if holds_words(columns[at])]
    return max(with_words or free, key=lambda at: len(_distinct(columns[at])), default=None)


def _varies(column: Column) -> bool:
    """Whether a column has several values. In a table of one row, any column counts."""
    return len(column) == 1 or len(_distinct(column)) > 1


def _are_names(column: Column, labels: list[Any]) -> bool:
    """Whether labels name the rows, like "iris" or an OpenML id, and do not just count them."""
    if holds_words(column):
        return axes.find_numbering(labels) is None
    return not axes.is_counter_name(column.name) and not axes.are_consecutive(labels)


def is_row_counter(column: Column, neighbours: list[Column]) -> bool:
    """Whether a column holds 0, 1, 2… or 1, 2, 3… that cannot be scores like its neighbours'."""
    cells = first_cells(column)
    if len(set(cells)) < 3 or not axes.are_consecutive(cells):
        return False
    # Beside other whole numbers these may be ranks, unless the others are binary.
    others = _sample_numbers(neighbours)
    return bool((others % 1).any()) or len(set(others)) < 3


def _refuse_possible_ids(column: Column, neighbours: list[Column], role: str) -> None:
    """Ask about a first column of whole numbers that lie outside the range of the scores."""
    numbers = _sample_numbers([column])
    scores = _sample_numbers(neighbours)
    whole_beside_fractions = len(numbers) > 1 and not (numbers % 1).any() and (scores % 1).any()
    if whole_beside_fractions and (numbers.min() > scores.max() or numbers.max() < scores.min()):
        raise ResultsError.asking(
            f"The first column, {shown(column.name)}, holds whole numbers unlike the others. What "
            "are they?",
            [Answer("labels", {role: column.name}), Answer("scores", {"columns": "algorithm"})],
        )


def _sample_numbers(columns: list[Column]) -> Floats:
    """The distinct numbers near the top of each column, parsed roughly and without errors."""
    numbers = []
    for column in columns:
        starts = [re.match(r"-?[\d.,]*\d", cell) for cell in first_cells(column)]
        texts = [start[0].replace(",", ".") for start in starts if start]
        numbers += [float(text) for text in dict.fromkeys(texts) if text.count(".") < 2]
    return np.array(numbers)


def _unknown_rows_error(
    layout: WideLayout, labels: list[Any], default_role: str | None
) -> ResultsError:
    """An error that asks what the rows are, and offers the roles that are still free."""
    free_roles = [role for role in _ROW_ROLES if role not in layout.roles.values()]
    if default_role == "algorithm":
        free_roles = ["algorithm"]
    return axes.unknown_axis_error("rows", labels, [{"rows": role} for role in free_roles])


def refuse_total_rows(table: RawTable, at: int, role: str, has_score: Any) -> None:
    """Refuse rows that summarise the others. ``has_score`` is a mask of the rows to look at."""
    labels = table.columns[at][has_score].dropna().unique().tolist()
    numbering = axes.find_numbering(labels) if role != "algorithm" else None
    totals = numbering.unnumbered(labels) if numbering else []
    # Totals end a table and follow at least two results. Elsewhere, "mean" may be a real name.
    if not totals and role != "metric" and len(labels) > 2 and find_totals(labels[-1:]):
        totals = find_totals(labels[2:])
    if totals:
        named = table.cells.set_axis(pd.Index(display_names(table.cells), dtype=object), axis=1)
        raise total_rows_error(Table(named), at, totals)
