"""What the critical-difference diagram says: ranks, bars from the verdicts, and its caption."""

import math
from dataclasses import dataclass

import numpy as np

from sigtest.analysis.findings import Findings
from sigtest.analysis.pairs.matrix import square
from sigtest.display.values import enumerated, label, number
from sigtest.errors import ResultsError
from sigtest.phrases import counted
from sigtest.plots import captions
from sigtest.plots.fitting import brief
from sigtest.stats.arrays import Bools, Floats
from sigtest.stats.tied_groups import tied_groups


@dataclass(frozen=True)
class Content:
    """Algorithms are in the order of their mean ranks."""

    names: list[str]
    ranks: list[float]
    verdicts: Floats  # a square of 1, 0 and −1; NaN where a pair was not tested
    unranked: list[str]
    critical_difference: float | None
    method: str
    crowded: bool  # most items are ties, which draw every rank towards the middle

    def bars(self, shown: int) -> list[tuple[int, int]]:
        """The runs of ties among the first so many, less any end level with an outsider."""
        tied = (self.verdicts[:shown, :shown] == 0) | np.eye(shown, dtype=bool)
        level = np.isclose(np.diff(self.ranks[:shown]), 0, rtol=0, atol=1e-9)
        bars = set()
        for first, last in tied_groups(~tied):
            while first < last and first > 0 and level[first - 1]:
                first += 1
            while first < last and last < len(level) and level[last]:
                last -= 1
            if first < last:
                bars.add((first, last))
        return sorted(bars)

    def ends(self, shown: int) -> tuple[int, int]:
        """Of the scale: every rank, unless those shown would then crowd into a corner of it."""
        if shown == len(self.ranks) and not self.crowded:
            return 1, shown
        last = max(math.ceil(round(self.ranks[shown - 1], 9)), 2)
        return min(math.floor(round(self.ranks[0], 9)), last - 1), last

    def caption(self, shown: int) -> list[str]:
        unbarred = self.verdicts[:shown, :shown] == 0
        for first, last in self.bars(shown):
            unbarred[first : last + 1, first : last + 1] = False
        return [
            "A bar joins algorithms of which no two differ significantly.",
            *self._listed(unbarred, "tied with no bar", 5),
            self.method,
        ]

    def description(self) -> list[str]:
        """All that the picture shows, for a reader who cannot see it."""
        names, shown = self.names, len(self.names)
        ranks = (f"{n} {number(rank, 2).text}" for n, rank in zip(names, self.ranks, strict=True))
        bars = [
            f"One bar runs from {names[first]} to {names[last]}."
            for first, last in self.bars(shown)
        ]
        return [
            f"Mean ranks: {enumerated(ranks, shown)}.",
            *(bars or ["There is no bar."]),
            *self.caption(shown),
            *self.notices(shown),
        ]

    def notices(self, shown: int) -> list[str]:
        """What the picture would mislead without."""
        return [
            *captions.only_the_best(shown, len(self.names)),
            *self._listed(np.isnan(self.verdicts[:shown, :shown]), "not tested", 2),
            *captions.left_out(self.unranked),
        ]

    def _listed(self, holds: Bools, what: str, most: int) -> list[str]:
        names = brief(self.names[: len(holds)], 32)
        pairs = [f"{names[x]} vs {names[y]}" for x, y in np.argwhere(np.triu(holds, 1)).tolist()]
        if not pairs:
            return []
        return [f"{counted(len(pairs), 'pair')} {what}: {enumerated(pairs, most)}."]


def content_of(findings: Findings) -> Content:
    pairs, ranking = findings.pairs, findings.ranking
    if pairs["significance"].isna().all():
        raise ResultsError("No pair could be tested, so there is no diagram. See all_pairs().")
    design = findings.experiment.design
    has_rank = ranking["mean_rank"].notna()
    ranked = ranking[has_rank].sort_values(
        "mean_rank", key=lambda ranks: ranks.round(9), kind="stable"
    )
    return Content(
        names=list(map(label, ranked["algorithm"])),
        ranks=ranked["mean_rank"].tolist(),
        verdicts=square(pairs, "verdict", ranked["algorithm"].tolist()),
        unranked=list(map(label, ranking["algorithm"][~has_rank])),
        critical_difference=captions.method_of(pairs).critical_difference,
        method=captions.stated(pairs),
        crowded=design.unit == "item" and not design.across_datasets,
    )
