"""The ranking, derived from all pairs so that the two cannot disagree."""

from functools import cache
from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis.catalogue import PAIR_TESTS
from sigtest.analysis.cells import each, records
from sigtest.analysis.own_scores import own_scores
from sigtest.analysis.pairs import every_pair
from sigtest.analysis.records import Method
from sigtest.analysis.rows import verdict_signs
from sigtest.analysis.study import Study
from sigtest.data.design import Design
from sigtest.stats.arrays import quotient
from sigtest.stats.groups import run_numbers
from sigtest.stats.noise import rounded


def ranking(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    """Best first within each part, from the rows of all pairs."""
    experiment, pairs = study.experiment, every_pair(study)
    lineup, scored = experiment.lineup, experiment.scored
    part, x, y = lineup.part, lineup.place(pairs.part, pairs.x), lineup.place(pairs.part, pairs.y)

    def total(for_x: Any, for_y: Any) -> Any:
        return np.bincount(x, for_x, len(part)) + np.bincount(y, for_y, len(part))

    # Two algorithms that never met are level; one with no score at all is nobody's rival.
    better, level, worse = (rows[name].to_numpy() for name in ("wins", "ties", "losses"))
    lead, rivals = quotient(better - worse, 2 * (better + level + worse)), scored[x] & scored[y]
    mean_rank = np.where(scored, 1 + total((0.5 - lead) * rivals, (0.5 + lead) * rivals), np.nan)
    verdict = verdict_signs(rows)
    won, tied, lost = verdict > 0, verdict == 0, verdict < 0
    wins, ties, losses = (
        total(a, b).astype(np.int64) for a, b in ((won, lost), (tied, tied), (lost, won))
    )

    own, sign = (
        own_scores(experiment, PAIR_TESTS.get(study.options["test"])),
        np.where(experiment.higher_better[part], -1, 1),
    )
    by_mean = np.bincount(pairs.part, ~each(rows["method"], _follows_mean), experiment.parts) == 0
    gaps = np.nan_to_num(rows["diff_mean"].to_numpy())
    behind = np.where(by_mean[part], sign * rounded(total(gaps, -gaps)), 0.0)
    order = np.lexsort((sign * rounded(own.mean), mean_rank.round(9), behind, ~scored, part))

    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    ends = np.where(scored[order], (lineup.first + lineup.sizes)[part], np.arange(len(part)))
    first, last = run_numbers(place[x[won | lost]], place[y[won | lost]], ends)
    before = first[lineup.first][part]
    columns = {
        "algorithm": experiment.algorithms.take(lineup.algorithm),
        "mean_rank": mean_rank,
        "mean": own.mean,
        "std": own.std,
        "n": own.n,
        "wins": wins,
        "ties": ties,
        "losses": losses,
        "rank_best": 1 + losses,
        "rank_worst": lineup.sizes[part] - wins,
    }
    letters = records(_letters, first=first - before, last=last - before)
    return study.frame(
        part, {name: values[order] for name, values in columns.items()} | {"groups": letters}
    )


def _follows_mean(method: Method) -> bool:
    """Verdicts on runs, items and suites are about means, which mean ranks can go against."""
    return method.design in (Design.RUNS, Design.ITEMS, Design.SUITE) and not method.on_ranks


def _letters(first: int, last: int) -> str:
    return ",".join(map(_letter, range(first, last + 1)))


@cache
def _letter(number: int) -> str:
    """a to z, then aa, ab…"""
    return (_letter(number // 26 - 1) if number >= 26 else "") + ascii_lowercase[number % 26]
