"""``probability_of_improvement``: the chance that a run of x beats a run of y.

Each score is replaced by its placement, the share of the rival's scores that it beats. The
probability is the mean of x's placements, so the design gives its standard error.
"""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from sigtest.analysis.leaderboards.board import (
    AGARWAL,
    WILSON,
    aggregate_method,
    aggregated_parts,
    design_of_interval,
    has_unknown_ratio,
    is_over_runs,
    why_no_interval,
)
from sigtest.analysis.pairs.selection import Selection, against, one_pair_or_all
from sigtest.analysis.result_rows import Columns, ResultRows, for_each_row, notes_where, stack
from sigtest.designs.choice import within_dataset
from sigtest.designs.design import Procedure
from sigtest.designs.samples import Pairs, pairs_of
from sigtest.designs.shared_runs import error_of_run_means
from sigtest.designs.within_dataset import WithinDataset
from sigtest.notes import DatasetsLeftOut, Note
from sigtest.options import Options
from sigtest.scores.pairing import check_pairing
from sigtest.scores.part import Part, check_total_size
from sigtest.stats.aggregates.intervals import share_interval
from sigtest.stats.aggregates.placements import Placements
from sigtest.stats.arrays import Floats, Ints
from sigtest.stats.estimates import Estimate, add_errors, sample_mean, suite_mean
from sigtest.stats.student import wider

_IMPROVEMENT = Procedure("improvement", "probability of improvement", AGARWAL)
_SCORES_AT_ONCE = 500_000


def probability_of_improvement(
    parts: Sequence[Part], x: Hashable | None, y: Hashable | None, over: str, options: Options
) -> ResultRows:
    selection = _select(aggregated_parts(parts, over, options), x, y, options)
    check_total_size(selection.parts)
    check_pairing(selection.parts, selection.named_pair)
    alpha = options["significance_level"]
    found = stack(
        selection.parts,
        [_of_part(part, pairs, over, alpha) for part, pairs, _ in selection.each_part()],
    )

    def method(part: int, over_runs: bool, several: bool) -> Any:
        own = selection.parts[part]
        design = design_of_interval(within_dataset(own.scores), over_runs, 2 if several else 1)
        return aggregate_method(own, _IMPROVEMENT, design, options, interval=WILSON)

    datasets, over_runs = found["datasets"], found["over_runs"]
    no_interval = np.isnan(found["ci_low"]) & (datasets > 0)
    conditions = {
        **why_no_interval(no_interval, over_runs, found["unknown_ratio"]),
        Note.NO_COMMON_DATASET: datasets == 0,
        Note.SCORED_BY_ONE_RUN: found["single_run"] & over_runs,
        Note.SHARED_RUNS if over == "auto" else Note.SHARED_RUNS_IGNORED: found["shared_runs"],
    }
    notes = notes_where(len(datasets), conditions)
    left_out = np.array([part.scores.n_datasets for part in selection.parts])[found.part] - datasets
    for row in np.flatnonzero(left_out):
        notes[row] = (*notes[row], DatasetsLeftOut(int(left_out[row])))
    columns = {name: found[name] for name in ("x", "y", "probability", "ci_low", "ci_high")} | {
        "n": np.where(datasets > 1, datasets, found["units"]),
        "method": for_each_row(method, part=found.part, over_runs=over_runs, several=datasets > 1),
        "note": notes,
    }
    return ResultRows(found.parts, found.part, columns)


def _select(
    parts: Sequence[Part], x: Hashable | None, y: Hashable | None, options: Options
) -> Selection:
    if (x is None) == (y is None):
        return one_pair_or_all(parts, x, y, options)
    if x is None:
        return against(parts, y)
    others = against(parts, x)
    return Selection(others.parts, [pairs_of(pairs.y, pairs.x) for pairs in others.pairs])


