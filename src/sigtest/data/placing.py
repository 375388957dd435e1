"""Give each row its place: its part and its key."""

from collections.abc import Hashable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from sigtest.data import collisions
from sigtest.data.columns import find_column, no_such_column, plain
from sigtest.data.labels import Labels, combine, encode
from sigtest.data.results import Results, column_at
from sigtest.data.rows import Rows
from sigtest.data.schema import empty_labels
from sigtest.errors import ResultsError
from sigtest.stats.arrays import Ints

Splits: TypeAlias = tuple[tuple[Hashable, int], ...]


def splits_of(results: Results, by: Any) -> Splits:
    """The metric, then the ``by`` columns. A role's name stands for its column."""
    names, roles = results.names, results.roles
    splits: dict[int, Hashable] = {roles["metric"]: "metric"} if "metric" in roles else {}
    for name in [] if by is None else by if pd.api.types.is_list_like(by) else [by]:
        position = find_column(names, name)
        position = roles.get(plain(name)) if position is None else position
        if position is None:
            raise no_such_column(names, name, "by")
        if position in (roles["algorithm"], roles["score"]):
            raise ResultsError(
                f'by="{name}" would leave nothing to compare within a part. Split by the '
                "dataset, or by a column that describes the experiment."
            )
        if position not in splits and name in splits.values():
            raise ResultsError(
                f'by="{name}" has the name of a column of the result. Rename that column.'
            )
        splits.setdefault(position, name)
    return tuple((name, position) for position, name in splits.items())


def place(results: Results, splits: Splits) -> Rows:
    labels, rows = _placed(results, _with_splits(results, splits))
    origin = np.arange(len(results.scores))[rows]
    if not len(origin):
        raise ResultsError("Every run failed or lacks its labels, so there is nothing to compare.")
    collisions.refuse_lookalikes(results, labels, results.scores[rows])
    cells, count = combine([(at.codes, at.size) for at in labels.values()], len(origin))
    if count < len(origin):
        raise collisions.duplicate_keys(results, list(labels), cells, rows)
    keys = {role: i for role, i in results.roles.items() if i in labels and role != "metric"}
    splitting = {position for _, position in splits}
    return Rows(
        parts={name: labels[position] for name, position in splits},
        keys={role: labels[position] for role, position in keys.items()},
        splitting=frozenset(role for role, position in keys.items() if position in splitting),
        scores=results.scores[rows],
        sizes={role: values[rows] for role, values in results.sizes.items()},
        origin=origin,
    )


def _with_splits(results: Results, splits: Splits) -> dict[int, Labels]:
    labels = dict(results.labels)
    for name, position in splits:
        if position not in labels:
            labels[position] = encode(column_at(results.frame, results.names, position))
            empty = (labels[position].codes < 0) & ~np.isnan(results.scores)
            if empty.any():
                raise ResultsError(empty_labels(name, results.frame.index[empty]))
    return labels


def _placed(results: Results, labels: dict[int, Labels]) -> tuple[dict[int, Labels], Ints | slice]:
    """The rows that have a place, and their labels. Only a failed run can lack a label.

    One that lacks just its metric has failed for every metric of its dataset, or of the frame.
    """
    if all(column.codes.min() >= 0 for column in labels.values()):
        return labels, slice(None)
    codes = pd.DataFrame({position: column.codes for position, column in labels.items()})
    placed = codes[(codes >= 0).all(axis=1)].reset_index()
    if (metric := results.roles.get("metric")) is not None:
        others = codes.drop(columns=[metric])
        failed = others[(others >= 0).all(axis=1) & (codes[metric] < 0)].reset_index()
        within = {results.roles.get(role) for role in ("algorithm", "repeat", "fold", "metric")}
        scope = [position for position in labels if position not in within]
        metrics = placed[[*scope, metric]].drop_duplicates()
        known = [failed.merge(metrics, on=scope)] if scope else []
        unknown = failed[~failed["index"].isin(known[0]["index"])] if scope else failed
        everywhere = unknown.merge(metrics[[metric]].drop_duplicates(), how="cross")
        both = pd.concat([placed, *known, everywhere], ignore_index=True)
        placed = both[(both.index < len(placed)) | ~both.duplicated(list(labels))]
    kept = {i: column._replace(codes=placed[i].to_numpy()) for i, column in labels.items()}
    return kept, placed["index"].to_numpy()
