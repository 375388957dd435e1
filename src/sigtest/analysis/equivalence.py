"""Whether two algorithms are the same to within a margin."""

import numpy as np
import pandas as pd

from sigtest.analysis import families
from sigtest.analysis.catalogue import CORRECTIONS, EQUIVALENCE
from sigtest.analysis.engine import Batch, Request, examine
from sigtest.analysis.examined import Columns
from sigtest.analysis.pairs import Pairs
from sigtest.analysis.records import Note
from sigtest.analysis.study import Study
from sigtest.options import Amount
from sigtest.stats import student
from sigtest.stats.differences import Differences
from sigtest.stats.verdicts import significant


def equivalence(study: Study, pairs: Pairs, margin: Amount) -> pd.DataFrame:
    margins = study.amounts("margin", margin)
    families.check_correction(study, all_pairs=False)

    def measure(batch: Batch) -> Columns:
        estimate, sides = batch.evidence.estimate, batch.evidence.sides
        # The interval that lies inside the margin exactly where the unadjusted test is significant.
        reach = student.half_width(estimate.difference, estimate.error, estimate.df, study.level)
        return {
            "p": student.two_one_sided_tests(estimate, margins[batch.evidence.pairs.part]),
            "mean": estimate.difference,
            "reach": np.abs(reach),
            "n": sides.n if isinstance(sides, Differences) else estimate.growth.n,
        }

    examined = examine(study, pairs, Request(EQUIVALENCE, measure))
    columns, tested = examined.columns, examined.tested
    mean, reach, p = columns["mean"], columns["reach"], np.where(tested, columns["p"], np.nan)
    adjusted = families.adjusted(study, pairs, p)
    equivalent, apart = (
        significant(adjusted, study.level),
        np.abs(mean) - reach > margins[pairs.part],
    )
    row = {
        "equivalent": pd.arrays.BooleanArray(equivalent, ~tested),
        "diff_mean": mean,
        "ci_low": mean - reach,
        "ci_high": mean + reach,
        "p_value": p,
        "p_adjusted": adjusted,
        "n": columns["n"],
        "dropped": columns["dropped"],
    }
    methods = examined.methods(
        lambda _, **facts: {**facts, "correction": CORRECTIONS[study.options["correction"]]},
        margin=margins[pairs.part],
        family_size=families.sizes(study, pairs, tested),
    )
    undecided = tested & ~equivalent & ~apart & (columns["error"] > 0)
    return examined.frame(
        row,
        methods,
        {Note.BEYOND_MARGIN: apart, Note.INCONCLUSIVE: undecided, **examined.mixed_scales()},
    )
