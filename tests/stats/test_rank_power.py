import numpy as np
import pytest
from scipy import stats

from sigtest.stats.pairs.rank_power import rank_power
from sigtest.stats.pairs.signed_rank import wilcoxon
from tests.stats.samples import differences

# Each is centred where Wilcoxon's test sees no difference.
LAWS = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "heavy tails": lambda rng, shape: rng.standard_t(2, shape),
    "skewed": lambda rng, shape: rng.exponential(size=shape) - stats.gamma(2).median() / 2,
    "many scales": lambda rng, shape: rng.normal(size=shape) * 10 ** rng.uniform(-1, 1, shape),
}


def reached(samples, level=0.05):
    return np.mean(wilcoxon(differences(samples)).p_value < level)


@pytest.mark.parametrize("pilot", [12, 200])
@pytest.mark.parametrize("law", LAWS.values(), ids=LAWS)
def test_plans_from_a_pilot_reach_their_power_on_average(law, pilot):
    rng, powers = np.random.default_rng(0), []
    for _ in range(60):
        _, needed = rank_power(law(rng, pilot) + 0.5, 0.5, 0.05, 0.8)
        powers.append(reached(law(rng, (60, min(int(needed), 500))) + 0.5))
    assert 0.78 < np.mean(powers) < 0.96


@pytest.mark.parametrize(("level", "power"), [(0.05, 0.8), (0.05, 0.95), (0.001, 0.8), (1e-6, 0.5)])
@pytest.mark.parametrize("effect", [0.4, 1.0, 1.6, 2.5])
def test_plans_for_normal_differences_reach_their_power(effect, level, power):
    pilot = stats.zscore(stats.norm.ppf(np.linspace(0.04, 0.96, 12)), ddof=1)
    _, needed = rank_power(pilot, effect, level, power)
    samples = np.random.default_rng(0).normal(effect, 1, (2000, int(needed)))
    assert reached(samples, level) > power - 0.01


@pytest.mark.parametrize("n", [6, 7, 12, 80, 1500])
@pytest.mark.parametrize("law", LAWS.values(), ids=LAWS)
def test_the_detectable_difference_needs_the_units_at_hand(law, n):
    values = law(np.random.default_rng(n), n)
    detectable, _ = rank_power(values, None, 0.05, 0.8)
    assert 0.97 * n <= rank_power(values, detectable, 0.05, 0.8)[1] <= n
    assert rank_power(values, 0.99 * detectable, 0.05, 0.8)[1] > n


def test_a_sweep_on_very_different_scales_needs_few_units_but_more_than_the_fewest():
    values = np.geomspace(0.05, 5e4, 12)
    detectable, needed = rank_power(values, None, 0.05, 0.8)
    assert 6 < needed <= 12
    assert detectable < values.mean()


@pytest.mark.parametrize(
    "population",
    [
        np.repeat([1.0, -1.0, 0.0], [60, 30, 410]),
        np.geomspace(1e-3, 1e5, 200) * np.resize([1, 1, -1, 1], 200),
        stats.expon.ppf(np.linspace(0.001, 0.999, 300)) - 1.1,
    ],
)
def test_the_plan_for_the_observed_effect_holds_for_more_of_the_same(population):
    _, needed = rank_power(population, None, 0.05, 0.8)
    assert 0.78 < reached(np.random.default_rng(0).choice(population, (1000, int(needed)))) < 0.96


def test_ties_do_not_make_a_tiny_shift_look_easy():
    values = np.repeat([1.0, -1.0, 0.0], [50, 50, 900])
    _, needed = rank_power(values, 0.02, 0.05, 0.8)
    by_mcnemar = (1.96 + 0.84) ** 2 * 0.1 / 0.02**2
    assert by_mcnemar < needed < 1.25 * by_mcnemar


@pytest.mark.parametrize("difference", [None, 0.4])
def test_neither_the_order_of_the_pair_nor_the_unit_matters(difference):
    values = LAWS["skewed"](np.random.default_rng(1), 60) + 0.2
    detectable, needed = rank_power(values, difference, 0.05, 0.8)
    assert rank_power(-values, difference, 0.05, 0.8) == (detectable, needed)
    scaled = rank_power(values * 1e-170, difference and difference * 1e-170, 0.05, 0.8)
    assert scaled == pytest.approx((detectable * 1e-170, needed), rel=1e-4, abs=0)


def test_what_cannot_be_reached_is_infinite():
    values = np.array([-2.0, -1, 0, 1, 2])
    assert rank_power(values, None, 0.05, 0.8) == (np.inf, np.inf)
    assert rank_power(values, 1e-9, 0.05, 0.8)[1] == np.inf
    assert rank_power(np.zeros(9), None, 0.05, 0.8)[1] == np.inf


@pytest.mark.parametrize(("level", "fewest"), [(0.05, 6), (1 / 32, 7), (1e-6, 21)])
def test_no_plan_is_smaller_than_the_exact_test_needs(level, fewest):
    assert rank_power(np.array([-2.0, -1, 0, 1, 2]), 1e6, level, 0.8)[1] == fewest
