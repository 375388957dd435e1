"""Each pair's test for a difference, before any correction for multiple comparisons."""

import numpy as np

from sigtest.analysis.catalogue import PAIR_TESTS, DifferenceTest, PostHocTest, Test
from sigtest.analysis.pairs.batches import Batch, CorrectedFor, run_tests
from sigtest.analysis.pairs.failures import counts_failures, with_failures_as_losses
from sigtest.analysis.pairs.selection import Selection
from sigtest.analysis.plans import Rescale
from sigtest.analysis.result_rows import Columns
from sigtest.designs.choice import datasets_of_part, within_dataset
from sigtest.designs.datasets import Datasets
from sigtest.designs.design import Design, SharedBy
from sigtest.designs.samples import ALL_DATASETS, Pairs
from sigtest.designs.within_dataset import IndependentUnits, PairedUnits
from sigtest.errors import Keyword, ResultsError, misfit
from sigtest.options import Options
from sigtest.scores.part import Part
from sigtest.stats import student
from sigtest.stats.arrays import Bools, Floats, Ints, positions_by_key
from sigtest.stats.differences import TestResult
from sigtest.stats.omnibus import posthoc
from sigtest.stats.pairs.hodges_lehmann import hodges_lehmann


def run_significance_tests(
    selection: Selection,
    options: Options,
    *,
    side: int = 0,
    family: CorrectedFor = "none",
    rescale: Rescale = "t-tests",
) -> Columns:
    """Test each pair. ``side`` is 0 for two sides, 1 for "x is greater" and −1 for "x is less".

    The columns have the names that they have in a result row, and there are some more:

    - ``direction`` is positive where the test finds x larger.
    - ``smallest_p`` is the p-value of a clean sweep.
    - ``published_p`` is that of the published test, where a safeguard has raised the pair's own.
    - ``median`` marks the intervals that are of the median.
    - ``failures_counted`` marks the pairs that were tested again, with the better one's failed
      datasets or items as losses. ``mean_counting_failures`` is from that test, or else the usual.
    - ``outvoted`` marks those where most datasets go against a test on rescaled scores.
    - ``guarded_p`` allows for both, and is the p-value that decides.
    """
    named = PAIR_TESTS.get(options["test"])
    unsigned = isinstance(named, DifferenceTest) and not named.signed
    if side and (adjusts_itself(named) or unsigned):
        raise misfit("test", options["test"], "has no one-sided form", ["auto", "t", "wilcoxon"])

    def compute(batch: Batch) -> Columns:
        own = _test(batch, side)
        result = _with_other_estimates(batch, own, side)
        columns = _result_columns(batch, result) | _interval(batch, options, side)
        columns |= {
            "shared_runs": batch.estimate.assumptions.shared_runs | (result.p_value > own.p_value),
            "failures_counted": False,
            "guarded_p": result.p_value,
            "mean_counting_failures": batch.estimate.value,
            "published_p": _published_p(batch, result, side),
        }
        if counts_failures(options) and batch.part.has_failed_runs.any():
            columns |= _counting_failures(batch, result, side)
        columns["outvoted"] = outvoted = _rests_on_rescaling(batch, columns)
        return columns | {"guarded_p": np.where(outvoted, 1.0, columns["guarded_p"])}

    columns = run_tests(selection, PAIR_TESTS, options, compute, rescale=rescale, family=family)
    if isinstance(named, PostHocTest):
        columns |= _post_hoc(selection, named, columns["difference"], side)
        columns["guarded_p"] = columns["p_value"]
    columns["tested"] = tested = columns["tested"] & ~np.isnan(columns["p_value"])
    if not tested.all():
        _blank_untested(columns)
    return columns


def _published_p(batch: Batch, result: TestResult, side: int) -> Floats:
    """The p-value without the floor on the variance of folds, or the cap on the df of runs."""
    design, assumptions = batch.design, batch.estimate.assumptions
    if design.published is not None and np.any(assumptions.guarded):
        return student.t_and_p(design.published(design.scores).compare(batch.pairs)[1], side)[1]
    if np.any(assumptions.df_capped):
        return student.t_and_p(batch.unguarded, side)[1]
    return result.p_value


def adjusts_itself(test: Test | None) -> bool:
    return isinstance(test, PostHocTest) and test.own_adjustment


def _test(batch: Batch, side: int) -> TestResult:
    """A post-hoc test gets the t-test's result for now, since its own needs all the algorithms."""
    if isinstance(batch.test, DifferenceTest):
        return batch.test.kernel(batch.differences, side, batch.sampling)
    t, p = student.t_and_p(batch.estimate, side)
    return TestResult(t, p, batch.sample.n, batch.sample.effect_size(batch.estimate.value), t)


def _result_columns(batch: Batch, result: TestResult) -> Columns:
    columns = {
        "n": result.n,
        "t_statistic": result.statistic,
        "p_value": result.p_value,
        "effect_size": result.effect_size,
        "direction": result.direction,
        "smallest_p": result.smallest_p,
        **batch.sample.describe(batch.design.scores.precision),
    }
    design = batch.design.description
    if design.allows_for_overlap and not design.across_datasets:
        # On folds, diff_std holds the corrected standard error, as PairedStats documents.
        columns["diff_std"] = batch.estimate.standard_error
    return columns


