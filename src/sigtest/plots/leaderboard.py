"""Each algorithm's aggregate with its interval, in a panel for each aggregate."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sigtest.analysis.findings import Experiment
from sigtest.analysis.method import direction_phrase
from sigtest.display.palette import BLUE
from sigtest.plots import captions
from sigtest.plots.canvas import Canvas
from sigtest.plots.intervals import best_that_fit, draw_intervals, named_rows
from sigtest.plots.placing import Margins, panel_beside
from sigtest.plots.scales import TICKS_BELOW, Scale, title_axis, title_height
from sigtest.plots.wrapping import LARGE, PAD, abbreviate

_GAP = 0.3  # between panels


def draw(canvas: Canvas, board: pd.DataFrame, experiment: Experiment) -> Axes:
    """Every panel has the algorithms in the order of the first, which is returned."""
    panels = [rows for _, rows in board.groupby("aggregate", sort=False, observed=True)]
    algorithms = panels[0]["algorithm"].tolist()
    names = min(canvas.widest(abbreviate(algorithms), LARGE), 2.8)
    canvas.prefer_width(names + max(4.0, 1.7 * min(len(panels), 4)))
    left = max(named_rows(canvas, algorithms, canvas.free_height).margin, _GAP)
    room = canvas.width - left + _GAP / 2
    narrowest = 0.85 if canvas.free_height > 3 else 0.45
    tiers = math.ceil(len(panels) / max(int(room / (narrowest + _GAP)), 1))
    across = math.ceil(len(panels) / tiers)
    span = room / across - _GAP

    titles = [
        canvas.wrap(
            _title(rows, experiment, alone=len(panels) == 1), span + _GAP - 2 * PAD, canvas.size
        )
        for rows in panels
    ]
    below = TICKS_BELOW + max(title_height(canvas, title) for title in titles)
    caption = [
        *captions.describe_intervals(board, "Each line is a"),
        f"The measure is {captions.measure_with_direction(experiment)}.",
        *(sentence for rows in panels for sentence in _own_direction(rows, experiment)),
    ]
    named = best_that_fit(
        canvas, algorithms, caption, [], lambda free: (free - PAD) / tiers - below
    )
    places = {name: place for place, name in enumerate(algorithms[: len(named.names)])}

    tier = named.height + below
    margins = Margins(left, canvas.width - left - span, PAD, below + (tiers - 1) * tier)
    first = canvas.axes(margins, named.height, stretch=len(panels) == 1)
    for number, (rows, title) in enumerate(zip(panels, titles, strict=True)):
        down, right = divmod(number, across)
        ax = panel_beside(first, right * (span + _GAP), down * tier) if number else first
        rows = rows.assign(place=[places.get(name, np.nan) for name in rows["algorithm"]])
        rows = rows.dropna(subset="place")
        named.apply(canvas, ax, named=right == 0)
        Scale.around(rows[["estimate", "ci_low", "ci_high"]].to_numpy()).apply(
            canvas, ax, "x", span
        )
        title_axis(canvas, ax.xaxis, title)
        draw_intervals(ax, rows, BLUE, "o", named.pitch)
    return first


def _own_direction(rows: pd.DataFrame, experiment: Experiment) -> list[str]:
    """Where an aggregate points against its measure, as the win rate of a loss does."""
    best_first = rows["estimate"].dropna().tolist()
    if len(set(best_first)) < 2 or (best_first[0] > best_first[-1]) == experiment.higher_better:
        return []
    title = rows["method"].iloc[0].procedure.title
    return [f"For the {title}, {direction_phrase(not experiment.higher_better)}."]


def _title(rows: pd.DataFrame, experiment: Experiment, *, alone: bool) -> str:
    method = rows["method"].iloc[0]
    title = captions.sentence_case(method.procedure.title)
    if method.baseline is not None:
        title += f" against {abbreviate([method.baseline], 24)[0]}"
    return f"{title} ({captions.measure_name(experiment)})" if alone else title
