"""Giving each row its part and its key, and refusing rows that cannot be told apart."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sigtest.columns import schema
from sigtest.columns.grouping import Reading
from sigtest.columns.labels import Labels, count_repeats
from sigtest.columns.long import Long
from sigtest.columns.names import KEYS, find_column, listed, no_such_column, plain
from sigtest.columns.questions.repeated_keys import repeated_keys
from sigtest.columns.rows import Rows
from sigtest.columns.schema import UnsplitError, refuse_empty_labels
from sigtest.errors import Answer, Keyword, ResultsError
from sigtest.phrases import listing, shown
from sigtest.stats.arrays import Ints


class Split(NamedTuple):
    """A column that splits the analysis into parts."""

    name: Hashable
    source: str | int  # a role, or the position of a column that has none


def splits_of(long: Long, named: Mapping[str, Any], by: Any) -> tuple[Split, ...]:
    """The metric, then the ``by`` columns. A role's name stands for its column."""
    splits: dict[str | int, Hashable] = {}
    for name in listed(by):
        source = _source(long, name)
        if source in ("algorithm", "score"):
            raise ResultsError(
                Keyword("by", name),
                " would leave nothing to compare within a part. Split by the dataset, or by a "
                "column that describes the experiment.",
            )
        splits.setdefault(source, name)
    # With by="measure", where that column holds the metrics, the result calls it "measure" too.
    asked = "metric" not in named and plain(splits.get("metric", "metric")) != "metric"
    if "metric" in long.labels and not asked:
        splits = {"metric": None, **splits} | {"metric": "metric"}
    if len(set(splits.values())) < len(splits):
        raise ResultsError(
            Keyword("by", "metric"), " has the name of a column of the result. Rename that column."
        )
    return tuple(Split(name, source) for source, name in splits.items())


def asked_by(splits: tuple[Split, ...]) -> list[Hashable]:
    """The names that ``by=`` was given."""
    return [name for name, source in splits if source != "metric"]


def _source(long: Long, name: Hashable) -> str | int:
    """The role that a ``by`` name stands for, or else the position of its column."""
    position, role = find_column(long.table.names, name), plain(name)
    if role in {*long.labels, "score"} and position in (None, *long.roles.get(role, ())):
        return role
    if position is None:
        raise no_such_column(long.table.names, name, "by")
    if position in long.roles["score"]:
        return "score"
    return next(
        (role for role, at in long.roles.items() if at == (position,) and role in long.labels),
        position,
    )


def keyed_rows(
    long: Long, reading: Reading, splits: tuple[Split, ...], *, unique_keys: bool
) -> Rows:
    """Give each row its part and its key, and refuse rows that cannot be told apart.

    ``unique_keys`` says that the schema found no repeated key, even without the splits.
    """
    labels: dict[Any, Labels] = dict(long.labels)
    for name, source in splits:
        if isinstance(source, int):
            labels[source] = long.table.labels(source).take(long.origin)
            refuse_empty_labels(long, name, labels[source].codes < 0)
    if not unique_keys:
        _refuse_collisions(long, reading, labels, asked_by(splits))
    scores = long.numbers["score"]
    if typed_twice := schema.name_typed_two_ways(labels, ~np.isnan(scores)):
        source, (first, second) = typed_twice
        name = long.table.names[source] if isinstance(source, int) else long.name_of(source)
        raise ResultsError(
            f"{shown(first)} and {shown(second)} in the column {shown(name)} fill each other's "
            "gaps, so they look like one name typed two ways. Spell them alike, or give them "
            "clearly different names."
        )
    rows: Ints | slice = slice(None)
    if any(column.codes.min() < 0 for column in labels.values()):
        labels, rows = _labelled_rows(labels)
    if not len(scores[rows]):
        raise ResultsError("Every run failed or lacks its labels, so there is nothing to compare.")
    keys = {role: labels[role] for role in long.labels if role != "metric"}
    return Rows(
        parts={name: labels[source] for name, source in splits},
        keys=keys,
        splitting=frozenset(keys.keys() & {source for _, source in splits}),
        scores=scores[rows],
        sizes={role: values[rows] for role, values in long.numbers.items() if role != "score"},
        origin=long.origin[rows],
    )


def _refuse_collisions(
    long: Long, reading: Reading, labels: Mapping[Any, Labels], asked: list[Hashable]
) -> None:
    keys = [column for key, column in labels.items() if key != "cluster"]
    repeats = count_repeats(keys, len(long.origin))
    parts = long.labels_in(reading.by)
    if "cluster" in labels and len(rows := schema.item_in_two_clusters(labels, parts)):
        raise _two_clusters_error(long, rows, renumbered=repeats > 0)
    if repeats or labels.keys().isdisjoint(KEYS):
        raise repeated_keys(reading, asked)


def _two_clusters_error(long: Long, rows: Ints, *, renumbered: bool) -> ResultsError:
    items, clusters = long.labels["item"], long.labels["cluster"]
    cause = (
        f"The item {shown(items.of(items.codes[rows])[0])} is in two clusters, "
        f"{listing(clusters.of(clusters.codes[rows]))} ({long.table.where(long.origin[rows])}), "
        "but an item belongs to one."
    )
    if not renumbered:
        return ResultsError(f"{cause} Correct the column {shown(long.name_of('cluster'))}.")
    both = [long.name_of("cluster"), *(long.table.names[at] for at in long.roles["item"])]
    return UnsplitError.asking(
        f"{cause} Why does its label recur?",
        [
            Answer("each cluster numbers its own items", {"item": both, "cluster": both[0]}),
            Answer("the clusters are separate experiments", {"by": both[0], "cluster": None}),
        ],
    )


def _labelled_rows(labels: dict[Any, Labels]) -> tuple[dict[Any, Labels], Ints]:
    """The rows that have all their labels, and those labels. Only a failed run can lack a label.

    One that lacks just its metric has failed for every metric of its dataset, or of the frame.
    """
    codes = pd.DataFrame({key: column.codes for key, column in labels.items()})
    labelled = codes[(codes >= 0).all(axis=1)].reset_index()
    if "metric" in labels:
        others = codes.drop(columns="metric")
        failed = others[(others >= 0).all(axis=1) & (codes["metric"] < 0)].reset_index()
        scope = [key for key in labels if key == "dataset" or isinstance(key, int)]
        metrics = labelled[[*scope, "metric"]].drop_duplicates()
        known = [failed.merge(metrics, on=scope)] if scope else []
        unknown = failed[~failed["index"].isin(known[0]["index"])] if scope else failed
        everywhere = unknown.merge(metrics[["metric"]].drop_duplicates(), how="cross")
        both = pd.concat([labelled, *known, everywhere], ignore_index=True)
        keys = [key for key in labels if key != "cluster"]
        labelled = both[(both.index < len(labelled)) | ~both.duplicated(keys)]
    kept = {key: column._replace(codes=labelled[key].to_numpy()) for key, column in labels.items()}
    return kept, labelled["index"].to_numpy()
