"""The one loop behind every method that compares pairs.

For each part it chooses each pair's design and test, has the design estimate the differences, and
hands them in batches to the method's own function.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np

from sigtest.analysis import fit
from sigtest.analysis.catalogue import PostHocTest, Sampling, Test, Tests, counterpart
from sigtest.analysis.method import Method
from sigtest.analysis.pairs.selection import PairsInPart, Selection
from sigtest.analysis.result_rows import (
    Columns,
    Objects,
    ResultRows,
    for_each_row,
    notes_where,
    objects,
)
from sigtest.designs.choice import choose_designs, datasets_of_part
from sigtest.designs.datasets import AcrossDatasets, Datasets
from sigtest.designs.design import Description, Design
from sigtest.designs.samples import PairedSample, Pairs, Sample
from sigtest.errors import Keyword, ResultsError
from sigtest.notes import Note
from sigtest.options import Options
from sigtest.scores.part import Part, Preparation
from sigtest.scores.scales import scales_differ
from sigtest.stats.arrays import Bools, Ints, Progress, in_chunks
from sigtest.stats.differences import Differences
from sigtest.stats.estimates import Estimate

SHOW_PROGRESS_AFTER = 2.0  # seconds

Rescale = Literal["never", "t-tests", "always"]
"""The tests that ``test="auto"`` runs on relative scores, where the datasets' scales differ."""


class Batch(NamedTuple):
    """Pairs of one part that have the same design and test, with their scores and estimates."""

    part: Part
    pairs: Pairs
    test: Test
    design: Design  # the one that the test assumes
    sample: Sample
    estimate: Estimate
    sampling: Sampling

    @property
    def differences(self) -> Differences:
        """The paired differences. Only tests that fit paired designs ask for them."""
        assert isinstance(self.sample, PairedSample)
        return self.sample.differences


class _Approach(NamedTuple):
    """How some pairs were tested: what their Method records have in common."""

    test: Test
    design: Description
    preparation: Preparation
    relative: bool
    dependence_note: str | None


@dataclass(frozen=True)
class TestedPairs:
    """What the loop gives back: a value for each selected pair in each of its columns.

    Beside the method's own columns there are ``difference``, ``standard_error``, ``df``, ``units``,
    ``dropped``, and the fields of ``Assumptions``.
    """

    selection: Selection
    options: Options
    columns: Columns
    approaches: Sequence[_Approach]
    approach: Ints  # each pair's position among those

    def __getitem__(self, name: str) -> Any:
        return self.columns[name]

    @property
    def tested(self) -> Bools:
        tested: Bools = ~np.isnan(self["standard_error"])
        return tested

    def where(self, holds: Callable[[_Approach], object]) -> Bools:
        """Mark the pairs whose test or design has some property."""
        return np.array([bool(holds(approach)) for approach in self.approaches])[self.approach]

    def methods(self, shared: Mapping[str, Any], **own: Any) -> Objects:
        """Each pair's Method, with these further fields. ``own`` has an array for each field."""
        options = self.options

        def method(approach: int, **fields: Any) -> Method:
            test, design, preparation, relative, _ = self.approaches[approach]
            if test.random:
                fields |= {"draws": options["draws"], "seed": options["seed"]}
            return Method(
                test.procedure,
                design,
                options["significance_level"],
                preparation,
                relative=relative,
                on_ranks=test.on_ranks,
                **shared,
                **fields,
            )

        assumed = {name: self[name] for name in ("test_train_ratio", "assumed_folds")}
        return for_each_row(method, approach=self.approach, **assumed, **own)

    def usual_notes(self) -> dict[Any, Bools]:
        """The notes that any method's rows may have, each with the pairs that it is for."""
        tested = self.tested
        unknown_ratio = np.isnan(self["test_train_ratio"]) & (self["units"] > 1)
        notes: dict[Any, Bools] = {
            Note.TOO_FEW_SHARED: ~tested & ~unknown_ratio,
            Note.UNKNOWN_RATIO: unknown_ratio,
            Note.NO_VARIANCE: self["standard_error"] == 0,
            Note.SINGLE_RUN: tested & self["single_run"],
        }
        for number, approach in enumerate(self.approaches):
            if note := approach.dependence_note:
                notes[note] = notes.get(note, False) | (tested & (self.approach == number))
        return notes

    def mixed_scales(self) -> Bools:
        """The pairs for which one rope or margin had to serve datasets of different scales."""
        mixed = self.tested & self.where(lambda approach: approach.design.across_datasets)
        if self.options["normalize"] is not None or not mixed.any():
            return np.zeros_like(mixed)
        shared_scale = np.array([part.shared_scale for part in self.selection.parts])
        mixed &= ~shared_scale[self.selection.part]
        return mixed

    def rows(self, columns: Columns, methods: Objects, notes: Mapping[Any, Bools]) -> ResultRows:
        """The pairs' names, these columns, and how each row was got."""
        selection = self.selection
        algorithms = selection.parts[0].all_algorithms
        x, y = selection.codes
        columns = {
            "x": algorithms.take(x),
            "y": algorithms.take(y),
            **columns,
            "test": objects(approach.test.name for approach in self.approaches)[self.approach],
            "method": methods,
            "note": notes_where(len(x), {**notes, **self.usual_notes()}),
        }
        return ResultRows(selection.parts, selection.part, columns)


