"""Deciding what a wide table's columns of scores are, and refusing those that are not scores."""

import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sigtest.columns.names import candidacy, plain
from sigtest.columns.questions.missing_columns import predictions_error
from sigtest.columns.questions.totals import LOOKS_LIKE_A_TOTAL, find_totals
from sigtest.errors import Answer, ResultsError
from sigtest.io.numbers import NUMBER
from sigtest.io.raw_table import RawTable, display_names
from sigtest.io.request import Request
from sigtest.io.wide import axes
from sigtest.io.wide.header import SPREAD_NAMES
from sigtest.io.wide.row_roles import is_row_counter
from sigtest.phrases import listing, shown

# The names of sizes, spreads and counters.
_NOT_SCORES = re.compile(
    rf"(# ?|n_|num_)\w+|instances|samples|features|classes|size|n|dims?"
    rf"|.+[ _.]({SPREAD_NAMES}|idx|id|index)"
    r"|id|idx|index|epoch|step"
)


class HeaderRow(NamedTuple):
    """One row of the header, like one level of a ``MultiIndex``."""

    labels: list[Any]  # one for each column of scores
    role: str | None  # the role that the row's name or labels show, if any


def header_rows(table: RawTable, scores: Sequence[int]) -> list[HeaderRow]:
    """The header above the columns at the positions ``scores``, from its top row down.

    Names that join two labels, such as rf~Accuracy, rf_fold1 and rf_rmse beside rf_mae, are
    split into two rows.
    """
    names = _take(table.names, scores)
    if len(table.level_names) > 1:
        upper_name, lower_name = table.level_names
        return [
            _header_row(_take(table.row_above, scores), upper_name, only_row=False),
            _header_row(names, lower_name, only_row=False),
        ]
    if names and all(str(name).count("~") == 1 for name in names):  # as R's caret writes them
        upper, lower = zip(*(name.split("~") for name in names), strict=True)
        return [HeaderRow(list(upper), None), HeaderRow(list(lower), "metric")]
    numbering = axes.find_numbering(names)
    if (
        numbering
        and numbering.role
        and all(numbering.numbered_parts)
        and (not numbering.has_one_stem or axes.are_measures(numbering.stems))
    ):
        return [
            _header_row(numbering.stems, "", only_row=False),
            HeaderRow(numbering.numbered_parts, numbering.role),
        ]
    named = axes.measures_in_names(names)
    if named and 1 < len(set(named.measures)) < len(names) and len(set(named.stems)) < len(names):
        return [HeaderRow(named.measures, "metric"), _header_row(named.stems, "", only_row=False)]
    return [_header_row(names, table.level_names[0], only_row=True)]


def _take(values: Sequence[Any], positions: Sequence[int]) -> list[Any]:
    return [values[at] for at in positions]


def _header_row(labels: list[Any], name: Any, *, only_row: bool) -> HeaderRow:
    """Find a header row's role. Measures are taken as metrics only in a header of two rows."""
    role = axes.role_by_name(name or "")
    numbering = axes.find_numbering(labels)
    if role != "algorithm" and numbering and numbering.role:
        role = numbering.role
    elif role is None and not only_row and axes.are_measures(labels):
        role = "metric"
    return HeaderRow(labels, role)


def assign_column_roles(
    table: RawTable,
    scores: list[int],
    request: Request,
    taken: Collection[Any],
    *,
    several_files: bool,
) -> dict[str, list[Any]]:
    """Map the role of each header row to its labels, one for each column of scores.

    ``taken`` are the roles that the table's rows or the files' paths already have.
    """
    header = header_rows(table, scores)
    _check_header(table, header)
    roles = [row.role for row in header]
    if request.columns and request.columns not in roles:
        names_were_split = len(header) > len(table.level_names)
        if names_were_split and request.columns in ("algorithm", "dataset"):
            # The caller says that a name such as rf_seed1 is one label after all.
            header = [HeaderRow(_take(table.names, scores), None)]
            roles = [None]
        # columns= describes the lowest row that has no role, or else the lowest of all.
        without_role = [at for at, role in enumerate(roles) if role is None]
        roles[without_role[-1] if without_role else -1] = request.columns
    labels_by_role: dict[str, list[Any]] = {}
    for row, role in reversed(list(zip(header, roles, strict=True))):
        used = {*taken, *roles, *labels_by_role}
        is_upper = len(header) > 1 and row is header[0]
        if role is None and is_upper and "algorithm" in used:
            role = "metric"
        role = role or _default_role(row.labels, used, request, several_files=several_files)
        if role in taken or role in labels_by_role:
            raise _unknown_columns_error(row.labels, used, request, several_files=several_files)
        labels_by_role[role] = row.labels
    if "algorithm" not in {*taken, *labels_by_role}:
        raise ResultsError.asking(
            f"Neither the rows nor the columns ({listing(header[-1].labels)}) were read as the "
            "algorithms. Which are?",
            [
                Answer("the rows", {"rows": "algorithm"}),
                Answer("the columns", {"columns": "algorithm"}),
                Answer("the files", {"algorithm": "file"}),
            ],
        )
    return labels_by_role


