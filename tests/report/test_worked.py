"""Each format of one small report, against its expected file and against worked-out values.

After a deliberate change, REWRITE_EXPECTED=1 writes the files anew. Read their diff.
"""

import itertools
import os
import re
from html import unescape
from pathlib import Path

import openpyxl
import pytest

import sigtest
from tests.report import worked
from tests.report.worked import BASELINE, MEANS, NAMES, PAIRS, RANKS

EXPECTED = Path(__file__).parent / "expected"
MARKS = {"WIN": " ▲", "LOSS": " ▼"}
# From each format's markup to plain words: a star opens a bold cell, and ▲ or ▼ follows a number.
PLAIN = {
    "txt": [(r"(?<=\d) W\b(?!/)", " ▲"), (r"(?<=\d) L\b", " ▼")],
    "md": [(r"\*\*([^*]*)\*\*", r"*\1"), (r"[|;]", " "), (r"\\", "")],
    "html": [("<b>", "*"), ("<[^>]*>", " ")],
    "tex": [
        (r"\\(rlap|addlinespace)", ""),
        (r"\\textbf\{", "*"),
        (r"\\uparrow", " ▲"),
        (r"\\downarrow", " ▼"),
        (r"\\pm", " ± "),
        (r"\\%", "%"),
        (r"[${}]", ""),
        (r"&|\\\\", " "),
    ],
}
each_format = pytest.mark.parametrize("kind", PLAIN)


@pytest.fixture(scope="module")
def report():
    return worked.results().sigtest.report(BASELINE)


@pytest.fixture(scope="module")
def book(report, tmp_path_factory):
    return openpyxl.load_workbook(report.save(tmp_path_factory.mktemp("book") / "report.xlsx"))


def expected(kind):
    text = (EXPECTED / f"report.{kind}").read_text("utf-8")
    for pattern, plain in PLAIN[kind]:
        text = re.sub(pattern, plain, text)
    return " ".join(unescape(text).split())


