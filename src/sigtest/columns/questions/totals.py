"""The refusal of rows such as "Mean" and "Std", which only summarise the others."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from sigtest.columns.names import KEYS, Roles
from sigtest.columns.questions.repeated_keys import leaving_out
from sigtest.columns.table import Table
from sigtest.errors import ResultsError
from sigtest.phrases import listing, shown

LOOKS_LIKE_A_TOTAL = "looks like a total of the others, not a result. Rename it if it is real."

_MEANS = r"totals?|overall|mean|average|avg|geo ?mean|summe|gesamt|mittelwert|moyenne"
_OTHERS = r"sum|all|median|std|sd|stdev|rank|best|# ?\w+|wins|w/[td]/l|wins?/ties?/loss(es)?"
_PREFIX = r"((grand|sub|overall|geometric) ?)?"
_ANY_TOTAL = re.compile(
    rf"{_PREFIX}(({_MEANS})\b[ .:(].*|({_MEANS}|{_OTHERS})[.:]?|std.? dev\.?)", re.I
)
# There are datasets called "std" and baselines called "mean", so fewer words count in these roles.
_TOTAL_BY_ROLE = {
    "algorithm": re.compile(r"(.* |sub)?totals?:?", re.I),
    "dataset": re.compile(rf".* total|{_PREFIX}({_MEANS})\.?( (rank|score|accuracy)s?)?:?", re.I),
    "item": re.compile(r"all|total|overall|mean|average", re.I),
}
# Among numbered folds or runs, any label that speaks of a summary is one.
_AMONG_NUMBERS = re.compile(
    rf"{_ANY_TOTAL.pattern}|(\D*[\W_])?({_MEANS}|{_OTHERS}|std.?dev|min|max|oof)([\W_]\D*)?", re.I
)
_FEWEST_WORDS = 1000  # so many items may well be words, among which "all" and "mean" are real


def find_totals(labels: Iterable[Any], role: str = "") -> list[str]:
    """The labels that name a summary, such as "Mean". With no role, any word for one counts."""
    pattern, labels = _TOTAL_BY_ROLE.get(role, _ANY_TOTAL), list(labels)
    if role in ("repeat", "fold", "run") and any(str(label)[-1:].isdigit() for label in labels):
        pattern = _AMONG_NUMBERS
    return [
        label for label in labels if isinstance(label, str) and pattern.fullmatch(label.strip())
    ]


def refuse_totals(table: Table, roles: Roles) -> None:
    for role in ("algorithm", *KEYS):
        for at in roles.get(role, ()):
            distinct = table.labels(at).distinct
            if distinct.dtype.kind not in "OU" or len(distinct) < 2:
                continue
            labels = np.asarray(distinct, dtype=object).tolist()
            if role == "item" and len(labels) >= _FEWEST_WORDS:
                labels = labels[-3:]  # the last to occur, which is where totals are put
            if totals := find_totals(labels, role):
                # Beside "Mean", "Std" is no dataset either.
                others = find_totals(labels) if role != "algorithm" else []
                raise total_rows_error(table, at, list(dict.fromkeys(totals + others)))


def total_rows_error(table: Table, at: int, totals: list[Any]) -> ResultsError:
    """An error that points to the rows of totals, and says how to leave them all out."""
    rows = np.flatnonzero(table.column(at).isin(totals).to_numpy(bool))
    return ResultsError.asking(
        f"{shown(totals[0])} in the column {shown(table.names[at])} ({table.where(rows)}) "
        f"{LOOKS_LIKE_A_TOTAL} Is it a total?",
        [leaving_out(table, at, totals, f"yes, so leave out {listing(totals)}")],
    )
