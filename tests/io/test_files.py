import csv
import io

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from sigtest import ResultsError, from_wide, read_results

CLEAN = """algorithm,dataset,fold,score
NA,café,2,0.8125
NA,café,10,0.75
001,1.10,2,
null,1.1,10,0.5
"""
ROWS = pd.DataFrame(
    {
        "algorithm": ["NA", "NA", "001", "null"],
        "dataset": ["café", "café", "1.10", "1.1"],
        "fold": [2, 10, 2, 10],
        "score": [0.8125, 0.75, np.nan, 0.5],
    }
)
WIDE = "dataset,rf,svm\niris,0.95,0.96\nwine,0.97,\n"
LONG = pd.DataFrame(
    {
        "algorithm": ["rf", "rf", "svm", "svm"],
        "dataset": ["iris", "wine"] * 2,
        "score": [0.95, 0.97, 0.96, np.nan],
    }
)


@pytest.fixture
def read(tmp_path):
    def read(content, name="results.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_results(path, **options)

    return read


def each_line(text, change):
    return "".join(f"{change(i, line)}\n" for i, line in enumerate(text.splitlines()))


FORMS = {
    "clean": lambda t: t,
    "decimal commas": lambda t: t.replace(",", ";").replace(";0.", ";0,"),
    "quoted decimal commas": lambda t: each_line(
        t, lambda _, s: ",".join(f'"0,{c[2:]}"' if c[:2] == "0." else c for c in s.split(","))
    ),
    "semicolons": lambda t: t.replace(",", ";"),
    "tabs": lambda t: t.replace(",", "\t"),
    "sep line": lambda t: "sep=;\r\n" + t.replace(",", ";"),
    "bom": lambda t: t.encode("utf-8-sig"),
    "utf-16": lambda t: t.replace(",", "\t").encode("utf-16"),
    "cp1252": lambda t: t.encode("cp1252"),
    "crlf": lambda t: t.replace("\n", "\r\n"),
    "cr": lambda t: t.replace("\n", "\r"),
    "no last newline": lambda t: t.rstrip(),
    "titles": lambda t: 'Table 1: the "final" scores\n\nby us,,,\n' + t,
    "footnote": lambda t: t + "\nSource: our runs\n",
    "empty rows": lambda t: "\n" + t.replace("\n", "\n\n,,,\n  \n"),
    "empty columns": lambda t: each_line(t, lambda _, s: f",{s.replace(',', ',,', 1)},,"),
    "saved index": lambda t: each_line(t, lambda i, s: f"{i - 1 if i else ''},{s}"),
    "header case": lambda t: t.replace("dataset", " DataSet ").replace("score", "SCORE"),
    "spaces": lambda t: each_line(t, lambda _, s: " " + s.replace(",", " ,\u00a0")),
    "spaces before quotes": lambda t: each_line(
        t, lambda _, s: ", ".join(f'"{c}"' for c in s.split(","))
    ),
    "closing commas": lambda t: each_line(t, lambda i, s: s + "," * (i > 0 and ",0." in s)),
    "wrapped header": lambda t: t.replace("dataset", '"dataset\n"'),
    "short rows": lambda t: t.replace(",\n", "\n"),
    "percentages": lambda t: each_line(
        t,
        lambda _, s: ",".join(
            f"{float(c) * 100:g} %" if c[:2] == "0." else c for c in s.split(",")
        ),
    ),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_each_form_gives_the_clean_rows(read, form):
    assert_frame_equal(read(form(CLEAN)), ROWS, check_exact=True)
    assert_frame_equal(read(form(WIDE), wide=True), LONG, check_exact=True)


@pytest.mark.parametrize("seed", range(40))
def test_random_tables_in_random_dialects_come_back(read, seed):
    rng = np.random.default_rng(seed)
    names = [
        "rf",
        "NA",
        "007",
        "1.50",
        "a,b",
        "c;d",
        'say "hi"',
        "naïve",
        "two\nlines",
        "it's",
        "#1",
    ]
    size = int(rng.integers(1, 40))
    frame = pd.DataFrame(
        {
            "algorithm": rng.choice(names, size).tolist(),
            "dataset": rng.choice(names, size).tolist(),
            "fold": rng.integers(0, 12, size),
            "score": np.where(
                rng.random(size) < 0.1, np.nan, rng.normal(size=size) * 10.0 ** rng.integers(-9, 9)
            ),
        }
    )
    separator = rng.choice([",", ";", "\t"])
    text = frame[rng.permutation(frame.columns)].to_csv(
        sep=separator,
        decimal=rng.choice([".", ","]),
        index=bool(rng.integers(2)),
        na_rep=rng.choice(["", "NA", "NaN", "?", "-", "#N/A"]),
        quoting=int(rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
        lineterminator=rng.choice(["\n", "\r\n"]),
    )
    encoded = ("Results\n\n" * rng.integers(2) + text).encode(
        rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    )
    assert_frame_equal(read(encoded), frame, check_exact=True)


def test_an_accent_far_into_a_windows_file_is_read(read):
    text = "algorithm,fold,score\n" + "rf,1,0.5\n" * 40_000 + "naïve,1,0.5\n"
    assert read(text.encode("cp1252"))["algorithm"].iloc[-1] == "naïve"


@pytest.mark.parametrize(
    "suffix",
    ["csv.gz", "csv.bz2", "csv.xz", "csv.zip", "xlsx", "ods", "parquet", "jsonl", "jsonl.gz"],
)
def test_each_kind_of_file(tmp_path, suffix):
    path = tmp_path / f"results.{suffix}"
    if suffix in ("xlsx", "ods"):
        ROWS.to_excel(path, startrow=2, startcol=1)
    elif suffix == "parquet":
        ROWS.set_index("algorithm").to_parquet(path)
    elif "jsonl" in suffix:
        ROWS.to_json(path, orient="records", lines=True)
    else:
        ROWS.to_csv(path, index=False)
    assert_frame_equal(read_results(path), ROWS)


def test_a_workbook_needs_its_sheet_named_only_where_several_hold_results(tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"note": ["read me"]}).to_excel(book, sheet_name="About")
        ROWS.to_excel(book, sheet_name="Final")
    assert_frame_equal(read_results(path), ROWS)
    with pd.ExcelWriter(path, mode="a", engine="openpyxl") as book:
        ROWS[:1].to_excel(book, sheet_name="Pilot")
    assert [len(read_results(path, sheet=sheet)) for sheet in ("Final", 2)] == [4, 1]
    for sheet, words in ((None, "'Final', 'Pilot'.*sheet="), ("final", "Did you mean 'Final'")):
        with pytest.raises(ResultsError, match=words):
            read_results(path, sheet=sheet)


def test_merged_labels_fill_their_rows_and_only_the_not_available_error_is_a_failed_run(tmp_path):
    path = tmp_path / "book.xlsx"
    ROWS.set_index(["algorithm", "dataset", "fold"]).to_excel(
        path, na_rep="#N/A", engine="openpyxl"
    )
    assert_frame_equal(read_results(path), ROWS)
    ROWS.to_excel(path, na_rep="#DIV/0!", engine="openpyxl")
    with pytest.raises(ResultsError, match=r"Row 4.*#DIV/0!"):
        read_results(path)


def test_named_columns_get_standard_names_and_others_are_kept(read):
    text = "Model;Task;RMSE;score;seed;version;r2\nrf;a;0,5;x;1;1.10;0,25\nrf;b;1,5;y;2;1.10;\n"
    frame = read(text, algorithm="model", dataset="task", score="rmse")
    assert frame.iloc[0].to_dict() == {
        **{"algorithm": "rf", "dataset": "a", "score": 0.5, "metric": "RMSE"},
        **{"score_unused": "x", "seed": 1, "version": "1.10", "r2": 0.25},
    }


@pytest.mark.parametrize(
    ("folds", "ordered"),
    [("10 9", [9, 10]), ("10.0 9.0", [9, 10]), ("10 09", ["09", "10"]), ("f10 f9", ["f9", "f10"])],
)
def test_folds_sort_as_numbers(read, folds, ordered):
    frame = read("algorithm,fold,score\n" + "".join(f"rf,{fold},1\n" for fold in folds.split()))
    assert frame.sigtest.pivot("fold").index.tolist() == ordered


@pytest.mark.parametrize(
    ("separator", "cells", "options", "scores"),
    [
        (",", ["1.234", "987"], {}, [1.234, 987]),
        (";", ["94,444", "100"], {}, [94.444, 100]),
        (";", ["94.444", "90.5"], {}, [94.444, 90.5]),
        (";", ["1.234,5", "2.345"], {}, [1234.5, 2345]),
        ("\t", ["1,234.5", "−2"], {}, [1234.5, -2]),
        ("\t", ["1,234", "987"], {"decimal": "."}, [1234, 987]),
        (";", ["1.234", "987"], {"decimal": ","}, [1234, 987]),
        (";", ["1\u00a0234,5", "2 000 000"], {}, [1234.5, 2e6]),
        (";", ["1,5E-3", "2"], {}, [0.0015, 2]),
    ],
)
def test_numbers_that_can_be_read_one_way(read, separator, cells, options, scores):
    lines = [
        ["algorithm", "fold", "score"],
        *(["rf", str(i), cell] for i, cell in enumerate(cells)),
    ]
    assert read("\n".join(map(separator.join, lines)), **options)["score"].tolist() == scores


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("rf,iris,2,crashed", "'crashed' is not a finite number"),
        ("rf,iris,2,inf", "'inf' is not a finite number"),
        ("rf,iris,2,0.81 ± 0.02", "spread"),
        ("Total,,,1.6", "total"),
        ("rf,Average,2,0.8", "total"),
        ("rf,iris,mean,0.8", "total"),
        (",,,1.6", "is empty on a row with a score"),
        ("rf,iris,2,0,81", "more cells"),
        ('rf,iris,2,"1,234"', "two ways"),
        ('rf,iris,2,"0,81"', "decimal mark"),
        ("rf,iris,2,81%", "percentages"),
        ('rf,iris,2,"0.5', "quote"),
        ('rf,iris,2,"\nrf,iris,3,"', "quote"),
        ("rf Total,iris,2,1.6", "total"),
    ],
)
def test_refusals_name_the_line(read, line, words):
    text = (
        f'Title\nalgorithm,dataset,fold,score\n\n"two\nlines",iris,0,0.8\n{line}\nrf,iris,1,0.8\n'
    )
    with pytest.raises(ResultsError, match=rf"^results.csv: Line 6\b.*{words}"):
        read(text)


