"""Runs that failed (a row with no score) or are absent (no row): counting them, and filling them.

Each function takes the rows of one part, and the ``keys`` that every algorithm should have.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sigtest.columns.labels import combine, examples_of
from sigtest.columns.rows import Rows
from sigtest.errors import Keyword, ResultsError
from sigtest.phrases import counted
from sigtest.scores.scores import is_not_binary
from sigtest.stats.arrays import Floats, Ints, group_means

Keys = tuple[str, ...]


class Coverage(NamedTuple):
    """Counts of each algorithm's runs."""

    present: Ints
    failed: Ints
    absent: Ints


def count_runs(rows: Rows, keys: Keys, algorithms: Ints) -> Coverage:
    """The coverage of the algorithms that have these codes."""
    codes, size = rows.keys["algorithm"].codes, rows.keys["algorithm"].size

    def count(some: Ints) -> Ints:
        return np.bincount(some, minlength=size)[algorithms]

    failed = np.isnan(rows.scores)
    keys_listed = count(codes[examples_of(*rows.numbered("algorithm", *keys))])
    _, all_keys = rows.numbered(*keys)
    return Coverage(count(codes[~failed]), count(codes[failed]), all_keys - keys_listed)


def with_absent_as_failed(rows: Rows, keys: Keys) -> Rows:
    """Add a row with no score for each algorithm on each key for which it has none."""
    algorithm, algorithms = rows.numbered("algorithm")
    key, key_count = rows.numbered(*keys)
    listed = np.zeros((algorithms, key_count), dtype=bool)
    listed[algorithm, key] = True
    absent_algorithm, absent_key = np.nonzero(~listed)

    # A new row copies its key from one old row, and its other labels from one of its algorithm's.
    old = np.arange(len(rows.scores))
    by_key = rows.take(np.append(old, examples_of(key, key_count)[absent_key]))
    by_algorithm = rows.take(np.append(old, examples_of(algorithm, algorithms)[absent_algorithm]))
    others = {role: labels for role, labels in by_algorithm.keys.items() if role not in keys}
    scores = np.append(rows.scores, np.full(len(absent_key), np.nan))
    return replace(by_key.with_keys(**others), scores=scores, origin=by_algorithm.origin)


def with_fallback(rows: Rows, fallback: Rows, keys: Keys) -> Rows:
    """Give each failed run the fallback's mean score on its key."""
    columns = zip(rows.codes(*keys), fallback.codes(*keys), strict=True)
    joined = [(np.append(ours, theirs), size) for (ours, size), (theirs, _) in columns]
    key, count = combine(joined, len(rows.scores) + len(fallback.scores))
    own_key, fallback_key = np.split(key, [len(rows.scores)])
    means = group_means(fallback_key, count, fallback.scores)
    if fallback.tolerance is None:
        return _filled(rows, means[own_key], None)
    tolerance = group_means(fallback_key, count, fallback.tolerance)
    return _filled(rows, means[own_key], tolerance[own_key])


def with_worst(
    rows: Rows, higher_better: bool, keys: Keys, limits: tuple[float, float], *, shared_scale: bool
) -> Rows:
    """Give each failed run the worse of the worst score on its key and its algorithm's own worst.

    Its own is that on the same dataset or, where it has none there, on any that shares the scale.
    A failed item is simply wrong where the scores are 0 or 1, or a share with known ``limits``.
    """
    sign = 1.0 if higher_better else -1.0
    gains = sign * rows.scores

    def lowest(*roles: str) -> Floats:
        group, count = rows.numbered(*roles)
        least = np.full(count, np.nan)
        np.fmin.at(least, group, gains)
        return least[group]

    if not is_not_binary(rows.scores).any():
        limits = 0, 1
    if "item" in keys and limits in ((0, 1), (0, 100)):
        worst = np.where(np.isnan(lowest("dataset")), np.nan, limits[0 if higher_better else 1])
    else:
        own = lowest("algorithm", "dataset")
        if shared_scale:
            own = np.where(np.isnan(own), lowest("algorithm"), own)
        on_key = lowest(*keys)
        worst = sign * np.where(own < on_key, own, on_key)
    tolerance = None
    if rows.tolerance is not None:
        dataset, datasets = rows.numbered("dataset")
        tolerance = group_means(dataset, datasets, rows.tolerance)[dataset]
    return replace(_filled(rows, worst, tolerance), failed=np.isnan(rows.scores) & ~np.isnan(worst))


def refuse_failed_runs(rows: Rows, keys: Keys, where: str) -> None:
    if len(failed := np.flatnonzero(np.isnan(rows.scores))):
        roles = [role for role in ("algorithm", *keys) if role in rows.keys]
        example = ", ".join(f"{role}={rows.label(role, failed[0])}" for role in roles)
        raise ResultsError(
            f"{counted(len(failed), 'run')} failed or had no row{where}, such as {example}, and ",
            Keyword("missing", "refuse"),
            " allows none. Rerun them, or use ",
            Keyword("missing", "worst"),
            ", ",
            Keyword("missing", "drop"),
            " or ",
            Keyword("fallback"),
            ".",
        )


def _filled(rows: Rows, substitutes: Floats, tolerance: Floats | None) -> Rows:
    """Put in a substitute for each failed run. Rescaled scores bring their own ``tolerance``."""
    taken = np.isnan(rows.scores) & ~np.isnan(substitutes)
    if rows.tolerance is not None and tolerance is not None:
        rows = replace(rows, tolerance=np.where(taken, tolerance, rows.tolerance))
    return replace(
        rows,
        scores=np.where(taken, substitutes, rows.scores),
        filled=taken if rows.filled is None else taken | rows.filled,
    )
