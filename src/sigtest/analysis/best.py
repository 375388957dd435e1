"""Which algorithm to use: who could be best, who is good enough, and which of those is cheapest."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sigtest.analysis.cells import notes, shared
from sigtest.analysis.comparisons import cautious_p, examine_pairs
from sigtest.analysis.examined import Examined
from sigtest.analysis.own_scores import own_scores
from sigtest.analysis.pairs import Pairs, check_count, every_pair
from sigtest.analysis.records import Note
from sigtest.analysis.study import Study
from sigtest.data import gaps
from sigtest.errors import Keyword, ResultsError
from sigtest.options import Amount
from sigtest.phrases import listing
from sigtest.stats import student
from sigtest.stats.arguments import is_number
from sigtest.stats.arrays import Bools, Floats, Ints
from sigtest.stats.noise import rounded
from sigtest.stats.verdicts import significant


class _Claims(NamedTuple):
    """For every ordered pair, the one-sided test that ``rival`` is better than ``own``."""

    examined: Examined
    rival: Ints  # places in the lineup
    own: Ints
    rivals: Ints  # how many each part's algorithms have
    size: int  # of the lineup


def best(study: Study, margin: Amount | None = None, cost: Any = None) -> pd.DataFrame:
    """A row for each algorithm, the leader first."""
    if cost is not None and margin is None:
        raise ResultsError(
            Keyword("cost"),
            " needs ",
            Keyword("margin"),
            ": how much of the score you would give up for a cheaper algorithm, such as 0.01.",
        )
    experiment, lineup = study.experiment, study.experiment.lineup
    part, scored, places = lineup.part, experiment.scored, np.arange(len(lineup.part))
    margins = (
        np.full(experiment.parts, np.nan) if margin is None else study.amounts("margin", margin)
    )
    costs, claims = _costs(study, cost), _claims(study, rescale=margin is None)
    p, behind = _p_values(claims), _behind(claims)
    possible = ~significant(p, study.level)
    leads = (
        places == np.lexsort((behind, ~possible, np.isnan(p), ~scored, part))[lineup.first][part]
    )
    row = _rows_against(claims, leads)
    shortfall, high = (np.where(leads, 0.0, values) for values in _shortfalls(claims, row))
    failed = gaps.has_failed_runs(experiment) & (study.options["missing"] == "auto")
    good = (leads & scored) | ((high < margins[part]) & ~failed)
    by_cost = np.lexsort((behind, ~leads, np.nan_to_num(costs, nan=np.inf), ~good, part))
    examined = claims.examined
    relative = np.bincount(examined.pairs.part, examined.relative, experiment.parts) > 0
    of_pairs = examined.common_notes() | ({} if margin is None else examined.mixed_scales())
    conditions = {note: holds[row] & (row >= 0) for note, holds in of_pairs.items()}
    conditions[Note.TOO_FEW_SHARED] |= row < 0
    table = {
        "algorithm": experiment.algorithms.take(lineup.algorithm),
        "mean": own_scores(experiment, relative=relative).mean,
        "could_be_best": pd.arrays.BooleanArray(possible & scored, np.isnan(p) & scored),
        "p_value": p,
        "shortfall": shortfall,
        "shortfall_high": high,
        "good_enough": pd.arrays.BooleanArray(good, np.isnan(margins[part])),
        "cost": costs,
        "recommended": (places == by_cost[lineup.first][part]) & scored,
        "method": shared([*_methods(claims, margins).to_numpy(), None], row),
        "note": notes(len(part), {**conditions, Note.HAS_FAILED_RUNS: failed}),
    }
    order = np.lexsort((behind, ~scored, ~leads, part))
    return study.frame(part, {name: values[order] for name, values in table.items()})


def _claims(study: Study, *, rescale: bool) -> _Claims:
    experiment, lineup = study.experiment, study.experiment.lineup
    pairs, higher_better = _both_orders(every_pair(study)), experiment.higher_better
    rivals = np.maximum(np.bincount(lineup.part, experiment.scored).astype(np.int64) - 1, 1)
    examined = examine_pairs(
        study.asking(interval=None),
        pairs,
        side=1,
        family=lambda _: rivals[pairs.part],
        rescales=lambda _: rescale,
    )
    # Each row claims that x is larger, which speaks against y for a gain and against x for a loss.
    x, y = lineup.place(pairs.part, pairs.x), lineup.place(pairs.part, pairs.y)
    rival, own = np.where(higher_better[pairs.part], (x, y), (y, x))
    return _Claims(examined, rival, own, rivals, len(lineup.part))


def _p_values(claims: _Claims) -> Floats:
    """Only one algorithm is truly best, so only its own rivals need correcting for."""
    examined = claims.examined
    p = np.full(claims.size, np.nan)
    corrected = cautious_p(examined.columns) * claims.rivals[examined.pairs.part]
    np.fmin.at(p, claims.own, np.minimum(corrected, 1.0))
    return p


def _behind(claims: _Claims) -> Floats:
    """Each algorithm's total gap to its rivals. Unlike its mean, missing runs do not move that."""
    columns, size = claims.examined.columns, claims.size
    leads = np.where(columns["guarded"], columns["guarded_mean"], columns["diff_mean"])
    return rounded(
        np.bincount(claims.own, np.where(claims.examined.tested, leads, 0.0), size).astype(
            np.float64
        )
    )


