"""Each part's scores, handed to the omnibus kernel that the plan gives it."""

import numpy as np

from sigtest.analysis import misfits
from sigtest.analysis.examined import Columns
from sigtest.analysis.kinds import Error, Sharing, TableTest
from sigtest.analysis.plan import Plan
from sigtest.analysis.study import Study
from sigtest.data.design import Design
from sigtest.data.tables import complete_datasets
from sigtest.stats import anova_type
from sigtest.stats.anova import Omnibus
from sigtest.stats.arrays import Bools, Ints, batches
from sigtest.stats.estimates import guarded_ratio


def omnibus_statistics(study: Study, plan: Plan, relative: Bools) -> Columns:
    """The fields of ``Omnibus``, and: n, the scores used, the ratio, and the folds assumed."""
    parts = len(relative)
    columns: Columns = {name: np.full(parts, np.nan) for name in Omnibus._fields}
    columns |= {name: np.zeros(parts, dtype=np.int64) for name in ("n", "used", "assumed")}
    columns["ratio"] = np.zeros(parts)
    for _, alike in batches((plan.choice * 2 + plan.across) * 2 + relative):
        if isinstance(test := plan.test(plan.choice[alike[0]]), TableTest):
            _test_tables(study, plan, test, alike, relative[alike[0]], columns)
        else:
            for part in alike.tolist():
                _test_replicates(study, part, relative[part], columns)
    return columns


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
