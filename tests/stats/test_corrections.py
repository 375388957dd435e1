import itertools

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

import sigtest
from sigtest.stats.corrections import CORRECTIONS, adjust
from sigtest.stats.omnibus import studentized_range
from sigtest.stats.pair_corrections import PAIR_CORRECTIONS, adjust_all_pairs

STATSMODELS = {
    "holm": "holm",
    "bonferroni": "bonferroni",
    "hochberg": "simes-hochberg",
    "hommel": "hommel",
    "holland": "holm-sidak",
    "bh": "fdr_bh",
    "by": "fdr_by",
}


@pytest.mark.parametrize("method", STATSMODELS)
def test_corrections_agree_with_statsmodels(method, monkeypatch):
    monkeypatch.setattr("gc.collect", lambda: 0)  # statsmodels collects on every call, slowly
    rng = np.random.default_rng(0)
    for size in [1, 2, 3, 5, 8, 13, 40, 300]:
        for p in (rng.random(size) ** 4, np.round(rng.random(size) ** 2 * 0.9, 1)):
            expected = multipletests(p, method=STATSMODELS[method], maxiter=0)[1] if size > 1 else p
            found = sigtest.adjust_p_values([np.nan, *p], method)
            np.testing.assert_allclose(found, [np.nan, *expected], rtol=1e-10)


@pytest.mark.parametrize("method", [*STATSMODELS, "finner", "li", "none"])
def test_extreme_p_values_stay_in_range_and_order(method):
    p = np.array([0, 1e-300, 1e-20, 0.5, 1, 1])
    adjusted = sigtest.adjust_p_values(p, method)
    assert (np.diff(adjusted) >= 0).all()
    assert ((p <= adjusted) & (adjusted <= 1)).all()


def test_holm_does_not_reject_a_nan_or_a_value_at_the_level():
    adjusted, reject = sigtest.holm_correction([0.001, np.nan, 0.025, 0.5])
    np.testing.assert_allclose(adjusted, [0.003, np.nan, 0.05, 0.5])
    assert reject.tolist() == [True, False, False, False]


def tied_p_values(rng):
    return rng.choice([0.001, 0.008, 0.012, 0.3], 10)


@pytest.mark.parametrize("method", [*CORRECTIONS, *PAIR_CORRECTIONS])
def test_renaming_the_algorithms_changes_no_adjusted_p_value(method):
    def adjusted(p, x, y):
        if method in PAIR_CORRECTIONS:
            return adjust_all_pairs(p, x, y, method)
        return adjust(p, np.zeros(len(p), dtype=int), method)

    rng, (x, y) = np.random.default_rng(0), np.triu_indices(5, 1)
    for _ in range(40):
        p, names, order = tied_p_values(rng), rng.permutation(5), rng.permutation(10)
        rounded = p * (1 + rng.integers(-2, 3, 10) * 2.0**-52)
        renamed = adjusted(rounded[order], names[x[order]], names[y[order]])
        np.testing.assert_allclose(renamed, adjusted(p, x, y)[order], rtol=1e-12)


@pytest.mark.parametrize("draw", [lambda rng: rng.random(10) ** 4, tied_p_values])
@pytest.mark.parametrize("seed", range(4))
def test_pair_corrections_equal_enumeration_of_what_can_be_true(seed, draw):
    x, y = np.triu_indices(5, 1)
    p = draw(np.random.default_rng(seed))
    possible = {
        tuple(np.flatnonzero(np.take(classes, x) == np.take(classes, y)))
        for classes in itertools.product(range(5), repeat=5)
    }
    bergmann = [max(len(s) * p[list(s)].min() for s in possible if i in s) for i in range(10)]
    shaffer = [max(len(s) for s in possible if len(s) <= (p >= own).sum()) * own for own in p]
    for method, raw in (("bergmann_hommel", bergmann), ("shaffer", shaffer)):
        expected = [np.max(raw, where=p < p[i], initial=raw[i]) for i in range(10)]
        np.testing.assert_allclose(adjust_all_pairs(p, x, y, method), np.minimum(expected, 1))


@pytest.fixture
def derrac(reference):
    ranks = {
        name: r.expected for name, r in reference("derrac2011", r"INPUT mean rank (\S+) .*", 9)
    }
    return list(ranks), lambda a, b: 2 * stats.norm.sf(abs(ranks[a] - ranks[b]) / np.sqrt(90 / 150))


@pytest.mark.parametrize(
    ("method", "name"), [("shaffer", "shaffer"), ("bergmann_hommel", "bergmann")]
)
def test_derracs_nine_algorithms_in_all_pairs(reference, derrac, method, name):
    names, raw = derrac
    a, b, expected = zip(*reference("derrac2011", rf"{name} (\S+) \| (\S+)", 36), strict=True)
    x, y = (np.array([names.index(n) for n in side]) for side in (a, b))
    assert tuple(adjust_all_pairs(np.array(list(map(raw, a, b))), x, y, method)) == expected


@pytest.mark.parametrize("method", ["holm", "hochberg", "hommel", "finner", "li"])
def test_derracs_nine_algorithms_against_a_control(reference, derrac, method):
    a, b, expected = zip(*reference("derrac2011", rf"{method} (\S+) \| (\S+)", 8), strict=True)
    assert tuple(sigtest.adjust_p_values(list(map(derrac[1], a, b)), method)) == expected


@pytest.mark.parametrize(
    ("k", "df"), [(3, 2), (5, 12), (12, 300), (100, 99), (4, np.inf), (1000, np.inf)]
)
def test_studentized_range_agrees_with_scipy(k, df):
    q = np.array([0.3, 2.0, 3.7, 5.1, 6.3, 7.9])
    expected = stats.studentized_range.sf(q, k, df)
    np.testing.assert_allclose(studentized_range.survival(q, k, df), expected, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("df", [1, 3, 40, 5000, np.inf])
def test_range_of_two_is_a_t_far_into_the_tail(df):
    q = np.array([0, 1.01, 6.3, 20.1, 35.0, 200 if df < 100 else 50])
    expected = 2 * stats.t.sf(q / np.sqrt(2), df)
    np.testing.assert_allclose(studentized_range.survival(q, 2, df), expected, rtol=1e-6)
