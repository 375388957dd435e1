"""The nine aggregates of a leaderboard: what each needs, and how its interval is got."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sigtest.analysis.leaderboards.board import AGARWAL, WILSON, Board
from sigtest.columns.measures import direction_of, is_bounded
from sigtest.designs.design import Procedure
from sigtest.errors import Keyword, ResultsError
from sigtest.limits import check_rivals
from sigtest.notes import Note
from sigtest.phrases import listing, shown
from sigtest.stats.aggregates import error_ratios, median_and_iqm, ratings
from sigtest.stats.aggregates.intervals import (
    Interval,
    binomial_interval,
    share_interval,
    t_interval,
)
from sigtest.stats.arrays import Floats, Ints
from sigtest.stats.estimates import Estimate, sample_mean, suite_mean
from sigtest.stats.tolerance import zero_if_negligible

_STUDENT = Procedure("t", "t interval")
_WINSORISED = Procedure("winsorised", "winsorised t interval", ("Tukey and McLaughlin 1963",))
_SIGN = Procedure("sign", "order-statistic interval", ("Hettmansperger and Sheather 1986",))
_SANDWICH = Procedure("sandwich", "sandwich interval")
_PROPAGATED = Procedure("propagated", "propagated interval")

_RAW_BEYOND = 10  # scores whose median size is above this are not on a scale where 1 is the target


class Aggregated(NamedTuple):
    """One aggregate's value and interval for each algorithm of a board."""

    values: Interval
    interval: Procedure
    higher_better: bool
    ceiling: float | None = None  # as in Method
    note: Note | None = None  # for every row


class Aggregate(NamedTuple):
    """``compute`` takes the board, alpha, and the baseline's row on the board if there is one."""

    procedure: Procedure
    compute: Callable[[Board, float, int | None], Aggregated]
    needs_rival: bool = False
    anchored: bool = False  # a baseline's value is fixed by definition
    on_ranks: bool = False  # it counts who beats whom on each dataset
    on_own_scale: bool = False  # it is in the scores' units, and so within their range


def _mean_with_interval(board: Board, alpha: float, binary: bool) -> tuple[Interval, Procedure]:
    if binary and board.over_runs and board.within.dependence_note is None:
        return binomial_interval(board.within.dataset_means, alpha), WILSON
    interval = t_interval(board.mean(alpha), alpha)
    return Interval._make(np.clip(interval, 0, 1)) if binary else interval, _STUDENT


def _mean(board: Board, alpha: float, _: int | None) -> Aggregated:
    values, interval = _mean_with_interval(board, alpha, board.zeros_and_ones)
    note = None if board.part.shared_scale else Note.LARGE_SCALES_DOMINATE
    return Aggregated(values, interval, board.part.higher_better, note=note)


def _median(board: Board, alpha: float, _: int | None) -> Aggregated:
    if board.over_runs:
        median = median_and_iqm.suite_median(board.dataset_means(alpha), alpha)
        return Aggregated(median, _PROPAGATED, board.part.higher_better)
    median = median_and_iqm.sample_median(board.means, alpha)
    return Aggregated(median, _SIGN, board.part.higher_better)


def _iqm(board: Board, alpha: float, _: int | None) -> Aggregated:
    if board.zeros_and_ones:
        why = "its items are scored 0 or 1, and trimming those only distorts the mean"
        raise _misfit(board, "iqm", why)
    scores = board.scores.as_list
    cell = (
        scores.algorithm * board.scores.n_datasets + board.scores.dataset_of_column[scores.column]
    )
    trimmed = median_and_iqm.trim_quartiles(
        scores.values, scores.algorithm, np.bincount(cell)[cell]
    )
    winsorised = board.of_values(trimmed.winsorised)
    if board.over_runs:
        each = winsorised.dataset_means(alpha)
        share_kept = board.of_values(trimmed.kept * 1.0).means
        mean = suite_mean(each._replace(df=median_and_iqm.trimmed_df(each.df, share_kept)))
    else:
        mean = winsorised.mean(alpha)
        mean = mean._replace(df=median_and_iqm.trimmed_df(mean.df, trimmed.share))
    iqm = mean._replace(value=trimmed.mean, standard_error=mean.standard_error / trimmed.share)
    return Aggregated(t_interval(iqm, alpha), _WINSORISED, board.part.higher_better)


