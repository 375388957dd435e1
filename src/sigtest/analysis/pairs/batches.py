"""The one loop behind every method that compares pairs.

For each part it takes each pair's plan, has the design estimate the differences, and hands them in
batches to the method's own function. What those give is gathered into columns, a row for each pair.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from sigtest.analysis.catalogue import PostHocTest, Sampling, Test, Tests, counterpart
from sigtest.analysis.method import Method
from sigtest.analysis.pairs.selection import Selection
from sigtest.analysis.plans import (
    Plan,
    Rescale,
    Rules,
    check_zeros_and_ones,
    named_test,
    plans_for_pairs,
)
from sigtest.analysis.result_rows import (
    Columns,
    Objects,
    ResultRows,
    for_each_row,
    notes_where,
    read_each,
)
from sigtest.designs.choice import datasets_of_pairs, datasets_of_part, within_dataset
from sigtest.designs.design import Design
from sigtest.designs.samples import PairedSample, Pairs, Sample
from sigtest.notes import Note
from sigtest.options import Options
from sigtest.scores.pairing import check_pairing
from sigtest.scores.part import Part, check_total_size
from sigtest.stats import student
from sigtest.stats.arrays import Bools, Ints, Progress
from sigtest.stats.differences import Differences
from sigtest.stats.estimates import Estimate, with_capped_df

SHOW_PROGRESS_AFTER = 2.0  # seconds

CorrectedFor = Literal["none", "pairs", "rivals"]
"""What a method will correct each p-value for: nothing, the pairs, or one algorithm's rivals."""

# Pairs that are tested alike share one record, also across batches and parts.
_shared_method = lru_cache(maxsize=256)(Method)


class Batch(NamedTuple):
    """Pairs of one part that have the same plan, with their scores and estimates."""

    part: Part
    pairs: Pairs
    test: Test
    design: Design  # the one that the test assumes
    sample: Sample
    estimate: Estimate  # under test="auto", with the guards for runs
    sampling: Sampling
    relative: bool  # as in Plan
    unguarded: Estimate  # as the design gave it
    others: tuple[Estimate, ...] = ()  # a finding must hold under these too, where they are not NaN

    @property
    def differences(self) -> Differences:
        """The paired differences. Only tests that fit paired designs ask for them."""
        assert isinstance(self.sample, PairedSample)
        return self.sample.differences


def run_tests(
    selection: Selection,
    tests: Tests,
    options: Options,
    compute: Callable[[Batch], Columns],
    *,
    family: CorrectedFor = "none",
    rescale: Rescale = "never",
    across_datasets: str | None = None,
) -> Columns:
    """Call ``compute`` on each batch of pairs, and gather the columns that it returns.

    The result, called ``found`` wherever it is used, has an array for each of those columns and
    for each of ``_usual_columns``. Its ``tested`` marks the pairs that have a standard error.
    """
    named = named_test(options["test"], tests)
    check_total_size(selection.parts)
    check_pairing(selection.parts, None if isinstance(named, PostHocTest) else selection.named_pair)
    if options["normalize"] is not None:
        rescale = "never"
    rules = Rules(tests, named, options["significance_level"], rescale, across_datasets)

    size = len(selection.part)
    columns: Columns = {}
    with _progress_bar(size) as progress, np.errstate(divide="ignore", invalid="ignore"):
        sampling = Sampling(options["draws"], options["seed"], progress)
        for rows, part, pairs, plan in _batches(selection, rules, family, options):
            sample, estimate = plan.design.compare(pairs)
            batch = Batch(
                part,
                pairs,
                plan.test,
                plan.design,
                sample,
                estimate,
                sampling,
                plan.relative,
                estimate,
            )
            if named is None or named.procedure == plan.design.capped_test:
                batch = _with_guards_for_runs(batch, rules)
            if named and named.zeros_and_ones and isinstance(sample, PairedSample):
                check_zeros_and_ones(named, np.stack([sample.x, sample.y]))
            for name, values in (_usual_columns(batch, plan, rules) | compute(batch)).items():
                if name not in columns:  # it stays 0 for the batches that do not give it
                    columns[name] = np.zeros(
                        (size, *np.shape(values)[1:]), np.asarray(values).dtype
                    )
                columns[name][rows] = values
    return columns | {"tested": ~np.isnan(columns["standard_error"])}


def _with_guards_for_runs(batch: Batch, rules: Rules) -> Batch:
    """Allow for few runs that agree by chance, and for one run being lucky on every dataset."""
    design, part, estimate = batch.design, batch.part, with_capped_df(batch.estimate)
    by_runs = design.by_runs(batch.pairs, estimate)
    if by_runs is None or np.isnan(by_runs.standard_error).all():
        return batch._replace(estimate=estimate)
    others: tuple[Estimate, ...] = (estimate, by_runs)
    if not batch.test.uses_design_estimate:
        others = (by_runs,)
        if rules.rescale != "never" and not part.shared_scale:
            # Ranks need no rescaling, but a mean over datasets would follow the largest of them.
            design = design.with_scores(part.relative_scores)
            others = (design.by_runs(batch.pairs, design.compare(batch.pairs)[1]) or by_runs,)
    return batch._replace(estimate=student.wider(estimate, by_runs, rules.alpha), others=others)


