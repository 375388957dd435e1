"""The nine aggregates of a leaderboard: what each needs, and how its interval is got."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sigtest.analysis.board_records import BoardNote
from sigtest.analysis.fitness import (
    error_ceiling,
    refuse_raw_scores,
    refuse_right_or_wrong,
    refuse_too_many_rivals,
    require_baseline,
)
from sigtest.analysis.records import Procedure
from sigtest.data.boards import Board
from sigtest.stats import battles, error_ratios, middles
from sigtest.stats.arrays import Bools, Floats, Ints
from sigtest.stats.means import (
    Interval,
    Means,
    binomial_interval,
    sample_mean,
    share_interval,
    suite_mean,
    t_interval,
)
from sigtest.stats.noise import denoised

STUDENT = Procedure("t", "t interval", ())
WILSON = Procedure("wilson", "Wilson interval", ("Wilson 1927",))
_WINSORISED = Procedure("winsorised", "winsorised t interval", ("Tukey and McLaughlin 1963",))
_SIGN = Procedure("sign", "order-statistic interval", ("Hettmansperger and Sheather 1986",))
_SANDWICH = Procedure("sandwich", "sandwich interval", ())
_PROPAGATED = Procedure("propagated", "propagated interval", ())


class Aggregated(NamedTuple):
    """``(parts, algorithms)`` values of one aggregate."""

    values: Interval
    interval: Procedure
    higher_better: bool
    anchored: bool = False  # a baseline's value is fixed by definition
    ceiling: float | None = None
    note: tuple[BoardNote, Bools] | None = None  # with the parts that it is for


class Aggregate(NamedTuple):
    procedure: Procedure
    compute: Callable[[Board, float], Aggregated]
    needs_rival: bool = False


def _mean_of(board: Board, values: Floats, level: float) -> tuple[Interval, Procedure]:
    independent = not (board.pool.clustered or board.pool.items_by_runs)
    if board.kind.right_or_wrong and board.kind.over_runs and independent:
        return binomial_interval(board.estimates_of(values), level), WILSON
    interval = t_interval(board.overall(values), level)
    if board.kind.right_or_wrong:
        interval = Interval._make(np.clip(ends, 0, 1) for ends in interval)
    return interval, STUDENT


def _mean(board: Board, level: float) -> Aggregated:
    note = BoardNote.SCALES_DIFFER, np.full(len(board.parts), not board.kind.shared_scale)
    return Aggregated(
        *_mean_of(board, board.pool.scores, level), board.kind.higher_better, note=note
    )


def _median(board: Board, level: float) -> Aggregated:
    upward = board.kind.higher_better
    if board.kind.over_runs:
        return Aggregated(middles.suite_median(board.estimates, level), _PROPAGATED, upward)
    return Aggregated(middles.sample_median(board.means, level), _SIGN, upward)


def _iqm(board: Board, level: float) -> Aggregated:
    refuse_right_or_wrong(board)
    pool, shape = board.pool, board.means.shape[:2]
    owner = pool.cell // board.kind.datasets
    trimmed = middles.trim_quartiles(pool.scores, owner, pool.sizes[pool.cell])
    share = trimmed.share.reshape(shape)
    if board.kind.over_runs:
        each, kept = board.estimates_of(trimmed.winsorised), pool.means(trimmed.kept * 1.0)
        inner = suite_mean(each._replace(df=middles.trimmed_df(each.df, board.table(kept))))
    else:
        inner = board.overall(trimmed.winsorised)
        inner = inner._replace(df=middles.trimmed_df(inner.df, share))
    iqm = inner._replace(mean=trimmed.mean.reshape(shape), error=inner.error / share)
    return Aggregated(t_interval(iqm, level), _WINSORISED, board.kind.higher_better)


def _optimality_gap(board: Board, level: float) -> Aggregated:
    refuse_raw_scores(board)
    gap, interval = _mean_of(board, 1 - np.minimum(board.pool.scores, 1), level)
    return Aggregated(gap._replace(low=np.maximum(gap.low, 0)), interval, higher_better=False)


def _doubt(board: Board, level: float) -> battles.Doubt:
    refuse_too_many_rivals(board)
    each = board.estimates._replace(mean=board.gains)
    return battles.doubt_of_wins(each, board.wins, board.correlations(), level)


def _win_rate(board: Board, level: float) -> Aggregated:
    if board.kind.over_runs:
        rate = battles.suite_win_rate(board.wins, _doubt(board, level), level)
        return Aggregated(rate, _PROPAGATED, higher_better=True)
    rivals = board.kind.algorithms - 1
    wins = sample_mean(board.wins)
    rates = wins._replace(mean=wins.mean / rivals, error=wins.error / rivals)
    return Aggregated(share_interval(rates, level, 1 / rivals), WILSON, higher_better=True)


def _mean_rank(board: Board, level: float) -> Aggregated:
    rate, k = _win_rate(board, level), board.kind.algorithms
    estimate, high, low = (k - (k - 1) * values for values in rate.values)
    return Aggregated(Interval(estimate, low, high), rate.interval, higher_better=False)


def _elo(board: Board, level: float) -> Aggregated:
    refuse_too_many_rivals(board)
    k, baseline = board.kind.algorithms, board.kind.baseline
    anchor = np.full(k, 1 / k) if baseline < 0 else (np.arange(k) == baseline) * 1.0
    ratings = battles.fit_ratings(board.wins, np.tile(anchor, (len(board.parts), 1)))
    if board.kind.over_runs:
        doubt = _doubt(board, level)
        elo, interval = battles.suite_elo(ratings, board.wins, doubt, level), _PROPAGATED
    else:
        elo, interval = battles.sample_elo(ratings, board.wins, level), _SANDWICH
    note = BoardNote.CLEAN_SWEEP, ratings.swept
    return Aggregated(elo, interval, higher_better=True, anchored=True, note=note)


def _errors(board: Board, ceiling: float | None) -> Floats:
    return denoised(board.means if ceiling is None else ceiling - board.means, board.noise)


def _log_ratios(board: Board, errors: Floats, rival: Ints) -> Means:
    refuse_too_many_rivals(board)
    each = board.estimates._replace(mean=errors)
    return error_ratios.log_ratio_means(each, rival, board.correlations())


def _skill(board: Board, level: float) -> Aggregated:
    ceiling = error_ceiling(board, "skill")
    require_baseline(board)
    errors = _errors(board, ceiling)
    rival = np.full(errors.shape, board.kind.baseline)
    ratios = error_ratios.clipped(error_ratios.log_ratios(errors, rival))
    if board.kind.over_runs:
        overall = suite_mean(_log_ratios(board, errors, rival)._replace(mean=ratios))
    else:
        overall = sample_mean(ratios)
    skill = error_ratios.skill(t_interval(overall, level))
    return Aggregated(skill, STUDENT, higher_better=True, anchored=True, ceiling=ceiling)


def _improvability(board: Board, level: float) -> Aggregated:
    ceiling = error_ceiling(board, "improvability")
    errors = _errors(board, ceiling)
    rival = error_ratios.best_rival(errors)
    if board.kind.over_runs:
        shares = error_ratios.suite_improvability(_log_ratios(board, errors, rival), level)
        return Aggregated(shares, _PROPAGATED, higher_better=False, ceiling=ceiling)
    each = error_ratios.improvability(error_ratios.log_ratios(errors, rival))
    shares = share_interval(sample_mean(each), level)
    return Aggregated(shares, WILSON, higher_better=False, ceiling=ceiling)


_AGARWAL = ("Agarwal et al. 2021",)
AGGREGATES = {
    aggregate.procedure.name: aggregate
    for aggregate in (
        Aggregate(Procedure("mean", "mean", ()), _mean),
        Aggregate(Procedure("median", "median", ()), _median),
        Aggregate(Procedure("iqm", "interquartile mean", _AGARWAL), _iqm),
        Aggregate(Procedure("optimality_gap", "optimality gap", _AGARWAL), _optimality_gap),
        Aggregate(Procedure("mean_rank", "mean rank", ()), _mean_rank, needs_rival=True),
        Aggregate(Procedure("win_rate", "win rate", ()), _win_rate, needs_rival=True),
        Aggregate(Procedure("elo", "Elo rating", ("Bradley and Terry 1952",)), _elo, True),
        Aggregate(Procedure("skill", "skill score", ()), _skill),
        Aggregate(Procedure("improvability", "improvability", ()), _improvability, True),
    )
}
