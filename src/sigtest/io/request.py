"""The keywords of ``read_results`` and ``from_wide``, checked and gathered in one object."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from sigtest.columns.names import listed, spelling
from sigtest.errors import Keyword, ResultsError, misfit
from sigtest.options import ROLES, Layout, Sizes, declared
from sigtest.phrases import suggestion
from sigtest.stats.arguments import is_number

_LAYOUT = declared(Layout)


@dataclass(frozen=True)
class Request:
    """What the caller has said about the table. ``read_results`` describes the keywords."""

    named: Mapping[str, Any]  # the column or columns named for each role; None ignores the role
    sheet: str | int | None = None
    wide: bool = False
    rows: str | None = None
    columns: str | None = None
    where: Any = None
    ignore: Any = None
    decimal: str | None = None
    encoding: str | None = None
    by: Any = None  # columns that the analysis will group by, so they cannot be scores

    def columns_for(self, role: str) -> list[Hashable]:
        """The columns that the caller has named for a role, if any."""
        return listed(self.named.get(role))

    @property
    def named_columns(self) -> set[str]:
        """The columns named for any role or in ``by``, without case, spacing or punctuation."""
        names = [name for role in self.named for name in self.columns_for(role)]
        return set(map(spelling, [*names, *listed(self.by)]))

    @property
    def has_wide_keyword(self) -> bool:
        """Whether ``wide``, ``rows`` or ``columns`` was given."""
        return bool(self.wide or self.rows or self.columns)


def is_numeric_size(name: str, value: object) -> bool:
    """Whether a keyword is ``n_train`` or ``n_test`` given as a number, and not as a column."""
    return name in declared(Sizes) and is_number(value)


def make_request(keywords: Mapping[str, Any], by: Any = None) -> Request:
    """Check the keywords' names and values, and return them as a ``Request``."""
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
    named = {name: value for name, value in keywords.items() if name in ROLES}
    layout = {name: value for name, value in keywords.items() if name in _LAYOUT}
    request = Request(named, by=by, **layout)
    if request.rows and request.rows == request.columns:
        raise ResultsError(
            Keyword("rows", request.rows),
            " and ",
            Keyword("columns", request.columns),
            " cannot both hold. Change one.",
        )
    return request
