"""Plots are true to each design, in its own words, and to rows that have no verdict."""

import re

import numpy as np
import pandas as pd
import pytest

import sigtest
from tests.frames import allow_gaps, random_results, results_of
from tests.plots.pictures import PLOTS, bars, flaws, hue_at, plain, tick_of, words


def replicated(role, datasets=1, count=12):
    frame = random_results(3, datasets, count).rename(columns={"fold": role})
    return frame.assign(score=(frame["score"] > 0.75) * 1.0) if role == "item" else frame


DESIGNS = {
    "folds": (replicated("fold", count=10), r"\b(dataset|run|item)s?\b"),
    "runs": (replicated("run"), r"\b(dataset|fold|item)s?\b"),
    "items": (replicated("item", count=80), r"\b(dataset|fold|runs|seed)s?\b"),
    "suite": (replicated("run", datasets=3), r"\b(fold|item)s?\b"),
}


@pytest.mark.parametrize("name", [name for name in PLOTS if name != "density"])
@pytest.mark.parametrize("design", DESIGNS)
def test_each_plot_speaks_of_the_designs_own_units(design, name):
    frame, foreign = DESIGNS[design]
    ax = PLOTS[name](frame.sigtest.plot, "a0", "a2", width=3.25)
    assert flaws(ax.figure) == []
    assert not re.search(foreign, words(ax))
    assert not re.search(r"\bnan\b", words(ax))


def test_independent_runs_are_not_drawn_as_pairs():
    scores = {"ours": [5.0, 7, 6], "theirs": [1.0, 2, 3, 2, 4]}
    ax = results_of(scores, "run").sigtest.plot.scatter("theirs", "ours")
    points = np.concatenate([each.get_offsets() for each in ax.collections[::2]])
    for name, mean in {"ours": 6, "theirs": 2.4}.items():
        row = tick_of(ax.yaxis, name)
        assert sorted(points[abs(points[:, 1] - row) < 0.4, 0]) == sorted(scores[name])
        [line] = ax.collections[2 * int(row) + 1].get_segments()
        assert line.mean(axis=0) == pytest.approx([mean, row])
    assert "ours is significantly better" in words(ax)


@pytest.mark.parametrize(
    ("metric", "better", "hue"), [("accuracy", "a", "blue"), ("error", "b", "red")]
)
def test_right_or_wrong_items_are_counted(metric, better, hue):
    counts = {(1, 1): 40, (1, 0): 25, (0, 1): 5, (0, 0): 30}
    a, b = np.repeat(list(counts), list(counts.values()), axis=0).T
    ax = results_of({"a": a, "b": b}, "item").assign(metric=metric).sigtest.plot.scatter("a", "b")
    cells = {text.get_position(): plain(text) for text in ax.texts if text.get_ha() == "center"}
    assert {at: int(text.split()[-1]) for at, text in cells.items()} == counts
    assert ax.get_xlabel().startswith("a:")
    assert hue_at(ax, 1.3, -0.3) == hue
    assert f"{better} better on 25 items" in words(ax)


def test_items_that_coincide_make_a_larger_point():
    frame = results_of({"a": [3, 3, 3, 4, 2], "b": [1, 1, 1, 2, 5]}, "item")
    wins = frame.sigtest.plot.scatter("a", "b").collections[0]
    assert wins.get_offsets().tolist() == [[3, 1], [4, 2]]
    assert wins.get_sizes()[0] == pytest.approx(3 * wins.get_sizes()[1])


def on_many_scales(least=1.0):
    sizes = np.append(least, 10.0 ** np.linspace(0.5, 5, 11))
    return results_of({"a": sizes, "b": 1.2 * sizes, "c": 1.5 * sizes}).assign(metric="rmse")


@pytest.mark.parametrize(
    ("frame", "scale"),
    [
        (random_results(3, 12, 1).replace({"a0": "a", "a1": "b"}), "linear"),
        (on_many_scales(), "log"),
        (on_many_scales(0.0), "symlog"),
        (on_many_scales(-2.0), "symlog"),
    ],
)
def test_the_scatter_is_logarithmic_where_scales_differ_and_loses_no_point(frame, scale):
    ax = frame.sigtest.plot.scatter("a", "b", width=3.25)
    assert (ax.get_xscale(), ax.get_yscale()) == (scale, scale)
    points = np.concatenate([each.get_offsets() for each in ax.collections])
    assert sum(ax.bbox.contains(*at) for at in ax.transData.transform(points)) == 12
    assert flaws(ax.figure) == []


def test_the_matrix_shows_no_raw_average_over_different_scales():
    ax = on_many_scales().sigtest.plot.matrix(caption=False)
    edge = [plain(text) for text in ax.texts if "/" not in plain(text)]
    assert edge == ["Mean rank", "1.00", "2.00", "3.00"]
    assert {plain(text) for text in ax.texts} >= {"▲ 12/0/0 p = 0.001", "▼ 0/0/12 p = 0.001"}


