import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sigtest
from sigtest.cli import main
from sigtest.cli.flags import flag
from sigtest.options import Contents, ReadOptions, ReportOptions, Typesetting, declared
from tests.frames import random_results

FRAME = random_results(3, 7, 12)
FILES = Path(__file__).with_name("files")


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    FRAME.to_csv("runs.csv", index=False)

    def command(line):
        try:
            status = main(shlex.split(line))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return command


def test_the_example_is_printed_and_saved_in_each_format(command):
    status, out, err = command("--example -o a.xlsx -o a.html -o a.tex -o a.md")
    assert (status, err) == (0, "")
    assert out.startswith(sigtest.load_example().sigtest.report().brief() + "\nSaved a.xlsx")
    assert sorted(path.suffix for path in Path().glob("a.*")) == [".html", ".md", ".tex", ".xlsx"]


def test_flags_mean_what_the_keywords_mean(command):
    named = FRAME.set_axis(["who", "task", "part", "what"], axis=1)
    named.to_csv("named.csv")
    _, out, _ = command(
        "named.csv --algorithm who --dataset task --fold part --score what --by task "
        "--n-train 3 "
        "--n-test 1 --lower-better --correction bh --family all --significance-level 0.1 "
        "--baseline a1"
    )
    options = {
        "n_train": 3,
        "n_test": 1,
        "correction": "bh",
        "family": "all",
        "significance_level": 0.1,
    }
    results = named.sigtest(algorithm="who", dataset="task", fold="part", score="what")
    report = results.report("a1", by="task", higher_better=False, **options)
    assert out == f"{report}\n"


def test_several_files_are_joined_and_wide_ones_are_read(command):
    for name, part in FRAME.groupby("algorithm"):
        part.to_csv(f"{name}.csv")
    assert command("a0.csv a1.csv a2.csv") == command("runs.csv")
    FRAME.sigtest.pivot("fold").to_csv("wide.csv")
    assert command("wide.csv --wide") == command("runs.csv")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "--example"),
        ("absent.csv", "absent.csv: No such file"),
        (".", "is a folder"),
        ("runs.csv --score rmse", "which --score names"),
        ("runs.csv --test z", "--test z is unknown|--test z is not a test"),
        ("runs.csv --by dataset", "with --n-train and --n-test.*--test t"),
        ("runs.csv --significance-level 5", "--significance-level must"),
        ("runs.csv --significance-level x", "invalid float"),
        ("runs.csv --baseline A1", "Did you mean 'a1'"),
        ("runs.csv --ignore fold", r"algorithm='a\d', dataset='d\d'"),
        ("runs.csv --lower-better-for rsme", "--lower-better-for names 'rsme'"),
        ("wide.csv", "--wide"),
        ("runs.csv --lower-better --higher-better", "not allowed with"),
        ("~nobody-at-all/runs.csv", "No such file"),
        ("runs.csv --baseline wide=True", "algorithm 'wide=True'"),
        ("runs.csv --test t --test sign", "--test takes one value"),
        ("runs.csv runs.csv", "named twice"),
        ("runs.csv --where fold", "COLUMN=VALUE"),
        ("runs.csv --rows folds", "--rows folds is unknown"),
        ("runs.csv --normalize relativ", "not relative, minmax or never"),
        ("runs.csv --width page -o a.md", "--width is for LaTeX"),
        ("runs.csv -o out.pdf", r"\.xlsx"),
        ("runs.csv -o a.md -o absent/out.md", "no such folder"),
        ("runs.xlsx -o ./runs.xlsx", "would write over"),
        ("runs.xlsx -o ~/runs.xlsx", "would write over"),
    ],
)
def test_bad_input_gives_one_message_in_flags_and_status_2(command, line, words):
    FRAME.sigtest.pivot().to_csv("wide.csv")
    FRAME[:9].to_excel("runs.xlsx")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, out, err = command(line)
    message, *advice = err.splitlines()
    assert (status, out) == (2, "")
    assert all(line.startswith("sigtest ") for line in advice[1:])
    assert pd.Series([message]).str.contains(words).item(), err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_help_has_examples_and_version_is_the_packages(command):
    assert "examples:\n  sigtest --example" in command("--help")[1]
    assert command("--version") == (0, f"sigtest {sigtest.__version__}\n", "")


