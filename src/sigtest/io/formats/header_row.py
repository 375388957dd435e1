"""Which of the first rows of a file is its header."""

from collections.abc import Hashable, Sequence

from sigtest.columns.names import plain, role_of
from sigtest.io.cv_results import SPLIT_SCORE
from sigtest.io.numbers import NUMBER
from sigtest.io.request import Request

HEADER_WITHIN = 200  # rows

Rows = Sequence[Sequence[str]]


def is_weka(names: Sequence[Hashable]) -> bool:
    return {"key_dataset", "key_scheme"} <= set(map(plain, names))


def is_search(names: Sequence[Hashable]) -> bool:
    return any(SPLIT_SCORE.fullmatch(plain(name)) for name in names)


def long_header(rows: Rows, request: Request) -> int | None:
    """The first row that names three roles. One that holds a number is a row of results."""
    if request.maybe_wide:
        return None
    named = {plain(name): role for role in request.named for name in request.names(role)}
    for number, row in enumerate(rows):
        if not any(NUMBER.fullmatch(cell.strip()) for cell in row):
            roles = {named.get(plain(cell)) or role_of(cell) for cell in row if len(cell) < 100}
            if (len(roles - {None}) > 2 and "score" in roles) or is_weka(row) or is_search(row):
                return number
    return None


def likeliest_header(rows: Rows, request: Request) -> int | None:
    """The first row about as full as the table, whose corner may be empty. Titles are shorter."""
    filled = [[at for at, cell in enumerate(row) if cell.strip()] for row in rows]
    counts = sorted(len(cells) for cells in filled if cells)
    if not counts:
        return None
    usual = counts[len(counts) // 2]
    end = min(cells[-1] for cells in filled if len(cells) == usual)
    corners = set(map(plain, request.names("dataset") or ["dataset"]))
    for number, cells in enumerate(filled):
        # R leaves out the corner altogether, so its header ends one cell early.
        below = rows[number + 1] if number + 1 < len(rows) else []
        early = len(below) == len(rows[number]) + 1 and any(map(NUMBER.fullmatch, below[1:]))
        full = len(cells) >= max(usual - 1, min(usual, 2)) and (cells[-1] >= end or early)
        if full or (len(cells) > 2 and not corners.isdisjoint(map(plain, rows[number]))):
            return number
    return None
