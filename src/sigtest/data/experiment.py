"""Prepared results as the analyses see them: parts, datasets, means and replicates."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from sigtest.columns.measures import is_bounded
from sigtest.columns.results import Results
from sigtest.columns.rows import Rows
from sigtest.data import units
from sigtest.data.alignment import Aligned, Lineup, align
from sigtest.data.design import Design, Preparation, replicate_of
from sigtest.data.direction import Measured, read_measures
from sigtest.data.folds import Folds
from sigtest.data.items import Items, graded
from sigtest.data.meeting import refuse_keys_that_do_not_meet
from sigtest.data.preparation import Prepared, prepare
from sigtest.data.reduction import reduce
from sigtest.data.scales import SHARED_WITHIN, typical_scores
from sigtest.data.units import Units
from sigtest.errors import Keyword, Pieces, ResultsError
from sigtest.options import Options
from sigtest.phrases import shown
from sigtest.stats.arrays import Bools, Floats, Ints, starts_of
from sigtest.stats.estimates import Runs

_SMALL_TABLE = 1_000_000  # cells


@dataclass(frozen=True)
class Experiment:
    """Parts, algorithms and datasets go by number. Datasets are numbered through all the parts."""

    results: Results
    prepared: Prepared
    aligned: Aligned
    runs: Runs | None  # as in Reduced
    sizes: dict[str, float]
    stated_direction: Any
    whole_of: "Experiment | None" = None  # the one whose datasets are this one's parts

    @property
    def within(self) -> Design:
        """The design within one dataset."""
        return self.prepared.within

    @property
    def replicate(self) -> str:
        return replicate_of(self.prepared.rows, self.within)

    @property
    def lineup(self) -> Lineup:
        return self.aligned.lineup

    @property
    def parts(self) -> int:
        return len(self.lineup.sizes)

    @property
    def dataset_part(self) -> Ints:
        return self.aligned.dataset_part

    @property
    def means_count(self) -> int:
        """How many means there would be, if each algorithm of a part ran on all its datasets."""
        return int(self.lineup.sizes[self.dataset_part].sum())

    @property
    def whole(self) -> bool:
        """Whether no score is missing."""
        return self.aligned.whole

    @cached_property
    def scored(self) -> Bools:
        """For each algorithm of the lineup, whether it has any score."""
        return self.means.totals[self.lineup.position, self.lineup.part] > 0

    @cached_property
    def algorithms(self) -> "pd.Index[Any]":
        return self.aligned.rows.keys["algorithm"].of(slice(None))

    @cached_property
    def datasets(self) -> "pd.Index[Any]":
        return self.aligned.labels_at("dataset", self.aligned.dataset_start)

    @cached_property
    def measured(self) -> Measured:
        if self.whole_of is None:
            return read_measures(self.results, self.prepared.rows)
        whole, owner = self.whole_of.measured, self.whole_of.dataset_part
        labels = {name: values.take(owner) for name, values in whole.labels.items()}
        labels[list(self.prepared.rows.parts)[-1]] = self.whole_of.datasets
        names = [whole.names[part] for part in owner.tolist()]
        return Measured(self.prepared.rows, whole.score_name, labels, names, [None] * len(names))

    @cached_property
    def higher_better(self) -> Bools:
        """For each part. Only analyses that need it ask, since an unknown name is refused."""
        if self.whole_of is not None:
            return self.whole_of.higher_better[self.whole_of.dataset_part]
        if self.prepared.higher_better is not None:
            return np.full(self.parts, self.prepared.higher_better)
        return self.measured.higher_better(self.stated_direction)

    @cached_property
    def filled(self) -> Ints:
        """How many runs of each part have a stand-in score."""
        if self.prepared.rows.filled is None:
            return np.zeros(self.parts, dtype=np.int64)
        return np.bincount(self.measured.part[self.prepared.rows.filled], minlength=self.parts)

    def places(self, rows: Rows) -> Ints:
        """Where each row's algorithm stands in the lineup."""
        return self.lineup.place(rows.numbered()[0], rows.keys["algorithm"].codes)

    def preparation(self, filled: int) -> Preparation:
        return self.prepared.record._replace(filled=filled)

    @cached_property
    def means(self) -> Units:
        return units.dataset_means(self.aligned, paired=self.within is not Design.RUNS)

    @cached_property
    def failed_datasets(self) -> Bools | None:
        """Laid out as the means: where an algorithm has rows for a dataset, but no score."""
        if self.whole:
            return None
        listed = np.logical_or.reduceat(self.aligned.listed, self.aligned.dataset_start, axis=1)
        failed = listed & (self.means.counts == 0)
        return failed if failed.any() else None

    @cached_property
    def relative_means(self) -> Units:
        return replace(self.means, scale=np.nan_to_num(self.typical, nan=1.0))

    @cached_property
    def replicates(self) -> Units:
        return units.replicates(self.aligned, paired=self.within is not Design.RUNS)

    @cached_property
    def folds(self) -> Folds:
        return Folds(self.replicates, self.sizes)

    @cached_property
    def items(self) -> Items:
        return Items(self.replicates, self.runs)

    @cached_property
    def typical(self) -> Floats:
        """Each dataset's typical score."""
        return typical_scores(self.aligned.rows)

    @cached_property
    def shared_scale(self) -> Bools:
        """For each part, whether its datasets' scores can be averaged as they are."""
        sizes = np.bincount(self.dataset_part)
        if self.prepared.record.normalized or sizes.max() == 1:
            return np.ones(self.parts, dtype=bool)
        shared = np.array([is_bounded(name) for name in self.measured.names])
        if not shared.all():
            first = starts_of(sizes)
            least, most = (ends.reduceat(self.typical, first) for ends in (np.fmin, np.fmax))
            shared |= ~(most > SHARED_WITHIN * least)
        if not shared.all():
            # Scores of 0 and 1 are accuracies, whatever they are called.
            shared |= np.bincount(self.measured.part, graded(self.prepared.rows.scores)) == 0
        return shared

    def where(self, part: int) -> str:
        """' in metric 'auc'', for a message about one part."""
        labels = [f"{name} {shown(values[part])}" for name, values in self.measured.labels.items()]
        return f" in {', '.join(labels)}" if labels else ""

    def for_pair(self, x: int, y: int) -> "Experiment":
        """Where the table would be mostly gaps, one that holds only these two algorithms."""
        height, width = self.aligned.shape
        if height * width < max(4 * len(self.aligned.row_column), _SMALL_TABLE):
            return self
        return replace(self, aligned=self.aligned.of_algorithms([x, y]))

    def by_dataset(self) -> "Experiment":
        """The same scores, with a part for each dataset."""
        rows = self.prepared.rows
        if "dataset" not in rows.keys or "dataset" in rows.splitting:
            return self
        name: Hashable = "dataset_" if "dataset" in rows.parts else "dataset"

        def split(rows: Rows) -> Rows:
            parts = {**rows.parts, name: rows.keys["dataset"]}
            return replace(rows, parts=parts, splitting=rows.splitting | {"dataset"})

        prepared = replace(self.prepared, given=split(self.prepared.given), rows=split(rows))
        aligned = align(split(self.aligned.rows), self.aligned.precision)
        return replace(self, prepared=prepared, aligned=aligned, whole_of=self)

    def check_keys_meet(self, among: list[int] | None = None) -> None:
        paired = self.within in (Design.FOLDS, Design.ITEMS)
        if not paired or self.whole_of is not None or self.prepared.record.missing == "drop":
            return
        aligned = self.aligned
        if self.prepared.rows.filled is not None:
            given = reduce(self.prepared.given, self.within, aligned.precision).rows
            aligned = align(given, aligned.precision)
        if not aligned.whole:
            refuse_keys_that_do_not_meet(aligned, among, self.as_runs)

    @property
    def as_runs(self) -> Pieces:
        """How to say that a dataset's folds or repeats are independent runs, where they may be."""
        varying = {role for role, at in self.prepared.rows.keys.items() if np.ptp(at.codes)}
        keys = varying & {"repeat", "fold", "item"}
        if keys not in ({"repeat"}, {"fold"}):
            return []
        opening = " If they are independent runs, such as seeds, "
        if (column := self.results.column_of(*keys)) is not None:
            return [f"{opening}use ", Keyword("run", column), "."]
        sizes = Keyword("n_train", None), " and ", Keyword("n_test", None)
        return [f"{opening}and not resamples, leave out the sizes with ", *sizes, "."]


def read_experiment(results: Results, options: Options) -> Experiment:
    given: dict[str, Any] = {"n_train": options["n_train"], "n_test": options["n_test"]}
    sizes = {role: float(size) for role, size in given.items() if size is not None}
    if sizes and len(sizes.keys() | results.rows(options["by"]).sizes.keys()) < 2:
        raise ResultsError(
            "Give both ",
            Keyword("n_train"),
            " and ",
            Keyword("n_test"),
            ": the test needs their ratio.",
        )
    if options["across_metrics"]:
        results = results.with_metric()
    prepared = prepare(results, options)
    rows, runs = reduce(prepared.rows, prepared.within, results.precision)
    aligned = align(rows, results.precision)
    return Experiment(results, prepared, aligned, runs, sizes, options["higher_better"])
