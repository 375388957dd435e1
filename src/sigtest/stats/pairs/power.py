"""The power of a t-test on an estimate, solved for the difference or for the experiment's size."""

import numpy as np
from scipy import special

from sigtest.stats.arrays import Bools, Floats, quotient
from sigtest.stats.estimates import Estimate, growth_of
from sigtest.stats.student import t_quantile

MOST_UNITS = 2.0**40
_SERIES_UP_TO = 30.0


def _power(shift: Floats, df: Floats, alpha: float) -> Floats:
    """The chance of a significant result when the true difference is ``shift`` standard errors."""
    df = np.clip(df, 1.0, 1e6)
    critical = t_quantile(df, alpha)
    # t² is a noncentral F, whose series fails for a large shift. There the numerator hardly
    # varies, so a few nodes integrate over it.
    missed = special.ncfdtr(1, df, np.minimum(shift, _SERIES_UP_TO) ** 2, critical**2)
    power: Floats = 1 - np.nan_to_num(missed)
    if (far := shift > _SERIES_UP_TO).any():
        nodes, weights = np.polynomial.hermite_e.hermegauss(12)
        spread = (np.minimum(shift[far], 1e100) + nodes[:, None]) / critical[far]
        power[far] = weights @ special.chdtr(df[far], df[far] * spread**2) / weights.sum()
    return power


def detectable_difference(estimate: Estimate, alpha: float, power: float) -> Floats:
    """The smallest true difference that this experiment finds with this power."""
    df, which = np.unique(estimate.df, return_inverse=True)
    low, high = np.full(len(df), 1e-9), np.full(len(df), 1e30)
    for _ in range(48):
        middle = np.sqrt(low * high)
        enough = _power(middle, df, alpha) >= power
        low, high = np.where(enough, low, middle), np.where(enough, middle, high)
    difference: Floats = high[which] * estimate.standard_error
    return difference


@np.errstate(divide="ignore", invalid="ignore", over="ignore")
def size_needed(estimate: Estimate, difference: Floats, alpha: float, power: float) -> Floats:
    """The fewest units that find this difference with this power; infinite where none would."""
    growth = growth_of(estimate)

    def enough(per_group: Floats) -> Bools:
        n = per_group * growth.groups
        shrunk = growth.reducible_se * np.sqrt(growth.units / n)
        standard_error = np.maximum(np.hypot(shrunk, growth.irreducible_se), growth.floor_se)
        df = estimate.df * (n - growth.groups) / (growth.units - growth.groups)
        df = np.fmin(df, growth.irreducible_df * (standard_error / growth.irreducible_se) ** 4)
        return _power(quotient(np.abs(difference), standard_error), df, alpha) >= power

    most = np.full(len(difference), MOST_UNITS)
    possible = enough(most)
    low, high = np.ones(len(most)), np.where(possible, most, 2.0)
    while (high - low > 1).any():
        middle = np.minimum(np.ceil(np.sqrt(low * high)), np.maximum(high - 1, 2))
        reached = enough(middle)
        low, high = np.where(reached, low, middle), np.where(reached, middle, high)
    return np.where(possible, high * growth.groups, np.inf)
