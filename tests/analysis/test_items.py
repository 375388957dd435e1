"""The items of a test set: plain, in clusters, and scored by several runs."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy import stats
from statsmodels.stats.contingency_tables import cochrans_q, mcnemar

from sigtest import ResultsError
from tests.frames import allow_gaps, random_items, row_of


def wide(frame):
    return frame.pivot_table("score", "item", "algorithm")


def clustered_by_matrices(d, clusters):
    """Bell and McCaffrey's variance and df of a mean, from their general regression form."""
    n = len(d)
    residual_maker, columns = np.eye(n) - 1 / n, []
    for label in np.unique(clusters):
        own = clusters == label
        values, vectors = np.linalg.eigh(residual_maker[np.ix_(own, own)])
        columns.append(
            residual_maker[:, own]
            @ (vectors / np.sqrt(values))
            @ vectors.T
            @ np.ones(own.sum())
            / n
        )
    g = np.array(columns).T
    eigenvalues = np.linalg.eigvalsh(g.T @ g)
    return ((d @ g) ** 2).sum(), eigenvalues.sum() ** 2 / (eigenvalues**2).sum()


def test_mcnemar_and_cochran_agree_with_statsmodels():
    frame = random_items(4, 300, binary=True)
    table = wide(frame)
    for row in frame.sigtest.all_pairs().itertuples():
        expected = mcnemar(pd.crosstab(table[row.x], table[row.y]), exact=True).pvalue
        assert (row.test, row.n, row.p_value) == ("mcnemar", 300, pytest.approx(expected))
    row, peer = frame.sigtest.omnibus().iloc[0], cochrans_q(table)
    assert (row["test"], row["statistic"]) == ("cochran_q", pytest.approx(peer.statistic))
    assert frame.sigtest.omnibus(test="cochran_q")["p_value"].item() == pytest.approx(peer.pvalue)


def test_plain_items_and_clusters_of_one_give_the_paired_t():
    frame = random_items(3, 40)
    table = wide(frame)
    for items in (frame, frame.assign(cluster=frame["item"])):
        row = items.sigtest.paired("a0", "a1").iloc[0]
        assert row["test"] == "item_t"
        assert row["p_value"] == pytest.approx(stats.ttest_rel(table["a0"], table["a1"]).pvalue)
        assert items.sigtest.omnibus()["p_value"].item() == pytest.approx(
            frame.sigtest.omnibus(test="rm_anova")["p_value"].item(), rel=1e-6, abs=0
        )


@allow_gaps
@pytest.mark.parametrize("kept", [1, 0.8])
def test_clusters_get_bell_and_mccaffreys_error(kept):
    frame = random_items(3, 60, clusters=9).sample(frac=kept, random_state=0)
    d = (wide(frame)["a0"] - wide(frame)["a2"]).dropna()
    clusters = frame.groupby("item")["cluster"].first()[d.index]
    variance, df = clustered_by_matrices(d.to_numpy(), clusters.to_numpy())
    row = row_of(frame.sigtest.all_pairs(), "a0", "a2")
    assert (row["ci_low"], row["ci_high"]) == pytest.approx(
        stats.t.interval(0.95, df, d.mean(), variance**0.5)
    )
    assert "items in clusters" in row["method"]


def test_runs_add_their_own_variance():
    frame = random_items(2, 30, runs=4).query("algorithm != 'a1' or run < 3")
    d = wide(frame)["a0"] - wide(frame)["a1"]
    means = frame.groupby(["algorithm", "run"])["score"].mean()
    terms, dfs = np.array([d.var() / 30, means["a0"].var() / 4, means["a1"].var() / 3]), [29, 3, 2]
    df = terms.sum() ** 2 / (terms**2 / dfs).sum()
    row = frame.sigtest.all_pairs().iloc[0]
    assert row["p_value"] == pytest.approx(2 * stats.t.sf(abs(d.mean()) / terms.sum() ** 0.5, df))
    assert frame.sigtest.omnibus(test="item_anova")["p_value"].item() == pytest.approx(
        row["p_value"]
    )
    assert frame.sigtest.ranking().set_index("algorithm")["std"]["a0"] == pytest.approx(
        means["a0"].std()
    )
    assert frame.sigtest.power("a0", "a1", 0.001)["n_needed"].item() == np.inf
    assert_frame_equal(
        frame.assign(run=-frame["run"] * (1 + (frame["algorithm"] == "a0"))).sigtest.all_pairs(),
        frame.sigtest.all_pairs(),
    )


def test_a_single_run_beside_several_is_told():
    frame = random_items(2, 30, runs=3).query("algorithm != 'a1' or run == 0")
    assert "single run" in frame.sigtest.all_pairs()["note"].item()