def _optimality_gap(board: Board, alpha: float, _: int | None) -> Aggregated:
    way_out = " Give the scores that become 0 and 1 as a table in ", Keyword("normalize"), "."
    if not board.part.higher_better:
        why = "it is the shortfall from 1, but lower is better"
        raise _misfit(board, "optimality_gap", why, *way_out)
    typical = np.median(np.abs(board.means))
    if not board.part.preparation.normalized and (typical > _RAW_BEYOND or board.means.min() > 1):
        why = f"it needs scores where 1 is the target, but a typical one is {typical:.4g}"
        raise _misfit(board, "optimality_gap", why, *way_out)
    shortfalls = board.of_values(1 - np.minimum(board.scores.as_list.values, 1))
    gap, interval = _mean_with_interval(shortfalls, alpha, board.zeros_and_ones)
    within_range = Interval._make(np.clip(gap, 0, 1 - board.part.limits[0]))
    return Aggregated(within_range, interval, higher_better=False)


def _win_variation(board: Board, alpha: float) -> ratings.WinVariation:
    check_rivals(len(board.algorithms))
    gains = board.dataset_means(alpha)._replace(value=board.gains)
    return ratings.win_variation(gains, board.wins, board.correlations(), alpha)


def _win_rate(board: Board, alpha: float, _: int | None) -> Aggregated:
    if board.over_runs:
        rate = ratings.suite_win_rate(board.wins, _win_variation(board, alpha), alpha)
        return Aggregated(rate, _PROPAGATED, higher_better=True)
    rivals = len(board.algorithms) - 1
    wins = sample_mean(board.wins)
    share = wins._replace(value=wins.value / rivals, standard_error=wins.standard_error / rivals)
    return Aggregated(share_interval(share, alpha, 1 / rivals), WILSON, higher_better=True)


def _mean_rank(board: Board, alpha: float, _: int | None) -> Aggregated:
    k = len(board.algorithms)
    win_rate = _win_rate(board, alpha, None)
    estimate, high, low = (k - (k - 1) * values for values in win_rate.values)
    return Aggregated(Interval(estimate, low, high), win_rate.interval, higher_better=False)


def _elo(board: Board, alpha: float, baseline: int | None) -> Aggregated:
    k = len(board.algorithms)
    check_rivals(k)
    anchor = np.full(k, 1 / k) if baseline is None else (np.arange(k) == baseline) * 1.0
    fitted = ratings.fit_ratings(board.wins, anchor)
    note = Note.CLEAN_SWEEP if fitted.clean_sweep else None
    if board.over_runs:
        elo = ratings.suite_elo(fitted, board.wins, _win_variation(board, alpha), alpha)
        return Aggregated(elo, _PROPAGATED, higher_better=True, note=note)
    elo = ratings.sample_elo(fitted, board.wins, alpha)
    return Aggregated(elo, _SANDWICH, higher_better=True, note=note)


def _errors(board: Board, aggregate: str) -> tuple[Floats, float | None]:
    """The means as errors, and the perfect score from which a gain's error is measured."""
    part, means, tolerance = board.part, board.means, board.scores.means.tolerance
    preparation = part.preparation
    needs = "it takes ratios of errors"
    rescaled = preparation.normalized and (
        part.higher_better or preparation.normalized != "relative"
    )
    if rescaled or preparation.across_metrics:
        raise _misfit(
            board, aggregate, f"{needs}, which rescaling or turning the scores has changed"
        )
    lowest = (means + tolerance).min()
    if not part.higher_better:
        if lowest < 0:
            raise _misfit(board, aggregate, f"{needs}, but some are negative, such as {lowest:.4g}")
        return zero_if_negligible(means, tolerance), None

    scores = board.scores.as_list
    highest = (scores.values - scores.tolerance).max()
    unnamed_share = direction_of(part.metric.name) is None and lowest >= 0 and highest <= 1
    if unnamed_share or (is_bounded(part.metric.name) and highest <= 100):
        ceiling = 1.0 if highest <= 1 else 100.0
        return zero_if_negligible(ceiling - means, tolerance), ceiling
    why = (
        f"{needs}, so it needs a loss that is never negative, or a bounded gain such as accuracy. "
        f"These scores are gains from {means.min():.4g} to {means.max():.4g}"
    )
    way_out = " If they are a negated loss, turn their sign." if means.max() <= 0 else ""
    raise _misfit(board, aggregate, why, way_out)


