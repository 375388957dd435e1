"""One test of all algorithms at once, for each part."""

from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis import misfits
from sigtest.analysis.catalogue import OMNIBUS
from sigtest.analysis.cells import notes, records, shared
from sigtest.analysis.comparisons import examine_pairs
from sigtest.analysis.engine import Columns
from sigtest.analysis.kinds import Error, Sharing, TableTest
from sigtest.analysis.methods import dependence_notes, method_record
from sigtest.analysis.pairs import Pairs
from sigtest.analysis.plan import Plan, make_plan
from sigtest.analysis.records import Method, Note
from sigtest.analysis.study import Study
from sigtest.data.design import Design
from sigtest.data.shapes import shapes_of_parts
from sigtest.data.tables import complete_datasets
from sigtest.errors import ResultsError
from sigtest.stats import anova_type
from sigtest.stats.anova import Omnibus
from sigtest.stats.arrays import Bools, Ints, batches
from sigtest.stats.estimates import guarded_ratio
from sigtest.stats.verdicts import significant

MANY_DATASETS = 6  # with fewer, the rank tests' approximations are poor


def omnibus(study: Study) -> pd.DataFrame:
    """A part that cannot be tested has a note and no verdict."""
    experiment, parts = study.experiment, np.arange(study.experiment.parts)
    if experiment.lineup.sizes.max() < 2:
        raise ResultsError("There is nothing to compare: an omnibus test takes 2 algorithms.")
    experiment.check_keys_meet()
    plan, k = _plan(study), experiment.means.scorers
    relative = plan.across & plan.automatic & (study.options["normalize"] is None)
    relative &= ~plan.has(lambda test: test.on_ranks)
    if relative.any():
        relative &= ~experiment.shared_scale
    columns: Columns = {name: np.full(len(parts), np.nan) for name in Omnibus._fields}
    columns |= {name: np.zeros(len(parts), dtype=np.int64) for name in ("n", "used", "assumed")}
    columns["ratio"] = np.zeros(len(parts))
    for _, alike in batches((plan.choice * 2 + plan.across) * 2 + relative):
        if isinstance(test := plan.test(plan.choice[alike[0]]), TableTest):
            _test_tables(study, plan, test, alike, relative[alike[0]], columns)
        else:
            for part in alike.tolist():
                _test_replicates(study, part, relative[part], columns)
    floored = guarded_ratio(columns["n"], columns["ratio"]) > columns["ratio"]
    plan = plan.switching(floored, OMNIBUS.floored_folds)

    def build(choice: int, design: int, filled: int, ratio: float, **facts: Any) -> Method:
        test = plan.test(choice)
        if isinstance(test, TableTest) and test.corrects_ties:
            facts["tie_correction"] = bool(study.options["tie_correction"])
        return method_record(study, plan, choice, Design(design), filled, ratio, **facts)

    methods = records(
        build,
        choice=plan.choice,
        design=plan.design,
        filled=experiment.filled,
        ratio=columns["ratio"],
        relative=relative,
        assumed_folds=columns["assumed"],
    ).to_numpy(copy=True)
    if plan.automatic and (k == 2).any():
        _take_over_pairs(study, k == 2, columns, methods)
    tested = ~np.isnan(columns["p_value"]) & (columns["df1"] > 0) & (columns["df2"] != 0)
    statistics = {name: np.where(tested, columns[name], np.nan) for name in Omnibus._fields}
    unknown = np.isnan(columns["ratio"]) & (columns["n"] > 1)
    conditions = {
        Note.TOO_FEW_SHARED: ~tested & ~unknown,
        Note.UNKNOWN_RATIO: unknown,
        Note.UNSCORED_LEFT_OUT: k < experiment.lineup.sizes,
        Note.PERFECTLY_ADDITIVE: np.isinf(statistics["statistic"]),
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


def _test_tables(
    study: Study, plan: Plan, test: TableTest, parts: Ints, relative: bool, columns: Columns
) -> None:
    experiment, error = study.experiment, plan.error(plan.choice[parts[0]])
    units, groups = experiment.relative_means if relative else experiment.means, parts
    if not plan.across[parts[0]]:
        units, groups = experiment.replicates, plan.dataset[parts]
    if error in (Error.CORRECTED, Error.OWN):
        for _, alike in batches(units.size[groups]):
            splits = experiment.folds.of_all(groups[alike])
            columns["ratio"][parts[alike]] = splits.ratio
            columns["assumed"][parts[alike]] = splits.folds * splits.assumed
    if test.sharing is not Sharing.NONE:
        units = units.shared_by_all(complete=test.sharing is Sharing.COMPLETE)
    n, used = units.scores_used()
    columns["used"][parts] = used[groups]
    columns["n"][parts] = (used if plan.design[parts[0]] == Design.RUNS else n)[groups]
    for batch, _, scores, noise in units.tables(groups[~np.isnan(columns["ratio"][parts])]):
        rows = units.group_part[batch]
        ratio = columns["ratio"][rows]
        if test.zeros_and_ones:
            misfits.refuse_unless_zeros_and_ones(study, scores)
        if error is Error.OWN:
            ratio = guarded_ratio(scores.shape[-1], ratio)
        outcome = test.kernel(scores, noise, ratio, study.options["tie_correction"])
        for name, values in outcome._asdict().items():
            columns[name][rows] = values


def _test_replicates(study: Study, part: int, relative: bool, columns: Columns) -> None:
    experiment, moments, sizes = study.experiment, [], []
    if experiment.means.scorers[part] < 2:
        return
    for number, scores, noise, clusters, runs in complete_datasets(experiment, part):
        scale = np.nan_to_num(experiment.typical[number], nan=1.0) if relative else 1.0
        scores, noise, ratio = scores / scale, noise / scale, 0.0
        sizes.append(scores.shape[1])
        columns["used"][part] += np.count_nonzero(~np.isnan(scores))
        if experiment.within is Design.RUNS:
            moments.append(anova_type.independent_moments(scores, noise))
            continue
        if experiment.within is Design.FOLDS:
            splits = experiment.folds.of_all(np.array([number]))
            ratio = guarded_ratio(sizes[-1], splits.ratio)[0]
            if np.isnan(ratio):
                columns["ratio"][part] = np.nan
        runs = runs._replace(std=runs.std / scale)
        moments.append(anova_type.paired_moments(scores, noise, clusters, ratio, runs))
    columns["n"][part] = sizes[0] if len(sizes) == 1 else len(sizes)
    if moments and all(dataset.draws > 1 for dataset in moments):
        for name, values in anova_type.anova_type(moments)._asdict().items():
            columns[name][part] = np.ravel(values)[0]


def _take_over_pairs(study: Study, two: Bools, columns: Columns, methods: Any) -> None:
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

    def as_omnibus(test: Any) -> dict[str, Any]:
        names = [
            name for name in test.counterparts if name in OMNIBUS.tests and not test.zeros_and_ones
        ]
        return {"test": OMNIBUS.tests[names[0]].named(names[0])} if names else {}

    methods[parts] = examined.methods(as_omnibus)
