"""``equivalence``: whether two algorithms are the same to within a margin."""

import numpy as np
import pandas as pd

from sigtest.analysis.catalogue import CORRECTIONS, EQUIVALENCE_TESTS
from sigtest.analysis.pairs.batches import Batch, methods_of, mixed_scales, pair_rows, run_tests
from sigtest.analysis.pairs.failures import counts_failures, from_either_side
from sigtest.analysis.pairs.selection import Selection, check_correction
from sigtest.analysis.result_rows import Columns, ResultRows
from sigtest.notes import Note
from sigtest.options import Amount, Options
from sigtest.stats import student
from sigtest.stats.p_values import significant


def equivalence(selection: Selection, margin: Amount, options: Options) -> ResultRows:
    margins = {part: part.metric.amount("margin", margin) for part in selection.parts}
    check_correction(selection, options, of_equality=False)
    alpha = options["significance_level"]

    def compute(batch: Batch) -> Columns:
        estimate = batch.estimate
        # This interval lies inside the margin exactly where the unadjusted test is significant.
        half_width = student.half_width(estimate.value, estimate.standard_error, estimate.df, alpha)
        margin = margins[batch.part]
        p = guarded_p = np.fmax.reduce(
            [student.two_one_sided_tests(e, margin) for e in (estimate, *batch.others)]
        )
        for concerned, again in from_either_side(batch, margin) if counts_failures(options) else ():
            second = student.two_one_sided_tests(again.estimate, margin)
            guarded_p = np.where(concerned, np.fmax(guarded_p, second), guarded_p)
        return {
            "margin": margin,
            "p_value": p,
            "guarded_p": guarded_p,
            "half_width": np.abs(half_width),
            "n": batch.sample.n,
        }

    found = run_tests(selection, EQUIVALENCE_TESTS, options, compute)
    tested, difference, half_width = found["tested"], found["difference"], found["half_width"]
    p = np.where(tested, found["p_value"], np.nan)
    p_adjusted = selection.adjusted(np.where(tested, found["guarded_p"], np.nan), options)
    withheld = significant(p, alpha) & ~significant(found["guarded_p"], alpha)
    equivalent = significant(p_adjusted, alpha)
    beyond_margin = np.abs(difference) - half_width > found["margin"]
    columns = {
        "equivalent": pd.arrays.BooleanArray(equivalent, ~tested),
        "diff_mean": difference,
        "ci_low": difference - half_width,
        "ci_high": difference + half_width,
        "p_value": p,
        "p_adjusted": p_adjusted,
        "n": found["n"],
        "dropped": found["dropped"],
    }
    methods = methods_of(
        found,
        {"correction": CORRECTIONS[options["correction"]]},
        margin=found["margin"],
        family_size=selection.family_sizes(tested, options),
    )
    notes = {
        Note.BEYOND_MARGIN: beyond_margin,
        Note.INCONCLUSIVE: ~equivalent & ~beyond_margin & ~withheld & (found["standard_error"] > 0),
        Note.FAILURES_WITHHOLD: withheld,
        Note.MIXED_SCALES: mixed_scales(selection, found, options),
    }
    return pair_rows(selection, found, columns, methods, notes)
