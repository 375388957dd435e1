"""Giving each row its part and its key, and refusing rows that cannot be told apart."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sigtest.columns import schema
from sigtest.columns.labels import Labels, count_repeats, numbered
from sigtest.columns.long import Long
from sigtest.columns.names import KEYS, find_column, listed, no_such_column, plain
from sigtest.columns.refusals import offered, repeated_keys
from sigtest.columns.roles import key_columns
from sigtest.columns.rows import Rows
from sigtest.columns.schema import UnsplitError, refuse_empty_labels
from sigtest.columns.suggestions import could_label, suggested_role, ways_to_use
from sigtest.errors import Keyword, Pieces, ResultsError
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
    long: Long, named: Mapping[str, Any], splits: tuple[Split, ...], *, unique_keys: bool
) -> Rows:
    """Give each row its part and its key, and refuse rows that cannot be told apart.

    ``unique_keys`` says that the schema found no repeated key, even without the splits.
    """
    labels: dict[Any, Labels] = dict(long.labels)
    for name, source in splits:
        if isinstance(source, int):
            labels[source] = long.table.labels(source).take(long.origin)
            refuse_empty_labels(long, name, labels[source].codes < 0)
    needless = _needless_roles(long, named, labels, splits) if splits else set()
    if not unique_keys:
        _refuse_collisions(long, labels, splits)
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
    keys = {role: labels[role] for role in long.labels if role not in ("metric", *needless)}
    return Rows(
        parts={name: labels[source] for name, source in splits},
        keys=keys,
        splitting=frozenset(keys.keys() & {source for _, source in splits}),
        scores=scores[rows],
        sizes={role: values[rows] for role, values in long.numbers.items() if role != "score"},
        origin=long.origin[rows],
    )


def _needless_roles(
    long: Long, named: Mapping[str, Any], labels: Mapping[Any, Labels], splits: tuple[Split, ...]
) -> set[str]:
    """The roles that are not needed after all.

    A column of runs or items that the user did not name was given its role only because keys
    repeated. It loses that role if the keys are unique within each part of ``by``.
    """
    unasked = {role for role in ("run", "item") if role in labels and role not in named}
    sources = {source for _, source in splits}
    if not unasked or not sources - {"metric"} or not labels.keys() & set(KEYS) - unasked:
        return set()
    if "item" in unasked:
        unasked.add("cluster")
    kept = [at for key, at in labels.items() if key in sources or key not in {*unasked, "cluster"}]
    return set() if count_repeats(kept, len(long.origin)) else unasked


def _refuse_collisions(long: Long, labels: Mapping[Any, Labels], splits: tuple[Split, ...]) -> None:
    keys = [column for key, column in labels.items() if key != "cluster"]
    repeats = count_repeats(keys, len(long.origin))
    parts = [labels[source] for _, source in splits if isinstance(source, int)]
    if "cluster" in labels and len(rows := schema.item_in_two_clusters(labels, parts)):
        raise _two_clusters_error(long, rows, renumbered=repeats > 0)
    if repeats:
        by = {source: name for name, source in splits if isinstance(source, int)}
        asked = [name for name, source in splits if source != "metric"]
        raise repeated_keys(long, by, asked)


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
    remedy = {"item": both, "cluster": both[0]}
    return schema.UnsplitError(
        f"{cause} If each cluster numbers its own items, use ",
        *(Keyword("item", both), " and ", Keyword("cluster", both[0]), "."),
        remedies=[remedy],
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


def refuse_pooled_runs(long: Long, splits: tuple[Split, ...]) -> None:
    """Refuse runs that an unused column, such as a setting, divides into equal groups.

    Where each row has its own run label, no key repeats, so nothing else would show that the rows
    come from different experiments.
    """
    table, roles = long.table, long.roles
    if long.labels["run"].size < len(table):
        return
    by = {source: name for name, source in splits if isinstance(source, int)}
    others = {role: at for role, at in roles.items() if role != "run"}
    keys = [*key_columns(table, others), *map(table.labels, by)]
    cells = numbered(keys, len(table))[1]
    for at in long.unused:
        if at in by or suggested_role(table.names[at]) == "run" or not could_label(table, at):
            continue
        counts = np.bincount(numbered([*keys, table.labels(at)], len(table))[0])
        even = len(counts) == cells * table.labels(at).size and counts.min() == counts.max()
        # With one row for each label, the column may just count the runs.
        if even and counts[0] > 1:
            run, asked = long.name_of("run"), [name for name, at in splits if at != "metric"]
            offers, remedies = offered(table, roles, ways_to_use(table, roles, by, (at,)), asked)
            pieces: Pieces = [
                f"Each row has its own {shown(run)}, and each algorithm's rows differ in "
                f"{shown(table.names[at])} too.",
                *offers,
                " If they are all runs of one experiment, use ",
                *(Keyword("run", run), "."),
            ]
            raise UnsplitError(*pieces, remedies=[*remedies, {"run": run}])
