"""Reading a drawn plot as its reader would."""

import itertools
from unittest import mock

import numpy as np
import pytest
from matplotlib.text import Text


def plain(text):
    return " ".join(text.get_text().split())


def words(ax):
    return " ".join(filter(None, map(plain, ax.findobj(Text))))


def bars(ax):
    return [line.get_xdata() for line in ax.lines if line.get_gid() == "bar"]


def centre(ax, text):
    """Where a text stands, in data coordinates."""
    ax.figure.canvas.draw()
    return ax.transData.inverted().transform(text.get_window_extent().get_points().mean(axis=0))


def text_starting(ax, start):
    [text] = [text for text in ax.texts if plain(text).startswith(start)]
    return text


def tick_of(axis, name):
    """The place of the tick whose label begins with this name."""
    ticks = zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=True)
    [place] = [place for place, text in ticks if plain(text).split()[0] == name]
    return place


def hue_at(ax, x, y):
    """The colour of the pixel at these data coordinates: blue, red or neither."""
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba()).astype(int)
    across, up = ax.transData.transform((x, y))
    red, _, blue, _ = pixels[len(pixels) - 1 - int(up), int(across)]
    return "blue" if blue > red + 10 else "red" if red > blue + 10 else "neither"


def shown_texts(figure):
    """Each text that is really drawn, with its box in pixels."""
    drawn, draw = [], Text.draw

    def recording(text, renderer):
        if text.get_visible() and text.get_text():
            drawn.append((text, text.get_window_extent(renderer)))
        draw(text, renderer)

    with mock.patch.object(Text, "draw", recording):
        figure.canvas.draw()
    return list(dict(drawn).items())


def flaws(figure):
    """Texts that are under 6 points, clipped or overlapping."""
    texts, page = shown_texts(figure), figure.bbox.padded(1)
    found = [f"small: {text}" for text, _ in texts if text.get_fontsize() < 6]
    found += [
        f"clipped: {text}"
        for text, box in texts
        if not (page.contains(*box.min) and page.contains(*box.max))
    ]
    return found + [
        f"overlap: {a} and {b}"
        for (a, one), (b, other) in itertools.combinations(texts, 2)
        if one.padded(-0.5).overlaps(other.padded(-0.5))
    ]


PLOTS = {
    "critical_difference": lambda plot, x, y, **o: plot.critical_difference(**o),
    "matrix": lambda plot, x, y, **o: plot.matrix(**o),
    "forest": lambda plot, x, y, **o: plot.forest(y, **o),
    "scatter": lambda plot, x, y, **o: plot.scatter(x, y, **o),
    "posterior": lambda plot, x, y, **o: plot.posterior(x, y, rope=0.01, draws=500, **o),
    "density": lambda plot, x, y, **o: plot.posterior(x, y, rope=0.01, test="t", **o),
    "leaderboard": lambda plot, x, y, **o: plot.leaderboard(["mean", "median"], **o),
    "profile": lambda plot, x, y, **o: plot.profile(**o),
}
each_plot = pytest.mark.parametrize("draw", PLOTS.values(), ids=PLOTS)
