import tracemalloc

import numpy as np
import pytest
from scipy import stats

from sigtest.stats.pairs.hodges_lehmann import hodges_lehmann
from sigtest.stats.pairs.signed_rank import wilcoxon
from tests.stats.samples import differences, rounded_differences


def walsh(values):
    return (np.add.outer(values, values) / 2)[np.triu_indices(len(values))]


@pytest.mark.parametrize(("side", "alternative"), [(0, "two-sided"), (1, "greater"), (-1, "less")])
@pytest.mark.parametrize("n", [6, 8, 23, 50, 51, 130, 700])
def test_each_end_is_where_scipys_test_changes_its_mind(n, side, alternative):
    values = np.random.default_rng(n).standard_t(3, n) + 0.3
    [median], [low], [high] = hodges_lehmann(differences(values), 0.05, side)

    def rejects(shift):
        method = "exact" if n <= 50 else "approx"
        return stats.wilcoxon(values - shift, alternative=alternative, method=method).pvalue < 0.05

    assert median == pytest.approx(np.median(walsh(values)), rel=1e-12)
    assert (low == -np.inf, high == np.inf) == (side < 0, side > 0)
    for end, outward in ((low, -1e-11), (high, 1e-11)):
        if np.isfinite(end):
            assert (rejects(end + outward), rejects(end - outward)) == (True, False)


@pytest.mark.parametrize("side", [0, 1, -1])
@pytest.mark.parametrize(("n", "reach"), [(8, 3), (15, 1), (30, 4), (80, 2), (650, 1)])
def test_the_interval_leaves_out_zero_just_where_the_test_does(n, reach, side):
    rng = np.random.default_rng(n)
    values = rng.integers(-reach, reach + 1, (300, n))
    leaning = rng.random(values.shape) < rng.random((300, 1)) * 5 / np.sqrt(n)
    values = np.where(leaning, np.abs(values), values) * rng.choice([-1, 1], (300, 1))
    d = rounded_differences(values)
    outcome = wilcoxon(d, side)
    shown = (outcome.p_value < 0.05) * np.sign(outcome.direction)
    median, low, high = hodges_lehmann(d, 0.05, side)
    assert 10 < np.count_nonzero(shown) < 290
    np.testing.assert_array_equal([low > 0, high < 0], [shown > 0, shown < 0])
    assert ((low <= median) & (median <= high)).all()
    expected = [np.median(walsh(row)) / 100 for row in values[:20]]
    np.testing.assert_allclose(median[:20], expected, atol=1e-14)


def test_too_few_units_have_a_median_and_no_interval():
    gap = np.nan
    d = differences([[1, 2, 4, 8, 9, gap], [gap] * 5 + [3], [gap] * 6, [1, 2, 4, 8, 9, 20]])
    expected = [[5, 3, gap, 6], [gap, gap, gap, 1], [gap, gap, gap, 20]]
    np.testing.assert_array_equal(hodges_lehmann(d, 0.05), expected)
    assert hodges_lehmann(d, 0.05, 1)[1][0] == 1


def test_the_search_finds_the_median_on_very_different_scales():
    rng = np.random.default_rng(0)
    values = rng.choice([-1, 1, 1], 801) * 10 ** rng.uniform(-30, 30, 801)
    median = hodges_lehmann(differences(values), 0.05)[0][0]
    assert median == pytest.approx(np.median(walsh(values)), rel=1e-12)


def test_many_units_take_little_memory():
    d = differences(np.random.default_rng(0).normal(1, 1, 30_000))
    tracemalloc.start()
    [median], [low], [high] = hodges_lehmann(d, 0.05)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6
    assert median == pytest.approx(1, abs=0.02)
    # Under a normal law the estimate's efficiency is 3/π.
    assert high - low == pytest.approx(2 * 1.96 * np.sqrt(np.pi / 3 / 30_000), rel=0.03)
