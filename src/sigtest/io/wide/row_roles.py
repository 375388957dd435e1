"""Which columns of a wide table hold labels, and what its rows are."""

import re
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from sigtest.columns.names import LABELS, find_column, listed, plain
from sigtest.errors import Keyword, ResultsError
from sigtest.io.numbers import NUMBER
from sigtest.io.raw_table import Column, Sheet, as_text, first_cells
from sigtest.io.request import Request
from sigtest.io.totals import total_rows, totals
from sigtest.io.wide import axes
from sigtest.io.wide.header import holds_words
from sigtest.options import ROLES
from sigtest.phrases import shown
from sigtest.stats.arrays import Floats

_ROW_ROLES = ("fold", "run", "item", "dataset")  # the most cautious reading first


class Labelled(NamedTuple):
    """Columns by position."""

    roles: dict[int, str]
    others: list[int]  # labels with no role
    scores: list[int]
    unnumbered: str | None = None  # a role that the rows have, with no labels for it

    def giving(self, at: int, role: str) -> "Labelled":
        others = [other for other in self.others if other != at]
        return self._replace(roles=self.roles | {at: role}, others=others)


def split_columns(sheet: Sheet, request: Request, kept: Sequence[Hashable]) -> Labelled:
    """``kept`` are columns that some option uses as labels."""
    names = sheet.names
    roles = {
        at: role
        for role in request.named
        for name in request.names(role)
        if role != "score" and (at := find_column(names, name)) is not None
    }
    asked = {find_column(names, name) for name in kept}
    others: list[int] = []
    scores: list[int] = []
    for at, column in enumerate(sheet.columns):
        if at in roles:
            continue
        labels = at in asked or (not scores and names[at] in sheet.indexed)
        if not labels and not _holds_labels(column, leading=not scores):
            scores.append(at)
        elif (role := _role(column)) and role not in {*roles.values(), *_settled(request)}:
            roles[at] = role
        else:
            others.append(at)
    if any(plain(names[at]) == "score" for at in scores) and len(sheet.levels) == 1:
        raise ResultsError("This table has a 'score' column, so it is long already, not wide.")
    neighbours = [sheet.columns[at] for at in scores[1:4]]
    unlabelled = not roles and not any(holds_words(sheet.columns[at]) for at in others)
    if unlabelled and scores[:1] == [0]:
        if counts_rows(sheet.columns[0], neighbours):
            others.append(scores.pop(0))
        elif request.rows and not request.columns:
            _refuse_ids(sheet.columns[0], neighbours, request.rows)
    return Labelled(roles, others, scores)


def _settled(request: Request) -> set[str]:
    """The roles that no column can take by its name or labels."""
    named = {role for role in request.named if role not in map(plain, request.names(role))}
    return named | {request.columns or ""}


def distinct(column: Column) -> list[Any]:
    return list(as_text(column).dropna().unique())


def _holds_labels(column: Column, *, leading: bool) -> bool:
    name = plain(column.name)
    if name in ROLES and name != "score":
        return True
    if leading and axes.names_a_counter(name):
        return holds_words(column) or axes.are_whole(distinct(column))
    if axes.role_by_name(name):
        return holds_words(column) or axes.are_whole(distinct(column))
    # Among the scores, a column with any number in it is an algorithm that often failed.
    return holds_words(column) and (leading or not any(map(NUMBER.fullmatch, distinct(column))))


def _role(column: Column) -> str | None:
    labels, role = distinct(column), axes.role_by_name(column.name)
    numbering = None if role in ("algorithm", "metric") else axes.numbering_of(labels)
    if (
        numbering
        and numbering.role
        and numbering.alike
        and (role, numbering.role) != ("dataset", "item")
    ):
        return numbering.role
    # A seed that never changes says nothing of what the rows are.
    return None if role == "run" and not _varies(column) else role


