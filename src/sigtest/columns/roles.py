"""Which column plays which role.

A candidate takes its role if it tells rows apart or groups them. Nothing here refuses a table:
where the choice is in doubt, ``questions/`` asks.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from sigtest.columns.grouping import KEYED, Reading
from sigtest.columns.measures import is_neutral, is_secondary, measure_of
from sigtest.columns.names import (
    KEYS,
    SIZES,
    Roles,
    candidacy,
    named_roles,
    plain,
    role_of,
    spelling,
    words_of,
)
from sigtest.columns.score_names import names_measures
from sigtest.columns.status import any_finished, tests_pass_or_fail
from sigtest.columns.table import Table
from sigtest.options import ROLES

FEWEST_CLUSTERS = 10  # with fewer, a column such as "group" may as well hold conditions


def find_roles(table: Table, named: Mapping[str, Any], by: tuple[int, ...] = ()) -> Roles:
    """The columns of each role that has any. ``by`` holds those that split the analysis."""
    reading = Reading(table, named_roles(table.names, named))
    if not reading.unused:
        return _in_order(reading.roles)

    def is_open(role: str) -> bool:
        return role not in named and role not in reading.roles

    for role, choose in {"algorithm": _algorithm, "status": _status, "score": _scores}.items():
        if is_open(role):
            reading = reading.with_role(role, *choose(reading))
    # Runs come last, so that rows which differ in something else are never taken for runs.
    order = ["metric", "dataset", "fold", "item", "repeat", "run", "cluster"]
    if "item" in map(plain, table.names):
        order.insert(1, order.pop(order.index("item")))
    for role in filter(is_open, order):
        # A column of runs or items that only marks the parts is not needed as a key.
        within = replace(reading, by=by) if role in ("item", "run", "cluster") else reading
        reading = reading.with_role(
            role, *(_cluster(within) if role == "cluster" else _key(within, role))
        )
    return _in_order(reading.roles | _sizes(reading, list(filter(is_open, SIZES))))


def _in_order(roles: Roles) -> Roles:
    return {role: roles[role] for role in ROLES if role in roles}


def _plainest(table: Table, columns: list[int]) -> list[int]:
    """A role's plain name beats a longer one."""
    return [at for at in columns if not candidacy(table.names[at]).longer] or columns


def _algorithm(reading: Reading) -> list[int]:
    """The candidate that varies. Several will do only if they say the same thing."""
    table, candidates = reading.table, reading.candidates("algorithm")
    columns = _plainest(table, [at for at in candidates if table.labels(at).size > 1] or candidates)
    alike = {reading.count([], at) for at in columns} == {reading.count([], *columns)}
    return columns[:1] if alike else []


def _status(reading: Reading) -> list[int]:
    table = reading.table
    columns = [at for at in reading.candidates("status") if not table.holds_numbers(at)]
    columns = [
        at
        for at in columns
        if not candidacy(table.names[at]).longer or any_finished(table.first_labels(at))
    ]
    return [at for at in columns if not tests_pass_or_fail(table.first_labels(at))]


def _scores(reading: Reading) -> list[int]:
    """Choose the score columns: one with a neutral name such as ``value``, or the known measures.

    A time, a size or a training score is chosen only where no other column could be the score.
    """
    table = reading.table
    columns = reading.named_for("score")
    columns = [at for at in columns if table.holds_numbers(at) and not _in_a_series(table, at)]
    columns = [at for at in columns if not _is_a_setting(table, at)] or columns
    primary = _plainest(table, [at for at in columns if not is_secondary(table.names[at])])
    if not primary and any(_could_be_a_score(reading, at) for at in reading.unused):
        return []
    columns = primary or columns
    values = [at for at in columns if measure_of(str(table.names[at])) is None]
    if not values:
        return columns
    has_metric = "metric" in reading.roles or reading.candidates("metric")
    return values if len(values) == 1 and (has_metric or values == columns) else []


