import numpy as np
import pytest

from tests.frames import allow_gaps, random_results, results_of


def test_half_the_error_on_twelve_scales_needs_no_more_datasets():
    errors = np.geomspace(0.1, 1e5, 12)
    frame = results_of({"oak": errors / 2, "elm": errors}).rename(columns={"score": "rmse"})
    row = frame.sigtest(score="rmse").power("oak", "elm").iloc[0]
    assert row["test"] == "wilcoxon"
    assert 6 < row["n_needed"] <= 12
    assert row["detectable"] <= -row["difference"]


@allow_gaps
@pytest.mark.parametrize("datasets", [14, 60])
def test_the_detectable_difference_needs_the_pairs_own_datasets(datasets):
    frame = random_results(3, datasets, 1, missing=0.05)
    for y in ("a1", "a2"):
        [row] = frame.sigtest.power("a0", y, test="wilcoxon").itertuples()
        plan = frame.sigtest.power(row.x, row.y, row.detectable, test="wilcoxon")
        assert plan["n_needed"].item() == row.n


def test_more_power_or_a_stricter_level_needs_more_datasets():
    frame = random_results(2, 30, 1)
    usual, surer, stricter = (
        frame.sigtest.power("a0", "a1", 0.01, **options)["n_needed"].item()
        for options in ({}, {"power": 0.95}, {"significance_level": 0.001})
    )
    # The squared sums of the normal quantiles.
    assert surer / usual == pytest.approx(12.99 / 7.85, rel=0.05)
    assert stricter / usual == pytest.approx(17.07 / 7.85, rel=0.05)


def test_five_datasets_detect_nothing_and_say_so():
    row = random_results(2, 5, 1).sigtest.power("a0", "a1", 10, test="wilcoxon").iloc[0]
    assert (row["detectable"], row["n_needed"]) == (np.inf, 6)
    assert "too few" in row["note"]
