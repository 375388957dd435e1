"""Axes of numbers and of names, whose labels are known to fit before they are drawn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FixedLocator, Formatter, Locator, MaxNLocator, NullLocator
from numpy.typing import ArrayLike

from sigtest.plots.canvas import Canvas
from sigtest.plots.wrapping import MEDIUM, PAD, line_height, text_height

TICKS = 0.07  # from an axis to its labels
TICKS_BELOW = TICKS + line_height(MEDIUM)


class _Numbers(Formatter):
    """With no offset or multiplier, which a reader overlooks."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:g}".replace("-", "−")

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        steps = np.diff(values)
        if not len(steps) or not np.allclose(steps, steps[0], rtol=1e-3, atol=0):
            return list(map(self, values))
        decimals = -math.floor(math.log10(1.001 * abs(steps[0])))
        rounded = [round(value, decimals) + 0.0 for value in values]
        largest = max(map(abs, rounded))
        if 1e-4 < largest < 1e6:
            return [f"{value:.{max(decimals, 0)}f}".replace("-", "−") for value in rounded]
        shape = f".{math.floor(math.log10(largest)) + decimals}e"
        return [format(value, shape).replace("-", "−") if value else "0" for value in rounded]


@dataclass
class _Names(Formatter):
    names: dict[float, str]

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.names.get(x, "")


@dataclass(frozen=True)
class Scale:
    """The limits of an axis. One with a ``floor`` is logarithmic beyond that size."""

    low: float
    high: float
    floor: float | None = None

    @classmethod
    def around(cls, values: ArrayLike, *, logarithmic: bool = False) -> "Scale":
        finite = np.ravel(values)[np.isfinite(np.ravel(values))]
        low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
        if logarithmic and (low or high):
            if low > 0:
                stretch = max((high / low) ** 0.05, 1.2)
                return cls(low / stretch, high * stretch, 10.0 ** math.floor(math.log10(low)))
            # The smallest few would add empty decades on both sides of 0.
            floor = 10.0 ** round(math.log10(np.quantile(np.abs(finite[finite != 0]), 0.3)))
            return cls(min(1.5 * low, -floor / 4), max(1.5 * high, floor / 4), floor)
        size = max(abs(low), abs(high))
        margin = 0.06 * (high - low if high - low > 1e-12 * size else size or 1.0)
        return cls(low - margin, high + margin)

    def label_width(self, canvas: Canvas, inches: float) -> float:
        return canvas.widest(self._texts(self._locator(canvas, inches)), MEDIUM)

    def apply(self, canvas: Canvas, ax: Axes, side: str, inches: float) -> None:
        """Make it the "x" or "y" axis, which is so long."""
        if self.floor and self.low > 0:
            ax.set(**{f"{side}scale": "log"})
        elif self.floor:
            getattr(ax, f"set_{side}scale")("symlog", linthresh=self.floor)
        ax.set(**{f"{side}lim": (self.low, self.high)})
        axis = ax.xaxis if side == "x" else ax.yaxis
        axis.set_tick_params(length=2.5, pad=2, direction="out")
        _label(canvas, axis, self._locator(canvas, inches), _Numbers(), "−", MEDIUM)

    def _texts(self, locator: Locator) -> list[str]:
        return _Numbers().format_ticks(list(locator.tick_values(self.low, self.high)))

    def _locator(self, canvas: Canvas, inches: float) -> Locator:
        if self.floor:
            return FixedLocator(self._powers(self.floor, canvas, inches))
        usual = [
            MaxNLocator(bins, steps=[1, 2, 5, 10])
            for bins in range(min(int(inches / 0.3), 7), 1, -1)
        ]
        for locator in [*usual, MaxNLocator(2, steps=[1, 2, 3, 4, 5, 10])]:
            step = np.diff(locator.tick_values(self.low, self.high))[0] / (self.high - self.low)
            if canvas.widest(self._texts(locator), MEDIUM) + 2 * PAD <= step * inches:
                return locator
        ticks = MaxNLocator(2).tick_values(self.low, self.high)
        return FixedLocator([ticks[len(ticks) // 2]])

    def _powers(self, floor: float, canvas: Canvas, inches: float) -> list[float]:
        """Powers of ten, and 0 where the scale holds it, far enough apart for their labels."""
        sizes = np.arange(round(math.log10(floor)), math.log10(max(self.high, -self.low)))
        powers = [float(10.0**size) for size in sizes]
        ticks = [*(-power for power in reversed(powers)), 0.0, *powers]
        ticks = [tick for tick in ticks if self.low <= tick <= self.high]
        room = canvas.widest(map(_Numbers(), ticks), MEDIUM) + 2 * PAD
        step = math.ceil(room * (len(ticks) + 1) / inches)
        return ticks[ticks.index(0) % step if 0 in ticks else 0 :: step]


def name_axis(
    canvas: Canvas, axis: Axis, names: dict[float, str], size: float, **more: Any
) -> None:
    """Names at these places, with no tick marks."""
    axis.set_tick_params(length=0, pad=3)
    _label(
        canvas,
        axis,
        FixedLocator(list(names)),
        _Names(names),
        "".join(names.values()),
        size,
        **more,
    )


def _label(
    canvas: Canvas,
    axis: Axis,
    locator: Locator,
    formatter: Formatter,
    characters: str,
    size: float,
    **more: Any,
) -> None:
    # Not through set_ticklabels, which swaps the warning filters of every thread.
    axis.set(major_locator=locator, major_formatter=formatter, minor_locator=NullLocator())
    look = canvas.font.style(characters, size, **more)
    for tick in axis.get_major_ticks():
        tick.label1.set(**look)
        tick.label2.set(**look)


def title_axis(canvas: Canvas, axis: Axis, text: str) -> None:
    axis.set_label_text(text, **canvas.font.style(text, canvas.size))
    axis.labelpad = 3


def title_height(canvas: Canvas, text: str) -> float:
    return text_height(text, canvas.size) + 2 * PAD


def keep_spines(ax: Axes, *sides: str) -> None:
    for side, spine in ax.spines.items():
        spine.set(visible=side in sides, linewidth=0.6)
    ax.grid(False)
    ax.tick_params(which="both", top=False, right=False)
