"""The sides of a test, and the step from p-values to verdicts.

``side`` is 0 for a two-sided test, 1 for "x − y is greater than 0", and −1 for "less than 0".
"""

import numpy as np

from sigtest.stats.arrays import Bools, Floats, Ints
from sigtest.stats.tolerance import DOUBLE_PRECISION


def tails_of(side: int) -> int:
    """How many tails a p-value counts."""
    return 1 if side else 2


def toward(statistic: Floats, side: int) -> Floats:
    """How far a statistic lies in the direction that is tested."""
    return side * statistic if side else np.abs(statistic)


def significant(p: Floats | float, alpha: float) -> Bools:
    """Whether p is strictly below alpha. A product such as 3 × (0.05 / 3) is not below 0.05."""
    return np.less(p, alpha * (1 - DOUBLE_PRECISION))


def verdicts(p: Floats, direction: Floats, alpha: float, higher_better: Bools | bool) -> Ints:
    """1 where x wins, −1 where it loses, else 0."""
    side = (direction > 0).astype(np.int8) - (direction < 0)
    return np.where(higher_better, side, -side) * significant(p, alpha)
