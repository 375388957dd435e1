"""What an experiment could have detected, and how large one must be."""

import numpy as np
import pandas as pd

from sigtest.analysis.amounts import Amount, amounts
from sigtest.analysis.catalogue import POWER_TESTS
from sigtest.analysis.comparisons import AUTO
from sigtest.analysis.pairs import Pairs, account_for_gaps, run
from sigtest.analysis.plan import make_plan
from sigtest.analysis.study import Study
from sigtest.analysis.text_columns import (
    NO_VARIANCE,
    TOO_FEW_SHARED,
    TOO_FEW_UNITS,
    UNCORRECTED,
    notes,
    texts,
)
from sigtest.errors import ResultsError
from sigtest.stats.arguments import is_number
from sigtest.stats.power import WILCOXON_EFFICIENCY, detectable_effect, units_needed


def power(study: Study, pairs: Pairs, difference: Amount | None, target: float) -> pd.DataFrame:
    plan, level = make_plan(study, POWER_TESTS, AUTO), study.options.significance_level
    if not (is_number(target) and level < target < 1):
        raise ResultsError(f"power= must lie between the level and 1, such as 0.8, not {target!r}.")
    part = pairs.part
    plan.refuse_unknown_ratio(part)
    found = run(plan, study.units, pairs, lambda chunk: {"mean": chunk.d.mean, "std": chunk.d.std})
    n, std, tested = found["units"], found["std"], found["units"] > 1
    wanted = found["mean"] if difference is None else amounts(study, "difference", difference)[part]
    account_for_gaps(study, pairs, tested, found)

    on_ranks, ratio = plan.has(lambda test: test.on_ranks)[part], plan.ratio[part]
    efficiency = np.where(on_ranks, WILCOXON_EFFICIENCY, 1.0)
    # n differences of one sign give Wilcoxon's smallest p, 2^(1 − n).
    fewest = np.where(on_ranks, np.floor(1 - np.log2(level)) + 1, 2)
    detectable, needed = np.full((2, len(part)), np.nan)
    rows = np.flatnonzero(tested & (std > 0))
    effect = detectable_effect(n[rows] * efficiency[rows], ratio[rows], level, target)
    detectable[rows] = np.where(n[rows] < fewest[rows], np.inf, effect * std[rows])
    effect = np.abs(wanted[rows]) / std[rows]
    units = units_needed(effect, ratio[rows], efficiency[rows], level, target)
    needed[rows] = np.maximum(units, fewest[rows])

    endless = np.isinf(needed)
    columns = {
        **pairs.labels(study),
        "n": n,
        "detectable": detectable,
        "difference": wanted,
        "n_needed": needed,
        "test": texts(plan.names, plan.choice[part]),
        "note": notes(
            {
                TOO_FEW_SHARED: ~tested,
                NO_VARIANCE: tested & (std == 0),
                TOO_FEW_UNITS: np.isinf(detectable),
                "no number of repeats would do: it takes more data": endless & (ratio > 0),
                "no number of units detects so small a difference": endless & (ratio == 0),
                UNCORRECTED: tested & plan.uncorrected_folds()[part],
            }
        ),
    }
    return study.frame(part, columns)
