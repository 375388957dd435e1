import csv
import gzip
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from pandas.testing import assert_frame_equal

from sigtest import ResultsError, read_results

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
    "units": lambda t: t.replace("\n", "\n" + "," * t.split()[0].count(",") + "(%)\n", 1),
    "fenced": lambda t: f"```\n{t}```\n",
    "spreads": lambda t: each_line(
        t,
        lambda i, s: ",".join(
            c + (" ± 0.1", " (.02)")[i % 2] * (c[:2] == "0.") for c in s.split(",")
        ),
    ),
    "decomposed accents": lambda t: t.replace("é", "e\u0301", 1),
    "row names": lambda t: each_line(t, lambda i, s: f'"{i}",{s}' if i else s),
    "row names and spaces": lambda t: each_line(
        t, lambda i, s: f'"{i}" ' * (i > 0) + " ".join(f'"{c}"' for c in s.split(","))
    ),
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


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize(
    "title", ["", "Results\n", "# an option: 1\n" * 12], ids=["no title", "title", "preamble"]
)
@pytest.mark.parametrize(
    "note", ["256,128,64,32,16,8", "age;sex;bmi;bp;s1", "What is 1 + 2?\nA. 1\nB. 2\nC. 3\nAnswer:"]
)
def test_a_cell_full_of_another_separator_stays_one_cell(read, separator, title, note):
    frame = pd.DataFrame({"algorithm": "mlp", "fold": range(30), "score": 0.5, "note": note})
    assert_frame_equal(read(title + frame.to_csv(sep=separator, index=False)), frame)


def test_an_accent_far_into_a_windows_file_is_read(read):
    text = "algorithm,fold,score\n" + "rf,1,0.5\n" * 40_000 + "naïve,1,0.5\n"
    assert read(text.encode("cp1252"))["algorithm"].iloc[-1] == "naïve"


@pytest.mark.parametrize(
    "suffix",
    [
        "csv.gz",
        "csv.bz2",
        "csv.xz",
        "csv.zip",
        "xlsx",
        "ods",
        "parquet",
        "jsonl",
        "jsonl.gz",
        "json",
    ],
)
def test_each_kind_of_file(tmp_path, suffix):
    path = tmp_path / f"results.{suffix}"
    if suffix in ("xlsx", "ods"):
        ROWS.to_excel(path, startrow=2, startcol=1, engine="odf" if suffix == "ods" else None)
        assert ("content.xml" in zipfile.ZipFile(path).namelist()) == (suffix == "ods")
    elif suffix == "parquet":
        ROWS.set_index("algorithm").to_parquet(path)
    elif "json" in suffix:
        ROWS.to_json(path, orient="records", lines=suffix != "json")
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
    for sheet, words in (
        (None, 'sheet="Final"\n.*sheet="Pilot"'),
        ("final", "Did you mean 'Final'"),
    ):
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
        ("rf,iris,2,0.81 or 0.02", "not a finite number"),
        ("rf,iris,2,0,81", "more cells"),
        ('rf,iris,2,"1,234"', "two ways"),
        ('rf,iris,2,"0,81"', "decimal mark"),
        ("rf,iris,2,81%", "percentages"),
        ('rf,iris,2,"0.5', "quote"),
        ('rf,iris,2,"\nrf,iris,3,"0.5', "quote"),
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
            "colour;fold;score\nrf;1;0,5\n",
            "a.csv",
            "no 'algorithm' column.*'colour'",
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


def test_sizes_may_be_numbers_as_in_the_command(read):
    lines = [
        f"{a},{fold},{(fold * step) % 7}" for a, step in [("a", 2), ("b", 3)] for fold in range(12)
    ]
    rows = read("\n".join(["algorithm,fold,score", *lines]), n_train=80, n_test=20)
    assert "test/train ratio 0.25" in rows.sigtest.paired("a", "b")["method"].item()


def test_a_folder_and_a_missing_file(tmp_path):
    with pytest.raises(ResultsError, match=r'is a folder.*algorithm="file"'):
        read_results(tmp_path)
    with pytest.raises(FileNotFoundError):
        read_results(tmp_path / "none.csv")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Total,,,1.6", "total"),
        ("rf,Average,2,0.8", "total"),
        ("rf,iris,mean,0.8", "total"),
        ("rf Total,iris,2,1.6", "total"),
        (",,,1.6", "is empty on 1 row with a score"),
    ],
)
def test_totals_and_unlabelled_scores_are_refused_with_their_line(read, line, words):
    with pytest.raises(ResultsError, match=words) as refusal:
        read(f"Title\nalgorithm,dataset,fold,score\n\nsvm,iris,0,0.8\n{line}\nrf,iris,1,0.8\n")
    assert "(line 5 of results.csv)" in str(refusal.value)


def test_real_names_that_sound_like_totals_are_kept(read):
    assert len(read("algorithm,dataset,score\nmean,std,1\nrf,iris,2\n")) == 2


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


