"""The power of Wilcoxon's test, planned from the ranks.

The test responds to the chance that two differences add up to more than 0 (Noether 1987). That
chance is turned into the *effect*, in standard deviations, of the normal law that shares it.
"""

import math

import numpy as np
from scipy import special

from sigtest.stats.arrays import Floats, quotient
from sigtest.stats.differences import mean_and_std
from sigtest.stats.pairs.hodges_lehmann import partners_up_to, walsh_median
from sigtest.stats.pairs.power import MOST_UNITS
from sigtest.stats.student import normal_quantile

# Whatever the distribution, a unit is worth at least this much to Wilcoxon's test as to the
# t-test (Hodges and Lehmann 1956).
_EFFICIENCY = 108 / 125
_MARGIN_IN_ERRORS = 1.5  # standard errors by which the ranks must contradict the normal law


def rank_power(
    values: Floats, difference: float | None, alpha: float, power: float
) -> tuple[float, float]:
    """The shift that these differences detect, and the number of units that ``difference`` needs.

    With no ``difference`` the plan is for the effect as observed. Either number may be infinite.
    """
    n, spread = len(values), _Spread(values)
    as_observed = _units_as_observed(values, alpha, power)
    detectable = spread.shift_for(_effect_needed(n, alpha, power))
    if as_observed <= n and spread.centre > 0:
        # Shifts are planned with more caution, which must not deny what the units already show.
        detectable = min(detectable, spread.centre)
    if difference is None:
        return detectable, as_observed
    needed = _units_needed(spread.effect_of(abs(difference)), alpha, power)
    return detectable, float(min(needed, n) if abs(difference) >= detectable else needed)


def _units_as_observed(values: Floats, alpha: float, power: float) -> float:
    nonzero = np.sort(values[values != 0])
    if len(nonzero) == 0:
        return math.inf
    # The test drops zeros, so they only add to the units that must be collected.
    needed = _units_needed(_observed_effect(nonzero), alpha, power)
    return float(np.ceil(needed * len(values) / len(nonzero)))


def _effect(lead: float) -> float:
    """The effect at which positive sums of two outnumber negative ones by this share of all."""
    return float(special.erfinv(lead))


def _share_up_to(ordered: Floats, average: float) -> float:
    """The share of all ordered pairs of values whose average is at most this."""
    return float(partners_up_to(ordered, 2 * average).sum() / len(ordered) ** 2)


def _observed_effect(ordered: Floats) -> float:
    n = len(ordered)
    # Sizes that differ only by rounding are tied in the test, and so cancel here.
    sizes = np.abs(ordered)
    positive = ordered.searchsorted(-ordered + 1e-9 * sizes, "right")
    negative = ordered.searchsorted(-ordered - 1e-9 * sizes, "left")
    lead = abs(int((n - positive - negative).sum())) / n**2
    # Add one unit that favours neither side: a short run of wins does not promise a sweep.
    return _effect(lead * n / (n + 1))


class _Spread:
    """The differences around their Hodges–Lehmann centre, signed so that it is not negative."""

    def __init__(self, values: Floats) -> None:
        centre = walsh_median(np.sort(values))
        turned = (centre or values[np.argmax(values != 0)]) < 0
        self.centre = abs(centre)
        self.residuals = np.sort(centre - values if turned else values - centre)
        self.std = float(mean_and_std(values[None])[1][0])

    def effect_of(self, shift: float) -> float:
        """The shift divided by the standard deviation, kept within what the ranks allow."""
        if shift == 0:
            return 0.0
        n, allowed = len(self.residuals), 1e-6 * shift
        negative = _share_up_to(self.residuals, -shift)
        # Ties at the centre would all turn positive under any shift, however small. Real scores
        # move in steps, so those ties are no evidence of power.
        least = 2 * (min(_share_up_to(self.residuals, -allowed), 0.5) - negative)
        most = 1 - 2 * negative
        normal = float(quotient(np.array(shift), self.std))
        return min(
            max(normal, _effect(_bound(least, n, -_MARGIN_IN_ERRORS))),
            _effect(_bound(most, n, _MARGIN_IN_ERRORS)),
        )

    def shift_for(self, effect: float) -> float:
        """The smallest shift with this effect."""
        if math.isinf(effect) or self.std == 0:
            return math.inf if math.isinf(effect) else 0.0
        high = max(2 * effect * self.std, -2 * float(self.residuals[0]))
        low = high * 2.0**-64
        for _ in range(24):
            middle = math.sqrt(low) * math.sqrt(high)
            low, high = (low, middle) if self.effect_of(middle) >= effect else (middle, high)
        return high


def _bound(share: float, n: int, z: float) -> float:
    """Wilson's bound for a share of the pairs of n units."""
    share = max(share, 0.0)
    # Pairs that share a unit are related: a rare kind counts as if pairs were independent, and a
    # common one as if there were only the units.
    weight = z**2 * (share / n + 2 / n**2)
    reach = math.copysign(math.sqrt(weight * share * (1 - share) + weight**2 / 4), z)
    return min(max((share + weight / 2 + reach) / (1 + weight), 0.0), 1.0)


def _fewest(alpha: float) -> int:
    """n differences of one sign give the smallest p, 2^(1 − n)."""
    return math.floor(1 - math.log2(alpha)) + 1


def _effect_needed(n: int, alpha: float, power: float) -> float:
    """Guenther's (1981) formula for the t-test, with n reduced by Wilcoxon's efficiency."""
    if n < _fewest(alpha):
        return math.inf
    if n == _fewest(alpha):
        # Only a clean sweep is significant.
        return float(special.ndtri(power ** (1 / n)))
    critical = normal_quantile(alpha)
    return float((critical + special.ndtri(power)) / math.sqrt(_EFFICIENCY * n - critical**2 / 2))


def _units_needed(effect: float, alpha: float, power: float) -> float:
    """The inverse of `_effect_needed`."""
    fewest = _fewest(alpha)
    if effect >= _effect_needed(fewest, alpha, power):
        return fewest
    critical = normal_quantile(alpha)
    reach = critical + special.ndtri(power)
    if effect * math.sqrt(MOST_UNITS) <= reach:
        return math.inf
    return max(math.ceil(((reach / effect) ** 2 + critical**2 / 2) / _EFFICIENCY), fewest + 1)
