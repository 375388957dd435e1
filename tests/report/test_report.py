import os
import pickle
import re
import stat
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import matplotlib
import numpy as np
import openpyxl
import pandas as pd
import pytest
from markdown_it import MarkdownIt

import sigtest
from sigtest import ResultsError
from sigtest.display.values import decimals_for, label, number, p_value
from tests.frames import allow_gaps, random_results, results_of
from tests.report import worked
from tests.report.samples import NAMES, awkward, run, sheets_of

SUFFIXES = [".xlsx", ".html", ".tex", ".md"]


@pytest.fixture(scope="module")
def report():
    return awkward().sigtest.report()


def cells_of(page):
    return {unescape(text) for text in re.findall(r"<t[hd][^>]*>([^<]*)</t[hd]>", page)}


@allow_gaps
@pytest.mark.parametrize(
    "frame",
    [
        results_of({"a": [1, np.nan], "b": [np.nan, 2]}),
        results_of({"a": [1, 1, 1], "b": [1, 1, 1], "c": [np.nan] * 3}, "fold"),
        results_of({"a": [np.nan] * 2, "b": [np.nan] * 2}),
        results_of({"a": [2e-180, 3e-180, 5e9], "b": [1e-180, 2e-180, 4e9]}),
        pd.concat(
            [
                random_results(3, 6, 2).assign(metric="acc"),
                random_results(1, 1, 4).assign(metric="rmse"),
            ]
        ),
    ],
)
def test_degenerate_results_give_a_report_in_every_format_with_no_nan(frame, tmp_path):
    report = frame.sigtest.report()
    book = openpyxl.load_workbook(report.save(tmp_path / "report.xlsx"))
    texts = [str(report), " ".join(str(v) for s in book for row in s.values for v in row if v)]
    texts += [report.save(tmp_path / f"a{suffix}").read_text("utf-8") for suffix in SUFFIXES[1:]]
    for text in texts:
        assert "sigtest" in text
        assert not re.search(r"\b(nan|None)\b|NaN|<NA>|#NUM", text)


@pytest.mark.parametrize("width", [60, 80, 120])
def test_print_fits_the_terminal(width, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(width))
    frame = random_results(40, 8, 2).replace({"a00": "long_" * 40, "a01": "some words " * 20})
    assert max(map(len, str(frame.sigtest.report()).splitlines())) <= width


@pytest.mark.parametrize(
    ("p", "level", "text"),
    [
        (0.0, 0.05, "<0.001"),
        (1e-9, 0.05, "<0.001"),
        (0.04996, 0.05, "0.04996"),
        (0.2, 0.05, "0.200"),
        (2e-5, 1e-4, "2.000e-05"),
    ],
)
def test_a_p_value_is_never_zero_nor_rounded_across_the_level(p, level, text):
    assert p_value(p, level).text == text


@pytest.mark.parametrize(
    ("scores", "text"),
    [
        ([0.81234, 0.9], "0.8123"),
        ([81.234, 100], "81.23"),
        ([1000.0012, 1000.0031], "1000.0012"),
        ([2e-180, 3e-180], "2.000e-180"),
    ],
)
def test_digits_follow_the_scores(scores, text):
    assert number(scores[0], decimals_for(np.array(scores), np.diff(scores))).text == text


def test_the_workbook_holds_the_rows_as_numbers_and_names_as_text(report, tmp_path):
    book = openpyxl.load_workbook(report.save(tmp_path / "report.xlsx"))
    assert book.sheetnames[:10] == [
        "Overview",
        "Summary",
        "Ranking",
        "Pairs",
        "Matrix",
        "Per dataset",
        "Scores",
        "Diagram",
        "Omnibus",
        "Coverage",
    ]
    for sheet in book:
        assert not [
            c for row in sheet.iter_rows() for c in row if c.data_type == "f" or c.hyperlink
        ]
    for name in ("Ranking", "Pairs", "Matrix", "Per dataset", "Scores"):
        assert set(NAMES) <= {value for row in book[name].values for value in row}
        assert book[name].freeze_panes
    assert (book["Pairs"].auto_filter.ref, len(book["Diagram"]._images)) == ("A1:Z121", 1)

    header, *rows = book["Pairs"].values
    expected = awkward().sigtest.all_pairs(interval="median")
    assert list(header) == expected.columns.tolist()
    for found, row in zip(rows, expected.itertuples(index=False), strict=True):
        assert ["" if value is None else value for value in found] == pytest.approx(list(row))


