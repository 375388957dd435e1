"""Performance profiles: the share of each algorithm's scores that beat each threshold."""

from typing import Any

import numpy as np

from sigtest.analysis.leaderboards.board import (
    AGARWAL,
    WILSON,
    aggregate_method,
    aggregated_parts,
    boards_of,
)
from sigtest.analysis.result_rows import ResultRows, objects, stack
from sigtest.designs.design import Procedure
from sigtest.errors import Keyword, ResultsError
from sigtest.notes import DatasetsLeftOut
from sigtest.options import Options
from sigtest.phrases import shown
from sigtest.scores.part import Part
from sigtest.stats.aggregates.intervals import share_interval
from sigtest.stats.arrays import Floats

_PROFILE = Procedure("profile", "share of scores better than the threshold", AGARWAL)
_PERCENTILES = np.linspace(0, 1, 101)


def profile(part: Part, options: Options, thresholds: Any = None, over: str = "auto") -> ResultRows:
    """A row for each algorithm and threshold. Each dataset weighs the same.

    Unset, the thresholds are the distinct percentiles of the scores.
    """
    [part] = aggregated_parts([part], over, options)
    given = None if thresholds is None else _checked(thresholds)
    [board] = boards_of([part], over)
    if board is None:
        raise ResultsError(
            "There is no dataset on which every algorithm has a score. Keep some that have one in "
            "common with ",
            Keyword("algorithms"),
            ", or fill the gaps with ",
            Keyword("missing", "worst"),
            ".",
        )
    scores = board.scores.as_list
    if given is None:
        given = np.unique(np.quantile(scores.values, _PERCENTILES, method="nearest"))
    sign = 1 if part.higher_better else -1
    intervals = []
    for threshold in given:
        better = sign * (scores.values - threshold) > scores.tolerance
        share = board.of_values(better * 1.0).mean(options["significance_level"])
        intervals.append(share_interval(share, options["significance_level"]))
    shares, low, high = np.transpose(intervals, (1, 2, 0)).reshape(3, -1)

    left_out = part.scores.n_datasets - board.scores.n_datasets
    method = aggregate_method(part, _PROFILE, board.design, options, interval=WILSON)
    columns = {
        "algorithm": part.algorithms[board.algorithms].repeat(len(given)),
        "threshold": np.tile(given, len(board.algorithms)),
        "share": shares,
        "ci_low": low,
        "ci_high": high,
        "method": objects([method] * len(shares)),
        "note": objects([(DatasetsLeftOut(left_out),) if left_out else ()] * len(shares)),
    }
    return stack([part], [columns])


def _checked(thresholds: Any) -> Floats:
    values = np.asarray(thresholds)
    if values.dtype.kind not in "fiu" or not values.size or not np.isfinite(values).all():
        raise ResultsError(
            Keyword("thresholds"),
            f" takes numbers in the scores' own units, such as [0.5, 1], not {shown(thresholds)}.",
        )
    return np.unique(values).astype(np.float64)
