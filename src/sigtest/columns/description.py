"""How a table was read: a row for each column, or a line for a message."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from sigtest.columns.directions import direction_columns
from sigtest.columns.measures import direction_of
from sigtest.columns.names import Roles, unused_columns
from sigtest.columns.table import Table
from sigtest.phrases import listing

_LONGEST_EXAMPLE = 30  # characters


def describe_columns(table: Table, roles: Roles, by: Collection[int] = ()) -> pd.DataFrame:
    """Each column's role or "ignored", its number of distinct values, and the first two."""
    uses = roles | {"by": tuple(by), "direction": tuple(direction_columns(table))}
    rows = []
    for at, name in enumerate(table.names):
        role = ", ".join(role for role, columns in uses.items() if at in columns) or "ignored"
        values = _distinct(table, at)
        rows.append((name, role, len(values), ", ".join(map(_short, values[:2]))))
    return pd.DataFrame(rows, columns=["column", "role", "distinct", "examples"])


def with_examples(table: Table, at: int, most: int = 3) -> str:
    """A column's name and its first values, as in "'split_type' (leaky, grouped)"."""
    values = _distinct(table, at)
    examples = [*map(_short, values[:most]), *["…"][: len(values) > most]]
    return f"{listing([table.names[at]])} ({', '.join(examples)})"


def roles_in_words(table: Table, roles: Roles, *, with_direction: bool = True) -> str:
    """Such as "algorithm='model', fold='fold', score='roc_auc' (higher is better)"."""
    phrases = []
    for role, columns in roles.items():
        names = listing(table.names[at] for at in columns)
        phrases.append(f"{role}={names}" if len(columns) == 1 else f"{role}=[{names}]")
        higher = direction_of(table.names[columns[0]])
        stated = with_direction and role == "score" and len(columns) == 1 and higher is not None
        if stated and not (table.numbers(columns[0]) < 0).any():
            phrases[-1] += f" ({'higher' if higher else 'lower'} is better)"
    return ", ".join(phrases)


def read_so_far(table: Table, roles: Roles) -> str:
    """The last line of a question."""
    return f"Read so far: {roles_in_words(table, roles)}." if roles else ""


def ignored_columns(table: Table, roles: Roles, by: Collection[int]) -> list[int]:
    used = {*by, *direction_columns(table)}
    return [at for at in unused_columns(table.names, roles) if at not in used]


def _distinct(table: Table, at: int) -> Any:
    column = table.column(at).dropna()
    return pd.Series((column if table.holds_labels(at) else column.map(repr)).unique()).array


def _short(value: object) -> str:
    text = " ".join((f"{value:.6g}" if isinstance(value, float) else str(value)).split())
    return text if len(text) <= _LONGEST_EXAMPLE else f"{text[: _LONGEST_EXAMPLE - 1]}…"