def test_the_matrix_and_per_dataset_sheets_agree_with_the_frames(tmp_path):
    frame = sigtest.load_example()
    book = openpyxl.load_workbook(frame.sigtest.report("tree").save(tmp_path / "report.xlsx"))
    header, _, *rows = list(book["Matrix"].iter_rows())[:9]
    differences, verdicts = frame.sigtest.matrix("diff_mean"), frame.sigtest.matrix("significance")
    marks = {"WIN": (True, False), "LOSS": (False, True)}
    for name, *cells in rows:
        for top, cell in zip(header[1:], cells, strict=True):
            at = name.value, top.value
            assert cell.value == (None if at[0] == at[1] else pytest.approx(differences.loc[at]))
            assert tuple(m in cell.number_format for m in "▲▼") == marks.get(
                verdicts.loc[at], (False, False)
            )
    header, *rows = list(book["Per dataset"].iter_rows())[:21]
    table = frame.sigtest.table("tree")
    for name, *cells in rows:
        best = max(cell.value for cell in cells[::2])
        for top, mean, sd in zip(header[1::2], cells[::2], cells[1::2], strict=True):
            expected = table.loc[name.value, top.value]
            assert [mean.value, sd.value] == pytest.approx([expected["mean"], expected["std"]])
            assert tuple(m in mean.number_format for m in "▲▼") == marks.get(
                expected["significance"], (False, False)
            )
            assert mean.font.bold == (mean.value == pytest.approx(best, rel=1e-12))


def test_a_name_that_no_font_has_is_told_in_the_workbook(tmp_path):
    frame = random_results(2, 6, 1).replace("a0", "\U0010fffd")
    book = openpyxl.load_workbook(frame.sigtest.report().save(tmp_path / "report.xlsx"))
    assert "no installed font" in book["Diagram"]["A2"].value


def test_names_stay_text_in_print_markdown_and_html(report, tmp_path):
    assert all(name in str(report) for name in NAMES)
    markdown = report.save(tmp_path / "report.md").read_text("utf-8")
    page = report.save(tmp_path / "report.html").read_text("utf-8")
    for html in (
        MarkdownIt("commonmark").enable("table").render(markdown),
        page,
        report._repr_html_(),
    ):
        assert set(NAMES) <= cells_of(html)
        assert not re.search("<(script|i|r|em|a)>", html)
    assert set(NAMES) <= {unescape(text) for text in re.findall(r"<text[^>]*>([^<]*)</text>", page)}
    assert not re.search(r'(src|href)="(?!#|data:)|url\((?!#)|@import', page)


def test_libreoffice_reads_the_same_numbers_and_names(report, tmp_path):
    report.save(tmp_path / "report.xlsx")
    run(
        "soffice",
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        "copy",
        "report.xlsx",
        folder=tmp_path,
    )
    found = pd.read_excel(tmp_path / "copy/report.xlsx", "Pairs", engine="openpyxl", dtype=object)
    expected = awkward().sigtest.all_pairs(interval="median")
    assert found[["x", "y"]].to_numpy().tolist() == expected[["x", "y"]].to_numpy().tolist()
    numbers = expected.select_dtypes("number")
    np.testing.assert_allclose(found[numbers.columns].astype(float), numbers, rtol=1e-12)


