"""The statistics of the post-hoc tests, which place all algorithms at once."""

import numpy as np

from sigtest.analysis.engine import units_for
from sigtest.analysis.examined import Columns, Examined
from sigtest.analysis.kinds import PostHocTest
from sigtest.stats import posthoc
from sigtest.stats.arrays import batches


def contrasts(examined: Examined, test: PostHocTest, side: int) -> Columns:
    """With ``k``, the number of algorithms that each row's test placed."""
    experiment, pairs, plan = examined.study.experiment, examined.pairs, examined.plan
    lineup = experiment.lineup
    x, y = lineup.place(pairs.part, pairs.x), lineup.place(pairs.part, pairs.y)
    statistic, p, adjusted = np.full((3, len(x)), np.nan)
    placed, common = np.zeros((2, len(x)), dtype=np.int64)
    centres = np.full(len(lineup.part) + 1, np.nan)
    for across, alike in batches(plan.across.astype(np.int64)):
        units = units_for(experiment, test, across=bool(across))
        group = (pairs.part if across else plan.dataset)[alike]
        placed[alike], common[alike] = units.scorers[group], units.size[group]
        errors = np.zeros(len(units.size))
        for groups, places, scores, noise in units.tables(np.unique(group)):
            located, (_, k, n) = test.locate(scores, noise), scores.shape
            centres[places], errors[groups] = located.centres, located.error
            here = np.isin(group, groups) & ~np.isnan(centres[x[alike]] + centres[y[alike]])
            rows = alike[here]
            level = (examined.columns["diff_mean"][rows] == 0) & (not test.on_ranks)
            gaps = np.where(level, 0.0, centres[x[rows]] - centres[y[rows]])
            statistic[rows], p[rows] = posthoc.contrast(
                gaps, errors[group[here]], located.df, n, side
            )
            if test.own_adjustment:
                adjusted[rows] = posthoc.range_adjusted(statistic[rows], p[rows], k, located.df)
    columns: Columns = {"t_statistic": statistic, "direction": statistic, "p_value": p}
    return columns | {"p_adjusted": adjusted, "k": placed, "common": common}
