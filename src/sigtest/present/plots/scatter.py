"""Two algorithms' scores against each other."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from sigtest.analysis.standings import Part
from sigtest.phrases import counted
from sigtest.present.palette import GREY, LOOKS
from sigtest.present.plots.canvas import LINE, SMALL, Lettering, Target, axes_for
from sigtest.present.values import label, p_phrase

_SIDE = 3.6


def draw(points: pd.DataFrame, row: "pd.Series[Any]", part: Part, target: Target) -> Axes:
    x, y = label(row["x"]), label(row["y"])
    letters = Lettering([x, y, part.measure])
    verdict = {"WIN": f"{x} is significantly better", "LOSS": f"{y} is significantly better"}
    finding = verdict.get(row["significance"], "No significant difference")
    finding += f", {p_phrase(row['p_adjusted'], part.level)}."
    title = letters.wrap(finding, _SIDE) + letters.wrap(f"{row['method']}.", _SIDE)
    ax = axes_for(target, _SIDE + 0.9, _SIDE + 0.9 + LINE * len(title))

    outcome = points["sign"] * (1 if part.higher_better else -1)
    for sign, look in LOOKS.items():
        some = points[outcome == sign]
        ax.scatter(
            some["x"],
            some["y"],
            s=22,
            marker=look.marker,
            color=look.colour,
            alpha=0.8,
            linewidths=0,
        )
    limits = (*ax.get_xlim(), *ax.get_ylim())
    ends = min(limits), max(limits)
    ax.plot(ends, ends, color=GREY, lw=0.8, ls="--", zorder=0)
    ax.set(xlim=ends, ylim=ends, aspect="equal")
    ax.tick_params(labelsize=8)
    ax.spines[["top", "right"]].set_visible(False)
    for set_label, name in ((ax.set_xlabel, x), (ax.set_ylabel, y)):
        set_label("\n".join(letters.wrap(f"{name}: {label(part.measure)}", _SIDE, 9)), **letters())
    ax.set_title("\n".join(title), loc="left", **letters(SMALL))
    texts = {1: f"{x} better", 0: "level", -1: f"{y} better"}
    entries = {
        sign: "\n".join(
            letters.wrap(f"{text} on {counted(int((outcome == sign).sum()), part.unit)}", _SIDE / 2)
        )
        for sign, text in texts.items()
    }
    letters.legend(ax, entries, loc="best")
    return ax
