import io
import warnings

import numpy as np
import pandas as pd
import pingouin
import pytest
import scikit_posthocs
from pandas.testing import assert_frame_equal
from scipy import stats
from statsmodels.stats.multitest import multipletests

import sigtest
from sigtest import PairedStats, ResultsError, SignificanceLevel
from sigtest.analysis.catalogue import PAIR_TESTS
from sigtest.designs.folds import Folds
from tests.frames import allow_gaps, random_results, results_of, row_of, shared_means, wide_means

COLUMNS = """x y significance diff_mean ci_low ci_high p_value p_adjusted n wins ties losses
effect_size x_mean y_mean x_std y_std diff_std t_statistic correlation dropped test method note"""


def test_rows_have_the_promised_columns_and_survive_storage():
    rows = random_results(4, 8, 3).sigtest.all_pairs()
    assert rows.columns.tolist() == COLUMNS.split()
    assert (rows.index.tolist(), rows.attrs, type(rows)) == (list(range(6)), {}, pd.DataFrame)
    assert rows["significance"].dtype == pd.CategoricalDtype(["LOSS", "TIE", "WIN"], ordered=True)
    assert (rows["significance"] == SignificanceLevel.TIE).equals(rows["significance"] == "TIE")
    assert_frame_equal(pd.read_parquet(io.BytesIO(rows.to_parquet())), rows, check_dtype=False)
    sigtest.PAIRS_SCHEMA.validate(pd.concat([rows, rows], ignore_index=True))


@pytest.mark.parametrize(
    ("datasets", "test", "n"), [(1, "corrected_t", 4), (2, "t", 2), (5, "t", 5), (6, "wilcoxon", 6)]
)
def test_auto_reads_the_design(datasets, test, n):
    row = random_results(2, datasets, 4).sigtest.paired("a0", "a1").iloc[0]
    assert (row["test"], row["n"]) == (test, n)


@allow_gaps
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("test", "core"),
    [("t", sigtest.paired_t_test), ("wilcoxon", sigtest.wilcoxon_signed_rank_test)],
)
def test_a_row_of_all_pairs_equals_paired_and_the_core_function(seed, test, core):
    frame = random_results(4, 12, 4, seed=seed, step=0.05, missing=0.25)
    for row in frame.sigtest.all_pairs(test=test, correction="none").itertuples():
        alone = frame.sigtest.paired(row.x, row.y, test=test).iloc[0]
        assert PairedStats.from_row(row) == PairedStats.from_row(alone)
        assert vars(PairedStats.from_row(row)) == pytest.approx(
            vars(core(*shared_means(frame, row.x, row.y)))
        )


def test_a_corrected_row_equals_the_core_function_with_its_interval():
    frame = random_results(2, 1, 5, repeats=3)
    wide = frame.pivot(index=["repeat", "fold"], columns="algorithm", values="score")
    row = frame.sigtest.paired("a0", "a1", significance_level=0.1, test="corrected_t").iloc[0]
    core = sigtest.corrected_paired_t_test(wide["a0"], wide["a1"], 4, 1, 0.1)
    assert vars(PairedStats.from_row(row)) == pytest.approx(vars(core))
    assert (row["ci_low"], row["ci_high"]) == pytest.approx(
        stats.t.interval(0.9, 14, core.diff_mean, core.diff_std)
    )
    assert row["effect_size"] == pytest.approx(core.diff_mean / (wide["a0"] - wide["a1"]).std())


def test_rows_agree_with_peers():
    frame = random_results(5, 20, 3)
    wide, rows = wide_means(frame), frame.sigtest.all_pairs()
    long = wide.melt(value_name="score")
    expected = scikit_posthocs.posthoc_wilcoxon(long, "score", "algorithm", p_adjust="holm")
    for row in rows.itertuples():
        x, y = wide[row.x], wide[row.y]
        assert row.p_adjusted == pytest.approx(expected.loc[row.x, row.y])
        assert row.effect_size == pytest.approx(pingouin.wilcoxon(x, y)["RBC"].item())
        assert (row.ci_low, row.ci_high) == pytest.approx(
            stats.ttest_rel(x, y).confidence_interval()
        )
        assert (row.wins, row.ties, row.losses) == ((x > y).sum(), 0, (x < y).sum())
        assert (row.significance != "TIE") == (row.p_adjusted < 0.05)


