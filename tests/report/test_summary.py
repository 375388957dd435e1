"""What a report says in words, in every design."""

import re

import numpy as np
import pandas as pd
import pytest

from sigtest import ResultsError
from tests.frames import allow_gaps, random_results, results_of
from tests.report import worked
from tests.report.samples import sheets_of

nan = np.nan
STEPS = np.arange(12.0)
WOBBLE = np.array([1, -2, 3, -4, 5, -6, 7, -8, 9, -10, 11, -12]) / 100


def prose(frame, **options):
    return " ".join(str(frame.sigtest.report(**options)).split())


def summary(frame, **options):
    return prose(frame, sections=["summary"], **options)


def runs(means, datasets=1, count=5, unit="run"):
    rng = np.random.default_rng(0)
    frames = [
        results_of({a: m + rng.normal(0, 0.01, count) for a, m in means.items()}, unit).assign(
            dataset=f"d{dataset}"
        )
        for dataset in range(datasets)
    ]
    return pd.concat(frames, ignore_index=True)


def items(count=300):
    rng = np.random.default_rng(0)
    skills = {"big": 0.8, "small": 0.5, "tiny": 0.2}
    frame = results_of({a: (rng.random(count) < p) * 1.0 for a, p in skills.items()}, "item")
    return frame.assign(cluster=frame["item"] // 10)


@pytest.mark.parametrize(("metric", "best", "worst"), [("accuracy", "b", "a"), ("rmse", "a", "b")])
def test_the_leader_follows_the_direction(metric, best, worst):
    frame = results_of({"a": 20 + STEPS, "b": 22 + STEPS + WOBBLE}).assign(metric=metric)
    text, mean = summary(frame), frame.groupby("algorithm")["score"].mean()
    assert f"{best} leads 2 algorithms on 12 datasets by {metric}" in text
    assert f"with a mean of {mean[best]:.2f} (95% interval" in text
    assert re.search(rf"(2\.00|1\.99) ahead of {worst}\.", text)
    assert f"{best} is significantly better than {worst}." in text


def test_a_mean_that_one_dataset_made_does_not_name_the_leader():
    steady = 50 + STEPS
    text = summary(results_of({"lucky": [150, *(steady - 1 - STEPS / 10)[1:]], "steady": steady}))
    assert "steady leads 2 algorithms" in text
    assert re.search(r"lucky has 62\.\d+, but the tests speak against it", text)
    assert "steady is significantly better than lucky." in text
    assert "For lucky vs steady: the mean and the ranks disagree." in text


def test_a_focus_is_judged_in_the_family_of_versus():
    # Eight wins of eight give p = 2/256: below 0.05 times 5 comparisons, but not times 15.
    base = 50 + STEPS[:8]
    frame = results_of(
        {"ours": base + 9} | {f"r{i}": base + np.roll(WOBBLE[:8], i) for i in range(5)}
    )
    assert "is significantly better" not in summary(frame, test="wilcoxon")
    text = prose(frame, test="wilcoxon", focus="ours")
    assert "ours is significantly better than all 5 others." in text
    assert "family of 5 comparisons" in text
    assert len(re.findall(r"ours r\d WIN \S+ \S+ to \S+ 8/0/0 0\.039", text)) == 5
    assert not re.search("TIE|Groups|Matrix", text)
    asked = prose(frame, test="wilcoxon", focus="ours", sections=["matrix"])
    assert "adjusted for all pairs" in asked
    assert "r0 is significantly worse than ours." in summary(frame, test="wilcoxon", focus="r0")


@allow_gaps
@pytest.mark.parametrize("seed", range(25))
def test_each_rival_is_named_once_and_as_its_row_says(seed):
    frame = random_results(4, 4 + seed, 2, seed=seed, missing=0.1 * (seed % 3))
    text, rows = summary(frame), frame.sigtest.matrix("significance")
    leader = re.search(r"(a\d) leads", text)[1]
    claims = {
        r"{} is significantly better than ([^.]*)\.": {"WIN"},
        r"{} is significantly worse than ([^.]*)\.": {"LOSS"},
        r"{} cannot be told apart from ([^.]*)\.": {"TIE"},
        r"tests {} ties with ([^.]*)\.": {"TIE"},
        r"too little to tell {} from ([^:]*):": {"TIE", "nan"},
    }
    named, verdicts = [], text.split("The verdicts are about")[0]
    for claim, allowed in claims.items():
        for rival in re.findall(r"a\d", " ".join(re.findall(claim.format(leader), verdicts))):
            assert str(rows.loc[leader, rival]) in allowed
            named.append(rival)
    assert sorted([leader, *named]) == list(rows)
    candidates = re.findall(r"a\d", "".join(re.findall(r"from ([^.]*), which could also", text)))
    assert frame.sigtest.best().set_index("algorithm")["could_be_best"][candidates].all()


@allow_gaps
def test_a_rival_that_was_hardly_tested_is_not_called_a_tie():
    frame = results_of({"top": 30 + STEPS, "low": 25 + STEPS + WOBBLE, "rare": [30.5, 29]})
    text = summary(frame)
    assert "There was too little to tell top from rare: they share only 2 of the 12" in text
    assert "cannot be told apart" not in text


@allow_gaps
def test_a_win_that_failures_withheld_says_so():
    frame = results_of({"frail": [*(32 + STEPS + WOBBLE)[:8], *[nan] * 4], "sure": 30 + STEPS})
    text = summary(frame)
    assert "the better of the two failed on whole datasets" in text
    assert "Of 24 runs, 4 are missing (4 failed): frail (4)." in text


def test_filled_runs_are_counted():
    frame = results_of({"a": [*(32 + STEPS)[:10], nan, nan], "b": 30 + STEPS + WOBBLE})
    text = summary(frame, fallback="b")
    assert "2 missing runs filled with the fallback b" in text
    assert "No runs are missing" not in text


def test_seeds_are_runs_and_a_suite_is_about_its_own_datasets():
    lone, suite = (prose(runs({"a": 0.7, "b": 0.8}, datasets)) for datasets in (1, 4))
    assert "b leads 2 algorithms on 5 runs each" in lone
    assert "pairs of runs" in lone
    assert "on 4 datasets with 5 runs each" in suite
    assert "The verdicts are about these 4 datasets, and not about others like them." in suite
    assert "fold" not in lone + suite


def test_items_get_no_sd_and_no_rows_of_their_own():
    text = prose(items())
    assert "big leads 3 algorithms on 300 items in 30 clusters" in text
    assert not re.search("±|fold|300 datasets|Scores", text)


@pytest.mark.parametrize("scales", [[1, 1, 1], [1, 100, 1e4]])
def test_with_few_datasets_the_suites_answer_is_given_too(scales):
    frame = runs({"a": 0.7, "b": 0.72}, datasets=3, count=10, unit="fold")
    frame.loc[(frame["algorithm"] == "b") & (frame["dataset"] == "d0"), "score"] += 0.2
    frame["score"] *= frame["dataset"].map(dict(zip(["d0", "d1", "d2"], scales, strict=True)))
    text = summary(frame)
    assert "b cannot be told apart from a" in text
    assert "The verdicts are about datasets like these." in text
    assert "alone, with their folds as the evidence, b is significantly better than a." in text


def test_the_suites_answer_also_says_who_beats_the_focus():
    frame = runs({"a": 0.7, "b": 0.72}, datasets=3, count=10, unit="fold")
    frame.loc[(frame["algorithm"] == "b") & (frame["dataset"] == "d0"), "score"] += 0.2
    text = summary(frame, focus="a")
    assert "a cannot be told apart from b" in text
    assert "alone, with their folds as the evidence, a is significantly worse than b." in text


def test_scores_of_different_scales_are_not_averaged_unasked(tmp_path):
    scales = 10.0**STEPS
    frame = results_of({"a": scales, "b": 2 * scales}).assign(metric="rmse")
    report = frame.sigtest.report()
    assert "a leads 2 algorithms on 12 datasets" in prose(frame)
    assert "with a win rate of 100.0%" in prose(frame)
    assert not re.search("Mean ±|Difference|mean difference", report.to_markdown())
    sheets = sheets_of(report, tmp_path)
    assert sheets["Ranking"]["mean"].isna().all()
    assert sheets["Pairs"]["diff_mean"].isna().all()
    assert "Mean ± sd" in prose(frame, normalize=False)


def test_a_win_under_wilcoxon_stands_beside_an_interval_without_zero():
    outlier = results_of({"a": 50 + STEPS, "b": [10, *(51 + STEPS * 1.1)[1:]]})
    row = outlier.sigtest.all_pairs().iloc[0]
    assert (row["significance"], row["ci_low"] < 0 < row["ci_high"]) == ("LOSS", True)
    assert re.search(r"b a WIN \+\S+ \d\S+ to", prose(outlier, sections=["pairs"]))
    level = results_of({"a": [0.5] * 30 + list(np.linspace(0.51, 0.6, 10)), "b": [0.5] * 40})
    assert re.search(r"a b WIN 0\.0+ >0 to", prose(level, sections=["pairs"]))


def test_an_unknown_ratio_costs_only_the_verdicts_that_need_it():
    frame = random_results(3, 7, 12)
    assert "no verdicts for 7 datasets, because the test/train ratio is unknown" in prose(frame)
    assert "--n-train" in prose(frame)
    assert not re.search("n.{1,2}train", frame.sigtest.report().to_latex())
    assert "test/train ratio of 0.5" in prose(frame, n_train=2, n_test=1)
    mixed = frame.query("dataset == 'd0' or (dataset == 'd1' and fold < 5)")
    unknown, known = prose(mixed, by="dataset").split("dataset: d1")
    assert "the test/train ratio is unknown" in unknown
    assert "Pairs were compared" not in unknown
    assert "ratio of 0.25" in known
    with pytest.raises(ResultsError, match="ratio is unknown"):
        frame.sigtest.report(by="dataset")


def test_statistics_are_in_the_method_and_not_in_the_summary():
    level = results_of({name: STEPS + 20 + np.roll(WOBBLE, i) for i, name in enumerate("abc")})
    assert "finds no difference among the algorithms" in prose(level, sections=["method"])
    assert not re.search("chi-squared|p [=<]", summary(level))


@pytest.mark.parametrize(
    ("test", "pairs", "omnibus", "within"),
    [
        ("iman_davenport", "Wilcoxon", "Iman–Davenport", "guarded"),
        ("sign", "sign test", "Friedman", "guarded"),
        ("t", "paired t-test", "repeated-measures ANOVA", "paired t-test"),
    ],
)
def test_a_named_test_is_used_where_it_fits(test, pairs, omnibus, within):
    text = prose(random_results(3, 8, 5, repeats=4), test=test, correction="shaffer")
    assert f"Pairs were compared by the two-sided {pairs}" in text
    assert re.search(rf"p [=<] [\d.]+, by the {omnibus}", text)
    assert re.search(
        rf"Within each dataset, algorithms were compared with a\d by the {within}", text
    )


def test_across_metrics_the_table_keeps_each_datasets_own_scores_and_direction():
    frame = results_of({"a": [0.9, 0.2, 0.8], "b": [0.7, 0.4, 0.6]})
    frame["metric"] = frame["dataset"].map({0: "auc", 1: "logloss", 2: "auc"})
    text = prose(frame, across_metrics=True)
    assert "by normalized score" in text
    assert "0 auc *0.9 0.7 2 auc *0.8 0.6 1 logloss *0.2 0.4" in text


@allow_gaps
def test_a_pair_that_shares_one_dataset_does_not_count_its_folds_as_datasets():
    frame = runs({"a": 0.9, "b": 0.8, "c": 0.5}, datasets=4, unit="fold")
    text = prose(frame.query("algorithm != 'c' or dataset == 'd0'"), baseline="a")
    assert "W/T/L by mean baseline 0/0/4 0/0/1" in text


def test_a_focus_that_does_not_lead_has_its_place_and_each_rivals_verdict():
    text = prose(worked.results(), focus="ash")
    assert "ash is number 2, with a mean of 72.50" in text
    assert "ash is significantly better than 1 of its 2 rivals: elm." in text
    assert "elm 3.00 64.88 ± 10.13 8 LOSS" in text
    low, high = worked.interval("ash", "oak")
    assert f"ash oak TIE -3.75 {low:.2f} to {high:.2f} 2/1/5" in text


def test_a_leader_by_mean_says_who_ranks_first():
    text = summary(results_of({"bold": [20, 10, 10, 10], "wary": [11, 11, 11, 11]}))
    assert "bold leads 2 algorithms" in text
    assert "Pair by pair, wary ranks first, with a mean rank of 1.25 against 1.75." in text


def test_the_test_for_the_best_can_rule_out_a_rival_that_ties():
    # With only the smallest of 8 lost, p is 2 × 2/256 one-sided, and 3 × 4/256 among all pairs.
    base = 50 + STEPS[:8]
    frame = results_of({"top": base + STEPS[:8] - 0.3, "b": base, "c": base + WOBBLE[:8]})
    text = summary(frame, test="wilcoxon", significance_level=0.04)
    assert re.search("top ties with . and ., which are nonetheless unlikely to be the best", text)


def test_a_relative_difference_is_a_share_of_the_typical_score():
    scales = np.array([1, 100, 1e4])
    frame = results_of({"a": scales * [1.1, 1.2, 1.3], "b": scales * [0.9, 0.8, 0.7]})
    assert "a b TIE +40.0%" in prose(frame, sections=["pairs"])


def test_the_overview_picks_one_algorithm_for_all_metrics():
    one = results_of({"a": [9, 8, 3], "b": [8, 9, 2], "c": [1, 7, 9]})
    other = results_of({"a": [9, 8, 3], "b": [1, 7, 2], "c": [8, 7.5, 9]})
    frame = pd.concat([one.assign(metric="accuracy"), other.assign(metric="f1")])
    page = frame.sigtest.report(sections=["summary"]).to_html()
    assert "For one choice, take a: it could be the best on each" in page
    assert "metric: f1 (mean, higher is better)" in page


def test_a_named_test_is_never_replaced_in_silence():
    runs = random_results(3, 8, 5).sigtest(test="corrected_t")
    for call in (runs.report, runs.style.matrix, runs.plot.critical_difference, runs.plot.matrix):
        with pytest.raises(ResultsError, match='by="dataset"'):
            call()


@allow_gaps
@pytest.mark.parametrize(("metric", "record"), [("accuracy", "1/0/0"), ("rmse", "0/0/1")])
def test_a_pair_with_one_dataset_of_several_counts_that_dataset(metric, record):
    pair = results_of({"high": STEPS[:5] + 1 + WOBBLE[:5], "low": STEPS[:5]}, "fold")
    other = results_of({"other": STEPS[:5]}, "fold").assign(dataset="second")
    frame = pd.concat([pair.assign(dataset="first"), other]).assign(metric=metric)
    text = frame.sigtest.report(sections=["pairs"], focus="high").to_markdown()
    [row] = [line for line in text.splitlines() if line.startswith("| high | low |")]
    assert f"| {record} |" in row


@pytest.mark.parametrize(
    ("metric", "row"), [("accuracy", "**3.0** | 1.0"), ("rmse", "**1.0** | 3.0")]
)
def test_the_best_of_each_dataset_is_bold_in_the_measures_direction(metric, row):
    frame = results_of({"high": [3, 5, 8], "low": [1, 2, 4]}).assign(metric=metric)
    assert f"| 0 | {row} |" in frame.sigtest.report(sections=["datasets"], digits=1).to_markdown()


def test_across_metrics_each_part_has_its_own_datasets_scores():
    scores = {"short": {"a": [1, 10], "b": [2, 30]}, "tall": {"a": [5, 70], "b": [6, 90]}}
    frame = pd.concat(results_of(own).assign(budget=name) for name, own in scores.items())
    frame["metric"] = frame["dataset"].map({0: "reward", 1: "rmse"})
    report = frame.sigtest.report(by="budget", across_metrics=True, sections=["datasets"], digits=0)
    short, tall = (set(re.findall(r"\*\*(\d+)", t)) for t in report.to_markdown().split("tall"))
    assert (short, tall) == ({"2", "10"}, {"6", "70"})
