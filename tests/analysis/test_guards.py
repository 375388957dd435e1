"""What the automatic test does where the published one could mislead."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy import stats

import sigtest
from sigtest import ResultsError
from tests.frames import allow_gaps, random_results, random_runs, results_of, wide_means


def differences(frame):
    table = frame.pivot(index=["repeat", "fold"], columns="algorithm", values="score")
    return table["a0"] - table["a1"]


@pytest.mark.parametrize(("repeats", "folds"), [(10, 10), (3, 5), (2, 10)])
def test_repeats_never_take_the_variance_below_two_over_k(repeats, folds):
    frame = random_results(2, 1, folds, repeats=repeats)
    d, runs = differences(frame), frame.sigtest
    law = stats.t(len(d) - 1, abs(d.mean()), d.std() * np.sqrt(2 / folds))
    row = runs.all_pairs().iloc[0]
    assert (row["test"], row["p_value"]) == ("guarded_t", pytest.approx(2 * law.cdf(0)))
    assert row["p_value"] > runs.all_pairs(test="corrected_t")["p_value"].item()
    assert runs.omnibus(test="guarded_anova")["p_value"].item() == pytest.approx(row["p_value"])
    assert runs.equivalence(margin=0.05)["p_value"].item() == pytest.approx(law.sf(0.05))
    assert runs.bayes(rope=0.01)["p_equivalent"].item() == pytest.approx(
        law.cdf(0.01) - law.cdf(-0.01)
    )


@pytest.mark.parametrize(("repeats", "folds"), [(1, 10), (1, 2), (5, 2)])
def test_where_the_floor_does_not_bind_auto_is_the_published_test_to_the_digit(repeats, folds):
    runs = random_results(3, 1, folds, repeats=repeats).sigtest
    assert_frame_equal(runs.all_pairs(), runs.all_pairs(test="corrected_t"), check_exact=True)
    assert_frame_equal(runs.omnibus(), runs.omnibus(test="corrected_anova"), check_exact=True)


@pytest.mark.parametrize(
    ("resamples", "tested", "test"),
    [(10, 150, "corrected_t"), (11, 150, "guarded_t"), (10, 75, "guarded_t")],
)
def test_only_few_resamples_with_large_test_sets_go_without_the_floor(resamples, tested, test):
    frame = random_results(2, 1, resamples).rename(columns={"fold": "seed"})
    assert frame.sigtest.all_pairs(n_train=300, n_test=tested)["test"].item() == test


def test_the_omnibus_test_of_several_takes_the_floor():
    runs = random_results(4, 1, 10, repeats=10).sigtest
    guarded, plain = runs.omnibus().iloc[0], runs.omnibus(test="rm_anova").iloc[0]
    assert (guarded["test"], guarded["statistic"]) == (
        "guarded_anova",
        pytest.approx(plain["statistic"] / 20),
    )


def test_power_plans_for_the_floor_that_repeats_would_meet():
    frame = random_results(2, 1, 10, repeats=1)
    within_reach_of_the_published = 2.9 * differences(frame).std() * np.sqrt(0.15)
    plans = [
        frame.sigtest.power("a0", "a1", within_reach_of_the_published, test=t)
        for t in ("auto", "corrected_t")
    ]
    assert [np.isfinite(plan["n_needed"].item()) for plan in plans] == [False, True]


def test_only_a_tie_that_the_published_test_would_break_gives_its_p():
    frame = random_results(2, 1, 10, repeats=10)
    d = differences(frame)
    for t, noted in ((1.0, False), (2.2, True), (4.0, False)):
        shift = t * d.std() * np.sqrt(1 / 100 + 1 / 9) - d.mean()
        moved = frame.assign(score=frame["score"] + shift * (frame["algorithm"] == "a0"))
        assert (
            f"p = {2 * stats.t.sf(t, 99):.3g}" in moved.sigtest.all_pairs()["note"].item()
        ) == noted


@pytest.mark.parametrize(
    ("k", "datasets", "options", "test"),
    [
        (3, 6, {}, "t"),
        (3, 7, {}, "wilcoxon"),
        (7, 9, {}, "t"),
        (7, 10, {}, "wilcoxon"),
        (7, 6, {"correction": "none"}, "wilcoxon"),
        (2, 7, {"significance_level": 0.01}, "t"),
    ],
)
def test_auto_picks_wilcoxon_only_where_a_clean_sweep_could_pass(k, datasets, options, test):
    assert set(random_results(k, datasets, 2).sigtest.all_pairs(**options)["test"]) == {test}


@allow_gaps
@pytest.mark.parametrize(("own", "others"), [((1, 5), (1, 10)), ((1, 5), (8, 5)), ((4, 3), (9, 3))])
def test_a_third_algorithms_folds_and_datasets_do_not_change_a_pair(own, others):
    pair, third = random_results(2, *own), random_results(1, *others).assign(algorithm="z")
    together = pd.concat([pair, third]).sigtest
    assert_frame_equal(together.paired("a0", "a1"), pair.sigtest.paired("a0", "a1"))
    assert together.all_pairs(correction="none")["p_value"][0] == pytest.approx(
        pair.sigtest.all_pairs()["p_value"][0]
    )


def on_scales(frame, step=10.0):
    return frame.assign(score=frame["score"] * step ** frame["dataset"].str[1:].astype(int))


def test_a_t_test_across_scales_runs_on_relative_scores_and_says_so():
    frame = on_scales(random_results(3, 5, 2))
    table = wide_means(frame)
    table = table.div(table.abs().mean(axis=1), axis=0)
    row = frame.sigtest.paired("a0", "a2").iloc[0]
    assert row["p_value"] == pytest.approx(stats.ttest_rel(table["a0"], table["a2"]).pvalue)
    assert "relative" in row["method"]
    asked = frame.sigtest(normalize="relative")
    assert frame.sigtest.omnibus()["p_value"].item() == pytest.approx(
        asked.omnibus()["p_value"].item()
    )
    suite = on_scales(random_runs([3, 3, 4], 3)).sigtest
    for method in ("all_pairs", "omnibus"):
        own, told = (
            getattr(runs, method)()["p_value"] for runs in (suite, suite(normalize="relative"))
        )
        np.testing.assert_allclose(own, told)


@pytest.mark.parametrize(
    ("change", "options"),
    [
        (on_scales, {"test": "t"}),
        (on_scales, {"normalize": False}),
        (lambda f: on_scales(f, 1.5), {}),
        (lambda f: on_scales(f, 0.3).assign(metric="accuracy"), {}),
    ],
)
def test_a_named_test_one_scale_or_a_bounded_measure_keeps_the_scores_as_given(change, options):
    frame = change(random_results(2, 5, 1))
    table, row = wide_means(frame), frame.sigtest.all_pairs(**options).iloc[0]
    assert row["p_value"] == pytest.approx(stats.ttest_rel(table["a0"], table["a1"]).pvalue)
    assert "relative" not in row["method"]


@pytest.mark.parametrize(("largest", "rescaled"), [(9.9, False), (10.1, True)])
def test_datasets_share_a_scale_up_to_a_factor_of_ten(largest, rescaled):
    typical = np.array([1, 2, 3, 4, largest])
    spread = np.array([0.01, 0.02, 0.01, 0.03, 0.02])
    frame = results_of({"a": typical * (1 + spread), "b": typical * (1 - spread)})
    gaps = 2 * spread if rescaled else 2 * spread * typical
    row = frame.sigtest.paired("a", "b").iloc[0]
    assert row["p_value"] == pytest.approx(stats.ttest_1samp(gaps, 0).pvalue)
    assert ("relative" in row["method"]) == rescaled


def test_a_margin_is_in_the_scores_own_units_so_nothing_is_rescaled():
    frame = on_scales(random_results(2, 5, 1))
    table = wide_means(frame)
    gap = (table["a0"] - table["a1"]).mean()
    assert frame.sigtest.equivalence(margin=1)["diff_mean"].item() == pytest.approx(gap)
    assert frame.sigtest.best(margin=1)["shortfall"].max() == pytest.approx(abs(gap))
    for results, differ in ((frame, True), (random_results(2, 5, 1), False)):
        runs = results.sigtest
        for rows in (runs.equivalence(margin=1), runs.bayes(rope=1), runs.best(margin=1)):
            assert ("scales differ" in rows["note"][0]) == differ
    assert "relative" not in frame.sigtest.power("a0", "a1", 1)["method"].item()


@allow_gaps
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("wins", "failures", "verdict"), [(8, 2, "TIE"), (30, 1, "WIN"), (7, 9, "TIE")]
)
def test_the_better_ones_failures_count_as_its_largest_losses(sign, wins, failures, verdict):
    leads = np.arange(1.0, wins + 1)
    frame = results_of(
        {
            "a": sign * np.append(50 + leads, [np.nan] * failures),
            "b": [sign * 50] * (wins + failures),
        }
    )
    runs = frame.sigtest(higher_better=sign > 0)
    again = np.append(leads, [-wins] * failures)
    expected = sigtest.wilcoxon_signed_rank_test(again, 0 * again)
    row = runs.paired("a", "b").iloc[0]
    assert (row["significance"], row["p_value"]) == (verdict, 2.0 ** (1 - wins))
    assert row["p_adjusted"] == pytest.approx(expected.p_value if expected.t_statistic > 0 else 1)
    assert "failed" in row["note"]
    assert runs.paired("b", "a")["p_adjusted"].item() == row["p_adjusted"]
    for unguarded in (
        runs(missing="drop"),
        runs(test="wilcoxon"),
        frame.dropna().sigtest(higher_better=sign > 0),
    ):
        assert unguarded.paired("a", "b")["significance"].item() == "WIN"


@allow_gaps
def test_a_suite_counts_failures_too():
    frame = random_runs([6, 6], 4)
    frame["score"] += 3 * (frame["algorithm"] == "a1")
    frame.loc[(frame["algorithm"] == "a1") & (frame["dataset"] >= "d2"), "score"] = np.nan
    verdicts = [
        frame.sigtest.paired("a1", "a0", missing=m)["significance"].item() for m in ("drop", "auto")
    ]
    assert verdicts == ["WIN", "TIE"]


@allow_gaps
def test_a_suites_failures_are_tested_against_the_error_of_its_runs():
    # On three datasets a leads by 1, and the runs of each side vary alike. It fails a fourth.
    runs = [-1.0, 0.0, 1.0] * 2
    scores = {"a": [*np.add(runs, 1)] * 3 + [np.nan] * 6, "b": runs * 4}
    frame = results_of(scores, "run").assign(dataset=lambda rows: rows["run"] // 6)
    frame["score"] += 10
    standard_error = np.sqrt(3 * 2 * np.var(runs, ddof=1) / 6) / 4
    with_a_loss = (3 - 1) / 4
    row = frame.sigtest.paired("a", "b", significance_level=0.01).iloc[0]
    assert row["p_adjusted"] == pytest.approx(2 * stats.t.sf(with_a_loss / standard_error, 30))
    assert (row["p_value"] < 0.01, row["significance"]) == (True, "TIE")


@pytest.mark.parametrize("method", ["all_pairs", "omnibus", "report", "best"])
@pytest.mark.parametrize(
    ("folds", "shift", "where", "words"),
    [(5, 1, "d", "shifted"), (10, 1, "d1", "shifted"), (5, 20, "d", "run="), (5, 20, "d1", "run=")],
)
def test_keys_that_do_not_meet_are_refused(method, folds, shift, where, words):
    frame = random_results(3, 3, folds)
    frame["fold"] += shift * ((frame["algorithm"] == "a1") & frame["dataset"].str.startswith(where))
    for options in ({}, {"test": "t"}, {"missing": "worst"}):
        with pytest.raises(ResultsError, match=words):
            getattr(frame.sigtest(**options), method)()
    assert frame.sigtest.paired("a0", "a2")["dropped"].item() == 0


@allow_gaps
@pytest.mark.parametrize("folds", [2, 5])
def test_runs_that_are_absent_at_random_are_not_taken_for_other_labels(folds):
    frame = random_results(6, 60, folds, missing=0.2)
    assert frame.sigtest.all_pairs()["p_value"].notna().all()
    assert len(frame.sigtest.table("a0")) == 60


def test_bare_folds_are_said_to_be_an_assumption():
    frame = random_results(2, 1, 5)
    assert "assumed to be one 5-fold" in frame.sigtest.all_pairs()["method"].item()
    for declared in (frame.assign(repeat=0), frame.assign(n_train=4, n_test=1)):
        assert "assumed" not in declared.sigtest.all_pairs()["method"].item()


def test_what_needs_no_direction_does_not_ask_for_one():
    runs = random_results(3, 7, 2).assign(metric="QXI").sigtest
    assert [
        len(method()) for method in (runs.validate, runs.pivot, runs.coverage, runs.omnibus)
    ] == [42, 7, 3, 1]
    with pytest.raises(ResultsError, match=r"(?s)QXI.*higher_better"):
        runs.all_pairs()


def test_a_column_of_directions_speaks_for_each_metric():
    frame = results_of({"a": np.arange(8) * 1.1 + 1, "b": range(8)})
    both = pd.concat([frame.assign(metric="QXI"), frame.assign(metric="accuracy")])
    assert both.assign(higher_better=both["metric"] == "accuracy").sigtest.all_pairs()[
        "significance"
    ].tolist() == [
        "LOSS",
        "WIN",
    ]


@pytest.mark.parametrize("column", ["higher_is_better", "lower_is_better"])
def test_a_column_of_mixed_directions_is_never_pooled_in_silence(column):
    frame = results_of({"a": np.arange(12) * 1.1 + 11, "b": np.arange(12) + 10})
    is_gain = frame["dataset"] == 0
    frame[column] = is_gain if column == "higher_is_better" else ~is_gain
    with pytest.raises(ResultsError, match=f"{column}.*across_metrics"):
        frame.sigtest.paired("a", "b")
    # a has the larger score on every dataset, which is a loss on all but one.
    named = frame.assign(metric=np.where(is_gain, "P", "Q"))
    row = named.sigtest.paired("a", "b", across_metrics=True).iloc[0]
    assert (row["significance"], row["wins"], row["losses"]) == ("LOSS", 1, 11)


@pytest.mark.parametrize("level", [1e-6, 0.05])
def test_power_on_two_units_follows_the_closed_form(level):
    # With 1 df, t is significant where |Z + shift| passes critical × |W|, for another normal W.
    frame, critical = results_of({"a": [1.0, 3.0], "b": [0, 0]}), stats.t.isf(level / 2, 1)
    shift = frame.sigtest.power("a", "b", significance_level=level)["detectable"].item()
    z = np.linspace(-8, 8, 4001)
    assert np.average(
        2 * stats.norm.cdf(abs(z + shift) / critical) - 1, weights=stats.norm.pdf(z)
    ) == pytest.approx(0.8, abs=2e-4)  # older scipy sums the noncentral F to four digits


def test_folds_numbered_straight_through_the_repeats_keep_their_ratio():
    frame = random_results(2, 1, 5, repeats=2)
    table = frame.pivot(index=["repeat", "fold"], columns="algorithm", values="score")
    gaps = table["a0"] - table["a1"]
    straight = frame.assign(fold=5 * frame["repeat"] + frame["fold"])
    row = straight.sigtest.paired("a0", "a1", test="corrected_t").iloc[0]
    assert row["t_statistic"] == pytest.approx(gaps.mean() / (gaps.var() * (1 / 10 + 1 / 4)) ** 0.5)


@allow_gaps
def test_pairs_that_could_not_be_tested_are_not_in_the_family():
    frame = random_results(4, 12, 1)
    frame.loc[frame["algorithm"] == "a3", "score"] = np.nan
    rows = frame.sigtest.all_pairs(correction="bonferroni").dropna(subset="p_value")
    assert rows["p_adjusted"].tolist() == pytest.approx(
        (3 * rows["p_value"]).clip(upper=1).tolist()
    )
    assert rows["method"].str.contains("over 3 comparisons").all()
