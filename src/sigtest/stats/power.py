"""The power of the paired t-test, solved for the difference or for the number of units."""

import numpy as np
from scipy import special

from sigtest.stats.arrays import Bools, Floats
from sigtest.stats.t_tests import standard_error

# Whatever the distribution, a unit is worth at least this much to Wilcoxon's test as to the
# t-test (Hodges and Lehmann 1956).
WILCOXON_EFFICIENCY = 108 / 125
_MOST_UNITS = 2.0**40


def _power(effect: Floats, n: Floats, ratio: Floats, level: float) -> Floats:
    """The chance of a significant result when the true mean is ``effect`` standard deviations."""
    shift = effect / standard_error(np.ones_like(n), n, ratio)
    df = np.minimum(n - 1, 1e6)
    critical = -special.stdtrit(df, level / 2)
    # t² is a noncentral F. Far beyond the critical value its series fails, and the power is 1.
    missed = special.ncfdtr(1, df, np.minimum(shift, 10 * critical + 10) ** 2, critical**2)
    return np.where(np.isnan(missed), 1.0, 1 - missed)


def detectable_effect(n: Floats, ratio: Floats, level: float, power: float) -> Floats:
    """The smallest true difference, in standard deviations, that n units find with this power."""
    (n, ratio), which = np.unique(np.stack([n, ratio]), axis=1, return_inverse=True)
    low, high = np.full(len(n), 1e-9), np.full(len(n), 1e9)
    for _ in range(45):
        middle = np.sqrt(low * high)
        enough = _power(middle, n, ratio, level) >= power
        low, high = np.where(enough, low, middle), np.where(enough, middle, high)
    return high[which.ravel()]


def units_needed(
    effect: Floats, ratio: Floats, efficiency: Floats, level: float, power: float
) -> Floats:
    """The fewest units that find this effect with this power; infinite where no number would."""

    def enough(n: Floats) -> Bools:
        return _power(effect, n * efficiency, ratio, level) >= power

    most = np.full(len(effect), _MOST_UNITS)
    possible = enough(most)
    low, high = np.ones(len(effect)), np.where(possible, most, 2.0)
    while (high - low > 1).any():
        middle = np.minimum(np.ceil(np.sqrt(low * high)), np.maximum(high - 1, 2))
        found = enough(middle)
        low, high = np.where(found, low, middle), np.where(found, middle, high)
    return np.where(possible, high, np.inf)
