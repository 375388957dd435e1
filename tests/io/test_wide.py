import io

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from sigtest import ResultsError, from_wide, read_results
from tests.io.test_files import CLEAN, LONG, ROWS, WIDE


def test_wide_tables_in_other_shapes(read):
    for text in (WIDE.replace("dataset", ""), WIDE.replace("dataset", "Data set")):
        assert_frame_equal(read(text, wide=True), LONG)
    transposed = read("Model,iris,wine\nrf,0.95,0.97\nsvm,0.96,\n", wide=True)
    assert_frame_equal(transposed.sort_values("algorithm", ignore_index=True), LONG)
    folds = read("fold,rf,svm\n1,0.5,0.6\n2,0.7,0.8\n", wide=True, score="rmse")
    assert folds.iloc[1].to_dict() == {"algorithm": "rf", "fold": 2, "score": 0.7, "metric": "rmse"}


@pytest.mark.parametrize(
    ("header", "options", "labels"),
    [
        ("No.,Dataset", {}, ["dataset"]),
        (",task", {}, ["dataset"]),
        ("rep,Split", {"repeat": "rep"}, ["repeat", "fold"]),
        ("dataset,repeat", {"repeat": None}, ["dataset"]),
    ],
)
def test_columns_of_labels_are_never_ranked_as_algorithms(read, header, options, labels):
    frame = read(f"{header},rf,svm\n1,31,0.5,0.6\n2,32,NA,NA\n", wide=True, **options)
    assert frame.columns.tolist() == ["algorithm", *labels, "score"]
    assert frame["algorithm"].tolist() == ["rf", "rf", "svm", "svm"]


def test_a_wide_table_keeps_its_direction_beside_a_metric(read):
    frame = read("dataset,metric,rf,svm\na,test,1,2\nb,test,1,3\n", wide=True, score="rmse")
    assert frame.sigtest.ranking()["algorithm"].tolist() == ["rf", "svm"]


def test_from_wide_takes_datasets_from_the_index_or_a_column():
    wide = pd.read_csv(io.StringIO(WIDE))
    for frame in (wide, wide.set_index("dataset"), wide.rename(columns={"dataset": "task"})):
        assert_frame_equal(from_wide(frame), LONG)
    scores = wide[["rf", "svm"]]
    by_id = scores.set_axis(pd.Index([31, 3], name="openml"))
    assert from_wide(by_id)["dataset"].tolist() == [31, 3, 31, 3]
    assert from_wide(scores, rows="dataset")["dataset"].tolist() == [0, 1, 0, 1]
    by_fold = ROWS.dropna().sigtest.pivot("fold")
    assert_frame_equal(from_wide(by_fold).sigtest.pivot("fold"), by_fold)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (WIDE + "Avg. rank,1.5,1.5\n", "line 4.*total"),
        (WIDE + "Wins,1,1\nSource: our runs\n", "line 4.*total"),
        (WIDE + "Average RMSE,1,1\n", "line 4.*total"),
        ("rf,svm,knn\n0.9,0.8,0.7\n0.8,0.7,0.6\n", "(?s)rows have no labels.*rows="),
        ("dataset,rf,rf_std,svm\niris,1,2,3\n", "'rf_std' does not look like"),
        ("iris,95,96\nwine,97,98\n", "Add a header"),
        ("dataset,rf,svm,Mean,knn\niris,1,2,1.5,1\n", "'Mean' looks like a total"),
        ("dataset,rf,rf\niris,1,2\n", "its own name"),
        ("iris,0.95,0.96\nwine,0.97,0.9\n", "Add a header"),
        (WIDE.replace("0.96", "OOM"), "Line 2, column 'svm'.*not a finite"),
        ("dataset,rf,svm,big\niris,1,2,OOM\nwine,2,3,OOM\n", "'OOM' is not a finite"),
        (",rf,svm\n0,.5,.6\n1,.7,.8\n", "rows are labelled '0', '1'"),
        ("trial,rf,svm\n1,.5,.6\n2,.7,.8\n", "rows="),
        (",rf,svm\nTrial 1,.5,.6\nTrial 2,.7,.8\n", "rows="),
        ("dataset,rf,svm\na,.5,.6\na,.7,.8\nb,.5,.6\nb,.7,.8\n", "rows="),
        ("seed,rf,svm\n42,.5,.6\n42,.7,.8\n", "rows="),
        ("dataset,0,1,2\na,.5,.6,.7\nb,.7,.8,.9\n", "columns="),
        ("model,42,7,99\na,.5,.6,.7\nb,.7,.8,.9\n", "columns="),
        ("model,Accuracy,F1,Kappa\na,.5,.6,.7\nb,.7,.8,.9\n", "names of measures"),
        (",rf,svm\nprecision,.5,.6\nrecall,.7,.8\n", "names of measures"),
        ("item,y,rf,svm\n1,0,1,0\n2,1,1,1\n", "'rf', 'svm' may hold predictions"),
        ("dataset,c,rf,svm\na,1,.5,.6\nb,2,.5,.6\nc,3,.5,.6\n", "'c' does not look like"),
        ("dataset,N,rf,svm\na,150,.5,.6\nb,178,.5,.6\n", "'N' does not look like"),
        ("model,Fold 1,Fold 2,time\na,.5,.6,9\nb,.7,.8,9\n", "'time' does not look like"),
        (",rf,svm\nFold 1,1,2\nFold 2,1,2\nspread,0,0\n", "'spread'.*line 4"),
        (CLEAN, "long already"),
    ],
)
def test_wide_refusals(read, text, words):
    with pytest.raises(ResultsError, match=words):
        read(text, wide=True)