def intervals(ax):
    lines = [line for lines in ax.collections for line in lines.get_segments()]
    return {line[0, 1]: line[:, 0] for line in lines}


def skewed():
    """a is a little better on 19 datasets and far worse on one, so the mean's interval covers 0."""
    base = np.linspace(0.6, 0.8, 20)
    gains = np.append(np.linspace(0.01, 0.02, 19), -0.4)
    return results_of({"a": base + gains, "b": base, "c": base - 0.5 + gains / 100}), gains


def test_the_forest_takes_the_median_under_wilcoxons_test():
    frame, gains = skewed()
    walsh = np.add.outer(gains, gains)[np.triu_indices(20)] / 2
    ax = frame.sigtest.plot.forest("b")
    row = tick_of(ax.yaxis, "a")
    assert ax.lines[1].get_xydata().tolist() == [[pytest.approx(np.median(walsh)), row]]
    assert 0 < intervals(ax)[row][0] < np.median(walsh) < intervals(ax)[row][1]
    assert "Median difference from b" in words(ax)


@pytest.mark.parametrize("options", [{"test": "sign"}, {"test": "conover"}, {"interval": "mean"}])
def test_no_significant_p_stands_beside_an_interval_that_covers_zero(options):
    ax = skewed()[0].sigtest.plot.forest("b", caption=False, **options)
    assert ax.lines[1].get_marker() == "^"
    assert ax.lines[1].get_ydata().tolist() == [tick_of(ax.yaxis, "a")]
    assert list(intervals(ax)) == [tick_of(ax.yaxis, "c")]
    assert "No line for a:" in words(ax)


@allow_gaps
def test_the_forest_keeps_raw_and_relative_differences_off_one_axis():
    frame = on_many_scales()
    frame = pd.concat([frame, frame.query("algorithm == 'b'").assign(algorithm="d")])
    frame = frame.query("algorithm != 'c' or dataset in (0, 5, 11)")
    ax = frame.sigtest.plot.forest("a")
    assert tick_of(ax.yaxis, "c") not in intervals(ax)
    assert "No point for c" in words(ax)
    assert "1 pair had the paired t-test" in words(ax)


@allow_gaps
def test_a_pair_with_no_verdict_never_looks_like_a_tie():
    frame = random_results(3, 12, 1).assign(score=lambda f: f["score"].round(1))
    early = frame["dataset"] < "d06"
    plot = frame[
        (frame["algorithm"] == "a1") | (early == (frame["algorithm"] == "a0"))
    ].sigtest.plot
    diagram = plot.critical_difference(caption=False)
    assert re.search(r"1 pair not tested: (a0 vs a2|a2 vs a0)", words(diagram))
    assert all(len(bar) < 3 for bar in bars(diagram))
    matrix = plot.matrix(caption=False)
    assert "Not tested: 2 blank cells" in words(matrix)
    assert matrix.images[0].get_array().mask.sum() == 3 + 2
    forest = plot.forest("a0", caption=False)
    assert "untested" in words(forest)
    assert tick_of(forest.yaxis, "a2") not in intervals(forest)
    with pytest.raises(sigtest.ResultsError, match="too few"):
        plot.scatter("a0", "a2")


def test_the_diagram_goes_by_mean_rank_where_the_ranking_goes_by_the_mean():
    # One lucky run gives b the best mean, though a beats it in 8 of 9 runs; c is far behind a.
    steady = np.arange(9) / 100
    frame = results_of({"a": 5 + steady, "b": [*(4 + steady[:8]), 50], "c": 1 + steady}, "run")
    ax = frame.sigtest.plot.critical_difference()
    assert frame.sigtest.ranking()["algorithm"].tolist() == ["b", "a", "c"]
    assert np.allclose(bars(ax), [[1 + 1 / 9, 1 + 8 / 9], [1 + 8 / 9, 3]])


def test_the_diagram_of_items_keeps_to_the_ranks_that_occur():
    # Each of six is right on 10 items more than the last, so neighbours are 0.15 of a rank apart.
    scores = {f"m{k}": (np.arange(200) < 80 + 10 * k) * 1.0 for k in range(6)}
    ax = results_of(scores, "item").sigtest.plot.critical_difference(caption=False)
    assert [plain(text) for text in ax.texts if plain(text).isdigit()] == ["3", "4"]
    assert "m5 3.13 m4 3.28 m3 3.43" in words(ax)


def test_the_hierarchical_posterior_has_its_own_title_and_draws():
    plot = random_results(2, 12, 10).sigtest.plot
    axes = [
        plot.posterior("a1", "a0", rope=0.01, draws=2000, test=test)
        for test in ("hierarchical", "signed_rank")
    ]
    assert "hierarchical" in words(axes[0]).lower()
    assert "signed-rank" not in words(axes[0])
    own, other = (ax.collections[0].get_offsets() for ax in axes)
    assert len(own) > 0.9 * sum(len(each.get_offsets()) for each in axes[0].collections)
    assert not np.array_equal(own, other)
