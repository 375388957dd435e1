"""A handful of published numbers whose inputs are short enough to need no outside file."""

import numpy as np
import pytest

import sigtest
from sigtest.stats.omnibus.posthoc import critical_difference
from tests.frames import results_of

# The hours of sleep that two drugs gave ten patients (Student 1908).
SLEEP = {
    "dextro": [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0],
    "laevo": [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4],
}
# How much taller Darwin's crossed plants grew, in eighths of an inch (Fisher 1935).
MAIZE = [49, -67, 8, 16, 6, 23, 28, 41, 14, 29, 56, 24, 75, 60, -48]


@pytest.mark.parametrize(
    ("unit", "test", "printed"),
    [
        ("dataset", "t", [-4.0621, 0.002833, -2.4598858, -0.7001142]),
        ("run", "welch", [-1.8608, 0.07939, -3.3654832, 0.2054832]),
    ],
)
def test_students_sleep_data_as_r_prints_it(unit, test, printed):
    row = results_of(SLEEP, unit).sigtest.all_pairs(test=test).iloc[0]
    found = row[["t_statistic", "p_value", "ci_low", "ci_high"]].tolist()
    assert found == pytest.approx(printed, rel=1e-4)


def test_darwins_maize_as_fisher_and_scipy_give_it():
    runs = results_of({"crossed": MAIZE, "selfed": np.zeros(15)}).sigtest
    assert runs.all_pairs(test="t")["t_statistic"].item() == pytest.approx(2.148, abs=5e-4)
    assert runs.all_pairs(test="permutation")["p_value"].item() == 1726 / 32768
    assert runs.all_pairs(test="wilcoxon")["p_value"].item() == 0.041259765625


def test_demsars_critical_differences_and_holm_steps():
    assert [round(critical_difference(4, 14, level), 2) for level in (0.05, 0.1)] == [1.25, 1.12]
    assert sigtest.holm_correction([0.016, 0.019, 0.607])[1].tolist() == [True, True, False]
