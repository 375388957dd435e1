"""The ranking, derived from all pairs so that the two cannot disagree."""

from dataclasses import dataclass
from functools import cache
from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis.comparisons import Comparisons
from sigtest.analysis.study import Study
from sigtest.analysis.text_columns import texts
from sigtest.stats.arrays import Bools, Ints, quotient


@dataclass(frozen=True)
class Ranking:
    """A row for each entry, best first within each part."""

    study: Study
    algorithm: Ints
    columns: dict[str, Any]
    # The first and last group of each row, counted within its part; none where last < first.
    first_group: Ints
    last_group: Ints

    def frame(self) -> pd.DataFrame:
        aligned = self.study.aligned
        labels = {"algorithm": aligned.algorithms.take(self.algorithm)}
        return self.study.frame(aligned.entry_part, labels | self.columns)


def rank_algorithms(found: Comparisons) -> Ranking:
    study, pairs, rows = found.plan.study, found.pairs, found.columns
    aligned = study.aligned
    part, first = aligned.entry_part, aligned.first_entry[pairs.part]
    x, y = first + pairs.x_slot, first + pairs.y_slot

    def total(for_x: Any, for_y: Any) -> Any:
        return np.bincount(x, for_x, len(part)) + np.bincount(y, for_y, len(part))

    mean, std, n, _ = found.units.summary()
    # Two algorithms that never met are level; one with no score at all is nobody's rival.
    scored = found.units.totals[aligned.entry_slot, part] > 0
    lead, rivals = quotient(rows["wins"] - rows["losses"], 2 * rows["units"]), scored[x] & scored[y]
    mean_rank = np.where(scored, 1 + total((0.5 - lead) * rivals, (0.5 + lead) * rivals), np.nan)
    won, lost, tied = found.verdict > 0, found.verdict < 0, found.tested & (found.verdict == 0)
    wins, ties, losses = (
        total(a, b).astype(np.int64) for a, b in ((won, lost), (tied, tied), (lost, won))
    )

    # Rounding keeps the order of level algorithms from hanging on the last bit of a sum.
    loss = np.where(study.higher_better[part], -mean, mean)
    fraction, exponent = np.frexp(loss)
    order = np.lexsort((np.ldexp(fraction.round(12), exponent), mean_rank.round(9), part))
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    ends = (aligned.first_entry + aligned.entrants)[part]
    first_group, last_group = _groups(
        place[x[won | lost]], place[y[won | lost]], scored[order], ends
    )
    before = first_group[aligned.first_entry][part]
    first_group, last_group = first_group - before, last_group - before

    columns = {
        "mean_rank": mean_rank,
        "mean": mean,
        "std": std,
        "n": n,
        "wins": wins,
        "ties": ties,
        "losses": losses,
        "rank_best": 1 + losses,
        "rank_worst": aligned.entrants[part] - wins,
    }
    ordered = {name: values[order] for name, values in columns.items()}
    spans = zip(first_group.tolist(), last_group.tolist(), strict=True)
    ordered["groups"] = texts([_letters(*span) for span in spans], np.arange(len(order)))
    return Ranking(study, aligned.entry_algorithm[order], ordered, first_group, last_group)


def _groups(a: Ints, b: Ints, scored: Bools, ends: Ints) -> tuple[Ints, Ints]:
    """Each place's first and last longest run within which no two places a and b differ."""
    places = np.arange(len(ends))
    stop = np.where(scored, ends, places)
    np.minimum.at(stop, np.minimum(a, b), np.maximum(a, b))
    stop = np.minimum.accumulate(stop[::-1])[::-1]
    opens = np.flatnonzero(scored & (np.diff(stop, prepend=0) > 0))
    first = np.searchsorted(stop[opens], places, side="right")
    return first, np.searchsorted(opens, places, side="right") - 1


def _letters(first: int, last: int) -> str:
    return ",".join(map(_letter, range(first, last + 1)))


@cache
def _letter(number: int) -> str:
    """a to z, then aa, ab…"""
    return (_letter(number // 26 - 1) if number >= 26 else "") + ascii_lowercase[number % 26]
