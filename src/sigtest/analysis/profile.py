"""The share of each algorithm's runs that are better than each threshold."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis.aggregates import WILSON
from sigtest.analysis.board_records import LeftOut
from sigtest.analysis.cells import records
from sigtest.analysis.records import Procedure
from sigtest.analysis.scores import with_failures_as_worst
from sigtest.analysis.spans import board_method, check_over
from sigtest.analysis.study import Study
from sigtest.data.boards import Board, find_boards
from sigtest.data.pool import pool_of
from sigtest.errors import Keyword, ResultsError
from sigtest.phrases import shown
from sigtest.stats.arrays import Floats
from sigtest.stats.means import share_interval

_PROFILE = Procedure(
    "profile", "share of scores better than the threshold", ("Agarwal et al. 2021",)
)
_PERCENTILES = np.linspace(0, 1, 101)


def profile(study: Study, thresholds: Any = None, over: str = "auto") -> pd.DataFrame:
    """Rows go by part, algorithm and threshold. Each dataset weighs the same.

    Unset, the thresholds are the distinct percentiles of each part's scores.
    """
    check_over(over)
    given = None if thresholds is None else _checked(thresholds)
    study = with_failures_as_worst(study)
    boards, _, left_out, _ = find_boards(pool_of(study.experiment), over)
    if not boards:
        raise ResultsError(
            "There is no dataset on which every algorithm has a score. Keep some that have one in "
            "common with ",
            Keyword("algorithms"),
            ", or fill the gaps with ",
            Keyword("missing", "worst"),
            ".",
        )
    rows = pd.concat([_rows(study, board, given) for board in boards]).sort_index(kind="stable")
    lost = left_out[rows.index.to_numpy()]
    return rows.assign(note=records(lambda n: (LeftOut(n),) if n else (), n=lost))


def _checked(thresholds: Any) -> Floats:
    values = np.asarray(thresholds)
    if values.dtype.kind not in "fiu" or not values.size or not np.isfinite(values).all():
        raise ResultsError(
            Keyword("thresholds"),
            f" takes numbers in the scores' own units, such as [0.5, 1], not {shown(thresholds)}.",
        )
    return np.unique(values).astype(np.float64)


def _rows(study: Study, board: Board, given: Floats | None) -> pd.DataFrame:
    experiment, kind, pool = study.experiment, board.kind, board.pool
    part = pool.cell // (kind.algorithms * kind.datasets)
    thresholds = _percentiles(board) if given is None else np.tile(given, (len(board.parts), 1))
    distinct = np.diff(thresholds, prepend=-np.inf) > 0
    values = np.empty((3, len(board.parts), kind.algorithms, thresholds.shape[1]))
    sign = 1 if kind.higher_better else -1
    for column in np.flatnonzero(distinct.any(axis=0)):
        better = sign * (pool.scores - thresholds[part, column]) > pool.noise
        values[..., column] = share_interval(board.overall(better * 1.0), study.level)
    owner, algorithm, step = np.nonzero(np.broadcast_to(distinct[:, None], values.shape[1:]))
    place = board.places[owner * kind.algorithms + algorithm]
    method = partial(
        board_method,
        *(study, _PROFILE, WILSON),
        over_runs=kind.over_runs,
        several=kind.datasets > 1,
        higher_better=kind.higher_better,
    )
    columns = {
        "algorithm": experiment.algorithms.take(experiment.lineup.algorithm[place]),
        "threshold": thresholds[owner, step],
        **dict(zip(("share", "ci_low", "ci_high"), values[:, owner, algorithm, step], strict=True)),
        "method": records(method, filled=experiment.filled[board.parts[owner]]),
    }
    return study.frame(board.parts[owner], columns)


def _percentiles(board: Board) -> Floats:
    ends = np.cumsum(board.pool.sizes.reshape(len(board.parts), -1).sum(axis=1))
    parts = np.split(board.pool.scores, ends[:-1])
    return np.array([np.quantile(scores, _PERCENTILES, method="nearest") for scores in parts])
