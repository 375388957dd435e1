"""The side of a test: 0 for two sides, 1 for "x − y is greater than 0", and −1 for "less"."""

import numpy as np

from sigtest.stats.arrays import Floats


def tails_of(side: int) -> int:
    """How many tails a p-value counts."""
    return 1 if side else 2


def toward(statistic: Floats, side: int) -> Floats:
    """How far a statistic lies in the direction that is tested."""
    return side * statistic if side else np.abs(statistic)
