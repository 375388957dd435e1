"""Reading a drawn plot as its reader would."""

import numpy as np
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
