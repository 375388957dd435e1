"""One part's scores as a table of algorithms × units. Every analysis starts from this."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from sigtest.columns.labels import Labels, combine, examples_of
from sigtest.columns.rows import KEY_ORDER
from sigtest.limits import check_cells
from sigtest.scores.units import UnitRows
from sigtest.stats.arrays import (
    Bools,
    Floats,
    Ints,
    group_means,
    in_chunks,
    positions_by_key,
    positions_within,
    quotient,
    starts_a_group,
    starts_of,
)
from sigtest.stats.estimates import RunSpread
from sigtest.stats.run_effect import RunResiduals
from sigtest.stats.tolerance import DOUBLE_PRECISION, tolerance_of, zero_if_negligible


class DatasetMeans(NamedTuple):
    """``(algorithms, datasets)`` arrays. A mean is NaN where its count is 0."""

    values: Floats
    tolerance: Floats
    counts: Ints


class ScoreList(NamedTuple):
    """Scores one by one, with no gaps, in the order of their rows and columns in the table."""

    algorithm: Ints
    column: Ints
    values: Floats
    tolerance: Floats
    run: Ints  # the code of its run's label; 0 where there are no runs

    def take(self, positions: Ints | Bools) -> "ScoreList":
        return ScoreList._make(field[positions] for field in self)

    def positions_of(self, algorithms: Ints) -> tuple[Ints, Ints]:
        """The positions of these algorithms' scores, one after another, and how many each has."""
        starts = self.algorithm.searchsorted(algorithms)
        counts = self.algorithm.searchsorted(algorithms, "right") - starts
        return np.repeat(starts, counts) + positions_within(counts), counts


