"""Which columns of a wide table hold labels, and which hold scores."""

import re
from collections.abc import Hashable, Mapping
from typing import Any

from sigtest.data.columns import KEYS, ROLES, find_roles, plain
from sigtest.errors import ResultsError
from sigtest.io.numbers import FAILED, as_text
from sigtest.io.sheet import Sheet
from sigtest.io.totals import IS_TOTAL, first_total
from sigtest.phrases import listing, shown

# A wide table has no other columns, so one that is missed here would be ranked as an algorithm.
_HEADINGS = {
    "algorithm": r"algorithm|model|method|learner|classifier",
    "dataset": r"data ?set|task|problem|function|item",
    "repeat": r"repeat|repetition|seed|run",
    "fold": r"(cv )?fold|split",
}
_COUNTER = re.compile(r"|#|no\.?|nr\.?|id|index")
_NOT_SCORES = re.compile(r"(# ?|n_)\w+|instances|samples|features|classes|size|.+[ _.](std|sd|sem)")
_NUMBER = re.compile(r"[+−-]?[.,]?\d[\d.,]*\s*([eE][+-]?\d+|%|[±(].*)?")


def wide_columns(
    sheet: Sheet, named: Mapping[str, Hashable], *, indexed: bool
) -> tuple[dict[str, int], list[int]]:
    """The positions of the label columns by role, and those of the columns of scores."""
    roles, names = find_roles(sheet.names, named), [plain(name) for name in sheet.names]
    if "score" in roles:
        raise ResultsError("This table has a 'score' column, so it is long already, not wide.")
    left = [at for at, name in enumerate(names) if at not in roles.values() and name not in named]
    for role, words in _HEADINGS.items():
        headed = [at for at in left if re.fullmatch(rf"({words})s?([ _](name|id))?", names[at])]
        if headed and role not in roles and role not in named:
            roles[role] = headed[0]
            left.remove(headed[0])

    counter = left[:1] == [0] and _COUNTER.fullmatch(names[0]) and not _is_text(sheet.columns[0])
    if counter and (
        roles.keys() & {"algorithm", *KEYS} or any(_is_text(c) for c in sheet.columns[1:2])
    ):
        left, counter = left[1:], False
    if left and not roles.keys() & {"algorithm", "dataset"}:
        if counter or (indexed and left[0] == 0) or _is_text(sheet.columns[left[0]]):
            roles["dataset"] = left.pop(0)
        elif not roles.keys() & KEYS:
            raise ResultsError(
                f"The first column, {shown(sheet.names[left[0]])}, holds numbers, so it may be "
                "scores. Head the column of labels 'dataset' or 'fold', adding one if need be."
            )
    _check_header(sheet, [sheet.names[at] for at in left], roles)
    return roles, left


def _is_text(column: Any) -> bool:
    cells = [cell for cell in as_text(column[:200]).to_pylist() if cell not in FAILED]
    return 2 * sum(not _NUMBER.fullmatch(cell) for cell in cells) > len(cells)


def _check_header(sheet: Sheet, names: list[Any], roles: Mapping[str, int]) -> None:
    across = "dataset" if "algorithm" in roles else "algorithm"
    if len(names) < 2 or not len(sheet.lines):
        raise ResultsError(
            f"A wide table needs rows, and a column for each {across}, but it has "
            f"{listing(names) or 'none'}."
        )
    if "" in names or len(set(names)) < len(names):
        raise ResultsError(
            f"Each column of a wide table needs its own name, but they are {listing(names, 12)}."
        )
    # A summary follows at least two columns; before that, "mean" is a baseline.
    if total := first_total(names[2:]):
        raise ResultsError(f"The column {shown(total)} {IS_TOTAL}")
    for name in names:
        if _NOT_SCORES.fullmatch(plain(name)) and "=" not in str(name):
            raise ResultsError(
                f"The column {shown(name)} does not look like the scores of one {across}. "
                "Delete it, or rename it if it is."
            )
    corner = plain(sheet.names[min(roles.values(), default=0)])
    headed = corner in ("", *ROLES) or re.match("|".join(_HEADINGS.values()), corner)
    if not headed and all(isinstance(name, str) and _NUMBER.fullmatch(name) for name in names):
        raise ResultsError(
            f"The first row holds scores ({listing(names)}). Add a header that names each {across}."
        )