def test_weka_arff_and_regression(read):
    names = ["Key_Dataset", "Key_Run", "Key_Scheme", "'Root_mean_squared_error'"]
    text = "% notes\n@RELATION r\n" + "".join(f"@ATTRIBUTE {name} string\n" for name in names)
    text += "\n@DATA\n'a, b',1,M5P,0.5\n% a, remark\n'a, b',1,ZeroR,?\n"
    frame = read(text, "e.arff")
    assert frame.iloc[0].tolist() == ["M5P", "a, b", 1, 0.5, "Root_mean_squared_error"]
    assert frame["score"].isna().tolist() == [False, True]
    with pytest.raises(ResultsError, match=r"Line 12.*'x' is not a finite number"):
        read(text + "c,1,M5P,x\n", "e.arff")


LOGS = [
    "one,\ntwo,three,four,five\nsix,seven,eight,nine",
    "\x1b[31mred\x1b[0m\x07",
    'say "a; b"\r\n\r\nand\ttab|bar',
    "x" * 1_200_000,
    "\\",
    "日本語 🙂",
]


@pytest.mark.parametrize("seed", range(30))
def test_any_table_that_pandas_writes_reads_back(tmp_path, seed):
    rng = np.random.default_rng(seed)
    size = int(rng.integers(1, 9))
    frame = pd.DataFrame(
        {
            "algorithm": [["rf", "a\nb,c", "NA", "ü"][i] for i in rng.integers(4, size=size)],
            "fold": np.arange(size),
            "score": rng.integers(-999, 999, size) / 16,
            "log": [LOGS[i] for i in rng.integers(len(LOGS), size=size)],
        }
    )
    shuffled = frame[rng.permutation(frame.columns)]
    writers = {
        "csv": lambda path: shuffled.to_csv(path, index=bool(rng.integers(2))),
        "tsv": lambda path: shuffled.to_csv(path, sep="\t", lineterminator="\r\n"),
        "json": lambda path: shuffled.to_json(path, orient=rng.choice(["records", "columns"])),
        "jsonl": lambda path: shuffled.to_json(path, orient="records", lines=True),
        "parquet": lambda path: shuffled.set_index("fold", drop=seed % 2 == 0).to_parquet(path),
    }
    for suffix, write in writers.items():
        write(tmp_path / f"a.{suffix}")
        assert_frame_equal(read_results(tmp_path / f"a.{suffix}"), frame, check_exact=True)


def test_a_stray_quote_in_a_note_never_takes_in_the_rows_below(read):
    for end in ("", 'rf,3,0.7,"late\n'):
        with pytest.raises(ResultsError, match="Line 2 opens a quote"):
            read('algorithm,fold,score,note\nrf,1,0.5,"slow\nrf,2,0.6,ok\n' + end)


@pytest.mark.parametrize(
    ("cells", "scores"),
    [
        ("True FALSE true n/a", [1, 0, 1, np.nan]),
        ("'-0.5 0.25 N/A", [-0.5, 0.25, np.nan]),
        ("80.5±1.2 79(1) -3+/-.5 1e-2±1e-3", [80.5, 79, -3, 0.01]),
        ("80%±1% 50±2%", [0.8, 0.5]),
    ],
)
def test_other_ways_to_write_a_score(read, cells, scores):
    rows = "".join(f"rf,{fold},{cell}\n" for fold, cell in enumerate(cells.split()))
    np.testing.assert_array_equal(read("algorithm,fold,score\n" + rows)["score"], scores)


def test_true_and_false_with_gaps_in_json_and_a_lone_surrogate(read):
    records = [
        {"model": "m\ud800", "item": i, "correct": v} for i, v in enumerate([True, None, False])
    ]
    frame = read(json.dumps(records, indent=2), "a.json")
    np.testing.assert_array_equal(frame["score"], [1, np.nan, 0])
    assert set(frame["algorithm"]) == {"m\\ud800"}


@pytest.mark.parametrize("engine", ["xlsxwriter", "openpyxl"])
def test_formulas_that_were_never_calculated_are_refused(tmp_path, engine):
    path = tmp_path / "book.xlsx"
    ROWS.assign(score="=1/2").to_excel(path, engine=engine)
    with pytest.raises(ResultsError, match="formulas that were never calculated"):
        read_results(path)
    ROWS.assign(score=0.0, twice="=2*E2").to_excel(path, engine=engine)
    assert read_results(path)["score"].tolist() == [0] * 4


def test_a_stray_cell_far_down_a_sheet_is_a_note_and_one_far_out_is_named(tmp_path):
    def with_stray(column):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write_row(1, 1, ["algorithm", "fold", "score"])
            sheet.write_row(2, 1, ["rf", 1])
            sheet.write_formula(2, 3, "=1/2", None, 0.5)
            sheet.write(1_048_575, column, "x")
        return read_results(tmp_path / "book.xlsx")

    assert with_stray(4).to_numpy().tolist() == [["rf", 1, 0.5]]
    with pytest.raises(ResultsError, match=r"row 1,048,576 and column CV.*stray cell"):
        with_stray(99)