def run_tests(
    selection: Selection,
    tests: Tests,
    options: Options,
    compute: Callable[[Batch], Columns],
    *,
    rescale: Rescale = "never",
    family_sizes: Sequence[int] | None = None,
    across_datasets: str | None = None,
) -> TestedPairs:
    """Call ``compute`` on each batch of pairs, and gather the columns that it returns.

    ``family_sizes`` says for each part how many comparisons a p-value will be corrected for, which
    bears on the choice of test. ``across_datasets`` names the test that "auto" always takes for a
    sample of datasets.
    """
    named = fit.named_test(options["test"], tests)
    selection.check(whole_table=isinstance(named, PostHocTest))
    if named is not None or options["normalize"] is not None:
        rescale = "never"
    chooser = _Chooser(tests, named, options["significance_level"], rescale, across_datasets)

    size = len(selection.part)
    columns: Columns = {}
    approaches: dict[_Approach, int] = {}
    with _progress_bar(size) as progress, np.errstate(divide="ignore", invalid="ignore"):
        sampling = Sampling(options["draws"], options["seed"], progress)
        for number, selected in enumerate(selection.by_part):
            first_row = selection.slices[number].start
            family_size = 1 if family_sizes is None else family_sizes[number]
            for group in chooser.groups(selected, family_size):
                for positions, batch in _batches(
                    selected, group, sampling, named=named is not None
                ):
                    found = _usual_columns(batch) | compute(batch)
                    found["approach"] = chooser.number_approaches(batch, group, approaches)
                    _fill(columns, size, first_row + positions, found)
    return TestedPairs(selection, options, columns, list(approaches), columns.pop("approach"))


class _Group(NamedTuple):
    """The pairs of one part that have the same design, test and scale."""

    positions: Ints  # among the part's pairs
    pairs: Pairs
    design: Design
    test: Test
    relative: bool = False


@dataclass(frozen=True)
class _Chooser:
    """The rules by which each pair gets its design and its test."""

    tests: Tests
    named: Test | None
    alpha: float
    rescale: Rescale
    across_datasets: str | None

    def groups(self, selected: PairsInPart, family_size: int) -> Iterator[_Group]:
        if not len(selected.x):
            return
        post_hoc = isinstance(self.named, PostHocTest)
        datasets = selected.datasets
        if post_hoc and selected.dataset is None:
            datasets = datasets_of_part(selected.within).repeated(len(selected.x))
        as_suite = fit.takes_as_suite(self.named)
        for design, positions in choose_designs(selected.within, datasets, as_suite):
            pairs = Pairs(selected.x, selected.y, datasets.only).take(positions)
            if self.named is not None and not isinstance(design, self.named.designs):
                first = int(positions[0])
                where = selected.where(first)
                raise fit.wrong_design(
                    self.named, self.tests, design, datasets.number[first], where
                )
            if selected.dataset is not None:
                design = selected.within
            if self.named is None:
                for group in self._automatic(design, positions, pairs, family_size):
                    yield from self._split_by_scale(selected.part, group)
            elif post_hoc:
                yield _Group(positions, pairs, design.on_common_units(), self.named)
            else:
                yield _Group(positions, pairs, design, self.named)

    def _automatic(
        self, design: Design, positions: Ints, pairs: Pairs, family_size: int
    ) -> Iterator[_Group]:
        group = _Group(positions, pairs, design, self.tests[design.t_test.name])
        if self.across_datasets and isinstance(design, Datasets):
            yield group._replace(test=self.tests[self.across_datasets])
        elif preferred := self.tests.get(design.distribution_free_test or ""):
            suits = design.suits_distribution_free_test(pairs, family_size, self.alpha)
            yield from _split(group, suits, test=preferred)
        else:
            yield group

    def _split_by_scale(self, part: Part, group: _Group) -> Iterator[_Group]:
        """Put on relative scores the pairs whose shared datasets lie on different scales."""
        wanted = self.rescale == "always" or (self.rescale == "t-tests" and group.test.on_design)
        if not wanted or not isinstance(group.design, AcrossDatasets) or part.shared_scale:
            yield group
            return
        ran = part.scores.ran
        differ = np.empty(len(group.positions), dtype=bool)
        for chunk in in_chunks(np.arange(len(differ)), ran.shape[1]):
            shared = ran[group.pairs.x[chunk]] & ran[group.pairs.y[chunk]]
            differ[chunk] = scales_differ(np.where(shared, part.typical_scores, np.nan))
        yield from _split(
            group, differ, design=group.design.on(part.relative_scores), relative=True
        )

    def number_approaches(
        self, batch: Batch, group: _Group, numbers: dict[_Approach, int]
    ) -> Ints | int:
        """The number of each pair's approach. Those that are new are added to ``numbers``."""
        design, assumed = group.design, batch.design
        approach = _Approach(
            batch.test,
            fit.described(design, assumed),
            batch.part.preparation,
            group.relative,
            fit.ignored_dependence(self.named, design, assumed),
        )
        own = numbers.setdefault(approach, len(numbers))
        if self.named is not None or design.published is None:
            return own
        # Where the safeguard changed nothing, the row names the published test.
        test = self.tests[counterpart(design.published.t_test.name, self.tests)]
        published = numbers.setdefault(approach._replace(test=test), len(numbers))
        return np.where(batch.estimate.assumptions.guarded, own, published)