@pytest.mark.parametrize("line", ["--example", "--help"])
def test_the_installed_command_survives_a_terminal_without_unicode(line):
    script = Path(sys.executable).with_name("sigtest")
    done = subprocess.run(
        [script, line], env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("tsc_bakeoff.csv.gz", "HC2 leads 40 algorithms on 142 datasets"),
        ("benavoli2017.csv.gz", "5 algorithms on 54 datasets"),
        ("amlb2019_1h.csv", "logloss (lower is better)"),
    ],
)
def test_public_results_give_a_verdict_and_a_workbook(command, data, name, words):
    status, out, err = command(f"{data / name} -o out.xlsx")
    assert (status, err) == (0, "")
    assert words in " ".join(out.split())
    assert len(pd.read_excel("out.xlsx", "Pairs", engine="openpyxl")) >= 10


def test_every_keyword_is_a_flag_and_is_in_the_manual(command):
    manual = (Path(__file__).parents[1] / "docs/command.md").read_text("utf-8")
    usage = command("--help")[1]
    for group in (ReadOptions, ReportOptions, Contents, Typesetting):
        for name in declared(group):
            spelled = "--no-tie-correction" if name == "tie_correction" else flag(name)
            assert f"  {spelled}" in usage
            assert f"`{spelled}`" in manual


def test_labels_given_as_text_match_numbers(command):
    numbered = FRAME.assign(algorithm=FRAME["algorithm"].str[1:].astype(int))
    numbered.to_parquet("a.parquet")
    out = command("a.parquet --focus 1 --baseline 2 --fallback 2 --algorithms 2 --algorithms 1")[1]
    assert out == f"{numbered.sigtest.report(2, 1, fallback=2, algorithms=[2, 1])}\n"


def test_normalize_takes_a_file_of_anchors(command):
    anchors = pd.DataFrame({"low": -1.0, "high": np.arange(7) + 2.0}, FRAME["dataset"].unique())
    anchors.to_csv("anchors.csv")
    for text, value in (("anchors.csv", anchors), ("never", False), ("minmax", "minmax")):
        report = FRAME.sigtest.report(normalize=value)
        assert command(f"runs.csv --normalize {text}") == (0, f"{report}\n", "")


def test_a_loop_of_links_and_a_name_that_is_not_unicode(command):
    Path("loop.csv").symlink_to("loop.csv")
    assert command("loop.csv") == (2, "", "sigtest: loop.csv: Too many levels of symbolic links\n")
    for name, part in zip(["a", "b\udcff"], ["a0", "a1"], strict=True):
        FRAME[FRAME["algorithm"] == part].drop(columns="algorithm").to_csv(f"{name}.csv")
    status, out, _ = command("a.csv b\udcff.csv --algorithm file --baseline b\udcff")
    assert (status, "b\\udcff" in out) == (0, True)


def test_rows_that_share_a_key_are_named_by_their_lines(command):
    Path("a.csv").write_text("Title\n\nalgorithm,fold,score\nx,1,1\ny,1,2\n\nx,1,1\n")
    assert "4, 7" in command("a.csv")[2]


def last_command(command, line):
    status, _, err = command(line)
    assert status == 2
    program, _, advised = err.splitlines()[-1].partition(" ")
    assert program == "sigtest", err
    assert command(advised)[0] == 0
    return advised


@pytest.mark.parametrize(
    ("line", "advised"),
    [
        ("retried.csv", "retried.csv --where status=FINISHED"),
        ("folds_as_rows.csv", "folds_as_rows.csv --wide"),
        ("unnamed_rows.csv", "unnamed_rows.csv --wide --rows fold"),
        ("two_part_name.csv", "two_part_name.csv --algorithm model --algorithm pool"),
        ("samples/*/*.jsonl", "--algorithm file"),
        ("resamples/*.csv", "--columns repeat --rows dataset --algorithm file"),
    ],
)
def test_a_refusal_ends_with_a_command_that_works(command, monkeypatch, line, advised):
    monkeypatch.chdir(FILES)
    files = " ".join(map(str, sorted(Path().glob(line))))
    assert last_command(command, files).endswith(advised)


