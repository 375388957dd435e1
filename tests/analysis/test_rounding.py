"""Rounding noise decides nothing, in any test: decimal scores give what whole numbers give."""

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import sigtest
from tests.analysis.test_omnibus import ON_FOLDS
from tests.frames import results_of


def noisy(table):
    """Whole hundredths as fractions, each algorithm's by another route."""
    routes = [lambda v: v / 100, lambda v: v * 0.01, lambda v: 1 - (100 - v) / 100]
    return results_of({i: routes[i % 3](np.array(row)) for i, row in enumerate(table)}, "fold")


@pytest.mark.parametrize("test", ON_FOLDS)
@pytest.mark.parametrize("lead", [0, 1], ids=["some level", "additive"])
def test_omnibus_tests(test, lead):
    rng = np.random.default_rng(0)
    offsets = np.arange(3)[:, None] if lead else rng.integers(0, 3, (3, 10)) * (np.arange(10) % 2)
    table = rng.integers(20, 90, 10) + offsets
    whole = results_of(dict(enumerate(table)), "fold")
    assert_frame_equal(noisy(table).sigtest.omnibus(test=test), whole.sigtest.omnibus(test=test))


def test_a_level_unit_of_huge_scores_does_not_tie_the_ranges_of_the_others():
    rest = {"a": [1, 2, 3, 9], "b": [2, 4, 7, 1]}
    small, huge = (results_of({k: [first, *v] for k, v in rest.items()}) for first in (0, 1e17))
    for test in ("quade", "aligned_ranks"):
        assert_frame_equal(huge.sigtest.omnibus(test=test), small.sigtest.omnibus(test=test))


def test_differences_that_cancel_have_no_direction():
    row = results_of({"a": [0.3, 0.4, 0.1], "b": [0.2, 0.3, 0.3]}).sigtest.all_pairs(test="sign")
    assert (row["diff_mean"].item(), "disagree" in row["note"].item()) == (0, False)


def test_a_constant_difference_at_the_margin_is_not_within_it():
    frame = results_of({"a": [0.3] * 9, "b": [0.2] * 9})
    assert not frame.sigtest.equivalence(margin=0.1)["equivalent"].item()


def test_an_adjusted_p_at_the_level_is_not_significant():
    sizes = [m for m in range(2, 200) if m * (0.05 / m) < 0.05]
    assert sizes
    assert not any(sigtest.holm_correction([0.05 / m] * m)[1].any() for m in sizes)
