"""A report's sentences say what was done, and agree with its tables."""

import re

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt

from tests.frames import allow_gaps, random_results, results_of
from tests.report import worked
from tests.report.test_summary import STEPS, WOBBLE, items, prose, runs, summary


def test_only_a_significant_difference_gets_an_exponent():
    frame = results_of({"a": 50 + STEPS + 1e-7, "b": 50 + STEPS + np.tile([1, -1], 6)})
    assert re.search(r"a b TIE \+0\.00 ", prose(frame, sections=["pairs"], digits=2, test="t"))
    steady = results_of({"a": 50 + STEPS + 1e-4 * (1 + WOBBLE), "b": 50 + STEPS})
    assert re.search(r"a b WIN \+\S+e-0[45] ", prose(steady, sections=["pairs"], digits=2))


def test_one_pair_has_no_family_to_correct():
    text = prose(random_results(2, 12, 5))
    assert "The two were compared at the 5% level, by the Wilcoxon signed-rank test." in text
    assert not re.search("Holm|1 comparison|1 pair|multiplied", text)
    assert "Holm correction over all datasets" in prose(random_results(2, 12, 5), family="all")


def test_each_verdict_names_its_own_test():
    frame = random_results(3, 8, 5, repeats=4)
    assert "5% level, by the Wilcoxon signed-rank test." in summary(frame)
    table = prose(frame, test="corrected_t", sections=["datasets"])
    assert "by the corrected resampled t-test, and the Holm correction for each dataset" in table
    text = prose(frame, test="nemenyi")
    assert "5% level, by the Nemenyi test." in text
    assert "unless a rival was significantly better by the Wilcoxon signed-rank test" in text


def test_the_method_defines_a_test_that_its_source_does_not():
    frame = random_results(3, 1, 10, repeats=10)
    assert "with a floor of 2r/(1 + r)" in prose(frame)
    assert "floor" not in prose(frame, test="corrected_t")
    assert "The fixed-suite test is of the mean" in prose(runs({"a": 0.7, "b": 0.8}, datasets=4))


@allow_gaps
def test_failures_that_counted_as_losses_are_not_said_to_be_left_out():
    frame = results_of({"frail": [*(32 + STEPS + WOBBLE)[:8], *[np.nan] * 4], "sure": 30 + STEPS})
    counted, dropped = prose(frame), prose(frame, missing="drop")
    assert "the test was repeated with those as its largest losses" in counted
    assert "Otherwise the tests leave out missing runs" in counted
    assert "was repeated" not in dropped
    assert "The tests leave out missing runs" in dropped


@allow_gaps
def test_means_that_differ_from_the_leaderboards_say_why():
    frame = results_of({"a": 32 + STEPS + WOBBLE, "b": 30 + STEPS})
    assert "Unlike the leaderboard's" not in prose(frame)
    frame.loc[0, "score"] = np.nan
    assert "Unlike the leaderboard's" in prose(frame)


def test_a_suites_ranking_is_not_said_to_go_by_rank():
    frame = runs({"bold": 0.5, "wary": 0.6}, datasets=3)
    frame.loc[(frame["algorithm"] == "bold") & (frame["dataset"] == "d0"), "score"] += 0.4
    frame.loc[frame["dataset"] == "d0", "score"] += np.tile([-0.2, 0.2, 0, -0.1, 0.1], 2)
    frame.loc[frame["dataset"] == "d1", "score"] *= 100
    text = summary(frame)
    assert "wary leads" in text
    assert "By mean difference from its rivals, bold is first." in text


def test_two_datasets_are_too_few_and_not_too_few_shared():
    assert "there are only 2 datasets" in summary(results_of({"a": [1, 3], "b": [2, 2.5]}))


def test_a_suite_of_items_gives_their_total_and_allows_for_their_clusters():
    text = prose(pd.concat([items().assign(dataset=name) for name in "xyz"]))
    assert "3 datasets with a total of 900 items in 90 clusters" in text
    assert "standard errors came from their items, allowing for clusters" in text


@allow_gaps
def test_each_algorithm_has_its_own_count_of_lacking_items():
    text = prose(items().drop([0, 310, 311]), sections=["leaderboard"])
    assert "For big: it lacks 1 item that others have. For small: it lacks 2 items" in text


@pytest.mark.parametrize(("digits", "row"), [(None, "0 *0.763 0.500"), (4, "0 *0.7630 0.5000")])
def test_the_main_table_adds_no_decimal_to_scores_as_given(digits, row):
    frame = results_of({"a": [0.763, 0.81, 0.9], "b": [0.5, 0.7, 0.85]})
    assert row in prose(frame, sections=["datasets"], digits=digits)


def test_a_ranking_with_a_focus_says_whose_verdicts_it_has():
    assert "Datasets Against ash oak" in prose(worked.results(), focus="ash", sections=["ranking"])


def test_markdowns_diagram_is_also_in_words():
    text = worked.results().replace("elm", "e]m").sigtest.report(sections=["diagram"]).to_markdown()
    (picture,) = MarkdownIt().parse(text)[-2].children
    words = "".join(piece.content for piece in picture.children)
    assert picture.attrs["src"].startswith("data:image/png")
    assert "Mean ranks: oak {:.2f}, ash {:.2f} and e]m {:.2f}.".format(*worked.RANKS) in words
    assert re.findall("One bar runs from (.*?)\\.", words) == ["oak to ash"]


@allow_gaps
def test_the_overview_does_not_star_a_rival_that_was_hardly_tested():
    scores = {"top": 30 + STEPS, "low": 25 + STEPS + WOBBLE, "rare": [30.5, 29]}
    frame = pd.concat([results_of(scores).assign(metric=name) for name in ("reward", "return")])
    page = frame.sigtest.report(sections=["summary"]).to_html()
    assert "top comes first on both metrics." in page
    assert "A ? marks one that there was too little to compare" in page
    assert re.search(r"\d \?", re.sub("<[^>]*>", "", page))
    assert not re.search(r"\d ☆", re.sub("<[^>]*>", "", page))