def _batches(
    selection: Selection, rules: Rules, family: CorrectedFor, options: Options
) -> Iterator[tuple[Ints, Part, Pairs, Plan]]:
    """Each batch of pairs, with its rows among the results, its part and its plan."""
    designs = [within_dataset(part.scores) for part in selection.parts]
    if isinstance(rules.named, PostHocTest) and not selection.by_dataset:
        # Such a test uses every algorithm, so each pair rests on the datasets of the whole part.
        datasets = [
            datasets_of_part(within).repeated(len(pairs.x))
            for within, pairs in zip(designs, selection.pairs, strict=True)
        ]
    else:
        datasets = list(map(datasets_of_pairs, designs, selection.pairs))

    # A test must be able to survive the correction, so the size of the family bears on the choice.
    family_sizes = [1] * len(designs)
    if family == "rivals":
        family_sizes = [within.scores.n_rivals for within in designs]
    elif family == "pairs" and options["correction"] != "none":
        family_sizes = [int(used.testable.sum()) for used in datasets]
        if options["family"] == "all":
            family_sizes = [sum(family_sizes)] * len(designs)

    first_row = 0
    each_part = zip(selection.parts, designs, selection.pairs, datasets, family_sizes, strict=True)
    for part, within, pairs, used, family_size in each_part:
        if not len(pairs.x):
            continue
        for plan, positions in plans_for_pairs(part, within, pairs, used, family_size, rules):
            for batch in plan.design.batches(used.sole_dataset[positions]):
                at = positions[batch]
                yield (
                    first_row + at,
                    part,
                    Pairs(pairs.x[at], pairs.y[at], used.sole_dataset[at]),
                    plan,
                )
        first_row += len(pairs.x)


def _usual_columns(batch: Batch, plan: Plan, rules: Rules) -> Columns:
    """What every method needs to know of each pair, and of how it was tested."""
    estimate, sampling, totals = batch.estimate, batch.sampling, batch.part.scores.totals

    def method(test: Test) -> Method:
        return _shared_method(
            test.procedure,
            plan.description,
            rules.alpha,
            batch.part.preparation,
            measure=batch.part.measure,
            relative=plan.relative,
            on_ranks=test.on_ranks,
            draws=sampling.draws if test.random else None,
            seed=sampling.seed if test.random else None,
        )

    methods: Any = method(plan.test)
    if rules.named is None and plan.design.published is not None:
        # Where the design's safeguard changed nothing, the row names the published test.
        published = rules.tests[counterpart(plan.design.published.t_test.name, rules.tests)]
        methods = np.array([method(published), methods])[np.intp(estimate.assumptions.guarded)]
    if rules.named is None and plan.design.capped_test is not None:
        capped = method(rules.tests[plan.design.capped_test.name])
        methods = np.array([methods, capped])[np.intp(estimate.assumptions.df_capped)]
    columns = {
        "difference": estimate.value,
        "standard_error": estimate.standard_error,
        "df": estimate.df,
        **estimate.assumptions._asdict(),
        "units": batch.sample.units,
        "dropped": totals[batch.pairs.x] + totals[batch.pairs.y] - batch.sample.used,
        "method": methods,
    }
    if plan.dependence_note:
        columns["dependence_note"] = np.array(plan.dependence_note, dtype=object)
    return columns


def methods_of(found: Columns, shared: Mapping[str, Any], **own: Any) -> Objects:
    """Each pair's Method, with further fields: ``shared`` by all, or an array of its ``own``."""
    assumed = {name: found[name] for name in ("test_train_ratio", "assumed_folds", "df_capped")}
    return for_each_row(
        lambda method, **fields: replace(method, **shared, **fields),
        method=found["method"],
        **assumed,
        **own,
    )


def usual_notes(found: Columns) -> dict[Any, Bools]:
    """The notes that the rows of any method may have, each with the pairs that it is for."""
    tested, dependence = found["tested"], found.get("dependence_note", ())
    unknown_ratio = np.isnan(found["test_train_ratio"]) & (found["units"] > 1)
    return {
        Note.TOO_FEW_SHARED: ~tested & ~unknown_ratio,
        Note.UNKNOWN_RATIO: unknown_ratio,
        Note.NO_VARIANCE: found["standard_error"] == 0,
        Note.SINGLE_RUN: tested & found["single_run"],
        Note.SHARED_RUNS: tested & found["shared_runs"],
        **{note: tested & (dependence == note) for note in filter(None, set(dependence))},
    }


def mixed_scales(selection: Selection, found: Columns, options: Options) -> Bools:
    """The pairs for which one rope or margin had to serve datasets of different scales."""
    across = read_each(found["method"], lambda method: method.design.across_datasets)
    mixed: Bools = found["tested"] & across & (options["normalize"] is None)
    if mixed.any():
        mixed &= ~np.array([part.shared_scale for part in selection.parts])[selection.part]
    return mixed


def pair_rows(
    selection: Selection,
    found: Columns,
    shown: Columns,
    methods: Objects,
    notes: Mapping[Any, Bools],
) -> ResultRows:
    """The pairs' names, then the columns to be ``shown``, then how each row was got."""
    algorithms = selection.parts[0].all_algorithms
    if "ci_low" in shown:
        shown = shown | _within_range(selection, shown)
    columns = {
        "x": algorithms.take(selection.x),
        "y": algorithms.take(selection.y),
        **shown,
        "test": read_each(methods, lambda method: method.procedure.name, object),
        "method": methods,
        "note": notes_where(len(methods), {**notes, **usual_notes(found)}),
    }
    return ResultRows(selection.parts, selection.part, columns)


def _within_range(selection: Selection, shown: Columns) -> Columns:
    """The ends of the intervals, kept within what two scores of the measure can differ by."""
    widths = np.array([part.limits[1] - part.limits[0] for part in selection.parts])[selection.part]
    if np.isinf(widths).all():
        return {}
    ends = {name: shown[name] for name in ("ci_low", "ci_high")}
    # A one-sided interval keeps its open end.
    return {
        name: np.where(np.isinf(end), end, end.clip(-widths, widths)) for name, end in ends.items()
    }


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
