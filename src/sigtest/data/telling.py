"""The unused columns that tell repeated keys apart, and the roles in which they would do so."""

import re
from collections.abc import Collection, Hashable, Iterator, Mapping
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from sigtest.data.columns import JOINABLE, KEYS, Roles, role_of, used_by, words_of
from sigtest.data.labels import Labels, complete, count_repeats, numbered
from sigtest.data.measures import direction_of, is_neutral
from sigtest.data.roles import key_columns
from sigtest.data.table import Table

_MOST_COLUMNS = 10  # that are tried in pairs
_TIMES = {"time", "timestamp", "date", "datetime", "utc", "created", "started", "updated"}
_DATE = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:")
_SAVED_INDEX = re.compile(r"unnamed \d+|index|level \d|column \d+|")
_STAGES = {"epoch", "epochs", "step", "steps", "checkpoint"}  # of one run, so never its repeats
_ROUNDS = {"trial", "iteration", "iter", "replicate", "replication", "resample", "sample"}


class Way(NamedTuple):
    """Keywords under which no key repeats."""

    role: str  # that of the columns whose names suggest none
    keywords: dict[str, Any]


def could_label(table: Table, at: int) -> bool:
    """Whether a column varies, and holds neither a measure, a time nor a name for each row."""
    name, kind = table.names[at], table.column(at).dtype.kind
    if kind in "mMc" or not table.holds_labels(at) or table.labels(at).size < 2:
        return False
    words, labels = words_of(name), table.labels(at)
    first = labels.of(slice(1))[0]
    if _TIMES.intersection(words) or _DATE.match(str(first)):
        return False
    if _SAVED_INDEX.fullmatch(" ".join(words)) and table.holds_numbers(at):
        return False
    measured = direction_of(name) is not None or is_neutral(name) or words[:1] == ["metrics"]
    if measured and table.holds_numbers(at):
        return False
    if kind == "f" and 3 * labels.size > len(table) and (labels.distinct % 1).any():
        return False
    return labels.size < 0.9 * len(table) or suggested_role(name) in ("algorithm", "run")


def suggested_role(name: Hashable) -> str | None:
    """As ``role_of``, but also from the end of a name such as ``params.model``."""
    words = words_of(name)
    roles = (role_of("_".join(words[start:])) for start in range(len(words)))
    return next(filter(None, roles), None)


def telling_columns(table: Table, roles: Roles, by: Collection[int]) -> list[tuple[int, ...]]:
    """The smallest sets of unused columns under which no key repeats, the likeliest first."""
    keys = [*key_columns(table, roles), *map(table.labels, by)]
    rows = np.flatnonzero(complete(keys, len(table)))
    cell, count = numbered([key.take(rows) for key in keys], len(rows))
    cells = Labels(cell, None, np.arange(count), [])

    def distinct(columns: Collection[int]) -> int:
        return numbered([cells, *(table.labels(at).take(rows) for at in columns)], len(rows))[1]

    unused = set(range(len(table.names))) - used_by(roles) - set(by)
    gains = {at: distinct([at]) - count for at in sorted(unused) if could_label(table, at)}
    useful = sorted(
        (at for at, gain in gains.items() if gain),
        key=lambda at: (-gains[at], suggested_role(table.names[at]) is None, table.labels(at).size),
    )[:_MOST_COLUMNS]
    if distinct(useful) < len(rows):
        return []
    for size in (1, 2):
        if enough := [s for s in combinations(useful, size) if distinct(s) == len(rows)]:
            return [tuple(sorted(columns)) for columns in enough]
    for at in useful[::-1]:
        if distinct(fewer := [other for other in useful if other != at]) == len(rows):
            useful = fewer
    return [tuple(sorted(useful))]


