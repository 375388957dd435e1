"""Plots fit their room: nothing small, clipped or overlapping, and nothing dropped in silence."""

import re

import pytest
from matplotlib import pyplot
from matplotlib.transforms import Bbox

import sigtest
from sigtest.plots.wrapping import abbreviate, fit_names, wrap
from tests.frames import random_results, results_of
from tests.plots.pictures import each_plot, flaws, plain, shown_texts, words

LONG = "HistGradientBoostingClassifier(max_depth={}, learning_rate=0.1, early_stopping=True)"


def named(k, pattern="{}", datasets=14):
    """The plots of k algorithms, and two of their names."""
    frame = random_results(k, datasets, 1)
    frame["algorithm"] = frame["algorithm"].map(pattern.format)
    return frame.sigtest.plot, *sorted(set(frame["algorithm"]))[:2]


@each_plot
@pytest.mark.parametrize(
    ("k", "pattern", "width"),
    [(6, "{}", 3.25), (6, LONG, 6.75), (40, LONG, 3.25)],
)
def test_a_plot_is_legible_at_its_width(draw, k, pattern, width):
    figure = draw(*named(k, pattern), width=width).figure
    assert width is None or figure.get_figwidth() == width
    assert flaws(figure) == []


@each_plot
@pytest.mark.parametrize(
    ("k", "pattern", "layout"), [(6, LONG, None), (40, "{}", "tight"), (6, "{}", "constrained")]
)
def test_a_plot_keeps_to_the_axes_that_it_is_given(draw, k, pattern, layout):
    figure, axes = pyplot.subplots(1, 2, figsize=(6.75, 3), layout=layout)
    for ax in axes:
        assert draw(*named(k, pattern), ax=ax) is ax
    assert figure.get_size_inches().tolist() == [6.75, 3]
    assert flaws(figure) == []
    assert not axes[0].get_tightbbox().overlaps(axes[1].get_tightbbox())


def test_the_diagrams_scale_keeps_a_good_part_of_a_column():
    ax = named(6, LONG)[0].critical_difference(width=3.25)
    first, last = ax.transData.transform([(1, 0), (6, 0)])[:, 0] / ax.figure.dpi
    assert last - first > 1.3


@pytest.mark.parametrize(
    ("draw", "total"),
    [
        (lambda plot, ax: plot.critical_difference(ax=ax), 60),
        (lambda p, ax: p.forest("a00", ax=ax), 59),
    ],
)
def test_what_does_not_fit_is_counted_even_with_no_caption(draw, total):
    _, ax = pyplot.subplots(figsize=(3.25, 2.5))
    draw(named(60)[0], ax)
    shown = [text for text, _ in shown_texts(ax.figure) if re.fullmatch(r"a\d\d", plain(text))]
    assert f"Only the best {len(shown)} of {total} fit." in words(ax)


def test_a_crowded_matrix_keeps_its_colours_and_says_that_names_are_missing():
    ax = named(40)[0].matrix(width=3.25, caption=False)
    assert ax.images[0].get_array().shape == (40, 40)
    assert len(ax.get_yticklabels()) == 40 > len(ax.get_xticklabels())
    assert "Not all names fit" in words(ax)
    assert "p =" not in words(ax)


@each_plot
@pytest.mark.parametrize(
    ("k", "pattern"), [(200, "{}"), (3, "x" * 5000 + "{}" + "y" * 5000)], ids=["many", "long"]
)
def test_no_input_asks_for_a_huge_image(draw, k, pattern):
    figure = draw(*named(k, pattern, datasets=3)).figure
    assert max(figure.get_size_inches()) <= 16
    boxes = Bbox.union([box for _, box in shown_texts(figure)])
    assert figure.bbox.padded(1).contains(*boxes.min)
    assert figure.bbox.padded(1).contains(*boxes.max)


@each_plot
@pytest.mark.parametrize("factor", [1e-9, 1e12])
def test_tiny_and_huge_scores_keep_their_labels_apart(draw, factor):
    frame = random_results(3, 12, 1)
    plot = frame.assign(score=frame["score"] * factor).sigtest.plot
    assert flaws(draw(plot, "a0", "a1", width=3.25).figure) == []


@pytest.mark.parametrize(
    ("factor", "offset"), [(1, 0), (1e-9, 0), (1e12, 0), (0.01, 1000)], ids=str
)
@pytest.mark.parametrize("width", [2, 6.75])
def test_each_tick_label_is_its_whole_value(factor, offset, width):
    frame = random_results(3, 12, 1)
    plot = frame.assign(score=frame["score"] * factor + offset).sigtest.plot
    ax = plot.scatter("a0", "a1", width=width)
    assert flaws(ax.figure) == []
    labels = [float(plain(text).replace("−", "-")) for text in ax.get_xticklabels()]
    assert len(labels) > 1
    assert labels == pytest.approx(ax.get_xticks(), rel=1e-9, abs=0)
    assert ax.get_yticks().tolist() == ax.get_xticks().tolist()


@pytest.mark.parametrize("seed", range(6))
def test_long_tick_labels_stay_within_their_panel(seed):
    frame = random_results(3, 12, 1, seed=seed)
    plot = frame.assign(score=1e5 + frame["score"] / 100).sigtest.plot
    assert flaws(plot.leaderboard(["mean", "median"], width=3.25).figure) == []


@each_plot
def test_the_caption_can_be_left_out(draw):
    captioned, bare = (draw(*named(4), width=3.25, caption=caption) for caption in (True, False))
    assert "datasets like these" in words(captioned)
    assert "datasets like these" not in words(bare)
    assert bare.figure.get_figheight() < captioned.figure.get_figheight()


@pytest.mark.parametrize("width", [0, -3, 800, float("nan"), "column"])
def test_a_width_that_is_not_inches_is_refused(width):
    with pytest.raises(sigtest.ResultsError, match="must be in inches"):
        named(3)[0].matrix(width=width)
    assert pyplot.get_fignums() == []


def test_axes_that_cannot_serve_are_refused():
    plot = results_of({"a": [1, 2, 3], "b": [2, 4, 4]}).sigtest.plot
    with pytest.raises(sigtest.ResultsError, match="ax= or width=, not both"):
        plot.matrix(ax=pyplot.subplots()[1], width=3)
    with pytest.raises(sigtest.ResultsError, match="one matplotlib Axes"):
        plot.matrix(ax=pyplot.subplots(2)[1])
    with pytest.raises(sigtest.ResultsError, match="too little for this plot"):
        plot.matrix(ax=pyplot.subplots(figsize=(1, 0.5))[1])


def tenth_of_an_inch(text, size):
    return len(text) / 10


def test_wrapping_loses_nothing_and_breaks_words_only_where_it_must():
    assert wrap("one two three", 0.8, 7, tenth_of_an_inch) == "one two\nthree"
    assert wrap("RandomForest_depth12", 0.8, 7, tenth_of_an_inch) == "Random\nForest_\ndepth12"
    assert wrap("x" * 10, 0.4, 7, tenth_of_an_inch) == "xxxx\nxxxx\nxx"


def test_shortened_names_keep_what_tells_them_apart():
    names = [LONG.format(depth) for depth in (2, 12)]
    assert fit_names(names, 1.5, 7, tenth_of_an_inch) == ["…depth=2…", "…depth=12…"]
    alike = [f"{end}{'x' * 50}{middle}{'x' * 50}{end}" for end in "ab" for middle in "12"]
    assert len(set(abbreviate(alike, 20))) == 4
