"""What the columns of scores in a wide table are, and the refusal of those that are not scores."""

import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sigtest.columns.names import plain
from sigtest.errors import Keyword, ResultsError
from sigtest.io.numbers import NUMBER
from sigtest.io.raw_table import Sheet, column_names
from sigtest.io.request import Request
from sigtest.io.totals import IS_TOTAL, totals
from sigtest.io.wide import axes
from sigtest.io.wide.header import SPREAD
from sigtest.io.wide.row_roles import counts_rows
from sigtest.phrases import listing, shown

_NOT_SCORES = re.compile(
    rf"(# ?|n_|num_)\w+|instances|samples|features|classes|size|n|dims?"
    rf"|.+[ _.]({SPREAD}|idx|id|index)"
    r"|y|y[ _]?(true|test)|label|target|truth|ground[ _]truth|gold|actual|id|idx|index|epoch|step"
)


class Level(NamedTuple):
    """One row of the header."""

    labels: list[Any]
    role: str | None  # what its name or labels say


def column_levels(sheet: Sheet, scores: Sequence[int]) -> list[Level]:
    """From the top. A name such as rf~Accuracy or rf_fold1 is two levels."""
    names = _take(sheet.names, scores)
    if len(sheet.levels) > 1:
        rows = [_take(sheet.above, scores), names]
        return [_level(*pair, alone=False) for pair in zip(rows, sheet.levels, strict=True)]
    if names and all(str(name).count("~") == 1 for name in names):
        upper, lower = zip(*(name.split("~") for name in names), strict=True)
        return [Level(list(upper), None), Level(list(lower), "metric")]
    numbering = axes.numbering_of(names)
    if (
        numbering
        and numbering.role
        and all(numbering.counts)
        and (not numbering.alike or axes.are_measures(numbering.rests))
    ):
        return [_level(numbering.rests, "", alone=False), Level(numbering.counts, numbering.role)]
    return [_level(names, sheet.levels[0], alone=True)]


def _take(values: Sequence[Any], positions: Sequence[int]) -> list[Any]:
    return [values[at] for at in positions]


def _level(labels: list[Any], name: Any, *, alone: bool) -> Level:
    role, numbering = axes.role_by_name(name or ""), axes.numbering_of(labels)
    if role != "algorithm" and numbering and numbering.role:
        return Level(labels, numbering.role)
    return Level(labels, role or ("metric" if not alone and axes.are_measures(labels) else None))


def place_columns(
    sheet: Sheet, scores: list[int], request: Request, taken: Collection[Any], *, several: bool
) -> dict[str, list[Any]]:
    """The labels of the columns of scores, in each role. ``taken``: the roles of the rows."""
    levels = column_levels(sheet, scores)
    _check_names(sheet, scores, levels)
    roles = [level.role for level in levels]
    if request.columns and request.columns not in roles:
        if len(levels) > len(sheet.levels) and request.columns in ("algorithm", "dataset"):
            levels, roles = [Level(_take(sheet.names, scores), None)], [None]
        open_levels = [at for at, role in enumerate(roles) if role is None] or [len(roles) - 1]
        roles[open_levels[-1]] = request.columns
    across: dict[str, list[Any]] = {}
    for level, role in reversed(list(zip(levels, roles, strict=True))):
        used = {*taken, *roles, *across}
        upper = len(levels) > 1 and level is levels[0]
        if role is None and upper and "algorithm" in used:
            role = "metric"
        role = role or _plain_role(level.labels, used, request, several=several)
        if role in taken or role in across:
            raise _unknown_columns(level.labels, used, request, several=several)
        across[role] = level.labels
    if "algorithm" not in {*taken, *across}:
        raise ResultsError(
            f"Neither the rows nor the columns ({listing(levels[-1].labels)}) are algorithms. Say "
            "which are, with ",
            *(Keyword("rows", "algorithm"), " or ", Keyword("columns", "algorithm")),
            *(", or with ", Keyword("algorithm", "file"), " if each file is one."),
            remedies=[{"algorithm": "file"} if several else {"columns": "algorithm"}],
        )
    return across


def _plain_role(labels: list[Any], used: set[Any], request: Request, *, several: bool) -> str:
    """The role of columns whose labels only name them."""
    role = "dataset" if "algorithm" in used else "algorithm"
    if axes.are_measures(labels):
        raise axes.measures_as_axis("columns", labels, role)
    # Algorithms may be called 1, 3 and 5, for a setting. Beside them, such numbers may be seeds.
    numbers = axes.count_up(labels) if role == "algorithm" else axes.are_whole(labels)
    if numbers or role in used or axes.numbering_of(labels):
        raise _unknown_columns(labels, used, request, several=several)
    return role


def _unknown_columns(
    labels: list[Any], used: set[Any], request: Request, *, several: bool
) -> ResultsError:
    replicates = [role for role in ("repeat", "fold", "run", "dataset") if role not in used]
    remedies: list[dict[str, Any]] = [{"columns": role} for role in replicates]
    if "algorithm" not in used:
        each_file = {"rows": request.rows or "dataset", "algorithm": "file"}
        rest = each_file if several else {"rows": request.rows or "algorithm"}
        remedies = [remedy | rest for remedy in remedies if remedy["columns"] != rest["rows"]]
        remedies.append({"columns": "algorithm"})
    return axes.unknown_axis("columns", list(dict.fromkeys(labels)), remedies)


def _check_names(sheet: Sheet, scores: list[int], levels: list[Level]) -> None:
    names = levels[-1].labels
    headings = list(zip(*(level.labels for level in levels), strict=True))
    if len(names) < 2:
        raise ResultsError(
            f"A wide table needs several columns of scores, but it has {listing(names) or 'none'}."
        )
    if any("" in heading for heading in headings) or len(set(headings)) < len(headings):
        raise ResultsError(
            f"Each column of a wide table needs its own name, but they are {listing(names, 12)}."
        )
    corner = sheet.names[0]
    headed = corner == "" or axes.role_by_name(corner) or axes.count_up(names) or len(levels) > 1
    if not headed and all(isinstance(name, str) and NUMBER.fullmatch(name) for name in names):
        raise ResultsError(
            f"The first row holds scores ({listing(names)}). Add a header that names each column."
        )


def check_scores(sheet: Sheet, scores: list[int]) -> None:
    """Refuse columns that would be ranked or tested as scores, and are something else."""
    names, columns = _take(column_names(sheet.cells), scores), _take(sheet.columns, scores)
    numbering = axes.numbering_of(names)
    uncounted = numbering.strays(names) if numbering else []
    # A summary follows at least two columns; before that, "mean" is a baseline.
    summaries = totals(names[2:]) + totals(_take(sheet.above, scores[2:]) if sheet.above else [])
    strays = [
        name
        for at, name in enumerate(names)
        if (_NOT_SCORES.fullmatch(plain(name)) and "=" not in str(name))
        or name in uncounted
        or counts_rows(columns[at], columns[max(at - 2, 0) : at] + columns[at + 1 : at + 3])
    ]
    ignored = list(dict.fromkeys(summaries + strays))
    if ignored:
        problem = (
            IS_TOTAL
            if summaries
            else "does not look like scores. Rename it if it is, or leave it out"
        )
        raise ResultsError(
            f"The column {shown(ignored[0])} {problem} with ",
            *(Keyword("ignore", ignored), "."),
            remedies=[{"ignore": ignored}],
        )
