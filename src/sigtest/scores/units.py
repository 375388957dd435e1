"""What each dataset holds several of, and the step down to one score for each such unit."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sigtest.columns.labels import Labels, examples_of, merged
from sigtest.columns.rows import KEY_ORDER, Rows
from sigtest.errors import Keyword, ResultsError
from sigtest.stats.arrays import Ints, group_means, positions_within


class UnitRows(NamedTuple):
    """A row for each algorithm on each unit, and the column of the table that it goes into."""

    rows: Rows
    column: Ints
    columns: int
    # Where several runs scored each item: their own rows, and which of ``rows`` each is part of.
    runs: tuple[Rows, Ints] | None


def find_unit(rows: Rows, *, sized: bool) -> tuple[Rows, str]:
    """The unit, and the rows with only the keys that play a part in it.

    The unit is "fold", "repeat", "run" or "item", or "" where a dataset has one score. ``sized``
    says that the sizes of the training and test sets are known, which makes runs resamples.
    """
    idle = set(rows.splitting) - {"dataset", "repeat"}
    if rows.keys.keys() & {"run", "item"}:
        idle |= {role for role in ("run", "fold") if _is_constant(rows.keys.get(role))}
    keys = rows.keys.keys() - idle
    if keys <= {"algorithm", "dataset", "cluster"}:
        return rows, ""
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
        return rows, "item"
    if "run" in keys and not ("fold" in keys or sized):
        return rows, "run"
    if "run" in keys:
        rows = rows.with_keys(run=None, repeat=_runs_as_repeats(rows))
    return rows, "fold" if "fold" in keys else "repeat"


def shared_keys(unit: str) -> tuple[str, ...]:
    """The keys whose labels mean the same for every algorithm. Those of runs never do."""
    if unit == "item":
        return "dataset", "cluster", "item"
    return ("dataset", "repeat", "fold") if unit in ("fold", "repeat") else ("dataset",)


def one_row_per_unit(rows: Rows, unit: str, precision: float) -> UnitRows:
    """Average the repeated samples of each run or item, and then the runs that scored each item."""
    runs = None
    if unit in ("run", "item") and "repeat" in rows.keys:
        rows, _ = _averaged_over(rows.in_order(), "repeat", precision)
    if unit == "run":
        rows = _runs_in_order_of_score(rows)
    elif unit == "item" and "run" in rows.keys:
        by_run = rows.in_order()
        rows, item = _averaged_over(by_run, "run", precision)
        runs = by_run, item
    return UnitRows(rows, *rows.numbered(*KEY_ORDER), runs)


def _averaged_over(rows: Rows, role: str, precision: float) -> tuple[Rows, Ints]:
    """The mean over one role's labels, and which of the new rows each old one went into."""
    rows = rows.with_keys(**{role: None})
    group, count = rows.numbered("algorithm", *KEY_ORDER)
    means = replace(
        rows.take(examples_of(group, count)),
        scores=group_means(group, count, rows.scores),
        tolerance=group_means(group, count, rows.tolerance_at(precision)),
    )
    return means, group


def _runs_in_order_of_score(rows: Rows) -> Rows:
    """Number the runs from the lowest score, so that their own labels never pair them."""
    group, _ = rows.numbered("dataset", "algorithm")
    codes = positions_within(np.bincount(group))
    numbers = np.arange(codes.max() + 1)
    ordered = rows.take(np.lexsort((rows.scores, group)))
    return ordered.with_keys(run=Labels(codes, numbers, numbers, []), run_label=ordered.keys["run"])


def _is_constant(labels: Labels | None) -> bool:
    return labels is not None and bool((labels.codes == labels.codes[0]).all())


def _runs_as_repeats(rows: Rows) -> Labels:
    if "repeat" not in rows.keys:
        return rows.keys["run"]
    return merged([rows.keys["run"], rows.keys["repeat"]], len(rows.scores))