@pytest.mark.parametrize(
    ("content", "name", "words"),
    [
        (b"", "a.csv", "is empty"),
        (b"\n\n", "a.csv", "is empty"),
        (b"\xef\xbb\xbf", "a.csv", "is empty"),
        (b"algorithm,fold,score\n", "a.csv", "no rows"),
        (bytes(range(256)) * 9, "a.csv", "not a text file"),
        (b"plain text", "a.xlsx", "not a workbook"),
        (b"plain text", "a.parquet", "damaged"),
        (b"plain text", "a.csv.gz", "damaged"),
        (b'{"a": 1}\n\n{"a": ', "a.jsonl", "Line 3 is not a whole JSON object"),
        (WIDE, "a.csv", "wide=True"),
        ('{"algorithm": ["a"], "fold": 1, "score": 1}', "a.jsonl", "Line 1.*not a label"),
        (
            "model;fold;score\nrf;1;0,5\n",
            "a.csv",
            "no 'algorithm' column.*'model', 'fold', 'score'",
        ),
        ("algorithm;fold;score\nrf;1;1.234\nrf;2;987\n", "a.csv", "Line 2.*two ways"),
        ("algorithm,fold,score,\nrf,1,0.5,\nrf,2,0,5\n", "a.csv", "Line 3 has more cells"),
    ],
    ids=range(14),
)
def test_files_that_hold_no_clear_table(read, content, name, words):
    with pytest.raises(ResultsError, match=words):
        read(content, name)


