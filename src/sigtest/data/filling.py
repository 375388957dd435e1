"""Runs that failed or are absent: counting them, and giving them a stand-in score."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sigtest.columns.labels import combine, examples_of
from sigtest.columns.rows import Rows
from sigtest.errors import Keyword, ResultsError
from sigtest.limits import check_cells
from sigtest.phrases import counted
from sigtest.stats.arrays import Bools, Floats, Ints, places_in, starts_of
from sigtest.stats.means import group_means

Roles = tuple[str, ...]


class Coverage(NamedTuple):
    """Counts of runs, for each algorithm of each part."""

    present: Ints
    failed: Ints
    absent: Ints


class _Grid(NamedTuple):
    """Each part's algorithms against its keys."""

    entry: Ints  # each row's algorithm in its part
    key: Ints
    entry_row: Ints  # an example of each
    key_row: Ints
    first_key: Ints  # of each entry's part
    keys: Ints  # how many that part has


def _grid(rows: Rows, roles: Roles) -> _Grid:
    (entry, entries), (key, keys) = rows.numbered("algorithm"), rows.numbered(*roles)
    entry_row, key_row, (part, _) = (
        examples_of(entry, entries),
        examples_of(key, keys),
        rows.numbered(),
    )
    widths, owner = np.bincount(part[key_row]), part[entry_row]
    return _Grid(entry, key, entry_row, key_row, starts_of(widths)[owner], widths[owner])


def count_runs(rows: Rows, roles: Roles) -> Coverage:
    grid, failed = _grid(rows, roles), np.isnan(rows.scores)
    entries = len(grid.keys)
    cell, cells = combine([(grid.entry, entries), (grid.key, len(grid.key_row))], len(failed))
    return Coverage(
        np.bincount(grid.entry[~failed], minlength=entries),
        np.bincount(grid.entry[failed], minlength=entries),
        grid.keys - np.bincount(grid.entry[examples_of(cell, cells)]),
    )


def completed(rows: Rows, roles: Roles) -> Rows:
    """With a failed run on each key of a part for which an algorithm has no row."""
    grid = _grid(rows, roles)
    check_cells(int(grid.keys.sum()), "A score for every algorithm on every key")
    listed = np.zeros(grid.keys.sum(), dtype=bool)
    listed[(starts_of(grid.keys) - grid.first_key)[grid.entry] + grid.key] = True
    entry = np.repeat(np.arange(len(grid.keys)), grid.keys)[~listed]
    key = grid.first_key[entry] + places_in(grid.keys)[~listed]
    given = np.arange(len(rows.scores))
    on_key = rows.take(np.append(given, grid.key_row[key]))
    of_algorithm = rows.take(np.append(given, grid.entry_row[entry]))
    own = {role: labels for role, labels in of_algorithm.keys.items() if role not in roles}
    scores = np.append(rows.scores, np.full(len(key), np.nan))
    return replace(on_key.with_keys(**own), scores=scores, origin=of_algorithm.origin)


def with_fallback(rows: Rows, fallback: Rows, roles: Roles) -> Rows:
    """Failed runs take the fallback's mean score on their key."""
    columns = zip(rows.codes(*roles), fallback.codes(*roles), strict=True)
    joined = [(np.append(ours, theirs), size) for (ours, size), (theirs, _) in columns]
    key, count = combine(joined, len(rows.scores) + len(fallback.scores))
    own, theirs = np.split(key, [len(rows.scores)])
    return _filled(rows, group_means(theirs, count, fallback.scores)[own])


def with_worst(rows: Rows, higher_better: Bools, roles: Roles) -> Rows:
    """Failed runs take the worst score on their key. ``higher_better`` is each row's."""
    (key, count), sign = rows.numbered(*roles), np.where(higher_better, 1.0, -1.0)
    worst = np.full(count, np.nan)
    np.fmin.at(worst, key, sign * rows.scores)
    return _filled(rows, sign * worst[key])


def refuse_gaps(rows: Rows, roles: Roles) -> None:
    """``rows`` are complete, so that every gap is a failed run."""
    if len(gaps := np.flatnonzero(np.isnan(rows.scores))):
        shown = [role for role in ("algorithm", *roles) if role in rows.keys]
        example = ", ".join(f"{role}={rows.label(role, gaps[0])}" for role in shown)
        raise ResultsError(
            f"{counted(len(gaps), 'run')} failed or had no row, such as {example}, and ",
            Keyword("missing", "refuse"),
            " allows none. Rerun them, or use ",
            Keyword("missing", "worst"),
            ", ",
            Keyword("missing", "drop"),
            " or ",
            Keyword("fallback"),
            ".",
        )


def _filled(rows: Rows, stand_ins: Floats) -> Rows:
    taken = np.isnan(rows.scores) & ~np.isnan(stand_ins)
    return replace(
        rows,
        scores=np.where(taken, stand_ins, rows.scores),
        filled=taken if rows.filled is None else taken | rows.filled,
    )