@allow_gaps
def test_many_chunks_and_tie_patterns_give_each_pair_its_own_answer():
    frame = random_results(60, 45, 1, step=0.004, missing=0.05)
    wide = wide_means(frame)
    for row in frame.sigtest.all_pairs().iloc[::37].itertuples():
        assert row.p_value == sigtest.wilcoxon_signed_rank_test(wide[row.x], wide[row.y]).p_value


@allow_gaps
@pytest.mark.parametrize(
    "test", ["t", "wilcoxon", "sign", "permutation", "nemenyi", "tukey", "quade", "aligned_ranks"]
)
def test_swapping_mirrors_and_rescaling_or_negating_keeps_p(test):
    frame = random_results(3, 40, 2, step=0.02, missing=0.1)
    ahead, back = (
        frame.sigtest.paired(*xy, test=test).iloc[0] for xy in (("a0", "a2"), ("a2", "a0"))
    )
    assert (ahead["significance"], back["significance"]) == ("LOSS", "WIN")
    same = {
        "p_value": "p_value",
        "n": "n",
        "wins": "losses",
        "x_std": "y_std",
        "dropped": "dropped",
    }
    negated = {"ci_low": "ci_high", "t_statistic": "t_statistic", "effect_size": "effect_size"}
    assert [ahead[name] for name in same] == pytest.approx([back[name] for name in same.values()])
    assert [ahead[name] for name in negated] == pytest.approx(
        [-back[name] for name in negated.values()]
    )
    for scale in (1e-170, -100):
        scaled = frame.assign(score=frame["score"] * scale)
        row = scaled.sigtest.paired("a0", "a2", test=test, higher_better=scale > 0).iloc[0]
        assert row["p_adjusted"] == pytest.approx(ahead["p_adjusted"], rel=1e-9)
        assert (row["significance"], row["wins"]) == ("LOSS", ahead["wins"])


def test_a_third_algorithms_gaps_change_nothing_and_do_not_warn():
    frame = random_results(3, 9, 5)
    holed = frame.drop(frame[frame["algorithm"] == "a2"].index[::3])
    assert_frame_equal(holed.sigtest.paired("a0", "a1"), frame.sigtest.paired("a0", "a1"))


def test_gaps_are_counted_and_give_one_warning_at_the_callers_line():
    frame = random_results(3, 7, 4).sort_values(["algorithm", "dataset", "fold"]).iloc[5:]
    for call in (frame.sigtest.all_pairs, frame.sigtest.report, frame.sigtest.omnibus):
        with pytest.warns(sigtest.MissingResultsWarning, match="'a0'") as caught:
            call()
        assert [warning.filename for warning in caught] == [__file__]
    with warnings.catch_warnings(action="ignore"):
        rows = frame.sigtest.all_pairs()
    assert (rows["dropped"].tolist(), rows["n"].tolist()) == ([5, 5, 0], [6, 6, 7])


@allow_gaps
def test_an_unpaired_outlier_does_not_blunt_the_tolerance():
    frame = random_results(2, 6, 3).sort_values(["algorithm", "dataset", "fold"], ignore_index=True)
    frame.loc[[0, 18], "score"] = 1e30, np.nan
    assert frame.sigtest.paired("a0", "a1")["ties"].item() == 0


@allow_gaps
def test_a_pair_with_too_little_keeps_its_row_outside_the_family():
    frame = results_of({"a": [1, 2, 3, 5], "b": [2, 4, 4, 9], "c": [1, np.nan, np.nan, np.nan]})
    rows = frame.sigtest.all_pairs()
    assert rows["p_adjusted"][0] == rows["p_value"][0]
    assert rows.loc[1:, ["p_value", "p_adjusted", "significance", "ci_low"]].isna().all(axis=None)
    assert "too few" in rows["note"][1]
    sigtest.PAIRS_SCHEMA.validate(rows)
    with pytest.raises(ResultsError, match="1 shared dataset"):
        frame.sigtest.paired("a", "c", by=[])
    with pytest.raises(ValueError, match="no verdict"):
        PairedStats.from_row(rows.iloc[1])


