"""Where Axes stand within the box that a user or a layout engine gave them. Lengths are inches."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
from matplotlib.transforms import Bbox, ScaledTranslation, Transform

_TIGHT_PAD = 0.15  # that tight_layout leaves around a figure


class Margins(NamedTuple):
    left: float = 0.0
    right: float = 0.0
    top: float = 0.0
    bottom: float = 0.0


@dataclass(frozen=True)
class Within:
    """An Axes locator: inside the host's box, wherever that moves, and no larger than ``size``."""

    host: Axes
    margins: Margins
    size: tuple[float, float] | None

    def __call__(self, ax: object, renderer: object) -> Bbox:
        (across, up), box = _inches(self.host), self.host.get_position(original=True)
        left, right = box.x0 + self.margins.left / across, box.x1 - self.margins.right / across
        bottom, top = box.y0 + self.margins.bottom / up, box.y1 - self.margins.top / up
        if self.size:
            right = min(right, left + self.size[0] / across)
            bottom = max(bottom, top - self.size[1] / up)
        return Bbox.from_extents(left, bottom, right, top) if left < right and bottom < top else box

    def get_subplotspec(self) -> SubplotSpec | None:
        """What ``tight_layout`` asks of a locator."""
        return self.host.get_subplotspec()

    def place(self, ax: Axes) -> None:
        ax.set_aspect("auto")
        ax.set_axes_locator(self)
        ax.apply_aspect(self(ax, None))


def panel_beside(first: Axes, right: float, down: float) -> Axes:
    """More Axes like the first, so far to its right and below it."""
    locator, cell, figure = first.get_axes_locator(), first.get_subplotspec(), first.figure
    assert isinstance(locator, Within)
    ax = figure.add_subplot(cell) if cell else figure.add_axes(first.get_position(True).bounds)
    left, far, top, bottom = locator.margins
    replace(locator, margins=Margins(left + right, far - right, top + down, bottom - down)).place(
        ax
    )
    return ax


def room_of(ax: Axes) -> tuple[float, float, Margins]:
    """The width and height that a plot may fill, and how far that reaches beyond the Axes' box."""
    figure = whole_figure(ax)
    engine, cell = figure.get_layout_engine(), ax.get_subplotspec()
    if engine:
        engine.execute(figure)
    (across, up), box = _inches(ax), ax.get_position(original=True)
    beyond = Margins()
    if not engine and cell and cell.get_geometry()[:2] == (1, 1) and figure.axes == [ax]:
        # A figure's only Axes also get the margins that are there for their labels.
        edges = box.x0 * across, (1 - box.x1) * across, 0.0, box.y0 * up
        beyond = Margins(*(max(edge - _TIGHT_PAD, 0.0) for edge in edges))
    return box.width * across + beyond.left + beyond.right, box.height * up + beyond.bottom, beyond


def from_corner(ax: Axes, across: float, up: float) -> Transform:
    """Axes coordinates, shifted."""
    return ax.transAxes + ScaledTranslation(across, up, whole_figure(ax).dpi_scale_trans)


def whole_figure(ax: Axes | Figure) -> Figure:
    """A subfigure's ``figure`` is the whole one, and the whole one's is itself."""
    figure = ax.figure.figure
    assert isinstance(figure, Figure)
    return figure


def _inches(ax: Axes) -> tuple[float, float]:
    """Of the figure or subfigure that holds it."""
    return ax.figure.bbox.width / ax.figure.dpi, ax.figure.bbox.height / ax.figure.dpi