def _of_part(part: Part, pairs: Pairs, over: str, alpha: float) -> Columns:
    scores = part.with_failed_as(part.worse_than_any).scores
    within = within_dataset(scores)
    listed = scores.as_list
    # A run meets every run of the rival on its dataset. A fold or item meets only its own.
    block = listed.column if scores.paired else scores.dataset_of_column[listed.column]
    gains = listed.values if part.higher_better else -listed.values
    placements = Placements(gains, listed.tolerance, block, listed.algorithm)

    def placed(own: Ints, rival: Ints) -> WithinDataset:
        """The design on a table with a row for each pair, which holds one side's placements."""
        positions, counts = listed.positions_of(own)
        shares = placements.among(positions, np.repeat(rival, counts))
        return within.with_scores(scores.of_algorithms(own).with_values(shares))

    widest = max(scores.values.shape[1], np.bincount(listed.algorithm).max(initial=0))
    chunks = np.array_split(np.arange(len(pairs.x)), len(pairs.x) * widest // _SCORES_AT_ONCE + 1)
    has_runs = not scores.paired or scores.runs is not None
    each = []
    for chunk in [chunk for chunk in chunks if len(chunk)] or chunks:
        x, y = pairs.x[chunk], pairs.y[chunk]
        each.append(_averaged(placed(x, y), placed(y, x) if has_runs else None, over, alpha))
    columns = {name: np.concatenate([chunk[name] for chunk in each]) for name in each[0]}
    return {"x": part.algorithms[pairs.x], "y": part.algorithms[pairs.y], **columns}


@np.errstate(divide="ignore", invalid="ignore")
def _averaged(x: WithinDataset, y: WithinDataset | None, over: str, alpha: float) -> Columns:
    """Average x's placements over the datasets. Those of y are given where it has runs."""
    counts = x.scores.means.counts
    shared = counts > 0
    datasets = shared.sum(axis=-1)
    columns: Columns = {"datasets": datasets, "units": counts.sum(axis=-1)}
    rows = np.arange(len(counts))
    by_runs = error_of_run_means([(x, rows)] if y is None else [(x, rows), (y, rows)], shared)

    def interval_of(mean: Estimate) -> Floats:
        """The probability, the ends of its interval, and whether the runs' means would widen it."""
        guarded = wider(mean, mean._replace(standard_error=by_runs[0], df=by_runs[1]), alpha)
        interval = share_interval(guarded if over == "auto" else mean, alpha)
        return np.array(np.broadcast_arrays(*interval, guarded.assumptions.shared_runs))

    interval = interval_of(sample_mean(x.scores.means.values))
    over_runs = unknown_ratio = single_run = np.zeros(len(counts), dtype=bool)

    if x.scores.unit or over == "runs":
        each = x.dataset_means
        replicated = each.n > 1
        lone_run = each.assumptions.single_run
        if y is not None and (rival_errors := y.run_errors()) is not None:
            # The rival's runs are a second sample, with a standard error of their own.
            rival_se, rival_df = rival_errors
            standard_error, df = add_errors((each.standard_error, rival_se), (each.df, rival_df))
            n = np.minimum(each.n, y.scores.means.counts)
            each = each._replace(standard_error=standard_error, df=df, n=n)
            replicated &= y.dataset_means.n > 1
            lone_run = lone_run | y.dataset_means.assumptions.single_run
            if not y.scores.paired:
                columns["units"] += y.scores.totals
        all_replicated = (replicated & shared).sum(axis=-1) == datasets
        over_runs = (datasets > 0) & is_over_runs(over, x, datasets, all_replicated)
        interval = np.where(over_runs, interval_of(suite_mean(each)), interval)
        unknown_ratio = has_unknown_ratio(each, counts).sum(axis=-1) > 0
        single_run = np.any(lone_run, axis=-1)

    probability, low, high, shared_runs = interval
    return columns | {
        "probability": probability,
        "ci_low": low,
        "ci_high": high,
        "over_runs": over_runs,
        "unknown_ratio": unknown_ratio,
        "single_run": single_run,
        "shared_runs": shared_runs > 0,
    }
