"""What an interval spans, and what its row says where there is none."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from sigtest.analysis.board_records import BoardMethod, BoardNote
from sigtest.analysis.records import Procedure
from sigtest.analysis.study import Study
from sigtest.data.design import Design
from sigtest.errors import check_choice
from sigtest.stats.arrays import Bools
from sigtest.stats.means import Interval

_ROUNDING = 1e-12  # of a fit or a long sum, as a share of its result


def check_over(over: object) -> None:
    check_choice("over", over, ("auto", "datasets", "runs"))


def without_zero_width(values: Interval) -> tuple[Interval, Bools]:
    """Scores that happen to agree do not make an estimate certain. Also gives where they did."""
    flat = values.high - values.low <= _ROUNDING * np.abs(values.estimate)
    low, high = (np.where(flat, np.nan, ends) for ends in (values.low, values.high))
    return Interval(values.estimate, low, high), flat


def why_no_interval(
    unknown: Bools, over_runs: Bools, unknown_ratio: Bools
) -> dict[Hashable, Bools]:
    """The notes of the rows whose error is ``unknown``."""
    return {
        BoardNote.ONE_DATASET: unknown & ~over_runs,
        BoardNote.UNKNOWN_RATIO: unknown & over_runs & unknown_ratio,
        BoardNote.ONE_SCORE: unknown & over_runs & ~unknown_ratio,
    }


def board_method(
    study: Study,
    aggregate: Procedure,
    interval: Procedure | None,
    *,
    over_runs: bool,
    several: bool,
    filled: int,
    higher_better: bool,
    **particulars: Any,
) -> BoardMethod:
    """``several``: the estimate is over more than one dataset."""
    experiment = study.experiment
    fixed = Design.SUITE if several or experiment.within is Design.DATASETS else experiment.within
    return BoardMethod(
        aggregate,
        interval,
        fixed if over_runs else Design.DATASETS,
        experiment.replicate,
        study.level,
        experiment.preparation(filled),
        higher_better,
        clustered=experiment.within is Design.ITEMS and experiment.items.clustered,
        over_runs=experiment.runs is not None,
        **particulars,
    )
