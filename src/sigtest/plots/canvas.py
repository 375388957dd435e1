"""The room that a plot has, and what stands around its data. Lengths are inches.

A plot measures its labels and keeps them inside its room: a new figure, or the box of the user's
Axes. So it needs no layout engine, and it reaches into no neighbour.
"""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Real
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Transform

from sigtest.display.palette import LOOKS
from sigtest.display.saving import check_destination, write_whole
from sigtest.errors import Keyword, ResultsError
from sigtest.paths import expanded
from sigtest.plots import wrapping
from sigtest.plots.fonts import Font
from sigtest.plots.placing import Margins, Within, from_corner, room_of, whole_figure
from sigtest.plots.saving import SUFFIXES, render
from sigtest.plots.wrapping import LARGE, MAX_HEIGHT, MEDIUM, PAD, line_height, text_height

Target = Axes | Figure | None
"""The user's Axes, an empty Figure, or None for a new one of pyplot's."""

NARROWEST, WIDEST = 2.0, 20.0
_DPI = 144  # two pixels to a point, so that no size is rounded up
_LOWEST = 0.1  # data
_HANDLE = 0.3  # a key's mark, with the space around it
_NEW_FIGURE = threading.Lock()  # pyplot would give two threads the same number


class Canvas:
    """Give it the key and the footer first; then ask what height is free, and for the Axes."""

    def __init__(
        self, target: Target, width: float | None, caption: bool, *, fixed_style: bool = False
    ) -> None:
        _check_width(target, width)
        self.font = Font(fixed_style=fixed_style)
        self.given_width, self._height = width, MAX_HEIGHT
        self._beyond = Margins()
        if isinstance(target, Axes):
            self.given_width, self._height, self._beyond = room_of(target)
        self.width = self.given_width or 0.0
        self.caption = caption
        self._target = target
        self._footer = "", MEDIUM
        self._key: list[tuple[Line2D, str]] = []
        self._key_columns = 1

    def prefer_width(self, inches: float) -> None:
        self.width = self.given_width or min(inches, WIDEST)

    @property
    def size(self) -> float:
        """Of names and axis labels."""
        return LARGE if self.width > 4.5 else MEDIUM

    @property
    def free_height(self) -> float:
        return self._height - self._key_height() - self._footer_height()

    def _require(self, height: float) -> None:
        if height > self.free_height + 1e-9 or self.width < 1.2:
            raise ResultsError(
                f"The Axes measure {self.width:.1f} by {self._height:.1f} inches, too little for "
                "this plot. Make them larger, or leave out ",
                Keyword("ax"),
                ".",
            )

    def widest(self, texts: Iterable[str], size: float) -> float:
        return wrapping.widest(texts, size, self.font.width)

    def wrap(self, text: str, inches: float, size: float, lines: int = 3) -> str:
        return wrapping.fit_names([text], inches, size, self.font.width, lines)[0]

    def write(self, ax: Axes, x: float, y: float, text: str, size: float, **more: Any) -> None:
        ax.text(x, y, text, **self.font.style(text, size, **more))

    def short(self, names: Iterable[object]) -> list[str]:
        """Names that leave room on their line for a few more words."""
        return wrapping.fit_names(names, 0.55 * self.width, self.size, self.font.width)

    def set_footer(self, caption: list[str], notices: list[str], *, leave: float = 1.1) -> None:
        """The caption must ``leave`` so much height. Notices stay: the picture misleads without."""
        room = self._height - self._key_height()
        sentences = caption if self.caption else []
        most = min(wrapping.MAX_CAPTION_SHARE * room, room - leave)
        self._footer = wrapping.fit_footer(sentences, notices, self.width, most, self.font.width)

    def set_key(self, marks: Sequence[Line2D], texts: Sequence[str]) -> None:
        room = self.width - 2 * PAD
        texts = wrapping.fit_names(texts, room - _HANDLE, MEDIUM, self.font.width, 2)
        self._key = list(zip(marks, texts, strict=True))
        self._key_columns = max(int(room / (self.widest(texts, MEDIUM) + _HANDLE)), 1)

    def axes(self, margins: Margins, height: float, *, stretch: bool = True) -> Axes:
        """Axes with data of this height, which ``stretch`` to fill the user's."""
        self._require(margins.top + max(height, _LOWEST) + margins.bottom)
        below = self._key_height() + self._footer_height()
        whole = margins.top + height + margins.bottom + below
        ax = self._target if isinstance(self._target, Axes) else self._new_axes(whole)
        spare = self._height - whole if ax is self._target and not stretch else 0.0
        inside = margins._replace(bottom=margins.bottom + below + spare)
        largest = None if stretch else (self.width - margins.left - margins.right, height)
        Within(ax, Margins(*np.subtract(inside, self._beyond)), largest).place(ax)
        if self._key:
            self._draw_key(ax, from_corner(ax, PAD - margins.left, -margins.bottom))
        text, size = self._footer
        if text:
            drop = margins.bottom + self._key_height() + PAD
            corner = from_corner(ax, PAD - margins.left, -drop)
            self.write(ax, 0, 0, text, size, va="top", transform=corner)
        return ax

    def _new_axes(self, height: float) -> Axes:
        figure = self._target
        if isinstance(figure, Figure):
            FigureCanvasAgg(figure)
            figure.set_dpi(_DPI)
        else:
            from matplotlib import pyplot

            with _NEW_FIGURE:
                figure = pyplot.figure(figsize=(self.width, height), dpi=_DPI)
        figure.set_size_inches(self.width, height)
        figure.set_layout_engine("none")
        return figure.add_axes((0, 0, 1, 1))

    def _footer_height(self) -> float:
        text, size = self._footer
        return text_height(text, size) + 2 * PAD if text else 0.0

    def _key_height(self) -> float:
        if not self._key:
            return 0.0
        tallest = max(line_height(MEDIUM), *(text_height(text, MEDIUM) for _, text in self._key))
        return -(-len(self._key) // self._key_columns) * (tallest + 0.02) + PAD

    def _draw_key(self, ax: Axes, corner: Transform) -> None:
        spacing: dict[str, Any] = {"handlelength": 1.6, "handletextpad": 0.4, "columnspacing": 1.0}
        spacing |= {"borderpad": 0, "borderaxespad": 0, "labelspacing": 0.25}
        # The texts are set afterwards, as matplotlib drops those that begin with an underscore.
        legend = ax.legend(
            [mark for mark, _ in self._key],
            ["x"] * len(self._key),
            loc="upper left",
            bbox_to_anchor=(0, 0),
            bbox_transform=corner,
            ncols=self._key_columns,
            fontsize=MEDIUM,
            frameon=False,
            **spacing,
        )
        for shown, (_, text) in zip(legend.get_texts(), self._key, strict=True):
            shown.set(text=text, **self.font.style(text, MEDIUM))


@contextmanager
def drawing(
    ax: Axes | None,
    width: float | None = None,
    caption: bool = True,
    path: str | os.PathLike[str] | None = None,
) -> Iterator[Canvas]:
    """A canvas whose figure is then saved, if there is a path. Both are checked first."""
    if path is None:
        yield Canvas(ax, width, caption)
        return
    destination = expanded(path)
    check_destination(destination, SUFFIXES)
    # pyplot would keep every figure that a loop saves.
    target = Figure() if ax is None else ax
    yield Canvas(target, width, caption)
    write_whole(destination, render(whole_figure(target), destination.suffix.lower()[1:]))


def mark(sign: int) -> Line2D:
    """A verdict's marker, for a key."""
    return Line2D([], [], ls="", marker=LOOKS[sign].marker, color=LOOKS[sign].colour, ms=4.5)


def _check_width(target: Target, width: object) -> None:
    if not isinstance(target, Axes | Figure | None):
        raise ResultsError(Keyword("ax"), f" takes one matplotlib Axes, not {type(target)}.")
    if width is None:
        return
    if isinstance(target, Axes):
        raise ResultsError(
            "The Axes have a width of their own. Give ", Keyword("ax"), " or ", Keyword("width"),
            ", not both.",
        )  # fmt: skip
    if not (isinstance(width, Real) and NARROWEST <= float(width) <= WIDEST):
        raise ResultsError(
            Keyword("width", width),
            f" must be in inches, from {NARROWEST:g} to {WIDEST:g}. A paper's column is about ",
            Keyword("width", 3.25),
            ".",
        )
