"""Whether an aggregate fits the scores of a board. Each refusal gives its reason."""

import numpy as np

from sigtest.columns.measures import direction_of, is_bounded
from sigtest.data.boards import Board
from sigtest.errors import Keyword, ResultsError
from sigtest.phrases import listing, shown
from sigtest.stats.arrays import Bools

_RAW_BEYOND = 10  # scores whose median size is above this are not on a scale where 1 is the target
_MOST_RIVALS = 3_200  # about as many as a table of all pairs may have


def refuse_right_or_wrong(board: Board) -> None:
    if board.kind.right_or_wrong:
        raise _misfit(
            board, "iqm", "its items are scored 0 or 1, and trimming those only distorts the mean"
        )


def refuse_raw_scores(board: Board) -> None:
    """The optimality gap needs scores on a scale where 1 is good enough."""
    way_out = " Give the scores that become 0 and 1 as a table in ", Keyword("normalize"), "."
    if not board.kind.higher_better:
        raise _misfit(
            board, "optimality_gap", "it is the shortfall from 1, but lower is better", way_out
        )
    if board.pool.experiment.prepared.record.normalized:
        return
    typical = np.median(np.abs(board.means), axis=(1, 2))
    if (raw := (typical > _RAW_BEYOND) | (board.means.min(axis=(1, 2)) > 1)).any():
        why = f"it needs scores where 1 is the target, but a typical one is {typical[raw][0]:.4g}"
        raise _misfit(board, "optimality_gap", why, way_out, raw)


def error_ceiling(board: Board, aggregate: str) -> float | None:
    """The perfect score, whose distance is a gain's error; None for a loss, which is one."""
    kind, record = board.kind, board.pool.experiment.prepared.record
    lowest = (board.means + board.noise).min(axis=(1, 2))
    needs = "it takes ratios of errors"
    rescaled = record.normalized and (kind.higher_better or record.normalized != "relative")
    if rescaled or record.across_metrics:
        raise _misfit(
            board, aggregate, f"{needs}, which rescaling or turning the scores has changed"
        )
    if not kind.higher_better:
        if (lowest < 0).any():
            why = f"{needs}, but some are negative, such as {lowest.min():.4g}"
            raise _misfit(board, aggregate, why, parts=lowest == lowest.min())
        return None
    share = kind.ceiling == 1 and direction_of(kind.measure) is None and (lowest >= 0).all()
    if share or (is_bounded(kind.measure) and np.isfinite(kind.ceiling)):
        return kind.ceiling
    why = (
        f"{needs}, so it needs a loss that is never negative, or a bounded gain such as accuracy. "
        f"These scores are gains from {board.means.min():.4g} to {board.means.max():.4g}"
    )
    negated = (" If they are a negated loss, turn their sign.",) if board.means.max() <= 0 else ()
    raise _misfit(board, aggregate, why, negated)


def refuse_too_many_rivals(board: Board) -> None:
    if board.kind.algorithms > _MOST_RIVALS:
        raise ResultsError(
            f"This aggregate weighs every pair of {board.kind.algorithms:,} algorithms, over the "
            f"limit of {_MOST_RIVALS:,}. Keep fewer with ",
            Keyword("algorithms"),
            ", or use ",
            Keyword("aggregate", "win_rate"),
            " with ",
            Keyword("over", "datasets"),
            ".",
            remedies=[{"aggregate": "win_rate", "over": "datasets"}],
        )


def require_baseline(board: Board) -> None:
    if board.kind.baseline < 0:
        experiment = board.pool.experiment
        own = experiment.lineup.algorithm[board.places[: board.kind.algorithms]]
        raise ResultsError(
            Keyword("aggregate", "skill"),
            f" is the share of a baseline's error that is saved. Name one with scores"
            f"{experiment.where(board.parts[0])} in ",
            Keyword("baseline"),
            f": {listing(experiment.algorithms.take(own), 12)}.",
        )


def _misfit(
    board: Board,
    aggregate: str,
    why: str,
    way_out: tuple[str | Keyword, ...] = (),
    parts: Bools | None = None,
) -> ResultsError:
    part = board.parts[0 if parts is None else parts.argmax()]
    return ResultsError(
        Keyword("aggregate", aggregate),
        f" does not fit {shown(board.kind.measure)}{board.pool.experiment.where(part)}: {why}.",
        *way_out,
        " Any scores fit ",
        Keyword("aggregate", "auto"),
        ".",
        remedies=[{"aggregate": "auto"}],
    )
