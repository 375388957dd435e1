"""What the caller has said about the table to be read."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from sigtest.columns.names import listed, plain
from sigtest.errors import Keyword, ResultsError, misfit
from sigtest.options import ROLES, Layout, Sizes, declared
from sigtest.phrases import suggestion
from sigtest.stats.arguments import is_number

_LAYOUT = declared(Layout)


@dataclass(frozen=True)
class Request:
    named: Mapping[str, Any]  # the column or columns of each role; None ignores the role
    sheet: str | int | None = None
    wide: bool = False
    rows: str | None = None
    columns: str | None = None
    where: Any = None
    ignore: Any = None
    decimal: str | None = None
    by: Any = None  # columns that will split the results, and so hold labels

    def names(self, role: str) -> list[Hashable]:
        return listed(self.named.get(role))

    @property
    def asked(self) -> set[str]:
        """The columns that some role or ``by`` names, in their plain spelling."""
        names = (name for role in self.named for name in self.names(role))
        return set(map(plain, [*names, *listed(self.by)]))

    @property
    def maybe_wide(self) -> bool:
        return bool(self.wide or self.rows or self.columns)


def is_stated_size(name: str, value: object) -> bool:
    """Whether a keyword gives a size itself, and not its column."""
    return name in declared(Sizes) and is_number(value)


def requested(keywords: Mapping[str, Any], by: Any = None) -> Request:
    known = [*_LAYOUT, *ROLES]
    for name, value in keywords.items():
        if name not in known:
            raise TypeError(
                f"Unknown keyword {name!r}.{suggestion(name, known)} "
                f"The keywords are: {', '.join(known)}."
            )
        choices = _LAYOUT[name].choices if name in _LAYOUT else ()
        if choices and value not in (None, *choices):
            raise misfit(name, value, "is unknown", map(repr, choices))
    layout = {name: value for name, value in keywords.items() if name in _LAYOUT}
    request = Request({n: v for n, v in keywords.items() if n in ROLES}, by=by, **layout)
    if request.rows and request.rows == request.columns:
        raise ResultsError(
            *(Keyword("rows", request.rows), " and ", Keyword("columns", request.columns)),
            " cannot both hold. Change one.",
        )
    return request
