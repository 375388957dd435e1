"""Each pair's test for a difference, before any correction for multiple comparisons."""

import numpy as np

from sigtest.analysis.catalogue import PAIR_TESTS, DifferenceTest, PostHocTest, Test
from sigtest.analysis.pairs.batches import Batch, CorrectedFor, run_tests
from sigtest.analysis.pairs.selection import Selection
from sigtest.analysis.plans import Rescale
from sigtest.analysis.result_rows import Columns
from sigtest.designs.choice import datasets_of_part, within_dataset
from sigtest.designs.datasets import AcrossDatasets, Datasets
from sigtest.designs.design import Design, SharedBy
from sigtest.designs.samples import ALL_DATASETS, PairedSample, Pairs
from sigtest.designs.within_dataset import IndependentUnits, PairedUnits
from sigtest.errors import Keyword, ResultsError, misfit
from sigtest.options import Options
from sigtest.scores.part import Part
from sigtest.stats import student
from sigtest.stats.arrays import Floats, Ints, positions_by_key
from sigtest.stats.differences import TestResult, subtract
from sigtest.stats.omnibus import posthoc
from sigtest.stats.pairs.hodges_lehmann import hodges_lehmann

# The columns that only some batches give, each with its value in the others.
_OPTIONAL = {
    "median": False,
    "failures_counted": False,
    "p_counting_failures": 0.0,
    "mean_counting_failures": 0.0,
}


def run_significance_tests(
    selection: Selection,
    options: Options,
    *,
    side: int = 0,
    family: CorrectedFor = "none",
    rescale: Rescale = "t-tests",
    count_failures: bool = True,
) -> Columns:
    """Test each pair. ``side`` is 0 for two sides, 1 for "x is greater" and −1 for "x is less".

    The columns have the names that they have in a result row, and there are some more:

    - ``direction`` is positive where the test finds x larger.
    - ``smallest_p`` is the p-value of a clean sweep.
    - ``published_p`` is that of the published test, where a safeguard has raised the pair's own.
    - ``median`` marks the intervals that are of the median.
    - ``failures_counted`` marks the pairs that were tested again, with the better one's failed
      datasets as losses. ``p_counting_failures`` and ``mean_counting_failures`` are from that test,
      or else the usual ones.
    """
    named = PAIR_TESTS.get(options["test"])
    unsigned = isinstance(named, DifferenceTest) and not named.signed
    if side and (adjusts_itself(named) or unsigned):
        raise misfit("test", options["test"], "has no one-sided form", ["auto", "t", "wilcoxon"])
    count_failures = count_failures and options["test"] == options["missing"] == "auto"

    def compute(batch: Batch) -> Columns:
        result = _test(batch, side)
        columns = _result_columns(batch, result) | _interval(batch, options, side)
        if count_failures and not batch.design.scores.complete:
            columns |= _with_failures_as_losses(batch, result, side)
        design = batch.design
        if design.published is not None and np.any(batch.estimate.assumptions.guarded):
            _, published = design.published(design.scores).compare(batch.pairs)
            _, columns["published_p"] = student.t_and_p(published, side)
        return columns

    found = run_tests(selection, PAIR_TESTS, options, compute, rescale=rescale, family=family)
    size = len(selection.part)
    columns = {name: np.full(size, value) for name, value in _OPTIONAL.items()} | found
    if isinstance(named, PostHocTest):
        columns |= _post_hoc(selection, named, columns["difference"], side)
    columns["tested"] = tested = columns["tested"] & ~np.isnan(columns["p_value"])
    if not tested.all():
        _blank_untested(columns)
    counted = columns["failures_counted"]
    columns["p_counting_failures"] = np.where(
        counted & tested, columns["p_counting_failures"], columns["p_value"]
    )
    columns["mean_counting_failures"] = np.where(
        counted, columns["mean_counting_failures"], columns["difference"]
    )
    return columns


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
        return {"ci_low": low, "ci_high": high}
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
    return {"diff_median": median, "ci_low": low, "ci_high": high, "median": True}


def _with_failures_as_losses(batch: Batch, result: TestResult, side: int) -> Columns:
    """Test again where the better of a pair failed on datasets that the other completed.

    Each such dataset counts as a loss as large as the largest difference that was seen.
    """
    design, sample, pairs, scores = batch.design, batch.sample, batch.pairs, batch.design.scores
    if not isinstance(design, AcrossDatasets) or not scores.failed_datasets.any():
        return {}
    assert isinstance(sample, PairedSample)
    ran = scores.ran
    x_failed = scores.failed_datasets[pairs.x] & ran[pairs.y]
    y_failed = scores.failed_datasets[pairs.y] & ran[pairs.x]
    if not (x_failed | y_failed).any():
        return {}
    sign = np.sign(result.direction)
    x_leads = (sign if batch.part.higher_better else -sign)[:, None]
    counted = (x_failed & (x_leads > 0)) | (y_failed & (x_leads < 0))

    observed = sample.differences
    loss = -sign[:, None] * np.abs(observed.values).max(axis=-1, keepdims=True)
    values = np.where(np.isnan(sample.x + sample.y), np.nan, observed.values)
    values = np.where(counted, loss, values)
    tolerance = np.where(counted, observed.largest_tolerance[:, None], observed.tolerance)
    with_losses = subtract(values, np.zeros_like(values), tolerance)
    again = batch._replace(
        sample=sample._replace(differences=with_losses),
        estimate=design.with_added_datasets(batch.estimate, observed, with_losses),
    )
    second = _test(again, side)
    p = np.where(second.direction * sign > 0, np.maximum(result.p_value, second.p_value), 1.0)
    return {
        "failures_counted": counted.any(axis=-1),
        "p_counting_failures": p,
        "mean_counting_failures": with_losses.mean,
    }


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
    for name in ("standard_error", "p_value", "t_statistic", "ci_low", "ci_high", "effect_size"):
        columns[name] = np.where(columns["tested"], columns[name], np.nan)
    for name in ("diff_std", "correlation"):
        columns[name] = np.where(columns["units"] < 2, np.nan, columns[name])
