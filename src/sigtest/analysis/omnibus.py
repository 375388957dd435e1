"""``omnibus``: one test of all the algorithms of each part."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from sigtest.analysis.catalogue import OMNIBUS_TESTS, PAIR_TESTS, TableTest, Test, counterpart
from sigtest.analysis.method import Method
from sigtest.analysis.pairs.batches import methods_of
from sigtest.analysis.pairs.failures import counts_failures
from sigtest.analysis.pairs.selection import Selection
from sigtest.analysis.pairs.significance import run_significance_tests
from sigtest.analysis.plans import (
    Plan,
    check_zeros_and_ones,
    named_test,
    plan_for,
    takes_as_suite,
    wrong_design,
)
from sigtest.analysis.result_rows import Columns, ResultRows, objects
from sigtest.designs.choice import design_of_part
from sigtest.designs.datasets import AcrossDatasets, Datasets
from sigtest.designs.design import Design, SharedBy
from sigtest.designs.samples import pairs_of
from sigtest.designs.within_dataset import WithinDataset
from sigtest.errors import ResultsError
from sigtest.limits import check_comparisons
from sigtest.notes import Note
from sigtest.options import Options
from sigtest.scores.pairing import check_pairing
from sigtest.scores.part import Part, check_total_size
from sigtest.stats.arrays import Floats
from sigtest.stats.estimates import Assumptions
from sigtest.stats.omnibus.anova import OmnibusResult
from sigtest.stats.omnibus.anova_type import anova_type
from sigtest.stats.p_values import significant


@dataclass
class _Row:
    """What is found for one part."""

    part: Part
    test: Test
    method: Method
    result: OmnibusResult
    n: int
    used: int  # how many of the scores went into the test
    dependence_note: str | None
    bound_by_pairs: bool = False

    @property
    def k(self) -> int:
        """The number of algorithms that have any score."""
        return self.part.scores.algorithms_scored

    @property
    def tested(self) -> bool:
        result = self.result
        return not np.isnan(result.p_value) and result.df1 > 0 and result.df2 != 0

    @property
    def notes(self) -> tuple[str, ...]:
        unknown_ratio = np.isnan(self.method.test_train_ratio) and self.n > 1
        conditions = {
            Note.TOO_FEW_SHARED: not self.tested and not unknown_ratio,
            Note.UNKNOWN_RATIO: unknown_ratio,
            Note.UNSCORED_LEFT_OUT: self.k < len(self.part.algorithms),
            Note.PERFECTLY_ADDITIVE: self.tested and np.isinf(self.result.statistic),
            Note.BOUND_BY_PAIRS: self.bound_by_pairs,
            self.dependence_note: self.tested,
        }
        return tuple(note for note, holds in conditions.items() if note and holds)


def omnibus(parts: Sequence[Part], options: Options) -> ResultRows:
    """A row for each part. One that cannot be tested has a note and no verdict."""
    if max(len(part.algorithms) for part in parts) < 2:
        raise ResultsError("There is nothing to compare: an omnibus test takes 2 algorithms.")
    check_total_size(parts)
    check_pairing(parts)
    named = named_test(options["test"], OMNIBUS_TESTS)
    rows = [_test_part(part, named, options) for part in parts]
    if named is None:
        _reconcile_with_pairs(rows, options)

    results = [row.result if row.tested else OmnibusResult() for row in rows]
    statistic, df1, df2, p, effect_size = np.array(results, dtype=np.float64).T
    columns = {
        "test": objects(row.method.procedure.name for row in rows),
        "statistic": statistic,
        "df1": df1,
        "df2": df2,
        "p_value": p,
        "significant": pd.arrays.BooleanArray(
            significant(p, options["significance_level"]), np.isnan(p)
        ),
        "k": np.array([row.k for row in rows]),
        "n": np.array([row.n for row in rows]),
        "effect_size": effect_size,
        "dropped": np.array([row.part.scores.totals.sum() - row.used for row in rows]),
        "method": objects(row.method for row in rows),
        "note": objects(row.notes for row in rows),
    }
    return ResultRows(parts, np.arange(len(parts)), columns)


def _test_part(part: Part, named: Test | None, options: Options) -> _Row:
    design, datasets = design_of_part(part.scores, takes_as_suite(named))
    dataset = int(datasets.sole_dataset[0])
    if named is None:
        design, test = _automatic(design, dataset)
    elif isinstance(design, named.designs):
        test = named
    else:
        raise wrong_design(named, OMNIBUS_TESTS, design, datasets.number[0], part.where())

    may_rescale = named is None and options["normalize"] is None and not test.on_ranks
    relative = may_rescale and isinstance(design, AcrossDatasets) and not part.shared_scale
    plan = plan_for(test, design, part, named=named is not None, relative=relative)
    if isinstance(test, TableTest):
        result, n, used, assumptions = _test_table(test, plan, dataset, options)
    else:
        result, n, used, assumptions = _test_covariances(plan.design)

    procedure = test.procedure
    if named is None and design.published and not assumptions.guarded:
        procedure = design.published.omnibus_test
    corrects_ties = isinstance(test, TableTest) and test.corrects_ties
    method = Method(
        procedure,
        plan.description,
        options["significance_level"],
        part.preparation,
        measure=part.measure,
        relative=relative,
        test_train_ratio=float(assumptions.test_train_ratio),
        assumed_folds=int(assumptions.assumed_folds),
        on_ranks=test.on_ranks,
        tie_correction=bool(options["tie_correction"]) if corrects_ties else None,
    )
    return _Row(part, test, method, result, n, used, plan.dependence_note)


def _automatic(design: Design, dataset: int) -> tuple[Design, Test]:
    """The design's own test, or Skillings and Mack's where gaps would cost that test datasets."""
    name = design.default_omnibus_test(dataset)
    scores = design.scores
    if isinstance(design, AcrossDatasets) and not scores.complete:
        ran = scores.ran.sum(axis=0)
        gaps = ((ran > 0) & (ran < scores.algorithms_scored)).any()
        if gaps and (name == "friedman" or len(design.table(dataset, SharedBy.ALL).columns) < 2):
            return Datasets(design.within), OMNIBUS_TESTS["skillings_mack"]
    return design, OMNIBUS_TESTS[name]


_Tested = tuple[OmnibusResult, int, int, Assumptions]
"""A result, its n, the number of scores that it used, and what its standard error assumed."""


def _test_table(test: TableTest, plan: Plan, dataset: int, options: Options) -> _Tested:
    table = plan.design.table(dataset, test.shared_by)
    k, units = table.values.shape
    ratio, assumptions = 0.0, Assumptions()
    if isinstance(plan.design, WithinDataset):
        ratio, assumptions = plan.design.omnibus_ratio(dataset, units)
    result = OmnibusResult()
    if min(k, units) > 1 and not np.isnan(ratio):
        if test.zeros_and_ones:
            check_zeros_and_ones(test, table.values)
        result = test.kernel(table.values, table.tolerance, ratio, options["tie_correction"])
    return result, units if plan.description.paired else table.used, table.used, assumptions


def _test_covariances(design: Design) -> _Tested:
    """The ANOVA-type test, on the datasets on which every algorithm has scores to compare."""
    within = design.within if isinstance(design, AcrossDatasets) else design
    assert isinstance(within, WithinDataset)
    k = within.scores.algorithms_scored
    shared_by = SharedBy.ALL if within.scores.paired else SharedBy.ANY
    tables = {
        dataset: within.table(dataset, shared_by) for dataset in range(within.scores.n_datasets)
    }
    tables = {
        d: t for d, t in tables.items() if k > 1 and len(t.algorithms) == k and len(t.columns)
    }

    units = [len(table.columns) for table in tables.values()]
    n = units[0] if len(tables) == 1 else len(tables)
    used = sum(table.used for table in tables.values())
    if np.isnan([within.omnibus_ratio(dataset, 1)[0] for dataset in tables]).any():
        return OmnibusResult(), n, used, Assumptions(test_train_ratio=np.nan)
    covariances = [within.covariance(table, dataset) for dataset, table in tables.items()]
    testable = covariances and all(covariance.n > 1 for covariance in covariances)
    return anova_type(covariances) if testable else OmnibusResult(), n, used, Assumptions()


def _reconcile_with_pairs(rows: Sequence[_Row], options: Options) -> None:
    """Under ``test="auto"``, keep the omnibus test from contradicting the tests of the pairs."""
    needs_pairs = [
        row.k == 2 or (row.k > 2 and row.tested and _may_mislead(row, options)) for row in rows
    ]
    if not any(needs_pairs):
        return
    counts = [
        row.k * (row.k - 1) // 2 * needed for row, needed in zip(rows, needs_pairs, strict=True)
    ]
    check_comparisons(sum(counts))
    selected = []
    for row, needed in zip(rows, needs_pairs, strict=True):
        scored = np.flatnonzero(row.part.scores.totals * needed)
        x, y = np.triu_indices(len(scored), 1)
        selected.append(pairs_of(scored[x], scored[y]))
    selection = Selection([row.part for row in rows], selected)
    as_all_pairs = options | {"interval": None, "correction": "holm", "family": "each"}
    found = run_significance_tests(selection, as_all_pairs, family="pairs")
    methods = methods_of(found, {})
    for row, (_, pairs, at) in zip(rows, selection.each_part(), strict=True):
        if row.k == 2:
            _take_from_pair(row, found, at.start, methods[at.start])
        elif len(pairs.x) and (
            _always_needs_a_pair(row, options) or found["shared_runs"][at].any()
        ):
            _bound_by_clearest_pair(row, found["guarded_p"][at])


def _always_needs_a_pair(row: _Row, options: Options) -> bool:
    """Some tests are liberal, and any test of the completed runs is flattered by failures."""
    failures = counts_failures(options) and bool(row.part.has_failed_runs.any())
    return row.test.needs_a_pair or failures or row.method.relative


def _may_mislead(row: _Row, options: Options) -> bool:
    return _always_needs_a_pair(row, options) or row.part.scores.residuals_by_run is not None


def _take_from_pair(row: _Row, found: Columns, pair: int, method: Method) -> None:
    """With two algorithms, the pair's own test is the omnibus test."""
    test = PAIR_TESTS[method.procedure.name]
    row.result = row.result._replace(
        statistic=found["t_statistic"][pair] ** 2,
        df1=1,
        df2=found["df"][pair] if test.uses_design_estimate else np.nan,
        p_value=found["guarded_p"][pair],
    )
    row.bound_by_pairs = found["guarded_p"][pair] > found["p_value"][pair]
    if test.uses_design_estimate:
        method = replace(
            method, procedure=OMNIBUS_TESTS[counterpart(test.name, OMNIBUS_TESTS)].procedure
        )
    row.method = method


def _bound_by_clearest_pair(row: _Row, p: Floats) -> None:
    """Raise a significant p to the smallest p of a pair, after Bonferroni, if that is not."""
    bound = min(np.fmin.reduce(p) * np.count_nonzero(~np.isnan(p)), 1.0)
    if significant(row.result.p_value, row.method.alpha) and bound >= row.method.alpha:
        row.result = row.result._replace(p_value=bound)
        row.bound_by_pairs = True
