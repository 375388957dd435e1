"""An experiment's scores as labelled tables. Their ``part`` arrays say whose each row is."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sigtest.columns.rows import KEY_ORDER
from sigtest.data.alignment import Aligned, align
from sigtest.data.design import Design
from sigtest.data.experiment import Experiment
from sigtest.limits import check_cells
from sigtest.stats.arrays import Floats, Ints, places_in
from sigtest.stats.estimates import Runs


class Wide(NamedTuple):
    part: Ints
    keys: "dict[str, pd.Index[Any]]"
    scores: Floats  # a column for each algorithm


class Dataset(NamedTuple):
    """``algorithms × replicates`` scores. Unpaired runs are padded with NaN."""

    number: int
    scores: Floats
    noise: Floats
    clusters: Ints
    runs: Runs


def wide_means(experiment: Experiment) -> Wide:
    part = experiment.dataset_part
    scores = _by_algorithm(experiment.aligned, experiment.means.values, part)
    return Wide(part, _unsplit(experiment, {"dataset": experiment.datasets}), scores)


def wide_scores(experiment: Experiment) -> Wide:
    """Every score, under its own labels."""
    aligned, rows = experiment.aligned, experiment.prepared.rows
    if aligned.rows is not rows:
        aligned = align(rows, aligned.precision)
    keys = {role: labels.of(labels.codes) for role, labels in aligned.column_keys.items()}
    scores = _by_algorithm(aligned, aligned.scores, aligned.column_part)
    return Wide(aligned.column_part, _unsplit(experiment, keys), scores)


def long_scores(experiment: Experiment) -> tuple[Ints, dict[str, Any]]:
    """Each row's part, and the prepared rows' columns in the order of their keys."""
    rows = experiment.prepared.rows.in_order()
    keys = {role: rows.keys[role] for role in ("algorithm", *KEY_ORDER) if role in rows.keys}
    columns = {role: labels.of(labels.codes) for role, labels in keys.items()}
    filled = {} if rows.filled is None else {"filled": rows.filled}
    return rows.numbered()[0], {**columns, "score": rows.scores, **rows.sizes, **filled}


def complete_datasets(experiment: Experiment, part: int) -> Iterator[Dataset]:
    """The datasets on which every algorithm with a score in the part has some to compare."""
    means, aligned, items = experiment.means, experiment.aligned, experiment.items
    slots = np.flatnonzero(means.totals[:, part])
    algorithms = experiment.lineup.algorithm[experiment.lineup.first[part] + slots]
    for number in range(means.first[part], means.first[part] + means.size[part]):
        columns = means.start[number] + np.arange(means.width[number])
        scored, clusters = aligned.scored[slots[:, None], columns], np.cumsum(items.opens[columns])
        kept = scored.any(axis=0) if experiment.within is Design.RUNS else scored.all(axis=0)
        if kept.any() and scored.any(axis=1).all():
            at = slots[:, None], columns[kept]
            runs = items.runs(np.full(len(slots), number), algorithms)
            yield Dataset(number, aligned.scores[at], aligned.noise[at], clusters[kept], runs)


def _unsplit(experiment: Experiment, keys: dict[str, Any]) -> dict[str, Any]:
    splitting = experiment.prepared.rows.splitting
    return {role: labels for role, labels in keys.items() if role not in splitting}


def _by_algorithm(aligned: Aligned, table: Floats, part: Ints) -> Floats:
    """A ``slots × columns`` table, with columns in these parts, as ``columns × algorithms``."""
    lineup = aligned.lineup
    if lineup.full:
        return table[:-1].T.copy()
    check_cells(len(part) * lineup.algorithms, "A table with a column for each algorithm")
    cells = np.full((len(part), lineup.algorithms), np.nan)
    column, slot = (
        np.repeat(np.arange(len(part)), lineup.sizes[part]),
        places_in(lineup.sizes[part]),
    )
    cells[column, lineup.algorithm[lineup.first[part[column]] + slot]] = table[slot, column]
    return cells
