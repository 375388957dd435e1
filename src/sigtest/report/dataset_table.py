"""The main table of a paper: datasets down, algorithms across."""

import math
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sigtest.analysis.method import Method, direction_phrase
from sigtest.display import prose
from sigtest.display.palette import LOOKS
from sigtest.display.values import (
    MOST_DECIMALS,
    label,
    number,
    record,
    row_decimals,
    written_decimals,
)
from sigtest.notes import Note
from sigtest.phrases import capitalised, counted, percent
from sigtest.report.content import IN_BOLD, Cell, Table, cell, text_cell
from sigtest.report.pair_tables import only_some
from sigtest.report.standing import Standing
from sigtest.stats.arrays import Floats, Ints


def per_dataset(standing: Standing, *, spread: bool = True, fewer: bool = False) -> Table | None:
    """``fewer`` takes a decimal off."""
    columns, experiment = standing.columns("datasets"), standing.experiment
    if not len(columns["dataset"]):
        return None
    row_of, datasets = pd.factorize(columns["dataset"])
    mean, std, verdict, best = (
        side_by_side(standing, row_of, columns["algorithm"], columns[name])
        for name in ("mean", "std", "verdict", "best")
    )
    spread = spread and bool(np.isfinite(std).any())
    first = np.unique(row_of, return_index=True)[1]
    metrics = list(zip(columns["measure"][first], columns["higher_better"][first], strict=True))
    own_metrics = experiment.preparation.across_metrics and metrics[0][0] != experiment.measure
    alike = experiment.shared_scale and not own_metrics
    # Scores that were given to three decimals must not seem to have a fourth.
    as_given = standing.digits is None and experiment.units[1] <= 1
    given = written_decimals(mean) if as_given else MOST_DECIMALS
    rows = []
    for row, dataset in enumerate(datasets):
        names = [text_cell(dataset)]
        names += [text_cell(metrics[row][0])] if own_metrics else []
        digits = decimals_of(standing, mean[row], alike=alike)
        digits = [None if d is None else _shorter(d, alike=alike) if fewer else d for d in digits]
        digits = [None if d is None else min(d, given) for d in digits]
        values = (table[row].tolist() for table in (mean, std, verdict, best))
        rows.append(
            names + [_cell(standing, spread, *own) for own in zip(digits, *values, strict=True)]
        )

    labels = ["Dataset", "Metric"] if own_metrics else ["Dataset"]
    what = prose.measure(experiment)
    if own_metrics:
        directions = (
            f"{label(name)}: {direction_phrase(up)}" for name, up in dict(metrics).items()
        )
        what = f"each dataset's own metric ({'; '.join(directions)})"
    footer = _footer(standing, verdict, len(labels)) if experiment.datasets > 1 else []

    def briefer() -> Table:
        """A digit goes first; then the sd, with that digit back; then both."""
        may_round = not fewer and standing.digits is None
        table = per_dataset(standing, spread=spread and may_round, fewer=may_round)
        assert table
        return table

    return Table(
        "datasets",
        "Per dataset",
        _caption(standing, what, spread=spread, footer=bool(footer)),
        [*labels, *(standing.names[place] for place in standing.shown)],
        rows,
        footer,
        labels=len(labels),
        names_across=True,
        briefer=briefer if spread or (not fewer and standing.digits is None) else None,
    )


def side_by_side(standing: Standing, rows: Ints, algorithms: NDArray[Any], values: Any) -> Floats:
    """Long values as a table, with a column for each algorithm that is shown."""
    table = np.full((rows.max() + 1, len(standing.names)), np.nan)
    table[rows, np.fromiter(map(standing.places.get, algorithms), int)] = values
    return table[:, standing.shown]


def decimals_of(standing: Standing, scores: Floats, *, alike: bool) -> list[int | None]:
    """For one row of scores. ``alike``: all rows are on the scale of the part's means."""
    if alike or standing.digits is not None:
        return [standing.decimals] * len(scores)
    return row_decimals(scores)


def _shorter(decimals: int, *, alike: bool) -> int:
    """One dataset of tiny scores should not widen the columns of all the others."""
    return max(decimals - 1 if alike else min(decimals - 1, 4), decimals - 3, 0)


def _cell(
    standing: Standing,
    spread: bool,
    decimals: int | None,
    mean: float,
    std: float,
    verdict: float,
    best: float,
) -> Cell:
    values = [number(mean, decimals, may_vanish=standing.digits is not None)]
    values += [number(std, decimals, may_vanish=True)] if spread else []
    return cell(*values, verdict=verdict or math.nan, bold=best == 1)


