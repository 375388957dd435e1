import numpy as np
import pytest

from tests.frames import allow_gaps, random_results, results_of, shared_means

COLUMNS = ["diff_median", "ci_low", "ci_high"]
GAPS = np.array([10, 13, 16, 19, 22, 25, 28, -200]) / 1000
RESULTS = results_of({"oak": 0.6 + GAPS, "elm": np.full(8, 0.6)})
WALSH = np.sort((np.add.outer(GAPS, GAPS) / 2)[np.triu_indices(8)])


# The tables' critical rank sums for eight units: 3 for two sides at 5%, and 5 for one.
@pytest.mark.parametrize(
    ("options", "low", "high"),
    [
        ({}, WALSH[3], WALSH[-4]),
        ({"higher_better": False}, WALSH[3], WALSH[-4]),
        ({"significance_level": 0.1}, WALSH[5], WALSH[-6]),
        ({"alternative": "greater"}, WALSH[5], np.inf),
        ({"alternative": "less"}, -np.inf, WALSH[-6]),
    ],
)
def test_the_interval_ends_at_the_walsh_averages_that_the_tables_name(options, low, high):
    row = RESULTS.sigtest.paired("oak", "elm", interval="median", **options)
    np.testing.assert_allclose(row[COLUMNS].iloc[0], [np.median(WALSH), low, high])


def test_swapping_the_pair_mirrors_the_interval():
    row = RESULTS.sigtest.paired("elm", "oak", interval="median")
    np.testing.assert_allclose(row[COLUMNS].iloc[0], [-np.median(WALSH), -WALSH[-4], -WALSH[3]])


@allow_gaps
def test_each_pair_has_the_median_of_its_own_datasets():
    frame = random_results(4, 20, 1, missing=0.1)
    for row in frame.sigtest.all_pairs(interval="median").itertuples():
        gaps = np.subtract(*shared_means(frame, row.x, row.y))
        walsh = (np.add.outer(gaps, gaps) / 2)[np.triu_indices(len(gaps))]
        assert row.diff_median == pytest.approx(np.median(walsh))


@pytest.mark.parametrize("datasets", [14, 70])
def test_the_interval_agrees_with_the_verdict_despite_ties_and_zeros(datasets):
    frame = random_results(14, datasets, 1, step=0.05)
    rows = frame.sigtest.all_pairs(test="wilcoxon", interval="median", correction="none")
    assert rows["significance"].nunique() > 1
    assert (rows["ci_low"] > 0).equals(rows["significance"] == "WIN")
    assert (rows["ci_high"] < 0).equals(rows["significance"] == "LOSS")


def test_five_datasets_have_no_interval():
    frame = results_of({"oak": [2, 3, 5, 9, 10], "elm": [1] * 5})
    row = frame.sigtest.paired("oak", "elm", test="wilcoxon", interval="median")
    np.testing.assert_array_equal(row[COLUMNS].iloc[0], [5, np.nan, np.nan])
