import numpy as np
import pytest

import sigtest
from sigtest.stats.pairs.hierarchical import hierarchical
from tests.frames import allow_gaps, random_results, results_of

CHANCES = ["p_x_better", "p_equivalent", "p_y_better"]
RESULTS = random_results(3, 8, 5, repeats=2)


def chances(frame, x="a0", y="a1", rope=0.02, **options):
    return frame.sigtest.bayes(x, y, rope=rope, test="hierarchical", **options)[CHANCES].to_numpy()[
        0
    ]


def test_benavolis_pairs_agree_with_stan_and_with_the_authors(public, reference):
    rows = public("benavoli2017").sigtest.bayes(rope=1, test="hierarchical")
    assert not rows["note"].any()
    turned = rows.rename(
        columns={"x": "y", "y": "x", "p_x_better": "p_y_better", "p_y_better": "p_x_better"}
    )
    by_pair = {(row["x"], row["y"]): row for side in (rows, turned) for _, row in side.iterrows()}
    for column, x, y, expected in reference(
        "benavoli2017", r"hierarchical (\w+) (\S+) \| (\S+)", 42
    ):
        assert by_pair[x, y][column] == expected


@allow_gaps
@pytest.mark.parametrize(("sizes", "share"), [({}, 1 / 5), ({"n_train": 60, "n_test": 40}, 0.4)])
def test_the_model_gets_each_datasets_shared_folds_and_test_share(sizes, share):
    frame = random_results(2, 6, 5, repeats=4, missing=0.05).assign(**sizes)
    wide = frame.pivot(index=["dataset", "repeat", "fold"], columns="algorithm", values="score")
    folds = (wide["a0"] - wide["a1"]).dropna().groupby("dataset")
    means, variances, counts = folds.agg(["mean", "var", "size"]).to_numpy().T
    expected = hierarchical(
        means, variances * (counts - 1), counts, np.full(6, share), 0.03, 50_000, 0, lambda _: None
    )
    np.testing.assert_allclose(chances(frame, rope=0.03), expected.chances[::-1], atol=1e-3)


def test_swapping_the_pair_or_the_direction_mirrors_the_row():
    expected = chances(RESULTS, "a0", "a2")
    assert expected[2] > 0.5
    np.testing.assert_array_equal(chances(RESULTS, "a2", "a0"), expected[::-1])
    np.testing.assert_array_equal(chances(RESULTS, "a0", "a2", higher_better=False), expected[::-1])


def test_neither_the_order_of_rows_nor_other_algorithms_nor_the_unit_matter():
    expected = chances(RESULTS)
    alone = RESULTS[RESULTS["algorithm"] != "a2"].sample(frac=1, random_state=1)
    np.testing.assert_array_equal(chances(alone), expected)
    percent = RESULTS.assign(score=100 * RESULTS["score"])
    np.testing.assert_allclose(chances(percent, rope=2), expected, atol=1e-3)


@pytest.mark.parametrize(
    ("lead", "rope", "expected"), [(0, 0.01, [0, 1, 0]), (0, 0, [0.5, 0, 0.5]), (0.1, 0, [0, 0, 1])]
)
def test_a_constant_lead_is_decided_by_its_size(lead, rope, expected):
    frame = random_results(2, 8, 5)
    frame["score"] = frame.groupby(["dataset", "fold"])["score"].transform("min")
    frame["score"] += lead * (frame["algorithm"] == "a1")
    np.testing.assert_allclose(chances(frame, rope=rope), expected, atol=0.002)


def test_chains_that_disagree_get_a_note():
    frame = random_results(2, 40, 10)
    frame["score"] += 0.1 * (frame["algorithm"] == "a1")
    frame["score"] *= np.where(frame["dataset"] < "d21", 1e-20, 1)
    assert "converge" in frame.sigtest.bayes(rope=0.01, test="hierarchical")["note"].item()


@pytest.mark.parametrize(
    "frame",
    [
        results_of({"a0": [0.1, 0.4, 0.3], "a1": [0.2, 0.7, 0.2]}),
        random_results(2, 1, 10),
        random_results(2, 4, 5).rename(columns={"fold": "run"}),
    ],
)
def test_other_designs_are_refused_by_name(frame):
    with pytest.raises(sigtest.ResultsError, match="hierarchical"):
        chances(frame)
