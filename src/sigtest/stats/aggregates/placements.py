"""Placements: the share of a rival's scores that a score is above (Brunner and Munzel 2000)."""

import numpy as np

from sigtest.stats.arrays import Floats, Ints


class Placements:
    """Scores ranked once, so that any of them can be placed among any algorithm's.

    The arguments have a value for each score. Only scores of the same ``block`` are compared.
    """

    def __init__(self, scores: Floats, tolerance: Floats, block: Ints, algorithm: Ints) -> None:
        order = np.lexsort((scores, block))
        allowed = tolerance[order]
        is_new = np.diff(block[order], prepend=-1) > 0
        is_new[1:] |= np.diff(scores[order]) > allowed[1:] + allowed[:-1]
        # Ranks run on from one block to the next, and tied scores share their lowest rank.
        self._rank = np.empty_like(order)
        self._rank[order] = np.maximum.accumulate(np.arange(len(order)) * is_new)
        sizes = np.bincount(block)
        self._block_end = np.cumsum(sizes)[block]
        self._block_start = self._block_end - sizes[block]
        self._by_algorithm = np.sort(algorithm * len(order) + self._rank)

    @np.errstate(invalid="ignore")
    def among(self, scores: Ints, rival: Ints) -> Floats:
        """The placement of the scores at these positions, each among its own rival's.

        Ties count as halves. The placement is NaN where the rival has no score in that block.
        """
        rank = self._rank[scores]
        offset = rival * len(self._rank)
        first, below, not_above, last = (
            self._by_algorithm.searchsorted(offset + edge)
            for edge in (self._block_start[scores], rank, rank + 1, self._block_end[scores])
        )
        shares: Floats = ((below + not_above) / 2 - first) / (last - first)
        return shares
