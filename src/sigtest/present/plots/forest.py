"""Each algorithm's mean difference from a baseline."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sigtest.analysis.standings import Part
from sigtest.present import prose
from sigtest.present.palette import GREY, LOOKS
from sigtest.present.plots.canvas import LINE, SMALL, Lettering, Target, axes_for
from sigtest.present.values import label, p_phrase

_WIDTH = 4.2


def draw(rows: pd.DataFrame, part: Part, target: Target) -> Axes:
    rows = rows.sort_values("diff_mean", ascending=not part.higher_better, kind="stable")
    names, baseline = [label(name) for name in rows["x"]], label(rows["y"].iloc[0])
    letters, places = Lettering([*names, baseline, part.measure]), np.arange(len(rows))
    notes = letters.wrap(
        "▲ significantly better, ▼ significantly worse, ● a tie. Lines are "
        f"{prose.percent(1 - part.level)} "
        f"t intervals, with no adjustment; p-values are adjusted. {rows['method'].iloc[0]}.",
        _WIDTH,
    )
    title = letters.wrap(f"Difference from {baseline} in {prose.measure(part)}", _WIDTH, 9)
    height = 0.21 * len(rows) + LINE * len(notes) + 0.16 * len(title) + 0.75
    ax = axes_for(target, _WIDTH + letters.width(names) + 1.0, height)

    ax.axvline(0, color=GREY, lw=0.8, ls="--")
    for look in LOOKS.values():
        chosen = (rows["significance"] == look.name).to_numpy()
        some = rows[chosen]
        ax.hlines(places[chosen], some["ci_low"], some["ci_high"], color=look.colour, lw=1.4)
        ax.plot(some["diff_mean"], places[chosen], look.marker, color=look.colour, ms=5.5)
    for place, p in enumerate(rows["p_adjusted"]):
        text = "untested" if np.isnan(p) else p_phrase(p, part.level)
        ax.text(
            1.02, place, text, transform=ax.get_yaxis_transform(), **letters(SMALL, va="center")
        )
    ax.set_yticks(places, names, **letters())
    ax.set_ylim(len(rows) - 0.4, -0.6)
    ax.locator_params(axis="x", nbins=6)
    ax.tick_params(axis="x", labelsize=8)
    ax.tick_params(axis="y", length=0)
    ax.grid(axis="y", color=GREY, alpha=0.15, lw=0.5)
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.set_title("\n".join(title), loc="left", **letters())
    ax.set_xlabel("\n".join(notes), loc="left", labelpad=8, **letters(SMALL, multialignment="left"))
    return ax
