"""One test of all algorithms at once, for each part."""

from dataclasses import replace

import numpy as np
import pandas as pd

from sigtest.analysis.catalogue import MANY_DATASETS, OMNIBUS_TESTS
from sigtest.analysis.plan import Auto, Plan, make_plan, requested_test
from sigtest.analysis.study import Study
from sigtest.analysis.text_columns import TOO_FEW_SHARED, UNCORRECTED, UNKNOWN_RATIO, notes, texts
from sigtest.errors import ResultsError
from sigtest.stats.anova import Omnibus
from sigtest.stats.arrays import Ints, batches
from sigtest.stats.verdicts import significant

AUTO = Auto("corrected_anova", "rm_anova", "friedman")


def omnibus(study: Study, *, lenient: bool = False) -> pd.DataFrame:
    """Where ``lenient``, a part whose ratio is unknown gets a row with no verdict."""
    aligned, units, level = study.aligned, study.units, study.options.significance_level
    if aligned.entrants.max() < 2:
        raise ResultsError("There is nothing to compare: an omnibus test takes 2 algorithms.")
    parts = np.arange(len(units.size))
    complete = units.shared_by_all(complete=True)
    plan = _plan(study, complete.size)
    if not lenient:
        plan.refuse_unknown_ratio(parts)

    found = {name: np.full(len(parts), np.nan) for name in Omnibus._fields}
    n, used = np.zeros((2, len(parts)), dtype=np.int64)
    for choice, some in batches(plan.choice):
        name, test = plan.names[choice], plan.tests[choice]
        assert test.omnibus
        table = complete
        if test.takes_gaps:
            table = units if name == "anova" else units.shared_by_all(complete=False)
        n[some] = table.size[some]
        used[some] = np.bincount(table.part, table.counts.sum(axis=0), len(parts))[some]
        for batch, _, scores, noise in table.tables(some[~np.isnan(plan.ratio[some])]):
            outcome = test.omnibus(scores, noise, plan.context(batch))
            for column, values in zip(found.values(), outcome, strict=True):
                column[batch] = values

    tested = ~np.isnan(found["p_value"]) & (found["df1"] > 0) & (found["df2"] != 0)
    found = {name: np.where(tested, values, np.nan) for name, values in found.items()}
    k = units.scorers
    present = units.totals[aligned.entry_slot, aligned.entry_part]
    lacking = present < aligned.part_width[aligned.entry_part]
    if lacking.any():
        study.warn_of_gaps(aligned.entry_part[lacking], aligned.entry_slot[lacking])
    unknown = np.isnan(plan.ratio) & (n > 1)
    columns = {
        "test": texts(plan.names, plan.choice),
        **{name: found[name] for name in ("statistic", "df1", "df2", "p_value")},
        "significant": pd.arrays.BooleanArray(significant(found["p_value"], level), ~tested),
        "k": k,
        "n": n,
        "effect_size": found["effect_size"],
        "dropped": units.totals.sum(axis=0) - used,
        "method": texts([f"{opening}; level {level:g}" for opening in plan.openings()], parts),
        "note": notes(
            {
                TOO_FEW_SHARED: ~tested & ~unknown,
                UNKNOWN_RATIO: unknown,
                "algorithms with no score are left out": k < aligned.entrants,
                "no variance beyond the algorithms' own differences": np.isinf(found["statistic"]),
                UNCORRECTED: tested & plan.uncorrected_folds(),
            }
        ),
    }
    return study.frame(parts, columns)


def _plan(study: Study, complete: Ints) -> Plan:
    """Under ``auto``, Skillings–Mack steps in where Friedman or the ANOVA would lose datasets."""
    plan, units = make_plan(study, OMNIBUS_TESTS, AUTO), study.units
    if requested_test(study, OMNIBUS_TESTS) != "auto":
        return plan
    lacking = (
        np.bincount(units.part, (units.counts > 0).sum(axis=0) < units.scorers[units.part]) > 0
    )
    gappy = lacking & ((units.datasets >= MANY_DATASETS) | (complete < 2)) & ~units.on_folds
    return replace(
        plan,
        names=[*plan.names, "skillings_mack"],
        tests=[*plan.tests, OMNIBUS_TESTS["skillings_mack"]],
        choice=np.where(gappy, len(plan.names), plan.choice),
    )
