import tracemalloc

import numpy as np
import pytest
from scipy import stats

from sigtest.stats.pairs.hierarchical import hierarchical
from tests.stats.samples import no_tick

MEANS = np.array([0.4, 1.9, 1.1, -0.3, 0.9, 1.4, 6.0])


def chains(
    means=MEANS, stds=1.0, n=20, share=0.1, rope=1.0, draws=50_000, seed=0, progress=no_tick
):
    means, stds, n, share = np.broadcast_arrays(np.asarray(means, dtype=float), stds, n, share)
    return hierarchical(means, stds**2 * (n - 1), n, share, rope, draws, seed, progress)


def weighed_from_the_priors(means, std, n, share, rope):
    """The model's chances by importance sampling, with each dataset's own spread integrated out."""
    rng, size = np.random.default_rng(0), 150_000
    df = 1 + rng.gamma(rng.uniform(1, 2, size), 1 / rng.uniform(0.01, 0.1, size))
    centre, scale = rng.uniform(-3, 6, size), rng.uniform(0, 7, size)
    weights = np.ones(size)
    # A flat prior on a dataset's spread leaves Student's law with n − 2 df about its mean.
    error = std * np.sqrt((n - 1) / (1 - share) * (1 + (n - 1) * share) / n / (n - 2))
    for mean in means:
        deltas = centre + scale * rng.standard_t(df, (8, size))
        weights *= ((1 + ((deltas - mean) / error) ** 2 / (n - 2)) ** (-(n - 1) / 2)).mean(axis=0)
    below, above = stats.t.cdf(-rope, df, centre, scale), stats.t.sf(rope, df, centre, scale)
    likeliest = np.argmax([below, 1 - below - above, above], axis=0)
    return np.bincount(likeliest, weights) / weights.sum()


def test_the_chains_agree_with_importance_sampling():
    expected = weighed_from_the_priors(MEANS, 1.5, 6, 1 / 3, 1.2)
    posterior = chains(stds=1.5, n=6, share=1 / 3, rope=1.2)
    assert posterior.converged
    np.testing.assert_allclose(posterior.chances, expected, atol=0.02)


def test_swapping_the_algorithms_mirrors_every_draw():
    forward, backward = chains(), chains(-MEANS)
    assert forward.chances[2] > forward.chances[0]
    np.testing.assert_array_equal(backward.chances, forward.chances[::-1])
    np.testing.assert_array_equal(backward.shares, forward.shares[:, ::-1])
    assert forward.shares.shape == (5000, 3)
    np.testing.assert_allclose(forward.shares.sum(axis=1), 1)
    drawn = np.bincount(forward.shares.argmax(axis=1)) / 5000
    np.testing.assert_allclose(drawn, forward.chances, atol=0.05)


def test_the_unit_of_the_scores_does_not_matter_and_the_seed_does():
    expected = chains().chances
    for unit in (1e-120, 1e120):
        np.testing.assert_allclose(chains(MEANS * unit, unit, rope=unit).chances, expected)
    assert 0 < np.abs(chains(seed=1).chances - expected).max() < 0.02


def test_constant_differences_vary_like_uniform_noise_over_the_rope():
    tolerance = stats.uniform(-1, 2).std()
    np.testing.assert_allclose(chains(stds=0.0).chances, chains(stds=tolerance).chances)


@pytest.mark.parametrize(
    ("mean", "rope", "expected"),
    [(0, 1, [0, 1, 0]), (0, 0, [0.5, 0, 0.5]), (3, 1, [0, 0, 1]), (-0.3, 0, [1, 0, 0])],
)
def test_one_difference_on_every_fold_of_every_dataset(mean, rope, expected):
    posterior = chains([mean] * 8, stds=0.0, rope=rope)
    assert posterior.converged
    np.testing.assert_allclose(posterior.chances, expected, atol=0.002)


def test_with_no_rope_precise_datasets_give_about_students_posterior():
    means = stats.norm.ppf(np.linspace(0.03, 0.97, 20), 0.2)
    below, within, _ = chains(means, stds=0.01, rope=0).chances
    assert within == 0
    assert below == pytest.approx(stats.ttest_1samp(means, 0).pvalue / 2, abs=0.02)


def test_two_datasets_decide_nothing_and_one_gives_no_answer():
    assert 0.5 < chains([5, 6]).chances[2] < 0.9
    assert np.isnan(chains([5]).chances).all()
    assert np.isnan(chains([5, 6, 7], n=[20, 1, 1]).chances).all()


def test_chains_that_wander_over_many_scales_say_so():
    # Half of the datasets agree to many digits and half do not, so the spread could be either's.
    sizes = np.repeat([1e-20, 1.0], 20)
    assert not chains(sizes * np.random.default_rng(0).normal(0, 3, 40), stds=sizes).converged


def test_memory_does_not_grow_with_the_draws_and_the_ticks_add_up():
    peaks, ticks = [], []
    for draws in (40_000, 100_000):
        tracemalloc.start()
        chains(draws=draws, progress=ticks.append)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]
    assert sum(ticks) == pytest.approx(2)
