"""From p-values to verdicts."""

import numpy as np

from sigtest.stats.arrays import Bools, Floats, Ints
from sigtest.stats.noise import DOUBLE_PRECISION


def significant(p: Floats, level: float) -> Bools:
    """Strictly below the level. A product such as 3 × (0.05 / 3) is at the level, not below it."""
    return p < level * (1 - DOUBLE_PRECISION)


def verdicts(p: Floats, direction: Floats, level: float, higher_better: Bools | bool) -> Ints:
    """1 where x wins, −1 where it loses, else 0."""
    side = (direction > 0).astype(np.int8) - (direction < 0)
    return np.where(higher_better, side, -side) * significant(p, level)