@pytest.mark.parametrize(
    ("name", "labels", "roles"),
    [
        (None, ["Fold 1", "Fold 2"], ["fold"]),
        (None, ["1st fold", "2nd fold"], ["fold"]),
        (None, ["First split", "Second split"], ["fold"]),
        (None, ["Fold A", "Fold B"], ["fold"]),
        (None, ["Fold I", "Fold II"], ["fold"]),
        (None, ["run a", "run b"], ["run"]),
        (None, ["protein fold", "seeds"], ["dataset"]),
        ("dataset", ["fold_0", "fold_1"], ["fold"]),
        (None, ["split0_test_score", "split1_test_score"], ["fold"]),
        ("kfold", [0, 1], ["fold"]),
        ("fold_idx", [0, 1], ["fold"]),
        ("Resample", ["Fold01.Rep1", "Fold01.Rep2"], ["repeat", "fold"]),
        (None, ["Repeat1_Fold2", "Repeat2_Fold2"], ["repeat", "fold"]),
        ("seed", [42, 7], ["run"]),
        (None, ["seed 42", "seed 7"], ["run"]),
        ("question", [0, 1], ["item"]),
        (None, ["iris", "wine"], ["dataset"]),
    ],
)
def test_an_axis_is_read_from_its_name_or_labels(read, name, labels, roles):
    table = pd.DataFrame({"rf": [0.1, 0.2], "svm": [0.3, 0.4]}, pd.Index(labels, name=name))
    frames = [
        from_wide(table),
        read(table.to_csv(), wide=True),
        from_wide(table.T.rename_axis("model")),
    ]
    if name:
        frames.append(from_wide(table.reset_index()))
    if "dataset" not in roles:
        frames.append(from_wide(table.T))
    for frame in frames:
        assert frame.columns.tolist() == ["algorithm", *roles, "score"]
        assert frame.loc[frame["algorithm"] == "svm", "score"].tolist() == [0.3, 0.4]


@pytest.mark.parametrize("rows", ["dataset", "fold", "run", "item"])
def test_rows_without_labels_are_what_the_caller_says(read, rows):
    table = pd.DataFrame({"rf": [0.1, 0.2, 0.5], "svm": [0.3, 0.4, 0.6]})
    texts = [table.to_csv(), table.to_csv(index=False), table.rename_axis("k").to_csv()]
    with pytest.raises(ResultsError, match=f'(?s)whole numbers.*{rows}="openml"'):
        read(table.set_axis(pd.Index([3, 31, 50], name="openml")).to_csv(), rows=rows)
    for frame in [from_wide(table, rows=rows), *(read(text, rows=rows) for text in texts)]:
        assert frame.columns.tolist() == ["algorithm", rows, "score"]
        assert frame.groupby(rows)["score"].sum().tolist() == pytest.approx([0.4, 0.6, 1.1])


def test_rows_are_numbered_within_their_dataset(read):
    frame = read("dataset,rf,svm\na,.5,.6\na,.7,.8\nb,.5,.6\n", rows="run")
    assert frame[["dataset", "run"]].to_numpy().tolist()[:3] == [["a", 1], ["a", 2], ["b", 1]]


def test_label_columns_beside_the_scores_are_kept(read):
    frame = read("kind,name,rf,svm,remark\nx,a,1,2,slow\nx,b,3,4,\ny,c,5,6,\n", wide=True)
    assert frame.iloc[3].to_dict() == {
        **{"algorithm": "svm", "dataset": "a", "score": 2, "kind": "x", "remark": "slow"}
    }


def test_totals_can_be_left_out_as_the_refusal_says(read):
    text = "fold,rf,svm,Mean\n0,1,3,2\n1,3,5,4\n2,2,4,3\nMean,2,4,3\nStd,1,1,1\n"
    told = {}
    for _ in range(2):
        with pytest.raises(ResultsError, match="total") as refusal:
            read(text, wide=True, **told)
        told |= refusal.value.remedies[0]
    assert read(text, wide=True, **told)["score"].tolist() == [1, 3, 2, 3, 5, 4]


TWO_LEVELS = pd.DataFrame(
    np.arange(12).reshape(3, 4) / 16,
    index=pd.Index(["a", "b", "c"], name="dataset"),
    columns=pd.MultiIndex.from_product([["acc", "rmse"], ["rf", "svm"]]),
)


