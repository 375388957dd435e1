"""Properties that every method has."""

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from tests.frames import allow_gaps, random_results

CALLS = {
    "all_pairs": lambda s, **o: s.all_pairs(**o),
    "shaffer": lambda s, **o: s.all_pairs(correction="shaffer", **o),
    "nemenyi": lambda s, **o: s.all_pairs(test="nemenyi", **o),
    "tukey": lambda s, **o: s.versus("a1", test="tukey", **o),
    "permutation": lambda s, **o: s.all_pairs(test="permutation", draws=500, **o),
    "paired": lambda s, **o: s.paired("a1", "a2", **o),
    "omnibus": lambda s, **o: s.omnibus(**o),
    "quade": lambda s, **o: s.omnibus(test="quade", **o),
    "anova": lambda s, **o: s.omnibus(test="anova", **o),
    "ranking": lambda s, **o: s.ranking(**o),
    "bayes": lambda s, **o: s.bayes(rope=0.01, draws=500, **o),
    "equivalence": lambda s, **o: s.equivalence(margin=0.02, **o),
    "power": lambda s, **o: s.power("a1", "a2", **o),
    "coverage": lambda s, **o: s.coverage(**o),
}

pytestmark = [allow_gaps, pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)]


@pytest.fixture(scope="module")
def frame():
    """Parts that differ in algorithms, design, gaps and direction."""
    shapes = [(3, 1, 8), (5, 4, 3), (4, 30, 2), (4, 30, 2), (3, 1, 8), (6, 9, 4)]
    parts = [
        random_results(*shape, seed=i, step=0.01, missing=0.08 * (i % 3 > 0)).assign(
            suite=i // 2, metric=["acc", "rmse"][i % 2]
        )
        for i, shape in enumerate(shapes)
    ]
    frame = pd.concat(parts, ignore_index=True)
    return frame.query("algorithm != 'a0' or suite != 2")


def test_by_equals_running_each_part_alone(frame, call):
    together = call(frame.sigtest, by="suite")
    assert together.columns[:2].tolist() == ["metric", "suite"]
    alone = [call(part.sigtest) for _, part in frame.groupby(["metric", "suite"])]
    assert_frame_equal(
        together.drop(columns="suite"), pd.concat(alone, ignore_index=True), rtol=1e-12
    )


def test_row_order_and_index_change_nothing_and_the_frame_is_untouched(frame, call):
    shuffled = frame.sample(frac=1, random_state=1).set_axis([0] * len(frame))
    before = shuffled.copy()
    assert_frame_equal(
        call(shuffled.sigtest, by="suite"), call(frame.sigtest(by="suite")), check_exact=True
    )
    assert_frame_equal(shuffled, before)
