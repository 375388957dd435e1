"""``bayes``: the probabilities that x is better, that the two are equivalent, and that y is."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from sigtest.analysis.catalogue import BAYES_TESTS, DirichletTest, HierarchicalTest
from sigtest.analysis.pairs.batches import Batch, methods_of, mixed_scales, pair_rows, run_tests
from sigtest.analysis.pairs.failures import (
    counts_failures,
    from_either_side,
    with_failures_as_losses,
)
from sigtest.analysis.pairs.selection import Selection
from sigtest.analysis.result_rows import Columns, ResultRows, objects
from sigtest.designs.datasets import AcrossDatasets
from sigtest.designs.folds import PublishedFolds
from sigtest.designs.samples import PairedSample
from sigtest.designs.suite import over_datasets
from sigtest.errors import Keyword, ResultsError
from sigtest.notes import Note
from sigtest.options import Amount, Options
from sigtest.stats import student
from sigtest.stats.arrays import Bools, Floats
from sigtest.stats.estimates import growth_of
from sigtest.stats.pairs.hierarchical import DRAWS_SHOWN, hierarchical

OUTCOMES = ("x_better", "equivalent", "y_better")


class Posterior(NamedTuple):
    """One pair's posterior, for a plot: a curve for a t-test, else draws of the three shares."""

    rows: ResultRows  # the one row of ``bayes``
    curve: pd.DataFrame | None  # difference and density; one row where there is no variance
    shares: pd.DataFrame | None  # a column for each of OUTCOMES


def bayes(selection: Selection, rope: Amount, options: Options) -> ResultRows:
    return _rows(selection, _run(selection, rope, options, keep_draws=False), options)


def posterior(selection: Selection, rope: Amount, options: Options) -> Posterior:
    """The posterior of one pair of one part."""
    found = _run(selection, rope, options, keep_draws=True)
    rows = _rows(selection, found, options)
    if "draws" in found:
        draws = found["draws"][0]
        draws = draws[:, ::-1] if selection.parts[0].higher_better else draws
        return Posterior(rows, None, pd.DataFrame(draws, columns=list(OUTCOMES)))
    mean, standard_error, df, edge = (
        found[name][0] for name in ("difference", "standard_error", "df", "rope")
    )
    if not standard_error > 0:
        return Posterior(rows, pd.DataFrame({"difference": [mean], "density": 1.0}), None)
    at = np.union1d(mean + standard_error * np.linspace(-5, 5, 401), [-edge, edge])
    density = student.density(mean, standard_error, df, at)
    return Posterior(rows, pd.DataFrame({"difference": at, "density": density}), None)


def _run(selection: Selection, rope: Amount, options: Options, *, keep_draws: bool) -> Columns:
    ropes = {part: part.metric.amount("rope", rope, zero_allowed=True) for part in selection.parts}

    def compute(batch: Batch) -> Columns:
        own = ropes[batch.part]
        columns = {"rope": own, "converged": True, **_probabilities(batch, own, keep_draws)}
        return columns | _withheld(batch, own, columns["probabilities"], options)

    return run_tests(selection, BAYES_TESTS, options, compute, across_datasets="signed_rank")


def _withheld(batch: Batch, rope: float, probabilities: Floats, options: Options) -> Columns:
    """Mark the decisions that do not hold on the runs' means, or with failures as losses."""
    outcome, threshold = probabilities.argmax(axis=1), 1 - options["significance_level"]
    rows = np.arange(len(outcome))
    decided = probabilities[rows, outcome] > threshold

    def falls(others: Floats) -> Bools:
        fallen: Bools = decided & (others[rows, outcome] <= threshold)
        return fallen

    by_runs, by_failures = np.zeros((2, len(outcome)), dtype=bool)
    for estimate in batch.others:
        by_runs |= falls(student.posterior(estimate, rope))
    if counts_failures(options):
        sign = (outcome - 1.0) * decided
        retests = list(with_failures_as_losses(batch, sign))
        if (equivalent := decided & (outcome == 1)).any():
            retests += [(equivalent & some, again) for some, again in from_either_side(batch, rope)]
        for concerned, again in retests:
            by_failures |= concerned & falls(_probabilities(again, rope, False)["probabilities"])
    return {
        "withheld": by_runs | by_failures,
        "failures_withhold": by_failures,
        "shared_runs": batch.estimate.assumptions.shared_runs | by_runs,
    }


