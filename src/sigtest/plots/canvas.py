"""The rectangle that a plot may fill, and the placing of its Axes, legend and footer inside it.

The rectangle is a new figure, or the box of the user's Axes. matplotlib's layout engines arrange
whole figures, so they cannot keep a plot inside one box of a figure that belongs to the user.
Lengths are in inches and font sizes in points.
"""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Bbox, offset_copy

from sigtest.display.palette import LOOKS
from sigtest.display.saving import check_destination, write_whole
from sigtest.errors import Keyword, ResultsError
from sigtest.paths import expanded
from sigtest.plots import wrapping
from sigtest.plots.fonts import Font
from sigtest.plots.saving import SUFFIXES, render
from sigtest.plots.wrapping import LARGE, MEDIUM, PAD, text_height

_MIN_WIDTH = 2.0
_MAX_WIDTH = 20.0
_MIN_USER_AXES_WIDTH = 1.2
_MIN_DATA_LENGTH = 0.1
_LEGEND_HANDLE_WIDTH = 0.3  # with the space around it
_TIGHT_LAYOUT_PAD = 0.15  # that tight_layout leaves around a figure
_DPI = 144  # two pixels to a point, so that no font size is rounded up
_PYPLOT_LOCK = threading.Lock()  # pyplot would give two threads' figures the same number


class Margins(NamedTuple):
    """The space on each side of the data, for tick labels, axis labels and a title."""

    left: float = 0.0
    right: float = 0.0
    top: float = 0.0
    bottom: float = 0.0


