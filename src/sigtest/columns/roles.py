"""Which column plays which role.

A column with another name takes a role only where the frame needs one and just that column fits.
"""

import re
from collections.abc import Mapping
from typing import Any

from sigtest.columns.labels import Labels, count_distinct, count_repeats
from sigtest.columns.long import labels_in
from sigtest.columns.measures import measure_of
from sigtest.columns.names import KEYS, Roles, named_roles, plain, role_of, unused_columns
from sigtest.columns.table import Table
from sigtest.options import ROLES

# A split may be "train" or "test", and resamples need not be folds: their labels must say so.
_FOLD_LABELS = {"split": r"(?i)(split|fold)?\W?_?\d+|.*fold.*", "resample": r"(?i).*fold.*"}


def find_roles(table: Table, named: Mapping[str, Any]) -> Roles:
    """The columns of each role that has any. The caller checks that none required is lacking."""
    roles = named_roles(table.names, named)
    if unused_columns(table.names, roles):
        roles = _with_other_names(table, named, roles)
    return {role: roles[role] for role in ROLES if role in roles}


def _with_other_names(table: Table, named: Mapping[str, Any], given: Roles) -> Roles:
    """Add the columns that have a role under another name, such as ``model`` or ``seed``."""
    roles = dict(given)
    candidates: dict[str | None, list[int]] = {}
    for at in unused_columns(table.names, roles):
        if (role := role_of(table.names[at])) not in roles and role not in named:
            candidates.setdefault(role, []).append(at)

    if len(algorithms := _algorithms(table, candidates.get("algorithm", []))) == 1:
        roles["algorithm"] = algorithms
    if "algorithm" in roles:
        roles |= _needed_keys(table, roles, candidates)
    if "score" in candidates and (
        scores := _scores(table, candidates["score"], by_metric="metric" in roles)
    ):
        roles["score"] = scores
    clusters = candidates.get("cluster", [])
    clusters = [at for at in clusters if plain(table.names[at]) == "cluster"] or clusters
    if "item" in roles and len(clusters) == 1:
        roles["cluster"] = tuple(clusters)
    return roles


def key_columns(table: Table, roles: Roles) -> list[Labels]:
    """The labels that together tell one row from another."""
    keyed = [role for role in ("algorithm", *KEYS, "metric") if role in roles]
    return [labels_in(table, roles[role]) for role in keyed]


def _algorithms(table: Table, columns: list[int]) -> tuple[int, ...]:
    labelled = [at for at in columns if table.holds_labels(at)]
    return tuple([at for at in labelled if table.labels(at).size > 1] or labelled)


def _scores(table: Table, columns: list[int], *, by_metric: bool) -> tuple[int, ...]:
    """Choose the score columns: one with a neutral name such as ``value``, or the known measures.

    Times and sizes are chosen only where no other column could be the score.
    """
    columns = [at for at in columns if table.holds_numbers(at) and not _in_a_series(table, at)]
    columns = [at for at in columns if not _is_a_setting(table, at)] or columns
    measures = {at: measure_of(str(table.names[at])) for at in columns}
    values = tuple(at for at, measure in measures.items() if measure is None)
    qualities = tuple(at for at, measure in measures.items() if measure and not measure.secondary)
    if not values:
        return qualities or (() if _has_unknown_measure(table) else tuple(measures))
    return values if len(values) == 1 and (by_metric or not qualities) else ()


def _has_unknown_measure(table: Table) -> bool:
    """Whether a column that has no role by its name holds fractions."""
    unknown = (at for at, name in enumerate(table.names) if role_of(name) is None)
    return any((table.numbers(at) % 1 > 0).any() for at in unknown if table.holds_numbers(at))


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


def _needed_keys(table: Table, roles: Roles, candidates: Mapping[str | None, list[int]]) -> Roles:
    """Give columns their roles, one at a time, until no two rows share a key.

    Runs come last, so that rows which differ in something else are never taken for runs.
    """
    order = ["metric", "dataset", "fold", "item", "repeat", "run"]
    if any(plain(table.names[at]) == "item" for at in candidates.get("item", [])):
        order.insert(1, order.pop(order.index("item")))
    added: Roles = {}
    for role in filter(candidates.__contains__, order):
        keys = key_columns(table, roles | added)
        if not count_repeats(keys, len(table)):
            break
        cells = count_distinct(keys, len(table))
        fitting = [
            at
            for at in candidates[role]
            if _fits(table, at, role, roles | added)
            and count_distinct([*keys, table.labels(at)], len(table)) > cells
        ]
        fitting = [at for at in fitting if plain(table.names[at]) == role] or fitting
        if len(fitting) > 1 and not (role == "item" and _alike(table, fitting)):
            break
        if fitting:
            added[role] = (fitting[0],)
    return added


def _fits(table: Table, at: int, role: str, roles: Roles) -> bool:
    if not table.holds_labels(at):
        return False
    labels = table.labels(at)
    if role == "fold" and (pattern := _FOLD_LABELS.get(plain(table.names[at]))):
        return all(re.fullmatch(pattern, str(label)) for label in labels.of(slice(None)))
    # The folds of one run share its label, so a column that differs on every row is not the run.
    return not (role == "run" and "fold" in roles and labels.size == len(table))


def _alike(table: Table, columns: list[int]) -> bool:
    """Whether the columns say the same thing, as a question and its number do."""
    labels = [table.labels(at) for at in columns]
    return {column.size for column in labels} == {count_distinct(labels, len(table))}