def place_rows(sheet: Sheet, labelled: Labelled, request: Request, role: str | None) -> Labelled:
    """Give the rows their role. ``role`` is that of plain names, or None if none is free."""
    keys = [at for at, taken in labelled.roles.items() if taken in LABELS]
    repeated = np.ones(len(sheet.cells), dtype=bool)
    if keys:
        repeated = sheet.cells.iloc[:, keys].astype(str).duplicated(keep=False).to_numpy()
    at = _likeliest_labels(sheet, labelled, request)
    worded = at is not None and holds_words(sheet.columns[at])

    if request.rows in labelled.roles.values():
        return labelled
    if request.rows:
        # The caller's word outweighs what the heading of the only labels suggests.
        lone = labelled.roles[keys[0]] if len(keys) == 1 and not repeated.any() else "algorithm"
        if lone not in ("algorithm", "metric", *request.named):
            return labelled.giving(keys[0], request.rows)
        if at is not None and (worded or not keys):
            return labelled.giving(at, request.rows)
        return labelled._replace(unnumbered=request.rows)

    # A few repeated keys are a slip, which is refused later with their lines.
    if not repeated.all() and not (worded and role and repeated.any()):
        return labelled
    labels = [] if at is None else distinct(sheet.columns[at])
    if at is not None and role and _are_names(sheet.columns[at], labels):
        if axes.are_measures(labels):
            raise axes.measures_as_axis("rows", labels, role)
        return labelled.giving(at, role)
    if worded and not role:
        return labelled  # the refusal of repeated keys will offer this column
    raise _unknown_rows(sheet, labelled, labels, role)


def _likeliest_labels(sheet: Sheet, labelled: Labelled, request: Request) -> int | None:
    """Of the labels with no role, those that tell the rows apart best. Words go before numbers."""
    splitting = {find_column(sheet.names, name) for name in listed(request.by)}
    columns = sheet.columns
    free = [at for at in labelled.others if at not in splitting and _varies(columns[at])]
    worded = [at for at in free if holds_words(columns[at])]
    return max(worded or free, key=lambda at: len(distinct(columns[at])), default=None)


def _varies(column: Column) -> bool:
    return len(column) == 1 or len(distinct(column)) > 1


def _are_names(column: Column, labels: list[Any]) -> bool:
    """Numbers are names only under a heading, and only if they do not count."""
    if holds_words(column):
        return axes.numbering_of(labels) is None
    return not axes.names_a_counter(column.name) and not axes.count_up(labels)


def counts_rows(column: Column, neighbours: list[Column]) -> bool:
    """Whether it holds 0, 1, 2… Beside other whole numbers, those may be ranks."""
    own = first_cells(column)
    if len(set(own)) < 3 or not axes.count_up(own):
        return False
    beside = np.concatenate([[], *map(_numbers, neighbours)])
    return bool((beside % 1).any()) or len(set(beside)) < 3


def _refuse_ids(column: Column, neighbours: list[Column], role: str) -> None:
    """Whole numbers that come first, and lie apart from the scores, may be either."""
    own, beside = _numbers(column), np.concatenate([[], *map(_numbers, neighbours)])
    ids = len(own) > 1 and not (own % 1).any() and (beside % 1).any()
    if ids and (own.min() > beside.max() or own.max() < beside.min()):
        raise ResultsError(
            f"The first column, {shown(column.name)}, holds whole numbers unlike the others. If "
            "they are labels, name it with ",
            *(Keyword(role, column.name), ". If they are scores, say so with "),
            *(Keyword("columns", "algorithm"), "."),
            remedies=[{role: column.name}, {"columns": "algorithm"}],
        )


def _numbers(column: Column) -> Floats:
    """The distinct ones among its first cells, whatever their decimal mark or spread."""
    starts = (re.match(r"-?[\d.,]*\d", cell) for cell in first_cells(column))
    texts = [start[0].replace(",", ".") for start in starts if start]
    return np.array([float(text) for text in dict.fromkeys(texts) if text.count(".") < 2])


def _unknown_rows(
    sheet: Sheet, labelled: Labelled, labels: list[Any], role: str | None
) -> ResultsError:
    open_roles = [r for r in _ROW_ROLES if r not in labelled.roles.values()]
    if role == "algorithm":
        open_roles = ["algorithm"]
    cells = {cell for at in labelled.scores[:5] for cell in distinct(sheet.cells.iloc[:, at])}
    if all(re.fullmatch(r"[01](\.0)?|true|false", cell, re.I) for cell in cells):
        open_roles.sort(key=lambda r: r != "item")
    return axes.unknown_axis("rows", labels, [{"rows": r} for r in open_roles])


def check_labels(column: Column, role: str, scored: Any) -> None:
    """Refuse rows that summarise the others."""
    labels = column[scored].dropna().unique().tolist()
    numbering = axes.numbering_of(labels) if role != "algorithm" else None
    if numbering and numbering.strays(labels):
        raise total_rows(column, numbering.strays(labels))
    if role != "metric" and totals(labels[2:][-1:]):
        raise total_rows(column, totals(labels[2:]))
