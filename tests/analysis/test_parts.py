"""Properties that every method has."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from sigtest.analysis.catalogue import CORRECTIONS
from tests.frames import allow_gaps, random_items, random_results, random_runs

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
    "best": lambda s, **o: s.best(margin=0.05, **o),
    "prepared": lambda s, **o: s.all_pairs(fallback="a1", missing="worst", normalize="minmax", **o),
}

ONLY_PAIRED = ("nemenyi", "tukey", "permutation", "quade")
pytestmark = allow_gaps
each_call = pytest.mark.parametrize("name", CALLS)


def parts_of(design):
    if design == "runs":
        shapes = [([3, 2, 5], 1), ([3, 3, 4, 2], 4), ([2, 3, 4], 12)] * 2
        return [random_runs(*shape, seed=i) for i, shape in enumerate(shapes)]
    if design == "folds":
        shapes = [(3, 1, 8), (5, 4, 3), (4, 30, 2), (4, 30, 2), (3, 1, 8), (6, 9, 4)]
        return [
            random_results(*shape, seed=i, step=0.01, missing=0.08 * (i % 3 > 0))
            for i, shape in enumerate(shapes)
        ]
    more = {"clusters": 7, "runs": 2} if design == "clusters" else {}
    return [
        random_items(3 + i % 2, 30 + i, datasets=datasets, binary=i < 2, seed=i, **more).iloc[i:]
        for i, datasets in enumerate([1, 3, 1, 3, 11, 1])
    ]


@pytest.fixture(scope="module", params=["folds", "runs", "items", "clusters"])
def frame(request):
    """Parts that differ in algorithms, datasets, gaps and direction."""
    parts = [
        part.assign(suite=i // 2, metric=["acc", "rmse"][i % 2], dataset=f"{i}" + part["dataset"])
        for i, part in enumerate(parts_of(request.param))
    ]
    return pd.concat(parts, ignore_index=True).query("algorithm != 'a0' or suite != 2")


def call_for(frame, name):
    if name in ONLY_PAIRED and "fold" not in frame and "item" not in frame:
        pytest.skip("runs are not paired")
    return CALLS[name]


@each_call
def test_by_equals_running_each_part_alone(frame, name):
    call = call_for(frame, name)
    together = call(frame.sigtest, by="suite")
    assert together.columns[:2].tolist() == ["metric", "suite"]
    alone = [call(part.sigtest) for _, part in frame.groupby(["metric", "suite"])]
    assert_frame_equal(
        together.drop(columns="suite"), pd.concat(alone, ignore_index=True), rtol=1e-11
    )


@each_call
def test_row_order_and_index_change_nothing_and_the_frame_is_untouched(frame, name):
    call = call_for(frame, name)
    shuffled = frame.sample(frac=1, random_state=1).set_axis([0] * len(frame))
    before = shuffled.copy()
    assert_frame_equal(
        call(shuffled.sigtest, by="suite"), call(frame.sigtest(by="suite")), check_exact=True
    )
    assert_frame_equal(shuffled, before)


def test_swapping_x_and_y_mirrors_the_row(frame):
    runs = frame.sigtest(by="suite")
    ahead, back = (
        runs.paired("a1", "a2", alternative="less"),
        runs.paired("a2", "a1", alternative="greater"),
    )
    same = {"p_value": "p_value", "n": "n", "wins": "losses", "x_mean": "y_mean", "x_std": "y_std"}
    negated = {"ci_high": "ci_low", "diff_mean": "diff_mean", "effect_size": "effect_size"}
    np.testing.assert_allclose(ahead[list(same)], back[list(same.values())])
    np.testing.assert_allclose(ahead[list(negated)], -back[list(negated.values())])
    assert ahead["significance"].cat.codes.tolist() == (2 - back["significance"].cat.codes).tolist()


def test_with_two_algorithms_the_omnibus_p_is_the_pairs(frame):
    runs = frame.sigtest(by="suite", algorithms=["a1", "a2"])
    np.testing.assert_allclose(runs.omnibus()["p_value"], runs.all_pairs()["p_value"])


@pytest.mark.parametrize(
    "options",
    [{"correction": name} for name in CORRECTIONS]
    + [
        {"test": name}
        for name in (
            "t",
            "sign",
            "permutation",
            "mean_ranks",
            "conover",
            "aligned_ranks",
            "quade",
            "nemenyi",
            "tukey",
        )
    ]
    + [{"test": "sign", "correction": name} for name in ("shaffer", "bergmann_hommel")],
    ids=str,
)
def test_renaming_the_algorithms_changes_no_result(options):
    frame = pd.concat(random_results(5, 9, 1, step=0.02, seed=i).assign(table=i) for i in range(40))
    names = dict(zip(["a0", "a1", "a2", "a3", "a4"], "dbeac", strict=True))
    expected = frame.sigtest.matrix(by="table", **options).rename(index=names, columns=names)
    renamed = frame.assign(algorithm=frame["algorithm"].map(names)).sigtest.matrix(
        by="table", **options
    )
    assert_frame_equal(renamed, expected, check_like=True, rtol=1e-9)