def _default_role(
    labels: list[Any], used: set[Any], request: Request, *, several_files: bool
) -> str:
    """Columns with ordinary names are algorithms, or datasets if that role is already used."""
    role = "dataset" if "algorithm" in used else "algorithm"
    if axes.are_measures(labels):
        raise axes.measures_on_axis_error("columns", labels, role)
    if role == "algorithm":
        # Algorithms may be called 1, 3 and 5 after a setting, so only 0, 1, 2… is in doubt.
        doubtful_numbers = axes.are_consecutive(labels)
    else:
        # Any whole numbers may be seeds as well as datasets.
        doubtful_numbers = axes.are_whole_numbers(labels)
    if doubtful_numbers or role in used or axes.find_numbering(labels):
        raise _unknown_columns_error(labels, used, request, several_files=several_files)
    return role


def _unknown_columns_error(
    labels: list[Any], used: set[Any], request: Request, *, several_files: bool
) -> ResultsError:
    """An error that asks what the columns are, and offers the roles that are still free."""
    free_roles = [role for role in ("repeat", "fold", "run", "dataset") if role not in used]
    remedies = [{"columns": role} for role in free_roles]
    if "algorithm" not in used:
        # If the columns are not the algorithms, then the files or the rows must be.
        if several_files:
            others = {"rows": request.rows or "dataset", "algorithm": "file"}
        else:
            others = {"rows": request.rows or "algorithm"}
        remedies = [remedy | others for remedy in remedies if remedy["columns"] != others["rows"]]
        remedies.append({"columns": "algorithm"})
    return axes.unknown_axis_error("columns", list(dict.fromkeys(labels)), remedies)


def _check_header(table: RawTable, header: list[HeaderRow]) -> None:
    """Refuse a header that does not give two or more columns of scores a name each."""
    names = header[-1].labels
    headings = list(zip(*(row.labels for row in header), strict=True))
    if len(names) < 2:
        raise ResultsError(
            f"A wide table needs several columns of scores, but it has {listing(names) or 'none'}."
        )
    if any("" in heading for heading in headings) or len(set(headings)) < len(headings):
        raise ResultsError(
            f"Each column of a wide table needs its own name, but they are {listing(names, 12)}."
        )
    top_left = table.names[0]
    surely_a_header = (
        top_left == ""
        or axes.role_by_name(top_left)
        or axes.are_consecutive(names)
        or len(header) > 1
    )
    all_numbers = all(isinstance(name, str) and NUMBER.fullmatch(name) for name in names)
    if all_numbers and not surely_a_header:
        raise ResultsError(
            f"The first row holds scores ({listing(names)}). Add a header that names each column."
        )


def refuse_non_scores(table: RawTable, scores: list[int]) -> None:
    """Refuse numeric columns that would be tested as scores but look like totals, sizes or ids."""
    names = _take(display_names(table.cells), scores)
    columns = _take(table.columns, scores)
    if truths := [name for name in names if candidacy(name) == ("truth", False)]:
        raise predictions_error([name for name in names if name not in truths], truths[0])
    # A total follows at least two columns. Before that, "mean" is the name of a baseline.
    totals = find_totals(names[2:])
    if table.row_above:
        totals += find_totals(_take(table.row_above, scores[2:]))
    numbering = axes.find_numbering(names)
    unnumbered = numbering.unnumbered(names) if numbering else []
    others = []
    for at, name in enumerate(names):
        # A name such as n_neighbors=5 is an algorithm's setting, and not a size.
        named_as_other = _NOT_SCORES.fullmatch(plain(name)) and "=" not in str(name)
        neighbours = columns[max(at - 2, 0) : at] + columns[at + 1 : at + 3]
        if named_as_other or name in unnumbered or is_row_counter(columns[at], neighbours):
            others.append(name)
    to_ignore = list(dict.fromkeys(totals + others))
    if to_ignore:
        problem = LOOKS_LIKE_A_TOTAL if totals else "does not look like scores. Rename it if it is."
        raise ResultsError.asking(
            f"The column {shown(to_ignore[0])} {problem} Should it be left out?",
            [Answer(f"yes, leave out {listing(to_ignore)}", {"ignore": to_ignore})],
        )