def test_an_algorithm_that_a_part_lacks_gets_a_row_with_no_verdict():
    frame = random_results(2, 2, 4).query("algorithm != 'a1' or dataset != 'd1'")
    with pytest.warns(sigtest.MissingResultsWarning):
        rows = frame.sigtest.paired("a0", "a1", by="dataset")
    assert (rows["significance"].isna().tolist(), rows["dropped"].tolist()) == (
        [False, True],
        [0, 4],
    )


def test_versus_corrects_over_its_own_rows_and_family_all_over_every_part():
    frame = random_results(4, 3, 6)
    rows = frame.sigtest.versus("a1", by="dataset")
    assert (rows["x"].tolist()[:3], set(rows["y"])) == (["a0", "a2", "a3"], {"a1"})
    np.testing.assert_allclose(
        rows["p_adjusted"][:3], multipletests(rows["p_value"][:3], method="holm")[1]
    )
    rows = frame.sigtest.versus("a1", by="dataset", family="all", correction="bh")
    np.testing.assert_allclose(
        rows["p_adjusted"], multipletests(rows["p_value"], method="fdr_bh")[1]
    )
    assert "over 9 comparisons" in rows["method"][0]


def test_the_method_says_how_the_answer_was_got():
    frame = random_results(3, 1, 5).rename(columns={"score": "rmse"})
    assert frame.sigtest(score="rmse").all_pairs()["method"][0] == (
        "Corrected resampled t-test on folds, test/train ratio 0.25; assumed to be one 5-fold "
        "cross-validation; Holm correction over 3 comparisons; level 0.05; for rmse, lower is "
        "better"
    )


@pytest.mark.parametrize(
    ("frame", "test", "note"),
    [
        (random_results(2, 9, 3), "auto", ""),
        (random_results(2, 5, 3), "wilcoxon", "too few units ever to reach the level"),
        (random_results(7, 8, 3), "wilcoxon", "too few units ever to reach the level"),
        (
            results_of({"a": [*range(1, 12), -900], "b": [0] * 12}),
            "auto",
            "the mean and the ranks disagree",
        ),
        (results_of({"a": [1, 2, 3], "b": [0, 1, 2]}), "auto", "no variance in the differences"),
        (random_results(2, 1, 5), "t", "uncorrected test on folds, which may overlap"),
    ],
)
def test_notes_appear_only_where_needed(frame, test, note):
    assert frame.sigtest.all_pairs(test=test)["note"][0].split(":")[0] == note


def test_a_constant_difference_has_no_interval():
    row = results_of({"a": [0.3, 0.4, 0.8], "b": [0.2, 0.3, 0.7]}).sigtest.all_pairs().iloc[0]
    assert np.isnan([row["ci_low"], row["ci_high"]]).all()


def test_sign_test_agrees_with_scipy():
    for row in random_results(5, 25, 1, step=0.02).sigtest.all_pairs(test="sign").itertuples():
        assert row.n == row.wins + row.losses
        assert row.p_value == pytest.approx(stats.binomtest(row.wins, row.n).pvalue)


@pytest.mark.parametrize("seed", range(6))
def test_small_permutation_tests_equal_enumeration(seed):
    d = np.random.default_rng(seed).integers(-3, 6, 11)
    signs = 1 - 2 * (np.arange(2**11)[:, None] >> np.arange(11) & 1)
    row = results_of({"a": 0.7 + d / 100, "b": [0.7] * 11}).sigtest.all_pairs(test="permutation")
    assert row["p_value"].item() == np.mean(abs(signs @ d) >= abs(d.sum()))