def test_an_unknown_keyword_is_refused(read):
    with pytest.raises(TypeError, match="Unknown keyword 'model'"):
        read(CLEAN, model="algorithm")


def test_a_folder_and_a_missing_file(tmp_path):
    with pytest.raises(ResultsError, match="is a folder"):
        read_results(tmp_path)
    with pytest.raises(FileNotFoundError):
        read_results(tmp_path / "none.csv")


def test_real_names_that_sound_like_totals_are_kept(read):
    assert len(read("algorithm,dataset,score\nmean,std,1\nrf,iris,2\n")) == 2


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
        ("seed,Split", {}, ["repeat", "fold"]),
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
    assert from_wide(wide[["rf", "svm"]].rename_axis("openml"))["dataset"].tolist() == [0, 1, 0, 1]
    assert from_wide(wide[["rf", "svm"]])["dataset"].tolist() == [0, 1, 0, 1]
    by_fold = ROWS.dropna().sigtest.pivot("fold")
    assert_frame_equal(from_wide(by_fold).sigtest.pivot("fold"), by_fold)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (WIDE + "Avg. rank,1.5,1.5\n", "Line 4.*total"),
        (WIDE + "Wins,1,1\nSource: our runs\n", "Line 4.*total"),
        (WIDE + "Average RMSE,1,1\n", "Line 4.*total"),
        ("rf,svm,knn\n0.9,0.8,0.7\n0.8,0.7,0.6\n", "first column, 'rf', holds numbers"),
        ("dataset,rf,rf_std,svm\niris,1,2,3\n", "'rf_std' does not look like"),
        ("iris,95,96\nwine,97,98\n", "Add a header"),
        ("dataset,rf,svm,Mean,knn\niris,1,2,1.5,1\n", "'Mean' looks like a total"),
        ("dataset,rf,rf\niris,1,2\n", "its own name"),
        ("iris,0.95,0.96\nwine,0.97,0.9\n", "Add a header"),
        (WIDE.replace("0.96", "0.96 (0.01)"), "Line 2, column 'svm'.*spread"),
        (CLEAN, "long already"),
    ],
)
def test_wide_refusals(read, text, words):
    with pytest.raises(ResultsError, match=words):
        read(text, wide=True)


def test_weka_schemes_that_differ_in_options_are_kept_apart(read):
    text = (
        "Key_Dataset,Key_Run,Key_Fold,Key_Scheme,Key_Scheme_options,Number_of_training_instances,"
        "Number_of_testing_instances,Percent_correct,Mean_absolute_error\n"
        "'iris, small',1,2,J48,'-C 0.25',135.0,15.0,90.0,0.1\n"
        "'iris, small',1,2,J48,'-C 0.5',135.0,15.0,?,0.2\n"
        "'iris, small',1,2,IBk,'-A \\\"it\\'s, here\\\"',135.0,15.0,80.0,NaN\n"
    )
    frame = read(text)
    assert frame["algorithm"].tolist() == ["J48 -C 0.25", "J48 -C 0.5", "IBk"]
    assert frame.iloc[0, 1:8].tolist() == ["iris, small", 1, 2, 90, "Percent_correct", 135, 15]
    assert read(text, score="Mean_absolute_error")["score"].tolist()[:2] == [0.1, 0.2]
