"""Scores laid out once, by key, as a table of algorithms × the keys that occur."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from sigtest.columns.labels import Labels, combine, examples_of
from sigtest.columns.rows import KEY_ORDER, Rows
from sigtest.limits import check_cells
from sigtest.stats.arrays import Bools, Floats, Ints, starts_of
from sigtest.stats.noise import noise_of


@dataclass(frozen=True)
class Lineup:
    """Each algorithm of each part, in order."""

    part: Ints
    algorithm: Ints
    sizes: Ints  # of each part
    algorithms: int  # over all parts

    @property
    def full(self) -> bool:
        """Whether every part has every algorithm."""
        return len(self.part) == len(self.sizes) * self.algorithms

    @cached_property
    def first(self) -> Ints:
        return starts_of(self.sizes)

    @cached_property
    def position(self) -> Ints:
        """Within the part."""
        return np.arange(len(self.part)) - self.first[self.part]

    @cached_property
    def _keys(self) -> Ints:
        return np.append(self.part * self.algorithms + self.algorithm, np.iinfo(np.int64).max)

    def place(self, part: Ints, algorithm: Ints) -> Ints:
        """Where these stand in the lineup; −1 where the part lacks the algorithm."""
        wanted = part * self.algorithms + algorithm
        if self.full:
            return wanted
        places = self._keys.searchsorted(wanted)
        return np.where(self._keys[places] == wanted, places, -1)


@dataclass(frozen=True)
class Aligned:
    """Columns run in key order, so each part, and each dataset within it, is one stretch.

    An algorithm's *slot* is its row. Parts reuse the rows, so that those with different algorithms
    cost nothing extra, and the last row is empty, for an algorithm that a part lacks. Datasets are
    numbered through all the parts.
    """

    rows: Rows
    precision: float
    lineup: Lineup
    column_part: Ints
    column_keys: dict[str, Labels]
    dataset_start: Ints
    used: Ints | slice  # the rows that are in the table
    row_place: Ints  # where each of those stands in the lineup
    row_column: Ints

    @property
    def shape(self) -> tuple[int, int]:
        return int(self.lineup.sizes.max()) + 1, len(self.column_part)

    @cached_property
    def cells(self) -> Ints:
        """Each row's place in the flat table."""
        height, width = self.shape
        check_cells((height - 1) * width, f"A table of {height - 1:,} algorithms × {width:,} keys")
        cells = (self.lineup.position * width).take(self.row_place)
        cells += self.row_column
        return cells

    def spread(self, values: Floats) -> Floats:
        """A value for each row in this layout, with NaN in the cells that have no row."""
        cells, table = self.cells, np.full(self.shape, np.nan)
        table.ravel()[cells] = values[self.used]
        return table

    def by_dataset(self, values: Any) -> Any:
        """``slots × datasets``, from a value that the rows of each such cell share; else 0."""
        table = np.zeros((self.shape[0], len(self.dataset_start)), dtype=values.dtype)
        dataset = np.repeat(np.arange(len(self.dataset_start)), self.dataset_width)
        table[self.lineup.position[self.row_place], dataset[self.row_column]] = values[self.used]
        return table

    @cached_property
    def scores(self) -> Floats:
        return self.spread(self.rows.scores)

    @cached_property
    def noise(self) -> Floats:
        if self.rows.noise is None:
            return noise_of(self.scores, self.precision)
        return self.spread(self.rows.noise)

    @cached_property
    def scored(self) -> Bools:
        return ~np.isnan(self.scores)

    @cached_property
    def zero_filled(self) -> tuple[Floats, Floats]:
        """The scores and their noise, with 0 in the gaps, ready to be summed."""
        return np.where(self.scored, self.scores, 0.0), np.where(self.scored, self.noise, 0.0)

    @cached_property
    def listed(self) -> Bools:
        """The cells that have a row, with a score or without."""
        cells, table = self.cells, np.zeros(self.shape, dtype=bool)
        table.ravel()[cells] = True
        return table

    @cached_property
    def whole(self) -> bool:
        """Whether every slot has every score."""
        return bool(self.scored[:-1].all())

    @cached_property
    def dataset_width(self) -> Ints:
        return np.diff(self.dataset_start, append=len(self.column_part))

    @cached_property
    def dataset_part(self) -> Ints:
        return self.column_part[self.dataset_start]

    def slot_of(self, part: Ints, algorithm: Ints) -> Ints:
        places = self.lineup.place(part, algorithm)
        return np.where(places < 0, -1, places - self.lineup.first[part])

    def labels_at(self, role: str, columns: Ints) -> "pd.Index[Any]":
        """The dataset, fold or item of some columns. A frame with no dataset column has "all"."""
        if role not in self.column_keys:
            return pd.Index(["all"]).repeat(len(columns))
        labels = self.column_keys[role]
        return labels.of(labels.codes[columns])

    def of_algorithms(self, algorithms: list[int]) -> "Aligned":
        """The same columns, with the rows of only these algorithms."""
        lineup = self.lineup
        kept = np.isin(lineup.algorithm, algorithms)
        sizes = np.bincount(lineup.part[kept], minlength=len(lineup.sizes))
        used = np.flatnonzero(kept[self.row_place])
        return replace(
            self,
            lineup=Lineup(lineup.part[kept], lineup.algorithm[kept], sizes, lineup.algorithms),
            used=used,
            row_place=(np.cumsum(kept) - 1)[self.row_place[used]],
            row_column=self.row_column[used],
        )


def align(rows: Rows, precision: float) -> Aligned:
    """Takes time and memory for the rows alone: each table is laid out when it is first used."""
    column, width = rows.numbered(*KEY_ORDER)
    examples = examples_of(column, width)
    keys = {role: rows.keys[role] for role in KEY_ORDER if role in rows.keys}
    keys = {role: labels._replace(codes=labels.codes[examples]) for role, labels in keys.items()}
    opens_part = opens([labels.codes[examples] for labels in rows.parts.values()], width)
    opens_dataset = opens([keys["dataset"].codes] if "dataset" in keys else [], width)
    column_part, algorithm = np.cumsum(opens_part) - 1, rows.keys["algorithm"]
    if count := int(column_part[-1]):
        part = column_part[column]
        place, places = combine([(part, count + 1), (algorithm.codes, algorithm.size)], len(part))
        examples = examples_of(place, places)
        parts, algorithms = part[examples], algorithm.codes[examples]
    else:
        place, algorithms = algorithm.codes, np.arange(algorithm.size)
        parts = np.zeros_like(algorithms)
    return Aligned(
        rows=rows,
        precision=precision,
        lineup=Lineup(parts, algorithms, np.bincount(parts), algorithm.size),
        column_part=column_part,
        column_keys=keys,
        dataset_start=np.flatnonzero(opens_part | opens_dataset),
        used=slice(None),
        row_place=place,
        row_column=column,
    )


def opens(keys: list[Ints], width: int) -> Bools:
    """Where any of some sorted keys changes."""
    changes = np.zeros(width, dtype=bool)
    changes[:1] = True
    for codes in keys:
        changes[1:] |= codes[1:] != codes[:-1]
    return changes
