"""Scores laid out once, by key, as algorithms × observed (part, dataset, repeat, fold) columns."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from sigtest.data import collisions
from sigtest.data.columns import KEYS
from sigtest.data.labels import Labels, combine, encode, examples_of
from sigtest.data.results import Results, column_at
from sigtest.data.schema import empty_labels
from sigtest.errors import ResultsError
from sigtest.phrases import listing, shown, suggestion
from sigtest.stats.arrays import Bools, Floats, Ints, starts_of

MOST_CELLS = 200_000_000

Splits: TypeAlias = tuple[tuple[Hashable, int], ...]
"""The name and position of each column that splits the analysis into parts."""


@dataclass(frozen=True)
class Aligned:
    """Columns run in key order, so each part, and each dataset within it, is one stretch.

    An *entry* is one algorithm in one part. Its *slot* is its row: parts reuse the rows, so that
    parts with different algorithms cost nothing extra. A *block* is one dataset in one part.
    """

    results: Results
    parts: "dict[Hashable, pd.Index[Any]]"  # each part's label, for each splitting column
    algorithm_labels: Labels
    entry_part: Ints
    entry_algorithm: Ints
    entrants: Ints  # the number of entries in each part
    column_part: Ints
    column_keys: dict[str, Labels]
    block_start: Ints
    listed: Bools  # the cells that have a row, with a score or without
    cells: Ints
    rows: Ints | slice  # of the frame, one for each of the cells

    def spread(self, values: Floats) -> Floats:
        """A column of the frame in this layout, with NaN in the cells that have no row."""
        table = np.full(self.listed.shape, np.nan)
        table.ravel()[self.cells] = values[self.rows]
        return table

    @cached_property
    def algorithms(self) -> "pd.Index[Any]":
        return self.algorithm_labels.of(slice(None))

    @cached_property
    def scores(self) -> Floats:
        return self.spread(self.results.scores)

    @cached_property
    def scored(self) -> Bools:
        return ~np.isnan(self.scores)

    @cached_property
    def filled(self) -> Floats:
        return np.where(self.scored, self.scores, 0.0)

    @cached_property
    def first_entry(self) -> Ints:
        return starts_of(self.entrants)

    @cached_property
    def entry_slot(self) -> Ints:
        return np.arange(len(self.entry_part)) - self.first_entry[self.entry_part]

    @cached_property
    def part_start(self) -> Ints:
        return np.searchsorted(self.column_part, np.arange(len(self.entrants)))

    @cached_property
    def part_width(self) -> Ints:
        return np.bincount(self.column_part)

    @cached_property
    def block_width(self) -> Ints:
        width: Ints = np.append(self.block_start[1:], len(self.column_part)) - self.block_start
        return width

    def tally(self, cells: Bools) -> Ints:
        """How many of these cells each slot has in each part."""
        return np.add.reduceat(cells, self.part_start, axis=1, dtype=np.int64)

    def slots_of(self, algorithms: Ints | int) -> Ints:
        """The slot of an algorithm, or of one for each part, in each part; −1 where it has none."""
        wanted = np.broadcast_to(algorithms, self.entrants.shape)
        found = self.entry_algorithm == wanted[self.entry_part]
        slots = np.full(len(self.entrants), -1)
        slots[self.entry_part[found]] = self.entry_slot[found]
        return slots

    def code_of(self, algorithm: Hashable) -> int:
        known = self.algorithms.tolist()
        if algorithm not in known:
            raise ResultsError(
                f"There is no algorithm {shown(algorithm)}.{suggestion(algorithm, known)} "
                f"The algorithms are {listing(known, 12)}."
            )
        return known.index(algorithm)

    def labels_at(self, role: str, columns: Ints) -> "pd.Index[Any]":
        """The dataset, repeat or fold of some columns. A frame with no dataset column has "all"."""
        if role not in self.column_keys:
            return pd.Index(["all"]).repeat(len(columns))
        labels = self.column_keys[role]
        return labels.of(labels.codes[columns])


def align(results: Results, splits: Splits) -> Aligned:
    """Pair the scores by key, refusing keys that repeat and names that were typed two ways."""
    roles = results.roles
    labels, rows = _placed(results, _with_splits(results, splits))
    algorithm = labels[roles["algorithm"]]
    size = len(algorithm.codes)
    if not size:
        raise ResultsError("Every run failed or lacks its labels, so there is nothing to compare.")
    collisions.refuse_lookalikes(results, labels, results.scores[rows])

    splitting = [position for _, position in splits]
    keys = list(dict.fromkeys(splitting + [roles[key] for key in KEYS if key in roles]))
    column, width = combine([(labels[i].codes, labels[i].size) for i in keys], size)
    examples = examples_of(column, width)
    by_column = {i: labels[i]._replace(codes=labels[i].codes[examples]) for i in keys}
    opens_part = _changes([by_column[i] for i in splitting], width)
    datasets = [by_column[roles["dataset"]]] if "dataset" in roles else []
    column_part = np.cumsum(opens_part) - 1

    count = int(column_part[-1]) + 1
    if count == 1:
        entry_algorithm: Ints = np.arange(algorithm.size)
        entry_part, slot = np.zeros_like(entry_algorithm), algorithm.codes
    else:
        part = column_part[column]
        entry, entries = combine([(part, count), (algorithm.codes, algorithm.size)], size)
        examples = examples_of(entry, entries)
        entry_part, entry_algorithm = part[examples], algorithm.codes[examples]
        slot = entry - starts_of(np.bincount(entry_part))[part]
    entrants = np.bincount(entry_part)

    height = int(entrants.max())
    if height * width > MOST_CELLS:
        raise ResultsError(
            f"{height:,} algorithms × {width:,} distinct keys make {height * width:,} cells, over "
            f"the limit of {MOST_CELLS:,}. Check that the algorithms share their dataset and fold "
            "labels, or analyse fewer at a time."
        )
    cells = np.multiply(slot, width, dtype=np.int64)
    cells += column
    listed = np.zeros((height, width), dtype=bool)
    listed.ravel()[cells] = True
    if np.count_nonzero(listed) < size:
        raise collisions.duplicate_keys(results, list(labels), cells, rows)

    return Aligned(
        results=results,
        parts={name: by_column[i].of(by_column[i].codes[opens_part]) for name, i in splits},
        algorithm_labels=algorithm,
        entry_part=entry_part,
        entry_algorithm=entry_algorithm,
        entrants=entrants,
        column_part=column_part,
        column_keys={key: by_column[roles[key]] for key in KEYS if key in roles},
        block_start=np.flatnonzero(opens_part | _changes(datasets, width)),
        listed=listed,
        cells=cells,
        rows=rows,
    )


def _changes(keys: list[Labels], width: int) -> Bools:
    opens = np.zeros(width, dtype=bool)
    opens[0] = True
    for key in keys:
        opens[1:] |= key.codes[1:] != key.codes[:-1]
    return opens


def _with_splits(results: Results, splits: Splits) -> dict[int, Labels]:
    labels = dict(results.labels)
    for name, position in splits:
        if position not in labels:
            labels[position] = encode(column_at(results.frame, results.names, position))
            empty = (labels[position].codes < 0) & ~np.isnan(results.scores)
            if empty.any():
                raise ResultsError(empty_labels(name, results.frame.index[empty]))
    return labels


def _placed(results: Results, labels: dict[int, Labels]) -> tuple[dict[int, Labels], Ints | slice]:
    """The rows that have a place, and their labels. Only a failed run can lack a label.

    One that lacks just its metric has failed for every metric of its dataset, or of the frame.
    """
    if all(column.codes.min() >= 0 for column in labels.values()):
        return labels, slice(None)
    codes = pd.DataFrame({position: column.codes for position, column in labels.items()})
    placed = codes[(codes >= 0).all(axis=1)].reset_index()
    if (metric := results.roles.get("metric")) is not None:
        others = codes.drop(columns=[metric])
        failed = others[(others >= 0).all(axis=1) & (codes[metric] < 0)].reset_index()
        within = {results.roles.get(role) for role in ("algorithm", "repeat", "fold", "metric")}
        scope = [position for position in labels if position not in within]
        metrics = placed[[*scope, metric]].drop_duplicates()
        known = [failed.merge(metrics, on=scope)] if scope else []
        unknown = failed[~failed["index"].isin(known[0]["index"])] if scope else failed
        everywhere = unknown.merge(metrics[[metric]].drop_duplicates(), how="cross")
        both = pd.concat([placed, *known, everywhere], ignore_index=True)
        placed = both[(both.index < len(placed)) | ~both.duplicated(list(labels))]
    kept = {i: column._replace(codes=placed[i].to_numpy()) for i, column in labels.items()}
    return kept, placed["index"].to_numpy()