def _log_ratios(board: Board, errors: Floats, rival: Ints, alpha: float) -> Estimate:
    check_rivals(len(board.algorithms))
    each = board.dataset_means(alpha)._replace(value=errors)
    return error_ratios.log_ratio_estimates(each, rival, board.correlations())


def _skill(board: Board, alpha: float, baseline: int | None) -> Aggregated:
    errors, ceiling = _errors(board, "skill")
    if baseline is None:
        part = board.part
        raise ResultsError(
            Keyword("aggregate", "skill"),
            f" is the share of a baseline's error that is saved. Name one with scores"
            f"{part.where()} in ",
            Keyword("baseline"),
            f": {listing(part.all_algorithms.take(part.algorithms[board.algorithms]), 12)}.",
        )
    rival = np.full(errors.shape, baseline)
    ratios = error_ratios.clipped(error_ratios.log_ratios(errors, rival))
    if board.over_runs:
        mean = suite_mean(_log_ratios(board, errors, rival, alpha)._replace(value=ratios))
    else:
        mean = sample_mean(ratios)
    skill = error_ratios.skill(t_interval(mean, alpha))
    return Aggregated(skill, _STUDENT, higher_better=True, ceiling=ceiling)


def _improvability(board: Board, alpha: float, _: int | None) -> Aggregated:
    errors, ceiling = _errors(board, "improvability")
    rival = error_ratios.best_rival(errors)
    if board.over_runs:
        shares = error_ratios.suite_improvability(_log_ratios(board, errors, rival, alpha), alpha)
        return Aggregated(shares, _PROPAGATED, higher_better=False, ceiling=ceiling)
    each = error_ratios.improvability(error_ratios.log_ratios(errors, rival))
    shares = share_interval(sample_mean(each), alpha)
    return Aggregated(shares, WILSON, higher_better=False, ceiling=ceiling)


def refuse_one_dataset(board: Board, aggregate: str) -> None:
    if board.scores.n_datasets == 1:
        why = (
            "it counts who beats whom on each dataset, and one dataset gives the same numbers "
            "whatever the true gaps"
        )
        raise _misfit(board, aggregate, why)


def _misfit(board: Board, aggregate: str, why: str, *way_out: str | Keyword) -> ResultsError:
    return ResultsError(
        Keyword("aggregate", aggregate),
        f" does not fit {shown(board.part.metric.name)}{board.part.where()}: {why}.",
        *way_out,
        " Any scores fit ",
        Keyword("aggregate", "auto"),
        ".",
        remedies=[{"aggregate": "auto"}],
    )


AGGREGATES = {
    aggregate.procedure.name: aggregate
    for aggregate in (
        Aggregate(Procedure("mean", "mean"), _mean, on_own_scale=True),
        Aggregate(Procedure("median", "median"), _median, on_own_scale=True),
        Aggregate(Procedure("iqm", "interquartile mean", AGARWAL), _iqm, on_own_scale=True),
        Aggregate(Procedure("optimality_gap", "optimality gap", AGARWAL), _optimality_gap),
        Aggregate(Procedure("mean_rank", "mean rank"), _mean_rank, needs_rival=True, on_ranks=True),
        Aggregate(Procedure("win_rate", "win rate"), _win_rate, needs_rival=True, on_ranks=True),
        Aggregate(
            Procedure("elo", "Elo rating", ("Bradley and Terry 1952",)),
            _elo,
            needs_rival=True,
            anchored=True,
            on_ranks=True,
        ),
        Aggregate(Procedure("skill", "skill score"), _skill, anchored=True),
        Aggregate(Procedure("improvability", "improvability"), _improvability, needs_rival=True),
    )
}
