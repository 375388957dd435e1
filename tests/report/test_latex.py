"""Reports compiled as the pages of a paper."""

import re
import unicodedata
from html import unescape

import pandas as pd
import pytest

from sigtest import ResultsError
from sigtest.analysis import catalogue
from sigtest.analysis.leaderboards.board import WILSON
from sigtest.report.method_paragraph import HODGES_LEHMANN
from sigtest.report.writers import bibtex
from tests.frames import allow_gaps, random_results
from tests.report import worked
from tests.report.samples import LATIN, NAMES, awkward, run

TWO_COLUMNS = r"\documentclass[twocolumn,a4paper]{article}"
ACCENTED = ["Dąbrowski", "Nguyễn", unicodedata.normalize("NFD", "Trường é"), "Đorđe Ștefan"]
SYMBOLS = ["ϵ-greedy", "ℓ₁ ≠ ℓ₂", "Σ×λ²", "ά ≤ 3", "✓ 🚀"]


def compiled(folder, source, preamble=TWO_COLUMNS, engine="pdflatex", end=""):
    """LaTeX's log, which has the page's measures in it."""
    (folder / "results.tex").write_text(source, "utf-8")
    (folder / "paper.tex").write_text(
        rf"{preamble}\usepackage{{booktabs}}\pagestyle{{empty}}\begin{{document}}"
        r"\typeout{MEASURES \the\dimexpr1in+\oddsidemargin\relax\space\the\textwidth\space"
        rf"\the\columnwidth}}\input{{results}}{end}\end{{document}}"
    )
    done = run(engine, "-halt-on-error", "-interaction=nonstopmode", "paper.tex", folder=folder)
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


def strays(folder, log, *, spanning):
    """The words outside the margins, or between the columns unless floats may span them."""
    measures = re.search(r"MEASURES ([\d.]+)pt ([\d.]+)pt ([\d.]+)pt", log).groups()
    left, text, column = (float(points) * 72 / 72.27 for points in measures)
    spans = [(left, left + text)]
    if not spanning:
        spans = [(left, left + column), (left + text - column, left + text)]
    boxes = run("pdftotext", "-bbox", "paper.pdf", "-", folder=folder).stdout
    words = re.findall(r'<word xMin="(\S+)" \S+ xMax="(\S+)" [^>]*>([^<]*)', boxes)
    assert words
    return [
        unescape(word)
        for start, stop, word in words
        if not any(low - 1 <= float(start) and float(stop) <= high + 1 for low, high in spans)
    ]


def assert_fits(folder, source, preamble=TWO_COLUMNS):
    log = compiled(folder, source, preamble)
    assert not re.search("Overfull|too large", log), log
    assert strays(folder, log, spanning="*}" in source) == []


def long_names(algorithms, datasets):
    frame = random_results(algorithms, datasets, 3)
    return frame.assign(
        algorithm="GradientBoosting_depth=" + frame["algorithm"],
        dataset="DistalPhalanxOutlineAge" + frame["dataset"],
    )


def test_the_check_finds_text_outside_its_column(tmp_path):
    log = compiled(tmp_path, r"\noindent\makebox[0pt][l]{\hspace{0.9\columnwidth}overhanging}")
    assert strays(tmp_path, log, spanning=False) == ["overhanging"]


@pytest.mark.parametrize("width", [None, "column", "page"])
@pytest.mark.parametrize("shape", [(6, 70), (14, 12), (5, 1)])
def test_no_text_leaves_its_column(tmp_path, shape, width):
    source = long_names(*shape).sigtest.report().to_latex(width=width)
    assert ("*}" in source) == (width != "column") or width is None
    assert_fits(tmp_path, source)


@pytest.mark.parametrize(
    "preamble",
    [r"\documentclass{article}", r"\documentclass[12pt,twocolumn]{article}\usepackage{mathptmx}"],
)
def test_tables_fit_other_styles_too(tmp_path, preamble):
    assert_fits(tmp_path, long_names(8, 20).sigtest.report().to_latex(), preamble)


SIX = ["HC2", "MR-Hydra", "RDST", "WEASEL-2", "InceptionTime", "FreshPRINCE"]


@allow_gaps
@pytest.mark.parametrize(
    ("table", "settings"),
    [
        ("tsc_bakeoff", {"algorithms": SIX, "n_train": 1, "n_test": 1}),
        ("amlb2019_1h", {"across_metrics": True, "fallback": "constantpredictor_enc"}),
        ("atari100k", {}),
        ("mmlu_pro_items", {"cluster": "source"}),
    ],
)
def test_public_results_make_a_two_column_paper(tmp_path, public, table, settings):
    report = public(table).sigtest(**settings).report()
    for width in (None, "column"):
        assert_fits(tmp_path, report.to_latex(width=width))


@pytest.mark.parametrize(("algorithms", "has_sd"), [(6, True), (12, False)])
def test_the_main_table_loses_detail_before_it_is_cut(algorithms, has_sd):
    source = random_results(algorithms, 30, 3).sigtest.report(sections=["datasets"]).to_latex()
    assert re.findall(r"\\begin\{(table\*?|figure|sloppypar)", source) == ["table*"]
    assert (r"$\pm$" in source) == has_sd


