"""The limits, ticks and tick labels of an axis that shows numbers, or algorithms' names."""

import math
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.textpath import text_to_path
from matplotlib.ticker import (
    FixedFormatter,
    FixedLocator,
    Formatter,
    FuncFormatter,
    Locator,
    MaxNLocator,
    NullLocator,
    ScalarFormatter,
)
from numpy.typing import ArrayLike

from sigtest.plots.fonts import Font
from sigtest.plots.wrapping import MEDIUM, PAD
from sigtest.stats.arrays import Floats

MAX_OVERHANG = 0.15  # inches that a tick label may reach beyond the end of its axis


def number_axis(
    ax: Axes, name: Literal["x", "y"], values: ArrayLike, font: Font, *, log: bool = False
) -> None:
    """Make an axis span the finite values. A log axis is linear near 0 if they reach that."""
    finite = np.ravel(values)[np.isfinite(np.ravel(values))]
    low = float(finite.min()) if len(finite) else 0.0
    high = float(finite.max()) if len(finite) else 1.0
    axis = ax.xaxis if name == "x" else ax.yaxis
    set_scale = ax.set_xscale if name == "x" else ax.set_yscale
    set_limits = ax.set_xlim if name == "x" else ax.set_ylim

    formatter: Formatter = FuncFormatter(_power_of_ten_label)
    if log and low > 0:
        set_scale("log")
        factor = max((high / low) ** 0.05, 1.2)
        set_limits(low / factor, high * factor)
    elif log and finite.any():
        # The smallest few values would add empty decades on both sides of 0.
        linear_up_to = 10.0 ** round(math.log10(np.quantile(np.abs(finite[finite != 0]), 0.3)))
        set_scale("symlog", linthresh=linear_up_to)
        set_limits(min(1.5 * low, -linear_up_to / 4), max(1.5 * high, linear_up_to / 4))
    else:
        # Values that differ only by rounding error are taken as equal.
        size = max(abs(low), abs(high))
        margin = 0.06 * (high - low if high - low > 1e-12 * size else size or 1.0)
        set_limits(low - margin, high + margin)
        axis.set_major_locator(MaxNLocator(steps=[1, 2, 5, 10]))
        formatter = _InlineExponentFormatter()

    axis.set_tick_params(length=2.5, pad=2, direction="out", labelsize=MEDIUM)
    locator = _ThinningLocator(axis.get_major_locator())
    _set_ticks(axis, locator, formatter, font.style("−", MEDIUM))


def name_axis(axis: Axis, names: dict[int, str], font: Font, size: float, **style: Any) -> None:
    """Label an axis with a name at each of these positions, and no tick marks."""
    axis.set_tick_params(length=0, pad=3)
    labels = list(names.values())
    style = font.style("".join(labels), size, **style)
    _set_ticks(axis, FixedLocator(list(names)), FixedFormatter(labels), style)


def keep_spines(ax: Axes, *sides: str) -> None:
    """Show the frame on these sides only, and no grid, whatever matplotlib's style."""
    for side, spine in ax.spines.items():
        spine.set(visible=side in sides, linewidth=0.6)
    ax.grid(False)
    ax.tick_params(which="both", top=False, right=False)


def _set_ticks(axis: Axis, locator: Locator, formatter: Formatter, style: dict[str, Any]) -> None:
    # ``set_ticklabels`` would do this too, but it swaps the warning filters of every thread.
    axis.set_major_locator(locator)
    axis.set_major_formatter(formatter)
    axis.set_minor_locator(NullLocator())
    for tick in axis.get_major_ticks():
        tick.label1.set(**style)
        tick.label2.set(**style)


def _power_of_ten_label(value: float, position: int | None) -> str:
    """Label a log axis in plain text, since matplotlib's exponents would be under 6 points."""
    return f"{value:g}".replace("-", "−")


class _InlineExponentFormatter(ScalarFormatter):
    """matplotlib's usual numbers, with any power of ten in each label, as in 1.5e−9.

    matplotlib writes it once at the end of the axis, where a reader overlooks it.
    """

    def __init__(self) -> None:
        super().__init__(useOffset=False, useMathText=False, useLocale=False)
        self.set_powerlimits((-5, 6))
        self._usetex = False  # matplotlib 3.8 has no keyword for this

    def __call__(self, x: float, pos: int | None = None) -> str:
        text = super().__call__(x, pos)
        exponent = super().get_offset().removeprefix("1")
        if not exponent:
            return text
        return text + exponent if text.strip("0.") else "0"

    def get_offset(self) -> str:
        return ""


class _ThinningLocator(Locator):
    """The ticks of another locator, without those whose labels would overlap or stick out.

    matplotlib's locators do not measure labels, but assume that each is three ems wide.
    """

    def __init__(self, locator: Locator) -> None:
        self._locator = locator

    def __call__(self) -> Any:
        axis = self.axis
        assert isinstance(axis, Axis)
        start, end = sorted(_positions(axis, axis.get_view_interval()))
        if isinstance(self._locator, MaxNLocator):
            # "auto" would give the y axis of a square plot more ticks than the x axis.
            self._locator.set_params(nbins=int(np.clip((end - start) / 0.3, 2, 7)))
        low, high = sorted(axis.get_view_interval())
        ticks = np.array([tick for tick in self._locator() if low <= tick <= high])
        if len(ticks) < 2:
            return ticks

        longest = max(axis.get_major_formatter().format_ticks(list(ticks)), key=len)
        font = axis.majorTicks[0].label1.get_fontproperties()
        label_width = text_to_path.get_text_width_height_descent(longest, font, False)[0] / 72
        positions = _positions(axis, ticks)
        step = math.ceil((label_width + 2 * PAD) / np.abs(np.diff(positions)).min())
        overhang = label_width / 2 - np.minimum(positions - start, end - positions)
        ticks = ticks[overhang <= max(MAX_OVERHANG, overhang.min())]

        # The roundest number stays, which is 0 if the axis has it.
        digits = [len(f"{tick:g}") for tick in ticks]
        roundest = np.lexsort((np.abs(ticks), digits))[0]
        return ticks[roundest % step :: step]


def _positions(axis: Axis, values: ArrayLike) -> Floats:
    """Convert values on the axis to inches from the figure's left or bottom edge."""
    ax = axis.axes
    pixels = ax.transData.transform(np.column_stack([values, values]))
    return np.asarray(pixels[:, 0 if axis is ax.xaxis else 1] / ax.figure.dpi)