def test_advice_keeps_the_flags_and_quotes_what_a_shell_would_split(command):
    Path("my runs.csv").write_text("fold,rf,svm\n1,1,2\n2,2,4\n3,1,4\nMean,1.3,3.3\n")
    advised = last_command(command, "'my runs.csv' --wide --lower-better -o a.md")
    assert advised == "'my runs.csv' --wide --lower-better --where 'fold!=Mean' --output a.md"


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_header_of_two_rows_is_advised_to_be_read_as_wide(command, suffix):
    table = FRAME.assign(acc=FRAME["score"], rmse=FRAME["score"] ** 2).pivot_table(
        ["acc", "rmse"], "dataset", "algorithm"
    )
    (table.to_csv if suffix == "csv" else table.to_excel)(f"a.{suffix}")
    assert last_command(command, f"a.{suffix}") == f"a.{suffix} --wide"


def test_advice_drops_a_direction_that_would_reverse_a_new_score(command):
    advised = last_command(command, f"{FILES}/mixed_result.csv --score result --higher-better")
    assert advised.endswith("csv --score auc --score logloss")


def test_rows_that_may_be_repeated_folds_get_no_rasher_command(command):
    FRAME.pivot(index=["dataset", "fold"], columns="algorithm")["score"].to_csv(
        "a.csv", index=False
    )
    [message] = command("a.csv --wide")[2].splitlines()
    assert "--rows fold" in message


def test_a_guess_that_could_reverse_the_verdict_is_never_the_only_advice(command):
    FRAME.rename(columns={"score": "zork"}).to_csv("a.csv")
    FRAME.sigtest.pivot().to_csv("table_rmse.csv")
    for line in ("a.csv --score zork", "table_rmse.csv --wide"):
        assert command(line)[2].count("\nsigtest ") == 2


def test_unnumbered_runs_are_offered_only_where_nothing_else_tells_them_apart(command):
    runs = FRAME.query("dataset == 'd0'").drop(columns="dataset")
    runs.drop(columns="fold").to_csv("a.csv", index=False)
    assert last_command(command, "a.csv") == "a.csv --rows run"
    pd.concat([runs, runs]).to_csv("twice.csv", index=False)
    FRAME.rename(columns={"dataset": "thing"}).to_csv("b.csv", index=False)
    for name in ("twice.csv", "b.csv"):
        assert "--rows run" not in command(name)[2]


def test_another_sheet_is_offered_where_the_likely_one_cannot_be_tested(command):
    with pd.ExcelWriter("a.xlsx") as book:
        FRAME.query("dataset == 'd0' and fold == 0").to_excel(book, sheet_name="Summary")
        FRAME.sigtest.pivot().to_excel(book, sheet_name="By dataset")
    assert last_command(command, "a.xlsx") == "a.xlsx --sheet 'By dataset' --wide"


@pytest.mark.parametrize(
    "case", json.loads((FILES / "index.json").read_text("utf-8")), ids=lambda case: case["command"]
)
def test_files_of_each_kind(command, monkeypatch, tmp_path, case):
    monkeypatch.chdir(FILES)
    status, _, err = command(f"{case['command']} -o {tmp_path / 'out.xlsx'}")
    if words := case.get("refused", case.get("mentions")):
        assert status == 2
        assert [word for word in words if word not in err] == []
        assert [word for word in case.get("absent", ()) if word in err] == []
        return
    assert (status, err) == (0, "")
    sheets = pd.read_excel(tmp_path / "out.xlsx", None, engine="openpyxl")
    if "leader" in case:
        assert case["leader"] in sheets["Ranking"]["algorithm"][0]
    if "verdict" in case:
        assert sheets["Pairs"]["significance"][0] == case["verdict"]
    if "p_value" in case:
        assert sheets["Pairs"]["p_value"][0] == pytest.approx(case["p_value"])
