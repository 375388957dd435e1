import json
import os
import re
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
        ("runs.csv --ignore fold", "Each algorithm has 12 rows for each dataset"),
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
    assert (status, out) == (2, "")
    assert re.search(words, err), err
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


def answers(command, line):
    """The flags on each line of a question."""
    status, out, err = command(line)
    assert (status, out) == (2, "")
    return [line.rpartition("   ")[2] for line in err.splitlines() if line.startswith("  ")]


def test_a_question_is_answered_with_flags_and_never_with_a_whole_command(command, monkeypatch):
    monkeypatch.chdir(FILES)
    assert answers(command, "two_protocols.csv") == [
        "--by split_type",
        "--dataset split_type",
        "--algorithm classifier --algorithm split_type",
    ]
    assert answers(command, "epochs/*/*.csv --algorithm file") == ["--by epoch", "--where epoch=59"]


def test_flags_are_quoted_where_a_shell_would_split_them(command):
    Path("a.csv").write_text("fold,rf,svm\n1,1,2\n2,2,4\n3,1,4\nMean,1.3,3.3\n")
    assert answers(command, "a.csv --wide") == ["--where 'fold!=Mean'"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_header_of_two_rows_may_be_a_wide_tables(command, suffix):
    table = FRAME.assign(acc=FRAME["score"], rmse=FRAME["score"] ** 2).pivot_table(
        ["acc", "rmse"], "dataset", "algorithm"
    )
    (table.to_csv if suffix == "csv" else table.to_excel)(f"a.{suffix}")
    assert answers(command, f"a.{suffix}") == ["--wide"]


def test_a_loss_in_the_name_of_a_wide_file_is_asked_about(command):
    FRAME.sigtest.pivot().to_csv("table_rmse.csv")
    assert answers(command, "table_rmse.csv --wide") == ["--score rmse", "--higher-better"]


def test_another_sheet_is_offered_where_the_likely_one_cannot_be_tested(command):
    with pd.ExcelWriter("a.xlsx") as book:
        FRAME.query("dataset == 'd0' and fold == 0").to_excel(book, sheet_name="Summary")
        FRAME.sigtest.pivot().to_excel(book, sheet_name="By dataset")
    assert answers(command, "a.xlsx") == ["--sheet 'By dataset'"]


def test_describe_shows_each_column_even_of_a_file_that_is_refused(command):
    Path("a.csv").write_text("Model;Fold;RMSE;gpu\nrf;1;crashed;A\nrf;2;0,5;A\n")
    assert command("a.csv")[0] == 2
    status, out, _ = command("a.csv --describe")
    assert status == 0
    assert [line.split()[:3] for line in out.splitlines()[1:]] == [
        ["Model", "algorithm", "1"],
        ["Fold", "fold", "2"],
        ["RMSE", "score", "2"],
        ["gpu", "ignored", "1"],
    ]


def test_the_command_expands_a_pattern_unless_a_file_has_that_name(command):
    for name, part in FRAME.groupby("algorithm"):
        part.to_csv(f"{name}.csv")
    assert command("a*.csv") == command("runs.csv")
    FRAME.to_csv("a[0].csv")
    assert command("a[0].csv") == command("runs.csv")
    FRAME.to_excel("a.xlsx")
    assert "would write over" in command("*.xlsx -o a.xlsx")[2]


def test_an_encoding_can_be_named(command):
    FRAME.replace("a2", "Dvořák").to_csv("a.csv", encoding="cp1250")
    assert "Dvořák leads" in command("a.csv --encoding cp1250")[1]
    for wrong in ("utf-8", "klingon", "hex"):
        assert f"--encoding {wrong} does not fit" in command(f"a.csv --encoding {wrong}")[2]


def test_logs_of_tasks_with_different_measures_and_filters(command):
    rng = np.random.default_rng(0)
    for model, skill in (("keen", 0.8), ("dull", 0.4)):
        Path(model).mkdir()
        items = pd.DataFrame({"doc_id": range(60), "target": "B", "filter": "none"})
        arc = items.assign(acc=1.0 * (rng.random(60) < skill), acc_norm=0.0)
        flexible = items.assign(filter="flexible", exact_match=1.0 * (rng.random(60) < skill))
        gsm = pd.concat([flexible, flexible.assign(filter="strict", exact_match=0.0)])
        for task, log in (("arc", arc), ("gsm", gsm)):
            log.to_json(f"{model}/samples_{task}.jsonl", orient="records", lines=True)
    line = "*/samples_*.jsonl --algorithm folder --dataset file_name"
    assert answers(command, f"{line} --score acc") == ["--score acc --score exact_match"]
    line += " --score acc --score exact_match --across-metrics --normalize never"
    assert "--where 'filter!=strict'" in answers(command, line)
    out = " ".join(command(f"{line} --where filter!=strict")[1].split())
    assert "keen is significantly better than dull" in out
    assert "No scores are missing" in out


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
        x, verdict = sheets["Pairs"].loc[0, ["x", "significance"]]
        mirrored = {"WIN": "LOSS", "TIE": "TIE"}[case["verdict"]]
        assert verdict == (case["verdict"] if case["leader"] in x else mirrored)
    if "p_value" in case:
        assert sheets["Pairs"]["p_value"][0] == pytest.approx(case["p_value"])
