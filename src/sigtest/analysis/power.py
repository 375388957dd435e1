"""What an experiment could have detected, and how large one must be."""

import numpy as np
import pandas as pd

from sigtest.analysis.catalogue import POWER
from sigtest.analysis.engine import Batch, Request, examine
from sigtest.analysis.examined import Columns
from sigtest.analysis.kinds import MeanTest
from sigtest.analysis.pairs import Pairs
from sigtest.analysis.records import Note
from sigtest.analysis.study import Study
from sigtest.errors import Keyword, ResultsError
from sigtest.options import Amount
from sigtest.stats.arguments import is_number
from sigtest.stats.arrays import Floats
from sigtest.stats.differences import Differences
from sigtest.stats.median import walsh_median
from sigtest.stats.power import detectable_difference, size_needed
from sigtest.stats.rank_power import rank_power


def power(study: Study, pairs: Pairs, difference: Amount | None, target: float) -> pd.DataFrame:
    level = study.level
    if not (is_number(target) and level < target < 1):
        raise ResultsError(
            Keyword("power"), f" must lie between the level and 1, such as 0.8, not {target!r}."
        )
    planned = None if difference is None else study.amounts("difference", difference)

    def measure(batch: Batch) -> Columns:
        estimate = batch.evidence.estimate
        wanted = None if planned is None else planned[batch.evidence.pairs.part]
        if isinstance(batch.test, MeanTest):
            wanted = estimate.difference if wanted is None else wanted
            detectable = detectable_difference(estimate, level, target)
            needed = size_needed(estimate, wanted, level, target)
        else:
            wanted, detectable, needed = _from_ranks(
                batch.evidence.differences, wanted, level, target
            )
        varies = estimate.error > 0
        return {
            "n": estimate.growth.n.astype(np.int64),
            "detectable": np.where(varies, detectable, np.nan),
            "difference": wanted,
            "n_needed": np.where(varies, needed, np.nan),
            "lasting": estimate.growth.lasting,
        }

    examined = examine(
        study,
        pairs,
        Request(
            POWER, measure, rescales=lambda test: planned is None and isinstance(test, MeanTest)
        ),
    )
    columns = examined.columns
    endless = np.isinf(columns["n_needed"])
    capped = endless & (columns["lasting"] > 0) & (columns["difference"] != 0)
    folds = columns["ratio"] > 0
    return examined.frame(
        {name: columns[name] for name in ("n", "detectable", "difference", "n_needed")},
        examined.methods(lambda _, **facts: {**facts, "power": target}),
        {
            Note.TOO_FEW_UNITS: np.isinf(columns["detectable"]),
            Note.REPEATS_CANNOT_HELP: capped & folds,
            Note.TOO_SMALL_TO_DETECT: endless & ~(capped & folds),
        },
    )


def _observed_centre(values: Floats) -> float:
    """That of the differences which the rank test counts."""
    return float(walsh_median(np.sort(values[values != 0]))) if values.any() else 0.0


def _from_ranks(d: Differences, wanted: Floats | None, level: float, target: float) -> Floats:
    """The difference planned for, the detectable one, and the units needed."""
    plans = np.full((3, len(d.n)), np.nan)
    for row in np.flatnonzero(d.n > 1):
        values = d.values[row] if d.present is None else d.values[row, d.present[row]]
        centre = None if wanted is None else float(wanted[row])
        shown = _observed_centre(values) if centre is None else centre
        plans[:, row] = shown, *rank_power(values, centre, level, target)
    return plans
