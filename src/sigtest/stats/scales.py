"""Whether the scores of several datasets are on one scale."""

import numpy as np

from sigtest.stats.arrays import Bools, Floats

SHARED_WITHIN = 10.0  # typical scores within this factor of each other are on one scale


def scales_differ(typical: Floats) -> Bools:
    """Whether the typical scores along the last axis are too far apart to share a scale."""
    differ: Bools = np.fmax.reduce(typical, -1) > SHARED_WITHIN * np.fmin.reduce(typical, -1)
    return differ
