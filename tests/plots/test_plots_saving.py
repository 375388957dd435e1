"""Saving a plot, and leaving matplotlib and the warning filters as they were."""

import io
import pickle
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from unittest import mock
from xml.etree import ElementTree

import matplotlib
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.axis import Axis
from matplotlib.figure import Figure

import sigtest
from tests.frames import random_results, results_of
from tests.plots.pictures import each_plot, words

PLOT = random_results(3, 12, 1).sigtest.plot


@each_plot
def test_a_pdf_embeds_truetype_at_the_width_asked_for(draw, tmp_path):
    with matplotlib.rc_context({"savefig.bbox": "tight"}):
        draw(PLOT, "a0", "a1", width=3.25, path=tmp_path / "plot.pdf")
    pdf = (tmp_path / "plot.pdf").read_bytes()
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf
    assert b"/MediaBox [ 0 0 234 " in pdf
    assert pyplot.get_fignums() == []


@each_plot
def test_a_figure_can_be_pickled(draw):
    ax = draw(PLOT, "a0", "a1")
    assert words(pickle.loads(pickle.dumps(ax))) == words(ax)


def test_the_users_own_figures_are_saved_as_before(tmp_path):
    PLOT.matrix(path=tmp_path / "plot.pdf")
    figure, file = Figure(), io.BytesIO()
    figure.text(0, 0, "mine")
    figure.savefig(file, format="pdf")
    assert b"/Type3" in file.getvalue()


def test_an_svg_keeps_names_as_text(tmp_path):
    plot = results_of({"<b>&": [1, 2, 3], "$x$": [2, 4, 4]}).sigtest.plot
    plot.critical_difference(path=str(tmp_path / "plot.SVG"))
    assert {"<b>&", "$x$"} <= set(ElementTree.parse(tmp_path / "plot.SVG").getroot().itertext())


def test_given_axes_are_saved_with_their_whole_figure(tmp_path):
    _, axes = pyplot.subplots(1, 2, figsize=(7, 3))
    PLOT.matrix(ax=axes[1], path=tmp_path / "plot.png")
    assert pyplot.imread(tmp_path / "plot.png").shape[:2] == (900, 2100)


@pytest.fixture
def settings():
    """The user's own settings, each unlike what saving needs."""
    own = {"pdf.fonttype": 3, "svg.fonttype": "path", "savefig.bbox": "tight"}
    with matplotlib.rc_context(own):
        yield dict(matplotlib.rcParams)


@each_plot
def test_saving_restores_the_settings_and_changes_no_filter(draw, settings, tmp_path, monkeypatch):
    def refuse(*arguments, **options):
        raise AssertionError("This swaps the warning filters of every thread.")

    monkeypatch.setattr(Axis, "set_ticklabels", refuse)
    filters = list(warnings.filters)
    draw(PLOT, "a0", "a1", path=tmp_path / "plot.svg")
    assert dict(matplotlib.rcParams) == settings
    assert warnings.filters == filters


def test_threads_that_save_at_once_restore_the_settings(settings, tmp_path, monkeypatch):
    first_began, second_began, first_ended = (threading.Event() for _ in range(3))
    font_types = []

    def savefig(figure, file, **options):
        # Unless saves take turns, the second begins during the first and ends after it.
        if first_began.is_set():
            second_began.set()
            first_ended.wait(10)
        else:
            first_began.set()
            second_began.wait(1)
        font_types.append(matplotlib.rcParams["pdf.fonttype"])

    monkeypatch.setattr(Figure, "savefig", savefig)
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(PLOT.critical_difference, path=tmp_path / "first.pdf")
        first.add_done_callback(lambda _: first_ended.set())
        first_began.wait(10)
        second = pool.submit(PLOT.critical_difference, path=tmp_path / "second.pdf")
        first.result()
        second.result()
    assert font_types == [42, 42]
    assert dict(matplotlib.rcParams) == settings


def test_a_failed_save_restores_the_settings_and_the_next_succeeds(settings, tmp_path):
    with mock.patch.object(Figure, "savefig", side_effect=MemoryError), pytest.raises(MemoryError):
        PLOT.matrix(path=tmp_path / "plot.pdf")
    assert dict(matplotlib.rcParams) == settings
    PLOT.matrix(path=tmp_path / "plot.pdf")
    assert b"/FontFile2" in (tmp_path / "plot.pdf").read_bytes()


@pytest.mark.parametrize("suffix", ["pdf", "png", "svg"])
def test_threads_save_the_same_bytes(suffix, tmp_path):
    paths = [tmp_path / f"{number}.{suffix}" for number in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda path: PLOT.forest("a0", path=path), paths))
    assert len({path.read_bytes() for path in paths}) == 1


def test_a_failed_plot_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def fail(figure, file, **options):
        file.write(b"half")
        raise MemoryError

    path = tmp_path / "plot.pdf"
    path.write_bytes(b"old")
    monkeypatch.setattr(Figure, "savefig", fail)
    with pytest.raises(MemoryError):
        PLOT.matrix(path=path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_a_bad_path_is_refused_before_anything_is_drawn(tmp_path):
    _, ax = pyplot.subplots()
    with pytest.raises(sigtest.ResultsError, match=r"\.pdf, \.png, \.svg"):
        PLOT.matrix(ax=ax, path=tmp_path / "plot.docx")
    with pytest.raises(FileNotFoundError, match="no such folder"):
        PLOT.matrix(ax=ax, path=tmp_path / "absent" / "plot.pdf")
    assert not ax.images


def test_a_measures_name_that_is_not_valid_unicode_is_drawn(tmp_path):
    frame = random_results(2, 12, 1)
    frame.columns = pd.Index(["algorithm", "dataset", "fold", "caf\udce9"], dtype=object)
    plot = frame.sigtest(score="caf\udce9", higher_better=True).plot
    plot.scatter("a0", "a1", path=tmp_path / "plot.svg")
    assert "a0: caf\ufffd" in ElementTree.parse(tmp_path / "plot.svg").getroot().itertext()