def _split(group: _Group, marked: Bools, **changes: Any) -> Iterator[_Group]:
    """The pairs that are not marked, as they are; and those that are, with these changes."""
    for own, some in ((group, ~marked), (group._replace(**changes), marked)):
        if len(at := np.flatnonzero(some)):
            yield own._replace(positions=group.positions[at], pairs=group.pairs.take(at))


def _batches(
    selected: PairsInPart, group: _Group, sampling: Sampling, *, named: bool
) -> Iterator[tuple[Ints, Batch]]:
    """A group's pairs in batches, each with its positions among the part's pairs."""
    test = group.test
    assumed = fit.assumed_design(test, group.design)
    for at in assumed.batches(group.pairs.dataset):
        pairs = group.pairs.take(at)
        sample, estimate = assumed.compare(pairs)
        if test.five_by_two and (misfit := fit.misfit_of_five_by_two(group.design, pairs)):
            pair, splits = misfit
            raise ResultsError(
                Keyword("test", test.name),
                " needs all 5 repeats of 2 folds, but the design"
                f"{selected.where(group.positions[at][pair])} is {splits}. Use ",
                Keyword("test", "auto"),
                ".",
            )
        if test.zeros_and_ones and named and isinstance(sample, PairedSample):
            fit.check_zeros_and_ones(test, np.stack([sample.x, sample.y]))
        batch = Batch(selected.part, pairs, test, assumed, sample, estimate, sampling)
        yield group.positions[at], batch


def _usual_columns(batch: Batch) -> Columns:
    estimate, totals = batch.estimate, batch.part.scores.totals
    return {
        "difference": estimate.value,
        "standard_error": estimate.standard_error,
        "df": estimate.df,
        "units": batch.sample.units,
        "dropped": totals[batch.pairs.x] + totals[batch.pairs.y] - batch.sample.used,
        **estimate.assumptions._asdict(),
    }


def _fill(columns: Columns, size: int, rows: Ints, found: Columns) -> None:
    """Write a batch's values into the columns. A column is 0 for batches that do not give it."""
    for name, values in found.items():
        if name not in columns:
            first = np.asarray(values)
            columns[name] = np.zeros((size, *first.shape[1:]), first.dtype)
        columns[name][rows] = values


@contextmanager
def _progress_bar(pairs: int) -> Iterator[Progress]:
    """A bar that shows itself only once sampling has gone on for a while."""
    with ExitStack() as stack:

        @cache
        def bar() -> Any:
            from tqdm import tqdm

            shape = "Sampling: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
            new = tqdm(total=pairs, delay=SHOW_PROGRESS_AFTER, leave=False, bar_format=shape)
            return stack.enter_context(new)

        yield lambda done: bar().update(min(done, pairs - bar().n))
