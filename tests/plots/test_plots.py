import re

import matplotlib
import pytest
from matplotlib import pyplot, style
from matplotlib.figure import Figure

import sigtest
from sigtest.analysis.findings import findings
from sigtest.plots import critical_difference
from sigtest.plots.saving import render
from tests.frames import allow_gaps, random_results, results_of
from tests.plots.pictures import bars, each_plot, words
from tests.report.samples import LATIN, awkward


@each_plot
def test_plots_keep_names_literal_and_leave_the_settings_alone(draw):
    before = dict(matplotlib.rcParams)
    _, ax = pyplot.subplots()
    assert draw(awkward(LATIN[-8:]).sigtest(higher_better=True).plot, "_under", "$a^$", ax=ax) is ax
    ax.figure.canvas.draw()
    assert "_under" in words(ax)
    assert "$a^$" in words(ax)
    assert dict(matplotlib.rcParams) == before


@allow_gaps
@pytest.mark.parametrize("seed", range(8))
def test_no_bar_covers_a_pair_that_differs_and_other_ties_are_told(seed):
    runs = random_results(8, 14, 1, seed=seed, step=0.02).sigtest(correction="none")
    ranks, ax = runs.ranking().set_index("algorithm")["mean_rank"], runs.plot.critical_difference()
    unbarred = 0
    for row in runs.all_pairs().itertuples():
        low, high = sorted([ranks[row.x], ranks[row.y]])
        covered = any(min(bar) <= low + 1e-9 and high - 1e-9 <= max(bar) for bar in bars(ax))
        assert not covered or row.significance == "TIE"
        unbarred += row.significance == "TIE" and not covered
    assert (re.findall(r"(\d+) pairs? tied with no bar", words(ax)) or ["0"]) == [str(unbarred)]


def test_only_nemenyi_has_a_ruler():
    plot = random_results(4, 14, 1).sigtest.plot
    assert "CD = 1.25" in words(plot.critical_difference(test="nemenyi"))
    default = words(plot.critical_difference())
    assert "Wilcoxon" in default
    assert "CD =" not in default


@each_plot
def test_identical_algorithms_can_be_drawn(draw):
    ax = draw(results_of({"a": [1, 2, 3], "b": [1, 2, 3]}).sigtest.plot, "a", "b")
    ax.figure.canvas.draw()
    assert "nan" not in words(ax)


def test_a_plot_of_several_parts_asks_for_one():
    with pytest.raises(sigtest.ResultsError, match=r"results\['dataset'\] == 'd0'"):
        random_results(3, 2, 4).sigtest.plot.matrix(by="dataset")


def test_the_matrix_refuses_names_that_are_not_algorithms():
    plot = sigtest.load_example().sigtest.plot
    with pytest.raises(sigtest.ResultsError, match="Did you mean 'svm'"):
        plot.matrix(columns=["rf", "SVM"])
    with pytest.raises(sigtest.ResultsError, match="rows= is empty"):
        plot.matrix(rows=[])


def test_a_reports_diagram_is_the_same_under_any_style():
    [found] = findings(*random_results(4, 14, 1).sigtest._prepare({}), wanted=())

    def pictures():
        figure = Figure()
        critical_difference.draw_for_report(found, figure)
        return render(figure, "png", 72), render(figure, "svg")

    usual = pictures()
    assert b"Hodges" not in usual[1]  # the diagram shows no interval
    with style.context(["dark_background", {"font.family": "serif", "savefig.bbox": "tight"}]):
        assert pictures() == usual
