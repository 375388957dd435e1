"""The unused columns that tell repeated keys apart, and the roles in which they would do so."""

import re
from collections.abc import Collection, Hashable
from itertools import combinations, islice, product
from typing import Any, TypeAlias

import numpy as np

from sigtest.columns.labels import Labels, complete, merged, numbered
from sigtest.columns.measures import is_neutral
from sigtest.columns.names import JOINABLE, KEYS, Roles, role_of, unused_columns, words_of
from sigtest.columns.roles import key_columns
from sigtest.columns.table import Table

_MOST_COLUMNS = 10  # that are tried in pairs
_MOST_WAYS = 5
_LEAST_FULLNESS = 0.7  # of the table of algorithms × keys, against what it was
_FEWEST_ITEMS = 50
_TIMES = {"time", "timestamp", "date", "datetime", "utc", "created", "started", "updated"}
_DATE = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:")
_NUMBERED = re.compile(r"([A-Za-z]+)[\W_]?\d+")
_SAVED_INDEX = re.compile(r"unnamed \d+|index|level \d|column \d+|")
STAGES = {"epoch", "epochs", "step", "steps", "checkpoint", "filter"}  # of one run: no repeats
_ROUNDS = {"run", "trial", "replicate", "replication", "sample", "episode"}
_CASES = {"subject", "patient", "participant", "image", "user", "utterance", "sentence", "series"}
_SPLITS = {"iteration", "iter", "resample"}  # which may share training data, as runs do not


Way: TypeAlias = dict[int, str]
"""A role, or "by", for each of some columns."""


def could_label(table: Table, at: int) -> bool:
    """Whether a column varies, and holds neither a measure, a time nor a name for each row."""
    name, kind = table.names[at], table.column(at).dtype.kind
    if kind in "mMc" or not table.holds_labels(at) or table.labels(at).size < 2:
        return False
    words, labels = words_of(name), table.labels(at)
    first = labels.of(slice(1))[0]
    if _TIMES.intersection(words) or "hash" in words or _DATE.match(str(first)):
        return False
    if _SAVED_INDEX.fullmatch(" ".join(words)) and table.holds_numbers(at):
        return False
    measured = is_neutral(name) or suggested_role(name) == "score"
    if measured and table.holds_numbers(at):
        return False
    if kind == "f" and 3 * labels.size > len(table):
        values = np.asarray(labels.distinct, dtype=np.float64)
        if (values != values.round()).any():
            return False
    return labels.size < 0.9 * len(table) or suggested_role(name) in ("algorithm", "run")


def suggested_role(name: Hashable) -> str | None:
    """As ``role_of``, but also from the end of a name such as ``params.model``."""
    words = words_of(name)
    roles = (role_of("_".join(words[start:])) for start in range(len(words)))
    return "score" if words[:1] == ["metrics"] else role_of(name) or next(filter(None, roles), None)


def telling_columns(table: Table, roles: Roles, by: Collection[int]) -> list[tuple[int, ...]]:
    """The smallest sets of unused columns under which no key repeats, the likeliest first."""
    keys = [*key_columns(table, roles), *map(table.labels, by)]
    rows = np.flatnonzero(complete(keys, len(table)))
    cells = merged([key.take(rows) for key in keys], len(rows))

    def distinct(columns: Collection[int]) -> int:
        return numbered([cells, *(table.labels(at).take(rows) for at in columns)], len(rows))[1]

    unused = [at for at in unused_columns(table.names, roles) if at not in by]
    gains = {at: distinct([at]) - cells.size for at in unused if could_label(table, at)}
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
    table: Table, roles: Roles, by: Collection[int], columns: tuple[int, ...]
) -> list[Way]:
    """The roles that these columns could take, each tried on the data."""
    choices = [_likely_roles(table, roles, at, alone=len(columns) == 1) for at in columns]
    # Columns with the same choices, such as two settings, take the same role.
    kinds = list(dict.fromkeys(choices))
    ways = [
        {at: chosen[kinds.index(kind)] for at, kind in zip(columns, choices, strict=True)}
        for chosen in product(*kinds)
    ]
    return list(islice((way for way in ways if _works(table, roles, by, way)), _MOST_WAYS))


