"""The records that leave an analysis beside its frames. ``present`` puts them into words.

In a frame that leaves, the index is the number of each row's part, the cells of ``method`` are
records such as ``Method``, and those of ``note`` are tuples of ``Note`` and the like.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

import pandas as pd

from sigtest.data.design import Design, Preparation

OUTCOMES = ("x_better", "equivalent", "y_better")


class Note(StrEnum):
    """Something to know about one row."""

    TOO_FEW_SHARED = auto()  # no verdict
    UNKNOWN_RATIO = auto()  # no verdict
    TOO_FEW_UNITS = auto()  # even a clean sweep would not be significant
    NO_MEDIAN_INTERVAL = auto()
    FAILURES_COUNTED = auto()  # p_adjusted counts the better one's failed datasets as losses
    RANKS_DISAGREE = auto()  # with the mean
    FIRST_FOLD_DISAGREES = auto()
    DATASETS_DISAGREE = auto()  # most datasets of a suite go against its mean
    MIXED_SCALES = auto()  # an amount in the scores' units, across datasets of different scales
    NO_VARIANCE = auto()
    UNCORRECTED = auto()  # a named test takes folds for independent
    DEPENDENT_ITEMS = auto()  # a named test ignores clusters or runs
    SINGLE_RUN = auto()  # items by runs, where one side has only one run
    UNSCORED_LEFT_OUT = auto()
    PERFECTLY_ADDITIVE = auto()
    BOUND_BY_PAIRS = auto()  # an omnibus p was raised to that of the clearest pair
    BEYOND_MARGIN = auto()
    INCONCLUSIVE = auto()
    REPEATS_CANNOT_HELP = auto()
    TOO_SMALL_TO_DETECT = auto()
    NOT_CONVERGED = auto()
    HAS_FAILED_RUNS = auto()


class PublishedP(NamedTuple):
    """The note of a guarded TIE that the published test would call significant."""

    p_value: float
    p_adjusted: float


@dataclass(frozen=True)
class Procedure:
    """A test or correction as a reader knows it."""

    name: str  # as an option
    title: str
    sources: tuple[str, ...]  # such as "Nadeau and Bengio 2003"


@dataclass(frozen=True, eq=False)
class Method:
    """How a row was got. Rows that were got alike share one."""

    test: Procedure
    design: Design
    replicate: str  # what a dataset holds: "fold", "repeat", "run", "item", or "" for one score
    level: float
    preparation: Preparation
    higher_better: bool | None = None  # None where the direction plays no part
    relative: bool = False  # scales differ, so each dataset was divided by its typical score
    ratio: float | None = None  # test/train, for a corrected test; NaN where it is unknown
    assumed_folds: int = 0  # this many bare folds were taken for one k-fold run
    clustered: bool = False  # the error allows for clusters of items
    over_runs: bool = False  # and for the runs that scored them
    every_fold: bool = False  # across datasets, from their folds and not their means alone
    on_ranks: bool = False
    signed: bool = True  # the statistic changes its sign where x and y are swapped
    alternative: str = "two-sided"
    median: bool = False  # the interval is that of diff_median
    common_units: int | None = None  # a post-hoc test: the units that every algorithm has
    critical_difference: float | None = None  # in mean rank, for a test that has one
    adjusted_for: int | None = None  # the test itself adjusts for all pairs of so many algorithms
    correction: Procedure | None = None  # the one named "none" has no sources
    family_size: int = 0
    tie_correction: bool | None = None
    draws: int | None = None  # with the seed, for a test that may sample
    seed: int | None = None
    may_be_exact: bool = False  # it samples only where it cannot enumerate
    rope: float | None = None
    margin: float | None = None
    power: float | None = None
    rivals: int | None = None  # ``best``: the one-sided p was multiplied by this many


@dataclass(frozen=True)
class Part:
    """What was measured in one part: one metric, and one value of each ``by`` column."""

    labels: dict[Hashable, Hashable]
    measure: Hashable
    higher_better: bool
    design: Design
    replicate: str  # as in Method
    algorithms: int
    datasets: int  # with any score
    replicates: tuple[int, int]  # the fewest and most that an algorithm has on a dataset
    items: int  # over all its datasets; 0 in other designs
    clusters: int
    runs: tuple[int, int]  # the fewest and most independent runs; (0, 0) where there are none
    shared_scale: bool  # if not, a raw average over datasets means little
    preparation: Preparation
    level: float


@dataclass(frozen=True)
class Findings:
    """All that a report, style or plot shows. A frame that was not asked for is None.

    Each has the columns of the public method of its name, and rows in the order of the parts.
    """

    parts: list[Part]
    baselines: list[Hashable]  # of each part: the baseline, else the focus, else the best ranked
    focus: Hashable | None
    pairs: pd.DataFrame  # all pairs
    ranking: pd.DataFrame
    coverage: pd.DataFrame
    versus: pd.DataFrame | None = None  # the others against the focus, as a family of their own
    suite: pd.DataFrame | None = None  # suite_t's pairs, where the general test has few datasets
    omnibus: pd.DataFrame | None = None
    best: pd.DataFrame | None = None
    leaderboard: pd.DataFrame | None = None
    # A row for each dataset and algorithm: dataset, algorithm, measure, higher_better, mean, std,
    # n, best, and significance, method and note against the baseline.
    datasets: pd.DataFrame | None = None
    # A row for each score of a part with one dataset, and each dataset mean of the others. None
    # for a part's items. Any of dataset, repeat, fold and run; then algorithm and score.
    scores: pd.DataFrame | None = None


class Posterior(NamedTuple):
    """One pair's posterior, for drawing: a curve for a t-test, else draws of the three shares."""

    row: pd.DataFrame  # that of ``bayes``
    curve: pd.DataFrame | None  # difference, density; one row where there is no variance
    shares: pd.DataFrame | None  # a column for each of OUTCOMES