def test_a_small_archive_of_too_many_rows_is_refused(read):
    packed = gzip.compress(b"algorithm,fold,score\n") + gzip.compress(b"a,1,1\n" * 10**6) * 7
    with pytest.raises(ResultsError, match="more than 6,000,000 rows"):
        read(packed, "a.csv.gz")


def test_unpacking_stops_at_the_limit(read, monkeypatch):
    monkeypatch.setattr("sigtest.io.formats.files.MOST_BYTES", 10**6)
    with pytest.raises(ResultsError, match="more than 1,000,000 bytes"):
        read(gzip.compress(b" " * 10**7) + b"never reached", "a.csv.gz")


@pytest.mark.parametrize(
    ("where", "folds"),
    [
        ({"state": "ok"}, [1, 3]),
        ({"state": ["ok", "late"], "tuned": True}, [1]),
        ("state!=ok", [2, 4]),
        (["state=ok", "state=late", "fold!=1.0"], [3, 4]),
    ],
)
def test_where_keeps_rows_before_their_scores_are_read(read, where, folds):
    text = "algorithm,fold,score,state,tuned\nrf,1,1,ok,TRUE\nrf,2,,died,TRUE\nrf,3,1,ok,FALSE\n"
    text += "rf,4,1,late,FALSE\n"
    assert read(text, where=where)["fold"].tolist() == folds
    assert len(read(text.replace(",,", ",oops,"), where="state!=died")) == 3
    for wrong, words in (("state=OK", "Did you mean 'ok'"), ("stat=ok", "Did you mean 'state'")):
        with pytest.raises(ResultsError, match=words):
            read(text, where=wrong)


@pytest.mark.parametrize(
    ("paths", "labels"),
    [
        (["runs/rf_acc.csv", "runs/svm_acc.csv"], {"file": ["rf", "svm"]}),
        (["rf.csv", "rf_tuned.csv.gz"], {"file": ["rf", "rf_tuned"]}),
        (["gpt-4.csv", "gpt-3.5.csv"], {"file": ["gpt-4", "gpt-3.5"]}),
        (["rf.csv", "rf.tsv"], {"file": ["rf.csv", "rf.tsv"]}),
        (
            ["a/log_2024-05-01T10-00-00.1.csv", "b/log_2024-05-02T11-00-00.2.csv"],
            {"file": ["a", "b"]},
        ),
        (["a/on_x.csv", "b/on_y.csv"], {"folder": ["a", "b"], "file_name": ["x", "y"]}),
    ],
)
def test_several_files_are_told_apart_by_what_differs_in_their_paths(tmp_path, paths, labels):
    for path in paths:
        (tmp_path / path).parent.mkdir(exist_ok=True)
        ROWS[:1].to_csv(tmp_path / path)
    frame = read_results(tmp_path / path for path in paths)
    assert frame[list(labels)].to_dict("list") == labels


def test_files_of_different_kinds_and_styles_join(tmp_path):
    (tmp_path / "a.csv").write_text("Fold;Score\n1;0,5\n")
    (tmp_path / "b.csv").write_text("score,fold\n1.234,1\n")
    (tmp_path / "c.json").write_text('[{"fold": 1, "score": 2}]')
    frame = read_results(sorted(tmp_path.iterdir()), algorithm="file")
    assert frame.to_numpy().tolist() == [["a", 1, 0.5], ["b", 1, 1.234], ["c", 1, 2]]
    (tmp_path / "d.csv").write_text("score,size\n1,2\n")
    with pytest.raises(ResultsError, match=r"d.csv has no column 'Fold'"):
        read_results(sorted(tmp_path.iterdir()), algorithm="file")


def test_unnumbered_runs_are_numbered_only_when_told(read):
    text = "model,task,acc\na,x,1\na,x,2\nb,x,3\na,y,4\n"
    assert read(text, rows="run")["run"].tolist() == [1, 2, 1, 1]
    assert "run" not in read(text)


def test_a_nested_object_of_numbers_gives_columns(read):
    line = '{"model": "a", "fold": 1, "metrics": {"acc": 0.5}, "doc": {"q": "?"}}'
    frame = read(line, "a.jsonl", score="metrics.acc")
    assert frame.iloc[0].tolist() == ["a", 1, 0.5, "metrics.acc", {"q": "?"}]


def test_nested_and_dotted_keys_share_a_column_and_keep_their_place(read):
    records = [
        {"model": "a", "fold": 1, "metrics": {"acc": 0.5}, "f1": 0.25},
        {"model": "b", "fold": 1, "metrics.acc": 0.75, "f1": 0.125},
    ]
    frame = read(json.dumps(records), "a.json")
    assert frame["metric"].unique().tolist() == ["metrics.acc", "f1"]
    assert frame["score"].tolist() == [0.5, 0.75, 0.25, 0.125]


def test_percentages_with_an_exponent_are_fractions_too(read):
    results = read("algorithm,fold,score\nrf,1,9.5e1%\nrf,2,5e-1%\nsvm,1,80%\nsvm,2,70%\n")
    assert results["score"].tolist() == pytest.approx([0.95, 0.005, 0.8, 0.7])