def _interval(batch: Batch, options: Options, side: int) -> Columns:
    test, design, alpha = batch.test, batch.design, options["significance_level"]
    own_is_median = isinstance(test, DifferenceTest) and test.inverts_to_median
    if not (options["interval"] == "median" or (options["interval"] == "auto" and own_is_median)):
        low, high = student.interval(batch.estimate, alpha, side)
        return {"ci_low": low, "ci_high": high, "median": False}
    independent = test.assumes is IndependentUnits or (
        isinstance(design, PairedUnits) and design.dependence_note is None
    )
    if test.five_by_two or not independent:
        title = (design.published or design).t_test.title if options["test"] == "auto" else ""
        raise ResultsError(
            Keyword("interval", "median"),
            f" takes independent pairs, such as datasets, and the {title or test.procedure.title} "
            "has none. Use ",
            Keyword("interval", "auto"),
            ".",
        )
    median, low, high = hodges_lehmann(batch.differences, alpha, side)
    if np.any(shared := batch.estimate.assumptions.shared_runs):
        by_runs = student.interval(batch.estimate._replace(value=median), alpha, side)
        low = np.where(shared, np.minimum(low, by_runs[0]), low)
        high = np.where(shared, np.maximum(high, by_runs[1]), high)
    return {"diff_median": median, "ci_low": low, "ci_high": high, "median": True}


def _with_other_estimates(batch: Batch, result: TestResult, side: int) -> TestResult:
    """Raise each p-value to the largest of those under the estimates that it must also hold for."""
    p = result.p_value
    for estimate in batch.others:
        t, other_p = student.t_and_p(estimate, side)
        p = np.where(np.isnan(other_p), p, np.maximum(p, _if_agreeing(other_p, t, result)))
    return result._replace(p_value=p)


def _if_agreeing(p: Floats, direction: Floats, first: TestResult) -> Floats:
    """A second test supports the first only if it points the same way."""
    return np.where(np.sign(direction) * np.sign(first.direction) > 0, p, 1.0)


def _counting_failures(batch: Batch, result: TestResult, side: int) -> Columns:
    """Test again with the failures of the better of each pair as losses, and keep the larger p."""
    sign = np.sign(result.direction)
    counted = np.zeros(len(sign), dtype=bool)
    p, mean = result.p_value, batch.estimate.value
    for concerned, again in with_failures_as_losses(batch, sign):
        second = _test(again, side)
        counted |= concerned
        p = np.where(
            concerned, np.maximum(p, _if_agreeing(second.p_value, second.direction, result)), p
        )
        mean = np.where(
            concerned & (sign * again.estimate.value < sign * mean), again.estimate.value, mean
        )
    return {"failures_counted": counted, "guarded_p": p, "mean_counting_failures": mean}


def _rests_on_rescaling(batch: Batch, columns: Columns) -> Bools:
    """The pairs whose relative scores were tested, where most datasets go against the result."""
    against = np.where(columns["direction"] > 0, columns["below"], columns["above"])
    outvoted: Bools = (2 * against > batch.sample.units) & batch.relative
    return outvoted


def _post_hoc(selection: Selection, test: PostHocTest, difference: Floats, side: int) -> Columns:
    """A post-hoc test's statistics, with the ``algorithms`` and ``common_units`` that it used."""
    statistic, p, adjusted = np.full((3, len(difference)), np.nan)
    algorithms, common_units = np.zeros((2, len(difference)), dtype=np.int64)
    for part, pairs, part_rows in selection.each_part():
        for design, dataset, at in _tables_of(part, pairs, by_dataset=selection.by_dataset):
            rows = part_rows.start + at
            table = design.table(dataset, SharedBy.ALL)
            k, n = table.values.shape
            algorithms[rows], common_units[rows] = k, n
            if min(k, n) < 2:
                continue
            located = test.kernel(table.values, table.tolerance)
            centres = np.full(design.scores.n_algorithms, np.nan)
            centres[table.algorithms] = located.centres
            gaps = centres[pairs.x[at]] - centres[pairs.y[at]]
            rows, gaps = rows[~np.isnan(gaps)], gaps[~np.isnan(gaps)]
            if not test.on_ranks:
                gaps[difference[rows] == 0] = 0.0  # means that are equal but for rounding
            statistic[rows], p[rows] = posthoc.contrast(
                gaps, located.standard_error, located.df, n, side
            )
            if test.own_adjustment:
                adjusted[rows] = posthoc.range_adjusted(statistic[rows], p[rows], k, located.df)
    return {
        "t_statistic": statistic,
        "direction": statistic,
        "p_value": p,
        "p_adjusted": adjusted,
        "algorithms": algorithms,
        "common_units": common_units,
    }


def _tables_of(part: Part, pairs: Pairs, *, by_dataset: bool) -> list[tuple[Design, int, Ints]]:
    """The design and dataset of each table that a post-hoc test takes, with its pairs."""
    within = within_dataset(part.scores)
    if by_dataset:
        return [(within, dataset, at) for dataset, at in positions_by_key(pairs.dataset)]
    dataset = int(datasets_of_part(within).sole_dataset[0])
    across = dataset == ALL_DATASETS or not within.scores.unit
    return [(Datasets(within) if across else within, dataset, np.arange(len(pairs.x)))]


def _blank_untested(columns: Columns) -> None:
    shown = ("p_value", "t_statistic", "ci_low", "ci_high", "effect_size")
    for name in ("standard_error", "guarded_p", *shown):
        columns[name] = np.where(columns["tested"], columns[name], np.nan)
    for name in ("diff_std", "correlation"):
        columns[name] = np.where(columns["units"] < 2, np.nan, columns[name])
