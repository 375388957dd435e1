"""One test of all algorithms at once, for each part."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sigtest.analysis.catalogue import OMNIBUS
from sigtest.analysis.cells import notes, shared
from sigtest.analysis.comparisons import examine_pairs
from sigtest.analysis.examined import Columns
from sigtest.analysis.kinds import TableTest, Test
from sigtest.analysis.methods import dependence_notes, method_records, untested_notes
from sigtest.analysis.omnibus_statistics import omnibus_statistics
from sigtest.analysis.pairs import Pairs, every_pair
from sigtest.analysis.plan import Plan, make_plan, may_rescale
from sigtest.analysis.records import Note
from sigtest.analysis.study import Study
from sigtest.data.design import Design
from sigtest.data.shapes import shapes_of_parts
from sigtest.errors import ResultsError
from sigtest.stats.anova import Omnibus
from sigtest.stats.arrays import Bools, Floats
from sigtest.stats.student import two_sided_p
from sigtest.stats.verdicts import significant

MANY_DATASETS = 6  # with fewer, the rank tests' approximations are poor


def omnibus(study: Study) -> pd.DataFrame:
    """A part that cannot be tested has a note and no verdict."""
    experiment, parts = study.experiment, np.arange(study.experiment.parts)
    if experiment.lineup.sizes.max() < 2:
        raise ResultsError("There is nothing to compare: an omnibus test takes 2 algorithms.")
    experiment.check_keys_meet()
    plan, k = _plan(study), experiment.means.scorers
    relative = may_rescale(study, plan) & ~plan.has(lambda test: test.on_ranks)
    if relative.any():
        relative &= ~experiment.shared_scale
    columns = omnibus_statistics(study, plan, relative)
    plan = plan.floored(columns["n"], columns["ratio"])
    methods = _methods(study, plan, relative, columns)
    if plan.automatic and (k == 2).any():
        _take_over_pairs(study, k == 2, columns, methods)
    tested = ~np.isnan(columns["p_value"]) & (columns["df1"] > 0) & (columns["df2"] != 0)
    bound = _clearest_pair(study, tested & (k > 2) & plan.has(lambda test: test.needs_a_pair))
    raised = significant(columns["p_value"], study.level) & (bound >= study.level)
    columns["p_value"] = np.where(raised, bound, columns["p_value"])
    statistics = {name: np.where(tested, columns[name], np.nan) for name in Omnibus._fields}
    conditions = {
        **untested_notes(tested, columns["ratio"], columns["n"]),
        Note.UNSCORED_LEFT_OUT: k < experiment.lineup.sizes,
        Note.PERFECTLY_ADDITIVE: np.isinf(statistics["statistic"]),
        Note.BOUND_BY_PAIRS: raised,
        **dependence_notes(experiment, plan, tested),
    }
    row = {
        "test": shared((method.test.name for method in methods), parts),
        **{name: statistics[name] for name in ("statistic", "df1", "df2", "p_value")},
        "significant": pd.arrays.BooleanArray(
            significant(statistics["p_value"], study.level), ~tested
        ),
        "k": k,
        "n": columns["n"],
        "effect_size": statistics["effect_size"],
        "dropped": experiment.means.totals.sum(axis=0) - columns["used"],
        "method": shared(methods, parts),
        "note": notes(len(parts), conditions),
    }
    return study.frame(parts, row)


def _plan(study: Study) -> Plan:
    experiment, shapes = study.experiment, shapes_of_parts(study.experiment)
    lineup, means, parts = experiment.lineup, experiment.means, np.arange(experiment.parts)
    many = shapes.datasets >= MANY_DATASETS
    plan = make_plan(study, OMNIBUS, parts, shapes, many)
    if (items := plan.design == Design.ITEMS).any():
        binary = experiment.items.right_or_wrong(plan.dataset[lineup.part], lineup.algorithm)
        plan = plan.switching(
            items & (np.bincount(lineup.part, ~binary) == 0), OMNIBUS.zeros_and_ones
        )
    if not plan.automatic or experiment.whole:
        return plan
    # Skillings–Mack steps in where Friedman's test or the ANOVA would lose datasets.
    ran = (means.counts > 0).sum(axis=0)
    lacking = np.bincount(means.group, (ran > 0) & (ran < means.scorers[means.group])) > 0
    too_few = means.shared_by_all(complete=True).size < 2
    gappy = lacking & plan.across & ((many & (plan.design == Design.DATASETS)) | too_few)
    design = np.where(gappy, Design.DATASETS, plan.design)
    return Plan(plan.menu, True, plan.choice, design, plan.dataset).switching(
        gappy, "skillings_mack"
    )


def _methods(study: Study, plan: Plan, relative: Bools, columns: Columns) -> NDArray[Any]:
    def amend(test: Test, **facts: Any) -> dict[str, Any]:
        if isinstance(test, TableTest) and test.corrects_ties:
            facts["tie_correction"] = bool(study.options["tie_correction"])
        return facts

    facts = {"ratio": columns["ratio"], "assumed_folds": columns["assumed"], "relative": relative}
    return method_records(study, plan, np.arange(len(relative)), amend, **facts).to_numpy(copy=True)


def _clearest_pair(study: Study, parts: Bools) -> Floats:
    """Under auto, these parts' smallest p of a pair, with Bonferroni's correction. Else NaN."""
    smallest = np.full(len(parts), np.nan)
    if study.options["test"] != "auto" or not parts.any():
        return smallest
    pairs, means = every_pair(study), study.experiment.means
    pairs = pairs.take(np.flatnonzero(parts[pairs.part]))
    examined = examine_pairs(study.asking(interval=None), pairs, guards_failures=False)
    own = examined.columns
    # Two or three runs that agree by chance would borrow the other side's degrees of freedom.
    runs = (means.totals[means.slots(pairs.part, side), pairs.part] for side in (pairs.x, pairs.y))
    most_df = 2 * (np.minimum(*runs) - 1)
    borrows = (examined.plan.design == Design.RUNS) & (own["df"] > most_df) & (own["error"] > 0)
    p = np.where(borrows, two_sided_p(own["t_statistic"], most_df), own["p_value"])
    np.fmin.at(smallest, pairs.part, p)
    smallest *= np.bincount(pairs.part, examined.tested, len(parts))
    return smallest.clip(max=1.0)


def _take_over_pairs(study: Study, two: Bools, columns: Columns, methods: NDArray[Any]) -> None:
    """With two algorithms, the pair's own test is the omnibus test."""
    experiment = study.experiment
    lineup = experiment.lineup
    x, y = lineup.algorithm[experiment.scored & two[lineup.part]].reshape(-1, 2).T
    parts = np.flatnonzero(two)
    examined = examine_pairs(study.asking(interval=None), Pairs(parts, x, y), guards_failures=False)
    own = examined.columns
    has_df = ~examined.plan.has(lambda test: test.on_ranks or test.zeros_and_ones)
    columns["statistic"][parts], columns["p_value"][parts] = own["t_statistic"] ** 2, own["p_value"]
    columns["df1"][parts], columns["df2"][parts] = 1, np.where(has_df, own["df"], np.nan)
    columns["ratio"][parts] = own["ratio"]

    def as_omnibus(test: Test, **facts: Any) -> dict[str, Any]:
        names = [
            name for name in test.counterparts if name in OMNIBUS.tests and not test.zeros_and_ones
        ]
        return {**facts, "test": OMNIBUS.tests[names[0]].named(names[0])} if names else facts

    methods[parts] = examined.methods(as_omnibus)
