"""The design of an experiment, and what was done to its scores."""

from enum import IntEnum
from typing import NamedTuple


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
