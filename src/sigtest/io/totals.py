"""Labels of rows and columns that summarise the results, and would pass for more of them."""

import re

IS_TOTAL = "looks like a total of the others, not a result. Delete it, or rename it if it is real."

_MEANS = r"totals?|overall|mean|average|avg|geo ?mean|summe|gesamt|mittelwert|moyenne"
_OTHERS = r"sum|all|median|std|sd|stdev|rank|best|# ?\w+|wins|w/[td]/l|wins?/ties?/loss(es)?"
_PREFIX = r"((grand|sub|overall|geometric) ?)?"

_ANY = re.compile(rf"{_PREFIX}(({_MEANS})\b[ .:(].*|({_MEANS}|{_OTHERS})[.:]?|std.? dev\.?)", re.I)
# There are datasets called "std" and baselines called "mean", so their columns refuse less.
_BY_ROLE = {
    "algorithm": re.compile(r"(.* |sub)?totals?:?", re.I),
    "dataset": re.compile(rf".* total|{_PREFIX}({_MEANS})\.?( (rank|score|accuracy)s?)?:?", re.I),
}


def first_total(labels: list[object], role: str | None = None) -> str | None:
    """The first label that names a summary. With no role, any word for one counts."""
    texts = (label for label in labels if isinstance(label, str))
    return next(filter(_BY_ROLE.get(role or "", _ANY).fullmatch, texts), None)
