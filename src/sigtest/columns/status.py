"""A tracker's column that says how each run ended. It keeps the last score of one that failed."""

import re
from collections.abc import Hashable, Iterable

import numpy as np

from sigtest.columns.names import Roles, words_of
from sigtest.columns.table import Table
from sigtest.stats.arrays import Bools

_UNFINISHED = re.compile(
    r"fail(ed|ure)?|error(ed)?|killed|crashed|aborted|cancell?ed|preempted|timeout|oom|pruned"
    r"|running|waiting|scheduled|pending|queued"
)
_PASSED = frozenset({"pass", "passed"})


def is_unfinished(label: object) -> bool:
    """Whether a status, such as FAILED or TrialState.PRUNED, is that of a run with no result."""
    words = set(words_of(str(label)))
    return any(map(_UNFINISHED.fullmatch, words)) and not words & {"no", "not", "without"}


def tests_pass_or_fail(labels: Iterable[Hashable]) -> bool:
    """Whether a status is the outcome of a test, where "failed" is a result like "passed"."""
    return any(_PASSED.intersection(words_of(label)) for label in labels)


def unfinished_rows(table: Table, roles: Roles) -> Bools:
    unfinished = np.zeros(len(table), dtype=bool)
    for labels in map(table.labels, roles.get("status", ())):
        marked = [*map(is_unfinished, labels.of(slice(None))), False]  # the last is for empty cells
        unfinished |= np.array(marked)[labels.codes]
    return unfinished


def failed_rows(table: Table, roles: Roles) -> Bools:
    """The rows that have no score, or whose status says that they did not finish."""
    empty = [table.column(at).isna().to_numpy() for at in roles.get("score", ())]
    return unfinished_rows(table, roles) | (np.all(empty, axis=0) if empty else False)
