"""Refusals of missing columns and repeated keys, with keywords that were tried on the data."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from sigtest.data.collisions import RepeatedKeysError, UnsplitError, repeated
from sigtest.data.columns import KEYS, Roles, listed, plain, role_of, used_by
from sigtest.data.labels import Labels, count_repeats
from sigtest.data.long import Long
from sigtest.data.roles import find_roles, key_columns
from sigtest.data.table import Table
from sigtest.data.telling import (
    Way,
    could_label,
    keys_repeat,
    suggested_role,
    telling_columns,
    ways_to_use,
)
from sigtest.errors import Keyword, ResultsError
from sigtest.phrases import counted, listing, shown
from sigtest.stats.arrays import Bools, Ints

Pieces = list[str | Keyword]

_MOST_REMEDIES = 4
_FINISHED = {"finished", "completed", "complete", "success", "succeeded", "done", "ok"}
_CONDITIONS = {
    "algorithm": "If each is its own algorithm",
    "dataset": "If they are different datasets",
    "item": "If they are items of a test set",
    "fold": "If they are folds",
    "run": "If they are independent runs",
    "repeat": "If they are repeats",
    "metric": "If they are metrics",
    "by": "To analyse them apart",
}


class MissingColumnsError(ResultsError):
    """A required role has no column."""


def repeated_keys(long: Long, by: Mapping[int, Hashable], asked: list[Hashable]) -> ResultsError:
    """``by``: the splitting columns that have no role. ``asked``: all that ``by=`` has named."""
    table, roles = long.table, long.roles
    keys = [*key_columns(table, roles), *map(table.labels, by)]
    rows, first = repeated(keys, len(table))
    if not len(rows):  # only their labels' meaning repeats, as in Fold1.Rep1 and Fold01.Rep1
        rows, first = (
            long.origin[at] for at in repeated([*long.labels.values()], len(long.origin))
        )
    columns = [at for role in ("algorithm", *KEYS, "metric") for at in roles.get(role, ())]
    example = ", ".join(
        f"{str(table.names[at]).strip()}={shown(table.column(at).iloc[first[0]])}"
        for at in dict.fromkeys([*columns, *by])
    )
    cause = (
        f"{counted(len(rows), 'row')} share their key with another row, such as {example} "
        f"({table.where(first)})."
    )
    scored = ~np.isnan(long.numbers["score"]).reshape(-1, len(table)).all(axis=0)
    if retried := _retried(long, keys, scored):
        return RepeatedKeysError(cause, *retried[0], remedies=retried[1])
    telling = telling_columns(table, roles, by)
    for columns_apart in telling:
        if ways := ways_to_use(table, roles, by, columns_apart):
            ways = [_beside(way, asked) for way in ways]
            names = " and ".join(shown(table.names[at]) for at in columns_apart)
            return UnsplitError(
                f"{cause} They differ in {names}.",
                *_offered(ways),
                remedies=[way.keywords for way in ways],
            )
    return (UnsplitError if _differ(long, rows, keys) else RepeatedKeysError)(
        f"{cause} Scores are never averaged in silence: drop the extra rows, or, if they are "
        "independent runs, number them in a 'run' column."
    )


def _differ(long: Long, rows: Ints, keys: list[Labels]) -> bool:
    """Whether ``by`` could still part these rows, if only by columns that nobody would suggest."""
    table = long.table
    unused = set(range(len(table.names))) - used_by(long.roles)
    others = [table.labels(at) for at in unused if table.holds_labels(at)]
    return not count_repeats([column.take(rows) for column in keys + others], len(rows))


def _retried(
    long: Long, keys: list[Labels], scored: Bools
) -> tuple[Pieces, list[dict[str, Any]]] | None:
    """Advice where keys repeat only because a run failed and was tried again."""
    table = long.table

    def unique(kept: Bools) -> bool:
        return not count_repeats([key.take(kept) for key in keys], int(kept.sum()))

    for at in sorted(set(range(len(table.names))) - used_by(long.roles)):
        if not table.holds_labels(at) or table.labels(at).size > 10:
            continue
        labels, name = table.labels(at), table.names[at]
        for code, label in enumerate(labels.of(slice(None))):
            kept = labels.codes == code
            finished = plain(label) in _FINISHED or (kept.any() and not scored[~kept].any())
            if isinstance(label, str) and finished and unique(kept):
                condition = f"{name}={label}"
                python = f"results[results[{shown(name)}] == {shown(label)}]"
                advice: Pieces = [
                    " Some runs did not finish and were tried again. Keep those that did with ",
                    Keyword("where", condition, python),
                    ".",
                ]
                return advice, [{"where": [condition]}]
    if not unique(scored) or len(long.roles["score"]) > 1:
        return None
    name = long.score_name
    dropped = Keyword("where", f"{name}!=", f"results.dropna(subset={shown(name)})")
    advice = [" Some runs failed and were tried again. Drop the failed ones with ", dropped, "."]
    return advice, [{"where": [dropped.value]}]


def _beside(way: Way, asked: list[Hashable]) -> Way:
    """A new ``by`` must keep the columns that it already names."""
    if "by" not in way.keywords or not asked:
        return way
    return way._replace(keywords=way.keywords | {"by": [*asked, *listed(way.keywords["by"])]})


def _offered(ways: Sequence[Way]) -> Iterator[str | Keyword]:
    for way in ways:
        yield f" {_CONDITIONS[way.role]}, use "
        yield from _spelled(way.keywords)
        yield "."


def _spelled(keywords: Mapping[str, Any]) -> Pieces:
    pieces: Pieces = []
    for name, value in keywords.items():
        pieces += [" and ", Keyword(name, value)]
    return pieces[1:]


def missing_columns(table: Table, named: Mapping[str, Any], roles: Roles) -> ResultsError:
    lacking = [role for role in ("algorithm", "score") if role not in roles]
    if not lacking and not keys_repeat(table, roles):
        return MissingColumnsError(
            "Each algorithm has one score, which cannot be tested: the results have no 'dataset' "
            "or 'fold' column, nor 'run' or 'item'. A test needs each algorithm's score on every "
            "item of the test set, every fold, several runs or several datasets."
        )
    problem = " or ".join(map(repr, lacking)) or "'dataset' or 'fold' column, nor a 'run' or 'item'"
    pieces: Pieces = [
        f"The results have no {problem} column. Their columns are "
        f"{listing(table.names, 12) or 'none'}."
    ]
    candidates = {role: _candidates(table, roles, role) for role in lacking or ["dataset"]}
    for role, columns in candidates.items():
        could = (
            f": it could be {listing((table.names[at] for at in columns), 8)}" if columns else ""
        )
        pieces += [f" Name the {role} with ", Keyword(role), f"{could}."]

    remedies = _completions(table, named, roles, candidates)[:_MOST_REMEDIES]
    for number, remedy in enumerate(remedies):
        pieces += ["; or " if number else " These would fit: ", *_spelled(remedy)]
    if remedies:
        pieces.append(".")
    if "score" in lacking and len(candidates["score"]) > 1:
        python = "" if table.from_file else "sigtest.from_wide(frame)"
        pieces += [" If each algorithm or dataset has its own column, use "]
        pieces += [Keyword("wide", True, python), "."]
        # Measures' names, or a tracker's, do not head the columns of a wide table.
        measured = any(suggested_role(table.names[at]) == "score" for at in candidates["score"])
        wide: list[dict[str, Any]] = [{"wide": True}]
        remedies = (
            remedies + wide
            if measured or (remedies and "algorithm" in remedies[0])
            else wide + remedies
        )
    if not table.from_file and any(name is not None for name in table.frame.index.names):
        pieces.append(" If labels are in the index, call reset_index().")
    return MissingColumnsError(*pieces, remedies=remedies)


def _candidates(table: Table, roles: Roles, role: str) -> list[int]:
    """The unused columns that could fill a role, the likeliest first."""
    unused = sorted(set(range(len(table.names))) - used_by(roles))
    suggested = {at: suggested_role(table.names[at]) for at in unused}
    if role == "score":
        columns = [at for at in unused if suggested[at] in (None, role) and table.holds_numbers(at)]
        return sorted(columns, key=lambda at: (suggested[at] is None, could_label(table, at)))
    columns = [at for at in unused if could_label(table, at)]
    if role == "algorithm":
        columns = [at for at in columns if role_of(table.names[at]) in (None, role)]
    return sorted(
        columns,
        key=lambda at: (suggested[at] != role, suggested[at] is not None, table.holds_numbers(at)),
    )


def _completions(
    table: Table, named: Mapping[str, Any], roles: Roles, candidates: Mapping[str, list[int]]
) -> list[dict[str, Any]]:
    """Sets of keywords under which every role is filled and no key repeats."""
    algorithms = [{"algorithm": table.names[at]} for at in candidates.get("algorithm", [])[:3]]
    scores = [{"score": table.names[at]} for at in candidates.get("score", [])[:2]]
    completions = []
    for algorithm in [{}] if "algorithm" in roles else algorithms:
        for score in [{}] if "score" in roles else scores:
            chosen = algorithm | score
            if len(set(chosen.values())) < len(chosen):
                continue
            trial = find_roles(table, {**named, **chosen})
            if keys_repeat(table, trial):
                completions += [
                    chosen | way.keywords
                    for columns in telling_columns(table, trial, ())[:2]
                    for way in ways_to_use(table, trial, {}, columns)
                ]
            elif trial.keys() & set(KEYS):
                completions.append(chosen)
    return completions