def test_chromium_renders_the_page_without_an_error(report, tmp_path):
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync enable-logging=stderr dump-dom"
    flags += " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    page = report.save(tmp_path / "report.html").as_uri()
    done = run(
        "chromium",
        *(f"--{flag}" for flag in flags.split()),
        f"--user-data-dir={tmp_path / 'profile'}",
        page,
        folder=tmp_path,
    )
    assert done.returncode == 0
    assert "CONSOLE" not in done.stderr
    assert set(NAMES) <= cells_of(done.stdout)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch, suffix, failure):
    def fail(_):
        raise failure

    path = tmp_path / f"report{suffix}"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(failure)):
        random_results(2, 2, 2).sigtest.report().save(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_saving_keeps_a_files_permissions_and_links(report, tmp_path):
    target, link = tmp_path / "target.md", tmp_path / "link.md"
    target.touch(0o600)
    link.symlink_to(target)
    report.save(link)
    assert (link.is_symlink(), stat.S_IMODE(target.stat().st_mode)) == (True, 0o600)
    assert "Ranking" in target.read_text("utf-8")


def test_bad_destinations_and_sizes_are_refused_and_write_nothing(report, tmp_path, monkeypatch):
    with pytest.raises(ResultsError, match=r"\.xlsx, \.html, \.tex, \.md"):
        report.save(tmp_path / "report.pdf")
    with pytest.raises(FileNotFoundError, match="no such folder"):
        report.save(tmp_path / "absent" / "report.md")
    with pytest.raises(ResultsError, match="Excel cell"):
        random_results(2, 2, 2).replace("d0", "d" * 40_000).sigtest.report().save(
            tmp_path / "a.xlsx"
        )
    monkeypatch.setattr("sigtest.report.writers.sheets.MOST_ROWS", 120)
    with pytest.raises(ResultsError, match="'Pairs' would have 121 rows"):
        report.save(tmp_path / "report.xlsx")
    assert not list(tmp_path.iterdir())


def test_each_metric_has_its_own_baseline_direction_and_best(tmp_path):
    frame = random_results(2, 2, 8)
    frame["score"] += frame["algorithm"] == "a1"
    both = pd.concat([frame.assign(metric="acc"), frame.assign(metric="rmse")])
    sections = both.sigtest.report().save(tmp_path / "a.md").read_text("utf-8").split("## metric")
    for section, leader in zip(sections[1:], ("a1", "a0"), strict=True):
        assert f"| Dataset | {leader} |" in section
        assert len(re.findall(r"^\| d\d \| \*\*[^|]*\| [^*|]*▼ \|$", section, re.MULTILINE)) == 2


def test_a_read_only_file_and_a_loop_of_links_are_refused_by_name(report, tmp_path):
    kept, loop = tmp_path / "kept.md", tmp_path / "loop.md"
    kept.write_text("old")
    kept.chmod(0o444)
    loop.symlink_to(loop)
    for path, cause in ((kept, "read-only"), (loop, "symbolic links")):
        with pytest.raises(OSError, match=rf"{cause}.*{path.name}'$"):
            report.save(path)
    assert kept.read_text() == "old"


def test_a_failed_save_names_the_users_file(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(18, "Invalid cross-device link", "draft", None, "target")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match=r"cross-device link: '[^']*a\.md'$"):
        worked.results().sigtest.report(sections=["ranking"]).save(tmp_path / "a.md")


def test_characters_that_no_file_can_hold_are_replaced(tmp_path):
    assert label("o\udce9k\n") == "o\ufffdk "
    report = worked.results().replace("oak", "o\uffffk").sigtest.report(sections=["ranking"])
    assert sheets_of(report, tmp_path)["Ranking"]["algorithm"][0] == "o\ufffdk"


@pytest.mark.parametrize(
    ("section", "heading", "sheets"),
    [
        ("summary", "Summary", ["Overview", "Summary"]),
        ("method", "Method", ["Summary", "Omnibus", "Coverage"]),
        ("datasets", "Per dataset", ["Per dataset"]),
        *((name.lower(), name, [name]) for name in ("Leaderboard", "Ranking", "Pairs", "Matrix")),
        *((name.lower(), name, [name]) for name in ("Diagram", "Scores")),
    ],
)
def test_one_section_is_shown_alone(tmp_path, section, heading, sheets):
    report = worked.results().drop(columns="metric").sigtest.report(sections=[section])
    assert re.findall("^## (.*)", report.to_markdown(), re.M) == [heading]
    assert openpyxl.load_workbook(report.save(tmp_path / "a.xlsx")).sheetnames == sheets
    assert report.save(tmp_path / "a.html").read_text("utf-8") == report.to_html()
    assert str(report)


def test_only_the_chosen_sections_are_computed(monkeypatch):
    for name in ("best", "leaderboard", "omnibus", "per_dataset"):
        monkeypatch.setattr(f"sigtest.analysis.findings.{name}", None)
    assert "oak" in str(worked.results().sigtest.report(sections=["ranking"]))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"sections": ["table"]}, "Use one of: summary"),
        ({"sections": []}, "names no section"),
        ({"digits": -1}, "whole number"),
        ({"digits": 1.5}, "whole number"),
        ({"focus": "oaks"}, "Did you mean 'oak'"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(ResultsError, match=words):
        worked.results().sigtest.report(**options)


def test_digits_are_the_decimals_of_scores():
    text = worked.results().sigtest.report(digits=1).to_markdown()
    assert "| d1 | **81.0 ± 1.2** |" in text
    assert "a mean of 76.3 (95% interval 68.2 to 84.3), 3.8 ahead" in text


def test_the_brief_is_the_summary_and_the_ranking():
    brief = worked.results().sigtest.report().brief()
    assert re.findall(r"(\w+)\n-+\n", brief) == ["Summary", "Ranking"]


def test_a_report_pickles():
    report = worked.results().sigtest.report(focus="ash")
    assert pickle.loads(pickle.dumps(report)).to_latex() == report.to_latex()


def test_reports_drawn_at_once_are_alike_and_leave_the_settings_alone():
    before, report = dict(matplotlib.rcParams), worked.results().sigtest.report()
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: report.to_html(), range(4)))) == 1
    assert dict(matplotlib.rcParams) == before


