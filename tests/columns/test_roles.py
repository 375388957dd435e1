"""Frames as people keep them give what the same scores give under the standard names."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from sigtest import ResultsError
from tests.frames import allow_gaps, random_results


@pytest.fixture
def frame():
    return random_results(3, 7, 4)


def same(changed, standard, **options):
    assert_frame_equal(changed.sigtest.all_pairs(**options), standard.sigtest.all_pairs(**options))


@pytest.mark.parametrize(
    "names",
    [
        {"algorithm": "model", "dataset": "task"},
        {"algorithm": "Learner_Name", "dataset": "benchmark", "fold": "fold_idx"},
        {"algorithm": "agentName", "dataset": "env_id", "fold": "split", "score": "test_score"},
    ],
)
def test_other_names_take_the_roles_that_the_frame_needs(frame, names):
    same(frame.rename(columns=names), frame)


@pytest.mark.parametrize(
    ("name", "role"), [("seed", "run"), ("run", "run"), ("doc_id", "item"), ("Question", "item")]
)
def test_runs_and_items_are_found_where_keys_repeat_without_them(frame, name, role):
    renamed = frame.rename(columns={"fold": name})
    assert list(renamed.sigtest.validate()) == ["algorithm", "dataset", role, "score"]


@pytest.mark.parametrize("name", ["run", "item", "cluster", "seed", "model", "task", "rmse"])
def test_a_frame_that_needs_nothing_keeps_its_roles(name):
    frame = random_results(3, 1, 5)
    extended = frame.assign(**{name: np.arange(len(frame)) % 4})
    same(extended, frame)
    assert list(extended.sigtest.validate()) == [*frame, name]


@pytest.mark.parametrize("name", ["run", "item", "seed", "task", "measure"])
def test_a_column_given_as_by_only_splits(name):
    labels = ["acc", "auc"]
    parts = [random_results(2, 1, 5, seed=seed).drop(columns="dataset") for seed in (0, 1)]
    both = pd.concat([part.assign(**{name: at}) for at, part in zip(labels, parts, strict=True)])
    rows = both.sigtest.all_pairs(by=name)
    assert rows[name].tolist() == labels
    assert rows["p_value"].tolist() == [part.sigtest.all_pairs()["p_value"][0] for part in parts]


def test_tasks_are_never_pooled_as_runs_even_if_every_seed_differs(frame):
    runs = frame.drop(columns="fold").assign(seed=range(len(frame)))
    same(runs.rename(columns={"dataset": "task"}), runs)


def test_two_columns_that_fit_are_asked_about_but_a_constant_one_does_not_fit(frame):
    models = frame.rename(columns={"algorithm": "model"})
    same(models.assign(framework="torch"), frame)
    with pytest.raises(ResultsError, match="'model', 'method' together"):
        models.assign(method=frame["fold"] % 2).sigtest.all_pairs()
    same(models.assign(method=models["model"].str.upper()), frame)
    tasks = frame.rename(columns={"dataset": "task"}).assign(env=frame["dataset"] < "d3")
    with pytest.raises(ResultsError, match='dataset="task"'):
        tasks.sigtest.all_pairs()


def test_a_question_and_its_number_are_one_item(frame):
    items = frame.rename(columns={"fold": "item"})
    twice = frame.rename(columns={"fold": "question_id"}).assign(question=frame["fold"].map(hex))
    same(twice, items)


def test_a_split_of_train_and_test_is_no_fold(frame):
    splits = frame.query("fold < 2").assign(split=lambda f: np.where(f["fold"], "test", "train"))
    with pytest.raises(ResultsError, match='by="split"') as refusal:
        splits.drop(columns="fold").sigtest.all_pairs()
    assert refusal.value.remedies[0] == {"by": "split"}


def test_a_seed_that_by_makes_needless_keeps_its_name():
    frame = pd.concat(random_results(2, 1, 5).assign(size=10 * n, seed=n) for n in (1, 2))
    columns = frame.sigtest.validate(by="size").columns
    assert "seed" in columns
    assert "run" not in columns


def test_a_constant_seed_does_not_vouch_for_a_hundred_bare_folds():
    with pytest.raises(ResultsError, match="n_train"):
        random_results(2, 1, 100).assign(seed=42).sigtest.all_pairs()


@pytest.mark.parametrize(
    "label", ["Repeat{r}_Fold{f}", "Fold{f:02}.Rep{r}", "rep {r}, fold {f}", "r{r}f{f}"]
)
def test_a_fold_label_may_hold_its_repeat(label):
    frame = random_results(2, 1, 5, repeats=2)
    labels = [label.format(r=r, f=f) for r, f in zip(frame["repeat"], frame["fold"], strict=True)]
    joined = frame.drop(columns="repeat").assign(fold=labels)
    same(joined, frame)
    assert_frame_equal(joined.sigtest.validate(), frame)


def test_a_lone_measure_is_the_score_and_points_its_own_way(frame):
    losses = frame.rename(columns={"score": "rmse"}).assign(fit_time=1.0, error="out of memory")
    expected = frame.sigtest.all_pairs(higher_better=False).drop(columns="method")
    assert_frame_equal(losses.sigtest.all_pairs().drop(columns="method"), expected)


def test_several_measures_become_metrics_as_if_melted(frame):
    wide = frame.rename(columns={"score": "acc"}).assign(logloss=frame["score"] ** 2, depth=3)
    keys = ["algorithm", "dataset", "fold", "depth"]
    melted = wide.melt(keys, var_name="metric", value_name="score")
    same(wide, melted)
    same(wide.sigtest.validate(), melted)
    named = wide.sigtest(score=["logloss", "acc"])
    assert_frame_equal(named.all_pairs(), melted.sigtest.all_pairs())


def test_a_cost_stays_with_its_algorithm_when_scores_are_stacked(frame):
    cost = frame["algorithm"].map({"a0": 3.0, "a1": 1.0, "a2": 2.0})
    wide = frame.rename(columns={"score": "acc"}).assign(f1=frame["score"], fit_time=cost)
    rows = wide.sigtest.best(margin=0.5, cost="fit_time")
    assert set(zip(rows["algorithm"], rows["cost"], strict=True)) == {
        ("a0", 3),
        ("a1", 1),
        ("a2", 2),
    }
    assert rows["metric"].unique().tolist() == ["acc", "f1"]
    with pytest.raises(ResultsError, match=r"cost= needs numbers.*'slow'"):
        wide.assign(speed="slow").sigtest.best(margin=0.5, cost="speed")


def test_a_bad_score_is_reported_in_its_own_column_and_row(frame):
    wide = frame.rename(columns={"score": "acc"}).assign(f1=0.5)
    wide.loc[5, "f1"] = np.inf
    with pytest.raises(ResultsError, match=r"'f1' is infinite on 1 row.*index 5"):
        wide.sigtest.all_pairs()


def test_several_columns_are_joined_and_an_empty_setting_is_left_out(frame):
    parts = frame.assign(
        model=frame["algorithm"].map({"a0": "mean", "a1": "tree", "a2": "tree"}),
        depth=frame["algorithm"].map({"a1": 2, "a2": 10}),
        lang="en",
    ).drop(columns="algorithm")
    joined = parts.sigtest(algorithm=["model", "depth"], dataset=["dataset", "lang"])
    expected = frame.replace({"a0": "mean", "a1": "tree / 2", "a2": "tree / 10"})
    expected["dataset"] += " / en"
    assert_frame_equal(joined.all_pairs(by="dataset"), expected.sigtest.all_pairs(by="dataset"))
    assert_frame_equal(joined.validate()[list(expected)], expected)


def test_names_that_become_one_when_joined_are_refused(frame):
    first = frame["algorithm"].map({"a0": "x / y", "a1": "x", "a2": "z"})
    second = frame["algorithm"].map({"a0": "z", "a1": "y / z", "a2": "z"})
    with pytest.raises(ResultsError, match="same name"):
        frame.assign(a=first, b=second).sigtest(algorithm=["a", "b"])


@allow_gaps
@pytest.mark.parametrize("dtype", ["boolean", object, "string"])
def test_true_and_false_are_one_and_zero(frame, dtype):
    right = (frame["score"] > 0.75).astype("boolean").mask(frame.index == 3)
    same(frame.assign(score=right.astype(dtype)), frame.assign(score=right.astype(float)))


def test_names_that_differ_only_in_unicode_form_are_one(frame):
    composed = frame.replace("a0", "café")
    mixed = composed.copy()
    mixed.loc[mixed.index[mixed["algorithm"] == "café"][::2], "algorithm"] = "cafe\u0301"
    same(mixed, composed)
    assert_frame_equal(mixed.sigtest.validate(), composed)


@pytest.fixture
def items():
    frame = random_results(2, 1, 12).rename(columns={"fold": "item"}).drop(columns="dataset")
    return frame.assign(cluster=frame["item"] // 3)


def test_the_cluster_comes_along_with_the_item(items):
    named = items.rename(columns={"cluster": "passage"}).sigtest(cluster="passage")
    assert_frame_equal(items.sigtest.all_pairs(), named.all_pairs())
    ignored = items.sigtest(cluster=None)
    assert ignored.all_pairs()["p_value"][0] != named.all_pairs()["p_value"][0]
    assert_frame_equal(ignored.validate().sigtest.all_pairs(), ignored.all_pairs())


def test_a_cluster_id_comes_along_too(items):
    same(items.rename(columns={"cluster": "cluster_id"}), items)


def test_an_item_in_two_clusters_is_refused_but_not_across_datasets(items):
    moved = items.assign(
        cluster=items["cluster"].mask(items.eval("item == 7 and algorithm == 'a0'"), 9)
    )
    with pytest.raises(ResultsError, match="item 7 is in two clusters"):
        moved.sigtest.all_pairs()
    suite = pd.concat(
        [items.assign(dataset="x"), items.assign(dataset="y", cluster=items["item"] % 4)]
    )
    assert suite.sigtest.all_pairs()["test"].item() == "suite_t"


def test_items_numbered_within_their_cluster_get_a_remedy_that_works(items):
    local = items.assign(item=items["item"] % 3)
    with pytest.raises(ResultsError, match="numbers its own items") as refusal:
        local.sigtest.all_pairs()
    mended = local.sigtest(**refusal.value.remedies[0]).all_pairs()
    assert mended["p_value"][0] == pytest.approx(items.sigtest.all_pairs()["p_value"][0])


def test_clusters_need_items(frame):
    with pytest.raises(ResultsError, match=r"cluster= groups items.*item="):
        frame.assign(family=1).sigtest(cluster="family")


@pytest.mark.parametrize(
    ("stem", "roles"),
    [
        ("mmlu_pro_items", ["algorithm", "item", "score", "category"]),
        ("atari100k", ["algorithm", "dataset", "run", "score"]),
        ("fev_bench", ["algorithm", "dataset", "score", "metric"]),
    ],
)
def test_public_tables_find_their_roles(public, stem, roles):
    assert list(public(stem).sigtest.validate())[:4] == roles


def test_a_seed_for_each_row_pools_no_other_column_in_silence():
    grid = random_results(2, 3, 4).rename(columns={"dataset": "corpus"}).drop(columns="fold")
    frame = grid.assign(seed=range(len(grid)))
    with pytest.raises(ResultsError, match="also in 'corpus'") as refusal:
        frame.sigtest.all_pairs()
    assert {"dataset": "corpus"} in refusal.value.remedies
    assert frame.sigtest.all_pairs(by="corpus")["n"].tolist() == [8, 8, 8]
    assert frame.sigtest(run="seed").all_pairs()["n"].item() == 24


@pytest.mark.parametrize("letter", ["r", "f", "D"])
def test_one_of_a_series_of_columns_is_no_measure(letter):
    wide = random_results(2, 4, 3).pivot(index=["algorithm", "dataset"], columns="fold")["score"]
    wide = wide.set_axis([f"{letter}{number}" for number in (1, 2, 3)], axis=1).reset_index()
    with pytest.raises(ResultsError, match="no 'score' column"):
        wide.sigtest.all_pairs()


@pytest.mark.parametrize("name", ["precision", "l2"])
def test_a_setting_named_like_a_measure_is_no_metric(name):
    frame = random_results(2, 2, 4).rename(columns={"score": "acc"})
    bits = frame.pop("dataset").map({"d0": 16, "d1": 32})
    assert frame.assign(**{name: bits}).sigtest.all_pairs(by=name)[name].tolist() == [16, 32]
    measured = frame.assign(dataset=bits, **{name: frame["acc"] / 2}).sigtest.all_pairs()
    assert set(measured["metric"]) == {"acc", name}