def test_sampled_permutation_tests_are_seeded_near_exact_and_never_zero():
    frame = results_of({"a": [0.6] * 110 + [0.4] * 90, "b": [0.5] * 200, "c": [0.1] * 200})
    rows = frame.sigtest.all_pairs(test="permutation")
    assert rows["p_value"][0] == pytest.approx(stats.binomtest(110, 200).pvalue, abs=0.006)
    assert rows["p_value"][1] == 1 / 50_001
    assert frame.sigtest.paired("a", "b", test="permutation")["p_value"][0] == rows["p_value"][0]
    assert (
        frame.sigtest.paired("a", "b", test="permutation", seed=1)["p_value"][0]
        != rows["p_value"][0]
    )


def test_the_progress_bar_waits_for_long_work(capsys, monkeypatch):
    frame = random_results(12, 300, 1)
    frame.sigtest.paired("a00", "a01", test="permutation", draws=100)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr("sigtest.analysis.pairs.batches.SHOW_PROGRESS_AFTER", 0)
    frame.sigtest.all_pairs(test="permutation", draws=100)
    assert "Sampling" in capsys.readouterr().err


def test_five_by_two_tests_follow_their_papers():
    frame = random_results(2, 1, 2, repeats=5)
    wide = frame.pivot(index=["repeat", "fold"], columns="algorithm", values="score")
    d = (wide["a0"] - wide["a1"]).to_numpy().reshape(5, 2)
    variances = ((d - d.mean(axis=1, keepdims=True)) ** 2).sum(axis=1)
    t, f = d[0, 0] / np.sqrt(variances.mean()), (d**2).sum() / (2 * variances.sum())
    rows = pd.concat([frame.sigtest.all_pairs(test=test) for test in ("5x2cv_t", "5x2cv_f")])
    assert rows["t_statistic"].tolist() == pytest.approx([t, f])
    assert rows["p_value"].tolist() == pytest.approx(
        [2 * stats.t.sf(abs(t), 5), stats.f.sf(f, 10, 5)]
    )
    assert frame.sigtest.matrix("t_statistic", test="5x2cv_f").loc["a1", "a0"] == pytest.approx(f)
    ahead = frame.assign(score=frame["score"] - (frame["algorithm"] == "a0"))
    assert ahead.sigtest.all_pairs(test="5x2cv_f")["significance"].item() == "LOSS"
    with pytest.raises(ResultsError, match="9 shared folds"):
        frame.iloc[1:].sigtest.paired("a0", "a1", test="5x2cv_t")


def test_nemenyi_and_mean_ranks_agree_with_scikit_posthocs():
    frame = random_results(5, 18, 1)
    wide = wide_means(frame)
    for test, value, peer in (
        ("nemenyi", "p_adjusted", scikit_posthocs.posthoc_nemenyi_friedman),
        ("mean_ranks", "p_value", scikit_posthocs.posthoc_siegel_friedman),
    ):
        np.testing.assert_allclose(
            frame.sigtest.matrix(value, test=test).fillna(1), peer(wide), rtol=1e-6
        )


@allow_gaps
@pytest.mark.parametrize("test", ["mean_ranks", "aligned_ranks", "quade", "nemenyi", "tukey"])
def test_post_hoc_tests_use_all_algorithms_on_the_complete_datasets(test):
    frame = random_results(4, 9, 2)
    holed = frame.query("algorithm != 'a3' or dataset != 'd0'")
    expected = frame.query("dataset != 'd0'").sigtest.all_pairs(test=test)
    assert_frame_equal(
        holed.sigtest.all_pairs(test=test).drop(columns="dropped"), expected.drop(columns="dropped")
    )
    against = holed.sigtest.versus("a1", test=test)
    assert row_of(against, "a0", "a1")["p_value"] == expected["p_value"][0]


def test_rounding_noise_does_not_decide_tukeys_test():
    frame = results_of({"a": [0.1] * 8, "b": [0.3] * 8, "c": [0.1 + 0.2] * 8})
    assert frame.sigtest.all_pairs(test="tukey")["significance"].tolist() == ["LOSS", "LOSS", "TIE"]


