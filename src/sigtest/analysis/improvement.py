"""The probability that a run of x beats a run of y."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis.aggregates import WILSON
from sigtest.analysis.board_records import BoardMethod, BoardNote, LeftOut
from sigtest.analysis.cells import notes, records
from sigtest.analysis.pairs import Pairs, against, pair_or_all
from sigtest.analysis.records import Procedure
from sigtest.analysis.scores import with_failures_as_worst
from sigtest.analysis.spans import board_method, check_over, why_no_interval
from sigtest.analysis.study import Study
from sigtest.data.boards import is_over_runs
from sigtest.data.duels import Duels, duels
from sigtest.data.pool import pool_of
from sigtest.stats.arrays import Floats, Ints, batches
from sigtest.stats.means import Means, sample_mean, share_interval, suite_mean

_IMPROVEMENT = Procedure("improvement", "probability of improvement", ("Agarwal et al. 2021",))
_FLAGS = ("over_runs", "unknown_ratio", "single_run")


def probability_of_improvement(
    study: Study, x: Hashable | None = None, y: Hashable | None = None, over: str = "auto"
) -> pd.DataFrame:
    check_over(over)
    study = with_failures_as_worst(study)
    experiment, pairs = study.experiment, _pairs(study, x, y)
    experiment.check_keys_meet(pairs.named)
    size = len(pairs.part)
    values, counts = np.full((3, size), np.nan), np.zeros((2, size), dtype=np.int64)
    flags = np.zeros((len(_FLAGS), size), dtype=bool)
    places = (experiment.lineup.place(pairs.part, side) for side in (pairs.x, pairs.y))
    for each in duels(pool_of(experiment), *places):
        numbers, first, datasets = np.unique(each.pair, return_index=True, return_counts=True)
        replicated = np.logical_and.reduceat(each.replicated, first)
        over_runs = is_over_runs(over, experiment.within, datasets, replicated)
        doubts = (np.logical_or.reduceat(v, first) for v in (each.unknown_ratio, each.single_run))
        flags[:, numbers] = over_runs, *doubts
        counts[:, numbers] = datasets, np.where(datasets > 1, datasets, each.units[first])
        for _, alike in batches(2 * datasets + over_runs):
            cells = first[alike, None] + np.arange(datasets[alike[0]])
            values[:, numbers[alike]] = _averaged(each, cells, over_runs[alike[0]], study.level)

    (datasets, n), (over_runs, unknown_ratio, single_run) = counts, flags
    conditions = why_no_interval(np.isnan(values[1]) & (n > 0), over_runs, unknown_ratio)
    conditions |= {
        BoardNote.NO_COMMON_DATASET: n == 0,
        BoardNote.SINGLE_RUN: single_run & over_runs,
    }
    left_out = np.bincount(experiment.dataset_part)[pairs.part] - datasets
    conditions |= {LeftOut(int(count)): left_out == count for count in np.unique(left_out) if count}
    columns = {
        **pairs.labels(study),
        **dict(zip(("probability", "ci_low", "ci_high"), values, strict=True)),
        "n": n,
        "method": _methods(study, pairs.part, over_runs=over_runs, several=datasets > 1),
        "note": notes(size, conditions),
    }
    return study.frame(pairs.part, columns)


def _pairs(study: Study, x: Hashable | None, y: Hashable | None) -> Pairs:
    if (x is None) == (y is None):
        return pair_or_all(study, x, y)
    if x is None:
        return against(study, study.code_of(y))
    others = against(study, study.code_of(x))
    return Pairs(others.part, others.y, others.x)


def _averaged(each: Duels, cells: Ints, over_runs: bool, level: float) -> Floats:
    shares = Means._make(values[cells] for values in each.shares)
    return np.array(
        share_interval(suite_mean(shares) if over_runs else sample_mean(shares.mean), level)
    )


def _methods(study: Study, part: Ints, **facts: Any) -> "pd.Index[Any]":
    def method(**facts: Any) -> BoardMethod:
        return board_method(study, _IMPROVEMENT, WILSON, **facts)

    experiment = study.experiment
    filled, higher_better = experiment.filled[part], experiment.higher_better[part]
    return records(method, filled=filled, higher_better=higher_better, **facts)
