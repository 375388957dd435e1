"""The records of leaderboards, profiles and the probability of improvement."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

from sigtest.analysis.records import Procedure
from sigtest.data.design import Design, Preparation


class BoardNote(StrEnum):
    """Why a row has no estimate or no interval, or what else to know of it."""

    NO_SCORE = auto()
    NO_COMMON_DATASET = auto()
    NO_RIVAL = auto()
    ONE_DATASET = auto()
    ONE_SCORE = auto()
    UNKNOWN_RATIO = auto()
    SINGLE_RUN = auto()  # of items, where other algorithms have several
    NO_SPREAD = auto()
    BASELINE = auto()  # its value is fixed by definition
    CLEAN_SWEEP = auto()  # an Elo gap that the data do not bound
    SCALES_DIFFER = auto()


class LeftOut(NamedTuple):
    datasets: int


class Lacks(NamedTuple):
    """Folds or items that other algorithms have a score for."""

    scores: int
    replicate: str


@dataclass(frozen=True, eq=False)
class BoardMethod:
    """How an estimate and its interval were got."""

    aggregate: Procedure
    interval: Procedure | None  # None where there was nothing to aggregate
    design: Design  # DATASETS where the interval is over datasets
    replicate: str
    level: float
    preparation: Preparation
    higher_better: bool  # of the scores
    clustered: bool = False
    over_runs: bool = False  # the error allows for the runs that scored the items
    baseline: str | None = None  # where the aggregate depends on it
    ceiling: float | None = None  # a gain was turned into the error ``ceiling − score``
