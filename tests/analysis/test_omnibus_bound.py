"""The automatic omnibus test of runs, 0/1 items and suites is significant only if a pair is."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.oneway import anova_oneway

from tests.frames import equal_variance_df, random_items, random_runs


@pytest.mark.parametrize("counts", [[3, 3, 3, 3], [2, 10, 10], [4, 7, 5, 9], [12, 3, 3]])
def test_on_runs_welchs_anova_stands_only_where_a_pair_bears_it_out(counts):
    for seed in range(6):
        frame = random_runs(counts, seed=seed)
        groups = [scores.to_numpy() for _, scores in frame.groupby("algorithm")["score"]]
        pairs = []
        for x, y in combinations(groups, 2):
            t = stats.ttest_ind(x, y, equal_var=False)
            pairs.append(2 * stats.t.sf(abs(t.statistic), min(t.df, equal_variance_df(x, y))))
        bound, published = min(len(pairs) * min(pairs), 1), anova_oneway(groups).pvalue
        row = frame.sigtest.omnibus().iloc[0]
        raised = published < 0.05 <= bound
        assert row["p_value"] == pytest.approx(bound if raised else published)
        assert ("clearest pair" in row["note"]) == raised


@pytest.mark.parametrize(
    "frame", [random_items(4, 300, binary=True), random_runs([3, 3, 4, 4], datasets=3)]
)
def test_items_and_suites_take_the_same_bound_unless_the_test_is_named(frame):
    bound = frame.sigtest.all_pairs(correction="bonferroni")["p_adjusted"].min()
    runs = frame.sigtest(significance_level=0.99 * bound)
    row = runs.omnibus().iloc[0]
    named = runs.omnibus(test=row["test"]).iloc[0]
    assert frame.sigtest.omnibus()["p_value"].item() == named["p_value"]
    assert named["p_value"] < bound
    assert (row["p_value"], named["note"]) == (pytest.approx(bound, rel=1e-9, abs=0), "")


def test_each_part_has_its_own_bound():
    parts = [random_runs(counts, seed=1) for counts in ([2, 9, 9], [4, 4], [3, 5, 1, 6])]
    together = pd.concat(parts, keys=range(3), names=["part"]).reset_index("part")
    alone = [part.sigtest.omnibus()["p_value"].item() for part in parts]
    assert together.sigtest.omnibus(by="part")["p_value"].tolist() == pytest.approx(
        alone, nan_ok=True
    )


def test_ten_equal_algorithms_with_two_runs_hold_the_level_where_welchs_anova_does_not():
    keys = pd.MultiIndex.from_product(map(range, (500, 10, 2)), names=["trial", "algorithm", "run"])
    scores = pd.Series(np.random.default_rng(0).normal(size=len(keys)), keys, name="score")
    runs = scores.reset_index().sigtest(by="trial")
    assert runs.omnibus()["significant"].mean() < 0.05
    assert runs.omnibus(test="welch_anova")["significant"].mean() > 0.2