def test_samples_of_one_item_are_averaged():
    samples = random_items(2, 25, runs=3, binary=True).rename(columns={"run": "repeat"})
    means = samples.groupby(["algorithm", "item"], as_index=False)["score"].mean()
    assert_frame_equal(samples.sigtest.all_pairs(), means.sigtest.all_pairs())
    assert samples.sigtest.all_pairs()["test"].item() == "item_t"


def test_a_suite_sums_each_datasets_clustered_error():
    frame = random_items(2, 50, datasets=3, clusters=8)
    each, row = frame.sigtest.all_pairs(by="dataset"), frame.sigtest.all_pairs().iloc[0]
    error = np.sqrt(((each["diff_mean"] / each["t_statistic"]) ** 2).sum()) / 3
    assert (row["test"], row["t_statistic"]) == (
        "suite_t",
        pytest.approx(each["diff_mean"].mean() / error),
    )
    assert frame.sigtest.omnibus(test="suite_anova")["p_value"].item() == pytest.approx(
        row["p_value"]
    )


def test_items_have_no_standard_deviation_to_pass_for_an_error_bar():
    runs = random_items(2, 20, binary=True).sigtest
    assert runs.ranking()["std"].isna().all()
    assert runs.table("a0").xs("std", axis=1, level=1).isna().all(axis=None)


def test_a_named_test_that_ignores_the_clusters_says_so():
    runs = random_items(2, 40, clusters=6, binary=True).sigtest
    assert runs.all_pairs()["test"].item() == "item_t"
    assert "clusters" in runs.all_pairs(test="mcnemar")["note"].item()


@pytest.mark.parametrize(
    ("change", "options", "words"),
    [
        (lambda f: f.assign(cluster="all"), {}, "one cluster.*at least 2"),
        (lambda f: f, {"test": "mcnemar"}, "0 or 1"),
        (lambda f: f, {"test": "corrected_t"}, "takes folds.*have items"),
        (lambda f: f.assign(cluster=f["item"] % 4), {"interval": "median"}, "independent pairs"),
        (
            lambda f: f.assign(item=f["item"] + 100 * (f["algorithm"] == "a0")),
            {},
            "same items the same labels",
        ),
        (lambda f: pd.concat([f.assign(fold=0), f.assign(fold=1)]), {}, "both items and folds"),
    ],
)
def test_what_cannot_be_tested_says_what_is_needed(change, options, words):
    with pytest.raises(ResultsError, match=words):
        change(random_items(2, 20)).sigtest(item="item").paired("a0", "a1", **options)


@allow_gaps
def test_mmlu_pro_agrees_with_statsmodels(public, reference):
    frame, pair = public("mmlu_pro_items"), r" (\S+) \| (\S+)"
    plain, clustered = frame.sigtest.all_pairs(), frame.sigtest(cluster="source").all_pairs()
    for x, y, expected in reference("mmlu_pro_items", "mcnemar p" + pair, 66):
        assert row_of(plain, x, y)["p_value"] == pytest.approx(
            expected.expected, rel=1e-8, abs=1e-300
        )
    for x, y, expected in reference("mmlu_pro_items", "clustered standard error" + pair, 66):
        row = row_of(clustered, x, y)
        assert row["diff_mean"] / row["t_statistic"] == expected


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_the_variance_of_runs_counts_on_any_scale(unit):
    frame = random_items(2, 20, runs=3)
    scaled = frame.assign(score=frame["score"] * unit).sigtest.all_pairs()
    assert scaled["p_value"][0] == pytest.approx(frame.sigtest.all_pairs()["p_value"][0])


@pytest.mark.parametrize("samples", ["run", "repeat"])
def test_an_item_with_more_samples_weighs_no_more_in_normalizing(samples):
    frame = random_items(3, 10, runs=3).query("run == 0 or item < 3")
    means = frame.rename(columns={"run": samples}).sigtest.pivot(normalize="minmax")
    assert [means.min(axis=None), means.max(axis=None)] == pytest.approx([0, 1])


@allow_gaps
def test_one_item_that_all_algorithms_share_gives_no_omnibus_verdict():
    frame = random_items(3, 5).query("item == 0 or algorithm != 'a0'")
    assert frame.sigtest.omnibus()["significant"].isna().all()


def test_plain_items_have_a_median_difference():
    frame = random_items(2, 21)
    d = (wide(frame)["a0"] - wide(frame)["a1"]).to_numpy()
    walsh = np.add.outer(d, d)[np.triu_indices(21)] / 2
    row = frame.sigtest.all_pairs(interval="median").iloc[0]
    assert row["diff_median"] == pytest.approx(np.median(walsh))
