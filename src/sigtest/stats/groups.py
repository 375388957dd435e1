"""Runs of neighbours in a ranking within which no two algorithms differ."""

import numpy as np

from sigtest.stats.arrays import Bools, Ints


def run_numbers(a: Ints, b: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """The first and last longest run that each place belongs to; none where last < first.

    The places ``a`` and ``b`` differ, pair by pair. No run from a place reaches its ``ends``.
    """
    places, stop = np.arange(len(ends)), ends.copy()
    np.minimum.at(stop, np.minimum(a, b), np.maximum(a, b))
    stop = np.minimum.accumulate(stop[::-1])[::-1]
    opens = np.flatnonzero((stop > places) & (np.diff(stop, prepend=0) > 0))
    first = np.searchsorted(stop[opens], places, side="right")
    return first, np.searchsorted(opens, places, side="right") - 1


def longest_runs(differ: Bools) -> list[tuple[int, int]]:
    """The first and last place of each longest run, from a square of the pairs that differ."""
    a, b = np.nonzero(differ)
    first, last = run_numbers(a, b, np.full(len(differ), len(differ)))
    runs = np.arange(last.max(initial=-1) + 1)
    starts, stops = np.searchsorted(last, runs), np.searchsorted(first, runs, side="right") - 1
    return list(zip(starts.tolist(), stops.tolist(), strict=True))
