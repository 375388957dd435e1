"""A tracker's column that says how each run ended. It keeps the last score of one that failed."""

import re
from collections.abc import Hashable, Iterable

import numpy as np

from sigtest.columns.names import Roles, words_of
from sigtest.columns.table import Table
from sigtest.stats.arrays import Bools

_FINISHED = r"finished|completed?|success(ful)?|succeeded|done|ok"
_UNFINISHED = re.compile(
    r"(?<!\bno )(?<!\bnot )(?<!\bwithout )\b("
    r"fail(ed|ure)?|error(ed)?|killed|crash(ed)?|aborted|cancell?ed|preempted|interrupted|diverged"
    r"|timed? ?out|oom|out of memory|pruned|running|in progress|waiting|scheduled|pending|queued"
    rf"|(un|in|not )({_FINISHED}))\b"
)
_PASSED = frozenset({"pass", "passed"})


def is_unfinished(label: object) -> bool:
    """Whether a status, such as FAILED or TrialState.PRUNED, is that of a run with no result."""
    return bool(_UNFINISHED.search(" ".join(words_of(str(label)))))


def any_finished(labels: Iterable[Hashable]) -> bool:
    """Whether some label says that a run finished, as a column about something else will not."""
    return any(re.fullmatch(_FINISHED, word) for label in labels for word in words_of(str(label)))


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