class Canvas:
    """The room for one plot. From the top, it holds the Axes, a legend and a footer.

    A plot first calls ``prefer_width``, then ``set_legend`` and ``set_footer``, and draws on
    ``ax``. Most end with ``fit_axes``, which measures their labels. A plot that must know its
    margins to decide what to draw works them out itself, and calls ``place_axes`` instead.

    ``target`` is the user's Axes, an empty Figure, or None for a new pyplot figure.
    """

    def __init__(
        self,
        target: Axes | Figure | None,
        width: float | None,
        caption: bool,
        *,
        fixed_style: bool = False,
    ) -> None:
        _check_target_and_width(target, width)
        self.font = Font(fixed_style=fixed_style)
        self.show_caption = caption
        self.given_width = width
        self._height = wrapping.MAX_HEIGHT
        self._outside_box = Margins()
        if isinstance(target, Axes):
            self.given_width, self._height, self._outside_box = _room_in(target)
        self.width = self.given_width or 0.0
        self._target = target
        self._legend: Legend | None = None
        self._legend_height = 0.0
        self._footer = ""
        self._footer_size = MEDIUM

    def prefer_width(self, width: float) -> None:
        """Take this width, unless the user gave one."""
        self.width = self.given_width or min(width, _MAX_WIDTH)

    @property
    def font_size(self) -> float:
        """The size of algorithms' names, axis labels and titles."""
        return LARGE if self.width > wrapping.COLUMN_WIDTH else MEDIUM

    @property
    def free_height(self) -> float:
        """The height that the legend and the footer leave for the Axes and their margins."""
        footer_height = text_height(self._footer, self._footer_size) + 2 * PAD
        return self._height - self._legend_height - (footer_height if self._footer else 0.0)

    @cached_property
    def ax(self) -> Axes:
        """The user's Axes, or new ones. A new figure gets its height when they are placed."""
        if isinstance(self._target, Axes):
            return self._target
        if self._target is None:
            from matplotlib import pyplot

            with _PYPLOT_LOCK:
                figure = pyplot.figure(dpi=_DPI)
        else:
            figure = self._target
            FigureCanvasAgg(figure)
            figure.set_dpi(_DPI)
        figure.set_layout_engine("none")
        return figure.add_axes((0, 0, 1, 1))

    @property
    def figure(self) -> Figure:
        """The whole figure that holds ``ax``."""
        return _root_figure(self.ax)

    def widest(self, texts: Iterable[str], size: float) -> float:
        """Return the width of the longest line in any of the texts."""
        return wrapping.widest(texts, size, self.font.width)

    def fit_names(
        self, names: Iterable[object], width: float, size: float, lines: int = 1
    ) -> list[str]:
        """Wrap and shorten the names to so many lines of this width, keeping them distinct."""
        return wrapping.fit_names(names, width, size, self.font.width, lines)

    def short_names(self, names: Iterable[object]) -> list[str]:
        """Shorten the names so that a few more words fit on a line with one of them."""
        return self.fit_names(names, 0.55 * self.width, self.font_size)

    def wrap_label(self, text: str, width: float) -> str:
        """Wrap an axis label or a title to at most three lines."""
        return self.fit_names([text], width, self.font_size, lines=3)[0]

    def write(self, x: float, y: float, text: str, size: float, **style: Any) -> Text:
        """Write the text literally, in the plot's font."""
        return self.ax.text(x, y, text, **self.font.style(text, size, **style))

    def set_axis_label(self, axis: Axis, text: str) -> None:
        axis.set_label_text(text, **self.font.style(text, self.font_size))
        axis.labelpad = 3

    def set_legend(self, handles: Sequence[Line2D], labels: Sequence[str]) -> None:
        """Add a legend below the Axes, in as many columns as fit."""
        room = self.width - 2 * PAD
        labels = self.fit_names(labels, room - _LEGEND_HANDLE_WIDTH, MEDIUM, lines=2)
        column_width = self.widest(labels, MEDIUM) + _LEGEND_HANDLE_WIDTH
        self._legend = self.ax.legend(
            handles,
            # The labels are set afterwards, as matplotlib drops any that begins with an underscore.
            ["x"] * len(labels),
            loc="upper left",
            ncols=max(int(room / column_width), 1),
            fontsize=MEDIUM,
            frameon=False,
            handlelength=1.6,
            handletextpad=0.4,
            columnspacing=1.0,
            labelspacing=0.25,
            borderpad=0,
            borderaxespad=0,
        )
        for text, label in zip(self._legend.get_texts(), labels, strict=True):
            text.set(text=label, **self.font.style(label, MEDIUM))
        pixels = self._legend.get_window_extent(self._renderer).height
        self._legend_height = pixels / self.figure.dpi + 2 * PAD

    def set_footer(
        self, caption: list[str], notices: list[str], *, min_plot_height: float = 1.1
    ) -> None:
        """Set the text at the bottom. The caption is left out if it would crowd out the data."""
        room = self._height - self._legend_height
        max_height = min(wrapping.MAX_CAPTION_SHARE * room, room - min_plot_height)
        self._footer, self._footer_size = wrapping.fit_footer(
            caption if self.show_caption else [], notices, self.width, max_height, self.font.width
        )

    def fit_axes(
        self,
        height: float,
        *,
        xlabel: str,
        ylabel: str = "",
        title: str = "",
        square: bool = False,
        outside: Sequence[Text] = (),
    ) -> Axes:
        """Label the finished Axes, and give them the margins that their labels turn out to need.

        The data get this height, or what there is in the user's Axes. With ``square``, it is the
        most for both sides. ``outside`` holds any other texts that stand in the margins.
        """
        needed = Margins()
        # Wider margins leave shorter axes, whose labels may wrap and need wider margins again.
        while True:
            data_width = self.width - needed.left - needed.right
            data_height = min(height, self.free_height - needed.top - needed.bottom)
            margins = needed
            if square:
                data_height = min(data_height, data_width)
                spare = (data_width - data_height) / 2
                margins = needed._replace(left=needed.left + spare, right=needed.right + spare)
            self._move_axes(margins, data_height, stretch=not square)
            self._label_axes(margins, xlabel, ylabel, title, square=square)
            measured = np.array(self._measure_margins(outside, with_title=bool(title)))
            if all(measured + PAD / 2 <= needed):
                self._draw_legend_and_footer(margins)
                return self.ax
            needed = Margins(*np.maximum(needed, measured + PAD))

    def place_axes(self, margins: Margins, height: float, *, stretch: bool = True) -> Axes:
        """Give the Axes these margins and this height. With ``stretch`` they fill the user's."""
        self._move_axes(margins, height, stretch=stretch)
        self._draw_legend_and_footer(margins)
        return self.ax

    def add_panel(self, right: float, down: float) -> Axes:
        """Add Axes of the same size as the placed ``ax``, so far to their right and below them."""
        locator = self.ax.get_axes_locator()
        assert isinstance(locator, _InsetLocator)
        if cell := self.ax.get_subplotspec():
            panel = self.ax.figure.add_subplot(cell)
        else:
            panel = self.ax.figure.add_axes(self.ax.get_position(original=True).bounds)
        shifted = Margins(*np.add(locator.margins, (right, -right, down, -down)))
        replace(locator, margins=shifted).attach(panel)
        return panel

    @cached_property
    def _renderer(self) -> RendererAgg:
        """A renderer for measuring only, since not every backend keeps one."""
        return RendererAgg(1, 1, self.figure.dpi)  # type: ignore[no-untyped-call]

    def _move_axes(self, margins: Margins, height: float, *, stretch: bool) -> None:
        width = self.width - margins.left - margins.right
        spare = self.free_height - margins.top - height - margins.bottom
        too_small = spare < -1e-9 or min(width, height + spare) < _MIN_DATA_LENGTH
        if too_small or self.width < _MIN_USER_AXES_WIDTH:
            raise ResultsError(
                f"The Axes measure {self.width:.1f} by {self._height:.1f} inches, too little for "
                "this plot. Make them larger, or leave out ",
                Keyword("ax"),
                ".",
            )
        bottom = margins.bottom + self._height - self.free_height
        if self.ax is not self._target:
            self.figure.set_size_inches(self.width, margins.top + height + bottom)
        elif not stretch:
            bottom += spare
        inset = Margins(*np.subtract(margins._replace(bottom=bottom), self._outside_box))
        _InsetLocator(self.ax, inset, None if stretch else (width, height)).attach(self.ax)

    def _label_axes(
        self, margins: Margins, xlabel: str, ylabel: str, title: str, *, square: bool
    ) -> None:
        """Set the axis labels and the title, wrapped to the present size of the Axes."""
        width, height = np.divide(self.ax.bbox.size, self.figure.dpi)
        # A centred text can reach into both margins as far as the narrower one allows.
        line_width = width + 2 * (min(margins.left, margins.right) - PAD)
        if square:
            # These labels name two algorithms. Shortened together, they stay distinct.
            xlabel, ylabel = self.fit_names([xlabel, ylabel], width + PAD, self.font_size, lines=2)
        else:
            xlabel = self.wrap_label(xlabel, line_width)
            ylabel = self.wrap_label(ylabel, height + PAD)
        self.set_axis_label(self.ax.xaxis, xlabel)
        if ylabel:
            self.set_axis_label(self.ax.yaxis, ylabel)
        if title:
            title = self.wrap_label(title, line_width)
            self.ax.set_title(title, loc="center", pad=5, **self.font.style(title, self.font_size))

    def _measure_margins(self, outside: Sequence[Text], *, with_title: bool) -> Margins:
        """Ask matplotlib how far the labels reach beyond the data on each side."""
        data = self.ax.bbox
        boxes = [data, *(text.get_window_extent(self._renderer) for text in outside)]
        for axis in (self.ax.xaxis, self.ax.yaxis):
            # This leaves out the length of the axis label, which has been wrapped to fit.
            boxes.append(axis.get_tightbbox(self._renderer, for_layout_only=True) or data)
        whole = Bbox.union(boxes)
        top = self.ax.title.get_window_extent(self._renderer).y1 if with_title else whole.y1
        pixels = [data.x0 - whole.x0, whole.x1 - data.x1, top - data.y1, data.y0 - whole.y0]
        return Margins(*np.divide(pixels, self.figure.dpi))

    def _draw_legend_and_footer(self, margins: Margins) -> None:
        """Hang both from the lower left corner of the Axes, so that they move with them."""
        left = PAD - margins.left
        corner = offset_copy(self.ax.transAxes, self.figure, left, -margins.bottom - PAD)
        if self._legend:
            self._legend.set_bbox_to_anchor((0, 0), corner)
        if self._footer:
            below_legend = offset_copy(corner, self.figure, 0, -self._legend_height)
            self.write(0, 0, self._footer, self._footer_size, va="top", transform=below_legend)