@dataclass(frozen=True, eq=False)
class Scores:
    """A table with a row for each algorithm and a column for each unit.

    The columns are sorted by their labels, so each dataset's units stand side by side. Independent
    runs have no partners: there a column means nothing, and rows with fewer runs end in NaN.
    """

    values: Floats  # NaN where a run failed or is absent
    tolerance: Floats  # how far rounding may have moved each value
    listed: Bools  # the cells that have a row in the frame; a listed NaN is a failed run
    unit: str  # "fold", "repeat", "run" or "item"; "" where each dataset has one score
    labels: Mapping[str, Labels]  # the label of each column, for each role that the frame has
    dataset_starts: Ints  # each dataset's first column
    precision: float  # the relative rounding error of the scores as they were stored
    sizes: Mapping[str, Floats | float]  # n_train and n_test, as a number or a table like values
    runs: ScoreList | None = None  # where ``values`` are items' means over runs, each run's scores
    run_labels: Ints | None = None  # where the units are runs, a table of their labels' codes

    @property
    def n_algorithms(self) -> int:
        return len(self.values)

    @property
    def n_datasets(self) -> int:
        return len(self.dataset_starts)

    @property
    def paired(self) -> bool:
        """Whether a column means the same for every algorithm."""
        return self.unit != "run"

    @cached_property
    def dataset_sizes(self) -> Ints:
        """The number of columns of each dataset."""
        return np.append(self.dataset_starts[1:], self.values.shape[1]) - self.dataset_starts

    @cached_property
    def dataset_of_column(self) -> Ints:
        return np.repeat(np.arange(self.n_datasets), self.dataset_sizes)

    @cached_property
    def starts_cluster(self) -> Bools:
        """Mark the first column of each cluster. Without clusters, each column is one."""
        if "cluster" not in self.labels:
            return np.ones(self.values.shape[1], dtype=bool)
        keys = [self.dataset_of_column, self.labels["cluster"].codes]
        return starts_a_group(keys, self.values.shape[1])

    @property
    def clusters(self) -> Ints:
        """The number of clusters of each dataset."""
        return self.sum_by_dataset(self.starts_cluster, np.int64)

    @cached_property
    def scored(self) -> Bools:
        """The cells that have a score."""
        return ~np.isnan(self.values)

    @cached_property
    def complete(self) -> bool:
        """Whether every cell has a score."""
        return bool(self.scored.all())

    @cached_property
    def totals(self) -> Ints:
        """How many units each algorithm has a score for."""
        totals: Ints = self.scored.sum(axis=1)
        return totals

    @property
    def algorithms_scored(self) -> int:
        """How many algorithms have any score."""
        return int(np.count_nonzero(self.totals))

    @property
    def n_rivals(self) -> int:
        """The number of comparisons that one algorithm's p-value is corrected for."""
        return max(self.algorithms_scored - 1, 1)

    @cached_property
    def listed_counts(self) -> Ints:
        """``(algorithms, datasets)``: how many units have a row, with a score or without."""
        return self.sum_by_dataset(self.listed, np.int32)

    @cached_property
    def ran(self) -> Bools:
        """``(algorithms, datasets)``: where an algorithm has any score."""
        return self.means.counts > 0

    @cached_property
    def zero_filled(self) -> tuple[Floats, Floats]:
        """The values and their tolerance with 0 in the gaps, ready to be summed."""
        if self.complete:
            return self.values, self.tolerance
        return np.where(self.scored, self.values, 0.0), np.where(self.scored, self.tolerance, 0.0)

    @cached_property
    @np.errstate(invalid="ignore")
    def means(self) -> DatasetMeans:
        """Each algorithm's mean on each dataset, over its own units."""
        if self.n_datasets == self.values.shape[1]:
            return DatasetMeans(self.values, self.tolerance, self.scored.astype(np.int32))
        counts = self.sum_by_dataset(self.scored, np.int32)
        values, tolerance = (self.sum_by_dataset(table) / counts for table in self.zero_filled)
        values[np.abs(values) <= tolerance] = 0.0  # as is the worst mean after minmax scaling
        return DatasetMeans(values, tolerance, counts)

    @cached_property
    def failed_datasets(self) -> Bools:
        """``(algorithms, datasets)``: where an algorithm has rows, but every run failed."""
        failed: Bools = (self.listed_counts > 0) & ~self.ran
        return failed

    @cached_property
    def _run_residuals(self) -> tuple[Ints, Ints, Floats]:
        """For each run on each dataset: its cell of ``means``, its label, and how far it is off."""
        runs = self.as_list
        cell = runs.algorithm * self.n_datasets + self.dataset_of_column[runs.column]
        if self.runs is None:
            return cell, runs.run, runs.values - self.means.values.ravel()[cell]
        # Taking off each item's mean keeps a run that lacks the hard items from looking better.
        item = runs.algorithm * self.values.shape[1] + runs.column
        residuals = runs.values - group_means(item, self.values.size, runs.values)[item]
        cells = self.n_algorithms * self.n_datasets
        run, count = combine([(cell, cells), (runs.run, runs.run.max(initial=0) + 1)], len(cell))
        examples = examples_of(run, count)
        return cell[examples], runs.run[examples], group_means(run, count, residuals)

    @cached_property
    def residuals_by_run(self) -> RunResiduals | None:
        """``(algorithms, datasets, runs)``: how far each run is from its algorithm's mean.

        It has only the runs whose label recurs, and is None if there are no two such runs. A label
        must be on a fifth of the datasets with several runs, since random seeds can coincide.
        """
        if self.n_datasets < 2 or (self.runs is None and self.run_labels is None):
            return None
        cell, label, residuals = self._run_residuals
        algorithm, dataset = np.divmod(cell, self.n_datasets)
        keys = [(algorithm, self.n_algorithms), (label, int(label.max(initial=0)) + 1)]
        run, count = combine(keys, len(cell))
        owner = algorithm[examples_of(run, count)]
        runs = np.bincount(cell, minlength=self.ran.size).reshape(self.ran.shape)
        fewest = np.maximum((runs > 1).sum(axis=1) / 5, 2)
        recurs = np.bincount(run, minlength=count) >= fewest[owner]
        counts = np.bincount(owner[recurs], minlength=self.n_algorithms)
        if counts.max() < 2:
            return None
        kept = recurs[run]
        position = positions_within(counts)[(np.cumsum(recurs) - 1)[run[kept]]]
        table = np.full((self.n_algorithms, self.n_datasets, counts.max()), np.nan)
        real = zero_if_negligible(residuals, self.means.tolerance.ravel()[cell])
        table[algorithm[kept], dataset[kept], position] = real[kept]
        return RunResiduals.of(table)

    @cached_property
    def run_spread(self) -> RunSpread | None:
        """``(algorithms, datasets)``: how the means of the runs that scored the items vary."""
        if self.runs is None:
            return None
        cells = self.n_algorithms * self.n_datasets
        cell, _, run_means = self._run_residuals
        n = np.bincount(cell, minlength=cells)
        tolerance = self.means.tolerance.ravel()
        deviations = run_means - group_means(cell, cells, run_means)[cell]
        # In units of the tolerance, the squares neither overflow nor vanish.
        squares = group_means(cell, cells, quotient(deviations, tolerance[cell]) ** 2)
        std = zero_if_negligible(tolerance * np.sqrt(squares * n / np.maximum(n - 1, 1)), tolerance)
        return RunSpread(std.reshape(-1, self.n_datasets), n.reshape(-1, self.n_datasets))

    @cached_property
    def as_list(self) -> ScoreList:
        """Every score by itself. Where several runs scored an item, each of them is listed."""
        if self.runs is not None:
            return self.runs
        at = algorithm, column = np.nonzero(self.scored)
        run = np.zeros(len(column), np.int8) if self.run_labels is None else self.run_labels[at]
        return ScoreList(algorithm, column, self.values[at], self.tolerance[at], run)

    def sum_by_dataset(self, table: NDArray[Any], dtype: Any = None) -> NDArray[Any]:
        """Sum an array that has a column for each unit into one with a column for each dataset."""
        return np.add.reduceat(table, self.dataset_starts, axis=-1, dtype=dtype)

    def columns_of(self, dataset: int) -> slice:
        start = self.dataset_starts[dataset]
        return slice(start, start + self.dataset_sizes[dataset])

    def batches(self, dataset: Ints) -> Iterator[Ints]:
        """Split a list of datasets into batches of one size. Each batch is given as positions."""
        for size, positions in positions_by_key(self.dataset_sizes[dataset]):
            yield from in_chunks(positions, size)

    def gather(self, table: NDArray[Any], algorithm: Ints, dataset: Ints) -> NDArray[Any]:
        """From a table like ``values``, each algorithm's cells on the dataset that goes with it.

        The datasets must have one size, as a batch's have. That is the last axis of the result.
        """
        if self.n_datasets == 1:
            return table.take(algorithm, axis=0)
        size = int(self.dataset_sizes[dataset.flat[0]])
        if not self._one_size:
            return sliding_window_view(table, size, axis=1)[algorithm, self.dataset_starts[dataset]]
        # Taking whole rows of the reshaped table is four times as quick.
        return table.reshape(-1, size).take(algorithm * self.n_datasets + dataset, axis=0)

    def gather_columns(self, values: NDArray[Any], dataset: Ints) -> NDArray[Any]:
        """As ``gather``, from an array with one value for each column."""
        return self.gather(values[None], np.zeros_like(dataset), dataset)

    @cached_property
    def _one_size(self) -> bool:
        return bool((self.dataset_sizes == self.dataset_sizes[0]).all())

    def of_algorithms(self, algorithms: Ints) -> "Scores":
        """The table of these rows, in this order. A row may be taken several times."""
        runs = self.runs
        if runs is not None:
            positions, counts = runs.positions_of(algorithms)
            rows = np.repeat(np.arange(len(algorithms)), counts)
            runs = runs.take(positions)._replace(algorithm=rows)
        return replace(self._sliced(algorithms), runs=runs)

    def followed_by(self, other: "Scores") -> "Scores":
        """This table, and below it another of the same algorithms and items."""
        runs = self.runs
        if runs is not None and other.runs is not None:
            below = other.runs._replace(algorithm=other.runs.algorithm + self.n_algorithms)
            runs = ScoreList._make(map(np.append, runs, below))
        return replace(
            self,
            values=np.vstack([self.values, other.values]),
            tolerance=np.vstack([self.tolerance, other.tolerance]),
            listed=np.vstack([self.listed, other.listed]),
            runs=runs,
        )

    def of_datasets(self, kept: Bools) -> "Scores":
        """The table of only the datasets that are marked."""
        columns = kept[self.dataset_of_column]
        runs = self.runs
        if runs is not None:
            runs = runs.take(columns[runs.column])
            runs = runs._replace(column=(np.cumsum(columns) - 1)[runs.column])
        return replace(
            self._sliced((slice(None), columns)),
            labels={role: labels.take(columns) for role, labels in self.labels.items()},
            dataset_starts=starts_of(self.dataset_sizes[kept]),
            runs=runs,
        )

    def _sliced(self, index: Any) -> "Scores":
        def cut(table: Any) -> Any:
            return np.ascontiguousarray(table[index]) if np.ndim(table) else table

        return replace(
            self,
            values=cut(self.values),
            tolerance=cut(self.tolerance),
            listed=cut(self.listed),
            run_labels=cut(self.run_labels),
            sizes={role: cut(size) for role, size in self.sizes.items()},
        )

    def on_units_shared_by(self, algorithms: Ints) -> "Scores":
        """Blank every unit that is not scored by just so many algorithms, given for each dataset.

        Independent runs have no partners, so for them whole datasets are kept or blanked.
        """
        if self.complete:
            return self
        if self.paired:
            usable = self.scored.sum(axis=0) == algorithms[self.dataset_of_column]
        else:
            usable = (self.ran.sum(axis=0) == algorithms)[self.dataset_of_column]
        values = np.where(usable, self.values, np.nan)
        return replace(self, values=values, tolerance=np.where(usable, self.tolerance, np.nan))

    def divided_by(self, scale: Floats) -> "Scores":
        """The scores divided by a number for each dataset."""
        by_column = scale[self.dataset_of_column]
        runs = self.runs
        if runs is not None:
            by_score = by_column[runs.column]
            runs = runs._replace(values=runs.values / by_score, tolerance=runs.tolerance / by_score)
        values = self.values / by_column
        return replace(self, values=values, tolerance=self.tolerance / by_column, runs=runs)

    def with_values(self, values: Floats) -> "Scores":
        """The same experiment with another value for each score of ``as_list``. NaN removes one.

        A design then gives the standard error of whatever was derived from the scores.
        """
        known = ~np.isnan(values)
        tolerance = tolerance_of(values, DOUBLE_PRECISION)
        new = self.as_list._replace(values=values, tolerance=tolerance)
        if not known.all():
            new = new.take(known)
        cell = new.algorithm * self.values.shape[1] + new.column
        means = group_means(cell, self.values.size, new.values).reshape(self.values.shape)
        return replace(
            self,
            values=means,
            tolerance=tolerance_of(means, DOUBLE_PRECISION),
            runs=None if self.runs is None else new,
        )