def _likely_roles(table: Table, roles: Roles, at: int, *, alone: bool) -> tuple[str, ...]:
    """From a column's name, else from its labels."""
    words, suggested = set(words_of(table.names[at])), suggested_role(table.names[at])
    labels = table.labels(at).of(slice(None))
    suggested = suggested or _role_in_labels(labels.tolist())
    within = roles.keys() & {"fold", "item"}
    repeats_first = "fold" in roles or ("item" in roles and suggested != "run")
    replicates = ("repeat", "run") if repeats_first else ("run", "repeat")
    replicate = [role for role in replicates if role not in roles][:1]
    if words & STAGES:
        return ("by",)
    if suggested in ("algorithm", "dataset"):
        return suggested, "by"
    if words & _SPLITS:
        return *(replicate if within else ["fold", "repeat"]), "by"
    if suggested in ("run", "repeat") or words & _ROUNDS:
        return *replicate, "by"
    if suggested == "fold" and not (table.holds_numbers(at) or _role_in_labels(labels.tolist())):
        return ("by",)  # such as a split, "train" or "test"
    if suggested in ("fold", "item", "metric") and suggested not in roles:
        return suggested, "by"

    if words & _CASES and not within:
        return "item", "dataset", "by"

    likely = ["algorithm", "by"]
    if "dataset" not in roles and labels.dtype.kind not in "fb":
        setting = roles.keys() & set(KEYS) and len(labels) <= 4 and not words & {"id", "name"}
        likely.insert(1 if setting else 0, "dataset")
    if not within and len(labels) >= _FEWEST_ITEMS and labels.dtype.kind != "f":
        likely.insert(0, "item")
    counts = labels.tolist() in ([*range(len(labels))], [*range(1, len(labels) + 1)])
    if not counts or len(labels) < 3 or words & {"id", "file", "folder"}:
        return tuple(likely)
    rounds = replicate if within else ["fold", *replicate]
    # Joined to a dataset's name, a counter would pass its folds off as independent datasets.
    others = [role for role in likely if alone or role != "dataset"]
    if roles.keys().isdisjoint(KEYS) and len(labels) < _FEWEST_ITEMS:
        return *rounds, *others
    return others[0], *rounds, *others[1:]


def _role_in_labels(labels: list[Hashable]) -> str | None:
    """The role that labels such as ``seed0`` and ``seed1`` name."""
    matches = [_NUMBERED.fullmatch(str(label)) for label in labels]
    roles = {match and role_of(match[1]) for match in matches}
    return roles.pop() if len(roles) == 1 and roles <= {"fold", "repeat", "run"} else None


def _works(table: Table, roles: Roles, by: Collection[int], way: Way) -> bool:
    """Whether every row would have its labels, and the algorithms several scores on shared keys."""
    given = list(way.values())
    if any(given.count(role) > 1 for role in given if role not in (*JOINABLE, "by")):
        return False
    algorithm, *keys = key_columns(table, roles) + [table.labels(at) for at in by]
    rows = np.flatnonzero(complete([algorithm, *keys], len(table)))

    def added(*wanted: str) -> list[Labels]:
        return [table.labels(at) for at, role in way.items() if role in wanted]

    def count(columns: list[Labels]) -> int:
        return numbered([column.take(rows) for column in columns], len(rows))[1]

    def fullness(algorithms: list[Labels], keys: list[Labels]) -> float:
        return count(algorithms + keys) / (count(algorithms) * count(keys))

    if not complete(added(*set(given) - roles.keys()), len(table))[rows].all():
        return False
    algorithms = [algorithm, *added("algorithm")]
    parts = added("by", "metric") + [table.labels(at) for at in by]
    if count(algorithms) < 2 or count(algorithms + parts) == len(rows):
        return False
    # Seeds without folds are not paired, so their labels need not meet.
    seeds = [at for at in way if suggested_role(table.names[at]) == "run" and "fold" not in roles]
    paired = [
        table.labels(at) for at, role in way.items() if role != "algorithm" and at not in seeds
    ]
    return fullness(algorithms, keys + paired) >= _LEAST_FULLNESS * fullness([algorithm], keys)


def keywords_of(table: Table, roles: Roles, way: Way) -> dict[str, Any]:
    columns: dict[str, list[int]] = {}
    for at, role in way.items():
        columns.setdefault(role, list(roles.get(role, ()))).append(at)
    names = {role: [table.names[at] for at in positions] for role, positions in columns.items()}
    return {role: some if len(some) > 1 else some[0] for role, some in names.items()}