def cells_of(frame):
    scores = frame.set_index(["metric", "algorithm", "dataset"])["score"]
    return scores.sort_index().tolist()


@pytest.mark.parametrize("names", [[None, None], ["metric", "algorithm"]])
@pytest.mark.parametrize("swapped", [False, True])
def test_two_header_rows_as_pandas_writes_them(tmp_path, names, swapped):
    table = TWO_LEVELS.rename_axis(columns=names)
    table = table.swaplevel(axis=1).sort_index(axis=1) if swapped else table
    table.to_csv(tmp_path / "a.csv")
    table.to_excel(tmp_path / "a.xlsx")
    table.to_parquet(tmp_path / "a.parquet")
    for frame in [from_wide(table), *(read_results(p, wide=True) for p in tmp_path.iterdir())]:
        assert cells_of(frame) == TWO_LEVELS.to_numpy().T.ravel().tolist()


@pytest.mark.parametrize(
    "header",
    [
        ",acc,,rmse,\ndataset,rf,svm,rf,svm",
        "dataset,acc,,rmse,\n,rf,svm,rf,svm",
        "Table 2\n\nDataset,acc,acc,rmse,rmse\nDataset,rf,svm,rf,svm",
        "dataset,rf~acc,svm~acc,rf~rmse,svm~rmse",
    ],
)
def test_two_header_rows_as_people_type_them(read, header):
    frame = read(f"{header}\n{TWO_LEVELS.to_csv(header=False)}", wide=True)
    assert cells_of(frame) == TWO_LEVELS.to_numpy().T.ravel().tolist()


@pytest.mark.parametrize(
    "header",
    ["RMSE,rf,svm", ",RMSE,\ndataset,rf,svm"],
)
def test_a_measure_named_in_the_header_sets_the_direction(read, header):
    frame = read(f"{header}\na,2,1\nb,4,2\n", wide=True)
    assert frame.sigtest.ranking()["algorithm"].tolist() == ["svm", "rf"]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (",rf,,svm,\ndataset,mean,std,mean,std", {"algorithm": ["rf", "svm"], "score": [1, 3]}),
        (
            "dataset,rf_fold1,rf_fold2,svm_fold1,svm_fold2",
            {"algorithm": ["rf", "rf", "svm", "svm"]},
        ),
        (",Baselines,,Ours,\ndataset,a,b,c,d", {"algorithm": ["a", "b", "c", "d"]}),
    ],
)
def test_other_headers(read, header, expected):
    frame = read(f"{header}\niris,1,2,3,4\nwine,5,6,7,8\n", wide=True).query("dataset == 'iris'")
    assert frame[list(expected)].to_dict("list") == expected


@pytest.mark.parametrize("separator", [" ", "\t", ","])
def test_a_matrix_from_r_has_no_corner(read, separator):
    text = '"rf" "svm"\n"iris" 0.95 0.96\n"wine" 0.97 NA\n'
    assert_frame_equal(read(text.replace(" ", separator), wide=True), LONG)


@pytest.mark.parametrize("header", ["loss_rf,loss_svm", "rf RMSE,svm RMSE", "rf (MAE),svm (MAE)"])
def test_a_measure_that_the_columns_names_share_sets_the_direction(read, header):
    ranking = read(f"dataset,{header}\na,2,1\nb,4,2\n", wide=True).sigtest.ranking()
    assert ranking["algorithm"].tolist() == header.split(",")[::-1]


def test_names_of_several_measures_and_algorithms_are_split(read):
    header = "dataset,acc_rf,acc_svm,rf_rmse,svm_rmse"
    frame = read(f"{header}\n{TWO_LEVELS.to_csv(header=False)}", wide=True)
    assert cells_of(frame) == TWO_LEVELS.to_numpy().T.ravel().tolist()


@pytest.mark.parametrize("header", ["net_mse,net_mae", "MAE,SimCLR,BYOL", "a_l1,b_l1"])
def test_algorithms_that_are_only_named_after_a_loss_set_no_direction(header):
    table = pd.DataFrame(1.0, index=[*"abc"], columns=header.split(","))
    assert "metric" not in from_wide(table)


def test_algorithms_may_be_called_models():
    table = pd.DataFrame({"question": range(4), "old_model": [0, 0, 1, 0], "new_model": 1})
    assert from_wide(table)["algorithm"].unique().tolist() == ["old_model", "new_model"]


def test_an_unnamed_measure_whose_datasets_differ_in_scale_is_asked_about():
    table = pd.DataFrame({"rf": [0.5, 30, 2000], "svm": [0.6, 35, 2600]}, index=[*"abc"])
    with pytest.raises(ResultsError, match="differ in scale"):
        from_wide(table).sigtest.ranking()
    for runs in (
        from_wide(table).sigtest(higher_better=False),
        from_wide(table, score="mae").sigtest,
    ):
        assert runs.ranking()["algorithm"].tolist() == ["rf", "svm"]