def _rows_against(claims: _Claims, leads: Bools) -> Ints:
    """Each algorithm's comparison with its leader; for the leader, one with any rival."""
    row, tested = np.full(len(leads), -1), claims.examined.tested
    for preferred in (np.ones_like(tested), tested, leads[claims.rival]):
        row[claims.own[preferred]] = np.flatnonzero(preferred)
    return row


def _shortfalls(claims: _Claims, row: Ints) -> tuple[Floats, Floats]:
    """The gaps in these rows, and their one-sided upper bounds."""
    examined = claims.examined
    gap, error, df, units = (
        examined.columns[name][row] for name in ("diff_mean", "error", "df", "units")
    )
    level = examined.study.level / claims.rivals[examined.pairs.part[row]]
    # A constant gap has no interval, but enough equal draws bound it all the same.
    constant = np.where(student.chance_of_equal_draws(units) < level, 0.0, np.nan)
    return gap, gap + np.where(error == 0, constant, student.half_width(gap, error, df, level))


def _methods(claims: _Claims, margins: Floats) -> "pd.Index[Any]":
    examined = claims.examined
    part = examined.pairs.part
    return examined.methods(
        lambda _, margin, **facts: {**facts, "margin": None if np.isnan(margin) else margin},
        margin=margins[part],
        rivals=claims.rivals[part],
        higher_better=examined.study.experiment.higher_better[part],
    )


def _both_orders(pairs: Pairs) -> Pairs:
    check_count(2 * len(pairs.part))
    both = np.stack([pairs.x, pairs.y], axis=-1)
    return Pairs(np.repeat(pairs.part, 2), both.ravel(), both[:, ::-1].ravel())


def _costs(study: Study, cost: Hashable | Mapping[Any, float] | None) -> Floats:
    """For each algorithm of the lineup: as mapped, or the mean of a column over its rows."""
    experiment, lineup = study.experiment, study.experiment.lineup
    if cost is None:
        return np.full(len(lineup.part), np.nan)
    if isinstance(cost, Mapping | pd.Series):
        stated = [cost.get(name) for name in experiment.algorithms]
        costs = np.array([value if is_number(value) else np.nan for value in stated], float)[
            lineup.algorithm
        ]
    else:
        costs = gaps.means_by_algorithm(experiment, experiment.results.numbers(cost, "cost"))
    if len(unknown := np.unique(lineup.algorithm[np.isnan(costs) & experiment.scored])):
        raise ResultsError(
            Keyword("cost"),
            f" has no number for {listing(experiment.algorithms.take(unknown))}. Give each "
            "algorithm a cost, or choose among the others with ",
            Keyword("algorithms"),
            ".",
        )
    return costs
