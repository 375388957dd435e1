"""How a table was read: a row for each column, or a line for a message."""

from typing import Any

import pandas as pd

from sigtest.columns.directions import UNSTATED, direction_columns
from sigtest.columns.measures import direction_of
from sigtest.columns.names import Roles, unused_columns
from sigtest.columns.table import PATH_COLUMNS, Table
from sigtest.phrases import listing

_LONGEST_EXAMPLE = 30  # characters


def describe_columns(table: Table, roles: Roles, by: tuple[int, ...]) -> pd.DataFrame:
    """Each column's role or "ignored", its number of distinct values, and the first two."""
    uses = _uses(table, roles, by)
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


def read_so_far(table: Table, roles: Roles) -> str:
    """The last line of a question, such as "Read so far: algorithm='model', fold='fold'."."""
    phrases = _phrases(table, roles)
    if len(scores := roles.get("score", ())) == 1:
        higher = direction_of(table.names[scores[0]])
        if higher is not None and not (table.numbers(scores[0]) < 0).any():
            phrases["score"] += f" ({'higher' if higher else 'lower'} is better)"
    return f"Read so far: {', '.join(phrases.values())}." if roles else ""


def reading_in_words(table: Table, roles: Roles, by: tuple[int, ...]) -> str:
    """The first lines of a printed report."""
    uses = _uses(table, roles, by)
    ignored = [table.names[at] for at in unused_columns(table.names, uses)]
    added = (*PATH_COLUMNS, UNSTATED)  # by the readers
    ignored = [name for name in ignored if not (table.from_file and name in added)]
    sentence = f"Read as {', '.join(_phrases(table, uses).values())}."
    return f"{sentence} Ignored: {listing(ignored)}." if ignored else sentence


def _uses(table: Table, roles: Roles, by: tuple[int, ...]) -> Roles:
    """The roles, and the two other things that a column can be read for."""
    stated = [at for at in direction_columns(table) if table.holds_labels(at)]
    return roles | {"by": by, "direction": tuple(stated)}


def _phrases(table: Table, roles: Roles) -> dict[str, str]:
    names = {role: listing(table.names[at] for at in columns) for role, columns in roles.items()}
    return {
        role: f"{role}={names[role]}" if len(columns) == 1 else f"{role}=[{names[role]}]"
        for role, columns in roles.items()
        if columns
    }


def _distinct(table: Table, at: int) -> Any:
    column = table.column(at).dropna()
    return pd.Series((column if table.holds_labels(at) else column.map(repr)).unique()).array


def _short(value: object) -> str:
    text = " ".join((f"{value:.6g}" if isinstance(value, float) else str(value)).split())
    return text if len(text) <= _LONGEST_EXAMPLE else f"{text[: _LONGEST_EXAMPLE - 1]}…"
