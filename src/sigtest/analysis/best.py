"""Which algorithm to use: who could be best, who is good enough, and which of those is cheapest."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis.cells import notes, shared
from sigtest.analysis.comparisons import cautious_p, examine_pairs
from sigtest.analysis.own_scores import own_scores, rounded
from sigtest.analysis.pairs import Pairs, every_pair
from sigtest.analysis.records import Note
from sigtest.analysis.study import Study
from sigtest.data import gaps
from sigtest.errors import Keyword, ResultsError
from sigtest.options import Amount
from sigtest.phrases import listing
from sigtest.stats import student
from sigtest.stats.arguments import is_number
from sigtest.stats.arrays import Floats
from sigtest.stats.verdicts import significant


def best(study: Study, margin: Amount | None = None, cost: Any = None) -> pd.DataFrame:
    if cost is not None and margin is None:
        raise ResultsError(
            Keyword("cost"),
            " needs ",
            Keyword("margin"),
            ": how much of the score you would give up for a cheaper algorithm, such as 0.01.",
        )
    experiment, lineup = study.experiment, study.experiment.lineup
    part, size = lineup.part, len(lineup.part)
    margins = (
        np.full(experiment.parts, np.nan) if margin is None else study.amounts("margin", margin)
    )
    sign, costs = np.where(experiment.higher_better, 1, -1), _costs(study, cost)
    rivals = np.maximum(np.bincount(part, experiment.scored).astype(np.int64) - 1, 1)

    pairs = _both_orders(every_pair(study))
    examined = examine_pairs(
        study.asking(interval=None),
        pairs,
        side=1,
        family=lambda _: rivals[pairs.part],
        rescales=lambda _: margin is None,
    )
    columns = examined.columns
    # Each row claims that x is larger, which speaks against y for a gain and against x for a loss.
    x, y = lineup.place(pairs.part, pairs.x), lineup.place(pairs.part, pairs.y)
    rival, own = np.where(sign[pairs.part] > 0, (x, y), (y, x))
    p = np.full(size, np.nan)
    np.fmin.at(p, own, np.minimum(cautious_p(columns) * rivals[pairs.part], 1.0))
    possible = ~significant(p, study.level)

    gaps_in_mean = np.where(columns["guarded"], columns["guarded_mean"], columns["diff_mean"])
    behind = rounded(np.bincount(own, np.nan_to_num(gaps_in_mean), size).astype(float))
    leader = np.lexsort((behind, ~possible, np.isnan(p), ~experiment.scored, part))[lineup.first]
    leads = np.arange(size) == leader[part]

    # An algorithm's row is its comparison with the leader; the leader's is that with any rival.
    row = np.full(size, -1)
    row[own[examined.tested]] = np.flatnonzero(examined.tested)
    row[own[leads[rival] | (row[own] < 0)]] = np.flatnonzero(leads[rival] | (row[own] < 0))
    row[own[leads[rival]]] = np.flatnonzero(leads[rival])
    shortfall, error, df = (columns[name][row] for name in ("diff_mean", "error", "df"))
    reach = student.half_width(shortfall, error, df, study.level / rivals[part])
    # A constant shortfall has no interval, but enough equal draws bound it all the same.
    settled = significant(
        student.chance_of_equal_draws(columns["units"][row]) * rivals[part], study.level
    )
    reach = np.where(error == 0, np.where(settled, 0.0, np.nan), reach)
    shortfall, high = np.where(leads, 0.0, shortfall), np.where(leads, 0.0, shortfall + reach)

    failed = gaps.has_failed_runs(experiment) & (study.options["missing"] == "auto")
    good = leads | ((high < margins[part]) & ~failed)
    chosen = np.lexsort((behind, ~leads, np.nan_to_num(costs, nan=np.inf), ~good, part))[
        lineup.first
    ]
    relative = np.bincount(pairs.part, examined.relative, experiment.parts) > 0
    methods = examined.methods(
        lambda _, margin, **facts: {**facts, "margin": None if np.isnan(margin) else margin},
        margin=margins[pairs.part],
        rivals=rivals[pairs.part],
        higher_better=experiment.higher_better[pairs.part],
    )
    conditions = {note: holds[row] for note, holds in examined.common_notes().items()}
    conditions[Note.TOO_FEW_SHARED] |= row < 0
    conditions[Note.HAS_FAILED_RUNS] = failed
    table = {
        "algorithm": experiment.algorithms.take(lineup.algorithm),
        "mean": own_scores(experiment, relative=relative).mean,
        "could_be_best": pd.arrays.BooleanArray(
            possible & experiment.scored, np.isnan(p) & experiment.scored
        ),
        "p_value": p,
        "shortfall": shortfall,
        "shortfall_high": high,
        "good_enough": pd.arrays.BooleanArray(good, np.isnan(margins[part])),
        "cost": costs,
        "recommended": (np.arange(size) == chosen[part]) & experiment.scored,
        "method": shared(methods, row),
        "note": notes(size, conditions),
    }
    order = np.lexsort((behind, ~experiment.scored, ~leads, part))
    return study.frame(part, {name: values[order] for name, values in table.items()})


def _both_orders(pairs: Pairs) -> Pairs:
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
