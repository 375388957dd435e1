"""One score for each run or item: samples are averaged, and runs lose their labels."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sigtest.columns.labels import examples_of
from sigtest.columns.rows import KEY_ORDER, Rows
from sigtest.data.design import Design, counters
from sigtest.stats.arrays import Ints, places_in, quotient
from sigtest.stats.estimates import Runs
from sigtest.stats.means import group_means
from sigtest.stats.noise import denoised


class Reduced(NamedTuple):
    rows: Rows
    runs: Runs | None  # items by runs: for each row, the runs of its algorithm on its dataset


def reduce(rows: Rows, within: Design, precision: float) -> Reduced:
    if within not in (Design.RUNS, Design.ITEMS):
        return Reduced(rows, None)
    if "repeat" in rows.keys:
        rows, _ = averaged(rows.in_order(), "repeat", precision)
    if within is Design.RUNS:
        return Reduced(_in_order_of_score(rows), None)
    if "run" not in rows.keys:
        return Reduced(rows, None)
    rows = rows.in_order()
    items, item = averaged(rows, "run", precision)
    # Taking off each item's mean keeps a run that lacks the hard items from looking better.
    residuals = rows.scores - items.scores[item]
    run, runs = rows.numbered("dataset", "algorithm", "run")
    cell, cells = items.numbered("dataset", "algorithm")
    means, owner = group_means(run, runs, residuals), cell[item[examples_of(run, runs)]]
    n = np.bincount(owner[~np.isnan(means)], minlength=cells)
    noise = group_means(cell, cells, items.noise_at(precision))
    # In units of the noise, squares neither overflow nor vanish.
    offsets = quotient(means - group_means(owner, cells, means)[owner], noise[owner])
    squares = group_means(owner, cells, np.where(np.isnan(means), np.nan, offsets**2))
    std = denoised(noise * np.sqrt(squares * n / np.maximum(n - 1, 1)), noise)
    return Reduced(items, Runs(std[cell], n[cell]))


def averaged(rows: Rows, role: str, precision: float) -> tuple[Rows, Ints]:
    """The mean over one role's labels, and which of the new rows each old one went into."""
    rows = rows.with_keys(**{role: None})
    group, count = rows.numbered("algorithm", *KEY_ORDER)
    scores, noise = (
        group_means(group, count, values) for values in (rows.scores, rows.noise_at(precision))
    )
    return replace(rows.take(examples_of(group, count)), scores=scores, noise=noise), group


def _in_order_of_score(rows: Rows) -> Rows:
    """Runs numbered from the lowest score, so that nothing can depend on their own labels."""
    cell, _ = rows.numbered("dataset", "algorithm")
    ordered = rows.take(np.lexsort((rows.scores, cell)))
    return ordered.with_keys(run=counters(places_in(np.bincount(cell))))
