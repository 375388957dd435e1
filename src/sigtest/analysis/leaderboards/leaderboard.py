"""``leaderboard``: each algorithm's aggregate score, with its interval."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sigtest.analysis.leaderboards.aggregates import AGGREGATES, Aggregate, refuse_one_dataset
from sigtest.analysis.leaderboards.board import (
    Board,
    aggregate_method,
    aggregated_parts,
    boards_of,
    has_unknown_ratio,
    why_no_interval,
)
from sigtest.analysis.method import Method
from sigtest.analysis.result_rows import Columns, ResultRows, notes_where, objects, stack
from sigtest.designs.choice import within_dataset
from sigtest.designs.datasets import Datasets
from sigtest.errors import Keyword, ResultsError, check_choice
from sigtest.notes import DatasetsLeftOut, Note, UnitsLacking
from sigtest.options import Options
from sigtest.phrases import shown
from sigtest.scores.part import Part
from sigtest.stats.arrays import Bools, Floats
from sigtest.stats.tolerance import rounded

_ROUNDING = 1e-12  # of a fit or a long sum, as a share of its result


class _Baseline(NamedTuple):
    name: Hashable
    code: int


class _Estimates(NamedTuple):
    """One aggregate for each algorithm of a board."""

    values: Floats  # (3, algorithms): the estimate and the ends of its interval
    higher_better: bool
    method: Method
    notes: dict[Any, Bools | bool]


def leaderboard(
    parts: Sequence[Part],
    options: Options,
    aggregate: str | Sequence[str] = "auto",
    over: str = "auto",
    baseline: Hashable | None = None,
) -> ResultRows:
    """The rows go by part, then by aggregate as listed, and then from the best."""
    names = _checked(aggregate)
    parts = aggregated_parts(parts, over, options)
    anchor = None if baseline is None else _Baseline(baseline, parts[0].code_of(baseline))
    each = []
    for part, board in zip(parts, boards_of(parts, over), strict=True):
        for name in names:
            if board is not None and name in AGGREGATES and AGGREGATES[name].on_ranks:
                refuse_one_dataset(board, name)
        tables = [_table(part, board, _aggregate(part, name), anchor, options) for name in names]
        each.append({name: np.concatenate([t[name] for t in tables]) for name in tables[0]})
    rows = stack(parts, each)
    rows.columns["aggregate"] = pd.Index(rows["aggregate"].tolist())
    return rows


def _checked(aggregate: Any) -> list[str]:
    names = list(aggregate) if pd.api.types.is_list_like(aggregate) else [aggregate]
    for name in names or [names]:
        check_choice("aggregate", name, ["auto", *AGGREGATES])
    return list(dict.fromkeys(names))


def _aggregate(part: Part, name: str) -> Aggregate:
    if name == "auto":
        name = "mean" if part.shared_scale else "win_rate"
    return AGGREGATES[name]


def _table(
    part: Part,
    board: Board | None,
    aggregate: Aggregate,
    baseline: _Baseline | None,
    options: Options,
) -> Columns:
    """One aggregate for every algorithm of a part, best first. Those off the board have a note."""
    k = len(part.algorithms)
    scored = part.scores.totals > 0
    values = np.full((3, k), np.nan)
    n = np.zeros(k, dtype=np.int64)
    units_lacking = np.zeros(k, dtype=np.int64)
    if board is not None:
        scores = board.scores
        n[board.algorithms] = scores.n_datasets if scores.n_datasets > 1 else scores.totals
        if scores.paired and scores.unit:
            units_lacking[board.algorithms] = scores.values.shape[1] - scores.totals

    notes: dict[Any, Bools] = {}
    if board is None or (aggregate.needs_rival and len(board.algorithms) == 1):
        design = Datasets(within_dataset(part.scores))
        method = aggregate_method(part, aggregate.procedure, design, options)
        notes[Note.NO_COMMON_DATASET if board is None else Note.NO_RIVAL] = scored
        order = np.arange(k)
    else:
        found = _estimate(board, aggregate, baseline, options)
        method = found.method
        values[:, board.algorithms] = found.values
        for note, holds in found.notes.items():
            notes[note] = np.zeros(k, dtype=bool)
            notes[note][board.algorithms] = holds
        order = np.lexsort((part.filled, rounded(-values[0] if found.higher_better else values[0])))

    left_out = part.scores.n_datasets - (0 if board is None else board.scores.n_datasets)
    note = notes_where(
        k,
        {
            **notes,
            Note.NO_SCORE: ~scored | notes.get(Note.NO_SCORE, False),
            DatasetsLeftOut(left_out): left_out > 0,
        },
    )
    for row in np.flatnonzero(units_lacking):
        note[row] = (*note[row], UnitsLacking(int(units_lacking[row]), part.unit))
    columns = {
        "algorithm": part.algorithms,
        "aggregate": objects([aggregate.procedure.name] * k),
        "estimate": values[0],
        "ci_low": values[1],
        "ci_high": values[2],
        "n": n,
        "filled": part.filled,
        "method": objects([method] * k),
        "note": note,
    }
    return {name: column[order] for name, column in columns.items()}


def _estimate(
    board: Board, aggregate: Aggregate, baseline: _Baseline | None, options: Options
) -> _Estimates:
    part = board.part
    is_baseline = part.algorithms[board.algorithms] == (-1 if baseline is None else baseline.code)
    is_baseline &= aggregate.anchored
    baseline_row = int(is_baseline.argmax()) if is_baseline.any() else None
    found = aggregate.compute(board, options["significance_level"], baseline_row)
    if aggregate.anchored and baseline is not None and baseline_row is None:
        raise ResultsError(
            Keyword("baseline", baseline.name),
            f" has no score{part.where()}, so nothing can be measured against "
            f"{shown(baseline.name)} there. Name another.",
        )

    shared_runs: Any = np.zeros(len(is_baseline), dtype=bool)
    if board.scores.residuals_by_run is not None:
        other_board = replace(board, guarded=not board.guarded)
        other = aggregate.compute(other_board, options["significance_level"], baseline_row)
        shared_runs = ~np.isclose(found.values, other.values, atol=0, equal_nan=True).all(axis=0)

    values = np.array(found.values)
    estimate, low, high = values
    no_standard_error = np.isnan(low)
    if aggregate.on_own_scale:
        values[1:] = values[1:].clip(*part.limits)
    # An algorithm that never finished has earned no number, unless one was asked for.
    earned = aggregate.on_ranks or board.zeros_and_ones or options["missing"] != "auto"
    no_score = board.failed.all(axis=1) & (not earned)
    values[:, no_score] = np.nan
    # Scores that happen to be equal do not make an estimate certain.
    no_spread = high - low <= _ROUNDING * np.abs(estimate)
    values[1:, no_spread | is_baseline] = np.nan
    # A baseline's value is exact, and is shown so if any other has an interval.
    if not np.isnan(low).all():
        values[1:, is_baseline] = estimate[is_baseline]

    unknown_ratio, single_run = False, np.zeros(len(estimate), dtype=bool)
    if board.over_runs:
        each = board.within.dataset_means
        unknown_ratio = bool(has_unknown_ratio(each, board.scores.means.counts).any())
        single_run = np.any(each.assumptions.single_run, axis=-1)
    notes = {
        **why_no_interval(no_standard_error & ~no_score, board.over_runs, unknown_ratio),
        Note.SCORED_BY_ONE_RUN: single_run,
        Note.NO_SCORE: no_score,
        Note.SHARED_RUNS if board.guarded else Note.SHARED_RUNS_IGNORED: shared_runs,
        Note.BASELINE: is_baseline,
        Note.NO_INTERVAL_NO_SPREAD: no_spread & ~is_baseline,
        found.note: found.note is not None,
    }
    method = aggregate_method(
        part,
        aggregate.procedure,
        board.design,
        options,
        interval=found.interval,
        baseline=None if baseline is None or baseline_row is None else str(baseline.name),
        ceiling=found.ceiling,
    )
    return _Estimates(values, found.higher_better, method, notes)
