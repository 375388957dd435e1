import numpy as np
import pytest

from sigtest.stats.pairs.bayes import signed_rank, signed_rank_draws
from tests.stats.samples import differences, no_tick


def plain_shares(values, rope, draws):
    """The signed-rank posterior with a weight for each value and a table of all pairwise means."""
    values, counts = np.unique(values, return_counts=True)
    means = np.add.outer(*[np.append(0, values)] * 2) / 2
    weights = np.random.default_rng(1).dirichlet(np.append(0.5, counts), draws)
    below, above = (
        ((weights @ np.heaviside(side * means - rope, 0.5)) * weights).sum(axis=1)
        for side in (-1, 1)
    )
    return np.stack([below, 1 - below - above, above], axis=1)


NORMAL = np.random.default_rng(0).normal(size=300)
NORMAL = NORMAL - NORMAL.mean()


@pytest.mark.parametrize(
    ("values", "rope"),
    [
        (NORMAL[:30], 0.3),
        (NORMAL + 0.02, 0.3),
        (np.exp(NORMAL) - 1.2, 0.35),
        (np.append(NORMAL + 0.04, np.zeros(5000)), 0.0),
        (np.resize(np.arange(-140, 141), 700) + 10.0, 25.0),
    ],
)
def test_the_signed_rank_posterior_equals_a_plain_one_for_few_and_many_values(values, rope):
    d, expected = differences(values), plain_shares(values, rope, 10_000)
    chances = signed_rank(d, rope, 30_000, 0, no_tick)[0]
    np.testing.assert_allclose(chances, np.eye(3)[expected.argmax(axis=1)].mean(axis=0), atol=0.02)
    shares = signed_rank_draws(d, rope, 10_000, 0)
    np.testing.assert_allclose(shares.mean(axis=0), expected.mean(axis=0), atol=0.005)
    np.testing.assert_allclose(shares.std(axis=0), expected.std(axis=0), rtol=0.04, atol=1e-6)


def test_a_large_pair_is_mirrored_exactly_and_is_the_same_in_any_company():
    values = np.random.default_rng(0).normal(0.01, 1, (2, 20_000))
    rows = differences([values[0], -values[0], values[1]])
    chances = signed_rank(rows, 0.3, 2000, 0, no_tick)
    np.testing.assert_array_equal(chances[0], chances[1, ::-1])
    alone = signed_rank(differences(values[1]), 0.3, 2000, 0, no_tick)
    np.testing.assert_array_equal(chances[2], alone[0])