def test_quades_post_hoc_test_of_two_algorithms_is_the_normal_signed_rank_test():
    frame = random_results(2, 60, 1)
    quade, wilcoxon = (
        frame.sigtest.all_pairs(test=test)["p_value"][0] for test in ("quade", "wilcoxon")
    )
    assert quade == pytest.approx(wilcoxon)


@pytest.mark.parametrize(
    "test",
    [name for name, t in PAIR_TESTS.items() if issubclass(Folds, t.designs) and name != "welch"],
)
def test_identical_algorithms_tie_and_a_constant_lead_has_a_p_value(test):
    frame = random_results(3, 1, 2, repeats=5)
    level = frame.assign(score=0.5 + 0.1 * frame["repeat"])
    rows = level.sigtest.all_pairs(test=test)
    assert (set(rows["p_adjusted"]), set(rows["significance"])) == ({1.0}, {"TIE"})
    ahead = level.assign(score=level["score"] + 0.1 * (level["algorithm"] == "a0"))
    row = ahead.sigtest.all_pairs(test=test).iloc[0]
    assert 0 < row["p_value"] < 0.05


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"test": "wilcox"}, "wilcoxon, sign"),
        ({"test": "friedman"}, "not a test of this method"),
        ({"test": "corrected_t"}, 'by="dataset"'),
        ({"test": "5x2cv_t", "by": "dataset"}, "1 repeat of 3 folds"),
        ({"correction": "sidak"}, "holm, none"),
        ({"correction": "bergmann_hommel"}, "at most 11"),
        ({"correction": "shaffer", "by": "dataset", "family": "all"}, "holm"),
        ({"test": "nemenyi", "correction": "bh"}, "own adjustment"),
        ({"test": "tukey", "by": "dataset", "family": "all"}, "each"),
        ({"family": "both"}, "each, all"),
        ({"significance_level": 5}, "between 0 and 1"),
        ({"higher_better": "no"}, "True or False"),
        ({"higher_better": {"rsme": False}}, "'rsme'"),
        ({"n_train": 9}, "both"),
        ({"n_train": 9, "n_test": -1}, "positive"),
        ({"draws": 0}, "whole number"),
        ({"by": "datset"}, "Did you mean 'dataset'"),
        ({"by": "algorithm"}, "nothing to compare"),
        ({"by": "n"}, "Rename"),
    ],
)
def test_options_that_do_not_fit_say_what_does(options, words):
    with pytest.raises(ResultsError, match=words):
        random_results(12, 3, 3).assign(n=1).sigtest.all_pairs(**options)


def test_corrections_for_all_pairs_are_refused_for_other_families():
    with pytest.raises(ResultsError, match="all pairs"):
        random_results(3, 3, 3).sigtest.versus("a0", correction="shaffer")


def test_one_repeat_that_differs_is_no_proof_where_the_five_by_two_variance_is_zero():
    frame = random_results(2, 1, 2, repeats=5)
    frame["score"] = 0.5 + 0.1 * ((frame["algorithm"] == "a0") & (frame["repeat"] == 0))
    assert frame.sigtest.all_pairs(test="5x2cv_t")["p_value"].item() == pytest.approx(2 / 9)


def test_aligned_ranks_follow_the_published_formula():
    frame = random_results(3, 8, 1)
    table = wide_means(frame).to_numpy()
    ranks = stats.rankdata(table - table.mean(axis=1, keepdims=True)).reshape(8, 3).mean(axis=0)
    found = frame.sigtest.paired("a0", "a1", test="aligned_ranks")["t_statistic"].item()
    assert found == pytest.approx((ranks[0] - ranks[1]) / np.sqrt(3 * 25 / 6))


@allow_gaps
def test_shaffer_is_never_harsher_than_holm_where_a_pair_is_untested():
    frame = random_results(3, 40, 1)
    frame = frame.query(
        "(algorithm != 'a0' or dataset < 'd20') and (algorithm != 'a1' or dataset >= 'd20')"
    )
    holm, shaffer = (
        frame.sigtest.all_pairs(correction=c)["p_adjusted"] for c in ("holm", "shaffer")
    )
    np.testing.assert_allclose(shaffer, holm)
