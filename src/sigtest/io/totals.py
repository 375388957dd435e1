"""Labels of rows and columns that summarise the results, and would pass for more of them."""

import re
from collections.abc import Iterable
from typing import Any

from sigtest.errors import Keyword, ResultsError
from sigtest.io.raw_table import Column, refusal

IS_TOTAL = (
    "looks like a total of the others, not a result. Rename it if it is real, or leave it out"
)

_MEANS = r"totals?|overall|mean|average|avg|geo ?mean|summe|gesamt|mittelwert|moyenne"
_OTHERS = r"sum|all|median|std|sd|stdev|rank|best|# ?\w+|wins|w/[td]/l|wins?/ties?/loss(es)?"
_PREFIX = r"((grand|sub|overall|geometric) ?)?"

_ANY = re.compile(rf"{_PREFIX}(({_MEANS})\b[ .:(].*|({_MEANS}|{_OTHERS})[.:]?|std.? dev\.?)", re.I)
# There are datasets called "std" and baselines called "mean", so their columns refuse less.
_BY_ROLE = {
    "algorithm": re.compile(r"(.* |sub)?totals?:?", re.I),
    "dataset": re.compile(rf".* total|{_PREFIX}({_MEANS})\.?( (rank|score|accuracy)s?)?:?", re.I),
    "item": re.compile(r"all|total|overall", re.I),
}


def totals(labels: Iterable[Any], role: str = "") -> list[str]:
    """The labels that name a summary. With no role, any word for one counts."""
    texts = (label for label in labels if isinstance(label, str))
    return list(filter(_BY_ROLE.get(role, _ANY).fullmatch, texts))


def total_rows(column: Column, labels: list[str]) -> ResultsError:
    where = [f"{column.name}!={label}" for label in labels]
    return refusal(
        column,
        int(column.isin(labels).to_numpy(bool).argmax()),
        *(f"{IS_TOTAL} with ", Keyword("where", where), "."),
        remedies=[{"where": where}],
    )
