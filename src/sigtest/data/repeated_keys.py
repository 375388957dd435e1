"""The refusal of repeated keys, with keywords that were tried on the data."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from sigtest.data.collisions import RepeatedKeysError, UnsplitError, repeated
from sigtest.data.columns import KEYS, Roles, listed, plain
from sigtest.data.labels import Labels, count_repeats, merged
from sigtest.data.long import Long
from sigtest.data.table import Table
from sigtest.data.telling import (
    Way,
    could_label,
    keywords_of,
    telling_columns,
    ways_to_use,
)
from sigtest.errors import Keyword, Pieces, ResultsError, spelled
from sigtest.phrases import counted, shown
from sigtest.stats.arrays import Bools

_MOST_STATES = 10  # in a column that says how each run ended
_FINISHED = {"finished", "completed", "complete", "success", "succeeded", "done", "ok"}
_MEANINGS = {
    "algorithm": "is part of the algorithm's name",
    "dataset": "names datasets",
    "item": "names the items of a test set",
    "fold": "names folds",
    "run": "names independent runs",
    "repeat": "names repeats",
    "metric": "names metrics",
    "by": "names parts to analyse apart",
}


def repeated_keys(long: Long, by: Mapping[int, Hashable], asked: list[Hashable]) -> ResultsError:
    """``by``: the splitting columns that have no role. ``asked``: all that ``by=`` has named."""
    table, roles = long.table, long.roles
    # Where several scores were stacked, the first one's rows stand for the frame's.
    own = [at.take(np.arange(len(table))) for role, at in long.labels.items() if role != "cluster"]
    keys = own + [table.labels(at) for at in by]

    def apart(columns: Iterable[int]) -> list[Labels]:
        return [*keys, merged(map(table.labels, columns), len(table))]

    # ``by`` takes any column, even one that nobody would suggest.
    splittable = not count_repeats(apart(filter(table.holds_labels, long.unused)), len(table))
    error = UnsplitError if splittable else RepeatedKeysError
    if retried := _filter_of_retries(long, keys):
        return error(
            f"{_sharing(long, by, keys)} Some runs did not finish and were tried again. Leave the "
            "unfinished ones out with ",
            *(retried, "."),
            remedies=[{"where": [retried.value]}],
        )
    for telling in telling_columns(table, roles, by):
        if ways := ways_to_use(table, roles, by, telling):
            offers, remedies = offered(table, roles, ways, asked)
            names = " and ".join(shown(table.names[at]) for at in telling)
            cause = f"{_sharing(long, by, keys)} They differ in {names}."
            return error(cause, *offers, remedies=remedies)
    hardest = apart(at for at in long.unused if could_label(table, at))
    return error(
        f"{_sharing(long, by, hardest if count_repeats(hardest, len(table)) else keys)} Scores are "
        "never averaged in silence: drop the extra rows, or, if they are independent runs, number "
        "them in a 'run' column."
    )


def offered(
    table: Table, roles: Roles, ways: list[Way], asked: list[Hashable]
) -> tuple[Pieces, list[dict[str, Any]]]:
    """A sentence for each way, and its keywords."""
    remedies = [_beside(keywords_of(table, roles, way), asked) for way in ways]
    pieces: Pieces = []
    for way, remedy in zip(ways, remedies, strict=True):
        pieces += [f" If {_meaning(table, way)}, use ", *spelled(remedy), "."]
    return pieces, remedies


def _sharing(long: Long, by: Iterable[int], keys: list[Labels]) -> str:
    table = long.table
    rows, first = repeated(keys, len(table))
    columns = [at for role in ("algorithm", *KEYS, "metric") for at in long.roles.get(role, ())]
    example = ", ".join(
        f"{str(table.names[at]).strip()}={shown(table.column(at).iloc[first[0]])}"
        for at in dict.fromkeys([*columns, *by])
    )
    return (
        f"{counted(len(rows), 'row')} share their key with another row, such as {example} "
        f"({table.where(first)})."
    )


def _filter_of_retries(long: Long, keys: list[Labels]) -> Keyword | None:
    """The rows to keep, where keys repeat only because a run failed and was tried again."""
    table = long.table
    scored = ~np.isnan(long.numbers["score"]).reshape(-1, len(table)).all(axis=0)

    def unique(kept: Bools) -> bool:
        rows = int(kept.sum())
        return rows > 0 and not count_repeats([key.take(kept) for key in keys], rows)

    for at in filter(table.holds_labels, long.unused):
        labels, name = table.labels(at), table.names[at]
        for code, label in enumerate(labels.of(slice(_MOST_STATES))):
            kept = labels.codes == code
            if isinstance(label, str) and plain(label) in _FINISHED and unique(kept):
                python = f"results[results[{shown(name)}] == {shown(label)}]"
                return Keyword("where", f"{name}={label}", python)
    if len(long.roles["score"]) > 1 or not unique(scored):
        return None
    name = long.score_name
    return Keyword("where", f"{name}!=", f"results.dropna(subset={shown(name)})")


def _beside(keywords: dict[str, Any], asked: list[Hashable]) -> dict[str, Any]:
    """A new ``by`` must keep the columns that it already names."""
    if "by" not in keywords or not asked:
        return keywords
    return keywords | {"by": [*asked, *listed(keywords["by"])]}


def _meaning(table: Table, way: Way) -> str:
    first, *others = set(way.values())
    if not others:
        return f"{'each' if len(way) > 1 else 'it'} {_MEANINGS[first]}"
    return " and ".join(f"{shown(table.names[at])} {_MEANINGS[role]}" for at, role in way.items())