@contextmanager
def drawing(
    ax: Axes | None,
    width: float | None = None,
    caption: bool = True,
    path: str | os.PathLike[str] | None = None,
) -> Iterator[Canvas]:
    """Check the arguments, yield a canvas, and then save its figure if there is a path."""
    if path is None:
        yield Canvas(ax, width, caption)
        return
    destination = expanded(path)
    check_destination(destination, SUFFIXES)
    # pyplot would keep every figure that a loop saves.
    target = Figure() if ax is None else ax
    yield Canvas(target, width, caption)
    write_whole(destination, render(_root_figure(target), destination.suffix.lower()[1:]))


def verdict_handles() -> list[Line2D]:
    """Return a legend's markers for a win, a tie and a loss."""
    return [
        Line2D([], [], ls="", marker=look.marker, color=look.colour, ms=4.5)
        for look in LOOKS.values()
    ]


@dataclass(frozen=True)
class _InsetLocator:
    """A matplotlib Axes locator that keeps margins inside the host's box, wherever that moves."""

    host: Axes
    margins: Margins
    max_size: tuple[float, float] | None  # width and height

    def __call__(self, ax: object, renderer: object) -> Bbox:
        figure_width, figure_height = _figure_size(self.host)
        box = self.host.get_position(original=True)
        left = box.x0 + self.margins.left / figure_width
        right = box.x1 - self.margins.right / figure_width
        bottom = box.y0 + self.margins.bottom / figure_height
        top = box.y1 - self.margins.top / figure_height
        if self.max_size:
            right = min(right, left + self.max_size[0] / figure_width)
            bottom = max(bottom, top - self.max_size[1] / figure_height)
        return Bbox.from_extents(left, bottom, right, top) if left < right and bottom < top else box

    def get_subplotspec(self) -> SubplotSpec | None:
        """Return the host's place in its grid, which ``tight_layout`` asks of every locator."""
        return self.host.get_subplotspec()

    def attach(self, ax: Axes) -> None:
        """Position the Axes now, and whenever they are drawn."""
        ax.set_aspect("auto")
        ax.set_axes_locator(self)
        ax.apply_aspect(self(ax, None))


