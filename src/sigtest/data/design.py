"""The design of an experiment, and what was done to its scores."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sigtest.columns.labels import Labels, merged
from sigtest.columns.rows import Rows
from sigtest.errors import Keyword, ResultsError
from sigtest.stats.arrays import Ints

LARGEST_SUITE = 9  # with more datasets, a verdict about datasets like them is within reach


class Design(IntEnum):
    """What the evidence consists of, and so what a verdict is about."""

    DATASETS = 0  # each dataset's mean is one unit: the verdict is about datasets like these
    SUITE = 1  # a few fixed datasets, with their own runs or items: it is about these datasets
    FOLDS = 2  # of one dataset, paired by label, with shared training data
    RUNS = 3  # on one dataset, independent and not paired
    ITEMS = 4  # of one dataset, paired, perhaps in clusters and scored by several runs


class Preparation(NamedTuple):
    """What was done to one part's scores before any test."""

    kept: int | None = None  # algorithms, where only some were asked for
    fallback: str | None = None
    missing: str = "auto"
    filled: int = 0  # runs that took the fallback's score, or the worst
    across_metrics: bool = False
    normalized: str | None = None  # "relative", "minmax" or "anchors"


PAIRED_BY = {
    Design.DATASETS: ("dataset",),
    Design.FOLDS: ("dataset", "repeat", "fold"),
    Design.RUNS: ("dataset",),
    Design.ITEMS: ("dataset", "cluster", "item"),
}
"""The keys that mean the same for every algorithm, by the design of one dataset."""


def read_design(rows: Rows, *, sized: bool) -> tuple[Rows, Design]:
    """The design within each dataset, and the rows with the keys that it has.

    ``sized``: the sizes of the training and test sets are known.
    """
    idle = set(rows.splitting) - {"dataset", "repeat"}
    if rows.keys.keys() & {"run", "item"}:
        idle |= {role for role in ("run", "fold") if _is_constant(rows.keys.get(role))}
    keys = rows.keys.keys() - idle
    if keys <= {"algorithm", "dataset", "cluster"}:
        return rows, Design.DATASETS
    rows = rows.with_keys(**dict.fromkeys(idle))
    if {"item", "fold"} <= keys:
        raise ResultsError(
            "There are both items and folds. Items of different folds were scored by models that "
            "share training data, so they are not independent. Average the items of each fold "
            "first; or, if one model scored them all, leave the folds out with ",
            Keyword("fold", None),
            ".",
        )
    if "item" in keys:
        return rows, Design.ITEMS
    if "run" not in keys:
        return rows, Design.FOLDS
    if "fold" in keys or sized:
        return rows.with_keys(run=None, repeat=_runs_as_repeats(rows)), Design.FOLDS
    return rows, Design.RUNS


def replicate_of(rows: Rows, design: Design) -> str:
    """What a dataset holds several of, in the user's word."""
    if design is Design.FOLDS:
        return "fold" if "fold" in rows.keys else "repeat"
    return {Design.RUNS: "run", Design.ITEMS: "item"}.get(design, "")


def _is_constant(labels: Labels | None) -> bool:
    return labels is not None and bool((labels.codes == labels.codes[0]).all())


def _runs_as_repeats(rows: Rows) -> Labels:
    if "repeat" not in rows.keys:
        return rows.keys["run"]
    return merged([rows.keys["run"], rows.keys["repeat"]], len(rows.scores))


def counters(codes: Ints) -> Labels:
    """Labels that are their own codes."""
    numbers = np.arange(codes.max() + 1)
    return Labels(codes, numbers, numbers, [])