def _footer(standing: Standing, verdict: Floats, labels: int) -> list[list[Cell]]:
    base, shown, lines = standing.baseline, standing.shown, {}
    if base is not None:
        lines["W/T/L by mean"] = [
            text_cell(
                "baseline"
                if x == base
                else record(*standing.record(standing.pairs.between(x, base)))
            )
            for x in shown
        ]
    if np.isfinite(verdict).any():
        tallies = zip(*((verdict == sign).sum(axis=0) for sign in LOOKS), strict=True)
        lines["W/T/L by test"] = [
            text_cell("baseline" if x == base else record(*tally))
            for x, tally in zip(shown, tallies, strict=True)
        ]
    lines["Mean rank"] = [cell(number(standing.ranking[x]["mean_rank"], 2)) for x in shown]
    blank = [text_cell("")] * (labels - 1)
    return [[text_cell(name), *blank, *cells] for name, cells in lines.items()]


def methods_within(standing: Standing) -> list[Method]:
    """Those behind the table's verdicts."""
    columns = standing.columns("datasets")
    if not columns:
        return []
    return list(dict.fromkeys(columns["method"][~np.isnan(columns["verdict"])]))


def adjustment_within(standing: Standing, within: list[Method]) -> str:
    """A clause for the correction of the table's verdicts, or nothing where each stands alone."""
    largest = max(method.family_size for method in within)
    if largest == 1:
        return ""
    family = "over all datasets" if largest >= len(standing.names) else "for each dataset"
    return f", and {prose.adjustment(within[0])} {family}"


def lacking_ratio(standing: Standing) -> int:
    """How many datasets have no verdicts for want of a test/train ratio."""
    columns = standing.columns("datasets")
    rows = zip(columns.get("dataset", ()), columns.get("note", ()), strict=True)
    return len({dataset for dataset, notes in rows if Note.UNKNOWN_RATIO in notes})


def _caption(standing: Standing, what: str, *, spread: bool, footer: bool) -> list[str]:
    experiment, within = standing.experiment, methods_within(standing)
    over = "runs" if experiment.items and spread else f"{experiment.design.unit}s"
    shown = f"Mean{' ± sd' if spread else ''} of {what} over the {over}"
    if experiment.units[1] <= 1:
        shown = capitalised(what) if experiment.preparation.across_metrics else f"The {what}"
    sentences = [f"{shown}, {IN_BOLD}."]
    if experiment.preparation.filled:
        sentences.append(
            f"{counted(experiment.preparation.filled, 'missing run')} had a score filled in."
        )
    baseline = label(standing.findings.baseline)
    if standing.baseline is None:
        return [*sentences, f"There are no verdicts, because {baseline} has no runs here."]
    if within:
        sentences.append(
            f"▲ significantly better and ▼ significantly worse than {baseline} at the "
            f"{percent(experiment.alpha)} level, by {prose.tests(within)}"
            f"{adjustment_within(standing, within)}."
        )
    if unknown := lacking_ratio(standing):
        sentences.append(
            f"There are no verdicts for {counted(unknown, 'dataset')}, because the test/train "
            "ratio is unknown."
        )
    notes = Counter(note for notes in standing.columns("datasets")["note"] for note in notes)
    for caution in (Note.UNCORRECTED, Note.DEPENDENT_ITEMS, Note.SINGLE_RUN):
        if notes[caution]:
            sentences.append(f"In {counted(notes[caution], 'cell')}: {caution!s}.")
    if footer:
        sentences.append(f"W/T/L counts the wins, ties and losses against {baseline}.")
    return sentences + only_some(standing)


def scores(standing: Standing) -> Table | None:
    """Each dataset's means, or each score of a lone dataset. Items are too many to list."""
    columns, experiment = standing.columns("scores"), standing.experiment
    if not len(columns.get("score", ())):
        return None
    roles = ["dataset"] if prose.unit(experiment) == "dataset" else ["repeat", "fold", "run"]
    roles = [role for role in roles if role in columns] or ["dataset"]
    numbers: dict[tuple[Any, ...], int] = {}
    keys = zip(*(columns[role].tolist() for role in roles), strict=True)
    row_of = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    table = side_by_side(standing, row_of, columns["algorithm"], columns["score"])
    rows = [
        [
            *map(text_cell, key),
            *map(
                cell,
                map(
                    number,
                    values.tolist(),
                    decimals_of(standing, values, alike=experiment.shared_scale),
                ),
            ),
        ]
        for key, values in zip(numbers, table, strict=True)
    ]
    caption = f"Each algorithm's {prose.measure(experiment)} on each {prose.unit(experiment)}"
    if experiment.datasets > 1 and experiment.units[1] > 1:
        caption += f", averaged over its own {experiment.design.unit}s"
    header = [*map(str.capitalize, roles), *(standing.names[place] for place in standing.shown)]
    return Table(
        "scores",
        "Scores",
        [f"{caption}.", *only_some(standing)],
        header,
        rows,
        labels=len(roles),
        names_across=True,
    )