def _room_in(ax: Axes) -> tuple[float, float, Margins]:
    """Return the width and height that a plot may fill, and how far they reach outside the box."""
    figure = _root_figure(ax)
    engine = figure.get_layout_engine()
    if engine:
        engine.execute(figure)
    figure_width, figure_height = _figure_size(ax)
    box = ax.get_position(original=True)
    cell = ax.get_subplotspec()
    outside = Margins()
    if not engine and cell and cell.get_geometry()[:2] == (1, 1) and figure.axes == [ax]:
        # A figure's only Axes also get the margins that are there for their labels.
        outside = Margins(
            left=max(box.x0 * figure_width - _TIGHT_LAYOUT_PAD, 0.0),
            right=max((1 - box.x1) * figure_width - _TIGHT_LAYOUT_PAD, 0.0),
            bottom=max(box.y0 * figure_height - _TIGHT_LAYOUT_PAD, 0.0),
        )
    width = box.width * figure_width + outside.left + outside.right
    height = box.height * figure_height + outside.bottom
    return width, height, outside


def _root_figure(artist: Axes | Figure) -> Figure:
    """Return the whole figure, even for Axes in a subfigure."""
    # A subfigure's ``figure`` is the whole one, and the whole one's is itself.
    figure = artist.figure.figure
    assert isinstance(figure, Figure)
    return figure


def _figure_size(ax: Axes) -> tuple[float, float]:
    """Return the width and height of the figure or subfigure that holds the Axes."""
    return ax.figure.bbox.width / ax.figure.dpi, ax.figure.bbox.height / ax.figure.dpi


def _check_target_and_width(target: object, width: object) -> None:
    if not isinstance(target, Axes | Figure | None):
        raise ResultsError(Keyword("ax"), f" takes one matplotlib Axes, not {type(target)}.")
    if width is None:
        return
    if isinstance(target, Axes):
        raise ResultsError(
            "The Axes have a width of their own. Give ",
            Keyword("ax"),
            " or ",
            Keyword("width"),
            ", not both.",
        )
    if not (isinstance(width, Real) and _MIN_WIDTH <= float(width) <= _MAX_WIDTH):
        raise ResultsError(
            Keyword("width", width),
            f" must be in inches, from {_MIN_WIDTH:g} to {_MAX_WIDTH:g}. "
            "A paper's column is about ",
            Keyword("width", 3.25),
            ".",
        )