def test_the_contents_of_a_page_lead_to_its_headings():
    frame = pd.concat([worked.results(), worked.results().assign(metric="rmse")])
    page = frame.sigtest.report().to_html()
    targets = re.findall(r'<a href="#([^"]*)">', page)
    assert targets == re.findall(r'<h\d id="([^"]*)">', page)
    assert len(set(targets)) == 16


def test_the_overview_marks_the_best_of_each_metric(tmp_path):
    frame = pd.concat([worked.results(), worked.results().assign(metric="rmse")])
    sheet = openpyxl.load_workbook(frame.sigtest.report().save(tmp_path / "a.xlsx"))["Overview"]
    rows = [row[:3] for row in sheet.iter_rows() if row[0].value in worked.NAMES][:3]
    assert {name.value: [c.font.bold for c in cells] for name, *cells in rows} == {
        "oak": [True, False],
        "ash": [False, False],
        "elm": [False, True],
    }
    text = " ".join(row[0] or "" for row in sheet.values)
    assert "No algorithm could be the best on both metrics" in text
    assert "metric: rmse. Choose elm. It comes first, and no other is likely" in text


def test_libreoffice_prints_every_sheet_in_legible_type(tmp_path):
    frame = random_results(7, 4, 3)
    frame["algorithm"] = "max_depth=None, max_features=sqrt, n_estimators=" + frame["algorithm"]
    frame.sigtest.report().save(tmp_path / "report.xlsx")
    run("soffice", "--headless", "--convert-to", "pdf", "report.xlsx", folder=tmp_path)
    boxes = run("pdftotext", "-bbox", "report.pdf", "-", folder=tmp_path).stdout
    words = re.findall(r'yMin="(\S+)" xMax="(\S+)" yMax="(\S+)">([^<]*)', boxes)
    page = float(re.search(r'<page width="(\S+)"', boxes)[1])
    assert min(float(bottom) - float(top) for top, _, bottom, _ in words) > 6.5
    assert max(float(right) for _, right, _, _ in words) < page - 30
    assert not [word for *_, word in words if "##" in word]


@pytest.mark.parametrize("name", ["https://a.test/x", "www.a.test", "model.ai", "me@a.test"])
def test_a_name_that_looks_like_an_address_is_no_link_in_markdown(name):
    text = worked.results().replace("oak", name).sigtest.report(sections=["ranking"]).to_markdown()
    assert not re.search(r"\w://|www\.|[a-z]\.[a-z]|\w\\?@", text)
    assert f">{name}<" in MarkdownIt().enable("table").render(text).replace("<!-- -->", "")


def test_very_many_parts_or_algorithms_show_less_and_say_so(tmp_path):
    parts = random_results(2, 70, 3).sigtest.report(by="dataset")
    assert "These are the first 60 of 70 parts." in " ".join(str(parts).split())
    assert parts.to_html().count("<svg") == 3
    crowd = random_results(201, 3, 1).sigtest.report(baseline="a000")
    assert re.search(r"Only 3\d of the 201 algorithms are shown", crowd.to_markdown())
    sheets = sheets_of(crowd, tmp_path)
    assert (sheets["Pairs"]["x"].tolist(), len(sheets["Ranking"])) == (["a000"] * 200, 201)
    assert sheets["Summary"].iloc[:, 0].str.contains("Pairs sheet has only those with a000").any()
