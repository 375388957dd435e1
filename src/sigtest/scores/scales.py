"""The scale of each dataset's scores, and the ways to put all datasets on one scale.

This works on rows and not on the table, because it must also serve a table too sparse to lay out.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sigtest.columns.labels import examples_of
from sigtest.columns.rows import Rows
from sigtest.errors import Keyword, ResultsError
from sigtest.phrases import listing
from sigtest.stats.arrays import Floats, Ints, group_means
from sigtest.stats.tolerance import DOUBLE_PRECISION, tolerance_of


def typical_scores(unit_rows: Rows) -> Floats:
    """For each dataset, the mean over algorithms of |their mean|; NaN for 0 or for no score."""
    means, dataset, datasets = _algorithm_means(unit_rows)
    typical = group_means(dataset, datasets, np.abs(means))
    return np.where(typical > 0, typical, np.nan)


def relative(rows: Rows, unit_rows: Rows, precision: float) -> Rows:
    """Divide each score by the typical score of its dataset."""
    dataset, _ = rows.numbered("dataset")
    typical = np.nan_to_num(typical_scores(unit_rows), nan=1.0)
    return rescaled(rows, 0.0, typical[dataset], precision)


def minmax(rows: Rows, unit_rows: Rows, higher_better: bool, precision: float) -> Rows:
    """Make the worst algorithm's mean on each dataset 0 and the best 1; 0.5 if all tie."""
    means, dataset_of_mean, datasets = _algorithm_means(unit_rows)
    lowest, highest = np.full((2, datasets), np.nan)
    np.fmin.at(lowest, dataset_of_mean, means)
    np.fmax.at(highest, dataset_of_mean, means)
    tied = highest - lowest <= tolerance_of(lowest, precision) + tolerance_of(highest, precision)
    worst, best = (lowest, highest) if higher_better else (highest, lowest)
    span = np.where(tied, np.inf, best - worst)
    dataset, _ = rows.numbered("dataset")
    rows = rescaled(rows, worst[dataset], span[dataset], precision)
    return replace(rows, scores=rows.scores + 0.5 * tied[dataset])


def rescaled(rows: Rows, zero: Floats | float, span: Floats, precision: float) -> Rows:
    """``(score − zero) / span``, with a tolerance that carries over that of the original."""
    scores = (rows.scores - zero) / span + 0.0  # adding 0 turns −0 into 0
    original = tolerance_of(rows.scores, precision) / np.abs(span)
    return replace(rows, scores=scores, tolerance=original + tolerance_of(scores, DOUBLE_PRECISION))


def read_anchors(rows: Rows, anchors: pd.DataFrame) -> tuple[Floats, Floats]:
    """For each row, the scores that become 0 and 1, from the table given as ``normalize``."""
    if anchors.shape[1] == 3:
        anchors = anchors.set_index(anchors.columns[0])
    numeric = all(dtype.kind in "fiu" for dtype in anchors.dtypes)
    if anchors.shape[1] != 2 or not numeric or not anchors.index.is_unique:
        raise _unusable_anchors(
            "needs a row for each dataset, named by its index, and two columns of numbers: the "
            f"scores that become 0 and 1. Its columns are {listing(anchors.columns)}"
        )
    if "dataset" not in rows.keys:
        raise _unusable_anchors("names datasets, but the results have no dataset column")
    labels = rows.keys["dataset"]
    names: pd.Index[Any] = labels.of(slice(None))
    # A file's labels are text, even where they look like numbers.
    by_text = anchors.set_axis(anchors.index.map(str))
    zero, one = by_text.reindex(names.map(str)).to_numpy(np.float64, na_value=np.nan).T
    usable = np.isfinite(one - zero) & (one != zero)
    if len(lacking := np.unique(labels.codes[~usable[labels.codes]])):
        datasets = listing(names[lacking])
        raise _unusable_anchors(f"lacks two different scores for the datasets {datasets}")
    return zero[labels.codes], one[labels.codes]


def _unusable_anchors(problem: str) -> ResultsError:
    return ResultsError("The table given as ", Keyword("normalize"), f" {problem}.")


def _algorithm_means(unit_rows: Rows) -> tuple[Floats, Ints, int]:
    """Each algorithm's mean on each of its datasets, the dataset of each mean, and their number."""
    rows = unit_rows.in_order()
    group, groups = rows.numbered("dataset", "algorithm")
    dataset, datasets = rows.numbered("dataset")
    return group_means(group, groups, rows.scores), dataset[examples_of(group, groups)], datasets