def _probabilities(batch: Batch, rope: float, keep_draws: bool) -> Columns:
    """The ``(pairs, 3)`` probabilities that x − y is below the rope, within it, and above it."""
    test = batch.test
    if isinstance(test, HierarchicalTest):
        return _hierarchical(batch, rope, keep_draws)
    if not isinstance(test, DirichletTest):
        return {"probabilities": student.posterior(batch.estimate, rope)}
    d = batch.differences
    columns = {"probabilities": test.probabilities(d, rope, batch.sampling)}
    if keep_draws and d.n[0] > 1:
        columns["draws"] = test.draws(d, rope, DRAWS_SHOWN, batch.sampling.seed)[None]
    return columns


def _hierarchical(batch: Batch, rope: float, keep_draws: bool) -> Columns:
    design, sample = batch.design, batch.sample
    assert isinstance(design, AcrossDatasets)
    assert isinstance(sample, PairedSample)
    if not isinstance(design.within, PublishedFolds):
        held = f"{design.scores.unit}s" if design.scores.unit else "one score"
        raise ResultsError(
            Keyword("test", "hierarchical"),
            f" takes the folds of several datasets, but each has {held}. Use ",
            Keyword("test", "signed_rank"),
            ".",
        )
    each = design.within.dataset_differences(batch.pairs, ~np.isnan(sample.x + sample.y))
    folds = each.n.astype(np.int64)
    sums_of_squares = growth_of(each).reducible_se ** 2 * folds * (folds - 1)
    ratio = np.where(folds > 1, each.assumptions.test_train_ratio, 0.0)
    assumptions = over_datasets(each.assumptions._replace(test_train_ratio=ratio))

    probabilities = np.full((len(folds), 3), np.nan)
    converged = np.ones(len(folds), dtype=bool)
    columns: Columns = {}
    for pair in np.flatnonzero(assumptions.test_train_ratio == 0):
        test_share = ratio[pair] / (1 + ratio[pair])
        chains = hierarchical(
            each.value[pair], sums_of_squares[pair], folds[pair], test_share, rope, *batch.sampling
        )
        probabilities[pair], converged[pair] = chains.chances, chains.converged
        if keep_draws:
            columns["draws"] = chains.shares[None]
    return columns | {
        "probabilities": probabilities,
        "converged": converged,
        # This test has no standard error. The column then only tells which pairs were tested.
        "standard_error": np.where(np.isnan(probabilities[:, 0]), np.nan, 1.0),
        **assumptions._asdict(),
    }


def _rows(selection: Selection, found: Columns, options: Options) -> ResultRows:
    higher_better = np.array([part.higher_better for part in selection.parts])[selection.part]
    probabilities = np.where(found["tested"][:, None], found["probabilities"], np.nan)
    probabilities = np.where(higher_better[:, None], probabilities[:, ::-1], probabilities)
    decided = probabilities.max(axis=1) > 1 - options["significance_level"]
    decided &= ~found["withheld"]
    decision = np.where(decided, probabilities.argmax(axis=1), len(OUTCOMES))
    columns = {f"p_{outcome}": probabilities[:, at] for at, outcome in enumerate(OUTCOMES)}
    shared = {"every_fold": isinstance(BAYES_TESTS.get(options["test"]), HierarchicalTest)}
    return pair_rows(
        selection,
        found,
        {**columns, "decision": objects([*OUTCOMES, "undecided"])[decision]},
        methods_of(found, shared, rope=found["rope"], higher_better=higher_better),
        {
            Note.NOT_CONVERGED: ~found["converged"],
            Note.FAILURES_WITHHOLD: found["failures_withhold"],
            Note.MIXED_SCALES: mixed_scales(selection, found, options),
        },
    )