def test_a_long_table_continues_under_one_number_with_its_foot_at_the_end():
    source = random_results(8, 112, 3).sigtest.report(sections=["datasets"]).to_latex()
    floats = source.split(r"\begin{table*}")[1:]
    assert 2 <= len(floats) <= 3
    assert ["Mean rank" in own for own in floats] == [False] * (len(floats) - 1) + [True]
    assert source.count(r"\addtocounter{table}{-1}") == len(floats) - 1
    assert re.findall(r"^d(\d+) &", source, re.M) == [f"{n:03}" for n in range(112)]


def test_numbers_have_true_minus_signs():
    frame = worked.results()
    source = frame.assign(score=frame["score"] - 100).sigtest.report(higher_better=True).to_latex()
    assert "$-$23.75" in source
    assert not re.search(r"[ {]-\d", source.replace("{table}{-1}", ""))


def test_labels_are_distinct_and_only_ever_labels(tmp_path):
    frame = pd.concat([worked.results(), worked.results().assign(metric="auc")])
    labels = re.findall(r"\\label\{(.*?)\}", frame.sigtest.report().to_latex(label="tab:main"))
    assert len(labels) == len(set(labels)) == 12
    assert {"tab:main", "tab:main-2", "tab:main-ranking"} <= set(labels)
    odd = worked.results().sigtest.report(sections=["datasets"]).to_latex(label=r"a}\stop%#é")
    assert r"\label{a--stop--é}" in odd
    compiled(tmp_path, odd)
    with pytest.raises(ResultsError, match="column, page"):
        frame.sigtest.report().to_latex(width="wide")


def test_the_diagram_puts_the_best_first_and_joins_only_ties():
    source = worked.results().sigtest.report(sections=["diagram"]).to_latex()
    ticks = {n: float(x) for x, n in re.findall(r"put\(([\d.]+),[^\n]*strut (\d)\}", source)}
    dots = [float(x) for x in re.findall(r"put\(([\d.]+),[\d.]+\)\{\\circle", source)]
    ranks = [1 + (x - ticks["1"]) / (ticks["2"] - ticks["1"]) for x in dots]
    assert ranks == pytest.approx(worked.RANKS[["oak", "ash"]].tolist(), abs=0.01)


@pytest.mark.parametrize("style", ["plain", "plainnat"])
def test_the_citations_resolve_in_the_saved_bibliography(tmp_path, style):
    report = worked.results().sigtest.report()
    source, entries = report.to_latex(), report.save(tmp_path / "results.bib").read_text("utf-8")
    cited = ",".join(re.findall(r"\\cite\{(.*?)\}", source)).split(",")
    assert set(cited) == set(re.findall(r"@\w+\{(.*),", entries))
    preamble = TWO_COLUMNS + (r"\usepackage{natbib}" if style == "plainnat" else "")
    end = rf"\bibliographystyle{{{style}}}\bibliography{{results}}"
    compiled(tmp_path, source, preamble, end=end)
    assert "Warning" not in run("bibtex", "paper", folder=tmp_path).stdout
    logs = [compiled(tmp_path, source, preamble, end=end) for _ in range(2)]
    assert "undefined" not in logs[-1]


def test_every_source_has_an_entry():
    menus = (catalogue.PAIR_TESTS, catalogue.OMNIBUS_TESTS, catalogue.BAYES_TESTS)
    menus += (catalogue.EQUIVALENCE_TESTS,)
    procedures = [test.procedure for menu in menus for test in menu.values()]
    procedures += catalogue.CORRECTIONS.values()
    sources = {source for procedure in procedures for source in procedure.sources}
    sources |= {HODGES_LEHMANN, *WILSON.sources}
    keys = {bibtex.key(source): source for source in sources}
    assert len(keys) == len(sources)
    for key, source in keys.items():
        assert f"year = {{{source[-4:]}}}" in bibtex.entries()[key]


@pytest.mark.parametrize(
    ("engine", "fonts", "names"),
    [
        ("pdflatex", "", [*ACCENTED, *SYMBOLS, "long_name." * 9]),
        ("pdflatex", r"\usepackage[T1]{fontenc}\usepackage{lmodern}", [*LATIN, *ACCENTED]),
        ("xelatex", "", [*NAMES, *ACCENTED, *SYMBOLS]),
    ],
)
def test_any_name_compiles_as_text(tmp_path, engine, fonts, names):
    source = awkward(names).sigtest.report().to_latex()
    assert "Overfull" not in compiled(tmp_path, source, TWO_COLUMNS + fonts, engine)
    text = run("pdftotext", "paper.pdf", "-", folder=tmp_path).stdout
    assert [name for name in names if name in LATIN and name not in text] == []
    assert source.isascii() == ("随机森林" not in names)
    assert not fonts or "Dąbrowski" in unicodedata.normalize("NFC", text)