def _could_be_a_score(reading: Reading, at: int) -> bool:
    """Whether a column with no role holds nested values, fractions, or other numbers that vary."""
    table, name = reading.table, reading.table.names[at]
    if role_of(name) is not None or {"id", "index", "unnamed"} & set(words_of(name)):
        return False
    if not table.holds_labels(at):
        return bool(table.column(at).notna().any())
    varies = not reading.follows_algorithm(at) and reading.count(KEYS, at) > reading.count(KEYS)
    return table.holds_numbers(at) and (table.holds_fractions(at) or varies)


def _is_a_setting(table: Table, at: int) -> bool:
    """Whether "precision" holds a number of bits, or "l1" or "l2" a few weights of a penalty."""
    name = plain(table.names[at])
    if name == "precision":
        return set(table.numbers(at).tolist()) <= {4, 8, 16, 32, 64}
    return name in ("l1", "l2") and 3 * table.labels(at).size <= len(table)


def _in_a_series(table: Table, at: int) -> bool:
    """Whether the column is only named like a measure, as the second of r1, r2 and r3 is."""
    if not re.fullmatch(r"[a-z]\d", name := plain(table.names[at])):
        return False
    series = [other for other in table.names if re.fullmatch(rf"{name[0]}\d", plain(other))]
    return any(measure_of(str(other)) is None for other in series)


def _key(reading: Reading, role: str) -> list[int]:
    """The candidate that tells most rows apart, or else one that says something of the design."""
    table = reading.table
    candidates = reading.candidates(role)
    if role == "run" and "fold" in reading.roles:
        # The folds of one run share its label, so one that differs on every row is not the run.
        candidates = [at for at in candidates if table.labels(at).size < len(table)]
    columns = list(filter(reading.tells_apart, candidates))
    columns = columns or [at for at in candidates if _describes_design(reading, at, role)]
    columns = _plainest(table, columns)
    if len(columns) > 1:
        columns.sort(key=lambda at: (-reading.count(KEYED, at), table.labels(at).size))
    return columns[:1]


def _describes_design(reading: Reading, at: int, role: str) -> bool:
    """Whether a candidate matters although no key repeats without it."""
    table = reading.table
    if role in ("repeat", "run"):
        return reading.groups(at, "fold") or (role == "run" and reading.groups(at, "repeat"))
    # A setting such as params.pretraining_data is empty for the algorithms that lack it.
    if candidacy(table.names[at]).longer and table.labels(at).codes.min() < 0:
        return False
    if role == "metric":
        scores = [table.names[column] for column in reading.roles.get("score", ())]
        return all(map(is_neutral, scores)) and names_measures(
            table, at, reading.follows_algorithm(at)
        )
    if role == "dataset":
        separates = table.labels(at).size > 1 and reading.follows_algorithm(at)
        return separates or any(reading.groups(at, unit) for unit in KEYS)
    return role == "fold" and reading.groups(at, "item")


def _cluster(reading: Reading) -> list[int]:
    """The column called ``cluster``, or the broadest grouping into enough people or sources."""
    table = reading.table
    candidates = reading.candidates("cluster") if "item" in reading.roles else []
    if own := [at for at in candidates if spelling(table.names[at]).startswith("cluster")]:
        return [min(own, key=lambda at: len(spelling(table.names[at])))]
    columns = [
        at
        for at in candidates
        if reading.groups_per_dataset(at) >= FEWEST_CLUSTERS
        and (reading.groups(at, "item") or reading.tells_apart(at))
    ]
    return sorted(_plainest(table, columns), key=reading.groups_per_dataset)[:1]


def _sizes(reading: Reading, open_roles: list[str]) -> Roles:
    """The sizes under other names. They count as a pair, or as a test size that is a share."""
    table = reading.table
    sizes: Roles = {}
    largest = {}
    for role in open_roles:
        for at in _plainest(
            table, [at for at in reading.named_for(role) if table.holds_labels(at)]
        ):
            numbers = pd.to_numeric(pd.Series(table.first_labels(at)), errors="coerce")
            if role not in sizes and (numbers > 0).all():
                sizes[role], largest[role] = (at,), numbers.max()
    complete = {*sizes, *reading.roles} >= set(SIZES) or largest.get("n_test", 1) < 1
    return sizes if complete else {}
