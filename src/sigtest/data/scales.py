"""The scale of each dataset's scores, and ways to put all datasets on one."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sigtest.columns.labels import examples_of
from sigtest.columns.rows import Rows
from sigtest.data.reduction import averaged
from sigtest.errors import Keyword, ResultsError
from sigtest.phrases import listing
from sigtest.stats.arrays import Bools, Floats, Ints
from sigtest.stats.means import group_means
from sigtest.stats.noise import DOUBLE_PRECISION, noise_of

SHARED_WITHIN = 10.0  # typical scores within this factor of each other are on one scale


class _Means(NamedTuple):
    """Each algorithm's mean on each dataset where it has a score."""

    dataset: Ints
    mean: Floats
    datasets: int  # over all parts


def _dataset_means(rows: Rows) -> _Means:
    rows = rows.in_order()
    # An item or a run counts once, however many samples it has.
    keys = rows.keys.keys()
    if "repeat" in keys and keys & {"item", "run"}:
        rows, _ = averaged(rows, "repeat", DOUBLE_PRECISION)
    if {"item", "run"} <= keys:
        rows, _ = averaged(rows, "run", DOUBLE_PRECISION)
    cell, cells = rows.numbered("dataset", "algorithm")
    dataset, count = rows.numbered("dataset")
    means = group_means(cell, cells, rows.scores)
    known = ~np.isnan(means)
    return _Means(dataset[examples_of(cell, cells)][known], means[known], count)


def typical_scores(rows: Rows) -> Floats:
    """For each dataset, the mean over algorithms of |their mean|; NaN for 0 or for no score."""
    dataset, mean, count = _dataset_means(rows)
    typical = group_means(dataset, count, np.abs(mean))
    return np.where(typical > 0, typical, np.nan)


def relative(rows: Rows, precision: float) -> Rows:
    typical = np.nan_to_num(typical_scores(rows), nan=1.0)[rows.numbered("dataset")[0]]
    return rescaled(rows, np.zeros_like(typical), typical, precision)


def minmax(rows: Rows, higher_better: Bools, precision: float) -> Rows:
    """0 for the worst algorithm's mean on each dataset and 1 for the best; 0.5 if all are level."""
    (owner, mean, count), (dataset, _) = _dataset_means(rows), rows.numbered("dataset")
    lowest, highest = np.full((2, count), np.nan)
    np.fmin.at(lowest, owner, mean)
    np.fmax.at(highest, owner, mean)
    lowest, highest = lowest[dataset], highest[dataset]
    level = highest - lowest <= noise_of(lowest, precision) + noise_of(highest, precision)
    worst, best = np.where(higher_better, (lowest, highest), (highest, lowest))
    rows = rescaled(rows, worst, np.where(level, np.inf, best - worst), precision)
    return replace(rows, scores=rows.scores + 0.5 * level)


def rescaled(rows: Rows, zero: Floats, span: Floats, precision: float) -> Rows:
    scores = (rows.scores - zero) / span + 0.0
    noise = noise_of(rows.scores, precision) / np.abs(span) + noise_of(scores, DOUBLE_PRECISION)
    return replace(rows, scores=scores, noise=noise)


def read_anchors(rows: Rows, anchors: pd.DataFrame) -> tuple[Floats, Floats]:
    """For each row, the scores that become 0 and 1."""
    if anchors.shape[1] == 3:
        anchors = anchors.set_index(anchors.columns[0])
    numeric = all(dtype.kind in "fiu" for dtype in anchors.dtypes)
    if anchors.shape[1] != 2 or not numeric or not anchors.index.is_unique:
        raise _misfit(
            "needs a row for each dataset, named by its index, and two columns of numbers: the "
            f"scores that become 0 and 1. Its columns are {listing(anchors.columns)}"
        )
    if "dataset" not in rows.keys:
        raise _misfit("names datasets, but the results have no dataset column")
    labels = rows.keys["dataset"]
    names: pd.Index[Any] = labels.of(slice(None))
    # A file's labels are text, even where they look like numbers.
    by_text = anchors.set_axis(anchors.index.map(str))
    zero, one = by_text.reindex(names.map(str)).to_numpy(np.float64, na_value=np.nan).T
    unusable = np.unique(labels.codes[~(np.isfinite(one - zero) & (one != zero))[labels.codes]])
    if len(unusable):
        raise _misfit(f"lacks two different scores for the datasets {listing(names[unusable])}")
    return zero[labels.codes], one[labels.codes]


def _misfit(problem: str) -> ResultsError:
    return ResultsError("The table given as ", Keyword("normalize"), f" {problem}.")
