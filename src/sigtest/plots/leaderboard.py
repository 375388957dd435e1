"""The leaderboard plot: each algorithm's aggregate and interval, in a panel for each aggregate."""

import math

import pandas as pd
from matplotlib.axes import Axes

from sigtest.analysis.findings import Experiment
from sigtest.analysis.method import direction_phrase
from sigtest.display.palette import BLUE
from sigtest.plots import captions
from sigtest.plots.canvas import Canvas, Margins
from sigtest.plots.intervals import draw_intervals, fit_rows, fit_rows_and_footer, x_axis_height
from sigtest.plots.ticks import MAX_OVERHANG, number_axis
from sigtest.plots.wrapping import LARGE, PAD, abbreviate

_GAP = 2 * MAX_OVERHANG  # inches between panels, so that their tick labels cannot meet


def draw(canvas: Canvas, board: pd.DataFrame, experiment: Experiment) -> Axes:
    """Draw the rows of ``leaderboard``. All panels follow the first's order; it is returned."""
    aggregates = [rows for _, rows in board.groupby("aggregate", sort=False, observed=True)]
    algorithms = aggregates[0]["algorithm"].tolist()
    full_name_width = min(canvas.widest(abbreviate(algorithms), LARGE), 2.8)
    canvas.prefer_width(full_name_width + max(4.0, 1.7 * min(len(aggregates), 4)))

    # The names' width decides how many panels stand side by side, and that how many names fit.
    labels = fit_rows(canvas, algorithms, canvas.free_height)
    left = max(canvas.widest(labels.names, labels.font_size) + 0.09, _GAP)
    room = canvas.width - left + _GAP / 2
    min_panel_width = 0.85 if canvas.free_height > 3 else 0.45
    panel_rows = math.ceil(len(aggregates) / max(int(room / (min_panel_width + _GAP)), 1))
    panel_columns = math.ceil(len(aggregates) / panel_rows)
    panel_width = room / panel_columns - _GAP

    xlabels = [_xlabel(rows, experiment, with_measure=len(aggregates) == 1) for rows in aggregates]
    xlabels = [canvas.wrap_label(text, panel_width + _GAP - 2 * PAD) for text in xlabels]
    axis_height = x_axis_height(canvas, max(len(text.splitlines()) for text in xlabels))
    caption = [
        *captions.describe_intervals(board, "Each line is a"),
        f"The measure is {captions.measure_with_direction(experiment)}.",
        *(sentence for rows in aggregates for sentence in _opposite_direction(rows, experiment)),
    ]
    labels = fit_rows_and_footer(
        canvas, algorithms, caption, [], axis_height=axis_height, panel_rows=panel_rows
    )
    row_of = {name: row for row, name in enumerate(algorithms[: len(labels.names)])}

    # The other panels stand in the right and bottom margins of the first.
    panel_height = labels.height + axis_height
    right = canvas.width - left - panel_width
    bottom = axis_height + (panel_rows - 1) * panel_height
    margins = Margins(left, right, PAD, bottom)
    first = canvas.place_axes(margins, labels.height, stretch=len(aggregates) == 1)
    for index, (rows, xlabel) in enumerate(zip(aggregates, xlabels, strict=True)):
        panel_row, panel_column = divmod(index, panel_columns)
        ax = first
        if index > 0:
            ax = canvas.add_panel(panel_column * (panel_width + _GAP), panel_row * panel_height)
        shown = rows[[name in row_of for name in rows["algorithm"]]]
        shown = shown.set_axis([row_of[name] for name in shown["algorithm"]])
        labels.apply(ax, canvas.font, show_names=panel_column == 0)
        number_axis(ax, "x", shown[["estimate", "ci_low", "ci_high"]].to_numpy(), canvas.font)
        canvas.set_axis_label(ax.xaxis, xlabel)
        draw_intervals(ax, shown, BLUE, "o", labels.row_height)
    return first


def _opposite_direction(rows: pd.DataFrame, experiment: Experiment) -> list[str]:
    """Say which way is better if the aggregate reverses the measure, as a loss's win rate does."""
    best_first = rows["estimate"].dropna().tolist()
    if len(set(best_first)) < 2 or (best_first[0] > best_first[-1]) == experiment.higher_better:
        return []
    aggregate = rows["method"].iloc[0].procedure.title
    return [f"For the {aggregate}, {direction_phrase(not experiment.higher_better)}."]


def _xlabel(rows: pd.DataFrame, experiment: Experiment, *, with_measure: bool) -> str:
    method = rows["method"].iloc[0]
    text = captions.sentence_case(method.procedure.title)
    if method.baseline is not None:
        text += f" against {abbreviate([method.baseline], 24)[0]}"
    return f"{text} ({captions.measure_name(experiment)})" if with_measure else text