@each_format
def test_a_report_equals_its_expected_file(report, kind, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    text = (
        f"{report}\n" if kind == "txt" else report.save(tmp_path / f"a.{kind}").read_text("utf-8")
    )
    text = re.sub("<svg.*</svg>", "<svg/>", text, flags=re.S)
    text = re.sub(r"(?<=base64,)[\w+/=]+", "", text)
    text = re.sub(r"(?<=\\begin\{picture\}).*(?=\\end\{picture\})", "", text, flags=re.S)
    text = text.replace(f" {sigtest.__version__}", " VERSION")
    if os.environ.get("REWRITE_EXPECTED"):
        (EXPECTED / f"report.{kind}").write_text(text, "utf-8")
    assert text == (EXPECTED / f"report.{kind}").read_text("utf-8")


@each_format
def test_the_expected_sentences_are_true(kind):
    assert [worked.verdict(*pair) for pair in PAIRS] == ["TIE", "WIN", "WIN"]
    low, high = worked.own_interval("oak")
    for sentence in (
        "oak leads 3 algorithms on 8 datasets by accuracy (higher is better)",
        f"with a mean of {MEANS['oak'].mean():.2f} (95% interval {low:.2f} to {high:.2f}), "
        f"{worked.difference('oak', 'ash').mean():.2f} ahead of ash.",
        "oak cannot be told apart from ash, which could also be the best.",
        "oak is significantly better than elm.",
        "Of 3 pairs tested, 2 differ significantly at the 5% level, by the Wilcoxon",
        "finds a difference among the algorithms",
    ):
        assert sentence in expected(kind)


@each_format
def test_the_expected_ranking_is_true(kind):
    rows = [
        f"{x} {RANKS[x]:.2f} {MEANS[x].mean() + 1e-9:.2f} ± {MEANS[x].std():.2f} 8 "
        f"{worked.tally([worked.verdict(x, y) for y in NAMES if y != x])} {group}"
        for x, group in zip(NAMES, "aab", strict=True)
    ]
    assert " ".join(rows) in expected(kind)


@each_format
def test_the_expected_pairs_are_true(kind):
    for x, y in PAIRS:
        low, high = worked.interval(x, y)
        assert (
            f"{x} {y} {worked.verdict(x, y)} {worked.median(x, y):+.2f} "
            f"{low:.2f} to {high:.2f} {worked.record(x, y)} {worked.p_adjusted(x, y):.3f}"
        ) in expected(kind)


@each_format
def test_the_expected_matrix_is_true(kind):
    def lines(x, y):
        gap = worked.difference(x, y).mean() * (1 + 1e-9)
        mark, p = MARKS.get(worked.verdict(x, y), ""), worked.p_adjusted(x, y)
        return f"{gap:+.2f}{mark}", worked.record(x, y), f"p = {p:.3f}"

    if kind == "txt":
        assert "1 oak . W 2 ash . W 3 elm L L" in expected(kind).replace("▲", "W")
        return
    for x in NAMES:
        cells = [lines(x, y) for y in NAMES if y != x]
        # In LaTeX each line of the cells is a row of its own.
        read = zip(*cells, strict=True) if kind == "tex" else cells
        assert " ".join([x, *itertools.chain(*read)]) in expected(kind)


@each_format
def test_the_expected_leaderboard_is_true(kind):
    text = re.sub("[*★☆] ?", "", expected(kind))
    for x in NAMES:
        low, high = worked.own_interval(x)
        assert f"{x} {MEANS[x].mean() + 1e-9:.2f} {low:.2f} to {high:.2f}" in text


@each_format
def test_the_expected_table_of_datasets_is_true(kind):
    text = expected(kind)
    for dataset, means in MEANS.iterrows():
        verdicts = worked.verdicts_on(dataset)
        cells = [
            f"{'*' if mean == means.max() else ''}{mean:.2f} ± {worked.sd(x):.2f}"
            + MARKS.get(verdicts.get(x), "")
            for x, mean in means.items()
        ]
        assert " ".join([dataset, *cells]) in text
    oak, elm = (
        worked.tally([worked.verdicts_on(d)[x] for d in MEANS.index]) for x in ("oak", "elm")
    )
    by_mean = [worked.record(x, BASELINE) for x in ("oak", "elm")]
    assert f"W/T/L by mean {by_mean[0]} baseline {by_mean[1]}" in text
    assert f"W/T/L by test {oak} baseline {elm}" in text
    assert "Mean rank " + " ".join(f"{rank:.2f}" for rank in RANKS) in text


def records(sheet):
    header, *rows = sheet.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def mark_of(cell):
    return next((mark for mark in MARKS.values() if mark in cell.number_format), None)


def test_the_summary_sheet_names_the_leader(book):
    text = " ".join(row[0] or "" for row in book["Summary"].values)
    assert "oak is significantly better than elm." in text


def test_the_workbook_opens_on_a_recommendation_with_the_best_marked(book):
    assert book.active.title == "Overview"
    text = " ".join(row[0] or "" for row in book.active.values)
    assert "Choose oak. It comes first, but its lead over ash could be chance" in text
    rows = [row[:2] for row in book.active.iter_rows() if row[0].value in NAMES]
    assert [
        (x.value, c.value, c.font.bold, re.sub("[^★☆]", "", c.number_format)) for x, c in rows
    ] == [
        (x, MEANS[x].mean(), x == "oak", star)
        for x, star in zip(NAMES, ["★", "☆", ""], strict=True)
    ]


def test_the_ranking_sheet_is_best_first(book):
    rows = [
        (r["algorithm"], r["mean_rank"], r["wins"], r["losses"]) for r in records(book["Ranking"])
    ]
    assert rows == [("oak", RANKS["oak"], 1, 0), ("ash", RANKS["ash"], 1, 0), ("elm", 3, 0, 2)]


def test_the_pairs_sheet_is_seen_from_x(book):
    rows = records(book["Pairs"])
    assert len(rows) == 3
    for row in rows:
        pair = row["x"], row["y"]
        assert row["significance"] == worked.verdict(*pair)
        assert f"{row['wins']}/{row['ties']}/{row['losses']}" == worked.record(*pair)
        assert [
            row[name] for name in ("diff_mean", "diff_median", "ci_low", "ci_high")
        ] == pytest.approx(
            [worked.difference(*pair).mean(), worked.median(*pair), *worked.interval(*pair)]
        )


def test_the_matrix_sheet_is_seen_from_the_row(book):
    header, _, *rows = list(book["Matrix"].iter_rows())[:5]
    assert [cell.value for cell in header[1:]] == [row[0].value for row in rows] == NAMES
    for x, row in zip(NAMES, rows, strict=True):
        for y, cell in zip(NAMES, row[1:], strict=True):
            if x != y:
                assert cell.value == worked.difference(x, y).mean()
                assert mark_of(cell) == MARKS.get(worked.verdict(x, y))


def test_a_sheet_tints_wins_blue_and_losses_red(book):
    cells = [cell for row in book["Matrix"].iter_rows() for cell in row]
    colours = {(mark_of(c), c.fill.fgColor.rgb) for c in cells if mark_of(c)}
    bluer = {(mark, int(argb[6:], 16) > int(argb[2:4], 16)) for mark, argb in colours}
    assert bluer == {(MARKS["WIN"], True), (MARKS["LOSS"], False)}


def test_the_per_dataset_sheet_marks_the_best_and_the_verdicts(book):
    rows = list(book["Per dataset"].iter_rows())[1:9]
    for (dataset, means), (name, *cells) in zip(MEANS.iterrows(), rows, strict=True):
        assert name.value == dataset
        for x, mean, sd in zip(NAMES, cells[::2], cells[1::2], strict=True):
            assert [mean.value, sd.value] == pytest.approx([means[x], worked.sd(x)])
            assert mean.font.bold == (means[x] == means.max())
            assert mark_of(mean) == MARKS.get(worked.verdicts_on(dataset).get(x))


def test_the_other_sheets_hold_the_scores_the_omnibus_test_and_the_runs(book):
    assert list(book["Scores"].values)[:9] == [("Dataset", *NAMES), *MEANS.itertuples(name=None)]
    [omnibus] = records(book["Omnibus"])
    assert (str(omnibus["significant"]), omnibus["k"], omnibus["n"]) == ("True", 3, 8)
    assert [(r["present"], r["failed"]) for r in records(book["Coverage"])] == [(32, 0)] * 3


def test_the_styled_tables_are_true():
    style = worked.results().sigtest.style
    assert style.matrix().data.loc["elm", "oak"] == (
        f"{worked.difference('elm', 'oak').mean():.2f} ▼\n0/0/8\n"
        f"p = {worked.p_adjusted('oak', 'elm'):.3f}"
    )
    assert style.table(BASELINE).data.loc["d1"].tolist() == [
        "81.00 ± 1.15 ▲",
        "71.00 ± 2.31",
        "70.00 ± 0.58",
    ]
