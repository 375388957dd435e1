"""The share of a rival's scores that a score is above (Brunner and Munzel 2000)."""

from typing import NamedTuple

import numpy as np

from sigtest.stats.arrays import Floats, Ints


class Ladder(NamedTuple):
    """Every score on a rung: keys follow each other, and within one, higher scores stand higher."""

    rung: Ints  # each score's
    bottom: Ints  # the first rung of its key
    top: Ints  # the first rung of the next key
    held: Ints  # owner · rungs + rung, in order

    def placements(self, scores: Ints, rival: Ints) -> Floats:
        """For each of these scores, among its rival's on that key, with ties as halves; or NaN."""
        rung, start = self.rung[scores], rival * len(self.rung)
        edges = self.bottom[scores], rung, rung + 1, self.top[scores]
        first, below, through, last = (self.held.searchsorted(start + edge) for edge in edges)
        with np.errstate(invalid="ignore"):
            return ((below + through) / 2 - first) / (last - first)


def ladder(scores: Floats, noise: Floats, key: Ints, owner: Ints) -> Ladder:
    """Scores that differ only by rounding noise share a rung."""
    order = np.lexsort((scores, key))
    ordered, slack = scores[order], noise[order]
    opens = np.diff(key[order], prepend=-1) > 0
    opens[1:] |= np.diff(ordered) > slack[1:] + slack[:-1]
    rung = np.empty_like(order)
    rung[order] = np.maximum.accumulate(np.arange(len(order)) * opens)
    counts = np.bincount(key)
    top = np.cumsum(counts)[key]
    return Ladder(rung, top - counts[key], top, np.sort(owner * len(rung) + rung))
