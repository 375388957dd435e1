"""Which pairs to compare."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from sigtest.analysis.study import Study
from sigtest.errors import Keyword, ResultsError
from sigtest.phrases import shown
from sigtest.stats.arrays import Ints, places_in

MOST_ROWS = 5_000_000


class Pairs(NamedTuple):
    """A row for each comparison, in the order of the parts."""

    part: Ints
    x: Ints
    y: Ints
    named: list[int] | None = None  # the two algorithms, where one pair was asked for by name
    exhaustive: bool = False  # all pairs of each part

    def take(self, rows: Ints) -> "Pairs":
        return self._replace(part=self.part[rows], x=self.x[rows], y=self.y[rows])

    def labels(self, study: Study) -> dict[str, Any]:
        algorithms = study.experiment.algorithms
        return {"x": algorithms.take(self.x), "y": algorithms.take(self.y)}


def one_pair(study: Study, x: Hashable, y: Hashable) -> Pairs:
    a, b = study.code_of(x), study.code_of(y)
    if a == b:
        raise ResultsError(f"x and y are both {shown(x)}. Name two different algorithms.")
    part = np.arange(study.experiment.parts)
    return Pairs(part, np.full_like(part, a), np.full_like(part, b), named=[a, b])


def every_pair(study: Study) -> Pairs:
    lineup = study.experiment.lineup
    later = lineup.sizes[lineup.part] - 1 - lineup.position
    check_count(int(later.sum()))
    x = np.repeat(np.arange(len(later)), later)
    y = x + 1 + places_in(later)
    return Pairs(lineup.part[x], lineup.algorithm[x], lineup.algorithm[y], exhaustive=True)


def against(study: Study, baselines: Ints | int) -> Pairs:
    """Every other algorithm against a baseline, or against one for each part."""
    lineup = study.experiment.lineup
    baseline = np.broadcast_to(baselines, lineup.sizes.shape)[lineup.part]
    others = np.flatnonzero(lineup.algorithm != baseline)
    check_count(len(others))
    return Pairs(lineup.part[others], lineup.algorithm[others], baseline[others])


def pair_or_all(study: Study, x: Hashable | None, y: Hashable | None) -> Pairs:
    if (x is None) != (y is None):
        raise ResultsError("Name both x and y for one pair, or neither for all pairs.")
    return every_pair(study) if x is None else one_pair(study, x, y)


def check_count(rows: int) -> None:
    if not rows:
        raise ResultsError(
            "There is nothing to compare: it takes 2 algorithms with the same metric and in the "
            "same part. Check which column ",
            Keyword("algorithm"),
            " names.",
        )
    if rows > MOST_ROWS:
        raise ResultsError(
            f"That would be {rows:,} comparisons, over the limit of {MOST_ROWS:,}. Keep fewer "
            "parts, or fewer algorithms with ",
            Keyword("algorithms"),
            "; or in Python compare with one baseline using versus().",
        )