def is_not_binary(values: Floats) -> Bools:
    """Mark the scores that are neither 0, 1 nor missing."""
    graded: Bools = (values != 0) & (values != 1) & ~np.isnan(values)
    return graded


def align(
    units: UnitRows, unit: str, algorithms: Ints, precision: float, sizes: Mapping[str, float]
) -> Scores:
    """Lay the rows out as a table, whose rows are the algorithms with these codes.

    ``sizes`` holds n_train and n_test where they were given as numbers and not as columns.
    """
    rows, column, width, by_run = units
    height = len(algorithms)
    check_cells(height * width, f"A table of {height:,} algorithms × {width:,} keys")
    # The scores of other algorithms go into a spare last row, which is cut off.
    row_of_code = np.full(rows.keys["algorithm"].size, height)
    row_of_code[algorithms] = np.arange(height)
    cells = (row_of_code * width).take(rows.keys["algorithm"].codes)
    cells += column

    def table(values: Any, empty: Any = np.nan) -> NDArray[Any]:
        flat = np.full((height + 1) * width, empty)
        flat[cells] = values
        return flat[: height * width].reshape(height, width)

    values = table(rows.scores)
    tolerance = tolerance_of(values, precision) if rows.tolerance is None else table(rows.tolerance)
    examples = examples_of(column, width)
    labels = {role: rows.keys[role].take(examples) for role in KEY_ORDER if role in rows.keys}
    datasets = [labels["dataset"].codes] if "dataset" in labels else []

    runs = None
    if by_run is not None:
        run_rows, item = by_run
        runs = ScoreList(
            row_of_code[run_rows.keys["algorithm"].codes],
            column[item],
            run_rows.scores,
            run_rows.tolerance_at(precision),
            run_rows.keys["run"].codes,
        )
        runs = runs.take(~np.isnan(runs.values) & (runs.algorithm < height))
    return Scores(
        values=values,
        tolerance=tolerance,
        listed=table(True, False),
        unit=unit,
        labels=labels,
        dataset_starts=np.flatnonzero(starts_a_group(datasets, width)),
        precision=precision,
        sizes={role: table(size) for role, size in rows.sizes.items()} | dict(sizes),
        runs=runs,
        run_labels=table(rows.keys["run_label"].codes, 0) if "run_label" in rows.keys else None,
    )
