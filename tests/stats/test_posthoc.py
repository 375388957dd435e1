import numpy as np
import pytest
import scikit_posthocs
from scipy import stats

from sigtest.stats.omnibus.posthoc import conover, contrast


@pytest.mark.parametrize("digits", [0, 9])
@pytest.mark.parametrize(("k", "n"), [(3, 5), (6, 20)])
def test_conover_agrees_with_scikit_posthocs(k, n, digits):
    scores = np.random.default_rng(k).normal(np.arange(k)[:, None] / 3, 1, (2, k, n)).round(digits)
    for table in scores:
        centres, error, df = conover(table, np.zeros_like(table))
        _, p = contrast(np.subtract.outer(centres, centres), error, df, n)
        np.testing.assert_allclose(p, scikit_posthocs.posthoc_conover_friedman(table.T))


@pytest.mark.parametrize("df", [7, np.inf])
def test_a_one_sided_contrast_takes_its_own_tail(df):
    gaps, error = np.array([-3.0, 0, 1]), np.array(0.5)
    np.testing.assert_allclose(contrast(gaps, error, df, 8, 1)[1], stats.t.sf(2 * gaps, df))
    np.testing.assert_allclose(contrast(gaps, error, df, 8, -1)[1], stats.t.cdf(2 * gaps, df))


def test_a_constant_gap_supports_only_its_own_side():
    _, p = contrast(np.array([1.0, -1.0]), np.array(0.0), 3, 4, 1)
    np.testing.assert_allclose(p, [3.0**-4, 1])
