"""``power``: what an experiment could have detected, and how large one must be."""

import numpy as np

from sigtest.analysis.catalogue import POWER_TESTS
from sigtest.analysis.pairs.batches import Batch, methods_of, pair_rows, run_tests
from sigtest.analysis.pairs.selection import Selection
from sigtest.analysis.result_rows import Columns, ResultRows
from sigtest.errors import Keyword, ResultsError
from sigtest.notes import Note
from sigtest.options import Amount, Options
from sigtest.stats.arguments import is_number
from sigtest.stats.arrays import Floats
from sigtest.stats.differences import Differences
from sigtest.stats.estimates import Estimate, growth_of
from sigtest.stats.pairs.hodges_lehmann import walsh_median
from sigtest.stats.pairs.power import detectable_difference, size_needed
from sigtest.stats.pairs.rank_power import rank_power


def power(
    selection: Selection, difference: Amount | None, target: float, options: Options
) -> ResultRows:
    """``target`` is the wanted power. With no ``difference``, the plan is for the observed one."""
    alpha = options["significance_level"]
    if not (is_number(target) and alpha < target < 1):
        raise ResultsError(
            Keyword("power"), f" must lie between the level and 1, such as 0.8, not {target!r}."
        )
    planned = {
        part: None if difference is None else part.metric.amount("difference", difference)
        for part in selection.parts
    }

    def compute(batch: Batch) -> Columns:
        estimate, growth = batch.estimate, growth_of(batch.estimate)
        if batch.test.on_ranks:
            plan = _plan_from_ranks(batch.differences, planned[batch.part], alpha, target)
            if np.any(shared := estimate.assumptions.shared_runs):
                # The verdict must hold on the runs' means too, which more datasets do not sharpen.
                by_runs = _plan_t_test(estimate._replace(value=plan[0]), None, alpha, target)
                plan = np.where(shared, np.fmax(plan, by_runs), plan)
        else:
            plan = _plan_t_test(estimate, planned[batch.part], alpha, target)
        planned_difference, detectable, n_needed = plan
        varies = estimate.standard_error > 0
        return {
            "n": growth.units.astype(np.int64),
            "detectable": np.where(varies, detectable, np.nan),
            "planned": planned_difference,
            "n_needed": np.where(varies, n_needed, np.nan),
            "irreducible_se": growth.irreducible_se,
        }

    # A planned difference is in the scores' own units, which rescaling would change.
    rescale = difference is None
    found = run_tests(
        selection, POWER_TESTS, options, compute, rescale="t-tests" if rescale else "never"
    )
    unreachable = np.isinf(found["n_needed"])
    limited_by_overlap = (
        unreachable
        & (found["irreducible_se"] > 0)
        & (found["planned"] != 0)
        & (found["test_train_ratio"] > 0)
    )
    columns = {
        "n": found["n"],
        "detectable": found["detectable"],
        "difference": found["planned"],
        "n_needed": found["n_needed"],
    }
    notes = {
        Note.TOO_FEW_UNITS: np.isinf(found["detectable"]),
        Note.REPEATS_CANNOT_HELP: limited_by_overlap,
        Note.TOO_SMALL_TO_DETECT: unreachable & ~limited_by_overlap,
    }
    return pair_rows(selection, found, columns, methods_of(found, {"power": target}), notes)


def _plan_t_test(estimate: Estimate, planned: float | None, alpha: float, target: float) -> Floats:
    """For each pair: the difference planned for, the detectable one, and the units needed."""
    difference = estimate.value if planned is None else np.full_like(estimate.value, planned)
    detectable = detectable_difference(estimate, alpha, target)
    return np.array([difference, detectable, size_needed(estimate, difference, alpha, target)])


def _plan_from_ranks(d: Differences, planned: float | None, alpha: float, target: float) -> Floats:
    """The same for Wilcoxon's test, whose observed difference is the median of those it counts."""
    plans = np.full((3, len(d.n)), np.nan)
    for pair in np.flatnonzero(d.n > 1):
        values = d.values[pair] if d.present is None else d.values[pair, d.present[pair]]
        difference = planned
        if difference is None:
            difference = walsh_median(np.sort(values[values != 0])) if values.any() else 0.0
        plans[:, pair] = difference, *rank_power(values, planned, alpha, target)
    return plans
