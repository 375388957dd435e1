"""Groups of neighbours in a ranking within which no two algorithms differ significantly.

They are the bars of a critical-difference diagram, and the letters of a compact letter display.
"""

import numpy as np

from sigtest.stats.arrays import Bools


def tied_groups(differ: Bools) -> list[tuple[int, int]]:
    """The first and last position of each group that no neighbour could join.

    ``differ`` is a symmetric square, in the order of the ranking, that marks the pairs that differ.
    """
    k = len(differ)
    if not k:
        return []
    # A group that starts at some position must stop before anyone who differs from a member.
    later = np.triu(differ, 1)
    first_to_differ = np.where(later.any(axis=1), later.argmax(axis=1), k)
    stop = np.minimum.accumulate(first_to_differ[::-1])[::-1]
    starts = np.flatnonzero(np.diff(stop, prepend=0) > 0)
    return list(zip(starts.tolist(), (stop[starts] - 1).tolist(), strict=True))
