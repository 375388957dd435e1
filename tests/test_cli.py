import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import sigtest
from sigtest.cli import main
from tests.frames import random_results

FRAME = random_results(3, 7, 12)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    FRAME.to_csv("runs.csv", index=False)

    def command(line):
        try:
            status = main(line.split())
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return command


def test_the_example_is_printed_and_saved_in_each_format(command):
    status, out, err = command("--example -o a.xlsx -o a.html -o a.tex -o a.md")
    assert (status, err) == (0, "")
    assert out.startswith(str(sigtest.load_example().sigtest.report()))
    assert sorted(path.suffix for path in Path().glob("a.*")) == [".html", ".md", ".tex", ".xlsx"]


def test_flags_mean_what_the_keywords_mean(command):
    FRAME.set_axis(["model", "task", "split", "value"], axis=1).to_csv("named.csv")
    _, out, _ = command(
        "named.csv --algorithm model --dataset task --fold split --score value --by task "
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
    report = FRAME.assign(metric="value").sigtest.report(
        "a1", by="dataset", higher_better=False, **options
    )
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
        ("runs.csv --test corrected_t", "Add --by dataset"),
        ("runs.csv --by dataset", "--n-train and --n-test, or use --test t"),
        ("runs.csv --significance-level 5", "--significance-level must"),
        ("runs.csv --significance-level x", "invalid float"),
        ("runs.csv --baseline A1", "Did you mean 'a1'"),
        ("runs.csv --ignore fold", r"algorithm='a\d', dataset='d\d'"),
        ("runs.csv --lower-better-for rsme", "--lower-better-for names 'rsme'"),
        ("wide.csv", "--wide"),
        ("runs.csv --lower-better --higher-better", "not allowed with"),
        ("~nobody-at-all/runs.csv", "No such file"),
        ("runs.csv --baseline wide=True", "algorithm 'wide=True'"),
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
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert pd.Series([err]).str.contains(words).item(), err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_help_has_examples_and_version_is_the_packages(command):
    assert "examples:\n  sigtest --example" in command("--help")[1]
    assert command("--version") == (0, f"sigtest {sigtest.__version__}\n", "")


def test_the_installed_command_survives_a_terminal_without_unicode():
    script = Path(sys.executable).with_name("sigtest")
    done = subprocess.run(
        [script, "--example"], env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("tsc_bakeoff.csv.gz", "HC2 leads 40 algorithms on 142 datasets"),
        ("benavoli2017.csv.gz", "ratio of 0.1111"),
        ("amlb2019_1h.csv", "logloss (lower is better)"),
    ],
)
def test_public_results_give_a_verdict_and_a_workbook(command, data, name, words):
    status, out, err = command(f"{data / name} -o out.xlsx")
    assert (status, err) == (0, "")
    assert words in " ".join(out.split())
    assert len(pd.read_excel("out.xlsx", "Pairs", engine="openpyxl")) >= 10
