"""The refusal of a frame that lacks a column, with keywords that were tried on the data."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from sigtest.data.columns import KEYS, Roles, plain, role_of, unused_columns
from sigtest.data.labels import count_repeats
from sigtest.data.roles import find_roles, key_columns
from sigtest.data.table import Table
from sigtest.data.telling import (
    STAGES,
    could_label,
    keywords_of,
    suggested_role,
    telling_columns,
    ways_to_use,
)
from sigtest.errors import Keyword, Pieces, ResultsError, spelled
from sigtest.phrases import listing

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