def ways_to_use(
    table: Table, roles: Roles, by: Mapping[int, Hashable], columns: tuple[int, ...]
) -> list[Way]:
    """The roles that these columns could take, each tried on the data."""
    suggested = {at: _own_role(table, roles, at) for at in columns}
    trials = [
        (role, {at: own or role for at, own in suggested.items()})
        for role in _likely_roles(table, roles, [at for at in columns if not suggested[at]])
    ]
    if all(suggested.values()):
        trials = [(str(suggested[columns[0]]), trials[0][1])] if trials else []
    trials.append(("by", dict.fromkeys(columns, "by")))
    ways: list[Way] = []
    for role, trial in trials:
        if _works(table, roles, by, trial):
            keywords = _keywords(table, roles, trial)
            if all(keywords != way.keywords for way in ways):
                ways.append(Way(role, keywords))
    return ways


def _own_role(table: Table, roles: Roles, at: int) -> str | None:
    """The role that a column's name suggests, where the frame has room for it."""
    name = table.names[at]
    words, role = words_of(name), suggested_role(name)
    if _STAGES.intersection(words):
        return "by"
    if role in ("run", "repeat") or (role is None and _ROUNDS.intersection(words)):
        return _replicate(roles)
    if role == "fold" and not table.holds_numbers(at):
        return None
    free = role in ("fold", "item", "metric") and role not in roles
    return role if free or role in ("algorithm", "dataset") else None


def _replicate(roles: Roles) -> str | None:
    """The role of a column that counts the times that something was run."""
    order = ("repeat", "run") if "fold" in roles else ("run", "repeat")
    return next((role for role in order if role not in roles), None)


def _likely_roles(table: Table, roles: Roles, columns: list[int]) -> Iterator[str]:
    """For columns whose names suggest nothing."""
    if "dataset" not in roles:
        yield "dataset"
    yield "algorithm"
    if len(columns) != 1:
        return
    labels, words = table.labels(columns[0]), words_of(table.names[columns[0]])
    if not roles.keys() & {"fold", "item"} and labels.size >= 20:
        yield "item"
    values = labels.of(slice(None)).tolist()
    counts = labels.size > 2 and values in ([*range(labels.size)], [*range(1, labels.size + 1)])
    if counts and not {"id", "file", "folder"}.intersection(words):
        if not roles.keys() & {"fold", "item"}:
            yield "fold"
        if replicate := _replicate(roles):
            yield replicate


def _works(table: Table, roles: Roles, by: Collection[int], trial: Mapping[int, str]) -> bool:
    """Whether every row would have its labels, and the algorithms would still share keys."""
    given = list(trial.values())
    if any(given.count(role) > 1 for role in given if role not in (*JOINABLE, "by")):
        return False
    if not {*roles, *given} & set(KEYS):
        return False
    algorithm, *keys = key_columns(table, roles) + [table.labels(at) for at in by]
    rows = np.flatnonzero(complete([algorithm, *keys], len(table)))
    added = {at: table.labels(at) for at in trial}
    alone = [added[at] for at, role in trial.items() if role not in roles]
    if not complete(alone, len(table))[rows].all():
        return False

    def fullness(algorithms: list[Labels], keys: list[Labels]) -> float:
        sides = algorithms, keys, algorithms + keys
        height, width, cells = (
            numbered([column.take(rows) for column in side], len(rows))[1] for side in sides
        )
        return cells / (height * width)

    names = [added[at] for at, role in trial.items() if role == "algorithm"]
    # Runs without folds are not paired, so their labels need not meet.
    unpaired = ("algorithm",) if "fold" in roles else ("algorithm", "run")
    paired = [added[at] for at, role in trial.items() if role not in unpaired]
    return fullness([algorithm, *names], keys + paired) > fullness([algorithm], keys) / 2


def _keywords(table: Table, roles: Roles, trial: Mapping[int, str]) -> dict[str, Any]:
    columns: dict[str, list[int]] = {}
    for at, role in trial.items():
        columns.setdefault(role, list(roles.get(role, ()))).append(at)
    names = {role: [table.names[at] for at in positions] for role, positions in columns.items()}
    return {role: some if len(some) > 1 else some[0] for role, some in names.items()}


def keys_repeat(table: Table, roles: Roles) -> bool:
    return count_repeats(key_columns(table, roles), len(table)) > 0
