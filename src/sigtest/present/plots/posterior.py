"""A Bayesian test's posterior: a density of the mean difference, or a triangle of draws."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sigtest.analysis.bayes import OUTCOMES, Posterior
from sigtest.analysis.standings import Part
from sigtest.present.palette import GREY, LOOKS
from sigtest.present.plots.canvas import LINE, SMALL, Lettering, Target, axes_for
from sigtest.present.values import label, p_value

_WIDTH = 4.4
_CORNERS = np.array([[0.0, 0.0], [0.5, np.sqrt(3) / 2], [1.0, 0.0]])


def draw(found: Posterior, part: Part, target: Target) -> Axes:
    x, y = label(found.row["x"]), label(found.row["y"])
    letters = Lettering([x, y, part.measure])
    names = (f"{x} better", "equivalent", f"{y} better")
    chances = [_chance(found.row[f"p_{outcome}"]) for outcome in OUTCOMES]
    title = letters.wrap(f"{found.row['method']}.", _WIDTH - 0.2)
    ax = axes_for(target, _WIDTH + 0.3, (2.9 if found.shares is None else 4.1) + LINE * len(title))
    ax.set_title("\n".join(title), loc="left", **letters(SMALL))
    if found.curve is not None:
        _density(ax, found.curve, found.rope, part.higher_better)
        measured = f"Mean {label(part.measure)} of {x} minus that of {y}"
        ax.set_xlabel("\n".join(letters.wrap(measured, _WIDTH, 9)), **letters())
        texts = [f"P({name}) {chance}" for name, chance in zip(names, chances, strict=True)]
        wrapped = ["\n".join(letters.wrap(text, _WIDTH - 0.8)) for text in texts]
        letters.legend(ax, dict(zip(LOOKS, wrapped, strict=True)), loc="upper left", frameon=False)
    elif found.shares is not None:
        _triangle(ax, found.shares)
        for (across, up), name, chance, align in zip(
            _CORNERS, names, chances, ("left", "center", "right"), strict=True
        ):
            text = "\n".join([*letters.wrap(name, _WIDTH / 2.8, 9), f"P {chance}"])
            ax.text(
                across,
                up + (0.02 if up else -0.03),
                text,
                **letters(ha=align, va="bottom" if up else "top"),
            )
    return ax


def _chance(p: float) -> str:
    return "> 0.999" if p > 0.999 else "< 0.001" if p < 0.001 else f"= {p_value(p).text}"


def _density(ax: Axes, curve: pd.DataFrame, rope: float, higher_better: bool) -> None:
    at, density = curve["difference"].to_numpy(), curve["density"].to_numpy()
    up, top = 1 if higher_better else -1, density.max()
    for sign, within in {up: at >= rope, 0: np.abs(at) <= rope, -up: at <= -rope}.items():
        look = LOOKS[sign]
        if within.sum() > 1:
            ax.fill_between(at[within], density[within], color=look.colour, alpha=0.35, lw=0)
        if within.any() and density[within].max() > 0.05 * top:
            ax.plot(
                np.average(at[within], weights=density[within]),
                0.04 * top,
                look.marker,
                color=look.colour,
                ms=5,
            )
    if len(at) > 1:
        ax.plot(at, density, color=GREY, lw=1)
    else:
        ax.vlines(at, 0, top, color=GREY, lw=2)
    ax.vlines([-rope, rope], 0, 1.05 * top, color=GREY, lw=0.8, ls="--")
    ax.set(yticks=[], ylim=(0, 1.5 * top))
    ax.locator_params(axis="x", nbins=6)
    ax.tick_params(labelsize=8)
    ax.spines[["top", "right", "left"]].set_visible(False)


def _triangle(ax: Axes, shares: pd.DataFrame) -> None:
    points, largest = shares.to_numpy() @ _CORNERS, shares.to_numpy().argmax(axis=1)
    for corner, look in enumerate(LOOKS.values()):
        across, up = points[largest == corner].T
        ax.scatter(
            across,
            up,
            s=3,
            color=look.colour,
            alpha=0.25,
            linewidths=0,
            rasterized=True,
        )
    ax.plot(*_CORNERS[[0, 1, 2, 0]].T, color=GREY, lw=1)
    for middle in (_CORNERS + np.roll(_CORNERS, 1, axis=0)) / 2:
        ax.plot(*np.array([_CORNERS.mean(axis=0), middle]).T, color=GREY, lw=0.7, ls="--")
    ax.set(xlim=(-0.05, 1.05), ylim=(-0.16, 1.0), aspect="equal")
    ax.set_axis_off()
