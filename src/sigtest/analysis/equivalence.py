"""Whether two algorithms are the same to within a margin."""

import numpy as np
import pandas as pd

from sigtest.analysis import families
from sigtest.analysis.amounts import Amount, amounts
from sigtest.analysis.catalogue import EQUIVALENCE_TESTS
from sigtest.analysis.pairs import Chunk, Pairs, account_for_gaps, run
from sigtest.analysis.plan import Auto, make_plan
from sigtest.analysis.study import Study
from sigtest.analysis.text_columns import NO_VARIANCE, TOO_FEW_SHARED, UNCORRECTED, notes, texts
from sigtest.stats.arrays import Floats
from sigtest.stats.t_tests import half_width, standard_error, two_one_sided_tests
from sigtest.stats.verdicts import significant

AUTO = Auto("corrected_t", "t", "t")


def equivalence(study: Study, pairs: Pairs, margin: Amount) -> pd.DataFrame:
    plan, level = make_plan(study, EQUIVALENCE_TESTS, AUTO), study.options.significance_level
    margins, part = amounts(study, "margin", margin), pairs.part
    plan.refuse_unknown_ratio(part)
    families.check_correction(study, all_pairs=False)

    def test(chunk: Chunk) -> dict[str, Floats]:
        p = two_one_sided_tests(chunk.d, margins[chunk.part], chunk.context.ratio)
        return {"p": p, "mean": chunk.d.mean, "std": chunk.d.std}

    found = run(plan, study.units, pairs, test)
    n, mean, tested = found["units"], found["mean"], found["units"] > 1
    account_for_gaps(study, pairs, tested, found)
    p = np.where(tested, found["p"], np.nan)
    adjusted = families.adjusted(study, pairs, p)
    equivalent = significant(adjusted, level)
    # The interval that lies inside the margin exactly where the unadjusted test is significant.
    reach = np.abs(half_width(mean, standard_error(found["std"], n, plan.ratio[part]), n, level))
    apart = np.abs(mean) - reach > margins[part]
    corrections = families.correction_phrases(study, families.family_sizes(study, pairs, p))
    methods = [
        f"{opening}; margin ±{width:g}; {correction}; level {level:g}; "
        f"{abs(1 - 2 * level):.4g} interval"
        for opening, width, correction in zip(plan.openings(), margins, corrections, strict=True)
    ]
    constant = tested & (found["std"] == 0)
    columns = {
        **pairs.labels(study),
        "equivalent": pd.arrays.BooleanArray(equivalent, ~tested),
        "diff_mean": mean,
        "ci_low": mean - reach,
        "ci_high": mean + reach,
        "p_value": p,
        "p_adjusted": adjusted,
        "n": n,
        "dropped": found["dropped"],
        "test": texts(plan.names, plan.choice[part]),
        "method": texts(methods, part),
        "note": notes(
            {
                TOO_FEW_SHARED: ~tested,
                "the interval lies beyond the margin": apart,
                "too little data to tell": tested & ~equivalent & ~apart & ~constant,
                NO_VARIANCE: constant,
                UNCORRECTED: tested & plan.uncorrected_folds()[part],
            }
        ),
    }
    return study.frame(part, columns)
