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
from sigtest.report.cells import IN_BOLD, Cell, Table, cell, text_cell
from sigtest.report.pair_tables import only_some
from sigtest.report.ranked_findings import RankedFindings
from sigtest.stats.arrays import Floats, Ints


def per_dataset(
    ranked: RankedFindings, *, spread: bool = True, fewer: bool = False
) -> Table | None:
    """The table, with the sd if ``spread`` is set, and with one decimal less if ``fewer`` is."""
    columns, experiment = ranked.columns("datasets"), ranked.experiment
    if not len(columns["dataset"]):
        return None
    row_of, datasets = pd.factorize(columns["dataset"])
    mean, std, verdict, best = (
        side_by_side(ranked, row_of, columns["algorithm"], columns[name])
        for name in ("mean", "std", "verdict", "best")
    )
    spread = spread and bool(np.isfinite(std).any())
    first = np.unique(row_of, return_index=True)[1]
    metrics = list(zip(columns["measure"][first], columns["higher_better"][first], strict=True))
    own_metrics = experiment.preparation.across_metrics and metrics[0][0] != experiment.measure
    alike = experiment.shared_scale and not own_metrics
    # Scores that were given to three decimals must not seem to have a fourth.
    as_given = ranked.digits is None and experiment.units[1] <= 1
    given = written_decimals(mean) if as_given else MOST_DECIMALS
    rows = []
    for row, dataset in enumerate(datasets):
        names = [text_cell(dataset)]
        names += [text_cell(metrics[row][0])] if own_metrics else []
        digits = decimals_of(ranked, mean[row], alike=alike)
        digits = [None if d is None else _shorter(d, alike=alike) if fewer else d for d in digits]
        digits = [None if d is None else min(d, given) for d in digits]
        values = (table[row].tolist() for table in (mean, std, verdict, best))
        rows.append(
            names + [_cell(ranked, spread, *own) for own in zip(digits, *values, strict=True)]
        )

    labels = ["Dataset", "Metric"] if own_metrics else ["Dataset"]
    what = prose.measure(experiment)
    if own_metrics:
        directions = (
            f"{label(name)}: {direction_phrase(up)}" for name, up in dict(metrics).items()
        )
        what = f"each dataset's own metric ({'; '.join(directions)})"
    footer = _footer(ranked, verdict, len(labels)) if experiment.datasets > 1 else []

    def less_detailed() -> Table:
        """Drop a digit first; then the sd, with that digit back; then both."""
        may_round = not fewer and ranked.digits is None
        table = per_dataset(ranked, spread=spread and may_round, fewer=may_round)
        assert table
        return table

    return Table(
        "datasets",
        "Per dataset",
        _caption(ranked, what, spread=spread, footer=bool(footer)),
        [*labels, *(ranked.names[position] for position in ranked.shown)],
        rows,
        footer,
        labels=len(labels),
        names_across=True,
        less_detailed=less_detailed if spread or (not fewer and ranked.digits is None) else None,
    )


def side_by_side(
    ranked: RankedFindings, rows: Ints, algorithms: NDArray[Any], values: Any
) -> Floats:
    """Long values as a table, with a column for each algorithm that is shown."""
    table = np.full((rows.max() + 1, len(ranked.names)), np.nan)
    table[rows, np.fromiter(map(ranked.positions.get, algorithms), int)] = values
    return table[:, ranked.shown]


def decimals_of(ranked: RankedFindings, scores: Floats, *, alike: bool) -> list[int | None]:
    """The decimals for one row of scores. ``alike`` says that all rows are on one scale."""
    if alike or ranked.digits is not None:
        return [ranked.decimals] * len(scores)
    return row_decimals(scores)


def _shorter(decimals: int, *, alike: bool) -> int:
    """Fewer decimals, so that one dataset of tiny scores does not widen every column."""
    return max(decimals - 1 if alike else min(decimals - 1, 4), decimals - 3, 0)


def _cell(
    ranked: RankedFindings,
    spread: bool,
    decimals: int | None,
    mean: float,
    std: float,
    verdict: float,
    best: float,
) -> Cell:
    values = [number(mean, decimals, may_vanish=ranked.digits is not None)]
    values += [number(std, decimals, may_vanish=True)] if spread else []
    return cell(*values, verdict=verdict or math.nan, bold=best == 1)


