"""Rows that hold no result although they seem to: placeholders, and runs that were tried again."""

import numpy as np
import pandas as pd

from sigtest.columns.labels import complete, count_repeats, numbered
from sigtest.columns.long import Long
from sigtest.columns.measures import is_auc, is_neutral


def without_uncomputed_auc(long: Long, by: tuple[int, ...]) -> Long:
    """An AUC of exactly 0 on all of an algorithm's folds is missing, as PyCaret writes it."""
    scores, labels = long.numbers["score"], long.labels
    if "metric" in labels and is_neutral(long.score_name):
        metrics = labels["metric"]
        auc = np.array([*map(is_auc, metrics.of(slice(None))), False])[metrics.codes]
    else:
        auc = np.array(is_auc(long.score_name))
    if not (zero := auc & (scores == 0)).any():
        return long
    scope = [labels[role] for role in ("algorithm", "dataset", "metric") if role in labels]
    cell, _ = numbered([*scope, *long.labels_in(by)], len(scores))
    zeros = np.bincount(cell, zero)
    uncomputed = (zeros > 1) & (zeros == np.bincount(cell, ~np.isnan(scores)))
    return long._replace(
        numbers=long.numbers | {"score": np.where(uncomputed[cell], np.nan, scores)}
    )


def without_retried_runs(long: Long, by: tuple[int, ...]) -> Long:
    """Drop each failed row whose key has another row, if every key is then unique."""
    keys = [labels for role, labels in long.labels.items() if role != "cluster"]
    keys += long.labels_in(by)
    failed = np.isnan(long.numbers["score"])
    if not failed.any() or count_repeats([key.take(~failed) for key in keys], int((~failed).sum())):
        return long
    cell, _ = numbered(keys, len(failed))
    completed_first = np.argsort(failed, kind="stable")
    again = pd.Index(cell[completed_first]).duplicated()[completed_first.argsort()]
    return long.take(~(again & complete(keys, len(failed))))


def without_unmeasured(long: Long) -> Long:
    """Where each measure has a column, a dataset with nothing in one was not measured by it."""
    if len(long.roles["score"]) < 2 or "dataset" not in long.labels:
        return long
    scored = ~np.isnan(long.numbers["score"])
    datasets = long.labels["dataset"].codes + 1
    cell, _ = numbered([long.labels["dataset"], long.labels["metric"]], len(scored))
    measured, attempted = (np.bincount(group, scored)[group] > 0 for group in (cell, datasets))
    return long.take(measured | ~attempted)
