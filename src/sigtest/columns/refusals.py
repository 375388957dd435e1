"""The refusals of a missing column and of repeated keys, with keywords that would mend them."""

import re
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from sigtest.columns.labels import Labels, count_repeats, merged
from sigtest.columns.long import Long
from sigtest.columns.names import KEYS, Roles, listed, plain, role_of, unused_columns
from sigtest.columns.roles import find_roles, key_columns
from sigtest.columns.schema import RepeatedKeysError, UnsplitError, repeated
from sigtest.columns.suggestions import (
    STAGES,
    Way,
    could_label,
    keywords_of,
    suggested_role,
    telling_columns,
    ways_to_use,
)
from sigtest.columns.table import Table
from sigtest.errors import Keyword, Pieces, ResultsError, spelled
from sigtest.phrases import counted, listing, shown
from sigtest.stats.arrays import Bools

_MOST_REMEDIES = 4
_PATHS = ("folder", "file")  # a folder, or else a file, for each algorithm is the commonest layout
_NUMBERED = re.compile(r"((fold|run|seed|rep|repeat|split|resample)\W?_?)?\d+")


class MissingColumnsError(ResultsError):
    """A required role has no column."""


def missing_columns(table: Table, named: Mapping[str, Any], roles: Roles) -> ResultsError:
    lacking = [role for role in ("algorithm", "score") if role not in roles]
    if not lacking and not _keys_repeat(table, roles):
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
    # Algorithms, datasets or folds head the columns of a wide table, and measures do not.
    scores = candidates.get("score", [])
    numbered = [at for at in scores if _NUMBERED.fullmatch(plain(table.names[at]))]
    unmeasured = [at for at in scores if suggested_role(table.names[at]) is None]
    remedies: list[dict[str, Any]] = []
    if len(numbered) < 2:
        remedies = _completions(table, named, roles, candidates)[:_MOST_REMEDIES]
        pieces += _offers(table, candidates, remedies)
    if len(numbered) > 1 or len(unmeasured) > 1:
        python = "" if table.from_file else "sigtest.from_wide(frame)"
        pieces += [" If each algorithm, dataset or fold has its own column, use "]
        pieces += [Keyword("wide", True, python), "."]
        likeliest = len(unmeasured) == len(scores) and _on_one_scale(table, scores)
        remedies.insert(0 if likeliest else len(remedies), {"wide": True})
    if not table.from_file and any(name is not None for name in table.frame.index.names):
        pieces.append(" If labels are in the index, call reset_index().")
    return MissingColumnsError(*pieces, remedies=remedies)


def _offers(
    table: Table, candidates: Mapping[str, list[int]], remedies: list[dict[str, Any]]
) -> Pieces:
    pieces: Pieces = []
    for role, columns in candidates.items():
        names = listing((table.names[at] for at in columns), 8)
        pieces += [f" Name the {role} with ", Keyword(role)]
        offered = len(columns) == 1 and any(role in remedy for remedy in remedies)
        pieces.append(f" (it could be {names})." if names and not offered else ".")
    for number, remedy in enumerate(remedies):
        pieces += ["; or " if number else " These would fit: ", *spelled(remedy)]
    return [*pieces, "."] if remedies else pieces


def _on_one_scale(table: Table, columns: list[int]) -> bool:
    sizes = [np.abs(table.numbers(at)) for at in columns]
    medians = [np.nanmedian(size) for size in sizes if not np.isnan(size).all()]
    return bool(max(medians, default=0) <= 3 * min(medians, default=0))


def _keys_repeat(table: Table, roles: Roles) -> bool:
    return count_repeats(key_columns(table, roles), len(table)) > 0


def _candidates(table: Table, roles: Roles, role: str) -> list[int]:
    """The unused columns that could fill a role, the likeliest first."""
    unused = unused_columns(table.names, roles)
    suggested = {at: suggested_role(table.names[at]) for at in unused}
    if role == "score":
        columns = [at for at in unused if suggested[at] in (None, role) and table.holds_numbers(at)]
        return sorted(columns, key=lambda at: (suggested[at] is None, could_label(table, at)))
    columns = [at for at in unused if could_label(table, at)]
    paths = []
    if role == "algorithm":
        columns = [at for at in columns if _could_name_algorithms(table, at)]
        paths = [at for name in _PATHS for at in columns if table.names[at] == name]
    own = [at for at in columns if suggested[at] == role]
    columns.sort(key=lambda at: (suggested[at] is not None, table.holds_numbers(at)))
    return list(dict.fromkeys(own + paths + columns))


def _could_name_algorithms(table: Table, at: int) -> bool:
    name, fractional = table.names[at], table.column(at).dtype.kind == "f"
    return role_of(name) in (None, "algorithm") and plain(name) not in STAGES and not fractional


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
            if _keys_repeat(table, trial):
                completions += [
                    chosen | keywords_of(table, trial, way)
                    for columns in telling_columns(table, trial, ())[:2]
                    for way in ways_to_use(table, trial, (), columns)
                ]
            elif trial.keys() & set(KEYS):
                completions.append(chosen)
    return completions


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