def _footer(ranked: RankedFindings, verdict: Floats, labels: int) -> list[list[Cell]]:
    base, shown, lines = ranked.baseline, ranked.shown, {}
    if base is not None:
        lines["W/T/L by mean"] = [
            text_cell(
                "baseline" if x == base else record(*ranked.record(ranked.pairs.between(x, base)))
            )
            for x in shown
        ]
    if np.isfinite(verdict).any():
        tallies = zip(*((verdict == sign).sum(axis=0) for sign in LOOKS), strict=True)
        lines["W/T/L by test"] = [
            text_cell("baseline" if x == base else record(*tally))
            for x, tally in zip(shown, tallies, strict=True)
        ]
    lines["Mean rank"] = [cell(number(ranked.ranking[x]["mean_rank"], 2)) for x in shown]
    blank = [text_cell("")] * (labels - 1)
    return [[text_cell(name), *blank, *cells] for name, cells in lines.items()]


def methods_within(ranked: RankedFindings) -> list[Method]:
    """The methods behind the per-dataset table's verdicts."""
    columns = ranked.columns("datasets")
    if not columns:
        return []
    return list(dict.fromkeys(columns["method"][~np.isnan(columns["verdict"])]))


def adjustment_within(ranked: RankedFindings, within: list[Method]) -> str:
    """A clause for the correction of the table's verdicts, or nothing where each stands alone."""
    largest = max(method.family_size for method in within)
    if largest == 1:
        return ""
    family = "over all datasets" if largest >= len(ranked.names) else "for each dataset"
    return f", and {prose.adjustment(within[0])} {family}"


def lacking_ratio(ranked: RankedFindings) -> int:
    """How many datasets have no verdicts for want of a test/train ratio."""
    columns = ranked.columns("datasets")
    rows = zip(columns.get("dataset", ()), columns.get("note", ()), strict=True)
    return len({dataset for dataset, notes in rows if Note.UNKNOWN_RATIO in notes})


def _caption(ranked: RankedFindings, what: str, *, spread: bool, footer: bool) -> list[str]:
    experiment, within = ranked.experiment, methods_within(ranked)
    over = "runs" if experiment.items and spread else f"{experiment.design.unit}s"
    shown = f"Mean{' ± sd' if spread else ''} of {what} over the {over}"
    if experiment.units[1] <= 1:
        shown = capitalised(what) if experiment.preparation.across_metrics else f"The {what}"
    sentences = [f"{shown}, {IN_BOLD}."]
    if experiment.preparation.filled:
        sentences.append(
            f"{counted(experiment.preparation.filled, 'missing run')} had a score filled in."
        )
    baseline = label(ranked.findings.baseline)
    if ranked.baseline is None:
        return [*sentences, f"There are no verdicts, because {baseline} has no runs here."]
    if within:
        sentences.append(
            f"▲ significantly better and ▼ significantly worse than {baseline} at the "
            f"{percent(experiment.alpha)} level, by {prose.tests(within)}"
            f"{adjustment_within(ranked, within)}."
        )
    if unknown := lacking_ratio(ranked):
        sentences.append(
            f"There are no verdicts for {counted(unknown, 'dataset')}, because the test/train "
            "ratio is unknown."
        )
    notes = Counter(note for notes in ranked.columns("datasets")["note"] for note in notes)
    for caution in (Note.UNCORRECTED, Note.DEPENDENT_ITEMS, Note.SINGLE_RUN):
        if notes[caution]:
            sentences.append(f"In {counted(notes[caution], 'cell')}: {caution!s}.")
    if footer:
        sentences.append(f"W/T/L counts the wins, ties and losses against {baseline}.")
    return sentences + only_some(ranked)


def scores(ranked: RankedFindings) -> Table | None:
    """Each dataset's means, or each score of a lone dataset. Items are too many to list."""
    columns, experiment = ranked.columns("scores"), ranked.experiment
    if not len(columns.get("score", ())):
        return None
    roles = ["dataset"] if prose.unit(experiment) == "dataset" else ["repeat", "fold", "run"]
    roles = [role for role in roles if role in columns] or ["dataset"]
    numbers: dict[tuple[Any, ...], int] = {}
    keys = zip(*(columns[role].tolist() for role in roles), strict=True)
    row_of = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    table = side_by_side(ranked, row_of, columns["algorithm"], columns["score"])
    rows = []
    for key, values in zip(numbers, table, strict=True):
        decimals = decimals_of(ranked, values, alike=experiment.shared_scale)
        shown = map(number, values.tolist(), decimals)
        rows.append([*map(text_cell, key), *map(cell, shown)])
    caption = f"Each algorithm's {prose.measure(experiment)} on each {prose.unit(experiment)}"
    if experiment.datasets > 1 and experiment.units[1] > 1:
        caption += f", averaged over its own {experiment.design.unit}s"
    header = [*map(str.capitalize, roles), *(ranked.names[position] for position in ranked.shown)]
    return Table(
        "scores",
        "Scores",
        [f"{caption}.", *only_some(ranked)],
        header,
        rows,
        labels=len(roles),
        names_across=True,
    )
